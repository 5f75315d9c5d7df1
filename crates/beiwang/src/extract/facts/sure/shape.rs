//! Whether every word of a frame is accounted for, and the frame stands by itself in its clause.

use crate::EntityKind;
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::parse::Mood;
use crate::parse::clause::{SEAM, UNMARKED};
use crate::parse::frame::{Frame, Marker, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::{PLAIN_STRAIN, Strain};
use crate::parse::token::Pos;

/// A short order or wish has fewer ways to be read.
const MAX_STRAIN_IN_CHAT: Strain = 12;
const MAX_STRAIN_IN_A_RUN_ON: Strain = 5;
/// With this many other characters around it and no mark, a frame is in a run-on.
const RUN_ON_CHARS: usize = 10;
const MAX_PLACE_TOKENS: usize = 4;
const MAX_PURPOSE_TOKENS: usize = 3;
const MAX_QUERY_TOKENS: usize = 4;

pub(super) fn is_cut_plainly(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let is_forgiving = s.passage.is_plain() || s.is_asked_for() && draft.slot.spec.seeks;
    // In 不要了退款吧 the 了 ends a clause, and what follows is not denied.
    let (words, frame) = (&s.words, s.frame);
    let is_denied_before = frame.negated() && words.has_role(s.lead(), Role::Negator);
    // Nor is the second term of 没结婚去世了.
    let turns = matches!(frame.predicate, Predicate::Term)
        && frame.verb.len() > 1
        && !words.has_role(frame.verb.clone(), Role::Coordinator)
        && words.is(frame.verb.end, words.classes.done)
        && !draft.slot.is_health();
    if is_denied_before && (turns || !frame.object.is_empty() && words.is(frame.verb.end - 1, words.classes.done)) {
        return false;
    }
    // 卖萌的小鸡 is a name, unless something shows that it opens with a verb.
    let modifiers = draft.object.modifiers();
    let may_be_a_name = frame.verb == (frame.tokens.start..frame.tokens.start + 1)
        && s.verb().is_some_and(|verb| !verb.spec.seeks && !verb.changes())
        && words.role(frame.verb.start) != Role::Copula
        && (words.len(frame.verb.start), frame.object.start) == (1, modifiers.start)
        && modifiers.len() == 2
        && words.role(modifiers.end.wrapping_sub(1)) == Role::De
        && !draft.slot.is_health();
    // 来自黑暗的使者, 不玩游戏的好孩子, 买火车票的问题
    let last = draft.object.head.end.wrapping_sub(1);
    let describes_someone = s.lead().all(|at| words.role(at) == Role::Negator)
        && frame.object.start == modifiers.start
        && words.has_role(modifiers, Role::De)
        && !words.has(frame.verb.clone(), words.classes.done)
        && !s.thread.follows_a_fact
        && (draft.slot.takes(Object::Place)
            || words.role(last) == Role::Kin
            || words.is(last, words.classes.vague)
            || words.ends_in(last, words.classes.person_ending) && words.len(last) > 1 && !draft.slot.spec.seeks);
    !may_be_a_name
        && !describes_someone
        && s.frame.strain
            <= match () {
                () if runs_on_unmarked(s) => MAX_STRAIN_IN_A_RUN_ON,
                () if is_forgiving => MAX_STRAIN_IN_CHAT,
                () => PLAIN_STRAIN,
            }
}

/// Whether a verb stands among many other words with no mark between them, so that its cuts are guesses.
fn runs_on_unmarked(s: &Statement) -> bool {
    let (near, own) = (s.words.around(s.frame.tokens.start), &s.frame.tokens);
    let is_a_mark = |&at: &usize| matches!(near.role(at), Role::Mark | Role::Space);
    let start = (near.run.start..own.start).rfind(is_a_mark).map_or(near.run.start, |at| at + 1);
    let end = (own.end..near.run.end).find(is_a_mark).unwrap_or(near.run.end);
    s.verb().is_some()
        && !near.role(s.frame.verb.end).is_value()
        && near.chars(&(start..end)).len() - near.chars(own).len() >= RUN_ON_CHARS
}

pub(super) fn has_a_plain_lead(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes, slot) = (&s.words, s.frame, s.words.classes, draft.slot);
    let is_of_a_place = |at: usize| match words.role(at) {
        Role::Speaker => !slot.takes(Object::Place),
        Role::Adjective | Role::Determiner | Role::De | Role::Addressee | Role::Amount | Role::Time => true,
        Role::Term => words.stated_alone(at).is_some_and(|term| !term.is_health() && at + 1 == frame.place.end),
        role => role.is_nominal() && !words.is_number(at),
    };
    let is_dated = s.lead().any(|at| s.is_a_known_day(at));
    let fits = |at: usize| match words.role(at) {
        _ if frame.subject_words.contains(&at) || frame.topic.contains(&at) => true,
        _ if frame.place.contains(&at) => is_of_a_place(at),
        // The line would part the 多 of 多交的电费 from its verb.
        Role::Adverb if at + 1 == frame.topic.start && words.has_role(frame.topic.clone(), Role::De) => {
            words.is(at, classes.idle_adverb) && !words.starts_in(at, classes.ordinal) || frame.marker != Marker::None
        }
        // 以后有了孩子 is yet to come.
        _ if words.is(at, classes.hereafter)
            && words.has(frame.verb.clone(), classes.done)
            && !frame.object.is_empty() =>
        {
            false
        }
        // 没跟我买保险 is another's doing.
        Role::Coordinator => words.role(at + 1) != Role::Speaker || words.role(at + 2) == Role::Kin,
        Role::Adverb if words.is(at, classes.except) => frame.subject.is_some() && !frame.topic.is_empty(),
        Role::Adverb | Role::Habit if words.is(at, classes.idle_adverb) || frame.negated() => true,
        // In a story, 开始, 后来 and 周五 count from some day of the story.
        Role::Adverb | Role::Habit if !s.passage.is_chat && slot.is_health() => {
            is_dated || words.is(at, classes.steadily) || words.is(at, classes.usual)
        }
        Role::Time => s.passage.is_chat || s.is_asked_for() || s.is_a_known_day(at) && words.before(at) != Role::Time,
        // The line has no place for these: 最高体温, 轻微肺炎, 每天都有, 几乎喜欢.
        role @ (Role::Adverb | Role::Habit) => match frame.predicate {
            Predicate::Attribute(_) => role == Role::Habit || slot.spec.requirement,
            Predicate::Term => {
                let is_linked = slot.spec.lasting
                    && slot.spec.link.is_some()
                    && !words.starts_in(frame.verb.start, classes.ailment_verb);
                let is_stressed = words.has_role(at..frame.verb.start, Role::Copula);
                (role == Role::Habit || !is_linked) && !is_stressed
            }
            _ => !(words.is(at, classes.all_but) || slot.id == s.builtin().have && words.is(at, classes.usual)),
        },
        // In 职业是采购 it gives the value.
        Role::Copula
            if words.before(at) == Role::Attribute && frame.object.is_empty() && s.verb().is_some() && !s.is_done() =>
        {
            false
        }
        // 又不是改价 denies a reason, and no doing.
        Role::Copula if words.before(at) == Role::Negator && frame.modal.is_none() && !slot.spec.stative => false,
        // 我是养猫新手 says who one is, and keeps no 猫新手.
        Role::Copula if frame.negators == 0 && is_a_kind_of_person(s, draft) => false,
        // With no subject, 是 speaks of something else: 续航才是卖点, 尤其是带芝麻的.
        Role::Copula => {
            frame.subject.is_some()
                || frame.negated()
                || s.is_asked_for()
                || slot.is_health()
                || s.verb().is_none()
                || frame.topic.is_empty() && !slot.spec.needs_subject
        }
        // 被忽悠买了 has two verbs.
        Role::Adjective if words.before(at) == Role::Passive => false,
        // 哭到头疼
        Role::Verb => !slot.spec.stative || !slot.is_health() || words.len(at) > 1,
        // 不 denies a verb (不贫血), and no name of an illness.
        Role::Negator
            if matches!(frame.predicate, Predicate::Term) && slot.spec.reviewed && words.is(at, classes.not) =>
        {
            at + 1 == frame.verb.start && words.starts_in(frame.verb.start, classes.ailment_verb)
        }
        // 我这叫圆润 names nobody.
        Role::Determiner => slot.id != s.builtin().be && !(slot.spec.needs_subject && slot.spec.single),
        Role::Third => frame.beneficiary.contains(&at) && slot.is_health(),
        Role::Addressee => !matches!(words.before(at), Role::Benefit | Role::Coordinator) || slot.takes(Object::Clause),
        // 没有就要奶味的 and 今天不到退货 deny only their condition.
        Role::Negator
            if words.is(at + 1, classes.then) || at + 1 < frame.verb.start && words.is(at + 1, classes.towards) =>
        {
            false
        }
        // 不是随时咳 denies no cough.
        Role::Negator => {
            s.verb().is_some() || !words.holds(at..frame.verb.start, |role| matches!(role, Role::Habit | Role::Copula))
        }
        // In 怀孕五个月公司把我调走 it belongs to the words before.
        Role::Amount
            if at < frame.subject_words.start && s.neighbour(-1).is_some_and(|it| it.frame.tokens.end == at) =>
        {
            false
        }
        // 今年35岁 is a clause of its own.
        Role::Amount if words.spells(at..at + 1, classes.of_age) && words.before(at) == Role::Time => false,
        Role::Amount => {
            s.passage.is_chat
                && !words.is_pointer(at.wrapping_sub(1))
                && frame.modal.is_none_or(|modal| modal > at)
                && !(slot.spec.single && matches!(frame.predicate, Predicate::Rule(..)))
                && (slot.spec.task || !slot.is_health())
        }
        // 从 opens a place or a time, and marks nothing as going on.
        Role::At if words.is(at, classes.from) => !words.role(at + 1).is_verbal(),
        // 在买一把 is 再, mistyped.
        Role::At => {
            !(slot.spec.seeks && slot.id != s.builtin().find && s.is_going_on() && words.role(frame.verb.end).counts())
        }
        _ => true,
    };
    // In 我妈生我的时候 the second 我 is no subject.
    if frame.subject.is_some()
        && words.is(frame.subject_words.end, classes.during)
        && words.starts_in(frame.subject_words.end, classes.so_that)
    {
        return false;
    }
    // 不幸的是我…
    let is_a_comment = frame.topic.clone().last().is_some_and(|last| {
        words.role(last) == Role::De && words.before(last) == Role::Adjective && slot.spec.needs_subject
            || words.role(last + 1) == Role::Copula && words.role(last + 2).is_person() && last + 1 < frame.verb.start
    });
    // 在酒店叫小姐 names nobody.
    let takes_a_place = !(matches!(frame.predicate, Predicate::Rule(..)) && slot.spec.needs_subject)
        && (frame.place.len() <= MAX_PLACE_TOKENS || frame.requested);
    // What stands before the subject is a thing, or a time: 咖啡我不喝了.
    let is_a_clause = frame.marker == Marker::Fronted
        && !frame.object.is_empty()
        && frame.topic.clone().any(|at| words.role(at) == Role::Verb);
    // 我喜欢猫狗不喜欢 is two clauses.
    let opens_with_a_liking = words.verb(frame.topic.start).is_some_and(|verb| verb.is_an_attitude())
        && !frame.topic.is_empty()
        && !words.has_role(frame.topic.clone(), Role::De);
    // 是我住过最差的 leaves out a 的.
    let is_a_description = words.has_role(frame.tokens.start..frame.subject_words.start, Role::Copula)
        && words.has(frame.verb.clone(), classes.ever);
    !is_a_clause
        && !is_a_description
        && !is_a_comment
        && !opens_with_a_liking
        && (frame.place.is_empty() || takes_a_place)
        && s.lead().all(fits)
}

