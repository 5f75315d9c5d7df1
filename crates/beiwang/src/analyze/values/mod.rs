//! Times, durations, money and quantities, read before segmentation can cut them.

use jiff::civil::DateTime;

use super::Found;
use crate::Result;
use crate::lexicon::Lexicon;
use crate::privacy::Redacted;

#[derive(Debug)]
pub(super) struct Values {}

impl Values {
    pub fn load(_lexicon: &Lexicon) -> Result<Self> {
        Ok(Self {})
    }

    /// The values in `message`, in order and without overlap.
    pub fn find(&self, _message: &Redacted, _now: DateTime) -> Vec<Found> {
        Vec::new()
    }
}
