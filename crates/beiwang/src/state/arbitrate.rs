//! Which instruction stands when two contradict each other.

use serde::{Deserialize, Serialize};

use super::editor::Shelf;
use super::kept::instruction_id;
use super::ledger::{Head, Kind};
use super::{Age, Editor, Event, EventKind, Origin, Session};
use crate::text::fold;
use crate::{Arbitration, Effect, Group, Instruction, Str};

/// Two instructions that cannot both hold, for which `strict` refused a turn.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Conflict {
    group: Group,
    old: Instruction,
    new: Instruction,
    message: String,
}

/// One side of a [`Conflict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Side {
    /// The instruction in force.
    Old,
    /// The one that was refused.
    New,
}

impl Conflict {
    fn between(old: Instruction, new: Instruction) -> Self {
        // A ban and its lifting have the same value, so only their lines tell them apart.
        let is_about_a_ban = old.group == Group::Prohibition || new.group == Group::Prohibition;
        let (one, other) = if is_about_a_ban { (&old.text, &new.text) } else { (&old.value, &new.value) };
        let message = format!("{}约束冲突：{one} vs {other}，请明确优先级", group_name(old.group));
        Self { group: old.group, old, new, message }
    }

    /// What the two are about.
    pub fn group(&self) -> Group {
        self.group
    }

    /// The instruction in force.
    pub fn old(&self) -> &Instruction {
        &self.old
    }

    /// The one that was refused.
    pub fn proposed(&self) -> &Instruction {
        &self.new
    }

    /// The sentence to show the user: 语言约束冲突：中文 vs 英文，请明确优先级.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Ids and markers are hashed from these names, so they never change.
pub(super) fn group_name(group: Group) -> &'static str {
    match group {
        Group::Language => "语言",
        Group::Prohibition => "禁止",
        Group::OutputFormat => "格式",
        Group::Length => "长度",
        Group::Style => "风格",
        Group::Role => "角色",
        Group::Address => "称呼",
        Group::Domain => "领域",
        Group::Requirement => "要求",
    }
}

pub(super) fn is_ban(instruction: &Instruction) -> bool {
    (instruction.group, instruction.effect) == (Group::Prohibition, Effect::Set)
}

/// Whether the two speak of one thing, so that only one of them can be shown.
pub(super) fn overlap(one: &Instruction, other: &Instruction) -> bool {
    one.shares_slot(other) || one.excludes(other)
}

fn restates(new: &Instruction, old: &Instruction) -> bool {
    new.shares_slot(old)
        && new.effect == old.effect
        && (new.group == Group::Prohibition || fold::<Str>(&new.value) == fold::<Str>(&old.value))
}

/// Lifting anything but a ban is a plain change of mind, and no conflict.
fn contradicts(new: &Instruction, old: &Instruction) -> bool {
    overlap(new, old) && !restates(new, old) && (new.effect == Effect::Set || is_ban(old))
}

impl Session {
    fn instructions(&self, kind: Kind) -> impl Iterator<Item = (usize, Instruction)> {
        self.ledger.live(kind).map(|item| (item.index, item.instruction()))
    }

    fn contradicted_by(&self, new: &Instruction) -> Option<Instruction> {
        self.instructions(Kind::Instruction).map(|(_, old)| old).find(|old| !old.once && contradicts(new, old))
    }

    /// The conflict that is still open.
    pub fn conflict(&self) -> Option<Conflict> {
        self.instructions(Kind::Proposal).find_map(|(_, new)| Some(Conflict::between(self.contradicted_by(&new)?, new)))
    }
}

