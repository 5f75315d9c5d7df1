//! A pattern's text to its tree.

use std::cell::Cell;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::{Atom, Kind, MAX_CLAUSE_CHARS, Node};
use crate::lexicon::Class;
use crate::text::fold;
use crate::{EntityKind, Str};

const MAX_DEPTH: usize = 24;
const MAX_ELEMENTS: usize = 1000;
const SYNTAX: &str = "()<>{}|?*+!^$\\";

/// What `<name>` may stand for.
pub(in crate::lexicon) struct Names<'a> {
    pub classes: &'a HashMap<Str, Class>,
    pub phrases: &'a HashMap<Str, String>,
}

/// Parses `pattern`, or says what is wrong with it.
pub(in crate::lexicon) fn parse(pattern: &str, names: &Names) -> Result<Node, String> {
    Parser { rest: &fold::<String>(pattern), names, depth: 0, elements: &Cell::new(0) }.whole()
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a Names<'a>,
    depth: usize,
    /// Counts through phrases too, which could otherwise double a pattern at each level.
    elements: &'a Cell<usize>,
}

impl<'a> Parser<'a> {
    fn whole(mut self) -> Result<Node, String> {
        let node = self.either()?;
        self.rest.chars().next().map_or(Ok(node), |c| Err(format!("`{c}` closes nothing")))
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<(), String> {
        self.eat(mark).then_some(()).ok_or_else(|| format!("`{mark}` is missing"))
    }

    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn name(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.take(|c| c.is_alphanumeric() || c == '_')
    }

    fn either(&mut self) -> Result<Node, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("it nests too deeply, or a phrase uses itself".into());
        }
        let mut options = vec![self.sequence()?];
        while self.eat("|") {
            options.push(self.sequence()?);
        }
        self.depth -= 1;
        Ok(if options.len() == 1 { options.remove(0) } else { Node::Either(options) })
    }

    fn sequence(&mut self) -> Result<Node, String> {
        let mut parts = Vec::new();
        while self.rest.trim_start().starts_with(|c| !matches!(c, '|' | ')' | '}')) {
            let element = self.element()?;
            parts.push(if self.eat("?") {
                Node::Optional(element.into())
            } else if self.eat("*") {
                Node::Optional(Node::Repeated(element.into()).into())
            } else if self.eat("+") {
                Node::Repeated(element.into())
            } else {
                element
            });
        }
        match parts.len() {
            0 => Err("a part of it is empty; write `(…)?` for what may be left out".into()),
            1 => Ok(parts.remove(0)),
            _ => Ok(Node::Sequence(parts)),
        }
    }

    fn element(&mut self) -> Result<Node, String> {
        self.elements.set(self.elements.get() + 1);
        if self.elements.get() > MAX_ELEMENTS {
            return Err(format!("it has more than {MAX_ELEMENTS} elements; put long lists of words in a class"));
        }
        if self.eat("(") {
            let inner = self.either()?;
            self.expect(")").map(|()| inner)
        } else if self.eat("{") {
            let name = self.name();
            if name.is_empty() || !self.eat(":") {
                return Err("a capture is written `{name: …}`".into());
            }
            let inner = self.either()?;
            self.expect("}").map(|()| Node::Capture(name.into(), inner.into()))
        } else if self.eat("<") {
            let is_kind = self.eat("@");
            let name = self.name();
            self.expect(">")?;
            if is_kind { kind(name).map(|kind| Node::Atom(Atom::Kind(kind))) } else { self.named(name) }
        } else if self.eat("!") {
            if self.eat("!") {
                return Err("`!` is doubled".into());
            }
            let mut atoms = Vec::new();
            collect_atoms(self.element()?, &mut atoms).map(|()| Node::Not(atoms))
        } else if self.eat("^") {
            Ok(Node::Start)
        } else if self.eat("$") {
            Ok(Node::End)
        } else if self.rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with("..") {
            self.gap()
        } else {
            self.literal()
        }
    }

    fn named(&self, name: &str) -> Result<Node, String> {
        if let Some(phrase) = self.names.phrases.get(name) {
            return Parser { rest: &fold::<String>(phrase), ..*self }.whole();
        }
        let class = self.names.classes.get(name).ok_or_else(|| format!("no pack has a class or phrase <{name}>"))?;
        Ok(Node::Atom(Atom::Class(*class)))
    }

    fn gap(&mut self) -> Result<Node, String> {
        let min = self.take(|c| c.is_ascii_digit());
        self.expect("..")?;
        let max = self.take(|c| c.is_ascii_digit());
        match (if min.is_empty() { Ok(0) } else { min.parse() }, max.parse::<u8>()) {
            (Ok(min), Ok(max)) if min <= max && usize::from(max) <= MAX_CLAUSE_CHARS => Ok(Node::Gap { min, max }),
            _ => Err(format!("a gap is written `..8` or `2..8`, and holds at most {MAX_CLAUSE_CHARS} characters")),
        }
    }

    fn literal(&mut self) -> Result<Node, String> {
        let mut word = Str::default();
        let mut chars = self.rest.chars();
        while !self.rest.starts_with("..") {
            match chars.next() {
                Some('\\') => word.push(chars.next().ok_or("it ends in a backslash")?),
                Some(c) if !c.is_whitespace() && !SYNTAX.contains(c) => word.push(c),
                Some(c) if word.is_empty() => return Err(format!("`{c}` is out of place; write `\\{c}` to match it")),
                _ => break,
            }
            self.rest = chars.as_str();
        }
        if word.is_empty() { Err("`!` has nothing after it".into()) } else { Ok(Node::Atom(Atom::Literal(word))) }
    }
}

fn kind(name: &str) -> Result<Kind, String> {
    Ok(match name {
        "number" => Kind::Number,
        "han" => Kind::Han,
        "quote" => Kind::Quote,
        "latin" => Kind::Latin,
        "noun" => Kind::Noun,
        "verb" => Kind::Verb,
        "adjective" => Kind::Adjective,
        _ => {
            Kind::Entity(EntityKind::deserialize(StrDeserializer::<ValueError>::new(name)).map_err(|error| {
                format!("<@{name}>: {error}, or number, han, quote, latin, noun, verb or adjective")
            })?)
        }
    })
}

fn collect_atoms(node: Node, atoms: &mut Vec<Atom>) -> Result<(), String> {
    match node {
        Node::Atom(atom) => atoms.push(atom),
        Node::Either(options) => options.into_iter().try_for_each(|option| collect_atoms(option, atoms))?,
        _ => return Err("`!` takes a word, a class, a kind, or a choice among those".into()),
    }
    Ok(())
}
