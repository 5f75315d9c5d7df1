//! How a new fact bears on an earlier one.

use super::Key;
use crate::model::{Change, NEED, SPEAKER, Value};
use crate::text::fold;
use crate::{Entity, Fact, Str};

/// The slot of a cancellation that names no kind of thing.
const CANCEL: &str = "cancel";
/// For how many turns a fact is what a bare 取消吧 or 调到26度 speaks of.
pub(super) const IN_MIND_TURNS: u32 = 2;

impl Fact {
    /// Whether it is something that a change of mind can end.
    pub(super) fn is_a_plan(&self) -> bool {
        // No change of mind mends 洗衣机坏了, or moves someone who is 在杭州.
        let is_news = matches!(self.action(), "fault" | "state") && self.days().is_none();
        let is_a_wish = !self.traits.lasting && !self.traits.counted && self.traits.sensitive.is_none() && !is_news;
        (self.traits.plan || is_a_wish) && self.attribute.is_none()
    }
}

/// An item without the day that tells a second booking from the first.
pub(super) fn undated(item: &str) -> &str {
    item.rsplit('\t').next().unwrap_or(item)
}

/// Whether `new` leaves no room for `old`.
pub(super) fn displaces(new: &Fact, old: &Fact) -> bool {
    let (key, old_key) = (Key::of(new), Key::of(old));
    let is_so = !old_key.aside && (old.traits.lasting || old.traits.passing > 0 || old.attribute.is_some());
    if key.aside && is_so {
        return false;
    }
    if key == (Key { aside: key.aside, ..old_key }) {
        return true;
    }
    if key.subject != old_key.subject || key.declined || old_key.declined {
        return false;
    }
    let in_slot = key.slot == old_key.slot;
    let same_object =
        || new.object.is_some() && new.object.as_deref().map(fold::<Str>) == old.object().map(fold::<Str>);
    // In a single-valued slot only a denial has an item, so that 不住上海 can stand beside 住在杭州.
    let positive_item = if new.negated { old_key.item } else { key.item };
    if in_slot && new.negated != old.negated && positive_item.is_empty() {
        return same_object();
    }
    if new.traits.lasting || old.traits.lasting || old.negated {
        return false;
    }
    if key.item.is_empty() {
        // 不起诉了 denies the verb, whatever its object was.
        let same_verb = new.object.as_deref().is_some_and(|verb| old.counted_line(1).contains(verb));
        return new.negated && in_slot && new.values.is_empty() && same_verb;
    }
    // A compound ends in what it is: 电脑 covers 笔记本电脑, but 手机 does not cover 手机壳.
    let covers = || {
        undated(old_key.item) == old_key.item
            && old_key.item.ends_with(key.item)
            && (key.item.chars().nth(1).is_some() || same_object())
    };
    match () {
        () if new.negated => (in_slot || key.slot == NEED || old_key.slot == NEED) && covers(),
        // 关灯 puts 打开卧室的灯 in doubt.
        () => in_slot && new.action == "turn_off" && covers(),
    }
}

pub(super) fn same_value(one: &Entity, other: &Entity) -> bool {
    match (&one.value, &other.value) {
        (Value::Name {}, Value::Name {}) => fold::<Str>(&one.text) == fold::<Str>(&other.text),
        (Value::Time(one), Value::Time(other)) => {
            (one.start, one.end, &one.every) == (other.start, other.end, &other.every)
        }
        (one, other) => one == other,
    }
}

/// Whether `new`, which displaces `old`, says nothing else.
pub(super) fn repeats(new: &Fact, old: &Fact) -> bool {
    let folded = |fact: &Fact| fact.object.as_deref().map(fold::<Str>);
    let is_a_value = |object: &Str| new.values.iter().any(|value| value.text == *object);
    let same_object = new.object.as_ref().is_none_or(is_a_value) || folded(new) == folded(old);
    (new.negated, &new.action, &new.item) == (old.negated, &old.action, &old.item)
        && new.values.iter().all(|value| old.values.iter().any(|known| same_value(value, known)))
        && (same_object || !new.item.is_empty() && new.attribute.is_none())
}

/// Whether a correction or a cancellation says nothing of what it is about: 改到周四, 后天那个取消.
pub(super) fn is_bare(change: &Fact) -> bool {
    change.item.is_empty() && (change.slot.is_empty() || change.slot == CANCEL)
}

/// How well `earlier`, last mentioned `age` turns ago, fits what a correction or a cancellation names, if at all.
pub(super) fn closeness(change: &Fact, earlier: &Fact, age: u32) -> Option<(u8, bool, bool)> {
    if earlier.negated || earlier.change == Change::Retires {
        return None;
    }
    // 时间改到七点 corrects no 人数改成六个.
    if earlier.change == Change::Corrects
        && change.attribute().zip(earlier.attribute()).is_some_and(|(new, old)| new != old)
    {
        return None;
    }
    let (key, values) = (Key { item: undated(&earlier.item), ..Key::of(earlier) }, &earlier.values);
    let (corrects, lasting) = (change.change == Change::Corrects, earlier.traits.lasting);
    let (names_item, in_slot) = (!change.item.is_empty(), key.slot == change.slot);
    let overlaps = || !key.item.is_empty() && (key.item.contains(&*change.item) || change.item.contains(key.item));
    let shares_measure = values.iter().any(|old| change.values.iter().any(|new| old.measures_like(new)));
    // The last value of a correction is the new one, and any before it tells which fact is meant.
    let pointers = &change.values[..change.values.len().saturating_sub(corrects.into())];
    let is_pointed_at = values.iter().any(|old| pointers.iter().any(|named| falls_within(old, named)));
    let fit = match () {
        () if names_item && key.item == change.item => 4 + u8::from(in_slot),
        () if names_item && overlaps() && (in_slot || !lasting) => 2 + u8::from(in_slot),
        () if !is_bare(change) && in_slot && (!names_item || key.item.is_empty()) => 1,
        () if !is_bare(change) => return None,
        () if corrects && shares_measure && (!lasting || age <= IN_MIND_TURNS) => 0,
        () if !corrects && earlier.is_a_plan() && (is_pointed_at || pointers.is_empty() && age <= IN_MIND_TURNS) => 0,
        () => return None,
    };
    // A change that names no one goes on from whoever was last spoken of.
    let same_subject = key.subject == change.subject || fit == 0 && (change.subject == SPEAKER || change.implied);
    // Cancelling the order of milk does not end a liking for it.
    let is_safe = in_slot || !lasting || corrects && shares_measure;
    (same_subject && is_safe).then_some((fit, is_pointed_at, corrects && shares_measure))
}

/// Whether `named` picks out `old`, as 周二 does 周二下午三点.
pub(super) fn falls_within(old: &Entity, named: &Entity) -> bool {
    match (&old.value, &named.value) {
        (Value::Time(old), Value::Time(named)) => {
            named.start <= old.start && named.end.is_none_or(|end| old.start < Some(end))
        }
        _ => same_value(old, named),
    }
}
