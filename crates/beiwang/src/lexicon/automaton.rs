//! An Aho-Corasick automaton that steps by character, and reads backwards.
//!
//! The aho-corasick crate steps by byte, three times for a Han character, and finds words by their
//! ends. Reading backwards finds them by their starts, which is the order that every stage wants.

use foldhash::HashMap;

use super::Word;

/// The characters below this, Han included, leave the root through a table.
const TABLED: usize = 0xa000;
const ROOT: u32 = 0;
/// Stands for no word.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct State {
    /// A bit for each character that leads on, which spares most look-ups.
    exits: u64,
    fallback: u32,
    /// The longest word that starts here.
    word: u32,
}

#[derive(Debug)]
pub(super) struct Automaton {
    states: Vec<State>,
    from_root: Vec<u32>,
    edges: HashMap<(u32, char), u32>,
}

fn exit(c: char) -> u64 {
    1 << (c as u32 % u64::BITS)
}

impl Automaton {
    /// Also links each word to the longest one that it starts with.
    pub fn build(words: &mut [Word]) -> Self {
        let blank = State { exits: 0, fallback: ROOT, word: NONE };
        let mut built = Self { states: vec![blank], from_root: vec![ROOT; TABLED], edges: HashMap::default() };
        // Each state with its depth and the edge to it.
        let mut arrivals = Vec::new();
        for word in words.iter() {
            let mut state = ROOT;
            for (depth, c) in word.text.chars().rev().enumerate() {
                let parent = state;
                built.states[parent as usize].exits |= exit(c);
                state = *built.edges.entry((parent, c)).or_insert(built.states.len() as u32);
                if state as usize == built.states.len() {
                    built.states.push(blank);
                    arrivals.push((depth, parent, c, state));
                }
            }
            built.states[state as usize].word = word.id as u32;
        }
        arrivals.sort_unstable_by_key(|&(depth, ..)| depth);
        for (_, parent, c, state) in arrivals {
            let fallback = if parent == ROOT { ROOT } else { built.next(built.states[parent as usize].fallback, c) };
            if let Some(entry) = built.from_root.get_mut(c as usize).filter(|_| parent == ROOT) {
                *entry = state;
            }
            let inherited = built.states[fallback as usize].word;
            let state = &mut built.states[state as usize];
            state.fallback = fallback;
            match words.get_mut(state.word as usize) {
                Some(own) => own.shorter = inherited,
                None => state.word = inherited,
            }
        }
        built
    }

    #[inline(always)]
    fn next(&self, mut state: u32, c: char) -> u32 {
        while state != ROOT {
            let State { exits, fallback, .. } = self.states[state as usize];
            if exits & exit(c) != 0
                && let Some(&next) = self.edges.get(&(state, c))
            {
                return next;
            }
            state = fallback;
        }
        self.from_root.get(c as usize).or_else(|| self.edges.get(&(ROOT, c))).map_or(ROOT, |&next| next)
    }

    /// Writes, for each of `chars`, the longest word that starts there.
    pub fn find_longest<'a>(
        &self,
        chars: &[char],
        longest: impl DoubleEndedIterator<Item = &'a mut u32> + ExactSizeIterator,
    ) {
        let mut state = ROOT;
        for (&c, longest) in chars.iter().zip(longest).rev() {
            state = self.next(state, c);
            *longest = self.states[state as usize].word;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn finds_every_word_longest_first(texts in prop::collection::btree_set("[a!预算😂]{1,4}", 0..24), text in "[a!预算😂 ]{0,24}") {
            let word = |(id, text): (usize, &String)| Word { id, text: text.into(), ..Word::default() };
            let mut words: Vec<Word> = texts.iter().enumerate().map(word).collect();
            let automaton = Automaton::build(&mut words);
            let chars: Vec<char> = text.chars().collect();
            let mut longest = vec![NONE; chars.len()];
            automaton.find_longest(&chars, longest.iter_mut());
            for ((byte, _), id) in text.char_indices().zip(longest) {
                let found = Word::with_shorter(&words, id);
                let expected = texts.iter().rev().filter(|word| text[byte..].starts_with(*word));
                prop_assert!(found.map(|word| word.text.as_str()).eq(expected));
            }
        }
    }
}
