//! Reads one direction at one place: lead-in words, a rule's core, and trailing words.

use std::cell::RefCell;
use std::ops::Range;

use super::cues::{Cue, Cued, Stop};
use crate::extract::refusal::Refused;
use crate::lexicon::{Hit, InstructionSpec, Match, Needs, Rule, Subject};
use crate::parse::grammar::Role;
use crate::{Effect, Group};

/// How far a free-form core is searched for its end.
const MAX_CORE_CHARS: usize = 80;
/// Fewer characters before a cue are its subject (周报以后用表格), not a remark of their own.
const MIN_REMARK_CHARS: usize = 4;

pub(super) type Candidate<'a> = (&'a Rule, &'a InstructionSpec);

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
    pub spec: &'a InstructionSpec,
    pub core: Match<'a>,
    /// With its lead-in and trailing words.
    pub range: Range<usize>,
    pub cues: Cue,
    pub stance: Stance,
    /// Whether a task follows in the same breath: 用表格对比这三款.
    pub in_task: bool,
}

/// The rules that one clause triggers, ready to be tried at places in it.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, 'r> {
    pub cued: Cued<'a>,
    pub rules: &'r [Candidate<'a>],
    pub refused: &'r RefCell<Refused>,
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
        let stops = self.cued.lead(start..self.end, inherited);
        let negators = stops.last()?.cues.only(Cue::NEGATED);
        self.rules.iter().find_map(|&(rule, spec)| {
            let may_start = |stop: &&Stop| match spec.needs {
                // A free-form demand must not swallow a negator that the lead-in has already read.
                Needs::Standing | Needs::Ban | Needs::Replies => {
                    stop.cues.has(negators) == (negators != Cue::NONE) && is_called_for(spec, stop.cues)
                }
                Needs::Task => false,
                _ => spec.effect != Some(Effect::Set) || !stop.cues.has(Cue::NEGATED | Cue::PERMIT | Cue::REVOKE),
            };
            stops.iter().rev().filter(may_start).find_map(|&stop| self.try_rule((rule, spec), start, stop))
        })
    }

    fn try_rule(&self, (rule, spec): Candidate<'a>, start: usize, stop: Stop) -> Option<Direction<'a>> {
        let core = self.core(rule, stop)?;
        let tail = self.cued.tail(core.range.end..self.end);
        let mut cues = stop.cues | tail.cues | Cue::QUESTION.when(self.asked && tail.at == self.end);
        cues |= self.cued.whole(&core.range).only(Cue::REPLY.when(spec.group != Group::Requirement));
        // 可以用表格吗 and 希望你能多举例 ask, and lift nothing.
        let hopes = cues.has(Cue::ASK) && self.cued.any(&(start..stop.at)).has(Cue::HOPE);
        cues = cues.without(Cue::PERMIT.when(cues.has(Cue::QUESTION | Cue::TAG) || hopes));
        let stance = stance(spec.group, cues);
        // The negator of 不得少于300字 belongs to the bound, so another stop reads it.
        let is_bound = stance == Stance::Ban && spec.group == Group::Length && core.get("n").is_some();
        if is_bound || spec.effect == Some(Effect::Set) && stance != Stance::Demand {
            return None;
        }
        let found = Direction { rule, spec, core, range: start..tail.at, cues, stance, in_task: false };
        match self.judge(&found, tail.cues).and_then(|()| self.close(&found, tail.cues)) {
            Ok(in_task) => return Some(Direction { in_task, ..found }),
            Err(refusal) => self.refused.borrow_mut().extend((!self.peeking).then_some((found.range, refusal))),
        }
        None
    }

    /// Matches the core. For a pattern that ends in `$`, that is where the phrase ends, not the clause.
    fn core(&self, rule: &'a Rule, stop: Stop) -> Option<Match<'a>> {
        rule.pattern.may_start(self.cued.parsed, stop.at).then_some(())?;
        let up_to = |end| rule.pattern.match_start(self.cued.parsed, stop.at..end);
        if !rule.pattern.is_open_ended() {
            return up_to(self.end);
        }
        let later = stop.at + 1..self.end.min(stop.at + MAX_CORE_CHARS);
        let aside = self.cued.aside(&later).and_then(|end| Some((end, up_to(end)?)));
        let later = later.start..aside.as_ref().map_or(later.end, |(end, _)| *end);
        let breaks = Cue::FINAL | Cue::CUT | Cue::REVOKE | Cue::AND | Cue::FRESH | Cue::BOUND;
        let mut candidates = self.cued.parsed.hits.within(later).iter().filter(|hit| self.cued.of(hit).has(breaks));
        let early = candidates.find_map(|hit| up_to(hit.start).filter(|_| self.breaks_at(hit, stop)));
        early.or(aside.map(|(_, core)| core)).or_else(|| up_to(self.end))
    }

    /// Whether a free-form core, which starts at `start`, ends before `word`.
    fn breaks_at(&self, word: &Hit, start: Stop) -> bool {
        let (cued, core, rest) = (self.cued, &(start.at..word.start), word.start..self.end);
        // The 如何 of 不要解释它如何工作 ends nothing.
        if cued.of(word).has(Cue::WH) && word.end < self.end {
            return false;
        }
        let is_attached = cued.parsed.hits.ending(word.start, cued.parsed.grammar.classes.attaches).is_some()
            && cued.of(word).has(Cue::PARTICLE | Cue::CLOSING)
            && cued.any(core).has(Cue::PART | Cue::ALL);
        if is_attached && !cued.of(word).has(Cue::DOUBT) {
            return false;
        }
        if cued.whole_word(rest.clone(), Cue::FINAL | Cue::CUT).is_some()
            || cued.tail(rest.clone()).cues.has(Cue::REVOKE)
            || cued.of(word).has(Cue::LASTING | Cue::ONCE) && cued.ends(word.end..self.end)
        {
            return true;
        }
        if let Some(and) = cued.whole_word(rest.clone(), Cue::AND) {
            // 不要代码和表格 is two bans, but the verb of 不要虚构法条和案例 governs both things.
            let governs = cued.word(core.clone(), Cue::VERB | Cue::GIVE).is_some_and(|verb| !verb.cues.has(Cue::GIVE));
            let next = cued.skip_spaces(and.at..self.end)..self.end;
            return start.cues.has(Cue::NEGATED | Cue::PERMIT)
                && cued.opens(&next, Cue::VERB | Cue::ANY_THING.when(!governs));
        }
        // 不要在注释里用英文 is one direction, so a second needs more than its 用.
        let marked = Cue::FOR_GOOD | Cue::ONCE | Cue::NEGATED | Cue::POLITE;
        let is_complete = || cued.opens(core, Cue::GIVE) && cued.ending(core).has(Cue::THING);
        let stands_alone = |Direction { spec, cues, .. }| {
            cues.has(marked)
                || spec.group != Group::Requirement && (spec.needs == Needs::Nothing || cues.has(Cue::REPLY))
                || matches!(spec.group, Group::Language | Group::Length) && is_complete()
        };
        if self.peeking {
            return cued.whole_word(rest, marked).is_some();
        }
        cued.parsed.is_boundary(word.start) && self.peek(word.start, Cue::NONE).is_some_and(stands_alone)
    }

    pub fn peek(&self, at: usize, inherited: Cue) -> Option<Direction<'a>> {
        Reader { peeking: true, ..*self }.read(at, inherited | Cue::DIRECTED)
    }

    /// Where the direction after `found` would start, and what it takes over: 不要表格和代码 bans both.
    pub fn after(&self, found: &Direction) -> Stop {
        let shared = Cue::NEGATED | Cue::PERMIT | Cue::REPLY | Cue::YOU | Cue::NOW | Cue::MUST | Cue::REVOKE;
        match self.cued.word(found.range.end..self.end, Cue::AND) {
            Some(and) => Stop { at: and.at, cues: found.cues.only(shared) },
            None => Stop { at: found.range.end, cues: Cue::NONE },
        }
    }

    /// A direction that follows some other remark with no pause: 我英文不好你用中文回答吧.
    pub fn after_remark(&self, start: usize) -> Option<Direction<'a>> {
        let cued = self.cued;
        let hits = cued.parsed.hits.within((start + MIN_REMARK_CHARS - 1).min(self.end)..self.end).iter();
        let mut openers =
            hits.filter(|hit| cued.of(hit).has(Cue::FRESH | Cue::YOU) && cued.parsed.is_boundary(hit.start));
        openers.find_map(|hit| {
            let (remark, opener) = (&(start..hit.start), cued.of(hit));
            let last = cued.ending(remark);
            // 你怎么老叫我亲爱的 is one complaint.
            let complains = cued.opens(&(hit.start.saturating_sub(3).max(start)..hit.start), Cue::WH);
            let finished = last.has(Cue::CHANGE | Cue::PARTICLE) || last.has(Cue::FEEDBACK) && !complains;
            let may_address = remark.len() >= MIN_REMARK_CHARS
                && !last.has(Cue::REPORT | Cue::SHOWN | Cue::OTHER | Cue::MUST | Cue::WISH);
            let found = (finished || may_address).then(|| self.read(hit.start, Cue::NONE))??;
            let is_addressed = opener.has(Cue::YOU | Cue::POLITE) && !found.in_task
                || opener.has(Cue::BAN) && cued.opens(&(hit.end..self.end), Cue::FOR_ME)
                || opener.has(Cue::LASTING)
                    && (found.cues.has(Cue::YOU | Cue::REPLY)
                        || cued
                            .word(found.core.range.clone(), Cue::OPENER)
                            .is_some_and(|word| word.at > found.core.range.start + 1));
            // In 结婚了以后说是可以办, 以后 closes the remark and means "after".
            let is_after = last.has(Cue::CHANGE)
                && opener.has(Cue::LASTING)
                && found.spec.group == Group::Requirement
                && found.stance == Stance::Demand
                && !cued.any(&found.range).has(Cue::FOR_ME | Cue::ANY_THING);
            // 我受不了你用英文回答
            let roles = cued.roles(remark);
            // 很高兴和你做朋友
            let follows_a_preposition =
                matches!(roles.last(), Some(Role::Coordinator | Role::Benefit | Role::Disposal | Role::About));
            let is_object = opener.has(Cue::YOU)
                && !last.has(Cue::FEEDBACK)
                && roles.first() == Some(&Role::Speaker)
                && (last.has(Cue::CHANGE) && roles.len() <= 4
                    || roles
                        .last()
                        .is_some_and(|&role| role.is_verbal() || matches!(role, Role::Causative | Role::Want))
                    || roles.len() <= 3 && roles.contains(&Role::Negator));
            // 价格再便宜点我以后都在你这里拿货
            let is_own_plan = opener.has(Cue::LASTING) && roles.last() == Some(&Role::Speaker);
            // In English, what stands before 'always' or 'never' is their subject.
            let is_governed = is_object
                || follows_a_preposition
                || is_own_plan
                || cued.parsed.text.folded(remark.clone()).is_ascii() && !opener.has(Cue::POLITE)
                || cued.is_report(remark)
                || !finished
                    && (cued.whole(remark).has(Cue::WH | Cue::CONDITION) || roles.contains(&Role::Interrogative))
                || !last.has(Cue::CHANGE | Cue::PARTICLE) && cued.led(remark).cues.has(Cue::NEGATED);
            let is_apart = !is_after && (finished || is_addressed && may_address);
            (is_apart && (cued.opens(remark, Cue::REGARDLESS) || !is_governed)).then_some(found)
        })
    }
}

