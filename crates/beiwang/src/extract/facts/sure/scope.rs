//! Whether the words around a draft limit it: to an occasion, to a condition, or to the past.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::passage::Placed;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::frame::{Frame, MAX_CLAUSE_TOKENS, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::{Clause, Mood};
use crate::{Entity, EntityKind};

/// How many clauses away words may still limit or undo a fact.
const REACH: usize = 2;
/// How many words past its frame the outcome of going without may end: 根本睡不着.
const OUTCOME_TOKENS: usize = 5;
/// How many complaints may be listed before the word that all are over.
const COMPLAINTS: isize = 5;

/// Not 我明天去要是还疼的话, nor 我不喝酒除非应酬.
pub(super) fn has_no_later_condition(s: &Statement, _: &Draft, _: &Person) -> bool {
    let (words, classes, clauses) = (&s.passage.words, s.words.classes, &s.words.parsed.clauses);
    let next = clauses.partition_point(|clause| clause.tokens.start < s.frame.tokens.end);
    let is_last = |sentence| clauses.get(next + 1).is_none_or(|later| later.sentence != sentence);
    clauses.get(next).is_none_or(|Clause { tokens, sentence, .. }| {
        let is_a_condition = words.is(tokens.start, classes.unless)
            || words.role(tokens.start) == Role::Conditional && words.is(tokens.end - 1, classes.supposing);
        !(is_a_condition && is_last(*sentence))
    })
}

/// 我不吃辣就难受 and 我八十岁了才能退休 only say when the rest holds.
pub(super) fn is_no_condition(s: &Statement, _: &Draft, _: &Person) -> bool {
    let (words, classes, frame) = (&s.words, s.words.classes, s.frame);
    let orders = s.beside(1).is_some_and(|next| next.negators > 0);
    let is_supposed = |at: usize| words.is(at, classes.then) && s.verb().is_some() && !orders;
    let is_awaited = |at: usize| words.is(at, classes.only_then) && words.role(at + 1) == Role::Can;
    ![frame.tail.start, frame.tokens.end]
        .into_iter()
        .any(|at| !words.ends_at(at + 1) && (is_supposed(at) || is_awaited(at)))
}

/// Not 中了彩票我就买房, nor 等退休了，我要学国画.
pub(super) fn has_no_earlier_condition(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let follows = |at: usize| words.is(at, classes.then) || words.is(at, classes.only_then);
    let is_bound = s
        .beside(-1)
        .is_some_and(|before| words.holds(before.tokens.clone(), |role| role.is_verbal() || role == Role::Aspect))
        && s.frame.subject.is_some()
        && follows(s.frame.subject_words.end);
    let waits = |before: &Placed| {
        let (first, frame) = (before.run.start, &before.frame);
        let has_come = words.has(frame.verb.start.min(frame.tokens.end - 1)..frame.tokens.end, classes.done);
        has_come && (words.is(first, classes.awaiting) || words.is(first, classes.hereafter))
    };
    // 宝宝醒了就把夜灯打开 and 我喜欢把窗帘拉上 switch nothing now.
    let is_a_routine = draft.slot.spec.placed
        && s.beside(-1).is_some_and(|before| {
            let joint = before.verb.start..s.frame.verb.start;
            let likes = words.verb(before.verb.start).is_some_and(Slot::is_an_attitude) && before.object.is_empty();
            likes || before.subject.is_some() && joint.clone().any(|at| words.is(at, classes.then))
        });
    let is_awaited = s.neighbour(-1).is_some_and(waits) || s.forerunners().any(waits);
    !is_a_routine && (s.is_done() || !is_bound && !is_awaited)
}

/// 不是因为我想当领导 leaves open whether it is so.
pub(super) fn is_no_denied_reason(s: &Statement, _: &Draft, _: &Person) -> bool {
    let (words, start) = (&s.passage.words, s.frame.tokens.start);
    let reason = (start.saturating_sub(1)..s.frame.verb.start).find(|&at| words.ends_in(at, words.classes.reason));
    // 还不是因为… and 这不是因为…嘛 insist on it.
    let insists = |at: usize| {
        words.has(at.saturating_sub(3)..at, words.classes.still) || words.role(s.frame.tokens.end - 1) == Role::Particle
    };
    let is_denied = |at: usize| {
        words.before(at) == Role::Negator || words.before(at) == Role::Copula && words.before(at - 1) == Role::Negator
    };
    reason.is_none_or(|at| !is_denied(at) || insists(at))
}

