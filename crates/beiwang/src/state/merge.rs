//! Carries one session of a user on in another, as when they change device.
//!
//! A copied item keeps its stamp and the tag of the session that it was said in. Stamps order all of a
//! user's sessions, so they tell which of two rivals is newer. Each session notes how far it has seen
//! each other one, so that what it has since lifted, corrected or forgotten is not copied again.
//! Notes and lasting facts need no copy, since every session sees them.

use super::arbitrate::{is_ban, overlap};
use super::facts::Spot;
use super::hear::MAX_TOPICS;
use super::ledger::{Head, Item};
use super::row::Fate;
use super::{
    Cells, Editor, Entry, Event, EventKind, Hand, Key, Origin, Report, Row, Session, Stamp, Tag, Term, UserState,
};
use crate::{Arbitration, Instruction, Str};

pub(super) const MAX_JOINED: usize = 64;
/// A summary is of a session's latest sentences.
const SUMMARY_ROWS: usize = 64;

impl Session {
    /// The stamp of its last change.
    pub fn version(&self) -> Stamp {
        let items = self.ledger.0.iter().map(|item| item.head.born);
        let merges = self.joins().iter().map(|&(_, stamp)| stamp);
        self.log.iter().map(|step| step.stamp).chain(items).chain(merges).fold(self.written, Stamp::max)
    }

    /// Whether merging `source` would bring nothing.
    pub fn has_merged(&self, source: &Session) -> bool {
        self.seen_of(Self::tag(&source.id)) >= source.version()
    }

    pub(super) fn joins(&self) -> &[(Tag, Stamp)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.joined)
    }

    fn seen_of(&self, tag: Tag) -> Stamp {
        self.joins().iter().find(|&&(other, _)| other == tag).map_or(0, |&(_, stamp)| stamp)
    }

    fn see(&mut self, tag: Tag, stamp: Stamp) {
        let stamp = stamp.max(self.seen_of(tag));
        let joined = &mut self.extras.get_or_insert_default().joined;
        joined.retain(|&(other, _)| other != tag);
        joined.insert(joined.partition_point(|&(_, other)| other > stamp), (tag, stamp));
        joined.truncate(MAX_JOINED);
    }
}

impl UserState {
    /// Starts a session that is about to merge another. That one may be next to make way for it, so none does yet.
    pub fn seat(&mut self, id: &str, now: i64) {
        if self.sessions.iter().all(|session| *session.id != *id) {
            self.sessions.push(Session::new(id, now));
        }
    }

    /// What a session is about: the facts and the notes said in it, its topics and its last key terms.
    pub fn summary(&mut self, cells: &dyn Cells, session: &Session) -> String {
        let (tag, mut hand) = (Session::tag(&session.id), Hand::default());
        let sources = session.joins().iter().map(|&(tag, _)| tag).chain([tag]).map(Term::source);
        self.rows.take_newest(cells, &mut hand, &sources.collect::<Vec<_>>(), SUMMARY_ROWS);
        let said_here = |row: &&Row| row.source == tag || session.seen_of(row.source) >= row.born;
        let rows: Vec<&Row> =
            self.rows.in_hand(&hand).rev().map(|(_, row)| &**row).filter(said_here).take(SUMMARY_ROWS).collect();
        let phrases = rows.iter().rev().flat_map(|row| {
            let live =
                row.facts.iter().filter(|entry| entry.is_live() && entry.holder.is_none_or(|holder| holder == tag));
            let note = row.live_note().filter(|_| row.facts.is_empty()).map(|note| Str::from(&*note.text));
            live.map(|entry| entry.fact.predicate_line()).chain(note)
        });
        let topics = session.ledger.topics().map(|topic| topic.text.clone());
        let mut summary = String::new();
        for phrase in phrases.chain(topics).chain(session.anchor.terms().map(Str::from)) {
            if !summary.contains(phrase.as_str()) {
                summary.extend([if summary.is_empty() { "" } else { "，" }, &phrase]);
            }
        }
        summary
    }
}

