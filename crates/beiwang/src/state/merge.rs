//! Carries one session of a user on in another, as when they change device.
//!
//! A copied item keeps its stamp and the tag of the session that it was said in. Stamps order all of a
//! user's sessions, so they tell which of two rivals is newer. Each session notes how far it has seen
//! each other one, so that what it has since lifted, corrected or forgotten is not copied again.

use super::arbitrate::{is_ban, overlap};
use super::editor::{MAX_TOPICS, Shelf};
use super::ledger::{Head, Item, Kind};
use super::{Editor, Event, EventKind, Origin, Report, Session, Stamp, UserState};
use crate::model::SPEAKER;
use crate::{Arbitration, Instruction, Str};

pub(super) const MAX_JOINED: usize = 64;

impl Session {
    /// The stamp of its last change.
    pub fn version(&self) -> Stamp {
        let items = self.ledger.all().map(|item| item.head.born);
        let merges = self.joins().iter().map(|&(_, stamp)| stamp);
        self.log.iter().map(|step| step.stamp).chain(items).chain(merges).max().unwrap_or(0)
    }

    /// Whether merging `source` would bring nothing.
    pub fn has_merged(&self, source: &Session) -> bool {
        self.seen_of(Self::tag(&source.id)) >= source.version()
    }

    pub(super) fn joins(&self) -> &[(u32, Stamp)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.joined)
    }

    fn seen_of(&self, tag: u32) -> Stamp {
        self.joins().iter().find(|&&(other, _)| other == tag).map_or(0, |&(_, stamp)| stamp)
    }

    fn see(&mut self, tag: u32, stamp: Stamp) {
        let stamp = stamp.max(self.seen_of(tag));
        let joined = &mut self.extras.get_or_insert_default().joined;
        joined.retain(|&(other, _)| other != tag);
        joined.insert(joined.partition_point(|&(_, other)| other > stamp), (tag, stamp));
        joined.truncate(MAX_JOINED);
    }
}

