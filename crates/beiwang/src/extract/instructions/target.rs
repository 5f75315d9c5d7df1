//! Reads the words with which an application names what to forget.

use super::cues::Cued;
use super::wording::Wording;
use crate::extract::Analyzer;
use crate::time::Now;
use crate::{Result, Str};

impl Analyzer {
    /// The folded content words of `text`, as for the target of a spoken request.
    pub(crate) fn read_target(&self, text: &str, now: Now) -> Result<Vec<Vec<Str>>> {
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, now);
        let cued = Cued { parsed: &parsed, table: &self.instructions.table };
        Ok(Wording { cued, classes: &self.instructions.classes }.terms(0..parsed.text.len()))
    }

    /// The kinds of memory that a folded word is a name for: 住址 and 住 for the residence.
    /// As the user's `own` (我的宠物), so is a word that only hints at one.
    pub(crate) fn kinds_named(&self, term: &str, own: bool) -> Vec<Str> {
        let Some(word) = self.lexicon.word(term) else { return Vec::new() };
        let sense = self.parser.grammar.sense(word);
        let filled =
            sense.attribute.into_iter().chain(sense.verb).map(|slot| self.parser.grammar.slots[slot].shelf().as_str());
        let hinted = word.values(self.parser.grammar.classes.recall).filter(|_| own);
        let listed = self.lexicon.class("memory_kind").into_iter().flat_map(|class| word.values(class));
        filled.chain(hinted).chain(listed).map(Str::from).collect()
    }
}
