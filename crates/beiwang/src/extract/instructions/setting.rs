//! What the other clauses of a message make of a direction: a report, a condition, a task or a pasted text.

use std::ops::Range;

use super::cues::{Cue, Cued};
use crate::EntityKind;
use crate::parse::clause::{Clause, Mood};
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

/// How many words may say whom a piece of work is for.
const BENEFICIARY_TOKENS: usize = 3;

/// What has been said so far, other than directions.
#[derive(Debug, Default)]
pub(super) struct Setting {
    /// How many clauses have been taken in.
    seen: usize,
    sentence: usize,
    /// The rest of the message is a text to work on.
    pub pasted: bool,
    /// The message asks for something, so an instruction that follows is for that.
    pub task: bool,
    /// The sentence tells what someone else said or was told.
    pub reported: bool,
    /// The sentence is about something other than replies.
    pub story: bool,
    /// The sentence so far is this condition.
    pub condition: Option<Range<usize>>,
}

impl Setting {
    /// Takes in the clauses before `index`. Most messages hold no direction, and never get here.
    pub fn reach(&mut self, cued: Cued, index: usize) {
        let clauses = &cued.parsed.clauses;
        for clause in &clauses[self.seen.min(index)..index] {
            self.enter(clause);
            self.take_in(cued, clause);
        }
        self.seen = self.seen.max(index);
        self.enter(&clauses[index]);
    }

    /// Marks the clauses through `index` as directions, which set no scene.
    pub fn skip(&mut self, index: usize) {
        self.seen = index + 1;
        (self.story, self.reported) = (false, false);
    }

    fn enter(&mut self, clause: &Clause) {
        if clause.sentence != self.sentence {
            (self.sentence, self.reported, self.story, self.condition) = (clause.sentence, false, false, None);
        }
    }

    fn take_in(&mut self, cued: Cued, clause: &Clause) {
        let (chars, text) = (clause.chars.clone(), cued.parsed.text);
        let lead = cued.lead(chars.clone(), Cue::NONE);
        if lead.last().is_some_and(|stop| cued.ends(stop.at..chars.end))
            || !text.chars()[chars.clone()].iter().any(|c| c.is_alphabetic())
        {
            return;
        }
        let when = cued.ending(chars.clone()).has(Cue::WHEN);
        let for_now = lead.last().is_some_and(|stop| stop.cues.has(Cue::ONCE)) && cued.holds(chars.clone(), Cue::SPEAK);
        let (task, reported) = (!when && (for_now || is_task(cued, clause)), is_report(cued, chars.clone()));
        let introduces = match clause.closer {
            ':' if cued.holds(chars.clone(), Cue::HEADING) => {
                // 题目要求：
                let opening = cued.word(chars.clone(), Cue::MATERIAL | Cue::POINTER | Cue::HEADING);
                reported || opening.is_some_and(|word| word.cues == Cue::MATERIAL)
            }
            ':' => {
                task || reported
                    || cued.mentions(chars.clone(), Cue::MATERIAL | Cue::OTHER)
                    || text.char_at(chars.end + 1) == '\n' && !cued.holds(chars.clone(), Cue::YOU)
            }
            '\n' | '。' => {
                task && cued.mentions(chars.clone(), Cue::MATERIAL)
                    && text.chars()[chars.end..].iter().take(2).any(|&c| c == '\n')
            }
            _ => false,
        };
        self.pasted |= introduces;
        self.task |= task;
        self.reported |= reported;
        let is_reason = cued.word(chars.clone(), Cue::CUT).is_some();
        self.story = !is_reason && !cued.holds(chars.clone(), Cue::FEEDBACK | Cue::YOU | Cue::REPLY | Cue::LANGUAGE)
            || self.story && !cued.holds(chars.clone(), Cue::FEEDBACK);
        self.condition = condition_of(cued, clause);
    }
}