impl UserState {
    /// What a session is about: the facts said in it, its topics and its last key terms.
    pub fn summary(&self, session: &Session) -> String {
        let tag = Session::tag(&session.id);
        let said_here = |item: &Item| item.head.source == tag || session.seen_of(item.head.source) >= item.head.born;
        let mut facts: Vec<Item> = self.profile().live(Kind::Fact).filter(said_here).collect();
        facts.extend(session.ledger.live(Kind::Fact));
        facts.sort_by_key(|item| item.head.born);
        let lines = facts.iter().map(|item| match item.fact().text.strip_prefix(SPEAKER) {
            Some(rest) => Str::from(rest.trim_start_matches('的')),
            None => item.fact().text.into(),
        });
        let topics = session.ledger.live(Kind::Topic).map(|item| item.topic().text);
        let mut summary = String::new();
        for phrase in lines.chain(topics).chain(session.anchor.terms().map(Str::from)) {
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
            editor.follow_ends(source);
            let cleared_at = editor.cleared_at();
            let is_news = |item: &Item| item.head.born > editor.session().seen_of(item.head.source).max(cleared_at);
            let news = |kind| source.ledger.live(kind).filter(is_news).collect::<Vec<_>>();
            let [instructions, facts, topics] = [Kind::Instruction, Kind::Fact, Kind::Topic].map(news);
            editor.merge_instructions(&instructions);
            facts.iter().chain(&topics).for_each(|item| editor.merge_item(item, source.turn));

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
        self.report
    }

    /// The tags of this session and of all that merges have linked with it, which a forget treats as one.
    pub(super) fn conversation(&self) -> Vec<u32> {
        let mut tags = vec![self.tag];
        // Old history has no say over other sessions.
        let mut unlinked: Vec<&Session> = self.state.sessions.iter().filter(|_| self.licence.lasting).collect();
        let lineage = |session: &Session| -> Vec<u32> {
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
        let markers = self.state.lasting.as_ref().map(|lasting| &lasting.markers);
        // A wipe counts every session as cleared, but it also leaves nothing older to copy.
        markers
            .filter(|markers| !markers.wiped && markers.cleared(self.tag).is_some())
            .map_or(0, |markers| markers.stamp)
    }

    /// Ends the copies of items that `source` has ended since an earlier merge.
    fn follow_ends(&mut self, source: &Session) {
        for ended in source.ledger.all().filter(|item| !item.is_live()) {
            let is_copy = |item: &Item| item.head.born == ended.head.born && item.rivals(&ended);
            let copy = self.session().ledger.live(ended.head.kind).find(is_copy).map(|item| item.index);
            if let Some(index) = copy {
                self.session_mut().ledger.head_mut(index).ended = self.stamp;
            }
        }
    }

    fn merge_instructions(&mut self, items: &[Item]) {
        let markers = self.state.lasting.as_ref().map(|lasting| &lasting.markers);
        let was_forgotten = |head: &Head, new: &Instruction| {
            markers.is_some_and(|markers| head.born < markers.stamp && markers.mutes_instruction(new, self.tag))
        };
        let unpacked = items.iter().map(|item| (item.head, item.instruction()));
        let (heads, instructions): (Vec<_>, Vec<_>) =
            unpacked.filter(|(head, new)| !new.once && !was_forgotten(head, new)).unzip();
        self.refuses(&instructions);
        for (head, new) in heads.into_iter().zip(&instructions) {
            let ledger = &self.session().ledger;
            if ledger.live(Kind::Proposal).any(|item| item.head.born == self.stamp && item.instruction() == *new) {
                continue;
            }
            let newer = ledger.live(Kind::Instruction).filter(|item| item.head.born >= head.born && !item.holds_once());
            let rival = newer.map(|item| item.instruction()).find(|own| overlap(own, new));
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

    /// Arbitrates as for a message, and then gives the instruction its own history back.
    fn instruct_as(&mut self, head: Head, new: &Instruction) {
        let index = self.session().ledger.len();
        self.instruct(new);
        if self.session().ledger.len() > index {
            *self.session_mut().ledger.head_mut(index) = head;
        }
    }

    /// Copies a fact or a topic, unless something newer or more trusted fills its slot.
    fn merge_item(&mut self, new: &Item, source_turn: u32) {
        let kind = new.head.kind;
        let rivals: Vec<Item> = self.session().ledger.live(kind).filter(|own| own.rivals(new)).collect();
        let rank = |item: &Item| (item.head.origin != Origin::Assistant, item.head.born);
        let in_profile = self.ledger(Shelf::Profile).live(kind).any(|own| own.rivals(new));
        if in_profile || rivals.iter().any(|own| rank(own) >= rank(new)) {
            return;
        }
        let cap = if kind == Kind::Fact { self.settings.max_facts } else { MAX_TOPICS };
        let fits = self.session().ledger.live(kind).count() - rivals.len() < cap;
        let event = (kind == Kind::Fact).then(|| match rivals.first().map(|own| own.fact().text) {
            _ if !fits => Event::new(EventKind::Evicted, "there are more facts than max_facts"),
            None => Event::new(EventKind::Learned, "the resumed session knew it"),
            Some(own) if own == new.fact().text => Event::new(EventKind::Repeated, "both sessions knew it"),
            Some(own) => Event::new(EventKind::Replaced, "the resumed session's is newer").against(Some(own.into())),
        });
        let rivals: Vec<usize> = rivals.iter().map(|own| own.index).collect();
        self.report.events.extend(event.map(|event| event.about(new.fact().text)));
        if fits {
            let (stamp, age) = (self.stamp, source_turn.saturating_sub(new.head.mentioned));
            let session = self.session_mut();
            rivals.into_iter().for_each(|index| session.ledger.head_mut(index).ended = stamp);
            session.ledger.add_copy(Head { mentioned: session.turn.saturating_sub(age), ..new.head }, new);
        }
    }
}
