//! The `[refusals]` tables: the reason and the examples of each named refusal in the code.

use serde::Deserialize;
use toml::Spanned;

use super::{Example, Lexicon, Source};
use crate::Str;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RefusalSpec {
    reason: String,
    r#match: Vec<Spanned<String>>,
    ignore: Vec<Spanned<String>>,
}

#[derive(Debug)]
pub(crate) struct Refusal {
    pub name: Str,
    pub reason: String,
    pub examples: Vec<Example>,
}

impl RefusalSpec {
    pub fn named(self, name: Str, source: &Source) -> Refusal {
        Refusal { name, reason: self.reason, examples: Example::all(source, self.r#match, self.ignore) }
    }
}

impl Lexicon {
    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    pub fn refusal(&self, name: &str) -> Option<&Refusal> {
        self.refusals.iter().find(|refusal| refusal.name == name)
    }
}
