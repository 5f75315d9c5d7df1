//! Addresses down to the door. The street goes with the number; the city and the district stay.

use once_cell::sync::Lazy;
use regex::Regex;

use super::Find;
use super::detector::Detector;
use super::digits::digit;
use crate::PiiKind;
use crate::text::is_han;

const LONGEST_NUMBER: usize = 8;
const MOST_PARTS: usize = 8;
/// The longest name of a street or an estate, and how much is taken when its start is unclear.
const LONGEST_NAME: usize = 10;
const USUAL_NAME: usize = 2;
const MOST_LATIN_WORDS: usize = 3;
const LONGEST_WORD: usize = 16;

fn in_number(c: char) -> bool {
    c.is_ascii_alphanumeric() || digit(c).is_some() || matches!(c, '十' | '百' | '甲' | '乙' | '丙' | '-')
}

/// What a chain such as 88号3幢2单元501室 has in it.
#[derive(Default)]
struct Chain {
    end: usize,
    number: bool,
    building: bool,
    entrance: bool,
    floor: bool,
    room: bool,
    /// Whether it could count things instead: 一栋三层.
    counts: bool,
}

impl Detector<'_> {
    pub(super) fn addresses(&self, finds: &mut Vec<Find>) {
        let mut read = 0;
        for part in self.hits.of(self.is.address_part) {
            if part.start <= read {
                continue;
            }
            let number_end = self.skip_back(part.start, 1, |c| c == ' ');
            let start = self.skip_back(number_end, LONGEST_NUMBER.min(number_end - read), in_number);
            if start == number_end {
                continue;
            }
            let chain = self.chain(start);
            let name_end = self.skip_back(start, 1, |c| c == ' ');
            let street = self.hits.ending(name_end, self.is.address_street);
            let estate = self.hits.ending(name_end, self.is.address_estate);
            let on_street = street.is_some() && (chain.number || chain.building && !chain.counts);
            let on_estate = estate.is_some() && (chain.room || chain.building && !chain.counts);
            let by_itself = chain.building && (chain.entrance || chain.room || chain.number)
                || chain.room && (chain.entrance || chain.floor || chain.number && self.hits.any(self.is.door_cue));
            if on_street || on_estate || by_itself {
                let named = street.or(estate).map(|ending| self.name_start(ending.start));
                let start =
                    named.or_else(|| self.name_after_lead(name_end).filter(|&at| at + 1 < name_end)).unwrap_or(start);
                let range = self.with_street_number(start).max(read)..self.with_building(chain.end);
                read = range.end;
                finds.push(Find { range, kind: PiiKind::Address });
            }
        }
    }

    fn chain(&self, start: usize) -> Chain {
        let mut chain = Chain { end: start, counts: self.text.char_at(start) == '一', ..Chain::default() };
        for index in 0..MOST_PARTS {
            let at = chain.end
                + usize::from(index > 0 && matches!(self.text.char_at(chain.end), ' ' | ',' | '-' | '之' | '附'));
            let len = self.text.chars().iter().skip(at).take(LONGEST_NUMBER + 1).take_while(|&&c| in_number(c)).count();
            let mut digits = self.skip(at, |c| c.is_ascii_digit() || c == '-').min(at + len);
            let word = self.past_space(at + len);
            if len == 0 || len > LONGEST_NUMBER {
                break;
            }
            let part = self.hits.longest(word, self.is.address_part);
            let Some(part) = part.filter(|_| self.hits.longest(word, self.is.not_door).is_none()) else {
                // A flat's number often goes without its 室.
                digits = if digits == at { at + len } else { digits };
                let dictated_digits = self.text.chars()[at..digits].iter().filter(|&&c| digit(c).is_some()).count();
                if index > 0
                    && (3..=6).contains(&dictated_digits)
                    && !self.has_unit(digits)
                    && !self.is_public_room(digits)
                {
                    (chain.end, chain.room) = (digits, true);
                }
                break;
            };
            match part.word.value(self.is.address_part) {
                Some("building") => chain.building = true,
                Some("entrance") if len >= 3 => chain.room = true,
                Some("entrance") => chain.entrance |= part.word.len > 1,
                Some("number") => chain.number = true,
                Some("room") if len >= 3 || chain.floor && self.text.char_at(at).is_ascii_lowercase() => {
                    chain.room = true
                }
                // In 12栋1602楼上 the 楼 opens the next word.
                Some("floor") if len >= 3 && chain.building => chain.room = true,
                Some("room") if !chain.building => break,
                _ => chain.floor = true,
            }
            chain.end = part.end;
        }
        chain
    }

    /// Takes in the 弥敦道520号 before the name of a building that starts at `at`.
    fn with_street_number(&self, at: usize) -> usize {
        let number = self.skip_back(at, LONGEST_NUMBER, |c| c.is_ascii_digit() || c == ' ');
        let on_street =
            self.text.char_at(at) == '号' && self.has_digit(number..at) && is_han(self.text.char_before(number));
        if on_street { self.name_start(number - 1) } else { at }
    }

    /// Takes in the 奥克斯大厦18楼 after a street number that ends at `end`.
    fn with_building(&self, end: usize) -> usize {
        let name = self.text.chars()[end..].iter().take(LONGEST_NAME).take_while(|&&c| is_han(c)).count();
        let named = |&at: &usize| self.hits.ending(at, self.is.address_estate).is_some();
        let inside = (end + 1..=end + name)
            .filter(named)
            .map(|at| self.past_space(at))
            .map(|at| (at, self.chain(at).end))
            .find(|(at, end)| end > at);
        inside.map_or(end, |(_, end)| end)
    }

    /// 302会议室 is nobody's home.
    fn is_public_room(&self, number_end: usize) -> bool {
        self.hits.longest(number_end, self.is.label_noun).is_some_and(|noun| noun.word.text.ends_with('室'))
    }

    /// Where the name starts whose ending, such as 路 or 小区, starts at `ending`.
    fn name_start(&self, ending: usize) -> usize {
        let earliest = self.skip_back(ending, LONGEST_NAME, is_han);
        let unclear = if ending - earliest < LONGEST_NAME { earliest } else { ending - USUAL_NAME };
        self.name_after_lead(ending).unwrap_or(unclear)
    }

    /// The same, if a word such as 住 or a district shows where.
    fn name_after_lead(&self, ending: usize) -> Option<usize> {
        let is = self.is;
        let starts = |&at: &usize| {
            let leads = |class| self.hits.ending(at, class).is_some();
            leads(is.address_lead) || at + 1 < ending && (leads(is.region_suffix) || leads(is.region))
        };
        (self.skip_back(ending, LONGEST_NAME, |c| is_han(c) || c.is_ascii_alphanumeric())..=ending).rev().find(starts)
    }

    /// An address in English that starts at `at`: Room 1204, 88 Nathan Road.
    pub(super) fn latin_address(&self, at: usize) -> Option<Find> {
        self.hits.any(self.is.latin_street).then_some(())?;
        let word = |at: usize| {
            at + self.text.chars()[at..].iter().take(LONGEST_WORD).take_while(|c| c.is_ascii_alphanumeric()).count()
        };
        let gap = |at: usize| {
            at + self.text.chars()[at..].iter().take(2).take_while(|c| matches!(c, ' ' | ',' | '.')).count()
        };
        let number = |at: usize| self.text.char_at(at).is_ascii_digit().then(|| word(at));
        let door = |at: usize| number(gap(self.hits.longest(at, self.is.latin_door)?.end));
        let mut end = door(at).map(|end| number(gap(end)).unwrap_or(end)).or_else(|| number(at))?;
        for words in 0..=MOST_LATIN_WORDS {
            let next = gap(end);
            // Capitals tell 5 Park Drive from 5 miles down the road.
            let capital = word(next) > next && self.text.said(next..next + 1).starts_with(|c: char| !c.is_lowercase());
            if let Some(street) = self.hits.longest(next, self.is.latin_street).filter(|_| words > 0) {
                return Some(Find { range: at..door(gap(street.end)).unwrap_or(street.end), kind: PiiKind::Address });
            }
            end = capital.then(|| word(next))?;
        }
        None
    }

    /// A door given in bare numbers that start at `at`: 阳光小区3-2-501, 门牌号302.
    pub(super) fn numbered_door(&self, at: usize) -> Option<Find> {
        let name_end = self.skip_back(at, 1, |c| c == ' ');
        let estate = [self.is.address_estate, self.is.address_street]
            .into_iter()
            .find_map(|class| self.hits.ending(name_end, class));
        let labelled = self.hits.any(self.is.identifier_label) && self.labelled_kind(at) == Some(PiiKind::Address);
        // Building, entrance and flat are known by their form. A flat is its floor and then 01 to 09, which no year is.
        static THREE_PARTS: Lazy<Regex> = Lazy::new(|| {
            Regex::new("^[0-9a-z][0-9]?-[0-9a-z]-[0-9]+0[0-9](?:[^0-9]|$)").expect("the pattern is valid")
        });
        static FLAT: Lazy<Regex> =
            Lazy::new(|| Regex::new("^[a-z]?[1-9][0-9]?(?:0[1-9]|1[1-8])$").expect("the pattern is valid"));
        let has_a_dash = self.text.char_at(at + 1) == '-' || self.text.char_at(at + 2) == '-';
        let three_parts = || {
            has_a_dash
                && is_han(self.text.char_before(name_end))
                && THREE_PARTS.is_match(self.text.folded(at..self.text.len()))
        };
        // Where a home is spoken of, building and flat are enough: 我住3-1502.
        static TWO_PARTS: Lazy<Regex> = Lazy::new(|| {
            Regex::new("^[1-4]?[0-9](?:[-#][1-9])?[-#][1-3]?[0-9]0[1-9](?:[^0-9a-z-]|$)").expect("the pattern is valid")
        });
        let is_a_home = || self.hits.any(self.is.door_cue) && !matches!(self.text.char_before(at), '-' | '.' | '/');
        let two_parts = || is_a_home() && TWO_PARTS.is_match(self.text.folded(at..self.text.len()));
        if estate.is_none() && !labelled && !three_parts() && !two_parts() {
            return None;
        }
        let end = self.skip(at, |c| c.is_ascii_alphanumeric() || matches!(c, '-' | '#'));
        let code = self.text.folded(at..end);
        let (first, last) = (code.split(['-', '#']).next()?, code.rsplit(['-', '#']).next()?);
        let flat =
            first.len() <= 3 && first.len() < last.len() && (3..=4).contains(&last.len()) && !last.ends_with("00");
        // 万达公寓A1205, but not 创意中心2025 or 单身公寓1500.
        let is_a_year = code.len() == 4 && (code.starts_with("19") || code.starts_with("20"));
        let flat = flat || estate.is_some_and(|it| it.word.len > 1) && FLAT.is_match(code) && !is_a_year;
        let start = estate.map_or(at, |estate| self.name_start(estate.start));
        let numbered = code.ends_with(|c: char| c.is_ascii_digit()) && !self.has_unit(end);
        (numbered && (labelled || flat)).then_some(Find { range: start..end, kind: PiiKind::Address })
    }
}
