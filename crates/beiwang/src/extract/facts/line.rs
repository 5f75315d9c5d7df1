//! Words a draft. Apart from a few joints and canonical verbs, a line is in the user's words.

use super::draft::{Draft, Part};
use super::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, Piece, SPEAKER, Wording};
use crate::parse::frame::{Marker, Predicate};
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::words::{Run, Words};
use crate::render::joints::{ASIDE, HOPES, IS, OF, REQUIRES, WANTS, WANTS_NOT};
use crate::{Entity, Str};

/// The wording of `draft`, in which `object` has its place, and the values that it names.
pub(super) fn write<'p>(
    statement: &Statement<'_, 'p>,
    draft: &Draft<'p>,
    subject: &Person,
    object: &Run,
) -> (Wording, Vec<Entity>) {
    let words = &statement.passage.words;
    let is_fixed = |at: usize| match words.role(at) {
        Role::Time => false,
        role => role != Role::Speaker && !words.is(at, words.classes.full_form),
    };
    let object = if object.clone().all(is_fixed) { object.clone() } else { 0..0 };
    let wording = Wording::about(&opening(words, draft, subject));
    let mut line = Line { statement, draft, words, object, wording, values: Vec::new(), last: None };
    for part in &draft.line {
        match part {
            Part::Joint(joint) => line.joint(joint),
            Part::Said(run) => line.said(run.clone()),
            Part::Owned(run) => line.owned(run.clone()),
            Part::Lead => line.lead(),
            Part::Verb => line.verb(),
            Part::Tail => line.tail(),
        }
    }
    if let Some(exception) = statement.exception() {
        line.joint(ASIDE[0]);
        line.said(exception);
        line.joint(ASIDE[1]);
    }
    (line.wording, line.values)
}

fn opening(words: &Words, draft: &Draft, subject: &Person) -> Str {
    let mut opening = Str::const_new(SPEAKER);
    match subject {
        // Nobody has a 对方.
        Person::Relation(run) if run.len() == 1 && words.is(run.start, words.classes.counterpart) => {
            opening = words.said(run).into();
        }
        Person::Relation(run) => {
            for at in run.clone().filter(|&at| words.role(at) != Role::De) {
                opening.extend([OF, in_full(words, at)]);
            }
        }
        Person::Named(run) => {
            // 我朋友小王
            let relation = run.start.checked_sub(1).filter(|&at| words.role(at) == Role::Kin);
            // Whoever has an errand is a customer. But 用户李老师对花生过敏 would say that of the one who writes.
            let describes =
                draft.slot.spec.lasting || draft.slot.is_health() || !draft.slot.spec.task && draft.attribute.is_none();
            match relation {
                Some(at) => opening.extend([OF, in_full(words, at)]),
                None if describes => opening.clear(),
                None => {}
            }
            opening.push_str(words.said(run));
        }
        Person::Pronoun(at) => opening.push_str(words.said(&(*at..at + 1))),
        Person::Speaker | Person::Addressee | Person::Unknown => {}
    }
    opening
}

/// 妈妈 for 妈.
fn in_full<'p>(words: &Words<'p>, at: usize) -> &'p str {
    words.parsed.tokens[at].value(words.classes.full_form).unwrap_or_else(|| words.said(&(at..at + 1)))
}

struct Line<'a, 'p> {
    statement: &'a Statement<'a, 'p>,
    draft: &'a Draft<'p>,
    words: &'a Words<'p>,
    object: Run,
    wording: Wording,
    values: Vec<Entity>,
    /// The position of the last word written, if it was the user's.
    last: Option<usize>,
}

impl Line<'_, '_> {
    fn joint(&mut self, joint: &str) {
        self.wording.push(Piece::Words(joint));
        self.last = None;
    }

    /// 的 joins a subject to what it owns, but not to 上周买的吹风机.
    fn owned(&mut self, run: Run) {
        let opens_a_modifier = self.words.role(run.start).is_verbal()
            || matches!(self.words.role(run.start), Role::Time | Role::Adverb | Role::Habit);
        if !opens_a_modifier || !self.words.has_role(run.clone(), Role::De) {
            self.joint(OF);
        }
        self.said(run);
    }

