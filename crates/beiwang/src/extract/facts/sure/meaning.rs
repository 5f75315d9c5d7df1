//! Whether a draft is meant: of its subject, of the present, and in earnest.

use crate::EntityKind;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::passage::Placed;
use crate::extract::facts::statement::Statement;
use crate::extract::facts::thread::WRITING_AGE;
use crate::lexicon::slot::Object;
use crate::model::{Change, NAME};
use crate::parse::frame::{Frame, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::words::Run;

/// How many words past its frame a wish may end: 该有多好.
const WISH_TOKENS: usize = 3;
/// A greater age is that of the owner.
const OLDEST_PET: f64 = 22.0;
const OLDEST_AGE: f64 = 120.0;

pub(super) fn has_a_subject(s: &Statement, draft: &Draft, subject: &Person) -> bool {
    let (words, frame, classes, spec) = (&s.passage.words, s.frame, s.words.classes, &draft.slot.spec);
    // Around a task, most sentences are its material or its terms.
    let is_own = frame.subject == Some(Person::Speaker)
        && !draft.is_mention
        && (spec.lasting || spec.seeks || draft.slot.takes(Object::Destination));
    // 没给我签合同, 上次帮我发邮政 and 给我发了一箱 are another's doing, and ask for nothing.
    let is_told = words.has(s.lead(), classes.not_yet)
        || words.has(s.lead(), classes.earlier)
        || s.lead().any(|at| words.is(at, classes.not) && words.role(at + 1) == Role::Benefit)
        || frame.subject == Some(Person::Addressee) && words.has(s.lead(), classes.desire)
        || !frame.object.is_empty() && words.has_role(frame.verb.clone(), Role::Aspect)
        || words.role(frame.link.start) == Role::De && !frame.link.is_empty()
        || s.passage.is_a_long_account && !is_plainly_asked(s);
    if s.passage.is_a_brief && !is_own || frame.requested && is_told && !draft.is_mention {
        return false;
    }
    match subject {
        _ if spec.impersonal => true,
        Person::Addressee | Person::Unknown => false,
        Person::Pronoun(_) => true,
        Person::Relation(_) | Person::Named(_) if ends_a_compound(s) => false,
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
            !(s.thread.tells_of_a_child && (draft.slot.is_health() || words.is(who.start, classes.parent)))
                || words.is(who.start, classes.child)
                || words.before(who.start) == Role::Speaker
        }
        // A bare name in a long text is seldom of someone whom the user knows, and 小明8岁，爸爸几岁 is arithmetic.
        Person::Named(_) => {
            let is_a_sum = spec.expects == Some(EntityKind::Quantity)
                && words.around(frame.tokens.start).has_any(Role::Interrogative);
            let is_an_exercise = words.is(frame.subject_words.start, classes.voice_pupil)
                && words.has_role(frame.object.clone(), Role::Amount);
            s.passage.is_chat && !is_a_sum && !is_an_exercise
        }
        Person::Speaker => {
            // 我家是男宝宝, 我家有乙肝病史, and a parent says 我们 of a child who is ill.
            let is_of_a_child = (draft.slot.action() == "be"
                || draft.slot.is_health() && s.verb().is_some_and(|it| it.id == s.builtin().have))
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
                && !(s.is_done() && s.passage.is_plain() && s.thread.agent.is_none());
            // 我们是朋友 does not say with whom.
            let is_mutual = draft.slot.id == s.builtin().be
                && words.has(frame.subject_words.clone(), classes.we)
                && words.ends_in(draft.object.words.end.wrapping_sub(1), classes.mutual);
            // 那是个男的 and 这就是抑郁症 point at someone or something.
            let is_a_copula = |at: usize| words.role(at) == Role::Copula || words.is(at, classes.stressed_copula);
            let is_pointed_at = !is_said
                && spec.stative
                && words.is(words.run.start, classes.pointer)
                && (words.run.start..draft.object.words.start).any(is_a_copula);
            !is_of_a_child
                && !is_pointed_at
                && !is_mutual
                && !is_anyone
                && !is_had
                && (draft.is_mention || !frame.affects_speaker)
                && (is_said || !words.parsed.hits.any(classes.audience))
        }
    }
}

