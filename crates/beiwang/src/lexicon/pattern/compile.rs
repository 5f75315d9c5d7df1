//! A pattern's tree to its steps, and the choice of its trigger.

use super::{Atom, MAX_CAPTURES, Node, Pattern, Step, screen};
use crate::lexicon::gate::GateList;

impl Pattern {
    pub(in crate::lexicon) fn compile(node: &Node, gates: &mut GateList) -> Result<Self, String> {
        let mut pattern = Self { opening: screen::opening(node, gates), ..Self::default() };
        pattern.emit(node);
        if pattern.captures.len() > MAX_CAPTURES {
            return Err(format!("it has more than {MAX_CAPTURES} captures"));
        }
        Ok(pattern)
    }

    fn emit(&mut self, node: &Node) {
        match node {
            Node::Atom(atom) => self.steps.push(Step::Atom(atom.clone())),
            Node::Not(atoms) => self.steps.push(Step::Not(atoms.clone())),
            &Node::Gap { min, max } => self.steps.push(Step::Gap { min, max }),
            Node::Start => self.steps.push(Step::Start),
            Node::End => {
                self.open_ended = true;
                self.steps.push(Step::End);
            }
            Node::Sequence(parts) => parts.iter().for_each(|part| self.emit(part)),
            Node::Either(options) => {
                let mut jumps = Vec::new();
                for option in &options[..options.len() - 1] {
                    let fork = self.reserve();
                    self.emit(option);
                    jumps.push(self.reserve());
                    self.steps[fork] = Step::Fork(self.next());
                }
                self.emit(&options[options.len() - 1]);
                jumps.into_iter().for_each(|jump| self.steps[jump] = Step::Jump(self.next()));
            }
            Node::Optional(inner) => {
                let fork = self.reserve();
                self.emit(inner);
                self.steps[fork] = Step::Fork(self.next());
            }
            Node::Repeated(inner) => {
                let first = self.next();
                self.emit(inner);
                self.steps.extend([Step::Fork(self.next() + 2), Step::Jump(first)]);
            }
            Node::Capture(name, inner) => {
                let index = self.captures.iter().position(|known| known == name).unwrap_or_else(|| {
                    self.captures.push(name.clone());
                    self.captures.len() - 1
                });
                self.steps.push(Step::Open(index as u8));
                self.emit(inner);
                let class = if let Node::Atom(Atom::Class(class)) = **inner { Some(class) } else { None };
                self.steps.push(Step::Close(index as u8, class));
            }
        }
    }

    fn next(&self) -> u16 {
        self.steps.len() as u16
    }

    /// Keeps a place for a step whose target is not yet known.
    fn reserve(&mut self) -> usize {
        self.steps.push(Step::Jump(0));
        self.steps.len() - 1
    }
}

/// The cheapest set of words and classes of which every match holds one, if there is such a set.
pub(in crate::lexicon) fn triggers<'n>(node: &'n Node, cost: &impl Fn(&Atom) -> usize) -> Option<Vec<&'n Atom>> {
    match node {
        Node::Atom(atom @ (Atom::Literal(_) | Atom::Class(_))) => Some(vec![atom]),
        Node::Sequence(parts) => {
            let choices = parts.iter().filter_map(|part| triggers(part, cost));
            choices.min_by_key(|atoms| atoms.iter().copied().map(cost).sum::<usize>())
        }
        Node::Either(options) => {
            options.iter().map(|option| triggers(option, cost)).collect::<Option<Vec<_>>>().map(|sets| sets.concat())
        }
        Node::Repeated(inner) | Node::Capture(_, inner) => triggers(inner, cost),
        _ => None,
    }
}
