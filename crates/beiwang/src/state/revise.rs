//! A change of mind that does not say what it takes back: 还是买小米吧, 改成6000, 改成双床房.

use smallvec::SmallVec;

use super::editor::Shelf;
use super::facts::Spot;
use super::item::Key;
use super::ledger::Item;
use super::{Editor, Event, EventKind, Origin};
use crate::Fact;
use crate::model::{Change, Revision};

impl Editor<'_> {
    /// The one fact of this turn or the last that passes `test`, unless there are more.
    fn just_said(&self, test: impl Fn(&Item) -> bool) -> Option<Spot> {
        let is_recent = |item: &Item| {
            let head = item.head;
            head.origin == Origin::User && head.source == self.tag && head.turn.saturating_add(1) >= self.session().turn
        };
        let stands = |item: &Item| !item.fact().negated && item.fact().change == Change::States;
        let found = self.live_facts().filter(|(_, item)| is_recent(item) && stands(item) && test(item));
        let found: SmallVec<[(Shelf, usize); 2]> = found.map(|(shelf, item)| (shelf, item.index)).take(2).collect();
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// Ends the fact that the first of `news` takes the place of, in a slot that would have held both.
    pub(super) fn revise(&mut self, revision: Revision, news: &[Fact]) {
        let Some(new) = news.first().filter(|new| !new.negated && new.change == Change::States) else { return };
        let is_meant = |item: &Item| {
            let old = item.fact();
            (old.key.subject, old.key.slot) == (&new.subject, &new.slot)
                && news.iter().all(|said| Key::of(said) != old.key)
                && (revision == Revision::Slip || old.is_a_plan())
        };
        let Some(spot) = self.just_said(is_meant).filter(|&spot| self.protection(spot).is_none()) else { return };
        let old = self.end(spot);
        self.note(match self.knows(new) {
            true => Event::new(EventKind::Replaced, "it was taken back").about(new.text()).against(Some(old)),
            false => Event::new(EventKind::Retired, "it was taken back").about(&old),
        });
    }

    /// What was just said, with the number or the word that `correction` gives and does not explain.
    pub(super) fn bind_correction(&self, correction: &Fact) -> Option<(Spot, Fact)> {
        let amend = |item: &Item| match correction.bare_number() {
            Some(_) => item.fact().unpack().renumbered(correction),
            None if item.fact().is_a_plan() => item.fact().unpack().annotated(correction),
            None => None,
        };
        let spot = self.just_said(|item| item.head.born != self.stamp && amend(item).is_some())?;
        Some((spot, amend(&self.at(spot))?))
    }
}
