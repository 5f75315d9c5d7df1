//! Cheap tests that every match passes, so that a pattern is seldom run in vain.

use super::{Atom, Node};
use crate::lexicon::gate::{Gate, GateList};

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
enum Need {
    Gate(Gate),
    /// The part that fails most often comes first.
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Need {
    /// The need of `node`, unless it needs no word, and how readily a text meets it by the `cost` of its atoms.
    fn of(node: &Node, cost: &impl Fn(&Atom) -> usize, gates: &mut GateList) -> Option<(Self, usize)> {
        if let Some(atoms) = choice(node) {
            let total = atoms.iter().copied().map(cost).sum();
            return Some((Self::Gate(gates.gate(atoms)), total));
        }
        match node {
            Node::Sequence(parts) => {
                let mut needs: Vec<_> = parts.iter().filter_map(|part| Self::of(part, cost, gates)).collect();
                if needs.len() < 2 {
                    return needs.pop();
                }
                needs.sort_by_key(|&(_, cost)| cost);
                let least = needs[0].1;
                Some((Self::All(needs.into_iter().map(|(need, _)| need).collect()), least))
            }
            Node::Either(options) => {
                let needs: Vec<_> =
                    options.iter().map(|option| Self::of(option, cost, gates)).collect::<Option<_>>()?;
                let total = needs.iter().map(|(_, cost)| cost).sum();
                Some((Self::Any(needs.into_iter().map(|(need, _)| need).collect()), total))
            }
            Node::Repeated(inner) | Node::Capture(_, inner) => Self::of(inner, cost, gates),
            _ => None,
        }
    }

    /// Adds its tests, which lead on to `met` or `unmet`, and gives the place of the first.
    fn lay_out(&self, [unmet, met]: [u32; 2], tests: &mut Vec<Test>) -> u32 {
        match self {
            &Self::Gate(gate) => {
                tests.push(Test { gate, next: [unmet, met] });
                tests.len() as u32 - 1
            }
            Self::All(parts) => parts.iter().rfold(met, |next, part| part.lay_out([unmet, next], tests)),
            Self::Any(options) => options.iter().rfold(unmet, |next, option| option.lay_out([next, met], tests)),
        }
    }
}

const PASSED: u32 = u32::MAX;
const FAILED: u32 = u32::MAX - 1;

#[derive(Debug)]
struct Test {
    gate: Gate,
    /// Where to go on if the gate is shut, and if it is open.
    next: [u32; 2],
}

/// A [`Need`] as a table of jumps, which runs with one branch and no calls.
#[derive(Debug)]
pub(in crate::lexicon) struct Screen {
    tests: Vec<Test>,
    first: u32,
}

impl Screen {
    pub fn of(node: &Node, cost: &impl Fn(&Atom) -> usize, gates: &mut GateList) -> Self {
        let mut tests = Vec::new();
        let first = Need::of(node, cost, gates).map_or(PASSED, |(need, _)| need.lay_out([FAILED, PASSED], &mut tests));
        Self { tests, first }
    }

    #[inline]
    pub fn passes(&self, opened: &[u64]) -> bool {
        let mut at = self.first;
        while let Some(test) = self.tests.get(at as usize) {
            at = test.next[usize::from(test.gate.is_among(opened))];
        }
        at == PASSED
    }
}
