//! What a clause with no predicate adds: a requirement (带早餐的) or a value (下午3点).

use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use super::{MAX_CLAUSE_TOKENS, Reader};
use crate::EntityKind;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

impl Reader<'_> {
    /// Deals with the words at the end of a clause that led to no predicate. `drafted` is the number
    /// of drafts before the clause.
    pub(super) fn leftover(&mut self, frame: &Frame, drafted: usize) {
        let rest = frame.start..self.run.end;
        let content = |role: Role| !role.is_final() && !role.is_adverbial() && role != Role::Aspect;
        let Some(last) = rest.clone().rfind(|&at| content(self.role(at))) else { return };
        let has_modifier = self.holds(rest.clone(), |role| role == Role::De);
        let describes =
            has_modifier && (self.role(last) == Role::De || self.holds(rest.clone(), |role| role == Role::Amount));
        // In …的景点玩 the description is over.
        if self.role(frame.start) == Role::De
            && !self.holds(frame.start + 1..rest.end, |role| matches!(role, Role::De | Role::Amount))
        {
            return;
        }
        let is_listed = self.seeking
            && self.drafted_in == Some(self.sentence)
            && self.parsed.roles[self.run.end..].iter().take(MAX_CLAUSE_TOKENS).any(|&role| role == Role::De);
        if let Some(id) = self
            .term_slots(&frame.topic)
            .find(|&slot| self.slot(slot).is_stated_alone())
            .filter(|_| self.speaks_of_someone(frame))
        {
            // A condition known only by its ending: 我鼻窦炎三年了.
            if let Some(draft) = self.draft(frame, id, last..last, last + 1, "clause.term") {
                self.keep(Draft { object: Phrase::bare(frame.topic.clone()), ..draft });
            }
        } else if self.asks_to_be_given(frame, last) {
            self.requirements(frame.topic.clone());
        } else if frame.subject.is_some() && !frame.serial || frame.marker != Marker::None {
            self.whereabouts(frame, last);
        } else if (frame.topic.is_empty()
            || self.folded(last) == "人" && last > 0 && frame.values.contains(&(last - 1)))
            && frame.negators == 0
        {
            self.lend_values(rest.clone());
            if self.lent || self.drafts.len() > drafted {
                return;
            }
            if self.correcting && self.role(last).is_value() && frame.values.len() == 1 {
                // 不对，43码
                if let Some(draft) = self.draft(
                    &Frame::at(frame.start),
                    self.grammar.builtin.modify,
                    last..last,
                    last + 1,
                    "clause.correction",
                ) {
                    self.keep(Draft {
                        shape: Shape::Changed(last..last + 1),
                        object: Phrase::bare(last..last),
                        ..draft
                    });
                }
            } else if self.role(last) == Role::Amount && (self.seeking || self.is_a_price_limit(last)) {
                self.requirements(last..last + 1);
            } else if frame.start == self.run.start && !self.holds(rest, |role| content(role) && !role.is_value()) {
                self.announced = frame.values.iter().copied().take(3).collect();
            }
        } else if (self.seeking || self.wishes(frame))
            && (describes || is_listed && self.drafts.len() == drafted && !frame.topic.is_empty())
        {
            self.requirements(
                self.skip(frame.start, |role| !content(role) || matches!(role, Role::Want | Role::Connective))
                    ..self
                        .closing_head(frame.start)
                        .filter(|head| {
                            !self.holds(head.clone(), |role| role == Role::Adjective)
                                && head.len() <= 2
                                && self.is_sought(head.start)
                        })
                        .map_or(last + 1, |head| head.start),
            );
        }
    }

    /// 不要超过两千块 is a demand even with nothing named.
    fn is_a_price_limit(&self, at: usize) -> bool {
        let Pos::Entity(EntityKind::Money, index) = self.parsed.tokens[at].pos else { return false };
        self.parsed.entities[index as usize].entity.min().is_none()
    }

    /// 给我气泡水就好
    fn asks_to_be_given(&self, frame: &Frame, last: usize) -> bool {
        let suffices = self.role(last + 1) == Role::Particle && self.folded(last + 1).starts_with('就');
        suffices
            && frame.stance.requested
            && frame.negators == 0
            && frame.topic.end == last + 1
            && self.is_concrete(last)
    }

    fn speaks_of_someone(&self, frame: &Frame) -> bool {
        let lasted = frame.values.iter().any(|&at| self.role(at) == Role::Amount);
        frame.marker == Marker::None
            && frame.topic.len() <= 2
            && (frame.subject.is_some() && !frame.serial || lasted)
            && !self.holds(frame.topic.clone(), |role| role == Role::De)
    }

    /// 我在杭州, with 在 as the verb.
    fn whereabouts(&mut self, frame: &Frame, last: usize) {
        let place = &frame.stance.place;
        if place.len() > 1
            && place.end == last + 1
            && !self.holds(place.start + 1..place.end, |role| role != Role::Place)
            && self.folded(place.start) == "在"
            && let Some(draft) = self.draft(frame, self.grammar.builtin.state, last..last, last + 1, "clause.location")
        {
            self.keep(Draft { shape: Shape::Located, object: Phrase::bare(place.start + 1..place.end), ..draft });
        }
    }

    /// Gives the times and amounts in `run` to the fact before them: 订个包间，6个人.
    pub(super) fn lend_values(&mut self, run: Run) {
        let values: smallvec::SmallVec<[usize; 4]> = run.filter(|&at| self.role(at).is_value()).collect();
        let same_sentence = self.drafted_in == Some(self.sentence);
        if let Some(last) = self.drafts.last_mut().filter(|last| same_sentence && !last.negated && !values.is_empty())
            && matches!(last.shape, Shape::Verbal)
            && last.values.len() < 4
        {
            last.tokens.end = last.tokens.end.max(values[values.len() - 1] + 1);
            last.values.extend(values);
            self.lent = true;
        }
    }

    /// A draft for each demand in `run` on what is being looked for.
    pub(super) fn requirements(&mut self, run: Run) {
        // A negator that met no verb still denies the first demand: 不吵的.
        let is_negator =
            |at: &usize| matches!(self.role(*at), Role::Negator | Role::Adverb | Role::Want | Role::Copula);
        let lead = (self.run.start..run.start).rev().take_while(is_negator);
        let start = lead.filter(|&at| self.role(at) == Role::Negator).last().unwrap_or(run.start);
        for demand in self.demands(start..run.end) {
            let frame = Frame { subject: Some(Who::Speaker), ..Frame::at(demand.start) };
            if self.required_attribute(&demand, &frame) {
                continue;
            }
            if let Some(draft) = self.draft(
                &frame,
                self.grammar.builtin.require,
                demand.start..demand.start,
                demand.end,
                "clause.requirement",
            ) {
                let negated = self.role(demand.start) == Role::Negator;
                let object = Phrase::bare(demand.start + usize::from(negated)..demand.end);
                if !object.head.is_empty() && !self.is_vague(&object) {
                    self.keep(Draft { shape: Shape::Said(demand), negated, object, ..draft });
                }
            }
        }
    }

    /// Reads a demand such as 人均100以内 as an attribute, so that a later figure replaces it.
    fn required_attribute(&mut self, demand: &Run, frame: &Frame) -> bool {
        let clause = std::mem::replace(&mut self.run, demand.clone());
        let drafted = self.drafts.len();
        let end = self.is_requirement(demand.start).then(|| self.attribute(demand.start, &mut frame.clone())).flatten();
        (self.run, self.dangling) = (clause, None);
        if end != Some(demand.end) {
            self.drafts.truncate(drafted);
        }
        self.drafts.len() > drafted
    }

    /// Cuts a run of modifiers into single demands: 评分4.5分以上 | 有健身房 | 含早餐.
    pub(super) fn demands(&self, run: Run) -> Vec<Run> {
        let role = |at| self.role_anywhere(at);
        let mut demands = Vec::new();
        let mut start = run.start;
        for at in run.start..=run.end {
            let is_joint = at == run.end
                || matches!(role(at), Role::De | Role::Connective)
                    && (at + 1 == run.end || role(at + 1) != Role::Attribute || role(at - 1) == Role::Amount)
                || role(at) == Role::Coordinator && role(start) != Role::Negator
                || role(at) == Role::Mark && matches!(self.folded(at), "," | ";")
                || role(at) == Role::Space && !self.parsed.text.char_at(self.parsed.tokens[at].end).is_ascii();
            let follows_value = at > start + 1
                && at < run.end
                && role(at - 1) == Role::Amount
                && !matches!(role(at), Role::Noun | Role::Amount);
            if is_joint || follows_value {
                let first = (start..at).find(|&at| {
                    !matches!(
                        role(at),
                        Role::Determiner | Role::Space | Role::Copula | Role::Adverb | Role::Want | Role::Connective
                    )
                });
                demands.extend(first.map(|first| first..at).filter(|demand| {
                    self.holds(demand.clone(), |role| {
                        role.is_nominal() || role.is_value() || role == Role::Adjective || role.is_verbal()
                    })
                }));
                start = at + usize::from(is_joint);
            }
        }
        demands
    }
}
