//! Verbs that only the dictionary knows.

use super::Reader;
use super::frame::{Frame, Marker};
use crate::parse::grammar::Role;

impl Reader<'_> {
    /// A verb that no pack lists counts only with a subject or a wish of its own.
    pub(super) fn unlisted(&mut self, at: usize, frame: &mut Frame) -> Option<usize> {
        let announced =
            frame.negators > 0 || frame.passive || frame.affects_speaker || self.role(at + 1) == Role::Aspect;
        let has_subject = frame.subject.is_some() && !frame.serial;
        let ends_the_topic = self.role(at + 1).is_final()
            || self.role(at + 1).is_person()
            || self.is(at + 1, self.grammar.classes.complement) && !frame.topic.is_empty();
        let in_topic = frame.marker != Marker::None && !frame.affects_speaker && !ends_the_topic;
        let own = has_subject && frame.topic.is_empty() || self.wishes(frame) && !frame.serial;
        // 我去拿支笔 is over in a moment.
        let is_an_errand = frame.stance.habit.is_some_and(|at| self.role(at) == Role::Verb)
            && frame.values.is_empty()
            && !self.wishes(frame);
        let chars = &self.parsed.text.chars()[self.parsed.tokens[at].range()];
        if matches!(chars, [first, second] if first == second) {
            // 走走 and 转转 are pastimes of the moment.
            return Some(self.phrases(at + 1).1.max(at + 1));
        }
        if self.is(at, self.grammar.classes.vague)
            && frame.topic.is_empty()
            && frame.negators == 0
            && self.role(at + 1) != Role::Noun
        {
            return Some(self.with_complements(at, frame).end);
        }
        // 保存我的选择 is an order that we cannot read, and no noun phrase.
        let is_an_order = at == self.run.start
            && self.role(at + 1) == Role::Speaker
            && matches!(self.role(at + 2), Role::De | Role::Noun);
        if is_an_errand || is_an_order {
            return Some(self.run.end);
        }
        if !announced && (in_topic || !own) {
            return None;
        }
        let goes_on = self.spoke_in == Some(self.sentence) && !frame.serial && frame.topic.is_empty();
        if !has_subject && !goes_on && !self.wishes(frame) && !self.is_owned(frame) {
            return Some(self.with_complements(at, frame).end);
        }
        self.verb(at, self.grammar.builtin.unlisted, frame)
    }
}
