//! What the other clauses of a message make of a direction: a report, a condition, a task or a pasted text.

use std::ops::Range;

use super::cues::{Cue, Cued, Stop};
use crate::EntityKind;
use crate::parse::clause::{Clause, Mood};
use crate::parse::grammar::Role;
use crate::parse::token::{Pos, Token};

/// How many words may say whom a piece of work is for.
const BENEFICIARY_TOKENS: usize = 3;
const ASSIGNMENT_CHARS: usize = 20;

/// What has been said so far, other than directions.
#[derive(Debug, Default)]
pub(super) struct Setting {
    /// How many clauses have been taken in.
    pub seen: usize,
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
        for (at, clause) in cued.parsed.clauses[..=index].iter().enumerate().skip(self.seen.min(index)) {
            if clause.sentence != self.sentence {
                (self.sentence, self.reported, self.story, self.condition) = (clause.sentence, false, false, None);
            }
            if at < index {
                self.take_in(cued, clause);
            }
        }
        self.seen = self.seen.max(index);
    }

    fn take_in(&mut self, cued: Cued, clause: &Clause) {
        let (chars, text) = (&clause.chars, cued.parsed.text);
        let (lead, words) = (cued.led(chars), cued.whole(chars));
        if cued.ends(lead.at..chars.end) || !text.chars()[chars.clone()].iter().any(|c| c.is_alphabetic()) {
            return;
        }
        let for_now = lead.cues.has(Cue::ONCE) && words.has(Cue::SPEAK);
        // 根据…分析… orders work, though its verb comes late.
        let is_an_assignment = chars.len() > ASSIGNMENT_CHARS
            && words.has(Cue::TASK)
            && !words.has(Cue::YOU | Cue::REPLY | Cue::FEEDBACK)
            && !cued.roles(chars).contains(&Role::Speaker);
        let task = !cued.ending(chars).has(Cue::WHEN) && (for_now || is_an_assignment || cued.is_task(clause));
        let (reported, names) = (cued.is_report(chars), cued.any(chars));
        self.pasted |= match clause.closer {
            // 题目要求：
            ':' if words.has(Cue::HEADING) => {
                reported
                    || cued
                        .word(chars.clone(), Cue::MATERIAL | Cue::POINTER | Cue::HEADING)
                        .is_some_and(|word| word.cues == Cue::MATERIAL)
            }
            ':' => {
                task || reported
                    || names.has(Cue::MATERIAL | Cue::OTHER)
                    || text.char_at(chars.end + 1) == '\n' && !words.has(Cue::YOU)
            }
            '\n' | '。' => {
                task && names.has(Cue::MATERIAL) && text.chars()[chars.end..].iter().take(2).any(|&c| c == '\n')
            }
            _ => false,
        };
        self.task |= task;
        self.reported |= reported;
        let is_aside = cued.opens(chars, Cue::CUT) || words.has(Cue::YOU | Cue::REPLY | Cue::LANGUAGE);
        self.story = !words.has(Cue::FEEDBACK) && (self.story || !is_aside);
        self.condition = cued.condition(clause);
    }
}

