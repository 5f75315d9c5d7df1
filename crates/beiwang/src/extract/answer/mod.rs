//! Reads a message as the answer to what the assistant asked.
//!
//! A question and a sure answer are restated as one sentence, which the ordinary reader reads. Any answer keeps
//! its question in its note.

mod open;
mod question;
mod reply;
mod restate;
#[cfg(test)]
mod tests;
mod vouch;

use std::ops::Range;

use super::Analyzer;
use super::note::{self, Wording};
use crate::lexicon::classes;
use crate::model::{Context, Ending, MEDICATION, Reach, SPEAKER, Sensitivity};
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::voice::{Voice, Voices};
use crate::privacy::Redacted;
use crate::render::answer::{asked, with_one_verb};
use crate::time::Now;
use crate::{Analysis, Fact, Span};
use question::Question;
use reply::{Reply, Says};

/// A longer first clause is understood without its question.
const LONGEST_ELLIPSIS: usize = 20;
/// A note repeats no more than this of several questions.
const LONGEST_QUESTIONS: usize = 48;

classes! {
    pub(super) struct Classes {
        answer_advice, answer_agreed, answer_allergy, answer_approval, answer_around, answer_aside, answer_because,
        answer_diet, answer_earlier, answer_either, answer_elder, answer_family, answer_given_up, answer_how_long,
        answer_illness, answer_light_verb, answer_material, answer_murmur, answer_naming, answer_no, answer_offer,
        answer_often, answer_open, answer_or, answer_ordinal, answer_patient, answer_pause, answer_pet, answer_presence,
        answer_pronoun, answer_proposal, answer_refusal, answer_request, answer_self, answer_send, answer_slight,
        answer_tail, answer_topic, answer_unsure, answer_what, answer_yes, answer_you, person_prefix, surname_noun,
        surname_verb,
    }
}

/// What the opening of a message says in answer to the assistant. The default is that it answers nothing.
#[derive(Debug, Default)]
pub(super) struct Answer {
    /// The characters that answer.
    pub chars: Range<usize>,
    /// The words that go before them in their note.
    pub asked: Option<String>,
    /// Whether the questions are about someone whom only the context names.
    pub is_of_the_one_in_mind: bool,
    /// Whether they are put to the user, while advice is sought for someone else: 那您睡得怎么样.
    /// So may a question to 阿姨 be.
    pub may_be_the_users: bool,
    /// Whether a question is about the family's illnesses, so that one with no subject may be anyone's.
    is_of_the_family: bool,
    /// The characters that decline to answer.
    pub refused: Vec<Range<usize>>,
    /// The places whose facts are known better than the words alone tell them.
    reread: Vec<Span>,
    /// The replies that mean nothing without a question that was not understood.
    unread: Vec<Span>,
    facts: Vec<Fact>,
    /// Those about a 他 or 她.
    unbound: Vec<Fact>,
    /// What it puts an end to, of what only the question names. Its note tells how.
    pub endings: Vec<Ending>,
}

/// Whether a refusal in this message may be meant for the assistant. A proposal is turned down only in the barest
/// words: 不用了, but not 早就不用了.
pub(super) fn may_be_one(parsed: &Parsed, context: &Context) -> bool {
    let is_bare =
        |role: &Role| role.is_edge() || matches!(role, Role::Negator | Role::Want | Role::Verb | Role::Aspect);
    !context.questions.is_empty() || context.proposes && parsed.roles.iter().all(is_bare)
}

impl Answer {
    /// Puts the answer's facts in place of those that were read without the question.
    pub fn amend(&mut self, facts: &mut Vec<Fact>, unbound: &mut Vec<Fact>) {
        unbound.append(&mut self.unbound);
        let overlaps = |a: Span, b: Span| a.start() < b.end() && b.start() < a.end();
        facts.retain(|fact| !self.reread.iter().any(|&span| overlaps(span, fact.span)));
        // After 医生排除了什么病, 肺结核 is no diagnosis.
        let describes = |fact: &Fact| fact.implied && fact.traits.lasting;
        facts.retain(|fact| !describes(fact) || !self.unread.iter().any(|&span| overlaps(span, fact.span)));
        let is_an_illness = |fact: &Fact| {
            fact.traits.sensitive == Some(Sensitivity::Health) && !fact.traits.critical && fact.slot != MEDICATION
        };
        facts.retain(|fact| !(self.is_of_the_family && describes(fact) && is_an_illness(fact)));
        facts.retain(|fact| !(self.may_be_the_users && fact.implied && fact.subject != SPEAKER));
        if !self.facts.is_empty() {
            facts.append(&mut self.facts);
            facts.sort_by_key(|fact| fact.span.start());
        }
    }
}

