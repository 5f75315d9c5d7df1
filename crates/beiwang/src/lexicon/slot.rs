//! Slots: how the facts of one kind are read, worded and kept.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Entries;
use crate::model::{Change, Sensitivity};
use crate::{EntityKind, Str};

/// A `[slots.NAME]` table. Verbs and attributes listed under NAME fill it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SlotSpec {
    /// The canonical action of its facts, if not NAME.
    pub action: Option<Str>,
    /// Another slot whose facts these replace: 讨厌 replaces 喜欢.
    pub shares: Option<Str>,
    /// The verb of its lines, if not the user's own.
    pub say: Option<Str>,
    /// The verb before one of its terms that is a noun and stands alone: 患有 for 流感.
    pub link: Option<Str>,
    /// Words added to the line of an item, by the item's canonical name.
    pub notes: BTreeMap<Str, Str>,
    /// Its times are kept as said: a birthday has no year.
    pub verbatim: bool,

    pub object: Object,
    /// The kind of value that its attributes take.
    pub expects: Option<EntityKind>,
    /// The word classes of its objects; `class:value` narrows one.
    pub terms: Entries,
    /// The slots whose verbs hand over to this one when their object is one of its terms.
    pub after: Entries,
    /// The slot that a denial fills instead: 没懂 is a confusion.
    pub denied: Option<Str>,
    /// A term states the fact with no verb: 头痛.
    pub alone: bool,
    /// A question that holds a term states the fact.
    pub asked: bool,
    /// Its verbs can be orders, so they need no subject.
    pub task: bool,
    /// It holds for a time, as opposed to happening once.
    pub stative: bool,
    /// Its verbs are so common that they say nothing without a subject.
    pub needs_subject: bool,
    /// Its subject may be a thing.
    pub impersonal: bool,
    /// What is said next about its object is a requirement.
    pub seeks: bool,
    /// Its attributes describe what is sought, not the speaker.
    pub requirement: bool,

    pub single: bool,
    /// It holds one value for each thing: a phone's budget stands beside a headset's.
    pub per_thing: bool,
    /// The room is part of the item.
    pub placed: bool,
    pub change: Change,
    pub lasting: bool,
    /// The days for which its facts stay fresh, if they pass.
    pub passing: u16,
    /// Its facts are plans, which last until their time.
    pub plan: bool,
    pub critical: bool,
    pub counted: bool,
    pub reviewed: bool,
    pub sensitive: Option<Sensitivity>,
}

/// What follows the verbs of a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Object {
    /// A noun phrase: 买一台电脑.
    #[default]
    Thing,
    /// A noun phrase, or nothing: 退款.
    Optional,
    /// A name, which may hold any word: 吃京味爆肚.
    Name,
    /// A thing or a doing: 喜欢吃辣.
    Activity,
    /// The rest of the clause: 提醒我交房租.
    Clause,
    /// A thing, and then perhaps a question about it: 查快递到哪了.
    Matter,
    /// Nothing; the object comes first: 对花生过敏.
    About,
    /// A place, which may also come first: 住在杭州, 在深圳上班.
    Place,
    /// A place, or another verb: 去成都, 去体检.
    Destination,
    /// A thing and the value it is given: 空调调到26度.
    #[serde(rename = "target")]
    Setting,
    /// Nothing; the thing that it befalls comes first: 洗衣机漏水.
    Owner,
}

/// What a `[[rule]]` with `fact = {…}` gives. Its pattern captures `object`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FactSpec {
    pub slot: Str,
    /// The property that the object fills, where the message does not name it.
    pub attribute: Option<Str>,
    /// The pattern says that the fact no longer holds: 退烧了.
    #[serde(default)]
    pub denies: bool,
    /// What the fact is about, where the object words it otherwise.
    pub item: Option<Str>,
}
