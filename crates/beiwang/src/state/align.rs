//! Lays a caller's history against the log, to find what is new and what was edited.
//!
//! User messages carry the alignment, because applications differ in whether they pass on the
//! replies, observe them, or both. A reply counts only where both sides have one.

use serde::{Deserialize, Serialize};

use super::{Print, Step};
use crate::Role;

/// A message of the history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub role: Role,
    pub print: Print,
    pub id: Print,
}

/// The shape of a history, which tells a retry from a repeat when the words cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Window {
    /// How many user messages were read of it.
    pub turns: usize,
    /// Where its newest user message stood.
    pub position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Alignment {
    /// The steps of the log that still hold. The rest are undone.
    pub kept: usize,
    /// The first message of the history that has to be read. On a retry it is past the last.
    pub unread: usize,
}

/// The messages of one side, with the places of its user messages.
struct Side {
    messages: Vec<Sighting>,
    turns: Vec<usize>,
}

impl Side {
    fn new(messages: Vec<Sighting>) -> Self {
        let turns = (0..messages.len()).filter(|&index| messages[index].role == Role::User).collect();
        Self { messages, turns }
    }

    fn message(&self, turn: usize) -> Sighting {
        self.messages[self.turns[turn]]
    }

    /// `turn` may be one past the last, for the replies at the end.
    fn replies_before(&self, turn: usize) -> &[Sighting] {
        let start = turn.checked_sub(1).map_or(0, |before| self.turns[before] + 1);
        &self.messages[start..self.turns.get(turn).copied().unwrap_or(self.messages.len())]
    }
}

impl Sighting {
    fn is(&self, other: &Self) -> bool {
        self.print == other.print && (self.id == other.id || self.id == 0 || other.id == 0)
    }

    fn shares_id(&self, other: &Self) -> bool {
        self.id != 0 && self.id == other.id
    }
}

/// One way to pair the turns of the two sides.
struct Overlap {
    /// How much speaks for it, in messages.
    evidence: usize,
    alignment: Alignment,
    undoes_turns: bool,
}

struct Aligner {
    log: Side,
    history: Side,
    /// Whether the log still starts at the session's first turn.
    whole: bool,
    previous: Option<Window>,
    /// Whether the newest message stands where it did last time.
    expects_retry: bool,
}

/// `history` ends with its newest user message, which stands at `position` in the caller's list.
/// Gives `None` when the two do not overlap.
pub(crate) fn align(
    log: &[Step],
    whole: bool,
    previous: Option<Window>,
    history: &[Sighting],
    position: usize,
) -> Option<Alignment> {
    let steps = log.iter().map(|step| Sighting { role: step.role(), print: step.print, id: step.id });
    let expects_retry = previous.is_some_and(|window| window.position == position);
    let (log, sent) = (Side::new(steps.collect()), Side::new(history.to_vec()));
    let aligner = Aligner { log, history: sent, whole, previous, expects_retry };
    let log_starts_inside = (1..aligner.history.turns.len()).map(|turn| (0, turn));
    let history_starts_inside = (0..aligner.log.turns.len()).map(|turn| (turn, 0));
    let best = history_starts_inside.chain(log_starts_inside).filter_map(|start| aligner.overlap(start)).max_by_key(
        |overlap| {
            let Alignment { kept, unread } = overlap.alignment;
            (overlap.evidence, !overlap.undoes_turns, (unread == history.len()) == expects_retry, unread, kept)
        },
    );
    best.map(|overlap| overlap.alignment)
}

