//! What each clause at the opening of a user's message says, as an answer.

use super::Classes;
use super::question::{Kind, Question};
use crate::EntityKind;
use crate::extract::note::{self, Wording};
use crate::lexicon::Class;
use crate::parse::Parsed;
use crate::parse::clause::Mood;
use crate::parse::grammar::Role;

/// No more clauses than this are read as answers.
const MOST_REPLIES: usize = 6;
const LONGEST_VALUE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Says {
    Yes,
    No,
    /// It agrees to a proposal, or does not know, or hedges.
    Vague,
    Refusal,
    /// The option at this place, or else the last.
    Ordinal(Option<usize>),
    /// A name, a thing or a number, and no more.
    Value,
    /// A sentence that has no subject.
    Statement,
}

pub(super) struct Reply<'a> {
    pub words: Wording<'a>,
    /// The same without 就是 and 吧 around it.
    pub core: Wording<'a>,
    pub says: Says,
}

/// The clauses that answer, up to the first that turns to something else.
pub(super) fn opening<'a>(
    parsed: &'a Parsed<'a>,
    notes: &'a note::Classes,
    is: &Classes,
    questions: &[Question],
    is_own: impl Fn(&Wording) -> bool,
) -> Vec<Reply<'a>> {
    let mut replies = Vec::new();
    let parts = parsed.clauses.iter().flat_map(|clause| {
        let whole = Wording { parsed, is: notes, tokens: clause.tokens.clone() };
        // A space before a figure is no pause to the parser, but it is one in 嗯 12周.
        let word = [is.answer_yes, is.answer_no].into_iter().find_map(|class| whole.after(whole.tokens.start, class));
        let parts = match word.filter(|&end| end + 1 < whole.tokens.end && parsed.roles[end] == Role::Space) {
            Some(end) => [Some(whole.part(whole.tokens.start..end)), Some(whole.part(end + 1..whole.tokens.end))],
            None => [Some(whole), None],
        };
        parts.into_iter().flatten().map(move |words| (clause, words))
    });
    for (clause, words) in parts.take(MOST_REPLIES) {
        let core = trimmed(&words, is.answer_around);
        let turns_away = words.after(words.tokens.start, is.answer_aside).is_some() || !is_own(&words);
        let says = match short(&words, &core, is, questions) {
            _ if turns_away || clause.closer == '?' => break,
            Some(says) => says,
            // 老师 at the end is a trade, and not a way to address the assistant.
            None if replies.len() + 1 == parsed.clauses.len() && words.is_all(notes.note_title) => Says::Value,
            // After 还咳嗽吗, 好了 is news.
            None if words.is_all(parsed.grammar.classes.recovered)
                && questions.iter().any(|it| it.is_polar() && it.words.has(&[Role::Term])) =>
            {
                Says::Statement
            }
            None if words.is_courtesy()
                || words.after(words.tokens.start, is.answer_pause).is_some() && words.content().len() < 2 =>
            {
                continue;
            }
            // The 吧 of 贷款吧 makes up a mind.
            None if clause.mood == Mood::Question && !words.ends_with(notes.note_guess) || words.requests() => break,
            None if words.has(&[Role::Mask, Role::Addressee]) => break,
            None if words.has_a_subject() && words.roles().len() > 1 && !is_a_list(&words) => {
                // 我爸有 leaves its object to the question.
                if replies.is_empty()
                    && matches!(words.roles(), [.., Role::Verb | Role::Copula] | [.., Role::Verb, Role::Aspect])
                    && words.content().len() < 2
                {
                    replies.push(Reply { words, core, says: Says::Vague });
                }
                break;
            }
            None if words.find(is.answer_unsure).is_some() && !core.has(&[Role::Amount]) && is_hedged(&words) => {
                Says::Vague
            }
            None if is_a_value(&core) => Says::Value,
            None => Says::Statement,
        };
        if says != Says::Yes || !only_murmurs(&words, is, questions) {
            replies.push(Reply { words, core, says });
        }
    }
    replies
}

/// 嗯，三年了 answers, but 嗯，我买单 passes on to something else.
fn only_murmurs(words: &Wording, is: &Classes, questions: &[Question]) -> bool {
    let rest = words.part(words.tokens.end..words.parsed.tokens.len());
    let [question] = questions else { return false };
    words.parsed.tokens[words.tokens.start].is(is.answer_murmur)
        && rest.roles().iter().any(|role| !role.is_edge())
        && !rest.has(&[Role::Term, Role::Amount, Role::Time, Role::Habit, Role::Attribute])
        && !rest.is_courtesy()
        && !question.shares_a_word(&rest)
}

/// 猫和狗 opens with a possible subject, and has nothing to say of it.
fn is_a_list(words: &Wording) -> bool {
    words
        .roles()
        .iter()
        .all(|role| role.is_nominal() || matches!(role, Role::Coordinator | Role::Mark | Role::Particle))
        && !words.has(&[Role::Term])
}

/// 吧 after a choice makes up a mind. Other hedges leave it open.
fn is_hedged(words: &Wording) -> bool {
    words.has(&[Role::Unsure, Role::Can, Role::Negator]) || words.content().is_empty()
}

