//! Names, times and amounts.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize, Serializer};

use super::Span;
use crate::Str;

/// A name, a time or an amount.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Entity {
    pub(crate) kind: EntityKind,
    pub(crate) text: Str,
    pub(crate) span: Span,
    #[serde(flatten)]
    pub(crate) value: Value,
}

/// The kinds of [`Entity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Bounds {
    #[serde(serialize_with = "plain_number")]
    pub min: Option<f64>,
    #[serde(serialize_with = "plain_number")]
    pub max: Option<f64>,
}

/// Writes 5000 rather than 5000.0, as long as every JSON reader holds the integer exactly.
fn plain_number<S: Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *number {
        Some(number) if number.fract() == 0.0 && number.abs() < 9e15 => serializer.serialize_some(&(number as i64)),
        _ => number.serialize(serializer),
    }
}

/// A half-open stretch of local time. A reading of the clock lasts a minute.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Period {
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub start: Option<DateTime>,
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub end: Option<DateTime>,
    pub every: Option<Str>,
    /// Whether another clock would have given another reading: 明天, or a date with no year.
    #[serde(skip)]
    pub relative: bool,
    /// Whether its hours are those of a word such as 下午, and were not said.
    #[serde(skip)]
    pub part_of_day: bool,
    #[serde(skip)]
    pub phrasing: Phrasing,
}

impl Period {
    /// Whether it comes round again, by a rule or by a calendar that no rule can follow.
    pub fn recurs(&self) -> bool {
        self.every.is_some() || self.phrasing.recurs
    }
}

/// What the words of a time settle, and what they leave open. The default is that they settle all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Phrasing {
    /// The unit that is not named: the week of 周三, the year of 11月.
    pub unnamed: Option<Grain>,
    /// Whether it is said to be earlier than the time that it replaces. Only its own message needs that.
    #[serde(skip)]
    pub is_sooner: bool,
    /// Whether its date is only the likeliest one.
    pub guessed_date: bool,
    /// Whether its hour could as well be twelve hours away: 三点.
    pub guessed_half: bool,
    /// Whether its hour lies past the day that is named, as 周五晚上十二点 does.
    pub past_midnight: bool,
    /// Whether it is a range that ends with a part of the day.
    pub ends_in_part: bool,
    /// How exactly it is meant, where that is less than its dates say: 五年前 is no particular day.
    pub rough: Option<Grain>,
    /// Whether it recurs in a way that RFC 5545 cannot say.
    pub recurs: bool,
    /// The bytes of its text at which the day starts, the day ends and the clock starts: 每|周三|下午|三点.
    pub cuts: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grain {
    Day,
    Week,
    Month,
    Year,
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

    /// When a time starts, as local `YYYY-MM-DDTHH:MM:SS`. For a recurrence, when it next does.
    pub fn start(&self) -> Option<String> {
        Some(self.period()?.start?.to_string())
    }

    /// The first moment after a time, in the form of [`start`](Self::start).
    pub fn end(&self) -> Option<String> {
        Some(self.period()?.end?.to_string())
    }

    /// The RFC 5545 rule of a time that recurs, counted from [`start`](Self::start).
    ///
    /// There is none where that standard has no rule, as for a lunar date.
    pub fn every(&self) -> Option<&str> {
        self.period()?.every.as_deref()
    }

    /// The lower bound of a sum, a quantity or a duration. Durations are in seconds.
    pub fn min(&self) -> Option<f64> {
        self.bounds()?.min
    }

    /// The upper bound, which for an exact number equals [`min`](Self::min).
    pub fn max(&self) -> Option<f64> {
        self.bounds()?.max
    }

    /// The ISO 4217 code of a sum of money.
    pub fn currency(&self) -> Option<&str> {
        match &self.value {
            Value::Money { currency, .. } => Some(currency),
            _ => None,
        }
    }

    /// The unit of a quantity, as written.
    pub fn unit(&self) -> Option<&str> {
        match &self.value {
            Value::Quantity { unit, .. } => Some(unit),
            _ => None,
        }
    }

    /// Whether it is a sum of money that was given roughly: 200块左右.
    pub fn approximate(&self) -> bool {
        matches!(self.value, Value::Money { approximate: true, .. })
    }

    pub(crate) fn period(&self) -> Option<&Period> {
        match &self.value {
            Value::Time(period) => Some(period),
            _ => None,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        match self.value {
            Value::Duration(bounds) | Value::Money { bounds, .. } | Value::Quantity { bounds, .. } => Some(bounds),
            Value::Name {} | Value::Time(_) => None,
        }
    }
}
