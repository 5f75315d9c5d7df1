//! The walk through a clause, from one predicate to the next.

use super::Reader;
use super::draft::{Run, Who};
use super::frame::{Frame, Marker};
use crate::lexicon::slot::Object;
use crate::parse::grammar::Role;

impl Reader<'_> {
    /// Reads `run` as a statement or an order.
    pub(super) fn statement(&mut self, run: Run) {
        self.run = run.clone();
        if run.is_empty() {
            return;
        }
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

    fn after_predicate(&self, frame: &Frame, next: usize) -> Frame {
        let mut following = frame.following(next);
        // What one goes somewhere to do shares the wish and the denial: 不想去餐馆吃火锅.
        let is_the_purpose = self.verb_slot(next).is_some_and(|slot| self.slot(slot).takes(Object::Name));
        let goes = self.seeking && is_the_purpose
            || (self.drafts.last())
                .is_some_and(|last| last.tokens.end == next && self.slot(last.slot).takes(Object::Destination));
        // 结婚八年了有个儿子
        following.serial &= self.folded(next - 1) != "了" && self.folded(next) != "了";
        let has_object = !self.role(next + 1).is_final();
        if goes && has_object && self.role(next) == Role::Verb && frame.negators == 0 {
            following.stance.modal = frame.stance.modal;
            following.stance.requested |= self.seeking && frame.stance.modal.is_none();
            following.serial = false;
        }
        following
    }

    /// Whether the predicate that ends before `at` only dates another: 订好酒店以后, 怀孕的时候.
    fn sets_the_scene(&self, at: usize, frame: &Frame) -> bool {
        let setting = self.grammar.classes.setting;
        let Some(word) = [at - 1, at].into_iter().find(|&at| self.is(at, setting)) else { return false };
        let Some(slot) = self.drafts.last().map(|last| self.slot(last.slot)) else { return false };
        let still_holds = slot.spec.stative && self.folded(word).ends_with('后');
        !still_holds && !self.wishes(frame) && !slot.takes(Object::Clause) && self.role_before(word) != Role::Amount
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
                // A habit is the speaker's, and so is whatever the sentence goes on to tell.
                if self.is(at, self.grammar.classes.usual) && at == self.run.start && self.user == Role::Speaker {
                    self.carried.get_or_insert(Who::Speaker);
                }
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
            Role::Adverb if self.is(at, self.grammar.classes.setting) && frame.in_topic(at) => frame.topic = 0..0,
            // 退休前在铁路上班
            Role::Noun
                if self.is(at, self.grammar.classes.setting)
                    && (frame.in_topic(at) || at == frame.start)
                    && !matches!(self.role(next), Role::De | Role::Noun | Role::Amount) =>
            {
                frame.topic = 0..0
            }
            // 是 for emphasis. Denied, it denies what follows: 不是想退货.
            Role::Copula => frame.stance.stressed = at == self.run.start,
            Role::Adverb => {}
            Role::Interrogative if self.is_polar(at) && self.role(next) == Role::Benefit => {}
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
                // 没有以前那么爱吃
                let compares =
                    self.folded(at).ends_with('么') && self.holds(self.run.start..at, |role| role == Role::Negator);
                if matches!(role, Role::Opinion | Role::Say) && frame.negators > 0 || compares {
                    return self.run.end;
                }
                *frame = Frame::at(at + 1);
                return at + 1;
            }
            // 不会因为便宜就买
            Role::Connective if frame.negators > 0 && self.role_before(at) == Role::Can => return self.run.end,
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

    /// Reads 在 with its place, or as the mark of something going on.
    fn location(&mut self, at: usize, frame: &mut Frame) -> usize {
        let start = self.next(at);
        frame.serial = false;
        // The denial in 不在北京在上海 ends with the first place.
        if frame.negators > 0
            && frame.stance.place.end == at
            && self.folded(frame.stance.place.start) == self.folded(at)
            && at > 0
        {
            (frame.negators, frame.stance.negator) = (0, None);
        }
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
                        && matches!(self.role_before(end), Role::Determiner | Role::De | Role::Noun)
            }
            Role::UnlistedVerb => {
                end > start
                    && self.role(end + 1) == Role::Noun
                    && self.holds(end + 1..self.run.end, |role| role == Role::Verb)
            }
            // 在日历上把
            Role::Verb if end > start && self.folded(end) == "上" => {
                !self.role(end + 1).is_nominal()
                    && !matches!(self.role(end + 1), Role::Aspect | Role::Amount | Role::De | Role::Determiner)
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
