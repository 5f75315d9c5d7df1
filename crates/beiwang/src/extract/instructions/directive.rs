//! Reads what an operator pins or passes to `instruct`.

use std::ops::Range;

use super::cues::Cue;
use super::reading::Reading;
use super::weak::Weakness;
use super::wording::Wording;
use crate::extract::Analyzer;
use crate::extract::check::FIXED_TIME;
use crate::parse::clause::Clause;
use crate::parse::voice::Voices;
use crate::{Effect, Group, Instruction, Pii, Result};

/// The rule name of a directive that no rule reads.
const AS_WRITTEN: &str = "as-written";

impl Analyzer {
    /// Reads text that is about replies whether or not it says so, and that holds for good.
    ///
    /// No order is dropped: what no rule reads becomes a requirement, as it was written but for its weak words.
    pub(crate) fn read_directive(&self, text: &str) -> Result<Vec<Instruction>> {
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, self.place(FIXED_TIME.parse()?)?);
        let wording = self.instructions.wording(&parsed);
        let mut found = Reading::all(wording, &Voices::default(), Cue::DIRECTED | Cue::REPLY).instructions;
        if found.is_empty() {
            return Ok(wording.as_written(0..parsed.text.len()).into_iter().collect());
        }
        let is_read = |clause: &Clause| wording.is_covered(clause, &found) || wording.only_explains(clause);
        let runs = parsed.clauses.chunk_by(|a, b| a.sentence == b.sentence && is_read(a) == is_read(b));
        let unread = runs.filter(|run| !is_read(&run[0])).map(|run| run[0].chars.start..run[run.len() - 1].chars.end);
        let unread: Vec<_> = unread.filter_map(|range| wording.as_written(range)).collect();
        found.extend(unread);
        found.sort_by_key(|instruction| instruction.span.start());
        found.iter_mut().for_each(|instruction| instruction.once = false);
        Ok(found)
    }

    /// As [`Self::read_directive`], for words that are the operator's own: a hotline in them is no user's identifier.
    pub(crate) fn read_own_directive(&self, text: &str) -> Result<Vec<Instruction>> {
        let mut found = self.read_directive(text)?;
        for Pii { kind, span } in self.redact(text)?.1 {
            let typed: String = text.chars().take(span.end()).skip(span.start()).collect();
            let holds = |line: &&mut Instruction| (line.span.start()..line.span.end()).contains(&span.start());
            for line in found.iter_mut().filter(holds).filter(|line| line.is_as_written()) {
                line.text = line.text.replacen(kind.placeholder(), &typed, 1).into();
                line.value = line.text.clone();
                line.slot.push_str(&typed);
            }
        }
        Ok(found)
    }
}

impl Instruction {
    /// Whether it is a directive that no rule reads.
    pub(crate) fn is_as_written(&self) -> bool {
        self.rule == AS_WRITTEN
    }
}

impl Wording<'_> {
    fn is_covered(&self, clause: &Clause, found: &[Instruction]) -> bool {
        let text = self.cued.parsed.text;
        let rest = self.cued.led(&clause.chars).at..clause.chars.end;
        rest.filter(|&at| text.char_at(at).is_alphabetic()).all(|at| {
            let at = text.span(at..at).start();
            found.iter().any(|known| (known.span.start()..known.span.end()).contains(&at))
        })
    }

    /// Whether the clause gives a reason and no order: 因为有合规风险.
    fn only_explains(&self, clause: &Clause) -> bool {
        let first = self.weak_words(clause.chars.clone()).next();
        let orders = Cue::BAN | Cue::MUST | Cue::INSIST | Cue::POLITE | Cue::ONLY | Cue::VERB;
        first.is_some_and(|(kind, word)| kind == Weakness::Reason && word.start == clause.chars.start)
            && !self.cued.whole(&clause.chars).has(orders)
    }

    fn as_written(&self, range: Range<usize>) -> Option<Instruction> {
        let (source, text) = (self.cued.parsed.text, self.firm(range.clone()));
        (!text.is_empty()).then(|| Instruction {
            group: Group::Requirement,
            value: text.clone(),
            effect: Effect::Set,
            once: false,
            text,
            span: source.span(range.clone()),
            rule: AS_WRITTEN.into(),
            slot: source.folded(range).trim().into(),
            settles: false,
            revises: false,
            lasting: false,
        })
    }
}
