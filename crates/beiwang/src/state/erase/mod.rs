//! Forgetting: what is erased is gone from the state, with its earlier values, its clauses and its echoes.

mod matching;

use foldhash::HashSet;

use super::arbitrate::{is_ban, is_carried};
use super::kept::{fact_id, instruction_id, note_id, pending_id};
use super::ledger::{Body, Item};
use super::markers::{Clear, Markers, bare};
use super::{
    Age, Editor, Entry, Event, EventKind, Key, Moment, Origin, Print, Row, Selector, Session, Stamp, StepKind,
    UserState,
};
use crate::model::{AGE, NAME, SPEAKER, Which};
use crate::render::confirmation::{self, Done};
use crate::{Analysis, Arbitration, Fact, Note, Span, Str};

/// What to forget.
#[derive(Clone, Debug)]
pub(crate) enum Erasure {
    User,
    Session,
    Instructions,
    Matching(Selector),
    Id(Str),
    /// What the user's message before this one, and the reply to it, taught.
    LastMessage,
    Message,
}

/// An erasure under way.
#[derive(Debug, Default)]
struct Tally {
    markers: Markers,
    /// How many live or pending items went. A sentence with facts counts as those.
    erased: usize,
    /// Whether a fact went that had already ended.
    erased_history: bool,
    /// Whether `hybrid` kept a prohibition from it.
    spared_bans: bool,
}

impl UserState {
    /// Erases everything, and leaves a marker that keeps any history from teaching it again.
    pub fn forget_user(&mut self, now: i64) {
        let mut markers = Markers { stamp: self.next_stamp(), at: now, ..self.markers().cloned().unwrap_or_default() };
        markers.wipe();
        *self = Self { version: self.version, ..Self::default() };
        self.lasting_mut().markers = markers;
    }
}

