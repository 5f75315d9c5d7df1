//! Which instruction stands when two contradict each other.

use serde::{Deserialize, Serialize};

use super::kept::instruction_id;
use super::ledger::{Body, Head, Item, Ledger};
use super::{Age, Cue, Editor, Event, EventKind, Origin, Session, UserState};
use crate::text::fold;
use crate::{Arbitration, Effect, Group, Instruction, Str};

/// Two instructions that cannot both hold, for which `strict` refused a turn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Conflict {
    group: Group,
    old: Instruction,
    new: Instruction,
    message: String,
}

/// One side of a [`Conflict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
        let message = crate::render::conflict::message(old.group, one, other);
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

impl UserState {
    /// The instructions that `session` has heard or carries, oldest first. Of two that overlap, the later stands.
    fn standing<'a>(&'a self, session: &'a Session) -> Vec<(Head, &'a Instruction)> {
        in_force(&session.ledger, self.carried())
    }

    /// What was said in another session is no conflict: people change their minds between visits.
    fn contradicted_by(&self, session: &Session, new: &Instruction) -> Option<Instruction> {
        let own = self.standing(session).into_iter().filter(|(head, old)| !is_carried(head, old, session));
        own.map(|(_, old)| old).find(|old| !old.once && contradicts(new, old)).cloned()
    }

    /// The conflict that is still open in `session`.
    pub fn conflict(&self, session: &Session) -> Option<Conflict> {
        let mut proposals = session.ledger.live().filter_map(Item::proposal);
        proposals.find_map(|new| Some(Conflict::between(self.contradicted_by(session, new)?, new.clone())))
    }
}

/// The live instructions of the two ledgers, oldest first, without those that a later one hides.
///
/// One for a single turn hides nothing here, since the other returns after it.
pub(super) fn in_force<'a>(own: &'a Ledger, carried: &'a Ledger) -> Vec<(Head, &'a Instruction)> {
    let all = || own.instructions().chain(carried.instructions());
    let is_hidden = |head: &Head, old: &Instruction| {
        !carried.is_empty()
            && !old.once
            && all().any(|(later, new)| later.born > head.born && !new.once && overlap(new, old))
    };
    let mut shown: Vec<_> = all().filter(|(head, old)| !is_hidden(head, old)).collect();
    shown.sort_by_key(|(head, _)| head.born);
    shown
}

/// Whether it came with the user from another session.
pub(super) fn is_carried(head: &Head, instruction: &Instruction, session: &Session) -> bool {
    instruction.lasting && head.source != Session::tag(&session.id) && !session.ledger.live().any(|it| it.head == *head)
}