fn is_a_kind_of_person(s: &Statement, draft: &Draft) -> bool {
    let (words, object) = (&s.words, &draft.object.words);
    let last = object.end.wrapping_sub(1);
    object.len() > 1 && (words.role(last) == Role::Kin || words.ends_in(last, words.classes.person_ending))
}

/// A tail is a figure, the course of a complaint, or the purpose of an errand: 想去哈尔滨看冰雕.
pub(super) fn has_a_plain_tail(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, classes, slot) = (&s.words, s.frame, s.words.classes, draft.slot);
    let tail = frame.tail.clone();
    // 会…的 only promises.
    if words.role(tail.end) == Role::De
        && (!frame.negated() || frame.modal.is_some_and(|at| words.is(at, classes.outcome)))
        && words.has_role(frame.tokens.start..frame.verb.end, Role::Can)
        && !s.is_asked_for()
    {
        return false;
    }
    // A last 去 sends the listener off: 找朋友去.
    let last = draft.object.words.end.max(tail.end).wrapping_sub(1);
    let goes = words.verb(last).is_some_and(|verb| verb.takes(Object::Destination));
    if last > frame.verb.start && (goes && frame.subject != Some(Person::Speaker) || words.is(last, classes.hither)) {
        return false;
    }
    let opening = words.role(tail.start);
    let is_a_course =
        s.verb().is_none() && tail.clone().any(|at| words.is(at, classes.recovered) || words.is(at, classes.recurs));
    let only_joins = words.verb(tail.start).is_some_and(|verb| verb.id == s.builtin().have);
    if slot.takes(Object::Matter) && (tail.len() > MAX_QUERY_TOKENS || words.holds(tail.clone(), Role::is_person)) {
        false
    } else if tail.is_empty() || is_a_course {
        true
    } else if (opening.is_verbal() || opening == Role::Term || opening == Role::At) && !only_joins {
        let is_an_errand = slot.spec.task && !slot.is_health() || slot.takes(Object::Destination);
        // One character more is as likely the end of a name, or the start of the next clause: 买两份核桃减一下吧.
        let is_a_stub = words.len(tail.start) == 1
            && tail.len() > 1
            && !words.holds(tail.start + 1..tail.end, |role| role.is_nominal() || role.is_value())
            || words.spells(tail.clone(), classes.negator);
        let leads_somewhere =
            slot.takes(Object::Destination) || slot.id == s.builtin().find || slot.takes(Object::Matter);
        // In 花一天和女儿玩 the 和 is "with", and lists nothing.
        let is_with_someone = words.has_role(frame.object.clone(), Role::Coordinator)
            && (words.before(tail.start).is_person() || words.is(tail.start - 1, classes.pet));
        // 买豆沙送豆沙 is an offer.
        let is_someones = frame.subject.is_some()
            || !frame.beneficiary.is_empty()
            || s.is_done()
            || leads_somewhere
            || slot.spec.plan;
        (tail.len() <= MAX_PURPOSE_TOKENS || opening == Role::At)
            && !is_with_someone
            && (!is_a_stub || leads_somewhere)
            && (s.is_asked_for() || is_an_errand && s.passage.is_plain() && is_someones)
    } else {
        // 上班一天270 is a wage, and 咳嗽两三天后 leads on to something else.
        let figures = tail.clone().filter(|&at| words.role(at).is_value() || words.is_number(at)).count();
        // A lasting state is measured only by how long it has held.
        let is_a_duration = |at: usize| {
            !words.is_number(at)
                && (!slot.is_health() || words.entity(at).is_none_or(|value| value.kind != EntityKind::Quantity))
        };
        // In 买芒果干199 the figure is a price, and in 付款今天能发货吗 the time belongs to what follows.
        let is_loose = slot.spec.task && !frame.object.is_empty() && words.is_number(tail.start)
            || opening == Role::Time && !words.ends_at(tail.end);
        !is_loose
            && (figures < 2 || !slot.takes(Object::Place))
            && (!matches!(frame.predicate, Predicate::Term)
                || !slot.spec.lasting
                || slot.spec.passing > 0
                || tail.clone().all(is_a_duration))
            && !(slot.is_health() && !slot.spec.task && words.ends_in(tail.end - 1, classes.setting))
    }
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

