//! Finds the verb of a would-be request in a clause, the words that make it an order, and its object.

use std::ops::Range;

use super::marks::{Mark, Marked, Run};
use crate::extract::refusal::{Refusal, refuse};
use crate::lexicon::{Hit, Subject};
use crate::parse::Clause;

/// These forget only when they are forbidden: 别记.
const KEEPING: Mark = Mark::KEEP.union(Mark::HOLD);
pub(super) const VERBS: Mark =
    Mark::FORGET.union(Mark::LAPSE).union(Mark::ERASE).union(Mark::VOID).union(Mark::UNHEARD).union(KEEPING);
/// What may stand before the verb, or before an object that precedes it.
pub(super) const LEAD: Mark = (Mark::FILLER.union(Mark::YOU).union(Mark::POLITE).union(Mark::ASK).union(Mark::WISH))
    .union(Mark::NEVER.union(Mark::AS_IF).union(Mark::URGE).union(Mark::ALL).union(Mark::IN_MEMORY));
pub(super) const URGING: Mark =
    Mark::POLITE.union(Mark::ASK).union(Mark::URGE).union(Mark::ORDER).union(Mark::NEVER).union(Mark::AS_IF);
pub(super) const PERSON: Mark = Mark::ME.union(Mark::YOU);
pub(super) const CLOSE: Mark = Mark::PAST.union(Mark::ORDER).union(Mark::PARTICLE).union(Mark::QUESTION);

/// What the verb does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Act {
    /// Only a mind can, so whatever it takes is a memory: 忘掉, 别记, 当没听见.
    Forget,
    /// Also done to files, orders and drafts: 删掉, 别留.
    Erase,
    /// Done to rules and to messages: 作废, 撤回.
    Void,
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub act: Act,
    /// The marks of the verb itself.
    pub verb: Mark,
    /// Those of the words around the verb and the object.
    pub marks: Mark,
    pub object: Range<usize>,
    /// Whether the object comes first with no 把, where it could be a subject.
    pub fronted: bool,
    /// Whether a 哈 follows, which may soften an order, or tease about a lapse.
    pub softened: bool,
    pub range: Range<usize>,
}

impl Frame {
    pub fn is_to_you(&self) -> bool {
        self.marks.has(Mark::YOU | Mark::POLITE)
    }

    /// Whether some word other than the verb makes it an order.
    pub fn is_urged(&self) -> bool {
        self.marks.has(URGING)
    }
}

/// Whether a frame with these marks could as well tell what was done: 把记录删了.
pub(super) fn is_reported(marks: Mark) -> bool {
    marks.has(Mark::PAST) && !marks.has(URGING)
}

