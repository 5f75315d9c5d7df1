//! A verb and its objects.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::{Frame, Marker};
use super::phrase::Phrases;
use crate::analysis::Change;
use crate::analyze::grammar::{Role, SlotId};
use crate::lexicon::slot::Object;

impl<'p> Reader<'p> {
    pub(super) fn verb(&mut self, at: usize, id: SlotId, frame: &mut Frame) -> Option<usize> {
        let slot = self.slot(id);
        let mut verb = self.with_complements(at, frame);
        let mut start = self.skip(verb.end, |role| role == Role::Space);
        if self.role(start) == Role::De {
            start = self.skip(start + 1, |role| role == Role::Copula);
        }
        // In 听得云里雾里 only the result can be a fact.
        if self.folded(start) == "得" {
            let result = self.skip(start + 1, Role::is_adverbial);
            let is_listed = self.verb_slot(result).is_some_and(|slot| self.slot(slot).spec.counted);
            return Some(is_listed.then(|| self.predicate(result, frame)).flatten().unwrap_or(self.run.end));
        }
        // 去 and 来 only lead up to the next verb.
        let leads = slot.takes(Object::Destination) || self.folded(at) == "来";
        if leads
            && (self.role(start).is_verbal() || self.role(start) == Role::Term)
            && self.role(start + 1) != Role::De
            && (self.role(start) != Role::UnlistedVerb || !self.holds(start..self.run.end, |role| role == Role::De))
        {
            frame.stance.habit.get_or_insert(at);
            return self.predicate(start, frame);
        }
        // In 改去腾冲 the first verb only says that the plan is new.
        if slot.spec.change == Change::Corrects
            && verb.len() == 1
            && self.role(start) == Role::Verb
            && self.len(start) == 1
            && !self.role(start + 1).is_final()
            && self.role(start + 1) != Role::Aspect
        {
            frame.stance.requested |= frame.stance.modal.is_none();
            let drafted = self.drafts.len();
            let end = self.predicate(start, frame);
            self.drafts[drafted..].iter_mut().for_each(|draft| draft.verb.start = draft.verb.start.min(at));
            return end;
        }
        if slot.spec.change == Change::Corrects || slot.takes(Object::Target) {
            return Some(self.change(id, verb, frame));
        }
        // 发票开成电子的
        if !frame.topic.is_empty() && verb.len() == 2 && self.folded(at + 1) == "成" {
            let id = if self.slot(id).spec.placed { id } else { self.grammar.builtin.modify };
            return Some(self.change(id, verb, frame));
        }
        // 我是海鲜过敏, 有花粉过敏
        let about = self.skip(start, |role| matches!(role, Role::Noun | Role::Coordinator | Role::Adjective));
        if let Some(next) = self
            .verb_slot(about)
            .filter(|&next| about > start && slot.spec.stative && self.slot(next).takes(Object::About))
        {
            (frame.topic, frame.marker) = (start..about, Marker::About);
            return self.verb(about, next, frame);
        }
        if let Some(end) = self.described(id, &verb, frame) {
            return Some(end);
        }
        self.seeking |= id == self.grammar.builtin.find
            && frame.negators == 0
            && self.role(at + 1) != Role::Aspect
            && (self.wishes(frame) || at == frame.start);
        start = self.indirect_object(start, id, frame);
        let (mut objects, mut end) = match slot.spec.object {
            Object::About => (Phrases::new(), verb.end),
            _ if verb.len() == 1 && self.is(at, self.grammar.classes.takes_preposition) => (Phrases::new(), verb.end),
            // 把窗帘拉上灯关了
            _ if slot.spec.placed
                && frame.topic.clone().last().is_some_and(|last| {
                    frame.marker == Marker::Disposal || self.is_device(last) && self.role(start) != Role::Noun
                }) =>
            {
                (Phrases::new(), verb.end)
            }
            Object::Clause => self.rest_of_clause(start),
            Object::Activity => self.activity(&mut verb, start),
            Object::Name => self.names(start),
            _ => self.phrases(start),
        };
        if objects.is_empty() {
            end = verb.end.max(start);
        }
        let escorts = objects.len() == 1 && self.role(objects[0].head.start).is_person() && self.role(end).is_verbal();
        let arranges = slot.spec.task
            && objects.len() == 1
            && matches!(self.role(objects[0].head.start), Role::Person | Role::Kin);
        if arranges && (escorts || self.role(end) == Role::Time) && frame.negators == 0 {
            // 约王总明天开会
            end = self.skip(end, |role| {
                role.is_verbal() || role.is_value() || matches!(role, Role::Noun | Role::Place | Role::At | Role::Term)
            });
            objects[0].words.end = end;
        } else if escorts && !slot.spec.stative {
            // 带孩子去医院 is about the going.
            return self.predicate(end, frame).or(Some(end));
        }
        end = self.trailing_values(end, &mut frame.values);
        if objects.is_empty() {
            self.without_object(id, verb, end, frame);
        } else {
            self.with_objects(id, verb, objects, end, frame);
        }
        Some(end)
    }

