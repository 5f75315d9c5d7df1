//! How a new fact meets those already known: it adds, repeats, replaces, corrects or retires.

use smallvec::SmallVec;

use super::editor::Shelf;
use super::item::Key;
use super::kept::fact_id;
use super::ledger::{Head, Item, Kind};
use super::{Cue, Editor, Event, EventKind, FactView, Origin};
use crate::analysis::{Change, SPEAKER, Value};
use crate::text::fold;
use crate::{Entity, Fact, Sensitive, Str};

/// Where a fact is.
type Spot = (Shelf, usize);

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
            kept_all &= self.admit(fact);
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
            _ => self.state_fact(fact),
        }
    }

    fn live_facts(&self) -> impl Iterator<Item = (Shelf, Item<'_>)> {
        let on = |shelf| self.ledger(shelf).live(Kind::Fact).map(move |item| (shelf, item));
        on(Shelf::Session).chain(on(Shelf::Profile))
    }

    fn at(&self, (shelf, index): Spot) -> Item<'_> {
        self.ledger(shelf).get(index)
    }

    /// The profile's comes last, where both shelves have one.
    fn rivals(&self, fact: &Fact) -> SmallVec<[Spot; 2]> {
        let key = Key::of(fact);
        let is_rival = |old: FactView| old.key == key || denies(fact, &old);
        self.live_facts().filter(|(_, item)| is_rival(item.fact())).map(|(shelf, item)| (shelf, item.index)).collect()
    }

    pub(super) fn knows(&self, fact: &Fact) -> bool {
        self.rivals(fact).into_iter().any(|spot| repeats(fact, &self.at(spot).fact().unpack()))
    }

    /// Why the message in hand may not end this fact, if it may not.
    fn protection(&self, spot: Spot) -> Option<&'static str> {
        if self.licence.origin == Origin::Assistant && self.at(spot).head.origin != Origin::Assistant {
            Some("the assistant does not overwrite the user's own facts")
        } else if spot.0 == Shelf::Profile && !self.licence.lasting {
            Some("old history leaves the profile alone")
        } else {
            None
        }
    }

    fn end(&mut self, (shelf, index): Spot) -> Str {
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
            return self.note(Event::new(EventKind::Learned, "it is new").about(&fact.text));
        };
        let (old, count) = (self.at(earlier).fact().unpack(), self.at(earlier).head.count);
        let is_repeat = repeats(fact, &old);
        if let Some(reason) = rivals.iter().find_map(|&spot| self.protection(spot)) {
            if !is_repeat {
                self.note(Event::new(EventKind::Ignored, reason).about(&fact.text).against(Some(old.text)));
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
            self.note(Event::new(EventKind::Repeated, "it was said before").about(&fuller.text));
        } else {
            self.add(fact, 1);
            let reason = if fact.negated == old.negated { "its slot holds one value" } else { "it says the opposite" };
            self.note(Event::new(EventKind::Replaced, reason).about(&fact.text).against(Some(old.text)));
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
                    .note(Event::new(EventKind::Evicted, "there are more facts than max_facts").about(&fact.text));
            }
            let text = self.end((shelf, faintest.index));
            self.note(Event::new(EventKind::Evicted, "there are more facts than max_facts").about(&text));
        }
        let head = Head { count, ..self.head(Kind::Fact, shelf) };
        self.ledger_mut(shelf).add_fact(head, fact);
        self.note_change(shelf);
    }

    /// The earlier facts that a correction or a cancellation is about, the likeliest first.
    fn targets(&self, change: &Fact) -> Vec<Spot> {
        let mut ranked: Vec<_> = self
            .live_facts()
            .filter_map(|(shelf, item)| Some((closeness(change, &item.fact())?, item.head.born, item.index, shelf)))
            .collect();
        ranked.sort_by_key(|&(closeness, born, index, _)| std::cmp::Reverse((closeness, born, index)));
        ranked.into_iter().map(|(_, _, index, shelf)| (shelf, index)).collect()
    }

    fn correct(&mut self, correction: &Fact) {
        let Some(&target) = self.targets(correction).first() else { return self.state_fact(correction) };
        let old = self.at(target).fact().unpack();
        if let Some(reason) = self.protection(target) {
            return self.note(Event::new(EventKind::Ignored, reason).about(&correction.text).against(Some(old.text)));
        }
        let amended = old.amended(correction);
        self.end(target);
        self.drop_declined(&old);
        for spot in self.rivals(&amended) {
            self.end(spot);
        }
        self.add(&amended, 1);
        self.note(Event::new(EventKind::Replaced, "it was corrected").about(&amended.text).against(Some(old.text)));
    }

    fn retire(&mut self, cancellation: &Fact) {
        let Some(&target) = self.targets(cancellation).first() else { return self.state_fact(cancellation) };
        let old = self.at(target).fact().unpack();
        if let Some(reason) = self.protection(target) {
            return self.note(Event::new(EventKind::Ignored, reason).about(&cancellation.text).against(Some(old.text)));
        }
        // In 现在住长沙，我搬家了 the news is what the move led to.
        if old.traits.lasting && cancellation.item.is_empty() && self.at(target).head.born == self.stamp {
            return;
        }
        self.end(target);
        self.drop_declined(&old);
        self.note(Event::new(EventKind::Retired, "it was called off or no longer holds").about(&old.text));
        // Stored in the old fact's place, so that booking again replaces it.
        self.state_fact(&Fact { slot: old.slot, item: old.item, ..cancellation.clone() });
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
            _ => self.targets(fact).first().copied().filter(|_| !fact.negated),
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

/// Whether one denies the value that the other has in a single-valued slot: 不住杭州了 and 住在杭州.
/// Only the denial has an item, so that 不住上海 can stand beside 住在杭州.
fn denies(new: &Fact, old: &FactView) -> bool {
    let positive_item = if new.negated { old.key.item } else { &new.item };
    new.negated != old.negated
        && positive_item.is_empty()
        && (&*new.slot, &*new.subject) == (old.key.slot, old.key.subject)
        && !(Key::of(new).declined || old.key.declined)
        && new.object.as_deref().map(fold::<Str>) == old.object.map(fold::<Str>)
}

fn same_value(one: &Entity, other: &Entity) -> bool {
    match (&one.value, &other.value) {
        (Value::Name {}, Value::Name {}) => fold::<Str>(&one.text) == fold::<Str>(&other.text),
        (Value::Time(one), Value::Time(other)) => {
            (one.start, one.end, &one.every) == (other.start, other.end, &other.every)
        }
        (one, other) => one == other,
    }
}

/// Whether `new`, which has the key of `old`, says nothing else.
fn repeats(new: &Fact, old: &Fact) -> bool {
    let folded = |fact: &Fact| fact.object.as_deref().map(fold::<Str>);
    let is_a_value = |object: &Str| new.values.iter().any(|value| value.text == *object);
    let same_object = new.object.as_ref().is_none_or(is_a_value) || folded(new) == folded(old);
    (new.negated, &new.action) == (old.negated, &old.action)
        && new.values.iter().all(|value| old.values.iter().any(|known| same_value(value, known)))
        && (same_object || !new.item.is_empty() && new.attribute.is_none())
}

/// How well `earlier` fits what a correction or a cancellation names, if at all.
fn closeness(change: &Fact, earlier: &FactView) -> Option<(u8, bool)> {
    let key = earlier.key;
    if earlier.negated || earlier.change == Change::Retires {
        return None;
    }
    let (names_slot, names_item) = (!change.slot.is_empty(), !change.item.is_empty());
    let in_slot = key.slot == change.slot;
    let shares_kind = || earlier.unpack().values.iter().any(|old| change.values.iter().any(|new| new.kind == old.kind));
    let overlaps = || !key.item.is_empty() && (key.item.contains(&*change.item) || change.item.contains(key.item));
    let fit = match () {
        () if names_item && key.item == change.item => 4 + u8::from(in_slot),
        () if names_item && overlaps() && (in_slot || !earlier.traits.lasting) => 2 + u8::from(in_slot),
        () if names_slot && in_slot && (!names_item || key.item.is_empty()) => 1,
        () if !names_slot && !names_item && change.change == Change::Corrects && shares_kind() => 0,
        () => return None,
    };
    // A change that names no one (改到周四) goes on from whoever was last spoken of.
    let same_subject = key.subject == change.subject || fit == 0 && change.subject == SPEAKER;
    // Cancelling the order of milk does not end a liking for it.
    let is_safe = in_slot || !earlier.traits.lasting || change.change == Change::Corrects && shares_kind();
    let agrees = || match change.change {
        Change::Corrects => shares_kind(),
        _ => earlier.unpack().values.iter().any(|old| change.values.iter().any(|new| falls_within(old, new))),
    };
    (same_subject && is_safe).then(|| (fit, agrees()))
}

/// Whether `named` picks out `old`, as 周二 does 周二下午三点.
fn falls_within(old: &Entity, named: &Entity) -> bool {
    match (&old.value, &named.value) {
        (Value::Time(old), Value::Time(named)) => {
            named.start <= old.start && named.end.is_none_or(|end| old.start < Some(end))
        }
        _ => same_value(old, named),
    }
}
