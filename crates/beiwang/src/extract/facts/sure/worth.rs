//! The kinds of statement that are worth a fact. Any other is a passing event.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::Role;
use crate::parse::person::Person;

pub(super) fn is_worth_keeping(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let spec = &draft.slot.spec;
    // What a stranger has done matters if it was bought, changed, or done to the user.
    if matches!(subject, Person::Named(_)) && s.is_done() && s.verb().is_some() && !draft.slot.is_health() {
        return spec.seeks || spec.stative || spec.single || spec.change != Change::States || s.frame.affects_speaker;
    }
    if draft.slot.is_health() {
        return is_of_health(s, draft);
    }
    if is_one_meal(s, draft) || is_an_urge(s, draft) {
        return false;
    }
    // 在开车
    let is_of_the_moment =
        s.is_going_on() && matches!(s.frame.predicate, Predicate::Term) && !s.words.has_role(s.lead(), Role::Habit);
    s.verb().is_none() && !is_of_the_moment
        || spec.stative
        || spec.single
        || spec.impersonal
        || spec.counted
        || is_a_plan(s, draft)
        || is_a_way_of_life(s, draft) && (*subject == Person::Speaker || s.passage.is_plain())
        || is_a_dealing(s, draft, subject)
        || is_news(s, draft)
}

/// 中午吃了肯德基 and 今晚吃烧鸡 say nothing of a diet.
fn is_one_meal(s: &Statement, draft: &Draft) -> bool {
    let (words, frame) = (&s.words, s.frame);
    // Beside an illness, it may be a drug that no pack lists.
    if draft.slot.action() != "consume" || s.passage.tells_of_illness {
        return false;
    }
    let is_dated = s.lead().any(|at| words.spells(at..at + 1, words.classes.from_today));
    let recurs = s.recurs() || words.holds(frame.tail.clone(), Role::is_value);
    // 现在吃香菜了 tells of a new habit.
    let is_a_change = words.has(s.lead(), words.classes.nowadays) && words.has(frame.tail.clone(), words.classes.done);
    let is_over = s.is_done() || words.has(frame.verb.clone(), words.classes.finished);
    !recurs
        && !is_a_change
        && !s.is_asked_for()
        && if frame.negated() { is_dated && words.has(s.lead(), words.classes.not_yet) } else { is_over || is_dated }
}

/// In 我要发火 the 要 leads to a verb that no pack lists, and asks for no thing.
fn is_an_urge(s: &Statement, draft: &Draft) -> bool {
    let (words, head) = (&s.words, &draft.object.head);
    words.role(s.frame.verb.start) == Role::Want
        && words.len(s.frame.verb.start) == 1
        && !words.has_role(s.lead(), Role::Time)
        && !head.is_empty()
        && head.start == s.frame.verb.end
        && words.role(head.start) == Role::UnlistedVerb
        && words.term(head).is_none()
        && !words.belongs(head.end - 1)
}

/// In the story of an illness, what was absent or was measured belongs to some day of it.
fn is_of_health(s: &Statement, draft: &Draft) -> bool {
    let is_of_a_day = draft.slot.spec.passing > 0
        && !draft.slot.spec.lasting
        && (draft.negated && !s.is_done() || matches!(s.frame.predicate, Predicate::Attribute(_)));
    // 吃药 names no drug.
    let is_named = draft.slot.spec.stative || s.words.chars(&draft.object.head).len() != 1;
    let is_a_habit = s.is_habitual() || s.frame.negated() || s.is_asked_for();
    if s.passage.is_chat { is_named || is_a_habit } else { is_named && !is_of_a_day }
}

/// 我想学钢琴, 下周去成都.
fn is_a_plan(s: &Statement, draft: &Draft) -> bool {
    let is_dated = s.words.has_role(s.frame.tokens.clone(), Role::Time);
    let is_wished = s.wishes() && !s.words.has(s.lead(), s.words.classes.not_yet);
    if draft.slot.takes(Object::Destination) && !draft.slot.spec.task {
        let is_named = s.words.has_role(draft.object.words.clone(), Role::Place);
        let is_an_outing = is_dated && !s.is_done() || s.frame.requested;
        return is_wished || (is_named || is_an_outing) && s.passage.is_plain();
    }
    is_wished || s.frame.requested || is_dated && !s.is_done() && s.passage.is_plain()
}

/// 我每天跑步, 我不吃辣, 我弹吉他.
fn is_a_way_of_life(s: &Statement, draft: &Draft) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    if spec.seeks && frame.negated() || s.verb().is_none() {
        return false;
    }
    let is_timeless = !s.is_done() && !words.has_role(s.lead(), Role::Time);
    // Of what is going on, only a pursuit outlasts the moment: 在上大学, but not 在看电视.
    if s.is_going_on() && !spec.lasting && !spec.task {
        let last = draft.object.words.end.wrapping_sub(1);
        return words.ends_in(last, words.classes.pursuit)
            || words.has(s.lead(), words.classes.lately) && draft.slot.action() == "do";
    }
    let is_simple = s.passage.is_plain() && !spec.task && !draft.slot.takes(Object::Destination);
    s.is_habitual() && !s.is_done()
        || is_timeless
            && (spec.lasting || is_simple && frame.modal.is_none() && words.role(frame.verb.end - 1) != Role::At)
        || is_timeless && frame.subject.is_some() && frame.modal.is_some() && s.passage.is_plain()
        || frame.negated() && s.passage.is_plain() && (frame.subject.is_some() || s.is_done())
}

/// What is bought, booked, changed, cancelled or switched.
fn is_a_dealing(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_settled = s.is_done() || frame.negated();
    let changes = spec.change != Change::States;
    // 电视还开着 switches nothing.
    if spec.placed && words.has(frame.verb.clone(), words.classes.lasting_aspect) {
        return false;
    }
    if draft.slot.id == s.builtin().find && (s.is_done() || frame.verb.len() > 1 && frame.negated()) {
        return false;
    }
    if !s.passage.is_plain() {
        return spec.placed && words.is_device(draft.object.head.end.wrapping_sub(1))
            || *subject == Person::Speaker
                && (changes && frame.marker == Marker::Disposal || spec.seeks && is_settled);
    }
    // 已经付款了 does not say for what.
    let is_bare = frame.object.is_empty() && frame.topic.is_empty() && frame.subject.is_none();
    let is_particular = frame.negated()
        || words.holds(frame.tokens.clone(), Role::is_value)
        || !s.is_done()
        || !is_bare && (spec.seeks || words.chars(&draft.object.words).len() != 1);
    // 送几个夹子 may ask for them as well as offer them.
    let is_own = !words.is(frame.verb.start, words.classes.either_party) || is_settled;
    changes || spec.placed || (spec.task || spec.plan) && is_particular && is_own
}

/// What has befallen someone, or one of their things: 被裁了, 丢了身份证.
fn is_news(s: &Statement, draft: &Draft) -> bool {
    let (words, frame) = (&s.words, s.frame);
    let is_particular = words.chars(&draft.object.words).len() > 1 || words.belongs(draft.object.words.start);
    let has_happened = (s.is_done() || frame.negated() && words.has(s.lead(), words.classes.not_yet))
        && !words.has(frame.verb.clone(), words.classes.lasting_aspect)
        && !draft.slot.spec.task
        && !draft.slot.takes(Object::Destination);
    s.passage.is_plain() && (frame.passive || frame.affects_speaker || has_happened && is_particular)
}
