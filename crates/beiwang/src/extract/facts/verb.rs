//! A verb, what is stuck to it, and where its objects stand.

use super::Reader;
use super::draft::{Phrase, Run, Who};
use super::frame::{Frame, Marker};
use super::phrase::Phrases;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
    pub(super) fn verb(&mut self, at: usize, id: SlotId, frame: &mut Frame) -> Option<usize> {
        let slot = self.slot(id);
        let mut verb = self.with_complements(at, frame);
        let mut start = self.skip(verb.end, |role| role == Role::Space);
        if self.role(start) == Role::De {
            // 我用的不是Vue
            if (self.role(start + 1), self.role(start + 2)) == (Role::Negator, Role::Copula) {
                (frame.negators, frame.stance.negator) = (frame.negators + 1, Some(start + 1));
                self.denied_verb = Some((id, verb.clone()));
                start += 1;
            }
            start = self.skip(start + 1, |role| role == Role::Copula);
        }
        if let Some(main) = self.main_verb_after(id, &verb, start, frame) {
            let drafted = self.drafts.len();
            let end = self.predicate(main, frame);
            if slot.spec.change == Change::Corrects {
                self.drafts.iter_mut().skip(drafted).for_each(|draft| draft.verb.start = draft.verb.start.min(at));
            }
            return end;
        }
        if self.folded(start) == "得" {
            return Some(self.run.end);
        }
        if slot.spec.change == Change::Corrects || slot.takes(Object::Target) {
            return Some(self.change(id, verb, frame));
        }
        // 发票开成电子的
        if !frame.topic.is_empty() && verb.len() == 2 && self.folded(at + 1) == "成" {
            let id = if slot.spec.placed { id } else { self.grammar.builtin.modify };
            return Some(self.change(id, verb, frame));
        }
        if let Some(end) = self.described(id, &verb, frame) {
            return Some(end);
        }
        self.seeking |= id == self.grammar.builtin.find
            && frame.negators == 0
            && self.role(at + 1) != Role::Aspect
            && (self.wishes(frame) || at == frame.start);
        start = self.indirect_object(start, id, frame);
        let (mut objects, mut end) = self.objects(id, &mut verb, start, frame);
        if let [person] = objects.as_mut_slice()
            && (self.role(person.head.start).is_person() || self.is(person.head.start, self.grammar.classes.pet))
        {
            let arranges = slot.spec.task
                && frame.negators == 0
                && matches!(self.role(person.head.start), Role::Person | Role::Kin);
            if arranges && (self.role(end).is_verbal() || self.role(end) == Role::Time) {
                // 约王总明天开会
                end = self.skip(end, |role| {
                    role.is_verbal()
                        || role.is_value()
                        || matches!(role, Role::Noun | Role::Place | Role::At | Role::Term)
                });
                person.words.end = end;
            } else if self.role(end).is_verbal() && frame.negators > 0 && id == self.grammar.builtin.unlisted {
                // 不赞成孩子学钢琴 denies nobody's learning.
                return Some(self.run.end);
            } else if self.role(end).is_verbal() && !slot.spec.stative {
                // 带孩子去医院 is about the going.
                return self.predicate(end, frame).or(Some(end));
            }
        }
        // 反馈个问题，页面一直转圈
        if slot.takes(Object::Clause)
            && slot.spec.task
            && slot.spec.say.is_none()
            && frame.negators == 0
            && frame.topic.is_empty()
            && objects
                .iter()
                .all(|object| self.is_vague(object) || self.is(object.head.start, self.grammar.classes.complement))
        {
            self.heralded = Some((id, verb.clone()));
        }
        if objects.is_empty() {
            end = self.trailing_values(verb.end.max(start), &mut frame.values);
            self.without_object(id, verb, end, frame);
        } else {
            end = self.trailing_values(end, &mut frame.values);
            self.with_objects(id, verb, objects, end, frame);
        }
        Some(end)
    }

    /// The later verb that this one only leads up to. What this one adds goes into the frame.
    fn main_verb_after(&self, id: SlotId, verb: &Run, start: usize, frame: &mut Frame) -> Option<usize> {
        let slot = self.slot(id);
        let (next, after) = (self.role(start), self.role(start + 1));
        // 听得云里雾里
        if self.folded(start) == "得" {
            let result = self.skip(start + 1, Role::is_adverbial);
            return self.verb_slot(result).is_some_and(|slot| self.slot(slot).spec.counted).then_some(result);
        }
        // 去体检, but 去名叫老北京的餐馆.
        let modifies = after == Role::De
            || next == Role::UnlistedVerb
                && (self.holds(start..self.run.end, |role| role == Role::De)
                    || self.len(start) == 1
                        && after == Role::Noun
                        && self.len(start + 1) == 1
                        && !self.is(start + 1, self.grammar.classes.measure));
        let goes = slot.takes(Object::Destination) || self.folded(verb.start) == "来";
        if goes && (next.is_verbal() || next == Role::Term) && !modifies {
            frame.stance.habit.get_or_insert(verb.start);
            return Some(start);
        }
        // 改去腾冲, 提前还房贷
        let has_an_object = self.len(start.min(self.run.end - 1)) == 1 && !after.is_final() && after != Role::Aspect;
        let qualifies = self.is(verb.start, self.grammar.classes.qualifying)
            && (has_an_object || self.len(verb.start) > 1 && !self.leads_to_a_value(verb.start));
        if qualifies && verb.len() == 1 && next == Role::Verb {
            frame.stance.requested |= frame.stance.modal.is_none();
            return Some(start);
        }
        // 我是海鲜过敏, 有花粉过敏
        let about = self.skip(start, |role| matches!(role, Role::Noun | Role::Coordinator | Role::Adjective));
        if slot.spec.stative
            && about > start
            && self.verb_slot(about).is_some_and(|next| self.slot(next).takes(Object::About))
        {
            (frame.topic, frame.marker) = (start..about, Marker::About);
            return Some(about);
        }
        None
    }

    /// The objects from `start` on, and the position after them.
    fn objects(&self, id: SlotId, verb: &mut Run, start: usize, frame: &Frame) -> (Phrases, usize) {
        let spec = &self.slot(id).spec;
        // In 把窗帘拉上灯关了 the lamp is the next verb's.
        let has_its_device = spec.placed
            && frame.topic.clone().last().is_some_and(|last| {
                frame.marker == Marker::Disposal || self.is_device(last) && self.role(start) != Role::Noun
            });
        // 空调不用开了开风扇
        let is_closed = frame.negators > 0 && !frame.topic.is_empty() && self.folded(verb.end - 1) == "了";
        let lacks_its_preposition = verb.len() == 1 && self.is(verb.start, self.grammar.classes.takes_preposition);
        match spec.object {
            object if object == Object::About || has_its_device || is_closed || lacks_its_preposition => {
                (Phrases::new(), verb.end)
            }
            Object::Clause => self.rest_of_clause(start),
            Object::Activity => self.activity(verb, start),
            Object::Name => self.names(start),
            _ => self.phrases(start),
        }
    }

    /// The verb with what is stuck to it: 关掉了, 查一下, 吃不了.
    pub(super) fn with_complements(&self, at: usize, frame: &mut Frame) -> Run {
        let classes = &self.grammar.classes;
        let mut end = at + 1;
        if self.role(end) == Role::Negator && self.is(end + 1, classes.potential) {
            frame.negators += 1;
            end += 2;
        } else if self.is_impossible(end) {
            frame.negators += 1;
            end += 1;
        }
        // 玩一玩
        if self.folded(end) == "一" && self.folded(end + 1) == self.folded(at) && end + 1 < self.run.end {
            end += 2;
        }
        while self.role(end) == Role::Aspect
            || end < self.run.end && self.folded(end) == self.folded(at) && frame.negators == 0
            || self.is(end, classes.complement) && !matches!(self.role(end + 1), Role::De) && end <= at + 2
        {
            end += 1;
        }
        at..end
    }

    /// Whether the word at `at` is one such as 不了 or 不动, which denies the verb before it.
    pub(super) fn is_impossible(&self, at: usize) -> bool {
        let result = self.folded(at).strip_prefix('不').and_then(|rest| self.parsed.lexicon.word(rest));
        self.run.contains(&at) && result.is_some_and(|word| word.is(self.grammar.classes.potential))
    }

    /// Passes the person in 借给老周五万 and 欠我工资, and gives the position of the thing.
    fn indirect_object(&mut self, start: usize, id: SlotId, frame: &mut Frame) -> usize {
        if !self.role(start).is_person() {
            return start;
        }
        let (who, next) = self.whole_person(start);
        let third_party = matches!(self.subject(frame, id), Who::Kin(_) | Who::Named(_));
        if who == Who::Speaker && third_party {
            frame.affects_speaker = true;
        } else if who == Who::Speaker && self.slot(id).takes(Object::Clause) {
            frame.stance.requested = true;
        } else if matches!(self.role(next), Role::Amount | Role::Determiner) && who != Who::Speaker {
            frame.passive = true;
        } else {
            return start;
        }
        self.skip(next, |role| role == Role::De)
    }

    pub(super) fn rest_of_clause(&self, start: usize) -> (Phrases, usize) {
        let first = self.skip(self.after_determiners(start), |role| role == Role::De);
        let stop = self.skip(first, |role| !matches!(role, Role::Mask | Role::Chat | Role::Interrogative));
        let last = (first..stop).rfind(|&at| !matches!(self.role(at), Role::Particle | Role::Space | Role::Aspect));
        let phrase = last
            .map(|last| Phrase { words: first..last + 1, head: self.skip(first, Role::is_value).min(last)..last + 1 });
        (phrase.into_iter().collect(), stop)
    }

    /// What one likes: 吃榴莲 gives its verb to the liking, and 在家做饭 stays whole.
    fn activity(&self, verb: &mut Run, start: usize) -> (Phrases, usize) {
        if self.role(start).is_verbal() && self.len(start) == 1 && self.role(start + 1) != Role::De {
            let object = self.skip(start + 1, |role| role == Role::Aspect);
            let takes_a_name = self.verb_slot(start).is_some_and(|slot| self.slot(slot).takes(Object::Name));
            let (objects, end) = if takes_a_name { self.names(object) } else { self.phrases(object) };
            if !objects.is_empty() {
                verb.end = object;
                return (objects, end);
            }
        }
        match self.role(start) {
            Role::At | Role::Coordinator | Role::Benefit | Role::Passive | Role::Stranger => self.rest_of_clause(start),
            // 讨厌车里有烟味
            _ if self.verb_slot(self.head(start).end) == Some(self.grammar.builtin.have)
                && self.role(self.head(start).end) == Role::Verb
                && self.head(start).len() == 1
                && self.ends_in(start, self.grammar.classes.locative) =>
            {
                self.rest_of_clause(start)
            }
            _ => self.phrases(start),
        }
    }
}
