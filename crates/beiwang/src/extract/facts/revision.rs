//! Words that take back what was said before: 说错了, 算了, 还是…吧.

use super::Reader;
use super::draft::Draft;
use crate::lexicon::slot::Object;
use crate::model::Revision;
use crate::parse::grammar::Role;

/// How many tokens before a draft its marker may stand: 说错了，其实是….
const REACH: usize = 4;

impl Reader<'_> {
    /// How `draft` is marked as coming in place of something, if it is. It looks no further back than `from`.
    pub(super) fn revision(&self, draft: &Draft, from: usize) -> Option<Revision> {
        let (tokens, classes) = (&self.parsed.tokens, &self.grammar.classes);
        let near = draft.tokens.start.saturating_sub(REACH).max(from).min(draft.tokens.start)..draft.tokens.end;
        if near.clone().any(|at| tokens[at].is(classes.additive)) {
            return None;
        }
        let lead = near.start..draft.verb.start.max(near.start);
        let marks = |class| lead.clone().any(|at| tokens[at].is(class) && self.is_said_of_oneself(at));
        if marks(classes.slip) {
            return Some(Revision::Slip);
        }
        let prefers = marks(classes.preferring) && self.folded(draft.tokens.end) == "吧";
        // 改挂外科 and 改去腾冲, but not 改善睡眠.
        let slot = self.slot(draft.slot);
        let swaps = (slot.spec.seeks || slot.takes(Object::Destination))
            && (self.folded(draft.verb.start).starts_with('改')
                || self.folded(draft.verb.start.wrapping_sub(1)) == "改");
        (marks(classes.second_thought) || prefers || swaps).then_some(Revision::Choice)
    }

    /// 你记错了 and 尺寸不对 take back nothing of the user's.
    fn is_said_of_oneself(&self, marker: usize) -> bool {
        let before = (0..marker).rev().take(REACH).map(|at| self.role_anywhere(at));
        before.take_while(|&role| role != Role::Mark).all(|role| {
            role.is_adverbial()
                || matches!(
                    role,
                    Role::Speaker | Role::Chat | Role::Particle | Role::Space | Role::Copula | Role::Determiner
                )
        })
    }
}
