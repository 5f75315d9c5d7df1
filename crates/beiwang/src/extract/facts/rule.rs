//! A pack's fact rules, as predicates.

use smallvec::SmallVec;

use super::Reader;
use super::draft::{Phrase, Run, Shape};
use super::frame::{Frame, Marker};
use crate::lexicon::slot::FactSpec;
use crate::parse::grammar::Role;

/// Where a pack's rule matched, in tokens.
pub(super) struct RuleMatch<'p> {
    pub run: Run,
    object: Run,
    spec: &'p FactSpec,
    name: &'p str,
}

impl<'p> Reader<'p> {
    pub(super) fn rule_matches(&self) -> SmallVec<[RuleMatch<'p>; 1]> {
        let tokens = &self.parsed.tokens;
        let run_of = |chars: std::ops::Range<usize>| {
            tokens.partition_point(|token| token.end <= chars.start)
                ..tokens.partition_point(|token| token.start < chars.end)
        };
        (self.parsed.fact_rules(self.chars(&self.run)))
            .filter_map(|(rule, spec, found)| {
                let object = run_of(found.get("object")?);
                Some(RuleMatch { run: run_of(found.range.clone()), object, spec, name: &rule.name })
            })
            .collect()
    }

    /// A rule that matches at `at` is a predicate like any other, with the frame's subject and negation.
    pub(super) fn by_rule(&mut self, matches: &[RuleMatch<'p>], at: usize, frame: &Frame) -> Option<usize> {
        let found = matches.iter().find(|found| found.run.start == at && !found.object.is_empty())?;
        let id = self.grammar.slots.named(&found.spec.slot)?;
        let spec = &self.slot(id).spec;
        let modifies = self.role(found.run.end) == Role::De && !self.role(found.run.end + 1).is_final();
        let unowned = spec.needs_subject
            && frame.subject.is_none()
            && self.carried.is_none()
            && (frame.values.is_empty() || spec.expects.is_none());
        if modifies || unowned || frame.marker == Marker::Disposal || spec.needs_subject && !frame.topic.is_empty() {
            return None;
        }
        let mut frame = frame.clone();
        frame.stance.requested |= spec.task && frame.subject.is_none();
        frame.negators += found.run.clone().filter(|&at| self.role(at) == Role::Negator).count();
        let end = self.trailing_values(found.run.end, &mut frame.values);
        let is_a_complaint = !found.spec.denies && found.object == found.run;
        if let Some(end) = is_a_complaint.then(|| self.recovery(id, found.run.clone(), end, &frame)).flatten() {
            return Some(end);
        }
        if let Some(mut draft) = self.draft(&frame, id, at..at, end, found.name) {
            draft.negated ^= found.spec.denies;
            draft.item = found.spec.item.as_deref();
            if spec.say.is_none() || draft.negated {
                let stance = &frame.stance;
                let leads = stance.negator.into_iter().chain(stance.modal).chain(stance.beneficiary.clone());
                draft.shape = Shape::Said(leads.fold(at, usize::min)..found.run.end);
            }
            draft.object = Phrase::bare(found.object.clone());
            draft.attribute = found.spec.attribute.as_deref();
            self.keep(draft);
        }
        Some(end)
    }
}
