//! Adds up what the index says of each row, and picks the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::state::RowId;

const PAGE: usize = 4096;
/// So many scores are compared at a time, and most such runs hold none worth keeping.
const RUN: usize = 16;

/// By row. A common word has thousands of rows, and a map would cost more than all the rest of a search. It is in
/// pages, since ids go on rising as old rows are dropped.
#[derive(Clone, Default)]
pub(super) struct Scores(Vec<Option<Box<[f32; PAGE]>>>);

impl Scores {
    /// `rows` is in order.
    pub fn add(&mut self, mut rows: &[RowId], worth: f32) {
        while let Some(number) = rows.first().map(|&row| row as usize / PAGE) {
            let own;
            (own, rows) = rows.split_at(rows.partition_point(|&row| row as usize / PAGE <= number).max(1));
            self.0.resize(self.0.len().max(number + 1), None);
            let page = self.0[number].get_or_insert_with(|| Box::new([0.0; PAGE]));
            own.iter().for_each(|&row| page[row as usize % PAGE] += worth);
        }
    }

    /// Of those that have any score.
    pub fn best(&self, most: usize) -> Vec<RowId> {
        let mut best = Best::new(most, 0.0);
        for (number, page) in self.0.iter().enumerate().rev() {
            let runs = page.as_ref().map_or(&[][..], |page| page.as_chunks::<RUN>().0);
            for (at, run) in runs.iter().enumerate().rev() {
                if run.iter().fold(false, |any, &score| any | (score > best.floor)) {
                    let first = number * PAGE + at * RUN;
                    (0..RUN).rev().for_each(|at| best.offer(run[at], (first + at) as RowId));
                }
            }
        }
        best.rows()
    }

    /// The rows are in order, from one list to the next too.
    pub fn best_among(&self, lists: &[impl AsRef<[RowId]>], most: usize) -> Vec<RowId> {
        let mut best = Best::new(most, f32::MIN);
        lists.iter().flat_map(AsRef::as_ref).rev().for_each(|&row| best.offer(self.of(row), row));
        best.rows()
    }

    fn of(&self, row: RowId) -> f32 {
        self.0.get(row as usize / PAGE).and_then(Option::as_ref).map_or(0.0, |page| page[row as usize % PAGE])
    }
}

/// The best rows so far. They are offered from the newest, which wins a tie.
struct Best {
    most: usize,
    /// What a score must be above.
    floor: f32,
    /// No score is negative, so their bits have their order.
    kept: BinaryHeap<Reverse<(u32, RowId)>>,
}

impl Best {
    fn new(most: usize, floor: f32) -> Self {
        Self { most, floor, kept: BinaryHeap::new() }
    }

    #[inline]
    fn offer(&mut self, score: f32, row: RowId) {
        if score > self.floor {
            let offered = Reverse((score.to_bits(), row));
            if self.kept.len() < self.most {
                self.kept.push(offered);
            } else if let Some(mut worst) = self.kept.peek_mut() {
                *worst = offered;
            }
            if let Some(&Reverse((worst, _))) = self.kept.peek().filter(|_| self.kept.len() == self.most) {
                self.floor = f32::from_bits(worst);
            }
        }
    }

    fn rows(self) -> Vec<RowId> {
        self.kept.into_sorted_vec().into_iter().map(|Reverse((_, row))| row).collect()
    }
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
        assert_eq!(scores.best_among(&[[0, 2], [4, 6]], 2), [0, 6]);
    }
}
