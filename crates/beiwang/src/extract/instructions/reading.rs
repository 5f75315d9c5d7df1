//! Walks the clauses of a message, and keeps the directions that are the user's own.

use std::ops::Range;

use smallvec::SmallVec;

use super::cues::{Cue, Cued, Stop};
use super::direction::{Direction, Reader, Stance};
use super::setting::{Setting, condition_of, is_order, is_report, is_task, lets_alone};
use super::wording::Wording;
use crate::extract::orders::Orders;
use crate::lexicon::{Family, Gives, InstructionSpec, MAX_CLAUSE_CHARS, Needs, Rule, Subject};
use crate::parse::clause::{Clause, Mood, UNMARKED};
use crate::{Effect, Group};

/// A message with more instructions than this is read no further for them.
const MAX_INSTRUCTIONS: usize = 64;
/// How far before what a task says of its answer a negator may still deny it.
const MAX_DENIAL_CHARS: usize = 4;

/// One message, as far as it has been read.
pub(super) struct Reading<'a> {
    cued: Cued<'a>,
    wording: Wording<'a>,
    found: Orders,
    setting: Setting,
    /// What holds for the whole message.
    given: Cue,
    /// What earlier words pass on to the rest of their sentence.
    carried: Cue,
    /// What a label such as 禁止： passes on to its line, or to the list under it.
    heading: Cue,
    /// The direction that the last clause set, which the next may take back.
    last: Option<Direction<'a>>,
}

impl<'a> Reading<'a> {
    /// The directions of a whole message, for all of which `given` holds.
    pub fn directions(wording: Wording<'a>, given: Cue) -> Orders {
        let mut reading = Self {
            cued: wording.cued,
            wording,
            found: Orders::default(),
            setting: Setting::default(),
            given,
            carried: Cue::NONE,
            heading: Cue::NONE,
            last: None,
        };
        let mut index = 0;
        while index < wording.cued.parsed.clauses.len() && reading.found.instructions.len() < MAX_INSTRUCTIONS {
            index += reading.clause(index);
        }
        reading.found
    }

    /// Reads the clause at `index`, and says how many clauses that took.
    fn clause(&mut self, index: usize) -> usize {
        let clauses = &self.cued.parsed.clauses;
        let clause = &clauses[index];
        if index > 0 && clauses[index - 1].sentence != clause.sentence {
            self.start_sentence(&clauses[index - 1], clause);
        }
        if clause.chars.len() > MAX_CLAUSE_CHARS || self.setting.pasted {
            return 1;
        }
        if let Some(next) = clauses.get(index + 1).filter(|next| self.may_join(clause, next)) {
            let rules = self.rules(clause.chars.start..next.chars.end);
            let joined = self.reader(&rules, next).read(clause.chars.start, self.inherited());
            let crosses = |found: &Direction| {
                found.core.range.end > next.chars.start
                    && (clause.closer == UNMARKED
                        && found.core.range.start >= next.chars.start
                        && found.stance != Stance::Demand
                        || !self.is_loose(found))
            };
            if let Some(found) = joined.filter(crosses) {
                let end = found.range.end;
                self.accept(index, found);
                self.scan(index + 1, end, &rules);
                return 2;
            }
        }
        if index > 0 && self.follows_custom(&clauses[index - 1], clause) {
            self.carried |= Cue::REPLYING | Cue::REPLY;
        }
        if self.makes_last(clause) {
            self.found.instructions.iter_mut().for_each(|instruction| instruction.once = false);
            self.found.claimed.push(clause.chars.clone());
        } else if self.takes_back(clause) {
            self.found.claimed.push(clause.chars.clone());
        } else if !self.lead_in(clause) {
            let rules = self.rules(clause.chars.clone());
            if rules.is_empty() {
                return 1;
            }
            let start = self.under_condition(index, &rules).unwrap_or(clause.chars.start);
            self.scan(index, start, &rules);
            self.within_task(index, &rules);
        }
        1
    }

    fn start_sentence(&mut self, previous: &Clause, clause: &Clause) {
        self.carried = self.carried.only(Cue::DIRECTED);
        let text = self.cued.parsed.text;
        let is_number = |clause: &Clause| text.chars()[clause.chars.clone()].iter().all(char::is_ascii_digit);
        let is_item = self.cued.skip_bullet(clause.chars.clone()) > clause.chars.start || is_number(clause);
        if !(is_item || self.words_end(previous) < previous.chars.end || is_number(previous) || self.is_label(previous))
        {
            self.heading = Cue::NONE;
        }
    }

