//! The words that name what to forget, and the items that answer to them.

use crate::model::Which;
use crate::text::fold;
use crate::{Analyzer, EntityKind, Fact, Str};

/// The kind of every fact about a pet.
const PET: &str = "about_a_pet";

/// An item is picked when it answers to every term of one of the names: 名字和住址 is two names.
#[derive(Clone, Debug)]
pub(crate) struct Selector {
    pub names: Vec<Vec<Name>>,
    /// Whether it says "my", which spares what is known of other people.
    pub own: bool,
    pub which: Which,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// Folded.
    pub word: Str,
    /// The [`kinds`] of fact that it stands for: 住址 for the residence, 健康 for all of health.
    pub kinds: Vec<Str>,
    /// Whether the request has this very word, and not only one that covers it.
    pub is_said: bool,
}

/// A fact's slot, its sensitive kind, and `money` if it holds a sum.
pub(super) fn kinds(fact: &Fact) -> impl Iterator<Item = &str> {
    let money = fact.values.iter().any(|value| value.kind == EntityKind::Money).then_some("money");
    [Some(&*fact.slot), fact.traits.sensitive.map(|kind| kind.name()), money].into_iter().flatten()
}

/// The sensitive kind and the themes of free words, and whom they are about.
pub(super) fn kinds_of_text(text: &str, analyzer: &Analyzer) -> Vec<Str> {
    let folded: String = fold(text);
    let themes = analyzer.themes().of(&folded).into_iter().map(|theme| Name::theme(analyzer, theme));
    let subject = analyzer.subject_of(&folded).and_then(|who| kind_of_subject(who, analyzer));
    analyzer.sensitivity(text).map(|kind| kind.name().into()).into_iter().chain(themes).chain(subject).collect()
}

/// The kind of person or pet that `subject` is.
fn kind_of_subject(subject: &str, analyzer: &Analyzer) -> Option<Str> {
    analyzer.relation(subject).map(Name::relation).or_else(|| analyzer.is_a_pet(subject).then(|| PET.into()))
}

impl Name {
    /// The kind by which a relation is named, in any of its words.
    pub fn relation(name: &str) -> Str {
        compact_str::format_compact!("relation {name}")
    }

    /// The kind by which a theme is named.
    pub fn theme(analyzer: &Analyzer, theme: u16) -> Str {
        compact_str::format_compact!("theme {}", analyzer.themes().id(theme))
    }
}

impl Selector {
    pub(super) fn finds_text(&self, text: &str, analyzer: &Analyzer) -> bool {
        let names_kinds = self.terms().any(|term| !term.kinds.is_empty());
        let kinds = if names_kinds { kinds_of_text(text, analyzer) } else { Vec::new() };
        let split = self.terms().map(|term| term.word.as_str()).filter(|word| analyzer.splits(word, text));
        self.finds(&split.chain([text]).collect::<Vec<_>>(), &kinds.iter().map(Str::as_str).collect::<Vec<_>>())
    }

    /// Whether it names the illness or allergy `fact` by its field (妇科) or by what narrows that down (药物过敏).
    pub(super) fn names_its_kind(&self, fact: &Fact, analyzer: &Analyzer) -> bool {
        // A compound ends in what it is, so 药物过敏 is no drug for an allergy.
        let slot = analyzer.themes().named(&fact.slot).map(|theme| Name::theme(analyzer, theme));
        let is_of_its_slot =
            |head: &Name| head.kinds.iter().any(|kind| *kind == fact.slot || Some(kind) == slot.as_ref());
        let is_a_kind = |name: &&Vec<Name>| match &name[..] {
            [field] => analyzer.names_a_field_of_health(&field.word),
            [.., head] => is_of_its_slot(head),
            [] => false,
        };
        let names = self.names.iter().filter(is_a_kind).cloned().collect();
        Self { names, ..*self }.finds_text(&[&*fact.subject, &fact.predicate_line()].concat(), analyzer)
    }

    /// Whether `words` hold any part of what it names.
    pub(super) fn is_echoed_by(&self, words: &str, analyzer: &Analyzer) -> bool {
        let folded: String = fold(words);
        self.terms().any(|term| folded.contains(&*term.word)) || self.finds_text(words, analyzer)
    }

    /// Whether it spares this fact for not being of the user's own thing that it names.
    pub(super) fn spares(&self, fact: &Fact, speaker: &str, analyzer: &Analyzer) -> bool {
        let (subject, kind): (Str, _) = (fold(&fact.subject), kind_of_subject(&fact.subject, analyzer));
        let names_them =
            |term: &Name| subject.contains(&*term.word) || kind.as_ref().is_some_and(|it| term.kinds.contains(it));
        // 我的猫 is not 对猫过敏.
        let is_only_its_allergen = || {
            let names_a_pet = self.terms().any(|term| analyzer.is_a_pet(&term.word));
            fact.traits.critical && names_a_pet && self.names.iter().all(|name| name.len() == 1)
        };
        self.own && if fact.subject == speaker { is_only_its_allergen() } else { !self.terms().any(names_them) }
    }

    /// Whether it spares a clause for being of someone else, where it has none of the request's own words: 我姐也离过婚.
    pub(super) fn spares_words(&self, clause: &str, analyzer: &Analyzer) -> bool {
        let clause: String = fold(clause);
        let Some(who) = analyzer.subject_of(&clause).filter(|who| self.own && !analyzer.is_an_outsider(who)) else {
            return false;
        };
        let kind = kind_of_subject(who, analyzer);
        let claims_it = |term: &Name| {
            who.contains(&*term.word)
                || kind.as_ref().is_some_and(|it| term.kinds.contains(it))
                || term.is_said && clause.contains(&*term.word)
        };
        !clause.trim_start_matches('我').contains('我') && !self.terms().any(claims_it)
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().flatten()
    }

    pub(super) fn finds(&self, words: &[&str], kinds: &[&str]) -> bool {
        let words: Vec<String> = words.iter().map(|word| fold(word)).collect();
        let holds = |term: &Name| {
            words.iter().any(|word| word.contains(&*term.word))
                || term.kinds.iter().any(|kind| kinds.contains(&kind.as_str()))
        };
        self.names.iter().any(|name| name.iter().all(holds))
    }

    pub(super) fn finds_fact(&self, fact: &Fact, speaker: &str, analyzer: &Analyzer) -> bool {
        let line = fact.predicate_line();
        let mut words = vec![&*line, &fact.subject, &fact.item];
        words.extend(
            fact.attribute().into_iter().chain(fact.object()).chain(fact.values.iter().map(|value| value.text())),
        );
        let subject = kind_of_subject(&fact.subject, analyzer);
        !self.spares(fact, speaker, analyzer)
            && self.finds(&words, &kinds(fact).chain(subject.as_deref()).collect::<Vec<_>>())
    }
}
