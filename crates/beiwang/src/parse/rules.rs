//! The packs' rules, applied to a parsed message.

use super::Parsed;
use super::token::{Pos, Token};
use crate::lexicon::slot::FactSpec;
use crate::lexicon::{Family, Gives, Hits, Kind, Match, Rule, Subject};
use crate::text::numeral::Numeral;
use crate::text::{Text, is_han};

impl<'a> Parsed<'a> {
    /// The fact rules that match within `chars`, in the order of trying, each with its leftmost match.
    pub(crate) fn fact_rules(
        &self,
        chars: std::ops::Range<usize>,
    ) -> impl Iterator<Item = (&'a Rule, &'a FactSpec, Match<'a>)> {
        self.lexicon.candidates(Family::Fact, self.hits, chars.clone()).into_iter().filter_map(move |rule| match &rule
            .gives
        {
            Gives::Fact(spec) => Some((rule, spec, rule.pattern.find(self, chars.clone())?)),
            _ => None,
        })
    }

    /// The index of the first token that starts at `at` or later.
    pub(crate) fn token_index(&self, at: usize) -> usize {
        self.token_at.get(at).map_or(self.tokens.len(), |&index| index as usize)
    }

    /// The tokens that start at `at` or later.
    pub(crate) fn tokens_from(&self, at: usize) -> &[Token<'a>] {
        &self.tokens[self.token_index(at)..]
    }

    pub(crate) fn token_starting(&self, at: usize) -> Option<&Token<'a>> {
        self.tokens_from(at).first().filter(|token| token.start == at)
    }
}

impl Subject for Parsed<'_> {
    fn text(&self) -> &Text<'_> {
        self.text
    }

    fn hits(&self) -> &Hits<'_> {
        self.hits
    }

    fn is_boundary(&self, at: usize) -> bool {
        at == self.text.len() || self.token_starting(at).is_some()
    }

    fn end_of(&self, kind: Kind, at: usize) -> Option<usize> {
        let token = |test: &dyn Fn(Pos) -> bool| self.token_starting(at).filter(|token| test(token.pos)).map(|t| t.end);
        match kind {
            Kind::Number => number(self.text, at).map(|(_, end)| end),
            Kind::Entity(kind) => token(&|pos| matches!(pos, Pos::Entity(found, _) if found == kind)),
            Kind::Han => is_han(self.text.char_at(at)).then_some(at + 1),
            Kind::Quote => token(&|pos| pos == Pos::Quote),
            Kind::Latin => token(&|pos| pos == Pos::Latin),
            Kind::Noun => token(&|pos| {
                matches!(pos, Pos::Noun | Pos::VerbNoun | Pos::PersonTag | Pos::PlaceTag | Pos::OrgTag | Pos::Latin)
            }),
            Kind::Verb => token(&|pos| matches!(pos, Pos::Verb | Pos::VerbNoun)),
            Kind::Adjective => token(&|pos| pos == Pos::Adjective),
        }
    }
}

/// The number that starts at `at`, and where it ends.
pub(crate) fn number(text: &Text, at: usize) -> Option<(f64, usize)> {
    Numeral::read(text, at, text.len()).map(|numeral| (numeral.high, numeral.end))
}
