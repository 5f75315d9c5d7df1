//! Gates: the sets of words and classes that patterns ask for, each as one bit.
//!
//! Which gates a word opens is worked out at load. So one pass over a clause answers every
//! question of the form "does it have one of these words?", for all rules at once.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::pattern::Atom;
use super::{Vocabulary, Word};

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate(pub usize);

impl Gate {
    #[inline]
    pub fn is_among(self, bits: &[u64]) -> bool {
        bits[self.0 / 64] >> (self.0 % 64) & 1 == 1
    }
}

/// The gates while rules are compiled.
#[derive(Debug)]
pub(super) struct GateList {
    members: Vec<Vec<Atom>>,
    shared: HashMap<Vec<Atom>, Gate>,
}

impl GateList {
    /// The first gates are the triggers of the rules, in their order.
    pub fn for_rules(count: usize) -> Self {
        Self { members: vec![Vec::new(); count], shared: HashMap::default() }
    }

    pub fn set_trigger(&mut self, rule: usize, atoms: Vec<&Atom>) {
        self.members[rule] = atoms.into_iter().cloned().collect();
    }

    /// The gate that any of `atoms` opens.
    pub fn gate(&mut self, atoms: Vec<&Atom>) -> Gate {
        *self.shared.entry(atoms.into_iter().cloned().collect()).or_insert_with_key(|atoms| {
            self.members.push(atoms.clone());
            Gate(self.members.len() - 1)
        })
    }

    /// Enters each literal as a word of no class, so that the automaton finds it.
    pub fn add_literals(&self, vocabulary: &mut Vocabulary) {
        for atom in self.members.iter().flatten() {
            if let Atom::Literal(text) = atom {
                vocabulary.word(text.clone());
            }
        }
    }

    /// Gives each word its row: the gates that it opens, with those of the words that it starts with.
    pub fn finish(self, vocabulary: &mut Vocabulary) -> Gates {
        let mut by_class = vec![Vec::new(); vocabulary.classes.len()];
        let mut by_word = vec![Vec::new(); vocabulary.words.len()];
        for (gate, atom) in
            self.members.iter().enumerate().flat_map(|(gate, atoms)| atoms.iter().map(move |a| (gate, a)))
        {
            match atom {
                Atom::Class(class) => by_class[usize::from(class.0)].push(gate),
                Atom::Literal(text) => by_word[vocabulary.ids[text] as usize].push(gate),
                Atom::Kind(_) => {}
            }
        }
        let mut row = vec![0; self.members.len().div_ceil(64)];
        let mut gates = Gates { rows: Vec::new(), width: row.len() };
        let mut known = HashMap::<Vec<u64>, u32>::default();
        let mut number = |row: &[u64]| {
            known.get(row).copied().unwrap_or_else(|| {
                gates.rows.extend(row);
                known.insert(row.to_vec(), known.len() as u32);
                known.len() as u32 - 1
            })
        };
        // Row 0 opens nothing, and stands where no word does.
        number(&row);
        let words = &mut vocabulary.words;
        for id in 0..words.len() {
            row.fill(0);
            for word in Word::with_shorter(words, id as u32) {
                let of_classes = word.classes.iter().flat_map(|class| &by_class[usize::from(class.0)]);
                for gate in of_classes.chain(&by_word[word.id]) {
                    row[gate / 64] |= 1 << (gate % 64);
                }
            }
            words[id].row = number(&row);
        }
        gates
    }
}

/// Rows of bits, a bit for each gate.
#[derive(Debug)]
pub(super) struct Gates {
    rows: Vec<u64>,
    width: usize,
}

/// A bit for each gate, in their order.
pub(super) type Opened = SmallVec<[u64; 32]>;

impl Gates {
    #[inline]
    fn row(&self, row: u32) -> &[u64] {
        &self.rows[row as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn opens(&self, row: u32, gate: Gate) -> bool {
        gate.is_among(self.row(row))
    }

    /// All that these rows open.
    pub fn opened_by(&self, rows: impl Iterator<Item = u32>) -> Opened {
        let mut opened = Opened::from_slice(self.row(0));
        let union = opened.as_mut_slice();
        for row in rows.filter(|&row| row != 0) {
            union.iter_mut().zip(self.row(row)).for_each(|(all, bits)| *all |= bits);
        }
        opened
    }
}
