//! The predicate of a frame, and what follows it: objects, a new value, a duration, a purpose.

use super::{Frame, Marker, Predicate, Search};
use crate::EntityKind;
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Strain;
use crate::parse::token::Pos;
use crate::parse::words::Run;

/// How many words may follow 喜欢 or 提醒 as one object that is no noun phrase.
const MAX_DOING_TOKENS: usize = 10;
const MAX_CLEFT_CHARS: usize = 7;

impl<'p> Search<'p> {
    /// Tries the word at `at` as the predicate of `frame`.
    pub(super) fn predicate(&mut self, frame: &Frame<'p>, at: usize) {
        let words = self.words.clone();
        let headed = |predicate, end: usize| Frame { predicate, verb: at..end, link: end..end, ..frame.clone() };
        for index in 0..self.rules.len() {
            let found = &self.rules[index];
            // A rule adds nothing to a term of one word.
            if found.run.start == at && (found.run.len() > 1 || words.role(at) != Role::Term) {
                let end = found.run.end;
                let mut frame = headed(Predicate::Rule(found.name, found.spec), end);
                frame.object = found.object.clone();
                frame.negators += (at..end).filter(|&at| words.role(at) == Role::Negator).count() as u8;
                self.tail(frame, end);
            }
        }
        match (words.role(at), words.verb(at)) {
            (Role::Attribute, _) => {
                if let Some(slot) = words.attribute(at) {
                    self.attribute(headed(Predicate::Attribute(slot.id), at + 1), slot);
                }
            }
            (Role::Term | Role::Noun, _) if words.stated_alone(at).is_some() => {
                self.terms(headed(Predicate::Term, at + 1))
            }
            (Role::Copula, _) => self.copula(headed(Predicate::Verb(words.parsed.grammar.builtin.be), at + 1)),
            (Role::Verb, Some(slot)) => self.verb(headed(Predicate::Verb(slot.id), at + 1), slot),
            // 要, 会 and 没有 help another verb, or stand as one: 要买票, but 要标间.
            (role @ (Role::Want | Role::Can | Role::Negator | Role::Causative), Some(slot)) => {
                let is_a_helper = words.role(at + 1).is_verbal() && !words.belongs(at + 1)
                    || role == Role::Negator && words.role(at + 1) == Role::Aspect && !words.ends_at(at + 1);
                let mut frame = headed(Predicate::Verb(slot.id), at + 1).strained(if is_a_helper { 7 } else { 2 });
                frame.negators += u8::from(role == Role::Negator);
                // 叫顺丰来取件 gets someone to act.
                let has_an_agent = words.role(at + 1).is_person()
                    || matches!(words.pos(at + 1), Pos::Entity(EntityKind::Org, _)) && words.role(at + 2).is_verbal();
                if role != Role::Causative || !has_an_agent {
                    self.verb(frame, slot);
                }
            }
            (Role::UnlistedVerb, _) => {
                self.verb(
                    headed(Predicate::Unlisted, at + 1).strained(5),
                    words.slot(words.parsed.grammar.builtin.unlisted),
                );
            }
            (Role::Adjective, _) => {
                let end = at + 1 + usize::from(words.is(at + 1, words.classes.a_little));
                self.tail(headed(Predicate::Quality, end).strained(4), end);
            }
            _ => {}
        }
    }