    fn said(&mut self, run: Run) {
        let (words, classes) = (self.words, self.words.classes);
        for at in run.clone() {
            let role = words.role(at);
            // 19:00 and 4人位 must not run together.
            if role.is_value()
                && words.folded(at).starts_with(|c: char| c.is_ascii_digit())
                && self.last.is_some_and(|last| {
                    words.role(last) == Role::Time && !self.dates_an_age(last) || words.is_number(last)
                })
            {
                self.joint(" ");
            }
            let value = words.entity(at).filter(|_| role.is_value() || role == Role::Place);
            self.values.extend(value.cloned());
            let piece = match role {
                _ if self.object.start == at && !self.object.is_empty() => Piece::Object,
                _ if self.object.contains(&at) => Piece::Words(""),
                Role::Time if self.draft.slot.spec.verbatim => Piece::Words(&self.yearly(at)),
                Role::Time if self.is_usual(at) || self.dates_an_age(at) || self.names_a_sort(at, &run) => {
                    Piece::Words(words.said(&(at..at + 1)))
                }
                _ if value.is_some() => Piece::Value(self.values.len() - 1),
                // 我老公给我妈买了保险
                Role::Speaker if words.role(at + 1) == Role::Kin && self.statement.is_anothers() => {
                    Piece::Words(&[SPEAKER, OF].concat())
                }
                Role::Speaker if words.role(at + 1) == Role::Kin => Piece::Words(""),
                Role::Speaker if !words.is(at, classes.reflexive) => Piece::Words(SPEAKER),
                Role::Aspect if self.statement.is_to_come() => Piece::Words(""),
                Role::Aspect => Piece::Words(in_full(words, at)),
                Role::Kin if words.len(at) == 1 && !self.is_part_of_a_word(at, &run) => {
                    Piece::Words(in_full(words, at))
                }
                Role::Space => Piece::Words(" "),
                _ => Piece::Words(words.said(&(at..at + 1))),
            };
            self.wording.push(piece);
            self.last = Some(at);
        }
    }

    /// The 哥 of 明哥 and the 妹 of 妹纸 are nobody's relation.
    fn is_part_of_a_word(&self, at: usize, run: &Run) -> bool {
        let is_a_stub = |at: usize| self.words.len(at) == 1 && self.words.role(at) == Role::Noun;
        let follows_a_name = matches!(
            self.words.before(at),
            Role::Noun | Role::Adjective | Role::Person | Role::Place | Role::UnlistedVerb
        );
        let is_a_home = self.words.is(at + 1, self.words.classes.household);
        at > run.start && follows_a_name || run.contains(&(at + 1)) && is_a_stub(at + 1) && !is_a_home
    }

    /// Whether the time at `at` is that of a habit (一般十一点), and so no date.
    fn is_usual(&self, at: usize) -> bool {
        let (words, usual) = (self.words, self.words.classes.usual);
        // A time that names no day may belong to a habit of the clause before: 每天吃药，早上一片.
        let reach = if words.spells(at..at + 1, words.classes.from_today) { 2 } else { 8 };
        // In a story, a bare 晚上 is some evening of it.
        let is_a_routine = self.draft.slot.spec.lasting && !self.statement.is_done() && !self.statement.frame.requested;
        let is_undated = (!self.statement.passage.is_chat || is_a_routine)
            && reach > 2
            && !words.spells(at..at + 1, words.classes.dated);
        // 周日都要去
        let is_each = words.is(at + 1, words.classes.total)
            && words.entity(at).and_then(Entity::period).is_some_and(|period| period.phrasing.guessed_date);
        // 夜里腿老抽筋
        let recurs = reach > 2 && words.has(at..self.draft.tokens.end, words.classes.always);
        is_undated || is_each || recurs || words.has(at.saturating_sub(reach)..at + 2, usual)
    }

    /// The 周末 of 周末班 and the 三号 of 三号师傅 are no dates.
    fn names_a_sort(&self, at: usize, run: &Run) -> bool {
        let (words, classes) = (self.words, self.words.classes);
        let is_a_number = words.len(at) <= 3 && words.ends_in(at, classes.variant) && words.role(at + 1) == Role::Kin;
        run.contains(&(at + 1)) && (is_a_number || words.is(at, classes.any_week) && words.role(at + 1) == Role::Noun)
    }

    /// An age is shown with the day on which it was said, so its 今年 needs no date.
    fn dates_an_age(&self, at: usize) -> bool {
        let spec = &self.draft.slot.spec;
        spec.single && spec.passing > 0 && self.words.is(at, self.words.classes.this_year)
    }

    /// A day that comes every year, as it was said, unless it was told from today: 生日是明天.
    fn yearly(&self, at: usize) -> Str {
        let start = self.words.entity(at).and_then(|time| time.period()?.start);
        match start.filter(|_| self.words.spells(at..at + 1, self.words.classes.from_today)) {
            Some(day) => crate::render::joints::day_of_year(day.date()),
            None => self.words.said(&(at..at + 1)).into(),
        }
    }

