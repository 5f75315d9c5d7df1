//! Who and what a message has been about so far, for the frames that do not say.

use super::draft::Draft;
use super::drift::Drift;
use super::passage::Passage;
use super::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, NAME};
use crate::parse::frame::{Frame, Predicate};
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;

/// Below this age, someone who is described with no subject is hardly the writer.
pub(super) const WRITING_AGE: f64 = 14.0;

#[derive(Clone, Default)]
pub(super) struct Thread {
    /// The last subject.
    pub agent: Option<Person>,
    /// Whether that subject was last said to want or to do something, so that the next wish is theirs too.
    agent_acts: bool,
    /// Whose health is being told.
    pub patient: Option<Person>,
    /// Whether an illness or an age has been told of the patient, or they are a child.
    pub patient_is_known: bool,
    pub tells_of_a_child: bool,
    /// Whom 我有个女儿 or 养了只猫 has just brought in.
    introduced: Option<Person>,
    /// Whether someone or something has been named since the last subject, which a bare description may be of.
    has_a_rival: bool,
    pub drift: Drift,
    /// Whom 他 and 她 mean.
    mentioned: Option<Person>,
    /// The last device or lesson that the sentence has named.
    pub device: Option<usize>,
    /// Whether the frame before gave a fact.
    pub follows_a_fact: bool,
}

impl Thread {
    /// A new sentence keeps its patient, but no subject other than the speaker.
    pub fn entering(self, passage: &Passage, index: usize) -> Self {
        if passage.follows_a_casting(index) {
            let agent = Some(Person::Addressee);
            return Self { agent, has_a_rival: true, follows_a_fact: false, ..self };
        }
        let sentence = |index: usize| passage.frames.get(index).map(|placed| placed.clause.sentence);
        if sentence(index) == sentence(index.wrapping_sub(1)) {
            return self;
        }
        let agent = match self.agent {
            Some(Person::Unknown) => None,
            Some(Person::Speaker) | None => self.agent,
            Some(_) => Some(Person::Unknown),
        };
        Self {
            agent,
            agent_acts: false,
            introduced: None,
            has_a_rival: false,
            drift: if self.drift == Drift::ToAPerson { self.drift } else { Drift::None },
            device: None,
            follows_a_fact: false,
            ..self
        }
    }
}

impl Statement<'_, '_> {
    /// The subject that the frame names, with a pronoun resolved where the message allows.
    fn named_subject(&self) -> Option<Person> {
        Some(match self.frame.subject.clone()? {
            Person::Pronoun(at) => {
                let patient =
                    self.thread.patient.clone().filter(|who| self.thread.patient_is_known && *who != Person::Speaker);
                patient.or(self.thread.mentioned.clone()).unwrap_or(Person::Pronoun(at))
            }
            // After 我同事离婚了, a bare 女儿 is the colleague's.
            Person::Relation(_) if self.is_of_an_acquaintance() || self.is_a_childs_sibling() => Person::Unknown,
            who => who,
        })
    }

