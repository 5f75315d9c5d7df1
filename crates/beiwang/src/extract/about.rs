//! Follows whom the talk is about, from one message to the next.

use std::num::NonZeroU8;

use super::Analyzer;
use super::note::Wording;
use crate::model::{Context, SPEAKER, Sensitivity};
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::voice::{Voice, Voices};
use crate::render::joints::OF;
use crate::{Fact, Str};

const FOREMOST_MESSAGES: u8 = 3;

/// How far the talk is about someone other than the user.
#[derive(Debug, Default)]
pub(super) struct About {
    pub whom: Option<Str>,
    pub foremost: Option<NonZeroU8>,
    pub ailing: bool,
}

impl Analyzer {
    /// After 孩子发烧了, a bare 对头孢过敏 is the child's. Where the message also says 我, it is not clear whose it is.
    ///
    /// After 我弟弟想贷款, a bare 开了一家五金店 may be anyone's, so only its note is kept.
    pub(super) fn give_to_patient(&self, parsed: &Parsed, context: &Context, facts: &mut Vec<Fact>) {
        let Some(patient) = context.about.as_deref().filter(|_| context.ailing || context.foremost.is_some()) else {
            return;
        };
        let is_of_the_body = |fact: &Fact| {
            let describes = self.slot(&fact.slot).is_some_and(|slot| slot.lasting && !slot.task);
            fact.implied && fact.subject == SPEAKER && (fact.traits.sensitive == Some(Sensitivity::Health) || describes)
        };
        let names_someone = parsed.roles.iter().any(|role| matches!(role, Role::Speaker | Role::Kin | Role::Person));
        let full_form = self.lexicon.word(patient).and_then(|word| word.value(self.parser.grammar.classes.full_form));
        let opening = [SPEAKER, OF, full_form.unwrap_or(patient)].concat();
        let describes_someone = |fact: &Fact| {
            let is_a_request = self.slot(&fact.slot).is_none_or(|slot| slot.task && !slot.lasting) || fact.traits.plan;
            is_of_the_body(fact) || fact.implied && fact.subject == SPEAKER && !is_a_request && fact.attribute.is_none()
        };
        let says_i = parsed.roles.contains(&Role::Speaker);
        facts.retain_mut(|fact| {
            if !context.ailing {
                return says_i || !describes_someone(fact);
            }
            if !is_of_the_body(fact) {
                return true;
            }
            *fact = Fact { subject: patient.into(), wording: fact.wording.with_opening(&opening), ..fact.clone() };
            !names_someone && fact.fits()
        });
    }

    /// The one person or pet in mind after this message, and whether advice is sought for them.
    pub(super) fn about_after(&self, parsed: &Parsed, voices: &Voices, context: &Context) -> About {
        let words = Wording { parsed, is: &self.notes, tokens: 0..parsed.tokens.len() };
        let own = || words.tokens.clone().filter(|&at| voices.at(parsed.tokens[at].start) == Voice::Own);
        let is_someone = |at: usize| at < words.tokens.end && words.is_someone(at);
        // 我 in 我妈, 我的猫 and 帮我 is no subject.
        let speaks_of_self = own().any(|at| {
            let owns = is_someone(at + 1) || parsed.roles.get(at + 1) == Some(&Role::De) && is_someone(at + 2);
            let is_helped = at > 0 && parsed.roles[at - 1] == Role::Benefit;
            parsed.roles[at] == Role::Speaker
                && !owns
                && !is_helped
                && words.after(at, self.notes.note_inquiry).is_none()
        });
        let is_greeted = |at: usize| {
            parsed.hits.ending(parsed.tokens[at].end, self.notes.note_title).is_some()
                && at + 1 < words.tokens.end
                && parsed.roles[at + 1] == Role::Chat
        };
        let mut named =
            own().filter(|&at| is_someone(at) && !is_greeted(at)).map(|at| parsed.text.said(parsed.tokens[at].range()));
        let Some(whom) = named.next() else {
            let turns_away = speaks_of_self && !words.has(&[Role::Third]);
            let foremost = context.foremost.and_then(|left| NonZeroU8::new(left.get() - 1));
            let goes_on = About { whom: context.about.clone(), foremost, ailing: context.ailing };
            return if turns_away { About::default() } else { goes_on };
        };
        if named.any(|other| other != whom) {
            return About::default();
        }
        let is_unwell = words.has(&[Role::Term])
            || words.find(self.notes.note_unwell).is_some()
            || self.signs.find(parsed.text, parsed.hits, 0..parsed.text.len()) == Some(Sensitivity::Health);
        let is_asked_for = words.has(&[Role::Benefit]) && words.find(self.notes.note_consulting).is_some();
        let was_ailing = context.ailing && context.about.as_deref() == Some(whom);
        // In 我是替我母亲问的 the user is only the go-between.
        let is_served = |at: usize| {
            let before = (0..at).rfind(|&at| !matches!(parsed.roles[at], Role::Speaker | Role::De));
            before.is_some_and(|before| {
                parsed.roles[before] == Role::Benefit || parsed.tokens[before].is(self.notes.note_sake)
            })
        };
        let is_served = own().any(|at| is_someone(at) && is_served(at));
        // In 跟房东吵了一架 the user is still the one who is spoken of.
        let opens_a_clause = |at: usize| {
            let leads_in =
                |before: &usize| matches!(parsed.roles[*before], Role::Speaker | Role::De | Role::Time | Role::Chat);
            (0..at).rfind(|before| !leads_in(before)).is_none_or(|before| parsed.roles[before] == Role::Mark)
        };
        let is_the_subject = !speaks_of_self && own().any(|at| is_someone(at) && opens_a_clause(at));
        let consults = words.find(self.notes.note_consulting).is_some();
        About {
            whom: Some(whom.into()),
            foremost: NonZeroU8::new(FOREMOST_MESSAGES).filter(|_| is_the_subject || is_served || consults),
            ailing: was_ailing || !speaks_of_self && (is_unwell || is_asked_for) || is_served && consults,
        }
    }
}
