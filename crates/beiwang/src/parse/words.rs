//! A window on the tokens of a message, with the questions that grammar asks of them.

use std::ops::Range;

use super::Parsed;
use super::frame::MAX_CLAUSE_TOKENS;
use super::grammar::{Classes, Role, Sense, Slot, SlotId};
use super::token::Pos;
use crate::Entity;
use crate::lexicon::{Class, Hit, Word};

/// Positions of tokens.
pub(crate) type Run = Range<usize>;

#[derive(Clone)]
pub(crate) struct Words<'p> {
    pub parsed: &'p Parsed<'p>,
    pub classes: &'p Classes,
    /// Outside it every role is [`Role::End`], and no word is of any class.
    pub run: Run,
}

impl<'p> Parsed<'p> {
    pub(crate) fn words(&'p self, run: Run) -> Words<'p> {
        Words { parsed: self, classes: &self.grammar.classes, run }
    }
}

impl<'p> Words<'p> {
    pub fn role(&self, at: usize) -> Role {
        if self.run.contains(&at) { self.parsed.roles[at] } else { Role::End }
    }

    pub fn before(&self, at: usize) -> Role {
        self.role(at.wrapping_sub(1))
    }

    pub fn is(&self, at: usize, class: Class) -> bool {
        self.run.contains(&at) && self.parsed.tokens[at].is(class)
    }

    pub fn starts_in(&self, at: usize, class: Class) -> bool {
        self.run.contains(&at) && self.parsed.hits.longest(self.parsed.tokens[at].start, class).is_some()
    }

    pub fn ends_in(&self, at: usize, class: Class) -> bool {
        self.run.contains(&at) && self.parsed.hits.ending(self.parsed.tokens[at].end, class).is_some()
    }

    /// Whether a word of `class` stands anywhere in the characters of `run`, however they were cut.
    pub fn spells(&self, run: Run, class: Class) -> bool {
        let chars = self.chars(&run);
        self.parsed.hits.any(class)
            && self.parsed.hits.within(chars.clone()).iter().any(|hit| hit.end <= chars.end && hit.word.is(class))
    }

    pub fn has(&self, mut run: Run, class: Class) -> bool {
        run.any(|at| self.is(at, class))
    }

    pub fn holds(&self, mut run: Run, test: impl Fn(Role) -> bool) -> bool {
        run.any(|at| test(self.role(at)))
    }

    pub fn has_role(&self, run: Run, role: Role) -> bool {
        self.holds(run, |other| other == role)
    }

    /// The first position from `at` on whose role is not one to `pass`.
    pub fn skip(&self, at: usize, pass: impl Fn(Role) -> bool) -> usize {
        (at..self.run.end).find(|&at| !pass(self.role(at))).unwrap_or(self.run.end.max(at))
    }

    /// Whether only particles and small talk stand from `at` on.
    pub fn ends_at(&self, at: usize) -> bool {
        self.skip(at, |role| role.is_final() || matches!(role, Role::Aspect | Role::Space)) >= self.run.end
    }

    /// Where `run` ends without its closing particles and small talk, unless it has nothing else.
    pub fn bare_end(&self, run: Run) -> usize {
        run.clone().rfind(|&at| !self.role(at).is_final()).map_or(run.end, |last| last + 1)
    }

    pub fn len(&self, at: usize) -> usize {
        self.parsed.tokens.get(at).map_or(0, |token| token.len())
    }

    pub fn pos(&self, at: usize) -> Pos {
        if self.run.contains(&at) { self.parsed.tokens[at].pos } else { Pos::Mark }
    }

    pub fn chars(&self, run: &Run) -> Range<usize> {
        if run.is_empty() { 0..0 } else { self.parsed.tokens[run.start].start..self.parsed.tokens[run.end - 1].end }
    }

    /// The tokens that cover `chars`.
    pub fn run_of(&self, chars: Range<usize>) -> Run {
        let tokens = &self.parsed.tokens;
        tokens.partition_point(|token| token.end <= chars.start)
            ..tokens.partition_point(|token| token.start < chars.end)
    }

    pub fn folded(&self, at: usize) -> &'p str {
        if self.run.contains(&at) { self.parsed.text.folded(self.parsed.tokens[at].range()) } else { "" }
    }

