//! Reads the words with which an application names what to forget.

use super::cues::Cued;
use super::wording::Wording;
use crate::analyze::Analyzer;
use crate::time::Now;
use crate::{Result, Str};

impl Analyzer {
    /// The folded content words of `text`, as for the target of a spoken request.
    pub(crate) fn read_target(&self, text: &str, now: Now) -> Result<Vec<Str>> {
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, now);
        let cued = Cued { parsed: &parsed, table: &self.instructions.table };
        Ok(Wording { cued, classes: &self.instructions.classes }.terms(0..parsed.text.len()))
    }

    /// The slots that a folded word is a name for: 住址 for the residence.
    /// As the user's `own` (我的宠物), so is a word that only hints at one.
    pub(crate) fn slots_named(&self, term: &str, own: bool) -> Vec<Str> {
        let Some(word) = self.lexicon.word(term) else { return Vec::new() };
        let filled = self.grammar.sense(word).attribute.map(|slot| self.grammar.slots[slot].shelf().clone());
        filled.into_iter().chain(word.values(self.grammar.classes.recall).filter(|_| own).map(Str::from)).collect()
    }
}
