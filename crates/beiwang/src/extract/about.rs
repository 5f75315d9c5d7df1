//! Follows whom the talk is about, from one message to the next.

use super::Analyzer;
use super::note::Wording;
use crate::model::{Context, SPEAKER, Sensitivity};
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::voice::{Voice, Voices};
use crate::render::joints::OF;
use crate::{Fact, Str};

impl Analyzer {
    /// After 孩子发烧了, a bare 对头孢过敏 is the child's. Where the message also says 我, it is not clear whose it is.
    pub(super) fn give_to_patient(&self, parsed: &Parsed, context: &Context, facts: &mut Vec<Fact>) {
        let Some(patient) = context.about.as_deref().filter(|_| context.ailing) else { return };
        let is_of_the_body = |fact: &Fact| {
            let describes = self.slot(&fact.slot).is_some_and(|slot| slot.lasting && !slot.task);
            fact.implied && fact.subject == SPEAKER && (fact.traits.sensitive == Some(Sensitivity::Health) || describes)
        };
        let names_someone = parsed.roles.iter().any(|role| matches!(role, Role::Speaker | Role::Kin | Role::Person));
        let full_form = self.lexicon.word(patient).and_then(|word| word.value(self.parser.grammar.classes.full_form));
        let opening = [SPEAKER, OF, full_form.unwrap_or(patient)].concat();
        facts.retain_mut(|fact| {
            if !is_of_the_body(fact) {
                return true;
            }
            *fact = Fact { subject: patient.into(), wording: fact.wording.with_opening(&opening), ..fact.clone() };
            !names_someone && fact.fits()
        });
    }

    /// The one person or pet in mind after this message, and whether advice is sought for them.
    pub(super) fn about_after(&self, parsed: &Parsed, voices: &Voices, context: &Context) -> (Option<Str>, bool) {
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
            return if turns_away { (None, false) } else { (context.about.clone(), context.ailing) };
        };
        if named.any(|other| other != whom) {
            return (None, false);
        }
        let is_unwell = words.has(&[Role::Term])
            || words.find(self.notes.note_unwell).is_some()
            || self.signs.find(parsed.text, parsed.hits, 0..parsed.text.len()) == Some(Sensitivity::Health);
        let is_asked_for = words.has(&[Role::Benefit]) && words.find(self.notes.note_consulting).is_some();
        let was_ailing = context.ailing && context.about.as_deref() == Some(whom);
        (Some(whom.into()), was_ailing || !speaks_of_self && (is_unwell || is_asked_for))
    }
}
