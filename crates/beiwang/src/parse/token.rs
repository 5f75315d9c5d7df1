//! The units that grammar works on.

use std::ops::Range;

use super::Found;
use crate::EntityKind;
use crate::lexicon::{Class, Hits, Word};

/// A coarse part of speech. For a dictionary word it is jieba's one tag, whatever the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pos {
    Noun,
    /// jieba's `nr`, which also marks many ordinary words.
    PersonTag,
    PlaceTag,
    OrgTag,
    Verb,
    /// A verb that also serves as a noun.
    VerbNoun,
    Adjective,
    Adverb,
    Pronoun,
    Preposition,
    Conjunction,
    Particle,
    Numeral,
    Measure,
    TimeWord,
    Locative,
    Idiom,
    /// Latin letters or digits.
    Latin,
    /// A Han character or a fragment that the dictionary says nothing useful of.
    Unknown,
    Space,
    /// Punctuation, a symbol or an emoji.
    Mark,
    /// A dropped identifier.
    Mask,
    /// An entity, with its index among the message's entities.
    Entity(EntityKind, u32),
    /// Words in quotation or title marks, the marks included.
    Quote,
    /// A code block or an echoed memorandum: not the user's own words.
    Foreign,
}

impl Pos {
    #[inline]
    pub fn of_tag(tag: &str) -> Self {
        match tag.as_bytes() {
            [b'n', b'r', ..] => Self::PersonTag,
            b"ns" => Self::PlaceTag,
            b"nt" => Self::OrgTag,
            [b'n' | b'j' | b's', ..] | b"an" => Self::Noun,
            b"vn" => Self::VerbNoun,
            [b'v', ..] => Self::Verb,
            [b'a' | b'b', ..] | b"z" => Self::Adjective,
            [b'd', ..] => Self::Adverb,
            [b'r', ..] => Self::Pronoun,
            b"p" => Self::Preposition,
            b"c" => Self::Conjunction,
            [b'u' | b'y' | b'o', ..] | b"e" => Self::Particle,
            [b'm', ..] => Self::Numeral,
            b"q" => Self::Measure,
            b"t" => Self::TimeWord,
            b"f" => Self::Locative,
            b"i" | b"l" => Self::Idiom,
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'l> {
    pub start: usize,
    pub end: usize,
    pub pos: Pos,
    /// The lexicon's entry for exactly these characters.
    pub word: Option<&'l Word>,
}

impl<'l> Token<'l> {
    pub fn new(range: Range<usize>, pos: Pos, hits: &Hits<'l>) -> Self {
        Self { start: range.start, end: range.end, pos, word: hits.exact(range.start, range.end) }
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn len(&self) -> usize {
        self.end - self.start
    }

    #[inline]
    pub fn is(&self, class: Class) -> bool {
        self.word.is_some_and(|word| word.is(class))
    }

    pub fn value(&self, class: Class) -> Option<&'l str> {
        self.word?.value(class)
    }

    pub fn kind(&self) -> Option<EntityKind> {
        match self.pos {
            Pos::Entity(kind, _) => Some(kind),
            _ => None,
        }
    }
}

/// Each entity as the stretch of one token.
pub(crate) fn stretches(entities: &[Found]) -> impl Iterator<Item = (Range<usize>, Pos)> {
    let stretch = |(index, found): (usize, &Found)| (found.range.clone(), Pos::Entity(found.entity.kind, index as u32));
    entities.iter().enumerate().map(stretch)
}

/// Makes each stretch one token. They are in order and do not overlap; a word that one cuts into
/// leaves its remainder as a fragment.
pub(crate) fn overlay<'l>(
    tokens: &[Token<'l>],
    stretches: impl Iterator<Item = (Range<usize>, Pos)>,
    hits: &Hits<'l>,
) -> Vec<Token<'l>> {
    let mut result = Vec::with_capacity(tokens.len() + 2);
    let mut stretches = stretches.peekable();
    let mut at = 0;
    for token in tokens {
        while at < token.end {
            let limit = stretches.peek().map_or(token.end, |(range, _)| range.start.min(token.end));
            let next = match stretches.next_if(|(range, _)| range.start <= at) {
                Some((range, pos)) => Token::new(range, pos, hits),
                None if (at..limit) == token.range() => *token,
                None => Token::new(at..limit, Pos::Unknown, hits),
            };
            at = next.end;
            result.push(next);
        }
    }
    result
}