    fn verb(&mut self, mut frame: Frame<'p>, slot: &'p Slot) {
        let words = self.words.clone();
        // The 在 of 喜欢在海边散步 and 不要在… opens what follows.
        let opens_a_phrase = matches!(words.role(frame.verb.end), Role::At | Role::Benefit)
            && (slot.is_an_attitude() || words.role(frame.verb.start) != Role::Verb);
        // So does the 下 of 会下冰雹.
        let opens_a_doing =
            words.role(frame.verb.start) == Role::Can && words.is(frame.verb.end, words.classes.complement);
        if !opens_a_phrase && !opens_a_doing {
            self.take_complements(&mut frame);
        }
        let end = frame.verb.end;
        // 你再推荐一家 asks for it, and 你去找他 only tells the listener what to do.
        let is_softened = words.is_article(end) || words.has(frame.verb.clone(), words.classes.briefly);
        let is_an_errand = slot.spec.seeks && is_softened
            || slot.spec.placed && (end..words.run.end).chain(frame.topic.clone()).any(|at| words.is_device(at))
            || slot.takes(Object::Matter);
        frame.requested |= frame.subject == Some(Person::Addressee)
            && is_an_errand
            && words.role(frame.verb.start) == Role::Verb
            && frame.modal.is_none()
            && frame.negators == 0
            && words.before(end) != Role::Aspect;
        frame.link = end..end;
        let is_located = slot.takes(Object::Place) && !frame.place.is_empty();
        let needs_object =
            frame.topic.is_empty() && !is_located && !matches!(slot.spec.object, Object::Optional | Object::About);
        let strain = match words.role(end) {
            _ if !needs_object => 0,
            Role::Amount => 2,
            role if role.is_nominal() || role == Role::Determiner => 12,
            _ => 6,
        };
        self.tail(frame.strained(strain), end);
        let changes = slot.changes();
        if changes && (words.leads_to_a_value(end - 1) || !frame.topic.is_empty())
            || frame.marker == Marker::Disposal && end > frame.verb.start + 1
        {
            return self.goal(&frame, end);
        }
        if slot.takes(Object::About) || frame.marker == Marker::Disposal {
            return;
        }
        frame.strain += match frame.marker {
            _ if frame.topic.is_empty() => 0,
            Marker::Fronted => 2,
            _ => 5,
        };
        if words.role(end) == Role::De {
            return self.cleft(frame, slot);
        }
        // 借给老周五万, 欠我工资, 提醒我交房租
        if let Some((person, next)) =
            words.person(end).filter(|&(_, next)| words.role(next) != Role::De && !words.ends_at(next))
        {
            let is_anothers = !matches!(frame.subject, None | Some(Person::Speaker | Person::Addressee));
            let is_speaker = person == Person::Speaker;
            if is_speaker && (is_anothers || slot.takes(Object::Clause))
                || !is_speaker && words.role(next) == Role::Amount
            {
                let (affects_speaker, requested) =
                    (is_speaker && is_anothers, frame.requested || is_speaker && !is_anothers);
                let frame = Frame { link: end..next, affects_speaker, requested, ..frame.clone() };
                self.tail(frame.clone(), next);
                return self.objects(&frame, slot, next);
            }
        }
        // 喜欢吃榴莲 gives its second verb to the liking.
        let is_attitude = slot.takes(Object::Activity)
            || slot.action() == "learn" && words.is(end, words.classes.performs)
            || slot.spec.needs_subject && words.role(frame.verb.start) == Role::Verb && slot.spec.say.is_none();
        if is_attitude
            && words.role(end).is_verbal()
            && words.len(end) == 1
            && slot.id != words.parsed.grammar.builtin.have
        {
            let next = words.skip(end + 1, |role| role == Role::Aspect);
            if !frame.topic.is_empty() {
                self.tail(Frame { link: end..next, ..frame.clone() }, next);
            }
            self.objects(
                &Frame { link: end..next, ..frame.clone() },
                words.verb(end).filter(|inner| inner.takes(Object::Name)).unwrap_or(slot),
                next,
            );
        }
        self.objects(&frame, slot, end);
    }

    /// Extends the verb over what is stuck to it: 关掉了, 查一下, 吃不了.
    fn take_complements(&self, frame: &mut Frame) {
        let (words, classes) = (&self.words, self.words.classes);
        let (at, mut end) = (frame.verb.start, frame.verb.end);
        if words.role(end) == Role::Negator && words.is(end + 1, classes.potential) {
            (frame.negators, end) = (frame.negators + 1, end + 2);
        } else if words.is_impossible(end) {
            (frame.negators, end) = (frame.negators + 1, end + 1);
        } else if words.folded(end) == "一" && words.folded(end + 1) == words.folded(at) {
            end += 2;
        }
        while words.role(end) == Role::Aspect
            || words.folded(end) == words.folded(at) && frame.negators == 0
            || words.is(end, classes.complement)
                && end <= at + 2
                && (words.role(end + 1) != Role::De || words.is(end, classes.finished))
        {
            end += 1;
        }
        frame.verb.end = end;
    }

