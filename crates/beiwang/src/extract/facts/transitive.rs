//! A verb with its objects after it.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use super::phrase::Phrases;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
    pub(super) fn with_objects(&mut self, id: SlotId, verb: Run, objects: Phrases, end: usize, frame: &mut Frame) {
        let describes = self.slot(id).spec.needs_subject || !self.slot(id).spec.task && frame.stance.modal.is_some();
        if self.seeking && frame.subject.is_none() && describes && !self.is_speakers_wish(id, frame) {
            return self.requirements(frame.stance.negator.unwrap_or(verb.start)..end);
        }
        // The wall of 爬完长城找个酒店 is not where the hotel is.
        if !self.holds(frame.topic.clone(), Role::is_verbal) {
            frame.values.extend(frame.topic.clone().filter(|&at| self.role(at) == Role::Place));
        }
        // 把我当小学生 does not make the speaker one.
        if frame.affects_speaker && id == self.grammar.builtin.be {
            return;
        }
        if frame.marker == Marker::Disposal && !frame.topic.is_empty() {
            return self.disposal(id, verb, &objects[0], end, frame);
        }
        let first_object = objects[0].words.start;
        for mut object in objects {
            // 我是大二的
            if object.head.is_empty() && object.words.len() == 2 && self.role(object.words.start) == Role::Term {
                object = Phrase::bare(object.words.start..object.words.start + 1);
            }
            if self.is_answered_at_once(id, &object, end, frame) {
                return;
            }
            let slot = self.handed_over(id, &object);
            let spec = &self.slot(slot).spec;
            let of_a_thing = !spec.impersonal && self.is_said_of_a_thing(slot, &object, frame);
            // 饮料不要冰块
            let specifies = self.role(verb.start) == Role::Want
                && (frame.negators > 0
                    || object.head.is_empty()
                    || frame.topic.len() == 1
                        && self.is_concrete(frame.topic.start)
                        && object.words.len() == 1
                        && self.is_concrete(object.words.start))
                && self.role(frame.topic.start) != Role::Determiner;
            if of_a_thing && !self.is_owned(frame) && !frame.affects_speaker && !specifies
                || self.is_vague(&object)
                || slot == id && self.has_another_sense(id, &verb, &object, frame)
                || self.is_idle_remark(slot, &object, frame)
                || !self.committed(slot, &verb, frame)
            {
                continue;
            }
            let rule = if id == self.grammar.builtin.unlisted { "clause.unlisted_verb" } else { "clause.verb_object" };
            let Some(mut draft) = self.draft(frame, slot, verb.clone(), end, rule) else { continue };
            if of_a_thing {
                let words = frame.topic.start..first_object;
                let possessed = self.role_before(words.start) == Role::De || self.belongs(frame.topic.end - 1);
                draft.shape = if possessed { Shape::Owned(words) } else { Shape::Said(words) };
            } else if frame.affects_speaker && spec.sensitive.is_some() {
                // 医生给我开了布洛芬: the drug is the speaker's.
                (draft.subject, draft.shape) = (Who::Speaker, Shape::Said(frame.start..first_object));
            } else if frame.affects_speaker || frame.passive || spec.impersonal {
                draft.shape = Shape::Said(frame.after_subject..first_object);
            } else if self.slot(slot).takes(Object::Owner) {
                draft.shape = Shape::Reported(self.run.start..first_object);
            }
            self.introduce(id, &object, frame);
            self.keep_verbal(Draft { object, ..draft });
        }
    }

    fn is_speakers_wish(&self, id: SlotId, frame: &Frame) -> bool {
        id != self.grammar.builtin.have && id != self.grammar.builtin.be && self.wishes(frame) && frame.topic.is_empty()
    }

    /// In 把方案发给客户 the object came first, and what follows the verb is where it goes.
    fn disposal(&mut self, id: SlotId, verb: Run, goal: &Phrase, end: usize, frame: &Frame) {
        let Some(object) = self.topic_phrases(&frame.topic).pop() else { return };
        let end = end + usize::from(self.is(end, self.grammar.classes.complement));
        let is_complete = self.role(self.skip(end, |role| role == Role::Aspect)).is_final();
        if !is_complete || self.slot(id).spec.stative || self.is_vague(&object) || self.is_vague(goal) {
            return;
        }
        let leads = frame.stance.negator.into_iter().chain(frame.stance.modal);
        let marker = (frame.start..frame.topic.start).rfind(|&at| self.role(at) == Role::Disposal);
        let start = leads.chain(marker).fold(frame.topic.start, usize::min);
        if let Some(draft) = self.draft(frame, id, verb, end, "clause.disposal") {
            self.keep(Draft { shape: Shape::Said(start..end), object, ..draft });
        }
    }

    /// With a thing as its subject, a verb says nothing of the user: 这家店卖手机.
    fn is_said_of_a_thing(&self, id: SlotId, object: &Phrase, frame: &Frame) -> bool {
        let spec = &self.slot(id).spec;
        let rooms_only = frame.topic.clone().all(|at| {
            matches!(self.role(at), Role::Place | Role::Determiner) || self.is(at, self.grammar.classes.locative)
        });
        let is_an_order = self.wishes(frame) || spec.placed && object.head.clone().any(|at| self.is_device(at));
        let is_a_setting = frame.marker == Marker::Fronted || rooms_only && (spec.task || frame.subject.is_some());
        !frame.topic.is_empty() && !is_an_order && !is_a_setting
    }

    /// 查一下这家店的电话 asks for a detail that means nothing later.
    fn is_answered_at_once(&self, id: SlotId, object: &Phrase, end: usize, frame: &Frame) -> bool {
        let spec = &self.slot(id).spec;
        let looks_up = self.slot(id).takes(Object::Matter);
        let asks_for_a_part = frame.stance.requested
            && !(spec.stative || spec.seeks || spec.change != Change::States)
            && self.holds(object.modifiers(), |role| role == Role::De);
        let is_passing =
            self.points_at_something(object) && !self.belongs(object.head.end - 1) && self.role(end) != Role::Amount;
        looks_up && self.holds(object.head.clone(), |role| role == Role::Attribute)
            || is_passing && (looks_up || asks_for_a_part)
    }

    /// 得, 来 and 到 have many senses: only 得了肺炎 is a condition, 来杯咖啡 an order and 到北京 a journey.
    fn has_another_sense(&self, id: SlotId, verb: &Run, object: &Phrase, frame: &Frame) -> bool {
        let slot = self.slot(id);
        let is_counted = verb.len() == 1 && (object.words.start > verb.end || self.role(verb.end) == Role::Amount);
        let is_an_order = slot.spec.seeks && frame.negators == 0 && is_counted;
        let is_a_journey =
            slot.takes(Object::Destination) && self.holds(object.words.clone(), |role| role == Role::Place);
        let is_bare = object.words.start == verb.end && object.modifiers().is_empty();
        self.is(verb.start, self.grammar.classes.needs_its_kind) && !is_an_order && !is_a_journey
            || self.is(verb.start, self.grammar.classes.presents) && is_bare
    }

    /// After 我有个女儿 it is she who is 五岁了.
    fn introduce(&mut self, id: SlotId, object: &Phrase, frame: &Frame) {
        let slot = self.slot(id);
        let head = object.head.end.wrapping_sub(1);
        let possesses = slot.spec.stative && !slot.takes(Object::Activity) && id != self.grammar.builtin.be;
        if possesses && frame.negators == 0 && (self.role(head) == Role::Kin || self.is(head, self.grammar.classes.pet))
        {
            (self.carried, self.mentioned) = (Some(Who::Kin(head)), Some(Who::Kin(head)));
        }
    }
}
