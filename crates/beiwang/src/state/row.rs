//! One sentence as it is kept: its words, and the facts that were read from it.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::gist::Gists;
use super::stored::{self, is_default};
use super::{Origin, Stamp, Tag};
use crate::model::{Change, SPEAKER};
use crate::time::Now;
use crate::{Fact, Span};

/// Numbers the rows of one user, in the order in which they were written.
pub(crate) type RowId = u32;

/// When something was said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Moment {
    /// Unix seconds.
    pub at: i64,
    /// Seconds east of UTC, which say on what day that was.
    pub offset: i32,
    /// Whether `at` is only when it was read, from a history with no times.
    #[serde(skip_serializing_if = "is_default")]
    pub undated: bool,
}

impl Moment {
    pub fn of(now: Now) -> Self {
        let ahead = Offset::UTC.to_datetime(now.instant).duration_until(now.local);
        Self { at: now.instant.as_second(), offset: ahead.as_secs() as i32, undated: false }
    }

    fn zoned(self) -> Option<(Timestamp, Offset)> {
        Timestamp::from_second(self.at).ok().zip(Offset::from_seconds(self.offset).ok()).filter(|_| !self.undated)
    }

    pub fn now(self) -> Option<Now> {
        let (instant, offset) = Self { undated: false, ..self }.zoned()?;
        Some(Now { instant, local: offset.to_datetime(instant) })
    }

    pub fn day(self) -> Option<Date> {
        self.zoned().map(|(instant, offset)| offset.to_datetime(instant).date())
    }

    pub fn rfc3339(self) -> Option<String> {
        self.zoned().map(|(instant, offset)| instant.display_with_offset(offset).to_string())
    }

    /// The Unix time of a local time that was named at this moment.
    pub fn place(self, local: DateTime) -> Option<i64> {
        Some(Offset::from_seconds(self.offset).ok()?.to_timestamp(local).ok()?.as_second())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Row {
    pub said: Moment,
    /// The session that it was said in.
    pub source: Tag,
    pub turn: u32,
    pub born: Stamp,
    #[serde(rename = "role")]
    pub origin: Origin,
    /// Whether someone asked for it to be remembered.
    #[serde(skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// Who said it, in a group.
    #[serde(skip_serializing_if = "is_default")]
    pub speaker: Option<Box<str>>,
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<Quote>,
    #[serde(skip_serializing_if = "is_default")]
    pub facts: Vec<Entry>,
    #[serde(skip)]
    pub gists: Gists,
}

/// The words of a note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Quote {
    pub text: Box<str>,
    /// The byte at which each clause ends.
    pub ends: SmallVec<[u16; 8]>,
    pub span: Span,
    /// The first and the last day that it names.
    #[serde(skip_serializing_if = "is_default")]
    pub days: Option<[Date; 2]>,
    /// Whether it goes on from the message before.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: bool,
    /// Whether it tells of a change.
    #[serde(skip_serializing_if = "is_default")]
    pub turns: bool,
    /// The stamp of the message that said the same again, or zero.
    #[serde(skip_serializing_if = "is_default")]
    pub ended: Stamp,
}

/// A fact, with the time in which it held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    #[serde(with = "stored::fact")]
    pub fact: Fact,
    /// The first clause of the note that states it, and the one after the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clauses: [u16; 2],
    /// The session that it ends with. A lasting fact has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub holder: Option<Tag>,
    pub count: u16,
    /// The Unix time at which it was first said, if it has been said again since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: Option<i64>,
    pub born: Stamp,
    /// Its last mention: a turn of its holder, or else a turn of the user.
    pub mentioned: u32,
    /// The Unix time at which a plan has passed, or a passing state is stale.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub end: Option<Box<End>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct End {
    pub stamp: Stamp,
    pub at: i64,
    pub fate: Fate,
}

/// Why a fact is no longer live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    /// It held, and then things changed. It is history, and so is its clause.
    Changed,
    /// A later message may have changed it. Its clause stays, as what was said on that day.
    Doubted,
    /// It was a slip, and never held.
    Withdrawn,
    /// A later entry says the same.
    Repeated,
    /// It lapsed or was evicted, which says nothing of its truth.
    Dropped,
}

/// What makes two facts the same one, so that the later repeats or replaces the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key<'a> {
    pub item: &'a str,
    pub slot: &'a str,
    pub subject: &'a str,
    /// 不需要修改预约 stands beside the booking, not in its place.
    pub declined: bool,
    /// So does 不想吃药了 beside the medication.
    pub aside: bool,
}

