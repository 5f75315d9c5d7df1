//! Asks the index for the few rows that are worth reading.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Question;
use super::company::THREAD_TURNS;
use super::scores::Scores;
use crate::Analyzer;
use crate::state::{Cells, Hand, Postings, RowId, Rows, SEGMENTS, Term};

/// For each part of the question.
const SHORTLIST: usize = 16;
const LED_TO: usize = 6;
/// Of the allergies, and of each kind of row for a profile.
const ALWAYS: usize = 64;

/// What rows are gathered for, and for how many lines.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// It has the allergies too, whatever the question.
    Memorandum(usize),
    Search(usize),
}

/// Takes in hand the indexed rows that may bear on `question`, as many as are `wanted` if there are that many, and
/// tells the question how rare its signs are.
pub(crate) fn gather(
    rows: &mut Rows,
    cells: &dyn Cells,
    hand: &mut Hand,
    question: &mut Question,
    wanted: Wanted,
    analyzer: &Analyzer,
) {
    if question.cue.query.wants_profile {
        rows.take_newest(cells, hand, &[Term::PROFILE, Term::FACTS, Term::ROW], ALWAYS);
    }
    let ways: Vec<_> = question.signs.iter().map(|sign| sign.terms(analyzer)).collect();
    let (wanted, always) = match wanted {
        Wanted::Memorandum(lines) => (lines, Some(Term::CRITICAL)),
        Wanted::Search(lines) => (lines, None),
    };
    let terms: Vec<Term> = ways.iter().flatten().flatten().copied().chain(always).collect();
    let (count, found) = (rows.count, rows.find(cells, &terms));
    let mut found = found.as_slice();
    let parts = question.cue.query.parts.len().max(1);
    let mut scores = vec![Scores::default(); parts];
    for (sign, ways) in question.signs.iter_mut().zip(&ways) {
        let ways: SmallVec<[_; 2]> = ways.iter().filter_map(|terms| found.split_off(..terms.len())).collect();
        let having: [_; SEGMENTS] = std::array::from_fn(|segment| in_any(ways.iter().map(|it| in_all(it, segment))));
        sign.indexed = having.iter().map(|rows| rows.len() as u32).sum();
        let worth = sign.worth(count, 0);
        for (_, scores) in (0..).zip(&mut scores).filter(|(part, _)| sign.part.is_none_or(|own| own == *part)) {
            having.iter().for_each(|rows| scores.add(rows, worth));
        }
    }
    let shortlists: Vec<_> = scores.iter().map(|it| it.best(SHORTLIST.max(wanted.saturating_mul(2)))).collect();
    let critical: Vec<RowId> = found.iter().flatten().copied().flatten().rev().take(ALWAYS).copied().collect();
    rows.take(cells, hand, shortlists.iter().flatten().copied().chain(critical));

    // What goes with the best rows: their threads, and the messages that changed them.
    let firsts = shortlists.iter().filter_map(|list| list.first());
    let threads: Vec<RowId> = firsts.flat_map(|&row| row.saturating_sub(1)..=row + THREAD_TURNS).collect();
    // Few of these rows are in the cache, and in a loop of their own they are fetched side by side.
    let facts: Vec<_> = shortlists.iter().flatten().filter_map(|&row| Some(&*rows.get(row)?.facts)).collect();
    let changes: Vec<Term> =
        facts.into_iter().flatten().filter_map(|entry| entry.overtaken().map(Term::change)).collect();
    let changes = rows.find(cells, &changes).as_flattened().concat();
    rows.take(cells, hand, threads.into_iter().chain(changes));

    let hits = shortlists.iter().enumerate().filter_map(|(part, list)| Some((part, rows.get(*list.first()?)?)));
    let leads = hits.flat_map(|(part, row)| {
        question.leads(part, &row.folded(), analyzer).into_iter().map(move |lead| (part, lead))
    });
    // The two ends of a name are enough to find it.
    let ends = |(part, lead): (usize, crate::Str)| {
        let mut terms = Term::of_word(&lead);
        if terms.len() > 2 {
            terms.drain(1..terms.len() - 1);
        }
        (part, terms)
    };
    let leads: Vec<_> = leads.map(ends).collect();
    let terms: Vec<Term> = leads.iter().flat_map(|(_, ends)| ends).copied().collect();
    let found = rows.find(cells, &terms);
    let mut found = found.as_slice();
    let led_to = leads.iter().flat_map(|(part, ends)| {
        let ends = found.split_off(..ends.len()).unwrap_or_default();
        scores[*part].best_among(&std::array::from_fn::<_, SEGMENTS, _>(|segment| in_all(ends, segment)), LED_TO)
    });
    let led_to: Vec<RowId> = led_to.collect();
    rows.take(cells, hand, led_to);
}

/// The rows of one segment that have every one of these terms.
fn in_all<'a>(terms: &[Postings<'a>], segment: usize) -> Cow<'a, [RowId]> {
    // No branch depends on the rows, since none could be predicted.
    let both = |one: Cow<[RowId]>, list: Cow<[RowId]>| {
        let mut kept = vec![0; one.len().min(list.len())];
        let (mut count, mut at, mut other_at) = (0, 0, 0);
        while let (Some(&row), Some(&other)) = (one.get(at), list.get(other_at)) {
            kept[count] = row;
            count += usize::from(row == other);
            at += usize::from(row <= other);
            other_at += usize::from(other <= row);
        }
        kept.truncate(count);
        kept.into()
    };
    terms.iter().map(|postings| postings[segment].into()).reduce(both).unwrap_or_default()
}

/// The rows that are in any of these sorted lists, in order.
fn in_any<'a>(lists: impl Iterator<Item = Cow<'a, [RowId]>>) -> Cow<'a, [RowId]> {
    let either = |one: Cow<[RowId]>, other: Cow<[RowId]>| {
        let mut all = [one, other].concat();
        // A stable sort finds the two runs, and merges them.
        all.sort();
        all.dedup();
        all.into()
    };
    lists.filter(|list| !list.is_empty()).reduce(either).unwrap_or_default()
}