impl Editor<'_> {
    /// Sets instructions for the application, whose word settles any conflict, and gives their ids.
    pub fn impose(&mut self, instructions: &[Instruction]) -> Vec<Str> {
        self.write(Origin::Api, |editor| instructions.iter().for_each(|instruction| editor.instruct(instruction)));
        instructions.iter().map(instruction_id).collect()
    }

    /// Settles the open conflict, and says whether there was one.
    pub fn resolve(&mut self, side: Side) -> bool {
        if self.session().conflict().is_none() {
            return false;
        }
        let proposals: Vec<_> = self.session().instructions(Kind::Proposal).collect();
        self.write(Origin::Api, |editor| {
            for (index, proposal) in proposals {
                editor.end_instruction(index);
                if side == Side::New {
                    editor.instruct(&proposal);
                }
            }
        });
        true
    }

    fn pin_over(&self, instruction: &Instruction) -> Option<&Instruction> {
        self.pins.iter().find(|pin| overlap(pin, instruction))
    }

    /// The instruction against which `strict` holds this one back.
    fn strict_rival(&self, new: &Instruction) -> Option<Instruction> {
        let is_free = new.once || new.settles || self.licence.origin != Origin::User || self.pin_over(new).is_some();
        if self.settings.arbitration != Arbitration::Strict || is_free {
            None
        } else {
            self.session().contradicted_by(new)
        }
    }

    /// Under `strict`, keeps the conflicts of a turn and says whether there are any.
    pub(super) fn refuses(&mut self, instructions: &[Instruction]) -> bool {
        if instructions.is_empty() || !matches!(self.licence.age, Age::Live | Age::Reread(_)) {
            return false;
        }
        let mut conflicts = Vec::new();
        for new in instructions.iter().take(self.settings.max_instructions) {
            conflicts.retain(|conflict: &Conflict| !overlap(&conflict.new, new));
            conflicts.extend(self.strict_rival(new).map(|old| Conflict::between(old, new.clone())));
        }
        if conflicts.is_empty() {
            return false;
        }
        self.end_instructions(Kind::Proposal, |_| true);
        for Conflict { old, new, .. } in &conflicts {
            let head = self.head(Kind::Proposal, Shelf::Session);
            self.session_mut().ledger.add_instruction(head, new);
            let event = Event::new(EventKind::Conflict, "strict arbitration refuses the turn");
            self.note(event.about(&new.text).against(Some(old.text.clone())));
        }
        if self.licence.age == Age::Live {
            self.report.conflict = conflicts.into_iter().next();
        }
        true
    }

    pub(super) fn instruct(&mut self, new: &Instruction) {
        if self.mutes(|markers| markers.mutes_instruction(new, self.tag)) {
            return self.note(Event::new(EventKind::Ignored, "it was forgotten"));
        }
        if let Some((winner, reason)) = self.overruling(new) {
            return self.note(Event::new(EventKind::Overruled, reason).about(&new.text).against(Some(winner.text)));
        }
        if !new.once && !self.end_instructions(Kind::Proposal, |proposal| overlap(proposal, new)).is_empty() {
            self.note(Event::new(EventKind::Settled, "one side was chosen").about(&new.text));
        }
        // An exception for this turn hides the lasting instruction and does not end it.
        let ended = self.end_instructions(Kind::Instruction, |old| overlap(old, new) && (old.once || !new.once));
        let previous = ended.first().map(|(_, old)| old.text.clone());
        if new.effect == Effect::Lift && !new.once {
            let event = |text: Str| Event::new(EventKind::Lifted, "it was lifted").about(&text);
            return self.report.events.extend(previous.map(event));
        }
        if !self.make_room() {
            return self.note(
                Event::new(EventKind::Evicted, "there are more prohibitions than max_instructions").about(&new.text),
            );
        }
        let repeated = ended.iter().find(|(_, old)| restates(new, old)).map(|&(count, _)| count);
        let head =
            Head { count: repeated.unwrap_or(0).saturating_add(1), ..self.head(Kind::Instruction, Shelf::Session) };
        self.session_mut().ledger.add_instruction(head, new);
        let event = match self.pin_over(new).filter(|pin| !restates(new, pin)) {
            Some(pin) => Event::new(EventKind::Overruled, "a pin outranks it").against(Some(pin.text.clone())),
            None if repeated.is_some() => Event::new(EventKind::Repeated, "it was said before"),
            None if new.once => Event::new(EventKind::Instructed, "it holds for this turn only"),
            None if previous.is_some() => {
                Event::new(EventKind::Instructed, "the newer instruction wins").against(previous)
            }
            None => Event::new(EventKind::Instructed, "it is new"),
        };
        self.note(event.about(&new.text));
    }

    /// What keeps `new` from being stored at all. A pin only hides what is set, since it may be for one call.
    fn overruling(&self, new: &Instruction) -> Option<(Instruction, &'static str)> {
        if self.licence.origin != Origin::User {
            return None;
        }
        if let Some(pin) = self.pin_over(new).filter(|_| new.effect == Effect::Lift) {
            return Some((pin.clone(), "a pin outranks it"));
        }
        match self.settings.arbitration {
            Arbitration::Hybrid => {
                let mut instructions = self.session().instructions(Kind::Instruction).map(|(_, old)| old);
                let ban = instructions.find(|old| is_ban(old) && !old.once && contradicts(new, old))?;
                Some((ban, "a prohibition stands under hybrid arbitration"))
            }
            _ if self.licence.age == Age::Retried => {
                Some((self.strict_rival(new)?, "the conflict was settled against it"))
            }
            _ => None,
        }
    }

    /// Ends the oldest instruction but a ban when the cap is reached, and says whether there is room.
    fn make_room(&mut self) -> bool {
        while self.session().ledger.live(Kind::Instruction).count() >= self.settings.max_instructions {
            let oldest = self.session().instructions(Kind::Instruction).find(|(_, old)| !is_ban(old));
            let Some((index, old)) = oldest else { return false };
            self.end_instruction(index);
            self.note(
                Event::new(EventKind::Evicted, "there are more instructions than max_instructions").about(&old.text),
            );
        }
        true
    }

    fn end_instruction(&mut self, index: usize) {
        self.session_mut().ledger.head_mut(index).ended = self.stamp;
    }

    /// Gives those that it ended, each with its count.
    fn end_instructions(&mut self, kind: Kind, doomed: impl Fn(&Instruction) -> bool) -> Vec<(u16, Instruction)> {
        let ended: Vec<_> = self.session().instructions(kind).filter(|(_, old)| doomed(old)).collect();
        let end = |(index, old)| {
            self.end_instruction(index);
            (self.session().ledger.get(index).head.count, old)
        };
        ended.into_iter().map(end).collect()
    }
}
