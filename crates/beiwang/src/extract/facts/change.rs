//! A new value for something: 把空调调到26度, 修改收货地址, 面试改到周二.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape};
use super::frame::Frame;
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
    /// Whether the word at `at` is one that a new value follows: 改成, 调到.
    pub(super) fn leads_to_a_value(&self, at: usize) -> bool {
        self.folded(at).ends_with(['到', '成', '为', '至'])
    }

    pub(super) fn change(&mut self, id: SlotId, mut verb: Run, frame: &mut Frame) -> usize {
        let leads_to_value = |run: &Run| self.leads_to_a_value(run.end - 1);
        let mut things = self.topic_phrases(&frame.topic);
        // 给我的会议设置提醒 sets a reminder, and not the meeting.
        let is_for = self.folded(frame.start) == "给" && self.role(frame.start + 2) == Role::De;
        if is_for && !leads_to_value(&verb) && !frame.topic.clone().any(|at| self.is_device(at)) {
            things.clear();
        }
        let mut start = verb.end;
        if things.is_empty() && !leads_to_value(&verb) {
            let joint = (start..self.run.end).find(|&at| self.len(at) == 1 && leads_to_value(&(at..at + 1)));
            (things, start) = match joint {
                Some(joint) => (self.topic_phrases(&(start..joint)), joint + 1),
                None => self.phrases(start),
            };
        }
        let mut end = self.phrase(start).map_or(start, |phrase| phrase.words.end);
        // 改成线上
        end +=
            usize::from(end > start && self.is(end, self.grammar.classes.complement) && self.role(end + 1).is_final());
        end = self.trailing_values(end, &mut Default::default());
        end = self.skip(end, |role| matches!(role, Role::Amount | Role::Time));
        if end == start && (self.role(start), self.role(start + 1)) == (Role::Speaker, Role::De) {
            end += 2;
        }
        if end == start && leads_to_value(&verb) && self.role(self.skip(start, Role::is_adverbial)) == Role::Adjective {
            // 调到最亮
            end = self.skip(start, Role::is_adverbial) + 1;
        }
        let target = self.skip(start, |role| role == Role::Space).min(end)..end;
        if things.is_empty() && self.slot(id).spec.placed {
            things.extend(self.theme.clone());
        }
        // 改时间 names no new value.
        let names_a_detail = target.len() == 1 && self.is(target.start, self.grammar.classes.detail);
        let target = if names_a_detail { end..end } else { target };
        if self.is_passage(&frame.topic) || things.iter().any(|thing| self.is_passage(&thing.words)) {
            return end.max(verb.end);
        }
        things.retain(|thing| !self.is_vague(thing) || self.is(thing.head.start, self.grammar.classes.detail));
        if things.is_empty()
            && (!target.is_empty()
                && !frame.serial
                && (leads_to_value(&verb) || self.holds(target.clone(), Role::is_value)))
        {
            things.push(Phrase::bare(verb.start..verb.start));
        }
        if self.holds(target.clone(), |role| role == Role::Mask) || self.role(end) == Role::Mask {
            return end + 1;
        }
        if target.is_empty() {
            verb.end = verb.start + 1 + usize::from(verb.len() > 1 && self.role(verb.start + 1) == Role::Aspect);
        }
        for thing in things {
            let is_moved = self.slot(id).spec.placed
                && self.folded(verb.start).starts_with('调')
                && self.role(target.start) == Role::Time
                && !thing.head.clone().any(|at| self.is_device(at));
            let slot = if is_moved { self.grammar.builtin.modify } else { self.handed_over(id, &thing) };
            if let Some(draft) = self.draft(frame, slot, verb.clone(), end, "clause.change") {
                self.keep(Draft { shape: Shape::Changed(target.clone()), object: thing, ..draft });
            }
        }
        end.max(verb.end)
    }
}
