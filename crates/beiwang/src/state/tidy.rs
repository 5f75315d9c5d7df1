//! Removes what has expired, and what is worth least once a cap is reached.

use super::facts::Spot;
use super::row::Fate;
use super::{Cells, Editor, Entry, Event, EventKind, Origin, Resident, Retention, Row, RowId, Term, UserState};
use crate::model::{SPEAKER, Sensitivity};
use crate::{Analyzer, Settings};

impl Entry {
    /// Whether it says who someone is, or how their health stands.
    pub fn is_vital(&self) -> bool {
        let fact = &self.fact;
        let is_identity = fact.item.is_empty() || fact.subject != SPEAKER || fact.slot == "identity";
        self.is_critical() || fact.traits.lasting && (is_identity || fact.traits.sensitive == Some(Sensitivity::Health))
    }
}

impl Row {
    /// The Unix time from which its note and its history age: when it was said, or the last day that it names.
    pub fn ages_from(&self) -> i64 {
        let named = self.days().and_then(|[_, last]| self.said.place(last.into()));
        let ended = self.facts.iter().filter_map(|entry| Some(entry.end.as_ref()?.at));
        named.into_iter().chain(ended).fold(self.said.at, i64::max)
    }

    /// Whether time can take anything from it.
    fn can_expire(&self) -> bool {
        !self.pinned && (self.note.is_some() || self.facts.iter().any(|it| !it.is_live() || it.expires.is_some()))
    }

    /// Drops the note and the history, and keeps the facts that still hold.
    fn fade(&mut self, now: i64) {
        self.drop_note();
        self.facts.retain(|entry| entry.is_live() && entry.expires.is_none_or(|end| end > now));
    }
}

/// So that a user at a large cap does not pay for a full read on every turn.
fn with_slack(cap: usize) -> usize {
    cap - cap / 256 * 8
}

impl UserState {
    /// As [`Self::expire`], for a state that is all here and with no waiting for a batch or a tool round.
    pub fn expire_now(&mut self, analyzer: &Analyzer, settings: &Settings, now: i64) {
        self.sessions.iter_mut().filter(|it| it.has_lapsed(now, Retention::of(settings))).for_each(|it| it.grace = 0);
        self.lasting.iter_mut().for_each(|lasting| lasting.tidied_at = 0);
        self.expire(&Resident, analyzer, settings, now, None);
    }

    /// Drops all whose time is up, and says whether any words went. See [`Self::lapse`] for `wanted`.
    pub fn expire(
        &mut self,
        cells: &dyn Cells,
        analyzer: &Analyzer,
        settings: &Settings,
        now: i64,
        wanted: Option<&str>,
    ) -> bool {
        let retention = Retention::of(settings);
        let lapsed = self.lapse(cells, now, retention, wanted);
        if self.tidy_at(retention).is_none_or(|due| now <= due) {
            return lapsed;
        }
        self.rows.all(cells, Term::ROW);
        let is_old = |row: &Row| row.can_expire() && retention.outlasts(row.ages_from(), now);
        let faded = self.rows.change_where(is_old, |row| row.fade(now));
        let ages = || self.rows.resident().filter(|(_, row)| row.can_expire()).map(|(_, row)| row.ages_from());
        self.rows.span = ages().min().zip(ages().max()).map(Into::into);
        self.lasting_mut().tidied_at = now;
        if faded {
            self.rows.reindex(cells, analyzer);
        }
        lapsed || faded
    }
}

impl Editor<'_> {
    pub(super) fn keep_within_caps(&mut self) {
        if self.state.rows.facts as usize > self.settings.max_facts {
            self.fetch([Term::FACTS], usize::MAX);
            self.evict_facts(Some(self.tag));
            self.evict_facts(None);
        }
        if self.state.rows.count.saturating_sub(self.state.rows.facts) as usize > self.settings.max_notes {
            self.evict_notes();
        }
    }

    fn evict_facts(&mut self, holder: Option<u32>) {
        let mut spots: Vec<Spot> = self.live_facts().filter(|(_, it)| it.holder == holder).map(|it| it.0).collect();
        if spots.len() <= self.settings.max_facts {
            return;
        }
        spots.sort_by_key(|&spot| {
            let (row, entry) = (self.row(spot), self.at(spot));
            let holds = entry.expires.is_none_or(|end| end > self.now.at);
            (row.origin != Origin::Assistant, holds, entry.is_critical(), entry.is_vital(), row.pinned, entry.mentioned)
        });
        spots.truncate(spots.len() - with_slack(self.settings.max_facts));
        for spot in spots {
            let line = self.end(spot, Fate::Dropped);
            self.note(Event::new(EventKind::Evicted, "there are more facts than max_facts").about(&line));
        }
    }

    /// Only rows with no live fact count as notes here, and the oldest go first.
    fn evict_notes(&mut self) {
        self.state.rows.all(self.cells, Term::ROW);
        let notes = self.state.rows.resident().filter(|(_, row)| !row.facts.iter().any(Entry::is_live));
        let mut notes: Vec<(bool, i64, RowId)> = notes.map(|(id, row)| (row.pinned, row.ages_from(), id)).collect();
        notes.sort_unstable();
        notes.truncate(notes.len().saturating_sub(with_slack(self.settings.max_notes)));
        notes.into_iter().rev().for_each(|(.., id)| _ = self.state.rows.change(id, |row| *row = Row::default()));
        self.state.rows.reindex(self.cells, self.analyzer);
        self.note(Event::new(EventKind::Evicted, "there are more notes than max_notes"));
    }
}
