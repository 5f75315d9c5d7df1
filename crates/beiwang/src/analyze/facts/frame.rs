//! The walk through a clause, and what it gathers before each predicate.

use smallvec::SmallVec;

use super::Reader;
use super::draft::{Run, Stance, Who};
use crate::analyze::grammar::Role;
use crate::lexicon::slot::Object;

/// What marks the topic as the object of the verb to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Marker {
    #[default]
    None,
    /// 把
    Disposal,
    /// 对
    About,
    /// It stands before the subject: 咖啡我不喝了.
    Fronted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub start: usize,
    /// The subject, if this clause names one, and the position after it.
    pub subject: Option<Who>,
    pub after_subject: usize,
    /// The things named before the verb.
    pub topic: Run,
    pub marker: Marker,
    pub stance: Stance,
    pub negators: usize,
    pub values: SmallVec<[usize; 4]>,
    pub passive: bool,
    /// The speaker is on the receiving end: 把我, 给我.
    pub affects_speaker: bool,
    /// It is about how things used to be.
    pub former: bool,
    /// It follows another predicate, and nothing has yet marked it as one of its own.
    pub serial: bool,
}

impl Frame {
    pub fn at(start: usize) -> Self {
        Self { start, after_subject: start, ..Self::default() }
    }

    /// The frame for what follows a predicate that ended before `start`.
    pub fn following(&self, start: usize) -> Self {
        let stance = Stance { requested: self.stance.requested && self.negators == 0, ..Stance::default() };
        Self { subject: self.subject.clone(), stance, serial: true, former: self.former, ..Self::at(start) }
    }

    pub fn negated(&self) -> bool {
        self.negators == 1
    }

    /// Whether something already announces a verb, so that a person named now is not its subject.
    fn awaits_verb(&self) -> bool {
        self.stance.modal.is_some() || self.negators > 0 || self.passive
    }

    pub fn extend_topic(&mut self, at: usize) {
        if self.topic.is_empty() || self.topic.end != at {
            self.topic.start = at;
        }
        self.topic.end = at + 1;
    }

    fn in_topic(&self, at: usize) -> bool {
        !self.topic.is_empty() && self.topic.end == at
    }
}

