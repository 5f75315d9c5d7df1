//! Whether some words tell anything, judged by themselves.

use std::ops::Range;

use super::{Classes, Part};
use crate::lexicon::Class;
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

/// One word of this length says something by itself: 乳糖不耐受.
const LONG_WORD: usize = 4;
/// So many words of content before a question are a story, and not only its topic.
const STORY_WORDS: usize = 6;

/// A run of tokens within one clause.
#[derive(Clone)]
pub(in crate::extract) struct Wording<'a> {
    pub parsed: &'a Parsed<'a>,
    pub is: &'a Classes,
    pub tokens: Range<usize>,
}

impl<'a> Wording<'a> {
    pub fn part(&self, tokens: Range<usize>) -> Self {
        Self { tokens, ..*self }
    }

    pub fn chars(&self) -> Range<usize> {
        self.parsed.tokens[self.tokens.start].start..self.parsed.tokens[self.tokens.end - 1].end
    }

    pub fn roles(&self) -> &'a [Role] {
        &self.parsed.roles[self.tokens.clone()]
    }

    pub fn has(&self, roles: &[Role]) -> bool {
        self.roles().iter().any(|role| roles.contains(role))
    }

    /// The token after the longest word of `class` that starts at the token `at` and cuts none in two.
    pub fn after(&self, at: usize, class: Class) -> Option<usize> {
        self.parsed.hits.any(class).then_some(())?;
        let rest = self.parsed.tokens.get(at..self.tokens.end)?;
        let hits = self.parsed.hits.at(rest.first()?.start).iter().filter(|hit| hit.word.is(class));
        let ends = |end| rest.iter().take_while(|token| token.end <= end).position(|token| token.end == end);
        hits.filter_map(|hit| ends(hit.end)).next().map(|last| at + last + 1)
    }

    /// The tokens of the first word of `class`.
    pub fn find(&self, class: Class) -> Option<Range<usize>> {
        self.parsed.hits.any(class).then_some(())?;
        self.tokens.clone().find_map(|at| Some(at..self.after(at, class)?))
    }

    /// The tokens that no word of `classes` covers.
    pub fn outside(&self, classes: &[Class]) -> impl Iterator<Item = usize> {
        let mut covered = 0;
        self.tokens.clone().filter(move |&at| {
            covered = classes.iter().filter_map(|&class| self.after(at, class)).fold(covered, usize::max);
            at >= covered
        })
    }

    fn is_content(&self, at: usize) -> bool {
        let role = self.parsed.roles[at];
        role.is_nominal() || role.is_verbal() || role.is_value() || role == Role::Adjective
    }

    /// The tokens that carry a meaning of their own.
    pub fn content(&self) -> Vec<usize> {
        let empty = [self.is.note_courtesy, self.is.note_filler];
        self.outside(&empty).filter(|&at| self.is_content(at)).collect()
    }

    pub fn is_courtesy(&self) -> bool {
        use Role::*;
        let polite = [self.is.note_courtesy, self.is.note_title, self.is.note_inquiry];
        let is_addressed = |at: usize| {
            let title = self.parsed.hits.ending(self.parsed.tokens[at].end, self.is.note_title);
            self.parsed.roles[at] == Person && title.is_some()
        };
        let is_slight = |at: usize| {
            matches!(self.parsed.roles[at], Particle | Aspect | De | Addressee | Space | Mark | Adverb | Connective)
        };
        self.outside(&polite).all(|at| is_slight(at) || is_addressed(at)) && !self.tells_of_a_recovery()
            // 是老师
            && self.roles() != [Role::Copula, Role::Kin]
    }

    /// 早就好了 and 已经好了, but not 太好了 or 那就好了.
    fn tells_of_a_recovery(&self) -> bool {
        self.find(self.is.note_recovered).is_some() && !self.has(&[Role::Addressee])
    }

    /// Whether a dropped identifier and its label are all that there is.
    pub fn is_only_a_label(&self) -> bool {
        let Parsed { roles, tokens, hits, .. } = self.parsed;
        let is_owner = |at: usize| roles[at].is_person() || roles.get(at + 1) == Some(&Role::De);
        let is_label = |at: usize| hits.longest(tokens[at].start, self.is.note_label).is_some();
        self.content().into_iter().filter(|&at| !is_owner(at) && !is_label(at)).count() < 2 && !self.has(&[Role::Place])
    }

    fn is_personal(&self) -> bool {
        self.has(&[Role::Speaker, Role::Kin, Role::Third])
    }

    /// What the words are, if they are neither a question nor a request.
    pub fn statement(&self) -> Part {
        use Role::*;
        let content = self.content();
        let role = |at: usize| self.parsed.roles[at];
        let things = content.iter().filter(|&&at| role(at) != Kin).count();
        let is_event = self.has(&[Aspect, Negator, Habit, Former, Want, Passive]);
        let is_to_the_assistant = self.has(&[Addressee]) && self.find(self.is.note_plural).is_none();
        let is_pointed =
            self.opening().is_some_and(|at| role(at) == Determiner && self.after(at, self.is.note_anaphor).is_some());
        let tells = match content[..] {
            _ if self.tells_of_a_recovery() => true,
            // 我家白天没人, 我的朋友很少
            _ if self.has(&[Speaker]) && !is_to_the_assistant && self.find(self.is.note_lacking).is_some() => true,
            [] => false,
            _ if is_to_the_assistant && self.is_personal() => things > 1,
            _ if is_to_the_assistant => things > 2 && is_event,
            _ if self.has(&[Term, Amount]) => true,
            // 我有个姐姐, but not 我妈 alone.
            _ if self.is_personal() => things > 0 || content.len() > 1 || self.has(&[Verb, UnlistedVerb, Copula]),
            _ if is_pointed => things > 2 || things > 1 && is_event,
            [only] => is_event || self.has(&[Adverb]) || self.parsed.tokens[only].len() >= LONG_WORD,
            _ => true,
        };
        match (tells, !content.is_empty() && !is_to_the_assistant && !is_pointed) {
            (true, _) => Part::Tells,
            (false, true) => Part::Fragment,
            (false, false) => Part::Remark,
        }
    }

    /// Whether it opens with a request, such as 帮我查 or 介绍一下.
    pub fn requests(&self) -> bool {
        let Some(verb) = self.find(self.is.note_request) else { return false };
        let lead = self.part(self.tokens.start..verb.start);
        // 给我开了药 and 查出来是胃炎 tell what happened.
        let is_done = self.parsed.roles[verb.end..self.tokens.end].iter().take(3).any(|role| *role == Role::Aspect);
        let is_subject = self.parsed.roles.get(verb.end) == Some(&Role::De);
        lead.content().is_empty() && !lead.has(&[Role::Speaker, Role::Third, Role::Negator]) && !is_done && !is_subject
    }

    /// Whether it may tell that things are now otherwise: by a word such as 推迟, or in a short note by a closing 了.
    pub fn tells_of_a_change(&self, is_short: bool) -> bool {
        let ends_a_change = |&at: &usize| {
            let end = self.parsed.tokens[at].end;
            self.parsed.hits.ending(end, self.is.note_change_end).is_some()
        };
        // 太好了 and 三岁了 change nothing, but 回国半年了 does.
        let changes = |at: usize| match self.parsed.roles[self.tokens.start..at] {
            [.., doing, Role::Amount] => doing.is_verbal() || doing == Role::Term,
            [.., Role::Amount | Role::Adjective] => false,
            _ => true,
        };
        let closes = || self.tokens.clone().rev().take(2).find(ends_a_change).is_some_and(changes);
        is_short && closes() || self.find(self.is.note_change).is_some()
    }

    pub fn seeks(&self) -> bool {
        self.find(self.is.note_seeking).is_some()
    }

    /// Whether it also names what is sought: 推荐家酒店, but not 推荐一下.
    pub fn seeks_a_thing(&self) -> bool {
        self.seeks() && self.content().iter().any(|&at| self.parsed.roles[at].is_nominal())
    }

    /// Whether it is the number of an item in a list.
    pub fn numbers_an_item(&self) -> bool {
        matches!(self.parsed.text.chars()[self.chars()], ['1'..='9'] | ['1', '0'..='9'])
    }

    /// Whether a question or a request says what the user wants, or means to do.
    pub fn has_a_requirement(&self) -> bool {
        let described = self.roles().iter().rposition(|role| *role == Role::De).map(|at| self.tokens.start + at);
        let seeks = self.find(self.is.note_seeking).is_some_and(|verb| {
            let is_described = |de: usize| de > verb.end && !self.part(verb.end..de).content().is_empty();
            self.has(&[Role::Amount]) || described.is_some_and(is_described)
        });
        let is_bounded =
            self.has(&[Role::Amount]) && self.has(&[Role::Attribute]) && self.find(self.is.note_probe).is_none();
        // 能不能麻烦您改到周五
        let is_polite = self.has(&[Role::Please, Role::Benefit])
            && self.has(&[Role::Time, Role::Amount])
            && self.find(self.is.note_errand).is_some();
        // 帮我岳父看个车
        let serves_someone = self.roles().windows(3).any(|roles| roles == [Role::Benefit, Role::Speaker, Role::Kin]);
        seeks
            || serves_someone
            || is_bounded
            || is_polite
            || self.requests() && self.find(self.is.note_errand).is_some() && self.content().len() > 1
    }

    /// Whether a question takes something for granted: 我刚下的单地址错了能改吗.
    pub fn has_a_premise(&self) -> bool {
        use Role::*;
        let start = self.after(self.tokens.start, self.is.note_inquiry).unwrap_or(self.tokens.start);
        let is_pivot = |&at: &usize| {
            matches!(self.parsed.roles[at], Interrogative | Can) || self.after(at, self.is.note_pivot).is_some()
        };
        let pivot = (start..self.tokens.end).find(is_pivot);
        let head = self.part(start..pivot.unwrap_or(self.tokens.end));
        let words = head.content().len();
        // In 我吃了什么 the event is what is asked about.
        let is_asked = matches!(head.roles(), [.., Verb | UnlistedVerb, Aspect] | [.., Copula | At]) && words < 3;
        let happened = head.has(&[Aspect, Passive, Negator]);
        let is_own = head.is_personal() && !head.has(&[Addressee]);
        let is_case = is_own && (happened || head.has(&[Term, Amount])) && words > 1
            || words > 1 && self.find(self.is.note_treating).is_some()
            || head.has(&[Term]) && self.find(self.is.note_defining).is_none();
        let wants_advice = is_own && words > 2 && pivot.is_some_and(|at| self.after(at, self.is.note_advice).is_some());
        let is_story = words >= STORY_WORDS && (is_own || head.has(&[Term]))
            || self.content().len() >= STORY_WORDS
                && self.has(&[Aspect, Passive, Negator, Term])
                && !self.has(&[Addressee]);
        // 我的订单为什么还没发货 takes for granted that it has not.
        let asks_why = pivot.and_then(|at| self.after(at, self.is.note_why)).is_some_and(|end| {
            let rest = self.part(end..self.tokens.end);
            is_own
                && rest.has(&[Negator])
                && !rest.has(&[Addressee, Can])
                && !rest.content().is_empty()
                && self.content().len() > 1
        });
        let wonders = self.has(&[Speaker]) && self.find(self.is.note_wondering).is_some();
        wonders
            || self.find(self.is.note_probe).is_none()
                && (pivot.is_some() && is_case && !is_asked || wants_advice || is_story || asks_why)
    }

    /// Whether there is a question word or a closing 吗, apart from a leading 请问.
    pub fn has_a_question_word(&self) -> bool {
        let start = self.after(self.tokens.start, self.is.note_inquiry).unwrap_or(self.tokens.start);
        let particle = self.parsed.grammar.classes.question_particle;
        (start..self.tokens.end)
            .any(|at| self.parsed.roles[at] == Role::Interrogative || self.parsed.tokens[at].is(particle))
    }

    /// 我表姐可是个博士呢 has the ending of a question, and asks nothing.
    pub fn only_sounds_open(&self) -> bool {
        let before = self.part(self.tokens.start..self.tokens.end - 1);
        let says_more =
            || before.content().len() > 1 && !before.has(&[Role::De]) || before.has(&[Role::Term, Role::Copula]);
        self.ends_with(self.is.note_soft_ending) && self.is_personal() && !before.has_a_question_word() && says_more()
    }

    /// 不会有影响吧 looks for a yes. 五千左右吧 and 我再想想吧 do not.
    pub fn guesses(&self) -> bool {
        self.parsed.tokens[self.tokens.end - 1].is(self.is.note_guess)
            && !self.has(&[Role::Speaker, Role::Amount, Role::Time, Role::Want])
            && !self.tokens.clone().any(|at| self.parsed.words(self.tokens.clone()).is_number(at))
            && !self.requests()
            && !self.parsed.tokens[self.tokens.start].is(self.parsed.grammar.classes.preferring)
    }

    /// Whether it says only that the user has slipped: 记错了, 不是我.
    pub fn is_a_slip(&self) -> bool {
        let is_owned_to = [self.is.slip, self.is.correction].iter().any(|&slip| self.ends_with(slip))
            && self.content().is_empty()
            && !self.has(&[Role::Addressee]);
        is_owned_to || self.roles() == Role::NOT_ME
    }

    /// Whether a question runs on from something that has happened, or has not: 上周停了可以拔牙吗, 量了没有.
    pub fn tells_what_became_of_it(&self) -> bool {
        let is_open = |role: &Role| matches!(role, Role::Interrogative | Role::Can | Role::Addressee | Role::Want);
        let head = &self.roles()[..self.roles().iter().position(is_open).unwrap_or(self.tokens.len())];
        let goes_on = |rest: &[Role]| rest.iter().any(|role| !role.is_final());
        (1..head.len()).any(|at| head[at] == Role::Aspect && goes_on(&self.roles()[at + 1..]))
    }

    /// Whether it tells that something was done to someone, in words too general to stand alone.
    pub fn is_an_event(&self) -> bool {
        self.has(&[Role::Aspect])
            && self.has(&[Role::Third, Role::Speaker])
            && !self.has(&[Role::Addressee])
            && self.has(&[Role::Verb, Role::UnlistedVerb])
    }

    pub fn ends_with(&self, class: Class) -> bool {
        self.parsed.hits.ending(self.chars().end, class).is_some()
    }

    pub fn is_all(&self, class: Class) -> bool {
        self.after(self.tokens.start, class) == Some(self.tokens.end)
    }

    pub fn is_a_quotation(&self) -> bool {
        self.parsed.tokens[self.tokens.clone()].iter().all(|token| token.pos == Pos::Quote)
    }

    /// Whether the token is someone whom later clauses can be about. A doctor who is quoted is not.
    pub fn is_someone(&self, at: usize) -> bool {
        let token = &self.parsed.tokens[at];
        // 老同学, 小侄女
        let is_a_compound = || {
            token.len() == 3
                && self.parsed.roles[at] == Role::Noun
                && self.parsed.hits.exact(token.start + 1, token.end).is_some_and(|word| word.is(self.is.kin))
        };
        let is_person = matches!(self.parsed.roles[at], Role::Kin | Role::Person)
            || token.is(self.is.note_someone)
            || token.is(self.is.answer_pet)
            || is_a_compound();
        let is_addressed =
            self.parsed.roles[at] == Role::Person && self.parsed.hits.ending(token.end, self.is.note_title).is_some();
        is_person && !is_addressed && !token.is(self.parsed.grammar.classes.authority)
    }

    pub fn has_a_subject(&self) -> bool {
        self.opening().is_some_and(|at| self.parsed.roles[at] == Role::Speaker || self.is_someone(at))
    }

    /// The first token that can be a subject.
    pub fn opening(&self) -> Option<usize> {
        use Role::*;
        let is_lead = |role: Role| role.is_adverbial() || matches!(role, Connective | Time | Chat | Particle | Mark);
        self.tokens
            .clone()
            .find(|&at| !is_lead(self.parsed.roles[at]) || self.after(at, self.is.note_anaphor).is_some())
    }
}