    fn lead(&mut self) {
        let (words, frame, classes) = (self.words, self.statement.frame, self.words.classes);
        let spec = &self.draft.slot.spec;
        let is_handed_over = self.draft.negated != frame.negated() && spec.counted;
        // Asked for, 送 is the listener's doing.
        let is_the_listeners = frame.requested && words.is(frame.verb.start, classes.giving);
        let mut wish = match () {
            () if !self.is_a_wish() => "",
            () if is_the_listeners => REQUIRES,
            () => WANTS,
        };
        for at in frame.tokens.start..frame.verb.start {
            let is_elsewhere = frame.subject_words.contains(&at) || frame.topic.contains(&at);
            let is_inner = frame.place.contains(&at) || frame.beneficiary.contains(&at);
            let is_kept = match words.role(at) {
                _ if is_elsewhere => false,
                // A count of questions goes with no adverb, and 把…改到 with no 从.
                _ if spec.counted && !frame.negated() || is_handed_over => false,
                _ if frame.beneficiary.contains(&at) && self.statement.is_given_to_a_patient(self.draft) => false,
                _ if is_inner => !self.draft.slot.changes() || frame.beneficiary.contains(&at),
                Role::Negator if words.is(at, classes.forbids) => {
                    self.joint(WANTS_NOT);
                    false
                }
                Role::Negator => frame.negators > 0,
                Role::Copula => words.before(at) == Role::Negator && frame.negators > 0,
                Role::Want if words.is(at, classes.ideally) => {
                    self.joint(HOPES);
                    false
                }
                Role::Want | Role::Can => frame.modal == Some(at) && (!frame.requested || frame.negated()),
                Role::Benefit => frame.affects_speaker,
                Role::Disposal => frame.affects_speaker && frame.marker == Marker::None,
                Role::Speaker => frame.affects_speaker,
                Role::At => !self.draft.slot.changes() && (!frame.requested || !frame.place.is_empty()),
                Role::Adverb | Role::Habit => {
                    let is_still = words.role(at + 1) == Role::Negator && words.is(at, classes.still);
                    let is_left_over = words.is(at, classes.setting)
                        && at > self.statement.words.run.start
                        && self.last != Some(at - 1)
                        && !frame.topic.contains(&(at - 1))
                        && !frame.subject_words.contains(&(at - 1));
                    let only_goes_on = at == self.statement.words.run.start && words.is(at, classes.thereafter);
                    let is_to_come =
                        words.is(at, classes.imminent) && (frame.subject.is_some() || spec.stative) && !frame.requested;
                    // 一点辣都吃不了
                    let ends_a_denial = words.is(at, classes.regardless)
                        && frame.negated()
                        && self.last.is_some_and(|last| words.is(last, classes.a_little));
                    (is_still
                        || ends_a_denial
                        || is_to_come
                        || words.role(at + 1).counts() && words.starts_in(at, classes.ordinal)
                        || !words.is(at, classes.idle_adverb))
                        && !is_left_over
                        && !only_goes_on
                }
                Role::Verb => spec.say.is_none() && !words.is(at, classes.hither) || words.role(at + 1).is_person(),
                Role::Time if self.dates_an_age(at) => false,
                Role::Time | Role::Amount
                    if self.draft.slot.changes() && words.is(at.wrapping_sub(1), classes.from) =>
                {
                    false
                }
                // 最近这一周 is no week of the calendar.
                Role::Time if words.is(at.wrapping_sub(1), classes.lately) => false,
                Role::Determiner => words.is(at + 1, classes.self_noun),
                Role::Passive => frame.goal.is_empty(),
                // 二十七岁女生
                Role::Amount if spec.say.as_deref() == Some(IS) && matches!(frame.predicate, Predicate::Term) => false,
                Role::Time | Role::Amount | Role::Former => true,
                Role::Coordinator => {
                    let next = words.role(at + 1);
                    at > frame.tokens.start && next != Role::Addressee || matches!(next, Role::Kin | Role::Person)
                }
                role => role.is_nominal() || matches!(role, Role::UnlistedVerb | Role::Stranger),
            };
            if is_kept {
                // 要 goes after a time, and before all else: 明天要重新给妈妈买.
                let is_a_time =
                    words.holds(at..frame.verb.start, Role::is_value) && !is_inner || words.role(at) == Role::Habit;
                if !is_a_time && !words.is(at, classes.hereafter) {
                    self.joint(std::mem::take(&mut wish));
                }
                self.said(at..at + 1);
            }
        }
        self.joint(wish);
    }

