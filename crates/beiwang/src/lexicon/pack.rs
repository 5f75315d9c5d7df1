//! A pack as it is written in TOML.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::rule::RuleSpec;
use super::slot::SlotSpec;
use super::theme::ThemeSpec;
use crate::{Error, ErrorKind, Result, Settings};

const MAX_PACK_BYTES: u64 = 16 << 20;

/// A line of a pack.
#[derive(Debug)]
pub(crate) struct Place {
    file: crate::Str,
    line: usize,
}

impl Place {
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::new(ErrorKind::InvalidPack, format!("{}:{}: {cause}", self.file, self.line))
    }
}

/// The text of a pack, and the name that its errors carry.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: Cow<'static, str>,
    line_ends: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn new(name: String, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name, text: text.into(), line_ends: OnceCell::new() }
    }

    /// The packs that `settings` asks for, in the order of loading.
    pub fn gather(settings: &Settings) -> Result<Vec<Self>> {
        let domains = beiwang_lexicons::DOMAINS;
        let known = |name: &&String| domains.iter().any(|pack| pack.name == name.as_str());
        if let Some(name) = settings.domains.iter().flatten().find(|name| !known(name)) {
            let names: Vec<_> = domains.iter().map(|pack| pack.name).collect();
            let message = format!("domains: {name:?} is not one of {}", names.join(", "));
            return Err(Error::new(ErrorKind::InvalidSettings, message));
        }
        let wanted = |name| settings.domains.as_ref().is_none_or(|names| names.iter().any(|n| n == name));
        let chosen = domains.iter().filter(|pack| wanted(pack.name)).flat_map(beiwang_lexicons::Pack::with_parts);
        let bundled = beiwang_lexicons::CORE.iter().chain(chosen);
        let bundled = bundled.map(|pack| Ok(Self::new(format!("{}.toml", pack.name), pack.toml)));
        let texts = settings.pack_texts.iter().enumerate().map(|(at, text)| {
            let name = format!("packs[{at}]");
            Self::check_size(&name, text.len() as u64).map(|()| Self::new(name, text.clone()))
        });
        bundled.chain(settings.packs.iter().map(|path| Self::read(path))).chain(texts).collect()
    }

    fn read(path: &std::path::Path) -> Result<Self> {
        let name = path.display().to_string();
        let unreadable = |cause| Error::new(ErrorKind::InvalidPack, format!("{name}: {cause}"));
        Self::check_size(&name, std::fs::metadata(path).map_err(unreadable)?.len())?;
        let text = std::fs::read_to_string(path).map_err(unreadable)?;
        Ok(Self::new(name, text))
    }

    fn check_size(name: &str, bytes: u64) -> Result<()> {
        if bytes > MAX_PACK_BYTES {
            let message = format!("{name}: a pack may hold at most {} MiB", MAX_PACK_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }

    /// An error that names this file and the line that holds byte `offset`.
    pub fn error(&self, offset: usize, cause: impl fmt::Display) -> Error {
        self.place(offset).error(cause)
    }

    pub(super) fn place(&self, offset: usize) -> Place {
        let ends = self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at).collect());
        Place { file: self.name.as_str().into(), line: 1 + ends.partition_point(|&end| end < offset) }
    }

    pub(super) fn parse(&self) -> Result<Pack> {
        toml::from_str(&self.text).map_err(|error| {
            let (offset, cause) = crate::error::toml_fault(&self.text, &error);
            self.error(offset, cause)
        })
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Pack {
    /// Words that segmentation keeps whole, by class.
    pub words: BTreeMap<String, Entries>,
    /// Strings that rules look for but that have no say in segmentation, by class.
    pub cues: BTreeMap<String, Entries>,
    pub slots: BTreeMap<String, toml::Spanned<SlotSpec>>,
    pub themes: BTreeMap<String, toml::Spanned<ThemeSpec>>,
    /// Named parts of patterns.
    pub phrases: BTreeMap<String, toml::Spanned<String>>,
    pub rule: Vec<RuleSpec>,
    pub refusals: BTreeMap<crate::Str, super::refusal::RefusalSpec>,
}

/// The members of a class, each with the value it stands for, if any.
///
/// They are written as one string of words between spaces, as an array when an entry has a space
/// in it, or as a table from a value to either of those.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries(pub Vec<(crate::Str, Option<crate::Str>)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Entries::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("words in a string or an array, or a table of them")
    }

    fn visit_str<E: de::Error>(self, words: &str) -> Result<Self, E> {
        // People who type Chinese separate a list with its own commas.
        let words = words.split(|c: char| c.is_whitespace() || matches!(c, '，' | '、'));
        Ok(Self(words.filter(|word| !word.is_empty()).map(|word| (word.into(), None)).collect()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut words: A) -> Result<Self, A::Error> {
        while let Some(word) = words.next_element::<String>()? {
            self.0.push((word.trim().into(), None));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some((value, words)) = table.next_entry::<crate::Str, Self>()? {
            self.0.extend(words.0.into_iter().map(|(word, _)| (word, Some(value.clone()))));
        }
        Ok(self)
    }
}
