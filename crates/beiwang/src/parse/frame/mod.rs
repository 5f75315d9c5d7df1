//! Frames: each predicate of a clause, with its subject, its objects and its polarity.
//!
//! Every word of a clause falls in exactly one frame. Of the ways to cover it, the one that strains its
//! words least is taken, and what fits no predicate becomes a frame that is [`Predicate::Unread`].

mod lead;
mod predicate;
mod question;

use smallvec::{SmallVec, smallvec};

use super::Mood;
use super::grammar::{Role, SlotId};
use super::person::Person;
use super::phrase::Strain;
use super::words::{Run, Words};
use crate::lexicon::slot::{FactSpec, Object};

/// What it costs to start a frame, and what to leave words unread.
const FRAME: Strain = 10;
const UNREAD: Strain = 20;
const UNREAD_WORD: Strain = 4;
/// A reading that strains its words more than this is a guess.
const MAX_STRAIN: Strain = 18;
/// These two bound the search, which keeps the cost of a message linear.
pub(crate) const MAX_CLAUSE_TOKENS: usize = 40;
const MAX_STEPS: u32 = 600;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Predicate<'p> {
    /// A verb of the packs, 是 among them.
    Verb(SlotId),
    /// A verb that only the dictionary knows.
    Unlisted,
    /// 预算五千
    Attribute(SlotId),
    /// 头痛
    Term,
    /// The match of a pack's rule, with the rule's name.
    Rule(&'p str, &'p FactSpec),
    /// 太冷了
    Quality,
    /// 在杭州
    Located,
    /// Nothing but a noun phrase, or times and amounts.
    Bare,
    #[default]
    Unread,
}

/// What marks the topic as the object of the verb to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Marker {
    #[default]
    None,
    /// 把
    Disposal,
    /// 对
    About,
    /// It stands before the subject: 咖啡我不喝了.
    Fronted,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame<'p> {
    pub tokens: Run,
    /// `None` where no subject was said.
    pub subject: Option<Person>,
    /// With the 的 of 我的快递.
    pub subject_words: Run,
    /// The things named before the verb.
    pub topic: Run,
    pub marker: Marker,
    /// 在深圳, without its preposition.
    pub place: Run,
    /// 给妈妈, with its preposition.
    pub beneficiary: Run,
    pub negators: u8,
    pub modal: Option<usize>,
    /// The assistant is asked to do it.
    pub requested: bool,
    pub passive: bool,
    /// The speaker is on the receiving end: 把我, 给我, 欠我.
    pub affects_speaker: bool,
    /// That of its clause, though the premise of a question and a polite request are plain.
    pub mood: Mood,
    pub predicate: Predicate<'p>,
    /// The predicate's own word, with its complements and aspect.
    pub verb: Run,
    /// What stands between that and the object: 的是, 改成, or the 老周 of 借给老周五万.
    pub link: Run,
    pub object: Run,
    /// The new value of a change.
    pub goal: Run,
    /// What follows and belongs to it: a duration, a result, a purpose.
    pub tail: Run,
    pub strain: Strain,
}

impl Frame<'_> {
    pub fn negated(&self) -> bool {
        self.negators == 1
    }

    fn at(start: usize) -> Self {
        let none = start..start;
        Self { tokens: none.clone(), subject_words: none.clone(), topic: none, ..Self::default() }
    }

    fn strained(&self, strain: Strain) -> Self {
        Self { strain: self.strain + strain, ..self.clone() }
    }
}

/// Where a pack's rule matched, in tokens.
pub(crate) struct RuleMatch<'p> {
    pub name: &'p str,
    pub spec: &'p FactSpec,
    pub run: Run,
    pub object: Run,
}

