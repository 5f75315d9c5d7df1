//! Organisations, read leftwards from their suffix: region, own name, trade, suffix.

use std::ops::Range;

use super::{Reader, is_word, scorer};
use crate::lexicon::Hit;
use crate::parse::token::{Pos, Token};
use crate::text::numeral::han_digit;

const LONGEST: usize = 24;
const LONGEST_OWN_NAME: usize = 5;
/// How much likelier a lone character must be in a name than in a sentence, unless a legal suffix follows.
const NAME_LIKE: f32 = 2.5;
/// A character that costs more than this is not the sentence's verb.
const SELDOM: f32 = 10.5;

/// What a word can be in an organisation's name.
enum Part {
    /// A region or a known organisation, which makes the rest a name: 杭州市第一人民医院.
    Anchor,
    /// A word of trade: 科技.
    Trade,
    /// Characters with no meaning in the sentence: 星, 禾.
    Coined,
    /// Any other content word.
    Plain,
}

impl Reader<'_> {
    /// The organisation whose suffix ends in token `index`.
    pub(super) fn org_ending_with(&self, index: usize) -> Option<Range<usize>> {
        let (is, last) = (self.is, &self.tokens[index]);
        if !(self.hits.any(is.org_suffix) || self.hits.any(is.org_legal_suffix)) || !is_word(last) {
            return None;
        }
        // The dictionary has 大学校长 as one word.
        let title = self.hits.ending(last.end, is.person_title).filter(|title| title.start > last.start + 1);
        let end = title.map_or(last.end, |title| title.start);
        let legal = self.hits.ending(end, is.org_legal_suffix);
        let suffix = legal.or_else(|| self.hits.ending(end, is.org_suffix))?;
        let (mut start, mut anchored, mut own_name, mut coined) = (None, false, 0, 0);
        let before_suffix = self.tokens[..=index].iter().rev().skip_while(|token| token.start >= suffix.start);
        for token in before_suffix.take_while(|token| last.end - token.start <= LONGEST) {
            let len = token.end.min(suffix.start) - token.start;
            match self.part(token, suffix.start, legal.is_some()) {
                Some(Part::Anchor) => (start, anchored) = (Some(token.start), true),
                _ if token.is(is.org_link) => anchored = false,
                _ if anchored => break,
                Some(Part::Trade) if own_name == 0 => {}
                Some(Part::Coined) if own_name + len <= LONGEST_OWN_NAME => {
                    (own_name, coined) = (own_name + len, coined + len);
                    if coined > 1 || legal.is_some() && own_name > 1 {
                        start = Some(token.start);
                    }
                }
                Some(Part::Plain | Part::Trade) if own_name < 2 || coined == 0 && own_name + len <= 4 => {
                    own_name += len;
                    if legal.is_some() && start.is_none() {
                        start = Some(token.start);
                    }
                }
                // Too long for an own name, unless a region shows where it starts.
                Some(_) if legal.is_some() => own_name += len,
                _ if self.opens_district(token, suffix.start) => {}
                _ => break,
            }
        }
        Some(start?..end)
    }

    /// What `token` can be, as far as it lies before the suffix at `limit`.
    fn part(&self, token: &Token, limit: usize, registered: bool) -> Option<Part> {
        let is = self.is;
        if !is_word(token) {
            return None;
        }
        let anchors = [is.region, is.region_or_word, is.province, is.org, is.org_realm];
        let starts = self.hits.at(token.start);
        let anchor = starts.iter().any(|hit| anchors.iter().any(|&class| hit.word.is(class)));
        let word = self.text.folded(token.range());
        // The dictionary may join two of them: 文化传媒.
        let end = token.end.min(limit);
        let reaches =
            |hit: &Hit| hit.end >= end || self.hits.exact(hit.end, end).is_some_and(|word| word.is(is.org_trade));
        let trade = starts.iter().any(|hit| hit.word.is(is.org_trade) && reaches(hit));
        Some(match token.pos {
            _ if anchor || self.is_local_level(token) => Part::Anchor,
            Pos::PlaceTag if token.len() > 2 && self.ends_with_suffix(token.end) => Part::Anchor,
            _ if trade || self.is_ordinal(token, limit) || token.is(is.region_suffix) || token.is(is.org_suffix) => {
                Part::Trade
            }
            _ if self.hits.exact(token.start, end).is_some_and(|word| word.is(is.org_own_name)) => Part::Coined,
            Pos::Pronoun | Pos::Preposition | Pos::Conjunction | Pos::Particle => return None,
            _ if token.len() == 1 => {
                let name_like = scorer::ordinary(word) - scorer::given(self.text.char_at(token.start))
                    >= if registered { 0.0 } else { NAME_LIKE };
                let is_content = registered
                    && (!matches!(token.pos, Pos::Verb | Pos::Adverb | Pos::Numeral | Pos::Measure)
                        || scorer::ordinary(word) > SELDOM);
                return (name_like || is_content).then_some(Part::Coined);
            }
            Pos::PersonTag | Pos::PlaceTag if token.end <= limit && self.is_rare(word) => Part::Coined,
            Pos::Noun | Pos::VerbNoun | Pos::PersonTag | Pos::PlaceTag | Pos::OrgTag => Part::Plain,
            Pos::Adjective | Pos::Unknown | Pos::Idiom if registered => Part::Plain,
            _ if registered && self.is_rare(word) => Part::Coined,
            _ => return None,
        })
    }

    /// The 市 of 市中心医院, which stands for the speaker's own.
    fn is_local_level(&self, token: &Token) -> bool {
        let after_name = self.hits.ending(token.start, self.is.region).is_some()
            || self.hits.ending(token.start, self.is.province).is_some();
        token.is(self.is.local_level) && !after_name
    }

    /// Whether `token` is in the name of a district that no pack lists: the 新 of 无锡市新吴区人民法院.
    fn opens_district(&self, token: &Token, limit: usize) -> bool {
        let ahead = self.hits.within(token.start..limit.min(token.start + 3));
        is_word(token)
            && !matches!(token.pos, Pos::Particle | Pos::Preposition)
            && ahead.iter().any(|hit| hit.word.is(self.is.district_ending))
    }

    /// The 一 of 市一医院, and 第八.
    fn is_ordinal(&self, token: &Token, limit: usize) -> bool {
        let first = self.text.char_at(token.start);
        first == '第' || token.start + 1 == limit && han_digit(first).is_some()
    }

    /// Whether `word` is too rare to be one of the everyday words that the dictionary tags as names.
    fn is_rare(&self, word: &str) -> bool {
        scorer::ordinary(word) > 13.5
    }
}
