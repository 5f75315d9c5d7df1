//! Reads one direction at one place: lead-in words, a rule's core, and trailing words.

use std::ops::Range;

use super::cues::{Cue, Cued, Stop};
use crate::lexicon::{Gives, InstructionSpec, Match, Needs, Rule, Subject};
use crate::{Effect, Group};

/// How far a free-form core is searched for its end.
const MAX_CORE_CHARS: usize = 80;

/// What the words around a core do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Demand,
    Ban,
    Permit,
    /// An earlier demand no longer holds.
    Release,
}

#[derive(Clone, Debug)]
pub(super) struct Direction<'a> {
    pub rule: &'a Rule,
    pub core: Match<'a>,
    /// With its lead-in and trailing words.
    pub range: Range<usize>,
    pub cues: Cue,
    pub stance: Stance,
    /// Whether a task follows in the same breath: 用表格对比这三款.
    pub in_task: bool,
}

/// The rules that one clause triggers, ready to be tried at places in it.
pub(super) struct Reader<'a, 'r> {
    pub cued: Cued<'a>,
    pub rules: &'r [&'a Rule],
    pub end: usize,
    /// Whether the clause ends in a question mark.
    pub asked: bool,
    /// Whether the clause is a question, with a mark or without.
    pub questions: bool,
    /// Whether this is only a look at what follows another direction, which looks no further itself.
    pub peeking: bool,
}

