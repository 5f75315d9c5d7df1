//! E-mail addresses, also when spaced or spelt out, and the password in a URL.

use std::ops::Range;

use once_cell::sync::Lazy;
use regex::Regex;

use super::Find;
use super::detector::Detector;
use crate::PiiKind;

const LONGEST_NAME: usize = 64;
const MOST_LABELS: usize = 8;

fn in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-' | '+' | '%')
}

impl Detector<'_> {
    /// The password of `scheme://user:password@host`, where the scheme ends at `end`.
    pub(super) fn url_password(&self, end: usize) -> Option<Find> {
        static LOGIN: Lazy<Regex> =
            Lazy::new(|| Regex::new("^://[!-~&&[^/:]]{0,64}:([!-~&&[^/]]{1,128})@").expect("the pattern is valid"));
        (self.text.char_at(end) == ':').then_some(())?;
        // The match is ASCII, so its bytes are its characters.
        let password = LOGIN.captures(self.text.folded(end..self.text.len()))?.get(1)?;
        Some(Find { range: end + password.start()..end + password.end(), kind: PiiKind::Password })
    }

    /// The address whose name ends with `word`.
    pub(super) fn email(&self, word: Range<usize>) -> Option<Find> {
        let name_end = word.end
            + self.text.chars()[word.end..].iter().take(2).take_while(|c| matches!(c, '_' | '-' | '.')).count();
        let sign = self.past_space(name_end);
        let (after, sure) = match self.text.char_at(sign) {
            '@' | '﹫' => (sign + 1, true),
            _ => match self.hits.longest(sign, self.is.email_at) {
                Some(hit) => (hit.end, true),
                None => (self.hits.longest(sign, self.is.email_at_loose)?.end, false),
            },
        };
        let start = self.skip_back(word.start, LONGEST_NAME, in_name);
        let host = self.past_space(after);
        let (first, end, spelt) = self.domain(host);
        let provider = self.hits.exact(host, first).is_some_and(|word| word.is(self.is.email_provider));
        let real = if end > first { sure || provider || spelt } else { sure && provider };
        real.then_some(Find { range: start..end, kind: PiiKind::Email })
    }

    /// The end of the first label at `at`, the end of the last one that could end a domain, and
    /// whether a dot was spelt out.
    fn domain(&self, at: usize) -> (usize, usize, bool) {
        let label = |at: usize| {
            at + self
                .text
                .chars()
                .iter()
                .skip(at)
                .take(LONGEST_NAME)
                .take_while(|&&c| c.is_ascii_alphanumeric() || c == '-')
                .count()
        };
        let first = label(at);
        let (mut reached, mut end, mut spelt) = (first, first, false);
        for _ in 0..if first > at { MOST_LABELS } else { 0 } {
            let dot = self.past_space(reached);
            let word = self.hits.longest(dot, self.is.email_dot);
            let next = match word {
                Some(word) => self.past_space(word.end),
                // A full stop and a space end the sentence, once the address is whole.
                None if matches!(self.text.char_at(dot), '.' | '。') && end == first => self.past_space(dot + 1),
                None if self.text.char_at(reached) == '.' => reached + 1,
                None => break,
            };
            reached = label(next);
            if reached == next {
                break;
            }
            if self.text.chars()[next..reached].iter().take_while(|c| c.is_ascii_lowercase()).count() >= 2 {
                (end, spelt) = (reached, spelt || word.is_some());
            }
        }
        (first, end, spelt)
    }
}
