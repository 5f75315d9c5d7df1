//! An [`Analysis`](beiwang::Analysis) laid out for a person, for the command and for notebooks.
//!
//! All of it works on the redacted text.

mod findings;
pub mod html;
mod marks;

use std::borrow::Cow;

use serde::Serialize;

pub use findings::{Finding, findings};
pub use marks::{Mark, marks};

/// The kinds of thing that are read from a message, in the order of showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Dropped,
    Entity,
    Fact,
    Note,
    Instruction,
    Topic,
    Forget,
}

impl Layer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dropped => "dropped",
            Self::Entity => "entity",
            Self::Fact => "fact",
            Self::Note => "note",
            Self::Instruction => "instruction",
            Self::Topic => "topic",
            Self::Forget => "forget",
        }
    }
}

/// The name that one of our enums has in JSON.
pub fn name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|name| Some(name.as_str()?.to_owned())).unwrap_or_default()
}

/// Whether `c` would move the cursor, start an escape sequence or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with a visible character in place of each unprintable one.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let visible = |c| match c {
        '\n' => '↵',
        '\t' | '\r' => ' ',
        c if is_unprintable(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(visible).collect()
}