/// In 肾结石已经清除了 the illness is only the subject of the next frame.
fn tells_its_outcome(s: &Statement, named: &Frame, next: &Frame) -> bool {
    let words = &s.words;
    let is_a_bare_name = matches!(named.predicate, Predicate::Term)
        && named.tail.is_empty()
        && words.stated_alone(named.verb.start).is_some_and(|slot| slot.is_health() && slot.spec.lasting);
    is_a_bare_name && next.object.is_empty() && words.has(next.tokens.clone(), words.classes.done)
}

/// A frame opens its clause, starts afresh in it, or plainly adds to a fact before it.
pub(super) fn opens_clearly(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_bare = frame.subject.is_none() && frame.modal.is_none();
    let Some(before) = s.beside(-1) else {
        // The wish in 想读高中并且上大学 reaches over the connective, and the denial in 不发烧，呕吐 may over a comma.
        return !is_bare
            || s.neighbour(-1).is_none_or(|before| {
                let is_wished = before.frame.modal.is_some() && before.clause.closer == UNMARKED;
                !(is_wished && s.verb().is_some() && words.role(frame.tokens.start) == Role::Connective)
            }) && !s.may_be_denied();
    };
    // In 牙疼得睡不着 the 得 leads to a result, and is no "must".
    if words.role(frame.tokens.start) == Role::Want && words.is(frame.tokens.start, words.classes.so_that) {
        return draft.slot.spec.task && is_complete(s, before);
    }
    let is_fresh = words.starts_afresh(frame.tokens.start)
        || frame.subject == Some(Person::Speaker) && words.is(frame.tokens.start, words.classes.setting)
        || frame.requested
        || s.scene().is_some()
        || spec.placed && before.negators == 0;
    // 不会因为便宜就买: a denial or a wish may reach over both.
    let is_out_of_denial = before.negators == 0
        || frame.negators > 0
        || frame.modal.is_some()
        || words.is(before.tokens.end - 1, words.classes.done)
        || matches!((before.predicate, frame.predicate), (Predicate::Verb(a), Predicate::Verb(b)) if a == b);
    let is_out_of_wish = before.modal.is_none() && words.role(before.verb.start) != Role::Want
        || !(spec.lasting
            && is_bare
            && matches!(frame.predicate, Predicate::Term | Predicate::Verb(_) | Predicate::Rule(..)));
    let is_new = !s.lead().is_empty() && frame.place.is_empty() || spec.stative || spec.task || s.is_done();
    let adds = s.verb().is_none() || is_new && (s.passage.is_plain() || draft.slot.is_health());
    is_complete(s, before)
        && !tells_its_outcome(s, before, frame)
        && (is_fresh || s.thread.follows_a_fact && adds && is_out_of_denial && is_out_of_wish)
}

