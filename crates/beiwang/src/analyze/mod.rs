//! Text in, [`Analysis`] out. Each stage knows only those before it.

mod check;
mod clause;
pub(crate) mod explain;
mod facts;
mod focus;
mod grammar;
mod instructions;
mod mood;
mod names;
mod people;
mod quotes;
mod rules;
mod segment;
mod token;
mod values;

use std::ops::Range;

use jiff::tz::TimeZone;
use once_cell::sync::Lazy;

use crate::analysis::Value;
use crate::lexicon::{Hits, Lexicon, Source, Themes};
use crate::privacy::{Redacted, Redactor};
use crate::text::Text;
use crate::time::Now;
use crate::{Analysis, Entity, EntityKind, Error, ErrorKind, Pii, Result, Settings, Time};
use clause::Clause;
use grammar::{Grammar, Role};
use instructions::Instructions;
pub(crate) use instructions::Weakness;
use names::Names;
use token::Token;
use values::Values;

pub(crate) const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// An entity, and where it stands in the folded text.
#[derive(Clone, Debug)]
struct Found {
    range: Range<usize>,
    entity: Entity,
}

impl Found {
    fn new(text: &Text, range: Range<usize>, kind: EntityKind, value: Value) -> Self {
        let entity = Entity { kind, text: text.said(range.clone()).into(), span: text.span(range.clone()), value };
        Self { range, entity }
    }
}

/// A message ready for grammar. Each entity and each quotation is one token.
#[derive(Debug)]
struct Parsed<'a> {
    lexicon: &'a Lexicon,
    grammar: &'a Grammar,
    text: &'a Text<'a>,
    hits: &'a Hits<'a>,
    entities: Vec<Found>,
    tokens: Vec<Token<'a>>,
    /// The role of each token.
    roles: Vec<Role>,
    clauses: Vec<Clause>,
}

/// Reads single messages and keeps no state. Build one and share it between threads.
#[derive(Debug)]
pub struct Analyzer {
    zone: TimeZone,
    lexicon: Lexicon,
    redactor: Redactor,
    values: Values,
    names: Names,
    grammar: Grammar,
    instructions: Instructions,
    themes: Themes,
}

impl Analyzer {
    /// Loads the dictionary and the packs that `settings` names.
    pub fn new(settings: &Settings) -> Result<Self> {
        std::thread::scope(|scope| {
            // The dictionary takes longest, so the packs load beside it. Without a thread, they take turns.
            let packs = std::thread::Builder::new().spawn_scoped(scope, || Self::load(settings));
            Lazy::force(&segment::JIEBA);
            match packs {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                Err(_) => Self::load(settings),
            }
        })
    }

    fn load(settings: &Settings) -> Result<Self> {
        let lexicon = Lexicon::compile(&Source::gather(settings)?)?;
        Ok(Self {
            zone: crate::time::zone(&settings.timezone)?,
            redactor: Redactor::load(&lexicon, settings)?,
            values: Values::load(&lexicon)?,
            names: Names::load(&lexicon)?,
            grammar: Grammar::load(&lexicon)?,
            instructions: Instructions::load(&lexicon)?,
            themes: Themes::load(&lexicon)?,
            lexicon,
        })
    }

    /// Reads a user's message, written at `now`.
    ///
    /// A message of more than 1 MiB is refused with [`ErrorKind::TooLarge`].
    pub fn analyze(&self, text: &str, now: Time) -> Result<Analysis> {
        let (message, pii) = self.redact(text)?;
        Ok(Analysis { pii, ..self.read_user(&message, self.place(now)?) })
    }

    pub(crate) fn place(&self, time: Time) -> Result<Now> {
        time.in_zone(&self.zone)
    }

    /// The first stage alone, which is all that a fingerprint needs.
    pub(crate) fn redact<'a>(&'a self, text: &'a str) -> Result<(Redacted<'a>, Vec<Pii>)> {
        if text.len() > MAX_MESSAGE_BYTES {
            let message = format!("a message of {} bytes is past the limit of 1 MiB", text.len());
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(self.redactor.redact(&self.lexicon, text))
    }

    pub(crate) fn read_user(&self, message: &Redacted, now: Now) -> Analysis {
        let parsed = self.parse(message, now);
        let directions = self.instructions.read(&parsed);
        let gives_a_role = directions.instructions.iter().any(|instruction| instruction.group == crate::Group::Role);
        let facts::Stated { facts, unbound, revision } = facts::stated(&parsed, &directions.claimed, gives_a_role);
        Analysis {
            redacted: parsed.text.source().to_owned(),
            pii: Vec::new(),
            topics: parsed.topics(&facts, &directions.claimed),
            intent: parsed.intent(!directions.instructions.is_empty() || directions.forget.is_some()),
            focus: parsed.focus(&self.themes),
            facts,
            unbound,
            revision,
            instructions: directions.instructions,
            forget: directions.forget,
            entities: parsed.entities.into_iter().map(|found| found.entity).collect(),
        }
    }

    /// The facts that a reply confirms (已记录…). Its advice and its guesses give none.
    pub(crate) fn read_reply(&self, message: &Redacted, now: Now) -> Vec<crate::Fact> {
        if !message.hits().any(self.grammar.classes.confirmation) {
            return Vec::new();
        }
        facts::confirmed(&self.parse(message, now))
    }

    /// Whether a reply says 我不记得 or the like.
    pub(crate) fn is_forgetful(&self, reply: &Redacted) -> bool {
        reply.hits().any(self.grammar.classes.forgetful)
    }

    fn parse<'a>(&'a self, message: &'a Redacted<'a>, now: Now) -> Parsed<'a> {
        let (text, hits) = (message.text(), message.hits());
        let mut entities = self.values.find(message, now.local);
        let mut tokens = segment::segment(message, &entities);
        let names = self.names.find(message, &tokens);
        if !names.is_empty() {
            entities.extend(names);
            entities.sort_by_key(|found| found.range.start);
            tokens = token::overlay(&tokens, token::stretches(&entities), hits);
        }
        let quotes = quotes::find(text);
        if !quotes.is_empty() {
            tokens = token::overlay(&tokens, quotes.into_iter(), hits);
        }
        let roles = self.grammar.loosen(text, hits, &mut tokens);
        let clauses = clause::split(&self.grammar, text, &tokens, &roles);
        Parsed { lexicon: &self.lexicon, grammar: &self.grammar, text, hits, entities, tokens, roles, clauses }
    }
}
