//! Cheap tests that every match passes, so that a pattern is seldom run in vain.

use super::{Atom, Node};
use crate::lexicon::gate::{Gate, GateList, Opened};

/// The gate that the first word of a match opens, unless a match could start with anything.
pub(super) fn opening(node: &Node, gates: &mut GateList) -> Option<Gate> {
    let mut atoms = Vec::new();
    (!add_first(node, &mut atoms)?).then(|| gates.gate(atoms))
}

/// Adds what `node` can start with, and says whether it can also match nothing.
fn add_first<'n>(node: &'n Node, atoms: &mut Vec<&'n Atom>) -> Option<bool> {
    Some(match node {
        Node::Atom(Atom::Kind(_)) | Node::Gap { .. } => return None,
        Node::Atom(atom) => {
            atoms.push(atom);
            false
        }
        Node::Not(_) | Node::Start | Node::End => true,
        Node::Sequence(parts) => parts.iter().try_fold(true, |empty, part| Some(empty && add_first(part, atoms)?))?,
        Node::Either(options) => {
            options.iter().try_fold(false, |empty, option| Some(add_first(option, atoms)? || empty))?
        }
        Node::Optional(inner) => add_first(inner, atoms).map(|_| true)?,
        Node::Repeated(inner) | Node::Capture(_, inner) => add_first(inner, atoms)?,
    })
}

/// The words of which `node` is a plain choice, if it is one.
fn choice(node: &Node) -> Option<Vec<&Atom>> {
    match node {
        Node::Atom(atom @ (Atom::Literal(_) | Atom::Class(_))) => Some(vec![atom]),
        Node::Sequence(parts) if parts.len() == 1 => choice(&parts[0]),
        Node::Either(options) => options.iter().map(choice).collect::<Option<Vec<_>>>().map(|sets| sets.concat()),
        _ => None,
    }
}

/// What a stretch must have, in any order, for a pattern to match in it.
#[derive(Debug)]
pub(in crate::lexicon) enum Screen {
    Gate(Gate),
    /// The part that fails most often comes first.
    All(Vec<Screen>),
    Any(Vec<Screen>),
}

impl Screen {
    /// The screen of `node`, unless it needs no word, and how readily a text passes it by the `cost` of its atoms.
    pub fn of(node: &Node, cost: &impl Fn(&Atom) -> usize, gates: &mut GateList) -> Option<(Self, usize)> {
        if let Some(atoms) = choice(node) {
            let total = atoms.iter().copied().map(cost).sum();
            return Some((Self::Gate(gates.gate(atoms)), total));
        }
        match node {
            Node::Sequence(parts) => {
                let mut screens: Vec<_> = parts.iter().filter_map(|part| Self::of(part, cost, gates)).collect();
                if screens.len() < 2 {
                    return screens.pop();
                }
                screens.sort_by_key(|&(_, cost)| cost);
                let least = screens[0].1;
                Some((Self::All(screens.into_iter().map(|(screen, _)| screen).collect()), least))
            }
            Node::Either(options) => {
                let screens: Vec<_> =
                    options.iter().map(|option| Self::of(option, cost, gates)).collect::<Option<_>>()?;
                let total = screens.iter().map(|(_, cost)| cost).sum();
                Some((Self::Any(screens.into_iter().map(|(screen, _)| screen).collect()), total))
            }
            Node::Repeated(inner) | Node::Capture(_, inner) => Self::of(inner, cost, gates),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn passes(&self, opened: &Opened) -> bool {
        match self {
            &Self::Gate(gate) => opened.has(gate),
            Self::All(parts) => !Self::some_gives(false, parts, opened),
            Self::Any(options) => Self::some_gives(true, options, opened),
        }
    }

    fn some_gives(outcome: bool, screens: &[Self], opened: &Opened) -> bool {
        screens.iter().any(|screen| screen.passes(opened) == outcome)
    }
}
