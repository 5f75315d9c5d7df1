//! The facts that wait for a person's approval.

use super::kept::pending_id;
use super::user::Held;
use super::{Editor, Event, EventKind, Kept, Origin, Pending, UserState};
use crate::{Address, Fact};

impl Held {
    pub(super) fn describe(&self, address: Address) -> Pending {
        let session = if address.user.is_some() { &self.session } else { address.session.unwrap_or_default() };
        Pending {
            fact: Kept::held(self),
            namespace: address.namespace.into(),
            user: address.user.map(Into::into),
            session: session.into(),
        }
    }
}

impl UserState {
    /// What waits, from any of the user's sessions, oldest first.
    pub fn pending(&self, address: Address) -> Vec<Pending> {
        self.lasting.iter().flat_map(|lasting| &lasting.pending).map(|held| held.describe(address)).collect()
    }
}

impl Editor<'_> {
    pub(super) fn hold(&mut self, fact: &Fact, reason: &'static str) {
        if !self.licence.is_news || self.knows(fact) {
            return;
        }
        let (session, turn) = (self.address.stored_session().into(), self.session().turn);
        let held = Held {
            fact: fact.clone(),
            session,
            origin: self.licence.origin,
            turn,
            born: self.stamp,
            said: Some(self.licence.said),
        };
        let lasting = self.state.lasting_mut();
        if lasting.pending.iter().any(|other| pending_id(&other.fact) == pending_id(fact)) {
            return;
        }
        let event = if lasting.pending.len() < self.settings.max_pending {
            lasting.pending.push(held);
            lasting.changed_at = lasting.changed_at.max(self.licence.said.at);
            Event::new(EventKind::Held, reason)
        } else {
            Event::new(EventKind::Evicted, "more facts wait than max_pending")
        };
        self.note(event.about(fact.text()));
    }

    /// Takes a fact off the queue, into memory if `approved`. Says whether it was there.
    pub fn review(&mut self, id: &str, approved: bool) -> bool {
        let Some(lasting) = &mut self.state.lasting else { return false };
        let Some(index) = lasting.pending.iter().position(|held| pending_id(&held.fact) == id) else { return false };
        let held = lasting.pending.remove(index);
        let tag = std::mem::replace(&mut self.tag, super::Session::tag(&held.session));
        if !approved {
            self.report.erased = true;
            let analyzer = self.analyzer;
            self.state.load_sessions(self.cells, |session| *session.id == *held.session);
            let said_in = self.state.sessions.iter_mut().filter(|session| *session.id == *held.session);
            said_in.for_each(|session| session.forget_context(|words| analyzer.sensitivity(words).is_some()));
        }
        self.write(Origin::Reviewer, |editor| {
            if approved {
                editor.licence.said = held.said.unwrap_or(editor.now);
                editor.fetch_rivals(&held.fact);
                editor.learn(&held.fact);
            }
        });
        self.tag = tag;
        true
    }
}