/// 我有个梦想，开一家书店 has opened none.
pub(super) fn is_no_mere_aim(s: &Statement, _: &Draft, _: &Person) -> bool {
    let words = &s.passage.words;
    let announces = |before: &Placed| {
        let last = (before.run.end - 1).wrapping_sub(usize::from(words.role(before.run.end - 1) == Role::Copula));
        words.is(last, words.classes.aim) && before.frame.negators == 0 && before.frame.mood == Mood::Plain
    };
    s.is_asked_for() || s.is_done() || s.frame.subject.is_some() || !s.neighbour(-1).is_some_and(announces)
}

/// Who says 不抽烟不行 or 不喝咖啡写不出东西 does both.
pub(super) fn is_no_going_without(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, frame) = (&s.words, s.words.classes, s.frame);
    let is_a_doing = !draft.slot.is_health() || draft.slot.spec.task && !draft.slot.spec.stative;
    if !frame.negated() || !is_a_doing || frame.modal.is_some() || words.has(frame.tokens.clone(), classes.done) {
        return true;
    }
    let rest = frame.tail.start..words.skip(frame.tokens.end, |role| role != Role::End && role != Role::Speaker);
    let rest = rest.start..rest.end.min(frame.tokens.end + OUTCOME_TOKENS);
    let ails = |at: usize| words.role(at) == Role::Term && words.stated_alone(at).is_some_and(Slot::is_health);
    // Its 不 stands inside a verb, where that of a list stands before one: 不吃辣不喝酒.
    let fails = |at: usize| {
        words.is_impossible(at) || words.is(at, classes.not) && at > rest.start && words.before(at).is_verbal()
    };
    let from_its_object = draft.object.words.start.min(rest.start)..rest.end;
    !words.spells(from_its_object, classes.or_it_is_bad) && !rest.clone().any(|at| ails(at) || fails(at))
}

/// Not 我想考研但是放弃了, 我吃优甲乐两年了，现在已经停药了, nor 我对青霉素过敏是误诊.
pub(super) fn is_not_undone_later(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, clauses) = (&s.passage.words, s.words.classes, &s.words.parsed.clauses);
    let is_an_illness = draft.slot.spec.stative && !s.is_asked_for() && draft.slot.is_health();
    let class = match () {
        () if is_an_illness => classes.disproved,
        () if draft.slot.shelf() == "workplace" && !s.is_anothers() && words.parsed.hits.any(classes.leaving) => {
            classes.leaving
        }
        () => classes.undoing,
    };
    if !words.parsed.hits.any(class) || is_an_illness && draft.negated {
        return true;
    }
    if is_an_illness && words.spells(s.lead(), class) {
        return false;
    }
    let own = clauses.partition_point(|clause| clause.tokens.end < draft.tokens.end);
    let undoes = |Clause { tokens, mood, .. }: &Clause| {
        let rest = tokens.start.max(draft.tokens.end)..tokens.end.min(draft.tokens.end + MAX_CLAUSE_TOKENS);
        let word = words.parsed.hits.within(words.chars(&rest)).iter().find(|hit| hit.word.is(class));
        word.is_some_and(|word| {
            let at = words.run_of(word.start..word.end);
            let lead = rest.start..at.start;
            let is_open = words.holds(lead.clone(), |role| matches!(role, Role::Negator | Role::Want | Role::Can));
            // A clause that names a thing of its own is about that, and a new figure only amends.
            let names_a_thing = words.holds(lead, |role| {
                role.is_nominal() || role.is_verbal() || role == Role::Third && !draft.slot.is_health()
            }) && !words.is(tokens.start, classes.reason);
            let amends = words.entity(at.end).is_some_and(|it| it.kind != EntityKind::Duration)
                && words.role(at.end).is_value()
                || words.is_number(at.end);
            // 上周停了可以拔牙吗, but not 停了吗.
            let is_stated =
                *mood == Mood::Plain || *mood == Mood::Question && !words.parsed.words(tokens.clone()).ends_at(at.end);
            is_stated && !is_open && !names_a_thing && !amends
        })
    };
    !clauses[own..].iter().take(1 + REACH).any(undoes)
}

