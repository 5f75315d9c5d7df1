//! What the words of `forgetting.toml` mean, and how to take them off the ends of a phrase.

use std::ops::Range;

use super::frame::VERBS;
use crate::lexicon::{Hit, Lexicon, Subject, Word};
use crate::parse::Parsed;
use crate::privacy::Signs;
use crate::{Error, ErrorKind, Result};

const LONGEST_WORD: usize = 16;

bitflags::bitflags! {
    /// The keys of `[cues.forget]`, where each is explained.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Mark: u64 {
        const FORGET = 1;
        const LAPSE = 1 << 1;
        const ERASE = 1 << 2;
        const VOID = 1 << 3;
        const KEEP = 1 << 4;
        const HOLD = 1 << 5;
        const UNHEARD = 1 << 6;

        const FILLER = 1 << 7;
        const YOU = 1 << 8;
        const POLITE = 1 << 9;
        const ASK = 1 << 10;
        const WISH = 1 << 11;
        const NEVER = 1 << 12;
        const AS_IF = 1 << 13;
        const TAKE = 1 << 14;
        const URGE = 1 << 15;
        const ALL = 1 << 16;
        const IN_MEMORY = 1 << 17;
        const RESULT = 1 << 18;
        const PAST = 1 << 19;
        const ORDER = 1 << 20;
        const PARTICLE = 1 << 21;
        const QUESTION = 1 << 22;
        const BREAK = 1 << 23;

        const ME = 1 << 24;
        const US = 1 << 25;
        const TO_YOU = 1 << 26;
        const SAID = 1 << 27;
        const EARLIER = 1 << 28;
        const JUST_NOW = 1 << 29;
        const CURRENT = 1 << 30;
        const AHEAD = 1 << 31;
        const ABOUT = 1 << 32;
        const GLUE = 1 << 33;
        const THIS = 1 << 34;
        const TALK = 1 << 35;
        const MEMORY = 1 << 36;
        const DATA = 1 << 37;
        const CONTENT = 1 << 38;
        const RULES = 1 << 39;
        const SENTENCE = 1 << 40;
        const MATTER = 1 << 41;
        const STALE = 1 << 42;

        const PERSONAL = 1 << 43;
        const SORROW = 1 << 44;
        const WITHIN = 1 << 45;
        const UNORDERED = 1 << 46;
        const NOISE = 1 << 47;
        const AND = 1 << 48;

        const ELSEWHERE = 1 << 49;
        const DRAFT = 1 << 50;
        const HOW = 1 << 51;
        const MENTION = 1 << 52;
        const TASK = 1 << 53;
        const REPORT = 1 << 54;
        const OTHER = 1 << 55;
        const SUPPOSE = 1 << 56;
        const RETRACT = 1 << 57;
        const REASON = 1 << 58;
        const COURTESY = 1 << 59;
        const UNAWARE = 1 << 60;
        const NEARLY = 1 << 61;
        const SOME = 1 << 62;
        const BODILY = 1 << 63;
    }
}

impl Mark {
    pub fn has(self, any: Self) -> bool {
        self.intersects(any)
    }
}

/// The marks of every word, by its id.
pub(super) fn table(lexicon: &Lexicon) -> Result<Vec<Mark>> {
    let class = lexicon.require("forget")?;
    let named = |key: &str| {
        let unknown = || Error::new(ErrorKind::InvalidPack, format!("the class \"forget\" has no key {key:?}"));
        Mark::from_name(&key.to_uppercase()).ok_or_else(unknown)
    };
    let small_talk = [(lexicon.require("lead_in")?, Mark::FILLER), (lexicon.require("send_off")?, Mark::PARTICLE)];
    let marks = |word: &Word| {
        let shared = small_talk.iter().filter(|(class, _)| word.is(*class)).map(|&(_, mark)| Ok(mark));
        word.values(class).map(named).chain(shared).collect()
    };
    lexicon.words().iter().map(marks).collect()
}

