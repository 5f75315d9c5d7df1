//! How a new fact meets those already known: it adds, repeats, replaces, corrects or retires.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::compare::{closeness, displaces, is_bare, repeats};
use super::editor::Shelf;
use super::item::Key;
use super::kept::fact_id;
use super::ledger::{Head, Item, Kind};
use super::{Cue, Editor, Event, EventKind, Origin};
use crate::model::{Change, Value};
use crate::{Entity, EntityKind, Fact, Sensitive, Str};

/// Where a fact is.
pub(super) type Spot = (Shelf, usize);

impl Editor<'_> {
    /// Stores facts for the application, and gives the ids of those that are now live.
    pub fn remember(&mut self, facts: &[Fact]) -> Vec<Str> {
        self.write(Origin::Api, |editor| {
            editor.learn_all(facts.iter());
            let new = editor.live_facts().filter(|(_, item)| item.head.born == editor.stamp);
            new.map(|(_, item)| fact_id(item.fact().key)).collect()
        })
    }

    /// Says whether the message's words may be kept, which they may not once a sensitive or a
    /// forgotten fact was left out.
    pub(super) fn learn_all<'f>(&mut self, mut facts: impl Iterator<Item = &'f Fact>) -> bool {
        let mut kept_all = true;
        for fact in facts.by_ref().take(self.settings.max_facts) {
            kept_all &= self.admit(self.respelt(fact).as_ref().unwrap_or(fact));
        }
        if facts.next().is_some() {
            self.note(Event::new(EventKind::Evicted, "the message holds more facts than max_facts"));
        }
        kept_all
    }

    fn admit(&mut self, fact: &Fact) -> bool {
        if self.mutes(|markers| markers.mutes_fact(fact)) {
            self.note(Event::new(EventKind::Ignored, "it was forgotten"));
            return false;
        }
        let sensitive = if fact.traits.sensitive.is_some() { self.settings.sensitive } else { Sensitive::Keep };
        let is_relative = |value: &Entity| matches!(&value.value, Value::Time(period) if period.relative);
        if sensitive == Sensitive::Drop {
            self.note(Event::new(EventKind::Ignored, "sensitive facts are dropped"));
        } else if self.licence.at.is_none() && fact.values.iter().any(is_relative) {
            self.retire_outdated(fact);
            self.note(Event::new(EventKind::Ignored, "a relative time in an undated message cannot be placed"));
        } else if sensitive == Sensitive::Hold && self.licence.origin != Origin::Api {
            self.retire_outdated(fact);
            self.hold(fact, "sensitive facts wait for approval");
        } else if fact.traits.reviewed && self.licence.origin == Origin::Assistant {
            self.hold(fact, "a diagnosis or an opinion waits for approval");
        } else {
            self.learn(fact);
        }
        sensitive == Sensitive::Keep
    }

    pub(super) fn learn(&mut self, fact: &Fact) {
        match fact.change {
            Change::Corrects if !fact.negated => self.correct(fact),
            Change::Retires if !fact.negated => self.retire(fact),
            _ if fact.action == "set" && fact.item.is_empty() && fact.attribute.is_none() => {
                self.state_fact(self.bind_device(fact).as_ref().unwrap_or(fact));
            }
            _ => self.state_fact(fact),
        }
    }

    pub(super) fn live_facts(&self) -> impl Iterator<Item = (Shelf, Item<'_>)> {
        let on = |shelf| self.ledger(shelf).live(Kind::Fact).map(move |item| (shelf, item));
        on(Shelf::Session).chain(on(Shelf::Profile))
    }

    pub(super) fn at(&self, (shelf, index): Spot) -> Item<'_> {
        self.ledger(shelf).get(index)
    }

    /// The profile's comes last, where both shelves have one.
    fn rivals(&self, fact: &Fact) -> SmallVec<[Spot; 2]> {
        self.live_facts()
            .filter(|(_, item)| displaces(fact, &item.fact()))
            .map(|(shelf, item)| (shelf, item.index))
            .collect()
    }

    pub(super) fn knows(&self, fact: &Fact) -> bool {
        self.rivals(fact).into_iter().any(|spot| repeats(fact, &self.at(spot).fact().unpack()))
    }

    /// Why the message in hand may not end this fact, if it may not.
    pub(super) fn protection(&self, spot: Spot) -> Option<&'static str> {
        if self.licence.origin == Origin::Assistant && self.at(spot).head.origin != Origin::Assistant {
            Some("the assistant does not overwrite the user's own facts")
        } else if spot.0 == Shelf::Profile && !self.licence.lasting {
            Some("old history leaves the profile alone")
        } else {
            None
        }
    }

    pub(super) fn end(&mut self, (shelf, index): Spot) -> Str {
        self.ledger_mut(shelf).head_mut(index).ended = self.stamp;
        self.note_change(shelf);
        self.at((shelf, index)).fact().text.into()
    }

    fn note_change(&mut self, shelf: Shelf) {
        if shelf == Shelf::Profile {
            let lasting = self.state.lasting_mut();
            lasting.changed_at = lasting.changed_at.max(self.licence.at.unwrap_or(self.now));
        }
    }

    pub(super) fn state_fact(&mut self, fact: &Fact) {
        let rivals = self.rivals(fact);
        let Some(&earlier) = rivals.last() else {
            self.add(fact, 1);
            return self.note(Event::new(EventKind::Learned, "it is new").about(fact.text()));
        };
        let (old, count) = (self.at(earlier).fact().unpack(), self.at(earlier).head.count);
        let is_repeat = repeats(fact, &old);
        if let Some(reason) = rivals.iter().find_map(|&spot| self.protection(spot)) {
            if !is_repeat {
                self.note(Event::new(EventKind::Ignored, reason).about(fact.text()).against(Some(old.text().into())));
            }
            return;
        }
        for spot in rivals {
            self.end(spot);
        }
        if is_repeat {
            // 我预约了体检 repeats the booking, and must not lose its time.
            let fuller = if fact.values.len() < old.values.len() { &old } else { fact };
            self.add(fuller, count.saturating_add(1));
            self.note(Event::new(EventKind::Repeated, "it was said before").about(fuller.text()));
        } else {
            self.add(fact, 1);
            let reason = if fact.negated == old.negated { "its slot holds one value" } else { "it says the opposite" };
            self.note(Event::new(EventKind::Replaced, reason).about(fact.text()).against(Some(old.text().into())));
        }
    }

    fn add(&mut self, fact: &Fact, count: u16) {
        let origin = self.licence.origin;
        let outlives = fact.traits.lasting || origin == Origin::Reviewer || self.address.session.is_none();
        let to_profile = outlives && self.address.user.is_some() && self.licence.lasting && origin != Origin::Assistant;
        let shelf = if to_profile { Shelf::Profile } else { Shelf::Session };
        while self.ledger(shelf).len() >= self.settings.max_facts
            && self.ledger(shelf).live(Kind::Fact).count() >= self.settings.max_facts
        {
            let rank =
                |item: &Item| (item.head.origin != Origin::Assistant, item.fact().is_critical(), item.head.mentioned);
            let Some(faintest) = self.ledger(shelf).live(Kind::Fact).min_by_key(rank) else { break };
            if origin == Origin::Assistant && faintest.head.origin != origin {
                return self
                    .note(Event::new(EventKind::Evicted, "there are more facts than max_facts").about(fact.text()));
            }
            let text = self.end((shelf, faintest.index));
            self.note(Event::new(EventKind::Evicted, "there are more facts than max_facts").about(&text));
        }
        let head = Head { count, ..self.head(Kind::Fact, shelf) };
        self.ledger_mut(shelf).add_fact(head, fact);
        self.note_change(shelf);
    }

    pub(super) fn turns_unmentioned(&self, shelf: Shelf, item: &Item) -> u32 {
        // A profile's turns are those of all the user's sessions, and only this one's talk is in mind.
        if item.head.source == self.tag { self.clock(shelf).saturating_sub(item.head.mentioned) } else { u32::MAX }
    }

    /// The earlier fact that a correction or a cancellation is most likely about.
    fn target(&self, change: &Fact) -> Option<Spot> {
        let ranked = self.live_facts().filter_map(|(shelf, item)| {
            let age = self.turns_unmentioned(shelf, &item);
            Some(((closeness(change, &item.fact(), age)?, Reverse(age), item.head.born), (shelf, item.index)))
        });
        ranked.max_by_key(|&(rank, _)| rank).map(|(_, spot)| spot)
    }

    fn correct(&mut self, correction: &Fact) {
        let has_time = |fact: &Fact| fact.values.iter().any(|value| value.kind == EntityKind::Time);
        let Some(target) = self.target(correction) else {
            let is_unexplained = is_bare(correction) && correction.values.is_empty();
            if let Some((target, amended)) = is_unexplained.then(|| self.bind_correction(correction)).flatten() {
                return self.replace(target, &amended);
            }
            // 改成下午 would be given today's date, which is a guess.
            return match is_bare(correction) && (has_time(correction) || correction.bare_number().is_some()) {
                true => self.note(Event::new(EventKind::Ignored, "it is not clear what was changed")),
                false => self.state_fact(correction),
            };
        };
        let old = self.at(target).fact().unpack();
        // 把会议改成线上 leaves the meeting its time.
        if correction.values.is_empty() && !old.item.is_empty() && has_time(&old) {
            return self.state_fact(correction);
        }
        self.replace(target, &old.amended(correction));
    }

    fn replace(&mut self, target: Spot, amended: &Fact) {
        let old = self.at(target).fact().unpack();
        if let Some(reason) = self.protection(target) {
            return self
                .note(Event::new(EventKind::Ignored, reason).about(amended.text()).against(Some(old.text().into())));
        }
        self.end(target);
        self.drop_declined(&old);
        for spot in self.rivals(amended) {
            self.end(spot);
        }
        self.add(amended, 1);
        self.note(
            Event::new(EventKind::Replaced, "it was corrected").about(amended.text()).against(Some(old.text().into())),
        );
    }

    fn retire(&mut self, cancellation: &Fact) {
        let Some(target) = self.target(cancellation) else {
            return match is_bare(cancellation) {
                true => self.note(Event::new(EventKind::Ignored, "it is not clear what was called off")),
                false => self.state_fact(cancellation),
            };
        };
        let old = self.at(target).fact().unpack();
        if let Some(reason) = self.protection(target) {
            return self.note(
                Event::new(EventKind::Ignored, reason).about(cancellation.text()).against(Some(old.text().into())),
            );
        }
        // In 现在住长沙，我搬家了 the news is what the move led to.
        if old.traits.lasting && cancellation.item.is_empty() && self.at(target).head.born == self.stamp {
            return;
        }
        self.end(target);
        self.drop_declined(&old);
        self.note(Event::new(EventKind::Retired, "it was called off or no longer holds").about(old.text()));
        // Stored in the old fact's place, so that booking again replaces it.
        let named = if is_bare(cancellation) { old.called_off(cancellation) } else { Some(cancellation.clone()) };
        if let Some(named) = named {
            self.state_fact(&Fact { slot: old.slot, item: old.item, ..named });
        }
    }

    /// 不需要修改预约 is out of date once the booking does change.
    fn drop_declined(&mut self, changed: &Fact) {
        let declines = |key: Key| key.declined && (key.subject, key.slot) == (&changed.subject, &changed.slot);
        let spots: Vec<Spot> = self
            .live_facts()
            .filter(|(_, item)| declines(item.fact().key))
            .map(|(shelf, item)| (shelf, item.index))
            .collect();
        for spot in spots {
            self.end(spot);
        }
    }

    /// A fact that cannot be stored still shows that the one before it is stale.
    fn retire_outdated(&mut self, fact: &Fact) {
        let outdated = match fact.change {
            Change::States => self.rivals(fact).pop().filter(|_| !self.knows(fact)),
            _ => self.target(fact).filter(|_| !fact.negated),
        };
        if let Some(spot) = outdated.filter(|&spot| self.protection(spot).is_none()) {
            let text = self.end(spot);
            self.note(Event::new(EventKind::Retired, "a later message changed it").about(&text));
        }
    }

    /// For how many turns after its last mention a fact of the session lasts.
    fn turn_limit(&self, head: Head) -> Option<u32> {
        match head.origin {
            Origin::Assistant => Some(self.settings.assistant_fact_turns),
            Origin::User => self.settings.user_fact_turns,
            _ => None,
        }
    }

    pub(super) fn lapse_facts(&mut self) {
        let turn = self.session().turn;
        let is_due = |item: &Item| {
            self.turn_limit(item.head).is_some_and(|limit| turn.saturating_sub(item.head.mentioned) > limit)
                && !(item.head.origin == Origin::User && item.fact().is_critical())
        };
        let due: Vec<usize> = self.session().ledger.live(Kind::Fact).filter(is_due).map(|item| item.index).collect();
        for index in due {
            let text = self.end((Shelf::Session, index));
            self.note(Event::new(EventKind::Lapsed, "it was not mentioned within its turn limit").about(&text));
        }
    }

    pub(super) fn renew_mentioned(&mut self, cue: &Cue) {
        let mentioned = self
            .live_facts()
            .filter(|(shelf, item)| (*shelf == Shelf::Session || self.licence.lasting) && cue.mentions(&item.fact()));
        let spots: SmallVec<[Spot; 4]> = mentioned.map(|(shelf, item)| (shelf, item.index)).collect();
        for spot @ (shelf, index) in spots {
            let (head, mentioned) = (self.at(spot).head, self.clock(shelf));
            if shelf == Shelf::Session && self.turn_limit(head).is_some() {
                // The mention decides when it lapses, so an edit must be able to take it back.
                let (fact, born) = (self.at(spot).fact().unpack(), self.stamp);
                self.end(spot);
                self.ledger_mut(shelf).add_fact(Head { born, mentioned, ..head }, &fact);
            } else {
                self.ledger_mut(shelf).head_mut(index).mentioned = mentioned;
            }
        }
    }
}