impl Aligner {
    /// Pairs the turns from these two on.
    fn overlap(&self, (log_start, history_start): (usize, usize)) -> Option<Overlap> {
        let (log, history) = (&self.log, &self.history);
        let pairs = (log.turns.len() - log_start).min(history.turns.len() - history_start);
        // Most ways of pairing match nowhere, which is quickly seen.
        let mut turns = log.turns[log_start..].iter().zip(&history.turns[history_start..]);
        turns.find(|&(&ours, &theirs)| {
            let (ours, theirs) = (&log.messages[ours], &history.messages[theirs]);
            ours.print == theirs.print || ours.shares_id(theirs)
        })?;
        let (mut evidence, mut first_match, mut divergence) = (0, None, None);
        let mut follows_match = history_start == 0;
        for pair in 0..pairs {
            let (logged, sent) = (log_start + pair, history_start + pair);
            let (ours, theirs) = (log.message(logged), history.message(sent));
            let replies = if follows_match { self.replies_agree(logged, sent) } else { None };
            let same = ours.is(&theirs) && replies != Some(false);
            evidence += 2 * usize::from(ours.shares_id(&theirs));
            evidence += usize::from(same) + usize::from(replies == Some(true) && (same || first_match.is_some()));
            if same || ours.shares_id(&theirs) {
                first_match.get_or_insert(pair);
            }
            if !same && first_match.is_some() {
                divergence.get_or_insert(pair);
            }
            follows_match = ours.is(&theirs);
        }
        let first_match = first_match?;
        let (last_logged, last_sent) = (log_start + pairs - 1, history_start + pairs - 1);
        let reaches_tip = last_logged + 1 == log.turns.len() && follows_match;
        // An application that keeps the opening and cuts the middle has edited nothing.
        let goes_on = last_sent + 1 < history.turns.len();
        // Once the log has lost its opening, an edit there can no longer be undone, and is no reason to doubt a retry.
        let is_a_retry = self.expects_retry && (first_match == 0 || !self.whole);
        let is_plain = if goes_on { self.is_unique(last_logged) } else { is_a_retry };
        if reaches_tip && is_plain && divergence.is_none() {
            evidence += log.messages.len();
        }
        let opening_edited = first_match > 0 && self.whole && (log_start, history_start) == (0, 0) && evidence > 1;
        if first_match > 0 && !opening_edited && !reaches_tip && evidence <= 1 {
            return None;
        }
        let agreed = if opening_edited { 0 } else { divergence.unwrap_or(pairs) };
        let alignment = self.after(log_start, history_start, agreed);
        let undoes_turns = log.turns.last().is_some_and(|&last| alignment.kept <= last);
        // One old 好的 in a short window is a new message, not a return to that turn.
        let was_in_view = self.previous.is_some_and(|window| window.turns >= log.turns.len() - log_start);
        let starts_together = self.whole && (log_start, history_start) == (0, 0) && history.turns.len() > 1;
        (!undoes_turns || evidence > 1 || was_in_view || starts_together).then_some(Overlap {
            evidence,
            alignment,
            undoes_turns,
        })
    }

    /// `None` when either side has no reply there.
    fn replies_agree(&self, logged: usize, sent: usize) -> Option<bool> {
        let (ours, theirs) = (self.log.replies_before(logged), self.history.replies_before(sent).last()?);
        (!ours.is_empty()).then(|| ours.iter().any(|reply| reply.print == theirs.print))
    }

    fn is_unique(&self, turn: usize) -> bool {
        (0..turn).all(|earlier| !self.log.message(earlier).is(&self.log.message(turn)))
    }

    /// Where the two sides part, when `agreed` pairs of turns hold.
    fn after(&self, log_start: usize, history_start: usize, agreed: usize) -> Alignment {
        let (log, history) = (&self.log, &self.history);
        if agreed == 0 {
            return Alignment { kept: log.turns[log_start], unread: history.turns[history_start] };
        }
        let (logged, sent) = (log_start + agreed - 1, history_start + agreed - 1);
        let (kept, unread) = (log.turns[logged] + 1, history.turns[sent] + 1);
        if sent + 1 == history.turns.len() {
            // Asking an older question again is an edit that changes no word.
            let rewinds = usize::from(logged + 1 < log.turns.len());
            return Alignment { kept: kept - rewinds, unread: unread - rewinds };
        }
        let (ours, theirs) = (log.replies_before(logged + 1), history.replies_before(sent + 1));
        if theirs.is_empty() {
            return Alignment { kept: kept + ours.len(), unread };
        }
        let shared = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours.print == theirs.print).count();
        Alignment { kept: kept + shared, unread: unread + shared }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::StepKind;

