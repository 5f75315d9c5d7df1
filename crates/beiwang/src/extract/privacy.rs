//! What the analyzer knows of identifiers and of sensitive words.

use super::{Analyzer, MAX_MESSAGE_BYTES};
use crate::model::{Asked, Sensitivity};
use crate::parse::Parsed;
use crate::privacy::Redacted;
use crate::render::answer::end_of_asked;
use crate::{Error, ErrorKind, Fact, Note, Pii, Result, Role};

pub(crate) fn check_size(text: &str) -> Result<()> {
    if text.len() > MAX_MESSAGE_BYTES {
        let message = format!("a message of {} bytes is past the limit of 1 MiB", text.len());
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

impl Analyzer {
    /// The first stage alone, for a message that answers no request.
    pub(crate) fn redact<'a>(&'a self, text: &'a str) -> Result<(Redacted<'a>, Vec<Pii>)> {
        self.redact_after(text, Asked::default())
    }

    /// The same for a user's message, while the assistant waits for what it has `asked`.
    pub(crate) fn redact_after<'a>(&'a self, text: &'a str, asked: Asked) -> Result<(Redacted<'a>, Vec<Pii>)> {
        check_size(text)?;
        Ok(self.redactor.redact(&self.lexicon, text, asked))
    }

    /// A note's text with its identifiers masked, if it has any, and the byte to which each clause's end has moved.
    ///
    /// Its clauses were redacted in their message. But words that stood apart there may now stand together, and a word
    /// that excused a number may be gone.
    pub(crate) fn redact_note(&self, note: &str) -> Option<(Box<str>, impl Fn(usize) -> usize + use<>)> {
        // An answer is judged as it was when it was given: after its question, and not in one breath with it.
        let (question, said) = note.split_at(end_of_asked(note));
        let asking = (!question.is_empty()).then(|| self.redactor.redact(&self.lexicon, question, Asked::default()));
        let asked = asking.as_ref().map(|(asking, _)| self.redactor.after_assistant(Asked::default(), asking));
        let (redacted, pii) = self.redactor.redact(&self.lexicon, said, asked.unwrap_or_default());
        let (asking, in_question) = asking.as_ref().map_or(("", &[][..]), |(it, pii)| (it.text().source(), pii));
        let byte = |at| question.len() + said.char_indices().nth(at).map_or(said.len(), |(byte, _)| byte);
        let first = if in_question.is_empty() { byte(pii.first()?.span.start()) } else { 0 };
        let masked = first..byte(pii.iter().map(|it| it.span.end()).max().unwrap_or(0));
        let text = Box::<str>::from([asking, redacted.text().source()].concat());
        let (before, after) = (note.len(), text.len());
        Some((text, move |end: usize| if end <= masked.start { end } else { end.max(masked.end) + after - before }))
    }

    /// As [`Self::redact_note`], for the notes of `message`.
    pub(super) fn redact_notes(&self, message: &Redacted, mut notes: Vec<Note>) -> Vec<Note> {
        let whole = message.text().source().trim_end_matches(['。', '！']);
        for note in notes.iter_mut().filter(|note| *note.text != *whole) {
            if let Some((text, moved)) = self.redact_note(&note.text) {
                note.text = text;
                note.clauses.iter_mut().for_each(|(end, _)| *end = moved(*end as usize) as u32);
            }
        }
        notes
    }

    /// Whether the line of `fact` shows an identifier, as it can by joining a label to its value. 我的工号后天改成4827.
    pub(super) fn shows_an_identifier(&self, fact: &Fact) -> bool {
        !self.redactor.redact(&self.lexicon, fact.text(), Asked::default()).1.is_empty()
    }

    /// What the assistant waits for after `message`. Only the last [`Asked::WINDOW`] messages have a say in it.
    pub(crate) fn asked_after(&self, before: Asked, role: Role, message: &Redacted) -> Asked {
        match role {
            Role::User => self.redactor.after_user(before, message),
            Role::Assistant => self.redactor.after_assistant(before, message),
        }
    }

    /// The sensitive kind of PIPL article 28 that `words` are of, if any.
    pub(crate) fn sensitivity(&self, words: &str) -> Option<Sensitivity> {
        let words = Redacted::again(&self.lexicon, words);
        self.signs.find(words.text(), words.hits(), 0..words.text().len())
    }

    /// Tags each fact whose clauses are sensitive, whichever rule read it.
    pub(super) fn tag_sensitive(&self, parsed: &Parsed, mut facts: Vec<Fact>) -> Vec<Fact> {
        let mut last = (0..0, None);
        for fact in facts.iter_mut().filter(|fact| fact.traits.sensitive.is_none()) {
            let mut range = parsed.text.range(fact.span);
            let first = parsed.clauses.partition_point(|clause| clause.chars.end <= range.start);
            let end = range.end;
            for clause in parsed.clauses[first..].iter().take_while(|clause| clause.chars.start < end) {
                range = range.start.min(clause.chars.start)..range.end.max(clause.chars.end);
            }
            // The items of a long list share a clause, which is read once.
            if last.0 != range {
                last = (range.clone(), self.signs.find(parsed.text, parsed.hits, range));
            }
            // A subject or an object may come from another clause.
            let is_alone = parsed.clauses.len() == 1 || !self.signs.may_show(parsed.hits);
            fact.traits.sensitive =
                last.1.or_else(|| if is_alone { None } else { self.sensitivity(&fact.counted_line(1)) });
        }
        facts
    }
}

#[cfg(test)]
mod tests;
