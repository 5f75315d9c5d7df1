//! What the model sees: state in, memorandum out.

pub(crate) mod budget;
pub(crate) mod lint;
mod escape;
mod recall;
mod render;

pub(crate) use recall::{Candidate, Question, recall};
pub(crate) use render::{Line, Memorandum, QUESTION_HEADING, render};
