//! Notices when the assistant asks for a secret or an identifier, and when it stops waiting.

use std::ops::Range;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use super::detector::Detector;
use crate::lexicon::{Class, Hit};
use crate::model::Asked;
use crate::text::{MASK, is_han};

/// How far apart a label and the words that ask for it may stand.
const REACH: usize = 24;
/// A message this short that names a secret is about getting it.
const BRIEF: usize = 30;
/// How much of a list that follows 请提供以下信息 is read.
const LIST_REACH: usize = 200;

/// What a label calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wanted {
    Password,
    /// The answer to a security question, which is in ordinary words.
    Answer,
    Code,
    Key,
    Biometric,
    IdCard,
    BankCard,
    Phone,
    Passport,
    Plate,
    Email,
    Address,
    /// An account name, or a number that stands for a person.
    Handle,
    /// The number of an order or the like.
    Digits,
    /// Something that `allow_after` names.
    #[serde(skip)]
    Allowed,
    /// Nothing was asked for, but the user has just spoken of a secret, and may give it anew.
    #[serde(skip)]
    Restated,
}

impl Wanted {
    fn bit(self) -> u16 {
        1 << self as u16
    }

    pub fn is_secret(self) -> bool {
        matches!(self, Self::Password | Self::Answer | Self::Code | Self::Key)
    }

    pub fn by(self, asked: Asked) -> bool {
        asked.wanted & self.bit() != 0
    }
}

/// `asked`, one message later.
fn aged(asked: Asked) -> Asked {
    let since = asked.since.saturating_add(1);
    if asked.wanted != 0 && usize::from(since) < Asked::WINDOW { Asked { since, ..asked } } else { Asked::default() }
}

