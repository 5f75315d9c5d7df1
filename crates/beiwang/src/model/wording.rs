//! How a fact is put into words, with places left for its parts.

use serde::{Deserialize, Serialize};

use crate::Str;

const OPENING_END: char = '\u{1}';
const OBJECT: char = '\u{2}';
const FIRST_VALUE: u8 = 0x10;
const MAX_VALUES: usize = 16;

/// The fixed words of a line. Control characters mark the places, so none is taken from a message.
///
/// `Wording::about("用户").words("的预算是").object()` reads 用户的预算是八千.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Wording(Str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Words(&'a str),
    /// The object, as it was said.
    Object,
    /// The value with this index, in words that will mean the same tomorrow.
    Value(usize),
}

impl Wording {
    /// Starts a line with the words that name its subject: 用户, 用户的妈妈, 张三.
    pub fn about(opening: &str) -> Self {
        let mut wording = Self::default().words(opening);
        wording.0.push(OPENING_END);
        wording
    }

    pub fn words(mut self, words: &str) -> Self {
        self.push(Piece::Words(words));
        self
    }

    pub fn object(mut self) -> Self {
        self.push(Piece::Object);
        self
    }

    pub fn value(mut self, index: usize) -> Self {
        self.push(Piece::Value(index));
        self
    }

    pub fn push(&mut self, piece: Piece) {
        match piece {
            Piece::Words(words) => words.split(|c| c < ' ').for_each(|words| self.0.push_str(words)),
            Piece::Object => self.0.push(OBJECT),
            Piece::Value(index) if index < MAX_VALUES => self.0.push(char::from(FIRST_VALUE + index as u8)),
            // A line with that many values is too long to be shown.
            Piece::Value(_) => {}
        }
    }

    /// The words that name the subject, if the line starts with any.
    pub fn opening(&self) -> &str {
        self.0.split_once(OPENING_END).map_or("", |(opening, _)| opening)
    }

    /// What follows the opening.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let mut rest = self.0.split_once(OPENING_END).map_or(&*self.0, |(_, rest)| rest);
        std::iter::from_fn(move || {
            let (piece, length) = match *rest.as_bytes().first()? {
                mark if mark >= b' ' => {
                    let end = rest.bytes().position(|byte| byte < b' ').unwrap_or(rest.len());
                    (Piece::Words(&rest[..end]), end)
                }
                mark if mark >= FIRST_VALUE => (Piece::Value(usize::from(mark - FIRST_VALUE)), 1),
                _ => (Piece::Object, 1),
            };
            rest = &rest[length..];
            Some(piece)
        })
    }

    pub fn has(&self, piece: Piece) -> bool {
        self.pieces().any(|other| other == piece)
    }

    /// The same line with `new` in the place of its fixed words `old`, if it has those.
    pub fn retyped(&self, old: &str, new: &str) -> Option<Self> {
        let is_plain = !new.contains(|c| c < ' ');
        (is_plain && self.0.contains(old)).then(|| Self(self.0.replacen(old, new, 1).into()))
    }

    /// The same words, said of someone else.
    pub fn with_opening(&self, opening: &str) -> Self {
        let mut wording = Self::about(opening);
        self.pieces().for_each(|piece| wording.push(piece));
        wording
    }
}
