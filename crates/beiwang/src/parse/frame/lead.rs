//! What stands before a predicate: the subject, a topic, negators, modals and adverbials.

use super::{Frame, Marker, Predicate, Search};
use crate::lexicon::slot::Object;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Strain;
use crate::parse::token::Pos;

impl<'p> Search<'p> {
    /// Tries every way for `frame`, which has been read up to `at`, to go on.
    pub(super) fn lead(&mut self, frame: &Frame<'p>, at: usize) {
        if !self.is_promising(frame) {
            return;
        }
        if at == self.words.run.end {
            return self.without_predicate(frame, at);
        }
        if frame.subject.is_some() && self.gives_a_sex_and_an_age(at) {
            return self.lead(frame, at + 1);
        }
        self.predicate(frame, at);
        self.topic(frame, at);
        match self.words.role(at) {
            role if role.is_person() => self.subject(frame, at),
            Role::Disposal => self.marked_topic(frame, at + 1, Marker::Disposal),
            Role::About => self.marked_topic(frame, at + 1, Marker::About),
            Role::Benefit => self.beneficiary(frame, at),
            Role::At => self.location(frame, at),
            Role::Passive => {
                let frame = Frame { passive: true, ..frame.clone() };
                self.lead(&frame, at + 1);
                self.after_phrase(at + 1, 0, |_| frame.clone());
            }
            _ => {
                if let Some((frame, next)) = self.adverbial(frame.clone(), at) {
                    self.lead(&frame, next);
                }
            }
        }
    }

    /// 本人男29岁, but 我女 may be a daughter.
    fn gives_a_sex_and_an_age(&self, at: usize) -> bool {
        let (words, classes) = (&self.words, self.words.classes);
        words.is(at, classes.sex)
            && words.len(at - 1) > 1
            && words.role(at + 1) == Role::Amount
            && words.spells(at + 1..at + 2, classes.of_age)
    }

    /// Goes on after each noun phrase that starts at `start`, with the frame that `taking` makes of its end.
    fn after_phrase(&mut self, start: usize, extra: Strain, taking: impl Fn(usize) -> Frame<'p>) {
        for (end, strain) in self.words.phrase_ends(start, false).into_iter().rev() {
            let frame = taking(end);
            // In 今天我的快递到了 the subject starts at 我的.
            let owns = |at: usize| {
                (self.words.role(at), self.words.role(at + 1)) == (Role::Speaker, Role::De)
                    && !matches!(
                        self.words.before(at),
                        Role::Benefit | Role::Coordinator | Role::Verb | Role::UnlistedVerb
                    )
            };
            let is_an_unmarked_topic = frame.topic == (start..end) && frame.marker == Marker::None;
            if is_an_unmarked_topic && (start + 1..end).any(owns) {
                continue;
            }
            let hidden = if is_an_unmarked_topic { self.hidden_predicate(start, end) } else { 0 };
            self.lead(&frame.strained(strain + extra + hidden), end);
        }
    }

    /// The strain of an unmarked topic that could as well be a predicate: 关掉电视, 睡不着, 项目用的.
    fn hidden_predicate(&self, start: usize, end: usize) -> Strain {
        let words = &self.words;
        let is_a_verb =
            |at: usize| words.role(at) == Role::Verb && (!words.belongs(at) || words.is(at, words.classes.step));
        let is_modified = words.has_role(start..end, Role::De);
        match words.role(end - 1) {
            _ if words.role(end) == Role::Speaker
                || words.verb(end).is_some_and(|slot| slot.changes() && !slot.spec.placed) =>
            {
                0
            }
            _ if words.role(start) == Role::Amount && words.role(end) == Role::Attribute => 6,
            Role::De if words.role(start) == Role::Verb || is_a_verb(end - 2) => 6,
            Role::Term if words.stated_alone(end - 1).is_some_and(Slot::is_health) => 8,
            _ if is_a_verb(start) && !is_modified => 5,
            _ => 0,
        }
    }

