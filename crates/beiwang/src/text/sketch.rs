//! Searching short texts for short words.

/// The characters of a text, hashed to bits. Most searches for a word fail, and this fails them at a glance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sketch(u128);

impl Sketch {
    pub fn of(text: &str) -> Self {
        Self(text.chars().fold(0, |bits, c| bits | Self::of_char(c).0))
    }

    pub fn add(&mut self, c: char) {
        self.0 |= Self::of_char(c).0;
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn of_char(c: char) -> Self {
        Self::of_number(c.into())
    }

    pub fn of_number(number: u32) -> Self {
        Self(1 << (number % u128::BITS))
    }

    /// False only when `part` has a character that this has not.
    pub fn may_hold(self, part: Self) -> bool {
        self.0 & part.0 == part.0
    }
}

/// As `str::contains`, and quicker for Chinese: it goes by the last byte of `word`, since the first is that of nearly
/// every character.
#[inline]
pub(crate) fn contains(text: &str, word: &str) -> bool {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    word.last().is_none_or(|&last| memchr::memchr_iter(last, text).any(|at| text[..=at].ends_with(word)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn contains_agrees_with_the_standard_library(text in "[a一丁么乀😂]{0,40}", word in "[a一丁么乀😂]{0,3}") {
            prop_assert_eq!(super::contains(&text, &word), text.contains(&word));
        }
    }
}
