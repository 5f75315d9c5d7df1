//! Whether the object of a broad verb is a known kind of thing.
//!
//! 要, 来, 有 and 找 take almost any word, and most of what they take in real talk is a figure of speech, a jest or a
//! piece of the next clause. So with them, an object that no pack knows needs something else to speak for it.

use crate::EntityKind;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::Marker;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;
use crate::parse::words::{Run, Words};

pub(super) fn suits_a_broad_verb(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, object) = (&s.passage.words, s.frame, &draft.object.words);
    let is_its_own_object = s.verb().is_some_and(|verb| verb.id == draft.slot.id) && *object != frame.verb;
    let is_broad = words.is(frame.verb.start, words.classes.broad_verb)
        || frame.subject.is_none() && words.is(frame.verb.start, words.classes.broad_alone);
    if object.is_empty() || !is_its_own_object || !is_broad {
        return true;
    }
    // 想找个寄存行李的地方, 要续航长的 and 副厂件我不要 weigh a choice.
    let is_desired = s.desires() || words.is(frame.verb.start, words.classes.desire);
    let names_a_feature = draft.object.head.is_empty() && object.len() > 2 && words.len(object.start) > 1;
    let is_chosen =
        is_desired && object.len() > 1 || names_a_feature || frame.marker != Marker::None && frame.object.is_empty();
    let is_stressed = !frame.link.is_empty() || !frame.goal.is_empty();
    is_measured(s)
        || is_chosen
        || is_stressed
        || s.recurs()
        || s.thread.follows_a_fact
        || s.passage.is_a_reply
        || is_a_known_thing(words, object)
        || !frame.topic.is_empty() && is_a_known_thing(words, &frame.topic)
}

/// The end of a description that no frame could read is taken for what is sought only if it is a known thing.
pub(super) fn ends_a_search(s: &Statement, draft: &Draft, _: &Person) -> bool {
    !draft.is_mention || !draft.slot.spec.seeks || is_a_known_thing(&s.passage.words, &draft.object.words)
}

/// With no mark, the words before a verb are as often the end of another clause: 发货还是退款, 往返都买好.
pub(super) fn suits_its_place_before_the_verb(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, object) = (&s.passage.words, s.frame, &draft.object.words);
    let is_an_errand = s.verb().is_some_and(|verb| verb.spec.task && verb.spec.change == Change::States);
    let is_unmarked = frame.marker == Marker::None && !object.is_empty() && object.end <= frame.verb.start;
    if !is_an_errand || !is_unmarked || draft.slot.is_health() || draft.slot.spec.counted {
        return true;
    }
    // 退款 and 发货 are things only where there is news of them: 退款到了.
    let is_a_thing = is_a_known_thing(words, object) && (words.role(object.end - 1) != Role::Verb || s.is_done());
    // In 看下尽快安排 and 拍下没付款 one verb follows another.
    let is_a_verb = words.role(object.start) == Role::Verb && object.len() == 1 && !words.belongs(object.start);
    let is_marked = frame.requested || frame.negated() || words.holds(frame.verb.end..frame.tokens.end, Role::is_value);
    is_a_thing || is_marked && (!is_a_verb || s.is_done())
}

/// The dictionary takes the last word of 选择逃避 and 用起来超爽 for no noun.
pub(super) fn ends_in_a_noun(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, object) = (&s.passage.words, &draft.object.words);
    let takes_a_noun = s.verb().is_some_and(|verb| {
        let takes_a_doing = [Object::Activity, Object::Clause, Object::Matter].into_iter().any(|it| verb.takes(it));
        !takes_a_doing && verb.id != s.builtin().be && !verb.is_health()
    });
    let Some(last) = object.clone().last().filter(|_| takes_a_noun && object.start >= s.frame.verb.end) else {
        return true;
    };
    let is_no_noun = matches!(words.pos(last), Pos::Idiom | Pos::Verb | Pos::Adjective | Pos::Numeral | Pos::Adverb);
    // 我有编制
    let is_claimed =
        s.frame.subject.is_some() && object.len() == 1 && words.is(s.frame.verb.start, words.classes.broad_alone);
    !is_no_noun || !words.is_strange(last) || is_claimed || is_measured(s) || is_a_known_thing(words, object)
}

/// 个 and 点 go with any word, but 台, 份 and 两斤 only with things.
fn is_measured(s: &Statement) -> bool {
    let (words, first) = (&s.words, s.frame.object.start);
    words.has_role(s.frame.verb.end..s.frame.tokens.end, Role::Amount)
        || words.is_number(first) && words.role(first + 1) == Role::De
        || words.role(first).counts() && words.ends_in(first, words.classes.measure)
}

/// Whether the packs know what `name` ends in. 红色的 is known by its 红色.
fn is_a_known_thing(words: &Words, name: &Run) -> bool {
    let name = name.start..name.end - usize::from(name.len() > 1 && words.role(name.end - 1) == Role::De);
    let (last, classes) = (name.end - 1, words.classes);
    words.belongs(last)
        || words.term(&name).is_some()
        || matches!(words.role(last), Role::Kin | Role::Place)
        || matches!(words.pos(last), Pos::Latin | Pos::Quote | Pos::Entity(EntityKind::Org, _))
        || words.is(last, classes.short_noun)
        || words.is(last, classes.pet)
        || words.ends_in(last, classes.goods)
        || words.parsed.themes.know(words.parsed.text.folded(words.chars(&name)))
}