/// Where a clause runs on with no mark, any word may belong to the next frame. Only a frame that says who acts, and
/// ends in its object, shows where it stops: not 会设计|黑边不会吧, nor 漏的棉签我买了|两盒.
pub(super) fn shows_where_it_ends(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.words, s.frame, &draft.slot.spec);
    let is_closed = words.role(frame.tokens.end - 1).is_final() || words.role(frame.tokens.end - 1) == Role::Space;
    if s.verb().is_none() || s.beside(1).is_none() || is_closed || spec.placed || draft.slot.is_health() {
        return true;
    }
    let is_declined = frame.negated() && (spec.seeks || draft.slot.takes(Object::Activity));
    let is_ordered =
        spec.seeks && words.role(frame.verb.end).counts() && s.beside(1).is_some_and(|it| it.mood == Mood::Plain);
    let is_someones = frame.subject.is_some()
        || s.is_asked_for()
        || s.is_done()
        || is_declined
        || is_ordered
        || s.thread.follows_a_fact;
    let ends_in_its_verb = frame.object.is_empty() && frame.goal.is_empty() && !frame.topic.is_empty();
    // 卡丢了|怎么办 ends there, and 新车开了|二十天就坏了 does not.
    let turns = s.beside(1).is_some_and(|next| next.mood != Mood::Plain || next.requested || next.subject.is_some());
    let is_marked = frame.marker == Marker::Disposal || frame.negated() || s.is_asked_for() || s.owns_topic() && turns;
    // 我看评论|说放不进去
    let is_more_than_a_step =
        spec.task || spec.lasting || spec.plan || spec.stative || s.wishes() || s.is_done() || s.is_habitual();
    // In 水表不用|水也转 the next noun is its object.
    let may_go_on = frame.marker == Marker::None
        && frame.tokens.end == frame.verb.start + 1
        && words.role(frame.tokens.end) == Role::Noun;
    is_someones && is_more_than_a_step && (!ends_in_its_verb || is_marked && !may_go_on)
}

