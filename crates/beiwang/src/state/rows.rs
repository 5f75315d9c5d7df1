//! A user's rows: the newest few, which every turn reads, and the index to the rest.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::gist::Gists;
use super::index::{Index, Postings};
use super::stored::is_default;
use super::{Cells, Entry, Row, RowId, Term};
use crate::Analyzer;

/// At this many rows outside the index, all but the newest go into it. Most sessions never get there.
const MAX_TAIL: u32 = 40;
const MIN_TAIL: u32 = 8;

/// The indexed rows that a call works on, in order. Which they are depends on the message and never on the store.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hand(SmallVec<[RowId; 4]>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rows {
    /// In order: all of them in the process, and otherwise those that have been read.
    #[serde(skip)]
    resident: Vec<(RowId, Arc<Row>)>,
    next: RowId,
    /// How many there are.
    pub count: u32,
    /// How many live facts they hold.
    pub(super) facts: u32,
    /// How many of them stay until they are changed or forgotten.
    pub(super) lasting: u32,
    /// How many of them hold something that outlives its session.
    pub(super) outliving: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) index: Option<Box<Index>>,
    /// The Unix times from which the oldest and the newest of those that can expire age.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) span: Option<[i64; 2]>,
}

/// What one row adds to the counts of facts, of lasting rows and of outliving rows.
fn tally(row: &Row) -> [u32; 3] {
    let unheld = || row.facts.iter().filter(|entry| entry.holder.is_none());
    let lasts = row.pinned || unheld().any(Entry::is_live);
    let outlives = row.note.is_some() || unheld().next().is_some();
    [row.facts.iter().filter(|entry| entry.is_live()).count() as u32, lasts.into(), outlives.into()]
}

impl Rows {
    fn recount(&mut self, before: [u32; 3], after: [u32; 3]) {
        for (at, count) in [&mut self.facts, &mut self.lasting, &mut self.outliving].into_iter().enumerate() {
            *count = count.saturating_add(after[at]).saturating_sub(before[at]);
        }
    }

    /// The first row that is not in the index.
    pub fn tail(&self) -> RowId {
        self.index.as_ref().map_or(0, |index| index.upto)
    }

    fn place(&self, id: RowId) -> Result<usize, usize> {
        // Ids rise by one at least, so few places are possible unless many rows are gone.
        let last = self.resident.len().min((id as usize).saturating_add(1));
        let first = self.resident.len().saturating_sub(self.next.saturating_sub(id) as usize).min(last);
        let found = self.resident[first..last].binary_search_by_key(&id, |&(id, _)| id);
        found.map(|at| first + at).map_err(|at| first + at)
    }

    pub fn get(&self, id: RowId) -> Option<&Arc<Row>> {
        self.place(id).ok().map(|at| &self.resident[at].1)
    }

    /// Those that have been read, oldest first.
    pub fn resident(&self) -> impl DoubleEndedIterator<Item = (RowId, &Arc<Row>)> {
        self.resident.iter().map(|(id, row)| (*id, row))
    }

