//! The pattern language of `[[rule]]`: parsed to a tree, compiled to steps, and run on one clause.
//!
//! Patterns match characters and lexicon hits, not tokens, so that a rule does not depend on how
//! a phrase happened to be cut. Only the ends of a match and of each gap must lie between tokens.

mod compile;
mod parse;
mod run;
mod screen;

use super::Class;
use super::gate::Gate;
use crate::{EntityKind, Str};
pub(super) use compile::triggers;
pub(super) use parse::{Names, parse};
pub(crate) use run::{Match, Subject};
pub(super) use screen::Screen;

/// Rules do not read a longer stretch, which keeps their cost linear in the message.
pub(crate) const MAX_CLAUSE_CHARS: usize = 250;
const MAX_CAPTURES: usize = 8;

/// What `<@name>` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Entity(EntityKind),
    /// A run of digits or Chinese numerals, also inside an entity.
    Number,
    /// One Han character, also inside a word, so that a pattern can ask for a suffix.
    Han,
    Quote,
    Latin,
    Noun,
    Verb,
    Adjective,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Atom {
    Literal(Str),
    Class(Class),
    Kind(Kind),
}

#[derive(Debug)]
pub(super) enum Node {
    Atom(Atom),
    Not(Vec<Atom>),
    Gap {
        min: u8,
        max: u8,
    },
    Start,
    End,
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    Optional(Box<Node>),
    /// Once or more.
    Repeated(Box<Node>),
    Capture(Str, Box<Node>),
}

#[derive(Debug)]
enum Step {
    Atom(Atom),
    Not(Vec<Atom>),
    Gap {
        min: u8,
        max: u8,
    },
    Start,
    End,
    /// Goes on to the next step, and to this one if that fails.
    Fork(u16),
    Jump(u16),
    Open(u8),
    /// Ends a capture. One that holds just a class takes its value from that class.
    Close(u8, Option<Class>),
}

#[derive(Debug, Default)]
pub(crate) struct Pattern {
    steps: Vec<Step>,
    captures: Vec<Str>,
    open_ended: bool,
    /// What a match starts with, unless that could be anything.
    opening: Option<Gate>,
}

impl Pattern {
    pub fn captures(&self) -> &[Str] {
        &self.captures
    }

    /// Whether it has a `$`, and so depends on where its stretch ends.
    pub fn is_open_ended(&self) -> bool {
        self.open_ended
    }
}
