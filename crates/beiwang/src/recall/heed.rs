//! What advice must take into account, though the question never names it: gout for seafood, a cat for lilies.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::Question;
use super::passage::Passage;
use super::question::{Kind, Match, such};
use crate::state::Standing;
use crate::{Analyzer, Fact};

/// Each is only likely to matter, so a few are enough.
const MOST: usize = 3;
/// As in 我家宝宝.
const SUBJECT_CHARS: usize = 4;

/// The places of the passages to heed, given the signs that each has. Those with more come first, then what lasts,
/// and then the newest.
pub(super) fn places(
    question: &Question,
    passages: &[Passage],
    matches: &[Match],
    analyzer: &Analyzer,
) -> SmallVec<[usize; 8]> {
    let Some(asked) = question.cue.query.parts.first().filter(|_| question.cautions != 0) else {
        return SmallVec::new();
    };
    let person_in = |text| analyzer.person_in(text).filter(|who| !analyzer.is_an_outsider(who));
    // In 朋友约我吃海鲜 it is the user who eats.
    let advised = person_in(&asked.folded).filter(|who| !analyzer.is_an_acquaintance(who));
    let is_heeded = |who: &str| {
        let themes = analyzer.themes().of(who);
        question.cautions & such(&question.signs, |it| matches!(it.kind, Kind::Theme(theme) if themes.contains(&theme)))
            != 0
    };
    let bears_on_it = |&place: &usize| {
        let passage = &passages[place];
        let denies_an_illness = |fact: &Fact| fact.negated && fact.traits.sensitive.is_some();
        matches[place] & question.cautions != 0
            && passage.standing == Standing::Live
            && !passage.facts.iter().any(|(entry, _)| denies_an_illness(&entry.fact) && passage.facts.len() == 1)
            && person_in(opening(&passage.folded))
                .map_or(advised.is_none(), |who| Some(who) == advised || is_heeded(who))
    };
    let mut places: SmallVec<[usize; 8]> = (0..passages.len()).rev().filter(bears_on_it).collect();
    let lasts = |place: usize| passages[place].facts.iter().any(|(entry, _)| entry.fact.traits.lasting);
    places.sort_by_key(|&place| (Reverse(matches[place].count_ones()), !lasts(place)));
    places.truncate(MOST);
    places
}

/// Where a sentence names whom it is about. 我借给朋友三万 is about the user.
fn opening(text: &str) -> &str {
    text.char_indices().nth(SUBJECT_CHARS).map_or(text, |(end, _)| &text[..end])
}
