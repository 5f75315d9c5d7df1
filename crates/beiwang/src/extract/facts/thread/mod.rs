//! Who and what a message has been about so far, for the frames that do not say.

mod patient;
mod subject;

use super::draft::Draft;
use super::drift::Drift;
use super::passage::Passage;
use super::statement::Statement;
use crate::model::MEDICATION;
use crate::parse::frame::Predicate;
use crate::parse::grammar::Role;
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
    /// Whom the frames just before have described, with nobody else beside them: 我爸住南京.
    pub described: Option<Person>,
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
            return Self { agent, described: None, has_a_rival: true, follows_a_fact: false, ..self };
        }
        let chain = |index: usize| passage.frames.get(index).map(|placed| placed.clause.chain);
        if chain(index) == chain(index.wrapping_sub(1)) {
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
            described: None,
            has_a_rival: false,
            drift: if self.drift == Drift::ToAPerson { self.drift } else { Drift::None },
            device: None,
            follows_a_fact: false,
            ..self
        }
    }
}

impl Statement<'_, '_> {
    pub(super) fn is_a_child(&self, who: std::ops::Range<usize>) -> bool {
        who.len() == 1 && self.passage.words.is(who.start, self.words.classes.child)
    }

    /// The people in `run` other than the assistant and the doctor, each with their position.
    pub(super) fn people(&self, run: std::ops::Range<usize>) -> impl Iterator<Item = (Person, usize)> {
        let (words, classes) = (&self.words, self.words.classes);
        let mut next = run.start;
        run.filter_map(move |at| {
            let child = words.is(at, classes.child).then(|| (Person::Relation(at..at + 1), at + 1));
            let (who, end) = (at >= next).then(|| words.person(at).or(child))??;
            next = end;
            // 生完孩子以后 tells of the mother.
            let only_dates = words.is(at, classes.child) && words.is(end, classes.setting);
            let is_lacked = words.is(at.wrapping_sub(1), classes.not_yet) && end == at + 1;
            (!words.is_a_form_of_address(end - 1) && !only_dates && !is_lacked).then_some((who, at))
        })
    }

    /// The 李明 of 我叫李明 is nobody new.
    fn gives_the_name(&self, at: usize) -> bool {
        let frame = self.frame;
        let is_claimed = self.words.role(frame.verb.start) == Role::Copula
            && frame.object == (at..at + 1)
            && self.words.role(at) == Role::Person;
        frame.object.contains(&at) && matches!(frame.predicate, Predicate::Rule(..)) || is_claimed
    }

    /// Whoever says 我是乐乐的妈妈 goes on about either of the two, but 两个孩子的妈妈 about herself.
    fn introduces_by_another(&self) -> bool {
        let (words, object) = (&self.words, self.frame.object.clone());
        words.role(self.frame.verb.start) == Role::Copula
            && object.len() > 2
            && (words.before(object.end - 1), words.before(object.end)) == (Role::De, Role::Kin)
            && (!words.is(object.end - 1, words.classes.outsider) || words.is(object.end - 1, words.classes.parent))
            && !words.holds(object, Role::counts)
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
        thread.described = self.described_after(kept);
        // In 女儿判给她 the pronoun is someone beside the daughter.
        let counts = |(who, at): &(Person, usize)| match who {
            Person::Pronoun(_) => self.is_anothers() && *at > frame.subject_words.end,
            who => *who != Person::Speaker,
        };
        let others = self.people(frame.tokens.clone()).filter(counts);
        // After 我朋友叫张伟, 他 is the friend, whose name alone would read as the user's.
        let others = others.filter(|(_, at)| !self.gives_the_name(*at));
        // 他 may be either of two, and is never the speaker: 我是张强的妻子.
        let is_the_speaker = frame.subject == Some(Person::Speaker) && words.role(frame.verb.start) == Role::Copula;
        // 一个女孩 is not the user's child.
        let is_anyone = |at: usize| is_the_speaker || words.is(at, words.classes.child) && words.role(at) != Role::Kin;
        let one =
            others.map(|(who, at)| if is_anyone(at) { Person::Unknown } else { who }).reduce(|_, _| Person::Unknown);
        // In 我老公打我，还打孩子 the husband is still spoken of.
        let has_an_unsaid_subject = frame.subject.is_none()
            && matches!(self.thread.agent, Some(Person::Relation(_)))
            && self.people(frame.tokens.start..frame.tokens.start + 1).next().is_none();
        // So is he in 我前夫不给抚养费，孩子跟我.
        let is_only_in_passing = |who: &Person| {
            kept.is_empty()
                && self.is_the_users_child(who)
                && matches!(&self.thread.mentioned, Some(adult @ Person::Relation(_)) if !self.is_the_users_child(adult))
        };
        let one = one.map(|who| if has_an_unsaid_subject || is_only_in_passing(&who) { Person::Unknown } else { who });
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
            // The 自己 of 说自己是… is whoever says so.
            Some(Person::Speaker)
                if words.is(frame.subject_words.end - 1, classes.reflexive)
                    && words.before(frame.subject_words.end - 1) == Role::Say => {}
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
            (brings_in || has_kin)
                && !words
                    .term_slots(at..at + 1)
                    .any(|slot| slot.is_health() && slot.spec.task && slot.action() != MEDICATION)
                && (matches!(words.role(at), Role::Kin | Role::Noun) || is_a_word_for_someone(at))
        });
        // A thing that is only wished for is not there to be described, unless it is searched for: 找份工作，月薪八千.
        let is_there = !self.is_asked_for() || self.verb().is_some_and(|slot| slot.id == self.builtin().find);
        thread.has_a_rival |= brought_in.is_some_and(|at| !frame.verb.contains(&at)) && is_there
            || self.names_a_third_party()
            || self.introduces_by_another();
        match brought_in {
            Some(at) if words.role(at) == Role::Kin || words.is(at, classes.pet) => {
                // A friend's cat is not the user's, though a husband's is.
                let is_own = match self.named_subject() {
                    Some(Person::Relation(who)) => self.passage.words.is(who.end - 1, classes.of_the_household),
                    who => matches!(who, None | Some(Person::Speaker)),
                };
                // One age or name is not that of 两个孩子.
                let is_one =
                    words.entity(at.wrapping_sub(1)).and_then(|count| count.max()).is_none_or(|count| count <= 1.0);
                // Nor is the child of 撞了个小孩.
                let is_met = words.is(at, classes.anyone)
                    && !self.verb().is_some_and(|slot| slot.spec.stative || slot.spec.lasting)
                    && !words.has(frame.tokens.clone(), classes.bearing)
                    && words.is_article(at.wrapping_sub(1));
                thread.introduced =
                    Some(if is_own && is_one && !is_met { Person::Relation(at..at + 1) } else { Person::Unknown });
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
                let is_a_name_given = frame.subject.is_some() && self.gives_the_name(at);
                !matches!(who, Person::Speaker | Person::Addressee)
                    && !frame.subject_words.contains(&at)
                    && !frame.place.contains(&at)
                    && words.before(at) != Role::Coordinator
                    && !is_what_one_is
                    && !is_a_name_given
            })
    }
}
