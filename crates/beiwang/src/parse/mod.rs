//! What a message is made of: values, words, names and clauses.

pub(crate) mod clause;
mod emoticons;
pub(crate) mod frame;
pub(crate) mod grammar;
pub(crate) mod mood;
mod names;
pub(crate) mod person;
pub(crate) mod phrase;
mod quotes;
pub(crate) mod rules;
pub(crate) mod seam;
pub(crate) mod segment;
pub(crate) mod token;
mod values;
pub(crate) mod voice;
pub(crate) mod words;

use std::ops::Range;

use crate::lexicon::{Hits, Lexicon, Themes};
use crate::model::Value;
use crate::privacy::Redacted;
use crate::text::Text;
use crate::time::Now;
use crate::{Entity, EntityKind, Result};
pub(crate) use clause::{Clause, Mood};
use grammar::{Grammar, Role};
use names::Names;
use token::Token;
use values::Values;
pub(crate) use values::completed;

/// An entity, and where it stands in the folded text.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub range: Range<usize>,
    pub entity: Entity,
}

impl Found {
    fn new(text: &Text, range: Range<usize>, kind: EntityKind, value: Value) -> Self {
        let entity = Entity { kind, text: text.said(range.clone()).into(), span: text.span(range.clone()), value };
        Self { range, entity }
    }
}

/// A message ready for grammar. Each entity and each quotation is one token.
#[derive(Debug)]
pub(crate) struct Parsed<'a> {
    pub lexicon: &'a Lexicon,
    pub grammar: &'a Grammar,
    pub themes: &'a Themes,
    pub text: &'a Text<'a>,
    pub hits: &'a Hits<'a>,
    pub entities: Vec<Found>,
    pub tokens: Vec<Token<'a>>,
    /// For each character, and for the end, the index of the first token that starts there or later.
    token_at: Vec<u32>,
    /// The role of each token.
    pub roles: Vec<Role>,
    pub recasts: grammar::recast::Recasts,
    pub clauses: Vec<Clause>,
    pub now: Now,
}

impl Parsed<'_> {
    /// The index of the clause that holds the token `at`, or else of the first one after it.
    pub fn clause_index(&self, at: usize) -> usize {
        self.clauses.partition_point(|clause| clause.tokens.end <= at)
    }

    /// A reply as the user would have said it, with 您 for the speaker.
    pub fn with_persons_swapped(mut self) -> Self {
        for role in &mut self.roles {
            *role = match *role {
                Role::Speaker => Role::Addressee,
                Role::Addressee => Role::Speaker,
                other => other,
            };
        }
        self
    }
}

#[derive(Debug)]
pub(crate) struct Parser {
    values: Values,
    names: Names,
    pub grammar: Grammar,
    pub themes: Themes,
}

impl Parser {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        Ok(Self {
            values: Values::load(lexicon)?,
            names: Names::load(lexicon)?,
            grammar: Grammar::load(lexicon)?,
            themes: Themes::load(lexicon)?,
        })
    }

    pub fn parse<'a>(&'a self, lexicon: &'a Lexicon, message: &'a Redacted<'a>, now: Now) -> Parsed<'a> {
        let (text, hits) = (message.text(), message.hits());
        let mut entities = self.values.find(message, now.local);
        let mut tokens = segment::segment(message, &entities);
        let names = self.names.find(message, &tokens);
        if !names.is_empty() {
            entities.extend(names);
            entities.sort_by_key(|found| found.range.start);
            tokens = token::overlay(&tokens, token::stretches(&entities), hits);
        }
        let mut quotes = quotes::find(message, self.grammar.classes.sticker);
        // A person's name after the @ may be the subject of what follows.
        quotes.retain(|(range, _)| {
            let mut named = tokens.iter().skip_while(|it| it.start < range.start).take_while(|it| it.end <= range.end);
            text.char_at(range.start) != '@' || !named.any(|token| self.grammar.role(token).is_person())
        });
        if !quotes.is_empty() {
            tokens = token::overlay(&tokens, quotes.into_iter(), hits);
        }
        let (roles, recasts) = self.grammar.loosen(text, hits, &mut tokens);
        let mut token_at = Vec::with_capacity(text.len() + 1);
        (0..).zip(&tokens).for_each(|(index, token)| token_at.resize(token.start + 1, index));
        token_at.resize(text.len() + 1, tokens.len() as u32);
        let (grammar, themes, clauses) = (&self.grammar, &self.themes, Vec::new());
        let mut parsed =
            Parsed { lexicon, grammar, themes, text, hits, entities, tokens, token_at, roles, recasts, clauses, now };
        parsed.clauses = clause::split(&parsed);
        // What the first clause leaves out is small talk, whatever its words: 那个，我住在杭州.
        let opening = parsed.clauses.first().map_or(0, |first| first.tokens.start);
        parsed.roles[..opening].iter_mut().filter(|role| !role.is_edge()).for_each(|role| *role = Role::Chat);
        parsed
    }
}
