//! Whose health a message tells, from one frame to the next.

use super::{Thread, WRITING_AGE};
use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::model::{AGE, NEED};
use crate::parse::Mood;
use crate::parse::frame::Predicate;
use crate::parse::grammar::Role;
use crate::parse::person::Person;

impl Statement<'_, '_> {
    pub fn is_given_to_a_patient(&self, draft: &Draft) -> bool {
        draft.slot.is_health() && !self.frame.beneficiary.is_empty() && !self.is_asked_for()
    }

    /// In 咳嗽一周了，会传染给孩子吗 nothing says who coughs.
    pub(super) fn patient(&self) -> Option<Person> {
        let is_the_carers = self.thread.patient_is_known && self.thread.patient != Some(Person::Speaker);
        if self.passage.family_history.is_some_and(|at| at < self.frame.tokens.end)
            || is_the_carers && (self.tells_of_caring() || self.may_be_the_mothers())
        {
            return Some(Person::Unknown);
        }
        let is_other_ahead = self.passage.last_other.is_some_and(|at| at >= self.frame.tokens.start);
        self.thread.patient.clone().or(is_other_ahead.then_some(Person::Unknown))
    }

    /// 产后68天，孩子7斤，一打喷嚏就漏尿.
    fn may_be_the_mothers(&self) -> bool {
        let mut births = self.words.parsed.hits.of(self.words.classes.after_birth);
        self.thread.tells_of_a_child
            && births.next().is_some_and(|hit| hit.start < self.words.chars(&self.frame.tokens).start)
    }

    /// The patient of a symptom at `at`, which may stand anywhere in its frame.
    pub(super) fn patient_before(&self, at: usize) -> Option<Person> {
        let named = self.people(self.frame.tokens.start..at).last();
        match named {
            Some((Person::Relation(_), start))
                if start == self.frame.subject_words.start && self.is_anothers() && self.is_anothers_relation() =>
            {
                Some(Person::Unknown)
            }
            Some((Person::Relation(who), _)) if self.is_a_child(who.clone()) => Some(Person::Relation(who)),
            Some((_, start)) if start == self.frame.subject_words.start && self.frame.subject.is_some() => {
                self.named_subject()
            }
            Some((Person::Pronoun(_), _)) | None => self.patient(),
            Some(_) => Some(Person::Unknown),
        }
    }

    pub(super) fn is_the_users_child(&self, who: &Person) -> bool {
        matches!(who, Person::Relation(who) if self.is_a_child(who.clone()))
    }

    /// Whether `who` is told of in their own right, and not as one who tends the patient: 我35了, 老二才六个月.
    fn turns_from_the_patient(&self, who: &Person) -> bool {
        let (words, frame) = (&self.passage.words, self.frame);
        let name = |who: &Person| match who {
            Person::Relation(run) | Person::Named(run) => Some(words.said(run)),
            _ => None,
        };
        let Some(patient) = self.thread.patient.as_ref().filter(|patient| *patient != who) else { return false };
        let tends = |role| matches!(role, Role::Benefit | Role::Say | Role::Opinion | Role::Causative | Role::Want);
        let is_another = match who {
            Person::Speaker => {
                !self.is_the_users_child(patient) || words.has(frame.tokens.clone(), words.classes.bearing)
            }
            Person::Relation(run) => {
                !words.is(run.end - 1, words.classes.outsider)
                    && name(who) != name(patient)
                    && !self.is_the_users_child(who)
            }
            Person::Pronoun(_) => *patient == Person::Speaker,
            _ => false,
        };
        is_another
            && frame.mood == Mood::Plain
            && !words.holds(frame.tokens.clone(), tends)
            && !words.has(frame.tokens.clone(), words.classes.escort)
    }

    /// Whether it is of the one who looks after the patient: 天天陪床, 累得头疼.
    pub(super) fn tells_of_caring(&self) -> bool {
        let (words, classes) = (&self.words, self.words.classes);
        let is_the_mothers = self.thread.tells_of_a_child && words.spells(words.run.clone(), classes.expecting);
        self.frame.subject.is_none() && (is_the_mothers || words.spells(words.run.clone(), classes.caring))
    }

    /// 刚满月, or a bare 3个月.
    fn tells_of_infancy(&self) -> bool {
        let (words, run) = (&self.words, self.frame.tokens.clone());
        words.spells(run.clone(), words.classes.infancy) || run.len() == 1 && words.spells(run, words.classes.months)
    }

    fn tells_of_the_body(&self) -> bool {
        let (words, frame) = (&self.words, self.frame);
        let next = frame.subject_words.end;
        matches!(frame.predicate, Predicate::Rule(..))
            || words.has_role(frame.tokens.clone(), Role::Passive)
            || words.role(next) == Role::Attribute
            || words.is(next, words.classes.body_part)
    }

