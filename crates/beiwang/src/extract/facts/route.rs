//! A journey from one place to another: 想坐地铁从酒店到机场.

use super::Reader;
use super::draft::{Draft, Phrase, Shape};
use super::frame::Frame;
use crate::lexicon::slot::Object;
use crate::parse::grammar::Role;

impl Reader<'_> {
    /// Reads the journey that opens with 从 at `at`. The names of its ends may hold any word, so it is
    /// kept as it was said, with the way of travelling before it.
    pub(super) fn route(&mut self, at: usize, frame: &Frame) -> Option<usize> {
        let end = self.skip(at, |role| !role.is_final());
        let arrives = |at: &usize| {
            self.len(*at) == 1 && self.verb_slot(*at).is_some_and(|slot| self.slot(slot).takes(Object::Destination))
        };
        let arrival = (at + 2..end.saturating_sub(1)).find(arrives)?;
        // In 从北京到上海的机票 the journey only describes a ticket.
        let describes = self.holds(arrival..end, |role| role == Role::De);
        let says_more =
            self.holds(at..end, |role| matches!(role, Role::Negator | Role::Speaker | Role::Mask | Role::Amount));
        if self.folded(at) != "从" || describes || says_more || self.role(at + 1) == Role::Time {
            return None;
        }
        let mut start = frame.after_subject;
        let means = self.drafts.last().filter(|last| last.tokens.end == at && !last.negated).filter(|_| frame.serial);
        if let Some(means) = means {
            start = means.stance.modal.unwrap_or(means.verb.start);
            self.drafts.pop();
        } else if !self.wishes(frame) && frame.subject.is_none() && !self.seeking {
            return None;
        }
        let draft = self.draft(frame, self.grammar.builtin.route, arrival..arrival + 1, end, "clause.route")?;
        let destination = Some(self.head(arrival + 1)).filter(|head| !head.is_empty()).unwrap_or(arrival + 1..end);
        self.keep(Draft { shape: Shape::Said(start..end), object: Phrase::bare(destination), ..draft });
        Some(end)
    }
}
