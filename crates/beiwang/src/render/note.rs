//! The words that a note has from us: dates in place of 明天 and 下周, and the mark of a gap.

use std::fmt;

use jiff::civil::Date;

/// Stands between two clauses where others were left out.
pub(crate) const GAP: &str = "…";
/// Between figures that stood apart, as on separate lines. A space would join them into one number.
pub(crate) const PAUSE: &str = "，";

/// Opens a note that leans on an earlier message. It claims only what the talk was about.
pub(crate) fn speaking_of(whom: &str) -> String {
    format!("（说到{whom}）")
}

/// Whether a note opens with whom it is about, or with the question that it answers.
pub(crate) fn leans_on_the_talk(note: &str) -> bool {
    note.starts_with("（说到") || note.starts_with("（问：")
}

/// A stretch of the calendar, as exactly as its words gave it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dated {
    Day(Date),
    /// This day and the next.
    TwoDays(Date),
    /// The week that starts on this day.
    Week(Date),
    Month(Date),
    Year(Date),
}

impl Dated {
    /// Its words after `earlier`. A day does not repeat the year that was last written.
    pub fn after(self, earlier: &str) -> String {
        let words = self.to_string();
        let (year, rest) = words.split_at(words.find('年').map_or(0, |at| at + '年'.len_utf8()));
        let is_known = earlier.rfind('年').is_some_and(|at| earlier[..at + '年'.len_utf8()].ends_with(year));
        if is_known && matches!(self, Self::Day(_)) { rest.to_owned() } else { words }
    }
}

impl fmt::Display for Dated {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Day(day) => write!(out, "{}{}日", Self::Month(day), day.day()),
            Self::TwoDays(first) => match first.tomorrow() {
                Ok(next) if next.day() > 1 => write!(out, "{}至{}日", Self::Day(first), next.day()),
                next => write!(out, "{}至{}", Self::Day(first), Self::Day(next.unwrap_or(first))),
            },
            Self::Week(monday) => write!(out, "{}那周", Self::Day(monday)),
            Self::Month(day) => write!(out, "{}年{}月", day.year(), day.month()),
            Self::Year(day) => write!(out, "{}年", day.year()),
        }
    }
}
