//! The line that the model sees. Apart from a few canonical verbs, it is in the user's words.

use super::Reader;
use super::draft::{Draft, Run, Shape, Who};
use crate::Str;
use crate::lexicon::slot::Object;
use crate::model::SPEAKER;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

/// How much of a draft its line spells out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    /// The object without its modifiers, which become requirements of their own.
    Head,
}

impl Reader<'_> {
    pub(super) fn line(&self, draft: &Draft, detail: Detail) -> Str {
        let slot = self.slot(draft.slot);
        let mut line = Str::with_capacity(96);
        line.push_str(SPEAKER);
        match &draft.subject {
            Who::Kin(at) => self.write_after("的", *at..at + 1, &mut line),
            Who::Named(name) => self.write(name.clone(), &mut line),
            Who::Speaker | Who::Nobody => {}
        }
        let object = if detail == Detail::Full { draft.object.words.clone() } else { draft.object.head.clone() };
        let mut written = 0..0;
        match &draft.shape {
            Shape::Verbal | Shape::About | Shape::Located => self.write_predicate(draft, object, &mut line),
            Shape::Attribute(attribute) => {
                self.write_values(draft, |at| at < attribute.start, &mut line);
                let lead = if slot.spec.requirement { "要求" } else { self.possessive(attribute) };
                self.write_after(lead, attribute.clone(), &mut line);
                line.push_str(match (draft.negated, slot.spec.requirement) {
                    (true, _) => "不是",
                    (false, true) => "",
                    (false, false) => "是",
                });
                if slot.spec.verbatim {
                    self.write_yearly(object, &mut line);
                } else {
                    self.write(object, &mut line);
                }
            }
            Shape::Changed(target) => {
                self.write_values(draft, |at| at < draft.verb.start, &mut line);
                self.write_stance(draft, &mut line);
                if target.is_empty() {
                    self.write_verb(draft, &mut line);
                    self.write(object, &mut line);
                } else {
                    self.write_after("把", object, &mut line);
                    let own = draft.verb.clone().last().is_some_and(|at| self.leads_to_a_value(at));
                    match (own, slot.takes(Object::Target)) {
                        (true, true) => self.write(draft.verb.clone(), &mut line),
                        // 调高两度 sets nothing to two degrees.
                        (false, true) if draft.verb.clone().any(|at| self.ends_in(at, self.grammar.classes.flaw)) => {
                            self.write(draft.verb.clone(), &mut line)
                        }
                        (false, true) => line.push_str("设为"),
                        (_, false)
                            if self.holds(target.clone(), |role| role == Role::Amount) && !draft.verb.is_empty() =>
                        {
                            self.write(draft.verb.clone(), &mut line)
                        }
                        // 把会面加到日程上 changes nothing into a diary.
                        (true, false)
                            if !self.holds(target.clone(), Role::is_value)
                                && !self.folded(draft.verb.start).contains(['改', '换', '变']) =>
                        {
                            self.write(draft.verb.clone(), &mut line)
                        }
                        (_, false) => line.push_str("改为"),
                    }
                    self.write(target.clone(), &mut line);
                }
            }
            Shape::Said(words) | Shape::Owned(words) | Shape::Reported(words) => {
                written = words.clone();
                let is_owned = matches!(draft.shape, Shape::Owned(_));
                self.write_values(draft, |at| at < words.start && !is_owned, &mut line);
                if draft.slot == self.grammar.builtin.require {
                    line.push_str("要求");
                } else if matches!(draft.shape, Shape::Reported(_)) {
                    line.push('说');
                } else if is_owned || self.role_anywhere(words.start) == Role::Kin {
                    line.push_str(self.possessive(words));
                }
                match draft.shape {
                    Shape::Reported(_) => self.write_as_said(words.clone(), &mut line),
                    _ => self.write(words.clone(), &mut line),
                }
                if object.start >= words.end {
                    self.write(object, &mut line);
                }
                // 昨天我的车被撞了: a date before 的 would make it the car's.
                if is_owned && draft.values.iter().any(|&at| at < words.start) {
                    line.push('（');
                    self.write_values(draft, |at| at < words.start, &mut line);
                    line.push('）');
                }
            }
        }
        let after = written.end.max(draft.verb.start).max(draft.object.head.start.min(draft.verb.start + 1));
        if draft.values.iter().any(|&at| at >= after) && line.ends_with('了') {
            line.pop();
        }
        self.write_values(draft, |at| at >= after, &mut line);
        line
    }

    /// 的 joins a subject to what it owns, but not to 上周买的吹风机.
    fn possessive(&self, owned: &Run) -> &'static str {
        let opens_a_modifier =
            matches!(self.role_anywhere(owned.start), Role::Verb | Role::UnlistedVerb | Role::Time | Role::Adverb);
        if opens_a_modifier && self.holds(owned.clone(), |role| role == Role::De) { "" } else { "的" }
    }

    fn write_predicate(&self, draft: &Draft, object: Run, line: &mut Str) {
        let slot = self.slot(draft.slot);
        let is_term = draft.verb.start >= draft.object.head.end && draft.rule == "clause.term";
        self.write(draft.stance.company.clone(), line);
        self.write_values(draft, |at| at < draft.verb.start && self.role_anywhere(at) != Role::Place, line);
        if let Shape::About = draft.shape {
            self.write_after("对", object.clone(), line);
        }
        self.write_stance(draft, line);
        let keeps_place = matches!(draft.shape, Shape::Located) || draft.stance.place.len() <= 3;
        if keeps_place {
            self.write(draft.stance.place.clone(), line);
        }
        self.write(draft.stance.beneficiary.clone(), line);
        match draft.shape {
            Shape::Verbal if is_term => {
                line.push_str(slot.spec.say.as_deref().unwrap_or_default());
                self.write(object, line);
                self.write(draft.verb.clone(), line);
            }
            Shape::Verbal => {
                self.write_verb(draft, line);
                self.write_values(draft, |at| at < draft.verb.start && self.role_anywhere(at) == Role::Place, line);
                self.write(object, line);
            }
            _ => self.write(draft.verb.clone(), line),
        }
    }

    fn write_stance(&self, draft: &Draft, line: &mut Str) {
        let stance = &draft.stance;
        let spec = &self.slot(draft.slot).spec;
        // A negator that is itself the verb (没有, 不用) is written with the verb.
        let negator = stance.negator.filter(|at| !draft.verb.contains(at));
        // 最近 and 刚才 would not stay true; 平时 and 正在 say how the fact holds.
        let habit = stance.habit.filter(|&at| self.parsed.tokens[at].is(self.grammar.classes.manner) && !spec.counted);
        if let Some(at) = habit.filter(|&at| {
            draft.negated && self.role_anywhere(at) == Role::Habit && stance.negator.is_none_or(|negator| at < negator)
        }) {
            self.write(at..at + 1, line);
        }
        match (negator.map(|at| self.folded(at)), stance.modal) {
            (Some("别" | "勿" | "甭"), _) => line.push_str("不要"),
            (Some(negator), Some(modal)) if stance.negator > Some(modal) && stance.negator < Some(draft.verb.start) => {
                self.write(modal..modal + 1, line);
                line.push_str(negator);
            }
            (Some(negator), modal) => {
                line.push_str(negator);
                modal.into_iter().for_each(|at| self.write(at..at + 1, line));
            }
            (None, Some(modal)) if self.folded(modal) == "最好" => line.push_str("希望"),
            (None, Some(modal)) if !stance.requested => self.write(modal..modal + 1, line),
            (None, _) if draft.negated => {}
            (None, _)
                if stance.requested
                    && !spec.counted
                    && spec.say.as_deref() != Some("要")
                    && self.role_anywhere(draft.verb.start.min(self.parsed.roles.len() - 1)) != Role::Want =>
            {
                line.push('要')
            }
            (None, _) => return habit.into_iter().for_each(|at| self.write(at..at + 1, line)),
        }
        // What looks like a verb after 去 may be the start of a place's name.
        if let Some(at) = habit.filter(|&at| self.role_anywhere(at) == Role::Verb && spec.say.is_none()) {
            self.write(at..at + 1, line);
        }
    }

    fn write_verb(&self, draft: &Draft, line: &mut Str) {
        let verb = &draft.verb;
        let holds_the_denial = draft.negated && draft.stance.negator.is_none_or(|at| verb.contains(&at));
        let is_kept = |at: usize| {
            !matches!(self.folded(at), "一下" | "下" | "一下子")
                && !((draft.negated && (!holds_the_denial || self.role_anywhere(verb.start) == Role::Negator)
                    || draft.stance.requested
                    || draft.stance.modal.is_some())
                    && self.folded(at) == "了")
        };
        // 朋友介绍了一家店 is no search.
        let is_anothers = draft.slot == self.grammar.builtin.find && draft.subject != Who::Speaker;
        // 做了六年会计, 想当医生: 是 takes no 了 and no wish.
        let is_over_time = self.slot(draft.slot).spec.stative
            && (self.holds(verb.clone(), |role| role == Role::Aspect)
                || draft.stance.modal.is_some() && self.holds(verb.clone(), Role::is_verbal));
        match self.slot(draft.slot).spec.say.as_ref().filter(|_| !holds_the_denial && !is_anothers && !is_over_time) {
            Some(say) => {
                line.push_str(say);
                let is_order = self.slot(draft.slot).spec.placed;
                verb.clone()
                    .filter(|&at| self.role_anywhere(at) == Role::Aspect && is_kept(at) && !is_order)
                    .for_each(|at| self.write(at..at + 1, line));
            }
            None => verb.clone().filter(|&at| is_kept(at)).for_each(|at| self.write(at..at + 1, line)),
        }
    }

    fn write_values(&self, draft: &Draft, here: impl Fn(usize) -> bool, line: &mut Str) {
        for &at in draft.values.iter().filter(|&&at| here(at)) {
            if line.ends_with(|c: char| c.is_ascii_digit())
                || at > draft.verb.end + 1 && at > draft.object.words.end + 1 && !draft.values.contains(&(at - 1))
            {
                line.push(' ');
            }
            // The entity in 八个人 is 八个.
            let counts_people = self.role_anywhere(at) == Role::Amount && self.folded(at + 1) == "人";
            self.write(at..at + 1 + usize::from(counts_people), line);
        }
    }

    fn write_after(&self, lead: &str, run: Run, line: &mut Str) {
        if !run.is_empty() {
            line.push_str(lead);
            self.write(run, line);
        }
    }

    /// Whether the time at `at` is that of a habit (一般十一点), and so no date.
    fn is_usual(&self, at: usize) -> bool {
        // A time that names no day may belong to a habit of the clause before: 每天吃药，早上一片.
        let reach = if self.folded(at).contains(['今', '明', '后', '昨', '前', '周', '期', '月', '号', '日'])
        {
            2
        } else {
            8
        };
        let near = &self.parsed.tokens[at.saturating_sub(reach)..self.parsed.tokens.len().min(at + 2)];
        near.iter().any(|token| token.is(self.grammar.classes.usual))
    }

    /// Writes a day that comes every year as it was said, unless it was told from today: 生日是明天.
    fn write_yearly(&self, run: Run, line: &mut Str) {
        let chars = self.chars(&run);
        let from_today = self.grammar.classes.from_today;
        if !self.parsed.hits.within(chars.clone()).iter().any(|hit| hit.word.is(from_today)) {
            return line.push_str(self.parsed.text.said(chars));
        }
        let mut date = Str::default();
        self.write(run, &mut date);
        line.push_str(date.split_once('年').map(|(_, day)| day).filter(|day| !day.is_empty()).unwrap_or(&date));
    }

    /// Writes reported words, in which 我 stays 我.
    fn write_as_said(&self, run: Run, line: &mut Str) {
        for at in run {
            match self.role_anywhere(at) {
                Role::Speaker => line.push_str(self.parsed.text.said(self.parsed.tokens[at].range())),
                _ => self.write(at..at + 1, line),
            }
        }
    }

    /// Writes tokens as they were said, but for times, which become dates, and 我.
    pub(super) fn write(&self, run: Run, line: &mut Str) {
        for at in run.clone() {
            let token = &self.parsed.tokens[at];
            // 19:00 and 4人位 must not run together.
            let is_digit = |c: char| c.is_ascii_digit();
            if self.role_anywhere(at) == Role::Amount
                && line.ends_with(is_digit)
                && self.folded(at).starts_with(is_digit)
            {
                line.push(' ');
            }
            match (token.pos, self.role_anywhere(at)) {
                (Pos::Entity(_, index), Role::Time) if !self.is_usual(at) => {
                    self.parsed.entities[index as usize].entity.write_absolute(line)
                }
                (_, Role::Speaker) if at + 1 < run.end && self.role_anywhere(at + 1) == Role::Kin => {}
                (_, Role::Speaker) if self.folded(at) != "自己" => line.push_str(SPEAKER),
                (_, Role::Kin) if token.is(self.grammar.classes.full_form) => {
                    line.extend(token.value(self.grammar.classes.full_form))
                }
                (_, Role::Space) => line.push(' '),
                _ => line.push_str(self.parsed.text.said(token.range())),
            }
        }
    }
}
