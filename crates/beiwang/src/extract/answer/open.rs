//! Finds the questions that a reply of the assistant's leaves open.

use crate::Str;
use crate::extract::Analyzer;
use crate::extract::note::Wording;
use crate::model::Context;
use crate::parse::clause::Mood;
use crate::parse::grammar::Role;
use crate::parse::{Clause, Parsed};
use crate::privacy::Redacted;
use crate::time::Now;

/// A question that waits for an answer stands this near the end of a reply.
const TAIL: usize = 200;
const MOST_QUESTIONS: usize = 4;
const LONGEST_QUESTION: usize = 40;
/// A clause this short belongs to the question after it: 有高血压，糖尿病吗.
const LONGEST_LEAD: usize = 8;
/// A reply longer than this has done the work, and waits for no text.
const LONGEST_PROMPT: usize = 80;

impl Analyzer {
    /// The context in which the message after this reply of the assistant's is read.
    pub(crate) fn context_after_reply(&self, reply: &Redacted, context: &Context) -> Context {
        let is_short = reply.text().len() <= LONGEST_PROMPT;
        let asks_for_it = reply.hits().any(self.answers.answer_material)
            || context.drafting && reply.hits().any(self.answers.answer_send);
        let awaits_material = is_short && (context.awaits_material || asks_for_it);
        let offers_to_forget = !context.playing && self.forgetting.is_offered(reply);
        let proposes = self.proposes(reply);
        let mut after = Context { awaits_material, offers_to_forget, proposes, ..context.clone() };
        let questions = if context.playing { Vec::new() } else { self.open_questions(reply, &mut after) };
        // 在吗 or 请稍等 leaves the question before it open.
        if !questions.is_empty() || reply.text().len() > LONGEST_LEAD {
            after.questions = questions;
        }
        after
    }

    /// 我给你列个清单 proposes something new, and 我帮你订 only takes up what was asked for.
    fn proposes(&self, reply: &Redacted) -> bool {
        let (hits, grammar) = (reply.hits(), &self.parser.grammar);
        let takes_up = |at: usize| {
            let mut verbs = hits.at(at).iter().filter_map(|hit| grammar.sense(hit.word).verb);
            verbs.any(|verb| grammar.slots[verb].spec.task)
        };
        hits.of(self.answers.answer_proposal).any(|hit| !takes_up(hit.end))
    }

