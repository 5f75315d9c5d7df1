//! Turns a direction into a [`Forget`] request.

use std::ops::Range;

use super::cues::Cue;
use super::direction::Direction;
use super::wording::Wording;
use crate::analyze::token::Pos;
use crate::lexicon::ForgetSpec;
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
            terms,
            span,
            rule,
        })
    }

    pub fn terms(&self, target: Range<usize>) -> Vec<Str> {
        let parsed = self.cued.parsed;
        let tokens = parsed.tokens_from(target.start).iter().take_while(|token| token.end <= target.end);
        let is_noise = |range: Range<usize>| {
            self.cued.word(range.clone(), Cue::NOISE | Cue::AND).is_some_and(|word| word.at == range.end)
        };
        let content = tokens.filter(|token| !matches!(token.pos, Pos::Space | Pos::Mark) && !is_noise(token.range()));
        content.map(|token| parsed.text.folded(token.range()).into()).collect()
    }
}
