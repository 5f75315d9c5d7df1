//! From terms to rows, in segments that never change once written.
//!
//! New postings are merged into the smallest segment, and a full one into the next. So a search reads one small
//! bucket of at most three segments for each term, and a row is rewritten a bounded number of times.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cells, RowId, Term};

/// The most rows in each segment but the last.
const LEVELS: [u32; 2] = [256, 2048];
pub(crate) const SEGMENTS: usize = LEVELS.len() + 1;
const POSTINGS_A_BUCKET: usize = 384;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Index {
    /// It covers the rows before this one.
    pub upto: RowId,
    /// The id of the last segment that was made.
    serial: u32,
    /// The newest rows are in the first.
    levels: [Option<Segment>; SEGMENTS],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Segment {
    pub id: u32,
    rows: u32,
    pub width: u32,
    /// Those that have been read, or none at all.
    #[serde(skip)]
    pub buckets: Vec<Option<Arc<Bucket>>>,
}

/// The rows of one term in each segment, oldest first. Some may be gone since.
pub(crate) type Postings<'a> = [&'a [RowId]; SEGMENTS];

/// The postings of one range of terms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "StoredBucket", into = "StoredBucket")]
pub(crate) struct Bucket {
    /// In order, each with the number of its rows.
    terms: Vec<(u32, u32)>,
    /// Those of each term, in order.
    rows: Vec<RowId>,
}

/// Small numbers take fewer bytes, so a term's rows are stored as the distances from one to the next.
#[derive(Serialize, Deserialize)]
struct StoredBucket {
    terms: Vec<(u32, u32)>,
    gaps: Vec<u32>,
}

impl From<Bucket> for StoredBucket {
    fn from(Bucket { terms, mut rows }: Bucket) -> Self {
        for own in lists_mut(&terms, &mut rows) {
            own.iter_mut().fold(0, |last, row| std::mem::replace(row, row.wrapping_sub(last)));
        }
        Self { terms, gaps: rows }
    }
}

impl From<StoredBucket> for Bucket {
    fn from(StoredBucket { terms, mut gaps }: StoredBucket) -> Self {
        for own in lists_mut(&terms, &mut gaps) {
            (1..own.len()).for_each(|at| own[at] = own[at].wrapping_add(own[at - 1]));
        }
        Self { terms, rows: gaps }
    }
}

fn lists_mut<'a>(terms: &[(u32, u32)], mut rest: &'a mut [u32]) -> impl Iterator<Item = &'a mut [u32]> {
    terms.iter().map_while(move |&(_, count)| rest.split_off_mut(..count as usize))
}

static EMPTY: Bucket = Bucket { terms: Vec::new(), rows: Vec::new() };

impl Bucket {
    fn of(postings: &[(Term, RowId)]) -> Self {
        let terms = postings.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.0, run.len() as u32));
        Self { terms: terms.collect(), rows: postings.iter().map(|&(_, row)| row).collect() }
    }

    fn lists(&self) -> impl Iterator<Item = (Term, &[RowId])> {
        let mut rest = self.rows.as_slice();
        self.terms.iter().map_while(move |&(term, count)| Some((Term(term), rest.split_off(..count as usize)?)))
    }
}

/// A bucket has few terms and is seldom in the cache. With no branch on them, the next can be fetched meanwhile.
fn rows_of<'a>(term: Term, terms: &[(u32, u32)], rows: &'a [RowId]) -> &'a [RowId] {
    let (mut start, mut end) = (0u32, 0u32);
    for &(own, count) in terms {
        start = start.wrapping_add(count * u32::from(own < term.0));
        end = end.wrapping_add(count * u32::from(own <= term.0));
    }
    rows.get(start as usize..end as usize).unwrap_or_default()
}

impl Segment {
    fn of(id: u32, rows: u32, postings: &[(Term, RowId)]) -> Self {
        let width = postings.len().div_ceil(POSTINGS_A_BUCKET).max(1) as u32;
        let mut segment = Self { id, rows, width, buckets: Vec::with_capacity(width as usize) };
        let mut rest = postings;
        for number in 0..width {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&(term, _)| segment.bucket_of(term) == number));
            segment.buckets.push(Some(Arc::new(Bucket::of(own))));
        }
        segment
    }

    /// Buckets keep the order of terms, so that merging two segments needs no sort.
    fn bucket_of(&self, term: Term) -> u32 {
        ((u64::from(term.0) * u64::from(self.width)) >> 32) as u32
    }

    fn bucket(&self, number: u32) -> Option<&Bucket> {
        self.buckets.get(number as usize)?.as_deref()
    }
}

