//! Whether a clause is about the user, in a message that describes something else.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::drift::Drift;
use crate::extract::facts::passage::{Placed, is_a_favour};
use crate::extract::facts::statement::Statement;
use crate::parse::frame::{Frame, MAX_CLAUSE_TOKENS, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;

/// How many frames back the user may have said what they are.
const CHARGE_REACH: isize = 3;

/// In 房间很小，不能开窗，需要加床 it is the room that cannot and needs.
pub(super) fn is_not_of_the_thing_described(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    // 自己 is whoever the talk is about, or anyone.
    let is_said = frame.subject.is_some() && !words.is(frame.subject_words.start, classes.reflexive);
    if !s.passage.describes || is_said || !matches!(frame.predicate, Predicate::Verb(_)) {
        return true;
    }
    if draft.slot.is_health() || s.thread.agent.as_ref() == Some(subject) && s.thread.follows_a_fact {
        return true;
    }
    let is_lacking = frame.negated()
        && (frame.modal.is_some_and(|at| words.role(at) == Role::Can) || draft.slot.id == s.builtin().have);
    let is_desired = s.desires();
    let opening = words.skip(frame.tokens.start, |role| role == Role::Adverb);
    // In the middle of an account, a bare 给我升级房间 tells what was done.
    let is_softened = words.has(frame.verb.clone(), classes.briefly) || words.is_article(frame.verb.end);
    let is_asked = is_softened || frame.negated() || s.neighbour(1).is_none();
    let is_ordered = frame.requested
        && (words.role(opening) == Role::Please || words.role(opening) == Role::Benefit && is_asked)
        || words.has(frame.verb.start..frame.tokens.end, classes.suggesting);
    // 推荐这里的大床房，很舒服 gives advice, and asks for none.
    if draft.slot.id == s.builtin().find
        && !s.is_asked_for()
        && !words.is_article(frame.verb.end)
        && !words.starts_in(frame.verb.end, classes.how_many)
    {
        return false;
    }
    // 延保不买了，太贵 only gives its reason.
    !s.passage.is_an_account && !is_lacking || is_desired || is_ordered
}

/// A long account is mostly of things and of moments. A fact from it needs its 我, and must outlast the story.
pub(super) fn outlasts_a_long_account(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes, spec) = (&s.words, s.frame, s.words.classes, &draft.slot.spec);
    if !s.passage.is_a_long_account
        || s.thread.patient_is_known
        || draft.slot.is_health()
        || is_a_favour(words, s.lead())
    {
        return true;
    }
    let is_named = match frame.subject {
        None => s.thread.follows_a_fact,
        Some(Person::Speaker) => !words.is(frame.subject_words.start, classes.reflexive),
        Some(_) => words.role(frame.subject_words.start) == Role::Speaker || s.verb().is_none(),
    };
    let is_desired = s.desires();
    let is_lasting = (spec.lasting || spec.single || s.is_habitual()) && frame.modal.is_none();
    let is_a_dealing = spec.task && (s.wishes() && !spec.seeks || spec.seeks && s.is_done());
    // 我们住二楼 tells of a hotel.
    let is_a_stay = draft.slot.shelf() == "residence" && !draft.object.words.clone().any(|at| words.is_a_name(at));
    draft.is_mention && (spec.single || spec.asked && !spec.counted)
        || !draft.is_mention
            && is_named
            && frame.topic.is_empty()
            && !is_a_stay
            && (is_lasting || is_a_dealing || is_desired)
}

/// In 隔壁床的病友明天出院，有肝硬化 it is not the user who is ill.
pub(super) fn is_not_of_another(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (frame, spec) = (s.frame, &draft.slot.spec);
    let is_assumed = *subject == Person::Speaker
        && frame.subject.is_none()
        && draft.subject.is_none()
        && !s.is_asked_for()
        && !s.owns_topic()
        && s.thread.described != Some(Person::Speaker);
    // 我有个客户想买保险
    let brings_them_in = |before: &Frame| matches!(before.predicate, Predicate::Verb(id) if id == s.builtin().have);
    let goes_on = s.thread.drift == Drift::ToAPerson && s.beside(-1).is_some_and(brings_them_in);
    if is_assumed && spec.single && s.words.leave_it_to_a_pronoun(frame.tokens.end) {
        return false;
    }
    if goes_on && *subject == Person::Speaker && frame.subject.is_none() && !frame.requested {
        return false;
    }
    !is_assumed
        || match s.thread.drift {
            Drift::None => true,
            Drift::ToANoun => !spec.lasting,
            Drift::ToAPerson => !spec.lasting && !draft.slot.is_health(),
        }
}

