//! How long an instruction holds: for one turn, for its session, or into later ones.

use super::cues::Cue;
use super::direction::{Direction, Stance};
use super::reading::Reading;
use crate::lexicon::Needs;
use crate::parse::grammar::Role;
use crate::parse::voice::Voice;
use crate::parse::{Clause, Mood};
use crate::{Effect, Group};

/// A longer message that orders a piece of work is a brief, whose terms are those of the work.
const BRIEF_CHARS: usize = 50;
/// A message longer than this is more often a prompt or a post than a word to the assistant.
const SCRIPT_CHARS: usize = 100;
const MARK_CHARS: usize = 5;

impl Reading<'_> {
    pub(super) fn is_brief(&self) -> bool {
        self.cued.parsed.text.len() > BRIEF_CHARS
            && self.voices.stretches.iter().any(|stretch| matches!(stretch.voice, Voice::Task | Voice::Pasted))
    }

    /// Whether the message orders one piece of work, and says nothing of any to follow.
    pub(super) fn is_one_order(&self) -> bool {
        let (cued, parsed) = (self.cued, self.cued.parsed);
        let is_long = parsed.text.len() > BRIEF_CHARS;
        let orders = |clause: &Clause| {
            let asks = clause.mood == Mood::Question || clause.closer == '?';
            is_long && (asks || cued.is_task(clause)) || cued.any(&clause.chars).has(Cue::WORK)
        };
        // A long message that never speaks of the assistant or its replies can only describe a piece of work.
        let cues = cued.any(&(0..parsed.text.len()));
        let is_impersonal = is_long && !cues.has(Cue::YOU | Cue::REPLY | Cue::REPLYING | Cue::FOR_GOOD | Cue::FOR_ME);
        (self.brief || is_impersonal || parsed.clauses.iter().any(orders)) && !cues.has(Cue::SERIES)
    }

    pub(super) fn is_once(&self, index: usize, found: &Direction) -> bool {
        let (cued, spec) = (self.cued, found.spec);
        let own = cued.led(&(found.range.start..found.core.range.start)).cues
            | cued.tail(found.core.range.end..found.range.end).cues;
        let is_long = cued.parsed.text.len() > BRIEF_CHARS;
        let is_for_the_work = match self.role() {
            Some(role) => role.once,
            None => self.brief || is_long && self.one_order,
        };
        // The 先 of 回答前先复述问题 orders the parts of every reply.
        if own.has(Cue::REPLYING)
            && !cued.opens(&found.range, Cue::ONCE)
            && !self.carried.has(Cue::ONCE)
            && !is_for_the_work
            && (!self.setting.task || self.has_role())
        {
            return false;
        }
        // So does that of 聊到股票，先说风险.
        if self.setting.condition.as_ref().is_some_and(|it| cued.recurs(it)) && !self.setting.task && !is_for_the_work {
            return false;
        }
        // In a brief, 之后 and 整个对话 are parts of the work.
        if is_for_the_work && self.one_order && is_long && spec.group != Group::Address {
            return !(own | found.cues).has(Cue::EVERMORE | Cue::EACH);
        }
        let duration = if own.has(Cue::FOR_GOOD | Cue::ONCE) { own } else { found.cues };
        if duration.has(Cue::FOR_GOOD | Cue::ONCE) {
            return !duration.has(Cue::FOR_GOOD);
        }
        if spec.group == Group::Address || found.cues.has(Cue::REVOKE) {
            return false;
        }
        if spec.group == Group::Role {
            return self.one_order && found.stance == Stance::Demand && spec.effect != Some(Effect::Lift);
        }
        let (clause, next) = (&cued.parsed.clauses[index], cued.parsed.clauses.get(index + 1));
        let general = found.cues.has(Cue::REPLY | Cue::DIRECTED) || spec.needs != Needs::Context;
        let task_follows = next.is_some_and(|next| {
            next.sentence == clause.sentence && (clause.closer == ':' || !general && cued.is_task(next))
        });
        found.in_task
            || is_for_the_work
            || found.cues.has(Cue::NOW) && found.stance == Stance::Demand && spec.needs == Needs::Standing
            || self.setting.task && !self.has_role()
            || task_follows && found.core.range.end <= clause.chars.end
    }

    /// Whether an instruction that is not for one turn follows the user into later sessions.
    pub(super) fn lasts(&self, found: &Direction) -> bool {
        let (cued, demands) = (self.cued, found.stance == Stance::Demand);
        // The mark may stand inside the core (客套话以后别说了), or before a condition (以后凡是…).
        let start = self
            .setting
            .condition
            .as_ref()
            .map_or(found.range.start, |condition| condition.start.saturating_sub(MARK_CHARS));
        let cues = found.cues
            | cued.whole(&(start..found.range.end)).only(Cue::EVERMORE | Cue::THIS_TALK | Cue::STANDING.when(demands));
        // A role's rules are as short-lived as the role, and 始终 or 记住 is how such prompts are worded.
        let is_long = cued.parsed.text.len() > SCRIPT_CHARS || self.brief;
        let is_scripted = is_long || self.has_role() || matches!(found.spec.group, Group::Role | Group::Domain);
        let is_marked = cues.has(
            Cue::EVERMORE.when(!(is_long && (self.has_role() || cues.has(Cue::HEADING))))
                | Cue::STANDING.when(!is_scripted),
        );
        let is_sore = cues.has(Cue::AGAIN) || cued.roles(&found.core.range).contains(&Role::Speaker);
        let is_personal = found.spec.group == Group::Address
            || found.rule.name.starts_with("hush") && is_sore && (!demands || found.spec.group == Group::Prohibition);
        !cues.has(Cue::THIS_TALK) && (is_marked || is_personal && !is_scripted)
    }
}
