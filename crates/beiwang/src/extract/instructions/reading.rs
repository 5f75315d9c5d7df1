//! Walks the clauses of a message, and keeps the directions that are the user's own.

use std::cell::RefCell;
use std::ops::Range;

use smallvec::SmallVec;

use super::cues::{Cue, Cued, Stop};
use super::direction::{Candidate, Direction, Reader, Stance};
use super::setting::Setting;
use super::wording::Wording;
use crate::extract::orders::Orders;
use crate::extract::refusal::{Refusal, Refused, refuse};
use crate::lexicon::{Family, Gives, Hit, MAX_CLAUSE_CHARS, Needs, Subject};
use crate::parse::clause::{Clause, Mood, UNMARKED};
use crate::parse::grammar::Role;
use crate::parse::rules::number;
use crate::parse::voice::{Voice, Voices};
use crate::{Effect, Group, Instruction};

/// A message with more instructions than this is read no further for them.
const MAX_INSTRUCTIONS: usize = 64;
/// How far before what a task says of its answer a negator may still deny it.
const MAX_DENIAL_CHARS: usize = 4;
/// How many clauses on either side show what a message is about.
const ACCOUNT_REACH: usize = 4;
const MIN_REPLY_CHARS: f64 = 10.0;

/// One message, as far as it has been read.
pub(super) struct Reading<'a> {
    pub cued: Cued<'a>,
    pub voices: &'a Voices<'a>,
    pub wording: Wording<'a>,
    pub found: Orders,
    pub refused: &'a RefCell<Refused>,
    pub setting: Setting,
    pub brief: bool,
    pub one_order: bool,
    /// What holds for the whole message.
    given: Cue,
    /// What earlier words pass on to the rest of their sentence.
    pub carried: Cue,
    /// What a label such as 禁止： passes on to its line, or to the list under it.
    heading: Cue,
    /// The direction that the last clause set, which the next may take back.
    last: Option<Direction<'a>>,
}

impl<'a> Reading<'a> {
    /// The instructions of a whole message, for all of which `given` holds.
    pub fn all(wording: Wording<'a>, voices: &'a Voices<'a>, given: Cue) -> Orders {
        let (cued, refused) = (wording.cued, &RefCell::default());
        if given == Cue::NONE && !cued.may_direct() {
            return Orders::default();
        }
        let (found, setting, carried, heading) = Default::default();
        let mut reading = Reading {
            cued,
            voices,
            wording,
            found,
            refused,
            setting,
            brief: false,
            one_order: false,
            given,
            carried,
            heading,
            last: None,
        };
        reading.brief = reading.is_brief();
        reading.one_order = reading.is_one_order();
        let mut index = 0;
        while index < cued.parsed.clauses.len() && reading.found.instructions.len() < MAX_INSTRUCTIONS {
            index += reading.clause(index);
        }
        if given == Cue::NONE && cued.may_be_quoted() {
            reading.quote_the_rest();
        }
        Orders { refused: refused.take(), ..reading.found }
    }

    /// Reads the clause at `index`, and says how many clauses that took.
    fn clause(&mut self, index: usize) -> usize {
        let (cued, clauses) = (self.cued, &self.cued.parsed.clauses);
        let (clause, previous) = (&clauses[index], index.checked_sub(1).map(|before| &clauses[before]));
        if let Some(previous) = previous.filter(|previous| previous.sentence != clause.sentence) {
            self.start_sentence(previous, clause);
        }
        if clause.chars.len() > MAX_CLAUSE_CHARS || self.setting.pasted {
            return 1;
        }
        if let Some(next) = clauses.get(index + 1).filter(|next| self.may_join(clause, next)) {
            let rules = cued.rules(clause.chars.start..next.chars.end);
            let joined = self.reader(&rules, next).read(clause.chars.start, self.inherited());
            if let Some(found) = joined.filter(|found| self.crosses(found, clause, next)) {
                let end = found.range.end;
                self.accept(index, found);
                self.scan(index + 1, end, &rules);
                return 2;
            }
        }
        if previous.is_some_and(|previous| self.follows_custom(previous, clause)) {
            self.carried |= Cue::REPLYING | Cue::REPLY;
        }
        let lead = cued.lead(clause.chars.clone(), Cue::NONE);
        let goes_on = clauses.get(index + 1).is_some_and(|next| next.sentence == clause.sentence);
        if let Some(stop) = lead.iter().find(|stop| goes_on && cued.is_an_occasion(stop)) {
            self.carried |= stop.cues.only(Cue::FOR_GOOD | Cue::HOW_LONG) | Cue::REPLYING | Cue::REPLY;
        } else if self.makes_last(clause, &lead) || self.takes_back(clause, &lead) {
            self.found.claimed.push(clause.chars.clone());
        } else if !self.lead_in(clause, lead[lead.len() - 1]) {
            let rules = cued.rules(clause.chars.clone());
            let start = self.under_condition(index, &rules).or_else(|| self.in_return(index, &rules));
            let start = start.unwrap_or(clause.chars.start);
            self.scan(index, start, &rules);
            self.within_task(index, &rules, &lead);
        }
        1
    }

