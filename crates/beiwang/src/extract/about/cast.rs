//! The people that a message names, and the part that each plays in it.

use smallvec::SmallVec;

use crate::Fact;
use crate::extract::note::{self, Wording};
use crate::parse::grammar::Role;
use crate::parse::voice::{Voice, Voices};
use crate::parse::{Mood, Parsed};

/// In words.
const LONGEST_PHRASE: usize = 5;

/// The people of a message, in the user's own voice.
pub(super) struct Cast<'a> {
    pub words: Wording<'a>,
    /// Their positions.
    people: SmallVec<[usize; 8]>,
}

impl<'a> Cast<'a> {
    pub fn of(parsed: &'a Parsed<'a>, voices: &Voices, is: &'a note::Classes) -> Self {
        let words = Wording { parsed, is, tokens: 0..parsed.tokens.len() };
        let is_a_person = |&at: &usize| parsed.roles[at].is_person() || words.is_someone(at);
        let is_own = |&at: &usize| voices.at(parsed.tokens[at].start) == Voice::Own;
        // A bare 自己 is whoever the talk is about.
        let names_them = |&at: &usize| !parsed.tokens[at].is(parsed.grammar.classes.reflexive);
        let people = words.tokens.clone().filter(is_a_person).filter(is_own).filter(names_them).collect();
        Self { words, people }
    }

    pub fn own(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.people.iter().copied()
    }

    pub fn role(&self, at: usize) -> Role {
        self.words.parsed.roles.get(at).copied().unwrap_or(Role::End)
    }

    pub fn is_someone(&self, at: usize) -> bool {
        at < self.words.tokens.end && self.words.is_someone(at)
    }

    /// What stands before the phrase that `at` ends: the 帮 of 帮我的一个朋友.
    pub fn governor(&self, at: usize) -> Option<usize> {
        let is_part = |role| {
            matches!(
                role,
                Role::Speaker | Role::De | Role::Determiner | Role::Amount | Role::Noun | Role::Place | Role::Adjective
            )
        };
        (at.saturating_sub(LONGEST_PHRASE)..at).rfind(|&before| !is_part(self.role(before)))
    }

    /// 我 in 我妈, 我的猫, 帮我, 让我来问 and 我想问 says nothing of the user.
    pub fn is_the_user(&self, at: usize) -> bool {
        let owns = self.is_someone(at + 1) || self.role(at + 1) == Role::De && self.is_someone(at + 2);
        let is_an_object = matches!(
            self.role(at.wrapping_sub(1)),
            Role::Benefit | Role::Causative | Role::Coordinator | Role::Verb | Role::UnlistedVerb | Role::Disposal
        );
        let inquires = || self.words.after(at, self.words.is.note_inquiry).is_some();
        self.role(at) == Role::Speaker && !owns && !is_an_object && !inquires()
    }

    /// Whether the user tells of themselves, as 我该怎么办 does not.
    pub fn tells_of_the_user(&self) -> bool {
        self.own().any(|at| self.is_the_user(at) && !self.is_asked_about(at) && self.role(at + 1) != Role::Opinion)
    }

    pub fn says_i_in(&self, fact: &Fact) -> bool {
        let parsed = self.words.parsed;
        let chars = parsed.text.range(fact.span);
        let mut clauses = parsed.clauses.iter().filter(|it| it.chars.start < chars.end && chars.start < it.chars.end);
        clauses.any(|clause| parsed.roles[clause.tokens.clone()].contains(&Role::Speaker))
    }

    fn is_asked_about(&self, at: usize) -> bool {
        let parsed = self.words.parsed;
        parsed.clauses.get(parsed.clause_index(at)).is_some_and(|it| it.mood == Mood::Question)
    }

    /// Where the user says that the talk turns to them: 我自己, 说说我.
    pub fn turn_to_the_user(&self) -> Option<usize> {
        self.own().rfind(|&at| {
            self.role(at) == Role::Speaker && self.words.after(at, self.words.is.note_oneself).is_some()
                || self.role(at) == Role::Speaker
                    && self.role(at.wrapping_sub(1)) == Role::Say
                    && self.role(at + 1).is_edge()
        })
    }

