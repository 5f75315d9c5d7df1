//! Keeps the user's sentences as they were typed.

use crate::Note;
use crate::parse::{Clause, Parsed};

/// Every sentence, whatever its voice.
pub(super) fn all(parsed: &Parsed) -> Vec<Note> {
    parsed.clauses.chunk_by(|a, b| a.sentence == b.sentence).map(|clauses| write(parsed, clauses)).collect()
}

fn write(parsed: &Parsed, clauses: &[Clause]) -> Note {
    let (mut text, mut ends) = (String::new(), Vec::new());
    for (index, clause) in clauses.iter().enumerate() {
        let end = clauses.get(index + 1).map_or(clause.chars.end, |next| next.chars.start);
        text.push_str(parsed.text.said(clause.chars.start..end));
        ends.push((text.len() as u32, parsed.text.span(clause.chars.clone())));
    }
    let span = parsed.text.span(clauses[0].chars.start..clauses[clauses.len() - 1].chars.end);
    Note { text: text.into(), span, clauses: ends, ..Note::default() }
}