/// The words of `clause`, if it says when something holds: 如果我用英文提问, 写代码的时候.
pub(super) fn condition_of(cued: Cued, clause: &Clause) -> Option<Range<usize>> {
    let chars = clause.chars.clone();
    let lead = cued.lead(chars.clone(), Cue::NONE);
    let opening = lead.iter().find(|stop| cued.whole_word(stop.at..chars.end, Cue::CONDITION).is_some());
    opening.or(lead.first().filter(|_| cued.ending(chars.clone()).has(Cue::WHEN))).map(|stop| stop.at..chars.end)
}

/// Whether `clause` asks for one piece of work or one answer.
pub(super) fn is_task(cued: Cued, clause: &Clause) -> bool {
    let chars = clause.chars.clone();
    let orders = cued.lead(chars.clone(), Cue::NONE).iter().filter(|stop| !stop.cues.has(Cue::NEGATED)).any(|stop| {
        cued.word(stop.at..chars.end, Cue::TASK | Cue::HELP | Cue::OPENER).is_some_and(|word| {
            let told = cued.word(word.at..chars.end, Cue::CHANGE).is_some();
            !told && (!word.cues.has(Cue::OPENER) || cued.mentions(chars.clone(), Cue::TASK))
        })
    });
    let mut favours = cued.parsed.hits.within(chars.clone()).iter().filter(|hit| {
        cued.of(hit).has(Cue::HELP) || cued.of(hit).has(Cue::OTHER) && cued.parsed.text.char_before(hit.start) == '给'
    });
    let is_fronted = favours.any(|hit| cued.word(hit.end..chars.end, Cue::TASK).is_some());
    // 起五个名字, 给奶茶店起五个名字
    let reach = if cued.parsed.roles[clause.tokens.start] == Role::Benefit { BENEFICIARY_TOKENS + 2 } else { 1 };
    let mut pairs = cued.parsed.tokens[clause.tokens.clone()].windows(2).take(reach);
    let counts = pairs.any(|pair| pair[0].pos == Pos::Verb && pair[1].kind() == Some(EntityKind::Quantity));
    let asks = clause.mood == Mood::Question && !cued.holds(chars, Cue::YOU | Cue::FEEDBACK | Cue::LANGUAGE);
    orders || is_fronted || counts || asks
}

/// Whether `clause` orders a piece of work, whose object may come first: 这两款的参数列个表格给我.
pub(super) fn is_order(cued: Cued, clause: &Clause) -> bool {
    let chars = clause.chars.clone();
    let is_favour = cued.mentions(chars.clone(), Cue::HELP | Cue::FOR_ME);
    is_favour && !cued.holds(chars, Cue::OTHER | Cue::CHANGE)
        || clause.mood != Mood::Question && is_task(cued, clause)
        || is_favour && clause.mood == Mood::Question
}

/// Whether `chars` has someone else say something, or be told it.
pub(super) fn is_report(cued: Cued, chars: Range<usize>) -> bool {
    let mut tokens = cued.parsed.tokens_from(chars.start).iter().take_while(|token| token.end <= chars.end);
    let mut verbs = cued.parsed.hits.within(chars.clone()).iter().filter(|hit| cued.of(hit).has(Cue::REPORT));
    verbs.next().is_some()
        && (cued.holds(chars.clone(), Cue::OTHER)
            || tokens.any(|token| {
                token.kind() == Some(EntityKind::Person) && !matches!(cued.parsed.text.char_at(token.end), '式' | '的')
            }))
}

/// Whether the 别说 that opens the clause at `index` means "let alone": 别说英文了，中文我都说不好.
pub(super) fn lets_alone(cued: Cued, index: usize) -> bool {
    let parsed = cued.parsed;
    let [clause, next, ..] = &parsed.clauses[index..] else { return false };
    let words = parsed.text.folded(next.chars.clone());
    parsed.text.folded(clause.chars.clone()).starts_with("别说")
        && words.contains(['都', '也'])
        && (words.contains('连') || parsed.roles[next.tokens.start + 1..next.tokens.end].contains(&Role::Speaker))
}
