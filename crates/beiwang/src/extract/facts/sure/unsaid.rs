//! Whether a frame that leaves its subject unsaid is about anyone in particular.

use super::meaning::age;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::extract::facts::thread::WRITING_AGE;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::token::Pos;

/// Whether a frame with no subject has some sign of being about someone in particular.
pub(super) fn is_said_of_someone(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    // 我不太了解 looks nothing up.
    if draft.slot.takes(Object::Matter) && !s.is_asked_for() {
        let is_an_order = frame.subject.is_none()
            && !frame.negated()
            && !s.is_done()
            && (frame.topic.is_empty() || frame.verb.len() > 1);
        return is_an_order && s.passage.is_plain() && !s.is_a_premise();
    }
    // 名字改成… may rename a parcel's receiver, a file or the assistant.
    if frame.subject.is_none() && spec.needs_subject && draft.action == Some("modify") {
        return false;
    }
    if frame.subject.is_none() && !frame.requested && (is_anyones_phrase(s, draft) || may_ask(s, draft)) {
        return false;
    }
    // 才去了三回就关门了 tells what happened.
    if spec.placed
        && s.is_done()
        && frame.subject.is_none()
        && frame.marker == Marker::None
        && words.has(s.lead(), words.classes.then)
    {
        return false;
    }
    if frame.subject.is_some() || frame.requested || spec.placed && s.passage.is_chat || spec.requirement {
        return true;
    }
    let is_particular =
        s.is_done() || s.wishes() || s.is_habitual() || words.holds(frame.tokens.clone(), Role::is_value);
    let is_carried = s.thread.agent.as_ref() == Some(subject) || *subject != Person::Speaker;
    let is_remarked_on = words.has(frame.tail.clone(), words.classes.flaw);
    match frame.predicate {
        // A message that only names an illness, a trade or a people looks it up.
        Predicate::Term
            if spec.lasting
                && (draft.slot.is_health() || spec.single || spec.say.is_some())
                && frame.verb.len() == 1
                && s.passage.is_only(&frame.verb) =>
        {
            false
        }
        Predicate::Rule(..) if draft.slot.takes(Object::Place) && frame.verb.start == frame.object.start => {
            s.beside(-1).is_none() && !s.passage.is_only(&frame.verb)
        }
        // 电吹风不能用 finds fault with it.
        Predicate::Verb(_)
            if draft.slot.action() == "use"
                && s.owns_topic()
                && s.lead().any(|at| words.role(at) == Role::Can && !words.is(at, words.classes.skilled)) =>
        {
            false
        }
        _ if draft.slot.is_health() && s.thread.patient.is_none() && s.passage.frames.len() > 1 && is_a_sigh(s) => {
            false
        }
        // 住着一群人
        Predicate::Verb(_)
            if draft.slot.takes(Object::Place) && words.has(frame.verb.clone(), words.classes.lasting_aspect) =>
        {
            false
        }
        Predicate::Term if words.is(frame.verb.start, words.classes.epidemic) && is_remarked_on => is_carried,
        // 现在有流感
        Predicate::Verb(id)
            if id == s.builtin().have
                && words.has(frame.object.clone(), words.classes.epidemic)
                && frame.object.len() == 1 =>
        {
            is_carried
        }
        // 来抽烟 and 多运动 are said to the listener.
        Predicate::Term
            if spec.lasting && !spec.stative && !is_particular && !frame.negated() && !s.lead().is_empty() =>
        {
            s.thread.follows_a_fact
        }
        // 说说双鱼座
        Predicate::Term if spec.say.is_some() && words.has_role(s.lead(), Role::Say) => false,
        // 是女的 may be said of anyone, and 现在是律师 is not.
        Predicate::Term if spec.say.is_some() && words.spells(s.lead(), words.classes.copula) => {
            let is_placed = words.has_role(s.lead(), Role::Habit)
                || s.neighbour(1).is_some() && s.beside(1).is_none() && !frame.negated();
            is_carried || is_placed && !words.is(frame.verb.start, words.classes.title)
        }
        // 感冒能喝酒吗 asks about anyone.
        _ if s.is_a_premise() && !is_particular => false,
        // An illness that is only named, or is told of at length, is as often a relative's.
        _ if draft.slot.is_health() && (spec.stative || s.verb().is_some_and(|verb| verb.id != draft.slot.id)) => {
            let is_told = is_particular || !matches!(frame.predicate, Predicate::Term) || frame.negated();
            is_carried
                || s.thread.patient.is_some()
                || s.passage.is_plain() && (is_told || !spec.lasting || !s.passage.asks)
        }
        // 律师，我想问 calls one, and 是会计把账算错了 blames one.
        Predicate::Term if words.is(frame.verb.start, words.classes.title) => false,
        _ if spec.say.is_some() && spec.alone && (s.beside(1).is_some() || frame.negated()) => is_carried,
        Predicate::Rule(..) if spec.needs_subject && !is_carried => {
            age(s, draft).is_some_and(|years| years >= WRITING_AGE)
                && s.thread.patient.is_none()
                && s.passage.last_other.is_none()
        }
        // 在上海工作，年薪60万，算什么水平 may be anyone's pay.
        Predicate::Attribute(_) => s.passage.is_chat || is_carried || !spec.lasting && spec.sensitive.is_none(),
        _ if s.owns_topic() && s.passage.is_chat => true,
        _ if !s.passage.is_plain() => {
            s.wishes() && (spec.seeks || s.passage.is_chat || s.passage.seeks)
                || spec.placed && words.is_device(draft.object.head.end.wrapping_sub(1))
                || is_carried && s.thread.follows_a_fact && (spec.stative || s.is_habitual())
        }
        Predicate::Verb(verb) => is_a_chat_of_oneself(s, words.slot(verb), draft, is_carried),
        _ => true,
    }
}