impl Reader<'_> {
    /// Reads `run` as a statement or an order.
    pub(super) fn statement(&mut self, run: Run) {
        self.run = run.clone();
        let mut frame = Frame { values: std::mem::take(&mut self.announced), ..Frame::at(run.start) };
        let mut at = self.dangling_value().unwrap_or(run.start);
        if self.seeking && at == run.start && self.further_demands() {
            return;
        }
        let matches = self.rule_matches();
        let drafted = self.drafts.len();
        while at < run.end {
            let before = self.drafts.len();
            let stresses_a_rule =
                self.role(at) == Role::Copula && matches.iter().any(|found| found.run.start == at + 1);
            let predicate = self.by_rule(&matches, at, &frame);
            at = match predicate.or_else(|| (!stresses_a_rule).then(|| self.predicate(at, &mut frame)).flatten()) {
                Some(next) => {
                    if self.sets_the_scene(next, &frame) {
                        self.drafts.truncate(before);
                    }
                    frame = self.after_predicate(&frame, next);
                    next
                }
                None => self.gather(at, &mut frame),
            };
        }
        self.leftover(&frame, drafted);
    }

    /// Whether the predicate that ends before `at` only dates another: 订好酒店以后, 怀孕的时候.
    fn sets_the_scene(&self, at: usize, frame: &Frame) -> bool {
        let setting = self.grammar.classes.setting;
        let Some(word) = [at - 1, at].into_iter().find(|&at| self.is(at, setting)) else { return false };
        let Some(slot) = self.drafts.last().map(|last| self.slot(last.slot)) else { return false };
        let still_holds = slot.spec.stative && self.folded(word).ends_with('后');
        !still_holds && !self.wishes(frame) && !slot.takes(Object::Clause) && self.role(word - 1) != Role::Amount
    }

    /// Takes the word at `at`, which is no predicate, into the frame. Gives the next position.
    fn gather(&mut self, at: usize, frame: &mut Frame) -> usize {
        let role = self.role(at);
        let next = self.next(at);
        match role {
            _ if role.is_person() => return self.person(at, frame),
            Role::Negator => {
                frame.negators += 1;
                frame.stance.negator = Some(at);
            }
            Role::Want | Role::Can => {
                // The wish outranks the ability: 希望能退款.
                if role == Role::Want || frame.stance.modal.is_none() {
                    frame.stance.modal = Some(at);
                }
            }
            Role::Please => frame.stance.requested = true,
            Role::Habit => {
                frame.stance.habit = Some(at);
                frame.former &= !frame.serial;
            }
            Role::Former => frame.former = true,
            Role::Disposal | Role::About => {
                frame.marker = if role == Role::About { Marker::About } else { Marker::Disposal };
                self.set_aside_topic(frame);
            }
            Role::Passive => {
                (frame.passive, frame.serial) = (true, false);
                let agent = self.skip(next, |role| matches!(role, Role::Determiner | Role::Amount));
                return self.skip(agent, |role| role.is_nominal() && role != Role::Term);
            }
            Role::Benefit => return self.beneficiary(at, frame),
            Role::At => return self.location(at, frame),
            Role::Coordinator if self.role(next).is_person() && !frame.in_topic(at) => {
                let end = self.skip(next, Role::is_person);
                if frame.subject.is_some() && frame.after_subject == at && self.role(end) != Role::De {
                    frame.stance.company = at..end;
                }
                self.mention(next);
                return end;
            }
            // 是 for emphasis. Denied, it denies what follows: 不是想退货.
            Role::Adverb | Role::Copula => {}
            // The time in 上周买的衣服 is the buying's, and no later verb's.
            Role::Time
                if self.role(next).is_verbal()
                    && self.serves_as_noun(next, frame)
                    && self.role(next + 1) == Role::De =>
            {
                frame.extend_topic(at)
            }
            Role::Time if self.role(next) == Role::De && frame.negators == 0 => frame.extend_topic(at),
            Role::Time | Role::Amount if !frame.in_topic(at) || self.role(next) != Role::De => frame.values.push(at),
            Role::Purpose => {
                return self.skip(next + 1, |role| {
                    !matches!(role, Role::Speaker | Role::Please | Role::Want | Role::Connective)
                });
            }
            Role::Causative | Role::Unsure | Role::Interrogative => return self.run.end,
            Role::Chat | Role::Say | Role::Opinion | Role::Mask | Role::Particle => {
                self.correcting |= self.is(at, self.grammar.classes.correction);
                if role == Role::Say && frame.subject != Some(Who::Speaker) && frame.subject.is_some() {
                    self.carried = None;
                }
                if matches!(role, Role::Opinion | Role::Say) && frame.negators > 0 {
                    return self.run.end;
                }
                *frame = Frame::at(at + 1);
                return at + 1;
            }
            Role::De | Role::Coordinator | Role::Aspect | Role::Space | Role::Mark | Role::Connective => {
                if frame.in_topic(at) {
                    frame.extend_topic(at);
                }
                return at + 1;
            }
            _ => {
                // A negator that met no verb is spent, and must not reach a later one.
                if frame.negators > 0 && frame.marker == Marker::None {
                    *frame = Frame { serial: true, ..Frame::at(at) };
                }
                frame.extend_topic(at);
                return at + 1;
            }
        }
        frame.serial &= role.is_value() || role == Role::Adverb && !self.starts_anew(at);
        at + 1
    }

    /// Whether the adverb at `at` adds a predicate of equal rank.
    fn starts_anew(&self, at: usize) -> bool {
        self.role(self.next(at)) != Role::Adjective
    }

    /// Keeps the rooms of a topic that 把 or 对 replaces.
    fn set_aside_topic(&self, frame: &mut Frame) {
        frame.values.extend(frame.topic.clone().filter(|&at| self.role(at) == Role::Place));
        frame.topic = 0..0;
    }

    fn mention(&mut self, at: usize) -> Who {
        let who = match self.role(at) {
            Role::Speaker => return Who::Speaker,
            Role::Kin => Who::Kin(at),
            Role::Person => Who::Named(at..at + 1),
            Role::Third => return self.mentioned.clone().unwrap_or(Who::Named(at..at + 1)),
            _ => return Who::Nobody,
        };
        self.mentioned = Some(who.clone());
        who
    }

    /// Reads 我, 我女儿, 我朋友小王 or 张三的妻子.
    pub(super) fn whole_person(&mut self, start: usize) -> (Who, usize) {
        let (mut who, mut at) = (self.mention(start), start + 1);
        loop {
            let next = at + usize::from(self.role(at) == Role::De);
            who = match (&who, self.role(next)) {
                (Who::Nobody, Role::Kin) => Who::Nobody,
                (Who::Named(name), Role::Kin) if self.role_anywhere(name.start) == Role::Third => Who::Nobody,
                (Who::Speaker, Role::Kin) | (Who::Speaker | Who::Kin(_), Role::Person) => self.mention(next),
                (Who::Kin(first), Role::Kin) => Who::Named(*first..next + 1),
                (Who::Named(name), Role::Kin) => Who::Named(name.start..next + 1),
                (Who::Kin(_) | Who::Named(_), Role::Third) if next == at => who,
                _ => return (who, at),
            };
            at = next + 1;
        }
    }

    fn person(&mut self, at: usize, frame: &mut Frame) -> usize {
        let (who, next) = self.whole_person(at);
        let possesses = self.role(next) == Role::De;
        if frame.in_topic(at) && (self.role(at - 1) == Role::De || self.role(at - 1).is_verbal()) && who != Who::Speaker
        {
            // 隔壁的老师 is somebody, but nobody we can name.
            *frame = Frame { subject: Some(Who::Nobody), ..Frame::at(next) };
        } else if frame.in_topic(at) && possesses {
            frame.topic.end = next;
        } else if self.role(at) == Role::Addressee && frame.stance.modal.is_some() {
            frame.stance = Stance { requested: true, ..Stance::default() };
        } else if frame.marker == Marker::Disposal && frame.topic.is_empty() && who == Who::Speaker {
            frame.affects_speaker = !possesses && !self.role(next).is_nominal() && !self.role(next).is_value();
        } else if frame.marker == Marker::About && frame.topic.is_empty() && who != Who::Speaker {
            frame.topic = at..next;
        } else if frame.negators > 0 && self.role(at - 1) == Role::Copula {
            // 不是我要退货
            return self.run.end;
        } else if frame.awaits_verb() && !possesses && who != Who::Speaker {
            frame.stance.beneficiary = 0..0;
        } else {
            if frame.marker == Marker::About && frame.topic.is_empty() || frame.negators > 0 {
                *frame = Frame::at(at);
            }
            if !frame.topic.is_empty() && frame.marker == Marker::None {
                frame.marker = Marker::Fronted;
            }
            // A lone 医生 addresses the assistant, and is no subject for the next clause.
            if self.role(next) != Role::End || next > at + 1 || who == Who::Speaker {
                self.carried = Some(who.clone());
            }
            if who == Who::Speaker {
                self.spoke_in = Some(self.sentence);
            }
            frame.subject = Some(who);
            frame.serial = false;
            frame.after_subject = next + usize::from(possesses);
        }
        next
    }

    fn beneficiary(&mut self, at: usize, frame: &mut Frame) -> usize {
        let next = self.next(at);
        let third_party = matches!(frame.subject, Some(Who::Kin(_) | Who::Named(_)));
        frame.serial = false;
        if !self.role(next).is_person() {
            let end = self.skip(next, |role| matches!(role, Role::Noun | Role::Place));
            frame.stance.beneficiary = if end > next { at..end } else { 0..0 };
            frame.stance.requested |= end == next && !third_party;
            return end;
        }
        let (who, end) = self.whole_person(next);
        match who {
            Who::Speaker if third_party => frame.affects_speaker = true,
            Who::Speaker => frame.stance.requested = self.user == Role::Speaker,
            Who::Nobody => frame.subject = Some(Who::Nobody),
            _ => frame.stance.beneficiary = at..end,
        }
        end
    }

    /// Reads 在 with its place, or as the mark of something going on.
    fn location(&mut self, at: usize, frame: &mut Frame) -> usize {
        let start = self.next(at);
        frame.serial = false;
        if self.role(start).is_value() {
            return start;
        }
        let mut end = start;
        while match self.role(end) {
            Role::Noun | Role::Place | Role::De | Role::Determiner | Role::Mark | Role::Adjective | Role::Space => true,
            Role::Kin | Role::Person | Role::Speaker | Role::Addressee | Role::Stranger => {
                end == start
                    || self.role(end + 1) == Role::Noun
                    || self.role(end) == Role::Kin
                        && matches!(self.role(end - 1), Role::Determiner | Role::De | Role::Noun)
            }
            Role::UnlistedVerb => {
                end > start
                    && self.role(end + 1) == Role::Noun
                    && self.holds(end + 1..self.run.end, |role| role == Role::Verb)
            }
            Role::Verb => {
                end > start && self.is(end, self.grammar.classes.complement) && self.role(end + 1) == Role::Verb
            }
            _ => false,
        } {
            end += 1;
        }
        if end > start {
            frame.stance.place = at..end;
        } else if frame.stance.habit.is_none() {
            frame.stance.habit = Some(at);
        }
        end
    }
}
