//! What `lint` takes and gives.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Span;

/// The hand-written parts of a request. Start from [`Draft::default`] and fill in those that you have.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Draft {
    /// The system prompt.
    pub system: Option<String>,
    /// A memorandum: numbered instructions, one a line.
    pub memorandum: Option<String>,
    /// The instructions in force, written as pins are.
    pub instructions: Vec<String>,
}

/// One fault in a [`Draft`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// The kind of fault.
    pub problem: Problem,
    /// Whether it must be mended.
    pub severity: Severity,
    /// The text that it is in.
    pub part: Part,
    /// Its line in that text, from 1.
    pub line: usize,
    /// Its code points in that text.
    pub span: Span,
    /// What is wrong and what to do about it. The wording may change between releases.
    pub message: String,
}

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Problem {
    /// A line of the memorandum pleads: 请, 务必.
    WeakWord,
    /// The lines of the memorandum are not numbered 1, 2, 3.
    Numbering,
    /// A line of the memorandum gives a reason: 因为, 以便.
    Explanation,
    /// The memorandum is past 120 characters.
    LongMemorandum,
    /// The system prompt is past 200 characters.
    LongSystem,
    /// The system prompt holds a rule that belongs in a pin.
    ChangeableRule,
    /// The system prompt contradicts an instruction in force or a line of the memorandum.
    Contradiction,
}

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Mend it.
    Error,
    /// It may be what you want.
    Warning,
}

/// The texts of a [`Draft`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Part {
    /// The system prompt.
    System,
    /// The memorandum.
    Memorandum,
}

impl Finding {
    /// A finding at `span` of `text`, which is the part that `problem` concerns.
    pub(super) fn new(problem: Problem, text: &str, span: Span, message: String) -> Self {
        let (part, severity) = match problem {
            Problem::WeakWord | Problem::Numbering | Problem::Explanation => (Part::Memorandum, Severity::Error),
            Problem::LongMemorandum => (Part::Memorandum, Severity::Warning),
            Problem::LongSystem | Problem::ChangeableRule => (Part::System, Severity::Warning),
            Problem::Contradiction => (Part::System, Severity::Error),
        };
        let line = 1 + text.chars().take(span.start()).filter(|&c| c == '\n').count();
        Self { problem, severity, part, line, span, message }
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// `3: error: … [weak_word]`, ready to follow a file name and a colon.
impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: ", self.line)?;
        self.severity.serialize(&mut *formatter)?;
        write!(formatter, ": {} [", self.message)?;
        self.problem.serialize(&mut *formatter)?;
        formatter.write_str("]")
    }
}