impl Editor<'_> {
    /// Forgets for the application, and says how many live or pending items went.
    pub fn forget(&mut self, erasure: &Erasure, speaker: Option<&str>) -> usize {
        self.speaker = speaker.map(Into::into);
        self.write(Origin::Api, |editor| editor.erase(erasure, None).erased)
    }

    /// Carries out a spoken request, then learns what the message goes on to say.
    pub(super) fn hear_forget(&mut self, analysis: &Analysis, erasure: &Erasure, print: Print) {
        if !matches!(self.licence.age, Age::Reread(_)) {
            let tally = self.erase(erasure, Some(print));
            if matches!(self.licence.age, Age::Live | Age::Retried | Age::Backdated) {
                self.report.confirmation = Some(confirmation::after(self.done(erasure, &tally), tally.spared_bans));
            }
        }
        let request = analysis.forget.as_ref().map(|forget| forget.span).unwrap_or_default();
        let follows = |span: Span| span.start() >= request.end() && !matches!(erasure, Erasure::Message);
        let analyzer = self.analyzer;
        let stands = |fact: &&Fact| match erasure {
            Erasure::Instructions => true,
            Erasure::Matching(selector) => follows(fact.span) || !selector.finds_fact(fact, SPEAKER, analyzer),
            _ => follows(fact.span),
        };
        let is_named = |words: &str| matches!(erasure, Erasure::Matching(it) if it.finds_text(words, analyzer));
        let notes: Vec<Note> =
            analysis.notes.iter().filter(|it| follows(it.span) && !is_named(&it.text)).cloned().collect();
        self.learn_all(&notes, analysis.facts.iter().filter(stands), &[]);
        for instruction in &analysis.instructions {
            if follows(instruction.span) || matches!(erasure, Erasure::Matching(_)) && !is_named(&instruction.text) {
                self.instruct(instruction);
            }
        }
    }

    fn erase(&mut self, erasure: &Erasure, request: Option<Print>) -> Tally {
        let before = self.state.markers().cloned().unwrap_or_default();
        let mut tally = Tally { markers: before.clone(), ..Tally::default() };
        let erases = !matches!(erasure, Erasure::Message);
        if erases {
            self.state.load_all(self.cells);
        }
        match erasure {
            Erasure::Message => {}
            Erasure::User | Erasure::Session if self.is_one_of_many() => self.erase_said(&mut tally, |_| true),
            Erasure::User | Erasure::Session => self.clear(matches!(erasure, Erasure::User), &mut tally),
            Erasure::Instructions => self.erase_instructions(&mut tally),
            Erasure::Matching(selector) if selector.which == Which::Preceding => {
                _ = self.erase_history(selector, &mut tally)
            }
            Erasure::Matching(selector) if selector.which == Which::Old && self.erase_history(selector, &mut tally) => {
            }
            Erasure::Matching(selector) => self.erase_matching(&self.with_bearers(selector), &mut tally),
            Erasure::LastMessage => self.erase_last_message(&mut tally),
            Erasure::Id(id) => self.erase_id(id, &mut tally),
        }
        if erases {
            self.state.rows.reindex(self.cells, self.analyzer);
            self.take_recent();
        }
        self.report.erased = true;
        self.report.events.iter_mut().for_each(|event| (event.text, event.previous) = (None, None));
        // A request found in old history was carried out when it was made, and left its markers then.
        if self.licence.is_news {
            let mut markers = std::mem::take(&mut tally.markers);
            if erases {
                (markers.stamp, markers.at) = (self.stamp, markers.at.max(self.licence.said.at));
                request.into_iter().for_each(|print| markers.mark_request(print));
            }
            if markers != before && !markers.is_empty() {
                self.state.lasting_mut().markers = markers;
            }
            self.note(Event::new(EventKind::Forgot, "it was asked for"));
        }
        tally
    }

    /// Whether the request came after what was said then, under this stamp. Old history reaches only what it has just
    /// taught, and a backdated request only what was said before it.
    fn follows(&self) -> impl Fn(Stamp, Option<Moment>) -> bool + use<> {
        let since = if self.licence.is_news { 0 } else { self.since };
        let until = (self.licence.age == Age::Backdated).then_some(self.licence.said.at);
        move |born, said| born > since || until.is_some_and(|until| said.is_none_or(|said| said.at <= until))
    }

    /// Whether the request may touch this row. A speaker in a group reaches only their own words.
    fn reach(&self) -> impl Fn(&Row) -> bool + use<> {
        let (follows, speaker, only_own) = (self.follows(), self.speaker.clone(), self.is_one_of_many());
        move |row| follows(row.born, Some(row.said)) && (!only_own || row.speaker.as_deref() == speaker.as_deref())
    }

    /// Erases instructions and topics: those of this conversation and the carried ones, or `everywhere` all.
    fn erase_items(&mut self, everywhere: bool, marks: bool, tally: &mut Tally, doomed: impl Fn(&Item) -> bool) {
        let bans_stand = self.settings.arbitration == Arbitration::Hybrid && self.licence.origin == Origin::User;
        let (conversation, speaker, is_news) = (self.conversation(), self.speaker_tag(), self.licence.is_news);
        let (only_own, follows) = (self.is_one_of_many(), self.follows());
        let mut goes = |item: &Item, is_bound: bool| {
            let is_doomed = doomed(item) && (!only_own || item.head.speaker == speaker);
            let is_a_ban = item.is_live() && item.instruction().is_some_and(|it| !it.once && is_ban(it));
            let stands = bans_stand && is_bound && is_a_ban;
            tally.spared_bans |= is_doomed && stands;
            match &item.body {
                _ if !is_doomed || stands => return false,
                Body::Instruction(it) | Body::Proposal(it) if marks => tally.markers.mark_instruction(it),
                Body::Topic(topic) if marks => tally.markers.mark_word(&topic.text),
                _ => {}
            }
            tally.erased += usize::from(item.is_live());
            true
        };
        let mut lost_carried = false;
        if let Some(lasting) = &mut self.state.lasting {
            let (count, session) = (lasting.instructions.0.len(), &self.state.sessions[self.index]);
            let is_bound = |item: &Item| item.instruction().is_some_and(|it| !is_carried(&item.head, it, session));
            lasting
                .instructions
                .0
                .retain(|item| !(follows(item.head.born, Some(item.head.said)) && goes(item, is_bound(item))));
            lost_carried = lasting.instructions.0.len() < count;
        }
        for session in &mut self.state.sessions {
            let count = session.ledger.0.len();
            if everywhere && is_news || conversation.contains(&Session::tag(&session.id)) {
                session.ledger.0.retain(|item| !goes(item, true));
            }
            if lost_carried || session.ledger.0.len() < count {
                session.drop_echoes();
            }
        }
    }

    /// Erases whole rows.
    fn erase_rows(&mut self, marks: bool, tally: &mut Tally, doomed: impl Fn(&Row) -> bool) {
        let reaches = self.reach();
        let erased = self.state.rows.change_where(
            |row| doomed(row) && reaches(row),
            |row| {
                let live = row.facts.iter().filter(|entry| entry.is_live()).count();
                tally.erased += live.max(row.live_note().is_some().into());
                if marks {
                    row.facts.iter().for_each(|entry| tally.markers.mark_fact(Key::of(&entry.fact)));
                    row.note.iter().flat_map(|note| note.clauses()).for_each(|it| tally.markers.mark_clause(it));
                }
                *row = Row::default();
            },
        );
        if erased {
            self.state.sessions.iter_mut().for_each(Session::drop_echoes);
        }
    }

    fn erase_pending(&mut self, tally: &mut Tally, doomed: impl Fn(&super::user::Held) -> bool) {
        let (follows, speaker, only_own) = (self.follows(), self.speaker.as_deref(), self.is_one_of_many());
        let Some(lasting) = &mut self.state.lasting else { return };
        let is_own = |fact: &Fact| !only_own || speaker.is_none_or(|name| fact.subject.starts_with(name));
        for held in lasting.pending.extract_if(.., |it| doomed(it) && follows(it.born, it.said) && is_own(&it.fact)) {
            tally.markers.mark_fact(Key::of(&held.fact));
            tally.erased += 1;
        }
    }

    /// Erases, with markers, all that the messages with the picked stamps taught.
    fn erase_said(&mut self, tally: &mut Tally, picked: impl Fn(Stamp) -> bool) {
        self.erase_rows(true, tally, |row| picked(row.born));
        self.erase_pending(tally, |held| picked(held.born));
        self.erase_items(false, true, tally, |item| picked(item.head.born));
        self.session_mut().drop_echoes();
    }

    fn clear(&mut self, whole_user: bool, tally: &mut Tally) {
        let (everywhere, conversation) = (whole_user && self.licence.is_news, self.conversation());
        let is_meant = |tag| whole_user || conversation.contains(&tag);
        let carried: Vec<Item> =
            self.state.carried().0.iter().filter(|it| !is_meant(it.head.source)).cloned().collect();
        self.erase_items(everywhere, false, tally, |item| !carried.contains(item));
        self.erase_rows(false, tally, |row| {
            is_meant(row.source) || row.facts.iter().any(|it| it.holder.is_some_and(is_meant))
        });
        self.erase_pending(tally, |held| is_meant(Session::tag(&held.session)));
        let is_spoken = self.licence.origin == Origin::User;
        for (index, session) in self.state.sessions.iter_mut().enumerate() {
            if !everywhere && !conversation.contains(&Session::tag(&session.id)) {
                continue;
            }
            session.drop_echoes();
            // The newest turn stays in the log, so that its tool loop or its retry is not learnt afresh.
            let newest = session.last_turn().filter(|_| !(is_spoken && index == self.index));
            for step in session.log.drain(..newest.unwrap_or(session.log.len())) {
                session.journal.retain(|&(stamp, _)| stamp != step.stamp);
                self.state.lasting.iter_mut().for_each(|lasting| lasting.instructions.release(step.stamp));
            }
        }
        if whole_user {
            tally.markers.wipe();
        } else {
            conversation.into_iter().rev().for_each(|session| tally.markers.clear(Clear { session, resumed: None }));
        }
    }

    fn erase_instructions(&mut self, tally: &mut Tally) {
        if self.session().log.is_empty() && self.licence.origin == Origin::Api {
            tally.markers.mark_instructions_of(self.tag);
        }
        self.erase_items(self.address.session.is_none(), true, tally, |item| item.topic().is_none());
        self.session_mut().drop_echoes();
    }

    fn erase_last_message(&mut self, tally: &mut Tally) {
        let session = self.session();
        let own = |step: &super::Step| {
            let mut rows = self.state.rows.resident().filter(|(_, row)| row.born == step.stamp);
            step.is_turn()
                && step.kind != StepKind::Hesitant
                && (self.speaker.is_none() || rows.any(|(_, row)| row.speaker.as_deref() == self.speaker.as_deref()))
        };
        let steps = &session.log[session.log.iter().rposition(own).unwrap_or_default()..];
        let stamps: Vec<Stamp> = steps.iter().map(|step| step.stamp).collect();
        let rows = self.state.rows.resident().filter(|(_, row)| stamps.contains(&row.born));
        let taught: Vec<Fact> = rows.flat_map(|(_, row)| &row.facts).map(|entry| entry.fact.clone()).collect();
        self.erase_facts(tally, |fact| taught.contains(fact));
        self.erase_said(tally, |stamp| stamps.contains(&stamp));
    }

    fn erase_id(&mut self, id: &str, tally: &mut Tally) {
        match id.as_bytes().first() {
            Some(b'n') => self.erase_note(id, tally),
            Some(b'i') => self.erase_items(self.address.session.is_none(), true, tally, |item| {
                item.instruction().or(item.proposal()).is_some_and(|it| instruction_id(it) == id)
            }),
            _ => _ = self.erase_facts(tally, |fact| fact_id(Key::of(fact)) == id || pending_id(fact) == id),
        }
    }

    /// Erases a sentence with its facts and its topics, each time that it was said.
    fn erase_note(&mut self, id: &str, tally: &mut Tally) {
        let named = self.state.rows.resident().find(|(_, row)| note_id(row).is_some_and(|own| own == id));
        let Some((speaker, note)) = named.and_then(|(_, row)| Some((row.speaker.clone(), row.note.clone()?))) else {
            return;
        };
        let says_it = |row: &Row| row.speaker == speaker && row.note.as_ref().is_some_and(|it| it.text == note.text);
        self.erase_rows(true, tally, says_it);
        let erased = tally.erased;
        if erased > 0 {
            self.erase_items(true, true, tally, |item| item.topic().is_some_and(|it| note.text.contains(&*it.text)));
            tally.erased = erased;
        }
    }

    /// Erases the facts that `named` picks, wherever they are, with their clauses, and gives them.
    fn erase_facts(&mut self, tally: &mut Tally, named: impl Fn(&Fact) -> bool) -> Vec<Fact> {
        let reaches = self.reach();
        let rows = self.state.rows.resident().filter(|(_, row)| reaches(row));
        let picked: Vec<Entry> = rows.flat_map(|(_, row)| &row.facts).filter(|it| named(&it.fact)).cloned().collect();
        // A live fact takes its earlier values along. Forgetting an earlier value leaves the live one.
        let keys: HashSet<Key> = picked.iter().filter(|it| it.is_live()).map(|it| Key::of(&it.fact)).collect();
        let doomed = |fact: &Fact| named(fact) || keys.contains(&Key::of(fact));
        self.erase_pending(tally, |held| doomed(&held.fact));
        let (mut lines, mut clauses) = (Vec::new(), HashSet::<Str>::default());
        self.state.rows.change_where(
            |row| reaches(row) && row.facts.iter().any(|entry| doomed(&entry.fact)),
            |row| {
                let gone: Vec<Entry> = row.facts.extract_if(.., |entry| doomed(&entry.fact)).collect();
                for entry in &gone {
                    tally.markers.mark_fact(Key::of(&entry.fact));
                    tally.erased += usize::from(entry.is_live());
                    tally.erased_history |= !entry.is_live();
                    lines.push(entry.fact.counted_line(1));
                }
                let is_gone = |number| gone.iter().any(|entry| entry.clauses().contains(&number));
                let said = row.note.iter().flat_map(|note| note.clauses()).enumerate();
                clauses.extend(said.filter(|&(number, _)| is_gone(number)).map(|(_, clause)| bare(clause).into()));
                // What follows an illness may give it away, but nothing goes on from one's name or age.
                let stands_apart = |it: &Entry| it.fact.subject == SPEAKER && [NAME, AGE].contains(&&*it.fact.slot);
                if gone.iter().all(stands_apart) {
                    row.cut(is_gone)
                } else {
                    row.cut_with_followers(is_gone)
                };
            },
        );
        // A note may open with a clause of the one before, to say whom it is about.
        let erased = tally.erased;
        self.erase_clauses(tally, |_, said| {
            (0..said.len()).filter(|&number| clauses.contains(bare(said[number]))).collect()
        });
        self.erase_items(true, true, tally, |item| {
            item.topic().is_some_and(|it| lines.iter().any(|line| line.contains(&*it.text)))
        });
        tally.erased = erased;
        if !lines.is_empty() {
            self.state.sessions.iter_mut().for_each(Session::drop_echoes);
        }
        picked.into_iter().map(|entry| entry.fact).collect()
    }

    /// Cuts from each note the clauses whose numbers `doomed` gives.
    fn erase_clauses(&mut self, tally: &mut Tally, doomed: impl Fn(&Row, &[&str]) -> Vec<usize>) {
        let reaches = self.reach();
        let numbers = |row: &Row| doomed(row, &row.note.iter().flat_map(|note| note.clauses()).collect::<Vec<_>>());
        let erased = self.state.rows.change_where(
            |row| reaches(row) && !numbers(row).is_empty(),
            |row| {
                let numbers = numbers(row);
                tally.erased += usize::from(row.live_note().is_some());
                let said = row.note.iter().flat_map(|note| note.clauses()).enumerate();
                said.filter(|(number, _)| numbers.contains(number)).for_each(|(_, it)| tally.markers.mark_clause(it));
                row.cut_with_followers(|number| numbers.contains(&number));
            },
        );
        if erased {
            self.state.sessions.iter_mut().for_each(Session::drop_echoes);
        }
    }

    fn done(&self, erasure: &Erasure, tally: &Tally) -> Done {
        match erasure {
            Erasure::Message => Done::MessageNotKept,
            Erasure::User | Erasure::Session if self.is_one_of_many() => Done::User,
            Erasure::User if self.address.user.is_some() => Done::User,
            Erasure::User | Erasure::Session if self.state.rows.count == 0 => Done::Session,
            Erasure::User | Erasure::Session => Done::SessionOfMany,
            _ if tally.erased == 0 && tally.spared_bans => Done::Nothing,
            Erasure::Instructions if tally.erased == 0 => Done::NoInstructions,
            Erasure::Instructions => Done::Instructions,
            _ if tally.erased == 0 && !tally.erased_history => Done::NoMatch,
            _ => Done::Matching,
        }
    }
}
