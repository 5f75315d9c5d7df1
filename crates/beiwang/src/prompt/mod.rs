//! What the model sees: state in, memorandum out.

pub(crate) mod budget;
