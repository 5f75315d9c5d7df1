//! `beiwang lexicon`: tools for those who write packs.

use std::collections::HashMap;
use std::path::PathBuf;

use beiwang::Analyzer;

use crate::failure::{Exit, Failure, Result};
use crate::input::{Input, Prints, Speaker};
use crate::review::printable;
use crate::setup::Setup;
use crate::terminal::{Screen, count};

const CHECK_EXAMPLES: &str = "\
Examples:
  beiwang lexicon check pet-care.toml
  beiwang lexicon check --config beiwang.toml";

const MINE_EXAMPLES: &str = "\
Examples:
  beiwang lexicon mine chat.jsonl > mine.toml
  beiwang lexicon mine --plain --pack pet-care.toml --top 20 messages.txt";

const EXAMPLES_A_VERB: usize = 3;
const MAX_EXAMPLE_CHARS: usize = 40;

/// Check packs of vocabulary, or find the verbs that they lack
#[derive(Debug, clap::Subcommand)]
pub enum Lexicon {
    /// Load packs beside the bundled ones, and run the examples of every rule
    #[command(after_help = CHECK_EXAMPLES)]
    Check {
        /// Packs to check, besides those that the settings name
        #[arg(value_name = "PACK")]
        files: Vec<PathBuf>,
    },
    /// Print the frequent verbs of a log that no pack lists, as a pack to edit
    #[command(after_help = MINE_EXAMPLES)]
    Mine {
        /// List at most N verbs
        #[arg(long, value_name = "N", default_value_t = 50)]
        top: usize,
        /// Leave out verbs that are in fewer than N messages
        #[arg(long, value_name = "N", default_value_t = 2)]
        min_count: usize,
        #[command(flatten)]
        input: Input,
    },
}

impl Lexicon {
    pub fn run(self, setup: &Setup) -> Result<()> {
        match self {
            Self::Check { files } => check(setup, files),
            Self::Mine { top, min_count, input } => Ok(Screen::print(mine(setup, &input)?.pack(top, min_count))?),
        }
    }
}

fn check(setup: &Setup, files: Vec<PathBuf>) -> Result<()> {
    let mut settings = setup.settings()?;
    settings.packs.extend(files);
    let examples =
        Analyzer::new(&settings).and_then(|analyzer| analyzer.check()).map_err(|error| match error.kind() {
            beiwang::ErrorKind::InvalidSettings => error.into(),
            _ => Failure::new(Exit::Negative, error),
        })?;
    let own = count(settings.packs.len(), "pack");
    Ok(Screen::print([format!("ok: {} pass, from the bundled packs and {own} of yours", count(examples, "example"))])?)
}

/// The verbs come from the dictionary, so however long the log is, there are only so many.
#[derive(Default)]
struct Mined {
    messages: usize,
    verbs: HashMap<String, Verb>,
}

#[derive(Default)]
struct Verb {
    messages: usize,
    last_message: usize,
    examples: Vec<String>,
}

fn mine(setup: &Setup, input: &Input) -> Result<Mined> {
    let analyzer = setup.analyzer()?;
    let mut mined = Mined::default();
    input.each(Prints::AtTheEnd, |message, place| {
        if message.speaker.is_none_or(|speaker| speaker == Speaker::User) {
            let verbs = analyzer.unlisted_verbs(&message.text, message.context.at.unwrap_or_else(|| setup.now()));
            mined.add(verbs.map_err(|error| Failure::from(error).at(place))?);
        }
        Ok(())
    })?;
    Ok(mined)
}

impl Mined {
    fn add(&mut self, verbs: Vec<(String, String)>) {
        self.messages += 1;
        for (word, example) in verbs {
            let verb = self.verbs.entry(word).or_default();
            verb.messages += usize::from(verb.last_message != self.messages);
            verb.last_message = self.messages;
            let is_wanted = verb.examples.len() < EXAMPLES_A_VERB && example.chars().count() <= MAX_EXAMPLE_CHARS;
            if is_wanted && !verb.examples.contains(&example) {
                verb.examples.push(example);
            }
        }
    }

    fn pack(&self, top: usize, min_count: usize) -> Vec<String> {
        let mut verbs: Vec<_> = self.verbs.iter().filter(|(_, verb)| verb.messages >= min_count).collect();
        verbs.sort_by_key(|(word, verb)| (std::cmp::Reverse(verb.messages), *word));
        verbs.truncate(top);
        let mut lines = vec![
            format!(
                "# Verbs that no loaded pack lists, from {}, the most frequent first.",
                count(self.messages, "message")
            ),
            "# Delete those that are not worth remembering. To merge synonyms, list them under one slot;".to_owned(),
            "# to make a verb mean what a bundled one does, list it under that slot, such as purchase.".to_owned(),
        ];
        for (word, verb) in verbs {
            lines.extend([String::new(), format!("# {word}: {}", count(verb.messages, "message"))]);
            lines.extend(verb.examples.iter().map(|example| format!("#   {}", printable(example))));
            lines.push(format!(r#"words.verb."{word}" = "{word}""#));
            lines.push(format!(r#"slots."{word}" = {{ task = true }}"#));
        }
        lines
    }
}
