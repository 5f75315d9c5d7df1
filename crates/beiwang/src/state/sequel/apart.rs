//! Keeps apart the facts that would share a place and are of different things: two budgets, two bookings.
//!
//! The first fact in a place keeps its plain item, and so its id, until a second one comes.

use compact_str::format_compact;

use crate::model::{Change, Ending, NAME};
use crate::state::compare::{IN_MIND_TURNS, undated};
use crate::state::facts::Spot;
use crate::state::{Editor, Term};
use crate::text::fold;
use crate::{Fact, Str};

/// How many of the newest rows of a slot are compared.
const ROWS_A_SLOT: usize = 16;
/// For how many days an order is likely to be asked about.
const ORDER_DAYS: u16 = 90;

impl Editor<'_> {
    /// `facts`, each with the item that tells it from the others, if any needs one.
    pub(in crate::state) fn told_apart(&mut self, facts: &[Fact], endings: &[Ending]) -> Option<Vec<Fact>> {
        let mut apart: Option<Vec<Fact>> = None;
        for (index, fact) in facts.iter().enumerate().take(crate::state::notes::MAX_A_MESSAGE) {
            if fact.attribute().is_some_and(|attribute| self.analyzer.is_a_reference(attribute)) {
                apart.get_or_insert_with(|| facts.to_vec())[index] = self.with_its_order(fact);
                continue;
            }
            let is_per_thing = self.analyzer.slot(&fact.slot).is_some_and(|slot| slot.per_thing);
            let is_a_booking = is_a_booking(fact) && endings.iter().all(|ending| ending.new_value.is_none());
            let is_a_day_off = fact.negated && !fact.traits.lasting && !fact.item.is_empty() && fact.days().is_some();
            if !is_a_day_off && (fact.negated || !is_per_thing && !is_a_booking) {
                continue;
            }
            self.fetch([Term::slot("", &fact.slot)], ROWS_A_SLOT);
            let placed = match is_per_thing && !is_a_day_off {
                true => self.of_its_thing(fact, facts),
                false => self.on_its_day(fact, &apart.as_deref().unwrap_or(facts)[..index]),
            };
            if let Some(placed) = placed {
                apart.get_or_insert_with(|| facts.to_vec())[index] = placed;
            }
        }
        apart
    }

    /// `facts`, if they name a second cat or daughter. Its name stands beside the first one's, and what would replace
    /// that one's age is left to the note.
    pub(super) fn beside_their_kind(&mut self, facts: &[Fact], newcomers: &[Str]) -> Option<Vec<Fact>> {
        let naming = facts.iter().find(|fact| fact.slot == NAME && newcomers.contains(&fact.subject))?;
        self.fetch([Term::slot("", NAME)], ROWS_A_SLOT);
        let known: Vec<&Fact> = self.peers(naming).into_iter().map(|spot| &self.at(spot).fact).collect();
        known.iter().find(|first| first.item.is_empty() && first.object != naming.object)?;
        let has_one_value = |fact: &Fact| self.analyzer.slot(&fact.slot).is_some_and(|slot| slot.single);
        let placed = facts.iter().filter_map(|fact| match fact.subject == naming.subject {
            true if fact.slot == NAME => Some(Fact { item: fold(fact.object()?), ..fact.clone() }),
            true if has_one_value(fact) => None,
            _ => Some(fact.clone()),
        });
        Some(placed.collect())
    }

    /// An order number is that of the thing last spoken of, and outlives its session as the order does.
    fn with_its_order(&self, fact: &Fact) -> Fact {
        let mut fact = Fact { item: fact.object.clone().unwrap_or_default(), ..fact.clone() };
        fact.traits.passing = ORDER_DAYS;
        let thing = self.session().anchor.terms().find(|term| !self.analyzer.is_a_reference(term));
        let named = thing.map(|thing| Fact { wording: fact.wording.with_aside(thing), ..fact.clone() });
        named.filter(Fact::fits).unwrap_or(fact)
    }

    /// The facts that hold in the slot of `fact`, oldest first.
    fn peers(&self, fact: &Fact) -> Vec<Spot> {
        let subject = self.of_speaker(fact).map_or_else(|| fact.subject.clone(), |fact| fact.subject);
        let peers = self.live_facts().filter(|(_, it)| {
            (&it.fact.subject, &it.fact.slot) == (&subject, &fact.slot)
                && !it.fact.negated
                && it.expires.is_none_or(|end| end > self.licence.said.at)
        });
        peers.map(|(spot, _)| spot).collect()
    }

    /// A booking on a new day stands beside the earlier ones, and 今天不喝咖啡了 beside the habit.
    fn on_its_day(&self, fact: &Fact, said_before: &[Fact]) -> Option<Fact> {
        let [day, _] = fact.days()?;
        let known = self.peers(fact).into_iter().map(|spot| &self.at(spot).fact);
        let said = said_before.iter().filter(|it| (&it.subject, &it.slot) == (&fact.subject, &fact.slot));
        let others: Vec<&Fact> = known
            .chain(said)
            .filter(|it| (is_a_booking(it) || fact.negated && it.traits.lasting) && undated(&it.item) == fact.item)
            .collect();
        let same_day = others
            .iter()
            .find(|it| is_a_booking(it) && it.days().is_some_and(|[first, last]| first <= day && day <= last));
        let item = same_day.map_or_else(|| format_compact!("{day}\t{}", fact.item), |it| it.item.clone());
        (!others.is_empty()).then(|| Fact { item, ..fact.clone() })
    }

    /// The news that `booking` is off must say which one, while another of its kind stands.
    pub(in crate::state) fn with_its_day(&self, news: Fact, booking: &Fact) -> Fact {
        let mut others = self.peers(booking).into_iter().map(|spot| &self.at(spot).fact);
        let has_twin = others.any(|it| is_a_booking(it) && undated(&it.item) == undated(&booking.item));
        let Some(time) = booking.values.iter().find(|value| has_twin && value.period().is_some()) else { return news };
        let mut day = Str::default();
        time.write_absolute(&mut day);
        Fact { wording: news.wording.with_aside(&day), ..news }
    }

    /// A budget is that of the thing that it names, or else of the one being sought.
    fn of_its_thing(&mut self, fact: &Fact, message: &[Fact]) -> Option<Fact> {
        let thing_in = |own: &Fact| {
            let mut sought = message.iter().filter(|it| self.seeks(it));
            let before = sought.clone().rfind(|it| it.span.start() <= own.span.start());
            Some(&own.item)
                .filter(|item| !item.is_empty())
                .or(before.or_else(|| sought.next()).map(|it| &it.item))
                .cloned()
        };
        let thing = thing_in(fact).or_else(|| self.sought_in(self.session().turn, self.stamp));
        let is_one_of_several =
            message.iter().filter(|it| it.slot == fact.slot).any(|it| thing_in(it).is_some_and(|it| Some(it) != thing));
        let peers: Vec<(Spot, Option<Str>)> =
            self.peers(fact).into_iter().map(|spot| (spot, self.thing_of(spot))).collect();
        let is_same = |other: &Option<Str>| match (&thing, other) {
            (Some(thing), Some(other)) => thing.ends_with(&**other) || other.ends_with(&**thing),
            (_, None) => fact.item.is_empty() && !is_one_of_several,
            (None, Some(_)) => true,
        };
        if let Some((spot, _)) = peers.iter().rfind(|(_, other)| is_same(other)) {
            return Some(fact.said_of_thing(&self.at(*spot).fact.item));
        }
        for (spot, other) in &peers {
            if let Some(other) = other.as_ref().filter(|_| self.at(*spot).fact.item.is_empty()) {
                let named = self.at(*spot).fact.said_of_thing(other);
                self.change(spot.0, |row| row.facts[spot.1].fact = named);
            }
        }
        thing.filter(|_| is_one_of_several || !peers.is_empty()).map(|thing| fact.said_of_thing(&thing))
    }

    fn seeks(&self, fact: &Fact) -> bool {
        let is_a_thing = !fact.item.is_empty() && fact.attribute.is_none() && !fact.traits.lasting;
        is_a_thing && !fact.negated && self.analyzer.slot(&fact.slot).is_some_and(|slot| slot.seeks)
    }

    fn thing_of(&self, spot: Spot) -> Option<Str> {
        let (row, entry) = (self.row(spot), self.at(spot));
        let own = Some(entry.fact.item.clone()).filter(|item| !item.is_empty());
        own.or_else(|| self.sought_in(row.turn, entry.born).filter(|_| row.source == self.tag))
    }

    /// What was last sought in this session, when the message `stamp` came in `turn`.
    fn sought_in(&self, turn: u32, stamp: crate::state::Stamp) -> Option<Str> {
        let sought = self.entries().filter(|&(spot, entry)| {
            let row = self.row(spot);
            row.source == self.tag
                && row.born <= stamp
                && turn.saturating_sub(row.turn) <= IN_MIND_TURNS
                && self.is_of_speaker(spot)
                && self.seeks(&entry.fact)
        });
        sought.max_by_key(|(_, entry)| entry.born).map(|(_, entry)| undated(&entry.fact.item).into())
    }
}

fn is_a_booking(fact: &Fact) -> bool {
    let recurs = fact.values.iter().any(|value| value.period().is_some_and(|period| period.recurs()));
    fact.traits.plan && fact.change == Change::States && !fact.item.is_empty() && !recurs && fact.days().is_some()
}

impl Fact {
    /// This fact under `thing`, which its line then names: 用户的预算是500（耳机）.
    fn said_of_thing(&self, thing: &str) -> Self {
        let mut fact = Self { item: thing.into(), ..self.clone() };
        if self.item.is_empty() && !thing.is_empty() {
            fact.wording = fact.wording.with_aside(thing);
        }
        if fact.fits() { fact } else { Self { wording: self.wording.clone(), ..fact } }
    }
}
