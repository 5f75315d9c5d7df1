//! What a forget leaves behind, so that resent history does not teach the same again.

use serde::{Deserialize, Serialize};

use super::selector::{kinds, kinds_of_text};
use super::stored::is_default;
use super::{Key, Print, Stamp, digest};
use crate::text::fold;
use crate::{Analyzer, Fact, Instruction, Str};

pub(super) const MAX_TERMS: usize = 512;
pub(super) const MAX_CLEARS: usize = 64;
pub(super) const MAX_REQUESTS: usize = 64;
/// A longer word is marked by its start.
const MAX_WORD_CHARS: usize = 6;

/// Markers hold no words. A term is 16 bits of a hash, which many words share.
///
/// This is also their stored form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Markers {
    /// The stamp and the time of the last forget.
    pub stamp: Stamp,
    pub at: i64,
    pub terms: Vec<u16>,
    pub clears: Vec<Clear>,
    /// Whether every session counts as cleared, known or not.
    pub wiped: bool,
    /// A term for each spoken request that was carried out, so that it is not carried out again from old history.
    #[serde(skip_serializing_if = "is_default")]
    pub requests: Vec<u16>,
    /// Whether there were more of those than are listed.
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted: bool,
}

/// A session whose history teaches only from one message on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Clear {
    pub session: u32,
    /// The first user message after it was cleared, once there is one.
    pub resumed: Option<Print>,
}

fn term(parts: &[&str]) -> u16 {
    digest(parts) as u16
}

fn fact_term(key: Key) -> u16 {
    term(&[key.subject, key.slot, key.item])
}

fn clause_term(clause: &str) -> u16 {
    term(&["clause", bare(clause)])
}

/// A clause without its marks.
pub(super) fn bare(clause: &str) -> &str {
    clause.trim_matches(|c: char| !c.is_alphanumeric())
}

fn instruction_term(instruction: &Instruction) -> u16 {
    term(&[crate::render::conflict::group_name(instruction.group), &instruction.slot])
}

impl Markers {
    pub fn is_empty(&self) -> bool {
        !self.mute_any() && self.requests.is_empty() && !self.unlisted
    }

    /// Whether they keep any history from teaching.
    pub fn mute_any(&self) -> bool {
        !self.terms.is_empty() || !self.clears.is_empty() || self.wiped
    }

    /// The requests stay listed, or reopening an old chat would erase all that has been learnt since.
    pub fn lapse(&mut self) {
        (self.terms, self.clears, self.wiped) = (Vec::new(), Vec::new(), false);
    }

    /// Whether these record a forget that `other` does not know of.
    pub fn is_later_than(&self, other: &Self) -> bool {
        let cleared = |markers: &Self| markers.clears.iter().map(|clear| clear.session).collect::<Vec<_>>();
        let is_same =
            (&self.terms, self.wiped) == (&other.terms, other.wiped) && (self.wiped || cleared(self) == cleared(other));
        self.at > other.at || !is_same && (self.at == other.at || other.is_empty())
    }

    pub fn mark_fact(&mut self, key: Key) {
        self.mark(fact_term(key));
    }

    pub fn mark_instruction(&mut self, instruction: &Instruction) {
        self.mark(instruction_term(instruction));
    }

    pub fn mark_word(&mut self, word: &str) {
        self.mark(term(&[&fold::<Str>(word).chars().take(MAX_WORD_CHARS).collect::<Str>()]));
    }

    /// A slot, a sensitive kind or a theme.
    pub fn mark_kind(&mut self, kind: &str) {
        self.mark(term(&[kind]));
    }

    pub fn mark_clause(&mut self, clause: &str) {
        self.mark(clause_term(clause));
    }

    pub fn mark_request(&mut self, print: Print) {
        if self.requests.len() >= MAX_REQUESTS {
            self.unlisted = true;
        } else if !self.has_obeyed(print) {
            self.requests.push(print as u16);
        }
    }

    pub fn has_obeyed(&self, print: Print) -> bool {
        self.unlisted || self.requests.contains(&(print as u16))
    }

    /// Whether any stretch of `text` is a word that was forgotten.
    pub fn mutes_text(&self, text: &str) -> bool {
        let text: String = if self.terms.is_empty() { return false } else { fold(text) };
        let edges: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        let mut words = (0..edges.len()).flat_map(|first| {
            edges[first + 1..].iter().take(MAX_WORD_CHARS).map({
                let (text, start) = (&text, edges[first]);
                move |&end| &text[start..end]
            })
        });
        words.any(|word| self.terms.contains(&term(&[word])))
    }

    pub fn mutes_clause(&self, clause: &str, analyzer: &Analyzer) -> bool {
        self.terms.contains(&clause_term(clause))
            || self.mutes_text(clause)
            || kinds_of_text(clause, analyzer).iter().any(|kind| self.mutes_word(kind))
    }

    pub fn mark_instructions_of(&mut self, session: u32) {
        self.mark(session as u16);
    }

    /// Past the cap no history teaches at all, which errs on the side of forgetting.
    pub fn mark(&mut self, term: u16) {
        if !self.terms.contains(&term) {
            if self.terms.len() >= MAX_TERMS {
                self.wipe();
            }
            self.terms.push(term);
        }
    }

    pub fn mutes_fact(&self, fact: &Fact) -> bool {
        let parts = [Some(&*fact.item), Some(fact.subject()), fact.attribute(), fact.object()].into_iter().flatten();
        let mut words = parts.chain(kinds(fact)).chain(fact.values.iter().map(|value| value.text()));
        self.terms.contains(&fact_term(Key::of(fact)))
            || words.any(|word| self.mutes_word(word))
            || self.mutes_text(&fact.predicate_line())
    }

    pub fn mutes_instruction(&self, instruction: &Instruction, session: u32) -> bool {
        self.terms.contains(&instruction_term(instruction))
            || self.terms.contains(&(session as u16))
            || self.mutes_word(&instruction.value)
            || self.mutes_text(&instruction.value)
    }

    pub fn mutes_word(&self, word: &str) -> bool {
        !word.is_empty() && !self.terms.is_empty() && self.terms.contains(&term(&[&fold::<Str>(word)]))
    }

    pub fn wipe(&mut self) {
        (self.terms, self.clears, self.wiped) = (Vec::new(), Vec::new(), true);
    }

    pub fn clear(&mut self, clear: Clear) {
        self.clears.retain(|earlier| earlier.session != clear.session);
        if self.clears.len() >= MAX_CLEARS {
            self.clears.remove(0);
            self.wiped = true;
        }
        self.clears.push(clear);
    }

    pub fn cleared(&self, session: u32) -> Option<Clear> {
        let known = self.clears.iter().find(|clear| clear.session == session).copied();
        known.or(self.wiped.then_some(Clear { session, resumed: None }))
    }

    /// Notes a new user message, from which a cleared session's history may teach again.
    pub fn resume(&mut self, session: u32, print: Print) {
        if self.cleared(session).is_some_and(|clear| clear.resumed.is_none()) {
            self.clear(Clear { session, resumed: Some(print) });
        }
    }
}
