//! Rewrites a fact that is already known: with its count, or with corrected values.

use compact_str::format_compact;

use super::reschedule::completed;
use super::{Entity, EntityKind, Fact, MAX_LINE_CHARS, SPEAKER, Value};
use crate::Str;
use crate::text::Text;
use crate::text::numeral::Numeral;

const CHANGED_TO: &str = "（改为";

impl Fact {
    /// Its line, with how often it was said where that tells the model something: 用户已3次询问顶点公式.
    pub(crate) fn line(&self, count: u32) -> Str {
        match self.text.strip_prefix(SPEAKER).filter(|_| self.traits.counted && count > 1 && self.subject == SPEAKER) {
            Some(rest) => format_compact!("{SPEAKER}已{count}次{rest}"),
            None => self.text.clone(),
        }
    }

    /// This fact after `correction`: each new value stands in for the old one of its kind.
    pub(crate) fn amended(&self, correction: &Self) -> Self {
        let mut fact = Self { span: correction.span, rule: correction.rule.clone(), ..self.clone() };
        // 把周二的课改到周四 names the old value too, and the new one last.
        let is_last_of_kind = |index: &usize| {
            correction.values[index + 1..].iter().all(|later| later.kind != correction.values[*index].kind)
        };
        let mut reworded = !correction.values.is_empty();
        for new in (0..correction.values.len()).filter(is_last_of_kind).map(|index| &correction.values[index]) {
            match fact.values.iter().rposition(|old| old.measures_like(new)) {
                Some(index) => {
                    let new = completed(new, &fact.values[index]);
                    let old = std::mem::replace(&mut fact.values[index], new.clone());
                    let old_words = words(&old);
                    reworded &= fact.text.contains(&*old_words);
                    fact.text = fact.text.replacen(&*old_words, &words(&new), 1).into();
                    fact.object = fact.object.map(|object| object.replacen(&*old.text, &new.text, 1).into());
                }
                // 三箱牛奶 must not gain the 两盒 of 换成两盒酸奶.
                None if new.kind == EntityKind::Quantity && self.values.iter().any(|old| old.kind == new.kind) => {
                    fact.values.retain(|old| old.kind != new.kind);
                    fact.values.push(new.clone());
                    reworded = false;
                }
                None => {
                    fact.text.push(' ');
                    new.write_absolute(&mut fact.text);
                    fact.values.push(new.clone());
                }
            }
        }
        if !reworded || !fits(&fact.text) {
            fact.text = correction.text.clone();
            if self.item.is_empty() {
                fact.object = correction.object.clone();
            } else if correction.values.is_empty() {
                // The thing itself was swapped for another.
                (fact.action, fact.values) = (correction.action.clone(), Vec::new());
            }
        }
        fact
    }

    /// The number of a correction that gives no unit: 改成6000.
    pub(crate) fn bare_number(&self) -> Option<f64> {
        let said = Text::new(self.object.as_deref().filter(|_| self.values.is_empty())?);
        Numeral::read(&said, 0, said.len()).filter(|n| n.end == said.len() && n.low == n.high).map(|n| n.low)
    }

    /// This fact with the bare number of `correction` in its one amount of that order of size.
    pub(crate) fn renumbered(&self, correction: &Self) -> Option<Self> {
        let (number, digits) = (correction.bare_number()?, correction.object()?);
        let mut amounts = self.values.iter().filter_map(|old| old.renumbered(number, digits));
        let amount = amounts.next().filter(|_| amounts.next().is_none())?;
        Some(self.amended(&Self { values: vec![amount], ..correction.clone() }))
    }

    /// This plan with a change whose place in it is unknown: 要订大床房（改为双床房）.
    pub(crate) fn annotated(&self, correction: &Self) -> Option<Self> {
        let plan = self.text.split_once(CHANGED_TO).map_or(&*self.text, |(plan, _)| plan);
        // A compound ends in what it is, so 改成被动句 is not about a room.
        let new =
            correction.object().filter(|new| new.ends_with(|kind| plan.trim_start_matches(SPEAKER).contains(kind)))?;
        let text = format_compact!("{plan}{CHANGED_TO}{new}）");
        fits(&text).then(|| Self { text, span: correction.span, rule: correction.rule.clone(), ..self.clone() })
    }