impl Editor<'_> {
    /// Takes in what `source`, another session of the user, holds and this one has not seen.
    pub fn merge(mut self, source: &Session) -> Report {
        let (tag, version) = (Session::tag(&source.id), source.version());
        // Origin::User, since the arbitration mode lets the application's own writes through.
        self.write(Origin::User, |editor| {
            editor.fetch([tag, editor.tag].map(Term::holder), usize::MAX);
            let held = |(_, row): (_, &Row)| {
                let held = row.facts.iter().filter(|entry| entry.holder == Some(tag));
                held.map(|entry| Row { note: None, facts: vec![entry.clone()], ..row.clone() }).collect::<Vec<_>>()
            };
            let (facts, ended): (Vec<Row>, Vec<Row>) =
                editor.rows().flat_map(held).partition(|row| row.facts[0].is_live());
            editor.follow_ends(source, &ended);
            let (cleared_at, before) = (editor.cleared_at(), editor.session().clone());
            let is_news = |source, born| born > before.seen_of(source).max(cleared_at);
            let items: Vec<&Item> =
                source.ledger.live().filter(|item| is_news(item.head.source, item.head.born)).collect();
            editor.merge_instructions(&items);
            facts
                .into_iter()
                .filter(|row| is_news(row.source, row.born))
                .for_each(|row| editor.merge_fact(row, source.turn));
            items.into_iter().filter(|item| item.topic().is_some()).for_each(|item| editor.merge_topic(item));

            let (own_tag, stamp) = (editor.tag, editor.stamp);
            let session = editor.session_mut();
            if session.anchor.is_empty() && cleared_at == 0 {
                session.anchor = source.anchor.clone();
            }
            for &(tag, stamp) in source.joins().iter().chain(&[(tag, version), (own_tag, stamp)]) {
                session.see(tag, stamp);
            }
        });
        // So that it does not take its own items back when it is resumed in its turn.
        if let Some(source) = self.state.sessions.iter_mut().find(|session| session.id == source.id) {
            source.see(tag, version);
        }
        self.report.events.extend(self.state.evict_down_to(self.cells, self.settings.max_sessions_per_user));
        self.report
    }

    /// The tags of this session and of all that merges have linked with it, which a forget treats as one.
    pub(super) fn conversation(&self) -> Vec<Tag> {
        let mut tags = vec![self.tag];
        // Old history has no say over other sessions.
        let mut unlinked: Vec<&Session> = self.state.sessions.iter().filter(|_| self.licence.is_news).collect();
        let lineage = |session: &Session| -> Vec<Tag> {
            session.joins().iter().map(|&(tag, _)| tag).chain([Session::tag(&session.id)]).collect()
        };
        while let Some(index) =
            unlinked.iter().position(|session| lineage(session).iter().any(|tag| tags.contains(tag)))
        {
            for tag in lineage(unlinked.swap_remove(index)) {
                if !tags.contains(&tag) {
                    tags.push(tag);
                }
            }
        }
        tags
    }

    /// If this session was cleared, a stamp that is no earlier than the clearing. Otherwise zero.
    fn cleared_at(&self) -> Stamp {
        // A wipe counts every session as cleared, but it also leaves nothing older to copy.
        let markers = self.state.markers().filter(|markers| !markers.wiped && markers.cleared(self.tag).is_some());
        markers.map_or(0, |markers| markers.stamp)
    }

    /// Ends the copies of what `source` has ended since an earlier merge.
    fn follow_ends(&mut self, source: &Session, facts: &[Row]) {
        let stamp = self.stamp;
        let is_a_copy = |own: &Item| {
            source.ledger.0.iter().any(|it| !it.is_live() && it.head.born == own.head.born && it.rivals(own))
        };
        self.session_mut().ledger.end(stamp, is_a_copy);
        for row in facts {
            let ended = &row.facts[0];
            let is_a_copy = |&(spot, own): &(Spot, &Entry)| {
                self.row(spot).born == row.born && Key::of(&own.fact) == Key::of(&ended.fact)
            };
            let copy = self.live_facts().find(is_a_copy).map(|(spot, _)| spot);
            if let Some(spot) = copy.filter(|_| ended.fate() != Some(Fate::Dropped)) {
                self.end(spot, Fate::Dropped);
            }
        }
    }

    fn merge_instructions(&mut self, items: &[&Item]) {
        let was_forgotten = |head: &Head, new: &Instruction| {
            self.state
                .markers()
                .is_some_and(|markers| head.born < markers.stamp && markers.mutes_instruction(new, self.tag))
        };
        let said = items.iter().filter_map(|item| Some((item.head, item.instruction()?.clone())));
        let (heads, instructions): (Vec<_>, Vec<_>) =
            said.filter(|(head, new)| !new.once && !was_forgotten(head, new)).unzip();
        self.refuses(&instructions);
        for (head, new) in heads.into_iter().zip(&instructions) {
            let ledger = &self.session().ledger;
            if ledger.live().any(|item| item.head.born == self.stamp && item.proposal() == Some(new)) {
                continue;
            }
            let is_rival =
                |(own_head, own): &(Head, &Instruction)| own_head.born >= head.born && !own.once && overlap(own, new);
            let rival =
                ledger.instructions().chain(self.state.carried().instructions()).find(is_rival).map(|it| it.1.clone());
            match rival {
                Some(own) if own.text == new.text => {}
                Some(own) if is_ban(&own) || !is_ban(new) || self.settings.arbitration != Arbitration::Hybrid => {
                    let event = Event::new(EventKind::Overruled, "this session has a newer instruction");
                    self.note(event.about(&new.text).against(Some(own.text)));
                }
                _ => self.instruct_as(head, new),
            }
        }
    }

    /// Copies the one fact of `row`, unless something newer or more trusted fills its slot.
    fn merge_fact(&mut self, mut row: Row, source_turn: u32) {
        self.fetch_rivals(&row.facts[0].fact);
        let (key, line) = (Key::of(&row.facts[0].fact), row.facts[0].fact.counted_line(1));
        let rival = self.live_facts().rfind(|(_, own)| Key::of(&own.fact) == key).map(|(spot, _)| spot);
        let rank = |row: &Row| (row.origin != Origin::Assistant, row.born);
        if rival.is_some_and(|spot| self.at(spot).holder.is_none() || rank(self.row(spot)) >= rank(&row)) {
            return;
        }
        let event = match rival.map(|spot| self.end(spot, Fate::Dropped)) {
            None => Event::new(EventKind::Learned, "the resumed session knew it"),
            Some(own) if own == line => Event::new(EventKind::Repeated, "both sessions knew it"),
            Some(own) => Event::new(EventKind::Replaced, "the resumed session's is newer").against(Some(own)),
        };
        self.note(event.about(&line));
        let entry = &mut row.facts[0];
        entry.mentioned = self.session().turn.saturating_sub(source_turn.saturating_sub(entry.mentioned));
        (entry.holder, entry.clauses) = (Some(self.tag), [0, 0]);
        self.state.rows.push(row);
    }

    fn merge_topic(&mut self, new: &Item) {
        let stamp = self.stamp;
        let ledger = &mut self.session_mut().ledger;
        if ledger.live().all(|own| own.body != new.body && (!own.rivals(new) || own.head.born < new.head.born)) {
            ledger.end(stamp, |own| own.rivals(new));
            if ledger.topics().count() < MAX_TOPICS {
                ledger.add(new.head, new.body.clone());
            }
        }
    }
}