/// In 底部发热，风扇也吵 and 这价格让人吐血 nobody is ill.
pub(super) fn is_no_symptom_of_a_thing(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, term) = (&s.passage.words, s.words.classes, draft.object.head.end.wrapping_sub(1));
    // Nobody has fainted until it has happened.
    let tells_when = |role: Role| matches!(role, Role::Aspect | Role::Habit) || role.is_value();
    let is_a_figure = words.is(term, classes.outcry) || words.is(term, classes.figurative);
    let is_exclaimed =
        s.words.is(term.wrapping_sub(1), classes.exclaiming) && s.words.before(term - 1) != Role::Speaker;
    // 恶心的大学
    let describes = || {
        matches!(s.words.role(term + 1), Role::De | Role::Noun | Role::Verb | Role::UnlistedVerb)
            && draft.is_mention
            && s.frame.subject.is_none()
    };
    // 恶心，不理你了
    let is_thrown_at_the_listener = || {
        s.frame.subject.is_none() && s.words.run.len() <= 2 && words.around(s.words.run.start).has_any(Role::Addressee)
    };
    let is_meant = || !is_exclaimed && (s.passage.asks || !describes() && !is_thrown_at_the_listener());
    // 发热大 rates a machine.
    let is_rated = || {
        let rating = words.skip(term + 1, Role::is_adverbial);
        s.frame.subject.is_none() && words.is(rating, classes.rating) && words.role(rating + 1).is_edge()
    };
    if is_a_figure && (is_rated() || !is_meant()) && !s.thread.patient_is_known {
        return false;
    }
    let is_placed = || s.words.holds(s.words.run.start..term + 2, tells_when);
    if words.is(term, classes.outcry) && !is_placed() {
        return s.passage.asks && s.frame.subject.is_none() || s.thread.patient_is_known;
    }
    let is_a_bare_symptom = draft.slot.spec.passing > 0 && draft.slot.is_health() && draft.is_mention;
    if !(words.is(term, classes.figurative) || is_a_bare_symptom && s.passage.is_an_account) {
        return true;
    }
    let is_medical = |at: usize| {
        words.is(at, classes.authority)
            || words.is(at, classes.body_part) && words.role(at + 1) != Role::Noun
            || words.term_slots(at..at + 1).any(Slot::is_health) && !words.is(at, classes.figurative)
    };
    let mut around = term.saturating_sub(MAX_CLAUSE_TOKENS)..term + MAX_CLAUSE_TOKENS;
    // In a long account, a figure of speech needs another word of health, whomever it is said of.
    let has_a_patient = !(s.passage.is_a_long_account && words.is(term, classes.figurative))
        && (s.frame.subject.as_ref().is_some_and(|who| !matches!(who, Person::Addressee | Person::Unknown))
            || s.thread.patient_is_known
            || s.passage.asks);
    let is_anyones = words.before(term) == Role::Causative;
    let is_of_a_thing = s.passage.describes || s.words.has_role(s.words.run.start..term, Role::Noun);
    // 我的手机很卡，还发热 goes on about the phone, even before a question.
    let names_a_thing = |before: &Frame| {
        let mut named = before.tokens.clone().filter(|at| !before.object.contains(at));
        named.any(|at| words.belongs(at))
    };
    let follows_a_thing = s.frame.subject.is_none()
        && !s.thread.patient_is_known
        && s.neighbour(-1).is_some_and(|before| names_a_thing(&before.frame));
    !is_anyones
        && (!follows_a_thing && (!is_of_a_thing || has_a_patient) || around.any(|at| at != term && is_medical(at)))
}

/// In 我是老师，学生对青霉素过敏 the user has said what they are, so the next kind of person is someone else.
pub(super) fn is_not_of_their_charges(s: &Statement, _: &Draft, subject: &Person) -> bool {
    let (words, opening) = (&s.words, s.words.skip(s.words.run.start, Role::is_idle));
    let names_a_kind = words.role(opening) == Role::Term
        && words.ends_in(opening, words.classes.person_ending)
        && !words.ends_at(opening + 1);
    let says_what_they_are = |before: &&Placed| {
        before.frame.subject == Some(Person::Speaker) && s.passage.words.role(before.frame.verb.start) == Role::Copula
    };
    // With no comma, the second kind of person is read as a part of the first: 我是老师学生|对青霉素过敏.
    let ends_in_two_kinds = |before: &Placed| {
        let (words, end) = (&s.passage.words, before.frame.tokens.end);
        end == s.frame.tokens.start && (end - 2..end).all(|at| matches!(words.role(at), Role::Term | Role::Kin))
    };
    *subject != Person::Speaker
        || s.frame.subject.is_some()
        || !(1..=CHARGE_REACH)
            .filter_map(|back| s.neighbour(-back).filter(says_what_they_are))
            .any(|before| names_a_kind || ends_in_two_kinds(before))
}
