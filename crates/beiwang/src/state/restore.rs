//! Takes in a state that a client held, and may have changed.

use super::editor::MAX_TOPICS;
use super::item::Key;
use super::kept::pending_id;
use super::ledger::Kind;
use super::markers::{MAX_CLEARS, MAX_TERMS, Markers};
use super::merge::MAX_JOINED;
use super::record::{Body, ItemRecord, LastingRecord, SessionRecord};
use super::state::Lasting;
use super::{Origin, Record, Session, Stamp, UserState};
use crate::{Address, Error, ErrorKind, Fact, Result, Sensitive, Settings, Str};

const MAX_STATE_BYTES: usize = 16 << 20;
/// Of one line or word. An instruction that is kept as written can be long.
const MAX_TEXT_BYTES: usize = 4096;
const MAX_VALUES: usize = 64;
/// Leaves room for the stamps of the state that it joins.
const MAX_VERSION: Stamp = 1 << 30;

type IsClean<'a> = &'a dyn Fn(&str) -> bool;

impl Record {
    /// Parses and checks `json`, and drops the items that hold an identifier or that the settings do not keep.
    pub fn vetted(json: &str, address: Address, settings: &Settings, is_clean: IsClean) -> Result<Self> {
        if json.len() > MAX_STATE_BYTES {
            let message = format!("a state of {} bytes is past the limit of {} MiB", json.len(), MAX_STATE_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let mut record = Self::parse(json.trim_start_matches('\u{feff}'), ErrorKind::InvalidInput)?;
        record.check_caps(settings)?;
        record.check_shape(address)?;
        let is_clean = |text: &str| text.len() <= MAX_TEXT_BYTES && is_clean(text);
        // A part of a line is judged with the line, which may show that its digits are an amount.
        let all_clean = |line: &str, parts: &[&str]| {
            is_clean(line) && parts.iter().all(|part| line.contains(part) || is_clean(part))
        };
        let keeps = |fact: &Fact| {
            (fact.traits.sensitive.is_none() || settings.sensitive != Sensitive::Drop)
                && fact.values.len() <= MAX_VALUES
                && all_clean(fact.text(), &words(fact))
        };
        record.retain(keeps, |_, body| match body {
            Body::Fact(fact) => keeps(fact),
            Body::Instruction(it) | Body::Proposal(it) => all_clean(&it.text, &[&it.value, &it.slot, &it.rule]),
            Body::Topic(topic) => is_clean(&topic.tag) && is_clean(&topic.text),
        });
        for session in &mut record.sessions {
            session.frozen = None;
            session.anchor.iter_mut().for_each(|(_, terms)| terms.retain(|term| is_clean(term)));
        }
        Ok(record)
    }

    fn check_caps(&self, settings: &Settings) -> Result<()> {
        let LastingRecord { profile, pending, markers, .. } = &self.lasting;
        let mut counts = vec![
            ("sessions", self.sessions.len(), settings.max_sessions_per_user),
            ("pending facts", pending.len(), settings.max_pending),
            ("markers", markers.terms.len(), MAX_TERMS),
            ("markers", markers.clears.len(), MAX_CLEARS),
        ];
        counts.extend(self.sessions.iter().map(|session| ("logged messages", session.log.len(), settings.log_depth)));
        counts.extend(self.sessions.iter().map(|session| ("merged sessions", session.joined.len(), MAX_JOINED)));
        for items in self.sessions.iter().map(|session| &session.items).chain([profile]) {
            let live = |is: fn(&Body) -> bool| items.iter().filter(|item| item.ended == 0 && is(&item.body)).count();
            counts.extend([
                ("facts", live(|body| matches!(body, Body::Fact(_))), settings.max_facts),
                ("instructions", live(|body| matches!(body, Body::Instruction(_))), settings.max_instructions),
                ("instructions", live(|body| matches!(body, Body::Proposal(_))), settings.max_instructions),
                ("topics", live(|body| matches!(body, Body::Topic(_))), MAX_TOPICS),
                (
                    "items",
                    items.len(),
                    settings.log_depth * (settings.max_facts + settings.max_instructions + MAX_TOPICS),
                ),
            ]);
        }
        match counts.into_iter().find(|(_, count, cap)| count > cap) {
            Some((name, count, cap)) => {
                Err(Error::new(ErrorKind::TooLarge, format!("the state has {count} {name}, past the cap of {cap}")))
            }
            None => Ok(()),
        }
    }

    fn check_shape(&self, address: Address) -> Result<()> {
        let items = || self.sessions.iter().flat_map(|session| &session.items).chain(&self.lasting.profile);
        let steps = || self.sessions.iter().flat_map(|session| &session.log);
        let pending = || self.lasting.pending.iter();
        let stamps = items().flat_map(|item| [item.born, item.ended]).chain(steps().map(|step| step.stamp));
        let stamps = stamps.chain(self.sessions.iter().flat_map(|session| &session.joined).map(|&(_, stamp)| stamp));
        let mut stamps = stamps.chain(pending().map(|held| held.born)).chain([self.lasting.markers.stamp]);
        let is_an_id = |id: &Str| Address::from(id).check().is_ok();
        let is_named_once = |(index, session): (usize, &SessionRecord)| {
            is_an_id(&session.id) && self.sessions[..index].iter().all(|earlier| earlier.id != session.id)
        };
        let fault =
            if items().map(|item| item.role).chain(pending().map(|held| held.role)).any(|role| role == Origin::Pin) {
                "cannot carry a pin"
            } else if self.version > MAX_VERSION
                || stamps.any(|stamp| stamp > self.version)
                || steps().any(|step| step.stamp == 0)
            {
                "has a stamp out of range"
            } else if address.session.is_some() && self.sessions.len() > 1 {
                "holds several sessions: restore it to a user, with no session"
            } else if address.session.is_none() && !self.sessions.iter().enumerate().all(is_named_once) {
                "holds a session with no id of its own: name the session to restore it to"
            } else if pending().any(|held| !held.session.is_empty() && !is_an_id(&held.session)) {
                "has a pending fact with a malformed session id"
            } else {
                return Ok(());
            };
        Err(Error::new(ErrorKind::InvalidInput, format!("the state {fault}")))
    }

    /// `keeps_item` also gets the tag of the session that the item was said in.
    fn retain(&mut self, keeps_pending: impl Fn(&Fact) -> bool, keeps_item: impl Fn(u32, &Body) -> bool) {
        self.lasting.pending.retain(|held| keeps_pending(&held.fact));
        self.lasting.profile.retain(|item| keeps_item(item.source, &item.body));
        for session in &mut self.sessions {
            let count = session.items.len();
            session.items.retain(|item| keeps_item(item.source, &item.body));
            if session.items.len() < count {
                session.anchor = None;
            }
        }
    }

    /// Applies the forgets that came after it was exported.
    fn obey(&mut self, markers: &Markers) {
        let is_cleared = |tag| markers.cleared(tag).is_some();
        self.lasting.pending.retain(|held| !is_cleared(Session::tag(&held.session)));
        self.sessions.retain(|session| !is_cleared(Session::tag(&session.id)));
        self.sessions.iter_mut().for_each(|session| session.anchor = None);
        self.retain(
            |fact| !markers.mutes_fact(fact),
            |source, body| match body {
                _ if is_cleared(source) => false,
                Body::Fact(fact) => !markers.mutes_fact(fact),
                Body::Instruction(it) | Body::Proposal(it) => !markers.mutes_instruction(it, source),
                Body::Topic(topic) => !markers.mutes_word(&topic.text),
            },
        );
    }

    /// Moves its stamps past those of the state that it joins, so that an undo never mixes the two.
    fn shift(&mut self, by: Stamp) {
        let shift_item = |item: &mut ItemRecord| {
            item.born = item.born.saturating_add(by);
            item.ended = if item.ended == 0 { 0 } else { item.ended.saturating_add(by) };
        };
        for session in &mut self.sessions {
            session.items.iter_mut().for_each(shift_item);
            session.log.iter_mut().for_each(|step| step.stamp = step.stamp.saturating_add(by));
        }
        self.lasting.profile.iter_mut().for_each(shift_item);
        self.lasting.pending.iter_mut().for_each(|held| held.born = held.born.saturating_add(by));
        self.lasting.markers.stamp = self.lasting.markers.stamp.saturating_add(by);
    }

    /// Makes its one session that of `address`. Without a user there is no profile, so the session takes those facts.
    fn move_to(&mut self, address: Address) {
        if address.user.is_none() && !self.lasting.profile.is_empty() {
            let mut session = self.sessions.pop().unwrap_or_default();
            session
                .items
                .extend(self.lasting.profile.drain(..).map(|item| ItemRecord { mentioned: session.turn, ..item }));
            self.sessions.push(session);
        }
        let (Some(session), Some(_)) = (self.sessions.first_mut(), address.session) else { return };
        let old = std::mem::replace(&mut session.id, address.stored_session().into());
        let said_here =
            session.items.iter_mut().chain(&mut self.lasting.profile).filter(|item| item.source == Session::tag(&old));
        said_here.for_each(|item| item.source = Session::tag(address.stored_session()));
        self.lasting
            .pending
            .iter_mut()
            .filter(|held| held.session == old)
            .for_each(|held| held.session = session.id.clone());
    }
}

fn words(fact: &Fact) -> Vec<&str> {
    let mut words = vec![&*fact.subject, &fact.action, &fact.slot, &fact.item, &fact.rule];
    words.extend(fact.attribute().into_iter().chain(fact.object()));
    for value in &fact.values {
        words.extend([Some(value.text()), value.every(), value.currency(), value.unit()].into_iter().flatten());
    }
    words
}

impl UserState {
    /// A session takes its own place, and adds to the profile what that lacks. A whole user replaces everything.
    pub fn restore(&mut self, mut record: Record, address: Address, settings: &Settings, now: i64) {
        if record == Record::export(self, address) {
            return;
        }
        let markers =
            self.lasting.as_ref().map(|lasting| lasting.markers.clone()).filter(|markers| !markers.is_empty());
        if let Some(markers) = markers.as_ref().filter(|markers| markers.is_later_than(&record.lasting.markers)) {
            record.obey(markers);
        }
        record.move_to(address);
        record.shift(self.version);
        record.version = record.version.saturating_add(self.version);
        record.lasting.changed_at = record.lasting.changed_at.min(now);
        record.lasting.markers.at = record.lasting.markers.at.min(now);
        record.sessions.iter_mut().for_each(|session| session.touched = now);

        let restored = Self::from(record);
        if address.user.is_none() || address.session.is_none() || self.is_empty() {
            *self = restored;
        } else {
            self.join(restored, address.stored_session(), settings);
        }
        if let Some(markers) = markers {
            self.lasting_mut().markers = Markers { stamp: self.version, ..markers };
        }
    }

    fn join(&mut self, restored: Self, session: &str, settings: &Settings) {
        self.sessions.iter().position(|open| *open.id == *session).inspect(|&index| self.close(index));
        while self.sessions.len() + restored.sessions.len() > settings.max_sessions_per_user {
            self.evict();
        }
        self.sessions.extend(restored.sessions);
        self.version = restored.version;
        let Some(Lasting { profile, pending, turns, .. }) = restored.lasting.map(|lasting| *lasting) else { return };
        let own = self.lasting_mut();
        own.turns = own.turns.max(turns);
        for item in profile.live(Kind::Fact) {
            let keys: Vec<Key> = own.profile.live(Kind::Fact).map(|known| known.fact().key).collect();
            if keys.len() < settings.max_facts && !keys.contains(&item.fact().key) {
                own.profile.add_copy(item.head, &item);
            }
        }
        for held in pending {
            if own.pending.len() < settings.max_pending
                && own.pending.iter().all(|known| pending_id(&known.fact) != pending_id(&held.fact))
            {
                own.pending.push(held);
            }
        }
    }
}