impl<'p> Words<'p> {
    /// The frames of these words, in order. `earlier` is the frame before them in their sentence.
    pub fn frames(&self, mood: Mood, earlier: Option<&Frame<'p>>) -> SmallVec<[Frame<'p>; 2]> {
        let (stated, request) = match mood {
            Mood::Plain => (self.run.clone(), None),
            Mood::Question => question::stated_part(self).unwrap_or_default(),
            Mood::Hypothetical | Mood::Hearsay => (0..0, None),
        };
        if stated.is_empty() || stated.len() > MAX_CLAUSE_TOKENS {
            return smallvec![Frame { mood, ..self.unread(self.run.clone()) }];
        }
        let words = self.parsed.words(stated.clone());
        let mut search = Search { rules: words.rule_matches(), best: vec![None; stated.len()], steps: 0, words };
        search.cover(stated.start);
        let mut frames = SmallVec::<[Frame; 2]>::new();
        let mut at = stated.start;
        while let Some((_, mut frame)) = search.best.get_mut(at - stated.start).and_then(Option::take) {
            at = frame.tokens.end;
            // In 号码发错了能帮我改下吗 only the second frame asks for anything.
            let requested = request.is_some_and(|marker| marker < at);
            frame.requested |= requested;
            // What is to be looked up asks, and states nothing.
            let looks_up = matches!(frame.predicate, Predicate::Verb(id) if self.slot(id).takes(Object::Matter));
            if requested
                && !looks_up
                && (stated.start..at).any(|at| self.verb(at).is_some_and(|slot| slot.takes(Object::Matter)))
            {
                frame = Frame { mood, ..self.unread(frame.tokens) };
            }
            let completed = frames.last().or(earlier).and_then(|earlier| self.completed(&frame, earlier));
            frames.push(completed.unwrap_or(frame));
        }
        if at < self.run.end {
            frames.push(Frame { mood, ..self.unread(at..self.run.end) });
        }
        frames
    }

    pub fn rule_matches(&self) -> SmallVec<[RuleMatch<'p>; 1]> {
        // A capture that runs to the end would take in the 谢谢 of 我叫沈月谢谢.
        let end = self.bare_end(self.run.clone());
        (self.parsed.fact_rules(self.chars(&(self.run.start..end))))
            .filter_map(|(rule, spec, found)| {
                let object = Some(self.run_of(found.get("object")?)).filter(|object| !object.is_empty())?;
                Some(RuleMatch { name: &rule.name, spec, run: self.run_of(found.range.clone()), object })
            })
            .collect()
    }

    fn unread(&self, tokens: Run) -> Frame<'p> {
        let opening = self.skip(tokens.start, |role| role.is_adverbial() || role.is_value() || role.is_idle());
        let subject = self.person(opening).filter(|_| opening < tokens.end);
        let subject_words = subject.as_ref().map_or(0..0, |(_, end)| opening..*end);
        Frame { subject: subject.map(|(person, _)| person), subject_words, tokens, ..Frame::default() }
    }

    /// Gives a frame the predicate that it leaves to the one before: 预算不是五百，是八百, and 预算：6000元.
    fn completed(&self, frame: &Frame<'p>, earlier: &Frame<'p>) -> Option<Frame<'p>> {
        let words = self.parsed.words(earlier.tokens.start..frame.tokens.end);
        let tokens = words.run.clone();
        if frame.subject.is_some() || frame.negators > 0 {
            return None;
        }
        if matches!((earlier.predicate, frame.predicate), (Predicate::Bare, Predicate::Bare)) {
            let name = earlier
                .topic
                .clone()
                .last()
                .filter(|&name| words.folded(name + 1) == ":" || words.role(frame.tokens.start) == Role::Amount)?;
            let predicate = Predicate::Attribute(words.attribute(name)?.id);
            let (topic, object) = (earlier.topic.start..name, frame.tokens.start..frame.verb.start);
            let (verb, link, tail) = (name..name + 1, name + 1..name + 1, frame.tail.clone());
            return Some(Frame { tokens, predicate, topic, verb, link, object, tail, ..earlier.clone() });
        }
        let corrects = words.role(frame.verb.start) == Role::Copula
            && frame.topic.is_empty()
            && !frame.object.is_empty()
            && earlier.negated()
            && words.has_role(earlier.link.clone(), Role::Copula);
        let (object, tail) = (frame.object.clone(), frame.tail.clone());
        corrects.then(|| Frame { tokens, negators: 0, object, tail, ..earlier.clone() })
    }

    /// Whether what starts at `at` plainly owes nothing to the words before it.
    pub fn starts_afresh(&self, at: usize) -> bool {
        let before = self.before(at);
        let is_closed = matches!(before, Role::Particle | Role::Adjective | Role::Chat)
            || self.is(at.wrapping_sub(1), self.classes.done);
        match self.role(at) {
            Role::End => true,
            // 我对芒果过敏|电话[…]
            Role::Noun if self.role(at + 1) == Role::Mask => true,
            Role::Speaker => {
                self.role(at + 1) != Role::De
                    && (before.is_nominal() || before.is_value() || is_closed && !self.before(at - 1).is_verbal())
            }
            Role::Benefit => is_closed && self.role(at + 1) == Role::Speaker,
            Role::Please | Role::Disposal | Role::Want => is_closed,
            // 拉肚子四天了|吃啥都不管用, 关一下|下雨了
            role if role.is_verbal() => {
                is_closed && matches!(self.before(at - 1), Role::Amount | Role::Term)
                    || before == Role::Determiner && self.is(at - 1, self.classes.complement)
            }
            _ => false,
        }
    }
}

