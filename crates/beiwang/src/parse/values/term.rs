//! One number with its unit: 三块五, 一个半小时, 一米七五.

use std::ops::Range;

use super::context::Hint;
use super::scanner::Scanner;
use crate::lexicon::Word;
use crate::text::is_han;
use crate::text::numeral::{self, Numeral};

pub(super) const YUAN: &str = "CNY";
pub(super) const MINUTE: f64 = 60.0;
pub(super) const HOUR: f64 = 60.0 * MINUTE;
pub(super) const DAY: f64 = 24.0 * HOUR;
pub(super) const MONTH: f64 = 30.0 * DAY;
pub(super) const YEAR: f64 = 365.0 * DAY;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Unit<'a> {
    Unsaid,
    Money(&'a str),
    /// The seconds in the last unit named.
    Duration(f64),
    /// Where the unit is written.
    Quantity(Range<usize>),
}

#[derive(Clone, Debug)]
pub(super) struct Term<'a> {
    /// Its `end` is after the unit, and a duration is in seconds.
    pub number: Numeral,
    pub unit: Unit<'a>,
}

impl<'a> Term<'a> {
    fn new(number: Numeral, end: usize, unit: Unit<'a>) -> Self {
        Self { number: Numeral { end, ..number }, unit }
    }

    fn add(&mut self, value: f64, end: usize) {
        self.number = Numeral { end, low: self.number.low + value, high: self.number.high + value, ..self.number };
    }

    fn times(mut self, factor: f64) -> Self {
        self.number.low *= factor;
        self.number.high *= factor;
        self
    }
}

