//! What the user tells the assistant about how to reply.
//!
//! A direction is a rule's core between lead-in and trailing words, and together these must
//! account for a whole phrase. That is what keeps 我平时用表格记账 from setting a format.

mod cues;
mod direction;
mod directive;
mod duration;
mod exclusion;
mod limits;
mod occasion;
mod quoted;
mod reading;
mod refusals;
mod setting;
mod weak;
mod wording;

use super::orders::Orders;
use crate::Result;
use crate::lexicon::{Lexicon, classes};
use crate::parse::Parsed;
use crate::parse::voice::Voices;
use cues::{Cue, CueTable, Cued};
use reading::Reading;
pub(crate) use weak::Weakness;
use wording::Wording;

classes! {
    struct Classes {
        verb, format, language, register, reply_thing, lint_weak, lint_reason, lint_harmless,
    }
}

#[derive(Debug)]
pub(super) struct Instructions {
    table: CueTable,
    classes: Classes,
}

impl Instructions {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        Ok(Self { table: CueTable::load(lexicon)?, classes: Classes::load(lexicon)? })
    }

    pub fn read(&self, parsed: &Parsed, voices: &Voices) -> Orders {
        Reading::all(self.wording(parsed), voices, Cue::NONE)
    }

    fn wording<'a>(&'a self, parsed: &'a Parsed) -> Wording<'a> {
        Wording { cued: Cued { parsed, table: &self.table }, classes: &self.classes }
    }
}
