//! The TOML packs that beiwang bundles. This crate has no stable interface: depend on `beiwang`.

/// A pack's name and text.
#[derive(Debug)]
pub struct Pack {
    /// Its file name, without the ending.
    pub name: &'static str,
    /// Its text, without the comments.
    pub toml: &'static str,
    /// Further files that are loaded with it.
    pub parts: &'static [Pack],
}

impl Pack {
    /// This pack, then its parts.
    pub fn with_parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.parts)
    }
}

macro_rules! packs {
    ($($name:literal $(+ $part:literal)*),* $(,)?) => {
        &[$(Pack { name: $name, toml: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".toml")), parts: packs![$($part),*] }),*]
    };
}

/// The packs that the engine always loads.
pub const CORE: &[Pack] = packs![
    "numbers",
    "times",
    "privacy",
    "sensitive",
    "names",
    "places",
    "people",
    "grammar",
    "actions",
    "everyday",
    "changes",
    "things",
    "goods",
    "nouns",
    "themes",
    "stages",
    "recall",
    "instructions",
    "forgetting",
    "voice",
    "notes",
    "answers",
    "refusals",
    "lint",
];

/// The packs that the `domains` setting chooses among.
pub const DOMAINS: &[Pack] = packs!["education", "study", "medical" + "ailments", "shopping", "legal", "home"];

/// The characters whose simplified form depends on the words around them.
pub const SCRIPT: &str = include_str!("../script.txt");
