//! Whether a clause commits its speaker to anything.

use super::clause::Clause;
use super::grammar::{Classes, Grammar, Role};
use super::token::Token;
use crate::lexicon::{Class, Hit, Hits};
use crate::text::Text;

/// How far into 是…还是… its second half may start.
const MAX_OPTION_TOKENS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mood {
    /// A statement or an order.
    #[default]
    Plain,
    Question,
    /// A condition, a supposition or a guess, or what follows from one.
    Hypothetical,
    /// What others say.
    Hearsay,
}

struct View<'a> {
    classes: &'a Classes,
    hits: &'a Hits<'a>,
    text: &'a Text<'a>,
    tokens: &'a [Token<'a>],
    roles: &'a [Role],
}

pub(crate) fn assign(
    grammar: &Grammar,
    text: &Text,
    hits: &Hits,
    tokens: &[Token],
    roles: &[Role],
    clauses: &mut [Clause],
) {
    // A supposition or a report runs on through its sentence, until the speaker turns away from it.
    let mut running: Option<(usize, Mood)> = None;
    let mut conceded = false;
    // After 他说， the report is still to come, and its 我 may be the one who is reported.
    let mut is_announced = false;
    for clause in clauses.iter_mut() {
        let view = View {
            classes: &grammar.classes,
            hits,
            text,
            tokens: &tokens[clause.tokens.clone()],
            roles: &roles[clause.tokens.clone()],
        };
        running =
            running.filter(|&(sentence, mood)| sentence == clause.sentence && (is_announced || !view.turns_from(mood)));
        running = running.filter(|_| !(conceded && resolves(&grammar.classes, view.tokens, view.roles)));
        if let Some(mood) = view.opens() {
            conceded = running.is_none() && view.tokens[0].is(grammar.classes.concessive);
            running = Some((clause.sentence, mood));
        }
        is_announced = view.roles.last() == Some(&Role::Say) && view.opens() == Some(Mood::Hearsay);
        clause.mood = match running {
            Some((_, mood)) => mood,
            None if clause.closer == '?'
                || view.asks()
                || [grammar.classes.tag_question, grammar.classes.asks_last]
                    .iter()
                    .any(|&class| hits.ending(clause.chars.end, class).is_some()) =>
            {
                Mood::Question
            }
            None if view.roles.contains(&Role::Unsure) || view.is_an_unmarked_condition() => Mood::Hypothetical,
            None => Mood::Plain,
        };
    }
    for at in 1..clauses.len() {
        // 我不喜欢跑步，对吗
        let is_a_tag = |hit: &Hit| hit.word.is(grammar.classes.tag_question) && hit.end == clauses[at].chars.end;
        if hits.at(clauses[at].chars.start).iter().any(is_a_tag) {
            clauses[at - 1].mood = Mood::Hypothetical;
        }
        // 是感冒吗，还是鼻炎
        let offers_another = clauses[at - 1].mood == Mood::Question
            && clauses[at - 1].sentence == clauses[at].sentence
            && tokens[clauses[at].tokens.start].is(grammar.classes.alternative);
        if offers_another && clauses[at].mood == Mood::Plain {
            clauses[at].mood = Mood::Hypothetical;
        }
        // 我预算一个亿，开玩笑的
        if clauses[at].tokens.len() <= 3 && tokens[clauses[at].tokens.start].is(grammar.classes.jest) {
            clauses[at - 1].mood = Mood::Hypothetical;
        }
    }
}

/// Whether the words open with 我都要 or 我也想, which is how a concession ends.
pub(crate) fn resolves(classes: &Classes, tokens: &[Token], roles: &[Role]) -> bool {
    matches!(roles, [Role::Speaker, Role::Adverb, Role::Want, ..]) && tokens[1].is(classes.regardless)
}

