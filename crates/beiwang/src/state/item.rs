//! Facts, instructions and topics in their packed form.

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::pack::{Reader, Writer};
use crate::model::{Bounds, Change, Period, Sensitivity, Traits, Value};
use crate::{Effect, Entity, EntityKind, Fact, Group, Instruction, Span, Str, Topic};

/// Gives each variant a small number. The match is exhaustive, so a new variant cannot be missed.
macro_rules! numbered {
    ($type:ident: $($variant:ident),+) => {
        impl Numbered for $type {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn number(self) -> u64 {
                match self {
                    $(Self::$variant)|+ => Self::ALL.iter().take_while(|&&other| other != self).count() as u64,
                }
            }
        }
    };
}

trait Numbered: Copy + 'static {
    const ALL: &[Self];

    fn number(self) -> u64;

    fn read(reader: &mut Reader) -> Self {
        Self::ALL[reader.number() as usize]
    }
}

numbered!(Change: States, Corrects, Retires);
numbered!(Sensitivity: Health, Religion, Identity, Finance, Movement, Minor, Biometric);
numbered!(EntityKind: Person, Org, Place, Id, Time, Duration, Money, Quantity);
numbered!(Group: Language, Prohibition, OutputFormat, Length, Style, Role, Address, Domain, Requirement);

/// What makes two facts the same one, so that the later repeats or replaces the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key<'a> {
    pub item: &'a str,
    pub slot: &'a str,
    pub subject: &'a str,
    /// 不需要修改预约 stands beside the booking, not in its place.
    pub declined: bool,
}

impl<'a> Key<'a> {
    pub fn of(fact: &'a Fact) -> Self {
        let declined = fact.negated && fact.change != Change::States;
        Self { item: &fact.item, slot: &fact.slot, subject: &fact.subject, declined }
    }
}

/// A packed fact, read as far as matching needs and with nothing copied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FactView<'a> {
    pub key: Key<'a>,
    pub text: &'a str,
    pub attribute: Option<&'a str>,
    pub object: Option<&'a str>,
    pub negated: bool,
    pub change: Change,
    pub traits: Traits,
    rest: Reader<'a>,
}

pub(super) fn pack_fact(fact: &Fact) -> String {
    let mut writer = Writer::new();
    let Traits { lasting, critical, counted, reviewed, sensitive, .. } = fact.traits;
    let (attribute, object) = (fact.attribute.as_deref(), fact.object.as_deref());
    writer.flags(&[
        fact.negated,
        attribute.is_some(),
        object.is_some(),
        lasting,
        critical,
        sensitive.is_some(),
        counted,
        reviewed,
    ]);
    writer.number(fact.change.number());
    if let Some(kind) = sensitive {
        writer.number(kind.number());
    }
    writer.name(&fact.slot);
    for word in [fact.text(), &fact.subject, &fact.item].into_iter().chain(attribute).chain(object) {
        writer.word(word);
    }
    writer.name(&fact.action);
    writer.name(&fact.rule);
    write_span(&mut writer, fact.span);
    writer.number(fact.values.len() as u64);
    fact.values.iter().for_each(|entity| write_entity(&mut writer, entity));
    writer.finish()
}

impl<'a> FactView<'a> {
    #[inline]
    pub(super) fn read(body: &'a str) -> Self {
        let mut reader = Reader::new(body);
        let [negated, has_attribute, has_object, lasting, critical, is_sensitive, counted, reviewed] = reader.flags();
        let change = Change::read(&mut reader);
        let sensitive = is_sensitive.then(|| Sensitivity::read(&mut reader));
        let (slot, text, subject, item) = (reader.name(), reader.word(), reader.word(), reader.word());
        Self {
            key: Key { item, slot, subject, declined: negated && change != Change::States },
            text,
            attribute: has_attribute.then(|| reader.word()),
            object: has_object.then(|| reader.word()),
            negated,
            change,
            traits: Traits { lasting, critical, counted, reviewed, sensitive, ..Traits::default() },
            rest: reader,
        }
    }

    /// Whether recall must always carry it: an allergy, but not the news that there is none.
    pub fn is_critical(&self) -> bool {
        self.traits.critical && !self.negated
    }

