//! Money, durations and quantities, with their ranges and bounds.

use std::mem::discriminant;
use std::ops::Range;

use super::Reading;
use super::context::Hint;
use super::scanner::Scanner;
use super::term::{Term, Unit, YUAN};
use super::vocabulary::Bound;
use crate::model::{Bounds, Value};
use crate::text::is_han;
use crate::text::numeral::{self, Numeral};

/// With its modal: 可以出到.
const LONGEST_VERB: usize = 4;

/// Removes what binary fractions add to 86.52.
fn tidy(value: f64) -> f64 {
    if value.abs() < 1e9 { (value * 1e6).round() / 1e6 } else { value.round() }
}

impl<'a> Scanner<'a> {
    pub fn amount(&self, at: usize) -> Option<Reading> {
        let first = self.term(at)?;
        let mut term = self.range_from(&first).unwrap_or(first);
        let mut start = self.take_sign(at, &mut term);
        if self.is_part_of_word(at, &term) {
            return None;
        }
        if let Some(time) = self.time_from_now(at, &term) {
            return Some(time);
        }
        let Numeral { mut end, low, high, rough, .. } = term.number;
        let before = self.bound_before(start, &term.unit);
        start = before.map_or(start, |(_, start)| start);
        let after = self.bound_after(end, &term.unit);
        end = after.map_or(end, |(_, end)| end);
        let earlier = self.bound_before_verb(start);
        let said = |bound| earlier == Some(bound) || [before, after].iter().flatten().any(|&(said, _)| said == bound);
        let (min, max) = match (said(Bound::Least), said(Bound::Most)) {
            (true, false) => (Some(low), None),
            // 三到五天内 keeps its range.
            (false, true) if low == high => (None, Some(high)),
            _ => (Some(low), Some(high)),
        };
        let bounds = Bounds { min: min.map(tidy), max: max.map(tidy) };
        let approximate = rough || said(Bound::About);
        let value = match term.unit {
            Unit::Money(currency) => Value::Money { bounds, currency: currency.into(), approximate },
            Unit::Duration(_) => Value::Duration(bounds),
            Unit::Quantity(unit) => {
                let sign = self.look_up(unit.start, &self.words.percent_lead).map(|(sign, _)| sign.clone());
                Value::Quantity { bounds, unit: sign.unwrap_or_else(|| self.text.said(unit).into()) }
            }
            Unit::Unsaid => match self.meaning_of_bare(at, start..end, &term.number)? {
                Hint::Money => Value::Money { bounds, currency: YUAN.into(), approximate },
                Hint::Measure => Value::Quantity { bounds, unit: "".into() },
            },
        };
        Some(Reading { range: start..end, value })
    }

