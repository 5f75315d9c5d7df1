//! Whether a draft is meant: of its subject, of the present, and in earnest.

use crate::EntityKind;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::passage::is_a_favour;
use crate::extract::facts::statement::Statement;
use crate::extract::facts::thread::WRITING_AGE;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::token::Pos;
use crate::parse::words::Run;

/// How many words past its frame a wish may end: 该有多好.
const WISH_TOKENS: usize = 3;

pub(super) fn has_a_subject(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, classes, spec) = (&s.passage.words, s.frame, s.words.classes, &draft.slot.spec);
    // Around a task, most sentences are its material or its terms.
    let is_own = frame.subject == Some(Person::Speaker)
        && !draft.is_mention
        && (spec.lasting || spec.seeks || draft.slot.takes(Object::Destination));
    // 没给我签合同, 上次帮我发邮政 and 给我发了一箱 are another's doing, and ask for nothing.
    let is_told = words.has(s.lead(), classes.not_yet)
        || words.has(s.lead(), classes.earlier)
        || frame.subject == Some(Person::Addressee) && words.has(s.lead(), classes.desire)
        || !frame.object.is_empty() && words.has_role(frame.verb.clone(), Role::Aspect);
    if s.passage.is_a_brief && !is_own || frame.requested && is_told && !draft.is_mention {
        return false;
    }
    match subject {
        _ if spec.impersonal => true,
        Person::Addressee | Person::Unknown => false,
        Person::Pronoun(_) => true,
        Person::Relation(who) if who.start == frame.subject_words.start && words.is(who.start, classes.self_kin) => {
            false
        }
        // What a shop or a doctor does is the user's affair only when it is done to the user.
        Person::Relation(who) if words.is(who.end - 1, classes.outsider) => {
            frame.affects_speaker
                || words.role(frame.subject_words.start) == Role::Speaker && !words.is(who.start, classes.authority)
        }
        // Where a child is the patient, 妈妈 is the child's.
        Person::Relation(who) => {
            !(s.thread.tells_of_a_child && draft.slot.is_health())
                || words.is(who.start, classes.child)
                || words.before(who.start) == Role::Speaker
        }
        // A bare name in a long text is seldom of someone whom the user knows, and 小明8岁，爸爸几岁 is arithmetic.
        Person::Named(name) => {
            let is_a_sum =
                spec.expects == Some(EntityKind::Quantity) && words.has_role(words.run.clone(), Role::Interrogative);
            s.passage.is_chat && !is_a_sum
                || words.before(name.start) == Role::Kin && !words.is(name.start - 1, classes.outsider)
        }
        Person::Speaker => {
            // 我家是男宝宝, and a parent says 我们 of a child who is ill.
            let is_of_a_child = draft.slot.action() == "be"
                && draft.attribute.is_none()
                && frame.subject_words.clone().any(|at| words.ends_in(at, classes.household))
                || draft.slot.is_health()
                    && (spec.stative || !spec.task)
                    && words.has(frame.subject_words.clone(), classes.we);
            // 我的小白 is had, and is not what one is.
            let is_had = draft.slot.action() == "be"
                && matches!(frame.predicate, Predicate::Term)
                && words.role(frame.verb.start.wrapping_sub(1)) == Role::De;
            let is_said = draft.subject.is_some() || frame.subject.is_some();
            // 自己 is whoever the talk is about, or anyone.
            let is_anyone = words.is(frame.subject_words.end.wrapping_sub(1), classes.reflexive)
                && !words.holds(frame.subject_words.start..frame.subject_words.end - 1, |role| role == Role::Speaker)
                && s.thread.agent != Some(Person::Speaker)
                && (!s.passage.is_plain() || words.has_role(s.words.run.start..frame.verb.start, Role::Addressee));
            // 你神志不清, 祝你挂科
            let last_person = (s.words.run.start..draft.tokens.start.max(frame.verb.start).min(draft.tokens.end))
                .rfind(|&at| {
                    words.role(at).is_person() && !frame.place.contains(&at) && !frame.beneficiary.contains(&at)
                });
            let is_the_listeners = last_person.is_some_and(|at| words.role(at) == Role::Addressee)
                && !frame.requested
                && (draft.subject.is_none() || draft.slot.is_health());
            !is_of_a_child
                && !is_the_listeners
                && !is_anyone
                && !is_had
                && (draft.is_mention || !frame.affects_speaker)
                && (is_said || !words.parsed.hits.any(classes.audience))
        }
    }
}

pub(super) fn stands(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let is_later = |at: usize| !(draft.tokens.end..=draft.tokens.end + 1).contains(&at);
    draft.slot.spec.stative || s.passage.called_off.is_none_or(is_later)
}

