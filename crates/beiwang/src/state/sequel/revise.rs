//! A change of mind that does not say what it takes back: 还是买小米吧, 改成6000, 改成双床房.

use crate::model::{Change, Ending, NAME, NEED, Revision};
use crate::state::facts::Spot;
use crate::state::log::fingerprint;
use crate::state::row::{End, Fate};
use crate::state::{Editor, Entry, Event, EventKind, Key, Origin, Row};
use crate::{Entity, EntityKind, Fact};

impl Editor<'_> {
    /// The one fact of this turn or the last that passes `test`, unless there are more.
    fn just_said(&self, is_a_slip: bool, test: impl Fn(&Entry) -> bool) -> Option<Spot> {
        let is_recent = |spot| {
            let row = self.row(spot);
            let is_near = row.source == self.tag && row.turn.saturating_add(1) >= self.session().turn;
            row.origin == Origin::User && (is_near || is_a_slip && self.may_hold_the_slip(row))
        };
        let stands = |entry: &Entry| !entry.fact.negated && entry.fact.change == Change::States;
        let mut found = self
            .live_facts()
            .filter(|&(spot, it)| is_recent(spot) && self.is_of_speaker(spot) && stands(it) && test(it));
        found.next().filter(|_| found.next().is_none()).map(|(spot, _)| spot)
    }

    /// The fact of `row` that 打错了，是蟹 puts right: the only one whose object is of that kind.
    pub(super) fn slip_in(&self, row: &Row, ending: &Ending) -> Option<usize> {
        let (session, new) = (self.session(), ending.new.as_deref()?);
        // The slip may lie in a question that its note has left out, so the note must be the whole of the last message.
        (session.log[session.last_turn()?].print == fingerprint(&row.note.as_ref()?.text)).then_some(())?;
        let is_a_place = |it: &Entity, name: &str| it.kind == EntityKind::Place && it.text() == name;
        let is_of_its_kind = |fact: &Fact| {
            fact.slot == NAME && ending.new_value.as_ref().is_some_and(|it| it.kind == EntityKind::Person)
        };
        let is_alike = |fact: &Fact| {
            fact.object().is_some_and(|old| {
                if ending.is_unsure {
                    return resembles(old, new);
                }
                self.analyzer.are_alike(old, new)
                    || is_of_its_kind(fact)
                    || fact.values.iter().any(|it| is_a_place(it, old))
                        && ending.new_value.as_ref().is_some_and(|it| is_a_place(it, new))
            })
        };
        let mut alike = (0..row.facts.len()).filter(|&number| is_alike(&row.facts[number].fact));
        alike.next().filter(|_| alike.next().is_none() && row.unread_clauses().next().is_none())
    }

    /// Ends the fact that the first of `news` takes the place of, in a slot that would have held both.
    pub(super) fn revise(&mut self, revision: Revision, news: &[Fact]) {
        let news: Vec<Fact> = news.iter().map(|new| self.of_speaker(new).unwrap_or_else(|| new.clone())).collect();
        let Some(new) = news.first().filter(|new| !new.negated && new.change == Change::States) else { return };
        let fate = if revision == Revision::Slip { Fate::Withdrawn } else { Fate::Changed };
        self.refate(fate);
        let is_meant = |Entry { fact: old, .. }: &Entry| {
            // 还是要蓝色的吧 follows any verb of getting.
            let seeks = |fact: &Fact| self.analyzer.slot(&fact.slot).is_some_and(|slot| slot.seeks);
            // 打错了，是我儿子对花生过敏 gives the same to someone else.
            let was_misplaced = revision == Revision::Slip && (&old.slot, &old.object) == (&new.slot, &new.object);
            (old.subject == new.subject || was_misplaced)
                && (old.slot == new.slot
                    || new.slot == NEED && seeks(old) && old.attribute.is_none() && !old.traits.plan)
                && news.iter().all(|said| Key::of(said) != Key::of(old))
                && (revision == Revision::Slip || old.is_a_plan())
        };
        let meant = self.just_said(revision == Revision::Slip, is_meant);
        let Some(spot) = meant.filter(|&spot| self.protection(spot).is_none()) else { return };
        let old = self.end(spot, fate);
        self.note(match self.knows(new) {
            true => Event::new(EventKind::Replaced, "it was taken back").about(new.text()).against(Some(old)),
            false => Event::new(EventKind::Retired, "it was taken back").about(&old),
        });
    }

    /// Takes back the facts and the notes of the turn before, which was a joke, and restores what it replaced.
    pub(in crate::state) fn retract_last_turn(&mut self) {
        let (session, stamp) = (self.session(), self.stamp);
        let Some(joke) = session.last_turn().map(|turn| session.log[turn].stamp) else { return };
        let is_own = |id| self.is_of_speaker((id, 0));
        let ids: Vec<_> = session
            .journal
            .iter()
            .filter(|it| it.0 == joke)
            .map(|it| it.1)
            .filter(|&id| self.state.rows.get(id).is_some() && is_own(id))
            .collect();
        let end = End { stamp, at: self.licence.said.at, fate: Fate::Withdrawn };
        for id in ids {
            let lines = self.change(id, |row| {
                row.note.iter_mut().filter(|_| row.born == joke).for_each(|note| note.ended = stamp);
                let replaced: Vec<Entry> =
                    row.facts.extract_if(.., |it| it.ended() == joke && it.fate() != Some(Fate::Dropped)).collect();
                let said =
                    row.facts.iter_mut().filter(|entry| entry.is_live() && entry.born == joke && row.born == joke);
                let lines: Vec<_> = said
                    .map(|entry| {
                        entry.end = Some(Box::new(end));
                        entry.fact.counted_line(1)
                    })
                    .collect();
                replaced.into_iter().for_each(|entry| row.add(Entry { end: None, ..entry }));
                lines
            });
            let events =
                lines.into_iter().flatten().map(|line| Event::new(EventKind::Retired, "it was a joke").about(&line));
            self.report.events.extend(events);
        }
    }

    /// Gives this fate to what the message in hand has replaced, since a slip is no history.
    fn refate(&mut self, fate: Fate) {
        let stamp = self.stamp;
        let is_replaced = |entry: &Entry| entry.ended() == stamp && entry.fate() == Some(Fate::Changed);
        let ids: Vec<_> = self.rows().filter(|(_, row)| row.facts.iter().any(is_replaced)).map(|(id, _)| id).collect();
        for id in ids {
            self.change(id, |row| {
                let replaced = row.facts.iter_mut().filter(|entry| is_replaced(entry));
                replaced.flat_map(|entry| &mut entry.end).for_each(|end| end.fate = fate);
            });
        }
    }

    /// What was just said, with the number or the word that `correction` gives and does not explain.
    pub(in crate::state) fn bind_correction(&self, correction: &Fact) -> Option<(Spot, Fact)> {
        let amend = |Entry { fact, .. }: &Entry| match correction.bare_number() {
            Some(_) => fact.renumbered(correction),
            None if fact.is_a_plan() => fact.annotated(correction),
            None => None,
        };
        let spot = self.just_said(false, |entry| entry.born != self.stamp && amend(entry).is_some())?;
        // In 我34岁，我老公36 the slip may be in the number that gave no fact.
        let has_another = self.row(spot).unread_clauses().any(|clause| clause.contains(|c: char| c.is_ascii_digit()));
        Some((spot, amend(self.at(spot)).filter(|_| !has_another)?))
    }
}

/// Whether `new` could be what was meant by `old`: 29 for 28, 李鸣 for 李明. 杭州西湖区 only adds to 杭州.
fn resembles(old: &str, new: &str) -> bool {
    let is_a_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    !new.contains(old) && (is_a_number(old) && is_a_number(new) || old.chars().any(|c| new.contains(c)))
}