impl Marked<'_> {
    /// The frame around `verb`, from `start` on. It is `None` where the verb is not used as one of forgetting.
    pub fn frame(self, clause: &Clause, start: usize, verb: &Hit) -> Option<Result<Frame, Refusal>> {
        let own = self.of(verb);
        // An aside in brackets is a clause of its own.
        let bracket =
            self.parsed.text.chars()[start..verb.start].iter().rposition(|c| matches!(c, '(' | ')' | '【' | '】'));
        let opens = bracket.map(|at| start + at).filter(|&at| matches!(self.parsed.text.char_at(at), '(' | '【'));
        let start = opens.map_or(start, |at| at + 1);
        let hearer = if own.has(Mark::UNHEARD) { Mark::ME | Mark::JUST_NOW | Mark::EARLIER } else { Mark::empty() };
        let before = self.back(start..verb.start, LEAD | hearer);
        // In 我装作不知道, it is the user who pretends, and in 你当我不知道 the user who knows.
        let is_perceived = own.has(Mark::UNAWARE);
        let lead = self.words(before.at..verb.start);
        let pretends = lead.take_while(|word| is_perceived || !self.of(word).has(Mark::AS_IF));
        let pretends = pretends.filter(|word| self.of(word).has(PERSON)).last();
        if own.has(Mark::UNHEARD) && pretends.is_some_and(|word| self.of(word).has(Mark::ME)) {
            return None;
        }
        let after = self.front(verb.end..clause.chars.end, Mark::RESULT | CLOSE);
        // 忘 and 清 alone are mostly parts of other words.
        let goes_on = after.at == verb.end && !self.parsed.is_boundary(verb.end);
        let ends_a_word =
            before.at == verb.start && !self.parsed.is_boundary(verb.start) && self.parsed.is_boundary(verb.end);
        if verb.word.len == 1 && (goes_on || ends_a_word && own.has(Mark::ERASE)) {
            return None;
        }
        let (object, fronted, lead, close) = self.object(start..before.at, after, clause.chars.end);
        let asks = if clause.closer == '?' && close.at == clause.chars.end { Mark::QUESTION } else { Mark::empty() };
        // 别全记 leaves some to be kept, where 全别记 leaves none.
        let is_partly = before.marks.has(Mark::NEVER) && self.last(before.at..verb.start, Mark::ALL).is_some();
        let some = if is_partly { Mark::SOME } else { Mark::empty() };
        let marks = lead.marks | before.marks | after.marks | close.marks | asks | some;
        let act = match own {
            _ if own.has(Mark::UNHEARD) => marks.has(Mark::AS_IF).then_some(Act::Forget)?,
            _ if own.has(Mark::KEEP) => marks.has(Mark::NEVER).then_some(Act::Forget)?,
            _ if own.has(Mark::HOLD) => marks.has(Mark::NEVER).then_some(Act::Erase)?,
            _ if own.has(Mark::ERASE) => Act::Erase,
            _ if own.has(Mark::VOID) => Act::Void,
            _ => Act::Forget,
        };
        let softened = close.at == clause.chars.end
            && clause.sighs > 0
            && self.first(close.at..self.parsed.text.len(), Mark::ORDER).is_some();
        let frame = Frame { act, verb: own, marks, object, fronted, softened, range: lead.at..close.at };
        Some(self.vet(&frame, start, clause).map(|()| frame))
    }

    /// The object, which lies in `before` or else follows the verb, with the words that open and close the frame.
    fn object(self, before: Range<usize>, after: Run, end: usize) -> (Range<usize>, bool, Run, Run) {
        let hits = self.parsed.hits.within(before.clone());
        let mut takes = hits.iter().filter(|hit| self.of(hit).has(Mark::TAKE) && self.parsed.is_boundary(hit.start));
        if let Some(take) = takes.next().filter(|take| take.end <= before.end) {
            let lead = self.back(before.start..take.start, LEAD);
            return (take.end..before.end, false, Run { marks: lead.marks | Mark::TAKE, ..lead }, after);
        }
        let rest = after.at..end;
        let is_closed = after.marks.has(CLOSE - Mark::PAST) || rest.is_empty() || self.starts_anew(rest.clone());
        if is_closed {
            let lead = self.front(before.clone(), LEAD);
            // The 你 of 你记的 and the 所有 of 所有规则 belong to the object too.
            let shared = self.last(before.start..lead.at, Mark::YOU | Mark::ALL).filter(|_| lead.at < before.end);
            let object = shared.map_or(lead.at, |word| word.start)..before.end;
            return (object.clone(), !object.is_empty(), Run { at: before.start, ..lead }, after);
        }
        let ends = |hit: &&Hit| {
            self.of(hit).has((CLOSE - Mark::PAST) | Mark::BREAK)
                && self.parsed.is_boundary(hit.start)
                && self.parsed.is_boundary(hit.end)
                && !(self.of(hit).has(Mark::UNORDERED) && self.front(hit.end..end, CLOSE).at < end)
        };
        let cuts = |hit: &&Hit| ends(hit) || self.follows_the_object(rest.start, hit.start..end);
        let cut = self.parsed.hits.within(rest.clone()).iter().find(cuts).map_or(end, |hit| hit.start);
        let object = rest.start..self.back(rest.start..cut, Mark::PAST).at;
        (object.clone(), false, Run { at: before.end, marks: Mark::empty() }, self.front(object.end..end, CLOSE))
    }

    /// Whether `rest` opens with a subject of its own, after an object that is complete: 忘掉我的地址我要搬家了.
    fn follows_the_object(self, start: usize, rest: Range<usize>) -> bool {
        let subject = self.first(rest.clone(), PERSON).filter(|word| word.end < rest.end);
        subject.is_some_and(|word| self.first(word.end..rest.end, Mark::GLUE | Mark::SAID | Mark::KEEP).is_none())
            && self.within(start..rest.start).has(Mark::ME)
            && self.last(start..rest.start, Mark::PERSONAL | Mark::DATA | Mark::ALL).is_some()
    }

    pub fn starts_anew(self, rest: Range<usize>) -> bool {
        self.first(rest.clone(), Mark::BREAK | Mark::REASON)
            .is_some_and(|word| !self.of(word).has(Mark::PERSONAL | Mark::DATA))
            || matches!(self.parsed.text.char_at(rest.start), ')' | '】')
            || !self.parsed.text.chars()[rest].iter().any(|c| c.is_alphanumeric() || *c == crate::text::MASK)
    }

    /// Refuses a frame that orders nothing.
    fn vet(self, frame: &Frame, start: usize, clause: &Clause) -> Result<(), Refusal> {
        let (marks, object) = (frame.marks, frame.object.clone());
        let (prefix, suffix) = (start..frame.range.start, frame.range.end..clause.chars.end);
        let last = |range| self.last(range, Mark::all()).map_or(Mark::empty(), |word| self.of(word));
        let governs = Mark::UNORDERED | Mark::ME | Mark::OTHER | Mark::REPORT | Mark::HOW | Mark::SUPPOSE;
        // With no pause, only a finished remark may go before: 不用了把我的信息删掉.
        let is_apart = prefix.is_empty()
            || !last(prefix.clone()).has(governs)
                && (self.is_harmless(prefix.clone())
                    || (marks.has(Mark::POLITE) || marks.has(Mark::YOU) && last(prefix.clone()).has(CLOSE))
                        && !self.within(prefix.clone()).has(governs - Mark::ME)
                    || self.is_recalled(prefix.clone()));
        let is_finished = suffix.is_empty()
            || marks.has(CLOSE - Mark::PAST)
            || self.starts_anew(suffix.clone())
            || !frame.fronted && object.end == suffix.start && self.follows_the_object(object.start, suffix.clone());
        let ending = last(object.clone());
        let has_subject =
            frame.fronted && ending.has((governs - Mark::OTHER) | Mark::US) && !ending.has(Mark::TALK | Mark::DATA);
        let is_a_sigh = || self.words(start..frame.range.end).any(|it| it.word.is(self.parsed.grammar.classes.longing));
        refuse! {
            "forget.forbidden" => marks.has(Mark::NEVER) && !frame.verb.has(KEEPING),
            "forget.part-of-a-sentence" => !is_apart || !is_finished || self.parsed.text.char_at(object.start) == '的',
            "forget.told-as-done" => has_subject
                || marks.has(Mark::PAST) && self.within(start..object.start.max(start)).has(Mark::NEARLY)
                || is_reported(marks) && !marks.has(Mark::TAKE) && frame.act == Act::Forget && !frame.softened,
            "forget.asked-about" => self.within(object).has(Mark::HOW | Mark::MENTION)
                || marks.has(Mark::QUESTION) && !marks.has(Mark::ASK | Mark::POLITE | Mark::ORDER),
            "forget.own-wish" => marks.has(Mark::WISH)
                && !marks.has(Mark::YOU)
                && (frame.act == Act::Forget || self.within(frame.object.clone()).has(Mark::SORROW) || is_a_sigh()),
        }
        Ok(())
    }
}
