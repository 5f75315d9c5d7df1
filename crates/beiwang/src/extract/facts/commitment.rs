//! Whether a subject is committed to a predicate, and so whether it becomes a draft.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::Frame;
use crate::lexicon::slot::Object;
use crate::parse::grammar::{Role, SlotId};

impl<'p> Reader<'p> {
    pub(super) fn wishes(&self, frame: &Frame) -> bool {
        frame.stance.requested || frame.stance.modal.is_some_and(|at| self.role_anywhere(at) == Role::Want)
    }

    /// Whether anything shows that the predicate is meant of its subject, here and now.
    pub(super) fn committed(&self, id: SlotId, verb: &Run, frame: &Frame) -> bool {
        let spec = &self.slot(id).spec;
        let named = frame.subject.is_some() || self.carried.is_some();
        let merely_possible = frame.stance.modal.is_some() && !self.wishes(frame) && frame.negators == 0;
        let has_aspect = self.holds(verb.clone(), |role| role == Role::Aspect);
        if frame.serial {
            // A bare second verb gives the purpose of the first (找酒店住), unless it is plainly a new one.
            return spec.stative
                && (!spec.needs_subject || self.role(verb.end) == Role::Kin && self.role(verb.end + 1).is_final())
                || has_aspect
                || spec.task && verb.end < self.run.end && self.len(verb.start) > 1
                || spec.placed
                || (spec.seeks || spec.sensitive.is_some()) && !self.role(verb.end).is_final();
        }
        if merely_possible {
            // 灯可以关了
            return spec.placed && has_aspect
                || frame.subject.is_some() && self.folded(frame.stance.modal.unwrap_or_default()) != "应该";
        }
        if spec.needs_subject {
            return named
                || (frame.stance.habit.is_some() || self.aspires(id, verb, frame)) && frame.negators == 0
                || self.is_plainly_personal(id, verb, frame);
        }
        named
            || self.contrasts(id)
            || frame.stance.stressed
            || self.is_owned(frame)
            || spec.task
            || spec.stative
            || spec.impersonal
            || has_aspect
            || self.wishes(frame)
            || frame.negators > 0
            || frame.stance.habit.is_some()
            || !frame.values.is_empty()
    }

    /// Whether the sentence has just used this verb of something else: 不是去桂林，是去贵阳.
    pub(super) fn contrasts(&self, id: SlotId) -> bool {
        self.drafted_in == Some(self.sentence) && self.drafts.last().is_some_and(|last| last.slot == id)
    }

    /// 想当兽医
    fn aspires(&self, id: SlotId, verb: &Run, frame: &Frame) -> bool {
        id == self.grammar.builtin.be
            && self.role(verb.start) == Role::Verb
            && frame.stance.modal.is_some()
            && self.wishes(frame)
    }

    /// 有, 是 and 会 are said of anything, but only people 擅长设计, 会Python, 没有经验 or 有个女儿.
    fn is_plainly_personal(&self, id: SlotId, verb: &Run, frame: &Frame) -> bool {
        let builtin = &self.grammar.builtin;
        let last = self.phrase(verb.end).and_then(|object| object.head.last());
        let opens = frame.topic.is_empty() && verb.start == self.skip(self.run.start, |role| role == Role::Adverb);
        opens
            && id != builtin.be
            && last.is_some_and(|last| match id == builtin.have {
                true => {
                    self.role(last) == Role::Kin
                        || frame.negated() && self.is_concrete(last) && self.len(verb.start) > 1
                }
                false => self.is_concrete(last),
            })
    }

    /// 明白了 is a lesson learnt only if what is understood is something taught.
    pub(super) fn is_idle_remark(&self, id: SlotId, object: &Phrase, frame: &Frame) -> bool {
        self.slot(id).denied.is_some()
            && frame.negators == 0
            && !object.words.clone().any(|at| self.term_slots(&(at..at + 1)).any(|slot| slot == id))
    }

    /// The slot that takes over from a general verb when its object is a term: 有 and 高血压.
    /// Of several, that of the later pack wins.
    pub(super) fn handed_over(&self, id: SlotId, object: &Phrase) -> SlotId {
        self.term_slots(&object.head).filter(|&slot| self.slot(slot).after.contains(&id)).last().unwrap_or(id)
    }

    /// A draft of the frame's predicate, unless the frame rules a fact out.
    pub(super) fn draft(&self, frame: &Frame, slot: SlotId, verb: Run, end: usize, rule: &'p str) -> Option<Draft<'p>> {
        let subject = self.subject(frame, slot);
        let done =
            self.holds(verb.clone(), |role| role == Role::Aspect) && !verb.clone().any(|at| self.folded(at) == "着");
        // Two negators hedge (不是不喜欢), and how things used to be is not how they are.
        if subject == Who::Nobody || frame.negators > 1 || frame.former && !done {
            return None;
        }
        Some(Draft {
            slot,
            subject,
            stance: frame.stance.clone(),
            negated: frame.negated(),
            shape: Shape::Verbal,
            verb,
            object: Phrase::default(),
            attribute: None,
            item: None,
            values: frame.values.clone(),
            follows_speaker: self.spoke_in == Some(self.sentence),
            tokens: frame.start..end,
            rule,
        })
    }

    pub(super) fn keep(&mut self, draft: Draft<'p>) {
        let done = self.holds(draft.verb.clone(), |role| role == Role::Aspect) && !draft.stance.requested;
        self.seeking |= self.slot(draft.slot).spec.seeks && !draft.negated && !done;
        self.drafted_in = Some(self.sentence);
        self.drafts.push(draft);
    }

    pub(super) fn keep_verbal(&mut self, mut draft: Draft<'p>) {
        if let Some(denied) = self.slot(draft.slot).denied.filter(|_| draft.negated) {
            (draft.slot, draft.negated, draft.stance.negator, draft.stance.modal) = (denied, false, None, None);
            draft.verb.end = draft.verb.start;
            if let Shape::About = draft.shape {
                draft.shape = Shape::Verbal;
            }
        }
        // 不喜欢这首歌 is no dislike of songs.
        let before = draft.object.words.start.wrapping_sub(1);
        let is_general = draft.negated || self.slot(draft.slot).takes(Object::Activity);
        if is_general && draft.object.words.len() == 1 && self.is_pointer(before) {
            draft.object.words.start = before;
        }
        self.keep(draft);
    }
}
