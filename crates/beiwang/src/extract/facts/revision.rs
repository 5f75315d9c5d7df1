//! Words that take back what was said before: 说错了, 算了, 还是…吧.

use super::draft::Draft;
use super::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::Revision;
use crate::parse::grammar::Role;
use crate::parse::words::Words;

/// How many tokens before a draft its marker may stand: 说错了，其实是….
const REACH: usize = 4;

/// How `draft` is marked as coming in place of something, if it is. It looks no further back than `from`.
pub(super) fn of(statement: &Statement, draft: &Draft, from: usize) -> Option<Revision> {
    let (words, verb, classes) = (&statement.passage.words, statement.frame.verb.start, statement.words.classes);
    let start = draft.tokens.start.saturating_sub(REACH).max(from).min(draft.tokens.start);
    if words.has(start..draft.tokens.end, classes.additive) {
        return None;
    }
    let marks = |class| (start..verb).any(|at| words.is(at, class) && is_said_of_oneself(words, at));
    if marks(classes.slip) {
        return Some(Revision::Slip);
    }
    let prefers = marks(classes.preferring) && words.has(verb..draft.tokens.end, classes.suggesting);
    // 改挂外科 and 改去腾冲, but not 改善睡眠.
    let swaps = (draft.slot.spec.seeks || draft.slot.takes(Object::Destination))
        && (words.starts_in(verb, classes.instead) || words.is(verb.wrapping_sub(1), classes.instead));
    (marks(classes.second_thought) || prefers || swaps).then_some(Revision::Choice)
}

/// 你记错了 and 尺寸不对 take back nothing of the user's.
fn is_said_of_oneself(words: &Words, marker: usize) -> bool {
    let first = words.parsed.clauses.get(words.parsed.clause_index(marker)).map_or(0, |it| it.tokens.start);
    (first..marker).rev().take(REACH).map(|at| words.role(at)).all(|role| {
        role.is_adverbial() || role.is_idle() || matches!(role, Role::Speaker | Role::Copula | Role::Determiner)
    })
}