    /// Whether `clause` tells the assistant what to do each time that `previous` holds: 如果你不确定，请直说.
    fn follows_custom(&self, previous: &Clause, clause: &Clause) -> bool {
        let cued = self.cued;
        previous.sentence == clause.sentence
            && cued.mentions(previous.chars.clone(), Cue::CUSTOM)
            && condition_of(cued, previous).is_some()
            && (cued.mentions(clause.chars.clone(), Cue::POLITE | Cue::YOU | Cue::FOR_ME | Cue::VERB)
                || cued.word(clause.chars.clone(), Cue::MUST | Cue::INSIST).is_some()
                    && cued.mentions(clause.chars.clone(), Cue::GIVE))
            && clause.closer != '?'
    }

    /// Whether the clause says that what was just asked for is to last: 以后都这样.
    fn makes_last(&self, clause: &Clause) -> bool {
        let repeats = |stop: &Stop| {
            stop.cues.has(Cue::FOR_GOOD)
                && !stop.cues.has(Cue::NEGATED)
                && self
                    .cued
                    .word(stop.at..clause.chars.end, Cue::LIKEWISE)
                    .is_some_and(|word| self.cued.tail(word.at..clause.chars.end).at == clause.chars.end)
        };
        !self.found.instructions.is_empty() && self.cued.lead(clause.chars.clone(), Cue::NONE).iter().any(repeats)
    }

    /// Lifts the direction just read, if the clause says that it is over: 之前不让你用拼音，现在可以了.
    fn takes_back(&mut self, clause: &Clause) -> bool {
        let Some(earlier) = self.last.take() else { return false };
        let (cued, end) = (self.cued, clause.chars.end);
        let is_over = |stop: &Stop| {
            let verb = cued.word(stop.at..end, Cue::GIVE).map_or(stop.at, |verb| verb.at);
            let tail = cued.tail(verb..end);
            let cues = stop.cues | tail.cues;
            let is_allowed =
                cued.mentions(clause.chars.clone(), Cue::PERMIT) && cues.has(Cue::NOW) && earlier.stance == Stance::Ban;
            tail.at == end && (cues.has(Cue::REVOKE) || is_allowed) && !cues.has(Cue::QUESTION | Cue::NEGATED)
        };
        let Gives::Instruction(spec) = &earlier.rule.gives else { return false };
        if clause.closer == '?' || !cued.lead(clause.chars.clone(), Cue::NONE).iter().any(is_over) {
            return false;
        }
        let stance = if earlier.stance == Stance::Ban { Stance::Permit } else { Stance::Release };
        let lifted = Direction { stance, cues: earlier.cues | Cue::REVOKE, ..earlier };
        let Some(instruction) = self.wording.instruction(spec, &lifted, false) else { return false };
        self.found.instructions.pop();
        self.found.instructions.push(instruction);
        true
    }

    /// Takes in a clause that only leads in to the next: 从现在开始， or 禁止：.
    fn lead_in(&mut self, clause: &Clause) -> bool {
        let stops = self.cued.lead(clause.chars.clone(), Cue::NONE);
        let Some(&Stop { cues, .. }) = stops.last().filter(|stop| stop.at == clause.chars.end) else { return false };
        // 不要回答 is all lead-in words, but also a ban.
        if cues.has(Cue::NEGATED | Cue::REVOKE) && !self.is_label(clause) {
            return false;
        }
        if self.is_label(clause) && cues.has(Cue::BAN | Cue::HEADING | Cue::REPLY) {
            self.heading = cues.only(Cue::BAN | Cue::LASTING) | Cue::DIRECTED;
            self.heading |= if cues.has(Cue::BAN | Cue::HEADING) { Cue::HEADING } else { Cue::NONE };
        }
        self.carried |= cues.only(Cue::FOR_GOOD | Cue::ONCE | Cue::REPLY | Cue::YOU | Cue::POLITE | Cue::INSIST);
        true
    }

    /// Whether the clause heads what follows it: 要求： or `## 限制`.
    fn is_label(&self, clause: &Clause) -> bool {
        clause.closer == ':' || self.cued.parsed.text.char_at(clause.chars.start) == '#'
    }

