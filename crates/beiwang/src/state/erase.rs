//! Forgetting: what is erased is gone from the state, with its earlier values and its echoes.

use super::arbitrate::is_ban;
use super::item::Key;
use super::kept::{fact_id, instruction_id, pending_id};
use super::ledger::{Item, Kind, Ledger};
use super::markers::{Clear, Markers};
use super::{Age, Anchor, Editor, Event, EventKind, Origin, Selector, Session, UserState};
use crate::text::fold;
use crate::{Analysis, Arbitration, Fact, Span, Str};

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

/// What an erasure took, and what `hybrid` kept from it.
#[derive(Debug, Default)]
struct Tally {
    erased: usize,
    spared_bans: bool,
}

impl UserState {
    /// Erases everything, and leaves a marker that keeps any history from teaching it again.
    pub fn forget_user(&mut self, now: i64) {
        let mut markers = Markers { stamp: self.next_stamp(), at: now, ..Markers::default() };
        markers.wipe();
        *self = Self { version: self.version, ..Self::default() };
        self.lasting_mut().markers = markers;
    }
}

impl Editor<'_> {
    /// Forgets for the application, and says how many live or pending items went.
    pub fn forget(&mut self, erasure: &Erasure) -> usize {
        self.write(Origin::Api, |editor| editor.erase(erasure).erased)
    }

    /// Carries out a spoken request, then learns what the message goes on to say.
    pub(super) fn hear_forget(&mut self, analysis: &Analysis, erasure: &Erasure) {
        if !matches!(self.licence.age, Age::Reread(_)) {
            let tally = self.erase(erasure);
            if matches!(self.licence.age, Age::Live | Age::Retried) {
                self.report.confirmation = Some(self.confirmation(erasure, &tally));
            }
        }
        let request = analysis.forget.as_ref().map(|forget| forget.span).unwrap_or_default();
        let follows = |span: Span| span.start() >= request.end();
        let stands = |fact: &&Fact| match erasure {
            Erasure::Message => false,
            Erasure::Instructions => true,
            Erasure::Matching(selector) => follows(fact.span) || !selector.finds_fact(fact),
            _ => follows(fact.span),
        };
        self.learn_all(analysis.facts.iter().filter(stands));
        for instruction in &analysis.instructions {
            let stands = matches!(erasure, Erasure::Matching(_)) || follows(instruction.span);
            if stands && !matches!(erasure, Erasure::Message) {
                self.instruct(instruction);
            }
        }
    }

    fn erase(&mut self, erasure: &Erasure) -> Tally {
        let mut tally = Tally::default();
        let mut markers =
            self.state.lasting.as_mut().map(|lasting| std::mem::take(&mut lasting.markers)).unwrap_or_default();
        let before = markers.clone();
        match erasure {
            Erasure::Message => {}
            Erasure::User | Erasure::Session => self.clear(matches!(erasure, Erasure::User), &mut markers, &mut tally),
            Erasure::Instructions => self.erase_instructions(&mut markers, &mut tally),
            Erasure::Matching(selector) => self.erase_matching(selector, &mut markers, &mut tally),
            Erasure::LastMessage => self.erase_last_message(&mut markers, &mut tally),
            Erasure::Id(id) => self.erase_id(id, &mut markers, &mut tally),
        }
        // A request found in old history was carried out when it was made, and left its markers then.
        if !self.licence.lasting {
            markers = before;
        } else if !matches!(erasure, Erasure::Message) {
            (markers.stamp, markers.at) = (self.stamp, markers.at.max(self.licence.at.unwrap_or(self.now)));
        }
        if !markers.is_empty() {
            self.state.lasting_mut().markers = markers;
        }
        self.report.erased = true;
        self.report.events.iter_mut().for_each(|event| (event.text, event.previous) = (None, None));
        self.note(Event::new(EventKind::Forgot, "it was asked for"));
        tally
    }

    /// Erases from this conversation and, if `everywhere`, from the user's others.
    fn erase_items(&mut self, everywhere: bool, tally: &mut Tally, mut doomed: impl FnMut(&Item) -> bool) {
        let bans_stand = self.settings.arbitration == Arbitration::Hybrid && self.licence.origin == Origin::User;
        let conversation = self.conversation();
        for session in &mut self.state.sessions {
            if !everywhere && !conversation.contains(&Session::tag(&session.id)) {
                continue;
            }
            let length = session.ledger.len();
            tally.erased += session.ledger.erase(|item| {
                let stands = bans_stand
                    && item.head.kind == Kind::Instruction
                    && item.is_live()
                    && !item.holds_once()
                    && is_ban(&item.instruction());
                let is_doomed = doomed(item);
                tally.spared_bans |= stands && is_doomed;
                is_doomed && !stands
            });
            if session.ledger.len() < length {
                session.drop_echoes();
            }
        }
    }

    /// Erases from the profile and the pending queue, by the fact and the tag of its session.
    fn erase_lasting(&mut self, tally: &mut Tally, doomed: impl Fn(&Fact, u32) -> bool) {
        let Some(lasting) = self.state.lasting.as_mut().filter(|_| self.licence.lasting) else { return };
        let (profile, pending) = (lasting.profile.len(), lasting.pending.len());
        tally.erased += lasting.profile.erase(|item| doomed(&item.fact().unpack(), item.head.source));
        lasting.pending.retain(|held| !doomed(&held.fact, Session::tag(&held.session)));
        tally.erased += pending - lasting.pending.len();
        if lasting.profile.len() < profile {
            self.state.sessions.iter_mut().for_each(Session::drop_echoes);
        }
    }

    fn clear(&mut self, whole_user: bool, markers: &mut Markers, tally: &mut Tally) {
        let (everywhere, conversation) = (whole_user && self.licence.lasting, self.conversation());
        self.erase_items(everywhere, tally, |_| true);
        self.erase_lasting(tally, |_, source| whole_user || conversation.contains(&source));
        let is_spoken = self.licence.origin == Origin::User;
        for (index, session) in self.state.sessions.iter_mut().enumerate() {
            if !everywhere && !conversation.contains(&Session::tag(&session.id)) {
                continue;
            }
            session.drop_echoes();
            // The newest turn stays in the log, so that its tool loop or its retry is not learnt afresh.
            let newest = session.last_turn().filter(|_| !(is_spoken && index == self.index));
            let dropped: Vec<_> = session.log.drain(..newest.unwrap_or(session.log.len())).collect();
            if let Some(lasting) = &mut self.state.lasting {
                dropped.iter().for_each(|step| lasting.profile.release(step.stamp));
            }
        }
        if whole_user {
            markers.wipe();
        } else {
            conversation.into_iter().rev().for_each(|session| markers.clear(Clear { session, resumed: None }));
        }
    }

    fn erase_instructions(&mut self, markers: &mut Markers, tally: &mut Tally) {
        if self.session().log.is_empty() && self.licence.origin == Origin::Api {
            markers.mark_instructions_of(self.tag);
        }
        let everywhere = self.address.session.is_none();
        self.erase_marked(everywhere, markers, tally, |item| {
            matches!(item.head.kind, Kind::Instruction | Kind::Proposal)
        });
        self.session_mut().drop_echoes();
    }

    fn erase_marked(
        &mut self,
        everywhere: bool,
        markers: &mut Markers,
        tally: &mut Tally,
        doomed: impl Fn(&Item) -> bool,
    ) {
        let bans_stand = self.settings.arbitration == Arbitration::Hybrid && self.licence.origin == Origin::User;
        self.erase_items(everywhere, tally, |item| {
            let is_doomed = doomed(item);
            match item.head.kind {
                _ if !is_doomed => {}
                Kind::Fact => markers.mark_fact(item.fact().key),
                Kind::Topic => markers.mark_word(&item.topic().text),
                Kind::Instruction if bans_stand && is_ban(&item.instruction()) => {}
                Kind::Instruction | Kind::Proposal => markers.mark_instruction(&item.instruction()),
            }
            is_doomed
        });
    }

    fn erase_matching(&mut self, selector: &Selector, markers: &mut Markers, tally: &mut Tally) {
        let doomed = self.erase_facts(markers, tally, |fact| selector.finds_fact(fact));
        self.erase_marked(self.licence.lasting, markers, tally, |item| match item.head.kind {
            Kind::Fact => false,
            Kind::Topic => selector.finds(&[&item.topic().tag, &item.topic().text], &[]),
            Kind::Instruction | Kind::Proposal => {
                selector.finds(&[&item.instruction().text, super::arbitrate::group_name(item.instruction().group)], &[])
            }
        });
        // A session that has lapsed may have known more. Of several words, the names of slots say least.
        for name in selector.names.iter().filter(|name| doomed == 0 || name.len() == 1) {
            let specific = name.iter().any(|term| term.kinds.is_empty());
            for term in name.iter().filter(|term| term.kinds.is_empty() || !specific) {
                term.kinds.iter().chain([&term.word]).for_each(|word| markers.mark_word(word));
            }
        }
        let echoes = |text: &str| selector.terms().any(|term| fold::<String>(text).contains(&*term.word));
        for session in &mut self.state.sessions {
            let memorandum = session.frozen().and_then(|frozen| frozen.memorandum.as_deref());
            if session.anchor.terms().chain(memorandum).any(echoes) {
                session.drop_echoes();
            }
        }
    }

    fn erase_last_message(&mut self, markers: &mut Markers, tally: &mut Tally) {
        let session = self.session();
        let stamps: Vec<_> =
            session.log[session.last_turn().unwrap_or_default()..].iter().map(|step| step.stamp).collect();
        let items = session.ledger.all().chain(self.state.profile().all());
        let taught = items.filter(|item| item.head.kind == Kind::Fact && stamps.contains(&item.head.born));
        let held =
            self.state.lasting.iter().flat_map(|lasting| &lasting.pending).filter(|held| stamps.contains(&held.born));
        let taught: Vec<Fact> =
            taught.map(|item| item.fact().unpack()).chain(held.map(|held| held.fact.clone())).collect();
        self.erase_facts(markers, tally, |fact| taught.contains(fact));
        self.erase_marked(false, markers, tally, |item| stamps.contains(&item.head.born));
        self.session_mut().drop_echoes();
    }

    fn erase_id(&mut self, id: &str, markers: &mut Markers, tally: &mut Tally) {
        self.erase_facts(markers, tally, |fact| fact_id(Key::of(fact)) == id || pending_id(fact) == id);
        self.erase_marked(self.address.session.is_none(), markers, tally, |item| {
            matches!(item.head.kind, Kind::Instruction | Kind::Proposal) && instruction_id(&item.instruction()) == id
        });
    }

    /// Erases the facts that `named` picks, wherever they are, and says how many it picked.
    fn erase_facts(&mut self, markers: &mut Markers, tally: &mut Tally, named: impl Fn(&Fact) -> bool) -> usize {
        fn facts(ledger: &Ledger) -> impl Iterator<Item = (Fact, bool)> {
            ledger.all().filter(|item| item.head.kind == Kind::Fact).map(|item| (item.fact().unpack(), item.is_live()))
        }
        let ledgers = self.state.sessions.iter().map(|session| &session.ledger).chain([self.state.profile()]);
        let pending =
            self.state.lasting.iter().flat_map(|lasting| &lasting.pending).map(|held| (held.fact.clone(), false));
        let picked: Vec<(Fact, bool)> =
            ledgers.flat_map(facts).chain(pending).filter(|(fact, _)| named(fact)).collect();
        // A live fact takes its earlier values along. Forgetting an earlier value leaves the live one.
        let doomed =
            |fact: &Fact| named(fact) || picked.iter().any(|(other, live)| *live && Key::of(other) == Key::of(fact));
        picked.iter().for_each(|(fact, _)| markers.mark_fact(Key::of(fact)));
        self.erase_lasting(tally, |fact, _| doomed(fact));
        let everywhere = self.licence.lasting;
        self.erase_items(everywhere, tally, |item| item.head.kind == Kind::Fact && doomed(&item.fact().unpack()));
        self.erase_marked(everywhere, markers, &mut Tally::default(), |item| {
            item.head.kind == Kind::Topic
                && picked.iter().any(|(fact, _)| fact.text().contains(item.topic().text.as_str()))
        });
        if !picked.is_empty() {
            self.state.sessions.iter_mut().for_each(|session| session.anchor = Anchor::default());
        }
        picked.len()
    }

    /// Claims what was done and no more. It never repeats the forgotten words.
    fn confirmation(&self, erasure: &Erasure, tally: &Tally) -> String {
        let done = match erasure {
            Erasure::Message => "这条消息不会记入记忆。",
            Erasure::User if self.address.user.is_some() => "已清除关于您的记忆。",
            Erasure::User | Erasure::Session if self.state.profile().is_empty() => "已清除本次对话的记忆。",
            Erasure::User | Erasure::Session => "已清除本次对话的记忆，其他对话中记下的信息仍然保留。",
            _ if tally.erased == 0 && tally.spared_bans => "",
            Erasure::Instructions if tally.erased == 0 => "没有找到您提过的回答要求。",
            Erasure::Instructions => "已清除您提过的回答要求。",
            _ if tally.erased == 0 => "没有找到相关的记忆。",
            _ => "已删除相关的记忆。",
        };
        [done, if tally.spared_bans { "此前的禁止要求仍然有效。" } else { "" }].concat()
    }
}

impl Session {
    /// Drops what repeats the words of items: the anchor and the frozen memorandum.
    fn drop_echoes(&mut self) {
        self.anchor = Anchor::default();
        self.thaw();
    }
}