    /// 我用的是Vue, 选的理科. With no 是, more words after the noun would make the verb its modifier.
    fn cleft(&mut self, mut frame: Frame<'p>, slot: &'p Slot) {
        let words = self.words.clone();
        let negator = usize::from(words.role(frame.verb.end + 1) == Role::Negator);
        let copula = frame.verb.end + 1 + negator;
        let is_linked = words.role(copula) == Role::Copula;
        frame.link.end = copula + usize::from(is_linked);
        frame.negators += negator as u8;
        if is_linked {
            return self.objects(&frame, slot, frame.link.end);
        }
        let whole = words.phrase_ends(copula, false).into_iter().find(|&(end, _)| words.ends_at(end));
        // 我住的房间的玻璃碎了 goes on to tell of the room.
        let is_short = |end: usize| end == copula + 1 || words.chars(&(copula..end)).len() <= MAX_CLEFT_CHARS;
        if let Some((end, strain)) = whole.filter(|&(end, _)| {
            negator == 0 && words.len(frame.verb.start) == 1 && frame.verb.len() == 1 && is_short(end)
        }) {
            self.tail(Frame { object: copula..end, ..frame.strained(strain + 4) }, end);
        }
    }

    fn objects(&mut self, frame: &Frame<'p>, slot: &'p Slot, start: usize) {
        let words = self.words.clone();
        let taking = |end: usize, strain| Frame { object: start..end, ..frame.strained(strain) };
        if slot.takes(Object::Clause) {
            let end = words.skip(start, |role| !role.is_final() && role != Role::Mask);
            // In 短信提醒给我取消 the verb is part of a name.
            let is_a_name = !frame.topic.is_empty() && words.has_role(start..end, Role::Benefit);
            return if end > start && !is_a_name {
                self.tail(taking(end, 2), end)
            };
        }
        let changes = slot.changes();
        for (end, strain) in words.phrase_ends(start, slot.takes(Object::Name)).into_iter().rev() {
            self.tail(taking(end, strain), end);
            // 设置亮度到50%
            if changes && words.len(end) == 1 && words.leads_to_a_value(end) {
                self.goal(&taking(end, strain), end + 1);
            }
            // 查快递到哪了
            if slot.takes(Object::Matter)
                && words.holds(end..words.run.end, |role| {
                    matches!(role, Role::Interrogative | Role::Aspect | Role::Negator)
                })
            {
                let last = (end..words.run.end).rfind(|&at| !words.role(at).is_final()).map_or(end, |last| last + 1);
                self.close(Frame { tail: end..last, ..taking(end, strain + 3) }, last);
            }
        }
        // 查一下我还剩多少课时
        if slot.takes(Object::Matter)
            && words.role(start) == Role::Speaker
            && words.has_role(start..words.run.end, Role::Interrogative)
        {
            let end = words.skip(start, |role| !role.is_final());
            self.tail(taking(end, 8), end);
        }
        if slot.takes(Object::Activity) {
            self.doing(frame, start, 9);
        } else if slot.spec.plan && slot.spec.seeks && words.role(start) == Role::Time {
            // 约了周三看牙
            self.doing(frame, start, 6);
        }
    }

    /// An object that is something done, and runs to the end of the clause: 在家做饭.
    fn doing(&mut self, frame: &Frame<'p>, start: usize, strain: Strain) {
        let words = &self.words;
        let end = words.skip(start, |role| {
            role.is_nominal()
                || role.is_verbal()
                || role.is_value()
                || matches!(
                    role,
                    Role::At | Role::Coordinator | Role::De | Role::Adjective | Role::Determiner | Role::Benefit
                )
        });
        let is_whole = words.ends_at(end)
            && (words.before(end).is_nominal() || words.before(end).is_verbal() || words.before(end) == Role::Amount);
        let runs_on = (start..end).any(|at| words.verb(at).is_some_and(Slot::is_an_attitude));
        if is_whole && !runs_on && (2..=MAX_DOING_TOKENS).contains(&(end - start)) {
            self.tail(Frame { object: start..end, ..frame.strained(strain) }, end);
        }
    }

    /// The new value of a change: 26度, 制冷, 最亮.
    fn goal(&mut self, frame: &Frame<'p>, start: usize) {
        let words = self.words.clone();
        let degree = words.skip(start, Role::is_adverbial);
        let mut ends = words.phrase_ends(start, true);
        ends.extend(self.figure(degree).map(|figure| (figure.end, 0)));
        ends.extend((words.role(degree) == Role::Adjective).then_some((degree + 1, 2)));
        for (end, strain) in ends {
            self.tail(Frame { goal: start..end, ..frame.strained(strain) }, end);
        }
    }

    /// The times, amounts or bare number at `start`: 1米75, 150/95.
    fn figure(&self, start: usize) -> Option<Run> {
        let words = &self.words;
        let is_a_figure = |at: usize| words.role(at).is_value() || words.is_number(at);
        let goes_on = |at: usize| is_a_figure(at) || matches!(words.folded(at), "/" | "." | " ") && is_a_figure(at + 1);
        is_a_figure(start).then(|| start..(start..words.run.end).find(|&at| !goes_on(at)).unwrap_or(words.run.end))
    }

