//! Whether a message has drifted from its writer, so that a clause with no subject need not be about them.

use super::draft::Draft;
use super::statement::Statement;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Drift {
    #[default]
    None,
    /// A clause that no rule read has a noun that no pack knows, which may be someone: 我骑的那匹马叫追风.
    ToANoun,
    /// It has named someone: 门诊来了个小姑娘.
    ToAPerson,
}

impl Statement<'_, '_> {
    /// The drift after this statement, which gave the `kept` drafts.
    pub fn drift_after(&self, kept: &[Draft]) -> Drift {
        let (words, frame) = (&self.words, self.frame);
        // In 我管的三床 and 我徒弟 the 我 only leads to the subject.
        let is_own = frame.subject == Some(Person::Speaker)
            && (!kept.is_empty() || frame.tokens.clone().all(|at| words.role(at) != Role::De && !self.is_unknown(at)));
        if frame.tokens.clone().any(|at| self.is_another(at, kept)) {
            Drift::ToAPerson
        } else if is_own {
            Drift::None
        } else if kept.is_empty() && frame.tokens.clone().any(|at| self.is_unknown(at)) {
            self.thread.drift.max(Drift::ToANoun)
        } else {
            self.thread.drift
        }
    }

    /// Whether the word at `at` is a particular thing, and nothing of the user's body, health or belongings.
    fn is_unknown(&self, at: usize) -> bool {
        let (words, classes) = (&self.words, self.words.classes);
        let is_particular = matches!(words.before(at), Role::Speaker | Role::De | Role::Determiner)
            || words.is(at.wrapping_sub(1), classes.measure);
        is_particular
            && matches!(words.role(at), Role::Noun | Role::Amount)
            && (words.len(at) > 1 || words.before(at) != Role::Speaker)
            && (words.role(at) == Role::Noun || words.before(at) == Role::De)
            && words.pos(at) != Pos::Numeral
            && !self.is_of_oneself(at)
            && !words.belongs(at)
            && !words.is(at, classes.body_part)
            && !words.is_a_form_of_address(at)
            && words.term_slots(at..at + 1).next().is_none()
    }

    fn is_of_oneself(&self, at: usize) -> bool {
        self.words.ends_in(at, self.words.classes.of_oneself) && self.words.len(at) <= 2
    }

    fn is_another(&self, at: usize, kept: &[Draft]) -> bool {
        let (words, frame, classes) = (&self.words, self.frame, self.words.classes);
        // A bare 男 or 人 is the user, and 我的书 is nobody.
        let is_pointed_at =
            words.is(at, classes.self_noun) && matches!(words.before(at), Role::Determiner | Role::De | Role::Benefit);
        let is_unlisted = matches!(words.role(at), Role::Noun | Role::Term)
            && words.ends_in(at, classes.person_ending)
            && (words.len(at) > 1 || is_pointed_at)
            && !words.belongs(at)
            && !words.is(at, classes.body_part)
            && words.term_slots(at..at + 1).all(|slot| slot.action() == "be");
        let is_a_person = is_unlisted || matches!(words.role(at), Role::Kin | Role::Third) || words.is(at, classes.pet);
        // What the user is or likes is no subject for the next clause, but whom they have or seek is.
        let brings_in = self.verb().is_some_and(|slot| slot.id == self.builtin().have || slot.spec.seeks);
        let is_accounted_for = !brings_in && kept.iter().any(|draft| draft.tokens.contains(&at))
            || frame.subject == Some(Person::Speaker)
                && frame.object.contains(&at)
                && words.role(frame.verb.start) == Role::Copula;
        let is_the_user =
            words.role(frame.tokens.start) == Role::Speaker && at <= frame.tokens.start + 2 && self.is_of_oneself(at);
        is_a_person
            && !is_the_user
            && !words.is(at.wrapping_sub(1), classes.promoted)
            && !words.is(at, classes.institution)
            && !is_accounted_for
            && !words.is_a_form_of_address(at)
            && !frame.place.contains(&at)
            && words.before(at) != Role::Coordinator
    }
}
