//! Names, times and amounts.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::Span;
use crate::Str;

/// A name, a time or an amount.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entity {
    pub(crate) kind: EntityKind,
    pub(crate) text: Str,
    pub(crate) span: Span,
    #[serde(flatten)]
    pub(crate) value: Value,
}

/// The kinds of [`Entity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EntityKind {
    /// A name, or a surname with a title or prefix.
    Person,
    /// A company, bank, hospital, school or court.
    Org,
    /// A place or a room.
    Place,
    /// A lettered reference, such as HT2024-087.
    Id,
    /// A moment, a period or a recurrence.
    Time,
    /// A length of time.
    Duration,
    /// A sum of money.
    Money,
    /// A number with a unit.
    Quantity,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Name {},
    Time(Period),
    Duration(Bounds),
    Money {
        #[serde(flatten)]
        bounds: Bounds,
        currency: Str,
        approximate: bool,
    },
    Quantity {
        #[serde(flatten)]
        bounds: Bounds,
        unit: Str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Period {
    pub start: Option<DateTime>,
    pub end: Option<DateTime>,
    pub every: Option<Str>,
    /// Whether another clock would have given another reading: 明天, or a date with no year.
    #[serde(skip)]
    pub relative: bool,
}

impl Entity {
    /// What it is.
    pub fn kind(&self) -> EntityKind {
        self.kind
    }

    /// The user's words.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }
}
