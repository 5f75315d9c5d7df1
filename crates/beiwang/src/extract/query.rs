//! Picks the words of a message that recall goes by.

use foldhash::{HashMap, HashSet};

use super::Analyzer;
use crate::lexicon::{Lexicon, Themes, classes};
use crate::model::{Query, QueryWord};
use crate::parse::Parsed;
use crate::parse::token::{Pos, Token};
use crate::{EntityKind, Result, Str};

/// Of a long message only the two ends count, which is where people put the question.
const WORDS_AN_END: usize = 12;
const MAX_PARTS: u8 = 4;

classes! {
    struct Classes { unsearched, filler, weak_word, past_question, personal_question, remembering, about_me, relation }
}

#[derive(Debug)]
pub(super) struct Queries {
    classes: Classes,
    /// For the one name of each relation, all its words.
    relations: HashMap<Str, Vec<Str>>,
    fillers: HashSet<char>,
}

impl Queries {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let classes = Classes::load(lexicon)?;
        let mut relations = HashMap::<Str, Vec<Str>>::default();
        for word in lexicon.words() {
            word.value(classes.relation)
                .into_iter()
                .for_each(|name| relations.entry(name.into()).or_default().push(word.text.clone()));
        }
        let fillers =
            lexicon.words().iter().filter(|word| word.is(classes.filler)).flat_map(|word| word.text.chars()).collect();
        Ok(Self { classes, relations, fillers })
    }

    fn weight(&self, token: &Token) -> f32 {
        let weight = match token.pos {
            _ if token.is(self.classes.unsearched) || token.is(self.classes.filler) => 0.0,
            _ if token.is(self.classes.relation) => return 1.0,
            _ if token.is(self.classes.weak_word) => 0.35,
            Pos::Pronoun | Pos::Preposition | Pos::Conjunction | Pos::Particle | Pos::Measure | Pos::Adverb => 0.0,
            Pos::Space | Pos::Mark | Pos::Mask | Pos::Foreign => 0.0,
            Pos::Numeral | Pos::Locative | Pos::TimeWord | Pos::Entity(EntityKind::Time, _) => 0.4,
            Pos::Verb | Pos::Adjective => 0.8,
            _ => 1.0,
        };
        if token.len() == 1 { weight * 0.7 } else { weight }
    }

    pub fn read(&self, parsed: &Parsed) -> Query {
        let (classes, hits) = (&self.classes, parsed.hits);
        let (mut words, mut part, mut last_end, mut names_a_thing) = (Vec::<QueryWord>::new(), 0, usize::MAX, false);
        for token in &parsed.tokens {
            let text = parsed.text.folded(token.range());
            if matches!(text, "?" | "。" | "!" | "\n") && words.last().is_some_and(|word| word.part == part) {
                part = (part + 1).min(MAX_PARTS - 1);
            }
            let weight = self.weight(token);
            if weight == 0.0 {
                continue;
            }
            names_a_thing |= !token.is(classes.about_me) && !token.is(classes.remembering);
            let text = if token.pos == Pos::Quote { text.trim_matches(|c: char| !c.is_alphanumeric()) } else { text };
            let mut forms = smallvec::smallvec![Str::from(text)];
            let others = token.value(classes.relation).and_then(|name| self.relations.get(name));
            forms.extend(others.into_iter().flatten().filter(|other| *other != text).cloned());
            if words.len() == 2 * WORDS_AN_END {
                words.remove(WORDS_AN_END);
            }
            if !text.is_empty() && words.iter().all(|word| word.forms[0] != text || word.part != part) {
                words.push(QueryWord { forms, weight, part, joined: last_end == token.start });
                last_end = token.end;
            }
        }
        let personal = hits.any(classes.personal_question);
        let wants_profile = personal && !names_a_thing && hits.any(classes.remembering);
        Query { words, about_past: hits.any(classes.past_question), personal, wants_profile }
    }
}

impl Analyzer {
    pub(crate) fn themes(&self) -> &Themes {
        &self.themes
    }

    /// Whether a folded character adds nothing to what a sentence tells.
    pub(crate) fn is_filler(&self, c: char) -> bool {
        !c.is_alphanumeric() || self.queries.fillers.contains(&c)
    }
}
