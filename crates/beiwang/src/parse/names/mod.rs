//! People, organisations, places and lettered references.

mod familiar;
mod foreign;
mod org;
mod person;
mod place;
mod reference;
mod scorer;

use std::ops::Range;

use smallvec::SmallVec;

use super::Found;
use super::token::{Pos, Token};
use crate::lexicon::{Class, ClassSet, Hit, Hits, Lexicon, classes};
use crate::model::Value;
use crate::privacy::Redacted;
use crate::text::Text;
use crate::{EntityKind, Result};

classes! {
    struct Classes {
        surname, surname_noun, surname_verb, person_title, person_prefix, name_label, before_person, after_person,
        speaks, calling_suffix, name_giver, after_a_name, speaker, particle, interrogative, foreign_ending, latin_name,
        before_measure, person, nickname, given_name, not_person, not_name_ending, never_name_ending, venue,
        org, org_suffix, org_legal_suffix, org_trade, org_own_name, org_link, org_realm,
        room, room_or_word, province, region, region_or_word, before_place, region_suffix, landmark_suffix,
        reference_label, name_joint, local_level, district_ending, room_link,
    }
}

#[derive(Debug)]
pub(crate) struct Names {
    classes: Classes,
    /// The classes whose words can start a name.
    openers: ClassSet,
    /// Empty without the smart home's pack.
    devices: ClassSet,
}

impl Names {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        scorer::load();
        let is = Classes::load(lexicon)?;
        let places = [is.org, is.room, is.room_or_word, is.region, is.province, is.region_or_word];
        let openers = places.into_iter().chain([is.person, is.nickname, is.person_prefix, is.surname]).collect();
        let devices = ["device", "plain_device"].into_iter().filter_map(|name| lexicon.class(name)).collect();
        Ok(Self { classes: is, openers, devices })
    }

    /// The names in `message`, in order. They may cut across words, but overlap neither each other
    /// nor a value.
    pub fn find(&self, message: &Redacted, tokens: &[Token]) -> Vec<Found> {
        let (is, text, hits) = (&self.classes, message.text(), message.hits());
        let may_hold_foreign = [is.speaks, is.name_label, is.person_title, is.calling_suffix, is.foreign_ending]
            .iter()
            .any(|&class| hits.any(class))
            || text.chars().iter().any(|c| foreign::DOTS.contains(c));
        let reader = Reader { is, devices: &self.devices, text, hits, tokens, may_hold_foreign };
        let mut names: SmallVec<[(Range<usize>, EntityKind); 4]> = SmallVec::new();
        for (index, token) in tokens.iter().enumerate() {
            let taken = names.last().map_or(0, |(range, _)| range.end);
            let after_person = || names.last().is_some_and(|(_, kind)| *kind == EntityKind::Person);
            let listed = token.start == taken + 1 && after_person() && reader.joins_list(taken);
            let may_open = may_hold_foreign && scorer::foreign(text.char_at(token.start)) <= foreign::FOREIGN_FIRST
                || listed
                || hits.any(is.name_giver)
                || matches!(token.pos, Pos::Latin | Pos::PlaceTag)
                || hits.at(token.start).iter().any(|hit| hit.word.is_any(&self.openers));
            if token.start >= taken && may_open {
                names.extend(reader.name_from(index, listed).map(|(end, kind)| (token.start..end, kind)));
            }
            // An organisation is known by its end, and takes in the places and people it is named after.
            if let Some(Range { mut start, end }) = reader.org_ending_with(index).filter(|org| org.end >= taken) {
                while let Some((inner, _)) = names.last().filter(|(range, _)| range.end > start) {
                    start = start.min(inner.start);
                    names.pop();
                }
                names.push((start..end, EntityKind::Org));
            }
        }
        names.into_iter().map(|(range, kind)| Found::new(reader.text, range, kind, Value::Name {})).collect()
    }
}

/// One message, and the questions that every kind of name asks of it.
struct Reader<'a> {
    is: &'a Classes,
    devices: &'a ClassSet,
    text: &'a Text<'a>,
    hits: &'a Hits<'a>,
    tokens: &'a [Token<'a>],
    /// Whether anything in the message could vouch for a transliteration.
    may_hold_foreign: bool,
}

impl<'a> Reader<'a> {
    /// The end and the kind of the name that starts with token `index`.
    fn name_from(&self, index: usize, listed: bool) -> Option<(usize, EntityKind)> {
        let of = |kind| move |end| (end, kind);
        match self.tokens[index].pos {
            Pos::Latin => self
                .reference(index)
                .map(of(EntityKind::Id))
                .or_else(|| self.latin_name(index).map(of(EntityKind::Person))),
            _ if !is_word(&self.tokens[index]) => None,
            _ => (self.whole(index, self.is.org).map(of(EntityKind::Org)))
                .or_else(|| self.place(index).map(of(EntityKind::Place)))
                // 钟南山 is no mountain.
                .filter(|&(end, _)| self.whole(index, self.is.person) < Some(end))
                .or_else(|| self.person(index, listed).map(of(EntityKind::Person))),
        }
    }

    fn joins_list(&self, at: usize) -> bool {
        self.hits.longest(at, self.is.name_joint).is_some()
    }

    /// The index of the token after the words that run from token `index` exactly to `end`.
    fn boundary(&self, index: usize, end: usize) -> Option<usize> {
        let words = self.tokens[index..].iter().take_while(|token| token.end <= end && is_word(token));
        words.enumerate().find(|(_, token)| token.end == end).map(|(count, _)| index + count + 1)
    }

    /// The end of the longest word of `class` that starts at `at` and ends where a word does.
    /// `at` lies in token `index`, or after it.
    fn whole_at(&self, index: usize, at: usize, class: Class) -> Option<usize> {
        let fits = |hit: &&Hit| hit.word.is(class) && self.boundary(index, hit.end).is_some();
        self.hits.at(at).iter().find(fits).map(|hit| hit.end)
    }

    /// The end of the longest word of `class` that is made of whole tokens from `index` on.
    fn whole(&self, index: usize, class: Class) -> Option<usize> {
        self.whole_at(index, self.tokens[index].start, class)
    }

    /// Whether a word of `class` stands before `at`, with at most a colon and a space between.
    fn follows(&self, mut at: usize, class: Class) -> bool {
        for gap in [' ', ':'] {
            at -= usize::from(self.text.char_before(at) == gap);
        }
        self.hits.ending(at, class).is_some()
    }
}

/// Whether `token` is made of Han characters and is not part of a value.
fn is_word(token: &Token) -> bool {
    !matches!(token.pos, Pos::Latin | Pos::Space | Pos::Mark | Pos::Mask | Pos::Entity(..) | Pos::Quote | Pos::Foreign)
}