    fn start_sentence(&mut self, previous: &Clause, clause: &Clause) {
        self.carried = self.carried.only(Cue::DIRECTED);
        let is_number =
            |clause: &Clause| self.cued.parsed.text.chars()[clause.chars.clone()].iter().all(char::is_ascii_digit);
        let is_item = self.cued.skip_bullet(clause.chars.clone()) > clause.chars.start || is_number(clause);
        if !(is_item || self.words_end(previous) < previous.chars.end || is_number(previous) || self.is_label(previous))
        {
            self.heading = Cue::NONE;
        }
    }

    /// Whether `clause` tells the assistant what to do each time that `previous` holds: 如果你不确定，请直说.
    fn follows_custom(&self, previous: &Clause, clause: &Clause) -> bool {
        let (cued, chars) = (self.cued, &clause.chars);
        previous.sentence == clause.sentence
            && cued.any(&previous.chars).has(Cue::CUSTOM)
            && cued.condition(previous).is_some()
            && cued.any(chars).has(
                Cue::POLITE
                    | Cue::YOU
                    | Cue::FOR_ME
                    | Cue::VERB
                    | Cue::GIVE.when(cued.opens(chars, Cue::MUST | Cue::INSIST)),
            )
            && clause.closer != '?'
    }

    /// Prolongs what was just asked for, if the clause says no more than that: 以后都这样, 记住了.
    fn makes_last(&mut self, clause: &Clause, lead: &[Stop]) -> bool {
        let (cued, end) = (self.cued, clause.chars.end);
        let is_last = cued.parsed.clauses.last().is_some_and(|last| last.chars.end == end);
        let repeats = |stop: &&Stop| {
            let likewise = cued.word(stop.at..end, Cue::LIKEWISE).map(|word| word.at);
            stop.cues.has(Cue::FOR_GOOD | Cue::STANDING)
                && (!stop.cues.has(Cue::NEGATED)
                    || likewise.is_none() && self.last.as_ref().is_some_and(|last| last.stance == Stance::Ban))
                && likewise.or(is_last.then_some(stop.at)).is_some_and(|at| cued.tail(at..end).at == end)
        };
        let Some(stop) = lead.iter().rfind(|stop| !self.found.instructions.is_empty() && repeats(stop)) else {
            return false;
        };
        let lasts = stop.cues.has(Cue::EVERMORE | Cue::STANDING.when(!self.brief && !self.has_role()));
        for instruction in &mut self.found.instructions {
            instruction.once &= !stop.cues.has(Cue::FOR_GOOD);
            instruction.lasting |= lasts && !instruction.once && !stop.cues.has(Cue::THIS_TALK);
        }
        true
    }

