//! Whether a frame is cut in the right places, and stands by itself in its clause.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::passage::PLAIN_STRAIN;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::parse::Mood;
use crate::parse::clause::UNMARKED;
use crate::parse::frame::{Frame, Predicate};
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::phrase::Strain;

/// A short order or wish has fewer ways to be read.
const MAX_STRAIN_IN_CHAT: Strain = 12;
const MAX_PLACE_TOKENS: usize = 4;
const MAX_PURPOSE_TOKENS: usize = 3;

pub(super) fn is_strained(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame) = (&s.words, s.frame);
    let is_asked = frame.requested || s.wishes();
    let is_forgiving = s.passage.is_chat && !s.passage.is_a_story || is_asked && draft.slot.spec.seeks;
    // A second verb gives a purpose only to what is still to be done: 想去哈尔滨看冰雕.
    let is_open = |role: Role| role.is_verbal() || role == Role::Term || role == Role::At;
    let has_a_purpose = (s.verb().is_some()
        || !words.has(frame.tail.clone(), words.classes.recovered)
            && !words.has(frame.tail.clone(), words.classes.recurs))
        && is_open(words.role(frame.tail.start))
        && words.verb(frame.tail.start).is_none_or(|verb| verb.id != s.builtin().have)
        && !frame.tail.is_empty();
    let is_loose = has_a_purpose
        && (frame.tail.len() > MAX_PURPOSE_TOKENS && words.role(frame.tail.start) != Role::At
            || !is_asked && !(is_forgiving && (draft.slot.spec.task || draft.slot.takes(Object::Destination)))
            || draft.slot.spec.stative && !is_asked
            || draft.slot.is_health() && !is_asked);
    // 上班一天270 is a wage, and no length of service.
    let is_a_rate = draft.slot.takes(Object::Place)
        && frame.tail.clone().filter(|&at| words.role(at).is_value() || words.is_number(at)).count() > 1;
    // 咳嗽两三天后…
    let leads_on = draft.slot.is_health()
        && !draft.slot.spec.task
        && words.role(frame.tail.end.wrapping_sub(1)) == Role::Time
        && !frame.tail.is_empty()
        && words.ends_in(frame.tail.end - 1, words.classes.setting);
    is_loose || is_a_rate || leads_on || frame.strain > if is_forgiving { MAX_STRAIN_IN_CHAT } else { PLAIN_STRAIN }
}

pub(super) fn has_a_ragged_lead(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame) = (&s.words, s.frame);
    let is_a_name = |at: usize| {
        words.role(at) != Role::Term
            && (words.role(at).is_nominal()
                || matches!(
                    words.role(at),
                    Role::Adjective
                        | Role::Determiner
                        | Role::De
                        | Role::Speaker
                        | Role::Addressee
                        | Role::Amount
                        | Role::Time
                ))
    };
    let is_ragged = |at: usize| match words.role(at) {
        _ if frame.subject_words.contains(&at) || frame.topic.contains(&at) => false,
        _ if frame.place.contains(&at) => {
            words.is_number(at)
                || words.role(at) == Role::Speaker && draft.slot.takes(Object::Place)
                || !is_a_name(at)
                || frame.place.len() > MAX_PLACE_TOKENS && !frame.requested
        }
        // 没跟我买保险 is another's doing.
        Role::Coordinator => words.role(at + 1) == Role::Speaker && words.role(at + 2) != Role::Kin,
        Role::Adverb if words.is(at, words.classes.except) => frame.subject.is_none() || frame.topic.is_empty(),
        // The line has no place for these: 最高体温, 轻微肺炎, 每天都有, 几乎喜欢.
        Role::Adverb | Role::Habit if !words.is(at, words.classes.idle_adverb) && !frame.negated() => {
            match frame.predicate {
                Predicate::Attribute(_) => words.role(at) == Role::Adverb && !draft.slot.spec.requirement,
                Predicate::Term => {
                    draft.slot.spec.lasting
                        && draft.slot.spec.link.is_some()
                        && words.role(at) == Role::Adverb
                        && !words.starts_in(frame.verb.start, words.classes.ailment_verb)
                        || words.holds(at..frame.verb.start, |role| role == Role::Copula) && draft.slot.is_health()
                }
                _ => {
                    words.is(at, words.classes.all_but)
                        || draft.slot.id == s.builtin().have && words.is(at, words.classes.usual)
                }
            }
        }
        // In a story, 周五 and 一个小时后 count from some day of the story.
        Role::Time => !s.passage.is_chat && !s.wishes() && !frame.requested && !s.is_a_known_day(at),
        // 我这是小地方
        Role::Determiner => draft.slot.id == s.builtin().be,
        Role::Third => !frame.beneficiary.contains(&at),
        Role::Addressee => {
            matches!(words.before(at), Role::Benefit | Role::Coordinator) && !draft.slot.takes(Object::Clause)
        }
        // 不是随时咳 denies no cough.
        Role::Negator => {
            s.verb().is_none()
                && !matches!(frame.predicate, Predicate::Attribute(_))
                && (at + 1..frame.verb.start).any(|at| matches!(words.role(at), Role::Habit | Role::Copula))
        }
        Role::Amount => {
            frame.modal.is_some_and(|modal| modal < at)
                || !s.passage.is_chat
                || draft.slot.spec.single && matches!(frame.predicate, Predicate::Rule(..))
                || draft.slot.is_health() && !draft.slot.spec.task
        }
        _ => false,
    };
    // 不幸的是我…
    let is_a_comment = frame.topic.clone().last().is_some_and(|last| {
        words.role(last) == Role::De && words.before(last) == Role::Adjective && draft.slot.spec.needs_subject
            || words.role(last + 1) == Role::Copula && words.role(last + 2).is_person() && last + 1 < frame.verb.start
    });
    // 在酒店叫小姐 names nobody.
    let is_misplaced =
        matches!(frame.predicate, Predicate::Rule(..)) && draft.slot.spec.needs_subject && !frame.place.is_empty();
    is_a_comment || is_misplaced || (frame.tokens.start..frame.verb.start).any(is_ragged)
}

