//! Gates: the sets of words and classes that patterns ask for, each as one bit.
//!
//! Which gates a word opens is worked out at load. So one pass over a clause answers every
//! question of the form "does it have one of these words?", for all rules at once.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::pattern::Atom;
use super::{Vocabulary, Word};

const BLOCK_WORDS: usize = 8;
const BLOCK_GATES: usize = 64 * BLOCK_WORDS;

type Block = [u64; BLOCK_WORDS];

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate(pub usize);

impl Gate {
    #[inline]
    pub fn is_among(self, bits: &[u64]) -> bool {
        bits[self.0 / 64] >> (self.0 % 64) & 1 == 1
    }

    fn is_in(self, block: &Block) -> bool {
        block[self.0 / 64 % BLOCK_WORDS] >> (self.0 % 64) & 1 == 1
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
        let mut row = vec![Block::default(); self.members.len().div_ceil(BLOCK_GATES)];
        let mut gates = Gates(vec![Vec::new(); row.len()]);
        let mut known = HashMap::<Vec<Block>, u32>::default();
        let mut number = |row: &[Block]| {
            known.get(row).copied().unwrap_or_else(|| {
                gates.0.iter_mut().zip(row).for_each(|(rows, &block)| rows.push(block));
                known.insert(row.to_vec(), known.len() as u32);
                known.len() as u32 - 1
            })
        };
        // Row 0 opens nothing, and stands where no word does.
        number(&row);
        let words = &mut vocabulary.words;
        for id in 0..words.len() {
            row.fill(Block::default());
            for word in Word::with_shorter(words, id as u32) {
                let of_classes = word.classes.iter().flat_map(|class| &by_class[usize::from(class.0)]);
                for gate in of_classes.chain(&by_word[word.id]) {
                    row[gate / BLOCK_GATES][gate / 64 % BLOCK_WORDS] |= 1 << (gate % 64);
                }
            }
            words[id].row = number(&row);
        }
        gates
    }
}

/// For each block of gates, that block of every row.
#[derive(Debug)]
pub(super) struct Gates(Vec<Vec<Block>>);

impl Gates {
    #[inline]
    pub fn opens(&self, row: u32, gate: Gate) -> bool {
        gate.is_in(&self.0[gate.0 / BLOCK_GATES][row as usize])
    }

    /// All that these rows open.
    #[inline]
    pub fn opened_by(&self, rows: impl Iterator<Item = u32> + Clone) -> Opened {
        let mut opened = Opened(SmallVec::new());
        for blocks in &self.0 {
            let mut union = Block::default();
            for row in rows.clone() {
                union.iter_mut().zip(&blocks[row as usize]).for_each(|(all, bits)| *all |= bits);
            }
            opened.0.push(union);
        }
        opened
    }
}

#[derive(Debug)]
pub(super) struct Opened(SmallVec<[Block; 8]>);

impl Opened {
    /// A bit for each gate, in their order.
    pub fn bits(&self) -> &[u64] {
        self.0.as_flattened()
    }
}
