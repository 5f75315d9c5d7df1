//! The steps between a message and its analysis, for a person who asks why.

use std::ops::Range;

use super::{Analyzer, facts};
use crate::model::Context;
use crate::parse::Parsed;
use crate::parse::clause::{Clause, Mood};
use crate::parse::token::{Pos, Token};
use crate::parse::voice::{Voice, Voices};
use crate::{Analysis, Result, Span, Time};

/// An analysis, and how it came about.
#[derive(Debug)]
#[doc(hidden)]
pub struct Explanation {
    pub analysis: Analysis,
    /// The words of each clause.
    pub clauses: Vec<Vec<Word>>,
    pub skipped: Vec<Skipped>,
    /// The words that are in no note.
    pub unquoted: Vec<Skipped>,
    /// The clauses that a `state` rule reads, each with what that does.
    pub states: Vec<Skipped>,
}

/// A word as the grammar sees it.
#[derive(Debug)]
#[doc(hidden)]
pub struct Word {
    pub text: String,
    /// The dictionary's part of speech, or the kind of entity. After `>` stands the rule that gave it another sense.
    pub kind: String,
    /// The classes under which the packs list it, as `class` or `class:value`.
    pub classes: Vec<String>,
}

/// Words from which nothing was kept, or that change what is kept.
#[derive(Debug)]
#[doc(hidden)]
pub struct Skipped {
    pub text: String,
    pub reason: String,
}

impl Analyzer {
    /// Reads a user's message as [`analyze`](Self::analyze) does, and keeps the steps.
    #[doc(hidden)]
    pub fn explain(&self, text: &str, now: Time) -> Result<Explanation> {
        let analysis = self.analyze(text, now)?;
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, self.place(now)?);
        let words = |clause: &Clause| {
            clause.tokens.clone().filter(|&at| parsed.tokens[at].pos != Pos::Space).map(|at| parsed.word(at)).collect()
        };
        let clauses = parsed.clauses.iter().map(words).collect();
        let unquoted = self.unquoted(&parsed, &analysis, self.place(now)?);
        let voices = Voices::read(&parsed, &Context::default());
        let doubts = facts::stated(&parsed, &[], |at| voices.at(at) == Voice::Own).doubts;
        let mut skipped = parsed.skipped(&analysis, &voices, &doubts);
        let refused = self.refusals(&parsed).into_iter();
        skipped.extend(refused.map(|(chars, reason)| Skipped { text: parsed.text.said(chars).to_owned(), reason }));
        let states = self.states.explained(&parsed, self.place(now)?);
        Ok(Explanation { clauses, unquoted, states, skipped, analysis })
    }

    /// The verbs of a user's message that no pack lists, folded, each with a few redacted words around it.
    #[doc(hidden)]
    pub fn unlisted_verbs(&self, text: &str, now: Time) -> Result<Vec<(String, String)>> {
        const CONTEXT_TOKENS: usize = 6;
        let (message, _) = self.redact(text)?;
        let Parsed { text, tokens, clauses, .. } = self.parse(&message, self.place(now)?);
        let mut verbs = Vec::new();
        for tokens in clauses.iter().map(|clause| &tokens[clause.tokens.clone()]) {
            for (at, verb) in tokens.iter().enumerate().filter(|(_, token)| is_unlisted_verb(token)) {
                let (first, last) = (at.saturating_sub(CONTEXT_TOKENS), (at + CONTEXT_TOKENS).min(tokens.len() - 1));
                let example = text.said(tokens[first].start..tokens[last].end);
                verbs.push((text.folded(verb.range()).to_owned(), example.to_owned()));
            }
        }
        Ok(verbs)
    }
}

/// Verbs that packs list as grammar (想, 是) or as things (过敏) are known too.
fn is_unlisted_verb(token: &Token) -> bool {
    matches!(token.pos, Pos::Verb | Pos::VerbNoun) && token.word.is_none_or(|word| !word.whole)
}

