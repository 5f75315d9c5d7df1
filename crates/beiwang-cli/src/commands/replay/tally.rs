//! The totals of a replay.

use beiwang::{EventKind, Turn};

use super::step::Step;
use crate::terminal::plural;

#[derive(Default)]
pub struct Tally {
    pub turns: usize,
    facts: usize,
    notes: usize,
    corrected: usize,
    instructions: usize,
    settled: usize,
    refused: usize,
    held: usize,
    dropped: usize,
    forgets: usize,
}

impl Tally {
    pub fn add(&mut self, step: &Step, turn: &Turn) {
        self.turns += usize::from(step.turn.is_some());
        self.dropped += step.said.pii.len();
        self.refused += usize::from(turn.conflict().is_some());
        for event in turn.events() {
            match event.kind() {
                EventKind::Learned => self.facts += 1,
                EventKind::Noted => self.notes += 1,
                EventKind::Replaced | EventKind::Retired => self.corrected += 1,
                EventKind::Instructed if event.previous().is_none() => self.instructions += 1,
                EventKind::Instructed | EventKind::Overruled => self.settled += 1,
                EventKind::Held => self.held += 1,
                EventKind::Forgot => self.forgets += 1,
                _ => {}
            }
        }
    }

    /// The number of turns, and each other total that is not zero, with what it counts.
    pub fn totals(&self) -> Vec<(usize, String)> {
        let totals = [
            (self.facts, "fact", "learnt"),
            (self.corrected, "fact", "changed"),
            (self.held, "fact", "held for review"),
            (self.notes, "note", "kept"),
            (self.instructions, "instruction", "given"),
            (self.settled, "conflict", "settled"),
            (self.refused, "turn", "refused"),
            (self.dropped, "identifier", "dropped"),
            (self.forgets, "request", "to forget"),
        ];
        let others = totals.into_iter().filter(|&(number, ..)| number > 0);
        let others = others.map(|(number, noun, rest)| (number, format!("{} {rest}", plural(number, noun))));
        std::iter::once((self.turns, plural(self.turns, "turn"))).chain(others).collect()
    }

    pub fn sentence(&self) -> String {
        let totals: Vec<_> = self.totals().iter().map(|(number, what)| format!("{number} {what}")).collect();
        format!("{}.", totals.join(", "))
    }
}
