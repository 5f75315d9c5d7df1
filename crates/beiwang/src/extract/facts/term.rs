//! Predicates with no object: terms (头痛, 怀孕) and the state of what someone owns (手机丢了).

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use crate::lexicon::Word;
use crate::lexicon::slot::Object;
use crate::parse::grammar::{Role, SlotId};

impl<'p> Reader<'p> {
    /// The term that `head` ends in: its last word, or an ending such as 炎.
    pub(super) fn term_of(&self, head: &Run) -> Option<&'p Word> {
        let last = self.parsed.tokens.get(head.clone().last()?)?;
        let mut ending = self.parsed.hits.within(self.chars(head)).iter().filter(|hit| hit.end == last.end);
        let fits = |hit: &&crate::lexicon::Hit| hit.start <= last.start || hit.word.len > 1 || !hit.word.whole;
        ending.find(|hit| fits(hit) && !self.grammar.sense(hit.word).terms.is_empty()).map(|hit| hit.word)
    }

    pub(super) fn term_slots(&self, head: &Run) -> impl Iterator<Item = SlotId> + use<'p> {
        let grammar = self.grammar;
        self.term_of(head).into_iter().flat_map(move |word| grammar.sense(word).terms.iter().copied())
    }

    pub(super) fn term(&mut self, at: usize, frame: &mut Frame) -> Option<usize> {
        let id = self.term_slots(&(at..at + 1)).find(|&slot| self.slot(slot).is_stated_alone())?;
        let spec = &self.slot(id).spec;
        let next = self.role(at + 1);
        let start = self.parsed.tokens[at].start;
        let opens_with_a_verb =
            self.parsed.hits.exact(start, start + 1).is_some_and(|word| word.is(self.grammar.classes.separable));
        // 感冒药 and 健身房 are things, and 吃素三鲜 is no diet.
        if next == Role::Noun
            && !self.is(at + 1, self.grammar.classes.complement)
            && self.len(at + 1) <= 2
            && self.len(at) <= 3
            && (frame.subject.is_none() || opens_with_a_verb)
        {
            return None;
        }
        if next == Role::Noun && self.folded(at + 1) == "前" {
            return None;
        }
        let aspect = self.skip(at + 1, |role| role == Role::Aspect);
        let mut own = frame.clone();
        let end = self.trailing_values(aspect, &mut own.values);
        if let Some(end) = self.recovery(id, at..at + 1, end, frame) {
            return Some(end);
        }
        let befalls = self.slot(id).takes(Object::Owner);
        let personal = frame.subject.is_some() || self.carried.is_some();
        let recurs = next.is_verbal()
            && (self.role(at + 2) == Role::Aspect
                || self.verb_slot(at + 1).is_some_and(|verb| {
                    self.slot(id).after.contains(&verb) && self.slot(verb).spec.sensitive.is_some()
                }));
        // 失眠很严重, 痛风又犯了
        let comment = self.skip(at + 1, Role::is_adverbial);
        let is_graded = spec.sensitive.is_some()
            && comment > at + 1
            && (self.is(comment, self.grammar.classes.flaw)
                || self.role(comment).is_verbal()
                    && self.role(comment + 1) == Role::Aspect
                    && self.verb_slot(comment).is_some_and(|verb| self.slot(id).after.contains(&verb)));
        let happens = is_graded
            || aspect > at + 1
            || recurs && spec.sensitive.is_some()
            || end > aspect
            || self.is(end, self.grammar.classes.setting)
            || frame.negators > 0
            || frame.stance.habit.is_some()
            || self.role_before(at) == Role::Adverb;
        let alone = (frame.topic.is_empty() || spec.sensitive.is_some() && frame.topic.len() == 1 && next.is_final())
            && !self.holds(self.run.start..at, |role| role.is_verbal() || role == Role::Negator)
            && !matches!(
                next,
                Role::Can | Role::Copula | Role::Want | Role::Verb | Role::UnlistedVerb | Role::Noun | Role::Adverb
            );
        let merely_possible = frame.stance.modal.is_some() && !self.wishes(frame) && frame.negators == 0 && !personal;
        let of_a_thing =
            !frame.topic.is_empty() && !befalls && !personal && !self.is_owned(frame) && spec.sensitive.is_none();
        // In 请了律师 the lawyer is somebody else.
        let is_an_object = spec.say.is_some()
            && (self.role_before(at).is_verbal()
                || self.role_before(at) == Role::De
                    && (frame.subject.is_none() || self.role_before(at - 1).is_person())
                || matches!(self.role_before(at), Role::Aspect | Role::Determiner)
                    && self.holds(self.run.start..at, Role::is_verbal));
        let is_purpose = frame.serial && !spec.stative && !happens;
        if (personal || happens || alone || self.wishes(frame) || befalls)
            && !merely_possible
            && !of_a_thing
            && !is_purpose
            && !is_an_object
            && frame.marker != Marker::Disposal
            && let Some(mut draft) = self.draft(&own, id, at + 1..aspect, end, "clause.term")
        {
            draft.object = Phrase::bare(at..at + 1);
            if befalls && !frame.topic.is_empty() {
                draft.object.head.start = if frame.topic.end == at {
                    self.topic_phrases(&frame.topic).last().map_or(at, |owner| owner.head.start)
                } else {
                    at
                };
                draft.object.words = draft.object.head.clone();
            }
            if !frame.topic.is_empty() && (befalls || self.is_owned(frame)) {
                draft.shape = Shape::Owned(self.after_determiners(frame.topic.start)..aspect);
            }
            if befalls && frame.topic.is_empty() && !personal {
                draft.shape = Shape::Reported(frame.start..aspect);
            }
            if !(befalls && self.len(at) == 1 && frame.topic.is_empty()) {
                self.keep(draft);
            }
        }
        // A list shares its subject and its negation: 没有发烧和咳嗽.
        let listed = end + usize::from(self.role(end) == Role::Coordinator);
        if self.is(end, self.grammar.classes.vague) {
            return Some(end + 1);
        }
        if self.role(listed) == Role::Term
            && (listed > end || frame.negators == 0 || self.role_before(at) == Role::Negator && self.len(at - 1) > 1)
        {
            return self.term(listed, frame).or(Some(end));
        }
        Some(end)
    }

    /// Reads the words from `from` on as the end of the `complaint`, if they are: 咳嗽好了, 鼻炎已经治好了.
    pub(super) fn recovery(&mut self, id: SlotId, complaint: Run, from: usize, frame: &Frame) -> Option<usize> {
        self.slot(id).spec.sensitive?;
        let start = self.skip(from, Role::is_adverbial);
        let is_over = |at: &usize| {
            self.is(*at, self.grammar.classes.recovered)
                && (self.role(at + 1) == Role::Aspect || self.role(at + 1).is_final())
        };
        // One character may say how or when: 治, 早.
        let has_a_lead = matches!(self.role(start), Role::UnlistedVerb | Role::Adjective) && self.len(start) == 1;
        let outcome = (start..=start + usize::from(has_a_lead)).find(is_over)?;
        let end = self.skip(outcome + 1, |role| role == Role::Aspect);
        let at = complaint.start;
        if let Some(draft) = self.draft(frame, id, at..at, end, "clause.recovery").filter(|_| frame.negators == 0) {
            self.keep(Draft { negated: true, shape: Shape::Said(at..end), object: Phrase::bare(complaint), ..draft });
        }
        Some(end)
    }

    /// Whether the topic is something of the subject's: 我的手机, or a bare 快递.
    pub(super) fn is_owned(&self, frame: &Frame) -> bool {
        let Some(last) = frame.topic.clone().last().filter(|_| frame.marker == Marker::None) else { return false };
        let pointed_at = self.role(frame.topic.start) == Role::Determiner;
        match &frame.subject {
            Some(_) => {
                !frame.serial
                    && (frame.topic.start == frame.after_subject || frame.values.contains(&frame.after_subject))
                    && !pointed_at
            }
            None => !pointed_at && self.is(last, self.grammar.classes.belonging) || self.is_device(last),
        }
    }

    pub(super) fn is_device(&self, at: usize) -> bool {
        self.term_slots(&(at..at + 1)).any(|slot| self.slot(slot).spec.placed)
    }

    /// Whether the word at `at` names the kind of thing that people own or order, if only by its ending.
    pub(super) fn belongs(&self, at: usize) -> bool {
        let (token, class) = (&self.parsed.tokens[at], self.grammar.classes.belonging);
        let ending = self
            .parsed
            .hits
            .within(token.range())
            .iter()
            .any(|hit| hit.end == token.end && hit.word.is(class) && (hit.word.whole || hit.start > token.start));
        token.is(class) && token.word.is_some_and(|word| word.whole)
            || self.role(at) == Role::Noun && ending
            || self.is_device(at)
            || self.role(at) == Role::Attribute && !self.is_requirement(at)
            || self.term_slots(&(at..at + 1)).any(|slot| self.slot(slot).spec.asked)
    }

    /// 我手机丢了, 快递还没到.
    pub(super) fn state(&mut self, verb: Run, end: usize, frame: &Frame) {
        let changed = frame.negators > 0 || self.holds(verb.clone(), |role| role == Role::Aspect);
        if changed && self.is_owned(frame) {
            self.keep_state(verb, end, frame);
        }
    }

    /// 我英语不太好, 我儿子很内向. How the speaker feels at the moment is not kept.
    pub(super) fn quality(&mut self, at: usize, frame: &Frame) -> Option<usize> {
        let end = self.skip(at + 1, |role| role == Role::Aspect);
        let graded = frame.negators > 0 || self.role_before(at) == Role::Adverb;
        if self.role(end) == Role::De || self.role(end) == Role::Noun && frame.negators == 0 {
            return None;
        }
        // 电视声音小一点
        let adjusts = matches!(self.folded(end), "一点" | "一点儿" | "点" | "点儿" | "些" | "一些")
            && self.role(end + 1).is_final();
        let setting =
            frame.topic.clone().last().and_then(|last| {
                self.term_slots(&(last..last + 1)).find(|&slot| self.slot(slot).takes(Object::Target))
            });
        if let (Some(id), Some(object)) = (setting.filter(|_| adjusts), self.topic_phrases(&frame.topic).pop()) {
            if let Some(draft) = self.draft(frame, id, at..at, end + 1, "clause.change") {
                self.keep(Draft { shape: Shape::Changed(at..end + 1), object, ..draft });
            }
            return Some(end + 1);
        }
        if !graded && !self.role(end).is_final() {
            return None;
        }
        let of_another = frame.topic.is_empty()
            && matches!(frame.subject, Some(Who::Kin(_)))
            && graded
            && frame.after_subject > frame.start + 1;
        if of_another || self.is_owned(frame) && (graded || frame.subject.is_some()) {
            self.keep_state(at..end, end, frame);
        } else if self.seeking && frame.subject.is_none() && self.wishes(frame) && !frame.topic.is_empty() {
            self.requirements(frame.topic.start..end);
        }
        Some(end)
    }

    fn keep_state(&mut self, verb: Run, end: usize, frame: &Frame) {
        let object = self.topic_phrases(&frame.topic).pop().unwrap_or_else(|| Phrase::bare(verb.clone()));
        let shape = if frame.topic.is_empty() {
            Shape::Said(frame.after_subject..end)
        } else {
            Shape::Owned(frame.topic.start..end)
        };
        if let Some(draft) =
            self.draft(frame, self.grammar.builtin.state, verb, end, "clause.state").filter(|_| !self.is_vague(&object))
        {
            self.keep(Draft { shape, object, ..draft });
        }
    }
}
