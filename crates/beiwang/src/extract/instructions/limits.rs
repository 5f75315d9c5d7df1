//! Words beside a direction that limit it, and that no rule reads. Its line is then the user's own sentence.

use std::ops::Range;

use super::cues::Cue;
use super::direction::{Direction, Stance};
use super::reading::Reading;
use crate::parse::Clause;
use crate::parse::grammar::Role;
use crate::{Effect, Group};

/// A longer sentence is no line of a memorandum.
const MAX_SENTENCE_CHARS: usize = 40;

impl Reading<'_> {
    /// The characters of `found` with those that limit it, if there are any.
    pub(super) fn with_its_limits(&self, index: usize, found: &Direction) -> Option<Range<usize>> {
        let (cued, clauses) = (self.cued, &self.cued.parsed.clauses);
        let (clause, classes) = (&clauses[index], &cued.parsed.grammar.classes);
        let beside = |at: usize| clauses.get(at).filter(|other| other.sentence == clause.sentence);
        let is_unread = |other: &&Clause| self.found.claimed.iter().all(|read| read.end <= other.chars.start);
        let (before, after) = (beside(index.wrapping_sub(1)), beside(index + 1));
        let lead = found.range.start..found.core.range.start;
        // 学习的事用英文，其他用中文
        let is_of_the_rest = cued.tokens(&lead).iter().any(|word| word.is(classes.the_rest)) && before.is_some();
        let limits = |before: &&Clause| {
            is_of_the_rest && is_unread(before) || found.stance == Stance::Ban && self.orders_its_scope(before)
        };
        // Where the part is read already, the line of the rest needs only its 其他.
        let follows_its_part = self.setting.condition.is_some()
            || self.found.instructions.last().is_some_and(|last| last.group == Group::Requirement);
        let own = (is_of_the_rest && follows_its_part).then_some(found.range.start);
        let start = before.filter(limits).map(|it| it.chars.start).or(own);
        let end = after.filter(|_| self.makes_an_exception(index + 1, found)).map(|after| after.chars.end);
        let whole = start.unwrap_or(found.range.start)..end.unwrap_or(found.range.end);
        let is_a_rule = !matches!(found.spec.group, Group::Role | Group::Address) && !found.in_task;
        (is_a_rule && start.or(end).is_some() && whole.len() <= MAX_SENTENCE_CHARS).then_some(whole)
    }

    /// 品牌名保留原文 and 我发代码你就找错 say what the ban after them is about.
    fn orders_its_scope(&self, clause: &Clause) -> bool {
        let (cued, chars) = (self.cued, &clause.chars);
        let (roles, words) = (cued.roles(chars), cued.parsed.words(clause.tokens.clone()));
        let hands_over =
            words.run.clone().any(|at| words.role(at) == Role::Addressee && words.is(at + 1, words.classes.then));
        let is_plain = roles.iter().all(|role| role.is_nominal() || role.is_verbal() || *role == Role::Adjective);
        let orders = is_plain
            && roles[0] == Role::Noun
            && roles.iter().any(|role| role.is_verbal())
            && cued.ending(chars).has(Cue::ANY_THING);
        hands_over && cued.opens(chars, Cue::CUSTOM) || orders
    }

    /// 除非我用英文问, 术语除外, or the 但别太多 after a permission.
    fn makes_an_exception(&self, index: usize, found: &Direction) -> bool {
        let (cued, classes) = (self.cued, &self.cued.parsed.grammar.classes);
        let (clause, next) = (&cued.parsed.clauses[index], cued.parsed.clauses.get(index + 1));
        let first = &cued.parsed.tokens[clause.tokens.start];
        // A 除非 that opens a pair belongs to what follows it.
        let is_last = next.is_none_or(|next| next.sentence != clause.sentence);
        let permits = found.stance == Stance::Permit || found.spec.effect == Some(Effect::Lift);
        let tempers = first.is(classes.turning) && cued.led(&clause.chars).cues.has(Cue::EXCESS);
        is_last
            && (first.is(classes.unless)
                || cued.parsed.hits.ending(clause.chars.end, classes.excepted).is_some()
                || first.is(classes.except)
                || permits && tempers)
    }
}