impl Editor<'_> {
    /// Sets instructions for the application, whose word settles any conflict, and gives their ids.
    pub fn impose(&mut self, instructions: &[Instruction]) -> Vec<Str> {
        let lasting = self.address.session.is_none();
        self.write(Origin::Api, |editor| {
            for new in instructions {
                editor.instruct(&Instruction {
                    lasting: new.lasting || lasting,
                    once: new.once && !lasting,
                    ..new.clone()
                });
            }
        });
        instructions
            .iter()
            .map(|new| instruction_id(&Instruction { once: new.once && !lasting, ..new.clone() }))
            .collect()
    }

    /// Settles the open conflict, and says whether there was one.
    pub fn resolve(&mut self, side: Side) -> bool {
        if self.state.conflict(self.session()).is_none() {
            return false;
        }
        self.write(Origin::Api, |editor| {
            let stamp = editor.stamp;
            let proposals = editor.session_mut().ledger.end(stamp, |item| item.proposal().is_some());
            if side == Side::New {
                proposals.iter().filter_map(Item::proposal).for_each(|proposal| editor.instruct(proposal));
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
            self.state.contradicted_by(self.session(), new)
        }
    }

    /// Under `strict`, keeps the conflicts of a turn and says whether there are any.
    pub(super) fn refuses(&mut self, instructions: &[Instruction]) -> bool {
        if instructions.is_empty() || !matches!(self.licence.age, Age::Live | Age::Reread(_)) {
            return false;
        }
        let mut conflicts = Vec::new();
        for new in instructions.iter().take(self.settings.max_instructions).filter(|new| !self.withholds(&new.value)) {
            conflicts.retain(|conflict: &Conflict| !overlap(&conflict.new, new));
            conflicts.extend(self.strict_rival(new).map(|old| Conflict::between(old, new.clone())));
        }
        if conflicts.is_empty() {
            return false;
        }
        let head = self.head();
        self.session_mut().ledger.end(head.born, |item| item.proposal().is_some());
        for Conflict { old, new, .. } in &conflicts {
            self.session_mut().ledger.add(head, Body::Proposal(new.clone()));
            let event = Event::new(EventKind::Conflict, "strict arbitration refuses the turn");
            self.note(event.about(&new.text).against(Some(old.text.clone())));
        }
        if self.licence.age == Age::Live {
            self.report.conflict = conflicts.into_iter().next();
        }
        true
    }

    pub(super) fn instruct(&mut self, new: &Instruction) {
        self.instruct_as(self.head(), new);
    }

    pub(super) fn instruct_as(&mut self, head: Head, new: &Instruction) {
        if self.mutes(|markers| markers.mutes_instruction(new, self.tag)) {
            return self.note(Event::new(EventKind::Ignored, "it was forgotten"));
        }
        if self.withholds(&new.value) {
            return self.note(Event::new(EventKind::Ignored, "it holds sensitive words"));
        }
        if let Some((winner, reason)) = self.overruling(new) {
            return self.note(Event::new(EventKind::Overruled, reason).about(&new.text).against(Some(winner.text)));
        }
        let stamp = self.stamp;
        let settles = |item: &Item| !new.once && item.proposal().is_some_and(|proposal| overlap(proposal, new));
        if !self.session_mut().ledger.end(stamp, settles).is_empty() {
            self.note(Event::new(EventKind::Settled, "one side was chosen").about(&new.text));
        }
        let ended = self.end_rivals(new);
        let ended = || ended.iter().filter_map(|item| Some((item.head, item.instruction()?)));
        let previous = ended().next().map(|(_, old)| old.text.clone());
        if new.effect == Effect::Lift && !new.once {
            let event = |text: Str| Event::new(EventKind::Lifted, "it was lifted").about(&text);
            return self.report.events.extend(previous.map(event));
        }
        let repeated = ended().find(|(_, old)| restates(new, old));
        let lasting = !new.once && (new.lasting || repeated.is_some_and(|(_, old)| old.lasting));
        let is_carried = lasting && self.address.user.is_some();
        if !self.make_room(is_carried) {
            let reason = "there are more prohibitions than max_instructions";
            return self.note(Event::new(EventKind::Evicted, reason).about(&new.text));
        }
        let count = repeated.map_or(head.count, |(old, _)| old.count.saturating_add(1));
        // Only its own message settles anything.
        let kept = Instruction { lasting, settles: false, revises: false, ..new.clone() };
        self.ledger(is_carried).add(Head { count, ..head }, Body::Instruction(kept));
        if is_carried {
            self.note_change();
        }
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

    fn ledger(&mut self, carried: bool) -> &mut Ledger {
        if carried { &mut self.state.lasting_mut().instructions } else { &mut self.session_mut().ledger }
    }

    /// An exception for this turn only hides a standing instruction, and one for this session only hides a carried one.
    fn end_rivals(&mut self, new: &Instruction) -> Vec<Item> {
        let (stamp, tag) = (self.stamp, self.tag);
        let is_rival = |item: &Item| item.instruction().is_some_and(|old| overlap(old, new) && (old.once || !new.once));
        let mut ended = self.session_mut().ledger.end(stamp, is_rival);
        if let Some(lasting) = &mut self.state.lasting {
            let is_for_good = |item: &Item| {
                let is_restated = item.instruction().is_some_and(|old| restates(new, old));
                new.lasting || new.revises || new.effect == Effect::Lift || item.head.source == tag || is_restated
            };
            ended.extend(lasting.instructions.end(stamp, |item| is_rival(item) && is_for_good(item)));
        }
        ended
    }

    /// Lifts a ban on a subject once the user brings it up.
    pub(super) fn unhush(&mut self, cue: &Cue, said: &[Instruction]) {
        let is_raised = |item: &Item| {
            let hushed = item.instruction().and_then(Instruction::hushed);
            hushed.is_some_and(|word| cue.holds(&fold::<Str>(word)) && said.iter().all(|new| new.hushed().is_none()))
        };
        let (stamp, mut lifted) = (self.stamp, Vec::new());
        if self.licence.is_news {
            self.each_ledger(|ledger| lifted.extend(ledger.end(stamp, is_raised)));
        }
        let event = |old: &Instruction| Event::new(EventKind::Lifted, "the user brought it up").about(&old.text);
        self.report.events.extend(lifted.iter().filter_map(Item::instruction).map(event));
    }

    /// What keeps `new` from being stored at all. A pin only hides what is set, since it may be for one call.
    fn overruling(&self, new: &Instruction) -> Option<(Instruction, &'static str)> {
        if self.licence.origin != Origin::User {
            return None;
        }
        if let Some(pin) = self.pin_over(new).filter(|_| new.effect == Effect::Lift) {
            return Some((pin.clone(), "a pin outranks it"));
        }
        let mut carried = self.state.carried().instructions();
        if let Some((_, old)) =
            carried.find(|(head, old)| overlap(old, new) && !self.is_later_than(head.said, head.born))
        {
            return Some((old.clone(), "old history does not overwrite what may be newer"));
        }
        match self.settings.arbitration {
            Arbitration::Hybrid => {
                let stands = |(head, old): &(Head, &Instruction)| {
                    is_ban(old) && !old.once && contradicts(new, old) && !is_carried(head, old, self.session())
                };
                let (_, ban) = self.state.standing(self.session()).into_iter().find(stands)?;
                Some((ban.clone(), "a prohibition stands under hybrid arbitration"))
            }
            _ if self.licence.age == Age::Retried => {
                Some((self.strict_rival(new)?, "the conflict was settled against it"))
            }
            _ => None,
        }
    }

    /// Ends the oldest instruction but a ban when the cap is reached, and says whether there is room.
    fn make_room(&mut self, carried: bool) -> bool {
        let (stamp, most) = (self.stamp, self.settings.max_instructions);
        while self.ledger(carried).instructions().count() >= most {
            let ledger = self.ledger(carried);
            let Some((_, old)) = ledger.instructions().find(|(_, old)| !is_ban(old)) else { return false };
            let old = old.clone();
            ledger.end(stamp, |item| item.instruction() == Some(&old));
            let reason = "there are more instructions than max_instructions";
            self.note(Event::new(EventKind::Evicted, reason).about(&old.text));
        }
        true
    }
}
