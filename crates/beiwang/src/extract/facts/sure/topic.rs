//! Whether the words before a verb are the name of a thing.
//!
//! People leave out their commas, so whatever no other frame can read ends up as the topic of the next verb.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::Marker;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::token::Pos;

/// 门票买三张, but not 显示已签收 or 美女帮我退了.
pub(super) fn names_a_thing(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes, spec) = (&s.words, s.frame, s.words.classes, &draft.slot.spec);
    let topic = frame.topic.clone();
    let last = topic.clone().rfind(|&at| !words.is_pointer(at) && words.role(at) != Role::Space);
    let is_a_thing = s.verb().is_some() && frame.marker != Marker::About && !s.has_a_circumstance();
    let Some(last) = last.filter(|_| is_a_thing) else { return true };
    let joint = topic.clone().rfind(|&at| words.role(at) == Role::De || words.is_pointer(at) && at < last);
    let head = joint.map_or(topic.start, |joint| joint + 1)..last + 1;
    // Only a thing is cancelled, changed, declined or liked, whatever the dictionary takes its name for: 试听不去了.
    let is_awaited = words.has(s.lead(), classes.not_yet) && !words.spells(frame.verb.clone(), classes.ever);
    let is_declined = frame.negated() && !is_awaited && !words.has_role(frame.verb.clone(), Role::Negator);
    let is_vouched_for = frame.marker == Marker::Disposal
        || is_declined && (spec.seeks || frame.modal.is_some() || words.has_role(frame.tokens.clone(), Role::Aspect))
        || frame.subject.is_some() && (frame.negated() || spec.counted)
        || spec.impersonal
        || spec.change != Change::States
        || s.verb().is_some_and(Slot::is_an_attitude);
    let is_a_noun = |at: usize| match words.role(at) {
        // In 退款我重新拍 one errand follows another.
        Role::Verb if at == last && joint.is_none() && !words.has_role(s.lead(), Role::Passive) => {
            is_vouched_for || spec.plan || s.owns_topic() && frame.negated()
        }
        // 退学只退600
        Role::Term if at == last && words.is(at, classes.happening) => false,
        _ if words.belongs(at) || words.term(&(at..at + 1)).is_some() || words.is(at, classes.short_noun) => true,
        Role::Noun if words.pos(at) == Pos::Latin && words.is_number(at) => false,
        Role::Noun if at < last => true,
        Role::Noun => {
            is_vouched_for && (words.pos(at) != Pos::Idiom || frame.negated())
                || words.len(at) > 1 && (s.wishes() || !matches!(words.pos(at), Pos::Idiom | Pos::Particle))
        }
        Role::Verb | Role::UnlistedVerb | Role::Adjective => {
            let is_a_word = words.len(at) > 1 || head.len() > 1 && words.role(at) != Role::Adjective;
            is_vouched_for && (is_a_word || at < last)
                || words.len(at) > 1 && (at < last && words.role(at) == Role::Adjective || spec.plan)
        }
        Role::Kin | Role::Person => at < last || frame.marker == Marker::Disposal,
        Role::Time => at < last || is_vouched_for,
        Role::Amount | Role::Determiner | Role::Speaker => at == head.start && at < last,
        role => matches!(role, Role::Place | Role::Attribute | Role::Coordinator | Role::Space | Role::Mark),
    };
    // 连电脑都不会开 would lose its "even".
    let is_stressed = words.is(topic.start, classes.even);
    let is_of_a_clause =
        |role| matches!(role, Role::Particle | Role::Interrogative | Role::Benefit | Role::Copula | Role::Chat);
    let is_a_clause = words.holds(topic.clone(), is_of_a_clause)
        || topic.clone().any(|at| at > topic.start && words.role(at) == Role::Speaker && words.before(at).is_verbal())
        || head.clone().any(|at| words.is(at, classes.briefly))
        || words.len(last) > 3 && words.ends_in(last, classes.briefly);
    // In 我相信青春没有尽头 nothing of the user's is named.
    let is_no_noun = matches!(words.pos(last), Pos::Idiom | Pos::Verb | Pos::VerbNoun | Pos::Numeral)
        || words.is(last, classes.locative) && topic.len() == 1;
    let is_no_possession = s.owns_topic()
        && frame.subject.is_some()
        && !words.belongs(last)
        && (words.role(last) == Role::De || joint.is_none() && (words.role(topic.start).is_verbal() || is_no_noun))
        && !is_declined
        && s.verb().is_some_and(|verb| verb.id == s.builtin().have || verb.takes(Object::Destination));
    let is_a_pet_name = words.starts_in(topic.start, classes.person_prefix)
        || matches!(words.parsed.text.chars()[words.chars(&head)], [first, again] if first == again);
    // A verb that needs no object takes only a plain noun for one: not 小通我想退货.
    let may_call = frame.object.is_empty()
        && frame.marker == Marker::Fronted
        && joint.is_none()
        && spec.change == Change::States
        && s.verb().is_some_and(|verb| verb.takes(Object::Optional))
        && words.is_strange(last)
        && words.pos(last) != Pos::Latin
        && (words.pos(last) != Pos::Noun || is_a_pet_name);
    head.clone().all(is_a_noun)
        && !may_call
        && !is_no_possession
        && !is_stressed
        && !is_a_clause
        && !words.is(last, classes.title)
}
