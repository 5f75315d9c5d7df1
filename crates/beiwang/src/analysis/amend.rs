//! Rewrites a fact that is already known: with its count, or with corrected values.

use compact_str::format_compact;
use jiff::ToSpan;
use jiff::civil::Time;

use super::{Entity, EntityKind, Fact, MAX_LINE_CHARS, Period, SPEAKER, Value};
use crate::Str;
use crate::text::{Text, numeral};

/// A time with none of these gives an hour but no day.
const DAY_MARKS: [char; 15] = ['天', '日', '号', '周', '期', '拜', '月', '节', '今', '明', '昨', '后', '前', '-', '/'];
const HALF_DAY_MARKS: [char; 5] = ['午', '早', '晚', '晨', '夜'];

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

/// Whether a time gives its hour on the 12-hour clock and leaves the half of the day open: 七点半, but not 19点.
fn leaves_half_open(said: &Text) -> bool {
    let hour = (0..said.len()).find_map(|at| numeral::small(said, at));
    hour.is_some_and(|(hour, _)| (1..12).contains(&hour)) && !said.chars().iter().any(|c| HALF_DAY_MARKS.contains(c))
}

fn words(value: &Entity) -> Str {
    let mut words = Str::default();
    value.write_absolute(&mut words);
    words
}

/// 改到四点 keeps the day of the old time, and 改到周四 keeps its hour.
fn completed(new: &Entity, old: &Entity) -> Entity {
    let mut new = new.clone();
    let (Value::Time(period), Value::Time(before)) = (&new.value, &old.value) else { return new };
    let (Some(start), Some(end), Some(old_start), Some(old_end)) = (period.start, period.end, before.start, before.end)
    else {
        return new;
    };
    let said = Text::new(&new.text);
    let is_a_day = start.time() == Time::MIN && start.duration_until(end).as_hours() == 24;
    let (start, length, part_of_day) = if is_a_day && old_start.duration_until(old_end).as_hours() < 24 {
        (start.date().to_datetime(old_start.time()), old_start.duration_until(old_end), before.part_of_day)
    } else if !said.chars().iter().any(|c| DAY_MARKS.contains(c)) && start.duration_until(end).as_hours() < 24 {
        let other_half = start.time().wrapping_add(12.hours());
        let distance = |clock: Time| (clock.duration_since(old_start.time()).abs(), clock < old_start.time());
        let is_nearer = leaves_half_open(&said) && distance(other_half) < distance(start.time());
        let clock = if is_nearer { other_half } else { start.time() };
        (old_start.date().to_datetime(clock), start.duration_until(end), period.part_of_day)
    } else {
        return new;
    };
    new.value =
        Value::Time(Period { start: Some(start), end: start.checked_add(length).ok(), part_of_day, ..period.clone() });
    new
}
