//! What a message is about: its intent, its topics, and the words that recall goes by.

use std::ops::Range;

use jiff::SignedDuration;

use crate::model::{Focus, SPEAKER};
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::mood::Mood;
use crate::parse::token::Pos;
use crate::{Fact, Intent, Str, Topic};

const MAX_KEYWORDS: usize = 4;
const MAX_KEYWORD_CHARS: usize = 12;
const MAX_TOPICS: usize = 8;
/// Each is compared with every fact.
const MAX_TERMS_WEIGHED: usize = 64;
/// The tag of the topics that say who the user is.
const IDENTITY: &str = "身份";

impl Parsed<'_> {
    pub(super) fn intent(&self, directs: bool) -> Intent {
        let asks = |clause: &crate::parse::Clause| clause.mood == Mood::Question || clause.closer == '?';
        if self.clauses.iter().any(asks) {
            Intent::Question
        } else if directs
            || self.clauses.iter().any(|clause| clause.mood == Mood::Plain && self.orders(clause.tokens.clone()))
        {
            Intent::Command
        } else {
            Intent::Statement
        }
    }

    /// Whether a clause opens with a request, or with a verb that has no subject and is not yet done.
    fn orders(&self, tokens: Range<usize>) -> bool {
        let opening = |role: Role| {
            matches!(role, Role::Adverb | Role::Chat | Role::Connective | Role::Addressee | Role::Time | Role::Space)
        };
        let Some(at) = tokens.clone().find(|&at| !opening(self.roles[at])) else { return false };
        let slot =
            self.tokens[at].word.and_then(|word| self.grammar.sense(word).verb).map(|id| &self.grammar.slots[id]);
        let done = self.roles[at..tokens.end].contains(&Role::Aspect);
        match self.roles[at] {
            Role::Please | Role::Benefit | Role::Disposal => true,
            Role::Verb | Role::UnlistedVerb | Role::Say => !done && slot.is_none_or(|slot| !slot.spec.stative),
            _ => false,
        }
    }

    pub(super) fn topics(&self, facts: &[Fact], claimed: &[Range<usize>]) -> Vec<Topic> {
        let class = self.grammar.classes.topic;
        let mut topics: Vec<Topic> = Vec::new();
        if !self.hits.any(class) {
            return topics;
        }
        let meant = self.clauses.iter().filter(|clause| matches!(clause.mood, Mood::Plain | Mood::Question));
        let terms = meant.flat_map(|clause| &self.tokens[clause.tokens.clone()]).filter(|token| token.is(class));
        for token in terms.take(MAX_TERMS_WEIGHED) {
            if topics.len() == MAX_TOPICS {
                return topics;
            }
            let span = self.text.span(token.range());
            let mut covering =
                facts.iter().filter(|fact| fact.span.start() <= span.start() && span.end() <= fact.span.end());
            let tag = token.value(class).unwrap_or_default();
            let holds = if tag == IDENTITY {
                covering.any(|fact| fact.subject == SPEAKER && !fact.negated && fact.traits.lasting)
            } else {
                !covering.any(|fact| fact.negated || fact.action == "skip")
            };
            let topic = Topic { tag: tag.into(), text: self.text.said(token.range()).into() };
            if holds && !claimed.iter().any(|range| range.contains(&token.start)) && !topics.contains(&topic) {
                topics.push(topic);
            }
        }
        topics
    }

    pub(super) fn focus(&self) -> Focus {
        let classes = &self.grammar.classes;
        let days = self.entities.iter().find_map(|found| {
            let period = found.entity.period()?;
            Some([period.start?.date(), period.end?.checked_sub(SignedDuration::from_secs(1)).ok()?.date()])
        });
        let mut focus = Focus { days, ..Focus::default() };
        let opening = self.clauses.first().map_or(0, |first| first.chars.start);
        for (token, &role) in self.tokens.iter().zip(&self.roles) {
            // 那个， only clears the throat.
            focus.points_back |= token.is(classes.back_reference) && token.start >= opening;
            let names_something = match role {
                Role::Noun => {
                    matches!(
                        token.pos,
                        Pos::Noun
                            | Pos::VerbNoun
                            | Pos::PersonTag
                            | Pos::PlaceTag
                            | Pos::OrgTag
                            | Pos::Latin
                            | Pos::Entity(..)
                    ) || token.word.is_some_and(|word| word.whole)
                }
                role => role.is_nominal(),
            };
            let is_wordy = (2..=MAX_KEYWORD_CHARS).contains(&token.len())
                && !token.is(classes.vague)
                && !token.is(classes.locative);
            if names_something && is_wordy && focus.keywords.len() < MAX_KEYWORDS {
                let keyword = self.text.said(token.range());
                if !focus.keywords.iter().any(|known| known == keyword) {
                    focus.keywords.push(keyword.into());
                }
            }
        }
        if self.hits.any(classes.recall) {
            for slot in self.hits.all().iter().flat_map(|hit| hit.word.values(classes.recall)) {
                if !focus.slots.iter().any(|known| known == slot) {
                    focus.slots.push(Str::from(slot));
                }
            }
        }
        focus
    }
}
