//! Cuts a message into clauses, and gives each its mood.

use std::ops::Range;

use super::token::{Pos, Token};
use crate::Result;
use crate::lexicon::Lexicon;
use crate::text::Text;

/// Whether a clause commits its speaker to anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    /// A statement or an order.
    Plain,
    Question,
    /// A condition or a supposition, or what follows from one.
    Hypothetical,
    /// What others say.
    Hearsay,
}

/// The words between two pauses. It is never empty, and holds no clause punctuation.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub tokens: Range<usize>,
    pub chars: Range<usize>,
    /// The folded mark that ends it: a space for a pause, NUL at the end of the message.
    pub closer: char,
    /// Clauses of one sentence share this number.
    pub sentence: usize,
    pub mood: Mood,
}

#[derive(Debug)]
pub(super) struct Clauses {}

impl Clauses {
    pub fn load(_lexicon: &Lexicon) -> Result<Self> {
        Ok(Self {})
    }

    pub fn split(&self, text: &Text, tokens: &[Token]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        let (mut first, mut sentence) = (0, 0);
        for index in 0..=tokens.len() {
            let Some(closer) = tokens.get(index).map_or(Some('\0'), |token| pause(text, token)) else {
                continue;
            };
            let mut range = first..index;
            while !range.is_empty() && tokens[range.start].pos == Pos::Space {
                range.start += 1;
            }
            while !range.is_empty() && tokens[range.end - 1].pos == Pos::Space {
                range.end -= 1;
            }
            if !range.is_empty() {
                let chars = tokens[range.start].start..tokens[range.end - 1].end;
                let mood = if closer == '?' { Mood::Question } else { Mood::Plain };
                clauses.push(Clause { tokens: range, chars, closer, sentence, mood });
            }
            sentence += usize::from(matches!(closer, '。' | '.' | '!' | '?' | ';' | '\n'));
            first = index + 1;
        }
        clauses
    }
}

/// The mark, if `token` ends a clause.
fn pause(text: &Text, token: &Token) -> Option<char> {
    let latin = |c: char| c.is_ascii_alphanumeric();
    let (before, after) = (text.char_before(token.start), text.char_at(token.end));
    match (token.pos, text.char_at(token.start)) {
        (Pos::Foreign, _) => Some('\n'),
        // People who space their Latin words and numbers do not mean a pause by it.
        (Pos::Space, _) => (!before.is_ascii_graphic() && !after.is_ascii_graphic()).then_some(' '),
        (Pos::Mark, '.' | ':') if latin(before) && latin(after) => None,
        (Pos::Mark, c @ (',' | '。' | '.' | '!' | '?' | ';' | ':' | '\n' | '…' | '~')) => Some(c),
        (Pos::Mark, c) if c >= '\u{2600}' && !('\u{3000}'..='\u{303f}').contains(&c) => Some(' '),
        _ => None,
    }
}
