//! What the user tells the assistant: how to reply, and what to forget.

use std::ops::Range;

use super::{Analyzer, Parsed};
use crate::lexicon::Lexicon;
use crate::{Forget, Instruction, Result, Time};

#[derive(Debug, Default)]
pub(super) struct Directions {
    pub instructions: Vec<Instruction>,
    pub forget: Option<Forget>,
    /// The characters that were read as directions, which therefore state no fact.
    pub claimed: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(super) struct Instructions {}

impl Instructions {
    pub fn load(_lexicon: &Lexicon) -> Result<Self> {
        Ok(Self {})
    }

    pub fn read(&self, _parsed: &Parsed) -> Directions {
        Directions::default()
    }
}

impl Analyzer {
    /// Reads a pin or an API call, which is about replies whether or not it says so.
    pub(crate) fn read_directive(&self, text: &str) -> Result<Vec<Instruction>> {
        let (message, _) = self.redact(text)?;
        let now = self.place(super::check::FIXED_TIME.parse::<Time>()?)?;
        Ok(self.instructions.read(&self.parse(&message, now)).instructions)
    }
}