    fn adverbial(&self, mut frame: Frame<'p>, at: usize) -> Option<(Frame<'p>, usize)> {
        let (words, classes) = (&self.words, self.words.classes);
        let next = words.role(at + 1);
        match words.role(at) {
            Role::Negator => frame.negators += 1,
            // The wish outranks the ability: 希望能退款.
            Role::Want => frame.modal = Some(at),
            Role::Can => frame.modal = frame.modal.or(Some(at)),
            Role::Please if words.is(at, classes.reminding) && matches!(next, Role::Speaker | Role::Kin) => {}
            // 请记住我女儿叫朵朵 asks only for attention.
            Role::Please if next == Role::Opinion => {}
            // In 没钱请律师 it is "hire".
            Role::Please if words.len(at) == 1 && at > words.run.start && next.is_nominal() => return None,
            Role::Please => frame.requested = true,
            Role::Interrogative if words.is(at, classes.polar) && matches!(next, Role::Benefit | Role::Disposal) => {}
            Role::Adverb | Role::Habit | Role::Former | Role::Time | Role::Space => {}
            // 我一个人住上海
            Role::Determiner
                if frame.subject.is_some()
                    && words.is(at, classes.indefinite)
                    && words.is(at + 1, classes.self_noun) =>
            {
                return Some((frame.strained(1), at + 2));
            }
            // In 要两张去南京的票 the count opens what is wanted.
            Role::Amount if frame.modal == Some(at.wrapping_sub(1)) && words.has_role(at..words.run.end, Role::De) => {
                return None;
            }
            Role::Amount => frame.strain += 3,
            // In 儿子知道有个太阳系 it is a verb, and no small talk.
            Role::Chat
                if matches!(frame.subject, Some(Person::Pronoun(_) | Person::Relation(_)))
                    && words.pos(at) == Pos::Verb
                    && words.len(at) > 1 =>
            {
                return None;
            }
            Role::Chat | Role::Particle | Role::Connective if frame.negators == 0 => {}
            Role::Determiner
                if words.is_pointer(at) && (next == Role::Attribute || words.len(at) == 1 && !next.is_nominal()) => {}
            Role::Coordinator if at == words.run.start && words.verb(at).is_some() => frame.strain += 2,
            // 听得云里雾里
            Role::Verb
                if words.is(at + 1, classes.so_that) && words.verb(at + 2).is_some_and(|slot| slot.spec.counted) =>
            {
                return Some((frame, at + 2));
            }
            // 我是海鲜过敏
            Role::Copula
                if (at..words.run.end).any(|at| words.verb(at).is_some_and(|slot| slot.takes(Object::About))) => {}
            // 是 for emphasis. Denied, it denies what follows: 不是想退货.
            // In 是跑运输的司机 it is the verb.
            Role::Copula
                if next.is_verbal()
                    && (at..words.run.end).any(|at| words.role(at) == Role::De && words.role(at + 1).is_nominal())
                    && frame.subject.is_some() =>
            {
                return None;
            }
            Role::Copula if !next.is_nominal() || frame.subject.is_none() && next != Role::Noun => frame.strain += 2,
            // 我说了我要退货, 记住我不吃辣
            Role::Say | Role::Opinion
                if words.is(at, classes.vouches) && frame.negators == 0 && frame.topic.is_empty() =>
            {
                // What one says to others, or as a rule, need not be so: 我跟儿子说, 我在群里说, 我一律说.
                let is_a_rule = [classes.usual, classes.total].iter().any(|&class| words.is(at.wrapping_sub(1), class));
                let is_to_another = matches!(words.before(at), Role::Kin | Role::Person | Role::Third)
                    && words.role(words.skip(at + 1, |role| role == Role::Aspect)) != Role::Speaker
                    && (frame.tokens.start..at).any(|at| words.role(at) == Role::Coordinator);
                // 今天讲花生过敏 gives a topic.
                let is_a_lecture = frame.subject.is_none() && words.is(at, classes.lecturing) && next.is_nominal();
                // 老板让我留下，说给我买车
                let is_a_promise = frame.subject.is_none() && next == Role::Benefit;
                if words.role(at) == Role::Say
                    && (is_to_another
                        || is_a_promise
                        || is_a_lecture
                        || !frame.place.is_empty()
                        || is_a_rule && words.len(at - 1) > 1)
                {
                    return None;
                }
                frame.subject.take_if(|subject| match subject {
                    Person::Relation(who) => words.is(who.start, classes.authority),
                    who => matches!(who, Person::Speaker | Person::Addressee),
                });
                let next = words.skip(at + 1, |role| role == Role::Aspect);
                let next = next + usize::from(words.is(next, classes.briefly) && words.role(next + 1) == Role::Speaker);
                frame.subject_words = frame.tokens.start..next;
                return frame.subject.is_none().then_some((frame, next));
            }
            // 和老婆, 带爸妈
            role if role == Role::Coordinator || words.is(at, classes.escort) => {
                let (_, end) = words.person(at + 1).filter(|_| !words.is(at, classes.than))?;
                return Some((frame.strained(1), end));
            }
            // 去体检, 改去腾冲
            Role::Verb if next.is_verbal() || next == Role::Term => {
                let goes =
                    words.len(at) == 1 && (words.verb(at)?.takes(Object::Destination) || words.is(at, classes.hither));
                frame.strain += (goes || words.is(at, classes.qualifying)).then_some(1)?;
            }
            _ => return None,
        }
        Some((frame, at + 1))
    }