    /// Lifts the direction just read, if the clause says that it is over: 之前不让你用拼音，现在可以了.
    fn takes_back(&mut self, clause: &Clause, lead: &[Stop]) -> bool {
        let Some(earlier) = self.last.take() else { return false };
        let (cued, end, was_ban) = (self.cued, clause.chars.end, earlier.stance == Stance::Ban);
        let is_over = |stop: &Stop| {
            let tail = cued.tail(cued.word(stop.at..end, Cue::GIVE).map_or(stop.at, |verb| verb.at)..end);
            let cues = stop.cues | tail.cues;
            let is_allowed = was_ban && cues.has(Cue::NOW) && cued.any(&clause.chars).has(Cue::PERMIT);
            tail.at == end && (cues.has(Cue::REVOKE) || is_allowed) && !cues.has(Cue::QUESTION | Cue::NEGATED)
        };
        // In 可以用表情了，之前那条作废 it is the ban that is over, and that has been said.
        if matches!(earlier.stance, Stance::Permit | Stance::Release) {
            return clause.closer != '?' && lead.iter().any(is_over);
        }
        let stance = if was_ban { Stance::Permit } else { Stance::Release };
        let lifted = Direction { stance, cues: earlier.cues | Cue::REVOKE, ..earlier };
        let is_lifted = clause.closer != '?' && lead.iter().any(is_over);
        let Some(lift) = is_lifted.then(|| self.wording.instruction(&lifted, false, self.lasts(&lifted))).flatten()
        else {
            return false;
        };
        self.found.instructions.pop();
        self.found.instructions.push(lift);
        true
    }

    /// Takes in a clause that only leads in to the next: 从现在开始， or 禁止：.
    fn lead_in(&mut self, clause: &Clause, Stop { at, cues }: Stop) -> bool {
        // 不要回答 is all lead-in words, but also a ban.
        if at < clause.chars.end || cues.has(Cue::NEGATED | Cue::REVOKE) && !self.is_label(clause) {
            return false;
        }
        if self.is_label(clause) && cues.has(Cue::BAN | Cue::HEADING | Cue::REPLY) {
            let kept = cues.only(Cue::BAN | Cue::LASTING | Cue::HOW_LONG);
            self.heading = kept | Cue::DIRECTED | Cue::HEADING.when(cues.has(Cue::BAN | Cue::HEADING));
        }
        self.carried |=
            cues.only(Cue::FOR_GOOD | Cue::HOW_LONG | Cue::ONCE | Cue::REPLY | Cue::YOU | Cue::POLITE | Cue::INSIST);
        true
    }

    /// Whether the clause heads what follows it: 要求： or `## 限制`.
    fn is_label(&self, clause: &Clause) -> bool {
        clause.closer == ':' || self.cued.parsed.text.char_at(clause.chars.start) == '#'
    }

    /// Where the clause ends, without the number of a next item on the same line: 不要客套 2.
    fn words_end(&self, clause: &Clause) -> usize {
        match (&self.cued.parsed.text.chars()[clause.chars.clone()], clause.closer) {
            ([.., word, ' ', '1'..='9'], '.') if !word.is_ascii() => clause.chars.end - 2,
            _ => clause.chars.end,
        }
    }

    /// Whether a rule may read across the pause: 语言：中文.
    fn may_join(&self, clause: &Clause, next: &Clause) -> bool {
        let (cued, is_one_sentence) = (self.cued, clause.sentence == next.sentence);
        is_one_sentence && (clause.closer == ':' || cued.opens(&next.chars, Cue::AGAIN))
            || (is_one_sentence || clause.closer == '.') && cued.any(&clause.chars).has(Cue::JOINS)
            || clause.closer == UNMARKED && cued.ending(&clause.chars).has(Cue::WHEN)
            || self.is_label(clause) && clause.closer == '\n'
    }

    /// Whether `found` does. A rule that would match almost anything is not trusted to.
    fn crosses(&self, found: &Direction, clause: &Clause, next: &Clause) -> bool {
        let (text, core) = (self.cued.parsed.text, &found.core.range);
        let value = found.core.get("value").map_or("", |value| text.folded(value));
        let is_loose = matches!(found.spec.needs, Needs::Standing | Needs::Ban | Needs::Replies)
            || value.contains([':', '\n'])
            || found.spec.group != Group::Requirement
                && value.contains([',', ' '])
                && !text.folded(core.clone()).is_ascii();
        let is_only_led = clause.closer == UNMARKED && core.start >= next.chars.start && found.stance != Stance::Demand;
        core.end > next.chars.start && (is_only_led || !is_loose)
    }

