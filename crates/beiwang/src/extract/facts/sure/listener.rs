//! What is said of the listener, or urged on them, tells nothing of the user.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::passage::is_a_favour;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::Predicate;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;

/// Not 你神志不清, nor 祝你挂科.
pub(super) fn is_not_the_listeners(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame) = (&s.passage.words, s.frame);
    let before = s.words.run.start..draft.tokens.start.max(frame.verb.start).min(draft.tokens.end);
    let acts = |at: &usize| !frame.place.contains(at) && !frame.beneficiary.contains(at);
    let last_person = before.filter(acts).map(|at| words.role(at)).rfind(|role| role.is_person());
    let is_assumed = *subject == Person::Speaker;
    let may_be_theirs = is_assumed && !frame.requested && (draft.subject.is_none() || draft.slot.is_health());
    !may_be_theirs || last_person != Some(Role::Addressee)
}

/// An errand is the user's need. Anything else that the listener is told to do is not.
pub(super) fn is_no_advice(s: &Statement, draft: &Draft, _: &Person) -> bool {
    if draft.slot.takes(Object::Matter) && only_points(s) {
        return false;
    }
    !(is_urged(s, draft) || is_a_bare_warning(s, draft) || is_proposed(s, draft))
}

/// 我们去吃烧烤吧 and 咱俩玩接龙 invite the listener.
fn is_proposed(s: &Statement, draft: &Draft) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_placed = |role: Role| {
        role.is_value() || matches!(role, Role::Aspect | Role::Habit | Role::Negator | Role::Want | Role::At | Role::De)
    };
    let is_a_doing = s.verb().is_some() && !spec.stative || words.has(s.lead(), words.classes.together);
    words.is(frame.subject_words.end.wrapping_sub(1), words.classes.we)
        && is_a_doing
        && !spec.task
        && !words.holds(frame.tokens.clone(), is_placed)
}

/// 你看看记录 asks for nothing to be found.
fn only_points(s: &Statement) -> bool {
    let (words, frame) = (&s.words, s.frame);
    let is_for_the_user = s.wishes()
        || is_a_favour(words, s.lead()) && frame.topic.is_empty()
        || words.role(frame.object.start) == Role::Speaker && frame.subject.is_none();
    words.is(frame.verb.start, words.classes.plain_verb) && !is_for_the_user
}

/// 赶紧做饭去.
fn is_urged(s: &Statement, draft: &Draft) -> bool {
    let (words, spec) = (&s.words, &draft.slot.spec);
    // Nobody can eat, like or learn for the user.
    let is_ones_own = matches!(draft.slot.action().as_str(), "consume" | "learn" | "be") || draft.slot.is_an_attitude();
    // 不要学我说话
    let is_forbidden = s.frame.subject.is_none()
        && s.frame.negated()
        && s.frame.modal.is_some_and(|at| s.wishes() && !words.is(at, words.classes.desire));
    if !s.frame.requested || s.wishes() {
        return is_forbidden && is_ones_own;
    }
    // 记得发顺丰 is an errand, and 记得吃药 is care for the listener.
    if words.has(s.lead(), words.classes.reminding) {
        return s.frame.subject != Some(Person::Speaker) && (is_ones_own || spec.lasting);
    }
    // In 给我做饭 and 赶紧叫主人 it is the listener who cooks and calls.
    if s.verb().is_none() {
        let is_a_deed = !spec.stative || words.is(s.frame.verb.start, words.classes.happening);
        return spec.lasting
            && (matches!(s.frame.predicate, Predicate::Rule(..))
                || matches!(s.frame.predicate, Predicate::Term) && is_a_deed);
    }
    let is_an_errand = spec.task || spec.change != Change::States;
    let is_a_pastime = draft.slot.action() == "do" || draft.slot.takes(Object::Destination);
    is_ones_own || !is_an_errand && (is_a_pastime || !is_a_favour(words, s.lead()))
}

/// 要注意休息, 不要难过, 快去吃饭.
fn is_a_bare_warning(s: &Statement, draft: &Draft) -> bool {
    let (words, frame) = (&s.words, s.frame);
    // 千万别过敏 hopes, and denies nothing. 别打游戏了 scolds.
    let is_a_state =
        draft.slot.spec.stative || draft.slot.is_health() || words.is(frame.verb.start, words.classes.at_play);
    if is_a_state && words.has(s.lead(), words.classes.forbids) {
        return true;
    }
    if frame.subject.is_some() || !frame.topic.is_empty() {
        return false;
    }
    let first = words.role(frame.object.start);
    let is_a_deed = (first == Role::UnlistedVerb
        || frame.negated() && (first == Role::Adjective || words.pos(frame.object.start) == Pos::Idiom))
        && !words.has_role(frame.object.start..frame.tokens.end, Role::De)
        && !words.belongs(frame.object.end.wrapping_sub(1));
    let is_a_coming_illness = draft.slot.is_health() && s.wishes() && !words.has(s.lead(), words.classes.desire);
    let opening = words.chars(&(words.run.start..words.run.start + 1)).start;
    let is_beckoned =
        words.parsed.hits.longest(opening, words.classes.beckoning).is_some() && frame.beneficiary.is_empty();
    is_beckoned
        || words.role(frame.verb.start) == Role::Want && is_a_deed
        || s.verb().is_none() && (words.has(s.lead(), words.classes.forbids) || is_a_coming_illness)
}