/// Whether a request has some mark beside its 给我, with which a story tells what was done for the user.
fn is_plainly_asked(s: &Statement) -> bool {
    let (words, frame, classes) = (&s.words, s.frame, s.words.classes);
    let is_softened = words.has(frame.verb.start..frame.tokens.end, classes.briefly)
        || words.has(frame.verb.start..frame.tokens.end, classes.suggesting)
        || words.is_article(frame.verb.end);
    is_softened || words.holds(s.lead(), |role| matches!(role, Role::Please | Role::Can | Role::Addressee))
}

/// The 经理 of 基金经理买了股票 is not the user's. In 海鲜女儿不吃 the noun is the object.
fn ends_a_compound(s: &Statement) -> bool {
    let (words, frame) = (&s.words, s.frame);
    let at = frame.subject_words.start;
    !frame.topic.is_empty()
        && frame.topic.end == at
        && !frame.object.is_empty()
        && words.role(at) != Role::Speaker
        && words.before(at) == Role::Noun
        && !s.has_a_circumstance()
}

pub(super) fn stands(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let is_later = |at: usize| !(draft.tokens.end..=draft.tokens.end + 1).contains(&at);
    draft.slot.spec.stative || s.passage.called_off.is_none_or(is_later)
}

/// In 想给我爸买保险，有糖尿病 nobody requires the illness.
pub(super) fn requires_no_illness(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let last = draft.object.words.end.wrapping_sub(1);
    draft.slot.id != s.builtin().require || !s.passage.words.stated_alone(last).is_some_and(|it| it.is_health())
}

pub(super) fn is_current(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let has_happened = s.is_done() && !draft.slot.spec.single;
    has_happened || s.frame.tokens.clone().all(|at| s.words.role(at) != Role::Former || s.frame.object.contains(&at))
}

/// The years of the age that is the object of `draft`.
pub(super) fn age(s: &Statement, draft: &Draft) -> Option<f64> {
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
    let is_felt = spec.lasting && words.has(s.lead(), words.classes.feels);
    let is_inferred =
        words.has(s.lead(), words.classes.concluding) && !(draft.slot.is_health() && frame.subject.is_some());
    // 我有红茶或绿茶 says neither.
    let is_open = words.has(frame.object.clone(), words.classes.either)
        && !frame.negated()
        && !s.is_asked_for()
        && !draft.slot.takes(Object::Activity);
    let could_write = *subject != Person::Speaker
        || !spec.single
        || age(s, draft).is_none_or(|years| (WRITING_AGE / 2.0..OLDEST_AGE).contains(&years))
            && !(spec.needs_subject && words.spells(draft.object.words.clone(), words.classes.months));
    let is_a_pet = matches!(subject, Person::Relation(who) if s.passage.words.is(who.end - 1, words.classes.pet));
    let has_a_likely_age = could_write && !(is_a_pet && age(s, draft).is_some_and(|years| years > OLDEST_PET));
    let is_longed_for = (spec.stative || spec.lasting)
        && !draft.slot.is_health()
        && !s.is_asked_for()
        && words.spells(frame.verb.end..words.run.end.min(frame.tokens.end + WISH_TOKENS), words.classes.if_only);
    // 喜欢个鬼 denies it.
    let is_scorned = draft.slot.is_an_attitude()
        && frame.verb.len() == 1
        && words.len(frame.verb.end) == 1
        && words.is(frame.verb.end, words.classes.indefinite);
    // 不然要加班了
    let is_averted = words.has(frame.tokens.start.saturating_sub(1)..frame.verb.start, words.classes.otherwise)
        && frame.modal.is_some()
        && words.has(frame.tail.clone(), words.classes.done);
    let is_made_up = words.spells(s.lead(), words.classes.make_believe);
    !is_a_guess
        && !is_inferred
        && !is_a_part(s)
        && !is_made_up
        && !is_averted
        && !is_scorned
        && !is_longed_for
        && !is_felt
        && !is_open
        && has_a_likely_age
}

/// 我是病人，你来当医生 hands out parts.
fn is_a_part(s: &Statement) -> bool {
    let near = s.words.around(s.frame.verb.start);
    let casts = |at: usize| near.verb(at).is_some_and(|it| it.id == s.builtin().be) || near.role(at) == Role::Copula;
    let casts_the_listener = |at: usize| {
        let verb = at + 1 + usize::from(near.is(at + 1, near.classes.hither));
        let part = verb + 1..near.skip(verb + 1, |role| !role.is_edge());
        let is_of_people = |at: usize| near.role(at) == Role::Kin || near.ends_in(at, near.classes.person_ending);
        // 我是新手，你是专家吗 asks, and 你是一位律师 is a brief for the user's own case.
        let is_given = part.len() == 1 && is_of_people(part.start) && near.role(part.end) != Role::Particle;
        near.role(at) == Role::Addressee
            && casts(verb)
            && (is_given || near.role(verb) == Role::Verb && near.folded(verb) == near.folded(s.frame.verb.start))
    };
    casts(s.frame.verb.start)
        && s.frame.object.len() < 3
        && !near.has_role(s.frame.object.clone(), Role::Person)
        && near.run.clone().any(casts_the_listener)
}