    /// Joins `first` to a second term: 3到5万, 1小时 - 2小时, 80和100之间.
    fn range_from(&self, first: &Term<'a>) -> Option<Term<'a>> {
        let link = first.number.end;
        let next = self.range_link(link).or_else(|| self.eat(link, "和与、"))?;
        let next = self.word(next, self.words.currency_sign.class).unwrap_or(next);
        let mut last = self.term(next)?;
        let mut low = first.number.low;
        match (&first.unit, &last.unit) {
            (Unit::Unsaid, unit) => {
                let per_unit = if let Unit::Duration(seconds) = unit { *seconds } else { 1.0 };
                let fits = |scale: &f64| *scale >= 100.0 && low * scale * per_unit < last.number.high;
                let shared = [last.number.scale, last.number.scale.min(1e4)].into_iter().find(fits);
                low *= shared.unwrap_or(1.0) * per_unit;
            }
            (Unit::Money(_), Unit::Unsaid) => last.unit = first.unit.clone(),
            (Unit::Quantity(a), Unit::Quantity(b)) if self.text.folded(a.clone()) != self.text.folded(b.clone()) => {
                return None;
            }
            (a, b) if discriminant(a) != discriminant(b) => return None,
            _ => {}
        }
        let between = self.word(last.number.end, self.words.range_close);
        let linked = match self.char(link) {
            '和' | '与' => between.is_some(),
            '、' => first.unit == Unit::Unsaid && self.neighbours(first, next),
            _ => true,
        };
        last.number = Numeral { low, end: between.unwrap_or(last.number.end), ..last.number };
        (linked && low < last.number.high).then_some(last)
    }

    /// 1、2个小时 is a range, as 一两个小时 is.
    fn neighbours(&self, first: &Term, next: usize) -> bool {
        numeral::small(self.text, next).is_some_and(|(second, _)| f64::from(second) == first.number.low + 1.0)
    }

    /// Takes in a currency or a minus sign before the number, and says where the value then starts.
    fn take_sign(&self, at: usize, term: &mut Term<'a>) -> usize {
        match term.unit {
            Unit::Unsaid | Unit::Money(_) => {
                let Some((currency, start)) = self.look_back(self.skip_spaces_back(at), &self.words.currency_sign)
                else {
                    return at;
                };
                if matches!(term.unit, Unit::Unsaid | Unit::Money(YUAN)) {
                    term.unit = Unit::Money(currency);
                }
                start
            }
            Unit::Quantity(ref unit) if self.word(unit.start, self.words.degree_unit).is_some() => {
                let sign = self.word_before(at, self.words.minus_sign);
                let sign = sign.filter(|&start| !self.text.char_before(start).is_ascii_digit());
                if sign.is_some() {
                    (term.number.low, term.number.high) = (-term.number.high, -term.number.low);
                }
                sign.unwrap_or(at)
            }
            _ => at,
        }
    }

    /// Whether a Han numeral belongs to a word: 高三, 三杯鸡, 五道口.
    fn is_part_of_word(&self, at: usize, term: &Term) -> bool {
        let (c, next) = (self.char(at), self.char(at + 1));
        if c.is_ascii() {
            return false;
        }
        // 一套一套 says how, and not how many.
        let repeats = |other: usize| self.char(other) == '一' && self.char(other + 1) == next;
        if c == '一' && term.number.end == at + 2 && (repeats(at + 2) || repeats(at.wrapping_sub(2))) {
            return true;
        }
        let alone = numeral::place(next).is_none() && !(c == '十' && numeral::han_digit(next).is_some());
        let after_digit = at > self.floor && c != '两' && numeral::han_digit(self.text.char_before(at)).is_some();
        if alone && (after_digit || self.splits_word(at)) {
            return true;
        }
        let end = term.number.end;
        let bounded = || {
            self.word(end, self.words.bound_after.class)
                .or(self.word(end, self.words.time_side.class))
                .or(self.eat(end, "期"))
        };
        self.word_across(end).is_some_and(|word| word.range.start <= at && word.tag != 'm' && bounded().is_none())
    }

    fn bound_before(&self, at: usize, unit: &Unit) -> Option<(Bound, usize)> {
        let end = self.skip_spaces_back(at);
        let (&bound, start) = self.look_back(end, &self.words.bound_before)?;
        // 约两个人 makes an appointment.
        if self.char(start) == '约'
            && matches!(unit, Unit::Quantity(unit) if self.word(unit.start, self.words.counter).is_some())
        {
            return None;
        }
        // 会不会超过 asks, and denies nothing.
        let asks = |denial: usize| denial > 0 && self.char(denial - 1) == self.char(denial + 1);
        let denial = self.ending(start, self.words.bound_denial).map(|hit| hit.start);
        Some(match (bound, denial.filter(|&denial| denial >= self.floor && !asks(denial))) {
            (Bound::Least, Some(denial)) => (Bound::Most, denial),
            (Bound::Most, Some(denial)) => (Bound::Least, denial),
            _ => (bound, start),
        })
    }

    /// The bound in 最多能住三个人. Its words stay outside the value, so that the verb does.
    fn bound_before_verb(&self, at: usize) -> Option<Bound> {
        self.hits.any(self.words.bound_adverb).then_some(())?;
        let verb =
            (self.floor..at).rev().take(LONGEST_VERB).take_while(|&at| is_han(self.char(at)) && self.char(at) != '的');
        let adverb = verb.into_iter().find_map(|end| self.ending(end, self.words.bound_adverb))?;
        self.words.bound_before.get(adverb.word).copied().filter(|_| adverb.start >= self.floor)
    }

    fn bound_after(&self, end: usize, unit: &Unit) -> Option<(Bound, usize)> {
        let at = self.skip_spaces(end);
        let (&bound, end) = self.look_up(at, &self.words.bound_after)?;
        let fits = match self.char(at) {
            '起' if end == at + 1 => matches!(unit, Unit::Money(_) | Unit::Unsaid),
            '+' => !self.char(end).is_ascii_alphanumeric(),
            _ => true,
        };
        (fits && !self.opens_word(at, end)).then_some((bound, end))
    }

    /// What the number at `at`, which has no unit, stands for. `range` includes its bounds.
    fn meaning_of_bare(&self, at: usize, range: Range<usize>, number: &Numeral) -> Option<Hint> {
        let (end, next) = (number.end, self.char(number.end));
        let runs_on = next.is_ascii_alphanumeric()
            || (self.eat(end, "./-:").is_some() && self.char(end + 1).is_ascii_digit())
            || self.eat(end, "号点月分").is_some()
            || self.word(end, self.words.label_noun).is_some();
        let lone_han = end == at + 1 && !self.char(at).is_ascii();
        if runs_on || (lone_han && (is_han(next) || self.eat(at, "半俩仨").is_some())) {
            return None;
        }
        if let Some(hint) = self.hint(range.start) {
            let too_small = hint == Hint::Money && number.high < 10.0 && (lone_han || number.high.fract() == 0.0);
            return (!too_small).then_some(hint);
        }
        if self.ending(range.start, self.words.age_lead).is_some() && (10.0..120.0).contains(&number.high) {
            return Some(Hint::Measure);
        }
        let last = self.char(end - 1);
        let coupon = self.text.char_before(at) == '满' && self.word(end, self.words.coupon_verb).is_some();
        let priced = self.word(self.skip(range.end, "的"), self.words.money_lead).is_some();
        let rate = self.eat(range.end, "一每/").is_some_and(|at| self.unit_at(at));
        // 4k and 65w are a screen and a charger, unless something says that they are money.
        let large = number.scale >= 1e4 && !last.is_ascii() && !self.noun_at(range.end);
        let hedged = range.len() > end - at || number.low < number.high;
        let round = number.high >= 200.0 && number.high % 50.0 == 0.0 && !self.noun_at(range.end);
        // What people count in spoken hundreds, and leave unnamed, is money: 转正后八千五.
        let spoken = number.high >= 100.0 && number.low < 1e4 && !last.is_ascii() && end > at + 1 || number.elided;
        let closes = !is_han(self.char(range.end)) || self.word(range.end, self.words.money_close).is_some();
        let likely = large || hedged && round || closes && (spoken || self.prices_one(at) && number.high >= 10.0);
        let mentions = |class| self.mentions(self.clause(&range).start..at, class);
        let measured = || mentions(self.words.measure_lead) && !mentions(self.words.money_lead);
        ((priced || rate || coupon) && number.high >= 20.0 || likely && !measured()).then_some(Hint::Money)
    }

    /// Whether the number at `at` closely follows one of something: 一桶漆360.
    fn prices_one(&self, at: usize) -> bool {
        self.found.last().is_some_and(|one| {
            let near = one.range.end + 3 >= at && (one.range.end..at).all(|at| is_han(self.char(at)));
            near && self.char(one.range.start) == '一' && one.entity.max().is_some() && one.entity.currency().is_none()
        })
    }
}
