//! Where a history that does not fit should start.
//!
//! Each trim costs the provider's whole prefix cache, so the start must hold for many turns, and with
//! no state, since any server may get the next request. Among the starts that fill between half of the
//! room and all of it, the one with the roundest position in binary wins. It stays the winner until it
//! no longer fits or a rounder one comes into range, and both ends of that range only move forward.

/// A message at which the history could start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Start {
    pub index: usize,
    /// From here to the newest user message, both included.
    pub tokens: usize,
}

/// `starts` runs from the newest back to the first message, or to one that overflows `room`.
/// The newest is chosen if none fits.
pub(crate) fn choose_start(starts: &[Start], room: usize) -> Start {
    let within = |room| starts.partition_point(|start| start.tokens <= room).saturating_sub(1);
    // The highest bit that flips on the way from the start before. Nothing beats the first message.
    let roundness = |at: usize| match starts.get(at + 1) {
        Some(before) => (before.index ^ starts[at].index).checked_ilog2(),
        None => Some(u32::MAX),
    };
    let best = (within(room / 2)..=within(room)).max_by_key(|&at| roundness(at));
    best.and_then(|at| starts.get(at).copied()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start chosen at each turn, for turns of two messages and of the given sizes.
    fn choices(sizes: &[usize], room: usize) -> Vec<Start> {
        let start = |turn: usize, end: usize| Start { index: 2 * turn, tokens: sizes[turn..end].iter().sum() };
        let starts = |end: usize| (0..end).rev().map(|turn| start(turn, end)).collect::<Vec<_>>();
        (1..=sizes.len()).map(|end| choose_start(&starts(end), room)).collect()
    }

    #[test]
    fn nothing_goes_while_everything_fits() {
        let indices: Vec<_> = choices(&[100; 11], 1000).iter().map(|start| start.index).collect();
        assert_eq!(indices, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8]);
    }

    #[test]
    fn the_start_moves_seldom_and_only_forward() {
        let sizes: Vec<_> = (0..400).map(|turn| 40 + turn * 37 % 120).collect();
        let starts = choices(&sizes, 4000);
        assert!(starts.is_sorted_by_key(|start| start.index));
        assert!(starts[50..].iter().all(|start| (1800..=4000).contains(&start.tokens)));
        let trims = starts.windows(2).filter(|pair| pair[0].index != pair[1].index).count();
        assert!((10..=30).contains(&trims), "{trims}");
    }
}
