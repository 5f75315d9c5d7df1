//! Words and numbers packed into one string, so that a remembered fact costs tens of bytes.
//!
//! Numbers are written as ASCII, six bits a character. The buffer therefore stays a `str`, and
//! reading a word back is a slice with no UTF-8 check. The format never leaves the process.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;

const BITS: u32 = 6;
const MORE: u8 = 1 << BITS;

/// The packs' names for rules, slots and actions, each at the place of its hash if it came there first.
static NAMES: [OnceLock<Box<str>>; 4096] = [const { OnceLock::new() }; 4096];
const MAX_NAME_BYTES: usize = 48;

#[derive(Debug)]
pub(super) struct Writer(String);

impl Writer {
    pub fn new() -> Self {
        Self(String::with_capacity(192))
    }

    pub fn number(&mut self, mut number: u64) {
        while number >= u64::from(MORE) {
            self.0.push(char::from(number as u8 & (MORE - 1) | MORE));
            number >>= BITS;
        }
        self.0.push(char::from(number as u8));
    }

    /// The first is the lowest bit.
    pub fn flags(&mut self, flags: &[bool]) {
        self.number(flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag)));
    }

    /// A word that was written before, as most parts of a fact are in its line, costs two bytes.
    pub fn word(&mut self, word: &str) {
        let earlier = if word.len() > 1 { self.find(word.as_bytes()) } else { None };
        self.number((word.len() as u64) << 1 | u64::from(earlier.is_some()));
        match earlier {
            Some(offset) => self.number(offset as u64),
            None => self.0.push_str(word),
        }
    }

    /// A name from the packs, which all sessions share. An unlisted verb is the user's word, and is not shared.
    pub fn name(&mut self, name: &str) {
        let place = FixedState::default().hash_one(name) as usize % NAMES.len();
        if name.is_ascii() && name.len() <= MAX_NAME_BYTES && **NAMES[place].get_or_init(|| name.into()) == *name {
            self.number(place as u64 + 1);
        } else {
            self.number(0);
            self.word(name);
        }
    }

    // On strings this short, setting up `str::find` costs more than the search.
    fn find(&self, word: &[u8]) -> Option<usize> {
        let last = word.len() - 1;
        self.0.as_bytes().windows(word.len()).position(|window| window[last] == word[last] && window == word)
    }

    pub fn amount(&mut self, amount: Option<f64>) {
        match amount {
            None => self.number(0),
            Some(whole) if f64::from(whole as u32).to_bits() == whole.to_bits() => self.number(whole as u64 + 2),
            Some(other) => {
                self.number(1);
                self.number(other.to_bits());
            }
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// Reads what a [`Writer`] wrote, in the same order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reader<'a> {
    body: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(body: &'a str) -> Self {
        Self { body, at: 0 }
    }

    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.body.as_bytes()[self.at];
            self.at += 1;
            number |= u64::from(byte & (MORE - 1)) << shift;
            if byte < MORE {
                return number;
            }
            shift += BITS;
        }
    }

    #[inline]
    pub fn flags<const N: usize>(&mut self) -> [bool; N] {
        let bits = self.number();
        std::array::from_fn(|bit| bits >> bit & 1 == 1)
    }

    #[inline(always)]
    pub fn word(&mut self) -> &'a str {
        let header = self.number() as usize;
        let length = header >> 1;
        let start = if header & 1 == 1 {
            self.number() as usize
        } else {
            self.at += length;
            self.at - length
        };
        &self.body[start..start + length]
    }

    #[inline]
    pub fn name(&mut self) -> &'a str {
        match self.number() {
            0 => self.word(),
            place => NAMES[place as usize - 1].get().expect("a name is set before its place is written"),
        }
    }

    pub fn amount(&mut self) -> Option<f64> {
        match self.number() {
            0 => None,
            1 => Some(f64::from_bits(self.number())),
            whole => Some((whole - 2) as f64),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn reads_back_what_was_written(parts: Vec<(u64, Option<f64>, u16)>, words in prop::collection::vec("[a@预算\u{2}]{0,4}", 8)) {
            let mut writer = Writer::new();
            for (&(number, amount, whole), word) in parts.iter().zip(&words) {
                writer.number(number);
                writer.word(word);
                writer.name(word);
                writer.amount(amount);
                writer.amount(Some(whole.into()));
            }
            let body = writer.finish();
            let mut reader = Reader::new(&body);
            for (&(number, amount, whole), word) in parts.iter().zip(&words) {
                prop_assert_eq!(reader.number(), number);
                prop_assert_eq!(reader.word(), word);
                prop_assert_eq!(reader.name(), word);
                prop_assert_eq!(reader.amount().map(f64::to_bits), amount.map(f64::to_bits));
                prop_assert_eq!(reader.amount(), Some(whole.into()));
            }
        }
    }
}