impl View<'_> {
    fn role(&self, index: usize) -> Role {
        self.roles.get(index).copied().unwrap_or(Role::End)
    }

    fn is(&self, index: usize, class: Class) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(class))
    }

    fn starts_in(&self, index: usize, class: Class) -> bool {
        self.tokens.get(index).is_some_and(|token| self.hits.longest(token.start, class).is_some())
    }

    fn chars(&self, index: usize) -> &[char] {
        self.tokens.get(index).map_or(&[], |token| &self.text.chars()[token.range()])
    }

    fn opens(&self) -> Option<Mood> {
        (0..self.roles.len()).find_map(|index| match self.roles[index] {
            Role::Conditional => Some(Mood::Hypothetical),
            Role::Particle if self.is(index, self.classes.supposing) && !self.is_topic_marker(index) => {
                Some(Mood::Hypothetical)
            }
            Role::Hearsay => Some(Mood::Hearsay),
            Role::Say if self.tells_another(index) || self.quotes_the_listener(index) => Some(Mood::Hearsay),
            Role::Say if self.reports(index) || index == 0 && self.role(1) == Role::Speaker => Some(Mood::Hearsay),
            Role::Opinion if self.role(index + 1) == Role::Speaker && self.reports(index) => Some(Mood::Hearsay),
            _ => None,
        })
    }

    /// 不合适我就退货, 考上了我就搬家. With a later 了 or 没 it tells what happened.
    fn is_an_unmarked_condition(&self) -> bool {
        let classes = self.classes;
        let is_then = |&at: &usize| self.roles[at] == Role::Adverb && self.is(at, classes.consequent);
        let Some(then) = (2..self.roles.len()).find(is_then) else { return false };
        // 我说晚安就把灯关了 sets up a routine.
        let is_a_cue = self.roles[..then]
            .windows(3)
            .any(|roles| roles[..2] == [Role::Speaker, Role::Say] && roles[2] != Role::Aspect);
        // 再涨房租我就搬家了
        let is_a_threat = self.is(0, classes.once_more) && then > 2 && self.roles[then - 1] == Role::Speaker;
        if (is_a_cue || is_a_threat) && self.is(then, classes.then) {
            return true;
        }
        let denies = |at: usize| {
            let chars = self.tokens[at].range();
            self.roles[at] != Role::Chat && self.hits.within(chars).iter().any(|hit| hit.word.is(classes.not))
        };
        let is_awaited =
            matches!(self.roles[..then], [.., Role::Aspect | Role::Verb | Role::UnlistedVerb, Role::Speaker])
                || self.is(0, classes.awaiting) && self.roles[then - 1] == Role::Speaker;
        (is_awaited || self.is(then, classes.then) && (0..then).any(denies))
            && matches!(self.role(then + 1), Role::Verb | Role::UnlistedVerb | Role::Benefit | Role::Disposal)
            && !self.roles[then..].contains(&Role::Aspect)
            && self.roles[0] != Role::Speaker
            && !self.is(self.roles.len() - 1, classes.suggesting)
    }

    /// 的话 after a bare noun only names the topic: 预算的话，五千吧.
    fn is_topic_marker(&self, index: usize) -> bool {
        self.roles[..index].iter().all(|role| matches!(role, Role::Noun | Role::Attribute | Role::Speaker | Role::De))
    }

    /// Whether the verb of saying at `index` has someone else as its subject.
    fn reports(&self, index: usize) -> bool {
        // 听隔壁说
        if (index.saturating_sub(4)..index)
            .any(|at| self.is(at, self.classes.hear) && self.role(at + 1) != Role::Speaker)
        {
            return true;
        }
        let mut before = (index.saturating_sub(8)..index).rev();
        let source = before.find(|&at| {
            // 跟我说, 拉着我说
            let listener = matches!(self.role(at.wrapping_sub(1)), Role::Coordinator | Role::About | Role::Benefit)
                || self.is(at.wrapping_sub(1), self.classes.lasting_aspect);
            // 在笔录里说
            let is_a_setting = self.role(at.wrapping_sub(1)) == Role::At || self.is(at, self.classes.locative);
            !listener && (self.roles[at].is_person() || self.roles[at] == Role::Noun && !is_a_setting)
        });
        let own_words = self.role(index + 1) == Role::De;
        source.is_some_and(|at| {
            let finding = self.tokens[at].is(self.classes.authority);
            !matches!(self.roles[at], Role::Speaker | Role::Addressee)
                && !finding
                && !own_words
                && (self.roles[at] != Role::Noun
                    || self.hits.ending(self.tokens[at].end, self.classes.person_ending).is_some()
                        && self.tokens[at].len() > 1)
        })
    }

    /// 我跟公司说我没有乙肝 need not be true. What is told to a doctor or to the assistant is meant.
    fn tells_another(&self, index: usize) -> bool {
        let with = (index.saturating_sub(3)..index.saturating_sub(1)).find(|&at| self.roles[at] == Role::Coordinator);
        with.is_some()
            && !matches!(self.roles[index - 1], Role::Addressee | Role::Speaker)
            && !self.is(index - 1, self.classes.authority)
            && self.role(index + 1) == Role::Speaker
    }

    /// 你刚才说我住北京 repeats the assistant, who may have been wrong.
    fn quotes_the_listener(&self, index: usize) -> bool {
        let is_aside = |role: &Role| role.is_adverbial() || *role == Role::Time;
        let who = self.roles[..index].iter().rposition(|role| !is_aside(role));
        self.role(index + 1) == Role::Speaker
            && who.is_some_and(|at| {
                self.roles[at] == Role::Addressee
                    && !matches!(self.role(at.wrapping_sub(1)), Role::Coordinator | Role::About | Role::Benefit)
            })
    }

    fn turns_from(&self, mood: Mood) -> bool {
        let opening = self.roles.iter().position(|role| !role.is_adverbial() && *role != Role::Determiner).unwrap_or(0);
        match (self.role(opening), mood) {
            (Role::Connective, _) => self.is(opening, self.classes.turning) || mood == Mood::Hearsay,
            (Role::Speaker | Role::Please | Role::Benefit | Role::Want, Mood::Hearsay) => true,
            (_, Mood::Hearsay) => self.roles.windows(2).any(|pair| pair == [Role::Benefit, Role::Speaker]),
            _ => false,
        }
    }

    fn asks(&self) -> bool {
        let content = self.roles.iter().rposition(|role| !matches!(role, Role::Particle | Role::Mark));
        (0..self.roles.len()).any(|index| {
            let (before, after) = (self.role(index.wrapping_sub(1)), self.role(index + 1));
            match self.roles[index] {
                Role::Interrogative => !self.is_indefinite(index),
                Role::Particle if self.tokens[index].is(self.classes.question_particle) => after.is_final(),
                // 那周六呢 asks; 还没收到呢 does not.
                Role::Particle if self.is(index, self.classes.what_about) => !self
                    .roles
                    .iter()
                    .any(|role| matches!(role, Role::Verb | Role::Negator | Role::Habit | Role::At | Role::Aspect)),
                Role::Negator if Some(index) == content => {
                    index > 0
                        && !before.is_person()
                        && !before.is_adverbial()
                        && (self.tokens[index].len() == 1 || before == Role::Aspect || self.has_verb())
                }
                Role::Negator => self.is_a_not_a(index),
                // The dictionary has some of them whole: 算不算.
                Role::UnlistedVerb | Role::Adjective | Role::Noun => {
                    matches!(self.chars(index), [first, _, again, ..] if first == again)
                        && self.hits.longest(self.tokens[index].start + 1, self.classes.negator).is_some()
                }
                // 是涨是跌
                Role::Copula if index >= 2 && self.role(index - 2) == Role::Copula => {
                    [index - 1, index + 1].iter().all(|&at| self.chars(at).len() == 1)
                        && before != Role::Negator
                        && self.role(index + 2).is_final()
                }
                // 退还是不退
                Role::Adverb if after == Role::Negator && self.is(index, self.classes.alternative) => {
                    index > 0 && self.chars(index - 1) == self.chars(index + 2)
                }
                // 发货还是退款
                Role::Adverb if index == 1 && self.is(index, self.classes.alternative) && after.is_verbal() => {
                    before.is_verbal()
                }
                // 是药物过敏还是幼儿急疹
                Role::Adverb
                    if self.is(index, self.classes.alternative)
                        && self.role(0) == Role::Copula
                        && index <= MAX_OPTION_TOKENS
                        && (after.is_nominal() || after.is_verbal())
                        && !self.roles[..index].contains(&Role::Aspect) =>
                {
                    true
                }
                // 是上涨还是下跌
                Role::Adverb
                    if self.is(index, self.classes.alternative) && self.role(index.wrapping_sub(2)) == Role::Copula =>
                {
                    (before.is_verbal() || before == Role::Term) && after.is_verbal()
                        || before.is_nominal() && after.is_nominal()
                        || before.is_value()
                }
                Role::Adverb if self.is(index, self.classes.alternative) => {
                    let option = |role: Role| {
                        role.is_value() || matches!(role, Role::Noun | Role::Place | Role::De | Role::Term)
                    };
                    let offered = self.has_verb_before(index) || option(after);
                    let follows_an_event = self.roles[index.saturating_sub(4)..index].contains(&Role::Aspect);
                    let is_unlike =
                        before == Role::Time && !after.is_value() || after == Role::Term && before != Role::Term;
                    option(before)
                        && offered
                        && !follows_an_event
                        && !is_unlike
                        && !matches!(after, Role::Negator | Role::Adverb | Role::Want)
                }
                _ => false,
            }
        })
    }

    fn has_verb(&self) -> bool {
        self.has_verb_before(self.roles.len())
    }

    fn has_verb_before(&self, index: usize) -> bool {
        self.roles[index.saturating_sub(12)..index]
            .iter()
            .any(|role| matches!(role, Role::Verb | Role::Copula | Role::Can))
    }

    /// 什么都不吃, 什么药都不吃, 没什么 and 好几天了 ask nothing.
    fn is_indefinite(&self, index: usize) -> bool {
        let (classes, before) = (self.classes, index.wrapping_sub(1));
        let denies_all = self.role(index + 1).is_nominal()
            && self.is(index + 2, classes.regardless)
            && self.role(index + 3) == Role::Negator;
        self.is(index + 1, classes.regardless)
            || denies_all
            || match self.starts_in(index, classes.how_many) {
                true => {
                    self.is(index + 1, classes.setting)
                        || self.is(index + 1, classes.done)
                        || self.is(before, classes.several)
                }
                false => (index.saturating_sub(2)..index).any(|at| self.starts_in(at, classes.not_yet)),
            }
    }

    /// 喜不喜欢, 买没买.
    fn is_a_not_a(&self, index: usize) -> bool {
        let (before, after) = (self.chars(index.wrapping_sub(1)), self.chars(index + 1));
        let start = self.tokens[index].start;
        self.role(index + 1) != Role::Negator
            && self.tokens[index].len() == 1
            && !after.is_empty()
            && (before == after || self.text.char_before(start) == self.text.char_at(start + 1))
    }
}
