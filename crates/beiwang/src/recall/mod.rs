//! Chooses the facts and the notes that a question needs.

mod company;
mod gather;
mod heed;
mod passage;
mod present;
mod profile;
mod question;
mod rank;
mod scores;

pub(crate) use gather::{Wanted, gather};
pub(crate) use present::{Limits, Recalled, recall, search};
pub(crate) use question::Question;
