//! Turns a direction into a [`Forget`] request.

use std::ops::Range;

use super::cues::Cue;
use super::direction::Direction;
use super::wording::Wording;
use crate::lexicon::ForgetSpec;
use crate::parse::grammar::Role;
use crate::parse::token::{Pos, Token};
use crate::{Forget, Scope, Str};

impl Wording<'_> {
    pub fn forget(&self, spec: &ForgetSpec, found: &Direction) -> Option<Forget> {
        let (target, terms) = match found.core.get("target").filter(|_| spec.scope == Scope::Matching) {
            Some(range) => (Some(self.clean(range.clone())?), self.terms(range)),
            None => (None, Vec::new()),
        };
        let (span, rule) = (self.cued.parsed.text.span(found.range.clone()), found.rule.name.clone());
        (spec.scope != Scope::Matching || !terms.is_empty()).then_some(Forget {
            scope: spec.scope,
            target,
            whole_user: spec.whole_user,
            previous: spec.previous || spec.scope == Scope::Message && self.points_back(found),
            terms,
            span,
            rule,
        })
    }

    /// Whether the request is all that its message says, so that 这个 can only be the message before.
    fn points_back(&self, found: &Direction) -> bool {
        let parsed = self.cued.parsed;
        let says_more = |(token, role): (&Token, &Role)| {
            (token.start < found.range.start || token.end > found.range.end)
                && !role.is_final()
                && !matches!(role, Role::Chat | Role::Mark | Role::Connective | Role::Please | Role::Space)
        };
        !parsed.hits.any(self.classes.forget_ahead) && !parsed.tokens.iter().zip(&parsed.roles).any(says_more)
    }

    pub fn terms(&self, target: Range<usize>) -> Vec<Vec<Str>> {
        let parsed = self.cued.parsed;
        let tokens = parsed.tokens_from(target.start);
        let tokens = &tokens[..tokens.partition_point(|token| token.end <= target.end)];
        let is = |token: &Token, cue| self.cued.word(token.range(), cue).is_some_and(|word| word.at == token.end);
        let is_content = |token: &&Token| {
            !is(token, Cue::NOISE)
                && !matches!(
                    parsed.grammar.role(token),
                    Role::Space | Role::Want | Role::Can | Role::Adverb | Role::Interrogative
                )
        };
        let things = tokens.split(|token| token.pos == Pos::Mark || is(token, Cue::AND));
        let words = |thing: &[Token]| {
            thing.iter().filter(is_content).map(|token| parsed.text.folded(token.range()).into()).collect()
        };
        things.map(words).filter(|words: &Vec<Str>| !words.is_empty()).collect()
    }
}
