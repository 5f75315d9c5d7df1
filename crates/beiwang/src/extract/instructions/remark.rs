//! A direction in the middle of a clause, and whether the words before it leave it standing.

use super::cues::Cue;
use super::direction::{Direction, Reader};
use super::setting::is_report;
use crate::lexicon::Subject;
use crate::parse::grammar::Role;

/// Fewer characters before a cue are its subject (周报以后用表格), not a remark of their own.
const MIN_REMARK_CHARS: usize = 4;

impl<'a> Reader<'a, '_> {
    /// A direction that follows some other remark with no pause: 我英文不好你用中文回答吧.
    pub(super) fn after_remark(&self, start: usize) -> Option<Direction<'a>> {
        let cued = self.cued;
        let hits = cued.parsed.hits.within((start + MIN_REMARK_CHARS - 1).min(self.end)..self.end).iter();
        let mut openers =
            hits.filter(|hit| cued.of(hit).has(Cue::FRESH | Cue::YOU) && cued.parsed.is_boundary(hit.start));
        openers.find_map(|hit| {
            let (found, remark) = (self.read(hit.start, Cue::NONE)?, start..hit.start);
            let last = cued.ending(remark.clone());
            // 你怎么老叫我亲爱的 is one complaint.
            let complains = cued.word(hit.start.saturating_sub(3).max(start)..hit.start, Cue::WH).is_some();
            let finished = last.has(Cue::CHANGE | Cue::PARTICLE) || last.has(Cue::FEEDBACK) && !complains;
            let opening =
                cued.lead(hit.start..found.core.range.start, Cue::NONE).last().map_or(Cue::NONE, |stop| stop.cues);
            let is_addressed = cued.of(hit).has(Cue::YOU | Cue::POLITE) && !found.in_task
                || opening.has(Cue::LASTING)
                    && (found.cues.has(Cue::YOU | Cue::REPLY)
                        || cued
                            .word(found.core.range.clone(), Cue::OPENER)
                            .is_some_and(|word| word.at > found.core.range.start + 1));
            let is_apart = finished
                || is_addressed
                    && remark.len() >= MIN_REMARK_CHARS
                    && !last.has(Cue::REPORT | Cue::OTHER | Cue::MUST | Cue::WISH);
            // In English, what stands before 'always' or 'never' is their subject.
            let is_subject = cued.parsed.text.folded(remark.clone()).is_ascii() && !cued.of(hit).has(Cue::POLITE);
            // 我受不了你用英文回答
            let first = cued.parsed.tokens.partition_point(|token| token.start < start);
            let roles = &cued.parsed.roles
                [first..cued.parsed.tokens.partition_point(|token| token.start < hit.start).max(first)];
            let takes_it_as_object = cued.of(hit).has(Cue::YOU)
                && !last.has(Cue::FEEDBACK)
                && roles.first() == Some(&Role::Speaker)
                && (last.has(Cue::CHANGE) && roles.len() <= 4
                    || roles
                        .last()
                        .is_some_and(|&role| role.is_verbal() || matches!(role, Role::Causative | Role::Want))
                    || roles.len() <= 3 && roles.contains(&Role::Negator));
            let is_governed = is_subject
                || takes_it_as_object
                || is_report(cued, remark.clone())
                || !finished && cued.holds(remark.clone(), Cue::WH | Cue::CONDITION)
                || !last.has(Cue::CHANGE | Cue::PARTICLE)
                    && cued.lead(remark, Cue::NONE).iter().any(|stop| stop.cues.has(Cue::NEGATED | Cue::COMPLAINT));
            let concedes = cued.word(start..hit.start, Cue::REGARDLESS).is_some();
            (is_apart && (concedes || !is_governed)).then_some(found)
        })
    }
}
