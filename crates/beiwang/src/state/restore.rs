//! Takes in a state that a client held, and may have changed.

use foldhash::HashSet;

use super::hear::MAX_TOPICS;
use super::kept::pending_id;
use super::ledger::{Body, Item, Ledger};
use super::markers::{MAX_CLEARS, MAX_REQUESTS, MAX_TERMS, Markers};
use super::merge::MAX_JOINED;
use super::notes::MAX_NOTE_BYTES;
use super::row::Quote;
use super::{Anchor, Entry, Key, Origin, Record, Resident, Row, Session, Stamp, Tag, UserState};
use crate::{Address, Analyzer, Error, ErrorKind, Fact, Result, Sensitive, Settings};

const MAX_STATE_BYTES: usize = 64 << 20;
const MAX_VALUES: usize = 64;
/// Leaves room for the stamps of the state that it joins.
const MAX_VERSION: Stamp = 1 << 30;

impl Record {
    /// Parses and checks `json`, and drops identifiers and what the settings do not keep.
    pub fn vetted(json: &str, address: Address, settings: &Settings, analyzer: &Analyzer) -> Result<Self> {
        if json.len() > MAX_STATE_BYTES {
            let message = format!("a state of {} bytes is past the limit of {} MiB", json.len(), MAX_STATE_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let mut record = Self::parse(json.trim_start_matches('\u{feff}'), ErrorKind::InvalidInput)?;
        record.check_caps(settings)?;
        record.check_shape(address)?;
        let is_clean =
            |text: &str| text.len() <= MAX_NOTE_BYTES && analyzer.redact(text).is_ok_and(|(_, pii)| pii.is_empty());
        let is_withheld = |text: &str, mode| settings.sensitive == mode && analyzer.sensitivity(text).is_some();
        let is_kept = |text: &str| is_clean(text) && !is_withheld(text, Sensitive::Drop);
        // A part of a line is judged with the line, which may show that its digits are an amount.
        let all_kept = |line: &str, parts: &[&str]| {
            is_kept(line) && parts.iter().all(|part| line.contains(part) || is_clean(part))
        };
        let keeps = |fact: &Fact| {
            (fact.traits.sensitive.is_none() || settings.sensitive != Sensitive::Drop)
                && fact.values.len() <= MAX_VALUES
                && all_kept(&fact.counted_line(1), &words(fact))
        };
        record.retain(keeps, |item| match &item.body {
            Body::Instruction(it) | Body::Proposal(it) => all_kept(&it.text, &[&it.value, &it.slot, &it.rule]),
            Body::Topic(topic) => is_clean(&topic.tag) && is_kept(&topic.text),
        });
        record.rows.retain(|row| row.speaker.as_deref().is_none_or(|name| Address::from(name).check().is_ok()));
        for row in &mut record.rows {
            let is_fit = |note: &&mut Quote| {
                let is_withheld =
                    [Sensitive::Hold, Sensitive::Drop].into_iter().any(|mode| is_withheld(&note.text, mode));
                settings.keeps_notes() && note.text.len() <= MAX_NOTE_BYTES && !is_withheld
            };
            match row.note.as_mut().filter(is_fit) {
                Some(note) => note.redact(analyzer),
                None => row.drop_note(),
            }
        }
        for session in &mut record.sessions {
            session.thaw();
            session.forget_echoes(|words| !is_kept(words));
            session.anchor = Anchor::new(session.anchor.intent(), session.anchor.terms());
        }
        Ok(record)
    }

    fn ledgers(&self) -> impl Iterator<Item = &Ledger> {
        self.sessions.iter().map(|session| &session.ledger).chain([&self.lasting.instructions])
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.rows.iter().flat_map(|row| &row.facts)
    }

    fn check_caps(&self, settings: &Settings) -> Result<()> {
        let markers = &self.lasting.markers;
        let live_facts = |holder| self.entries().filter(|entry| entry.is_live() && entry.holder == holder).count();
        let mut counts = vec![
            ("sessions", self.sessions.len(), settings.max_sessions_per_user),
            ("pending facts", self.lasting.pending.len(), settings.max_pending),
            ("markers", markers.terms.len(), MAX_TERMS),
            ("markers", markers.clears.len(), MAX_CLEARS),
            ("markers", markers.requests.len(), MAX_REQUESTS),
            ("facts", live_facts(None), settings.max_facts),
            ("notes", self.rows.len(), settings.max_notes + self.entries().filter(|entry| entry.is_live()).count()),
        ];
        for session in self.sessions.iter().take(settings.max_sessions_per_user) {
            counts.extend([
                ("logged messages", session.log.len(), settings.log_depth),
                ("merged sessions", session.joins().len(), MAX_JOINED),
                ("facts", live_facts(Some(Session::tag(&session.id))), settings.max_facts),
            ]);
        }
        for ledger in self.ledgers() {
            counts.extend([
                ("instructions", ledger.instructions().count(), settings.max_instructions),
                ("instructions", ledger.live().filter_map(Item::proposal).count(), settings.max_instructions),
                ("topics", ledger.topics().count(), MAX_TOPICS),
                ("items", ledger.0.len(), settings.log_depth * (settings.max_instructions + MAX_TOPICS)),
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
        let heads = || self.ledgers().flat_map(|ledger| &ledger.0).map(|item| item.head);
        let pending = || self.lasting.pending.iter();
        let mut origins = heads()
            .map(|head| head.origin)
            .chain(self.rows.iter().map(|row| row.origin))
            .chain(pending().map(|held| held.origin));
        let mut highest = 0;
        self.clone().each_stamp(|stamp| highest = highest.max(*stamp));
        let is_in_order = |session: &Session| {
            session.log.is_sorted_by_key(|step| step.stamp) && session.log.iter().all(|step| step.stamp > 0)
        };
        let is_an_id = |id: &str| Address::from(id).check().is_ok();
        let is_named_once = |(index, session): (usize, &Session)| {
            is_an_id(&session.id) && self.sessions[..index].iter().all(|earlier| earlier.id != session.id)
        };
        let fault = if origins.any(|origin| origin == Origin::Pin) {
            "cannot carry a pin"
        } else if self.version > MAX_VERSION || highest > self.version || !self.sessions.iter().all(is_in_order) {
            "has a stamp out of range"
        } else if !self.rows.iter().all(Row::is_well_formed) {
            "has a note whose clauses do not fit its text"
        } else if self.lasting.instructions.0.iter().any(|item| item.instruction().is_none()) {
            "carries something other than an instruction"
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

    /// A fact that goes takes its clauses along.
    fn retain(&mut self, keeps_fact: impl Fn(&Fact) -> bool, keeps_item: impl Fn(&Item) -> bool) {
        self.lasting.pending.retain(|held| keeps_fact(&held.fact));
        self.lasting.instructions.0.retain(&keeps_item);
        let mut lost_any = false;
        for row in &mut self.rows {
            let gone: Vec<Entry> = row.facts.extract_if(.., |entry| !keeps_fact(&entry.fact)).collect();
            row.cut_with_followers(|number| gone.iter().any(|entry| entry.clauses().contains(&number)));
            lost_any |= !gone.is_empty();
        }
        for session in &mut self.sessions {
            if session.ledger.0.extract_if(.., |item| !keeps_item(item)).count() > 0 || lost_any {
                session.drop_echoes();
            }
        }
    }

    /// Applies the forgets that came after it was exported.
    fn obey(&mut self, markers: &Markers, analyzer: &Analyzer) {
        let is_cleared = |tag| markers.cleared(tag).is_some();
        self.lasting.pending.retain(|held| !is_cleared(Session::tag(&held.session)));
        self.sessions.retain(|session| !is_cleared(Session::tag(&session.id)));
        self.sessions.iter_mut().for_each(Session::drop_echoes);
        self.rows.retain(|row| !is_cleared(row.source));
        for row in &mut self.rows {
            let muted: Vec<bool> =
                row.note.iter().flat_map(Quote::clauses).map(|it| markers.mutes_clause(it, analyzer)).collect();
            row.cut_with_followers(|number| muted[number]);
        }
        self.retain(
            |fact| !markers.mutes_fact(fact),
            |Item { body, head }| match body {
                _ if is_cleared(head.source) => false,
                Body::Instruction(it) | Body::Proposal(it) => !markers.mutes_instruction(it, head.source),
                Body::Topic(topic) => !markers.mutes_text(&topic.text),
            },
        );
    }

    pub(super) fn each_stamp(&mut self, mut visit: impl FnMut(&mut Stamp)) {
        let ledgers =
            self.sessions.iter_mut().map(|session| &mut session.ledger).chain([&mut self.lasting.instructions]);
        ledgers
            .flat_map(|ledger| &mut ledger.0)
            .flat_map(|Item { head, .. }| [&mut head.born, &mut head.ended])
            .for_each(&mut visit);
        for session in &mut self.sessions {
            visit(&mut session.written);
            session.log.iter_mut().for_each(|step| visit(&mut step.stamp));
            session.extras.iter_mut().flat_map(|extras| &mut extras.joined).for_each(|(_, stamp)| visit(stamp));
        }
        for row in &mut self.rows {
            visit(&mut row.born);
            row.note.iter_mut().for_each(|note| visit(&mut note.ended));
            for entry in &mut row.facts {
                visit(&mut entry.born);
                entry.end.iter_mut().for_each(|end| visit(&mut end.stamp));
            }
        }
        self.lasting.pending.iter_mut().for_each(|held| visit(&mut held.born));
        visit(&mut self.lasting.markers.stamp);
    }

    /// Makes its one session that of `address`. Without a user nothing outlives that, so it takes what was lasting.
    fn move_to(&mut self, address: Address) {
        if address.session.is_none() {
            return;
        }
        let holds_more = !self.rows.is_empty() || !self.lasting.instructions.is_empty();
        if address.user.is_none() && self.sessions.is_empty() && holds_more {
            self.sessions.push(Session::default());
        }
        let Some(session) = self.sessions.first_mut() else { return };
        let old_id = std::mem::replace(&mut session.id, address.stored_session().into());
        let (old, new) = (Session::tag(&old_id), Session::tag(&session.id));
        if address.user.is_none() {
            session.ledger.0.append(&mut self.lasting.instructions.0);
            for entry in self.rows.iter_mut().flat_map(|row| &mut row.facts).filter(|entry| entry.holder.is_none()) {
                (entry.holder, entry.mentioned) = (Some(new), session.turn);
            }
        }
        let items =
            session.ledger.0.iter_mut().chain(&mut self.lasting.instructions.0).map(|item| &mut item.head.source);
        let rows = self
            .rows
            .iter_mut()
            .flat_map(|Row { source, facts, .. }| facts.iter_mut().flat_map(|it| &mut it.holder).chain([source]));
        items.chain(rows).filter(|tag| **tag == old).for_each(|tag| *tag = new);
        self.lasting
            .pending
            .iter_mut()
            .filter(|held| held.session == *old_id)
            .for_each(|held| held.session = (*session.id).into());
    }

    /// Drops the live facts of sessions that it does not hold.
    fn drop_orphans(&mut self) {
        let open: Vec<Tag> = self.sessions.iter().map(|session| Session::tag(&session.id)).collect();
        let is_held = |entry: &Entry| entry.holder.is_none_or(|holder| open.contains(&holder));
        self.rows.iter_mut().for_each(|row| row.facts.retain(|entry| is_held(entry) || !entry.is_live()));
    }
}

impl Quote {
    /// One number that a later release, or a cut, makes into an identifier must not cost the whole sentence.
    fn redact(&mut self, analyzer: &Analyzer) {
        if let Some((text, moved)) = analyzer.redact_note(&self.text) {
            self.text = text;
            self.ends.iter_mut().for_each(|end| *end = moved((*end).into()) as u16);
        }
    }
}

impl Row {
    fn is_well_formed(&self) -> bool {
        let clauses = self.note.as_ref().map_or(0, |note| note.ends.len());
        let tiles =
            |note: &Quote| note.ends.is_sorted() && note.clauses().map(str::len).sum::<usize>() == note.text.len();
        self.note.as_ref().is_none_or(tiles) && self.facts.iter().all(|entry| entry.clauses().end <= clauses)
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
    /// A session takes its own place, and adds to what lasts what that lacks. A whole user replaces everything.
    ///
    /// The state must be all here, and is made anew.
    pub fn restore(
        &mut self,
        mut record: Record,
        address: Address,
        settings: &Settings,
        analyzer: &Analyzer,
        now: i64,
    ) {
        if record.to_json() == Record::export(self, address).to_json() {
            return *self = Record::of(self).into();
        }
        let markers = self.markers().cloned();
        if let Some(markers) = markers.as_ref().filter(|markers| markers.is_later_than(&record.lasting.markers)) {
            record.obey(markers, analyzer);
        }
        record.move_to(address);
        record.drop_orphans();
        // Past the stamps of the state that it joins, so that an undo never mixes the two.
        record.each_stamp(|stamp| *stamp = if *stamp == 0 { 0 } else { stamp.saturating_add(self.version) });
        record.version = record.version.saturating_add(self.version);
        (record.lasting.changed_at, record.lasting.tidied_at) = (record.lasting.changed_at.min(now), 0);
        record.lasting.markers.at = record.lasting.markers.at.min(now);
        record.sessions.iter_mut().for_each(|session| (session.touched, session.grace) = (now, 0));
        record.rows.iter_mut().for_each(|row| row.said.at = if row.said.at == 0 { now } else { row.said.at.min(now) });

        if address.user.is_some() && address.session.is_some() && !self.is_empty() {
            record = self.joined(record, address.stored_session(), settings);
        }
        *self = record.into();
        if let Some(markers) = markers {
            self.lasting_mut().markers = Markers { stamp: self.version, ..markers };
        }
    }

    fn joined(&mut self, restored: Record, session: &str, settings: &Settings) -> Record {
        self.sessions.iter().position(|open| *open.id == *session).inspect(|&index| self.close(&Resident, index));
        self.evict_down_to(&Resident, settings.max_sessions_per_user.saturating_sub(restored.sessions.len()));
        let mut own = Record { version: restored.version, turns: self.turns.max(restored.turns), ..Record::of(self) };
        own.sessions.extend(restored.sessions);
        let rows = || self.rows.resident().map(|(_, row)| row);
        let keys: HashSet<Key> =
            rows().flat_map(|row| &row.facts).filter(|it| it.holder.is_none()).map(|it| Key::of(&it.fact)).collect();
        let notes: HashSet<&str> = rows().filter_map(|row| Some(&*row.note.as_ref()?.text)).collect();
        for mut row in restored.rows {
            if row.note.as_ref().is_some_and(|note| notes.contains(&*note.text)) {
                row.drop_note();
            }
            let is_known = |entry: &mut Entry| entry.holder.is_none() && keys.contains(&Key::of(&entry.fact));
            let known: Vec<Entry> = row.facts.extract_if(.., is_known).collect();
            row.cut_with_followers(|number| known.iter().any(|entry| entry.clauses().contains(&number)));
            own.rows.push(row);
        }
        let lasting = &mut own.lasting;
        for item in restored.lasting.instructions.live() {
            let known = &mut lasting.instructions;
            if known.instructions().count() < settings.max_instructions && !known.live().any(|own| own.rivals(item)) {
                known.0.push(item.clone());
            }
        }
        for held in restored.lasting.pending {
            let is_new = lasting.pending.iter().all(|known| pending_id(&known.fact) != pending_id(&held.fact));
            if is_new && lasting.pending.len() < settings.max_pending {
                lasting.pending.push(held);
            }
        }
        own
    }
}