/// Whether its clause is one character, in a message that says nothing else of health: 咳，又下雨了.
fn is_a_sigh(s: &Statement) -> bool {
    let (near, own) = (s.words.around(s.frame.tokens.start), &s.frame.tokens);
    let ails = |at: usize| !own.contains(&at) && near.term_slots(at..at + 1).any(Slot::is_health);
    near.chars(&s.words.run).len() == 1 && !near.run.clone().any(ails)
}

/// 有儿子嘛, 会过敏嘛 and 灯关了嘛 are questions without their mark.
fn may_ask(s: &Statement, draft: &Draft) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_a_state =
        s.verb().is_some() && spec.stative || words.has_role(frame.tokens.start..frame.verb.end, Role::Can);
    !frame.negated()
        && (is_a_state || s.is_done() && spec.task)
        && words.is(frame.tokens.end - 1, words.classes.half_asking)
}

/// Whether a bare verb and its object are as likely a saying or a word of another sense: 关我屁事, 爱无国界.
fn is_anyones_phrase(s: &Statement, draft: &Draft) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    if s.verb().is_none() || frame.modal.is_some() || frame.negated() {
        return false;
    }
    let is_known = |at: usize| {
        words.belongs(at)
            || words.term(&(at..at + 1)).is_some()
            || words.entity(at).is_some()
            || words.is(at, words.classes.short_noun)
            || words.pos(at) == Pos::Latin
    };
    let is_placed = s.is_done()
        || s.is_habitual()
        || s.thread.follows_a_fact
        || !frame.place.is_empty()
        || words.holds(frame.tokens.clone(), Role::is_value);
    let is_an_errand = spec.task && !spec.placed && !matches!(draft.slot.action().as_str(), "learn" | "play");
    let has_other_senses =
        !is_an_errand && frame.topic.is_empty() && (spec.placed || !words.has_role(s.lead(), Role::Adverb));
    let is_terse =
        words.len(frame.verb.start) == 1 && frame.verb.len() == 1 && frame.link.is_empty() && !frame.object.is_empty();
    is_terse && has_other_senses && (!is_placed || spec.placed) && !frame.object.clone().any(is_known)
}

/// The same, for a verb in a short message.
fn is_a_chat_of_oneself(s: &Statement, verb: &Slot, draft: &Draft, is_carried: bool) -> bool {
    let (words, frame, classes, spec) = (&s.words, s.frame, s.words.classes, &draft.slot.spec);
    let last = draft.object.head.end.wrapping_sub(1);
    let is_listed = is_carried && s.thread.follows_a_fact;
    if verb.spec.needs_subject && draft.slot.id == verb.id {
        let is_a_possession =
            words.belongs(last) || draft.object.words.len() > 1 || words.is_article(frame.object.start);
        return s.is_habitual()
            && !frame.negated()
            && verb.id != s.builtin().have
            && words.role(frame.verb.start) != Role::Can
            || match verb.id {
                id if id == s.builtin().be => s.wishes() && words.role(frame.verb.start) != Role::Copula || is_listed,
                id if id == s.builtin().have => {
                    words.role(last) == Role::Kin
                        || words.ends_in(last, classes.personal)
                        || is_listed && is_a_possession
                }
                // 还会骂人了 is said of the listener.
                _ if words.role(frame.verb.start) == Role::Can => {
                    is_listed || frame.negated() || words.pos(last) == Pos::Latin
                }
                _ => frame.topic.is_empty(),
            };
    }
    // 是个女生 and 当个教师 may be said of anyone.
    if verb.id == s.builtin().be && !is_carried && !words.has_role(s.lead(), Role::Habit) && !s.is_done() {
        return false;
    }
    // 不支付工程款 is a complaint about someone else.
    let is_refused = frame.negated()
        && frame.modal.is_none()
        && !frame.object.is_empty()
        && words.len(frame.verb.start.wrapping_sub(1)) == 1
        && !frame.tokens.clone().any(|at| words.is(at, classes.done) || words.is(at, classes.not_yet));
    let is_anyones = spec.task && !(spec.seeks || spec.counted || spec.lasting) && spec.change == Change::States;
    if is_refused && is_anyones {
        return false;
    }
    if words.is(frame.verb.start, classes.either_party) {
        return s.wishes() || is_carried && s.is_done();
    }
    let is_an_order = spec.task
        && (frame.topic.is_empty()
            || frame.marker != Marker::None
            || spec.counted
            || draft.slot.changes()
            || words.has(frame.tokens.clone(), classes.suggesting)
            || frame.verb.len() > 1
            || words.holds(frame.tokens.clone(), Role::is_value));
    let is_placed_in_life = words.holds(s.lead(), |role| matches!(role, Role::Copula | Role::Time | Role::Habit));
    let is_a_state = spec.single || spec.stative || spec.impersonal;
    is_carried
        || is_an_order
        || is_placed_in_life
        || is_a_state
        || s.is_done()
        || s.wishes()
        || frame.negated()
        || s.is_habitual()
        || s.thread.follows_a_fact
}