/// In 我以前是老师，在北京 the past reaches over the comma.
pub(super) fn is_not_of_the_past(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let words = &s.passage.words;
    let is_a_state = draft.slot.spec.single || matches!(s.frame.predicate, Predicate::Located);
    // 刚来北京时我住地下室
    let opening = s.frame.tokens.start.saturating_sub(1).max(s.words.run.start)..s.frame.subject_words.start;
    if draft.slot.spec.single && draft.slot.spec.stative && words.has(opening, words.classes.during) {
        return false;
    }
    // With a subject of its own, it goes on only from a clause that is nothing but a time: 那是2008年.
    let carries = |before: &&Frame| {
        s.frame.subject.is_none()
            || !words.holds(before.tokens.clone(), |role| role.is_nominal() || role == Role::Speaker)
    };
    let Some(before) = s.neighbour(-1).map(|before| &before.frame).filter(carries) else { return true };
    let lead = before.tokens.start..before.verb.start.max(before.tokens.start);
    let has_passed = |at: usize| {
        words
            .entity(at)
            .and_then(|time| time.period()?.end)
            .is_some_and(|end| end.year() < words.parsed.now.local.year())
    };
    let mut dated = if s.frame.subject.is_none() { lead.clone() } else { before.tokens.clone() };
    let was = words.has_role(lead.clone(), Role::Former)
        || words.has(before.verb.clone(), words.classes.ever)
        || dated.any(has_passed);
    !(was && is_a_state) || words.holds(s.lead(), |role| matches!(role, Role::Habit | Role::Time))
}

/// In 我小时候喜欢画画，想当画家 a time of life reaches every clause up to a 现在. An allergy outlasts it.
pub(super) fn is_of_no_bygone_age(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let reaches_it = |before: &Placed| {
        let mut between = before.frame.tokens.end..s.frame.verb.start.max(s.frame.tokens.start);
        let turns = |at: usize| words.role(at) == Role::Time || words.is(at, classes.since_then);
        // 小时候就 says since when.
        let is_over = |at: usize| {
            words.is(at, classes.bygone_age) && !words.is(at + 1, classes.then) && !words.is(at + 1, classes.onset)
        };
        before.frame.tokens.clone().any(is_over) && !between.any(turns)
    };
    !words.parsed.hits.any(classes.bygone_age)
        || draft.slot.spec.critical
        || s.frame.requested
        || !s.forerunners().any(reaches_it)
}

/// Not 我发烧，头疼，现在都好了.
pub(super) fn is_not_over(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes) = (&s.passage.words, s.words.classes);
    let is_a_complaint = draft.slot.is_health() && draft.slot.spec.passing > 0 && !draft.negated;
    let is_dated = words.has_role(s.lead(), Role::Time);
    if !is_a_complaint || is_dated || !words.parsed.hits.any(classes.all_well) {
        return true;
    }
    let is_all_well = |later: &Placed| {
        let says_no_more = |at: usize| {
            let role = words.role(at);
            role.is_idle() || role.is_adverbial() || matches!(role, Role::Time | Role::Aspect | Role::Adjective)
        };
        later.clause.mood == Mood::Plain
            && words.spells(later.run.clone(), classes.all_well)
            && later.run.clone().all(says_no_more)
    };
    !(1..=COMPLAINTS).map_while(|ahead| s.neighbour(ahead)).any(is_all_well)
}

/// 我怀孕的时候爱吃酸 says neither that she is pregnant nor that she likes it now.
pub(super) fn is_of_no_other_time(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let words = &s.words;
    let sets_a_time = |at: usize| {
        words.role(at) == Role::Term
            && words.is(at + 1 + usize::from(words.role(at + 1) == Role::Amount), words.classes.during)
    };
    // 我血压高的时候吃硝苯地平, 我怀孕的时候有甲减，吃优甲乐.
    let is_a_course = draft.slot.is_health() && draft.slot.spec.lasting && !draft.slot.spec.stative && !s.is_done();
    let earlier = s.neighbour(-1).map_or(words.run.start, |before| before.run.start)..s.frame.verb.start;
    let is_then = |at: usize| {
        s.passage.words.is(at, words.classes.during)
            && s.passage.words.role(at) != Role::Former
            && s.passage.words.role(at) != Role::Habit
    };
    if is_a_course && !words.has_role(s.lead(), Role::Habit) && !s.is_going_on() && earlier.clone().any(is_then) {
        return false;
    }
    let is_in_its_line = |at: usize| !draft.is_mention && s.frame.tokens.start <= at && at < s.frame.verb.start;
    !(words.run.start.max(draft.tokens.end.saturating_sub(MAX_CLAUSE_TOKENS))..draft.tokens.end)
        .any(|at| sets_a_time(at) && !is_in_its_line(at))
}

