//! Clauses with 是: what someone is, a corrected value, or a property that no pack lists.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use crate::parse::grammar::Role;

impl Reader<'_> {
    pub(super) fn copula(&mut self, at: usize, frame: &mut Frame) -> Option<usize> {
        let start = self.next(at);
        if let Some(end) = self.dated_attribute(at, frame) {
            return Some(end);
        }
        let after_value = self.skip(start, Role::is_value);
        let stresses = match self.role(after_value) {
            Role::Negator
            | Role::Want
            | Role::Can
            | Role::At
            | Role::About
            | Role::Habit
            | Role::Adverb
            | Role::Benefit
            | Role::Connective
            | Role::Passive => true,
            // 是我老公有鼻炎
            Role::Speaker | Role::Kin => {
                let predicate = self.role(self.skip(after_value, Role::is_person));
                matches!(predicate, Role::Want | Role::Negator | Role::At)
                    || matches!(predicate, Role::Verb | Role::Term)
                        && !self.holds(after_value..self.run.end, |role| role == Role::De)
            }
            // 主要是咳嗽
            Role::Term => {
                frame.subject.is_none()
                    && self.role_before(at) == Role::Adverb
                    && self
                        .term_slots(&(after_value..after_value + 1))
                        .any(|slot| self.slot(slot).spec.sensitive.is_some())
            }
            Role::Verb => self.role(after_value + 1) != Role::Noun || self.len(after_value) == 1,
            _ => false,
        };
        if stresses && (frame.topic.is_empty() || frame.marker == Marker::Fronted || self.role(start).is_person()) {
            return None;
        }
        if frame.subject.is_none() && frame.topic.is_empty() && self.names_the_doer(start) {
            return Some(self.run.end);
        }
        if at == self.run.start
            && after_value > start
            && let Some(end) = self.true_value(start..after_value)
        {
            return Some(end);
        }
        let names_a_value = after_value > start || self.role(start) == Role::Place || self.is_number(start);
        let value_end = after_value.max(start + 1);
        if names_a_value
            && frame.topic.is_empty()
            && (self.role(value_end).is_final() || matches!(self.role(value_end), Role::Copula | Role::Negator))
        {
            let corrects = frame.negators == 0 && (self.correcting || self.denial_follows(value_end));
            self.correcting = frame.negators > 0;
            if let Some(draft) = self
                .draft(frame, self.grammar.builtin.modify, at..at, value_end, "clause.correction")
                .filter(|_| corrects)
            {
                self.keep(Draft { shape: Shape::Changed(start..value_end), object: Phrase::bare(at..at), ..draft });
            }
            return Some(value_end);
        }
        if let Some((id, verb)) = self.denied_verb.take().filter(|_| frame.topic.is_empty() && frame.negators == 0) {
            let (objects, end) = self.phrases(start);
            if !objects.is_empty() {
                frame.serial = false;
                self.with_objects(id, verb, objects, end, frame);
            }
            return Some(end);
        }
        // 患者是我父亲 only says whom the rest is about.
        if matches!(frame.subject, Some(Who::Kin(_)))
            && self.role(start) == Role::Speaker
            && frame.negators == 0
            && let (who @ Who::Kin(_), end) = self.whole_person(start)
        {
            self.carried = Some(who);
            return Some(end);
        }
        // 社保我是在老家交的 does not say what the speaker is.
        if frame.marker == Marker::Fronted && self.role_before(self.run.end) == Role::De {
            return Some(self.run.end);
        }
        if frame.topic.is_empty() || frame.marker == Marker::Fronted {
            frame.serial = false;
            return self.verb(at, self.grammar.builtin.be, frame);
        }
        Some(self.property(at, frame))
    }

    /// Whether the person at `at`, after 是, is the one who did what follows: 上次是护士记错了.
    fn names_the_doer(&self, at: usize) -> bool {
        let is_a_person = match self.role(at) {
            Role::Term => self.grammar.names_a_kind_of_person(&self.parsed.tokens[at]),
            role => role == Role::Kin,
        };
        is_a_person
            && (self.role(at + 1).is_verbal()
                || matches!(self.role(at + 1), Role::Disposal | Role::Benefit)
                || self.is(at + 1, self.grammar.classes.slip))
    }

    /// 押金不是两千，是两千六: the denied property gets its true value.
    fn true_value(&mut self, value: Run) -> Option<usize> {
        let is_denied = |last: &&Draft| last.negated && matches!(last.shape, Shape::Attribute(_));
        let denied = self.drafts.last().filter(is_denied).filter(|_| self.drafted_in == Some(self.sentence))?.clone();
        self.drafts.pop();
        let (stance, tokens) = (Default::default(), denied.tokens.start..value.end);
        self.keep(Draft { negated: false, object: Phrase::bare(value.clone()), stance, tokens, ..denied });
        Some(value.end)
    }

    /// 是周四，不是周二.
    fn denial_follows(&self, at: usize) -> bool {
        let rest =
            self.parsed.roles[at..].iter().filter(|role| !matches!(role, Role::Mark | Role::Space | Role::Particle));
        rest.take(2).eq(&[Role::Negator, Role::Copula])
    }

    /// An attribute that no pack lists: 李四的合同编号为HT2024-087, 房产证名字是我的.
    fn property(&mut self, at: usize, frame: &Frame) -> usize {
        let start = self.next(at);
        let end = self.name(start).map_or_else(|| self.skip(start, Role::is_value), |phrase| phrase.words.end);
        let end = if self.role(start) == Role::Speaker {
            self.skip(start, |role| !role.is_final() && role != Role::Mask)
        } else {
            end
        };
        let topic = self.after_determiners(frame.topic.start).min(frame.topic.end)..frame.topic.end;
        let names_nothing = self.topic_phrases(&frame.topic).iter().all(|phrase| self.is_vague(phrase));
        if end == start || topic.is_empty() || self.role(end) == Role::Mask {
            return end.max(at + 1);
        }
        let is_reference = matches!(self.parsed.tokens[start].kind(), Some(crate::EntityKind::Id));
        let arranged = self.is(topic.end - 1, self.grammar.classes.detail) && self.role(start).is_value();
        let state = self.grammar.builtin.state;
        if self.role(start) == Role::Speaker && !names_nothing && self.folded(end - 1) == "的" {
            if let Some(draft) = self.draft(frame, state, at..at + 1, end, "clause.ownership") {
                self.keep(Draft { shape: Shape::Owned(topic.start..end), object: Phrase::bare(topic), ..draft });
            }
        } else if self.seeking && frame.subject.is_none() {
            self.requirements(frame.topic.start..end);
        } else if !names_nothing
            && self.role_before(topic.end) != Role::De
            && (self.is_owned(frame) || is_reference || arranged)
            && let Some(draft) = self.draft(frame, state, at..at, end, "clause.property")
        {
            let object = Phrase::bare(self.after_determiners(start).min(end - 1)..end);
            self.keep(Draft { shape: Shape::Attribute(topic), object, ..draft });
        }
        end
    }
}
