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
            }
        }
        fact
    }

    /// What a cancellation that names nothing says, once it is known to be about this fact.
    pub(crate) fn called_off(&self, cancellation: &Self) -> Option<Self> {
        let opening = self.text.find(&*self.subject).map(|at| &self.text[..at + self.subject.len()])?;
        let text = format_compact!("{opening}取消了{}", self.object.as_ref()?);
        let (subject, object) = (self.subject.clone(), self.object.clone());
        fits(&text).then(|| Self { subject, object, text, ..cancellation.clone() })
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
