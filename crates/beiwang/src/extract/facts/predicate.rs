//! Decides whether a word is a predicate.

use super::Reader;
use super::draft::Phrase;
use super::frame::{Frame, Marker};
use crate::EntityKind;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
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
                if self.role(at + 1) == Role::Noun
                    && (self.slot(self.verb_slot(at)?).spec.needs_subject
                        || frame.stance.requested && self.role_before(at) == Role::Speaker)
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
                Role::Speaker | Role::Please | Role::Connective => {
                    frame.marker == Marker::Fronted && frame.negators > 0
                }
                Role::Attribute => !self.role(self.next(next)).is_value(),
                Role::Amount => !self.role(self.next(next)).is_verbal(),
                Role::Time => self.role(self.next(next)) == Role::De || self.role(self.next(next)) == Role::Noun,
                Role::Term => self.role(at) != Role::Want || next > at + 1,
                Role::End | Role::Particle => {
                    !frame.topic.is_empty()
                        || (frame.negators > 0 || self.role(at) == Role::Negator && !self.drafts.is_empty())
                            && next > at + 1
                }
                _ => false,
            }
    }

    /// Whether the verb at `at` is part of a noun phrase: 买的衣服, 预约时间, 自动续费取消掉.
    pub(super) fn serves_as_noun(&self, at: usize, frame: &Frame) -> bool {
        let next = self.skip(at + 1, |role| role == Role::Aspect);
        // 订好的酒店
        let de = next + usize::from(self.is(next, self.grammar.classes.finished));
        if self.role(de) == Role::De {
            return de > next && self.role(de + 1).is_nominal() || self.modifies(at, de, frame);
        }
        let is_modified = self.role_before(at) == Role::De
            && next == at + 1
            && (self.role(at) == Role::UnlistedVerb
                || self.role(next) == Role::Copula
                || frame.serial && self.len(at) > 1 && self.role(next).is_final());
        is_modified
            || self.role(at) == Role::Term && frame.subject.is_none() && self.is_fronted(at)
            || self.describes_a_journey(at, frame)
            || self.precedes_a_change(at, frame)
            || self.is_commented_on(at, next, frame)
            || if self.len(at) == 1 { self.is_piece_of_a_name(at) } else { self.is_acted_on(at, next, frame) }
    }

    /// Whether the verb at `at` and the 的 at `de` describe a noun. 我用的是… and 选的理科 only stress their object.
    fn modifies(&self, at: usize, de: usize, frame: &Frame) -> bool {
        let ends = self.role(de + 1).is_final();
        let stresses = self.role(de + 1 + usize::from(self.role(de + 1) == Role::Negator)) == Role::Copula
            || !self.holds(de + 1..self.run.end, |role| !role.is_nominal() && !role.is_final() && role != Role::Space);
        // 播放我没听过的歌, 去年卖出的房子
        let is_embedded = self.role(de + 1).is_nominal()
            && (self.holds(self.run.start..at, Role::is_verbal)
                || frame.subject.is_none() && frame.topic.is_empty() && self.len(at) > 1);
        !stresses
            || is_embedded
            || self.role(at) == Role::Term && !(ends && frame.subject.is_some())
            || frame.marker != Marker::None && !ends
    }

    /// Whether it only says where a later verb's object leads: 去厦门的票帮我退了.
    fn describes_a_journey(&self, at: usize, frame: &Frame) -> bool {
        (self.role(at + 1), self.role(at + 2)) == (Role::Place, Role::De)
            && self.verb_slot(at).is_some_and(|slot| self.slot(slot).takes(Object::Destination))
            && !self.wishes(frame)
            && (frame.marker == Marker::Disposal
                || (at + 3..self.run.end)
                    .any(|at| (self.role(at), self.role(at + 1)) == (Role::Benefit, Role::Speaker)))
    }

    /// Whether it is part of what a later verb changes or cancels: 看房的预约取消, 转账限额调整为五万.
    fn precedes_a_change(&self, at: usize, frame: &Frame) -> bool {
        let changes = |at| self.verb_slot(at).is_some_and(|slot| self.slot(slot).spec.change != Change::States);
        if frame.subject.is_some() || frame.serial || frame.negators > 0 || self.wishes(frame) || changes(at) {
            return false;
        }
        let stop = (at + 1..self.run.end).find(|&at| {
            changes(at) || matches!(self.role(at), Role::Aspect | Role::Disposal | Role::Amount | Role::Term)
        });
        let Some(change) = stop.filter(|&at| changes(at) && self.role(at) == Role::Verb) else { return false };
        let after = self.skip(change + 1, |role| role == Role::Aspect);
        let has_no_object = self.role(after).is_final()
            || self.is(after, self.grammar.classes.complement)
            || self.leads_to_a_value(change);
        has_no_object && (self.len(at) > 1 || self.holds(at..change, |role| role == Role::De))
    }

    /// Whether the term at `at` is the object of a verb that ends the clause: 跑步我不喜欢, 高血压没有.
    fn is_fronted(&self, at: usize) -> bool {
        let start = self.skip(at + 1, |role| role.is_person() || role.is_adverbial() || role == Role::Copula);
        let verb = self.skip(start, |role| matches!(role, Role::Negator | Role::Adverb | Role::Want));
        let ends = |at: usize| self.role(self.skip(at, |role| matches!(role, Role::Aspect | Role::De))).is_final();
        // 发烧不退 still has the fever.
        let is_clinical = self.term_slots(&(at..at + 1)).any(|slot| self.slot(slot).spec.sensitive.is_some());
        let is_denied = self.role(start) == Role::Negator
            && (ends(verb)
                || !is_clinical && matches!(self.role(verb), Role::Verb | Role::Copula | Role::Can) && ends(verb + 1));
        let is_liked =
            self.verb_slot(verb).is_some_and(|slot| self.slot(slot).takes(Object::Activity)) && ends(verb + 1);
        is_denied || is_liked
    }

    /// 香江戴斯酒店
    fn is_piece_of_a_name(&self, at: usize) -> bool {
        let before = self.role_before(at);
        before.is_nominal()
            && !before.is_person()
            && (self.role(at + 1), self.role(at + 2)) == (Role::Noun, Role::Noun)
            && self.len(at + 1) == 1
            && self.is_vague(&Phrase::bare(at + 1..at + 2))
    }

    /// 退款已经到账, 对机器学习比较熟.
    fn is_commented_on(&self, at: usize, next: usize, frame: &Frame) -> bool {
        let is_a_comment =
            |at| matches!(self.role(at), Role::Habit | Role::Adverb | Role::Negator | Role::Copula | Role::Passive);
        let is_an_attitude = |slot: SlotId| {
            let slot = self.slot(slot);
            slot.spec.stative || slot.spec.counted || slot.denied.is_some()
        };
        if at == frame.start && frame.subject.is_none() && self.is(at, self.grammar.classes.belonging) {
            return is_a_comment(next) || self.role(next) == Role::Noun && is_a_comment(next + 1);
        }
        frame.marker == Marker::About
            && self.len(at) > 1
            && is_a_comment(next)
            && !self.verb_slot(at).is_some_and(is_an_attitude)
    }

    /// Whether a later verb changes it or gives it a value: 预约给我取消, 退房时间是两点.
    fn is_acted_on(&self, at: usize, next: usize, frame: &Frame) -> bool {
        let changes = |at| self.verb_slot(at).is_some_and(|slot| self.slot(slot).spec.change != Change::States);
        if changes(at) && !(self.is(next, self.grammar.classes.detail) && changes(next + 1)) {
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
        // 安装给我约明天
        let is_booked = self.role(next) == Role::Benefit
            && self.role(later + 1) == Role::Time
            && self.verb_slot(later).is_some_and(|slot| self.slot(slot).spec.seeks);
        changes(later)
            || is_booked
            || marked && !self.role(later).is_final() && !frame.affects_speaker
            || names_property && (self.role(later) == Role::Copula || self.role(later).is_value())
    }
}
