//! A new session starts with nobody in mind, but the profile may show that a fact with no subject is someone else's.

use crate::model::{NAME, SPEAKER, Sensitivity};
use crate::state::{DAY, Editor, Term};
use crate::{Analysis, Fact};

/// For how long after somebody fell ill a complaint with no subject may be news of them.
const ILLNESS_SECONDS: i64 = 7 * DAY;
/// How many of the newest names and symptoms are read.
const ROWS_A_SLOT: usize = 8;
const SYMPTOM: &str = "symptom";

impl Editor<'_> {
    /// Takes in hand the rows that [`Self::may_be_anothers`] reads.
    pub(super) fn fetch_the_others(&mut self, facts: &[Fact]) {
        if facts.iter().any(is_assumed) {
            let is_ill = facts.iter().any(is_of_health);
            let slots = [NAME].into_iter().chain(is_ill.then_some(SYMPTOM));
            self.fetch(slots.map(|slot| Term::slot("", slot)), ROWS_A_SLOT);
        }
    }

    /// After 我家猫叫年糕, it is not the user who is ill in 带年糕去看了，是肠胃炎. Only the note is kept.
    pub(super) fn may_be_anothers(&self, fact: &Fact, analysis: &Analysis) -> bool {
        if !is_assumed(fact) || self.speaker.is_some() {
            return false;
        }
        let elsewhere = || self.live_facts().filter(|&(spot, _)| self.row(spot).source != self.tag);
        let is_named = elsewhere().map(|(_, entry)| &entry.fact).any(|old| {
            let is_said = |name: &str| name.chars().nth(1).is_some() && analysis.redacted.contains(name);
            old.slot == NAME && old.subject != SPEAKER && old.object().is_some_and(is_said)
        });
        let was_another_ill_last = || {
            let last = self.live_facts().rfind(|(_, entry)| entry.fact.slot == SYMPTOM);
            last.is_some_and(|(spot, entry)| {
                let row = self.row(spot);
                entry.fact.subject != SPEAKER
                    && row.source != self.tag
                    && self.licence.said.at - row.said.at < ILLNESS_SECONDS
            })
        };
        is_named && (fact.negated || self.analyzer.is_of_the_person(fact))
            || fact.slot == SYMPTOM && was_another_ill_last()
    }
}

/// Whether it is the user's only because its message names nobody.
fn is_assumed(fact: &Fact) -> bool {
    fact.implied && fact.subject == SPEAKER
}

fn is_of_health(fact: &Fact) -> bool {
    fact.traits.sensitive == Some(Sensitivity::Health)
}