    pub fn said(&self, run: &Run) -> &'p str {
        self.parsed.text.said(self.chars(run))
    }

    pub fn entity(&self, at: usize) -> Option<&'p Entity> {
        match self.pos(at) {
            Pos::Entity(_, index) => Some(&self.parsed.entities[index as usize].entity),
            _ => None,
        }
    }

    /// Whether the token at `at` names a person, a place or an organisation.
    pub fn is_a_name(&self, at: usize) -> bool {
        self.entity(at).is_some() && !self.role(at).is_value()
    }

    /// Whether the token at `at` is a number with no unit.
    pub fn is_number(&self, at: usize) -> bool {
        match self.pos(at) {
            Pos::Latin => self.folded(at).starts_with(|c: char| c.is_ascii_digit()),
            Pos::Numeral => self.len(at) > 1 && self.role(at) == Role::Noun,
            _ => false,
        }
    }

    fn sense(&self, at: usize) -> Option<&'p Sense> {
        Some(self.parsed.grammar.sense(self.parsed.tokens.get(at).filter(|_| self.run.contains(&at))?.word?))
    }

    pub fn slot(&self, id: SlotId) -> &'p Slot {
        &self.parsed.grammar.slots[id]
    }

    /// The slot that the word at `at` fills as a verb.
    pub fn verb(&self, at: usize) -> Option<&'p Slot> {
        Some(self.slot(self.sense(at)?.verb?))
    }

    /// The slot that the word at `at` fills as an attribute.
    pub fn attribute(&self, at: usize) -> Option<&'p Slot> {
        Some(self.slot(self.sense(at)?.attribute?))
    }

    /// The term that `head` ends in: its last word, or an ending such as 炎.
    pub fn term(&self, head: &Run) -> Option<&'p Word> {
        let last = self.parsed.tokens.get(head.clone().last()?)?;
        let mut ending = self.parsed.hits.within(self.chars(head)).iter().filter(|hit| hit.end == last.end);
        let fits = |hit: &&Hit| hit.start <= last.start || hit.word.len > 1 || !hit.word.whole;
        ending.find(|hit| fits(hit) && !self.parsed.grammar.sense(hit.word).terms.is_empty()).map(|hit| hit.word)
    }

    /// The slots of which `head` is a term, those of later packs last.
    pub fn term_slots(&self, head: Run) -> impl Iterator<Item = &'p Slot> + use<'p> {
        let grammar = self.parsed.grammar;
        self.term(&head).into_iter().flat_map(move |word| &grammar.sense(word).terms).map(move |&id| &grammar.slots[id])
    }

    /// The slot that the word at `at` fills with no verb: 头痛.
    pub fn stated_alone(&self, at: usize) -> Option<&'p Slot> {
        self.term_slots(at..self.run.end.min(at + 1)).find(|slot| slot.is_stated_alone())
    }

    pub fn is_device(&self, at: usize) -> bool {
        self.run.contains(&at) && self.term_slots(at..at + 1).any(|slot| slot.spec.placed)
    }

    /// Whether the word at `at` names the kind of thing that people own or order, if only by its ending.
    pub fn belongs(&self, at: usize) -> bool {
        let is_listed =
            self.is(at, self.classes.belonging) && self.parsed.tokens[at].word.is_some_and(|word| word.whole);
        is_listed
            || self.role(at) == Role::Noun && self.len(at) > 1 && self.ends_in(at, self.classes.belonging)
            || self.is_device(at)
            || self.attribute(at).is_some_and(|slot| !slot.spec.requirement)
    }

    /// Whether the word at `at` carries meaning, and no pack says which.
    pub fn is_strange(&self, at: usize) -> bool {
        matches!(self.role(at), Role::Noun | Role::UnlistedVerb | Role::Adjective | Role::Person)
            && !self.belongs(at)
            && !self.is(at, self.classes.body_part)
            && self.term(&(at..at + 1)).is_none()
    }

    /// Whether the word at `at` is one that makes the verb before it impossible: 不了, 不起.
    pub fn is_impossible(&self, at: usize) -> bool {
        self.len(at) == 2 && self.starts_in(at, self.classes.negator) && self.ends_in(at, self.classes.potential)
    }

    /// Whether the message names a hotel in which nobody is said to work, so that 住 and 搬 are of a stay.
    pub fn tell_of_a_stay(&self) -> bool {
        let near = self.around(self.run.start);
        let works = |at: usize| {
            let is_in_a_post = |slot: &Slot| slot.id == self.parsed.grammar.builtin.be && near.role(at) == Role::Verb;
            near.verb(at).is_some_and(|slot| slot.shelf() == "workplace" || is_in_a_post(slot))
        };
        self.parsed.hits.any(self.classes.hotel) && !near.run.clone().any(works)
    }

    /// The words on both sides of `at`, whatever their clause. They are few, to keep a message's cost linear.
    pub fn around(&self, at: usize) -> Self {
        self.parsed.words(at.saturating_sub(MAX_CLAUSE_TOKENS)..self.parsed.tokens.len().min(at + MAX_CLAUSE_TOKENS))
    }

    pub fn has_any(&self, role: Role) -> bool {
        self.has_role(self.run.clone(), role)
    }

    /// 这个, 那款.
    pub fn is_pointer(&self, at: usize) -> bool {
        self.role(at) == Role::Determiner && self.starts_in(at, self.classes.pointer)
    }

    /// Whether the word at `at` is one that a new value follows: 改成, 调到.
    pub fn leads_to_a_value(&self, at: usize) -> bool {
        self.ends_in(at, self.classes.towards)
    }
}
