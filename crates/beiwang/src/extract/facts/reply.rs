//! What an assistant's reply confirms.

use super::{MAX_CLAUSE_TOKENS, Reader};
use crate::Fact;
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::mood::Mood;

/// The facts that follow a confirmation (已记录…) within its sentence, up to any advice.
pub(crate) fn confirmed(parsed: &Parsed) -> Vec<Fact> {
    let classes = &parsed.grammar.classes;
    let mut reader = Reader::new(parsed, Role::Addressee);
    let mut confirming = None;
    for clause in &parsed.clauses {
        let hits = parsed.hits.within(clause.chars.clone());
        let index_of =
            |at| parsed.tokens.partition_point(|token| token.end <= at).clamp(clause.tokens.start, clause.tokens.end);
        let mut run = clause.tokens.clone();
        if let Some(hit) = hits.iter().find(|hit| hit.word.is(classes.confirmation)) {
            confirming = Some(clause.sentence);
            // In 已取消 the confirmation is the verb itself.
            let is_the_verb = hit.word.value(classes.confirmation) == Some("done");
            if !is_the_verb {
                run.start = index_of(hit.end);
            }
        }
        let advice = hits.iter().find(|hit| hit.word.is(classes.advice) && parsed.token_starting(hit.start).is_some());
        if confirming == Some(clause.sentence) && clause.mood == Mood::Plain {
            run.end = advice.map_or(run.end, |hit| index_of(hit.start)).min(run.start + MAX_CLAUSE_TOKENS);
            reader.read(clause, run);
        }
        if advice.is_some() {
            confirming = None;
        }
    }
    reader.finish().facts
}
