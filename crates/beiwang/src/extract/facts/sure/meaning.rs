//! Whether a draft is meant: of its subject, of the present, and in earnest.

use crate::EntityKind;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::extract::facts::thread::WRITING_AGE;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::words::Run;

pub(super) fn lacks_a_subject(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, classes) = (&s.passage.words, s.frame, s.words.classes);
    // Around a task, most sentences are its material or its terms.
    if s.passage.is_a_brief
        && (frame.subject != Some(Person::Speaker)
            || draft.is_mention
            || !draft.slot.spec.lasting && !draft.slot.takes(Object::Destination) && !draft.slot.spec.seeks)
    {
        return true;
    }
    // 小明今年8岁，爸爸几岁 is arithmetic.
    let is_a_sum = draft.slot.spec.expects == Some(EntityKind::Quantity)
        && words.holds(words.run.clone(), |role| role == Role::Interrogative);
    // 没给我签合同 and 给我发了一箱 are another's doing, and ask for nothing.
    let is_told = words.has(frame.tokens.start..frame.verb.start, classes.not_yet)
        || !frame.object.is_empty() && words.holds(frame.verb.clone(), |role| role == Role::Aspect);
    if frame.requested && is_told && !draft.is_mention {
        return true;
    }
    match subject {
        _ if draft.slot.spec.impersonal => false,
        // 把我当小学生
        Person::Speaker if frame.affects_speaker && !draft.is_mention => true,
        Person::Addressee | Person::Unknown => true,
        // What a shop or a doctor does is the user's affair only when it is done to the user.
        Person::Relation(who) if words.is(who.end - 1, classes.outsider) => {
            let is_claimed =
                words.role(frame.subject_words.start) == Role::Speaker && !words.is(who.start, classes.authority);
            !frame.affects_speaker && !is_claimed
        }
        // Where a child is the patient, 妈妈 is the child's.
        Person::Relation(who)
            if s.thread.tells_of_a_child
                && draft.slot.is_health()
                && !words.is(who.start, classes.child)
                && words.before(who.start) != Role::Speaker =>
        {
            true
        }
        // A bare name in a long text is seldom of someone whom the user knows.
        Person::Named(name) => {
            (!s.passage.is_chat || is_a_sum)
                && (words.before(name.start) != Role::Kin || words.is(name.start - 1, classes.outsider))
        }
        // 我家是男宝宝
        Person::Speaker
            if draft.slot.action() == "be"
                && draft.attribute.is_none()
                && frame.subject_words.clone().any(|at| words.ends_in(at, classes.household)) =>
        {
            true
        }
        // A parent says 我们 of a child who is ill.
        Person::Speaker if draft.slot.is_health() && words.has(frame.subject_words.clone(), classes.we) => {
            draft.slot.spec.stative || !draft.slot.spec.task
        }
        Person::Speaker => {
            draft.subject.is_none() && frame.subject.is_none() && words.parsed.hits.any(classes.audience)
        }
        Person::Relation(_) | Person::Pronoun(_) => false,
    }
}

pub(super) fn is_called_off(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let is_next = |at: usize| (draft.tokens.end..=draft.tokens.end + 1).contains(&at);
    !draft.slot.spec.stative && s.passage.called_off.is_some_and(is_next)
}

pub(super) fn is_former(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let has_happened = s.is_done() && !draft.slot.spec.single;
    let is_inside = |at: &usize| s.frame.topic.contains(at) || s.frame.object.contains(at);
    !has_happened && s.frame.tokens.clone().any(|at| s.words.role(at) == Role::Former && !is_inside(&at))
}

/// Nobody of that age writes: 我一岁了.
pub(super) fn is_a_jest(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let age = draft.object.words.clone().find(|&at| s.words.spells(at..at + 1, s.words.classes.of_age));
    *subject == Person::Speaker
        && draft.slot.spec.single
        && age.and_then(|at| s.words.entity(at)?.max()).is_some_and(|years| years < WRITING_AGE / 2.0)
}

