//! A clause that fits no frame, but plainly tells of the speaker or their things: 冰箱一直嗡嗡响.
//!
//! It is kept in the user's own words, so it cannot say more than they did.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::Frame;
use super::implied::IMPLIED;
use crate::lexicon::slot::Object;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

/// A longer clause is a story, and no single fact.
pub(super) const MAX_REPORT_CHARS: usize = 24;

impl Reader<'_> {
    pub(super) fn report(&mut self) {
        let is_lead = |role| {
            matches!(role, Role::Connective | Role::Adverb | Role::Chat | Role::Opinion | Role::Space | Role::Particle)
        };
        let start = self.skip(self.run.start, is_lead);
        let Some(last) = (start..self.run.end).rfind(|&at| !self.role(at).is_final()) else { return };
        let words = start..last + 1;
        // 公司让我主动离职 is news; 让我想想 is not.
        let is_imposed = |at: usize| {
            self.role(at) == Role::Causative
                && self.role(at + 1) == Role::Speaker
                && self.holds(start..at, |role| role == Role::Kin)
        };
        if words.clone().any(|at| self.role(at).withholds() && !is_imposed(at))
            || self.chars(&words).len() > MAX_REPORT_CHARS
        {
            return;
        }
        let mut frame = Frame::at(start);
        // A negator before 的 denies only its own modifier: 没拆封的手机坏了.
        let main = (start..last).rfind(|&at| self.role(at) == Role::De).map_or(start, |de| de + 1);
        frame.negators =
            (main..words.end).filter(|&at| self.role(at) == Role::Negator || self.is_impossible(at)).count();
        let opening = self.skip(start, |role| role.is_adverbial() || role == Role::Time);
        // But one before 给 or 把 denies the clause: 不要给张三的账户充值.
        let governs = |at: &usize| {
            self.role(*at) == Role::Negator
                && matches!(self.role(self.skip(at + 1, |role| role == Role::Want)), Role::Benefit | Role::Disposal)
        };
        frame.negators += (start..main).filter(governs).count();
        let mut rule = "clause.report";
        let found = if self.role(opening).is_person() {
            let (who, next) = self.whole_person(opening);
            frame.subject = Some(who);
            frame.values.extend((start..opening).filter(|&at| self.role(at) == Role::Time));
            self.personal_report(next..words.end)
        } else {
            frame.subject = Some(Who::Speaker);
            let start = self.skip(start, |role| role == Role::Habit);
            let of_a_thing = self.report_of_a_thing(start..words.end);
            let of_a_thing = of_a_thing.map(|thing| (thing, Shape::Reported(start..words.end)));
            of_a_thing.or_else(|| self.implied(words.clone(), &mut frame).inspect(|_| rule = IMPLIED))
        };
        let Some((thing, shape)) = found else { return };
        let have = Some(self.grammar.builtin.have);
        let had = words.clone().find(|&at| self.verb_slot(at) == have).map(|at| self.phrases(at + 1).0);
        let objects = had.filter(|had| had.len() > 1).unwrap_or_else(|| [Phrase::bare(thing)].into_iter().collect());
        for object in objects {
            if let Some(draft) = self.draft(&frame, self.grammar.builtin.state, last..last, words.end, rule) {
                self.keep(Draft { shape: shape.clone(), object, ..draft });
            }
        }
    }

    /// What follows a subject counts if it names something and says something of it.
    fn personal_report(&self, body: Run) -> Option<(Run, Shape)> {
        let possesses = self.role(body.start) == Role::De;
        let body = body.start + usize::from(possesses)..body.end;
        let is_an_event = |at: usize| {
            if self.verb_slot(at).is_some_and(|slot| self.slot(slot).takes(Object::Place)) && self.len(at) > 1 {
                let is_recent = self.role_before(at) == Role::Habit && at + 1 == body.end;
                return is_recent || matches!(self.role(at + 1), Role::De | Role::Aspect) && at + 2 == body.end;
            }
            let is_a_verb = matches!(self.role(at), Role::UnlistedVerb | Role::Noun)
                && self.len(at) == 2
                && !self.is(at, self.grammar.classes.vague);
            is_a_verb && !self.is_impossible(at) && self.role(at + 1) == Role::Aspect && at + 2 == body.end
        };
        let is_a_habit =
            |at: usize| self.role(at) == Role::Time && body.clone().any(|at| self.is(at, self.grammar.classes.usual));
        let is_an_age = |at: usize| {
            self.parsed.tokens[at].pos == Pos::Numeral && body.len() == 2 && self.role(at + 1) == Role::Aspect
        };
        let is_scheduled = self.holds(body.clone(), |role| role == Role::Time)
            && self.ends_in(body.end - 1, self.grammar.classes.event);
        let named = (body.clone().rfind(|&at| self.is_concrete(at))).or_else(|| {
            body.clone().find(|&at| self.role(at) == Role::Amount || is_an_age(at) || is_an_event(at) || is_a_habit(at))
        });
        let named = named.or(is_scheduled.then(|| body.end - 1))?;
        let says = |role: Role| {
            role.is_verbal()
                || matches!(
                    role,
                    Role::Aspect | Role::Negator | Role::Amount | Role::Passive | Role::Term | Role::Adjective
                )
        };
        // 我去拿一下药盒 is over in a moment.
        let is_an_errand = self.verb_slot(body.start).is_some_and(|slot| self.slot(slot).takes(Object::Destination))
            && self.role(body.start + 1).is_verbal()
            && !self.holds(body.clone(), |role| matches!(role, Role::Aspect | Role::Time));
        let wonders = self.holds(body.clone(), |role| matches!(role, Role::Opinion | Role::Third))
            || self.holds(body.clone(), |role| role == Role::Can)
                && !self.holds(body.clone(), |role| role == Role::Negator);
        let stresses = body.clone().any(|at| (self.role(at), self.role(at + 1)) == (Role::De, Role::Copula));
        if wonders
            || is_an_errand
            || !stresses && !is_scheduled && !self.holds(body.clone(), says)
            || self.role(body.start) == Role::Determiner && !self.belongs(named)
        {
            return None;
        }
        let thing = self.noun_around(named, &body);
        Some((
            thing,
            if possesses || self.belongs(body.start) && body.len() > 2 {
                Shape::Owned(body)
            } else {
                Shape::Said(body)
            },
        ))
    }

    /// The belonging that the clause opens with, if something has happened to it or is wrong with it.
    fn report_of_a_thing(&self, words: Run) -> Option<Run> {
        // 下周三期末考试
        if self.role(words.start) == Role::Time
            && words.len() <= 4
            && self.ends_in(words.end - 1, self.grammar.classes.event)
        {
            return Some(self.noun_around(words.end - 1, &words));
        }
        // 一辆汽车 is anybody's.
        if matches!(self.role(words.start), Role::Amount | Role::At)
            || self.role(words.start) == Role::Determiner && self.folded(words.start).starts_with('一')
        {
            return None;
        }
        let modified = |at: usize| self.holds(at + 1..words.end - 1, |role| role == Role::De);
        let predicate = (words.start + 1..words.end).find(|&at| self.tells_of_an_event(at) && !modified(at))?;
        // 小区里没有车位
        let lacks = self.role(predicate) == Role::Negator
            && self.verb_slot(predicate).is_some()
            && self.is(predicate - 1, self.grammar.classes.locative);
        if let Some(thing) = (predicate + 1..words.end).find(|&at| lacks && self.belongs(at)) {
            return Some(self.noun_around(thing, &(predicate + 1..words.end)));
        }
        let thing = (words.start..predicate).rfind(|&at| self.belongs(at))?;
        let ordered = (words.start..thing).any(|at| self.role(at).is_verbal() && self.len(at) == 1 && !modified(at));
        let supposed =
            self.holds(words.start..predicate, |role| matches!(role, Role::Can | Role::Want | Role::Disposal));
        (!ordered && !supposed).then(|| self.noun_around(thing, &(words.start..predicate)))
    }

    pub(super) fn tells_of_an_event(&self, at: usize) -> bool {
        let classes = &self.grammar.classes;
        match self.role(at) {
            Role::Aspect => self.role_before(at) != Role::Adjective || !self.is(at - 1, classes.praise),
            Role::Negator | Role::Passive | Role::Term | Role::Amount => true,
            Role::At => self.role_before(at).is_verbal(),
            Role::Time => self.role(at + 1) != Role::De && !self.role(at + 1).is_nominal(),
            Role::Habit => !self.is(at + 1, classes.praise) && !self.is(at + 2, classes.praise),
            Role::Copula => {
                self.role(at + 1).is_value()
                    || self.role_before(at) == Role::De
                    || self.role(at + 2) == Role::De
                    || self.is_latin(at + 1)
            }
            Role::Verb if self.verb_slot(at) == Some(self.grammar.builtin.have) => true,
            Role::Adverb => self.is(at + 1, classes.flaw),
            _ => self.is_impossible(at),
        }
    }

    /// The nouns that run together with the one at `at`.
    pub(super) fn noun_around(&self, at: usize, within: &Run) -> Run {
        let joins = |at: &usize| self.role(*at) == Role::Noun && !self.is(*at, self.grammar.classes.locative);
        let start = (within.start..at).rev().take_while(joins).last().unwrap_or(at);
        start..(at + 1..within.end).take_while(|at| joins(at) && self.len(*at) > 1).last().unwrap_or(at) + 1
    }

    pub(super) fn is_concrete(&self, at: usize) -> bool {
        let token = &self.parsed.tokens[at];
        let is_noun = match self.role(at) {
            Role::Noun => {
                token.len() > 1
                    && matches!(
                        token.pos,
                        Pos::Noun | Pos::PlaceTag | Pos::OrgTag | Pos::Latin | Pos::Quote | Pos::Entity(..)
                    )
            }
            role => matches!(role, Role::Place | Role::Attribute | Role::Term | Role::Kin | Role::Person),
        };
        (is_noun
            || token.is(self.grammar.classes.noun)
            || self.belongs(at)
            || self.sense(at).is_some_and(|sense| !sense.terms.is_empty()) && token.len() > 1)
            && !token.is(self.grammar.classes.vague)
            && !token.is(self.grammar.classes.locative)
            && !token.is(self.grammar.classes.intangible)
    }
}
