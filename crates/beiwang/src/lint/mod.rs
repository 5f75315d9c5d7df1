//! Checks a hand-written memorandum and a system prompt.

mod finding;
#[cfg(test)]
mod tests;

use once_cell::sync::Lazy;
use regex::Regex;

use crate::extract::Weakness;
use crate::text::{fold, fold_char};
use crate::{Analyzer, Effect, Error, ErrorKind, Group, Instruction, Result, Span};
pub use finding::{Draft, Finding, Part, Problem, Severity};

const MAX_MEMORANDUM_CHARS: usize = 120;
const MAX_SYSTEM_CHARS: usize = 200;
/// Each finding counts the lines before it, so the size of a text is bounded.
const MAX_TEXT_BYTES: usize = 1 << 16;

/// A line's heading and number, neither of which it need have, as they are typed at either width.
static OPENING: Lazy<Regex> = Lazy::new(|| {
    Regex::new(r"^[\s\u{feff}]*(?:【[^】]*】\s*)?(?:[(（]?(?<number>[0-9０-９]{1,3})\s*[.．、)）]\s*)?")
        .expect("it is valid")
});
/// From the first of these on, a memorandum holds what was said and not what to do.
const DATA_MARKERS: [&str; 3] = ["【anchor】", "[记忆锚点]", "[当前问题]"];

impl Analyzer {
    /// The faults of `draft`: first those of its system prompt, then those of its memorandum.
    ///
    /// A text of more than 64 KiB is refused with [`ErrorKind::TooLarge`].
    pub fn lint(&self, draft: &Draft) -> Result<Vec<Finding>> {
        self.lint_against(draft, Vec::new())
    }

    /// As [`Self::lint`], with more instructions in force than the draft names.
    pub(crate) fn lint_against(&self, draft: &Draft, mut in_force: Vec<Instruction>) -> Result<Vec<Finding>> {
        if let Some(text) = draft.system.iter().chain(&draft.memorandum).find(|text| text.len() > MAX_TEXT_BYTES) {
            let message = format!("a text of {} bytes is past the limit of 64 KiB for lint", text.len());
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let memorandum = draft.memorandum.as_deref().unwrap_or_default();
        let items = items(memorandum);
        for text in draft.instructions.iter().map(String::as_str).chain(items.iter().map(|item| item.order)) {
            in_force.extend(self.read_directive(text)?);
        }
        let mut findings = self.lint_system(draft.system.as_deref().unwrap_or_default(), &in_force)?;
        findings.extend(self.lint_memorandum(memorandum, &items)?);
        Ok(findings)
    }

    fn lint_system(&self, text: &str, in_force: &[Instruction]) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for rule in self.read_directive(text)?.iter().filter(|rule| !rule.is_as_written()) {
            if let Some(other) = in_force.iter().find(|other| contradicts(rule, other)) {
                let message = format!("“{}” contradicts the instruction “{}”", rule.text, other.text);
                findings.push(Finding::new(Problem::Contradiction, text, rule.span, message));
            } else if !matches!(rule.group, Group::Role | Group::Domain) {
                let message =
                    format!("“{}” is a rule for replies; pin it, so that it stays next to the question", rule.text);
                findings.push(Finding::new(Problem::ChangeableRule, text, rule.span, message));
            }
        }
        findings.extend(overlong(Problem::LongSystem, "system prompt", text, MAX_SYSTEM_CHARS));
        Ok(findings)
    }

    fn lint_memorandum(&self, text: &str, items: &[Item]) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let mut previous = 0;
        for (place, item) in (1..).zip(items) {
            // One slip is one finding, whether the lines after it count on from it or go back to their places.
            let expected = previous + 1;
            previous = item.number.unwrap_or(expected);
            if item.number != Some(expected) && item.number != Some(place) {
                let has = item.number.map_or("has no number".into(), |number| format!("is numbered {number}"));
                let message = format!("this line {has}; it should be {expected}");
                findings.push(Finding::new(Problem::Numbering, text, item.line, message));
            }
            for (weakness, word, span) in self.weak_words(item.order)? {
                let (problem, message) = match weakness {
                    Weakness::Plea => (Problem::WeakWord, format!("“{word}” weakens an order; leave it out")),
                    Weakness::Reason => (Problem::Explanation, format!("“{word}” explains; give only the order")),
                };
                let span = span_of(item.order_start + span.start(), item.order_start + span.end());
                findings.push(Finding::new(problem, text, span, message));
            }
        }
        findings.extend(overlong(Problem::LongMemorandum, "memorandum", text, MAX_MEMORANDUM_CHARS));
        Ok(findings)
    }
}

/// A line in the numbered part of a memorandum.
struct Item<'a> {
    line: Span,
    number: Option<usize>,
    /// What follows the number. It is empty for the topic summary, which orders nothing.
    order: &'a str,
    order_start: usize,
}

fn items(memorandum: &str) -> Vec<Item<'_>> {
    let (mut items, mut next) = (Vec::new(), 0);
    for line in memorandum.split('\n') {
        let start = next;
        next += line.chars().count() + 1;
        let folded: String = fold(line);
        if DATA_MARKERS.iter().any(|marker| folded.trim_start().starts_with(marker)) {
            break;
        }
        let opening = OPENING.captures(line).expect("it matches the empty string");
        let (lead, rest) = line.split_at(opening[0].len());
        let number = opening.name("number").and_then(|digits| fold::<String>(digits.as_str()).parse().ok());
        let is_title = rest.trim().is_empty() || folded.trim_end().ends_with(':') || rest.starts_with('#');
        if number.is_some() || !is_title {
            items.push(Item {
                line: span_of(start, start + line.trim_end().chars().count()),
                number,
                order: if rest.starts_with('[') { "" } else { rest },
                order_start: start + lead.chars().count(),
            });
        }
    }
    items
}

fn contradicts(rule: &Instruction, other: &Instruction) -> bool {
    let differs = match (rule.effect, other.effect) {
        // Two wordings of one ban or demand share a slot, and agree.
        (Effect::Set, Effect::Set) => {
            !matches!(rule.group, Group::Prohibition | Group::Requirement)
                && !rule.value.contains(other.value.as_str())
                && !other.value.contains(rule.value.as_str())
        }
        (own, others) => own != others && rule.group == Group::Prohibition,
    };
    differs && rule.shares_slot(other) || rule.excludes(other)
}

/// Line ends and invisible marks are not counted, so that it does not matter how a file was saved.
fn overlong(problem: Problem, name: &str, text: &str, limit: usize) -> Option<Finding> {
    let counts = |&(_, c): &(usize, char)| !c.is_control() && fold_char(c).is_some();
    let mut excess = text.trim_end().chars().enumerate().filter(counts).skip(limit).map(|(at, _)| at);
    let first = excess.next()?;
    let (last, length) = excess.fold((first, limit + 1), |(_, length), at| (at, length + 1));
    let message = format!("the {name} has {length} characters; aim at {limit} or fewer");
    Some(Finding::new(problem, text, span_of(first, last + 1), message))
}

fn span_of(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}