    fn open_questions(&self, reply: &Redacted, context: &mut Context) -> Vec<Str> {
        let text = reply.text();
        let starts_a_sentence = |&at: &usize| matches!(text.char_before(at), '\0' | '。' | '!' | '?' | '\n');
        let Some(start) = (text.len().saturating_sub(TAIL)..text.len()).find(starts_a_sentence) else {
            return Vec::new();
        };
        // Only a short reply asks without a question mark.
        let requests = reply.hits().any(self.answers.answer_request);
        if start > 0 && !requests && !text.chars()[start..].contains(&'?') {
            return Vec::new();
        }
        let tail = Redacted::again(&self.lexicon, text.said(start..text.len()));
        let parsed = self.parse(&tail, Now::ANY);
        let words = |clause: &Clause| Wording { parsed: &parsed, is: &self.notes, tokens: clause.tokens.clone() };
        let mut questions = Vec::new();
        let mut lead: Option<&Clause> = None;
        for (index, clause) in parsed.clauses.iter().enumerate() {
            let own = words(clause);
            let goes_on = parsed.clauses.get(index + 1).is_some_and(|next| {
                next.sentence == clause.sentence
                    && words(next).after(next.tokens.start, self.answers.answer_or).is_some()
            });
            lead = lead.filter(|lead| lead.sentence == clause.sentence);
            if goes_on || !self.asks(clause, &own, start == 0) {
                let has_a_value = own.has(&[Role::Time, Role::Amount]);
                let leads = goes_on
                    || (own.chars().len() <= LONGEST_LEAD || has_a_value)
                        && !own.is_courtesy()
                        && !own.has(&[Role::Speaker]);
                lead = if leads && !own.numbers_an_item() { lead.or(Some(clause)) } else { None };
                continue;
            }
            // 请告诉我： only opens a list.
            let is_rhetorical = parsed
                .clauses
                .get(index + 1)
                .is_some_and(|next| words(next).after(next.tokens.start, self.answers.answer_because).is_some());
            if is_rhetorical || own.ends_with(self.answers.answer_request) {
                lead = None;
                continue;
            }
            let is_approval = own.ends_with(self.answers.answer_approval)
                && own.outside(&[self.answers.answer_approval]).all(|at| !parsed.roles[at].is_nominal())
                // 睡得怎么样
                && own.find(parsed.grammar.classes.so_that).is_none();
            let first = lead.take().filter(|lead| clause.chars.end - lead.chars.start <= LONGEST_QUESTION);
            let whole = own.part(first.unwrap_or(clause).tokens.start..clause.tokens.end);
            // 改到周五，可以吗 is worth keeping, but not the approval of a piece of advice.
            // 你呢 asks nothing without the assistant's own words.
            let is_empty =
                whole.roles().iter().all(|role| matches!(role, Role::Addressee | Role::Particle | Role::Determiner));
            self.turn_by_question(&whole, context);
            let presence = [self.answers.answer_presence, self.answers.answer_slight, self.notes.note_title];
            let is_a_call = whole.find(presence[0]).is_some()
                && whole.outside(&presence).all(|at| {
                    !parsed.roles[at].is_nominal()
                        && !parsed.roles[at].is_verbal()
                        && parsed.roles[at] != Role::Adjective
                });
            let is_worthless = is_empty
                || is_a_call
                || is_approval && !whole.has(&[Role::Time])
                || whole.find(self.answers.answer_offer).is_some();
            let first_word = whole.tokens.clone().find(|&at| parsed.roles[at] != Role::Mark);
            if let Some(at) = first_word.filter(|_| !is_worthless && whole.chars().len() <= LONGEST_QUESTION) {
                let end = end_of_options(&parsed, index).filter(|end| end - clause.chars.start <= 2 * LONGEST_QUESTION);
                questions.push(
                    parsed
                        .text
                        .said(parsed.tokens[at].start..end.unwrap_or(clause.chars.end))
                        .replace("**", "")
                        .replace('\n', " ")
                        .into(),
                );
            }
        }
        questions.split_off(questions.len().saturating_sub(MOST_QUESTIONS))
    }

    fn asks(&self, clause: &Clause, words: &Wording, is_short_reply: bool) -> bool {
        let is_unmarked_question = || {
            let ends_softly = words.ends_with(self.notes.note_soft_ending) && !words.has_a_question_word();
            let advises = words.find(self.answers.answer_advice).is_some();
            let turns_to_the_user = ends_softly && words.find(self.answers.answer_you).is_some();
            let offers_a_choice =
                words.find(self.answers.answer_or).is_some_and(|or| or.start > words.tokens.start + 1) && ends_softly;
            (clause.mood == Mood::Question && !ends_softly || offers_a_choice || turns_to_the_user)
                && !advises
                && !words.is_courtesy()
        };
        clause.closer == '?'
            || words.find(self.answers.answer_request).is_some()
            || clause.closer != ':' && (is_short_reply || clause.closer == ',') && is_unmarked_question()
    }
}

/// Where the list ends that follows the last question of a reply: 1. 内舱房 2. 海景房.
fn end_of_options(parsed: &Parsed, question: usize) -> Option<usize> {
    let rest = &parsed.clauses[question + 1..];
    let chars = &parsed.text.chars()[rest.first()?.chars.start..rest.last()?.chars.end];
    let is_a_list =
        matches!(chars, ['1', ..]) && chars.contains(&'2') || matches!(chars, ['a', ..]) && chars.contains(&'b');
    (is_a_list && rest.iter().all(|clause| clause.closer != '?')).then_some(rest.last()?.chars.end)
}