fn stance(group: Group, cues: Cue) -> Stance {
    // 你可以用中文回答 and 可以简短点 are soft demands.
    let lifts = match group {
        Group::OutputFormat => cues.has(Cue::CHANGE | Cue::NOW | Cue::ONCE) || !cues.has(Cue::ASK),
        Group::Language => cues.has(Cue::CHANGE) && !cues.has(Cue::REPLY) || !cues.has(Cue::ASK),
        _ => group == Group::Requirement,
    };
    let releases = cues.has(Cue::RELEASE) && cues.has(Cue::AGAIN | Cue::CHANGE) && group != Group::Requirement;
    match (cues.has(Cue::REVOKE), cues.has(Cue::NEGATED)) {
        (true, true) => Stance::Permit,
        (true, false) => Stance::Release,
        (false, true) if releases => Stance::Release,
        (false, true) => Stance::Ban,
        (false, false) if lifts && cues.has(Cue::PERMIT) => Stance::Permit,
        (false, false) => Stance::Demand,
    }
}

/// Whether the lead-in alone gives a rule that needs `Standing`, `Ban` or `Replies` a chance.
fn is_called_for(spec: &InstructionSpec, cues: Cue) -> bool {
    let (firm, banned) = (cues.has(Cue::MUST | Cue::INSIST), cues.has(Cue::BAN | Cue::RELEASE));
    match spec.needs {
        Needs::Ban => banned,
        Needs::Standing => {
            cues.has(Cue::NEGATED | Cue::PERMIT | Cue::FOR_GOOD | Cue::INSIST | Cue::HEADING | Cue::REVOKE)
                || cues.has(Cue::REPLYING | Cue::ONCE)
                || firm && cues.has(Cue::REPLY | Cue::NOW | Cue::DIRECTED)
        }
        _ if spec.group != Group::Requirement => {
            cues.has(Cue::YOU) && (firm || cues.has(Cue::FOR_GOOD | Cue::ASK))
                || cues.has(Cue::AIMED)
                || cues.has(Cue::EXCESS) && spec.group == Group::Style
        }
        _ => {
            cues.has(Cue::HEADING) && cues.has(Cue::DIRECTED)
                || cues.has(Cue::BRIEFED) && cues.has(Cue::BAN)
                || cues.has(Cue::STERN | Cue::REPLYING)
                || cues.has(Cue::LASTING)
                    && (cues.has(Cue::BAN) || banned && cues.has(Cue::EXCESS) || !cues.has(Cue::NEGATED | Cue::PERMIT))
                || cues.has(Cue::REPLY) && (banned || firm || cues.has(Cue::LASTING))
                || cues.has(Cue::YOU)
                    && banned
                    && (cues.has(Cue::FOR_GOOD | Cue::EXCESS) || cues.has(Cue::AGAIN) && cues.has(Cue::POLITE))
        }
    }
}