pub(super) fn is_current(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let has_happened = s.is_done() && !draft.slot.spec.single;
    let is_inside = |at: &usize| s.frame.topic.contains(at) || s.frame.object.contains(at);
    has_happened || s.frame.tokens.clone().all(|at| s.words.role(at) != Role::Former || is_inside(&at))
}

/// The years of the age that is the object of `draft`.
fn age(s: &Statement, draft: &Draft) -> Option<f64> {
    let at = draft.object.words.clone().find(|&at| s.words.spells(at..at + 1, s.words.classes.of_age))?;
    s.words.entity(at)?.max()
}

/// Not 我这不会是甲流吧, nor 我一岁了.
pub(super) fn is_in_earnest(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_past = words.has(s.lead(), words.classes.not_yet) || words.has_role(frame.link.clone(), Role::De);
    let is_a_guess = (spec.stative || is_past)
        && !s.is_asked_for()
        && draft.attribute.is_none()
        && words.has(frame.verb.start..frame.tokens.end, words.classes.suggesting)
        && !words.holds(frame.tail.clone(), Role::is_value);
    // A pain can be felt, but what lasts is only suspected: 我感觉我有洁癖.
    let is_felt = spec.lasting && !draft.slot.takes(Object::Activity) && words.has(s.lead(), words.classes.feels);
    // 我有红茶或绿茶 says neither.
    let is_open = words.has(frame.object.clone(), words.classes.either)
        && !frame.negated()
        && !s.is_asked_for()
        && !draft.slot.takes(Object::Activity);
    let could_write =
        *subject != Person::Speaker || !spec.single || age(s, draft).is_none_or(|years| years >= WRITING_AGE / 2.0);
    let is_longed_for = spec.stative
        && !draft.slot.is_health()
        && !spec.requirement
        && s.verb().is_some()
        && !s.is_asked_for()
        && words.spells(frame.verb.end..words.run.end.min(frame.tokens.end + WISH_TOKENS), words.classes.if_only);
    !is_a_guess && !is_longed_for && !is_felt && !is_open && could_write
}

/// With 能 or 会, only a denial, a skill and an order state anything.
pub(super) fn is_actual(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let Some(modal) = frame.modal else { return true };
    let is_a_skill = frame.subject.is_some()
        && words.is(modal, words.classes.ability)
        && (words.is(frame.verb.start, words.classes.performs)
            || spec.lasting
                && !spec.stative
                && (s.is_habitual() || draft.slot.takes(Object::Name) || s.verb().is_none()));
    // 灯可以关了
    let is_an_order = spec.placed && words.has_role(frame.verb.clone(), Role::Aspect);
    // Nobody wishes an illness, so 不要出现损伤 is about something else.
    let is_an_illness = draft.slot.is_health() && spec.stative && spec.reviewed;
    !is_an_illness && (s.is_asked_for() || frame.negated() || spec.requirement || is_a_skill || is_an_order)
}

/// Not 订好酒店以后…, nor 订好酒店，我想吃饭.
pub(super) fn is_the_main_clause(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes) = (&s.passage.words, s.frame, s.words.classes);
    let ends_in_one = |run: &Run| run.clone().last().is_some_and(|at| words.is(at, classes.setting));
    // 孕期如果很累…
    let is_supposed = words.role(frame.tokens.end) == Role::Conditional && frame.tokens.len() == 1;
    let is_marked =
        s.words.is(frame.tokens.end, classes.setting) || ends_in_one(&frame.object) || ends_in_one(&frame.tail);
    let is_finished =
        s.verb().is_some() && words.ends_in(frame.verb.end - 1, classes.finished) && s.neighbour(1).is_some();
    let is_meant = frame.requested || frame.modal.is_some() || frame.negated() || s.is_done();
    // 我辞职可以吗 and 申请赔偿，要多久 ask about a step that nobody has taken.
    let is_a_step = draft.slot.spec.change != Change::States && s.verb().is_none()
        || s.verb().is_some_and(|verb| verb.spec.task && !verb.spec.stative && !verb.takes(Object::Matter));
    let is_asked_about = is_a_step
        && s.passage.asks
        && !draft.slot.is_health()
        && !draft.slot.spec.placed
        && !draft.slot.spec.counted
        && !frame.affects_speaker
        && !s.is_habitual()
        && !words.holds(frame.tokens.clone(), Role::is_value);
    let is_a_complaint = draft.slot.spec.stative && draft.slot.is_health() && !frame.negated();
    !is_supposed && (!is_marked || is_a_complaint) && (is_meant || !is_finished && !is_asked_about)
}

