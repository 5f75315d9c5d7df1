//! Whether the object of a draft is a whole phrase, and names something.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::Predicate;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;

const MAX_HEAD_TOKENS: usize = 5;
const MAX_DOING_CHARS: usize = 12;

pub(super) fn holds_an_identifier(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let text = s.words.parsed.text.folded(s.passage.words.chars(&draft.tokens));
    text.contains(crate::text::MASK) || s.words.role(draft.tokens.end) == Role::Mask
}

/// Only a quotation can hold these marks, and a fact is no place for a whole sentence.
pub(super) fn holds_a_sentence(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let words = &s.passage.words;
    draft
        .tokens
        .clone()
        .any(|at| words.pos(at) == Pos::Quote && words.folded(at).contains([',', '。', '?', '!', ';', '\n', '【']))
}

pub(super) fn is_vague(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, spec) = (&s.passage.words, s.words.classes, &draft.slot.spec);
    let (all, head) = (draft.object.words.clone(), draft.object.head.clone());
    let Some(last) = all.clone().last().filter(|_| !matches!(s.frame.predicate, Predicate::Rule(..))) else {
        return false;
    };
    let narrows = |role: Role| role.is_nominal() || role.is_verbal() || role == Role::Adjective || role.is_value();
    let is_general = head.len() <= 1 && !words.holds(all.start..last, narrows);
    let is_a_season = draft.slot.takes(Object::Activity) && words.pos(last) == Pos::TimeWord;
    // Whatever the case, to have a problem or a way is no possession.
    let is_had = draft.slot.id == s.builtin().have || draft.slot.takes(Object::Destination) && !s.wishes();
    (is_general || is_had) && words.is(last, classes.vague) && !(draft.slot.changes() && words.is(last, classes.detail))
        || words.is(last, classes.intangible)
            && (head.len() == 1 || words.len(last) > 1)
            && draft.attribute.is_none()
            && !is_a_season
        || words.is(last, classes.particular) && spec.task && spec.change == Change::States
        || draft.slot.is_health() && head.len() == 1 && words.len(last) == 1 && !spec.stative && !s.passage.is_chat
        || words.is(all.start, classes.the_rest)
        || head.is_empty()
            && !spec.seeks
            && !spec.lasting
            && !spec.placed
            && s.verb().is_some()
            && !draft.is_mention
            && !draft.slot.changes()
            && !words.holds(all, Role::is_value)
        || spec.counted && words.holds(head, Role::is_person)
}

/// 这个标题, 第二个, 你的回答, 他: only the chat itself says which.
pub(super) fn is_pointed_at(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, spec) = (&s.passage.words, s.words.classes, &draft.slot.spec);
    let all = draft.object.words.clone();
    let Some(last) = all.clone().last() else { return false };
    let is_numbered = words.starts_in(all.start, classes.ordinal)
        && (words.ends_in(last, classes.passage) || words.ends_in(last, classes.article));
    let joint = all.clone().rfind(|&at| words.role(at) == Role::De).unwrap_or(all.start);
    let has_a_pointer = (joint..=all.end).any(|at| words.is_pointer(at) && draft.tokens.contains(&at));
    let is_a_thing =
        words.belongs(last) || words.term(&draft.object.head).is_some_and(|term| term.len > 1) || all.len() > 2;
    let is_unnamed = |at: usize| match words.role(at) {
        // 你们的会员 is the shop's.
        Role::Addressee => words.len(at) == 1 || at == last || draft.slot.takes(Object::Activity),
        Role::Interrogative => !draft.slot.takes(Object::Matter),
        role => matches!(role, Role::Unsure | Role::Stranger | Role::Third),
    };
    is_numbered
        || all.len() == 1
            && words.len(last) == 2
            && words.starts_in(last, classes.pointer)
            && words.role(last) != Role::Place
        || has_a_pointer
            && (!s.passage.is_chat && !spec.seeks && !draft.slot.is_health()
                || draft.slot.takes(Object::Activity)
                || draft.slot.takes(Object::Matter) && !words.belongs(last))
        || has_a_pointer && !is_a_thing && (spec.lasting || !spec.task)
        || has_a_pointer
            && !words.belongs(last)
            && (s.frame.negated() && draft.slot.id == s.builtin().find
                || spec.seeks && words.stated_alone(last).is_some())
        || words.is(last, classes.passage)
            && spec.task
            && all.len() > 1
            && !words.holds(all.clone(), |role| role == Role::Amount)
        || all.clone().any(is_unnamed)
}