    pub fn unpack(&self) -> Fact {
        let mut reader = self.rest;
        let mut fact = Fact {
            subject: self.key.subject.into(),
            slot: self.key.slot.into(),
            item: self.key.item.into(),
            attribute: self.attribute.map(Str::from),
            object: self.object.map(Str::from),
            negated: self.negated,
            change: self.change,
            traits: self.traits,
            action: reader.name().into(),
            rule: reader.name().into(),
            span: read_span(&mut reader),
            values: (0..reader.number()).map(|_| read_entity(&mut reader)).collect(),
            ..Fact::default()
        };
        fact.wording = crate::model::Wording::of_line(self.text, self.key.subject, &fact.values);
        fact
    }
}

pub(super) fn pack_instruction(instruction: &Instruction) -> String {
    let mut writer = Writer::new();
    writer.flags(&[instruction.once, instruction.effect == Effect::Lift]);
    writer.number(instruction.group.number());
    for word in [&instruction.text, &instruction.value, &instruction.slot] {
        writer.word(word);
    }
    writer.name(&instruction.rule);
    write_span(&mut writer, instruction.span);
    writer.finish()
}

pub(super) fn holds_once(body: &str) -> bool {
    Reader::new(body).flags() == [true]
}

pub(super) fn unpack_instruction(body: &str) -> Instruction {
    let mut reader = Reader::new(body);
    let [once, lift] = reader.flags();
    Instruction {
        once,
        effect: if lift { Effect::Lift } else { Effect::Set },
        group: Group::read(&mut reader),
        text: reader.word().into(),
        value: reader.word().into(),
        slot: reader.word().into(),
        rule: reader.name().into(),
        span: read_span(&mut reader),
        settles: false,
        lasting: false,
    }
}

pub(super) fn pack_topic(topic: &Topic) -> String {
    let mut writer = Writer::new();
    writer.word(&topic.tag);
    writer.word(&topic.text);
    writer.finish()
}

pub(super) fn unpack_topic(body: &str) -> Topic {
    let mut reader = Reader::new(body);
    Topic { tag: reader.word().into(), text: reader.word().into() }
}

fn write_span(writer: &mut Writer, span: Span) {
    writer.number(span.start() as u64);
    writer.number(span.end() as u64);
}

fn read_span(reader: &mut Reader) -> Span {
    Span::new(reader.number() as u32, reader.number() as u32)
}

fn write_entity(writer: &mut Writer, entity: &Entity) {
    writer.number(entity.kind.number());
    writer.word(&entity.text);
    write_span(writer, entity.span);
    let mut measure = |tag, bounds: &Bounds, unit| {
        writer.number(tag);
        writer.amount(bounds.min);
        writer.amount(bounds.max);
        writer.word(unit);
    };
    match &entity.value {
        Value::Duration(bounds) => measure(2, bounds, ""),
        Value::Quantity { bounds, unit } => measure(3, bounds, unit),
        Value::Money { bounds, currency, approximate } => measure(4 + u64::from(*approximate), bounds, currency),
        Value::Name {} => writer.number(0),
        Value::Time(Period { start, end, every, relative, part_of_day, .. }) => {
            writer.number(1);
            writer.flags(&[start.is_some(), end.is_some(), every.is_some(), *relative, *part_of_day]);
            for time in [start, end].into_iter().flatten() {
                writer.number(time.duration_since(DateTime::MIN).as_secs().unsigned_abs());
            }
            every.iter().for_each(|rule| writer.word(rule));
        }
    }
}

fn read_entity(reader: &mut Reader) -> Entity {
    let (kind, text, span) = (EntityKind::read(reader), reader.word().into(), read_span(reader));
    let value = match reader.number() {
        0 => Value::Name {},
        1 => {
            let [has_start, has_end, recurs, relative, part_of_day] = reader.flags();
            let mut time = || DateTime::MIN.saturating_add(SignedDuration::from_secs(reader.number() as i64));
            let (start, end) = (has_start.then(&mut time), has_end.then(&mut time));
            Value::Time(Period {
                start,
                end,
                every: recurs.then(|| reader.word().into()),
                relative,
                part_of_day,
                ..Period::default()
            })
        }
        tag => {
            let (bounds, unit) = (Bounds { min: reader.amount(), max: reader.amount() }, reader.word().into());
            match tag {
                2 => Value::Duration(bounds),
                3 => Value::Quantity { bounds, unit },
                _ => Value::Money { bounds, currency: unit, approximate: tag == 5 },
            }
        }
    };
    Entity { kind, text, span, value }
}