    /// Whether 我家 is followed by a word that no pack lists, which is as likely a person as a thing.
    fn names_one_of_the_household(&self) -> bool {
        let (words, next) = (&self.words, self.frame.subject_words.end);
        words.ends_in(next.wrapping_sub(1), words.classes.household)
            && matches!(words.role(next), Role::Noun | Role::Determiner)
    }

    /// The people of this frame whose health might be told next. Not the shop, the flatmate or what the user is.
    fn possible_patients(&self) -> impl Iterator<Item = (Person, usize)> {
        let (words, frame, classes) = (&self.words, self.frame, self.words.classes);
        let is_own = frame.subject == Some(Person::Speaker)
            || frame.subject.is_none() && self.thread.agent == Some(Person::Speaker);
        // 我是孩子奶奶 and 我是病人家属 leave the patient to be someone else.
        let last = frame.object.end.wrapping_sub(1);
        let is_someones_kin = words.ends_in(last, classes.next_of_kin)
            || words.role(last) == Role::Kin
                && !words.is(last, classes.answer_patient)
                && !words.is(last, classes.outsider)
                && !words.has_role(frame.object.clone(), Role::Amount);
        self.people(frame.tokens.clone()).filter(move |&(ref who, at)| {
            let is_what_one_is =
                words.role(frame.verb.start) == Role::Copula && frame.object.contains(&at) && !is_someones_kin;
            let is_incidental = words.is(at, classes.institution)
                || words.before(at) == Role::Coordinator && words.is(at, classes.acquaintance);
            let is_only_thought_of = frame.object.contains(&at)
                && self.beside(1).is_none()
                && (frame.negated() || self.verb().is_some_and(|verb| verb.is_an_attitude() || verb.shelf() == NEED));
            *who != Person::Speaker
                && !self.gives_the_name(at)
                && !(is_own && (is_what_one_is || is_incidental || is_only_thought_of))
        })
    }

    /// Whom a later clause with no subject goes on describing: the mother of 我妈是护士，对头孢过敏.
    pub(super) fn described_after(&self, kept: &[Draft]) -> Option<Person> {
        let (words, frame) = (&self.words, self.frame);
        let is_alone = || {
            self.possible_patients().all(|(_, at)| frame.subject_words.contains(&at))
                && !words.has_role(frame.subject_words.end.max(frame.tokens.start)..frame.tokens.end, Role::Speaker)
        };
        let describes = kept.iter().any(|draft| {
            draft.slot.spec.lasting && (draft.slot.id != self.builtin().have || draft.negated) || draft.slot.is_health()
        }) || words.spells(frame.tokens.clone(), words.classes.how_one_lives)
            || words.is_number(frame.subject_words.end) && words.ends_at(frame.subject_words.end + 1);
        (describes && frame.mood == Mood::Plain && is_alone() && !self.wishes()).then_some(())?;
        // In 我室友养猫，对猫毛过敏 the habit is the other's, and the trouble the user's.
        let is_a_habit = |draft: &Draft| {
            !draft.slot.is_health()
                && (draft.slot.is_an_attitude() || !draft.slot.spec.stative && !draft.slot.spec.single)
        };
        let named = self.named_subject();
        let who = named.clone().or_else(|| self.thread.described.clone());
        let has_a_pet = words.has(frame.verb.end..frame.tokens.end, words.classes.pet);
        if who != Some(Person::Speaker) && (has_a_pet || kept.iter().any(|draft| is_a_habit(draft) && !draft.negated)) {
            return None;
        }
        who.filter(|who| {
            named.is_none()
                || matches!(who, Person::Speaker | Person::Relation(_))
                    && self.people(frame.subject_words.clone()).next().is_some()
        })
    }

    /// Whether the user tells of being a parent, after which either they or the child may be ill.
    fn tells_of_parenthood(&self) -> bool {
        let (words, frame) = (&self.words, self.frame);
        let has_children = self.verb().is_some_and(|verb| verb.id == self.builtin().have);
        let is_several = || frame.object.clone().filter_map(|at| words.entity(at)?.max()).any(|count| count > 1.0);
        words.spells(frame.tokens.clone(), words.classes.parenting)
            && !matches!(frame.subject, Some(Person::Relation(_)))
            || !frame.beneficiary.is_empty() && words.is(frame.verb.start, words.classes.escort)
            || has_children
                && frame.object.clone().any(|at| words.is(at, words.classes.child))
                && (self.thread.described == Some(Person::Speaker) || is_several())
    }