    fn copula(&mut self, mut frame: Frame<'p>) {
        let start = frame.verb.end;
        frame.link = frame.verb.clone();
        let mut ends = self.words.phrase_ends(start, !frame.topic.is_empty());
        ends.extend(self.figure(start).map(|figure| (figure.end, 0)));
        let hides_an_attribute = !frame.topic.is_empty() && self.words.role(frame.topic.end - 1) == Role::Attribute;
        for (end, strain) in ends.into_iter().rev() {
            self.tail(
                Frame { object: start..end, ..frame.strained(strain + if hides_an_attribute { 5 } else { 1 }) },
                end,
            );
        }
    }

    /// 预算五千, 生日是5月20号, 套餐改成59元的.
    fn attribute(&mut self, mut frame: Frame<'p>, slot: &'p Slot) {
        let (words, classes) = (self.words.clone(), self.words.classes);
        let (mut at, mut is_linked) = (frame.verb.end, false);
        loop {
            let changes = words.verb(at).is_some_and(Slot::changes);
            match words.role(at) {
                // 预算不多就三百 denies no figure.
                Role::Negator if words.role(at + 1) == Role::Adjective || words.is(at + 1, classes.much) => at += 1,
                Role::Negator => frame.negators += 1,
                Role::Benefit if words.role(at + 1) == Role::Speaker => at += 1,
                // 从周三改到周五
                _ if words.is(at, classes.from) && words.role(at + 1).is_value() => at += 1,
                Role::Copula | Role::At | Role::Benefit => is_linked = true,
                _ if changes || is_linked && words.leads_to_a_value(at) && words.len(at) == 1 => is_linked = true,
                // 低压总过九十 gives no reading.
                Role::Aspect if words.is(at, classes.done) => {}
                Role::Adverb | Role::Habit | Role::Former | Role::Space | Role::Want | Role::Can => {}
                Role::Particle if words.is(at, classes.as_for) => {}
                _ if words.is(at, classes.link) => {}
                _ => break,
            }
            at += 1;
        }
        frame.link = frame.verb.end..at;
        let fits = |figure: &Run| match slot.spec.expects {
            Some(EntityKind::Time) => words.role(figure.start) == Role::Time,
            Some(_) => words.role(figure.end - 1) != Role::Time,
            None => true,
        };
        let mut ends = smallvec::SmallVec::<[(usize, Strain); 8]>::new();
        ends.extend(self.figure(at).filter(fits).map(|figure| (figure.end, 0)));
        ends.extend(words.is(at, classes.free).then_some((at + 1, 0)));
        let is_a_name = matches!(words.role(at), Role::Place | Role::Person | Role::Term)
            || matches!(words.pos(at), Pos::Latin | Pos::Entity(EntityKind::Org, _));
        if slot.spec.expects.is_none() && (is_linked || is_a_name) {
            ends.extend(words.phrase_ends(at, true).into_iter().rev());
            self.doing(&frame, at, 6);
        }
        for (end, strain) in ends {
            self.tail(Frame { object: at..end, ..frame.strained(strain) }, end);
        }
    }

    /// Terms of one kind, listed or run together: 发烧和咳嗽.
    fn terms(&mut self, mut frame: Frame<'p>) {
        let words = &self.words;
        let kind = |at: usize| words.stated_alone(at).map(|slot| slot.spec.sensitive);
        loop {
            let next = frame.verb.end + usize::from(words.role(frame.verb.end) == Role::Coordinator);
            if words.role(next) != Role::Term || kind(next) != kind(frame.verb.start) {
                break;
            }
            frame.verb.end = next + 1;
        }
        frame.object = frame.verb.clone();
        // A condition that only its ending shows may be any other noun.
        frame.strain +=
            if words.role(frame.verb.start) == Role::Noun { 3 } else { 0 } + if frame.topic.is_empty() { 0 } else { 3 };
        let end = frame.verb.end;
        self.tail(frame, end);
    }

