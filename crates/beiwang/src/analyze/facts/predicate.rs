//! Decides whether a word is a predicate, and whether its subject is committed to it.

use smallvec::SmallVec;

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use crate::EntityKind;
use crate::analysis::Change;
use crate::analyze::grammar::{Role, SlotId};
use crate::lexicon::slot::{FactSpec, Object};

/// Where a pack's rule matched, in tokens.
pub(super) struct RuleMatch<'p> {
    pub run: Run,
    object: Run,
    spec: &'p FactSpec,
    name: &'p str,
}

impl<'p> Reader<'p> {
    /// Reads the predicate that starts at `at`, if one does, and gives the position after it.
    pub(super) fn predicate(&mut self, at: usize, frame: &mut Frame) -> Option<usize> {
        match self.role(at) {
            Role::Attribute => self.attribute(at, frame),
            Role::At => self.route(at, frame),
            Role::Copula => self.copula(at, frame),
            Role::Term if !self.serves_as_noun(at, frame) => self.term(at, frame),
            Role::Verb if !self.serves_as_noun(at, frame) => self.verb(at, self.verb_slot(at)?, frame),
            Role::UnlistedVerb if !self.serves_as_noun(at, frame) => self.unlisted(at, frame),
            // 教语文 and 叫个车 hand nothing on to another person.
            Role::Causative
                if self.role(at + 1) == Role::Noun && self.slot(self.verb_slot(at)?).spec.needs_subject
                    || self.after_determiners(at + 1) > at + 1 =>
            {
                self.verb(at, self.verb_slot(at)?, frame)
            }
            Role::Adjective => self.quality(at, frame),
            Role::Want | Role::Can | Role::Negator if self.is_main_verb(at, frame) => {
                if self.role(at) == Role::Negator {
                    frame.negators += 1;
                    frame.stance.negator = Some(at);
                }
                self.verb(at, self.verb_slot(at)?, frame)
            }
            _ => None,
        }
    }

    /// 要, 会 and 没有 help another verb, or stand as one: 要买票, but 要标间.
    fn is_main_verb(&self, at: usize, frame: &Frame) -> bool {
        let next = self.skip(at + 1, |role| matches!(role, Role::Space | Role::Aspect));
        self.verb_slot(at).is_some()
            && match self.role(next) {
                Role::Noun | Role::Determiner | Role::Place | Role::Adjective | Role::Kin => true,
                Role::UnlistedVerb | Role::Person => {
                    self.role(next + 1) == Role::De && self.role(next + 2).is_final() && frame.subject.is_none()
                }
                Role::Attribute => !self.role(self.next(next)).is_value(),
                Role::Amount => !self.role(self.next(next)).is_verbal(),
                Role::Time => self.role(self.next(next)) == Role::De || self.role(self.next(next)) == Role::Noun,
                Role::Term => self.role(at) != Role::Want || next > at + 1,
                Role::End | Role::Particle => !frame.topic.is_empty(),
                _ => false,
            }
    }

    /// Whether the verb at `at` is part of a noun phrase: 买的衣服, 预约时间, 自动续费取消掉.
    pub(super) fn serves_as_noun(&self, at: usize, frame: &Frame) -> bool {
        let next = self.skip(at + 1, |role| role == Role::Aspect);
        if self.role(next) == Role::De {
            // 我用的是… and 选的理科 only stress their object.
            let rest = next + 1..self.run.end;
            let stresses = self.role(next + 1) == Role::Copula
                || !self.holds(rest, |role| !role.is_nominal() && !role.is_final() && role != Role::Space);
            return !stresses
                || self.role(at) == Role::Term && !(self.role(next + 1).is_final() && frame.subject.is_some())
                || frame.marker != Marker::None && !self.role(next + 1).is_final();
        }
        if self.role(at) == Role::UnlistedVerb
            && self.role(at.wrapping_sub(1)) == Role::De
            && self.role(at + 1) != Role::Aspect
        {
            return true;
        }
        let changes = |at| self.verb_slot(at).is_some_and(|slot| self.slot(slot).spec.change != Change::States);
        // A verb of one character amid pieces of a name is one more piece: 香江戴斯酒店.
        let is_piece =
            |at: usize| self.role(at) == Role::Noun && self.len(at) == 1 && self.is_vague(&Phrase::bare(at..at + 1));
        if self.len(at) == 1
            && self.role(at.wrapping_sub(1)).is_nominal()
            && !self.role(at - 1).is_person()
            && is_piece(at + 1)
            && self.role(at + 2) == Role::Noun
        {
            return true;
        }
        let opens = at == frame.start && frame.subject.is_none() && self.is(at, self.grammar.classes.belonging);
        let is_a_comment =
            |at| matches!(self.role(at), Role::Habit | Role::Adverb | Role::Negator | Role::Copula | Role::Passive);
        if opens && (is_a_comment(next) || self.role(next) == Role::Noun && is_a_comment(next + 1)) {
            return true;
        }
        // 对机器学习比较熟
        let is_an_attitude = |slot: SlotId| {
            self.slot(slot).spec.stative || self.slot(slot).spec.counted || self.slot(slot).denied.is_some()
        };
        if frame.marker == Marker::About
            && self.len(at) > 1
            && is_a_comment(next)
            && !self.verb_slot(at).is_some_and(is_an_attitude)
        {
            return true;
        }
        if self.len(at) < 2 || changes(at) && !(self.is(next, self.grammar.classes.detail) && changes(next + 1)) {
            return false;
        }
        let helpers = |role| {
            matches!(role, Role::Adverb | Role::Negator | Role::Benefit | Role::Speaker | Role::Want | Role::Passive)
        };
        let later = self.skip(next + usize::from(self.is(next, self.grammar.classes.detail)), helpers);
        if self.role(at) == Role::Term && frame.marker == Marker::None && self.role(next) != Role::Noun {
            let is_changed = frame.subject.is_none() && changes(later) && self.role(later + 1) != Role::Noun;
            let is_described = self
                .sense(next)
                .and_then(|sense| sense.attribute)
                .is_some_and(|slot| self.slot(slot).spec.expects == Some(EntityKind::Money));
            return next == at + 1 && (is_changed || is_described);
        }
        let names_property = later > next && self.is(next, self.grammar.classes.detail);
        let marked = frame.marker != Marker::None && frame.topic.is_empty();
        changes(later)
            || marked && !self.role(later).is_final() && !frame.affects_speaker
            || names_property && (self.role(later) == Role::Copula || self.role(later).is_value())
    }