    fn subject(&mut self, frame: &Frame<'p>, at: usize) {
        let words = &self.words;
        let Some((person, end)) = words.person(at) else { return };
        let mut frame = frame.clone();
        let is_called = words.is_a_form_of_address(at) && person != Person::Addressee
            || words.role(end) == Role::Chat && words.role(at) != Role::Third;
        if person == Person::Addressee
            && frame.negators == 0
            && frame.modal.is_some_and(|modal| modal + 1 == at && words.role(modal) == Role::Want)
            && matches!(words.role(end), Role::Disposal | Role::Benefit | Role::Verb)
        {
            // 我需要你把灯关掉
            frame.requested = true;
        } else if is_called
            && at == frame.tokens.start
            && (words.role(end).is_person() || words.role(end) == Role::Chat)
        {
            frame.subject_words.end = end;
        } else if frame.subject.is_some()
            || frame.negators > 0
            || frame.modal.is_some()
            || frame.passive
            || frame.marker != Marker::None
            || !frame.beneficiary.is_empty()
        {
            return;
        } else {
            let start = if frame.subject_words.is_empty() { at } else { frame.subject_words.start };
            (frame.subject, frame.subject_words) = (Some(person), start..end);
            if words.role(end) == Role::De {
                frame.subject_words.end += 1;
                let strain = if frame.topic.is_empty() { 0 } else { Strain::MAX / 2 };
                // 我的预算是…, 我的鼻炎好了, 您的诊断为…
                if matches!(words.role(end + 1), Role::Attribute | Role::Term)
                    || words.verb(end + 1).is_some_and(|slot| slot.spec.reviewed)
                {
                    self.predicate(&frame.strained(strain), end + 1);
                }
                return self.topic(&frame, end + 1);
            }
            if !frame.topic.is_empty() {
                // 隔壁的老师 is somebody, but nobody we can name.
                let is_described = words.before(at) == Role::De || words.is(at - 1, words.classes.within_a_place);
                if is_described && words.role(at) != Role::Speaker {
                    frame.subject = Some(Person::Unknown);
                }
                frame.marker = Marker::Fronted;
            }
        }
        self.lead(&frame, end);
    }