    /// The verb with what is stuck to it: 关掉了, 查一下, 吃不了.
    fn with_complements(&self, at: usize, frame: &mut Frame) -> Run {
        let classes = &self.grammar.classes;
        let mut end = at + 1;
        if self.role(end) == Role::Negator && self.is(end + 1, classes.potential) {
            frame.negators += 1;
            end += 2;
        } else if self.is_impossible(end) {
            frame.negators += 1;
            end += 1;
        }
        while self.role(end) == Role::Aspect
            || end < self.run.end && self.folded(end) == self.folded(at)
            || self.is(end, classes.complement) && !matches!(self.role(end + 1), Role::De) && end <= at + 2
        {
            end += 1;
        }
        at..end
    }

    /// Whether the word at `at` is one such as 不了 or 不动, which denies the verb before it.
    pub(super) fn is_impossible(&self, at: usize) -> bool {
        let result = self.folded(at).strip_prefix('不').and_then(|rest| self.parsed.lexicon.word(rest));
        self.run.contains(&at) && result.is_some_and(|word| word.is(self.grammar.classes.potential))
    }

    /// Passes the person in 借给老周五万 and 欠我工资, and gives the position of the thing.
    fn indirect_object(&mut self, start: usize, id: SlotId, frame: &mut Frame) -> usize {
        if !self.role(start).is_person() {
            return start;
        }
        let (who, next) = self.whole_person(start);
        let third_party = matches!(self.subject(frame, id), Who::Kin(_) | Who::Named(_));
        if who == Who::Speaker && third_party {
            frame.affects_speaker = true;
        } else if who == Who::Speaker && self.slot(id).takes(Object::Clause) {
            frame.stance.requested = true;
        } else if matches!(self.role(next), Role::Amount | Role::Determiner) && who != Who::Speaker {
            frame.passive = true;
        } else {
            return start;
        }
        self.skip(next, |role| role == Role::De)
    }

    pub(super) fn rest_of_clause(&self, start: usize) -> (Phrases, usize) {
        let first = self.skip(self.after_determiners(start), |role| role == Role::De);
        let stop = self.skip(first, |role| !matches!(role, Role::Mask | Role::Chat | Role::Interrogative));
        let last = (first..stop).rfind(|&at| !matches!(self.role(at), Role::Particle | Role::Space | Role::Aspect));
        let phrase = last
            .map(|last| Phrase { words: first..last + 1, head: self.skip(first, Role::is_value).min(last)..last + 1 });
        (phrase.into_iter().collect(), stop)
    }

