//! The JSON form of a state, for durable stores and for export. Every later release must read it.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::ledger::{Head, Item, Kind, Ledger};
use super::markers::Markers;
use super::state::{Extras, Held, Lasting};
use super::{Anchor, Frozen, Origin, Session, Stamp, Step, UserState, Window};
use crate::model::{Bounds, Change, Period, Traits, Value};
use crate::{
    Address, Effect, Entity, EntityKind, Error, ErrorKind, Fact, Group, Instruction, Intent, Result, Span, Str, Topic,
};

const FORMAT: u32 = 1;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    format: u32,
    pub(super) version: Stamp,
    pub(super) sessions: Vec<SessionRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) lasting: LastingRecord,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LastingRecord {
    pub profile: Vec<ItemRecord>,
    pub turns: u32,
    pub changed_at: i64,
    pub pending: Vec<HeldRecord>,
    #[serde(skip_serializing_if = "Markers::is_empty")]
    pub markers: Markers,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SessionRecord {
    pub id: Str,
    #[serde(skip_serializing_if = "is_default")]
    pub touched: i64,
    pub turn: u32,
    pub items: Vec<ItemRecord>,
    pub log: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub anchor: Option<(Intent, Vec<Str>)>,
    #[serde(skip_serializing_if = "is_default")]
    pub window: Option<Window>,
    #[serde(skip_serializing_if = "is_default")]
    pub frozen: Option<Frozen>,
    #[serde(skip_serializing_if = "is_default")]
    pub joined: Vec<(u32, Stamp)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ItemRecord {
    #[serde(flatten)]
    pub body: Body,
    pub role: Origin,
    pub count: u16,
    pub turn: u32,
    pub mentioned: u32,
    pub source: u32,
    pub born: Stamp,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended: Stamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Body {
    Fact(#[serde(with = "StoredFact")] Fact),
    Instruction(#[serde(with = "StoredInstruction")] Instruction),
    Proposal(#[serde(with = "StoredInstruction")] Instruction),
    Topic(#[serde(with = "StoredTopic")] Topic),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HeldRecord {
    #[serde(with = "StoredFact")]
    pub fact: Fact,
    pub session: Str,
    pub role: Origin,
    pub turn: u32,
    pub born: Stamp,
}

// The analysis types serialise to the contract's JSON, which leaves out what only a session needs.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Fact", deny_unknown_fields)]
struct StoredFact {
    #[serde(rename = "text")]
    wording: crate::model::Wording,
    #[serde(skip)]
    line: crate::model::Line,
    #[serde(skip)]
    implied: bool,
    subject: Str,
    action: Str,
    #[serde(default, skip_serializing_if = "is_default")]
    attribute: Option<Str>,
    #[serde(default, skip_serializing_if = "is_default")]
    object: Option<Str>,
    #[serde(default, skip_serializing_if = "is_default")]
    negated: bool,
    #[serde(default, skip_serializing_if = "is_default", with = "values")]
    values: Vec<Entity>,
    slot: Str,
    item: Str,
    #[serde(default, skip_serializing_if = "is_default")]
    change: Change,
    #[serde(default, skip_serializing_if = "is_default")]
    traits: Traits,
    span: Span,
    rule: Str,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Instruction", deny_unknown_fields)]
struct StoredInstruction {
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
    lasting: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Topic", deny_unknown_fields)]
struct StoredTopic {
    tag: Str,
    text: Str,
}

mod values {
    use serde::{Deserializer, Serializer};

    use super::*;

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
        bounds: (Option<f64>, Option<f64>),
        /// A currency, or the unit of a quantity.
        #[serde(default, skip_serializing_if = "is_default")]
        unit: Str,
        #[serde(default, skip_serializing_if = "is_default")]
        approximate: bool,
    }

    impl From<&Entity> for StoredValue {
        fn from(entity: &Entity) -> Self {
            let period = if let Value::Time(period) = &entity.value { Some(period) } else { None };
            Self {
                kind: entity.kind,
                text: entity.text.clone(),
                span: entity.span,
                period: period.map_or((None, None), |period| (period.start, period.end)),
                every: entity.every().map(Into::into),
                relative: period.is_some_and(|period| period.relative),
                part_of_day: period.is_some_and(|period| period.part_of_day),
                bounds: (entity.min(), entity.max()),
                unit: entity.currency().or(entity.unit()).unwrap_or_default().into(),
                approximate: entity.approximate(),
            }
        }
    }

    impl From<StoredValue> for Entity {
        fn from(stored: StoredValue) -> Self {
            let StoredValue {
                kind,
                text,
                span,
                period: (start, end),
                every,
                relative,
                part_of_day,
                unit,
                approximate,
                ..
            } = stored;
            let bounds = Bounds { min: stored.bounds.0, max: stored.bounds.1 };
            let value = match kind {
                EntityKind::Time => {
                    Value::Time(Period { start, end, every, relative, part_of_day, ..Period::default() })
                }
                EntityKind::Duration => Value::Duration(bounds),
                EntityKind::Money => Value::Money { bounds, currency: unit, approximate },
                EntityKind::Quantity => Value::Quantity { bounds, unit },
                EntityKind::Person | EntityKind::Org | EntityKind::Place | EntityKind::Id => Value::Name {},
            };
            Self { kind, text, span, value }
        }
    }

    pub fn serialize<S: Serializer>(values: &[Entity], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().map(StoredValue::from))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Entity>, D::Error> {
        Ok(Vec::<StoredValue>::deserialize(deserializer)?.into_iter().map(Entity::from).collect())
    }
}

impl From<Item<'_>> for ItemRecord {
    fn from(item: Item) -> Self {
        let Head { kind, origin, count, born, ended, source, turn, mentioned } = item.head;
        let body = match kind {
            Kind::Fact => Body::Fact(item.fact().unpack()),
            Kind::Instruction => Body::Instruction(item.instruction()),
            Kind::Proposal => Body::Proposal(item.instruction()),
            Kind::Topic => Body::Topic(item.topic()),
        };
        Self { body, role: origin, count, turn, mentioned, source, born, ended }
    }
}

impl Extend<ItemRecord> for Ledger {
    fn extend<I: IntoIterator<Item = ItemRecord>>(&mut self, items: I) {
        for ItemRecord { body, role, count, turn, mentioned, source, born, ended } in items {
            let head = |kind| Head { kind, origin: role, count, born, ended, source, turn, mentioned };
            match body {
                Body::Fact(fact) => self.add_fact(head(Kind::Fact), &fact),
                Body::Instruction(instruction) => self.add_instruction(head(Kind::Instruction), &instruction),
                Body::Proposal(instruction) => self.add_instruction(head(Kind::Proposal), &instruction),
                Body::Topic(topic) => self.add_topic(head(Kind::Topic), &topic),
            }
        }
    }
}

fn ledger(items: Vec<ItemRecord>) -> Ledger {
    let mut ledger = Ledger::new();
    ledger.extend(items);
    ledger
}

impl From<&Session> for SessionRecord {
    fn from(session: &Session) -> Self {
        let anchor = &session.anchor;
        Self {
            id: (*session.id).into(),
            touched: session.touched,
            turn: session.turn,
            items: session.ledger.all().map(Into::into).collect(),
            log: session.log.clone(),
            anchor: (!anchor.is_empty()).then(|| (anchor.intent(), anchor.terms().map(Into::into).collect())),
            window: session.window(),
            frozen: session.frozen().cloned(),
            joined: session.joins().to_vec(),
        }
    }
}

impl From<SessionRecord> for Session {
    fn from(SessionRecord { id, touched, turn, items, log, anchor, window, frozen, joined }: SessionRecord) -> Self {
        let anchor =
            anchor.map(|(intent, terms)| Anchor::new(intent, terms.iter().map(Str::as_str))).unwrap_or_default();
        let has_extras = window.is_some() || frozen.is_some() || !joined.is_empty();
        let extras = has_extras.then(|| Box::new(Extras { window, frozen, joined }));
        Self { id: (*id).into(), touched, turn, log, ledger: ledger(items), anchor, extras }
    }
}

impl From<&Lasting> for LastingRecord {
    fn from(Lasting { profile, turns, changed_at, pending, markers }: &Lasting) -> Self {
        let held = |Held { fact, session, origin, turn, born }| HeldRecord { fact, session, role: origin, turn, born };
        Self {
            profile: profile.all().map(Into::into).collect(),
            turns: *turns,
            changed_at: *changed_at,
            pending: pending.iter().cloned().map(held).collect(),
            markers: markers.clone(),
        }
    }
}

impl From<LastingRecord> for Lasting {
    fn from(LastingRecord { profile, turns, changed_at, pending, markers }: LastingRecord) -> Self {
        let held = |HeldRecord { fact, session, role, turn, born }| Held { fact, session, origin: role, turn, born };
        Self { profile: ledger(profile), turns, changed_at, pending: pending.into_iter().map(held).collect(), markers }
    }
}

impl From<&UserState> for Record {
    fn from(state: &UserState) -> Self {
        let (sessions, lasting) = (state.sessions.iter().map(Into::into).collect(), state.lasting.as_deref());
        Self { format: FORMAT, version: state.version, sessions, lasting: lasting.map(Into::into).unwrap_or_default() }
    }
}

impl From<Record> for UserState {
    fn from(Record { version, sessions, lasting, .. }: Record) -> Self {
        let lasting = (!is_default(&lasting)).then(|| Box::new(lasting.into()));
        Self { version, sessions: sessions.into_iter().map(Into::into).collect(), lasting }
    }
}

impl Record {
    /// What a client may hold. The frozen memorandum is left out because it repeats the operator's pins.
    pub fn export(state: &UserState, address: Address) -> Self {
        let mut record = Self::from(state);
        record.sessions.retain(|session| address.session.is_none() || session.id == address.stored_session());
        record.sessions.iter_mut().for_each(|session| (session.touched, session.frozen) = (0, None));
        record
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record has only string keys")
    }

    /// The parser's own message is left out, because it quotes the input.
    pub(super) fn parse(json: &str, kind: ErrorKind) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let parsed = serde_json::from_str::<Self>(json);
        let format = parsed.as_ref().map_or_else(
            |_| serde_json::from_str(json).map_or(FORMAT, |Header { format }| format),
            |record| record.format,
        );
        if format != FORMAT {
            return Err(Error::new(
                kind,
                format!("the state has format {format}, and this release reads format {FORMAT}"),
            ));
        }
        let record = parsed.map_err(|cause| {
            let fault = if cause.is_data() { "has a missing, unknown or mistyped field" } else { "is not JSON" };
            Error::new(kind, format!("the state {fault} at line {} column {}", cause.line(), cause.column()))
        })?;
        if record.lasting.profile.iter().any(|item| !matches!(item.body, Body::Fact(_))) {
            return Err(Error::new(kind, "the state has a profile that holds more than facts"));
        }
        Ok(record)
    }
}

#[cfg(any(feature = "redis", feature = "sqlite"))]
impl UserState {
    /// Everything, for a store of our own.
    pub fn to_json(&self) -> String {
        Record::from(self).to_json()
    }

    pub fn from_json(json: &str) -> Result<Self> {
        Record::parse(json, ErrorKind::CorruptState).map(Into::into)
    }
}