/// Whether `frame` has all that it needs, so that the next cannot be its object.
fn is_complete(s: &Statement, frame: &Frame) -> bool {
    let (words, classes) = (&s.words, s.words.classes);
    let governs = |role| matches!(role, Role::Unsure | Role::Causative | Role::Say | Role::Opinion | Role::Stranger);
    let is_closed = words.role(frame.tokens.end - 1).is_final() || words.is(frame.tokens.end - 1, classes.done);
    let reaches_on = words.role(frame.tokens.start) != Role::Purpose
        && words.holds(frame.tokens.clone(), |role| matches!(role, Role::Negator | Role::Want));
    match frame.predicate {
        Predicate::Unread => !words.holds(frame.tokens.clone(), governs) && (is_closed || !reaches_on),
        Predicate::Unlisted => is_closed,
        Predicate::Verb(_) => {
            is_closed || [&frame.object, &frame.topic, &frame.goal, &frame.place].iter().any(|part| !part.is_empty())
        }
        _ => true,
    }
}

pub(super) fn is_embedded(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    // The wish in 想读高中并且上大学 reaches over the connective.
    let follows_a_wish =
        s.neighbour(-1).is_some_and(|before| before.frame.modal.is_some() && before.clause.closer == UNMARKED);
    if follows_a_wish
        && frame.subject.is_none()
        && frame.modal.is_none()
        && !frame.requested
        && !spec.seeks
        && s.verb().is_some()
        && words.role(frame.tokens.start) == Role::Connective
    {
        return true;
    }
    let Some(before) = s.beside(-1) else { return false };
    if !is_complete(s, before) {
        return true;
    }
    if words.starts_afresh(frame.tokens.start)
        || frame.subject == Some(Person::Speaker) && words.is(frame.tokens.start, words.classes.setting)
        || frame.requested
        || spec.placed && before.negators == 0
    {
        return false;
    }
    if s.verb().is_some() && !draft.slot.is_health() && (!s.passage.is_chat || s.passage.is_a_story) {
        return true;
    }
    // 不会因为便宜就买: a denial or a wish may reach over both.
    let is_denied = before.negators > 0
        && frame.negators == 0
        && frame.modal.is_none()
        && !words.is(before.tokens.end - 1, words.classes.done);
    let is_contrasted =
        matches!((before.predicate, frame.predicate), (Predicate::Verb(a), Predicate::Verb(b)) if a == b);
    let is_wished = before.modal.is_some()
        && spec.lasting
        && frame.subject.is_none()
        && frame.modal.is_none()
        && matches!(frame.predicate, Predicate::Term | Predicate::Verb(_));
    let is_announced = frame.verb.start > frame.tokens.start
        && (frame.place.is_empty() || draft.slot.takes(Object::Place))
        || s.verb().is_none();
    let is_plainly_new = spec.stative || spec.task && s.passage.is_chat || s.is_done();
    is_denied && !is_contrasted || is_wished || !s.thread.follows_a_fact || !is_announced && !is_plainly_new
}

pub(super) fn runs_on(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame) = (&s.words, s.frame);
    // 咳嗽十来天好了
    if draft.slot.is_health() && words.has(frame.tail.end..frame.tokens.end, words.classes.recovered) {
        return true;
    }
    let Some(after) = s.beside(1).filter(|after| after.mood == Mood::Plain) else { return false };
    let is_read =
        !matches!(after.predicate, Predicate::Unread | Predicate::Unlisted | Predicate::Quality | Predicate::Located)
            && (after.strain <= PLAIN_STRAIN || matches!(after.predicate, Predicate::Bare));
    let is_closed = words.role(s.frame.tokens.end - 1).is_final()
        || !s.frame.tail.is_empty()
        || draft.attribute.is_some() && draft.slot.spec.expects.is_some();
    let is_an_outcome =
        words.spells(after.tokens.clone(), words.classes.recovered) && draft.slot.is_health() && after.negators == 0;
    // A second verb that nothing announces is bound up with the first: 用车子做抵押, 开着卡车兜风.
    let opens_anew = after.subject.is_some()
        || after.requested
        || after.negators > 0
        || after.modal.is_some()
        || matches!(words.role(after.tokens.start), Role::Adverb | Role::Habit | Role::Disposal | Role::Connective);
    let is_a_verb = |frame: &Frame| matches!(frame.predicate, Predicate::Verb(_)) && !draft.slot.spec.placed;
    let is_plain_chat = s.passage.is_chat && !s.passage.is_a_story;
    let is_serial = is_a_verb(frame)
        && is_a_verb(after)
        && !opens_anew
        && !words.role(frame.tokens.end - 1).is_final()
        && !(is_plain_chat && (draft.slot.spec.stative || draft.slot.spec.seeks));
    // In a story, one clause with two frames is most likely cut wrongly.
    let is_crowded = !is_plain_chat
        && s.verb().is_some()
        && !draft.slot.is_health()
        && !frame.requested
        && !words.starts_afresh(after.tokens.start);
    is_serial || is_crowded || is_an_outcome || !is_read && !is_closed && !words.starts_afresh(after.tokens.start)
}