/// 我这不会是甲流吧
pub(super) fn is_a_guess(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_stated = spec.stative && !s.wishes() && !frame.requested && draft.attribute.is_none();
    is_stated
        && words.has(frame.verb.start..frame.tokens.end, words.classes.suggesting)
        && !words.holds(frame.tail.clone(), Role::is_value)
}

pub(super) fn is_only_possible(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    // Nobody wishes an illness, so 不要出现损伤 is about something else.
    if frame.modal.is_some() && draft.slot.is_health() && spec.stative && spec.reviewed {
        return true;
    }
    let Some(modal) = frame.modal.filter(|_| !s.wishes() && !frame.negated() && !spec.requirement) else {
        return false;
    };
    let is_an_ability =
        frame.subject.is_some() && words.is(modal, words.classes.ability) && spec.lasting && !spec.stative;
    // 灯可以关了
    let is_an_order = frame.requested || spec.placed && words.holds(frame.verb.clone(), |role| role == Role::Aspect);
    !is_an_ability && !is_an_order
}

/// 订好酒店以后…, and 订好酒店，我想吃饭.
pub(super) fn is_a_setting(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes) = (&s.passage.words, s.frame, s.words.classes);
    let ends_in_one = |run: &Run| run.clone().last().is_some_and(|at| words.is(at, classes.setting));
    // 孕期如果很累…
    let is_supposed = words.role(frame.tokens.end) == Role::Conditional && frame.tokens.len() == 1;
    let is_marked =
        s.words.is(frame.tokens.end, classes.setting) || ends_in_one(&frame.object) || ends_in_one(&frame.tail);
    let is_finished =
        frame.verb.clone().last().is_some_and(|at| words.ends_in(at, classes.finished)) && s.neighbour(1).is_some();
    let is_meant = frame.requested || frame.modal.is_some() || frame.negated() || s.is_done();
    is_supposed
        || is_marked && (frame.negated() || !(draft.slot.spec.stative && draft.slot.is_health()))
        || is_finished && !is_meant && s.verb().is_some()
}

fn is_habitual(s: &Statement) -> bool {
    let (words, lead) = (&s.words, s.frame.tokens.start..s.frame.verb.start);
    let is_going_on = |at: usize| words.role(at) == Role::At && s.frame.place.is_empty();
    lead.clone().any(|at| words.role(at) == Role::Habit && !words.is(at, words.classes.idle_adverb) || is_going_on(at))
        || words.spells(lead, words.classes.usual)
}