impl<'a> Reader<'a, '_> {
    /// The direction that starts at `start`. Rules go in order, each from the end of the lead-in backwards.
    pub fn read(&self, start: usize, inherited: Cue) -> Option<Direction<'a>> {
        if self.rules.is_empty() {
            return None;
        }
        let stops = self.cued.lead(start..self.end, inherited);
        let negators = stops.last()?.cues.only(Cue::NEGATED);
        self.rules.iter().find_map(|&rule| {
            // A free-form demand must not swallow a negator that the lead-in has already read.
            let may_start = |stop: &&Stop| match &rule.gives {
                Gives::Instruction(spec) if matches!(spec.needs, Needs::Standing | Needs::Ban | Needs::Replies) => {
                    stop.cues.has(negators) == (negators != Cue::NONE) && is_called_for(spec, stop.cues)
                }
                Gives::Instruction(InstructionSpec { effect: Some(Effect::Set), .. }) => {
                    !stop.cues.has(Cue::NEGATED | Cue::PERMIT | Cue::REVOKE)
                }
                Gives::Instruction(spec) => spec.needs != Needs::Task,
                _ => !stop.cues.has(Cue::NEGATED),
            };
            stops.iter().rev().filter(may_start).find_map(|&stop| self.try_rule(rule, start, stop))
        })
    }

    fn try_rule(&self, rule: &'a Rule, start: usize, stop: Stop) -> Option<Direction<'a>> {
        let core = self.core(rule, stop)?;
        let tail = self.cued.tail(core.range.end..self.end);
        let mut cues = stop.cues | tail.cues;
        if self.asked && tail.at == self.end {
            cues |= Cue::QUESTION;
        }
        let is_question = cues.has(Cue::QUESTION) && !cues.has(Cue::TAG);
        // 能用中文回答吗 is a request. 你不能用中文回答吗 and 你用中文回答吗 are not.
        if is_question && !cues.has(Cue::ASK | Cue::POLITE) {
            return None;
        }
        if is_question || cues.has(Cue::TAG) {
            cues = cues.without(Cue::PERMIT);
        }
        let found = Direction { rule, core, range: start..tail.at, cues, stance: Stance::Demand, in_task: false };
        let Gives::Instruction(spec) = &rule.gives else { return None };
        self.close(self.judge(spec, found, tail.cues)?, tail.cues)
    }

    /// Whether a free-form core has swallowed a question: 忘掉一个人需要多久.
    pub(super) fn asks_within(&self, found: &Direction) -> bool {
        let core = found.core.get("target").or(found.core.get("value")).unwrap_or(found.core.range.clone());
        let embeds = self.cued.word(core.clone(), Cue::VERB | Cue::SPEAK).is_some()
            || self.cued.parsed.text.folded(core.clone()).contains('我');
        found.rule.pattern.is_open_ended() && !embeds && self.cued.holds(core, Cue::WH)
    }

    /// Matches the core. For a pattern that ends in `$`, that is where the phrase ends, not the clause.
    fn core(&self, rule: &'a Rule, stop: Stop) -> Option<Match<'a>> {
        rule.pattern.may_start(self.cued.parsed, stop.at).then_some(())?;
        let up_to = |end| rule.pattern.match_start(self.cued.parsed, stop.at..end);
        if !rule.pattern.is_open_ended() {
            return up_to(self.end);
        }
        let later = stop.at + 1..self.end.min(stop.at + MAX_CORE_CHARS);
        let breaks = Cue::FINAL | Cue::CUT | Cue::REVOKE | Cue::AND | Cue::FRESH | Cue::BOUND;
        let mut candidates = self.cued.parsed.hits.within(later).iter().filter(|hit| self.cued.of(hit).has(breaks));
        let early = candidates.find_map(|hit| up_to(hit.start).filter(|_| self.breaks_at(hit.start, stop)));
        early.or_else(|| up_to(self.end))
    }

    /// Whether a free-form core, which starts at `start`, ends at `at`.
    fn breaks_at(&self, at: usize, start: Stop) -> bool {
        let (cued, rest, cues) = (self.cued, at..self.end, start.cues);
        if cued.whole_word(rest.clone(), Cue::FINAL | Cue::CUT).is_some()
            || cued.tail(rest.clone()).cues.has(Cue::REVOKE)
        {
            return true;
        }
        if let Some(and) = cued.whole_word(rest.clone(), Cue::AND) {
            let next = cued.skip_spaces(and.at..self.end)..self.end;
            // 不要代码和表格 is two bans, but the verb of 不要虚构法条和案例 governs both things.
            let governs = cued.word(start.at..at, Cue::VERB | Cue::GIVE).is_some_and(|verb| !verb.cues.has(Cue::GIVE));
            let second = if governs { Cue::VERB } else { Cue::VERB | Cue::ANY_THING };
            return cues.has(Cue::NEGATED | Cue::PERMIT) && cued.word(next, second).is_some();
        }
        if cued.word(rest.clone(), Cue::LASTING | Cue::ONCE).is_some_and(|word| cued.ends(word.at..self.end)) {
            return true;
        }
        // 不要在注释里用英文 is one direction, so a second needs more than its 用.
        let marked = Cue::FOR_GOOD | Cue::ONCE | Cue::NEGATED | Cue::POLITE;
        let stands_alone = |next: Direction| match &next.rule.gives {
            Gives::Instruction(spec) if !next.cues.has(marked) => {
                let is_complete =
                    cued.word(start.at..at, Cue::GIVE).is_some() && cued.ending(start.at..at).has(Cue::THING);
                spec.group != Group::Requirement
                    && (spec.needs == Needs::Nothing
                        || next.cues.has(Cue::REPLY)
                        || is_complete && matches!(spec.group, Group::Language | Group::Length))
            }
            _ => true,
        };
        if self.peeking {
            return cued.whole_word(rest, marked).is_some();
        }
        cued.parsed.is_boundary(at) && self.peek(at, Cue::NONE).is_some_and(stands_alone)
    }

    fn peek(&self, at: usize, inherited: Cue) -> Option<Direction<'a>> {
        Reader { peeking: true, ..*self }.read(at, inherited | Cue::DIRECTED)
    }

    /// Where the direction after `found` would start, and what it takes over: 不要表格和代码 bans both.
    pub fn after(&self, found: &Direction) -> Stop {
        let and = self.cued.word(found.range.end..self.end, Cue::AND);
        let shared = Cue::NEGATED | Cue::PERMIT | Cue::REPLY | Cue::YOU | Cue::NOW | Cue::MUST | Cue::REVOKE;
        and.map_or(Stop { at: found.range.end, cues: Cue::NONE }, |and| Stop {
            at: and.at,
            cues: found.cues.only(shared),
        })
    }

    /// Accepts `found` if what follows it in the clause leaves it standing.
    fn close(&self, mut found: Direction<'a>, tail: Cue) -> Option<Direction<'a>> {
        let (cued, rest) = (self.cued, found.range.end..self.end);
        let next = self.after(&found);
        let paused = tail.has(Cue::CLOSING | Cue::PARTICLE | Cue::CHANGE | Cue::TAG);
        let is_blank = !cued.parsed.text.chars()[rest.clone()].iter().any(|c| c.is_alphanumeric());
        if is_blank || paused || cued.whole_word(rest.clone(), Cue::CUT).is_some() {
            return Some(found);
        }
        // 英文回答和中文回答哪个更准 compares.
        if self.questions && next.at > found.range.end && cued.holds(rest.clone(), Cue::WH) {
            return None;
        }
        // A bare word may be the subject of what follows it: 清单都用表格.
        let is_bare = matches!(
            found.rule.gives,
            Gives::Instruction(InstructionSpec { needs: Needs::Address | Needs::Replies, .. })
        ) && next.at == found.core.range.end
            && cued.word(rest.clone(), Cue::FOR_GOOD | Cue::ONCE | Cue::NEGATED | Cue::REPLY | Cue::POLITE).is_none();
        if found.rule.pattern.is_open_ended() || self.peeking || !is_bare && self.peek(next.at, next.cues).is_some() {
            return Some(found);
        }
        let Gives::Instruction(spec) = &found.rule.gives else { return None };
        if cued.word(rest.clone(), Cue::COMMENT | Cue::WH).is_some()
            && cued.word(rest.clone(), Cue::TASK).is_none()
            && !tail.has(Cue::SPEAK)
        {
            return None;
        }
        // 英文解释我看不懂 complains of it.
        let is_unordered =
            found.range.start == found.core.range.start && cued.word(found.range.clone(), Cue::OPENER).is_none();
        if is_unordered && spec.group == Group::Language && cued.ending(rest.clone()).has(Cue::FEEDBACK) {
            return None;
        }
        // 一点 ends a phrase as a pause would: 这回讲详细点我照着修.
        let is_aimed = found.cues.has(Cue::FOR_GOOD | Cue::ONCE | Cue::REPLY) && !found.cues.has(Cue::NEGATED);
        let is_graded =
            matches!(spec.group, Group::Length | Group::Style) && cued.mentions(found.range.clone(), Cue::INDEFINITE);
        if is_aimed && is_graded && cued.word(rest.clone(), Cue::TASK).is_none() {
            return Some(found);
        }
        let has_object = cued.word(rest.clone(), Cue::POINTER | Cue::INDEFINITE).is_some();
        let replying = tail.has(Cue::REPLY) || cued.holds(found.core.range.clone(), Cue::REPLY);
        let is_open_question = self.questions && cued.holds(rest.clone(), Cue::WH);
        if replying && !has_object && !is_open_question {
            return Some(found);
        }
        // 用英文回答面试问题有什么技巧 asks about it.
        let asks_of_it = |hit: &crate::lexicon::Hit| {
            cued.of(hit).has(Cue::COMMENT) && cued.word(hit.end..self.end, Cue::WH).is_some()
        };
        if replying
            && !found.cues.has(Cue::ASK | Cue::POLITE)
            && cued.parsed.text.folded(rest.clone()).contains('有')
            && cued.parsed.hits.within(rest.clone()).iter().any(asks_of_it)
        {
            return None;
        }
        // 用英文写论文难吗 orders nothing.
        if self.questions
            && !found.cues.has(Cue::ASK | Cue::POLITE)
            && cued.ending(rest.clone()).has(Cue::QUESTION)
            && !cued.mentions(rest.clone(), Cue::TAG)
        {
            return None;
        }
        found.in_task = replying
            || tail.has(Cue::SPEAK)
            || cued.word(rest.clone(), Cue::TASK | Cue::HELP).is_some()
            || cued.word(rest.clone(), Cue::GIVE).is_some() && cued.holds(rest, Cue::TASK);
        // 以后用英文写邮件 is narrower than a language, so it is left to the free-form rules.
        let narrower =
            found.cues.has(Cue::FOR_GOOD | Cue::NEGATED) || found.stance != Stance::Demand || spec.group == Group::Role;
        (found.in_task && (!narrower || tail.has(Cue::SPEAK) && found.stance == Stance::Demand)).then_some(found)
    }
}

/// Whether the lead-in alone gives a rule that needs `Standing` or `Replies` a chance.
fn is_called_for(spec: &InstructionSpec, cues: Cue) -> bool {
    let firm = cues.has(Cue::MUST | Cue::INSIST);
    let banned = cues.has(Cue::BAN | Cue::RELEASE);
    if spec.needs == Needs::Ban {
        return banned;
    }
    if spec.needs == Needs::Standing {
        return cues.has(Cue::NEGATED | Cue::PERMIT | Cue::FOR_GOOD | Cue::INSIST | Cue::HEADING | Cue::REVOKE)
            || cues.has(Cue::REPLYING | Cue::ONCE)
            || firm && cues.has(Cue::REPLY | Cue::NOW | Cue::DIRECTED);
    }
    if spec.group != Group::Requirement {
        let to_you = cues.has(Cue::YOU) && (firm || cues.has(Cue::FOR_GOOD | Cue::ASK));
        return to_you
            || cues.has(Cue::REPLY | Cue::HEADING | Cue::DIRECTED)
            || cues.has(Cue::EXCESS) && spec.group == Group::Style;
    }
    cues.has(Cue::HEADING) && cues.has(Cue::DIRECTED)
        || cues.has(Cue::BRIEFED) && cues.has(Cue::BAN)
        || cues.has(Cue::STERN | Cue::REPLYING)
        || cues.has(Cue::LASTING)
            && (cues.has(Cue::BAN) || banned && cues.has(Cue::EXCESS) || !cues.has(Cue::NEGATED | Cue::PERMIT))
        || cues.has(Cue::REPLY) && (banned || firm || cues.has(Cue::LASTING))
        || cues.has(Cue::YOU)
            && banned
            && (cues.has(Cue::FOR_GOOD | Cue::EXCESS) || cues.has(Cue::AGAIN) && cues.has(Cue::POLITE))
        || cues.has(Cue::YOU) && cues.has(Cue::LASTING) && cues.has(Cue::INSIST)
}