    fn is_of_an_acquaintance(&self) -> bool {
        let (words, classes) = (&self.passage.words, self.words.classes);
        let follows_one =
            matches!(&self.thread.agent, Some(Person::Relation(last)) if words.is(last.end - 1, classes.acquaintance));
        follows_one && !words.has_role(self.frame.subject_words.clone(), Role::Speaker)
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
            // 我妈不抽烟，有高血压 goes on describing her.
            None if draft.slot.is_health()
                && spec.lasting
                && thread.follows_a_fact
                && !thread.patient_is_known
                && !thread.has_a_rival
                && matches!(thread.agent, Some(Person::Relation(_)))
                && self.verb().is_some_and(|verb| verb.id == self.builtin().have) =>
            {
                thread.agent.clone()
            }
            None if draft.slot.is_health() && !frame.requested => self.patient(),
            None if spec.needs_subject && spec.single && thread.introduced.is_some() => thread.introduced.clone(),
            // 在吃减肥药，叫奥利司他 names the drug.
            None if draft.slot.action() == NAME
                && self.neighbour(-1).is_some_and(|it| self.ends_in_a_thing(&it.frame)) =>
            {
                Some(Person::Unknown)
            }
            // After 我认识个网友, a bare 住在成都 is as likely the friend's.
            None if thread.has_a_rival && !is_wished && Self::describes_someone(draft) => Some(Person::Unknown),
            None if self.owns_topic() && thread.agent == Some(Person::Unknown) => None,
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

    pub fn is_given_to_a_patient(&self, draft: &Draft) -> bool {
        draft.slot.is_health() && !self.frame.beneficiary.is_empty() && !self.is_asked_for()
    }

    /// In 咳嗽一周了，会传染给孩子吗 nothing says who coughs.
    fn patient(&self) -> Option<Person> {
        let is_the_carers = self.thread.patient_is_known && self.thread.patient != Some(Person::Speaker);
        if self.passage.family_history.is_some_and(|at| at < self.frame.tokens.end)
            || is_the_carers && self.tells_of_caring()
        {
            return Some(Person::Unknown);
        }
        let is_other_ahead = self.passage.last_other.is_some_and(|at| at >= self.frame.tokens.start);
        self.thread.patient.clone().or(is_other_ahead.then_some(Person::Unknown))
    }

    /// The patient of a symptom at `at`, which may stand anywhere in its frame.
    fn patient_before(&self, at: usize) -> Option<Person> {
        let named = self.people(self.frame.tokens.start..at).last();
        match named {
            Some((Person::Relation(who), _)) if self.is_a_child(who.clone()) => Some(Person::Relation(who)),
            Some((_, start)) if start == self.frame.subject_words.start && self.frame.subject.is_some() => {
                self.named_subject()
            }
            Some((Person::Pronoun(_), _)) | None => self.patient(),
            Some(_) => Some(Person::Unknown),
        }
    }

    fn is_a_child(&self, who: std::ops::Range<usize>) -> bool {
        who.len() == 1 && self.words.is(who.start, self.words.classes.child)
    }

    /// The people in `run` other than the assistant and the doctor, each with their position.
    fn people(&self, run: std::ops::Range<usize>) -> impl Iterator<Item = (Person, usize)> {
        let (words, classes) = (&self.words, self.words.classes);
        let mut next = run.start;
        run.filter_map(move |at| {
            let child = words.is(at, classes.child).then(|| (Person::Relation(at..at + 1), at + 1));
            let (who, end) = (at >= next).then(|| words.person(at).or(child))??;
            next = end;
            // 生完孩子以后 tells of the mother.
            let only_dates = words.is(at, classes.child) && words.is(end, classes.setting);
            (!words.is_a_form_of_address(end - 1) && !only_dates).then_some((who, at))
        })
    }

    /// The thread after this statement, which gave the `kept` drafts.
    pub fn thread_after(&self, kept: &[Draft]) -> Thread {
        let (words, frame) = (&self.words, self.frame);
        let mut thread = Thread { follows_a_fact: kept.iter().any(|draft| !draft.is_mention), ..self.thread.clone() };
        thread.device = frame
            .tokens
            .clone()
            .rfind(|&at| words.term_slots(at..at + 1).any(|slot| slot.spec.placed || slot.spec.counted))
            .or(thread.device);
        thread.drift = self.drift_after(kept);
        self.follow_agent(&mut thread);
        self.follow_patient(kept, &mut thread);
        let others =
            self.people(frame.tokens.clone()).filter(|(who, _)| !matches!(who, Person::Speaker | Person::Pronoun(_)));
        // After 我朋友叫张伟, 他 is the friend, whose name alone would read as the user's.
        let others =
            others.filter(|(_, at)| !matches!(frame.predicate, Predicate::Rule(..)) || !frame.object.contains(at));
        // 他 may be either of two, and is never the speaker: 我是张强的妻子.
        let is_the_speaker = frame.subject == Some(Person::Speaker) && words.role(frame.verb.start) == Role::Copula;
        // 一个女孩 is not the user's child.
        let is_anyone = |at: usize| is_the_speaker || words.is(at, words.classes.child) && words.role(at) != Role::Kin;
        let one =
            others.map(|(who, at)| if is_anyone(at) { Person::Unknown } else { who }).reduce(|_, _| Person::Unknown);
        thread.mentioned = one.or(thread.mentioned);
        thread
    }

    fn follow_agent(&self, thread: &mut Thread) {
        let (words, frame, classes) = (&self.words, self.frame, self.words.classes);
        let opening = words.skip(frame.tokens.start, |role| {
            role.is_idle() || role.is_adverbial() || role.is_value() || role == Role::Determiner
        });
        let is_a_call = matches!(frame.predicate, Predicate::Bare)
            && frame.tokens.clone().all(|at| words.role(at).is_idle() || words.is_a_form_of_address(at));
        let has_other_subject =
            matches!(frame.predicate, Predicate::Unread | Predicate::Unlisted | Predicate::Quality | Predicate::Bare)
                || !frame.topic.is_empty() && !thread.follows_a_fact;
        match self.named_subject() {
            _ if is_a_call => {}
            Some(Person::Addressee) if frame.requested => {}
            Some(who) => {
                thread.agent_acts =
                    self.wishes() || self.verb().is_some_and(|slot| slot.spec.task && !slot.is_health());
                thread.has_a_rival = false;
                let is_passing = match &who {
                    // 名字是爷爷起的
                    Person::Relation(who) if words.before(who.start) == Role::Copula => true,
                    // 同事说他不买了，准备租房 goes on with what he said.
                    Person::Relation(who)
                        if words.role(who.end) == Role::Say && words.role(who.end + 1) == Role::Third =>
                    {
                        thread.agent_acts = true;
                        false
                    }
                    Person::Relation(who) => {
                        words.is(who.end - 1, classes.outsider) && words.before(who.start) != Role::Speaker
                    }
                    Person::Named(_) => !thread.follows_a_fact,
                    _ => false,
                };
                (thread.agent, thread.introduced) = (Some(if is_passing { Person::Unknown } else { who }), None);
            }
            None if words.is(opening, classes.child) => thread.agent = Some(Person::Relation(opening..opening + 1)),
            None if has_other_subject && words.role(opening) == Role::Noun => {
                let is_somebody = words.ends_in(opening, classes.person_ending);
                if is_somebody || thread.agent.is_some() && !words.belongs(opening) {
                    (thread.agent, thread.agent_acts) = (Some(Person::Unknown), is_somebody);
                }
            }
            None => {}
        }
        // What is named or aged next is the thing that has just been brought in: 一只猫叫豆包.
        let brings_in = matches!(frame.predicate, Predicate::Verb(_) | Predicate::Unlisted | Predicate::Unread)
            && words.role(frame.verb.start) != Role::Copula
            && (self.is_done()
                || self.beside(1).is_some() && !self.verb().is_some_and(|slot| slot.spec.single)
                || frame.tokens.clone().any(|at| words.is_article(at) || words.role(at) == Role::Amount));
        let last = frame.tokens.clone().rfind(|&at| !words.role(at).is_final());
        let has_kin =
            words.role(frame.object.end.wrapping_sub(1)) == Role::Kin && words.role(frame.verb.start) != Role::Copula;
        let is_a_word_for_someone =
            |at: usize| words.role(at) == Role::Term && words.ends_in(at, classes.person_ending);
        let brought_in = last.filter(|&at| {
            (brings_in || has_kin) && (matches!(words.role(at), Role::Kin | Role::Noun) || is_a_word_for_someone(at))
        });
        // A thing that is only wished for is not there to be described, unless it is searched for: 找份工作，月薪八千.
        let is_there = !self.is_asked_for() || self.verb().is_some_and(|slot| slot.id == self.builtin().find);
        thread.has_a_rival |=
            brought_in.is_some_and(|at| !frame.verb.contains(&at)) && is_there || self.names_a_third_party();
        match brought_in {
            Some(at) if words.role(at) == Role::Kin || words.is(at, classes.pet) => {
                // A friend's cat is not the user's, though a husband's is.
                let is_own = match self.named_subject() {
                    Some(Person::Relation(who)) => self.passage.words.is(who.end - 1, classes.of_the_household),
                    who => matches!(who, None | Some(Person::Speaker)),
                };
                thread.introduced = Some(if is_own { Person::Relation(at..at + 1) } else { Person::Unknown });
                if words.role(at) == Role::Kin
                    && !self.wishes()
                    && self.verb().is_some_and(|slot| slot.id == self.builtin().have)
                {
                    thread.agent = Some(Person::Unknown);
                }
            }
            Some(_) => thread.introduced = Some(Person::Unknown),
            None => {}
        }
    }

    /// Whether it names someone who is neither its subject nor their companion.
    fn names_a_third_party(&self) -> bool {
        let (words, frame) = (&self.words, self.frame);
        !matches!(frame.predicate, Predicate::Bare)
            && self.people(frame.tokens.clone()).any(|(who, at)| {
                let is_what_one_is = frame.object.contains(&at) && words.role(frame.verb.start) == Role::Copula;
                let is_a_name_given = frame.object.contains(&at)
                    && frame.subject.is_some()
                    && matches!(frame.predicate, Predicate::Rule(..));
                !matches!(who, Person::Speaker | Person::Addressee)
                    && !frame.subject_words.contains(&at)
                    && !frame.place.contains(&at)
                    && words.before(at) != Role::Coordinator
                    && !is_what_one_is
                    && !is_a_name_given
            })
    }

    /// Whether it is of the one who looks after the patient: 天天陪床, 累得头疼.
    fn tells_of_caring(&self) -> bool {
        self.frame.subject.is_none() && self.words.spells(self.words.run.clone(), self.words.classes.caring)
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

    fn follow_patient(&self, kept: &[Draft], thread: &mut Thread) {
        let (words, frame) = (&self.words, self.frame);
        let age = frame
            .tokens
            .clone()
            .filter_map(|at| words.entity(at).filter(|_| words.spells(at..at + 1, words.classes.of_age)))
            .next_back();
        let is_ill = frame.tokens.clone().any(|at| words.term_slots(at..at + 1).any(|slot| slot.is_health()))
            || kept.iter().any(|draft| draft.slot.is_health());
        let subject = self.named_subject().filter(|_| self.people(frame.subject_words.clone()).next().is_some());
        let last =
            self.people(frame.tokens.clone()).filter(|(who, _)| *who != Person::Speaker).last().map(|(who, _)| who);
        let is_child = |who: &Person| matches!(who, Person::Relation(who) if self.is_a_child(who.clone()));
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
            (Some(who), last) if (is_ill || age.is_some()) && (who != Person::Speaker || last.is_none()) => (who, true),
            (_, Some(who)) if is_child(&who) && thread.patient_is_known && thread.patient == Some(Person::Speaker) => {
                (Person::Unknown, true)
            }
            _ if self.tells_of_caring() && thread.patient != Some(Person::Speaker) => (Person::Unknown, false),
            _ if thread.patient_is_known => return,
            // In 我妈帮我带女儿，她有糖尿病 either may be ill.
            (Some(adult @ Person::Relation(_)), Some(who)) if is_child(&who) && !is_child(&adult) && !inquires => {
                (Person::Unknown, false)
            }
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
            (_, Some(Person::Pronoun(_))) if thread.patient.is_some() => return,
            (_, Some(_)) => (Person::Unknown, false),
            (Some(who), None) if thread.patient.is_none() => (who, false),
            _ => return,
        };
        thread.tells_of_a_child |= is_child(&patient);
        (thread.patient, thread.patient_is_known) = (Some(patient), is_known);
    }
}