/// Whether a frame with no subject lacks every sign of being about someone in particular.
pub(super) fn is_uncommitted(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, spec, is_chat) =
        (&s.words, s.frame, &draft.slot.spec, s.passage.is_chat && !s.passage.is_a_story);
    let has_a_value = words.holds(frame.tokens.clone(), Role::is_value);
    // 我不太了解 looks nothing up.
    if draft.slot.takes(Object::Matter) && !frame.requested && !s.wishes() {
        return frame.subject.is_some() || frame.negated() || s.is_done() || !is_chat;
    }
    if frame.subject.is_some() || frame.requested || spec.placed && s.passage.is_chat || spec.requirement {
        return false;
    }
    // 感冒能喝酒吗 asks about anyone.
    if s.is_a_premise() && !s.is_done() && !s.wishes() && !has_a_value && !is_habitual(s) {
        return true;
    }
    // In 房颤，怎么办 the illness is the title of a question, and as often a relative's.
    let is_bare = matches!(frame.predicate, Predicate::Term)
        && !s.is_done()
        && !has_a_value
        && !frame.negated()
        && (frame.tokens.start..frame.verb.start)
            .all(|at| words.is(at, words.classes.idle_adverb) || words.role(at).is_idle());
    if is_bare
        && draft.slot.is_health()
        && *subject == Person::Speaker
        && s.thread.patient.is_none()
        && (s.passage.asks && (spec.lasting || !is_chat) || spec.lasting && !s.passage.is_chat)
    {
        return true;
    }
    let is_refused = frame.negated()
        && frame.modal.is_none()
        && !frame.object.is_empty()
        && words.len(frame.verb.start.wrapping_sub(1)) == 1
        && !words.has(frame.tokens.clone(), words.classes.done)
        && !words.has(frame.tokens.clone(), words.classes.not_yet);
    let is_carried = s.thread.agent.as_ref() == Some(subject) || *subject != Person::Speaker;
    match frame.predicate {
        // 律师，我想问 calls one, and 是会计把账算错了 blames one.
        Predicate::Term if words.is(frame.verb.start, words.classes.title) => true,
        _ if spec.say.is_some() && spec.alone && (s.beside(1).is_some() || frame.negated()) && !is_carried => true,
        Predicate::Rule(..) if spec.needs_subject && !is_carried && !draft.slot.is_health() => {
            let years = draft.object.words.clone().find_map(|at| words.entity(at)?.max());
            spec.expects != Some(EntityKind::Quantity)
                || !words.spells(draft.object.words.clone(), words.classes.of_age)
                || years.is_none_or(|years| years < WRITING_AGE)
                || s.thread.patient.is_some()
                || s.passage.last_other.is_some()
        }
        // 在上海工作，年薪60万，算什么水平 may be anyone's pay.
        Predicate::Attribute(_) => {
            !s.passage.is_chat && !is_carried && !draft.slot.is_health() && (spec.lasting || spec.sensitive.is_some())
        }
        // 不支付工程款 is a complaint about someone else.
        Predicate::Verb(_)
            if is_refused
                && spec.task
                && !spec.seeks
                && !spec.counted
                && spec.change == Change::States
                && !draft.slot.is_health()
                && !s.owns_topic()
                && draft.slot.denied.is_none()
                && !spec.lasting =>
        {
            true
        }
        _ if draft.slot.is_health()
            && (spec.stative || draft.slot.id != s.verb().map_or(draft.slot.id, |verb| verb.id)) =>
        {
            false
        }
        _ if s.owns_topic() && s.passage.is_chat => false,
        _ if !is_chat => {
            !(s.wishes() && (spec.seeks || s.passage.is_chat || s.passage.seeks)
                || spec.placed && words.is_device(draft.object.head.end.wrapping_sub(1))
                || is_carried && s.thread.follows_a_fact && (spec.stative || is_habitual(s)))
        }
        Predicate::Verb(id) if words.slot(id).spec.needs_subject && draft.slot.id == id => {
            let last = draft.object.head.end.wrapping_sub(1);
            let is_personal = match id {
                _ if id == s.builtin().be => s.wishes(),
                _ if id == s.builtin().have => {
                    words.role(last) == Role::Kin || words.ends_in(last, words.classes.personal)
                }
                _ => frame.topic.is_empty(),
            };
            let is_listed = is_carried
                && s.thread.follows_a_fact
                && (id != s.builtin().have
                    || words.belongs(last)
                    || draft.object.words.len() > 1
                    || words.is_article(frame.object.start));
            !(is_personal || is_listed || is_habitual(s) && !frame.negated())
        }
        // 送几个夹子 may ask for them as well as offer them.
        Predicate::Verb(_) if words.is(frame.verb.start, words.classes.either_party) && !s.wishes() => {
            !(is_carried && s.is_done())
        }
        Predicate::Verb(_) => {
            let is_stressed = words.holds(frame.tokens.start..frame.verb.start, |role| role == Role::Copula);
            let is_an_order = spec.task
                && (frame.topic.is_empty()
                    || frame.marker != Marker::None
                    || spec.counted
                    || draft.slot.changes()
                    || words.has(frame.tokens.clone(), words.classes.suggesting)
                    || words.belongs(frame.topic.end - 1)
                    || frame.verb.len() > 1
                    || has_a_value);
            let is_dated =
                words.holds(frame.tokens.start..frame.verb.start, |role| matches!(role, Role::Time | Role::Habit));
            !(is_carried
                || is_an_order
                || is_stressed
                || is_dated
                || spec.single
                || spec.stative
                || spec.impersonal
                || s.is_done()
                || s.wishes()
                || frame.negated()
                || is_habitual(s)
                || s.thread.follows_a_fact)
        }
        _ => false,
    }
}