/// The answers that are a fixed word, or an echo of the question's verb.
fn short(words: &Wording, core: &Wording, is: &Classes, questions: &[Question]) -> Option<Says> {
    let is_only = |class: Class| {
        let start = words.tokens.start + usize::from(words.roles().len() > 1 && words.roles()[0] == Role::Speaker);
        let tail = |end: usize| (end..words.tokens.end).all(|at| words.parsed.tokens[at].is(is.answer_tail));
        words.after(start, class).is_some_and(tail)
    };
    let is_polar = questions.iter().any(Question::is_polar);
    let proposes = questions.iter().any(|question| question.is_polar() && question.words.has(&[Role::Time]));
    let ordinal =
        words.parsed.hits.exact(core.chars().start, core.chars().end).and_then(|word| word.value(is.answer_ordinal));
    Some(match ordinal {
        Some(place) => Says::Ordinal(place.parse().ok()),
        None if words.find(is.answer_refusal).is_some() && words.content().len() <= 2 => Says::Refusal,
        None if is_only(is.answer_no) => Says::No,
        None if is_only(is.answer_yes) && is_polar => Says::Yes,
        None if is_only(is.answer_unsure) || is_only(is.answer_agreed) && proposes => Says::Vague,
        None => return echo(words, is, questions),
    })
}

/// 抽烟吗 is answered by 抽 or 不抽, and 查过吗 by 没查过.
fn echo(words: &Wording, is: &Classes, questions: &[Question]) -> Option<Says> {
    let (text, hits) = (words.parsed.text, words.parsed.hits);
    let mut chars = words.chars();
    let denial = hits.longest(chars.start, is.answer_no).filter(|hit| hit.end < chars.end);
    chars.start = denial.map_or(chars.start, |hit| hit.end);
    while let Some(tail) = hits.ending(chars.end, is.answer_tail).filter(|hit| hit.start > chars.start) {
        chars.end = tail.start;
    }
    let word = text.folded(chars);
    let is_echoed = |question: &Question| {
        let asked = question.words.parsed;
        let is_predicate = |&at: &usize| {
            asked.roles[at].is_verbal()
                || matches!(asked.roles[at], Role::Term | Role::Adjective | Role::Can | Role::Want)
        };
        let mut predicates = question.body().into_iter().filter(is_predicate).take(2);
        predicates.any(|at| asked.text.folded(asked.tokens[at].range()).starts_with(word))
    };
    let is_one = matches!(questions, [question] if question.is_polar() && is_echoed(question));
    is_one.then_some(if denial.is_some() { Says::No } else { Says::Yes })
}

/// `words` without the words of `class` at either end, unless nothing else is there.
fn trimmed<'a>(words: &Wording<'a>, class: Class) -> Wording<'a> {
    let mut tokens = words.tokens.clone();
    while let Some(next) = words.part(tokens.clone()).after(tokens.start, class).filter(|&next| next < tokens.end) {
        tokens.start = next;
    }
    while tokens.len() > 1 && words.parsed.roles[tokens.end - 1] == Role::Particle {
        tokens.end -= 1;
    }
    // 三年了 is as much a value as 三年.
    tokens.end -= usize::from(matches!(words.parsed.roles[tokens.clone()], [.., Role::Amount, Role::Aspect]));
    words.part(tokens)
}

fn is_a_value(core: &Wording) -> bool {
    use Role::*;
    let is_part = |role: &Role| {
        role.is_nominal()
            || role.is_value()
            || role.is_verbal()
            || matches!(role, Adjective | Coordinator | De | Mark | Space)
    };
    // 穿37码 and 有高血压 have a verb of their own.
    let is_a_predicate = core.roles().len() > 1 && core.roles().contains(&Verb);
    core.chars().len() <= LONGEST_VALUE
        && core.roles().iter().all(is_part)
        && !is_a_predicate
        && !core.content().is_empty()
}

impl Reply<'_> {
    pub fn value(&self) -> &str {
        self.core.parsed.text.said(self.core.chars())
    }

    /// Whether it is a number with no unit.
    pub fn is_a_number(&self) -> bool {
        let chars = self.core.chars();
        crate::parse::rules::number(self.core.parsed.text, chars.start).is_some_and(|(_, end)| end == chars.end)
    }

    fn is_one(&self, kinds: &[EntityKind]) -> bool {
        matches!(&self.core.parsed.tokens[self.core.tokens.clone()], [token] if token.kind().is_some_and(|kind| kinds.contains(&kind)))
    }

    pub fn is_a_duration(&self) -> bool {
        self.says == Says::Value && self.is_one(&[EntityKind::Duration])
    }

    /// Whether it is a value of this kind.
    pub fn fits(&self, kind: Kind, is: &Classes) -> bool {
        let core = &self.core;
        let opens_with_a_number = crate::parse::rules::number(core.parsed.text, core.chars().start).is_some();
        let is_words = !core.has(&[Role::Amount, Role::Time]) && !self.is_a_number();
        let is_a_name = is_words && !core.has(&[Role::Term]) && core.find(is.answer_diet).is_none();
        self.says == Says::Value
            && match kind {
                Kind::Thing => is_a_name && !core.has(&[Role::Verb]) && core.roles() != [Role::Adjective],
                Kind::Activity => is_words,
                Kind::Condition => is_words && core.has(&[Role::Term]),
                Kind::Place => core.has(&[Role::Place]) && is_words,
                Kind::Amount => {
                    opens_with_a_number && !core.has(&[Role::Time, Role::Space]) || core.roles() == [Role::Amount]
                }
                Kind::Duration => self.is_a_duration() || self.is_a_number(),
                Kind::Time => core.has(&[Role::Time]),
                Kind::Any => !core.has(&[Role::Verb, Role::Space]),
            }
    }
}