    pub(super) fn follow_patient(&self, kept: &[Draft], thread: &mut Thread) {
        let (words, frame) = (&self.words, self.frame);
        let age = frame
            .tokens
            .clone()
            .filter_map(|at| words.entity(at).filter(|_| words.spells(at..at + 1, words.classes.of_age)))
            .next_back();
        let is_ill = frame.tokens.clone().any(|at| words.term_slots(at..at + 1).any(|slot| slot.is_health()))
            || kept.iter().any(|draft| draft.slot.is_health());
        let subject = self.named_subject().filter(|_| self.people(frame.subject_words.clone()).next().is_some());
        let last = self.possible_patients().last().map(|(who, _)| who);
        let is_child = |who: &Person| self.is_the_users_child(who);
        let inquires = words.has(frame.tokens.clone(), words.classes.inquiry) && !frame.beneficiary.is_empty();
        let (patient, is_known) = match (subject, last) {
            // 患者是我父亲
            (Some(Person::Relation(_)), Some(who))
                if words.role(frame.verb.start) == Role::Copula && words.role(frame.object.start) == Role::Speaker =>
            {
                (who, true)
            }
            // 我家那位有高血压
            (Some(Person::Speaker), _) if self.names_one_of_the_household() => (Person::Unknown, true),
            // After 我也被传染了 or 我血糖正常 it is not clear who takes the medicine.
            (Some(Person::Speaker), _)
                if thread.patient_is_known && thread.patient != Some(Person::Speaker) && self.tells_of_the_body() =>
            {
                (Person::Unknown, false)
            }
            (Some(Person::Speaker), _) if is_ill && words.has(frame.subject_words.clone(), words.classes.we) => {
                (thread.patient.clone().filter(|_| thread.patient_is_known).unwrap_or(Person::Unknown), true)
            }
            // Another's illness is an aside, after which it is not clear who is meant.
            (Some(who), _) if is_ill && thread.tells_of_a_child && !is_child(&who) => (Person::Unknown, false),
            (Some(who), last)
                if (is_ill || age.is_some() || kept.iter().any(|draft| draft.slot.action() == AGE))
                    && (who != Person::Speaker || last.is_none()) =>
            {
                (who, true)
            }
            (_, Some(who)) if is_child(&who) && thread.patient_is_known && thread.patient == Some(Person::Speaker) => {
                (Person::Unknown, true)
            }
            _ if self.tells_of_caring() && thread.patient != Some(Person::Speaker) => (Person::Unknown, false),
            (Some(who), _) if thread.patient_is_known && self.turns_from_the_patient(&who) => (Person::Unknown, false),
            _ if thread.patient_is_known => return,
            // In 我妈帮我带女儿，她有糖尿病 either may be ill.
            (Some(adult @ Person::Relation(_)), Some(who)) if is_child(&who) && !is_child(&adult) && !inquires => {
                (Person::Unknown, false)
            }
            // So may either in 我老公打我，还打孩子，他有躁郁症.
            (None, Some(who))
                if is_child(&who)
                    && frame.subject.is_none()
                    && words.holds(frame.tokens.clone(), Role::is_verbal)
                    && !words.is(frame.tokens.start, words.classes.child)
                    && matches!(&self.thread.agent, Some(adult @ Person::Relation(_)) if !is_child(adult)) =>
            {
                (Person::Unknown, false)
            }
            (_, Some(who)) if is_child(&who) && self.tells_of_parenthood() => (Person::Unknown, false),
            // 16岁男孩打人 is no patient.
            (_, Some(Person::Relation(who)))
                if words.role(who.start) != Role::Kin
                    && frame
                        .tokens
                        .clone()
                        .any(|at| at != who.start && (words.role(at).is_verbal() || words.role(at) == Role::Noun))
                    && !is_ill =>
            {
                (Person::Unknown, false)
            }
            (_, Some(who)) if is_child(&who) || inquires => (who, true),
            _ if age.is_some() && thread.introduced.is_some() => {
                (thread.introduced.clone().unwrap_or(Person::Unknown), true)
            }
            _ if age.and_then(|age| age.max()).is_some_and(|years| years < WRITING_AGE) => (Person::Unknown, false),
            (None, None) if thread.patient.is_none() && self.tells_of_infancy() => (Person::Unknown, false),
            (Some(who @ Person::Relation(_)), _) if matches!(frame.predicate, Predicate::Bare) => (who, true),
            // 我是会计，她在学钢琴，对芒果过敏
            (Some(who @ Person::Pronoun(_)), _) if self.turns_from_the_patient(&who) => (Person::Unknown, false),
            (_, Some(Person::Pronoun(_))) if thread.patient.is_some() => return,
            (_, Some(_)) => (Person::Unknown, false),
            // Whoever says 我想问一下 need not be the one who is ill.
            (Some(Person::Speaker), None) if words.spells(words.run.clone(), words.classes.inquiry) => return,
            (Some(who), None) if thread.patient.is_none() => (who, false),
            _ => return,
        };
        thread.tells_of_a_child |= is_child(&patient);
        (thread.patient, thread.patient_is_known) = (Some(patient), is_known);
    }
}