impl Analyzer {
    /// Reads the opening of a message against the open questions of `context`.
    pub(super) fn answer(
        &self,
        parsed: &Parsed,
        voices: &Voices,
        claimed: &[Range<usize>],
        context: &Context,
        now: Now,
    ) -> Answer {
        if context.questions.is_empty() {
            return Answer::default();
        }
        let is_own = |words: &Wording| {
            let chars = words.chars();
            let is_claimed = claimed.iter().any(|claim| claim.start < chars.end && chars.start < claim.end);
            voices.at(chars.start) == Voice::Own && !is_claimed
        };
        let plain: Vec<_> = context.questions.iter().map(|words| with_one_verb(words)).collect();
        let redacted: Vec<_> = plain.iter().map(|words| Redacted::again(&self.lexicon, words)).collect();
        let parses: Vec<_> = redacted.iter().map(|question| self.parse(question, now)).collect();
        let message = Wording { parsed, is: &self.notes, tokens: 0..parsed.tokens.len() };
        // A name or a title may be the answer itself.
        let is_a_value = |at: usize| parsed.roles[at] == Role::Person || parsed.tokens[at].is(self.notes.note_title);
        let names_someone = message.tokens.clone().any(|at| message.is_someone(at) && !is_a_value(at));
        let questions = Question::read_all(&parses, &self.notes, &self.answers, context, names_someone);
        let replies = reply::opening(parsed, &self.notes, &self.answers, &questions, is_own);
        let pairs = restate::pair(&questions, &replies);

        let mut answer = Answer { is_of_the_one_in_mind: questions.iter().all(|it| it.leans), ..Answer::default() };
        // A parent is asked 您 about the child too, but not about its lasting illnesses.
        let is_a_child = |whom: &str| self.lexicon.lists(whom, parsed.grammar.classes.child);
        let asks_for_an_illness = || questions.iter().any(|it| it.words.find(self.answers.answer_illness).is_some());
        answer.may_be_the_users =
            context.about.as_deref().is_some_and(|whom| !is_a_child(whom) || asks_for_an_illness())
                && questions.iter().all(|it| it.words.has(&[Role::Addressee]) && !it.is_about_another())
                || questions.iter().any(Question::names_someone_unclear);
        answer.is_of_the_family = questions.iter().any(Question::is_of_the_family);
        let inner = Context { questions: Vec::new(), ..context.clone() };
        for (index, sentence, is_denied) in restate::sentences(&questions, &replies, &pairs) {
            let span = parsed.text.span(replies[index].words.chars());
            let Analysis { mut facts, unbound, .. } =
                self.read_in(&Redacted::again(&self.lexicon, &sentence), now, &inner);
            let agrees = |fact: &Fact| {
                is_denied.is_none_or(|is_denied| fact.negated == is_denied)
                    && self.vouches_for(fact, &replies, index, &questions)
            };
            facts.retain(agrees);
            answer.unbound.extend(unbound.into_iter().filter(agrees).map(|fact| placed(fact, span, parsed)));
            // What is said of someone else is never the user's, even if it gives no fact.
            if !facts.is_empty() || is_denied.is_none() && questions.iter().any(Question::is_about_another) {
                answer.reread.push(span);
            }
            answer.facts.extend(facts.into_iter().map(|fact| placed(fact, span, parsed)));
        }
        if let ([question], [reply, ..]) = (&*questions, &*replies)
            && let Some(sentence) = restate::of_its_thing(question, reply)
        {
            let span = parsed.text.span(reply.words.chars());
            let endings = self.read_in(&Redacted::again(&self.lexicon, &sentence), now, &inner).endings;
            answer.endings.extend(endings.into_iter().filter(|it| it.reach == Reach::All).map(|it| Ending {
                span,
                predicate: None,
                ..it
            }));
        }
        let (refusals, told): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.says == Says::Refusal);
        let is_bare =
            |reply: &&&Reply| !reply.words.has(&[Role::Verb, Role::Copula, Role::Negator, Role::Aspect, Role::Habit]);
        if questions.iter().any(|question| !question.is_polar() || question.about == question::About::Unclear) {
            answer.unread.extend(told.iter().filter(is_bare).map(|reply| parsed.text.span(reply.words.chars())));
        }
        answer.refused = refusals.iter().map(|reply| reply.words.chars()).collect();
        answer.reread.extend(answer.refused.iter().map(|chars| parsed.text.span(chars.clone())));
        if let (Some(first), Some(last)) = (told.first(), told.last())
            && (!answer.endings.is_empty() || needs_its_question(first, &questions))
        {
            answer.chars = first.words.chars().start..last.words.chars().end;
            answer.asked = Some(self.quote_questions(&questions, &replies, &pairs, now));
        }
        answer
    }

    /// The questions that were answered, with their dates; or all that fit, if that is not known.
    fn quote_questions(&self, questions: &[Question], replies: &[Reply], pairs: &[Option<usize>], now: Now) -> String {
        let is_known = replies.iter().zip(pairs).all(|(reply, pair)| pair.is_some() || reply.says == Says::Statement);
        let is_meant = |index: usize| {
            let is_refused = |(reply, pair): (&Reply, _)| pair == &Some(index) && reply.says == Says::Refusal;
            let is_paired = pairs.contains(&Some(index)) || !is_known || pairs.iter().all(Option::is_none);
            is_paired && !replies.iter().zip(pairs).any(is_refused)
        };
        let meant = questions.iter().enumerate().filter(|&(index, _)| is_meant(index));
        let dated = meant.map(|(_, question)| note::dated(&question.words, now.local.date()));
        let mut room = LONGEST_QUESTIONS;
        let fits = |words: &String| {
            let had_room = room > 0;
            room = room.saturating_sub(words.chars().count());
            had_room
        };
        asked(dated.take_while(fits).collect::<Vec<_>>().iter().map(String::as_str))
    }
}

fn needs_its_question(first: &Reply, questions: &[Question]) -> bool {
    let words = &first.words;
    // 头疼两天了 says it all, but the 氨氯地平 of 吃的哪一种 does not.
    let is_elliptic =
        words.chars().len() <= LONGEST_ELLIPSIS && !(words.has(&[Role::Term]) && words.content().len() > 1);
    first.says != Says::Statement
        || questions.iter().any(|question| {
            question.is_about_another()
                || is_elliptic && (!question.is_polar() || words.content().len() < 2 || question.shares_a_word(words))
        })
}

/// Moves a fact from its restated sentence to the words that the user typed.
fn placed(fact: Fact, span: Span, parsed: &Parsed) -> Fact {
    let mut fact = Fact { span, ..fact.clone() };
    for value in &mut fact.values {
        let typed = parsed.entities.iter().map(|found| &found.entity).find(|entity| entity.text == value.text);
        value.span = typed.map_or(span, |entity| entity.span);
    }
    fact
}