    /// Whether it is asked for in words that the line leaves out, so that the line needs a 要.
    fn is_a_wish(&self) -> bool {
        let (words, frame, classes) = (self.words, self.statement.frame, self.words.classes);
        let spec = &self.draft.slot.spec;
        let says_so = spec.say.as_deref() == Some(WANTS) || words.role(frame.verb.start) == Role::Want;
        // 改一下价格吧 asks for it.
        let is_urged = frame.subject.is_none()
            && frame.modal.is_none()
            && spec.task
            && !spec.placed
            && !spec.seeks
            && frame.goal.is_empty()
            && !self.statement.is_done()
            && spec.change != Change::Retires
            && words.has(frame.verb.start + 1..frame.verb.end, classes.briefly);
        // 买小米吧 has bought nothing yet, and 推荐点零食 has found nothing.
        let is_an_order = self.draft.slot.id == self.statement.builtin().find
            && frame.subject.is_none()
            && frame.verb.start == frame.tokens.start;
        let is_chosen = (spec.seeks || spec.task && !spec.placed && spec.change == Change::States)
            && frame.modal.is_none()
            && !self.statement.is_done()
            && (is_an_order || words.has(frame.verb.end..frame.tokens.end, classes.suggesting));
        // 八点叫我起床, 来首轻音乐
        let is_arranged = matches!(frame.predicate, Predicate::Rule(..)) && spec.task && spec.say.is_some();
        (frame.requested || is_urged || is_chosen || is_arranged && frame.modal.is_none())
            && !frame.negated()
            && !spec.counted
            && !says_so
            && !spec.requirement
            && !matches!(frame.predicate, Predicate::Attribute(_))
    }

    fn verb(&mut self) {
        let (words, frame, classes) = (self.words, self.statement.frame, self.words.classes);
        let spec = &self.draft.slot.spec;
        let holds = |role| words.holds(frame.verb.clone(), |other| other == role);
        let holds_the_denial =
            self.draft.negated && !words.has_role(frame.tokens.start..frame.verb.start, Role::Negator);
        // 做了六年会计, 想当医生: 是 takes no 了 and no wish.
        let is_over_time = spec.stative
            && (holds(Role::Aspect)
                || holds(Role::Verb)
                    && (frame.modal.is_some()
                        || !frame.tail.is_empty()
                        || !frame.beneficiary.is_empty()
                        || words.has_role(self.statement.lead(), Role::At)));
        // 买房, where 购买房 would jar.
        let is_terse = spec.seeks
            && words.chars(&self.draft.object.words).len() == 1
            && words.len(frame.verb.start) == 1
            && !words.is(frame.verb.start, classes.needs_its_kind);
        // 买到 tells how it turned out.
        let has_a_result = self.statement.is_done() && words.is(frame.verb.start + 1, classes.towards);
        let is_its_own = is_over_time
            || is_terse
            || self.statement.scene().is_some()
            || has_a_result
            || words.is(frame.verb.start, classes.plain_verb);
        let say = spec.say.as_deref().filter(|_| !holds_the_denial && !is_its_own);
        // 没了 needs its 了, and 不用了 takes no object.
        let is_lost = |at: usize| words.before(at) == Role::Negator && !spec.task;
        say.into_iter().for_each(|say| self.joint(say));
        for at in frame.verb.clone() {
            let is_kept = match words.role(at) {
                Role::Aspect if words.is(at, classes.done) && !is_lost(at) => {
                    self.statement.is_done() && !frame.negated() && !spec.placed && !spec.counted
                }
                Role::Aspect => say.is_none() || !spec.counted,
                _ => {
                    say.is_none()
                        && (at == frame.verb.start
                            || !words.is(at, classes.briefly)
                            || words.before(at) == Role::Negator)
                }
            };
            if is_kept {
                self.said(at..at + 1);
            }
        }
    }

    fn tail(&mut self) {
        let (words, frame) = (self.words, self.statement.frame);
        let is_idle = |at: usize| {
            let ends_an_order = words.role(at) == Role::Aspect && (frame.requested || self.draft.slot.spec.placed);
            let only_joins = !self.draft.slot.takes(Object::Matter)
                && at < frame.tail.end - 1
                && words.verb(at).is_some_and(|verb| verb.id == self.statement.builtin().have);
            ends_an_order
                || only_joins
                || words.role(at) == Role::Determiner
                    && at + 1 == frame.tail.end
                    && words.before(at) != Role::Aspect
                    && !words.has_role(frame.tokens.start..at, Role::Amount)
                || words.is(at, words.classes.idle_adverb)
        };
        for at in frame.tail.clone().filter(|&at| !is_idle(at)).collect::<smallvec::SmallVec<[usize; 8]>>() {
            self.said(at..at + 1);
        }
    }
}
