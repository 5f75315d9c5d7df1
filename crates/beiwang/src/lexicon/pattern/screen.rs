//! Cheap tests that every match passes, so that a pattern is seldom run in vain.

use std::ops::Range;

use super::{Atom, Node};
use crate::lexicon::{ClassSet, Hits};
use crate::text::Text;

const OPENING_BITS: u32 = 9;

/// Some word classes and literals: those that a pattern asks for, or those that a stretch of text has.
///
/// A literal is known by a hash of its first two characters, so two sets may meet by chance.
#[derive(Clone, Debug, Default)]
pub(in crate::lexicon) struct Signs {
    classes: ClassSet,
    openings: [u64; (1 << OPENING_BITS) / 64],
}

/// The block and the bit of an opening. `second` is NUL for a literal of one character.
#[inline]
fn opening(first: char, second: char) -> (usize, u64) {
    let hash = ((first as u32) << 15 ^ second as u32).wrapping_mul(0x9e37_79b1) >> (u32::BITS - OPENING_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}

impl Signs {
    /// All that starts within `range`.
    pub fn within(text: &Text, hits: &Hits, range: Range<usize>) -> Self {
        let mut classes = ClassSet::default();
        hits.within(range.clone()).iter().for_each(|hit| classes.extend(&hit.word.classes));
        let mut signs = Self { classes, ..Self::default() };
        let mut following = text.char_at(range.end);
        for &c in text.chars()[range].iter().rev() {
            signs.add_opening(c, '\0');
            signs.add_opening(c, std::mem::replace(&mut following, c));
        }
        signs
    }

    fn of(atom: &Atom) -> Option<Self> {
        let mut signs = Self::default();
        match atom {
            &Atom::Class(class) => signs.classes.insert(class),
            Atom::Literal(word) => signs.add_opening(word.chars().next()?, word.chars().nth(1).unwrap_or('\0')),
            Atom::Kind(_) => return None,
        }
        Some(signs)
    }

    /// What a match of `node` starts with, unless that could be anything.
    pub(super) fn opening(node: &Node) -> Option<Self> {
        let mut signs = Self::default();
        (!signs.add_first(node)?).then_some(signs)
    }

    /// Adds what `node` can start with, and says whether it can also match nothing.
    fn add_first(&mut self, node: &Node) -> Option<bool> {
        Some(match node {
            Node::Atom(atom) => {
                self.extend(&Self::of(atom)?);
                false
            }
            Node::Gap { .. } => return None,
            Node::Not(_) | Node::Start | Node::End => true,
            Node::Sequence(parts) => parts.iter().try_fold(true, |empty, part| Some(empty && self.add_first(part)?))?,
            Node::Either(options) => {
                options.iter().try_fold(false, |empty, option| Some(self.add_first(option)? || empty))?
            }
            Node::Optional(inner) => self.add_first(inner).map(|_| true)?,
            Node::Repeated(inner) | Node::Capture(_, inner) => self.add_first(inner)?,
        })
    }

    #[inline]
    fn add_opening(&mut self, first: char, second: char) {
        let (block, bit) = opening(first, second);
        self.openings[block] |= bit;
    }

    fn extend(&mut self, other: &Self) {
        self.classes.extend(&other.classes);
        self.openings.iter_mut().zip(&other.openings).for_each(|(mine, theirs)| *mine |= theirs);
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        let shared = self.openings.iter().zip(&other.openings).fold(0, |shared, (mine, theirs)| shared | mine & theirs);
        (shared != 0) | self.classes.meets(&other.classes)
    }

    /// Whether one of them may start at `at`.
    #[inline]
    pub(super) fn stands_at(&self, text: &Text, hits: &Hits, at: usize) -> bool {
        let opens = |second| {
            let (block, bit) = opening(text.char_at(at), second);
            self.openings[block] & bit != 0
        };
        opens('\0') || opens(text.char_at(at + 1)) || hits.at(at).iter().any(|hit| hit.word.is_any(&self.classes))
    }
}

/// What a stretch must have, in any order, for a pattern to match in it.
#[derive(Debug)]
pub(in crate::lexicon) enum Screen {
    OneOf(Box<Signs>),
    /// The part that fails most often comes first.
    All(Vec<Screen>),
    Any(Vec<Screen>),
}

impl Screen {
    /// The screen of `node`, unless it needs no word, and how readily a text passes it by the `cost` of its atoms.
    pub fn of(node: &Node, cost: &impl Fn(&Atom) -> usize) -> Option<(Self, usize)> {
        match node {
            Node::Atom(atom) => Some((Self::OneOf(Signs::of(atom)?.into()), cost(atom))),
            Node::Sequence(parts) => {
                let mut screens: Vec<_> = parts.iter().filter_map(|part| Self::of(part, cost)).collect();
                if screens.len() < 2 {
                    return screens.pop();
                }
                screens.sort_by_key(|&(_, cost)| cost);
                let least = screens[0].1;
                Some((Self::All(screens.into_iter().map(|(screen, _)| screen).collect()), least))
            }
            Node::Either(options) => {
                let (mut screens, mut total) = (Vec::new(), 0);
                for option in options {
                    let (screen, cost) = Self::of(option, cost)?;
                    total += cost;
                    match (screens.first_mut(), screen) {
                        (Some(Self::OneOf(merged)), Self::OneOf(signs)) => merged.extend(&signs),
                        (_, screen @ Self::OneOf(_)) => screens.insert(0, screen),
                        (_, screen) => screens.push(screen),
                    }
                }
                Some((if screens.len() == 1 { screens.pop()? } else { Self::Any(screens) }, total))
            }
            Node::Repeated(inner) | Node::Capture(_, inner) => Self::of(inner, cost),
            _ => None,
        }
    }

    pub fn passes(&self, present: &Signs) -> bool {
        match self {
            Self::OneOf(signs) => signs.meets(present),
            Self::All(parts) => parts.iter().all(|part| part.passes(present)),
            Self::Any(options) => options.iter().any(|option| option.passes(present)),
        }
    }
}
