//! The characters of a text, hashed to bits. Most searches for a word fail, and this fails them at a glance.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sketch(u128);

impl Sketch {
    pub fn of(text: &str) -> Self {
        Self(text.chars().fold(0, |bits, c| bits | Self::of_char(c).0))
    }

    pub fn add(&mut self, c: char) {
        self.0 |= Self::of_char(c).0;
    }

    pub fn of_char(c: char) -> Self {
        Self(1 << (c as u32 % u128::BITS))
    }

    /// False only when `part` has a character that this has not.
    pub fn may_hold(self, part: Self) -> bool {
        self.0 & part.0 == part.0
    }
}
