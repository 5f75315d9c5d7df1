//! A message folded for matching, which remembers where each character came from.
//!
//! Every position inside the engine is an index into [`Text::chars`]. Only [`Text::span`] speaks
//! in the caller's code points.

mod fold;
pub(crate) mod numeral;
mod script;
mod sieve;
mod sketch;

use std::borrow::Cow;
use std::ops::Range;

use crate::Span;
use fold::fold_each;
pub(crate) use fold::{fold, fold_char, push_folded};
pub(crate) use script::{is_alphanumeric, is_han};
pub(crate) use sieve::Sieve;
pub(crate) use sketch::Sketch;

/// Stands in the folded text for one whole identifier.
pub(crate) const MASK: char = '\u{fffc}';

#[derive(Clone, Copy, Debug)]
struct Origin {
    folded_byte: u32,
    source_byte: u32,
    code_point: u32,
}

#[derive(Debug)]
pub(crate) struct Text<'a> {
    source: Cow<'a, str>,
    folded: String,
    chars: Vec<char>,
    /// One for each character, and one for the end.
    origins: Vec<Origin>,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        let Self { mut folded, mut chars, mut origins, .. } = Self::with_capacity(source.into(), source.len());
        // Most characters fold to themselves, and are copied in runs. This is where the run in hand starts.
        let mut run = 0;
        let mut code_point = 0;
        for (byte, typed, c) in fold_each(source) {
            if let Some(c) = c {
                let folded_byte = (folded.len() + byte - run) as u32;
                origins.push(Origin { folded_byte, source_byte: byte as u32, code_point });
                chars.push(c);
            }
            if c != Some(typed) {
                folded.push_str(&source[run..byte]);
                c.into_iter().for_each(|c| folded.push(c));
                run = byte + typed.len_utf8();
            }
            code_point += 1;
        }
        folded.push_str(&source[run..]);
        let mut text = Self { source: source.into(), folded, chars, origins };
        text.mark(source.len(), code_point);
        text
    }

    fn with_capacity(source: Cow<'a, str>, bytes: usize) -> Self {
        let chars = bytes / 2 + 4;
        Self {
            source,
            folded: String::with_capacity(bytes),
            chars: Vec::with_capacity(chars),
            origins: Vec::with_capacity(chars),
        }
    }

    fn mark(&mut self, source_byte: usize, code_point: u32) {
        self.origins.push(Origin {
            folded_byte: self.folded.len() as u32,
            source_byte: source_byte as u32,
            code_point,
        });
    }

    fn push(&mut self, c: char, source_byte: usize, code_point: u32) {
        self.mark(source_byte, code_point);
        self.folded.push(c);
        self.chars.push(c);
    }

    /// A copy in which each range is one [`MASK`], and reads as its placeholder.
    ///
    /// The ranges are in order and do not overlap. The copy holds nothing of what they covered.
    pub fn masked<'p>(&self, holes: impl IntoIterator<Item = (Range<usize>, &'p str)>) -> Text<'static> {
        let mut copy = Text::with_capacity("".into(), self.source.len());
        let mut source = self.source[..self.origins[0].source_byte as usize].to_owned();
        let mut holes = holes.into_iter().peekable();
        let mut at = 0;
        while at < self.len() {
            let (c, said, end) = match holes.next_if(|(hole, _)| hole.start == at) {
                Some((hole, placeholder)) => (MASK, placeholder, hole.end),
                None => (self.chars[at], self.said(at..at + 1), at + 1),
            };
            copy.push(c, source.len(), self.origins[at].code_point);
            source.push_str(said);
            at = end;
        }
        copy.mark(source.len(), self.origins[at].code_point);
        copy.source = source.into();
        copy
    }

    pub fn len(&self) -> usize {
        self.chars.len()
    }

    pub fn chars(&self) -> &[char] {
        &self.chars
    }

    /// The folded character at `at`, or NUL past the end.
    #[inline]
    pub fn char_at(&self, at: usize) -> char {
        self.chars.get(at).copied().unwrap_or('\0')
    }

    /// The folded character before `at`, or NUL at the start.
    #[inline]
    pub fn char_before(&self, at: usize) -> char {
        self.char_at(at.wrapping_sub(1))
    }

    #[inline]
    pub fn folded(&self, range: Range<usize>) -> &str {
        &self.folded[self.origins[range.start].folded_byte as usize..self.origins[range.end].folded_byte as usize]
    }

    /// The user's own words.
    #[inline]
    pub fn said(&self, range: Range<usize>) -> &str {
        &self.source[self.origins[range.start].source_byte as usize..self.origins[range.end].source_byte as usize]
    }

    /// The whole message as typed, with any placeholders.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The characters that `span` covers.
    pub fn range(&self, span: Span) -> Range<usize> {
        let at =
            |code_point| self.origins[..self.len()].partition_point(|origin| (origin.code_point as usize) < code_point);
        at(span.start())..at(span.end())
    }

    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.origins[range.start].code_point, self.origins[range.end].code_point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_the_callers_code_points() {
        let text = Text::new("😂\u{200b}張三");
        assert_eq!((text.folded(1..3), text.said(1..3)), ("张三", "張三"));
        assert_eq!(text.span(1..3), Span::new(2, 4));
    }

    #[test]
    fn a_masked_copy_keeps_spans_and_loses_the_identifier() {
        let text = Text::new("打１２３給我").masked([(1..4, "[号码]")]);
        assert_eq!(text.source(), "打[号码]給我");
        assert_eq!(text.chars(), ['打', MASK, '给', '我']);
        assert_eq!((text.said(2..4), text.span(2..4)), ("給我", Span::new(4, 6)));
    }
}
