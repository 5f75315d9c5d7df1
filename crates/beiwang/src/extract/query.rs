//! Picks the words of a message that recall goes by.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Analyzer;
use crate::lexicon::{Hit, Lexicon, Subject, Themes, classes};
use crate::model::{Focus, Query, QueryPart, QueryWord};
use crate::parse::grammar::Role;
use crate::parse::token::{Pos, Token};
use crate::parse::{Mood, Parsed};
use crate::privacy::Redacted;
use crate::text::{Sieve, is_alphanumeric, is_han};
use crate::time::Now;
use crate::{EntityKind, Result, Str};

const MAX_QUESTIONS: usize = 3;
const MAX_WORDS_A_PART: usize = 12;
/// Of what asks nothing only the two ends count, which is where people put what matters.
const END_TOKENS: usize = 64;

const USUAL_BYTES: usize = 256;

classes! {
    struct Classes {
        about_me, advice_on, advising, asking, filler, following_up, how_to, kin, knowing, past_question,
        personal_question, probing, relation, remembering, seeking_advice, unsearched, weak_word, weighing,
    }
}

#[derive(Debug)]
pub(super) struct Queries {
    classes: Classes,
    /// For the one name of each relation, all its words.
    relations: HashMap<Str, Vec<Str>>,
    /// The words for other people, by their first character, longest first.
    people: HashMap<char, Vec<Str>>,
    /// The first characters of those.
    people_start: Sieve,
    /// The characters that are no filler.
    telling: Sieve,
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
        let fillers = lexicon.words().iter().filter(|word| word.is(classes.filler));
        let mut telling = Sieve::of(|_| true);
        fillers.flat_map(|word| word.text.chars()).for_each(|c| telling.refuse(c));
        let mut people = HashMap::<char, Vec<Str>>::default();
        for word in lexicon.words().iter().filter(|word| word.is(classes.kin) || word.is(classes.relation)) {
            people.entry(word.text.chars().next().unwrap_or_default()).or_default().push(word.text.clone());
        }
        people.values_mut().for_each(|words| words.sort_by_key(|word| std::cmp::Reverse(word.len())));
        let mut people_start = Sieve::of(|_| false);
        people.keys().for_each(|&c| people_start.admit(c));
        Ok(Self { classes, relations, people, people_start, telling })
    }

    fn weight(&self, parsed: &Parsed, token: &Token) -> f32 {
        let folded = parsed.text.folded(token.range());
        // Whatever the dictionary says of 朵朵 or 静静, it is most likely a name.
        let is_doubled =
            || token.len() == 2 && folded.starts_with(is_han) && folded.chars().next() == folded.chars().next_back();
        let weight = match token.pos {
            _ if token.is(self.classes.unsearched) || token.is(self.classes.filler) => 0.0,
            _ if token.is(self.classes.relation) => return 1.0,
            _ if token.is(self.classes.weak_word) => 0.35,
            _ if is_doubled()
                && (token.word.is_none() && token.pos != Pos::Verb || parsed.grammar.role(token) == Role::Noun) =>
            {
                1.0
            }
            Pos::Pronoun | Pos::Preposition | Pos::Conjunction | Pos::Particle | Pos::Measure | Pos::Adverb => 0.0,
            Pos::Space | Pos::Mark | Pos::Mask | Pos::Foreign => 0.0,
            Pos::Numeral | Pos::Locative | Pos::TimeWord | Pos::Entity(EntityKind::Time, _) => 0.4,
            Pos::Verb | Pos::Adjective => 0.8,
            _ => 1.0,
        };
        if token.len() == 1 { weight * 0.7 } else { weight }
    }

    pub fn read(&self, parsed: &Parsed) -> Query {
        let (classes, hits, text) = (&self.classes, parsed.hits, |token: &Token| parsed.text.folded(token.range()));
        // What stands before a colon only announces the question.
        let sentences = parsed
            .tokens
            .split_inclusive(|token| token.pos == Pos::Mark && matches!(text(token), "?" | "。" | "!" | ":" | "\n"));
        let (mut query, mut rest) =
            (Query { words: Vec::with_capacity(MAX_WORDS_A_PART), ..Query::default() }, SmallVec::<[_; 4]>::new());
        for sentence in sentences.rev() {
            let asks = sentence.last().is_some_and(|mark| text(mark) == "?") && query.parts.len() < MAX_QUESTIONS;
            if asks {
                self.add_part(&mut query, parsed, sentence.iter().rev().take(2 * END_TOKENS).rev(), true);
            } else {
                rest.push(sentence);
            }
        }
        let (rest, count) = (rest.iter().rev().copied().flatten(), rest.iter().map(|it| it.len()).sum::<usize>());
        let ends = rest.enumerate().filter(|&(at, _)| at < END_TOKENS || at + END_TOKENS >= count);
        self.add_part(&mut query, parsed, ends.map(|(_, token)| token), false);

        let names_a_thing = |token: &Token| {
            self.weight(parsed, token) > 0.0 && !token.is(classes.about_me) && !token.is(classes.remembering)
        };
        (query.personal, query.about_past) = (hits.any(classes.personal_question), hits.any(classes.past_question));
        query.wants_profile =
            query.personal && hits.any(classes.remembering) && !parsed.tokens.iter().any(names_a_thing);
        let is_about_me = |(at, role): (usize, &Role)| {
            *role == Role::Speaker && (at == 0 || !matches!(parsed.roles[at - 1], Role::Benefit | Role::Causative))
        };
        query.probes = hits.any(classes.following_up)
            || hits.any(classes.asking)
                && (hits.any(classes.probing)
                    || !hits.any(classes.seeking_advice) && parsed.roles.iter().enumerate().any(is_about_me));
        query.advice_on = self.advice_on(parsed, query.probes);
        query.leans = hits.any(classes.asking) && query.words.iter().all(|word| word.weight < 0.5);
        query
    }

    /// The themes that a request for advice points at by its commonest words, if the message is one.
    fn advice_on(&self, parsed: &Parsed, probes: bool) -> Option<SmallVec<[Str; 2]>> {
        let (classes, hits) = (&self.classes, parsed.hits);
        // The 车 of 晕车 and the 选 of 当选 are no words.
        let is_a_word = |hit: &&Hit| hit.word.len > 1 || parsed.is_boundary(hit.start) && parsed.is_boundary(hit.end);
        let words = |class| hits.of(class).filter(is_a_word);
        // 能去吗 and 吃啥好 weigh a choice, where 发生在哪个时期 asks for a fact.
        let weighs_a_choice = || {
            parsed.clauses.iter().any(|clause| clause.mood == Mood::Question)
                && (parsed.roles.iter().any(|role| matches!(role, Role::Can | Role::Want))
                    || words(classes.weighing).next().is_some())
        };
        let advises = !hits.any(classes.knowing)
            && !hits.any(classes.probing)
            && (words(classes.advising).next().is_some() || !probes && !hits.any(classes.how_to) && weighs_a_choice());
        let themes = words(classes.advice_on).filter_map(|hit| hit.word.value(classes.advice_on));
        advises.then(|| themes.map(Str::from).take(MAX_WORDS_A_PART).collect())
    }

    fn add_part<'t>(
        &self,
        query: &mut Query,
        parsed: &Parsed,
        tokens: impl Iterator<Item = &'t Token<'t>>,
        is_question: bool,
    ) {
        let (first, part, mut last_end, mut folded) =
            (query.words.len(), query.parts.len() as u8, usize::MAX, String::new());
        for token in tokens {
            if folded.is_empty() {
                folded.reserve(parsed.text.source().len().min(USUAL_BYTES));
            }
            let text = parsed.text.folded(token.range());
            let weight = self.weight(parsed, token);
            folded.push_str(if token.pos == Pos::Foreign { " " } else { text });
            let text = if token.pos == Pos::Quote { text.trim_matches(|c: char| !c.is_alphanumeric()) } else { text };
            if weight == 0.0 || text.is_empty() || query.words[first..].iter().any(|word| word.forms[0] == text) {
                continue;
            }
            let mut forms = smallvec::smallvec![Str::from(text)];
            let others = token.value(self.classes.relation).and_then(|name| self.relations.get(name));
            forms.extend(others.into_iter().flatten().filter(|other| *other != text).cloned());
            if query.words.len() - first == MAX_WORDS_A_PART {
                query.words.remove(first + MAX_WORDS_A_PART / 2);
            }
            query.words.push(QueryWord { forms, weight, part, joined: last_end == token.start });
            last_end = token.end;
        }
        if query.words.len() > first || query.parts.is_empty() && !is_question {
            query.parts.push(QueryPart { folded, is_question });
        }
    }
}

