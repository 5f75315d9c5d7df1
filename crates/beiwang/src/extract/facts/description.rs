//! What is looked for, described at length: 找一家评分4分以上，能带宠物的酒店.

use super::Reader;
use super::draft::{Draft, Phrase, Run};
use super::frame::Frame;
use super::{MAX_CLAUSE_TOKENS, Mood};
use crate::lexicon::slot::Object;
use crate::parse::clause::Clause;
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
    /// How many of the `following` clauses go on with a description that `clause` leaves open.
    pub(super) fn continuations(&mut self, clause: &Clause, following: &[Clause]) -> usize {
        let is_meant = |clause: &Clause| matches!(clause.mood, Mood::Plain | Mood::Question);
        if following.first().is_none_or(|next| next.sentence != clause.sentence) || !is_meant(clause) {
            return 0;
        }
        self.run = clause.tokens.clone();
        let mut verbs = self.run.clone().rev().filter(|&at| self.role(at) == Role::Verb);
        let Some(start) = verbs.find_map(|at| self.description_start(self.verb_slot(at)?, at + 1)) else { return 0 };
        let is_open = self.opens_description(start) || self.role_before(self.run.end) == Role::De;
        if !is_open || self.closing_head(start).is_some() {
            return 0;
        }
        for (index, next) in following.iter().enumerate() {
            self.run = next.tokens.clone();
            let head = self.closing_head(self.run.start);
            let words = self.run.start..head.as_ref().map_or(self.run.end, |head| head.start);
            let goes_on = next.sentence == clause.sentence
                && next.tokens.end - clause.tokens.start < MAX_CLAUSE_TOKENS
                && (next.mood == Mood::Plain || is_meant(next) && head.is_some())
                && self.only_describes(words);
            if !goes_on || head.is_some() {
                return index + usize::from(goes_on);
            }
        }
        following.len()
    }

    /// Reads a description that has commas in it, or no head, and gives the position after it.
    pub(super) fn described(&mut self, id: SlotId, verb: &Run, frame: &Frame) -> Option<usize> {
        let start = self.description_start(id, verb.end).filter(|_| frame.negators == 0)?;
        let last_part = self.parsed.clauses.partition_point(|clause| clause.tokens.start < self.run.end) - 1;
        let last_part = self.parsed.clauses[last_part].tokens.start.max(start);
        let head = self.closing_head(last_part);
        if last_part == start && (head.is_some() || self.role(start + 1).is_final() || !self.opens_description(start)) {
            return None;
        }
        let end = head.as_ref().map_or_else(|| self.end_of_demands(last_part), |head| head.end);
        let object = Phrase::bare(head.clone().unwrap_or(end..end));
        let is_one_headless_phrase = last_part == start && self.role_before(end) == Role::De;
        let draft =
            self.draft(frame, id, verb.clone(), end, "clause.description").filter(|_| !is_one_headless_phrase)?;
        if !self.is_vague(&object) {
            self.keep(Draft { object: object.clone(), ..draft });
        }
        self.seeking = true;
        self.requirements(start..object.head.start);
        Some(end)
    }

    /// Reads a clause that only adds to what is being looked for: 最好能带宠物.
    pub(super) fn further_demands(&mut self) -> bool {
        let is_lead = |role: Role| role.is_adverbial() || matches!(role, Role::Connective | Role::Want);
        let mut start = self.skip(self.run.start, is_lead);
        if self.is_sought(start) || self.role(start) == Role::Speaker && self.role(start + 1) == Role::Want {
            start = self.skip(start + 1, is_lead);
        }
        start += usize::from(start > self.run.start && self.role(start) == Role::Copula);
        let end = self.end_of_demands(start);
        let lacks =
            start > self.run.start && self.role(start) == Role::Negator && self.role(start + 1) == Role::UnlistedVerb;
        let offers = (self.offers(start) || lacks || self.is_requirement(start) && self.closing_head(start).is_some())
            && !self.holds(start..end, |role| role == Role::Aspect);
        if !offers || !lacks && !self.only_describes(start..end) || !self.role(end).is_final() {
            return false;
        }
        let head = self.closing_head(start).filter(|head| head.len() == 1 && head.end == end);
        self.requirements(start..head.map_or(end, |head| head.start));
        true
    }

    /// Whether the word at `at` repeats the name of what is being looked for.
    pub(super) fn is_sought(&self, at: usize) -> bool {
        let mut sought = self.drafts.iter().rev().take(8).filter(|draft| self.slot(draft.slot).spec.seeks);
        sought.any(|draft| draft.object.head.clone().any(|word| self.folded(word) == self.folded(at)))
    }

    /// Where the description after a verb of slot `id` would start, past its complements and counter.
    fn description_start(&self, id: SlotId, after_verb: usize) -> Option<usize> {
        let slot = self.slot(id);
        let object = self.skip(after_verb, |role| role == Role::Speaker);
        let start = self.after_determiners(object);
        let counted = start > object || id == self.grammar.builtin.find;
        (counted && (slot.spec.seeks || slot.takes(Object::Destination)) && start < self.run.end).then_some(start)
    }

    /// Whether the word at `at` says what a thing has or allows: 有, 带, 能.
    fn offers(&self, at: usize) -> bool {
        self.role(at) == Role::Can && self.folded(at).starts_with(['能', '可'])
            || self.is(at, self.grammar.classes.offer)
            || self.role(at) == Role::Verb && self.verb_slot(at) == Some(self.grammar.builtin.have)
    }

    fn opens_description(&self, start: usize) -> bool {
        let next = self.role(self.next(start));
        match self.role(start) {
            Role::Attribute => {
                self.is_requirement(start) && !next.is_final() && (next != Role::Noun || self.is_free(start + 1))
            }
            Role::Amount => matches!(next, Role::End | Role::Attribute | Role::Coordinator),
            Role::Negator => next.is_verbal(),
            _ => self.offers(start) && !next.is_final(),
        }
    }

    /// The noun that ends the description that starts at `start`: the one after its last 的.
    pub(super) fn closing_head(&self, start: usize) -> Option<Run> {
        (start..self.end_of_demands(start)).rev().filter(|&at| self.role(at) == Role::De).find_map(|de| {
            let head = self.head(de + 1);
            let goes_on = matches!(self.role(head.end), Role::Copula | Role::Amount);
            (!head.is_empty() && self.role_before(head.end) != Role::Attribute && !goes_on).then_some(head)
        })
    }

    fn end_of_demands(&self, start: usize) -> usize {
        self.skip(start, |role| !role.is_final() && !matches!(role, Role::Interrogative | Role::Mask | Role::Please))
    }

    /// Whether `words` describe a thing, and neither address nor involve anyone.
    fn only_describes(&self, words: Run) -> bool {
        let acts = |at: usize| match self.role(at) {
            Role::Speaker | Role::Third => !self.offers(at.wrapping_sub(1)),
            Role::Benefit => self.role(at + 1).is_person(),
            Role::Verb => self.verb_slot(at) == Some(self.grammar.builtin.find) && self.role(at + 1) != Role::Noun,
            role => matches!(role, Role::Addressee | Role::Please | Role::Disposal | Role::Chat | Role::Interrogative),
        };
        let describes = |at: usize| {
            self.offers(at) || matches!(self.role(at), Role::De | Role::Amount | Role::Attribute | Role::Adjective)
        };
        !words.clone().any(acts) && words.into_iter().any(describes)
    }
}