    /// Where the clause ends, without the number of a next item on the same line: 不要客套 2.
    fn words_end(&self, clause: &Clause) -> usize {
        let chars = &self.cued.parsed.text.chars()[clause.chars.clone()];
        match (chars, clause.closer) {
            ([.., word, ' ', '1'..='9'], '.') if !word.is_ascii() => clause.chars.end - 2,
            _ => clause.chars.end,
        }
    }

    /// Whether a rule may read across the pause: 语言：中文.
    fn may_join(&self, clause: &Clause, next: &Clause) -> bool {
        let continues = self.cued.word(next.chars.clone(), Cue::AGAIN).is_some();
        let joins = || self.cued.mentions(clause.chars.clone(), Cue::JOINS);
        clause.sentence == next.sentence && (clause.closer == ':' || continues || joins())
            || clause.closer == '.' && joins()
            || clause.closer == UNMARKED && self.cued.ending(clause.chars.clone()).has(Cue::WHEN)
            || self.is_label(clause) && clause.closer == '\n'
    }

    /// Whether the rule would match almost anything, and so cannot be trusted across a pause.
    fn is_loose(&self, found: &Direction) -> bool {
        let marks = |name| {
            found.core.get(name).is_some_and(|range| self.cued.parsed.text.folded(range).contains([':', ',', ' ']))
        };
        match &found.rule.gives {
            Gives::Instruction(spec) => {
                matches!(spec.needs, Needs::Standing | Needs::Ban | Needs::Replies)
                    || found
                        .core
                        .get("value")
                        .is_some_and(|value| self.cued.parsed.text.folded(value).contains([':', '\n']))
                    || spec.group != Group::Requirement
                        && marks("value")
                        && !self.cued.parsed.text.folded(found.core.range.clone()).is_ascii()
            }
            _ => marks("target"),
        }
    }

    fn rules(&self, chars: Range<usize>) -> SmallVec<[&'a Rule; 4]> {
        let parsed = self.cued.parsed;
        parsed.lexicon.candidates(Family::Instruction, parsed.hits, chars)
    }

    fn reader<'r>(&self, rules: &'r [&'a Rule], clause: &Clause) -> Reader<'a, 'r> {
        Reader {
            cued: self.cued,
            rules,
            end: self.words_end(clause),
            asked: clause.closer == '?',
            questions: clause.mood == Mood::Question,
            peeking: false,
        }
    }

    fn inherited(&self) -> Cue {
        self.given | self.carried | self.heading | if self.has_role() { Cue::BRIEFED } else { Cue::NONE }
    }