/// With no mark after it, a second noun may be the topic of the next words: 开了家花店|文案给我来三条.
pub(super) fn keeps_to_its_own_nouns(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, object) = (&s.words, &draft.object);
    let runs_on = s.beside(1).map_or_else(
        || s.neighbour(0).is_some_and(|it| it.clause.closer == SEAM),
        |next| next.mood == Mood::Question || next.requested,
    );
    let last = object.words.end.wrapping_sub(1);
    let is_one_name = || {
        let nouns = object.words.clone().filter(|&at| words.role(at).is_nominal() || words.pos(at) == Pos::TimeWord);
        let is_known = words.role(last) != Role::Noun
            || words.len(last) == 1
            || words.pos(last) == Pos::Latin
            || words.ends_in(last, words.classes.person_ending)
            || object.words.len() == 2
                && (words.is(last, words.classes.belonging)
                    || words.is_device(last)
                    || words.is_a_name(last - 1)
                    || words.pos(last - 1) == Pos::Latin);
        is_known || nouns.count() < 2 || words.before(last) == Role::De && object.words.len() <= 3
    };
    !runs_on
        || !matches!(s.frame.predicate, Predicate::Verb(_) | Predicate::Attribute(_))
        || draft.is_mention
        || object.words.end != s.frame.tokens.end
        || is_one_name()
}

