//! A session as it stood after one call. Taking it is a few copies of bytes; reading it comes later.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foldhash::HashSet;
use sha2::{Digest, Sha256};

use super::arbitrate::overlap;
use super::ledger::{Head, Kind, Ledger};
use super::state::Held;
use super::{FactView, Kept, Pending, Session, Stamp, UserState};
use crate::{Address, Effect, Fact, Instruction, Str, Topic};

#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    pub version: Stamp,
    pub turn: u32,
    /// The stamp of the newest user message.
    newest: Stamp,
    user_turns: u32,
    session: Ledger,
    profile: Ledger,
    pending: Vec<Held>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LiveFact<'a> {
    pub view: FactView<'a>,
    /// Turns since its last mention.
    pub age: u32,
    /// Whether the newest message said it for the first time.
    pub is_fresh: bool,
    head: Head,
}

impl LiveFact<'_> {
    pub fn weight(&self, decay: f64) -> f64 {
        decay.powi(self.age.try_into().unwrap_or(i32::MAX))
    }

    pub fn line(&self) -> Str {
        if self.view.traits.counted {
            self.view.unpack().counted_line(self.head.count.into())
        } else {
            self.view.text.into()
        }
    }

    pub fn describe(&self, decay: f64) -> Kept<Fact> {
        Kept::fact(self.view.unpack(), self.head, self.weight(decay))
    }
}

impl Snapshot {
    pub fn of(state: &UserState, session: Option<&Session>) -> Self {
        let mut snapshot = Self { version: state.version, ..Self::default() };
        if let Some(session) = session {
            (snapshot.turn, snapshot.session) = (session.turn, session.ledger.clone());
            snapshot.newest = session.last_turn().map_or(0, |turn| session.log[turn].stamp);
        }
        if let Some(lasting) = &state.lasting {
            (snapshot.user_turns, snapshot.profile) = (lasting.turns, lasting.profile.clone());
            snapshot.pending.clone_from(&lasting.pending);
        }
        snapshot
    }

    /// The profile, with the facts of all these sessions. Of two in one slot, the later stands.
    pub fn of_user<'a>(state: &UserState, sessions: impl Iterator<Item = &'a Session>) -> Self {
        let mut items: Vec<_> =
            sessions.flat_map(|session| session.ledger.live(Kind::Fact).map(|item| (item, session.turn))).collect();
        items.sort_by_key(|(item, _)| item.head.born);
        let mut snapshot = Self { turn: u32::MAX, ..Self::of(state, None) };
        let mut filled = HashSet::default();
        for (item, turn) in items.iter().rev().filter(|(item, _)| filled.insert(item.fact().key)) {
            let mentioned = snapshot.turn - turn.saturating_sub(item.head.mentioned);
            snapshot.session.add_copy(Head { mentioned, ..item.head }, item);
        }
        snapshot
    }

    /// Oldest first.
    pub fn facts(&self) -> Vec<LiveFact<'_>> {
        let mut facts: Vec<LiveFact> = Vec::new();
        let mut from_profile = 0;
        for (ledger, clock) in [(&self.profile, self.user_turns), (&self.session, self.turn)] {
            for item in ledger.live(Kind::Fact) {
                let (view, head) = (item.fact(), item.head);
                // Another session may have put a newer value in the profile.
                if facts[..from_profile].iter().all(|lasting| lasting.view.key != view.key) {
                    let is_fresh = head.born == self.newest && head.turn == self.turn && head.count == 1;
                    facts.push(LiveFact { view, age: clock.saturating_sub(head.mentioned), is_fresh, head });
                }
            }
            from_profile = facts.len();
        }
        facts.sort_by_key(|fact| fact.head.born);
        facts
    }

    pub fn describe_facts(&self, decay: f64) -> Vec<Kept<Fact>> {
        self.facts().iter().map(|fact| fact.describe(decay)).collect()
    }

    /// Those in force for this turn, pins first.
    pub fn instructions(&self, pins: &[Instruction]) -> Vec<Kept<Instruction>> {
        let own: Vec<_> =
            self.session.live(Kind::Instruction).map(|item| Kept::instruction(item.instruction(), item.head)).collect();
        let is_hidden = |instruction: &Instruction| {
            pins.iter().any(|pin| overlap(pin, instruction))
                || !instruction.once && own.iter().any(|exception| exception.once && overlap(exception, instruction))
        };
        let shown = own.iter().filter(|instruction| !is_hidden(instruction)).cloned();
        let shown = shown.filter(|instruction| instruction.effect == Effect::Set);
        pins.iter().cloned().map(Kept::pin).chain(shown).collect()
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.session.live(Kind::Topic).map(|item| item.topic()).collect()
    }

    pub fn pending(&self, address: Address) -> Vec<Pending> {
        self.pending.iter().map(|held| held.describe(address)).collect()
    }

    /// Covers the lines that are remembered, in any order, and not their counts or weights.
    pub fn hash(&self) -> String {
        let facts = self.facts().into_iter().map(|fact| format!("f{}", fact.view.text));
        let lasting = self.session.live(Kind::Instruction).filter(|item| !item.holds_once());
        let instructions = lasting.map(|item| format!("i{}", item.instruction().text));
        let topics = self.topics().into_iter().map(|topic| format!("t{} {}", topic.tag, topic.text));
        let mut lines: Vec<String> = facts.chain(instructions).chain(topics).collect();
        lines.sort_unstable();
        STANDARD.encode(Sha256::digest(lines.join("\0")))
    }
}
