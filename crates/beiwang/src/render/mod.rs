//! What the model sees: state in, memorandum out.

pub(crate) mod answer;
pub(crate) mod budget;
pub(crate) mod confirmation;
pub(crate) mod conflict;
mod date;
pub(crate) mod dated;
mod escape;
pub(crate) mod instruction;
pub(crate) mod joints;
mod line;
mod memorandum;
pub(crate) mod note;

pub(crate) use memorandum::{Line, Memorandum, QUESTION_HEADING, render};
