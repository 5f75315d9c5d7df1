//! Adds up what the index says of each row, and picks the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::state::RowId;

const PAGE: usize = 1024;

/// By row. A common word has thousands of rows, and a map would cost more than all the rest of a search. It is in
/// pages, since ids go on rising as old rows are dropped.
#[derive(Clone, Default)]
pub(super) struct Scores(Vec<Vec<f32>>);

impl Scores {
    /// `rows` is in order.
    pub fn add(&mut self, mut rows: &[RowId], worth: f32) {
        while let Some(number) = rows.first().map(|&row| row as usize / PAGE) {
            let own;
            (own, rows) = rows.split_at(rows.partition_point(|&row| row as usize / PAGE <= number).max(1));
            self.0.resize(self.0.len().max(number + 1), Vec::new());
            let page = &mut self.0[number];
            page.resize(PAGE, 0.0);
            own.iter().for_each(|&row| page[row as usize % PAGE] += worth);
        }
    }

    /// Of those that have any score.
    pub fn best(&self, most: usize) -> Vec<RowId> {
        let pages = self.0.iter().enumerate();
        let all =
            pages.flat_map(|(number, page)| page.iter().enumerate().map(move |(at, &it)| (it, number * PAGE + at)));
        let mut rows = best(all.rev().map(|(score, row)| (score, row as RowId)), most);
        rows.retain(|&row| self.of(row) > 0.0);
        rows
    }

    /// `rows` is in order.
    pub fn best_among(&self, rows: &[RowId], most: usize) -> Vec<RowId> {
        best(rows.iter().rev().map(|&row| (self.of(row), row)), most)
    }

    fn of(&self, row: RowId) -> f32 {
        self.0.get(row as usize / PAGE).and_then(|page| page.get(row as usize % PAGE)).copied().unwrap_or(0.0)
    }
}

/// From the best, and of two as good the newer. It is quickest when the newest come first.
fn best(scored: impl Iterator<Item = (f32, RowId)>, most: usize) -> Vec<RowId> {
    // No score is negative, so their bits have their order.
    let (mut kept, mut least) = (BinaryHeap::new(), None);
    scored.map(|(score, row)| (score.to_bits(), row)).for_each(|next| {
        if Some(next) > least {
            kept.push(Reverse(next));
            if kept.len() > most {
                least = kept.pop().map(|worst| worst.0);
            }
        }
    });
    kept.into_sorted_vec().into_iter().map(|Reverse((_, row))| row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_come_first_and_of_equals_the_newer() {
        let mut scores = Scores::default();
        scores.add(&[1, 3, 5, 7], 1.0);
        scores.add(&[0, 3, 9000], 0.5);
        assert_eq!(scores.best(3), [3, 7, 5]);
        assert_eq!(scores.best(9), [3, 7, 5, 1, 9000, 0]);
        assert_eq!(scores.best_among(&[0, 2, 4], 2), [0, 4]);
    }
}
