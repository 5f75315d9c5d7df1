//! Long numbers that clearly read as an amount, a quantity, a date or a lettered reference.

use std::iter::successors;

use super::detector::{Detector, FEWEST_DIGITS};
use super::digits::{Group, Joint, spell};
use super::number::{count, extent};
use super::shape;

/// Past this many digits, only a round number is believed to be an amount.
const LONGEST_AMOUNT: usize = 10;
/// How many words such as 已经, 涨 and 到 may part an amount from its name.
const MOST_LINKS: usize = 3;

impl Detector<'_> {
    /// Whether `run`, which has no label and no identifier's form, is something else.
    pub(super) fn is_excused(&self, run: &[Group], digits: &str) -> bool {
        let range = extent(run);
        let short_groups = run.iter().all(|group| group.len() < FEWEST_DIGITS);
        let priced = self.hits.ending(self.skip_back(range.start, 1, |c| c == ' '), self.is.currency_sign).is_some();
        let before_hyphen = self.skip_back(range.start, 1, |c| c == '-');
        if self.text.char_before(before_hyphen).is_ascii_lowercase() && !priced {
            let hyphenated = !self.text.chars()[range].contains(&' ');
            return short_groups && hyphenated && digits.len() < shape::LONGEST;
        }
        let measured = priced || self.has_unit(range.end) || self.is_announced(run, digits);
        match run {
            [group] if group.spoken => shape::is_date(digits) || "123456789".starts_with(digits),
            [group] => self.is_amount(group, digits, measured) || self.is_compact_date(group, digits),
            _ if self.is_list(run) || self.is_product(run) => true,
            [a, b] if self.is_standard(a, b) || self.is_coupon(a, b) => true,
            [_, _] if run.iter().all(|group| shape::is_date(&self.spelt(group))) => true,
            [year, month] if year.len() == 4 && month.len() == 2 && shape::is_date(&format!("{digits}01")) => true,
            _ => {
                let plain = |group: &Group| !self.spelt(group).starts_with('0');
                let thousands = run[0].len() <= 3 && run[1..].iter().all(|group| group.len() == 3);
                let range = run.len() == 2 && run.iter().all(|group| group.len() < LONGEST_AMOUNT);
                measured && plain(&run[0]) && (range || digits.len() <= LONGEST_AMOUNT && (thousands || short_groups))
            }
        }
    }

    /// Whether a word such as 预算 or 左右 makes an amount of a number with no unit.
    fn is_announced(&self, run: &[Group], digits: &str) -> bool {
        let (is, range) = (self.is, extent(run));
        let leads = |at| [is.money_lead, is.measure_lead, is.bound_before].iter().any(|&c| self.label(at, c).is_some());
        let link =
            |&at: &usize| Some(self.hits.ending(at, is.value_link).filter(|link| !link.word.is(is.payee_lead))?.start);
        let bounded = self.hits.longest(range.end, is.bound_after).is_some();
        let modest = run.len() > 1 || digits.len() < LONGEST_AMOUNT - 1 || shape::is_round(digits, 4);
        modest && (bounded || successors(Some(range.start), link).take(MOST_LINKS + 1).any(leads))
    }

    fn spelt(&self, group: &Group) -> String {
        spell(self.text, std::slice::from_ref(group))
    }

    fn is_amount(&self, group: &Group, digits: &str, measured: bool) -> bool {
        let end = group.range.end;
        if self.continues_number(group) {
            return self.text.char_before(group.range.start) == '.';
        }
        let cents =
            self.text.char_at(end) == '.' && (2..=3).contains(&(self.skip(end + 1, |c| c.is_ascii_digit()) - end));
        let believable = digits.len() <= LONGEST_AMOUNT && !digits.starts_with('0') || shape::is_round(digits, 4);
        // 188000 is a sum, unless a code is being spoken of.
        let is_in_thousands = || {
            let speaks_of_a_code =
                self.asked.wanted != 0 || self.hits.any_of(&self.redactor.labels) || self.hits.any(self.is.lock_label);
            digits.len() <= FEWEST_DIGITS + 1 && shape::is_round(digits, 3) && !speaks_of_a_code
        };
        let bare = !self.text.char_at(end).is_ascii_lowercase();
        believable && (measured || cents || bare && (shape::is_round(digits, 2) || is_in_thousands()))
    }

    fn is_compact_date(&self, group: &Group, digits: &str) -> bool {
        let month =
            || shape::is_date(&format!("{digits}01")) && self.label(group.range.start, self.is.date_label).is_some();
        shape::is_date(digits) || month()
    }

    /// GB/T 19001-2016.
    fn is_standard(&self, number: &Group, year: &Group) -> bool {
        let lettered = self.text.char_before(number.range.start.saturating_sub(1)).is_ascii_lowercase();
        let dated = self.text.char_before(year.range.start) == '-' && shape::is_year(&self.spelt(year));
        lettered && dated && number.len() < FEWEST_DIGITS
    }

    /// 3000-150, a price and what comes off it.
    fn is_coupon(&self, price: &Group, off: &Group) -> bool {
        let small = off.len() < price.len() && price.len() <= 4 && shape::is_round(&self.spelt(off), 2);
        small && self.text.char_before(off.range.start) == '-' && self.spelt(off).ends_with('0')
    }

    /// 1920*1080.
    fn is_product(&self, run: &[Group]) -> bool {
        let factor = |pair: &[Group]| self.text.folded(pair[0].range.end..pair[1].range.start).trim() == "*";
        run.windows(2).all(factor) && run.iter().all(|group| group.len() < FEWEST_DIGITS)
    }

    /// Whether `run` is a range or a list of round numbers: 15000-200000, 100 200 500.
    pub(super) fn is_round_list(&self, run: &[Group]) -> bool {
        let round = |group: &Group| {
            let digits = self.spelt(group);
            digits.ends_with('0') && shape::is_round(&digits, if run.len() == 2 { 3 } else { 2 })
        };
        let in_card_blocks = run.len() > 3 && shape::kind(&spell(self.text, run)).is_some();
        let in_phone_blocks = matches!(run, [a, b, c] if (a.len(), b.len(), c.len()) == (3, 4, 4));
        let rising = run.windows(2).all(|pair| pair[0].len() <= pair[1].len());
        let believable = run.iter().all(|group| group.len() < LONGEST_AMOUNT - 2);
        run.len() > 1 && run.iter().all(round) && believable && rising && !in_card_blocks && !in_phone_blocks
    }

    /// Whether `run` is round numbers, or numbers that climb in small steps: 38 39 40, 2024-2025.
    pub(super) fn is_list(&self, run: &[Group]) -> bool {
        let value = |group: &Group| self.spelt(group).parse::<u32>().ok().filter(|_| group.len() <= 4);
        let climbs =
            |pair: &[Group]| matches!((value(&pair[0]), value(&pair[1])), (Some(a), Some(b)) if a < b && b - a <= 10);
        run.len() > 1 && run.windows(2).all(climbs) || self.is_round_list(run)
    }

    /// How many of `groups` spell a date with marks in it, such as 2027-01-08.
    pub(super) fn written_date(&self, groups: &[Group]) -> Option<usize> {
        let [a, b, c, rest @ ..] = groups else { return None };
        let (mark, second_mark) = (self.text.char_at(a.range.end), self.text.char_at(b.range.end));
        let one_mark = b.range.start == a.range.end + 1 && c.range.start == b.range.end + 1 && mark == second_mark;
        if !one_mark || !matches!(mark, '-' | '.' | '/' | ' ') || count(&groups[..3]) > 8 {
            return None;
        }
        // Inside a longer number, the same digits are a birth date or chance.
        let inside = |joined: &Group, gap: usize| joined.joint == Joint::Tight && self.text.char_at(gap) == mark;
        let goes_on = rest.first().is_some_and(|next| inside(next, c.range.end) && !self.starts_date(rest));
        let comes_from = mark == ' ' && inside(a, a.range.start.wrapping_sub(1));
        let is_date = |year, month, day| {
            shape::is_date(&format!("{}{:0>2}{:0>2}", self.spelt(year), self.spelt(month), self.spelt(day)))
        };
        let real = a.len() == 4 && is_date(a, b, c) || c.len() == 4 && (is_date(c, a, b) || is_date(c, b, a));
        (real && !goes_on && !comes_from && self.labelled_kind(a.range.start).is_none()).then_some(3)
    }

    fn starts_date(&self, groups: &[Group]) -> bool {
        matches!(groups, [year, month, _, ..] if year.len() == 4 && shape::is_year(&self.spelt(year)) && month.len() <= 2)
    }
}