    /// The rows of `hand` and of the tail, oldest first.
    pub fn in_hand<'a>(&'a self, hand: &'a Hand) -> impl DoubleEndedIterator<Item = (RowId, &'a Arc<Row>)> {
        let tail = self.tail();
        let indexed = hand.0.iter().filter(move |&&id| id < tail).filter_map(|&id| Some((id, self.get(id)?)));
        indexed.chain(self.resident[self.place(tail).unwrap_or_else(|at| at)..].iter().map(|(id, row)| (*id, row)))
    }

    /// Takes back the rows that its own stored form leaves out.
    pub(super) fn reside(&mut self, rows: Vec<(RowId, Row)>) {
        self.resident = rows.into_iter().map(|(id, row)| (id, Arc::new(row))).collect();
    }

    pub(super) fn push(&mut self, row: Row) -> RowId {
        self.count += 1;
        self.recount([0; 3], tally(&row));
        let (first, last) = (row.said.at, row.ages_from());
        self.span = Some(self.span.map_or([first, last], |[oldest, newest]| [oldest.min(first), newest.max(last)]));
        // Exact growth at first: most sessions are small, and there are very many of them.
        if self.resident.len() < 4 {
            self.resident.reserve_exact(1);
        }
        self.resident.push((self.next, Arc::new(row)));
        self.next += 1;
        self.next - 1
    }

    /// Changes a row that has been read, and drops it if that leaves it empty.
    pub(super) fn change<T>(&mut self, id: RowId, change: impl FnOnce(&mut Row) -> T) -> Option<T> {
        let at = self.place(id).ok()?;
        let row = Arc::make_mut(&mut self.resident[at].1);
        // They may hold words that are about to be forgotten.
        row.gists = Gists::default();
        let before = tally(row);
        let result = change(row);
        row.pinned &= !row.is_empty();
        let (after, is_empty) = (tally(row), row.is_empty());
        self.recount(before, after);
        if is_empty {
            self.resident.remove(at);
            self.count = self.count.saturating_sub(1);
        }
        Some(result)
    }

    /// Changes each row that has been read and that `picked` picks, and says whether there were any.
    pub(super) fn change_where(&mut self, picked: impl Fn(&Row) -> bool, mut change: impl FnMut(&mut Row)) -> bool {
        let ids: Vec<RowId> = self.resident().filter(|(_, row)| picked(row)).map(|(id, _)| id).collect();
        // From the end, so that removing many moves few.
        ids.iter().rev().for_each(|&id| _ = self.change(id, &mut change));
        !ids.is_empty()
    }

    /// Reads these rows, and takes them in hand.
    pub fn take(&mut self, cells: &dyn Cells, hand: &mut Hand, ids: impl IntoIterator<Item = RowId>) {
        let (known, tail) = (hand.0.len(), self.tail());
        hand.0.extend(ids.into_iter().filter(|&id| id < tail));
        if hand.0.len() > known {
            hand.0.sort_unstable();
            hand.0.dedup();
            self.load(cells, hand.0.iter().copied());
        }
    }

    fn load(&mut self, cells: &dyn Cells, ids: impl Iterator<Item = RowId>) {
        if self.resident.len() == self.count as usize {
            return;
        }
        let missing: Vec<RowId> = ids.filter(|&id| self.place(id).is_err()).collect();
        let found = if missing.is_empty() { Vec::new() } else { cells.rows(&missing) };
        if !found.is_empty() {
            self.resident.extend(found);
            self.resident.sort_by_key(|&(id, _)| id);
        }
    }

    #[cfg(any(feature = "redis", feature = "sqlite"))]
    pub(super) fn load_tail(&mut self, cells: &dyn Cells) {
        self.load(cells, self.tail()..self.next.min(self.tail().saturating_add(2 * MAX_TAIL)));
    }

    /// For each term its indexed rows.
    pub fn find(&mut self, cells: &dyn Cells, terms: &[Term]) -> Vec<Postings<'_>> {
        self.index.as_mut().map_or_else(|| vec![Postings::default(); terms.len()], |index| index.find(cells, terms))
    }

    /// Takes in hand the `most` newest rows of each term.
    pub fn take_newest(&mut self, cells: &dyn Cells, hand: &mut Hand, terms: &[Term], most: usize) {
        if self.index.is_some() && !terms.is_empty() {
            let newest = self.find(cells, terms).into_iter().flat_map(|it| it.into_iter().flatten().rev().take(most));
            let newest: Vec<RowId> = newest.copied().collect();
            self.take(cells, hand, newest);
        }
    }

    /// Reads every row with this term, and gives them as a hand.
    pub fn all(&mut self, cells: &dyn Cells, term: Term) -> Hand {
        let mut hand = Hand::default();
        self.take_newest(cells, &mut hand, &[term], usize::MAX);
        hand
    }

    /// Moves the older part of a long tail into the index.
    pub(super) fn flush(&mut self, cells: &dyn Cells, analyzer: &Analyzer) {
        let (first, last) = (self.tail(), self.next.saturating_sub(MIN_TAIL));
        if self.next.saturating_sub(first) < MAX_TAIL {
            return;
        }
        let rows = &self.resident[self.place(first).unwrap_or_else(|at| at)..self.place(last).unwrap_or_else(|at| at)];
        let terms = rows.iter().flat_map(|(id, row)| Term::of_row(row, analyzer).into_iter().map(|term| (term, *id)));
        let index = self.index.get_or_insert_default();
        index.add(cells, rows.len() as u32, terms.collect());
        index.upto = last;
    }

    /// Drops them all. They are read first, which tells a database what to delete.
    pub(super) fn clear(&mut self, cells: &dyn Cells) {
        self.all(cells, Term::ROW);
        let mut index = self.index.take();
        if let Some(index) = &mut index {
            index.clear();
            index.upto = self.next;
        }
        *self = Self { next: self.next, index, ..Self::default() };
    }

    /// Makes the index anew, so that it holds nothing of what was removed. Every row must have been read.
    pub(super) fn reindex(&mut self, cells: &dyn Cells, analyzer: &Analyzer) {
        self.index.iter_mut().for_each(|index| index.clear());
        self.flush(cells, analyzer);
    }
}
