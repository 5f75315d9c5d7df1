//! What a `[[rule]]` with `state = {…}` gives.

use serde::Deserialize;

use super::Entries;
use crate::Str;
use crate::model::Reach;

/// Its pattern may capture `old`, which names what ends, and `new`, which takes its place.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StateSpec {
    /// The state that it puts its subject in.
    pub is: Option<Str>,
    pub ends: Entries,
    pub reach: Reach,
    pub told: Told,
    pub thing: Thing,
    /// Said of the speaker, it ends the states of their spouse too: 宝宝出生了.
    pub shared: bool,
    /// It only may end them, so a fact gives way to its dated note and does not become history.
    pub unsure: bool,
    /// What it may end is the denial of those states: 没有车, 不吃辣. It counts only with `unsure`.
    pub denied: bool,
}

/// How a clause must be told for the rule to read it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Told {
    /// As having happened: 辞职了, 已经辞职.
    #[default]
    Done,
    /// As being so: 单身.
    So,
    /// As wanted or settled, perhaps for a day to come: 明天不去了.
    Decided,
}

/// Whether words before the match may name the thing that it is about: 咖啡戒了.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Thing {
    #[default]
    None,
    Optional,
    Needed,
}

impl StateSpec {
    pub fn ends_something(&self) -> bool {
        !self.ends.0.is_empty() || self.unsure || !matches!(self.reach, Reach::All | Reach::Kind | Reach::Wish)
    }
}
