//! A verb whose object stood before it, or that needs none.

use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use super::{BARE_VERB, Reader};
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
    pub(super) fn without_object(&mut self, id: SlotId, verb: Run, end: usize, frame: &Frame) {
        let slot = self.slot(id);
        if self.withdraws(id, &verb, frame) {
            self.drafts.pop();
            return;
        }
        if slot.takes(Object::Place) && frame.stance.place.len() > 1 {
            let place = frame.stance.place.start + 1..frame.stance.place.end;
            if let Some(draft) = self.draft(frame, id, verb, end, "clause.location") {
                self.keep(Draft { shape: Shape::Located, object: Phrase::bare(place), ..draft });
            }
            return;
        }
        // 服务器挂了 books nothing, and 空调别开太低 does not forbid the air conditioner.
        let is_unmarked = frame.marker == Marker::None && !self.wishes(frame) && frame.negators == 0;
        let lacks_its_object = self.is(verb.start, self.grammar.classes.needs_object)
            && (is_unmarked || self.is(verb.start, self.grammar.classes.needs_its_kind));
        let is_qualified = frame.negators > 0 && self.role(self.skip(end, Role::is_adverbial)) == Role::Adjective;
        let lacks_its_matter = slot.takes(Object::Clause)
            && frame.marker == Marker::None
            && frame.negators == 0
            && !frame.topic.is_empty()
            && !self.belongs(frame.topic.end - 1);
        if lacks_its_object || lacks_its_matter || is_qualified || frame.marker == Marker::Disposal && slot.spec.stative
        {
            return;
        }
        let mut topics = self.topic_phrases(&frame.topic);
        if slot.spec.task && frame.topic.is_empty() && !frame.serial && self.role(end).is_final() && end == verb.end {
            topics.extend(self.theme.clone());
        }
        // 虚拟语气听了三遍还是没懂
        if topics.is_empty() && slot.denied.is_some() && frame.negated() {
            let is_taught = |at: &usize| self.term_slots(&(*at..at + 1)).any(|slot| slot == id);
            topics.extend((self.run.start..frame.start).rfind(is_taught).map(|at| Phrase::bare(at..at + 1)));
        }
        if topics.is_empty() {
            self.alone(id, verb, end, frame);
        } else {
            self.with_topics(id, verb, &topics, end, frame);
        }
    }

    /// Whether a bare denial takes back what the sentence has just asked for or planned: 明天去上海，算了不去了.
    fn withdraws(&self, id: SlotId, verb: &Run, frame: &Frame) -> bool {
        let is_bare = frame.negated()
            && frame.topic.is_empty()
            && frame.values.is_empty()
            && self.folded(verb.end - 1) == "了"
            && self.role(verb.end).is_final();
        let is_meant = |last: &Draft| {
            let is_planned = !last.negated && !self.holds(last.verb.clone(), |role| role == Role::Aspect);
            is_planned
                && !self.slot(last.slot).spec.stative
                && (last.slot == id || self.role(verb.start) == Role::Negator && self.slot(last.slot).spec.task)
        };
        is_bare && self.drafted_in == Some(self.sentence) && self.drafts.last().is_some_and(is_meant)
    }

    /// 咖啡我不喝了, 把灯关了, 对花生过敏.
    fn with_topics(&mut self, id: SlotId, verb: Run, topics: &[Phrase], end: usize, frame: &Frame) {
        let marked = frame.marker != Marker::None || frame.passive;
        for object in topics {
            let slot = self.handed_over(id, object);
            let spec = &self.slot(slot).spec;
            let is_object = marked
                || spec.task && self.is_acted_upon(object, slot, &verb, frame)
                || self.contrasts(id)
                || frame.negators > 0 && (frame.subject.is_some() || !spec.needs_subject)
                || spec.object == Object::Activity && self.spoke_in == Some(self.sentence)
                || spec.stative && frame.subject.is_some() && spec.object != Object::Place;
            // 快递还没到
            let is_on_its_way = spec.object == Object::Destination && !marked && self.belongs(object.words.end - 1);
            if !is_object || is_on_its_way || id == self.grammar.builtin.unlisted && !marked {
                return self.state(verb, end, frame);
            }
            if self.is_vague(object)
                || self.is_idle_remark(slot, object, frame)
                || !marked && !self.committed(slot, &verb, frame)
            {
                continue;
            }
            let Some(mut draft) = self.draft(frame, slot, verb.clone(), end, "clause.topic") else { continue };
            // 英语考了92分
            let gives_a_result =
                self.holds(verb.clone(), |role| role == Role::Aspect) && self.role_before(end) == Role::Amount;
            let is_possessed = self.role_before(frame.topic.start) == Role::De && topics.len() == 1;
            if frame.passive {
                draft.shape = Shape::Owned(frame.topic.start..end);
            } else if verb.len() > 1 && matches!(self.role_before(verb.end), Role::At | Role::Benefit) {
                // 把会面安排在十点 keeps its order, and 加在那 leads nowhere.
                if end == verb.end {
                    continue;
                }
                let marker = (frame.start..object.words.start).rfind(|&at| self.role(at) == Role::Disposal);
                let leads = frame.stance.negator.into_iter().chain(marker);
                draft.shape = Shape::Said(leads.fold(object.words.start, usize::min)..end);
            } else if is_possessed
                && !marked
                && frame.negators > 0
                && frame.stance.modal.is_none()
                && spec.change == Change::States
                && !spec.stative
                && self.slot(slot).denied.is_none()
            {
                // Whether 我的快递 does the moving or has it done, the user's own order is right.
                draft.shape = Shape::Owned(frame.topic.start..end);
            } else if gives_a_result && !marked && !self.wishes(frame) && frame.negators == 0 {
                draft.shape = Shape::Said(object.words.start..end);
            } else if frame.marker == Marker::About || self.slot(id).takes(Object::About) {
                draft.shape = Shape::About;
            }
            self.keep_verbal(Draft { object: object.clone(), ..draft });
        }
    }

    /// A noun before a verb of doing is its object (机票订好了) only if something says so, and not in 有奖转发.
    fn is_acted_upon(&self, topic: &Phrase, id: SlotId, verb: &Run, frame: &Frame) -> bool {
        let spec = &self.slot(id).spec;
        let last = topic.words.end - 1;
        let is_known = self.belongs(last) || self.term_slots(&topic.head).next().is_some();
        let is_done = self.holds(verb.clone(), |role| role == Role::Aspect) || !frame.values.is_empty();
        let is_meant = frame.subject.is_some()
            || frame.negators > 0
            || self.wishes(frame) && frame.stance.modal.is_none_or(|modal| modal > last);
        is_known
            || spec.placed
            || spec.counted
            || spec.critical
            || spec.change != Change::States
            || is_meant
            || is_done && self.is_concrete(last)
    }

    /// 我要退货, 我被辞退了, 花了三千.
    fn alone(&mut self, id: SlotId, verb: Run, end: usize, frame: &Frame) {
        let spec = &self.slot(id).spec;
        let acted_on = frame.affects_speaker
            || frame.passive && (frame.subject.is_some() || self.holds(verb.clone(), |role| role == Role::Aspect));
        // 多写两百字 is work on the text at hand, and 用了两天 only dates 就坏了.
        let is_work = frame.subject.is_none()
            && self.role_before(end) == Role::Amount
            && self.ends_in(end - 1, self.grammar.classes.passage);
        let has_amount = self.holds(verb.end..end, |role| role == Role::Amount)
            && !(spec.stative || spec.seeks || self.folded(end) == "就");
        // 把重复的|去掉 has an object, though none that we can name.
        if frame.marker == Marker::Disposal && self.role_before(verb.start) == Role::De {
            return;
        }
        let intended = id == self.grammar.builtin.unlisted
            && frame.subject.is_some()
            && (frame.stance.modal.is_some_and(|at| self.role(at) == Role::Want)
                || frame.negators > 0 && frame.stance.modal.is_none()
                || frame.stance.habit.is_some_and(|at| self.is(at, self.grammar.classes.usual)))
            && self.role(end).is_final()
            && !self.is(verb.start, self.grammar.classes.vague);
        let complete = (intended || matches!(spec.object, Object::Optional | Object::About))
            && self.len(verb.start) > 1
            && frame.marker != Marker::About
            && (self.role(end).is_final() || self.role(end) == Role::Aspect || self.wishes(frame));
        let stands = !is_work && (has_amount || !frame.serial && (acted_on || complete));
        // 不买了 and 关了吧 speak of whatever the conversation has in mind.
        let is_short = self.skip(end, |role| role == Role::Aspect) >= self.run.end || self.role(end).is_final();
        let is_bare = (spec.task || spec.object == Object::Destination)
            && is_short
            && !frame.serial
            && frame.values.is_empty()
            && !acted_on
            && (spec.placed || frame.negated() && self.folded(end - 1) == "了");
        if !stands && is_bare && self.drafts.is_empty() {
            let draft = self.draft(frame, id, verb, end, BARE_VERB);
            return self.drafts.extend(draft.filter(|draft| draft.subject == Who::Speaker));
        }
        if !stands || !self.committed(id, &verb, frame) {
            return self.lend_values(verb.end..end);
        }
        if let Some(mut draft) = self.draft(frame, id, verb, end, "clause.verb") {
            if acted_on {
                let is_dated = |at: &usize| self.role(*at) == Role::Time || self.role(*at) == Role::Habit;
                draft.shape = Shape::Said((frame.after_subject..end).find(|at| !is_dated(at)).unwrap_or(end)..end);
            }
            self.keep(draft);
        }
    }
}