    /// What a cancellation that names nothing says, once it is known to be about this fact.
    pub(crate) fn called_off(&self, cancellation: &Self) -> Option<Self> {
        let text = format_compact!("{}取消了{}", split_line(&self.text, &self.subject)?.0, self.object.as_ref()?);
        let (subject, object) = (self.subject.clone(), self.object.clone());
        fits(&text).then(|| Self { subject, object, text, ..cancellation.clone() })
    }

    /// This fact about `subject`, who is named as in the line `earlier`.
    pub(crate) fn said_of(&self, subject: &str, earlier: &str) -> Option<Self> {
        let text = format_compact!("{}{}", split_line(earlier, subject)?.0, split_line(&self.text, &self.subject)?.1);
        fits(&text).then(|| Self { subject: subject.into(), text, ..self.clone() })
    }

    /// This fact, whose verb has no object, said of the thing in `earlier`: 不买了, 关了吧.
    pub(crate) fn taking_object_of(&self, earlier: &Self) -> Option<Self> {
        let places = earlier.values.iter().filter(|value| value.kind == EntityKind::Place);
        let room =
            places.filter(|place| earlier.item.starts_with(&*place.text) && earlier.object() != Some(place.text()));
        let mut fact = Self { object: earlier.object.clone(), item: earlier.item.clone(), ..self.clone() };
        for place in room {
            fact.text.push_str(&place.text);
            fact.values.push(place.clone());
        }
        fact.text.push_str(earlier.object()?);
        fits(&fact.text).then_some(fact)
    }

    /// This setting, which names no device, said of the one in `earlier`: 用户把客厅空调调到26度.
    pub(crate) fn applied_to(&self, earlier: &Self) -> Option<Self> {
        let text = format_compact!("{SPEAKER}把{}{}", earlier.item, self.text.strip_prefix(SPEAKER)?);
        let room = earlier.values.iter().filter(|value| value.kind == EntityKind::Place);
        let values = room.chain(&self.values).cloned().collect();
        let (object, item) = (earlier.object.clone(), earlier.item.clone());
        (fits(&text) && !self.negated).then(|| Self { object, item, values, text, ..self.clone() })
    }
}

impl Entity {
    /// This amount with another number, unless the two are too far apart to be of one thing.
    fn renumbered(&self, number: f64, digits: &str) -> Option<Self> {
        let mut new = self.clone();
        let (Value::Money { bounds, .. } | Value::Quantity { bounds, .. }) = &mut new.value else { return None };
        let said = Text::new(&self.text);
        let old = (0..said.len()).find_map(|at| Some((at, Numeral::read(&said, at, said.len())?)));
        let (start, old) = old.filter(|(_, old)| old.low == old.high && bounds.min.or(bounds.max) == Some(old.low))?;
        let is_a_range = bounds.min.zip(bounds.max).is_some_and(|(min, max)| min != max);
        let last = (old.end..said.len()).find_map(|at| Numeral::read(&said, at, said.len())).filter(|_| is_a_range);
        (bounds.min, bounds.max) = (bounds.min.map(|_| number), bounds.max.map(|_| number));
        new.text = self.text.replacen(said.said(start..last.map_or(old.end, |last| last.end)), digits, 1).into();
        (number < 10.0 * old.low && old.low < 10.0 * number).then_some(new)
    }

    /// Whether one could stand in for the other: two times, two sums, or two quantities of one unit.
    pub(crate) fn measures_like(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.kind != EntityKind::Quantity || self.unit() == other.unit())
    }
}

/// The opening that names the subject (用户的妈妈), and the rest.
fn split_line<'a>(line: &'a str, subject: &str) -> Option<(&'a str, &'a str)> {
    let end = line.find(subject)? + subject.len();
    // A line spells 妈 as 妈妈.
    Some(line.split_at(if line[end..].starts_with(subject) { end + subject.len() } else { end }))
}

fn fits(line: &str) -> bool {
    line.chars().count() <= MAX_LINE_CHARS
}

fn words(value: &Entity) -> Str {
    let mut words = Str::default();
    value.write_absolute(&mut words);
    words
}