impl<'a> Scanner<'a> {
    pub fn term(&self, at: usize) -> Option<Term<'a>> {
        if let Some(end) = self.word(at, self.words.percent_lead.class) {
            let hundred = self.eat(end, "百").map(|end| Numeral::exact(100.0, end));
            return Some(Term { number: hundred.or_else(|| self.number(end))?, unit: Unit::Quantity(at..end) });
        }
        if let Some(discount) = self.discount(at) {
            return Some(discount);
        }
        let number = self.number(at)?;
        let fraction = self.fraction(number);
        let number = fraction.unwrap_or(number);
        let next = if self.char(number.end - 1).is_ascii() { self.skip_spaces(number.end) } else { number.end };
        // A space on one side only is a pause: 我今年30 对花生过敏.
        let is_a_pause = next > number.end
            && is_han(self.text.char_before(at))
            && self.word(next, self.words.weak_unit) == Some(next + 1);
        let quantity = self.quantity(at, number, next).filter(|_| !is_a_pause);
        let term = [quantity, self.money(at, number, next), self.duration(number, next)].into_iter().flatten();
        // Of two that end together the later wins, so 块 is money unless `money` declines it.
        let term = term.max_by_key(|term| term.number.end);
        let term = term.filter(|term| self.word(next, self.words.not_unit) <= Some(term.number.end));
        let unit = if fraction.is_some() { Unit::Quantity(number.end..number.end) } else { Unit::Unsaid };
        Some(term.unwrap_or(Term { number, unit }))
    }

    /// 三分之一, or 1/2 before a unit, given the first number.
    fn fraction(&self, first: Numeral) -> Option<Numeral> {
        let spoken = self.eat(first.end, "分").and_then(|at| self.eat(at, "之"));
        let (second, end) = numeral::small(self.text, spoken.or_else(|| self.eat(first.end, "/"))?)?;
        let (above, below) = if spoken.is_some() { (second.into(), first.low) } else { (first.low, second.into()) };
        let measured = || below <= 4.0 && self.word(end, self.words.counter).is_some();
        (0.0 < above && above < below && (spoken.is_some() || measured())).then(|| Numeral::exact(above / below, end))
    }

    fn number(&self, at: usize) -> Option<Numeral> {
        match self.char(at) {
            '半' => return Some(Numeral::exact(0.5, at + 1)),
            '俩' => return Some(Numeral::exact(2.0, at + 1)),
            '仨' => return Some(Numeral::exact(3.0, at + 1)),
            '0' if self.char(at + 1).is_ascii_digit() => return None,
            '上' | '百' | '千' | '万' => return self.round_number(at),
            _ => {}
        }
        let number = Numeral::read(self.text, at, self.text.len())?;
        let last = number.end - 1;
        // The 一 of 三百一晚 and of 两千一直 opens the next word.
        let borrowed = number.elided
            && self.char(last) == '一'
            && self.word(number.end, self.words.currency.class).is_none()
            && (self.unit_at(number.end) || self.word_across(number.end).is_some_and(|word| word.range.start == last));
        if borrowed { Numeral::read(self.text, at, last) } else { Some(number) }
    }

    /// A place with no digit before it: 千元以内, 万把块, 上百人.
    fn round_number(&self, at: usize) -> Option<Numeral> {
        let first = self.skip(at, "上");
        let mut value = numeral::place(self.char(first)).filter(|&place| place >= 100.0)?;
        let mut end = first + 1;
        if value < 1e4 && self.char(end) == '万' {
            (value, end) = (value * 1e4, end + 1);
        }
        let unit = self.skip(end, "把来");
        let rough = first > at || unit > end;
        let counts =
            self.word(unit, self.words.currency.class).is_some() || rough && self.unit_at(unit) || value == 1e6;
        let alone = !numeral::opens(self.text.char_before(at)) && self.eat(at.wrapping_sub(1), "数多").is_none();
        (counts && alone && !self.splits_word(at)).then_some(Numeral { rough, ..Numeral::exact(value, unit) })
    }

    /// Whether a unit of any kind starts at `at`.
    pub fn unit_at(&self, at: usize) -> bool {
        let words = self.words;
        let classes = [words.counter, words.measure_unit, words.duration_unit.class, words.currency.class];
        let is_unit = |word: &Word| classes.iter().any(|&class| word.is(class));
        let longest = self.hits.at(at).iter().find(|hit| is_unit(hit.word) || hit.word.is(words.not_unit));
        longest.is_some_and(|hit| is_unit(hit.word))
    }

    /// 八五折 and 85折 are both 8.5折.
    fn discount(&self, at: usize) -> Option<Term<'a>> {
        let (value, end) = numeral::spelled(self.text, at).filter(|&(_, end)| end == at + 2)?;
        let unit = Unit::Quantity(end..self.eat(end, "折")?);
        (value % 10 > 0).then(|| Term { number: Numeral::exact(f64::from(value) / 10.0, end + 1), unit })
    }

    /// A last digit whose unit goes without saying, as in 三块五 and 38度5.
    fn bare_digit(&self, at: usize) -> Option<f64> {
        let (c, next) = (self.char(at), self.char(at + 1));
        let opens_more = numeral::place(next).is_some()
            || self.unit_at(at + 1)
            || self.eat(at + 1, "点号月楼.:").is_some()
            || next.is_ascii_alphanumeric()
            || self.word_across(at + 1).is_some_and(|word| word.range.start == at);
        let doubtful = c == '两' || (c == '一' && is_han(next));
        numeral::digit(c).filter(|_| !opens_more && !doubtful).map(f64::from)
    }

    fn money(&self, start: usize, number: Numeral, at: usize) -> Option<Term<'a>> {
        let Some((currency, end)) = self.look_up(at, &self.words.currency) else {
            return self.coins(start, number, at);
        };
        let mut term = Term::new(number, end, Unit::Money(currency));
        self.small_change(&mut term);
        if self.char(at) == '块' && term.number.end == at + 1 && self.means_pieces(start, number, end) {
            return None;
        }
        if self.char(term.number.end) == '多' && self.char(term.number.end + 1) != '少' && number.low < 100.0 {
            term.number =
                Numeral { end: term.number.end + 1, high: term.number.high + 1.0, rough: true, ..term.number };
        }
        if let Some((currency, end)) = self.look_up(term.number.end, &self.words.currency) {
            let named = end > term.number.end + 1 && term.unit == Unit::Money(YUAN);
            term = if named { Term::new(term.number, end, Unit::Money(currency)) } else { term };
        }
        let end = self.skip(term.number.end, "钱整");
        term.number.end = if self.char(end - 1) == '整' && self.splits_word(end) { end - 1 } else { end };
        Some(term)
    }

    /// 五毛, 三分钱. 三角 and 五分 need the 钱.
    fn coins(&self, start: usize, number: Numeral, at: usize) -> Option<Term<'a>> {
        let (&worth, end) = self.look_up(at, &self.words.coin)?;
        let plain = self.char(at) == '毛' || (self.char(at) == '角' && self.char(start).is_ascii());
        let mut term = Term::new(number, self.skip(end, "钱"), Unit::Money(YUAN)).times(worth);
        if let Some(digit) = self.bare_digit(end).filter(|_| plain) {
            term.add(digit / 100.0, end + 1);
        }
        ((plain || term.number.end > end) && number.high < 10.0).then_some(term)
    }

    /// The 5角2分 of 86元5角2分.
    fn small_change(&self, term: &mut Term) {
        let mut place = 0.1;
        while place > 0.005 {
            let at = self.skip(term.number.end, "零又");
            let Some((count, end)) = numeral::small(self.text, at) else { return };
            match self
                .look_up(end, &self.words.coin)
                .filter(|_| self.word(end, self.words.duration_unit.class).is_none())
            {
                Some((&worth, end)) if worth <= place => {
                    term.add(f64::from(count) * worth, end);
                    place = worth / 10.0;
                }
                _ => {
                    let place = if at > term.number.end { 0.01 } else { place };
                    if let Some(digit) = self.bare_digit(at).filter(|_| term.number.high < 1000.0) {
                        term.add(digit * place, at + 1);
                    }
                    return;
                }
            }
        }
    }

    /// Whether a bare 块 counts pieces: 两块蛋糕, 切三块.
    fn means_pieces(&self, start: usize, number: Numeral, end: usize) -> bool {
        if number.high >= 10.0
            || self.hint(start) == Some(Hint::Money)
            || self.word(end, self.words.money_lead).is_some()
        {
            return number.low == 0.5;
        }
        let verb_end = start - usize::from(self.text.char_before(start) == '了');
        let cut = self.ending(verb_end, self.words.piece_verb).is_some();
        cut || self.noun_at(end) || matches!(self.char(start), '一' | '半') && number.high <= 1.0
    }

    /// A length of time in one unit or several: 三天, 一年零两个月, 1小时20分.
    pub fn duration(&self, number: Numeral, at: usize) -> Option<Term<'a>> {
        let seconds_follow = |end| numeral::small(self.text, end).is_some_and(|(_, end)| self.char(end) == '秒');
        let mut term = match self.eat(at, "分") {
            Some(end) if self.char(end) == '半' => {
                let mut term = Term::new(number, end, Unit::Duration(MINUTE));
                term.add(0.5, self.skip(end + 1, "钟"));
                term.times(MINUTE)
            }
            Some(end) if seconds_follow(end) => Term::new(number, end, Unit::Duration(MINUTE)).times(MINUTE),
            _ => self.simple_duration(number, at)?,
        };
        while let Unit::Duration(grain) = term.unit {
            let at = self.skip(term.number.end, "又零余");
            let joined = at > term.number.end || term.number.rough;
            let Some(count) = Numeral::read(self.text, at, self.text.len()) else { break };
            let clipped = match self.char(count.end) {
                '分' if grain == HOUR => Some(MINUTE),
                '时' if grain == DAY => Some(HOUR),
                _ => None,
            };
            let clipped = clipped.map(|unit| Term::new(count, count.end + 1, Unit::Duration(unit)).times(unit));
            let Some(next) = self.simple_duration(count, count.end).or(clipped) else { break };
            // 一天三小时 is a rate.
            let rate = term.number.low == grain && (DAY..=MONTH).contains(&grain);
            if !joined && (rate || next.number.high >= grain) {
                break;
            }
            let whole = term.number.low;
            term = next;
            term.add(whole, term.number.end);
        }
        Some(term)
    }

    fn simple_duration(&self, mut number: Numeral, at: usize) -> Option<Term<'a>> {
        let counted = self.eat(at, "个");
        let unit_at = counted.map_or(at, |at| self.half_or_more(&mut number, at));
        let (&seconds, end) = self.look_up(unit_at, &self.words.duration_unit)?;
        let colloquial = self.eat(at.wrapping_sub(1), "俩仨半").is_some();
        let is_month_name = seconds == MONTH && counted.is_none() && !colloquial;
        // 天 and 年 take no 个, and 一个周一 is a day.
        let other_word =
            counted.is_some() && (self.eat(unit_at, "天日年秒").is_some() || self.weekday_name(unit_at).is_some());
        if is_month_name || other_word || self.word(unit_at, self.words.not_unit) > Some(end) {
            return None;
        }
        let end = if counted.is_none() { self.half_or_more(&mut number, end) } else { end };
        Some(Term::new(number, end, Unit::Duration(seconds)).times(seconds))
    }

    /// Takes the 半 of 两年半 or the 多 of 三斤多, unless it opens the next word.
    fn half_or_more(&self, number: &mut Numeral, at: usize) -> usize {
        let opens_word = || self.word_across(at + 1).is_some_and(|word| word.range.start == at && word.tag != 'm');
        match self.char(at) {
            '半' if self.text.char_before(at) == '个' || !(self.unit_at(at + 1) || opens_word()) => {
                (number.low, number.high) = (number.low + 0.5, number.high + 0.5);
            }
            '多' if self.text.char_before(at) == '个' || self.more_than(at) => {
                (number.high, number.rough) = (number.high + number.high.min(1.0), true);
            }
            _ => return at,
        }
        at + 1
    }

    /// 一年多了 has it; 一天多少钱 and 每天多喝水 do not.
    fn more_than(&self, at: usize) -> bool {
        let next = self.char(at + 1);
        !is_han(next) || numeral::opens(next) || self.word(at + 1, self.words.more_close).is_some()
    }

    fn quantity(&self, start: usize, mut number: Numeral, at: usize) -> Option<Term<'a>> {
        let counter = self.word(at, self.words.counter);
        let measure = self.word(at, self.words.measure_unit);
        let end = counter.max(measure)?;
        let unit = Unit::Quantity(at..end);
        if counter > measure {
            // 七点三个人 has a time in it, and 一块去 no piece.
            let clock = self.text.chars()[start..at].contains(&'点');
            let together = self.text.folded(start..end) == "一块" && !self.noun_at(end);
            let end = if self.char(end) == '半' { self.half_or_more(&mut number, end) } else { end };
            return (!clock && !together && self.char(start) != '零')
                .then(|| Term::new(number, self.rest_of_layout(end), unit));
        }
        // 5G is a network, and 5g a weight.
        if self.text.said(at..end) == "G" && (2.0..=6.0).contains(&number.low) {
            return None;
        }
        let after = self.half_or_more(&mut number, end);
        let mut term = Term::new(number, after, unit);
        if after == end && self.eat(at, "米度m").is_some() && number.low.fract() == 0.0 && number.low < 50.0 {
            let height = numeral::spelled(self.text, end).filter(|&(_, last)| last == end + 2 && number.low <= 2.0);
            if let Some((centimetres, end)) = height {
                term.add(f64::from(centimetres) / 100.0, end);
            } else if let Some(digit) = self.bare_digit(end) {
                term.add(digit / 10.0, end + 1);
            }
        }
        Some(term)
    }

    /// 两室一厅一卫 is one thing, counted by its bedrooms.
    fn rest_of_layout(&self, end: usize) -> usize {
        if self.ending(end, self.words.bedroom).is_none() {
            return end;
        }
        let room = |at| numeral::digit(self.char(at)).is_some() && self.word(at + 1, self.words.other_room).is_some();
        end + 2 * (0..3).take_while(|index| room(end + 2 * index)).count()
    }
}
