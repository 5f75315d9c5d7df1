//! Keeps the sentences in which the user tells something, in their own words.

mod dates;
mod piece;
#[cfg(test)]
mod tests;
mod wording;
mod write;

use std::ops::Range;

use jiff::civil::Date;

use super::Analyzer;
use super::answer::Answer;
use super::explain::Skipped;
use crate::lexicon::classes;
use crate::model::Context;
use crate::parse::Parsed;
use crate::parse::voice::Voices;
use crate::time::Now;
use crate::{Analysis, Fact, Forget, Note, Span};
use dates::Calendar;
use piece::Part;
pub(super) use wording::Wording;

classes! {
    pub(super) struct Classes {
        answer_pet, correction, cycle, day_pair, day_part, kin, near_day, near_year, note_adding, note_advice,
        note_anaphor, note_at_last, note_bystander, note_change, note_change_end, note_consulting, note_courtesy,
        note_defining, note_errand, note_escort, note_filler, note_guess, note_inquiry, note_instead, note_label,
        note_lacking, note_oneself, note_pivot, note_plural, note_probe, note_recovered, note_request, note_sake,
        note_seeking, note_setting, note_shift, note_soft_ending, note_someone, note_tag, note_title, note_topic,
        note_treating, note_unwell, note_weekday, note_why, note_wondering, pronoun_for, relation, second_thought, slip,
    }
}

/// What the earlier stages made of a message.
pub(super) struct Read<'a> {
    pub parsed: &'a Parsed<'a>,
    pub voices: &'a Voices<'a>,
    /// The characters of its instructions and of its request to forget.
    pub claimed: &'a [Range<usize>],
    pub forget: Option<&'a Forget>,
    pub facts: &'a [Fact],
    /// Where it tells of a change.
    pub changes: &'a [Span],
    pub answer: &'a Answer,
    pub context: &'a Context,
    pub today: Date,
}

impl<'a> Read<'a> {
    pub fn notes(&self, is: &'a Classes) -> Vec<Note> {
        write::notes(&piece::pieces(self, is), self, &Calendar { parsed: self.parsed, is, today: self.today })
    }
}

impl Analyzer {
    /// The words of a message that are in none of its notes, each with the reason.
    pub(super) fn unquoted(&self, parsed: &Parsed, analysis: &Analysis, now: Now) -> Vec<Skipped> {
        let (voices, claimed) = (&Voices::read(parsed, &Context::default()), &self.orders_alone(parsed).claimed);
        let (forget, facts) = (analysis.forget.as_ref(), &analysis.facts);
        let read = Read {
            parsed,
            voices,
            claimed,
            forget,
            facts,
            changes: &[],
            answer: &Answer::default(),
            context: &Context::default(),
            today: now.local.date(),
        };
        let skipped = |piece: piece::Piece| {
            let (chars, reason) = (piece.words.chars(), piece.part.reason());
            let rule = voices.rule_at(chars.start).filter(|_| matches!(piece.part, Part::Other(_)));
            let reason = rule.map_or_else(|| reason.to_owned(), |rule| format!("{reason} ({rule})"));
            Skipped { text: parsed.text.said(chars).to_owned(), reason }
        };
        piece::pieces(&read, &self.notes).into_iter().filter(|piece| !piece.kept).map(skipped).collect()
    }
}

/// Every sentence, whatever its voice.
pub(super) fn all(parsed: &Parsed, is: &Classes, today: Date) -> Vec<Note> {
    let read = Read {
        parsed,
        voices: &Voices::default(),
        claimed: &[],
        forget: None,
        facts: &[],
        changes: &[],
        answer: &Answer::default(),
        context: &Context::default(),
        today,
    };
    write::notes(&piece::all(&read, is), &read, &Calendar { parsed, is, today })
}

/// `words` as typed, but with their dates.
pub(super) fn dated(words: &Wording, today: Date) -> String {
    let mut out = String::new();
    write::copy(words, &Calendar { parsed: words.parsed, is: words.is, today }, &mut out);
    out
}