/// In 我住306 and 下周去上海出差，住浦东 nobody moves house.
pub(super) fn is_not_of_a_trip(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let is_of_a_hotel = draft.slot.shelf() == "residence"
        && s.words.tell_of_a_stay()
        && !s.words.has_role(draft.object.words.clone(), Role::Place);
    if is_of_a_hotel {
        return false;
    }
    let (words, spec) = (&s.passage.words, &draft.slot.spec);
    let sets_out = |frame: &Frame| {
        let goes = |at: usize| {
            words.role(at) == Role::Verb && words.verb(at).is_some_and(|slot| slot.takes(Object::Destination))
                || words.ends_in(at, words.classes.trip)
        };
        let has_stayed = words.has_role(frame.verb.clone(), Role::Aspect) && frame.tail.is_empty();
        frame.negators == 0 && frame.tokens.clone().any(goes) && !has_stayed
    };
    let is_a_home = draft.slot.shelf() == "residence" && spec.stative;
    let last = draft.object.words.end.wrapping_sub(1);
    let is_a_room = words.is_number(last);
    // A city is where one sets out from, and a street where one stays.
    let stands_apart =
        s.frame.subject.is_some() && words.role(last) == Role::Place || words.has_role(s.lead(), Role::Habit);
    let follows_a_start = || (1..=REACH as isize).map_while(|back| s.neighbour(-back)).any(|it| sets_out(&it.frame));
    !is_a_home || !is_a_room && (stands_apart || !follows_a_start())
}

/// 今晚住朋友家 moves nobody, and 今天不吃药了 ends no treatment.
pub(super) fn outlasts_the_day(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, slot) = (&s.words, s.words.classes, draft.slot);
    let would_replace = slot.spec.stative && slot.spec.single && slot.spec.change == Change::States
        || slot.is_health() && slot.spec.lasting && !slot.spec.stative && draft.negated;
    let is_near = |at: usize| words.spells(at..at + 1, classes.from_today) && !words.is(at, classes.this_year);
    let is_brief = |at: usize| {
        words.is(at, classes.for_a_while)
            || words.entity(at).and_then(Entity::period).is_some_and(|period| !period.recurs() && is_near(at))
    };
    // 我住朋友家，就这两天
    let only_says_how_long = |next: &Placed| {
        let words = &s.passage.words;
        words.has(next.run.clone(), classes.for_a_while)
            && !words.holds(next.run.clone(), |role| role.is_nominal() || role.is_verbal() || role == Role::Adjective)
    };
    !would_replace
        || words.spells(s.frame.tokens.start..s.frame.verb.end, classes.onset)
        || !s.lead().chain(s.frame.tail.clone()).any(is_brief) && !s.neighbour(1).is_some_and(only_says_how_long)
}

/// 每天跑步能减肥吗 and 经常爬山有什么好处 ask about anyone's habit. A drug is taken by whoever asks.
pub(super) fn is_not_weighed(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, spec) = (&s.passage.words, s.frame, &draft.slot.spec);
    let runs_into_a_question = |next: &Placed| {
        let at = frame.tokens.end;
        // 天天加班怎么办 is a complaint.
        next.frame.mood == Mood::Question
            && next.frame.tokens.start == at
            && (!words.is(at, words.classes.follow_up) || words.is(at, words.classes.polar))
    };
    frame.subject.is_some()
        || s.thread.agent.is_some()
        || draft.slot.is_health()
        || spec.stative
        || !spec.lasting
        || !s.recurs() && !words.has_role(frame.verb.clone(), Role::Habit)
        || !s.neighbour(1).is_some_and(runs_into_a_question)
}