    /// Closes `frame` at `start`, and again after each thing that can trail it there.
    fn tail(&mut self, mut frame: Frame<'p>, start: usize) {
        let (words, classes) = (self.words.clone(), self.words.classes);
        frame.tail = start..start;
        if !self.is_promising(&frame) {
            return;
        }
        self.close(frame.clone(), start);
        let have = words.parsed.grammar.builtin.have;
        let mut at = start;
        // 腰疼了有半个多月了, 买两包吧
        loop {
            let leads = |&at: &usize| {
                words.role(at).is_adverbial()
                    || words.role(at) == Role::Aspect
                    || words.verb(at).is_some_and(|verb| verb.id == have)
                        && words.role(at) == Role::Verb
                        && !words.role(at + 2).is_nominal()
            };
            let value = (at..words.run.end).find(|at| !leads(at)).unwrap_or(words.run.end);
            let is_trailing = words.role(value).is_value()
                || words.is_number(value) && at == value
                || words.role(value) == Role::Determiner && !words.is_pointer(value) && words.ends_at(value + 1);
            if !is_trailing || self.rules.iter().any(|found| found.run.start == value) {
                break;
            }
            frame.strain += if words.role(value) == Role::Time { 3 } else { 1 };
            at = value + 1;
            self.close(frame.clone(), at);
        }
        if words.is(at, classes.long_since) {
            self.close(frame.strained(1), at + 1);
        }
        let is_an_allergy = matches!(frame.predicate, Predicate::Verb(id) if words.slot(id).takes(Object::About));
        if is_an_allergy {
            // 花粉过敏很严重
            let is_a_joint = |at: usize| {
                (words.role(at).is_adverbial() || words.is(at, classes.so_that)) && !words.is(at, classes.grave)
            };
            let degree = (at..words.run.end).find(|&at| !is_a_joint(at)).unwrap_or(at);
            if words.is(degree, classes.grave) {
                self.close(frame.strained(1), degree + 1);
            }
        }
        if matches!(frame.predicate, Predicate::Term | Predicate::Rule(..)) {
            // 疼得厉害, 已经治好了, 又犯了
            let word = words.skip(at + usize::from(words.is(at, classes.so_that)), |role| {
                role.is_adverbial() || role == Role::Aspect
            });
            let word = word - usize::from(word > at && words.is(word - 1, classes.flaw));
            let word = word
                + usize::from(
                    words.len(word) == 1 && words.role(word) != Role::Negator && words.is(word + 1, classes.recovered),
                );
            if [classes.flaw, classes.recovered, classes.recurs].iter().any(|&class| words.is(word, class)) {
                let end = words.skip(word + 1, |role| role == Role::Aspect);
                self.close(frame.strained(1), end + usize::from(words.role(end) == Role::Amount));
            }
        }
        self.purpose(&frame, at);
    }

    /// A bare second verb says what the first is for: 去哈尔滨看冰雕, 用支付宝付款.
    fn purpose(&mut self, frame: &Frame<'p>, start: usize) {
        let words = &self.words;
        let is_own_act = |slot: &Slot| {
            slot.spec.placed
                || slot.spec.change != Change::States
                || slot.spec.critical
                || slot.id == words.parsed.grammar.builtin.have
                || slot.takes(Object::Activity)
        };
        let opens = match words.role(start) {
            Role::Verb => !words.verb(start).is_some_and(is_own_act) && !words.is_device(start + 1),
            Role::Term => words
                .stated_alone(start)
                .is_some_and(|slot| slot.spec.sensitive.is_none() && !slot.takes(Object::Owner)),
            Role::At => words.is(start, words.classes.from),
            role => role == Role::UnlistedVerb,
        };
        let has_object =
            !frame.object.is_empty() || matches!(frame.predicate, Predicate::Term) && frame.modal.is_some();
        let end = words.skip(start + 1, |role| {
            role.is_verbal()
                || role.is_value()
                || matches!(role, Role::Noun | Role::Place | Role::Kin | Role::Term | Role::Determiner)
        });
        let is_done =
            words.role(end) == Role::Aspect && !words.has_role(frame.verb.clone(), Role::Aspect) && frame.negators == 0;
        let is_a_state = matches!(frame.predicate, Predicate::Verb(id) if words.slot(id).spec.stative);
        if opens
            && has_object
            && !is_a_state
            && !is_done
            && words.role(frame.verb.start) != Role::Copula
            && !matches!(frame.predicate, Predicate::Attribute(_) | Predicate::Rule(..))
        {
            let intends = frame.modal.is_some()
                || frame.requested
                || words.verb(frame.verb.start).is_some_and(|slot| slot.spec.seeks || slot.takes(Object::Destination));
            self.close(frame.strained(if intends { 5 } else { 9 }), end);
        }
    }
}
