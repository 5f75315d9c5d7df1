//! The word classes that values are read with, and the meanings that packs give their words.

use std::ops::Deref;

use foldhash::HashMap;

use super::time::{Cycle, Feast, Side};
use crate::lexicon::{Class, Lexicon, Word, classes};
use crate::{Error, ErrorKind, Result, Str};

classes! {
    pub(super) struct Classes {
        blurs_start, blurs_end, not_a_word, not_value, not_unit, weak_unit, label_lead, label_noun, counter, measure_unit, minus_sign,
        range_close, bound_denial, bound_adverb, money_lead, measure_lead, value_link, piece_verb, money_close, surname, surname_noun, surname_verb, given_name, feast_or_thing, feast_lead,
        coupon_verb, more_close, degree_unit, bedroom, other_room,
        century, decade, from_the_end, that_day, time_joiner, door_lead, amount_close, not_at_all,
        workday, yearly_cue, revision_cue, next_day_lead, undated_lead, age_lead, weekend, not_weekday, tally_unit, lunar_lead, year_event, point_noun, point_lead,
        time_from, time_until, time_ahead, time_about, from_now_lead, not_done, missed, reserving, appointing, sooner, past_cue, future_cue, habit_cue, trait_cue, morning_cue, evening_cue,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Least,
    Most,
    About,
}

/// A class whose words each stand for a `T`.
#[derive(Debug)]
pub(super) struct Table<T> {
    pub class: Class,
    meanings: HashMap<usize, T>,
}

impl<T> Table<T> {
    fn load(lexicon: &Lexicon, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Self> {
        let class = lexicon.require(name)?;
        let listed = lexicon.words().iter().filter_map(|word| Some((word, word.value(class)?)));
        let meanings = listed.map(|(word, value)| {
            let unknown = || format!("{name}: {} is listed under {value:?}, which means nothing there", word.text);
            Ok((word.id, parse(value).ok_or_else(|| Error::new(ErrorKind::InvalidPack, unknown()))?))
        });
        Ok(Self { class, meanings: meanings.collect::<Result<_>>()? })
    }

    pub fn get(&self, word: &Word) -> Option<&T> {
        self.meanings.get(&word.id)
    }
}

#[derive(Debug)]
pub(super) struct Vocabulary {
    classes: Classes,
    pub currency: Table<Str>,
    pub currency_sign: Table<Str>,
    /// The part of the main unit that a coin is worth.
    pub coin: Table<f64>,
    /// Seconds.
    pub duration_unit: Table<f64>,
    /// The sign that 百分之 stands for.
    pub percent_lead: Table<Str>,
    pub bound_before: Table<Bound>,
    pub bound_after: Table<Bound>,
    pub cycle: Table<Cycle>,
    pub near_day: Table<i8>,
    pub day_pair: Table<i8>,
    pub near_year: Table<i8>,
    /// The first and the last month, day or hour.
    pub year_part: Table<(i8, i8)>,
    pub season: Table<(i8, i8)>,
    pub month_part: Table<(i8, i8)>,
    pub day_part: Table<(i8, i8)>,
    /// How many months into its quarter.
    pub quarter_part: Table<i8>,
    pub lunar_month: Table<i8>,
    pub feast: Table<Feast>,
    pub time_side: Table<Side>,
    /// Which way 过去 and 未来 look.
    pub time_window: Table<i8>,
    /// For each word of the lexicon, whether a value or an idiom can start with it.
    openers: Vec<bool>,
}

impl Deref for Vocabulary {
    type Target = Classes;

    fn deref(&self) -> &Classes {
        &self.classes
    }
}

impl Vocabulary {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let code = |code: &str| (code.len() == 3 && code.bytes().all(|c| c.is_ascii_uppercase())).then(|| code.into());
        let positive = |value: &str| value.parse().ok().filter(|value| (1e-3..1e10).contains(value));
        let integer = |value: &str| value.parse().ok();
        let pair = |limit: i8| {
            move |value: &str| {
                let (first, last) = value.split_once('-')?;
                Some((first.parse().ok()?, last.parse().ok()?)).filter(|&(first, last)| first <= last && last <= limit)
            }
        };
        let bound = |value: &str| match value {
            "least" => Some(Bound::Least),
            "most" => Some(Bound::Most),
            "about" => Some(Bound::About),
            _ => None,
        };
        let mut words = Self {
            classes: Classes::load(lexicon)?,
            currency: Table::load(lexicon, "currency", code)?,
            currency_sign: Table::load(lexicon, "currency_sign", code)?,
            coin: Table::load(lexicon, "coin", positive)?,
            duration_unit: Table::load(lexicon, "duration_unit", positive)?,
            percent_lead: Table::load(lexicon, "percent_lead", |sign| Some(sign.into()))?,
            bound_before: Table::load(lexicon, "bound_before", bound)?,
            bound_after: Table::load(lexicon, "bound_after", bound)?,
            cycle: Table::load(lexicon, "cycle", Cycle::parse)?,
            near_day: Table::load(lexicon, "near_day", integer)?,
            day_pair: Table::load(lexicon, "day_pair", integer)?,
            near_year: Table::load(lexicon, "near_year", integer)?,
            year_part: Table::load(lexicon, "year_part", pair(12))?,
            season: Table::load(lexicon, "season", pair(14))?,
            month_part: Table::load(lexicon, "month_part", pair(31))?,
            day_part: Table::load(lexicon, "day_part", pair(24))?,
            quarter_part: Table::load(lexicon, "quarter_part", integer)?,
            lunar_month: Table::load(lexicon, "lunar_month", integer)?,
            feast: Table::load(lexicon, "feast", Feast::parse)?,
            time_side: Table::load(lexicon, "time_side", Side::parse)?,
            time_window: Table::load(lexicon, "time_window", integer)?,
            openers: Vec::new(),
        };
        let opening = [
            words.not_value,
            words.percent_lead.class,
            words.workday,
            words.weekend,
            words.lunar_lead,
            words.cycle.class,
            words.near_day.class,
            words.day_pair.class,
            words.near_year.class,
            words.year_part.class,
            words.month_part.class,
            words.day_part.class,
            words.lunar_month.class,
            words.feast.class,
        ];
        words.openers = lexicon.words().iter().map(|word| opening.iter().any(|&class| word.is(class))).collect();
        Ok(words)
    }

    pub fn opens(&self, word: &Word) -> bool {
        self.openers[word.id]
    }
}
