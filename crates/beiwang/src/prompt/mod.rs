//! What the model sees: state in, memorandum out.

pub(crate) mod budget;
mod escape;
pub(crate) mod lint;
mod recall;
mod render;

pub(crate) use recall::{Candidate, Question, recall};
pub(crate) use render::{Line, Memorandum, QUESTION_HEADING, render};
