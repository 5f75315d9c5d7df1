//! Themes: words that go together, by which a question finds facts that it does not name.

use std::collections::BTreeMap;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::{ClassSet, Hits, Lexicon, Word};
use crate::{Error, ErrorKind, Result, Str};

/// Each costs a search of every fact.
const MAX_THEMES: usize = 4;

/// The words listed under one name in `[cues.theme]`, and those of the class of that name.
#[derive(Debug)]
pub(crate) struct Theme {
    name: Str,
    words: AhoCorasick,
}

impl Theme {
    /// Whether a fact fills the slot of this name, or has one of the words in its folded line.
    pub fn covers(&self, slot: &str, line: &str) -> bool {
        self.name == slot || self.words.is_match(line)
    }
}

impl PartialEq for Theme {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Debug)]
pub(crate) struct Themes {
    /// The themes of each word that has any, by the word's id.
    by_word: HashMap<usize, SmallVec<[Arc<Theme>; 2]>>,
    /// The classes that hold those words.
    classes: ClassSet,
}

impl Themes {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let listed = lexicon.require("theme")?;
        let mut members = BTreeMap::<&str, Vec<&Word>>::new();
        for word in lexicon.words() {
            word.values(listed).for_each(|name| members.entry(name).or_default().push(word));
        }
        let classes = members.keys().filter_map(|name| lexicon.class(name)).chain([listed]).collect();
        let mut themes = HashMap::<_, SmallVec<_>>::default();
        for (name, mut words) in members {
            if let Some(class) = lexicon.class(name) {
                words.extend(lexicon.words().iter().filter(|word| word.is(class)));
            }
            let automaton = AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .prefilter(false)
                .build(words.iter().map(|word| word.text.as_bytes()))
                .map_err(|error| Error::new(ErrorKind::InvalidPack, error.to_string()))?;
            let theme = Arc::new(Theme { name: name.into(), words: automaton });
            words.iter().for_each(|word| themes.entry(word.id).or_default().push(Arc::clone(&theme)));
        }
        Ok(Self { by_word: themes, classes })
    }

    /// Those that a message touches, from its end, where the question usually stands.
    pub fn of(&self, hits: &Hits) -> SmallVec<[Arc<Theme>; MAX_THEMES]> {
        let mut found = SmallVec::new();
        let themed = hits.all().iter().rev().filter(|hit| hit.word.is_any(&self.classes));
        for theme in themed.filter_map(|hit| self.by_word.get(&hit.word.id)).flatten() {
            if !found.contains(theme) {
                found.push(Arc::clone(theme));
            }
            if found.len() == MAX_THEMES {
                break;
            }
        }
        found
    }
}
