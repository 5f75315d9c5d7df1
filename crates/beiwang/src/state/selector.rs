//! The words that name what to forget, and the items that answer to them.

use crate::model::SPEAKER;
use crate::text::fold;
use crate::{EntityKind, Fact, Str};

/// An item is picked when it answers to every term of one of the names: 名字和住址 is two names.
#[derive(Clone, Debug)]
pub(crate) struct Selector {
    pub names: Vec<Vec<Term>>,
    /// Whether it says "my", which spares what is known of other people.
    pub own: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// Folded.
    pub word: Str,
    /// The [`kinds`] of fact that it stands for: 住址 for the residence, 健康 for all of health.
    pub kinds: Vec<Str>,
}

/// A fact's slot, its sensitive kind, and `money` if it holds a sum.
pub(super) fn kinds(fact: &Fact) -> impl Iterator<Item = &str> {
    let money = fact.values.iter().any(|value| value.kind == EntityKind::Money).then_some("money");
    [Some(&*fact.slot), fact.traits.sensitive.map(|kind| kind.name()), money].into_iter().flatten()
}

impl Selector {
    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        self.names.iter().flatten()
    }

    pub(super) fn finds(&self, words: &[&str], kinds: &[&str]) -> bool {
        let words: Vec<String> = words.iter().map(|word| fold(word)).collect();
        let holds = |term: &Term| {
            words.iter().any(|word| word.contains(&*term.word))
                || term.kinds.iter().any(|kind| kinds.contains(&kind.as_str()))
        };
        self.names.iter().any(|name| name.iter().all(holds))
    }

    pub(super) fn finds_fact(&self, fact: &Fact) -> bool {
        let subject: Str = fold(&fact.subject);
        let is_theirs = !self.own || subject == SPEAKER || self.terms().any(|term| subject.contains(&*term.word));
        let mut words = vec![fact.text(), &fact.subject, &fact.item];
        words.extend(
            fact.attribute().into_iter().chain(fact.object()).chain(fact.values.iter().map(|value| value.text())),
        );
        is_theirs && self.finds(&words, &kinds(fact).collect::<Vec<_>>())
    }
}
