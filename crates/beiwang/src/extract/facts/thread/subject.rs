//! Whom a draft is about.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, NAME};
use crate::parse::frame::{Frame, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;

impl Statement<'_, '_> {
    /// The subject that the frame names, with a pronoun resolved where the message allows.
    pub(super) fn named_subject(&self) -> Option<Person> {
        Some(match self.frame.subject.clone()? {
            Person::Pronoun(at) => {
                let patient =
                    self.thread.patient.clone().filter(|who| self.thread.patient_is_known && *who != Person::Speaker);
                let meant = patient.or(self.thread.mentioned.clone()).unwrap_or(Person::Pronoun(at));
                if self.fits_another_better(at, &meant) { Person::Unknown } else { meant }
            }
            // After 我同事离婚了, a bare 女儿 is the colleague's.
            Person::Relation(_) if self.is_anothers_relation() || self.is_a_childs_sibling() => Person::Unknown,
            who => who,
        })
    }

    /// In 我老婆带儿子去体检，他对鸡蛋过敏 the 他 is not the wife. With nobody else named, it may be a slip for 她.
    fn fits_another_better(&self, pronoun: usize, meant: &Person) -> bool {
        let (words, classes) = (self.passage.words.around(pronoun), self.words.classes);
        let fits = |at: usize| {
            let word = words.parsed.tokens[at].word?;
            let name = word.value(classes.relation).and_then(|name| words.parsed.lexicon.word(name)).unwrap_or(word);
            Some(name.value(classes.pronoun_for)?.contains(words.folded(pronoun)))
        };
        matches!(meant, Person::Relation(who) if fits(who.end - 1) == Some(false))
            && (words.run.start..pronoun).any(|at| fits(at) == Some(true) && !words.is(at, classes.outsider))
    }

    pub(super) fn is_anothers_relation(&self) -> bool {
        let (words, classes, first) = (&self.passage.words, self.words.classes, self.frame.subject_words.start);
        let is_an_acquaintance =
            |who: &Person| matches!(who, Person::Relation(last) if words.is(last.end - 1, classes.acquaintance));
        // 我哥结婚了，老婆是护士
        let has_a_family = |before: &Frame| match &before.subject {
            Some(who @ Person::Relation(_)) => {
                is_an_acquaintance(who) || words.spells(before.tokens.clone(), classes.joint_event)
            }
            who => matches!(who, Some(Person::Pronoun(_))) && !self.thread.patient_is_known,
        };
        // 我撞了个小孩，孩子骨折了 and 我孙子四岁，孩子有哮喘.
        let is_met = |at: usize| {
            let verb = at.wrapping_sub(2 + usize::from(words.before(at.wrapping_sub(1)) == Role::Aspect));
            let is_had = words.verb(verb).is_some_and(|slot| slot.spec.stative) || words.is(verb, classes.bearing);
            words.is(at, classes.anyone) && words.is_article(at.wrapping_sub(1)) && !is_had
                || words.is(at, classes.anothers_child)
                || words.is(at, classes.child)
                    && words.before(at) == Role::Copula
                    && words.role(at + 1) == Role::De
                    && !words.is(at + 2, classes.parent)
        };
        let last_to_have_a_subject =
            (1..=2).map_while(|back| self.neighbour(-back)).map(|it| &it.frame).find(|it| it.subject.is_some());
        !words.has_role(self.frame.subject_words.clone(), Role::Speaker)
            && (self.thread.agent.iter().chain(&self.thread.introduced).any(is_an_acquaintance)
                || last_to_have_a_subject.is_some_and(has_a_family)
                || words.is(first, classes.pupils_company) && self.thread.tells_of_a_child
                || words.is(first, classes.anyone) && (words.around(first).run.start..first).any(is_met))
    }

    /// In 我有两个女儿，姐姐八岁 the sister is a daughter.
    fn is_a_childs_sibling(&self) -> bool {
        let (words, first) = (&self.passage.words, self.frame.subject_words.start);
        let kin = (words.around(first).run.start..first).find(|&at| words.role(at) == Role::Kin);
        words.is(first, words.classes.sibling)
            && kin.is_some_and(|at| words.is(at, words.classes.child) && words.before(at) == Role::Amount)
    }

    /// Whom `draft` is about, and whether nothing in the message says so.
    pub fn subject_of(&self, draft: &Draft) -> (Person, bool) {
        let (frame, thread, spec) = (self.frame, self.thread, &draft.slot.spec);
        let is_wished = self.is_asked_for();
        let is_ordered =
            frame.requested || self.words.has(frame.verb.start..frame.tokens.end, self.words.classes.suggesting);
        let is_desired = frame.requested || self.desires();
        let said = match self.named_subject() {
            _ if draft.subject.is_some() => draft.subject.clone(),
            Some(Person::Addressee) if frame.requested => Some(Person::Speaker),
            _ if draft.is_mention => self.patient_before(draft.tokens.start),
            // 给宝宝吃了美林
            None | Some(Person::Speaker) if self.is_given_to_a_patient(draft) => {
                match self.words.person(frame.beneficiary.start + 1) {
                    Some((Person::Pronoun(_), _)) => {
                        self.thread.patient.clone().filter(|who| *who != Person::Speaker).or(Some(Person::Unknown))
                    }
                    other => other.map(|(who, _)| who).or(Some(Person::Unknown)),
                }
            }
            // That a child is among those named makes 他 the child only in matters of health.
            Some(_)
                if matches!(frame.subject, Some(Person::Pronoun(_)))
                    && thread.mentioned == Some(Person::Unknown)
                    && !draft.slot.is_health() =>
            {
                Some(Person::Unknown)
            }
            Some(who) => Some(who),
            None if draft.slot.is_health() && self.is_a_child(frame.topic.clone()) => {
                Some(Person::Relation(frame.topic.clone()))
            }
            // In 我养了只狗，对鸡肉过敏 either may be allergic.
            None if draft.slot.is_health() && self.may_be_the_pets(draft) => Some(Person::Unknown),
            // 我妈不抽烟，有高血压 goes on describing her.
            None if self.adds_to_a_description(draft) => thread.described.clone(),
            None if draft.slot.is_health() && !frame.requested => self.patient(),
            None if spec.needs_subject && spec.single && thread.introduced.is_some() => thread.introduced.clone(),
            // 在吃减肥药，叫奥利司他 names the drug.
            None if draft.slot.action() == NAME
                && self.neighbour(-1).is_some_and(|it| self.ends_in_a_thing(&it.frame)) =>
            {
                Some(Person::Unknown)
            }
            // In 我换医生了，现在是王医生 it is the new one who is.
            None if self.words.role(frame.verb.start) == Role::Copula && self.follows_a_swap() => Some(Person::Unknown),
            // After 我认识个网友, a bare 住在成都 is as likely the friend's.
            None if thread.has_a_rival && !is_wished && Self::describes_someone(draft) => Some(Person::Unknown),
            // In 朋友借了我五万，有借条 either may have it.
            None if draft.slot.id == self.builtin().have && self.forerunners().any(|it| it.frame.affects_speaker) => {
                Some(Person::Unknown)
            }
            None if self.owns_topic() && thread.agent == Some(Person::Unknown) => None,
            // 我女儿大二，学的是护理 and 儿子七岁，不会拼音 go on about the pupil.
            None if (spec.counted || draft.slot.action() == "learn")
                && !is_ordered
                && !is_wished
                && thread.agent.as_ref().is_some_and(|who| self.is_the_users_child(who)) =>
            {
                thread.agent.clone()
            }
            None if is_ordered || spec.placed || spec.counted => None,
            // After a child has been told of, the parent's 我 no longer carries.
            None if thread.patient_is_known && thread.patient != thread.agent && !is_wished && spec.lasting => {
                Some(Person::Unknown)
            }
            None if (is_wished || !spec.lasting && !spec.stative) && !thread.agent_acts => match &thread.agent {
                Some(Person::Speaker) | None => thread.agent.clone(),
                Some(_) if spec.lasting || self.is_habitual() => Some(Person::Unknown),
                // Nobody learns for another: 女儿不跳舞了，想学画画.
                Some(Person::Relation(who))
                    if draft.slot.action() == "learn"
                        && self.wishes()
                        && self.passage.words.is(who.end - 1, self.words.classes.child) =>
                {
                    Some(Person::Unknown)
                }
                Some(_)
                    if is_desired
                        || is_wished && self.owns_topic()
                        || spec.task && !self.is_done()
                        || draft.attribute.is_some() =>
                {
                    None
                }
                Some(_) if self.is_done() => thread.agent.clone(),
                Some(_) => Some(Person::Unknown),
            },
            None if thread.agent.is_none() && thread.patient.is_some() => thread.patient.clone(),
            None => thread.agent.clone(),
        };
        let implied = said.is_none() && !frame.requested;
        (said.unwrap_or(Person::Speaker), implied)
    }

    /// Whether `draft` is a lasting matter of health that goes with whoever was just described.
    fn adds_to_a_description(&self, draft: &Draft) -> bool {
        let (spec, before) = (&draft.slot.spec, self.passage.words.around(self.frame.tokens.start));
        // In 我爸一个人住，我在北京上班，有高血压 the user's own clause is only an aside.
        let is_an_aside = || {
            self.thread.described == Some(Person::Speaker)
                && self.thread.patient != Some(Person::Speaker)
                && (before.run.start..self.frame.tokens.start).any(|at| {
                    before.role(at) == Role::Kin && (before.before(at) == Role::Speaker || before.before(at).is_edge())
                })
        };
        self.thread.described.is_some()
            && draft.slot.is_health()
            && spec.lasting
            && !self.frame.requested
            && self.passage.is_chat
            && self.passage.family_history.is_none()
            && !self.tells_of_caring()
            && (spec.critical || !self.thread.patient_is_known && !is_an_aside())
    }

    /// Whether the frame before says that one person has taken the place of another: 换医生了.
    fn follows_a_swap(&self) -> bool {
        let words = &self.passage.words;
        let is_someone = |at: usize| words.role(at) == Role::Kin || words.ends_in(at, words.classes.person_ending);
        self.neighbour(-1).is_some_and(|before| {
            let swap = before.frame.tokens.clone().find(|&at| words.is(at, words.classes.replaces));
            let is_bare = before.frame.subject.is_none() && before.frame.tokens.len() <= 2;
            swap.is_some_and(|verb| {
                is_bare
                    || before
                        .frame
                        .tokens
                        .clone()
                        .any(|at| at + 1 >= verb && words.role(at) != Role::Speaker && is_someone(at))
            })
        })
    }

    fn may_be_the_pets(&self, draft: &Draft) -> bool {
        let (words, pet) = (&self.passage.words, self.words.classes.pet);
        let is_a_pet = matches!(&self.thread.introduced, Some(Person::Relation(who)) if words.is(who.start, pet));
        is_a_pet && draft.slot.spec.critical && words.spells(draft.tokens.clone(), words.classes.pet_food)
    }

    fn ends_in_a_thing(&self, frame: &Frame) -> bool {
        let takes_a_thing = |slot: &Slot| slot.id != self.builtin().be && !slot.takes(Object::Place);
        // Nobody names their 跑步.
        let words = &self.passage.words;
        let is_a_doing =
            |at: usize| words.role(at).is_verbal() || words.stated_alone(at).is_some_and(|it| !it.spec.stative);
        frame.object.clone().last().is_some_and(|last| !is_a_doing(last))
            && matches!(frame.predicate, Predicate::Verb(id) if takes_a_thing(self.words.slot(id)))
    }

    fn describes_someone(draft: &Draft) -> bool {
        let spec = &draft.slot.spec;
        let is_a_term = spec.requirement || spec.per_thing;
        spec.stative
            && spec.change == Change::States
            && (spec.single || spec.needs_subject || spec.say.is_some() || spec.sensitive.is_some())
            || draft.attribute.is_some() && !is_a_term
    }
}
