//! Whether a fact only stands beside how things are: a wish, an exception, a moment, or another time or place.

use jiff::SignedDuration;

use super::draft::Draft;
use super::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, Period};
use crate::parse::frame::Predicate;
use crate::parse::grammar::Role;

/// What was so this long ago is still the latest news of it: 上周称的体重.
const RECENT: SignedDuration = SignedDuration::from_hours(14 * 24);

/// 不想吃药了, 周末不喝咖啡 and 去年住上海 replace nothing.
pub(super) fn is_an_aside(s: &Statement, draft: &Draft) -> bool {
    let (words, frame, spec) = (&s.passage.words, s.frame, &draft.slot.spec);
    let is_a_value = spec.single && draft.attribute.is_some() && !spec.requirement && !spec.per_thing;
    let is_a_state = spec.lasting || spec.passing > 0 || is_a_value;
    if !is_a_state || draft.is_mention || spec.change != Change::States || draft.action == Some("modify") {
        return false;
    }
    let classes = words.classes;
    let is_a_change =
        words.has(frame.tokens.clone(), classes.done) && !s.is_to_come() || words.has(s.lead(), classes.onset);
    let is_kept_long = spec.lasting || spec.passing == 0;
    let limits = |at: usize| {
        draft.negated && softens_a_denial(s, at)
            || !is_a_change && is_kept_long && (is_another_time(s, draft, at) || is_another_setting(s, draft, at))
    };
    frame.modal.is_some_and(|at| words.is(at, classes.desire) && !words.is(at, classes.decided))
        || is_bygone(s, draft)
        || s.lead().any(limits)
}

/// 当过护士 and 在北京住了三天 are over, where 住了三年了 goes on.
pub(super) fn is_bygone(s: &Statement, draft: &Draft) -> bool {
    let (words, frame) = (&s.passage.words, s.frame);
    if !draft.slot.spec.single || s.verb().is_none() {
        return false;
    }
    let has_lasted = words.has(frame.verb.start..frame.tail.end, words.classes.done)
        && frame.tail.clone().last().is_some_and(|at| words.role(at) == Role::Amount)
        && !words.has_role(s.lead(), Role::Habit);
    words.has(frame.verb.clone(), words.classes.ever) || has_lasted && draft.slot.takes(Object::Place)
}

/// 不该抽烟, 偶尔不吃药, 不会一直住这.
fn softens_a_denial(s: &Statement, at: usize) -> bool {
    let words = &s.passage.words;
    let is_denied = || words.has_role(s.frame.tokens.start..at, Role::Negator) && s.frame.modal.is_some();
    words.is(at, words.classes.in_part) || words.role(at) == Role::Habit && is_denied()
}

/// Any day limits a denial, but what is done today is done now.
fn is_another_time(s: &Statement, draft: &Draft, at: usize) -> bool {
    let (words, now) = (&s.passage.words, s.words.parsed.now.local);
    let is_not_now = |period: &Period| {
        !period.recurs()
            && (period.start.is_some_and(|start| start.date() > now.date())
                || period.end.is_some_and(|end| now.duration_since(end) > RECENT))
    };
    let is_outside = !s.frame.topic.contains(&at) && !s.frame.place.contains(&at);
    is_outside && words.entity(at).and_then(|time| time.period()).is_some_and(|it| draft.negated || is_not_now(it))
}

/// A slot with one value takes a new one only from a plain statement: not 偶尔住上海, nor 在游戏里叫周宁.
fn is_another_setting(s: &Statement, draft: &Draft, at: usize) -> bool {
    let (words, frame, slot) = (&s.passage.words, s.frame, draft.slot);
    let is_its_own = if frame.place.contains(&at) {
        !words.is(at, words.classes.locative) || slot.takes(Object::Place)
    } else if frame.topic.contains(&at) {
        matches!(frame.predicate, Predicate::Attribute(_)) || frame.object.is_empty()
    } else {
        !matches!(words.role(at), Role::Adverb | Role::Habit)
            || [words.classes.idle_adverb, words.classes.as_it_stands].iter().any(|&class| words.is(at, class))
    };
    slot.spec.single && !is_its_own
}

/// Whether it is soon over, though its slot lasts: 在坐地铁, 在喝鸡汤, 没流量了.
pub(super) fn is_fleeting(s: &Statement, draft: &Draft) -> bool {
    let (words, frame, head) = (&s.passage.words, s.frame, &draft.object.head);
    if draft.slot.id == s.builtin().have {
        return draft.negated && s.is_done() && words.ends_in(head.end.wrapping_sub(1), words.classes.used_up);
    }
    let is_now = (s.is_going_on() || words.has(s.lead(), words.classes.right_now))
        && !words.spells(s.lead(), words.classes.usual)
        && !words.has(s.lead(), words.classes.steadily);
    // What is no known dish or vehicle may be a drug, a diet or a wheelchair.
    is_now && !s.is_anothers() && {
        let themes = words.parsed.themes;
        let its_own = themes.of(words.parsed.text.folded(words.chars(head)));
        let is_of = |id: &str| themes.named(id).is_some_and(|theme| its_own.contains(&theme));
        let is_a_dish = draft.slot.action() == "consume" && is_of("food");
        (is_a_dish || words.is(frame.verb.start, words.classes.riding))
            && !["health", "diet", "nutrition"].into_iter().any(is_of)
    }
}