impl Index {
    pub(super) fn segments(&self) -> impl DoubleEndedIterator<Item = &Segment> {
        self.levels.iter().flatten()
    }

    /// Reads those of the buckets, each named by its segment and its number, that are not here yet.
    fn load(&mut self, cells: &dyn Cells, mut wanted: Vec<(u32, u32)>) {
        wanted.retain(|&(id, number)| self.segments().any(|own| own.id == id && own.bucket(number).is_none()));
        wanted.sort_unstable();
        wanted.dedup();
        if wanted.is_empty() {
            return;
        }
        for (&(id, number), bucket) in wanted.iter().zip(cells.buckets(&wanted)) {
            if let Some(segment) = self.levels.iter_mut().flatten().find(|segment| segment.id == id) {
                segment.buckets.resize(segment.width as usize, None);
                segment.buckets[number as usize] = Some(Arc::new(bucket));
            }
        }
    }

    pub fn find(&mut self, cells: &dyn Cells, terms: &[Term]) -> Vec<Postings<'_>> {
        let unread = |&term| {
            let places = self.segments().map(move |segment| (segment, segment.bucket_of(term)));
            places.filter(|&(segment, number)| segment.bucket(number).is_none()).map(|(it, number)| (it.id, number))
        };
        self.load(cells, terms.iter().flat_map(unread).collect());
        // Each step is taken for all the terms, so that their waits for memory overlap.
        let mut found = vec![Postings::default(); terms.len()];
        for (place, segment) in self.segments().rev().enumerate() {
            let buckets = terms.iter().map(|&term| segment.bucket(segment.bucket_of(term)).unwrap_or(&EMPTY));
            let buckets: Vec<_> = buckets.map(|bucket| (&*bucket.terms, &*bucket.rows)).collect();
            for ((postings, &term), (terms, rows)) in found.iter_mut().zip(terms).zip(buckets) {
                postings[place] = rows_of(term, terms, rows);
            }
        }
        found
    }

    /// Adds the postings of `rows` rows, all of them newer than those that it has.
    pub fn add(&mut self, cells: &dyn Cells, mut rows: u32, mut postings: Vec<(Term, RowId)>) {
        postings.sort_unstable();
        for level in 0..self.levels.len() {
            if let Some(&Segment { id, width, .. }) = self.levels[level].as_ref() {
                self.load(cells, (0..width).map(|number| (id, number)).collect());
            }
            if let Some(older) = self.levels[level].take() {
                let lists = older.buckets.iter().flatten().flat_map(|bucket| bucket.lists());
                postings.extend(lists.flat_map(|(term, rows)| rows.iter().map(move |&row| (term, row))));
                // A stable sort finds the two runs, and merges them.
                postings.sort();
                rows += older.rows;
            }
            if LEVELS.get(level).is_none_or(|&most| rows <= most) {
                self.serial += 1;
                self.levels[level] = Some(Segment::of(self.serial, rows, &postings));
                return;
            }
        }
    }

    pub fn clear(&mut self) {
        *self = Self { serial: self.serial, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Resident;

    #[test]
    fn every_posting_is_found_in_order_through_all_the_merges() {
        let (mut index, term) = (Index::default(), |row: u32| Term::item(&(row % 97).to_string()));
        for first in (0..5000).step_by(40) {
            index.add(
                &Resident,
                40,
                (first..first + 40).flat_map(|row| [(Term::ROW, row), (term(row), row)]).collect(),
            );
        }
        assert_eq!(index.segments().count(), 3);
        let found = index.find(&Resident, &[Term::ROW, term(5), Term::FACTS]);
        let found: Vec<_> = found.iter().map(|postings| postings.concat()).collect();
        assert_eq!(found, [(0..5000).collect(), (5..5000).step_by(97).collect(), Vec::new()]);
    }

    #[test]
    fn a_bucket_is_stored_as_distances_and_read_back_as_rows() {
        let bucket = Bucket::of(&[(Term(7), 3), (Term(7), 10), (Term(7), 11), (Term(9), 4)]);
        let stored = serde_json::to_string(&bucket).unwrap();
        assert_eq!(stored, r#"{"terms":[[7,3],[9,1]],"gaps":[3,7,1,4]}"#);
        assert_eq!(serde_json::from_str::<Bucket>(&stored).unwrap().rows, [3, 10, 11, 4]);
    }
}