/// A frame ends its clause, or what follows is plainly something else.
pub(super) fn closes_clearly(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, slot) = (&s.words, s.frame, draft.slot);
    let after = s.beside(1).filter(|after| after.mood == Mood::Plain);
    // In 不要理我 and 近视啊你 the last word is the object or the subject.
    let is_a_last_pronoun = |after: &Frame| {
        matches!(words.role(after.tokens.start), Role::Speaker | Role::Addressee)
            && words.ends_at(after.tokens.start + 1)
    };
    if frame.subject.is_none() && s.beside(1).is_some_and(is_a_last_pronoun) {
        return false;
    }
    // 电视开得太响 only says how.
    if s.verb().is_some() && words.is(frame.verb.end, words.classes.so_that) && words.role(frame.verb.end) != Role::De {
        return false;
    }
    // 咳嗽十来天好了
    let rest = frame.tail.end..after.filter(|after| after.negators == 0).map_or(frame.tokens.end, |it| it.tokens.end);
    let rest = words.skip(rest.start, |role| matches!(role, Role::Aspect | Role::Adverb)).min(rest.end)..rest.end;
    if slot.is_health() && words.spells(rest, words.classes.recovered) {
        return false;
    }
    // 我吃头孢没事
    if slot.is_health() && slot.spec.task && !s.is_done() && words.starts_in(frame.object.end, words.classes.effect) {
        return false;
    }
    let Some(after) = after.filter(|after| !words.starts_afresh(after.tokens.start)) else { return true };
    // In 没有药物过敏 the object belongs to the next word.
    let takes_the_object = |id| words.slot(id).takes(Object::About) && after.verb.start == frame.object.end;
    if matches!(after.predicate, Predicate::Verb(id) if takes_the_object(id)) {
        return false;
    }
    // 吃阿司匹林会哮喘 tells what would follow, and 乙肝梅毒都是阴性 only names what was tested.
    let opening = after.tokens.start;
    let ails = || after.tokens.clone().any(|at| words.stated_alone(at).is_some_and(Slot::is_health));
    let is_a_cause = words.role(opening) == Role::Can && !slot.spec.stative && (slot.is_health() || ails());
    let is_a_topic = frame.verb.len() > 1 && words.is(opening, words.classes.total);
    if is_a_cause || is_a_topic || tells_its_outcome(s, frame, after) {
        return false;
    }
    let has_ended = words.role(frame.tokens.end - 1).is_final();
    let is_closed = has_ended || !frame.tail.is_empty() || draft.attribute.is_some() && slot.spec.expects.is_some();
    let is_read = match after.predicate {
        Predicate::Unread | Predicate::Unlisted | Predicate::Quality | Predicate::Located => false,
        Predicate::Bare => true,
        _ => after.strain <= PLAIN_STRAIN,
    };
    // A second verb that nothing announces is bound up with the first: 用车子做抵押, 开着卡车兜风.
    let is_announced = has_ended
        || !matches!(after.predicate, Predicate::Verb(_))
        || after.subject.is_some()
        || after.requested
        || after.negators > 0
        || after.modal.is_some()
        || matches!(words.role(after.tokens.start), Role::Adverb | Role::Habit | Role::Disposal | Role::Connective);
    let is_apart = s.verb().is_none()
        || (s.passage.is_plain() || slot.is_health() || frame.requested)
            && (is_announced || slot.spec.placed || s.passage.is_plain() && (slot.spec.stative || slot.spec.seeks));
    is_apart && (is_read || is_closed)
}
