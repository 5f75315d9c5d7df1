//! The assistant's offer to forget, and a yes to it.
//!
//! A yes is no request of its own, so it erases nothing, and gets the words to say.

use super::frame::{Act, CLOSE, LEAD, VERBS};
use super::marks::{Mark, Marked};
use super::reach::{Footing, Reach};
use super::{Forgetting, Request};
use crate::lexicon::Class;
use crate::privacy::Redacted;

impl Forgetting {
    /// Whether `reply` ends by asking if it should forget what was just said: 需要我忘掉吗, 要我删掉这条信息吗.
    pub fn is_offered(&self, reply: &Redacted) -> bool {
        let (text, hits) = (reply.text(), reply.hits());
        let Some(offer) = hits.of(self.classes.answer_offer).next_back() else { return false };
        let pointing = Mark::THIS | Mark::SENTENCE | Mark::DATA | Mark::MEMORY | Mark::IN_MEMORY | Mark::GLUE;
        let allowed = VERBS | CLOSE | Mark::TAKE | Mark::RESULT | pointing;
        let (mut at, mut marks) = (offer.end, Mark::empty());
        while let Some(word) = hits.at(at).iter().find(|hit| self.marks[hit.word.id].has(allowed)) {
            (at, marks) = (word.end, marks | self.marks[word.word.id]);
        }
        let names_nothing_else = !text.chars()[at..].iter().any(|c| c.is_alphanumeric());
        let is_of_a_memory = marks.has(Mark::IN_MEMORY | Mark::MEMORY | Mark::DATA);
        names_nothing_else && (marks.has(Mark::FORGET) || marks.has(Mark::ERASE) && is_of_a_memory)
    }
}

impl<'a> Marked<'a> {
    /// The whole message, if it only agrees: 好的, 是的，删掉.
    pub fn assent(self, yes: Class) -> Option<Request<'a>> {
        let parsed = self.parsed;
        let slight = (LEAD - Mark::NEVER) | CLOSE | Mark::COURTESY | Mark::RESULT | Mark::TAKE | Mark::THIS;
        let agreeing = slight | Mark::FORGET | Mark::LAPSE | Mark::ERASE;
        let only_agrees =
            parsed.clauses.iter().all(|clause| self.front(clause.chars.clone(), agreeing).at == clause.chars.end);
        let range = 0..parsed.text.len();
        let marks = self.within(range.clone());
        let declines = marks.has(Mark::NEVER | Mark::RETRACT | Mark::QUESTION | Mark::VOID);
        let says_yes = marks.has(agreeing - slight) || parsed.hits.longest(0, yes).is_some();
        (only_agrees && says_yes && !declines).then(|| Request {
            rule: Reach::LastMessage.name(),
            range,
            sentence: 0,
            act: Act::Forget,
            marks,
            reach: Reach::LastMessage,
            footing: Footing::Doubtful,
        })
    }
}
