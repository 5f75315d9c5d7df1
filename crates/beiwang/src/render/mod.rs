//! What the model sees: state in, memorandum out.

pub(crate) mod answer;
pub(crate) mod budget;
mod date;
mod escape;
mod line;
mod memorandum;
pub(crate) mod note;

pub(crate) use memorandum::{Line, Memorandum, QUESTION_HEADING, render};