/// With 能 or 会, only a denial, a skill and an order state anything.
pub(super) fn is_actual(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let Some(modal) = frame.modal else { return has_come_about(s) };
    // 我要叫咯
    if draft.slot.action() == NAME && words.len(frame.verb.start) == 1 {
        return false;
    }
    let is_a_skill = frame.subject.is_some()
        && words.is(modal, words.classes.ability)
        && (words.is(frame.verb.start, words.classes.performs)
            || spec.lasting
                && !spec.stative
                && (s.is_habitual() || draft.slot.takes(Object::Name) || s.verb().is_none()));
    // The line has one modal, so it would lose the 会 of 不会要当剩女了, or the 你 of 你又不能给我买.
    let is_ruled_out = s.lead().any(|at| words.role(at) == Role::Can && words.before(at) == Role::Negator);
    if is_ruled_out && (s.wishes() && !s.desires() || frame.requested) {
        return false;
    }
    // 灯可以关了
    let is_an_order = spec.placed && words.has_role(frame.verb.clone(), Role::Aspect);
    // Nobody wishes an illness, so 不要出现损伤 is about something else.
    let is_an_illness = draft.slot.is_health() && spec.stative && spec.reviewed;
    // 周末一般会去爬山
    let is_a_custom = frame.subject.is_some()
        && words.is(modal, words.classes.ability)
        && words.is(modal.wrapping_sub(1), words.classes.usual);
    !is_an_illness && (s.is_asked_for() || is_a_custom || frame.negated() || is_a_skill || is_an_order)
}

/// 我们结婚吧 and 肯定挂科 only propose or foretell.
fn has_come_about(s: &Statement) -> bool {
    let (words, frame) = (&s.words, s.frame);
    let is_placed =
        |role: Role| role.is_value() || matches!(role, Role::Aspect | Role::Habit | Role::Negator | Role::De);
    !words.is(frame.verb.start, words.classes.happening)
        || words.holds(frame.tokens.clone(), is_placed)
        || words.spells(frame.tokens.clone(), words.classes.change_done)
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
    let is_a_step = draft.slot.spec.change != Change::States
        || s.verb().is_some_and(|verb| verb.spec.task && !verb.takes(Object::Matter));
    let is_asked_about = is_a_step
        && s.passage.asks
        && !draft.slot.is_health()
        && !draft.slot.spec.counted
        && !frame.affects_speaker
        && !s.is_habitual()
        && !words.holds(frame.tokens.clone(), Role::is_value);
    let is_a_complaint = draft.slot.spec.stative && draft.slot.is_health() && !frame.negated();
    // 我买菜只去早市, 我只有在家才吃早饭
    let leads_on = |next: &Frame| {
        let opens = words.role(next.tokens.start) == Role::Adverb
            || words.verb(next.tokens.start).is_some_and(Slot::is_an_attitude);
        opens && !words.is(next.tokens.start, classes.additive)
    };
    // 每次打开空调都有异味
    let is_each_time = words.has(s.lead(), classes.each_time) && s.words.is(frame.tokens.end, classes.total);
    // 我坐飞机喜欢靠窗
    let is_liked_then = |next: &Placed| {
        next.frame.tokens.start == frame.tokens.end
            && words.verb(frame.tokens.end).is_some_and(Slot::is_an_attitude)
            && !draft.slot.spec.stative
            && !s.is_habitual()
    };
    let sets_the_scene = is_each_time
        || s.verb().is_some() && s.neighbour(1).is_some_and(is_liked_then)
        || (draft.slot.spec.seeks || words.is(frame.tokens.end, classes.only_then))
            && s.beside(1).is_some_and(leads_on);
    !is_supposed && (!is_marked || is_a_complaint) && (is_meant || !is_finished && !is_asked_about && !sets_the_scene)
}
