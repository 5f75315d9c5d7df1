//! Attributes with their values.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::Frame;
use crate::EntityKind;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::{Role, SlotId};
use crate::parse::token::Pos;

impl Reader<'_> {
    /// 预算五千, 生日是5月20号, 套餐改成59元的.
    pub(super) fn attribute(&mut self, at: usize, frame: &mut Frame) -> Option<usize> {
        let id = self.sense(at)?.attribute?;
        let owner = if frame.topic.end == at && !frame.topic.is_empty() {
            self.after_determiners(frame.topic.start).min(at)
        } else {
            at
        };
        let mut own = frame.clone();
        let (mut start, mut linked, mut verb) = (at + 1, false, at + 1..at + 1);
        loop {
            let slot = self.verb_slot(start);
            match self.role(start) {
                // 预算不多就三百 denies no figure.
                Role::Negator if self.role(start + 1) == Role::Adjective || self.folded(start + 1) == "多" => {
                    start += 1
                }
                Role::Negator => (own.negators, own.stance.negator) = (own.negators + 1, Some(start)),
                Role::Want | Role::Can => own.stance.modal = Some(start),
                Role::Copula => linked = true,
                Role::Former => own.former = true,
                Role::Verb if slot.is_some_and(|slot| self.gives_a_new_value(slot, start, id)) => {
                    (linked, verb) = (true, start..start + 1)
                }
                Role::Benefit if self.role(start + 1) == Role::Speaker => start += 1,
                Role::At | Role::Benefit => linked = true,
                Role::Adverb | Role::Habit | Role::Space | Role::Aspect => {}
                // 控制在, 达到, 只有
                Role::Verb | Role::UnlistedVerb
                    if self.value_follows(start + 1, id) && self.is(start, self.grammar.classes.link) => {}
                _ if !verb.is_empty() && self.is(start, self.grammar.classes.complement) => {}
                _ => break,
            }
            start += 1;
        }
        if self.role(start) == Role::Mask {
            return Some(start + 1);
        }
        // 我最喜欢的颜色 and 名字是我的 are read as any other property.
        let is_described = self.slot(id).spec.requirement
            && frame.subject.is_some()
            && self.role_before(at) == Role::De
            && owner < at
            && !self.wishes(frame);
        if is_described || self.role(start) == Role::Speaker {
            return None;
        }
        if self.role(start).is_final() && verb.is_empty() && own.negators == 0 {
            self.dangling = Some((owner..at + 1, frame.subject.clone()));
            return None;
        }
        let values = self.attribute_values(start, id, linked)?;
        let end = values.last()?.words.end;
        if self.role(end) == Role::De && self.role(end + 1).is_nominal() && !self.seeking && verb.is_empty() {
            return None;
        }
        let corrected =
            self.parsed.roles[end..].iter().find(|role| !matches!(role, Role::Mark | Role::Space | Role::Particle));
        if own.negators == 1 && matches!(corrected, Some(Role::Copula | Role::Connective)) {
            // 预算不是五百，是八百
            self.dangling = Some((owner..at + 1, frame.subject.clone()));
        }
        self.fill(id, owner..at + 1, verb, &values, &own);
        if self.role(end) != Role::Copula {
            return Some(end);
        }
        let clause = std::mem::replace(&mut self.run.start, end);
        let end = self.dangling_value().unwrap_or(end);
        self.run.start = clause;
        Some(end)
    }

    /// The date stands before the 是 at `copula`, and the attribute after it: 下周二是我妈生日.
    pub(super) fn dated_attribute(&mut self, copula: usize, frame: &Frame) -> Option<usize> {
        let date = *frame.values.last().filter(|&&at| self.role(at) == Role::Time)?;
        if frame.subject.is_some() || !frame.topic.is_empty() || !self.role(copula + 1).is_person() {
            return None;
        }
        let at = self.skip(copula + 1, |role| role.is_person() || role == Role::De);
        let id = self.sense(at)?.attribute.filter(|&id| self.slot(id).spec.expects == Some(EntityKind::Time))?;
        if !self.role(at + 1).is_final() {
            return None;
        }
        let who = self.whole_person(copula + 1).0;
        let own = Frame { subject: Some(who.clone()), values: Default::default(), ..frame.clone() };
        if let Some(draft) = self.draft(&own, id, copula..copula, at + 1, "clause.attribute") {
            self.keep(Draft { shape: Shape::Attribute(at..at + 1), object: Phrase::bare(date..date + 1), ..draft });
        }
        self.carried = Some(who);
        Some(at + 1)
    }

    /// Whether the word at `at` is an attribute of what is looked for: 评分, 人均.
    pub(super) fn is_requirement(&self, at: usize) -> bool {
        self.sense(at).and_then(|sense| sense.attribute).is_some_and(|slot| self.slot(slot).spec.requirement)
    }

    /// 免费 is a price, though no number.
    pub(super) fn is_free(&self, at: usize) -> bool {
        self.is(at, self.grammar.classes.free)
    }

    /// Whether the `verb` at `at` changes the `attribute`: 改成 any, and 调到 a figure.
    fn gives_a_new_value(&self, verb: SlotId, at: usize, attribute: SlotId) -> bool {
        self.slot(verb).spec.change == Change::Corrects
            || self.slot(verb).takes(Object::Target) && self.value_follows(at + 1, attribute)
    }

    fn value_follows(&self, at: usize, id: SlotId) -> bool {
        self.slot(id).spec.expects.is_some()
            && self.role(self.skip(at, |role| matches!(role, Role::At | Role::Aspect))) == Role::Amount
    }

    fn attribute_values(&self, start: usize, id: SlotId, linked: bool) -> Option<super::phrase::Phrases> {
        let expects = self.slot(id).spec.expects;
        let token = self.parsed.tokens.get(start).filter(|_| self.run.contains(&start))?;
        let is_number = token.pos == Pos::Latin && self.folded(start).starts_with(|c: char| c.is_ascii_digit())
            || token.pos == Pos::Numeral
                && token.len() > 1
                && self.role(start) == Role::Noun
                && self.role(start + 1).is_final();
        let is_value =
            self.role(start).is_value() && (expects != Some(EntityKind::Time)) == (self.role(start) == Role::Amount);
        if is_value
            && expects.is_none()
            && matches!(self.role(start + 1), Role::Aspect | Role::Verb | Role::UnlistedVerb)
            && !self.role(start + 2).is_final()
        {
            // 目标两年过六科
            let end = self.skip(start, |role| !role.is_final());
            return Some([Phrase::bare(start..end)].into_iter().collect());
        }
        if is_value && (expects.is_some() || self.role(start + 1) != Role::Noun)
            || (is_number || self.is_free(start)) && expects.is_some()
        {
            let mut end = start + 1;
            // 150/95, 1米75
            while self.role(end) == Role::Amount
                || self.folded(end) == "/" && end + 1 < self.run.end
                || self.folded(end - 1) == "/" && end < self.run.end
            {
                end += 1;
            }
            // 预算每晚五百
            let rate = usize::from(self.role_before(start) == Role::Habit && self.folded(start - 1).starts_with('每'));
            return Some([Phrase { words: start - rate..end, head: start..end }].into_iter().collect());
        }
        let is_a_kind = self.role(start) == Role::Adjective && self.slot(id).spec.lasting && !self.slot(id).spec.single
            || self.role(start) == Role::Term
                && !self.term_slots(&(start..start + 1)).any(|slot| self.slot(slot).takes(Object::Owner));
        let plain_name = matches!(self.role(start), Role::Place | Role::Person)
            || is_a_kind
            || token.pos == Pos::Latin
            || token.kind() == Some(EntityKind::Org);
        let is_a_doing = linked
            && (self.role(start).is_verbal()
                || self.role(start) == Role::Adjective && self.is(start + 1, self.grammar.classes.complement));
        let (mut phrases, end) = if is_a_doing { self.rest_of_clause(start) } else { self.phrases(start) };
        // 下围棋和练书法
        if linked && self.role(end) == Role::Coordinator
            || is_a_doing && self.holds(start..end, |role| role == Role::Coordinator)
        {
            let end = self.skip(start, |role| !role.is_final() && role != Role::Mask && !role.is_person());
            phrases = self.topic_phrases(&(start..end));
        }
        phrases.retain(|phrase| !self.is_vague(phrase));
        for phrase in phrases.iter_mut().filter(|phrase| phrase.head.is_empty()) {
            *phrase = Phrase::bare(phrase.words.start..phrase.words.end - 1);
        }
        (expects.is_none() && (linked || plain_name)).then_some(phrases)
    }

    fn fill(&mut self, id: SlotId, attribute: Run, verb: Run, values: &[Phrase], frame: &Frame) {
        let spec = &self.slot(id).spec;
        let has_owner = attribute.len() > 1;
        // 这家店人均100 and 李白的生日 are not about the user.
        let of_a_thing = has_owner && frame.subject.is_none() && verb.is_empty();
        let wanted = self.seeking
            || self.wishes(frame)
            || !has_owner && self.role(values[0].words.end + 1).is_final()
            || !verb.is_empty();
        if spec.requirement && !wanted && frame.subject != Some(Who::Speaker) || of_a_thing && spec.lasting {
            return;
        }
        for value in values {
            if let Some(draft) = self.draft(frame, id, verb.clone(), value.words.end, "clause.attribute") {
                self.keep(Draft { shape: Shape::Attribute(attribute.clone()), object: value.clone(), ..draft });
            }
        }
    }

    /// Gives the attribute that ended the last clause the value that starts this one: 预算：6000元.
    pub(super) fn dangling_value(&mut self) -> Option<usize> {
        let (attribute, subject) = self.dangling.take()?;
        let id = self.sense(attribute.end - 1)?.attribute?;
        let start = self.skip(self.run.start, |role| matches!(role, Role::Adverb | Role::Copula | Role::Connective));
        let labelled =
            self.folded(attribute.end) == ":" || start > self.run.start && self.folded(start - 1).ends_with('是');
        let values = self.attribute_values(start, id, labelled).filter(|values| !values.is_empty())?;
        self.fill(id, attribute.clone(), start..start, &values, &Frame { subject, ..Frame::at(attribute.start) });
        Some(values.last()?.words.end)
    }
}
