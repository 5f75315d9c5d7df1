//! Subject-action-object facts.

use std::sync::OnceLock;

use jiff::SignedDuration;
use jiff::civil::Date;
use serde::{Deserialize, Serialize, Serializer};

use super::{Derived, Entity, Span, Wording};
use crate::Str;

/// The subject of what users say of themselves.
pub(crate) const SPEAKER: &str = "用户";

/// The slot of wanting a thing, whatever is to be done with it.
pub(crate) const NEED: &str = "need";

/// The slot of what someone is called.
pub(crate) const NAME: &str = "name";
pub(crate) const AGE: &str = "age";
pub(crate) const MEDICATION: &str = "medication";
pub(crate) const REMIND: &str = "remind";

pub(crate) const MAX_LINE_CHARS: usize = 40;

/// Something that someone states, wants, plans or asks to have done.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "ShownFact"))]
pub struct Fact {
    pub(crate) subject: Str,
    pub(crate) action: Str,
    pub(crate) attribute: Option<Str>,
    pub(crate) object: Option<Str>,
    pub(crate) negated: bool,
    /// Whether no subject was said, so that the speaker was assumed.
    pub(crate) implied: bool,
    pub(crate) values: Vec<Entity>,
    pub(crate) wording: Wording,
    pub(crate) line: Line,
    pub(crate) span: Span,
    pub(crate) rule: Str,
    /// The slot that it fills for its subject: `budget`, `book`, `allergy`, `power`.
    pub(crate) slot: Str,
    /// Which item of the slot it is about: the folded object with synonyms merged, or a device with
    /// its room. It is empty in a single-valued slot, and when no object was named.
    pub(crate) item: Str,
    pub(crate) change: Change,
    pub(crate) traits: Traits,
}

/// Holds a line once it has been written. A copy starts empty, so change a copy and not a fact whose line was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Line(Derived<OnceLock<Box<str>>>);

impl Line {
    pub fn get_or_write(&self, write: impl FnOnce() -> Box<str>) -> &str {
        self.0.0.get_or_init(write)
    }
}

/// Something that someone states, wants, plans or asks to have done.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct ShownFact<'a> {
    subject: &'a str,
    action: &'a str,
    attribute: Option<&'a str>,
    object: Option<&'a str>,
    negated: bool,
    values: &'a [Entity],
    /// The line that the model would see.
    text: &'a str,
    span: Span,
    rule: &'a str,
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { subject, action, negated, values, span, rule, .. } = self;
        let (attribute, object, text) = (self.attribute.as_deref(), self.object.as_deref(), self.text());
        ShownFact { subject, action, attribute, object, negated: *negated, values, text, span: *span, rule }
            .serialize(serializer)
    }
}

/// What a fact does to those already known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    /// It takes the place of the fact with its subject, slot and item, whichever is negated.
    #[default]
    States,
    /// It gives new values to an earlier fact, which it names by slot or item, or not at all:
    /// 预约时间改成三点, 面试改到周二, 不是周二，是周四.
    Corrects,
    /// It ends the earlier facts that it names by slot or item: 包间取消吧, 我搬家了.
    Retires,
}

/// Why a fact is said in place of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Revision {
    /// The earlier one was a mistake: 说错了.
    Slip,
    /// The user now wants something else: 算了, 还是…吧. That changes a plan, and never what is so.
    Choice,
}

/// What the packs say about keeping a fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Traits {
    /// It belongs in the user's profile.
    pub lasting: bool,
    /// It is never crowded out of recall.
    pub critical: bool,
    /// Its line tells the model how often it was said.
    pub counted: bool,
    /// From the assistant it is a diagnosis or an opinion, and waits for a person's approval.
    pub reviewed: bool,
    pub sensitive: Option<Sensitivity>,
    /// For how many days a passing state (感冒了, 怀孕8周, 25岁) stays fresh. It is 0 for any other fact.
    pub passing: u16,
    /// It is a plan or a booking, which holds until its time has passed.
    pub plan: bool,
    /// It is a wish (不想住北京了) or an exception (周末不吃药), which leaves things as they are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub aside: bool,
}

/// The sensitive kinds of PIPL article 28 that a fact can be of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sensitivity {
    Health,
    Religion,
    Identity,
    Finance,
    Movement,
    Minor,
    Biometric,
}

impl Sensitivity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Health => "health",
            Self::Religion => "religion",
            Self::Identity => "identity",
            Self::Finance => "finance",
            Self::Movement => "movement",
            Self::Minor => "minor",
            Self::Biometric => "biometric",
        }
    }
}

impl Fact {
    /// 用户 for the speaker; otherwise a name, or a relation such as 女儿.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The canonical action, such as `purchase` or `book`.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The property that the object fills, such as 预算.
    pub fn attribute(&self) -> Option<&str> {
        self.attribute.as_deref()
    }

    /// The thing or the value, in the user's words.
    pub fn object(&self) -> Option<&str> {
        self.object.as_deref()
    }

    /// Whether the verb is denied.
    pub fn negated(&self) -> bool {
        self.negated
    }

    /// The times, amounts and places that belong to it.
    pub fn values(&self) -> &[Entity] {
        &self.values
    }

    /// The first and the last day of the first time that it names.
    pub(crate) fn days(&self) -> Option<[Date; 2]> {
        let period = self.values.iter().find_map(Entity::period)?;
        let last = period.end.and_then(|end| end.checked_sub(SignedDuration::from_secs(1)).ok()).map(|end| end.date());
        let first = period.start.map(|start| start.date());
        Some([first.or(last)?, last.or(first)?])
    }

    /// Whether its line has a date as it was said, which means little without the day on which that was.
    pub(crate) fn has_unsettled_date(&self) -> bool {
        self.values.iter().filter_map(Entity::period).any(|period| period.phrasing.guessed_date)
    }

    /// Where it was said.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The rule that read it. Rule names may change between releases.
    pub fn rule(&self) -> &str {
        &self.rule
    }
}