/// How far some words reach, and all their marks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub at: usize,
    pub marks: Mark,
}

/// A message seen through its marks.
#[derive(Clone, Copy)]
pub(super) struct Marked<'a> {
    pub parsed: &'a Parsed<'a>,
    pub table: &'a [Mark],
    pub signs: &'a Signs,
}

impl<'a> Marked<'a> {
    pub fn of(self, hit: &Hit) -> Mark {
        self.table[hit.word.id]
    }

    /// The longest of the `wanted` words that `range` starts with.
    pub fn first(self, range: Range<usize>, wanted: Mark) -> Option<&'a Hit<'a>> {
        self.parsed.hits.at(range.start).iter().find(|hit| hit.end <= range.end && self.of(hit).has(wanted))
    }

    /// The longest of the `wanted` words that `range` ends with.
    pub fn last(self, range: Range<usize>, wanted: Mark) -> Option<&'a Hit<'a>> {
        self.parsed.hits.within(range.clone()).iter().find(|hit| hit.end == range.end && self.of(hit).has(wanted))
    }

    /// The `wanted` words that `range` starts with.
    pub fn front(self, range: Range<usize>, wanted: Mark) -> Run {
        self.run(range.start, range.end, |at| match self.parsed.text.char_at(at) {
            ' ' if at < range.end => Some((at + 1, Mark::empty())),
            _ => self.first(at..range.end, wanted).map(|hit| (hit.end, self.of(hit))),
        })
    }

    /// The `wanted` words that `range` ends with.
    pub fn back(self, range: Range<usize>, wanted: Mark) -> Run {
        self.run(range.end, range.start, |at| match self.parsed.text.char_before(at) {
            ' ' if at > range.start => Some((at - 1, Mark::empty())),
            _ => {
                // The 你 of 要求你, and not its 求你.
                let near = self.parsed.hits.within(at.saturating_sub(LONGEST_WORD).max(range.start)..at).iter();
                let mut words = near.filter(|hit| hit.end == at && self.of(hit).has(wanted));
                let whole = words.find(|hit| self.parsed.is_boundary(hit.start));
                whole.or_else(|| self.last(range.start..at, wanted)).map(|hit| (hit.start, self.of(hit)))
            }
        })
    }

    fn run(self, from: usize, limit: usize, step: impl Fn(usize) -> Option<(usize, Mark)>) -> Run {
        let mut whole = Run { at: from, marks: Mark::empty() };
        let mut walked = whole;
        while let Some((at, marks)) = step(walked.at) {
            walked = Run { at, marks: walked.marks | marks };
            if at == limit || self.is_seam(at) {
                whole = walked;
            }
        }
        whole
    }

    /// Whether a phrase may be cut at `at`: not before the 都 of 成都, but inside the dictionary's 话别 in 这句话别记.
    fn is_seam(self, at: usize) -> bool {
        self.parsed.is_boundary(at)
            || self.last(at.saturating_sub(LONGEST_WORD)..at, !VERBS).is_some_and(|word| {
                self.parsed.is_boundary(word.start) && (word.word.len > 1 || self.of(word).has(Mark::ME | Mark::YOU))
            })
    }

    /// The marked words of `range`, but for those inside a longer one: 手机号, and not its 手机.
    pub fn words(self, range: Range<usize>) -> impl Iterator<Item = &'a Hit<'a>> {
        let mut reach = range.start;
        self.parsed.hits.within(range.clone()).iter().filter(move |hit| {
            let is_word = hit.word.len > 1 || self.parsed.is_boundary(hit.start) && self.parsed.is_boundary(hit.end);
            let counts = hit.end > reach && hit.end <= range.end && !self.of(hit).is_empty() && is_word;
            reach = if counts { hit.end } else { reach };
            counts
        })
    }

    pub fn within(self, range: Range<usize>) -> Mark {
        self.words(range).map(|hit| self.of(hit)).collect()
    }
}
