//! Reads what an operator pins or passes to `instruct`.

use std::ops::Range;

use super::cues::{Cue, Cued};
use crate::analyze::check::FIXED_TIME;
use crate::analyze::clause::Clause;
use crate::analyze::{Analyzer, Parsed};
use crate::{Effect, Group, Instruction, Result, Str};

impl Analyzer {
    /// Reads text that is about replies whether or not it says so, and that holds for good.
    ///
    /// Nothing is dropped: what no rule reads becomes a requirement, as it was written.
    pub(crate) fn read_directive(&self, text: &str) -> Result<Vec<Instruction>> {
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, self.place(FIXED_TIME.parse()?)?);
        let mut found = self.instructions.read_with(&parsed, Cue::DIRECTED | Cue::REPLY).instructions;
        if found.is_empty() {
            return Ok(as_written(&parsed, 0..parsed.text.len()).into_iter().collect());
        }
        let cued = Cued { parsed: &parsed, table: &self.instructions.table };
        let is_read = |clause: &Clause| {
            let rest = cued.lead(clause.chars.clone(), Cue::NONE).last().map_or(0, |stop| stop.at)..clause.chars.end;
            rest.filter(|&at| parsed.text.char_at(at).is_alphabetic()).all(|at| {
                let at = parsed.text.span(at..at).start();
                found.iter().any(|known| (known.span.start()..known.span.end()).contains(&at))
            })
        };
        let runs = parsed.clauses.chunk_by(|a, b| a.sentence == b.sentence && is_read(a) == is_read(b));
        let unread = runs.filter(|run| !is_read(&run[0])).map(|run| run[0].chars.start..run[run.len() - 1].chars.end);
        let unread: Vec<_> = unread.filter_map(|range| as_written(&parsed, range)).collect();
        found.extend(unread);
        found.sort_by_key(|instruction| instruction.span.start());
        found.iter_mut().for_each(|instruction| instruction.once = false);
        Ok(found)
    }
}

fn as_written(parsed: &Parsed, range: Range<usize>) -> Option<Instruction> {
    let words = parsed.text.said(range.clone()).split(|c: char| c.is_whitespace() || c.is_control());
    let text = Str::from(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "));
    (!text.is_empty()).then(|| Instruction {
        group: Group::Requirement,
        value: text.clone(),
        effect: Effect::Set,
        once: false,
        text,
        span: parsed.text.span(range.clone()),
        rule: "as-written".into(),
        slot: parsed.text.folded(range).trim().into(),
        settles: false,
    })
}
