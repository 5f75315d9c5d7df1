//! How the analysis types are stored. Their own JSON is the contract's, which leaves out what only a state needs.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Span, Str, Topic};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Topic", deny_unknown_fields)]
pub(super) struct StoredTopic {
    tag: Str,
    text: Str,
}

pub(super) mod instruction {
    use super::*;
    use crate::{Effect, Group, Instruction};

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Instruction", deny_unknown_fields)]
    struct Stored {
        text: Str,
        group: Group,
        value: Str,
        effect: Effect,
        once: bool,
        slot: Str,
        span: Span,
        rule: Str,
        #[serde(skip)]
        settles: bool,
        #[serde(skip)]
        revises: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        lasting: bool,
    }

    pub fn serialize<S: Serializer>(instruction: &Instruction, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::serialize(instruction, serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Instruction, D::Error> {
        Stored::deserialize(deserializer)
    }
}

pub(super) mod fact {
    use super::*;
    use crate::model::{Change, Line, Traits, Wording};
    use crate::{Entity, Fact};

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Fact", deny_unknown_fields)]
    struct Stored {
        /// Format 1 has the whole line in its place.
        #[serde(default, alias = "text")]
        wording: Wording,
        subject: Str,
        action: Str,
        #[serde(default, skip_serializing_if = "is_default")]
        attribute: Option<Str>,
        #[serde(default, skip_serializing_if = "is_default")]
        object: Option<Str>,
        #[serde(default, skip_serializing_if = "is_default")]
        negated: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty", with = "values")]
        values: Vec<Entity>,
        slot: Str,
        item: Str,
        #[serde(default, skip_serializing_if = "is_default")]
        change: Change,
        #[serde(default, skip_serializing_if = "is_default")]
        traits: Traits,
        span: Span,
        rule: Str,
        #[serde(skip)]
        implied: bool,
        #[serde(skip)]
        line: Line,
    }

    pub fn serialize<S: Serializer>(fact: &Fact, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::serialize(fact, serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fact, D::Error> {
        Stored::deserialize(deserializer)
    }
}

mod values {
    use jiff::civil::DateTime;

    use super::*;
    use crate::model::{Bounds, Period, Phrasing, Value};
    use crate::{Entity, EntityKind};

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct StoredValue {
        kind: EntityKind,
        text: Str,
        span: Span,
        #[serde(default, skip_serializing_if = "is_default")]
        period: (Option<DateTime>, Option<DateTime>),
        #[serde(default, skip_serializing_if = "is_default")]
        every: Option<Str>,
        #[serde(default, skip_serializing_if = "is_default")]
        relative: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        part_of_day: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        phrasing: Phrasing,
        #[serde(default, skip_serializing_if = "is_default")]
        bounds: (Option<f64>, Option<f64>),
        /// A currency, or the unit of a quantity.
        #[serde(default, skip_serializing_if = "is_default")]
        unit: Str,
        #[serde(default, skip_serializing_if = "is_default")]
        approximate: bool,
    }

    pub fn serialize<S: Serializer>(values: &[Entity], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().map(StoredValue::from))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Entity>, D::Error> {
        Ok(Vec::<StoredValue>::deserialize(deserializer)?.into_iter().map(Into::into).collect())
    }

    impl From<&Entity> for StoredValue {
        fn from(entity: &Entity) -> Self {
            let Period { start, end, every, relative, part_of_day, phrasing } =
                entity.period().cloned().unwrap_or_default();
            Self {
                kind: entity.kind,
                text: entity.text.clone(),
                span: entity.span,
                period: (start, end),
                every,
                relative,
                part_of_day,
                phrasing,
                bounds: (entity.min(), entity.max()),
                unit: entity.currency().or(entity.unit()).unwrap_or_default().into(),
                approximate: entity.approximate(),
            }
        }
    }

    impl From<StoredValue> for Entity {
        fn from(stored: StoredValue) -> Self {
            let StoredValue { kind, text, span, every, relative, part_of_day, phrasing, unit, approximate, .. } =
                stored;
            let ((start, end), bounds) = (stored.period, Bounds { min: stored.bounds.0, max: stored.bounds.1 });
            let value = match kind {
                EntityKind::Time => Value::Time(Period { start, end, every, relative, part_of_day, phrasing }),
                EntityKind::Duration => Value::Duration(bounds),
                EntityKind::Money => Value::Money { bounds, currency: unit, approximate },
                EntityKind::Quantity => Value::Quantity { bounds, unit },
                EntityKind::Person | EntityKind::Org | EntityKind::Place | EntityKind::Id => Value::Name {},
            };
            Self { kind, text, span, value }
        }
    }
}