/// In a story, most verbs tell a step of it. A state, a plan, a habit or a purchase is worth more.
pub(super) fn is_an_episode(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_a_state = s.verb().is_none() || spec.stative || spec.single || spec.impersonal || draft.slot.is_health();
    let is_dated = words.holds(frame.tokens.clone(), |role| role == Role::Time);
    let is_a_way_of_life = is_habitual(s) && !s.is_done() || spec.lasting && !s.is_done() && !is_dated;
    let is_forbidden = frame.negated()
        && frame.subject.is_none()
        && !spec.task
        && !spec.lasting
        && s.thread.agent.is_some()
        && !s.thread.follows_a_fact;
    if is_forbidden && !is_a_state {
        return true;
    }
    let is_wished = s.wishes() && !words.has(frame.tokens.start..frame.verb.start, words.classes.not_yet);
    if is_a_state || is_wished || frame.requested || is_a_way_of_life && *subject == Person::Speaker {
        return false;
    }
    if !s.passage.is_chat || s.passage.is_a_story {
        let is_an_order = spec.placed && words.is_device(draft.object.head.end.wrapping_sub(1))
            || spec.change != Change::States
                && *subject == Person::Speaker
                && (!frame.goal.is_empty() || frame.object.is_empty());
        let is_got = spec.seeks
            && *subject == Person::Speaker
            && (s.is_done() || frame.negated())
            && draft.slot.id != s.builtin().find;
        return !is_an_order && !is_got && !spec.counted;
    }
    // 读过一本书
    let is_slight = words.chars(&draft.object.words).len() == 1
        && s.is_done()
        && !frame.negated()
        && !spec.seeks
        && !spec.placed
        && spec.change == Change::States
        && !words.is(draft.object.words.start, words.classes.pet);
    let is_an_outing = draft.slot.takes(Object::Destination)
        && !words.holds(draft.object.words.clone(), |role| role == Role::Place)
        && !frame.negated()
        && (s.is_done() || !is_dated);
    // With no time, wish or habit, these tell of no more than a moment: 我发送邮件, 放在盒子里.
    let is_of_a_moment = (words.is(frame.verb.start, words.classes.either_party)
        || !spec.task && !spec.lasting && words.role(frame.verb.end - 1) == Role::At)
        && !s.is_done()
        && !frame.negated()
        && !frame.affects_speaker
        && !is_habitual(s);
    let is_anothers = matches!(subject, Person::Named(_))
        && s.is_done()
        && !spec.seeks
        && !frame.affects_speaker
        && spec.change == Change::States;
    // 已经付款了
    let is_a_bare_report = frame.object.is_empty()
        && frame.topic.is_empty()
        && frame.subject.is_none()
        && s.is_done()
        && !frame.negated()
        && !frame.passive
        && !words.holds(frame.tokens.clone(), Role::is_value)
        && spec.change == Change::States
        && !spec.placed
        && !spec.counted;
    let is_going_on = !spec.lasting
        && !spec.task
        && (words.has(frame.verb.clone(), words.classes.lasting_aspect)
            || frame.place.is_empty()
                && words.before(frame.verb.start) == Role::At
                && words.before(frame.verb.start - 1) != Role::Habit);
    is_going_on
        || is_slight
        || is_a_bare_report
        || is_of_a_moment
        || is_anothers
        || is_an_outing && !spec.task
        || draft.slot.id == s.builtin().find && s.is_done()
}