/// Whether the object holds words that a name or a short doing would not.
pub(super) fn is_ragged(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, Some(verb)) = (&s.passage.words, s.words.classes, s.verb()) else { return false };
    let (all, head) = (draft.object.words.clone(), draft.object.head.clone());
    let Some(last) = head.clone().last().filter(|_| all != (s.frame.verb.start..s.frame.verb.start + 1)) else {
        return verb.id == s.builtin().have
            || words.role(all.start) == Role::Adverb && !verb.spec.seeks && !all.is_empty()
            || words.holds(all, |role| role.is_person() || role == Role::At);
    };
    let is_a_noun = |at: usize| {
        words.is(at, classes.short_noun)
            || words.is(at, classes.noun_ending) && at > head.start
            || words.belongs(at)
            || words.is(at, classes.pet)
    };
    if verb.takes(Object::Clause)
        || verb.takes(Object::Matter) && words.holds(all.clone(), |role| role == Role::Interrogative)
    {
        return !words.holds(all.clone(), |role| role.is_nominal() || role.is_verbal())
            || !(s.frame.requested
                || s.wishes()
                || verb.spec.impersonal
                || words.is_article(s.frame.object.start) && s.passage.is_chat
                || s.frame.subject.is_some() && verb.spec.say.is_none());
    }
    let is_stray = words.chars(&all).len() == 1
        && !is_a_noun(last)
        && !words.role(last).is_person()
        && words.term(&head).is_none()
        && words.pos(last) != Pos::Latin;
    let is_a_clause = |at: usize| match words.role(at) {
        Role::Aspect | Role::Copula | Role::Habit | Role::Benefit | Role::About => true,
        Role::Negator | Role::Want => at >= head.start,
        Role::Speaker => {
            words.role(at + 1) != Role::De
                && words.before(at).is_verbal()
                && !words.holds(at..all.end, |role| role == Role::De)
        }
        Role::At => at > all.start || !verb.takes(Object::Activity),
        Role::Coordinator => words.is(at, classes.than),
        _ => false,
    };
    // 去那里吃这道菜 is two verbs, and no place.
    let hides_a_verb = !verb.takes(Object::Activity)
        && words.holds(all.start..head.start, |role| role == Role::Verb)
        && !words.holds(all.clone(), |role| role == Role::De);
    // 只有5900
    let is_a_figure =
        verb.id == s.builtin().have && all.clone().all(|at| words.is_number(at) || words.role(at).is_value());
    // 手机实体店元: in a story, a character left over at the end belongs to the next words.
    let has_a_leftover = s.passage.is_a_story
        && head.len() > 2
        && words.len(last) == 1
        && !is_a_noun(last)
        && words.term(&head).is_none();
    let count = |mark: &str| all.clone().filter(|&at| words.folded(at) == mark).count();
    // 入, 加 and 领 have many senses. Only a wish or a count shows the one that the packs list.
    let is_counted = matches!(words.role(s.frame.object.start), Role::Determiner | Role::Amount)
        || words.is_article(s.frame.object.start)
        || words.holds(s.frame.tail.clone(), |role| role == Role::Amount);
    let is_ambiguous = words.is(s.frame.verb.start, classes.needs_object)
        && verb.spec.change == Change::States
        && !verb.spec.plan
        && !draft.slot.is_health()
        && !is_counted
        && !s.wishes()
        && !s.frame.requested
        && !words.belongs(last)
        && s.frame.link.is_empty();
    let opens_a_clause = verb.id == s.builtin().have
        && words.holds(all.clone(), |role| matches!(role, Role::Chat | Role::Negator | Role::Want))
        || verb.id == s.builtin().have && words.role(s.frame.object.end) == Role::De && s.frame.negated()
        || matches!(words.role(all.start), Role::Negator | Role::Want)
            && !words.holds(all.clone(), |role| role == Role::De);
    let is_a_result =
        all.len() == 1 && words.role(last) == Role::Adjective && words.len(last) > 1 && verb.takes(Object::Name);
    if is_stray
        || is_ambiguous
        || opens_a_clause
        || is_a_result
        || count("(") != count(")")
        || is_a_figure
        || has_a_leftover
        || hides_a_verb
        || all.clone().any(is_a_clause) && !(verb.spec.seeks && head != all)
    {
        return true;
    }
    if verb.takes(Object::Activity) {
        // 怕误判 is a worry, and no dislike.
        let is_feared = words.is(s.frame.verb.start, classes.fear)
            && (words.holds(all.clone(), Role::is_verbal)
                || words.pos(last) == Pos::VerbNoun
                || s.frame.subject.is_none());
        return is_feared || words.chars(&all).len() > MAX_DOING_CHARS;
    }
    let is_foreign = |at: usize| match words.role(at) {
        _ if verb.takes(Object::Name) && words.len(at) == 1 || is_a_noun(at) => false,
        // 约了看牙
        Role::Verb if verb.spec.plan && at == head.start && at < last => false,
        Role::Verb if words.verb(at).is_some_and(|inner| inner.spec.stative) => true,
        // 申请退款 and 预约体检 name an errand.
        Role::Verb => {
            words.len(at) == 1
                || at == last
                    && !words.verb(at).is_some_and(|errand| errand.spec.task || errand.takes(Object::Optional))
        }
        // Single characters that the dictionary cannot join are a new word: 延保.
        Role::UnlistedVerb if words.len(at) == 1 => {
            head.len() == 1
                || at == last && words.len(at - 1) > 1
                || at == head.start && verb.takes(Object::Destination)
        }
        Role::UnlistedVerb => {
            at == last
                && (verb.id == s.builtin().have
                    || !s.passage.is_chat
                    || head == all
                        && at == head.start
                        && verb.spec.seeks
                        && !verb.spec.plan
                        && !s.wishes()
                        && !s.frame.requested
                        && !s.frame.negated())
        }
        Role::Kin => {
            (at > head.start || !verb.spec.task && !verb.spec.stative && !verb.spec.lasting)
                && verb.id != s.builtin().be
                && verb.id != s.builtin().have
                && !verb.spec.seeks
        }
        Role::Amount | Role::Time => at > head.start,
        Role::Noun => {
            at == last && words.is(at, classes.setting)
                || head.len() == 1
                    && words.pos(at) == Pos::Idiom
                    && verb.spec.needs_subject
                    && verb.id != s.builtin().be
        }
        _ => false,
    };
    // 提供早餐 describes what is sought, and is not it.
    let opening = s.frame.object.start + usize::from(words.is_article(s.frame.object.start));
    let is_offered = words.is(opening, classes.offer) || words.role(opening) == Role::Verb && words.len(opening) == 1;
    let describes = verb.spec.seeks
        && is_offered
        && s.frame.object.len() > 1
        && words
            .phrases(s.frame.object.clone())
            .iter()
            .any(|thing| !words.holds(thing.words.clone(), |role| role == Role::De));
    head.len() > MAX_HEAD_TOKENS || describes || head.clone().any(is_foreign)
}
