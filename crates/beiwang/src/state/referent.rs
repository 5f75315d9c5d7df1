//! Who or what a fact is about, when its message leaves that to the ones before.

use super::compare::{IN_MIND_TURNS, NEED};
use super::ledger::Item;
use super::{Editor, Event, EventKind, FactView};
use crate::Fact;
use crate::model::SPEAKER;

impl Editor<'_> {
    /// `fact` under the word already in use for its subject, if that is another: 母亲 after 妈妈.
    pub(super) fn respelt(&self, fact: &Fact) -> Option<Fact> {
        let relation =
            Some(fact.subject()).filter(|&subject| subject != SPEAKER).and_then(|word| self.analyzer.relation(word))?;
        let mut known = self.live_facts().map(|(_, item)| item.fact());
        let earlier = known.find(|old| self.analyzer.relation(old.key.subject) == Some(relation))?;
        fact.said_of(&earlier.unpack()).filter(|_| earlier.key.subject != fact.subject)
    }

    /// Completes the facts that lean on an earlier message. One that cannot be completed is dropped.
    pub(super) fn bind(&mut self, unbound: &[Fact]) -> Vec<Fact> {
        let bind = |fact: &Fact| if fact.subject == SPEAKER { self.bind_object(fact) } else { self.bind_subject(fact) };
        let bound: Vec<Fact> = unbound.iter().take(self.settings.max_facts).filter_map(bind).collect();
        if bound.len() < unbound.len() {
            self.note(Event::new(EventKind::Ignored, "it is not clear who or what is meant"));
        }
        bound
    }

    fn in_mind(&self) -> impl Iterator<Item = Item<'_>> {
        self.live_facts()
            .filter(|(shelf, item)| self.turns_unmentioned(*shelf, item) <= IN_MIND_TURNS)
            .map(|(_, item)| item)
    }

    /// 他 or 她 is the one person in mind who fits.
    fn bind_subject(&self, fact: &Fact) -> Option<Fact> {
        let mut people = self.in_mind().map(|item| item.fact()).filter(|old| self.may_mean(&fact.subject, old));
        let person = people.next()?;
        people.all(|other| other.key.subject == person.key.subject).then(|| fact.said_of(&person.unpack()))?
    }

    /// 不买了 is said of the last thing to be bought, unless two were named together.
    fn bind_object(&self, fact: &Fact) -> Option<Fact> {
        let fits = |old: FactView| {
            let is_related =
                old.key.slot == fact.slot || fact.slot == NEED && !old.traits.lasting && old.attribute.is_none();
            is_related && old.key.subject == SPEAKER && !old.negated && !old.key.item.is_empty() && !old.is_critical()
        };
        let mut things: Vec<Item> = self.in_mind().filter(|item| fits(item.fact())).collect();
        things.sort_by_key(|item| item.head.born);
        let last = things.pop().filter(|last| things.last().is_none_or(|other| other.head.born < last.head.born))?;
        fact.taking_object_of(&last.fact().unpack())
    }

    /// 调到26度 is said of the device that was last switched or set.
    pub(super) fn bind_device(&self, setting: &Fact) -> Option<Fact> {
        let recent = self.in_mind().map(|item| item.fact().unpack());
        let device = recent.filter(|old| matches!(old.action(), "turn_on" | "turn_off" | "set")).last()?;
        setting.applied_to(&device).filter(|_| !device.item.is_empty() && !device.negated)
    }

    fn may_mean(&self, pronoun: &str, earlier: &FactView) -> bool {
        match self.analyzer.pronoun(earlier.key.subject) {
            Some(fitting) => fitting.contains(pronoun),
            // A name follows 用户 at once, where a thing has 的 between.
            None => earlier.text.strip_prefix(SPEAKER).is_some_and(|rest| rest.starts_with(earlier.key.subject)),
        }
    }
}