    pub(super) fn after_predicate(&self, frame: &Frame, next: usize) -> Frame {
        let mut following = frame.following(next);
        // What one goes somewhere to do shares the wish and the denial: 不想去餐馆吃火锅.
        let is_the_purpose = self.verb_slot(next).is_some_and(|slot| self.slot(slot).takes(Object::Name));
        let goes = self.seeking && is_the_purpose && self.wishes(frame)
            || (self.drafts.last())
                .is_some_and(|last| last.tokens.end == next && self.slot(last.slot).takes(Object::Destination));
        // 结婚八年了有个儿子
        following.serial &= self.folded(next - 1) != "了" && self.folded(next) != "了";
        let has_object = !self.role(next + 1).is_final();
        if goes && has_object && self.role(next) == Role::Verb && frame.negators == 0 {
            following.stance.modal = frame.stance.modal;
            following.serial = false;
        }
        following
    }

    pub(super) fn wishes(&self, frame: &Frame) -> bool {
        frame.stance.requested || frame.stance.modal.is_some_and(|at| self.role_anywhere(at) == Role::Want)
    }

    /// The subject of a fact in `slot`: the one named, else the one carried over, else the speaker.
    pub(super) fn subject(&self, frame: &Frame, slot: SlotId) -> Who {
        let spec = &self.slot(slot).spec;
        match (&frame.subject, &self.carried) {
            (Some(Who::Nobody), _) | (None, _) if frame.stance.requested => Who::Speaker,
            (Some(who), _) => who.clone(),
            // After 我女儿发烧了, it is the speaker who 想挂号 and who has a budget.
            (None, Some(who))
                if self.is_unnamed(who) && spec.task && spec.sensitive.is_none() && self.wishes(frame) =>
            {
                Who::Speaker
            }
            (None, Some(who))
                if self.is_unnamed(who)
                    && (spec.requirement
                        || spec.task && self.folded(self.run.end - 1) == "吧"
                        || spec.placed
                        || spec.expects.is_some() && !spec.lasting && spec.sensitive.is_none()) =>
            {
                Who::Speaker
            }
            (None, Some(who)) => who.clone(),
            (None, None) => Who::Speaker,
        }
    }

    /// Whether it is somebody else, known by a relation or a pronoun and not by name.
    fn is_unnamed(&self, who: &Who) -> bool {
        match who {
            Who::Named(name) => self.role_anywhere(name.start) == Role::Third,
            who => *who != Who::Speaker,
        }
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

    pub(super) fn rule_matches(&self) -> SmallVec<[RuleMatch<'p>; 1]> {
        let tokens = &self.parsed.tokens;
        let run_of = |chars: std::ops::Range<usize>| {
            tokens.partition_point(|token| token.end <= chars.start)
                ..tokens.partition_point(|token| token.start < chars.end)
        };
        (self.parsed.fact_rules(self.chars(&self.run)))
            .filter_map(|(rule, spec, found)| {
                let object = run_of(found.get("object")?);
                Some(RuleMatch { run: run_of(found.range.clone()), object, spec, name: &rule.name })
            })
            .collect()
    }

    /// A rule that matches at `at` is a predicate like any other, with the frame's subject and negation.
    pub(super) fn by_rule(&mut self, matches: &[RuleMatch<'p>], at: usize, frame: &Frame) -> Option<usize> {
        let found = matches.iter().find(|found| found.run.start == at && !found.object.is_empty())?;
        let id = self.grammar.slots.named(&found.spec.slot)?;
        let spec = &self.slot(id).spec;
        let modifies = self.role(found.run.end) == Role::De && !self.role(found.run.end + 1).is_final();
        let unowned = spec.needs_subject
            && frame.subject.is_none()
            && self.carried.is_none()
            && (frame.values.is_empty() || spec.expects.is_none());
        if modifies || unowned || frame.marker == Marker::Disposal || spec.needs_subject && !frame.topic.is_empty() {
            return None;
        }
        let mut frame = frame.clone();
        frame.stance.requested |= spec.task && frame.subject.is_none();
        frame.negators += found.run.clone().filter(|&at| self.role(at) == Role::Negator).count();
        let end = self.trailing_values(found.run.end, &mut frame.values);
        if let Some(mut draft) = self.draft(&frame, id, at..at, end, found.name) {
            if spec.say.is_none() || draft.negated {
                draft.shape = Shape::Said(frame.stance.negator.unwrap_or(at).min(at)..found.run.end);
            }
            draft.object = Phrase::bare(found.object.clone());
            draft.attribute = found.spec.attribute.as_deref();
            self.keep(draft);
        }
        Some(end)
    }
}
