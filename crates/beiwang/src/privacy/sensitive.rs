//! Tells which sensitive kind of PIPL article 28 some words are of, from the message's one scan.

use std::ops::Range;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use crate::lexicon::{Hit, Hits, Lexicon, classes};
use crate::model::Sensitivity;
use crate::text::{Text, is_alphanumeric, numeral};
use crate::{ErrorKind, Result};

/// Children are protected until this age.
const AGE_OF_CONSENT: f64 = 14.0;
/// Nobody born earlier is a child. Words are read without a clock, so this errs on the side of care.
const FIRST_BIRTH_YEAR: f64 = 2012.0;
/// How many characters may part the two halves of 膝盖有点疼 or 欠了朋友三万.
const PAIR_GAP: usize = 6;
const LONGEST_NUMERAL: usize = 5;

classes! {
    struct Classes { sensitive, not_sensitive, sensitive_head, sensitive_tail, age_unit, age_past, age_of_other, infant, birth, own_age_lead, region }
}

/// What a word shows.
#[derive(Clone, Copy, Debug)]
enum Sign {
    Alone(Sensitivity),
    /// The same, when a tail of that kind follows.
    Head(Sensitivity),
    /// The unit of an age.
    Age,
    /// What comes before an age that has no unit.
    AgeLead,
    /// Nothing, and neither do the words inside it: 病毒 in 电脑病毒.
    Harmless,
}

#[derive(Debug)]
pub(crate) struct Signs {
    is: Classes,
    /// By word id.
    signs: Vec<Option<Sign>>,
    tails: Vec<Option<Sensitivity>>,
}

impl Signs {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let is = Classes::load(lexicon)?;
        // The terms of a sensitive slot are sensitive, whichever pack lists them.
        let slots = lexicon.slots().iter().filter_map(|(_, slot, _)| Some((slot.sensitive?, &slot.terms.0)));
        let terms: Vec<_> = slots
            .flat_map(|(kind, terms)| terms.iter().filter_map(move |(name, _)| Some((lexicon.class(name)?, kind))))
            .collect();
        let (body_part, ache) = (lexicon.class("body_part"), lexicon.class("ache"));
        let (mut signs, mut tails) = (Vec::new(), Vec::new());
        for word in lexicon.words() {
            let listed = |class| word.value(class).map(kind_named).transpose();
            let medical = |class: Option<_>| class.filter(|&class| word.is(class)).map(|_| Sensitivity::Health);
            // One character, such as 炎 or 吐, is as often part of another word.
            let term = terms.iter().find(|(class, _)| word.is(*class) && word.len > 1).map(|&(_, kind)| kind);
            let alone = listed(is.sensitive)?.or(term).map(Sign::Alone);
            let head = listed(is.sensitive_head)?.or(medical(body_part)).map(Sign::Head);
            let harmless = word.is(is.not_sensitive).then_some(Sign::Harmless);
            let age = word.is(is.age_unit).then_some(Sign::Age).or(word.is(is.own_age_lead).then_some(Sign::AgeLead));
            signs.push(harmless.or(age).or(alone).or(head));
            let place = word.is(is.region).then_some(Sensitivity::Movement);
            tails.push(listed(is.sensitive_tail)?.or(medical(ache)).or(place));
        }
        Ok(Self { is, signs, tails })
    }

    /// Whether any words of the message could be sensitive, however they were put together.
    pub fn may_show(&self, hits: &Hits) -> bool {
        hits.all().iter().any(|hit| self.signs[hit.word.id].is_some())
    }

    /// The kind of the first sensitive words within `range`. A child's illness counts as health.
    pub fn find(&self, text: &Text, hits: &Hits, range: Range<usize>) -> Option<Sensitivity> {
        let (mut found, mut harmless) = (None, 0);
        for hit in hits.within(range.clone()).iter().filter(|hit| hit.end <= range.end) {
            match self.signs[hit.word.id] {
                Some(Sign::Harmless) => harmless = harmless.max(hit.end),
                _ if hit.start < harmless && hit.end <= harmless => {}
                Some(Sign::Alone(kind)) if kind != Sensitivity::Minor => return Some(kind),
                Some(Sign::Head(kind)) if self.has_tail(text, hits, hit, range.end, kind) => return Some(kind),
                Some(Sign::Alone(kind)) => found = Some(kind),
                Some(Sign::Age) if found.is_none() && self.is_a_childs_age(text, hits, hit, &range) => {
                    found = Some(Sensitivity::Minor);
                }
                Some(Sign::AgeLead) if is_a_bare_childs_age(text, hit.end) => found = Some(Sensitivity::Minor),
                _ => {}
            }
        }
        found
    }

    fn has_tail(&self, text: &Text, hits: &Hits, head: &Hit, limit: usize, kind: Sensitivity) -> bool {
        let gap = (head.end..limit).take(PAIR_GAP + 1).take_while(|&at| is_alphanumeric(text.char_at(at))).count();
        let is_harmless = |hit: &Hit| hits.longest(hit.start, self.is.not_sensitive).is_some();
        let near = hits.within(head.end..head.end + gap);
        near.iter().any(|hit| self.tails[hit.word.id] == Some(kind) && !is_harmless(hit))
    }

    /// 今年12岁 and 宝宝八个月, but not 七岁那年 or 猫三岁.
    fn is_a_childs_age(&self, text: &Text, hits: &Hits, unit: &Hit, range: &Range<usize>) -> bool {
        let near = unit.start.saturating_sub(2 * PAIR_GAP).max(range.start)..(unit.end + PAIR_GAP).min(range.end);
        let mentions = |class| hits.within(near.clone()).iter().any(|hit| hit.word.is(class));
        let Some(count) = number_before(text, unit.start) else { return false };
        let is_young = match unit.word.value(self.is.age_unit) {
            Some("years") => count < AGE_OF_CONSENT,
            Some("born") => (count >= FIRST_BIRTH_YEAR || (12.0..40.0).contains(&count)) && mentions(self.is.birth),
            _ => mentions(self.is.infant),
        };
        is_young && hits.longest(unit.end, self.is.age_past).is_none() && !mentions(self.is.age_of_other)
    }
}

fn is_a_bare_childs_age(text: &Text, at: usize) -> bool {
    numeral::small(text, at).is_some_and(|(age, end)| {
        let next = text.char_at(end + usize::from(text.char_at(end) == '了'));
        f64::from(age) < AGE_OF_CONSENT && !next.is_alphanumeric() && next != '.'
    })
}

fn kind_named(name: &str) -> Result<Sensitivity> {
    Sensitivity::deserialize(IntoDeserializer::<Error>::into_deserializer(name))
        .map_err(|cause| crate::Error::new(ErrorKind::InvalidPack, format!("a class of sensitive words: {cause}")))
}

/// The least value of the number that ends at `end`, or a space before it.
fn number_before(text: &Text, end: usize) -> Option<f64> {
    let end = end - usize::from(text.char_before(end) == ' ');
    let starts = end.saturating_sub(LONGEST_NUMERAL)..end;
    starts
        .filter_map(|start| numeral::Numeral::read(text, start, end))
        .find(|number| number.end == end)
        .map(|number| number.low)
}