    /// Capitals are the user's messages and small letters the replies. Gives what is kept and what is read.
    fn outcome(log: &str, whole: bool, previous: Option<&str>, history: &str) -> Option<(String, String)> {
        let kind = |c: char| if c.is_uppercase() { StepKind::Turn } else { StepKind::Reply };
        let step = |c| Step { kind: kind(c), print: c as Print, id: 0, stamp: 1, at: 0, asked: Default::default() };
        let steps: Vec<_> = log.chars().map(step).collect();
        let sent: Vec<_> =
            history.chars().map(step).map(|step| Sighting { role: step.role(), print: step.print, id: 0 }).collect();
        let window = |sent: &str| Window { turns: sent.matches(char::is_uppercase).count(), position: sent.len() - 1 };
        let Alignment { kept, unread } = align(&steps, whole, previous.map(window), &sent, sent.len() - 1)?;
        Some((log[..kept].to_owned(), history[unread..].to_owned()))
    }

    #[test]
    fn finds_what_to_keep_and_what_to_read() {
        let cases = [
            ("the next turn", "AaB", Some("AaB"), "AaBbC", Some(("AaB", "bC"))),
            ("an observed reply", "AaBb", Some("AaB"), "AaBbC", Some(("AaBb", "C"))),
            ("a retry", "AaB", Some("AaB"), "AaB", Some(("AaB", ""))),
            ("a regenerated reply", "AaBb", Some("AaB"), "AaBxC", Some(("AaB", "xC"))),
            ("a short window", "AaBbC", Some("BbC"), "CcD", Some(("AaBbC", "cD"))),
            ("a repeat", "A", Some("A"), "AaA", Some(("A", "aA"))),
            ("a repeat in a window", "BbAaA", Some("AaA"), "AxA", Some(("BbAaA", "xA"))),
            ("a retried repeat", "AaA", Some("AaA"), "AaA", Some(("AaA", ""))),
            ("an edit of the last", "AaB", Some("AaB"), "AaX", Some(("Aa", "X"))),
            ("an edit in the middle", "AaBbCcD", Some("AaBbCcD"), "AaXbCcDdE", Some(("Aa", "XbCcDdE"))),
            ("an edit of the first", "AaBbC", Some("AaBbC"), "XaBbCcD", Some(("", "XaBbCcD"))),
            ("a return to a turn", "AaBbC", Some("AaBbC"), "AaB", Some(("Aa", "B"))),
            ("a cut middle", "AaBbCcD", Some("AaCcD"), "AaDdE", Some(("AaBbCcD", "dE"))),
            ("replies never observed", "AB", None, "AaBbC", Some(("AB", "bC"))),
            ("replies never sent", "AaBb", Some("AB"), "ABC", Some(("AaBb", "C"))),
            ("only the newest, said before", "ABC", Some("C"), "A", None),
            ("nothing in common", "AaB", Some("AaB"), "X", None),
        ];
        for (name, log, previous, history, expected) in cases {
            let expected = expected.map(|(kept, read)| (kept.to_owned(), read.to_owned()));
            assert_eq!(outcome(log, true, previous, history), expected, "{name}");
        }
    }

    #[test]
    fn a_retry_that_ends_as_it_opens_is_known_from_a_log_that_has_lost_its_start() {
        assert_eq!(outcome("BBCA", false, Some("ABCA"), "ABCA"), Some(("BBCA".into(), String::new())));
        assert_eq!(outcome("BBCA", false, Some("CA"), "ABCA"), Some(("BBCA".into(), "BCA".into())));
    }
}
