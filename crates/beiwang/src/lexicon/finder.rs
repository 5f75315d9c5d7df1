//! Finds every word of a list in one pass, with aho-corasick.
//!
//! The automaton steps by the byte, and nearly every step misses the cache. So words and text are respelt first: the
//! characters that the list uses most take one byte instead of three, and one that it never uses takes no step at all.

use std::cmp::Reverse;

use aho_corasick::Anchored;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::nfa::noncontiguous;

use crate::{Error, ErrorKind, Result};

/// The letter of a character that is in no word.
const UNUSED: u16 = 0;

#[derive(Debug)]
pub(super) struct Finder {
    /// By code point, the letter that stands for a character: its rank, from the most used.
    letters: Vec<u16>,
    /// A DFA of this many words would take tens of megabytes.
    automaton: NFA,
}

impl Finder {
    pub fn of<'w>(words: impl Iterator<Item = &'w str> + Clone) -> Result<Self> {
        let too_many = || Error::new(ErrorKind::InvalidPack, "the packs hold too many words");
        let mut uses = foldhash::HashMap::<char, u32>::default();
        words.clone().flat_map(str::chars).for_each(|c| *uses.entry(c).or_default() += 1);
        let mut ranked: Vec<char> = uses.keys().copied().collect();
        ranked.sort_unstable_by_key(|c| (Reverse(uses[c]), *c));
        let mut letters = vec![UNUSED; ranked.iter().max().map_or(0, |&last| last as usize + 1)];
        let mut unused = ('\u{1}'..='\u{ffff}').map(|letter| letter as u16);
        for c in ranked {
            letters[c as usize] = unused.next().ok_or_else(too_many)?;
        }
        let respelt =
            |word: &str| word.chars().filter_map(|c| letter(&letters, c)).flat_map(bytes).collect::<Vec<u8>>();
        // Left to itself, the builder fills dense rows three bytes deep for the draft, and then throws them away.
        let draft = noncontiguous::Builder::new().dense_depth(1).prefilter(false).build(words.map(respelt));
        let automaton = draft.and_then(|draft| NFA::builder().dense_depth(1).build_from_noncontiguous(&draft));
        let automaton = automaton.map_err(|_| too_many())?;
        Ok(Self { letters, automaton })
    }

    /// Calls `found` with the end of each match, in characters, and the number of its word. The ends come in order.
    #[inline]
    pub fn each(&self, text: impl Iterator<Item = char>, mut found: impl FnMut(usize, usize)) {
        let automaton = &self.automaton;
        let start = automaton.start_state(Anchored::No).expect("an NFA supports every search");
        let mut state = start;
        for (end, c) in (1..).zip(text) {
            let Some(letter) = letter(&self.letters, c) else {
                state = start;
                continue;
            };
            for byte in bytes(letter) {
                state = automaton.next_state(Anchored::No, state, byte);
            }
            if automaton.is_match(state) {
                (0..automaton.match_len(state))
                    .for_each(|at| found(end, automaton.match_pattern(state, at).as_usize()));
            }
        }
    }
}

#[inline]
fn letter(letters: &[u16], c: char) -> Option<char> {
    letters.get(c as usize).filter(|&&letter| letter != UNUSED).and_then(|&letter| char::from_u32(letter.into()))
}

/// UTF-8, turned so that the bytes which open a long letter come first. To add a word, the builder walks the root's
/// bytes from the lowest.
#[inline]
fn bytes(letter: char) -> impl Iterator<Item = u8> {
    let mut utf8 = [0; 4];
    let len = letter.encode_utf8(&mut utf8).len();
    utf8.into_iter().take(len).map(|byte| byte.wrapping_sub(0xc0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_of_every_length_keep_their_words_apart() {
        let chars: Vec<char> = ('一'..).take(3000).collect();
        let words: Vec<String> = chars.windows(2).map(String::from_iter).collect();
        let finder = Finder::of(words.iter().map(String::as_str)).unwrap();
        let mut found = Vec::new();
        finder.each(chars.iter().copied(), |end, word| found.push((end, word)));
        assert_eq!(found, (2..).zip(0..words.len()).collect::<Vec<_>>());
        finder.each(chars.iter().rev().copied(), |_, word| panic!("{}", words[word]));
        finder.each(chars.iter().flat_map(|&c| [c, '😂']), |_, word| panic!("{}", words[word]));
    }
}