impl Cued<'_> {
    /// The words of `clause`, if it says when something holds: 如果我用英文提问, 写代码的时候.
    pub fn condition(&self, clause: &Clause) -> Option<Range<usize>> {
        let (lead, end) = (self.lead(clause.chars.clone(), Cue::NONE), clause.chars.end);
        let opening = lead
            .iter()
            .find(|stop| self.whole_word(stop.at..end, Cue::CONDITION).is_some() || self.is_an_occasion(stop));
        opening.or(lead.first().filter(|_| self.ending(&clause.chars).has(Cue::WHEN))).map(|stop| stop.at..end)
    }

    /// Whether the words after a lasting lead-in say when an order holds: 以后|提到法条.
    pub fn is_an_occasion(&self, stop: &Stop) -> bool {
        stop.cues.has(Cue::FOR_GOOD)
            && !stop.cues.has(Cue::NEGATED | Cue::MUST | Cue::INSIST)
            && self.parsed.hits.longest(stop.at, self.parsed.grammar.classes.comes_up).is_some()
    }

    /// Whether `clause` speaks of replies in general. The 以后 of 以后都用中文，帮我查个天气 reaches no other.
    pub fn is_general(&self, clause: &Clause) -> bool {
        let (words, own) = (self.parsed.words(clause.tokens.clone()), self.whole(&clause.chars));
        let (run, classes) = (words.run.clone(), words.classes);
        let picks_one = |at: usize| {
            words.is_article(at) || words.is_pointer(at) || words.is(at, classes.briefly) || words.is_a_name(at)
        };
        let is_particular = self.opens(&clause.chars, Cue::NOW) || run.clone().any(picks_one);
        // 不懂就问我
        let is_a_rule = words.starts_in(run.start, classes.negator) && words.spells(run.clone(), classes.then);
        // 点评犀利一些
        let is_a_degree = words.is(run.end - 1, classes.a_little) && words.before(run.end - 1) == Role::Adjective;
        let is_a_manner = own.has(Cue::SPEECH | Cue::DIRECTING | Cue::MUST | Cue::INSIST | Cue::WHEN | Cue::MANNER)
            || self.any(&clause.chars).has(Cue::LANGUAGE)
            || words.starts_in(run.start, classes.much)
            || is_a_rule;
        own.has(Cue::FOR_GOOD | Cue::PART)
            || is_a_degree
            || words.has(run, classes.total)
            || is_a_manner && !is_particular
    }

    /// Whether `clause` asks which of two to take, and the first ends at `end`: 用英文回答还是中文回答好呢.
    pub fn offers_a_choice(&self, clause: &Clause, end: usize) -> bool {
        let (hits, classes) = (self.parsed.hits, &self.parsed.grammar.classes);
        hits.longest(end, classes.alternative).is_some()
            && (clause.mood == Mood::Question || hits.ending(clause.chars.end, classes.what_about).is_some())
    }

    /// Whether `clause` asks for one piece of work or one answer.
    pub fn is_task(&self, clause: &Clause) -> bool {
        let (chars, parsed) = (&clause.chars, self.parsed);
        let orders =
            self.lead(chars.clone(), Cue::NONE).iter().filter(|stop| !stop.cues.has(Cue::NEGATED)).any(|stop| {
                self.word(stop.at..chars.end, Cue::TASK | Cue::HELP | Cue::OPENER).is_some_and(|word| {
                    !self.opens(&(word.at..chars.end), Cue::CHANGE)
                        && (!word.cues.has(Cue::OPENER) || self.any(chars).has(Cue::TASK))
                })
            });
        let mut favours = parsed.hits.within(chars.clone()).iter().filter(|hit| self.of(hit).has(Cue::HELP));
        // 起五个名字, 给奶茶店起五个名字
        let reach = if parsed.roles[clause.tokens.start] == Role::Benefit { BENEFICIARY_TOKENS + 2 } else { 1 };
        let mut pairs = parsed.tokens[clause.tokens.clone()].windows(2).take(reach);
        orders
            || favours.any(|hit| self.opens(&(hit.end..chars.end), Cue::TASK))
            || pairs.any(|pair| pair[0].pos == Pos::Verb && pair[1].kind() == Some(EntityKind::Quantity))
            || clause.mood == Mood::Question && !self.whole(chars).has(Cue::YOU | Cue::FEEDBACK | Cue::LANGUAGE)
    }

    /// Whether `chars` has someone else say something, or be told it.
    pub fn is_report(&self, chars: &Range<usize>) -> bool {
        let mut names = self.tokens(chars).iter().filter(|token| token.kind() == Some(EntityKind::Person));
        // The 叫 of 我叫李明 and of 别叫老王了 tells nobody to do anything.
        let gives_a_name = matches!(
            self.roles(chars),
            [Role::Speaker, .., Role::Causative, Role::Person]
                | [Role::Negator, .., Role::Causative, Role::Person, Role::Aspect]
        );
        self.any(chars).has(Cue::REPORT)
            && !gives_a_name
            && (self.whole(chars).has(Cue::OTHER) || names.any(|name| !self.opens(&(name.end..chars.end), Cue::OF)))
    }

    /// Whether the words are said to someone else, or by the speaker: 别跟他解释, 给你讲个笑话.
    pub fn is_to_another(&self, chars: &Range<usize>) -> bool {
        let is_for_me = self.any(chars).has(Cue::FOR_ME);
        let is_a_hearer = |pair: &[Role]| {
            matches!(pair, [Role::Coordinator, Role::Third | Role::Kin] | [Role::Benefit, Role::Addressee])
        };
        let roles = self.roles(chars);
        !is_for_me && !roles.contains(&Role::De) && roles.windows(2).any(is_a_hearer)
    }

    /// 你会陪我聊天嘛 is a question without its mark.
    pub fn asks_if_you_will(&self, chars: &Range<usize>) -> bool {
        let foretells = |(roles, words): (&[Role], &[Token])| {
            roles == [Role::Addressee, Role::Can] && words[1].is(self.parsed.grammar.classes.outcome)
        };
        self.ending(chars).has(Cue::DOUBT)
            && self.roles(chars).windows(2).zip(self.tokens(chars).windows(2)).any(foretells)
    }

    /// Whether the words say what will be so of some people or things: 用表格的人会更多.
    pub fn foretells(&self, chars: &Range<usize>) -> bool {
        let (tokens, classes) = (self.tokens(chars), &self.parsed.grammar.classes);
        let is_said_of = |(roles, words): (&[Role], &[Token])| {
            let exclaims = self.parsed.hits.ending(words[2].end, classes.what_about).is_some();
            matches!(roles, [Role::De, Role::Noun, _])
                && (words[2].is(classes.outcome) || words[2].is(classes.intensifier) || exclaims)
        };
        self.roles(chars).windows(3).zip(tokens.windows(3)).position(is_said_of).is_some_and(|at| {
            !self.whole(&(tokens[at + 2].end..chars.end)).has(Cue::MUST | Cue::NEGATED | Cue::GIVE | Cue::VERB)
        })
    }

    /// Whether the 别说 that opens the clause at `index` means "let alone": 别说英文了，中文我都说不好.
    pub fn lets_alone(&self, index: usize) -> bool {
        let (clause, next) = (&self.parsed.clauses[index], self.parsed.clauses.get(index + 1));
        let goes_further = |next: &Clause| {
            self.any(&next.chars).has(Cue::EVEN)
                && (self.any(&next.chars).has(Cue::LET_ALONE)
                    || self.roles(&next.chars).iter().skip(1).any(|&role| role == Role::Speaker))
        };
        // With no comma, the two stand side by side: 别说老人孩子都爱读.
        let words = self.parsed.words(clause.tokens.clone());
        let names_two = |at: usize| {
            words.is(at, words.classes.regardless)
                && (1..=2).all(|back| {
                    words.role(at.wrapping_sub(back)).is_nominal() || words.role(at.wrapping_sub(back)).is_person()
                })
        };
        self.opens(&clause.chars, Cue::LET_ALONE)
            && (next.is_some_and(goes_further) || words.run.clone().any(names_two))
    }
}