impl Detector<'_> {
    /// What is open after this message of the user's. It stays open, since a slip is often corrected at once.
    pub fn after_user(&self) -> Asked {
        if let Some(number) = self.number_left_open() {
            return Asked { wanted: number.bit(), ..Asked::default() };
        }
        if self.asked.wanted & !Wanted::Restated.bit() == 0 && self.names_a_secret() {
            // Nobody asked, so only the user's next message is held to be it, and a brief one announces it: 我把密码发你.
            let is_announced = self.text.len() <= BRIEF && !self.text.chars().contains(&MASK);
            let wanted = Wanted::Restated.bit() | if is_announced { Wanted::Code.bit() } else { 0 };
            return Asked { wanted, since: Asked::WINDOW as u8 - 2, answered: false };
        }
        let answered = || self.asked.answered || self.text.chars().contains(&MASK);
        if self.asked.wanted == 0 { self.asked } else { aged(Asked { answered: answered(), ..self.asked }) }
    }

    fn names_a_secret(&self) -> bool {
        self.hits.of(self.is.secret_label).any(|hit| !self.names_a_subject(hit))
    }

    /// What is open after this message of the assistant's.
    pub fn after_assistant(&self) -> Asked {
        let wanted = self.wanted();
        if wanted != 0 {
            return Asked { wanted, ..Asked::default() };
        }
        let says = |class| self.hits.any(class);
        let retries = says(self.is.ask_again);
        let moves_on = self.asked.answered || says(self.is.ask_which) || says(self.is.ask_for);
        let asks_anew = |hit: &Hit| self.names_nothing_before(hit.start);
        let restated = self.asked.wanted & Wanted::Restated.bit();
        let wanted = match () {
            // 改成什么了 asks for the secret, though it does not name it.
            () if restated != 0 && self.hits.of(self.is.restating).any(asks_anew) => restated | Wanted::Code.bit(),
            () if moves_on && !retries => restated,
            () => self.asked.wanted,
        };
        aged(Asked { wanted, answered: false, ..self.asked })
    }

    fn wanted(&self) -> u16 {
        let (mut wanted, mut read) = (0, 0);
        let chars = self.text.chars();
        let is_allowed = |end: usize| self.redactor.allow_after.iter().any(|word| chars[..end].ends_with(word));
        if self.hits.any_of(&self.redactor.labels) {
            for hit in self.hits.all().iter().filter(|hit| hit.word.is_any(&self.redactor.labels)) {
                if hit.end <= read || self.names_a_subject(hit) {
                    continue;
                }
                read = hit.end;
                let kind = self.calls_for(hit);
                let is_kept = matches!(kind, Wanted::Digits | Wanted::Handle) && is_allowed(hit.end);
                if !is_kept && wanted & kind.bit() == 0 && self.is_asked_for(hit.start..hit.end, kind) {
                    wanted |= kind.bit();
                }
            }
        }
        let asks_for = |word: &Vec<char>| {
            let mut places = chars.windows(word.len()).enumerate().filter(|(_, window)| window == word);
            places.any(|(start, _)| self.is_asked_for(start..start + word.len(), Wanted::Allowed))
        };
        if self.redactor.allow_after.iter().any(asks_for) { wanted | Wanted::Allowed.bit() } else { wanted }
    }

    fn calls_for(&self, label: &Hit) -> Wanted {
        let is = self.is;
        let named =
            |class| Wanted::deserialize(IntoDeserializer::<Error>::into_deserializer(label.word.value(class)?)).ok();
        let listed = || [is.asked_label, is.secret_label, is.identifier_label].into_iter().find_map(named);
        match label.word {
            word if word.is(is.handle_label) => Wanted::Handle,
            word if word.is(is.personal_label) && listed().is_none_or(|kind| kind == Wanted::Digits) => Wanted::Handle,
            word if word.is(is.key_label) => Wanted::Key,
            word if word.is(is.secret_label) => listed().unwrap_or(Wanted::Password),
            _ => listed().unwrap_or(Wanted::Digits),
        }
    }

    /// Whether the words around `label` ask for its value.
    fn is_asked_for(&self, label: Range<usize>, kind: Wanted) -> bool {
        let is = self.is;
        let has = |range: Range<usize>, class: Class| self.hits.within(range).iter().any(|hit| hit.word.is(class));
        let (sentence, clause) = (self.around(&label, ends_sentence), self.around(&label, ends_clause));
        if has(clause.start..label.start, is.ask_never) || has(label.end..clause.end, is.ask_settled) {
            return false;
        }
        let rest = self.lead(label.end, &[is.label_filler]).at;
        let ends_phrase = || {
            let closers = [is.ask_close, is.ask_for, is.ask_which, is.ask_again, is.ask_polite];
            !is_han(self.text.char_at(rest)) || closers.iter().any(|&class| self.hits.longest(rest, class).is_some())
        };
        if !kind.is_secret() && !ends_phrase() {
            return false;
        }
        let is_last = self.text.chars()[sentence.end..].iter().take(REACH).all(|c| !c.is_alphanumeric());
        let is_addressed = is_last || has(sentence.clone(), is.ask_polite);
        let left_open = self.text.char_at(clause.end) == '?' || self.text.len() <= rest + 1;
        has(sentence.clone(), is.ask_for) && is_addressed
            || has(label.end..clause.end, is.ask_which)
            || has(clause.clone(), is.ask_sent)
            || has(label.end..sentence.end, is.ask_again) && is_addressed
            || left_open
            || (kind.is_secret() || kind == Wanted::Handle && self.text.chars().contains(&'?'))
                && is_last
                && self.text.len() <= BRIEF
            || self.is_listed(label.start)
    }

    /// Whether `at` is in a list of things to give.
    fn is_listed(&self, at: usize) -> bool {
        let opens = |hit: &Hit| {
            let line = self.around(&(hit.start..hit.end), ends_sentence);
            let is_polite = self.hits.within(line.clone()).iter().any(|hit| hit.word.is(self.is.ask_polite));
            is_polite && self.text.char_before(line.end) == ':'
        };
        let before = self.hits.within(at.saturating_sub(LIST_REACH)..at);
        self.hits.any(self.is.ask_for) && before.iter().filter(|hit| hit.word.is(self.is.ask_for)).any(opens)
    }

    /// `range` with its neighbours on both sides, up to a character that `stops`.
    pub(super) fn around(&self, range: &Range<usize>, stops: fn(char) -> bool) -> Range<usize> {
        let after = self.text.chars()[range.end..].iter().take(REACH).take_while(|&&c| !stops(c)).count();
        self.skip_back(range.start, REACH, |c| !stops(c))..range.end + after
    }
}

pub(super) fn ends_sentence(c: char) -> bool {
    matches!(c, '。' | '!' | '?' | ';' | '\n')
}

pub(super) fn ends_clause(c: char) -> bool {
    ends_sentence(c) || c == ','
}