/// Whether a frame with no subject has some sign of being about someone in particular.
pub(super) fn is_said_of_someone(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    // 你看看记录 only points the listener to it.
    let is_the_users = s.wishes()
        || is_a_favour(words, s.lead()) && frame.topic.is_empty()
        || words.role(frame.object.start) == Role::Speaker && frame.subject.is_none();
    let points = words.is(frame.verb.start, words.classes.plain_verb) && !is_the_users;
    if draft.slot.takes(Object::Matter) && points {
        return false;
    }
    // 我不太了解 looks nothing up.
    if draft.slot.takes(Object::Matter) && !s.is_asked_for() {
        let is_an_order = frame.subject.is_none()
            && !frame.negated()
            && !s.is_done()
            && (frame.topic.is_empty() || frame.verb.len() > 1);
        return is_an_order && s.passage.is_plain() && !s.is_a_premise();
    }
    // 赶紧做饭去 and 不要难过 tell the listener what to do, and are no errand.
    let is_an_errand = spec.task || spec.requirement || spec.counted || spec.change != Change::States;
    let is_urged = frame.requested && !is_a_favour(words, s.lead()) && !words.has(s.lead(), words.classes.reminding);
    let opens_with_a_verb = (words.role(frame.object.start) == Role::UnlistedVerb
        || words.role(frame.object.start) == Role::Adjective && frame.negated())
        && !words.has_role(frame.object.start..frame.tokens.end, Role::De)
        && !words.belongs(frame.object.end.wrapping_sub(1));
    let is_anyones = frame.subject.is_none()
        && frame.topic.is_empty()
        && (words.role(frame.verb.start) == Role::Want && opens_with_a_verb
            || s.verb().is_none()
                && (words.has(s.lead(), words.classes.forbids)
                    || frame.modal.is_some()
                        && draft.slot.is_health()
                        && spec.stative
                        && !words.has(s.lead(), words.classes.desire)
                        && s.wishes()));
    // Nobody can eat, wear or learn for the user.
    let is_ones_own = frame.requested
        && matches!(draft.slot.action().as_str(), "consume" | "learn")
        && !words.has(s.lead(), words.classes.reminding);
    if (is_urged && !is_an_errand || is_ones_own) && s.verb().is_some() && !s.wishes() || is_anyones {
        return false;
    }
    // 名字改成… may rename a parcel's receiver, a file or the assistant.
    if frame.subject.is_none() && spec.needs_subject && draft.action == Some("modify") {
        return false;
    }
    if frame.subject.is_none() && !frame.requested && is_anyones_phrase(s, draft) {
        return false;
    }
    if frame.subject.is_some() || frame.requested || spec.placed && s.passage.is_chat || spec.requirement {
        return true;
    }
    let is_particular =
        s.is_done() || s.wishes() || s.is_habitual() || words.holds(frame.tokens.clone(), Role::is_value);
    let is_carried = s.thread.agent.as_ref() == Some(subject) || *subject != Person::Speaker;
    match frame.predicate {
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
        Predicate::Attribute(_) => {
            s.passage.is_chat || is_carried || draft.slot.is_health() || !spec.lasting && spec.sensitive.is_none()
        }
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

/// Whether a bare verb and its object are as likely a saying or a word of another sense: 关我屁事, 爱无国界, 有儿子嘛.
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
    spec.stative && words.is(frame.tokens.end - 1, words.classes.half_asking)
        || is_terse && has_other_senses && (!is_placed || spec.placed) && !frame.object.clone().any(is_known)
}

/// The same, for a verb in a short message.
fn is_a_chat_of_oneself(s: &Statement, verb: &Slot, draft: &Draft, is_carried: bool) -> bool {
    let (words, frame, classes, spec) = (&s.words, s.frame, s.words.classes, &draft.slot.spec);
    let last = draft.object.head.end.wrapping_sub(1);
    let is_listed = is_carried && s.thread.follows_a_fact;
    if verb.spec.needs_subject && draft.slot.id == verb.id {
        let is_a_possession =
            words.belongs(last) || draft.object.words.len() > 1 || words.is_article(frame.object.start);
        return s.is_habitual() && !frame.negated() && verb.id != s.builtin().have
            || match verb.id {
                id if id == s.builtin().be => s.wishes() || is_listed,
                id if id == s.builtin().have => {
                    words.role(last) == Role::Kin
                        || words.ends_in(last, classes.personal)
                        || is_listed && is_a_possession
                }
                // 还会骂人了 is said of the listener.
                _ if words.role(frame.verb.start) == Role::Can => {
                    is_listed || frame.negated() || words.pos(last) == Pos::Latin
                }
                _ => frame.topic.is_empty() || is_listed,
            };
    }
    // 不支付工程款 is a complaint about someone else.
    let is_refused = frame.negated()
        && frame.modal.is_none()
        && !frame.object.is_empty()
        && words.len(frame.verb.start.wrapping_sub(1)) == 1
        && !frame.tokens.clone().any(|at| words.is(at, classes.done) || words.is(at, classes.not_yet));
    let is_anyones = spec.task && !(spec.seeks || spec.counted || spec.lasting) && spec.change == Change::States;
    if is_refused && is_anyones && !draft.slot.is_health() && draft.slot.denied.is_none() {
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
