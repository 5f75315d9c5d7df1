//! Finds the commas that dictation and hurried typing leave out.
//!
//! A seam needs words that can open a clause after it, and words that can end one before it. The less an opening
//! shows by itself, the more is asked of the words before it.

mod before;
mod openings;

use std::cell::LazyCell;

use super::frame::MAX_CLAUSE_TOKENS;
use super::grammar::Role::*;
use super::words::Words;
use before::{is_closed, is_finished, lasts, reaches_on, whole_frame};
use openings::SEAMS;

/// A shorter clause is read well enough in one piece.
const MIN_TOKENS: usize = 5;

/// What the words before a seam must be.
enum After {
    /// Anything that has a predicate, and waits for nothing more.
    Anything,
    /// An order that is to last.
    Order,
    /// One plain frame with its object, which shows whom it is about.
    Frame,
    /// Such a frame that says who someone is, or what they have, like or suffer from. Errands run on in too many ways.
    Statement,
    /// A statement that ends in a word after which no phrase goes on: a name, an age, 过敏.
    ClosedStatement,
}

struct Seam {
    after: After,
    opens: fn(&Words, usize) -> bool,
    /// A message that is cut at its `|`, and a near-miss that is not cut.
    #[cfg_attr(not(test), expect(dead_code))]
    examples: [&'static str; 2],
}

/// The clause that is being read.
pub(super) struct Open<'w, 'p> {
    pub message: &'w Words<'p>,
    pub first: usize,
    /// It goes on from a seam, and so may leave out its subject.
    pub is_led: bool,
    /// The message has no comma. Whoever does set them has left one out only where nothing else is possible.
    pub is_unpunctuated: bool,
}

impl<'p> Open<'_, 'p> {
    /// Whether the clause ends before `at`.
    pub fn ends_before(&self, at: usize) -> bool {
        let (message, classes) = (self.message, self.message.classes);
        // 算了 and 说错了 stand by themselves.
        let takes_back = || message.is(self.first, classes.second_thought) || message.is(self.first, classes.slip);
        if self.is_unpunctuated && self.first + 1 == at && self.first > 0 && takes_back() {
            return !message.role(at).is_edge();
        }
        if self.hands_over_a_memory(at) {
            return true;
        }
        let Some(words) = self.words_around(at) else { return false };
        let before = message.parsed.words(self.first..at);
        let frame = LazyCell::new(|| whole_frame(&before, self.is_led));
        let is_a_statement = || frame.as_ref().is_some_and(|frame| lasts(&before, frame));
        let fits = |seam: &Seam| match seam.after {
            After::ClosedStatement => is_closed(&before, &words) && (seam.opens)(&words, at) && is_a_statement(),
            _ if !self.is_unpunctuated || !(seam.opens)(&words, at) => false,
            After::Anything => is_finished(&before) || is_a_statement(),
            After::Order => {
                // After a verb, only 我才 and 现在帮我 cannot be its object.
                let is_no_object = words.role(at) == Speaker || words.role(at + 1) == Benefit;
                before.spells(before.run.clone(), classes.from_now_on)
                    && (is_finished(&before) || is_no_object && words.before(at).is_verbal() && words.len(at - 1) == 1)
            }
            After::Frame => frame.is_some(),
            After::Statement => is_a_statement(),
        };
        SEAMS.iter().any(fits) && !reaches_on(&before)
    }

    /// Whether the clause so far is only 帮我记住, and the speaker tells of themselves at `at`: that is no errand.
    fn hands_over_a_memory(&self, at: usize) -> bool {
        let message = self.message;
        message.role(at) == Speaker && message.role(at + 1) != De && {
            let helps = message.skip(self.first, |role| matches!(role, Please | Addressee));
            helps + 3 == at
                && (message.role(helps), message.role(helps + 1)) == (Benefit, Speaker)
                && message.is(at - 1, message.classes.memorising)
        }
    }

    /// The clause up to the next mark, unless the two words that meet at `at` rule out a seam.
    fn words_around(&self, at: usize) -> Option<Words<'p>> {
        let (message, last, next) = (self.message, self.message.before(at), self.message.role(at));
        let may_end = match last {
            De => !next.is_nominal() && next != Amount,
            Person | Place | Amount | Aspect | Verb => true,
            _ => self.is_unpunctuated && (last.is_nominal() || matches!(last, UnlistedVerb | Adjective)),
        };
        let is_a_break = |role| matches!(role, Mark | Space | End);
        let shortest = if self.is_led { 1 } else { 2 };
        (may_end
            && next != Particle
            && !is_a_break(next)
            && (shortest..MAX_CLAUSE_TOKENS).contains(&(at - self.first)))
        .then_some(())?;
        let end = at + (at..at + MAX_CLAUSE_TOKENS).take_while(|&at| !is_a_break(message.role(at))).count();
        let is_long = self.is_led || end - self.first >= MIN_TOKENS;
        (is_long && !message.is(at - 1, message.classes.setting)).then(|| message.parsed.words(self.first..end))
    }
}

#[cfg(test)]
pub(crate) fn examples() -> impl Iterator<Item = &'static str> {
    SEAMS.iter().flat_map(|seam| seam.examples)
}
