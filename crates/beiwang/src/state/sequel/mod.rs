//! A message as the sequel of what is known: what it leaves unsaid, and what it puts an end to.
//!
//! The reader sees one message. Whatever needs the earlier facts is done here.

mod amend;
mod apart;
mod doubt;
mod ending;
mod parting;
mod referent;
mod revise;
mod stranger;

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Editor;
use crate::{Analysis, Fact};

impl Editor<'_> {
    /// Learns the facts and the notes of a user's message, and says whether its other words may be kept.
    pub(super) fn learn_sequel(&mut self, analysis: &Analysis) -> bool {
        analysis.revealed.iter().for_each(|whom| self.give_earlier_facts_to(whom, analysis.owns_a_slip));
        let bound = self.bind(&analysis.unbound);
        // What comes in place of something is not told apart from it.
        let apart = analysis.revision.is_none().then(|| self.told_apart(&analysis.facts, &analysis.endings)).flatten();
        let facts = apart.as_deref().unwrap_or(&analysis.facts);
        let beside = analysis.revision.is_none().then(|| self.beside_their_kind(facts, &analysis.newcomers)).flatten();
        let facts = beside.as_deref().unwrap_or(facts);
        self.fetch_the_others(facts);
        let is_meant =
            |fact: &&Fact| !self.is_a_stay_on_a_trip(fact, &analysis.notes) && !self.may_be_anothers(fact, analysis);
        let meant = facts
            .iter()
            .filter(is_meant)
            .map(|fact| self.said_of_its_holder(fact).map_or(Cow::Borrowed(fact), Cow::Owned));
        let meant: SmallVec<[Cow<Fact>; 2]> = meant.collect();
        let kept_all =
            self.learn_all(&analysis.notes, meant.iter().map(AsRef::as_ref).chain(&bound), &analysis.endings);
        self.doubt_belied(&analysis.belied);
        if let Some((revision, first)) = analysis.revision {
            self.revise(revision, &facts[first..]);
        }
        kept_all
    }
}