    fn reader<'r>(&self, rules: &'r [Candidate<'a>], clause: &Clause) -> Reader<'a, 'r>
    where
        'a: 'r,
    {
        let (end, asked, questions) = (self.words_end(clause), clause.closer == '?', clause.mood == Mood::Question);
        Reader { cued: self.cued, rules, refused: self.refused, end, asked, questions, peeking: false }
    }

    fn inherited(&self) -> Cue {
        self.given | self.carried | self.heading | Cue::BRIEFED.when(self.has_role())
    }

    /// Reads a direction that says when it holds, as in 写代码的时候别加注释, and gives its end.
    fn under_condition(&mut self, index: usize, rules: &[Candidate<'a>]) -> Option<usize> {
        let (cued, clause) = (self.cued, &self.cued.parsed.clauses[index]);
        let mut hits = cued.parsed.hits.within(clause.chars.clone()).iter();
        // The 的话 of 你跟我说的话 is a thing.
        let is_spoken = |hit: &Hit| {
            hit.word.is(cued.parsed.grammar.classes.supposing)
                && Role::end_in_someone_saying(cued.roles(&(clause.chars.start..hit.start)))
        };
        let when = hits.find(|hit| cued.of(hit).has(Cue::WHEN) && cued.is_whole(hit) && !is_spoken(hit))?;
        let mut lead = cued.lead(clause.chars.start..when.start, self.inherited());
        // The 中 of 中文 leads nothing in.
        lead.retain(|stop| cued.parsed.is_boundary(stop.at));
        // 先中文后英文 gives an order of parts, and no condition.
        let is_a_sequence =
            |stop: &Stop| when.word.len == 1 && cued.ending(&(clause.chars.start..stop.at)).has(Cue::ONCE);
        let last =
            lead.last().filter(|stop| stop.at < when.start && !stop.cues.has(Cue::NEGATED) && !is_a_sequence(stop))?;
        let condition =
            lead.iter().rfind(|stop| stop.cues.only(Cue::REPLY) == lead[0].cues.only(Cue::REPLY))?.at..when.end;
        // 我用了之后 tells of one time, and 我发代码的时候 of many.
        let recurs = cued.whole(&condition).has(Cue::CUSTOM)
            && (!cued.of(when).has(Cue::LASTING)
                || cued.any(&(when.end..clause.chars.end)).has(Cue::YOU | Cue::FOR_ME | Cue::POLITE))
            || last.cues.has(Cue::LASTING) && cued.opens(&(last.at..when.start), Cue::GIVE | Cue::VERB | Cue::SPEAK);
        let cues = last.cues | (Cue::REPLYING | Cue::REPLY).when(recurs);
        let found = self
            .reader(rules, clause)
            .read(when.end, cues)
            .filter(|found| !found.in_task && !cued.is_report(&condition))?;
        // Half of 批改时先说优点再说缺点 is another order, so the whole is left to be quoted.
        let is_cut_short = found.spec.group == Group::Requirement
            && found.stance == Stance::Demand
            && cued.opens(&(found.range.end..cued.parsed.text.len()), Cue::AGAIN);
        (!is_cut_short).then(|| self.accept_under(condition, index, found))?
    }

    /// Keeps `found` as holding under `condition`, and gives its end.
    fn accept_under(&mut self, condition: Range<usize>, index: usize, found: Direction<'a>) -> Option<usize> {
        let range = self.cued.parsed.clauses[index].chars.start..found.range.end;
        self.setting.reach(self.cued, index);
        self.setting.condition = Some(condition);
        self.accept(index, Direction { range: range.clone(), ..found }).then_some(range.end)
    }

    /// Reads a direction whose condition has no mark: 我发英文你就回英文.
    fn in_return(&mut self, index: usize, rules: &[Candidate<'a>]) -> Option<usize> {
        let (cued, clause) = (self.cued, &self.cued.parsed.clauses[index]);
        let words = cued.parsed.words(clause.tokens.clone());
        let you =
            words.run.clone().find(|&at| words.role(at) == Role::Addressee && words.is(at + 1, words.classes.then))?;
        let lead = cued.lead(clause.chars.clone(), self.inherited());
        let opening = lead.iter().find(|stop| cued.opens(&(stop.at..clause.chars.end), Cue::CUSTOM))?;
        let condition = Some(opening.at..cued.parsed.tokens[you].start).filter(|it| !it.is_empty())?;
        let found = self.reader(rules, clause).read(condition.end, opening.cues)?;
        // A free-form order is quoted with its condition.
        (found.spec.group != Group::Requirement && !found.in_task)
            .then(|| self.accept_under(condition, index, found))?
    }

    /// Reads the directions of a clause from `start` on. With no punctuation, it may hold several.
    fn scan(&mut self, index: usize, start: usize, rules: &[Candidate<'a>]) {
        let reader = self.reader(rules, &self.cued.parsed.clauses[index]);
        let mut next = Stop { at: start, cues: Cue::NONE };
        while next.at < reader.end && !self.is_under_a_likeness(next) {
            let found = reader.read(next.at, self.inherited() | next.cues).or_else(|| reader.after_remark(next.at));
            let Some(found) = found else { return };
            let in_task = found.in_task;
            next = reader.after(&found);
            if !self.accept(index, found) || in_task {
                self.setting.task |= in_task;
                return;
            }
        }
    }

    /// The ban of 别像写报告一样列条目 reaches over what follows its 一样.
    fn is_under_a_likeness(&self, next: Stop) -> bool {
        let parsed = self.cued.parsed;
        let ban = self.last.as_ref().filter(|last| last.stance == Stance::Ban && last.range.end == next.at);
        ban.is_some_and(|ban| {
            parsed.hits.within(ban.range.clone()).iter().any(|hit| hit.word.is(parsed.grammar.classes.alike))
        })
    }

    /// Reads what a task says of its own answer: 写一篇800字的作文.
    fn within_task(&mut self, index: usize, rules: &[Candidate<'a>], lead: &[Stop]) -> Option<()> {
        let (cued, clause) = (self.cued, &self.cued.parsed.clauses[index]);
        let (chars, is_plain) = (&clause.chars, clause.mood == Mood::Plain);
        let unread =
            self.found.claimed.last().map_or(0, |claimed| claimed.end).clamp(chars.start, chars.end)..chars.end;
        let mut rules = rules.iter().filter(|(_, spec)| spec.needs == Needs::Task);
        let (rule, spec, core) =
            rules.find_map(|&(rule, spec)| Some((rule, spec, rule.pattern.find(cued.parsed, unread.clone())?)))?;
        let range = core.range.clone();
        // 这份报告别给我详细解释
        let near = range.start.saturating_sub(MAX_DENIAL_CHARS).max(unread.start)..range.start;
        let is_denied = cued.whole(&near).has(Cue::NEGATED)
            || !cued.parsed.is_boundary(near.end) && cued.any(&near).has(Cue::NEGATED);
        self.setting.reach(cued, index);
        let opens = core.get("verb").is_some()
            && (is_plain || cued.ending(&range).has(Cue::INDEFINITE))
            && lead.iter().any(|stop| stop.at == range.start && !stop.cues.has(Cue::NEGATED));
        let is_told = cued.whole(chars).has(Cue::OTHER | Cue::CHANGE);
        let is_for_this = cued.opens(chars, Cue::POINTER)
            && is_plain
            && !cued.whole(&(range.start.saturating_sub(2)..chars.end)).has(Cue::COMMENT)
            && [range.start, range.end].into_iter().any(|at| cued.opens(&(at..chars.end), Cue::TASK));
        let (is_favour, asks) = (cued.any(chars).has(Cue::HELP | Cue::FOR_ME), clause.mood == Mood::Question);
        let is_order = !is_told && (is_for_this || is_favour) || if asks { is_favour } else { cued.is_task(clause) };
        (!is_denied && (self.setting.task || self.carried.has(Cue::ONCE) || opens || is_order)).then(|| {
            self.accept(
                index,
                Direction { rule, spec, core, range, cues: Cue::NONE, stance: Stance::Demand, in_task: true },
            );
            self.setting.task = true;
        })
    }

    /// Keeps `found`, unless the rest of the message shows that it is not the user's own order.
    fn accept(&mut self, index: usize, found: Direction<'a>) -> bool {
        self.setting.reach(self.cued, index);
        if let Err(refusal) = self.judge(index, &found) {
            self.found.claimed.extend((refusal == "reply.let-alone").then(|| found.range.clone()));
            self.refused.borrow_mut().push((found.range, refusal));
            return false;
        }
        let is_kept = self.keep(index, &found).is_some();
        if is_kept && !found.in_task {
            // A direction sets no scene for what follows it.
            (self.setting.seen, self.setting.story, self.setting.reported) = (index + 1, false, false);
            self.carried = found.cues.only(Cue::LASTING | Cue::HOW_LONG | Cue::ONCE) | Cue::DIRECTED;
            self.last = Some(found);
        }
        is_kept
    }

    fn judge(&self, index: usize, found: &Direction) -> Result<(), Refusal> {
        let (cued, setting, cues, spec) = (self.cued, &self.setting, found.cues, found.spec);
        let (clause, previous) =
            (&cued.parsed.clauses[index], index.checked_sub(1).map(|before| &cued.parsed.clauses[before]));
        // The 都说 of 不要每次都说好 is inside the direction, and reports nothing.
        let opener = if found.range.start == clause.chars.start { previous } else { Some(clause) };
        let is_hearsay = setting.reported
            || clause.mood == Mood::Hearsay && opener.is_some_and(|opener| opener.mood == Mood::Hearsay);
        let inner = cued.whole(&found.core.range);
        let aimed = cues.has(Cue::REPLY | Cue::SPEAK | Cue::YOU | Cue::HEADING | Cue::FOR_GOOD | Cue::ONCE)
            || inner.has(Cue::POLITE);
        let is_explicit =
            spec.needs == Needs::Standing && found.stance != Stance::Demand && cues.only(Cue::NEGATED) != Cue::DENIAL;
        // After a word about oneself, 请用繁体字 and 不要用markdown can only be about the replies.
        let is_of_writing = (spec.group == Group::Language && cues.has(Cue::POLITE)
            || cues.has(Cue::BAN)
                && !cues.has(Cue::ASK | Cue::DENIAL | Cue::RELEASE)
                && (spec.group, spec.needs) == (Group::OutputFormat, Needs::Context))
            && previous.is_some_and(|before| cued.roles(&before.chars).first() == Some(&Role::Speaker));
        let could_be_story = !is_of_writing
            && !matches!(spec.needs, Needs::Nothing | Needs::Task)
            && spec.effect.is_none()
            && !aimed
            && !is_explicit;
        let follows_a_lasting_order =
            self.carried.has(Cue::DIRECTED) && self.carried.has(Cue::LASTING) && !self.brief && !self.has_role();
        let is_a_demand = (spec.group, found.stance) == (Group::Requirement, Stance::Demand);
        // The 聊电视剧 of 以后聊电视剧千万别剧透 is an occasion.
        let only_leads_to_a_ban = is_a_demand
            && found.core.get("topic").is_some()
            && cued.opens(&(found.core.range.end..cued.parsed.text.len()), Cue::BAN);
        let is_own_habit = |condition| cued.roles(condition).first() == Some(&Role::Speaker);
        let is_free = spec.group == Group::Requirement && spec.needs == Needs::Replies;
        let people =
            |range| cued.roles(range).iter().filter(|role| matches!(role, Role::Speaker | Role::Addressee)).count();
        let name = found.core.get("value").filter(|_| spec.group == Group::Address);
        refuse! {
            "reply.let-alone" => cued.lets_alone(index),
            "reply.pasted" => setting.pasted || self.voices.at(found.range.start) == Voice::Quoted,
            "reply.not-meant" => self.is_not_meant(clause, &found.range),
            "reply.reported" => cued.roles(&(clause.chars.start..found.range.start)).last() == Some(&Role::Hearsay)
                || is_hearsay && (!cues.has(Cue::YOU | Cue::POLITE) && !inner.has(Cue::YOU)
                    || previous.is_some_and(|previous| cued.ends_in_saying(&previous.chars))),
            "reply.story" => could_be_story && setting.story && !setting.task && setting.condition.is_none() && !self.has_role()
                || setting.condition.as_ref().is_some_and(is_own_habit) && !aimed && found.stance == Stance::Demand,
            "reply.question" => cued.offers_a_choice(clause, found.range.end),
            "reply.one-off" => follows_a_lasting_order && is_a_demand && !cued.is_general(clause),
            "reply.counts-words" => self.only_counts(found),
            "reply.own-manner" => self.is_own_manner(index, found),
            "reply.in-an-account" => self.is_in_an_account(index, found),
            "reply.runs-on" => only_leads_to_a_ban
                || is_free && (matches!(cued.roles(&found.core.range), [Role::Connective, ..]) || people(&found.core.range) > 2)
                || name.as_ref().is_some_and(|name| cued.roles(name).iter().any(|role| matches!(role, Role::Addressee | Role::Time)))
                || cued.roles(&found.core.range).windows(3).any(|roles| matches!(roles, [Role::Speaker, Role::Adverb, Role::Want | Role::Interrogative])),
            "reply.term-of-a-task" => is_free && self.brief && (cues.has(Cue::HEADING) || !cues.has(Cue::EVERMORE)) && !(self.has_role() && found.stance == Stance::Ban),
        }
        Ok(())
    }

    /// Whether the order in `chars` was only thought of, is judged instead of given, or is then called a joke.
    pub fn is_not_meant(&self, clause: &Clause, chars: &Range<usize>) -> bool {
        let (cued, whole) = (self.cued, &clause.chars);
        let ends_the_clause = |at: usize| cued.tail(at..whole.end).at == whole.end;
        let mut hits = cued.parsed.hits.within(whole.clone()).iter();
        let is_judged =
            hits.any(|hit| cued.of(hit).has(Cue::VERDICT) && hit.start <= chars.end && ends_the_clause(hit.end));
        let was_only_thought_of = cued.opens(whole, Cue::UNMEANT);
        is_judged && !cued.any(chars).has(Cue::BAN)
            || was_only_thought_of
            // With 刚才, the joke was the message before.
            || self.voices.at(chars.start) == Voice::Joked && !cued.any(&(whole.end..cued.parsed.text.len())).has(Cue::YET)
    }

    /// Nobody wants replies of 一个字 or 回我一句 unless they say so firmly. 四个字的名字 measures the name.
    fn only_counts(&self, found: &Direction) -> bool {
        let (cued, text) = (self.cued, self.cued.parsed.text);
        let count = found.core.get("n").and_then(|digits| number(text, digits.start));
        let is_of_characters = found.core.get("unit").is_none_or(|unit| cued.any(&unit).has(Cue::SIZE));
        let least = if is_of_characters { MIN_REPLY_CHARS } else { 2.0 };
        let is_firm = Cue::ONLY | Cue::BOUND | Cue::FOR_GOOD | Cue::OPENER | Cue::HEADING | Cue::MUST | Cue::INSIST;
        matches!(found.spec.needs, Needs::Replies | Needs::Task)
            && count.is_some_and(|(count, _)| count < least)
            && !(found.cues | cued.any(&found.range)).has(is_firm)
    }

    /// Whether it only says how the speaker puts what follows: 简单点说，就是没钱了.
    fn is_own_manner(&self, index: usize, found: &Direction) -> bool {
        let (cued, clauses) = (self.cued, &self.cued.parsed.clauses);
        let Some(next) = clauses.get(index + 1).filter(|next| next.sentence == clauses[index].sentence) else {
            return false;
        };
        let aims = Cue::YOU | Cue::POLITE | Cue::FOR_ME | Cue::AIMED | Cue::FOR_GOOD | Cue::NEGATED | Cue::MUST;
        let is_bare = !(found.cues | cued.any(&found.range)).has(aims) && cued.any(&found.range).has(Cue::SPEAK);
        let states = || {
            next.mood != Mood::Question
                && !cued.is_task(next)
                && !cued.any(&next.chars).has(Cue::FEEDBACK | Cue::SPEECH | Cue::YOU | Cue::BAN)
        };
        let is_an_adverb = found.spec.group == Group::Style && cued.any(&found.range).has(Cue::ADVERBIAL);
        let tells = cued.ending(&next.chars).has(Cue::CHANGE) || cued.tokens(&found.range).len() == 1;
        let brings_news = found.spec.group == Group::Length && tells;
        is_bare && (cued.opens(&next.chars, Cue::NAMELY) || (is_an_adverb || brings_news) && states())
    }

    /// Whether nothing addresses the assistant, and the clauses around tell of other things: 房间很小，态度生硬，早餐也难吃.
    fn is_in_an_account(&self, index: usize, found: &Direction) -> bool {
        let (cued, clauses) = (self.cued, &self.cued.parsed.clauses);
        let is_marked = found.cues.has(Cue::HEADING | Cue::DIRECTED | Cue::BRIEFED | Cue::FOR_GOOD | Cue::ONCE)
            || cued.any(&found.range).has(Cue::INDEFINITE | Cue::FOR_ME | Cue::ANY_THING)
            || !matches!(found.spec.group, Group::Style | Group::Length | Group::Requirement);
        let near = &clauses[index.saturating_sub(ACCOUNT_REACH)..clauses.len().min(index + ACCOUNT_REACH + 1)];
        let addresses = |clause: &Clause| {
            clause.mood == Mood::Question || cued.whole(&clause.chars).has(Cue::YOU | Cue::POLITE | Cue::FEEDBACK)
        };
        let describes = |clause: &&Clause| {
            let roles = cued.roles(&clause.chars);
            clause.chars != clauses[index].chars
                && !found.range.contains(&clause.chars.start)
                && roles.iter().any(|role| role.is_nominal())
                && !roles.contains(&Role::Speaker)
                && !cued.whole(&clause.chars).has(Cue::SPEECH)
                && !cued.is_task(clause)
        };
        // 态度生硬 has nothing of an order, so one description beside it is enough.
        let orders =
            Cue::YOU | Cue::POLITE | Cue::MUST | Cue::INSIST | Cue::NEGATED | Cue::ASK | Cue::OPENER | Cue::FINAL;
        let is_descriptive = found.spec.group == Group::Style && !(found.cues | cued.any(&found.range)).has(orders);
        let described = near.iter().filter(describes).count();
        !(is_marked || found.in_task || self.brief || self.setting.task || self.has_role())
            && (described > 1 && !near.iter().any(addresses) || described > 0 && is_descriptive)
    }

    fn keep(&mut self, index: usize, found: &Direction) -> Option<()> {
        let once = self.is_once(index, found);
        let mut instruction = self.wording.instruction(found, once, !once && self.lasts(found))?;
        let limited = self.with_its_limits(index, found);
        if let Some((text, whole)) = limited.and_then(|whole| Some((self.wording.clean(whole.clone())?, whole))) {
            (instruction.text, self.setting.condition) = (text, None);
            self.found.claimed.push(whole);
        } else if let Some(condition) =
            self.setting.condition.clone().filter(|_| !once && found.spec.group != Group::Role)
        {
            instruction = self.wording.conditional(
                condition,
                instruction,
                found.cues.has(Cue::CHANGE | Cue::NOW | Cue::REVOKE),
            )?;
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

    /// The role that the message has set, which its other sentences then describe.
    pub fn role(&self) -> Option<&Instruction> {
        self.found.instructions.iter().find(|known| (known.group, known.effect) == (Group::Role, Effect::Set))
    }

    pub fn has_role(&self) -> bool {
        self.role().is_some()
    }
}

impl<'a> Cued<'a> {
    fn rules(&self, chars: Range<usize>) -> SmallVec<[Candidate<'a>; 4]> {
        let rules = self.parsed.lexicon.candidates(Family::Instruction, self.parsed.hits, chars).into_iter();
        rules
            .filter_map(|rule| if let Gives::Instruction(spec) = &rule.gives { Some((rule, spec)) } else { None })
            .collect()
    }

    fn may_be_quoted(&self) -> bool {
        let cues = self.any(&(0..self.parsed.text.len()));
        cues.has(Cue::MARK) || self.may_have_an_occasion(cues)
    }

    /// Whether any rule has a chance. Free-form rules match most text, but count only after a word that calls for them.
    fn may_direct(&self) -> bool {
        let all = &(0..self.parsed.text.len());
        let calls = Cue::NEGATED
            | Cue::PERMIT
            | Cue::FOR_GOOD
            | Cue::INSIST
            | Cue::HEADING
            | Cue::REVOKE
            | Cue::ONCE
            | Cue::NOW;
        self.any(all).has(Cue::FRESH.without(Cue::OPENER | Cue::POLITE) | Cue::YOU | Cue::CUSTOM | Cue::REPLYING)
            || self.may_be_quoted()
            || self.parsed.clauses.iter().any(|clause| self.led(&clause.chars).cues.has(calls))
            || self
                .rules(all.clone())
                .iter()
                .any(|(_, spec)| !matches!(spec.needs, Needs::Standing | Needs::Ban | Needs::Replies))
    }
}
