//! Runs the sentences that every rule carries.

use super::Analyzer;
use crate::lexicon::{Example, Rule};
use crate::model::Context;
use crate::parse::voice::Voices;
use crate::{Error, ErrorKind, Result, Time};

/// Examples are read at a fixed time, so that a pack does not pass on one day and fail on another.
pub(super) const FIXED_TIME: &str = "2026-06-15T10:00:00+08:00";

impl Analyzer {
    /// Runs the `match` and `ignore` sentences of every loaded rule, and returns how many there are.
    ///
    /// If any fails, the error is an [`ErrorKind::InvalidPack`] with one `file:line: cause` line for each.
    pub fn check(&self) -> Result<usize> {
        let now: Time = FIXED_TIME.parse()?;
        let (mut count, mut failures) = (0, Vec::new());
        for rule in self.lexicon.rules() {
            for example in &rule.examples {
                count += 1;
                let cause = self.fault(rule, example, now)?;
                failures.extend(cause.map(|cause| example.place.error(cause).to_string()));
            }
        }
        for refusal in self.lexicon.refusals() {
            for example in &refusal.examples {
                count += 1;
                let cause = self.refusal_fault(&refusal.name, example, now)?;
                failures.extend(cause.map(|cause| example.place.error(cause).to_string()));
            }
        }
        if failures.is_empty() { Ok(count) } else { Err(Error::new(ErrorKind::InvalidPack, failures.join("\n"))) }
    }

    /// What a refusal must ignore is a near-miss, and so gives an order.
    fn refusal_fault(&self, name: &str, example: &Example, now: Time) -> Result<Option<String>> {
        let (message, _) = self.redact(&example.text)?;
        let parsed = self.parse(&message, self.place(now)?);
        let orders = self.orders_alone(&parsed);
        let refusals: Vec<_> = orders.refused.iter().map(|&(_, name)| name).collect();
        let (text, is_taken) = (message.text().source(), orders.forget.is_some() || !orders.instructions.is_empty());
        Ok(match example.should_match {
            true if !refusals.contains(&name) => Some(format!("{name:?} does not refuse {text:?}; {refusals:?} do")),
            false if !is_taken => Some(format!("{text:?} must pass {name:?}, and is refused by {refusals:?}")),
            _ => None,
        })
    }

    fn fault(&self, rule: &Rule, example: &Example, now: Time) -> Result<Option<String>> {
        let analysis = self.analyze(&example.text, now)?;
        let instructions = analysis.instructions.iter().map(|instruction| instruction.rule.as_str());
        let facts = analysis.facts.iter().map(|fact| fact.rule.as_str());
        let forget = analysis.forget.iter().map(|forget| forget.rule.as_str());
        let (message, _) = self.redact(&example.text)?;
        let parsed = self.parse(&message, self.place(now)?);
        let voices = Voices::read(&parsed, &Context::default()).fired;
        let fired: Vec<_> = instructions
            .chain(facts)
            .chain(forget)
            .chain(voices)
            .chain(self.states.fired(&parsed, self.place(now)?))
            .collect();
        let (name, text) = (&rule.name, &analysis.redacted);
        Ok(match (example.should_match, fired.contains(&name.as_str())) {
            (true, false) if fired.is_empty() => Some(format!("rule {name:?} does not match {text:?}")),
            (true, false) => Some(format!("rule {name:?} does not match {text:?}, which is read by {fired:?}")),
            (false, true) => Some(format!("rule {name:?} matches {text:?}, which it must ignore")),
            _ => None,
        })
    }
}