struct Search<'p> {
    words: Words<'p>,
    rules: SmallVec<[RuleMatch<'p>; 1]>,
    /// For each position reached, the first frame of the best cover from there on, with the cost of all.
    best: Vec<Option<(Strain, Frame<'p>)>>,
    steps: u32,
}

impl<'p> Search<'p> {
    /// The cost of the best cover from `start` on, if the words there can open a frame.
    fn cover(&mut self, start: usize) -> Option<Strain> {
        let (run, index) = (self.words.run.clone(), start - self.words.run.start);
        if start == run.end {
            return Some(0);
        }
        if self.best[index].is_none() {
            self.lead(&Frame::at(start), start);
            if start == run.start || self.words.starts_afresh(start) {
                for end in start + 1..=run.end {
                    if self.words.starts_afresh(end) {
                        let strain = UNREAD - FRAME + UNREAD_WORD * (end - start) as Strain;
                        self.consider(Frame { strain, ..self.words.unread(start..end) });
                    }
                }
            }
        }
        // A dead end is remembered as a cover that nothing can afford.
        let (cost, _) = self.best[index].get_or_insert_with(|| (Strain::MAX, Frame::default()));
        Some(*cost).filter(|&cost| cost < Strain::MAX)
    }

    /// Whether a frame that has come this far can still win.
    fn is_promising(&mut self, frame: &Frame) -> bool {
        self.steps += 1;
        self.steps < MAX_STEPS && frame.strain <= MAX_STRAIN && FRAME + frame.strain < self.cost_to_beat(frame)
    }

    fn cost_to_beat(&self, frame: &Frame) -> Strain {
        self.best[frame.tokens.start - self.words.run.start].as_ref().map_or(Strain::MAX, |(cost, _)| *cost)
    }

    /// Ends `frame` before `end`, with the particles there.
    fn close(&mut self, mut frame: Frame<'p>, end: usize) {
        let words = &self.words;
        let end = words.skip(end, |role| role == Role::Aspect);
        frame.tail = frame.tail.start.min(end)..end;
        let stressed = usize::from(words.role(end) == Role::De && words.ends_at(end + 1));
        frame.tokens.end = words.skip(end + stressed, |role| role.is_final() || role == Role::Space);
        // With nothing to announce it, a second predicate is more likely a piece of the first.
        let start = frame.tokens.start;
        let is_announced =
            start == words.run.start || !words.role(start).is_nominal() && !words.role(start).is_verbal();
        frame.strain += if is_announced || words.starts_afresh(start) { 0 } else { 3 };
        if self.is_promising(&frame) {
            self.consider(frame);
        }
    }

    fn consider(&mut self, frame: Frame<'p>) {
        let discount = if matches!(frame.predicate, Predicate::Rule(..)) { FRAME / 2 } else { 0 };
        let own = FRAME + frame.strain - discount;
        if own < self.cost_to_beat(&frame)
            && let Some(rest) = self.cover(frame.tokens.end)
            && own + rest < self.cost_to_beat(&frame)
        {
            let index = frame.tokens.start - self.words.run.start;
            self.best[index] = Some((own + rest, frame));
        }
    }
}