    /// Whether someone is only called, is what the user is, or only comes along: 王医生你好, 我是老师, 老公陪我来的.
    pub fn is_no_one_else(&self, at: usize) -> bool {
        let (parsed, is) = (self.words.parsed, self.words.is);
        let is_greeted =
            parsed.hits.ending(parsed.tokens[at].end, is.note_title).is_some() && self.role(at + 1) == Role::Chat;
        let is_the_user =
            self.role(at.wrapping_sub(1)) == Role::Copula && self.role(at.wrapping_sub(2)) == Role::Speaker;
        let accompanies =
            parsed.tokens.get(at + 1).is_some_and(|next| next.is(is.note_escort)) && self.role(at + 2) == Role::Speaker;
        is_greeted || is_the_user || accompanies
    }

    pub fn is_served(&self, at: usize) -> bool {
        self.governor(at).is_some_and(|before| {
            self.role(before) == Role::Benefit || self.words.parsed.tokens[before].is(self.words.is.note_sake)
        })
    }

    /// Whom the goods that are spoken of are made for: 猫 for 猫粮.
    pub fn shopped_for(&self) -> Option<&'a str> {
        let (parsed, class) = (self.words.parsed, self.words.parsed.grammar.classes.meant_for);
        parsed.hits.of(class).find_map(|hit| hit.word.value(class))
    }

    /// Whom a clause after the first says that it is all for: 给我爸问的.
    pub fn named_afterwards(&self) -> Option<usize> {
        let parsed = self.words.parsed;
        let is_their_errand = |&at: &usize| {
            let clause = parsed.clause_index(at);
            let lead = parsed.words(parsed.clauses.get(clause).map_or(at, |it| it.tokens.start)..at);
            clause > 0
                && !lead.has_any(Role::Negator)
                && !lead.has(lead.run.clone(), lead.classes.additive)
                && self.is_someone(at)
                && self.is_served(at)
                && parsed.tokens.get(at + 1).is_some_and(|verb| verb.is(parsed.grammar.classes.errand))
                && self.role(at + 2) == Role::De
                && self.role(at + 3).is_edge()
        };
        self.own().find(is_their_errand)
    }

    /// Whatever noun stands between 替 and 问 is a person.
    pub fn unlisted_client(&self) -> Option<usize> {
        let at = self.words.find(self.words.is.note_consulting)?.start.checked_sub(1)?;
        let is_for = |before: usize| self.words.parsed.tokens[before].is(self.words.is.note_instead);
        let mut before = at.saturating_sub(LONGEST_PHRASE)..at;
        (self.role(at) == Role::Noun && before.any(is_for)).then_some(at)
    }

    pub fn opens_a_clause(&self, at: usize) -> bool {
        let leads_in =
            |&before: &usize| matches!(self.role(before), Role::Speaker | Role::De | Role::Time | Role::Chat);
        (0..at)
            .rfind(|before| !leads_in(before))
            .is_none_or(|before| matches!(self.role(before), Role::Mark | Role::Space))
    }

    /// Whether the next words may be about them. They are not about a companion (跟房东吵了一架), a bank or an idol.
    pub fn may_go_on(&self, at: usize) -> bool {
        let is_a_companion = self.governor(at).is_some_and(|before| self.role(before) == Role::Coordinator);
        let is_a_bystander = self.words.parsed.tokens[at].is(self.words.is.note_bystander);
        // 说下老赵, 关于我弟
        let start = at - usize::from(self.role(at.wrapping_sub(1)) == Role::Speaker);
        let is_brought_up =
            self.words.parsed.hits.ending(self.words.parsed.tokens[start].start, self.words.is.note_topic).is_some();
        let is_the_topic =
            self.role(start.wrapping_sub(1)) == Role::About || is_brought_up && self.role(at + 1).is_edge();
        self.is_served(at)
            || is_the_topic
            || !is_a_bystander
                && (self.opens_a_clause(at)
                    || !is_a_companion && self.role(at) != Role::Person && !self.is_asked_about(at))
    }
}
