//! The vocabulary of all loaded packs, compiled into one automaton.

mod class;
mod finder;
mod gate;
mod gives;
mod pack;
mod pattern;
mod refusal;
mod rule;
mod scan;
pub(crate) mod slot;
mod state;
mod talk;
mod theme;

use foldhash::HashMap;

use crate::text::fold;
use crate::{Error, ErrorKind, Result, Str};
pub(crate) use class::{Class, ClassSet, classes};
use finder::Finder;
use gate::Gates;
pub(crate) use gives::{ForgetSpec, Gives, InstructionSpec, Needs, template_parts};
pub(crate) use pack::{Entries, Place, Source};
pub(crate) use pattern::{Kind, MAX_CLAUSE_CHARS, Match, Subject};
pub(crate) use rule::{Example, Family, Rule};
pub(crate) use scan::{Hit, Hits};
use slot::SlotSpec;
pub(crate) use state::{StateSpec, Thing, Told};
pub(crate) use talk::Signal;
use theme::ThemeSpec;
pub(crate) use theme::{ThemeSet, Themes};

/// One folded string and all that the packs say of it.
// In this order, what the scan reads lies in as few cache lines as can be.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Word {
    /// Its index in [`Lexicon::words`], for tables that a stage builds at load.
    pub id: usize,
    /// Its length in characters.
    pub len: usize,
    /// Its row of [`Gates`].
    row: u32,
    /// The id of the longest other word that it starts with, or one past all ids.
    shorter: u32,
    /// Whether segmentation should keep it whole.
    pub whole: bool,
    /// Whether it has a class. One that has none is only a literal of some pattern, and gives no hit.
    listed: bool,
    classes: ClassSet,
    pub text: Str,
    values: Vec<(Class, Str)>,
}

impl Word {
    /// The word `id`, if there is one, and then each word that it starts with.
    fn with_shorter(words: &[Self], id: u32) -> impl Iterator<Item = &Self> {
        std::iter::successors(words.get(id as usize), |word| words.get(word.shorter as usize))
    }

    #[inline]
    pub fn is(&self, class: Class) -> bool {
        self.classes.contains(class)
    }

    #[inline]
    pub fn is_any(&self, classes: &ClassSet) -> bool {
        self.classes.meets(classes)
    }

    /// Every value that it is listed under in `class`.
    pub fn values(&self, class: Class) -> impl Iterator<Item = &str> {
        let listed = if self.is(class) { self.values.as_slice() } else { &[] };
        listed.iter().filter(move |(of, _)| *of == class).map(|(_, value)| value.as_str())
    }

    /// What it stands for in `class`: the value it is listed under, or else itself.
    #[inline]
    pub fn value(&self, class: Class) -> Option<&str> {
        let listed = || self.values.iter().rfind(|(of, _)| *of == class);
        self.is(class).then(|| listed().map_or(self.text.as_str(), |(_, value)| value))
    }
}

#[derive(Debug)]
pub(crate) struct Lexicon {
    vocabulary: Vocabulary,
    rules: rule::Rules,
    refusals: Vec<refusal::Refusal>,
    slots: Vec<(Str, SlotSpec, Place)>,
    themes: Vec<(Str, ThemeSpec, Place)>,
    finder: Finder,
    gates: Gates,
}

#[derive(Debug, Default)]
struct Vocabulary {
    classes: HashMap<Str, Class>,
    words: Vec<Word>,
    ids: HashMap<Str, u32>,
}

impl Vocabulary {
    fn class(&mut self, name: &str) -> Option<Class> {
        let next = self.classes.len();
        let class = *self.classes.entry(fold(name)).or_insert(Class(next as u16));
        (self.classes.len() <= class::MAX_CLASSES).then_some(class)
    }

    fn word(&mut self, folded: Str) -> &mut Word {
        let id = *self.ids.entry(folded).or_insert_with_key(|text| {
            let id = self.words.len();
            self.words.push(Word { id, text: text.clone(), len: text.chars().count(), ..Word::default() });
            id as u32
        });
        &mut self.words[id as usize]
    }

    fn add(&mut self, source: &Source, name: &str, entries: &Entries, whole: bool) -> Result<()> {
        let too_many = || source.error(0, format_args!("more than {} word classes", class::MAX_CLASSES));
        let class = self.class(name).ok_or_else(too_many)?;
        for (text, value) in &entries.0 {
            let folded: Str = fold(text);
            if folded.is_empty() {
                continue;
            }
            let word = self.word(folded);
            word.listed = true;
            word.whole |= whole;
            word.classes.insert(class);
            word.values.extend(value.clone().map(|value| (class, value)));
        }
        Ok(())
    }
}

impl Lexicon {
    /// Compiles `sources`. Their classes add up; where two give a word a value, the later one wins.
    pub fn compile(sources: &[Source]) -> Result<Self> {
        let mut vocabulary = Vocabulary::default();
        let (mut packs, mut slots, mut themes, mut refusals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let mut pack = source.parse()?;
            refusals.extend(std::mem::take(&mut pack.refusals).into_iter().map(|(name, it)| it.named(name, source)));
            for (name, slot) in std::mem::take(&mut pack.slots) {
                let place = source.place(slot.span().start);
                slots.push((name.into(), slot.into_inner(), place));
            }
            for (id, theme) in std::mem::take(&mut pack.themes) {
                let place = source.place(theme.span().start);
                themes.push((id.into(), theme.into_inner(), place));
            }
            for (tables, whole) in [(&pack.words, true), (&pack.cues, false)] {
                for (name, entries) in tables {
                    vocabulary.add(source, name, entries, whole)?;
                }
            }
            packs.push((source, pack));
        }
        let (rules, gates) = rule::Rules::compile(packs, &vocabulary)?;
        gates.add_literals(&mut vocabulary);
        let finder = vocabulary.finder()?;
        let gates = gates.finish(&mut vocabulary);
        Ok(Self { vocabulary, rules, refusals, slots, themes, finder, gates })
    }

    pub fn class(&self, name: &str) -> Option<Class> {
        self.vocabulary.classes.get(name).copied()
    }

    /// The names of the classes that hold `word`, in no order.
    pub fn classes_of(&self, word: &Word) -> impl Iterator<Item = (&str, Class)> {
        self.vocabulary.classes.iter().map(|(name, &class)| (name.as_str(), class)).filter(|&(_, class)| word.is(class))
    }

    pub fn require(&self, name: &str) -> Result<Class> {
        let missing = || Error::new(ErrorKind::InvalidPack, format!("no pack has the word class {name:?}"));
        self.class(name).ok_or_else(missing)
    }

    /// The slots of all packs, in the order of loading.
    pub fn slots(&self) -> &[(Str, SlotSpec, Place)] {
        &self.slots
    }

    pub fn words(&self) -> &[Word] {
        &self.vocabulary.words
    }

    pub fn word(&self, folded: &str) -> Option<&Word> {
        self.vocabulary.ids.get(folded).map(|&id| &self.words()[id as usize]).filter(|word| word.listed)
    }

    /// Whether `folded` is a word of `class`.
    pub fn lists(&self, folded: &str, class: Class) -> bool {
        self.word(folded).is_some_and(|word| word.is(class))
    }
}
