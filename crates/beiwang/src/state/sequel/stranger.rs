//! A new session starts with nobody in mind, but the profile may show that a fact with no subject is someone else's.

use crate::model::{NAME, SPEAKER, Sensitivity};
use crate::state::facts::ROWS_A_KEY;
use crate::state::notes::MAX_A_MESSAGE;
use crate::state::{DAY, Editor, Entry, Term};
use crate::text::fold;
use crate::{Analysis, Fact, Str};

/// For how long after somebody fell ill an illness with no subject may be news of them.
const ILLNESS_SECONDS: i64 = 7 * DAY;
/// How many of the newest names and illnesses are read.
const ROWS_A_SLOT: usize = 8;
const CONDITION: &str = "condition";
const ILLNESSES: [&str; 2] = ["symptom", CONDITION];

impl Editor<'_> {
    /// Takes in hand the rows that [`Self::may_be_anothers`] and [`Self::said_of_its_holder`] read.
    pub(super) fn fetch_the_others(&mut self, facts: &[Fact]) {
        if facts.iter().any(is_assumed) {
            let denials = facts.iter().filter(|fact| fact.negated && !fact.item.is_empty());
            self.fetch(denials.take(MAX_A_MESSAGE).map(|fact| Term::item(&fact.item)), ROWS_A_KEY);
            let is_ill = facts.iter().any(is_of_health);
            let slots = [NAME].into_iter().chain(ILLNESSES.into_iter().filter(|_| is_ill));
            self.fetch(slots.map(|slot| Term::slot("", slot)), ROWS_A_SLOT);
        }
    }

    /// After 我家猫叫年糕, it is not the user who is ill in 带年糕去看了，是肠胃炎. Only the note is kept.
    pub(super) fn may_be_anothers(&self, fact: &Fact, analysis: &Analysis) -> bool {
        let describes = fact.negated || self.analyzer.is_of_the_person(fact);
        // A fever does not turn into diabetes, and whoever says 我 speaks for themselves.
        let is_passing = fact.traits.passing > 0 && self.analyzer.slot(&fact.slot).is_some_and(|it| it.stative);
        let is_their_illness = || {
            is_of_health(fact)
                && !analysis.says_i
                && (is_passing && self.was_another_ill_last() || self.awaits_anothers_diagnosis())
        };
        is_assumed(fact)
            && self.speaker.is_none()
            && (is_their_illness() || describes && self.follows_anothers_name(fact, analysis))
    }

    /// After 我儿子在学钢琴, a bare 钢琴不学了 is said of the son.
    pub(super) fn said_of_its_holder(&self, fact: &Fact) -> Option<Fact> {
        (is_assumed(fact) && fact.negated && !fact.item.is_empty() && !fact.traits.critical).then_some(())?;
        let is_denied = |old: &&Fact| !old.negated && (&old.slot, &old.item) == (&fact.slot, &fact.item);
        let mut holders = self.live_facts().map(|(_, entry)| &entry.fact).filter(is_denied);
        let holder = holders.next().filter(|it| it.subject != SPEAKER && it.action == "learn")?;
        (holders.next().is_none() && self.speaker.is_none()).then(|| fact.said_of(holder))?
    }

    /// Whether a name that an earlier session gave to a relative or a pet leads up to `fact`.
    fn follows_anothers_name(&self, fact: &Fact, analysis: &Analysis) -> bool {
        let before = analysis.redacted.char_indices().nth(fact.span.start());
        let (before, own) = analysis.redacted.split_at(before.map_or(analysis.redacted.len(), |(byte, _)| byte));
        // A cat may be called 芒果.
        let is_a_thing = |name: &str| analysis.facts.iter().any(|it| it.object() == Some(name));
        let leads = |name: &str| {
            name.chars().nth(1).is_some() && (before.contains(name) || own.starts_with(name)) && !is_a_thing(name)
        };
        self.live_facts().any(|(spot, Entry { fact: old, .. })| {
            old.slot == NAME
                && old.subject != SPEAKER
                && self.row(spot).source != self.tag
                && old.object().is_some_and(leads)
        })
    }

    /// Whether the last talk ended on a relative who is unwell, and did not say with what: 我妈住院了.
    fn awaits_anothers_diagnosis(&self) -> bool {
        let Some((_, last)) = self.rows().next_back() else { return false };
        let Some(words) = last.live_note().map(|note| fold::<Str>(&note.text)) else { return false };
        self.session().turn == 1
            && self.licence.said.at - last.said.at < ILLNESS_SECONDS
            && last.facts.iter().all(|entry| entry.fact.subject != SPEAKER && entry.fact.slot != CONDITION)
            && self.analyzer.person_in(&words).is_some_and(|who| !self.analyzer.is_an_acquaintance(who))
            && (last.facts.iter().any(|entry| is_of_health(&entry.fact))
                || self.analyzer.sensitivity(&words) == Some(Sensitivity::Health))
    }

    /// Within a session the context knows who is ill.
    fn was_another_ill_last(&self) -> bool {
        self.live_facts().rfind(|(_, entry)| ILLNESSES.contains(&&*entry.fact.slot)).is_some_and(|(spot, entry)| {
            let row = self.row(spot);
            entry.fact.subject != SPEAKER
                && !self.analyzer.is_an_acquaintance(&entry.fact.subject)
                && entry.fact.traits.passing > 0
                && row.source != self.tag
                && self.licence.said.at - row.said.at < ILLNESS_SECONDS
        })
    }
}

/// Whether it is the user's only because its message names nobody.
fn is_assumed(fact: &Fact) -> bool {
    fact.implied && fact.subject == SPEAKER
}

fn is_of_health(fact: &Fact) -> bool {
    fact.traits.sensitive == Some(Sensitivity::Health)
}