    fn topic(&mut self, frame: &Frame<'p>, at: usize) {
        let role = self.words.role(at);
        let is_awaited = frame.negators > 0
            || frame.modal.is_some()
            || frame.passive
            || frame.affects_speaker
            || !frame.beneficiary.is_empty();
        let is_owner = role.is_person() && self.words.role(at + 1) != Role::Noun || role == Role::Speaker;
        let opens = role.is_nominal()
            || role.is_verbal()
            || role.is_value()
            || matches!(role, Role::Determiner | Role::Adjective | Role::Negator);
        if frame.topic.is_empty() && opens && !is_awaited && !is_owner {
            let extra = if role.is_person() { 2 } else { Strain::from(role == Role::Negator) };
            self.after_phrase(at, extra, |end| Frame { topic: at..end, ..frame.clone() });
        }
    }

    fn marked_topic(&mut self, frame: &Frame<'p>, mut start: usize, marker: Marker) {
        let mut frame = frame.clone();
        frame.requested |= marker == Marker::Disposal && frame.subject == Some(Person::Addressee);
        if !frame.topic.is_empty() {
            return;
        }
        match self.words.person(start) {
            // 把张三的预约改了 is about 张三.
            Some((owner, end)) if self.words.role(end) == Role::De && frame.subject.is_none() => {
                (frame.subject, frame.subject_words) = (Some(owner), start..end + 1);
                start = end + 1;
            }
            Some((Person::Speaker, end)) if marker == Marker::Disposal => {
                self.lead(&Frame { affects_speaker: true, ..frame.clone() }, end);
            }
            _ => {}
        }
        if marker == Marker::Disposal && self.words.role(start) == Role::Attribute {
            self.predicate(&frame, start);
        }
        self.after_phrase(start, 0, |end| Frame { topic: start..end, marker, ..frame.clone() });
    }

    fn beneficiary(&mut self, frame: &Frame<'p>, at: usize) {
        let is_anothers = !matches!(frame.subject, None | Some(Person::Speaker | Person::Addressee));
        match self.words.person(at + 1) {
            // 给我的空调设置26度
            Some((Person::Speaker, end)) if self.words.role(end) == Role::De => {
                self.marked_topic(frame, at + 1, Marker::Disposal)
            }
            Some((Person::Speaker, end))
                if self.words.len(at + 1) == 1
                    || self.words.is(at + 1, self.words.classes.we)
                    || self.words.role(end).is_verbal() && self.words.len(end) > 1 =>
            {
                self.lead(&Frame { requested: !is_anothers, affects_speaker: is_anothers, ..frame.clone() }, end);
            }
            Some((_, end)) => self.lead(&Frame { beneficiary: at..end, ..frame.clone() }, end),
            None => {
                self.lead(&frame.strained(1), at + 1);
                self.after_phrase(at + 1, 1, |end| Frame { beneficiary: at..end, ..frame.clone() });
            }
        }
    }

    /// Reads 在 with its place, or as the mark of something going on.
    fn location(&mut self, frame: &Frame<'p>, at: usize) {
        if self.words.role(at + 1) == Role::Time {
            self.lead(frame, at + 2);
        }
        if frame.place.is_empty() {
            self.after_phrase(at + 1, 0, |end| Frame { place: at + 1..end, ..frame.clone() });
        }
        if !self.words.role(at + 1).is_nominal() || self.words.role(at + 1) == Role::Term {
            self.lead(&frame.strained(1), at + 1);
        }
    }

    /// A clause may end with no predicate: 我在杭州, 6个人, 本人女.
    fn without_predicate(&mut self, frame: &Frame<'p>, end: usize) {
        let words = &self.words;
        let end = words.bare_end(frame.tokens.start..end);
        let (predicate, strain) = match () {
            () if !frame.place.is_empty() && frame.place.end == end => (Predicate::Located, 3),
            () if (frame.tokens.start == words.run.start || words.before(frame.tokens.start) == Role::Space)
                && frame.negators == 0
                && frame.modal.is_none() =>
            {
                (Predicate::Bare, 8)
            }
            () => return,
        };
        self.close(Frame { predicate, verb: end..end, tail: end..end, ..frame.strained(strain) }, end);
    }
}
