//! How a new fact meets those already known: it adds, repeats, replaces, corrects or retires.

use std::borrow::Cow;
use std::cmp::Reverse;

use smallvec::SmallVec;

use super::compare::{closeness, displaces, is_bare, repeats};
use super::row::{End, Fate};
use super::{Cue, DAY, Editor, Entry, Event, EventKind, Key, Origin, Row, RowId, Term};
use crate::lexicon::slot::Object;
use crate::model::{Change, NAME, NEED};
use crate::text::fold;
use crate::{Entity, EntityKind, Fact, Sensitive, Str, Topic};

/// A row, and the place of a fact in it.
pub(super) type Spot = (RowId, usize);

/// How many of the newest rows are read for a key. The live fact of a key is its newest.
pub(super) const ROWS_A_KEY: usize = 4;
/// The same for a slot, of which only the recent facts are ever meant without being named.
const ROWS_A_SLOT: usize = 8;

/// For how long a fact of the moment outlives its session when no note tells it.
const UNTOLD_DAYS: i64 = 30;

impl Editor<'_> {
    /// Says whether none was left out as sensitive or forgotten.
    pub(super) fn admit_all(&mut self, facts: &[&Fact]) -> bool {
        let relations = facts.iter().filter_map(|fact| self.analyzer.relation(&fact.subject));
        self.fetch(relations.map(Term::subject), 1);
        let mut kept_all = true;
        for &fact in facts {
            let fact = self.of_speaker(fact).or_else(|| self.respelt(fact)).map_or(Cow::Borrowed(fact), Cow::Owned);
            self.fetch_rivals(&fact);
            kept_all &= self.admit(&fact);
        }
        kept_all
    }

    /// Takes in hand the earlier facts that this one may bear on.
    pub(super) fn fetch_rivals(&mut self, fact: &Fact) {
        if self.state.rows.tail() == 0 {
            return;
        }
        let (key, object) = (Key::of(fact), fold::<Str>(fact.object().unwrap_or_default()));
        let mut terms =
            vec![Term::key(key), Term::key(Key { item: "", ..key }), Term::key(Key { item: &object, ..key })];
        let ends_something = fact.negated || fact.change != Change::States;
        if ends_something {
            terms.extend([Term::slot(key.subject, key.slot), Term::slot(key.subject, NEED)]);
            terms.extend(Some(key.item).filter(|item| !item.is_empty()).map(Term::item));
        }
        self.fetch(terms, if ends_something { ROWS_A_SLOT } else { ROWS_A_KEY });
    }

    pub(super) fn admit(&mut self, fact: &Fact) -> bool {
        if self.mutes(|markers| markers.mutes_fact(fact)) {
            self.bar(fact);
            self.note(Event::new(EventKind::Ignored, "it was forgotten"));
            return false;
        }
        let sensitive = if fact.traits.sensitive.is_some() { self.settings.sensitive } else { Sensitive::Keep };
        let is_relative = |value: &Entity| value.period().is_some_and(|period| period.relative);
        if sensitive == Sensitive::Drop {
            self.bar(fact);
            self.note(Event::new(EventKind::Ignored, "sensitive facts are dropped"));
        } else if self.licence.said.undated && fact.values.iter().any(is_relative) {
            self.retire_outdated(fact);
            self.note(Event::new(EventKind::Ignored, "a relative time in an undated message cannot be placed"));
        } else if sensitive == Sensitive::Hold && self.licence.origin != Origin::Api {
            self.bar(fact);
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

    /// The facts in hand that this session can see, live or not, oldest first.
    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = (Spot, &Entry)> {
        let all = self.rows().flat_map(|(id, row)| row.facts.iter().enumerate().map(move |(at, it)| ((id, at), it)));
        all.filter(|(_, entry)| entry.holder.is_none_or(|holder| holder == self.tag))
    }

    pub(super) fn live_facts(&self) -> impl DoubleEndedIterator<Item = (Spot, &Entry)> {
        self.entries().filter(|(_, entry)| entry.is_live())
    }

    pub(super) fn row(&self, (id, _): Spot) -> &Row {
        self.state.rows.get(id).expect("a spot is in hand")
    }

    pub(super) fn at(&self, spot: Spot) -> &Entry {
        &self.row(spot).facts[spot.1]
    }

    /// Oldest first.
    fn rivals(&self, fact: &Fact) -> SmallVec<[Spot; 2]> {
        self.live_facts().filter(|(_, old)| displaces(fact, &old.fact)).map(|(spot, _)| spot).collect()
    }

    pub(super) fn knows(&self, fact: &Fact) -> bool {
        self.rivals(fact).into_iter().any(|spot| repeats(fact, &self.at(spot).fact))
    }

    /// Why the message in hand may not end this fact, if it may not.
    pub(super) fn protection(&self, spot: Spot) -> Option<&'static str> {
        let (row, entry) = (self.row(spot), self.at(spot));
        if self.licence.origin == Origin::Assistant && row.origin != Origin::Assistant {
            Some("the assistant does not overwrite the user's own facts")
        } else if entry.holder.is_none() && !self.is_later_than(row.said, entry.born) {
            Some("old history does not overwrite what may be newer")
        } else {
            None
        }
    }

    /// Gives its line.
    pub(super) fn end(&mut self, spot: Spot, fate: Fate) -> Str {
        let end = End { stamp: self.stamp, at: self.licence.said.at, fate };
        self.change(spot.0, |row| row.facts[spot.1].end = Some(Box::new(end)));
        self.note_change();
        if fate == Fate::Changed {
            self.keep_neighbours(spot);
        }
        if matches!(fate, Fate::Changed | Fate::Doubted | Fate::Withdrawn) {
            self.end_its_topic(spot);
        }
        self.at(spot).fact.counted_line(1)
    }

    /// After 我毕业了, the topic 大学生 would go on saying what the fact no longer does.
    fn end_its_topic(&mut self, spot: Spot) {
        let (fact, stamp) = (&self.at(spot).fact, self.stamp);
        let names_it =
            |topic: &&Topic| fact.action() == "be" && fact.object().is_some_and(|it| it.ends_with(&*topic.text));
        let outdated = self.session().ledger.topics().find(names_it).cloned();
        if let Some(topic) = outdated {
            self.session_mut().ledger.end(stamp, |item| item.topic() == Some(&topic));
        }
    }

    /// The other facts of a clause that goes into the past have no note left to tell them in a later session.
    fn keep_neighbours(&mut self, spot: Spot) {
        let (row, ended) = (self.row(spot), self.at(spot).clauses());
        let is_bereft = |it: &Entry| {
            let shares_the_clause = it.clauses().any(|clause| ended.contains(&clause));
            it.is_live() && it.holder == Some(self.tag) && shares_the_clause && self.may_outlive(&it.fact)
        };
        let bereft: SmallVec<[usize; 2]> = (0..row.facts.len()).filter(|&at| is_bereft(&row.facts[at])).collect();
        let (expires, mentioned) = (Some(row.said.at.saturating_add(UNTOLD_DAYS * DAY)), self.clock(None));
        for at in bereft {
            self.change(spot.0, |row| {
                let entry = &mut row.facts[at];
                (entry.holder, entry.expires, entry.mentioned) = (None, expires, mentioned);
            });
        }
    }

    /// How a device stands is of no use tomorrow.
    fn may_outlive(&self, fact: &Fact) -> bool {
        self.address.user.is_some()
            && !self.licence.said.undated
            && self.analyzer.slot(&fact.action).is_none_or(|slot| !slot.placed)
    }

    /// Whether the fact has something from earlier messages, so that its own sentence cannot stand in for it.
    fn says_more_than(&self, fact: &Fact, row: Option<RowId>) -> bool {
        let Some(note) = row.and_then(|id| self.state.rows.get(id)?.note.as_ref()) else { return false };
        let object = fact.object().filter(|&object| fact.values.iter().all(|value| !object.contains(value.text())));
        let is_a_sequel =
            fact.negated || self.entries().any(|(_, it)| it.ended() == self.stamp && it.fate() == Some(Fate::Changed));
        is_a_sequel && object.into_iter().chain(fact.attribute()).any(|part| !note.text.contains(part))
    }

    /// Refuses a fact in favour of an earlier one. Its clause goes too, or the note would say it instead.
    fn overrule(&mut self, fact: &Fact, earlier: Spot, reason: &'static str) {
        self.bar(fact);
        let old = self.at(earlier).fact.counted_line(1);
        self.note(Event::new(EventKind::Ignored, reason).about(&fact.counted_line(1)).against(Some(old)));
    }

    pub(super) fn state_fact(&mut self, fact: &Fact) {
        let (rivals, line) = (self.rivals(fact), fact.counted_line(1));
        let Some(&earlier) = rivals.last() else {
            let has_ended = |&(spot, old): &(Spot, &Entry)| {
                old.fate() == Some(Fate::Changed)
                    && Key::of(&old.fact) == Key::of(fact)
                    && self.protection(spot).is_some()
            };
            let ended = self.entries().filter(|_| !self.licence.is_news).find(has_ended).map(|(spot, _)| spot);
            if let Some(spot) = ended {
                return self.overrule(fact, spot, "it is known to have ended");
            }
            self.add(fact.clone(), None);
            return self.note(Event::new(EventKind::Learned, "it is new").about(&line));
        };
        let Entry { fact: old, holder, expires, .. } = self.at(earlier).clone();
        let is_repeat = repeats(fact, &old);
        if let Some(reason) = rivals.iter().find_map(|&spot| self.protection(spot)) {
            return if is_repeat { self.bar(fact) } else { self.overrule(fact, earlier, reason) };
        }
        let was_pinned = self.row(earlier).pinned && holder.is_none();
        for spot in rivals {
            let Entry { fact: rival, born, .. } = self.at(spot);
            // In 15号住成都，17号住重庆 both hold, and only the sentence can say so.
            let is_listed = *born == self.stamp
                && !self.row(spot).turns()
                && !fact.negated
                && !rival.negated
                && (rival.attribute != fact.attribute
                    || rival.days().zip(fact.days()).is_some_and(|(one, other)| one != other)
                        && fact.attribute.is_none());
            let fate = match () {
                () if repeats(fact, rival) => Fate::Repeated,
                () if is_listed || self.may_hold_beside(fact, rival) => Fate::Doubted,
                () => Fate::Changed,
            };
            self.end(spot, fate);
        }
        // 我预约了体检 repeats the booking, and must not lose its time. 怀孕8周 held only on its own day.
        let is_dated = old.traits.passing > 0 || expires.is_some_and(|end| end <= self.licence.said.at);
        let mut fuller =
            if is_repeat && !is_dated && fact.values.len() < old.values.len() { old.clone() } else { fact.clone() };
        // What was to be remembered still is, with its new value.
        (fuller.span, fuller.traits.lasting) = (fact.span, fuller.traits.lasting || was_pinned);
        let event = match is_repeat {
            true => Event::new(EventKind::Repeated, "it was said before").about(&fuller.counted_line(1)),
            false => {
                let reason =
                    if fact.negated == old.negated { "its slot holds one value" } else { "it says the opposite" };
                Event::new(EventKind::Replaced, reason).about(&line).against(Some(old.counted_line(1)))
            }
        };
        self.add(fuller, is_repeat.then_some(earlier));
        self.note(event);
    }

    /// Whether one names a place and the other what may be in it, and no change is told: 在腾讯工作 and 在东莞上班, 湖南人 and 长沙人.
    /// A second name may likewise be that of a second cat or colleague.
    fn may_hold_beside(&self, new: &Fact, old: &Fact) -> bool {
        let size = |fact: &Fact| {
            let place = fact.values.iter().find(|it| it.kind == EntityKind::Place && fact.object() == Some(it.text()));
            place.map(|place| self.analyzer.size_of_place(place.text()))
        };
        let tells_a_change = || self.source(new.span).row.is_none_or(|id| self.row((id, 0)).turns());
        let is_a_place = self.analyzer.slot(&new.slot).is_some_and(|slot| slot.object == Object::Place);
        (is_a_place && size(new) != size(old) || new.slot == NAME && self.analyzer.may_be_several(&new.subject))
            && [new, old].iter().all(|it| !it.negated && it.change == Change::States)
            && !tells_a_change()
    }

    /// The Unix time at which a plan has passed or a passing state is stale.
    fn expiry(&self, fact: &Fact) -> Option<i64> {
        let said = self.licence.said;
        if fact.traits.passing > 0 {
            return Some(said.at.saturating_add(i64::from(fact.traits.passing) * DAY));
        }
        let periods = fact.values.iter().filter_map(Entity::period).filter(|_| fact.traits.plan);
        // What recurs never passes. What does is spoken of for the rest of its day.
        let end = |period: &crate::model::Period| match period.recurs() {
            true => Some(i64::MAX),
            false => said.place(
                period
                    .end
                    .or(period.start)?
                    .checked_sub(jiff::SignedDuration::from_secs(1))
                    .ok()?
                    .date()
                    .tomorrow()
                    .ok()?
                    .into(),
            ),
        };
        periods.filter_map(end).max().filter(|&end| end > said.at)
    }

    /// `repeated` is the earlier fact that it says again.
    fn add(&mut self, fact: Fact, repeated: Option<Spot>) {
        let count = repeated.map_or(1, |spot| self.at(spot).count.saturating_add(1));
        let since = repeated.and_then(|spot| {
            self.at(spot).since.or(Some(self.row(spot).said).filter(|it| !it.undated).map(|it| it.at))
        });
        let (origin, source, expires) = (self.licence.origin, self.source(fact.span), self.expiry(&fact));
        let is_untold =
            !fact.traits.lasting && !source.pinned && self.may_outlive(&fact) && self.says_more_than(&fact, source.row);
        let expires = expires.or(is_untold.then(|| self.licence.said.at.saturating_add(UNTOLD_DAYS * DAY)));
        let outlives = fact.traits.lasting || source.pinned || expires.is_some() || origin == Origin::Reviewer;
        // How long a passing state stays true depends on when it was said.
        let is_unplaced = fact.traits.passing > 0 && self.licence.said.undated;
        let lasts = outlives && !is_unplaced && self.address.user.is_some() && origin != Origin::Assistant;
        let holder = (!lasts && self.address.session.is_some()).then_some(self.tag);
        let (expires, mentioned) = (expires.filter(|&end| end < i64::MAX), self.clock(holder));
        let entry = Entry {
            fact,
            clauses: source.clauses,
            holder,
            count,
            since,
            born: self.stamp,
            mentioned,
            expires,
            end: None,
        };
        match source.row {
            Some(id) => _ = self.change(id, |row| row.add(entry)),
            None => _ = self.push(Row { facts: vec![entry], pinned: source.pinned, ..Row::default() }),
        }
    }

    /// The count of turns by which a fact with this holder ages.
    pub(super) fn clock(&self, holder: Option<u32>) -> u32 {
        if holder.is_some() { self.session().turn } else { self.state.turns }
    }

    pub(super) fn turns_unmentioned(&self, spot: Spot) -> u32 {
        let entry = self.at(spot);
        // The user's turns are those of all their sessions, and only this one's talk is in mind.
        let is_of_this_talk = entry.holder.is_some() || self.row(spot).source == self.tag;
        if is_of_this_talk { self.clock(entry.holder).saturating_sub(entry.mentioned) } else { u32::MAX }
    }

    /// The earlier fact that a correction or a cancellation is most likely about.
    pub(super) fn target(&self, change: &Fact) -> Option<Spot> {
        let is_a_new_day =
            is_bare(change) && change.values.len() == 1 && change.change == Change::Corrects && change.days().is_some();
        let ranked = self.live_facts().filter(|&(spot, _)| self.is_of_speaker(spot)).filter_map(|(spot, entry)| {
            let age = self.turns_unmentioned(spot);
            Some(((closeness(change, &entry.fact, age)?, Reverse(age), entry.born), spot))
        });
        let best = ranked.max_by_key(|&(rank, _)| rank).map(|(_, spot)| spot);
        best.filter(|&spot| !is_a_new_day || !self.has_another_day_since(self.row(spot)))
    }

    fn correct(&mut self, correction: &Fact) {
        let has_time = |fact: &Fact| fact.values.iter().any(|value| value.kind == EntityKind::Time);
        let Some(target) = self.target(correction) else {
            if let Some((target, amended)) = self.bind_detail(correction) {
                return self.replace(target, amended);
            }
            let is_unexplained = is_bare(correction) && correction.values.is_empty();
            if let Some((target, amended)) = is_unexplained.then(|| self.bind_correction(correction)).flatten() {
                return self.replace(target, amended);
            }
            // 改成下午 would be given today's date, which is a guess.
            return match is_bare(correction) && (has_time(correction) || correction.bare_number().is_some()) {
                true => self.note(Event::new(EventKind::Ignored, "it is not clear what was changed")),
                false => self.state_fact(correction),
            };
        };
        let old = &self.at(target).fact;
        // 把会议改成线上 leaves the meeting its time.
        if correction.values.is_empty() && !old.item.is_empty() && (has_time(old) || old.attribute.is_some()) {
            return self.state_fact(correction);
        }
        self.replace(target, old.amended(correction));
    }

    pub(super) fn replace(&mut self, target: Spot, mut amended: Fact) {
        if let Some(reason) = self.protection(target) {
            return self.overrule(&amended, target, reason);
        }
        amended.traits.lasting |= self.row(target).pinned;
        let old = self.end(target, Fate::Changed);
        self.drop_declined(target);
        for spot in self.rivals(&amended) {
            self.end(spot, Fate::Changed);
        }
        self.note(
            Event::new(EventKind::Replaced, "it was corrected").about(&amended.counted_line(1)).against(Some(old)),
        );
        self.add(amended, None);
    }

    fn retire(&mut self, cancellation: &Fact) {
        let Some(target) = self.target(cancellation) else {
            return match is_bare(cancellation) {
                true => self.note(Event::new(EventKind::Ignored, "it is not clear what was called off")),
                false => self.state_fact(cancellation),
            };
        };
        if let Some(reason) = self.protection(target) {
            return self.overrule(cancellation, target, reason);
        }
        let old = self.at(target).fact.clone();
        // 下个月离职 has not happened yet, and 去年离职了 was before the job that is known.
        let days = cancellation.days().filter(|_| cancellation.traits.lasting && !cancellation.has_unsettled_date());
        let (known, today) = (self.row(target).said.day(), self.licence.said.day());
        let is_of_this_talk = self.row(target).source == self.tag;
        if days
            .is_some_and(|[first, last]| today.is_some_and(|day| day < first) || !is_of_this_talk && Some(last) < known)
        {
            return self.state_fact(&Fact {
                slot: cancellation.action.clone(),
                item: fold(cancellation.object().unwrap_or_default()),
                ..cancellation.clone()
            });
        }
        // In 现在住长沙，我搬家了 the news is what the move led to.
        if old.traits.lasting && cancellation.item.is_empty() && self.at(target).born == self.stamp {
            return;
        }
        let line = self.end(target, Fate::Changed);
        self.drop_declined(target);
        self.note(Event::new(EventKind::Retired, "it was called off or no longer holds").about(&line));
        // Stored in the old fact's place, so that booking again replaces it.
        let is_shortened = !old.traits.lasting
            && old.object().zip(cancellation.object()).is_some_and(|(old, new)| old != new && old.ends_with(new));
        let named = if is_bare(cancellation) || is_shortened {
            old.called_off(cancellation).map(|news| self.with_its_day(news, &old))
        } else {
            Some(cancellation.clone())
        };
        if let Some(named) = named {
            self.state_fact(&Fact { slot: old.slot, item: old.item, ..named });
        }
    }

    /// 不需要修改预约 is out of date once the booking does change.
    pub(super) fn drop_declined(&mut self, changed: Spot) {
        let changed = &self.at(changed).fact;
        let declines = |key: Key| key.declined && (key.subject, key.slot) == (&changed.subject, &changed.slot);
        let spots: Vec<Spot> = self.live_facts().filter(|(_, it)| declines(Key::of(&it.fact))).map(|it| it.0).collect();
        spots.into_iter().for_each(|spot| _ = self.end(spot, Fate::Changed));
    }

    /// A fact that cannot be stored still shows that the one before it is stale.
    fn retire_outdated(&mut self, fact: &Fact) {
        let outdated = match fact.change {
            Change::States => self.rivals(fact).pop().filter(|_| !self.knows(fact)),
            _ => self.target(fact).filter(|_| !fact.negated),
        };
        if let Some(spot) = outdated.filter(|&spot| self.protection(spot).is_none()) {
            let line = self.end(spot, Fate::Changed);
            self.note(Event::new(EventKind::Retired, "a later message changed it").about(&line));
        }
    }

    /// For how many turns after its last mention a fact of the session lasts.
    fn turn_limit(&self, spot: Spot) -> Option<u32> {
        match self.row(spot).origin {
            _ if self.at(spot).holder.is_none() => None,
            Origin::Assistant => Some(self.settings.assistant_fact_turns),
            Origin::User => self.settings.user_fact_turns.filter(|_| !self.at(spot).is_critical()),
            _ => None,
        }
    }

    pub(super) fn lapse_facts(&mut self) {
        let is_due = |&spot: &Spot| self.turn_limit(spot).is_some_and(|limit| self.turns_unmentioned(spot) > limit);
        let due: Vec<Spot> = self.live_facts().map(|(spot, _)| spot).filter(is_due).collect();
        for spot in due {
            let line = self.end(spot, Fate::Dropped);
            self.note(Event::new(EventKind::Lapsed, "it was not mentioned within its turn limit").about(&line));
        }
    }

    pub(super) fn renew_mentioned(&mut self, cue: &Cue) {
        let mentioned =
            self.live_facts().filter(|(_, it)| (it.holder.is_some() || self.licence.is_news) && cue.mentions(&it.fact));
        let spots: SmallVec<[Spot; 4]> = mentioned.map(|(spot, _)| spot).collect();
        for spot @ (id, number) in spots {
            let mentioned = self.clock(self.at(spot).holder);
            if self.turn_limit(spot).is_some() {
                // The mention decides when it lapses, so an edit must be able to take it back.
                let renewed = Entry { born: self.stamp, mentioned, ..self.at(spot).clone() };
                self.end(spot, Fate::Dropped);
                self.change(id, |row| row.add(renewed));
            } else {
                self.change(id, |row| row.facts[number].mentioned = mentioned);
            }
        }
    }
}
