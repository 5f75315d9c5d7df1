//! One frame with its surroundings: all that a construction may look at.

use smallvec::SmallVec;

use super::passage::{Passage, Placed};
use super::thread::Thread;
use crate::parse::Mood;
use crate::parse::frame::{Frame, Marker, Predicate};
use crate::parse::grammar::{Builtin, Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::token::Pos;
use crate::parse::words::{Run, Words};

/// How many clauses of bare values may add to one fact.
const MAX_ASIDES: usize = 3;
/// How far down a list of terms a denial may reach.
const MAX_LISTED: usize = 8;
const MAX_FORERUNNERS: isize = 4;

pub(super) struct Statement<'s, 'p> {
    pub passage: &'s Passage<'p>,
    pub frame: &'s Frame<'p>,
    /// The words of its clause.
    pub words: Words<'p>,
    pub thread: &'s Thread,
    index: usize,
}

impl<'s, 'p> Statement<'s, 'p> {
    pub fn new(passage: &'s Passage<'p>, index: usize, thread: &'s Thread) -> Self {
        let Placed { frame, run, .. } = &passage.frames[index];
        let words = passage.words.parsed.words(run.start.min(frame.tokens.start)..run.end);
        Self { passage, frame, words, thread, index }
    }

    pub fn builtin(&self) -> &'p Builtin {
        &self.words.parsed.grammar.builtin
    }

    /// The slot of its verb, if a pack lists that.
    pub fn verb(&self) -> Option<&'p Slot> {
        match self.frame.predicate {
            Predicate::Verb(id) => Some(self.words.slot(id)),
            _ => None,
        }
    }

    /// The frame that stands `offset` frames away in the same chain of sentences.
    pub fn neighbour(&self, offset: isize) -> Option<&'s Placed<'p>> {
        let chain = self.passage.frames[self.index].clause.chain;
        self.passage.frames.get(self.index.wrapping_add_signed(offset)).filter(|other| other.clause.chain == chain)
    }

    /// The frames before it that it shares its unsaid subject with, nearest first.
    pub fn forerunners(&self) -> impl Iterator<Item = &'s Placed<'p>> {
        let mut goes_on = self.frame.subject.is_none();
        (1..=MAX_FORERUNNERS).map_while(move |back| {
            let before = self.neighbour(-back).filter(|_| goes_on)?;
            goes_on = before.frame.subject.is_none();
            Some(before)
        })
    }

    /// The frame that stands `offset` frames away in the same clause.
    pub fn beside(&self, offset: isize) -> Option<&'s Frame<'p>> {
        let run = &self.passage.frames[self.index].run;
        self.neighbour(offset).filter(|other| other.run == *run).map(|other| &other.frame)
    }

    /// The words that say of which occasions it holds, where they have its own verb: the 买鞋 of 我买鞋只买耐克.
    pub fn scene(&self) -> Option<Run> {
        let (words, frame, before) = (&self.words, self.frame, self.beside(-1)?);
        let is_bare =
            before.negators == 0 && before.modal.is_none() && before.verb.len() == 1 && before.tail.is_empty();
        let narrows =
            |at: usize| matches!(words.role(at), Role::Adverb | Role::Habit) && !words.is(at, words.classes.additive);
        let repeats = words.folded(before.verb.start) == words.folded(frame.verb.start) && !before.object.is_empty();
        (is_bare && repeats && frame.subject.is_none() && narrows(frame.tokens.start) && !self.is_done())
            .then_some(before.verb.start..before.object.end)
    }

    /// Whether it only leads into a question: 我有痛风能喝啤酒吗.
    pub fn is_a_premise(&self) -> bool {
        self.passage.frames[self.index].clause.mood == Mood::Question && !self.frame.requested
    }

    /// Whether the topic only says when or where: 晚饭前, 通勤路上, 寒假.
    pub fn has_a_circumstance(&self) -> bool {
        let (words, topic, classes) = (&self.words, &self.frame.topic, self.words.classes);
        topic.clone().last().is_some_and(|last| {
            let is_a_word_of_place =
                [classes.locative, classes.upon, classes.setting].iter().any(|&class| words.ends_in(last, class));
            is_a_word_of_place || words.pos(last) == Pos::TimeWord || words.is(last + 1, classes.setting)
        })
    }

    /// Whether the words at `at` settle a day, or a time that recurs: 昨天, 4月2号, 每周五.
    pub fn is_a_known_day(&self, at: usize) -> bool {
        let (words, classes) = (&self.passage.words, self.words.classes);
        let [is_relative, is_dated] = [classes.from_today, classes.dated].map(|class| words.spells(at..at + 1, class));
        words.entity(at).and_then(|time| time.period()).is_some_and(|period| {
            period.recurs()
                || if period.phrasing.guessed_date { is_dated && !is_relative } else { is_dated || is_relative }
        })
    }

    /// Whether its subject is said, and is one of the user's people.
    pub fn is_anothers(&self) -> bool {
        matches!(self.frame.subject, Some(Person::Relation(_) | Person::Named(_)))
    }

    pub fn wishes(&self) -> bool {
        self.frame.modal.is_some_and(|at| self.words.role(at) == Role::Want)
    }

    /// Whether its modal is a word of desire.
    pub fn desires(&self) -> bool {
        self.frame.modal.is_some_and(|at| self.words.is(at, self.words.classes.desire))
    }

    /// Whether it is wished or requested.
    pub fn is_asked_for(&self) -> bool {
        self.frame.requested || self.wishes()
    }

    /// The words before its predicate.
    pub fn lead(&self) -> Run {
        self.frame.tokens.start..self.frame.verb.start
    }

    /// 在学法语, but not 在家做饭.
    pub fn is_going_on(&self) -> bool {
        self.frame.place.is_empty() && self.words.has_role(self.lead(), Role::At)
    }

    pub fn is_habitual(&self) -> bool {
        self.recurs() || self.is_going_on()
    }

    /// Whether a word such as 每天 or 平时 stands before its predicate.
    pub fn recurs(&self) -> bool {
        let (words, classes) = (&self.words, self.words.classes);
        self.lead().any(|at| words.role(at) == Role::Habit && !words.is(at, classes.idle_adverb))
            || words.spells(self.lead(), classes.usual)
    }

    /// Whether it is a bare term in a list that a denial opens: 没有发烧，呕吐.
    pub fn may_be_denied(&self) -> bool {
        let is_a_term = |frame: &Frame| matches!(frame.predicate, Predicate::Term) && frame.tail.is_empty();
        let listed = (1..).map_while(|back| self.neighbour(-back).map(|it| &it.frame).filter(|it| is_a_term(it)));
        is_a_term(self.frame) && self.lead().is_empty() && listed.take(MAX_LISTED).any(Frame::negated)
    }

    /// Whether it is told as having happened.
    pub fn is_done(&self) -> bool {
        let frame = self.frame;
        let marks = |at: usize| self.words.role(at) == Role::Aspect;
        // 也一起买了吧 only proposes it.
        let is_proposed = || {
            frame.subject.is_none()
                && self.verb().is_some_and(|slot| slot.spec.task)
                && self.words.has(frame.verb.end..frame.tokens.end, self.words.classes.suggesting)
        };
        !frame.requested
            && frame.modal.is_none()
            && frame.verb.clone().chain(frame.tail.clone()).any(marks)
            && !is_proposed()
    }

    /// Whether its 了 only says that the day is near: 明天就出院了.
    pub fn is_to_come(&self) -> bool {
        let words = &self.words;
        let is_ahead = |at: usize| {
            let start = words.entity(at).and_then(|time| time.period()?.start);
            start.is_some_and(|start| start > words.parsed.now.local)
        };
        let is_near = |at: usize| words.is(words.skip(at + 1, Role::is_person), words.classes.then);
        !self.frame.negated() && self.lead().any(|at| is_near(at) && is_ahead(at))
    }

    /// Whether the topic is something of the subject's: 我的手机, or a bare 快递.
    pub fn owns_topic(&self) -> bool {
        let (words, frame) = (&self.words, self.frame);
        let Some(last) = frame.topic.clone().last().filter(|_| frame.marker == Marker::None) else { return false };
        let follows_subject =
            frame.subject.is_some() && words.skip(frame.subject_words.end, Role::is_value) >= frame.topic.start;
        // 我单身没有房
        let is_a_state = words.stated_alone(last).is_some_and(|slot| slot.spec.lasting && !slot.is_health());
        !words.is_pointer(frame.topic.start)
            && !is_a_state
            && (follows_subject || frame.subject.is_none() && words.belongs(last))
    }

    /// The slot that takes over from a general verb when its object is a term: 有 and 高血压.
    pub fn handed_over(&self, slot: &'p Slot, object: &Phrase) -> &'p Slot {
        // In 跑运输的司机 the verb is part of the description.
        let is_described = slot.id != self.builtin().be && self.words.has_role(object.modifiers(), Role::De);
        let takes_over = |other: &&Slot| other.after.contains(&slot.id) && !(is_described && other.action() == "be");
        // 高二 is a school year, which the next replaces, before it is a kind of pupil.
        self.words.term_slots(object.head.clone()).filter(takes_over).max_by_key(|it| it.spec.single).unwrap_or(slot)
    }

    /// The clause that ends its sentence with an exception: 除了鸡肉, 青霉素除外.
    pub fn exception(&self) -> Option<Run> {
        let (words, classes, clauses) = (&self.passage.words, self.words.classes, &self.words.parsed.clauses);
        (words.parsed.hits.any(classes.except) || words.parsed.hits.any(classes.excepted)).then_some(())?;
        let next = clauses.partition_point(|clause| clause.tokens.start < self.frame.tokens.end);
        let (own, clause) = (clauses.get(next.checked_sub(1)?)?, clauses.get(next)?);
        let (run, is_last) =
            (clause.tokens.clone(), clauses.get(next + 1).is_none_or(|it| it.sentence != own.sentence));
        let excepts = is_last
            && words.is(run.start, classes.except)
            && !words.holds(run.start + 1..run.end, |role| role.is_adverbial() || role == Role::Want)
            || words.ends_in(run.end - 1, classes.excepted);
        (excepts && clause.sentence == own.sentence && clause.mood == Mood::Plain).then_some(run)
    }

    /// The clauses around it that hold nothing but a time or an amount: 今晚六点，订个包间，6个人.
    pub fn asides(&self) -> SmallVec<[Run; 2]> {
        let words = &self.passage.words;
        let figure = |offset: isize| {
            let frame = &self.neighbour(offset).filter(|it| it.clause.mood == Mood::Plain)?.frame;
            let start = words.skip(frame.tokens.start, |role| role.is_adverbial());
            // 每天一片 is another dose than 一片.
            let is_idle = |&at: &usize| at < start && words.is(at, words.classes.idle_adverb);
            let first = frame.tokens.clone().find(|at| !is_idle(at))?;
            let is_counted = frame.topic.is_empty() || words.is(frame.topic.end - 1, words.classes.self_noun);
            let is_bare =
                matches!(frame.predicate, Predicate::Bare) && frame.subject.is_none() && frame.mood == Mood::Plain;
            let is_corrected = words.has(frame.tokens.clone(), words.classes.correction);
            (is_bare && is_counted && !is_corrected && start < frame.verb.start && words.role(start).is_value())
                .then_some(first..frame.verb.start)
        };
        let mut before: SmallVec<[Run; 2]> = (1..=MAX_ASIDES as isize).map_while(|offset| figure(-offset)).collect();
        // With anything before them, they may as well belong to that.
        if self.neighbour(-1 - before.len() as isize).is_some() {
            before.clear();
        }
        let mut after: SmallVec<[Run; 2]> = (1..=MAX_ASIDES as isize).map_while(figure).collect();
        // 每天一片，医生让我减到半片
        let amends =
            |at: usize| words.role(at).is_verbal() && words.leads_to_a_value(at) && words.role(at + 1) == Role::Amount;
        if self.neighbour(after.len() as isize + 1).is_some_and(|next| next.run.clone().any(amends)) {
            after.clear();
        }
        before.into_iter().rev().chain(after).collect()
    }
}
