//! The answer to 你都记得我什么: the most important first.

use super::passage::Passage;
use super::present::{Limits, Page, live};
use crate::Analyzer;
use crate::model::SPEAKER;
use crate::state::Standing;

/// About as many as the memorandum's budget holds.
const MAX_FACTS: usize = 16;

/// Says whether anything was left out.
pub(super) fn fill<'a>(page: &mut Page<'a>, passages: &'a [Passage<'a>], limits: Limits) -> bool {
    let mut facts: Vec<_> = live(passages).rev().collect();
    facts.sort_by_key(|(passage, entry)| {
        let is_who_they_are = entry.is_vital() && entry.fact.subject == SPEAKER;
        (!is_who_they_are, !entry.is_vital(), !passage.row.pinned, entry.holder.is_some())
    });
    let is_a_note = |passage: &&Passage| passage.standing == Standing::Live && passage.facts.is_empty();
    let mut notes: Vec<_> = passages.iter().rev().filter(is_a_note).collect();
    notes.sort_by_key(|passage| !passage.row.pinned);
    let room = if limits.notes == 0 { 0 } else { limits.notes.max(MAX_FACTS.saturating_sub(facts.len()) / 2) };
    let mut is_partial = false;
    for &(passage, entry) in facts.iter().take(MAX_FACTS) {
        // The facts of 我住北京，我妈一个人在老家，有高血压 would leave out the illness.
        if leaves_out_something_grave(passage, page.analyzer) {
            if page.notes() < room {
                page.add_note(passage);
            } else {
                is_partial = true;
            }
        }
        page.add_fact(passage, entry);
    }
    let room = room.saturating_sub(page.notes());
    notes.iter().take(room).for_each(|passage| page.add_note(passage));
    is_partial || facts.len() > MAX_FACTS || notes.len() > room
}

/// Whether a note that is still shown tells of health, or of something as sensitive, in a clause that gave no fact.
fn leaves_out_something_grave(passage: &Passage, analyzer: &Analyzer) -> bool {
    !passage.words().is_empty() && passage.row.unread_clauses().any(|clause| analyzer.sensitivity(clause).is_some())
}
