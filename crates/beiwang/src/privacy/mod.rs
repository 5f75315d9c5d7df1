//! Finds personal identifiers and drops them, before anything else reads the message.

mod address;
mod answer;
mod command;
mod coordinates;
mod detector;
mod digits;
mod email;
mod exceptions;
mod handle;
mod nearby;
mod network;
mod number;
mod pieces;
mod plate;
mod request;
mod secret;
mod sensitive;
mod settings;
mod shape;
#[cfg(test)]
mod tests;
mod unlabelled;

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashSet;

use crate::lexicon::{ClassSet, Hits, Lexicon};
use crate::model::Asked;
use crate::text::{Sieve, Text, fold};
use crate::{Error, ErrorKind, Pii, PiiKind, Result, Settings, Str};
use detector::{Classes, Detector};
pub(crate) use digits::digit;
pub(crate) use sensitive::Signs;
pub use settings::Privacy;

/// Dropping one identifier can take away what excused its neighbour, so the result is read again.
const MOST_PASSES: usize = 4;

/// A message with no identifier left in it. Extraction accepts nothing else.
#[derive(Debug)]
pub(crate) struct Redacted<'a> {
    text: Text<'a>,
    hits: Hits<'a>,
}

impl<'a> Redacted<'a> {
    /// For words that come from a message which was redacted before.
    pub fn again(lexicon: &'a Lexicon, words: &'a str) -> Self {
        Self::scan(lexicon, mask_placeholders(Text::new(words)))
    }

    fn scan(lexicon: &'a Lexicon, text: Text<'a>) -> Self {
        Self { hits: lexicon.scan(&text), text }
    }

    pub fn text(&self) -> &Text<'a> {
        &self.text
    }

    pub fn hits(&self) -> &Hits<'a> {
        &self.hits
    }
}

/// An identifier, and where it stands in the folded text.
#[derive(Debug)]
struct Find {
    range: Range<usize>,
    kind: PiiKind,
}

#[derive(Debug)]
pub(crate) struct Redactor {
    classes: Classes,
    /// The classes that name a secret or an identifier.
    labels: ClassSet,
    /// Latin letters, and digits in every script.
    typed: Sieve,
    key_prefixes: Vec<Str>,
    handle_prefixes: Vec<Str>,
    known_names: HashSet<Str>,
    exceptions: bool,
    allow: Vec<PiiKind>,
    allow_after: Vec<Vec<char>>,
}

impl Redactor {
    pub fn load(lexicon: &Lexicon, settings: &Settings) -> Result<Self> {
        let Privacy { exceptions, allow, allow_after } = settings.privacy.clone();
        let allow_after: Vec<Vec<char>> =
            allow_after.iter().map(|word| fold::<String>(word.trim()).chars().collect()).collect();
        if allow_after.iter().any(Vec::is_empty) {
            return Err(Error::new(ErrorKind::InvalidSettings, "privacy.allow_after: a word is blank"));
        }
        let classes = Classes::load(lexicon)?;
        let words = |class| lexicon.words().iter().filter(move |word| word.is(class)).map(|word| word.text.clone());
        let (key_prefixes, known_names) = (words(classes.key_prefix).collect(), words(classes.known_name).collect());
        let handle_prefixes = words(classes.handle_prefix).collect();
        let typed = Sieve::of(|c| c.is_ascii_alphanumeric() || digits::digit(c).is_some());
        let Classes { asked_label, secret_label, key_label, handle_label, personal_label, identifier_label, .. } =
            classes;
        let labels = [asked_label, secret_label, key_label, handle_label, personal_label, identifier_label]
            .into_iter()
            .collect();
        Ok(Self { classes, labels, typed, key_prefixes, handle_prefixes, known_names, exceptions, allow, allow_after })
    }

    /// Redacting the result again changes nothing: a placeholder reads as the mask it stands for.
    pub fn redact<'a>(&self, lexicon: &'a Lexicon, message: &'a str, asked: Asked) -> (Redacted<'a>, Vec<Pii>) {
        let mut message = Redacted::again(lexicon, message);
        let mut pii = Vec::new();
        for _ in 0..MOST_PASSES {
            let finds = self.find(&message, asked);
            if finds.is_empty() {
                break;
            }
            pii.extend(finds.iter().map(|find| Pii { kind: find.kind, span: message.text.span(find.range.clone()) }));
            let holes = finds.into_iter().map(|find| (find.range, find.kind.placeholder()));
            message = Redacted::scan(lexicon, message.text.masked(holes));
        }
        pii.sort_unstable_by_key(|pii| pii.span.start());
        (message, pii)
    }

    /// What is open after a user's message.
    pub fn after_user(&self, before: Asked, message: &Redacted) -> Asked {
        self.detector(message, before).after_user()
    }

    /// What is open after the assistant's message.
    pub fn after_assistant(&self, before: Asked, message: &Redacted) -> Asked {
        self.detector(message, before).after_assistant()
    }

    fn detector<'a>(&'a self, message: &'a Redacted, asked: Asked) -> Detector<'a> {
        Detector { redactor: self, is: &self.classes, text: &message.text, hits: &message.hits, asked }
    }

    /// What is to be dropped, in order and without overlap.
    fn find(&self, message: &Redacted, asked: Asked) -> Vec<Find> {
        let mut finds = self.detector(message, asked).run();
        finds.sort_by_key(|find| (find.range.start, Reverse(find.range.end)));
        let (mut dropped, mut allowed) = (0, 0);
        finds.retain_mut(|find| {
            if self.allow.contains(&find.kind) {
                allowed = allowed.max(find.range.end);
                return false;
            }
            // The digits of an allowed e-mail address are part of it, but a phone number in it is still one.
            if find.range.end <= dropped || find.range.end <= allowed && find.kind == PiiKind::Digits {
                return false;
            }
            find.range.start = find.range.start.max(dropped);
            dropped = find.range.end;
            true
        });
        finds
    }
}

fn mask_placeholders(text: Text) -> Text {
    if !text.source().contains('[') {
        return text;
    }
    let placeholder_at = |start: usize| {
        let rest = text.said(start..text.len());
        let placeholder = PiiKind::ALL.iter().map(|kind| kind.placeholder()).find(|mark| rest.starts_with(mark))?;
        let range = start..start + placeholder.chars().count();
        Some((range.clone(), text.said(range)))
    };
    let holes: Vec<_> = (0..text.len()).filter(|&at| text.char_at(at) == '[').filter_map(placeholder_at).collect();
    if holes.is_empty() { text } else { text.masked(holes) }
}