impl Parsed<'_> {
    fn word(&self, at: usize) -> Word {
        let token = &self.tokens[at];
        let listing = |(name, class): (&str, _)| match token.value(class) {
            Some(value) if value != self.text.folded(token.range()) => format!("{name}:{value}"),
            _ => name.to_owned(),
        };
        let mut classes: Vec<_> =
            token.word.iter().flat_map(|word| self.lexicon.classes_of(word)).map(listing).collect();
        classes.sort();
        let kind = match self.recasts.binary_search_by_key(&at, |&(at, _)| at) {
            Ok(index) => format!("{}>{}", kind(token.pos), self.recasts[index].1),
            Err(_) => kind(token.pos),
        };
        Word { text: self.text.said(token.range()).to_owned(), kind, classes }
    }

    fn skipped(&self, analysis: &Analysis, voices: &Voices, doubts: &[(Range<usize>, &str)]) -> Vec<Skipped> {
        let read = Coverage::of(analysis);
        let idle = self.clauses.iter().filter(|clause| !read.touches(self.text.span(clause.chars.clone())));
        let foreign = self.tokens.iter().filter(|token| token.pos == Pos::Foreign);
        let mut skipped: Vec<(Range<usize>, String)> = (idle
            .map(|clause| (clause.chars.clone(), self.reason(clause, voices, doubts))))
        .chain(foreign.map(|token| (token.range(), "code or pasted text is not the user speaking".to_owned())))
        .collect();
        skipped.sort_by_key(|(chars, _)| chars.start);
        skipped.into_iter().map(|(chars, reason)| Skipped { text: self.text.said(chars).to_owned(), reason }).collect()
    }

    fn reason(&self, clause: &Clause, voices: &Voices, doubts: &[(Range<usize>, &str)]) -> String {
        let later = &doubts[doubts.partition_point(|(chars, _)| chars.end <= clause.chars.start)..];
        let doubt = later.first().filter(|(chars, _)| chars.start < clause.chars.end).map(|&(_, reason)| reason);
        if let Some(reason) = voices.at(clause.chars.start).reason().or(doubt) {
            return reason.to_owned();
        }
        let tokens = &self.tokens[clause.tokens.clone()];
        let has = |pos| tokens.iter().any(|token| token.pos == pos);
        match clause.mood {
            _ if has(Pos::Mask) => "a personal identifier is never stored".to_owned(),
            Mood::Question => "a question states nothing".to_owned(),
            Mood::Hypothetical => "a supposition states nothing".to_owned(),
            Mood::Hearsay => "hearsay is not the user's own word".to_owned(),
            _ if has(Pos::Quote) => "a quotation is not the user's own word".to_owned(),
            _ => match tokens.iter().find(|token| is_unlisted_verb(token)) {
                Some(verb) => format!("no rule reads it, and no pack lists the verb {}", self.text.said(verb.range())),
                None => "no rule reads it".to_owned(),
            },
        }
    }
}

/// The start of each span that gave something, in order, with the furthest end so far.
struct Coverage(Vec<(usize, usize)>);

impl Coverage {
    fn of(analysis: &Analysis) -> Self {
        let spans = (analysis.facts.iter().map(|fact| fact.span))
            .chain(analysis.instructions.iter().map(|instruction| instruction.span))
            .chain(analysis.forget.iter().map(|forget| forget.span));
        let mut reach: Vec<_> = spans.map(|span| (span.start(), span.end())).collect();
        reach.sort_unstable();
        for index in 1..reach.len() {
            reach[index].1 = reach[index].1.max(reach[index - 1].1);
        }
        Self(reach)
    }

    fn touches(&self, span: Span) -> bool {
        let before = &self.0[..self.0.partition_point(|&(start, _)| start < span.end())];
        before.last().is_some_and(|&(_, end)| end > span.start())
    }
}

fn kind(pos: Pos) -> String {
    let kind = match pos {
        Pos::Entity(kind, _) => return format!("@{kind:?}").to_lowercase(),
        Pos::Noun | Pos::PersonTag | Pos::PlaceTag | Pos::OrgTag => "noun",
        Pos::Verb | Pos::VerbNoun => "verb",
        Pos::Adjective => "adj",
        Pos::Adverb => "adv",
        Pos::Pronoun => "pron",
        Pos::Preposition => "prep",
        Pos::Conjunction => "conj",
        Pos::Particle => "part",
        Pos::Numeral => "num",
        Pos::Measure => "unit",
        Pos::TimeWord => "when",
        Pos::Locative => "where",
        Pos::Idiom => "idiom",
        Pos::Latin => "latin",
        Pos::Mask => "dropped",
        Pos::Quote | Pos::Foreign => "quote",
        Pos::Unknown | Pos::Space | Pos::Mark => "",
    };
    kind.to_owned()
}

#[cfg(test)]
mod tests {
    use crate::extract::check::FIXED_TIME;
    use crate::parse::grammar::recast;
    use crate::parse::seam;
    use crate::{Analyzer, Settings};

    #[test]
    fn each_seam_is_found_in_its_message_and_not_in_its_near_miss() {
        let analyzer = Analyzer::new(&Settings::default()).unwrap();
        let cut = |message: &str| {
            let explanation = analyzer.explain(&message.replace('|', ""), FIXED_TIME.parse().unwrap()).unwrap();
            let clauses = explanation.clauses.iter().map(|words| words.iter().map(|word| &*word.text).collect());
            clauses.collect::<Vec<String>>().join("|")
        };
        assert_eq!(seam::examples().map(cut).collect::<Vec<_>>(), seam::examples().collect::<Vec<_>>());
    }

    #[test]
    fn each_recast_rule_is_shown_for_its_sentence_and_not_for_its_near_miss() {
        let analyzer = Analyzer::new(&Settings::default()).unwrap();
        let shows = |sentence: &str, rule: &str| {
            let explanation = analyzer.explain(sentence, FIXED_TIME.parse().unwrap()).unwrap();
            explanation
                .clauses
                .iter()
                .flatten()
                .any(|word| word.kind.split_once('>').is_some_and(|(_, name)| name == rule))
        };
        let faulty = recast::rules().filter(|rule| rule.examples.map(|it| shows(it, rule.name)) != [true, false]);
        assert_eq!(faulty.map(|rule| rule.name).collect::<Vec<_>>(), [""; 0]);
    }
}