impl Analyzer {
    /// What recall needs of a question from which nothing is learnt.
    pub(crate) fn read_question(&self, message: &Redacted, now: Now) -> (Focus, Query) {
        let parsed = self.parse(message, now);
        (parsed.focus(), self.queries.read(&parsed))
    }

    pub(crate) fn themes(&self) -> &Themes {
        &self.parser.themes
    }

    /// The first of the user's people whom folded text names, by the one name of their relation.
    pub(crate) fn person_in<'a>(&'a self, text: &str) -> Option<&'a str> {
        let word_at = |(at, c): (usize, char)| {
            let word = self.queries.people.get(&c)?.iter().find(|word| text[at..].starts_with(word.as_str()))?;
            // One character is a person in 我妈, and not in 姑且.
            (word.len() > c.len_utf8() || text[..at].ends_with('我')).then_some(word)
        };
        text.char_indices()
            .filter(|&(_, c)| self.queries.people_start.passes(c))
            .find_map(word_at)
            .map(|word| self.relation(word).unwrap_or(word))
    }

    /// Whom folded text opens with, by the one name of their relation: not the husband of 我闺蜜的丈夫.
    pub(crate) fn subject_of<'a>(&'a self, text: &str) -> Option<&'a str> {
        const LEAD_CHARS: usize = 2;
        let mut starts = text
            .char_indices()
            .take(LEAD_CHARS + 1)
            .take_while(|&(at, _)| text[..at].chars().all(|c| matches!(c, '我' | '家' | '的')));
        starts.find_map(|(at, c)| {
            let word = self.queries.people.get(&c)?.iter().find(|word| text[at..].starts_with(word.as_str()))?;
            (word.len() > c.len_utf8() || at > 0).then(|| self.relation(word).unwrap_or(word))
        })
    }

    /// Whether a folded character adds nothing to what a sentence tells.
    pub(crate) fn is_filler(&self, c: char) -> bool {
        !is_alphanumeric(c) || !self.queries.telling.passes(c)
    }
}