    /// What one likes: 吃榴莲 gives its verb to the liking, and 在家做饭 stays whole.
    fn activity(&self, verb: &mut Run, start: usize) -> (Phrases, usize) {
        if self.role(start).is_verbal() && self.len(start) == 1 && self.role(start + 1) != Role::De {
            let takes_a_name = self.verb_slot(start).is_some_and(|slot| self.slot(slot).takes(Object::Name));
            let (objects, end) = if takes_a_name { self.names(start + 1) } else { self.phrases(start + 1) };
            if !objects.is_empty() {
                verb.end = start + 1;
                return (objects, end);
            }
        }
        match self.role(start) {
            Role::At | Role::Coordinator | Role::Benefit | Role::Passive | Role::Stranger => self.rest_of_clause(start),
            _ => self.phrases(start),
        }
    }

    /// Whether anything shows that the predicate is meant of its subject, here and now.
    fn committed(&self, id: SlotId, verb: &Run, frame: &Frame) -> bool {
        let spec = &self.slot(id).spec;
        let named = frame.subject.is_some() || self.carried.is_some();
        let merely_possible = frame.stance.modal.is_some() && !self.wishes(frame) && frame.negators == 0;
        let has_aspect = self.holds(verb.clone(), |role| role == Role::Aspect);
        if frame.serial {
            // A bare second verb gives the purpose of the first (找酒店住), unless it is plainly a new one.
            return spec.stative && !spec.needs_subject
                || has_aspect
                || spec.task && verb.end < self.run.end && self.len(verb.start) > 1
                || spec.placed;
        }
        if merely_possible {
            return frame.subject.is_some() && self.folded(frame.stance.modal.unwrap_or_default()) != "应该";
        }
        if spec.needs_subject {
            return named || frame.stance.habit.is_some() && frame.negators == 0;
        }
        // 不是去桂林，是去贵阳
        let contrasts =
            self.drafted_in == Some(self.sentence) && self.drafts.last().is_some_and(|last| last.slot == id);
        named
            || contrasts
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

    fn with_objects(&mut self, id: SlotId, verb: Run, objects: Phrases, end: usize, frame: &mut Frame) {
        let describes = self.slot(id).spec.needs_subject || !self.slot(id).spec.task && frame.stance.modal.is_some();
        if self.seeking && frame.subject.is_none() && describes && !self.is_speakers_wish(id, frame) {
            let start = frame.stance.negator.unwrap_or(verb.start);
            return self.requirements(start..end);
        }
        let rooms_only = frame.topic.clone().all(|at| {
            matches!(self.role(at), Role::Place | Role::Determiner) || self.is(at, self.grammar.classes.locative)
        });
        frame.values.extend(frame.topic.clone().filter(|&at| self.role(at) == Role::Place));
        // In 把方案发给客户 the object came first.
        if let Some(object) = self.topic_phrases(&frame.topic).pop().filter(|_| frame.marker == Marker::Disposal) {
            let start =
                frame.stance.negator.into_iter().chain(frame.stance.modal).fold(frame.topic.start - 1, usize::min);
            if let Some(draft) = self.draft(frame, id, verb, end, "clause.disposal").filter(|_| {
                !self.is_vague(&object)
                    && !self.is_vague(&objects[0])
                    && self.role(self.skip(end, |role| role == Role::Aspect)).is_final()
                    && !self.slot(id).spec.stative
            }) {
                self.keep(Draft { shape: Shape::Said(start..end), object, ..draft });
            }
            return;
        }
        let first_object = objects[0].words.start;
        for mut object in objects {
            // 我有个女儿，五岁了
            let head = object.head.end.wrapping_sub(1);
            let introduces = self.slot(id).spec.stative
                && !self.slot(id).takes(Object::Activity)
                && id != self.grammar.builtin.be
                && frame.negators == 0;
            let introduced = (introduces && (self.role(head) == Role::Kin || self.is(head, self.grammar.classes.pet)))
                .then_some(Who::Kin(head));
            // 我是大二的
            if object.head.is_empty() && object.words.len() == 2 && self.role(object.words.start) == Role::Term {
                object = Phrase::bare(object.words.start..object.words.start + 1);
            }
            let slot = self.handed_over(id, &object);
            let spec = &self.slot(slot).spec;
            // With a thing as its subject, a verb says nothing of the user: 这家店卖手机.
            let of_a_thing = !frame.topic.is_empty()
                && frame.marker != Marker::Fronted
                && !self.wishes(frame)
                && !(spec.placed && object.head.clone().any(|at| self.is_device(at)))
                && !(rooms_only && (spec.task || frame.subject.is_some()));
            // 饮料不要冰块
            let specifies = self.role(verb.start) == Role::Want
                && (frame.negators > 0 || object.head.is_empty())
                && self.role(frame.topic.start) != Role::Determiner;
            if of_a_thing && !spec.impersonal && !self.is_owned(frame) && !frame.affects_speaker && !specifies {
                continue;
            }
            let looks_up_a_detail =
                self.slot(id).takes(Object::Matter) && object.head.clone().any(|at| self.role(at) == Role::Attribute);
            // 得 and 来 have many senses: only 得了肺炎 is a condition, and only 来杯咖啡 an order.
            let is_another_sense = self.is(verb.start, self.grammar.classes.needs_its_kind)
                && slot == id
                && !(spec.seeks
                    && frame.negators == 0
                    && verb.len() == 1
                    && (object.words.start > verb.end || self.role(verb.end) == Role::Amount));
            // 查一下这家店的电话 is answered at once, and means nothing later.
            let is_passing = self.points_at_something(&object)
                && !self.belongs(object.head.end - 1)
                && (self.slot(id).takes(Object::Matter)
                    || self.holds(object.modifiers(), |role| role == Role::De)
                        && !spec.stative
                        && frame.stance.requested
                        && !spec.seeks
                        && spec.change == Change::States);
            if is_passing && self.role(end) != Role::Amount || looks_up_a_detail {
                return;
            }
            if self.is_vague(&object)
                || is_another_sense
                || self.is_idle_remark(slot, &object, frame)
                || !self.committed(slot, &verb, frame)
            {
                continue;
            }
            let rule = if id == self.grammar.builtin.unlisted { "clause.unlisted_verb" } else { "clause.verb_object" };
            let Some(mut draft) = self.draft(frame, slot, verb.clone(), end, rule) else { continue };
            draft.object = object;
            if self.slot(id).takes(Object::Destination)
                && self.folded(verb.start) == "到"
                && !self.holds(draft.object.words.clone(), |role| role == Role::Place)
            {
                continue;
            }
            if of_a_thing && !spec.impersonal {
                let words = frame.topic.start..first_object;
                let possessed = self.role(words.start.wrapping_sub(1)) == Role::De || self.belongs(frame.topic.end - 1);
                draft.shape = if possessed { Shape::Owned(words) } else { Shape::Said(words) };
            } else if frame.affects_speaker && spec.sensitive.is_some() {
                // 医生给我开了布洛芬: the drug is the speaker's.
                (draft.subject, draft.shape) = (Who::Speaker, Shape::Said(frame.start..first_object));
            } else if frame.affects_speaker || frame.passive || spec.impersonal {
                draft.shape = Shape::Said(frame.after_subject..first_object);
            } else if self.slot(slot).takes(Object::Owner) {
                draft.shape = Shape::Reported(self.run.start..first_object);
            }
            self.keep_verbal(draft);
            if introduced.is_some() {
                (self.carried, self.mentioned) = (introduced.clone(), introduced);
            }
        }
    }

    /// 明白了 is a lesson learnt only if what is understood is something taught.
    fn is_idle_remark(&self, id: SlotId, object: &Phrase, frame: &Frame) -> bool {
        self.slot(id).denied.is_some()
            && frame.negators == 0
            && !object.words.clone().any(|at| self.term_slots(&(at..at + 1)).any(|slot| slot == id))
    }

    fn is_speakers_wish(&self, id: SlotId, frame: &Frame) -> bool {
        id != self.grammar.builtin.have && id != self.grammar.builtin.be && self.wishes(frame) && frame.topic.is_empty()
    }

    /// The object stood before the verb, or the verb needs none.
    fn without_object(&mut self, id: SlotId, verb: Run, end: usize, frame: &mut Frame) {
        let slot = self.slot(id);
        if slot.takes(Object::Place) && frame.stance.place.len() > 1 {
            let place = frame.stance.place.start + 1..frame.stance.place.end;
            if let Some(draft) = self.draft(frame, id, verb, end, "clause.location") {
                self.keep(Draft { shape: Shape::Located, object: Phrase::bare(place), ..draft });
            }
            return;
        }
        let stands_first = frame.marker == Marker::None && !self.wishes(frame) && frame.negators == 0;
        let is_qualified = frame.negators > 0 && self.role(self.skip(end, Role::is_adverbial)) == Role::Adjective;
        // 客人来了 orders nothing, and 空调别开太低 does not forbid the air conditioner.
        if self.is(verb.start, self.grammar.classes.needs_object) && (stands_first || self.folded(verb.start) == "来")
            || is_qualified
        {
            return;
        }
        if frame.marker == Marker::Disposal && slot.spec.stative {
            return;
        }
        let marked = frame.marker != Marker::None || frame.passive;
        let mut topics = self.topic_phrases(&frame.topic);
        let is_bare_order =
            slot.spec.task && frame.topic.is_empty() && !frame.serial && self.role(end).is_final() && end == verb.end;
        if let Some((_, theme)) = self.theme.clone().filter(|(sentence, _)| is_bare_order && *sentence == self.sentence)
        {
            topics.push(theme);
        }
        for object in &topics {
            let handed = self.handed_over(id, object);
            let spec = &self.slot(handed).spec;
            let is_object = marked
                || spec.task
                || frame.negators > 0 && (frame.subject.is_some() || !spec.needs_subject)
                || spec.stative && frame.subject.is_some();
            if !is_object || id == self.grammar.builtin.unlisted && !marked {
                return self.state(verb, end, frame);
            }
            if self.is_vague(object)
                || self.is_idle_remark(handed, object, frame)
                || !self.committed(handed, &verb, frame) && !marked
            {
                continue;
            }
            let Some(mut draft) = self.draft(frame, handed, verb.clone(), end, "clause.topic") else { continue };
            draft.object = object.clone();
            if frame.passive {
                draft.shape = Shape::Owned(frame.topic.start..end);
            } else if !marked
                && !self.wishes(frame)
                && frame.negators == 0
                && self.holds(verb.clone(), |role| role == Role::Aspect)
                && self.role(end - 1) == Role::Amount
            {
                // 英语考了92分
                draft.shape = Shape::Said(object.words.start..end);
            } else if frame.marker == Marker::About || slot.takes(Object::About) {
                draft.shape = Shape::About;
            }
            self.keep_verbal(draft);
        }
        let acted_on = frame.affects_speaker || frame.passive && frame.subject.is_some();
        let has_amount =
            self.holds(verb.end..end, |role| role == Role::Amount) && !slot.spec.stative && !slot.spec.seeks;
        let intended = id == self.grammar.builtin.unlisted
            && frame.subject.is_some()
            && frame.stance.modal.is_some_and(|at| self.role(at) == Role::Want)
            && self.role(end).is_final()
            && !self.is(verb.start, self.grammar.classes.vague);
        let complete =
            (intended || matches!(slot.spec.object, Object::Optional | Object::About)) && self.len(verb.start) > 1;
        let stands = acted_on
            || has_amount
            || complete && (self.role(end).is_final() || self.role(end) == Role::Aspect || self.wishes(frame));
        if topics.is_empty() && stands && self.committed(id, &verb, frame) && !(frame.serial && !has_amount) {
            let Some(mut draft) = self.draft(frame, id, verb, end, "clause.verb") else { return };
            if acted_on {
                draft.shape = Shape::Said(frame.after_subject..end);
            }
            self.keep(draft);
        } else if topics.is_empty() && end > verb.end {
            self.lend_values(verb.end..end);
        }
    }

    fn keep_verbal(&mut self, mut draft: Draft<'p>) {
        if let Some(denied) = self.slot(draft.slot).denied.filter(|_| draft.negated) {
            (draft.slot, draft.negated, draft.stance.negator, draft.stance.modal) = (denied, false, None, None);
            draft.verb.end = draft.verb.start;
        }
        self.keep(draft);
    }

    /// The slot that takes over from a general verb when its object is a term: 有 and 高血压.
    /// Of several, that of the later pack wins.
    pub(super) fn handed_over(&self, id: SlotId, object: &Phrase) -> SlotId {
        self.term_slots(&object.head).filter(|&slot| self.slot(slot).after.contains(&id)).last().unwrap_or(id)
    }

    /// A verb that no pack lists counts only with a subject or a wish of its own.
    pub(super) fn unlisted(&mut self, at: usize, frame: &mut Frame) -> Option<usize> {
        let announced =
            frame.negators > 0 || frame.passive || frame.affects_speaker || self.role(at + 1) == Role::Aspect;
        let has_subject = frame.subject.is_some() && !frame.serial;
        let in_topic = frame.marker != Marker::None
            && !frame.affects_speaker
            && !self.role(at + 1).is_final()
            && !self.role(at + 1).is_person();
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
        let is_an_order = at == self.run.start && self.role(at + 1) == Role::Speaker;
        if is_an_errand || is_an_order {
            return Some(self.run.end);
        }
        if !announced && (in_topic || !own) {
            return None;
        }
        if !has_subject && !self.wishes(frame) && !self.is_owned(frame) {
            return Some(self.with_complements(at, frame).end);
        }
        self.verb(at, self.grammar.builtin.unlisted, frame)
    }

    /// 把空调调到26度, 修改收货地址, 面试改到周二.
    fn change(&mut self, id: SlotId, mut verb: Run, frame: &mut Frame) -> usize {
        let leads_to_value = |run: &Run| self.folded(run.end - 1).ends_with(['到', '成', '为', '至']);
        let mut things = self.topic_phrases(&frame.topic);
        let mut start = verb.end;
        if things.is_empty() && !leads_to_value(&verb) {
            let joint = (start..self.run.end).find(|&at| self.len(at) == 1 && leads_to_value(&(at..at + 1)));
            (things, start) = match joint {
                Some(joint) => (self.topic_phrases(&(start..joint)), joint + 1),
                None => self.phrases(start),
            };
        }
        let mut end = self.phrase(start).map_or(start, |phrase| phrase.words.end);
        end = self.trailing_values(end, &mut Default::default());
        end = self.skip(end, |role| matches!(role, Role::Amount | Role::Time));
        if end == start && leads_to_value(&verb) && self.role(self.skip(start, Role::is_adverbial)) == Role::Adjective {
            // 调到最亮
            end = self.skip(start, Role::is_adverbial) + 1;
        }
        let target = self.skip(start, |role| role == Role::Space).min(end)..end;
        if things.is_empty() && self.slot(id).spec.placed {
            things
                .extend(self.theme.clone().filter(|(sentence, _)| *sentence == self.sentence).map(|(_, theme)| theme));
        }
        // 改时间 names no new value.
        let names_a_detail = target.len() == 1 && self.is(target.start, self.grammar.classes.detail);
        let target = if names_a_detail { end..end } else { target };
        things.retain(|thing| !self.is_vague(thing));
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
            verb.end = verb.start + 1;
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