impl<'a> Key<'a> {
    pub fn of(fact: &'a Fact) -> Self {
        let declined = fact.negated && fact.change != Change::States;
        Self { item: &fact.item, slot: &fact.slot, subject: &fact.subject, declined, aside: fact.traits.aside }
    }
}

impl Entry {
    pub fn is_live(&self) -> bool {
        self.end.is_none()
    }

    pub fn ended(&self) -> Stamp {
        self.end.as_ref().map_or(0, |end| end.stamp)
    }

    pub fn fate(&self) -> Option<Fate> {
        self.end.as_ref().map(|end| end.fate)
    }

    /// The stamp of the message that changed it, or may have.
    pub fn overtaken(&self) -> Option<Stamp> {
        self.end
            .as_ref()
            .filter(|end| matches!(end.fate, Fate::Changed | Fate::Doubted | Fate::Withdrawn))
            .map(|end| end.stamp)
    }

    /// Whether recall must always carry it: an allergy, but not the news that there is none.
    pub fn is_critical(&self) -> bool {
        self.fact.traits.critical && !self.fact.negated
    }

    pub fn clauses(&self) -> Range<usize> {
        self.clauses[0].into()..self.clauses[1].into()
    }
}

impl Quote {
    pub fn clauses(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| self.text.get(start.into()..end.into()).unwrap_or_default())
    }
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.note.is_none() && self.facts.is_empty()
    }

    /// The clauses of its note that gave no fact.
    pub fn unread_clauses(&self) -> impl Iterator<Item = &str> {
        let is_read = |number| self.facts.iter().any(|entry| entry.clauses().contains(&number));
        let clauses = self.note.iter().flat_map(Quote::clauses).enumerate();
        clauses.filter_map(move |(number, clause)| (!is_read(number)).then_some(clause))
    }

    /// Whether its note tells of a change.
    pub fn turns(&self) -> bool {
        self.note.as_ref().is_some_and(|note| note.turns)
    }

    /// Its note, unless a later one says the same.
    pub fn live_note(&self) -> Option<&Quote> {
        self.note.as_ref().filter(|note| note.ended == 0)
    }

    /// Takes out the clauses that `doomed` picks by their number, and says whether there were any.
    pub fn cut(&mut self, doomed: impl Fn(usize) -> bool) -> bool {
        let Some(note) = self.note.as_mut().filter(|note| (0..note.ends.len()).any(&doomed)) else { return false };
        let (mut text, mut ends) = (String::new(), SmallVec::new());
        for (_, clause) in note.clauses().enumerate().filter(|&(number, _)| !doomed(number)) {
            text.push_str(clause);
            ends.push(text.len() as u16);
        }
        for entry in &mut self.facts {
            entry.clauses = entry.clauses.map(|edge| (0..edge.into()).filter(|&number| !doomed(number)).count() as u16);
        }
        text.truncate(text.trim_end_matches(['，', ',', '、', '；', ';', ' ']).len());
        ends.last_mut().into_iter().for_each(|end| *end = text.len() as u16);
        // The days may have come from what was cut.
        let note = Quote { text: text.into(), ends, days: None, ..*note };
        self.note = Some(note).filter(|note| !note.text.is_empty());
        true
    }

    /// As [`Self::cut`]. A clause that leaves its subject to one that goes would be read as the user's, so it goes too.
    pub fn cut_with_followers(&mut self, doomed: impl Fn(usize) -> bool) -> bool {
        let speaker = self.speaker.as_deref().unwrap_or(SPEAKER);
        let is_own = |number| self.facts.iter().any(|it| it.fact.subject == speaker && it.clauses().contains(&number));
        let mut follows = false;
        let clauses = self.note.iter().flat_map(Quote::clauses).enumerate().map(|(number, clause)| {
            follows = doomed(number) || follows && !clause.contains('我') && !is_own(number);
            follows
        });
        let cut: Vec<bool> = clauses.collect();
        self.cut(|number| cut.get(number) == Some(&true))
    }

    pub fn add(&mut self, entry: Entry) {
        self.facts.reserve_exact(1);
        self.facts.push(entry);
    }

    /// Drops the note, and keeps the facts.
    pub fn drop_note(&mut self) {
        self.note = None;
        self.facts.iter_mut().for_each(|entry| entry.clauses = [0, 0]);
    }
}
