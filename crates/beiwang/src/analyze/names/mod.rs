//! People, organisations, places and lettered references.

use super::Found;
use super::token::Token;
use crate::Result;
use crate::lexicon::Lexicon;
use crate::privacy::Redacted;

#[derive(Debug)]
pub(super) struct Names {}

impl Names {
    pub fn load(_lexicon: &Lexicon) -> Result<Self> {
        Ok(Self {})
    }

    /// The names in `message`, in order. They may cut across words, but overlap neither each other
    /// nor a value.
    pub fn find(&self, _message: &Redacted, _tokens: &[Token]) -> Vec<Found> {
        Vec::new()
    }
}