    /// Reads a direction that says when it holds, as in 写代码的时候别加注释, and gives its end.
    fn under_condition(&mut self, index: usize, rules: &[&'a Rule]) -> Option<usize> {
        let (cued, clause) = (self.cued, &self.cued.parsed.clauses[index]);
        let mut hits = cued.parsed.hits.within(clause.chars.clone()).iter();
        let when = hits.find(|hit| cued.of(hit).has(Cue::WHEN) && cued.is_whole(hit))?;
        let lead = cued.lead(clause.chars.start..when.start, self.inherited());
        let last = lead.last().filter(|stop| stop.at < when.start && !stop.cues.has(Cue::NEGATED))?;
        let condition =
            lead.iter().rfind(|stop| stop.cues.only(Cue::REPLY) == lead[0].cues.only(Cue::REPLY))?.at..when.end;
        let recurs = cued.mentions(condition.clone(), Cue::CUSTOM)
            || last.cues.has(Cue::LASTING)
                && cued.word(last.at..when.start, Cue::GIVE | Cue::VERB | Cue::SPEAK).is_some();
        let cues = last.cues | if recurs { Cue::REPLYING | Cue::REPLY } else { Cue::NONE };
        let found = self
            .reader(rules, clause)
            .read(when.end, cues)
            .filter(|found| !found.in_task && matches!(found.rule.gives, Gives::Instruction(_)))?;
        if is_report(cued, condition.clone()) {
            return None;
        }
        let end = found.range.end;
        self.setting.reach(cued, index);
        self.setting.condition = Some(condition);
        self.accept(index, Direction { range: clause.chars.start..end, ..found }).then_some(end)
    }

    /// Reads the directions of a clause from `start` on. With no punctuation, it may hold several.
    fn scan(&mut self, index: usize, start: usize, rules: &[&'a Rule]) {
        let clause = &self.cued.parsed.clauses[index];
        let reader = self.reader(rules, clause);
        let mut next = Stop { at: start, cues: Cue::NONE };
        while next.at < reader.end {
            let found = reader.read(next.at, self.inherited() | next.cues).or_else(|| reader.after_remark(next.at));
            let Some(found) = found else { return };
            next = reader.after(&found);
            let in_task = found.in_task;
            if !self.accept(index, found) || in_task {
                self.setting.task |= in_task;
                return;
            }
        }
    }

    /// Reads what a task says of its own answer: 写一篇800字的作文.
    fn within_task(&mut self, index: usize, rules: &[&'a Rule]) {
        let clause = &self.cued.parsed.clauses[index];
        let unread =
            self.found.claimed.last().map_or(0, |claimed| claimed.end).max(clause.chars.start)..clause.chars.end;
        let found = rules.iter().find_map(|&rule| {
            let Gives::Instruction(InstructionSpec { needs: Needs::Task, .. }) = rule.gives else { return None };
            let core = rule.pattern.find(self.cued.parsed, unread.clone())?;
            Some(Direction {
                rule,
                range: core.range.clone(),
                core,
                cues: Cue::NONE,
                stance: Stance::Demand,
                in_task: true,
            })
        });
        // 这份报告别给我详细解释
        let is_denied = |found: &Direction| {
            let near = found.range.start.saturating_sub(MAX_DENIAL_CHARS).max(unread.start)..found.range.start;
            let opens_its_word =
                !self.cued.parsed.is_boundary(near.end) && self.cued.parsed.is_boundary(near.end.saturating_sub(1));
            self.cued.holds(near.clone(), Cue::NEGATED)
                || opens_its_word && self.cued.mentions(near.end.saturating_sub(1)..near.end, Cue::NEGATED)
        };
        if let Some(found) = found.filter(|found| !is_denied(found)) {
            self.setting.reach(self.cued, index);
            let opens = found.core.get("verb").is_some()
                && (clause.mood == Mood::Plain || self.cued.ending(found.range.clone()).has(Cue::INDEFINITE))
                && self
                    .cued
                    .lead(clause.chars.clone(), Cue::NONE)
                    .iter()
                    .any(|stop| stop.at == found.range.start && !stop.cues.has(Cue::NEGATED));
            let is_for_this = self.carried.has(Cue::ONCE)
                || self.cued.word(clause.chars.clone(), Cue::POINTER).is_some()
                    && clause.mood == Mood::Plain
                    && !self.cued.holds(clause.chars.clone(), Cue::OTHER | Cue::CHANGE)
                    && !self.cued.holds(found.range.start.saturating_sub(2)..clause.chars.end, Cue::COMMENT)
                    && [found.range.start, found.range.end]
                        .into_iter()
                        .any(|at| self.cued.word(at..clause.chars.end, Cue::TASK).is_some());
            if self.setting.task || opens || is_for_this || is_order(self.cued, clause) {
                self.accept(index, found);
                self.setting.task = true;
            }
        }
    }

    /// Keeps `found`, unless the clauses before it show that it is not the user's own order.
    fn accept(&mut self, index: usize, found: Direction<'a>) -> bool {
        self.setting.reach(self.cued, index);
        // The 都说 of 不要每次都说好 is inside the direction, and reports nothing.
        let clauses = &self.cued.parsed.clauses;
        let opener = if found.range.start == clauses[index].chars.start { index.checked_sub(1) } else { Some(index) };
        let is_hearsay = self.setting.reported
            || clauses[index].mood == Mood::Hearsay
                && opener.is_some_and(|opener| clauses[opener].mood == Mood::Hearsay);
        let to_you = found.cues.has(Cue::YOU | Cue::POLITE) || self.cued.holds(found.core.range.clone(), Cue::YOU);
        let starts_report = index > 0 && {
            let before = &clauses[index - 1].chars;
            let end = before.end - usize::from(self.cued.parsed.text.char_before(before.end) == '了');
            self.cued
                .parsed
                .hits
                .within(before.start..end)
                .iter()
                .any(|hit| hit.end == end && self.cued.of(hit).has(Cue::REPORT))
        };
        if lets_alone(self.cued, index) {
            self.found.claimed.push(found.range);
            return false;
        }
        if self.setting.pasted || is_hearsay && (!to_you || starts_report) {
            return false;
        }
        let kept = match &found.rule.gives {
            Gives::Instruction(spec) => self.keep_instruction(index, spec, &found),
            _ => None,
        };
        if kept.is_some() && !found.in_task {
            self.setting.skip(index);
            let duration = found.cues.only(Cue::LASTING | Cue::ONCE);
            self.carried = duration | Cue::DIRECTED;
            self.last = Some(found);
        }
        kept.is_some()
    }

    fn keep_instruction(&mut self, index: usize, spec: &InstructionSpec, found: &Direction) -> Option<()> {
        let cues = found.cues;
        let aimed = cues.has(Cue::REPLY | Cue::SPEAK | Cue::YOU | Cue::HEADING | Cue::FOR_GOOD | Cue::ONCE)
            || self.cued.holds(found.core.range.clone(), Cue::POLITE);
        let could_be_story = spec.needs != Needs::Nothing && spec.needs != Needs::Task && spec.effect.is_none();
        let is_explicit =
            spec.needs == Needs::Standing && found.stance != Stance::Demand && cues.only(Cue::NEGATED) != Cue::DENIAL;
        if could_be_story
            && self.setting.story
            && !(aimed || is_explicit || self.setting.task || self.setting.condition.is_some() || self.has_role())
        {
            return None;
        }
        let is_own_habit = |condition: &Range<usize>| self.cued.parsed.text.char_at(condition.start) == '我';
        if self.setting.condition.as_ref().is_some_and(is_own_habit) && !aimed && found.stance == Stance::Demand {
            return None;
        }
        let once = self.is_once(index, spec, found);
        let mut instruction = self.wording.instruction(spec, found, once)?;
        if let Some(condition) = self.setting.condition.clone().filter(|_| !once && spec.group != Group::Role) {
            instruction = self.wording.conditional(condition, instruction)?;
        }
        // A demand for one turn may also state what is wanted: 现在要推荐药品.
        let wants = self.cued.parsed.hits.longest(found.core.range.start, self.wording.classes.verb).is_some();
        if !(once && instruction.group == Group::Requirement && wants) {
            self.found.claimed.push(found.range.clone());
        }
        if instruction.effect == Effect::Lift && !once {
            self.found.instructions.retain(|earlier| !earlier.shares_slot(&instruction));
        }
        self.found.instructions.push(instruction);
        Some(())
    }

    fn is_once(&self, index: usize, spec: &InstructionSpec, found: &Direction) -> bool {
        let said = self.cued.lead(found.range.start..found.core.range.start, Cue::NONE);
        let own = said.last().map_or(Cue::NONE, |stop| stop.cues)
            | self.cued.tail(found.core.range.end..found.range.end).cues;
        // The 先 of 回答前先复述问题 orders the parts of every reply.
        if own.has(Cue::REPLYING)
            && self.cued.word(found.range.clone(), Cue::ONCE).is_none()
            && !self.carried.has(Cue::ONCE)
        {
            return false;
        }
        let duration = if own.has(Cue::FOR_GOOD | Cue::ONCE) { own } else { found.cues };
        if duration.has(Cue::FOR_GOOD | Cue::ONCE) {
            return !duration.has(Cue::FOR_GOOD);
        }
        if matches!(spec.group, Group::Role | Group::Address) || found.cues.has(Cue::REVOKE) {
            return false;
        }
        let clauses = &self.cued.parsed.clauses;
        let task_follows = || {
            let next = clauses.get(index + 1).filter(|next| next.sentence == clauses[index].sentence);
            let general = found.cues.has(Cue::REPLY | Cue::DIRECTED) || spec.needs != Needs::Context;
            next.is_some_and(|next| is_task(self.cued, next) && !general || clauses[index].closer == ':')
        };
        let for_now = found.cues.has(Cue::NOW) && found.stance == Stance::Demand && spec.needs == Needs::Standing;
        found.in_task
            || for_now
            || self.setting.task && !self.has_role()
            || task_follows() && found.core.range.end <= clauses[index].chars.end
    }

    /// Whether the message has set a role, so that its other sentences describe that role.
    fn has_role(&self) -> bool {
        self.found.instructions.iter().any(|known| (known.group, known.effect) == (Group::Role, Effect::Set))
    }
}
