//! Rewrites a fact that is already known: with its count, or with corrected values.

use jiff::ToSpan;
use jiff::civil::Time;

use super::{Entity, EntityKind, Fact, MAX_LINE_CHARS, Period, SPEAKER, Value};
use crate::Str;
use crate::text::fold;

/// A time with none of these gives an hour but no day.
const DAY_MARKS: [char; 15] = ['天', '日', '号', '周', '期', '拜', '月', '节', '今', '明', '昨', '后', '前', '-', '/'];
const HALF_DAY_MARKS: [char; 5] = ['午', '早', '晚', '晨', '夜'];

impl Fact {
    /// Its line, with how often it was said where that tells the model something: 用户已3次询问顶点公式.
    pub(crate) fn line(&self, count: u32) -> Str {
        match self.text.strip_prefix(SPEAKER).filter(|_| self.traits.counted && count > 1 && self.subject == SPEAKER) {
            Some(rest) => compact_str::format_compact!("{SPEAKER}已{count}次{rest}"),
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
            let same_measure =
                |old: &Entity| old.kind == new.kind && (old.unit() == new.unit() || new.kind != EntityKind::Quantity);
            match fact.values.iter().rposition(same_measure) {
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
        if !reworded || fact.text.chars().count() > MAX_LINE_CHARS {
            fact.text = correction.text.clone();
            if self.item.is_empty() {
                fact.object = correction.object.clone();
            }
        }
        fact
    }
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
    let said: Str = fold(&new.text);
    let is_a_day = start.time() == Time::MIN && start.duration_until(end).as_hours() == 24;
    let (start, length, part_of_day) = if is_a_day && old_start.duration_until(old_end).as_hours() < 24 {
        (start.date().to_datetime(old_start.time()), old_start.duration_until(old_end), before.part_of_day)
    } else if !said.contains(DAY_MARKS) && start.duration_until(end).as_hours() < 24 {
        let stays_late = !said.contains(HALF_DAY_MARKS) && old_start.hour() >= 12 && (1..=9).contains(&start.hour());
        let clock = start.time().wrapping_add(if stays_late { 12.hours() } else { 0.hours() });
        (old_start.date().to_datetime(clock), start.duration_until(end), period.part_of_day)
    } else {
        return new;
    };
    new.value =
        Value::Time(Period { start: Some(start), end: start.checked_add(length).ok(), part_of_day, ..period.clone() });
    new
}
