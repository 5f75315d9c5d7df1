//! Words that weaken an order. `lint` reports them, and our own lines leave them out.

use std::ops::Range;

use super::wording::Wording;
use crate::extract::Analyzer;
use crate::extract::check::FIXED_TIME;
use crate::lexicon::Hit;
use crate::text::fold_char;
use crate::{Result, Span, Str};

/// No harmless phrase starts further than this before the weak word in it.
const HARMLESS_REACH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weakness {
    /// 请, 务必.
    Plea,
    /// 因为, 以便.
    Reason,
}

impl Analyzer {
    /// The weak words of `text`, outside quotations.
    pub(crate) fn weak_words(&self, text: &str) -> Result<Vec<(Weakness, Str, Span)>> {
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, self.place(FIXED_TIME.parse()?)?);
        let words = self.instructions.wording(&parsed).weak_words(0..parsed.text.len());
        Ok(words.map(|(kind, word)| (kind, parsed.text.said(word.clone()).into(), parsed.text.span(word))).collect())
    }
}

impl<'a> Wording<'a> {
    pub fn weak_words(self, mut range: Range<usize>) -> impl Iterator<Item = (Weakness, Range<usize>)> + use<'a> {
        std::iter::from_fn(move || {
            let hits = self.cued.parsed.hits.within(range.clone()).iter().filter(|hit| hit.end <= range.end);
            let (kind, word) = hits.filter_map(|hit| Some((self.weakness(hit)?, hit.start..hit.end))).next()?;
            range.start = word.end;
            Some((kind, word))
        })
    }

    fn weakness(&self, hit: &Hit) -> Option<Weakness> {
        let kinds = [(self.classes.lint_weak, Weakness::Plea), (self.classes.lint_reason, Weakness::Reason)];
        let (_, kind) = kinds.into_iter().find(|&(class, _)| hit.word.is(class))?;
        let mut near = self.cued.parsed.hits.within(hit.start.saturating_sub(HARMLESS_REACH)..hit.start + 1).iter();
        let is_harmless = near.any(|phrase| phrase.end >= hit.end && phrase.word.is(self.classes.lint_harmless));
        (self.cued.is_whole(hit) && !is_harmless).then_some(kind)
    }

    /// The words of `range` on one line, without the weak ones.
    pub fn firm(self, range: Range<usize>) -> Str {
        let text = self.cued.parsed.text;
        let (mut words, mut at) = (Str::default(), range.start);
        for weak in self.weak_words(range.clone()).map(|(_, word)| word).chain(std::iter::once(range.end..range.end)) {
            for c in text.said(at..weak.start).chars().filter(|&c| fold_char(c).is_some()) {
                if !(c.is_whitespace() || c.is_control()) {
                    words.push(c);
                } else if !words.is_empty() && !words.ends_with(' ') {
                    words.push(' ');
                }
            }
            at = weak.end;
        }
        words.trim_end().into()
    }
}
