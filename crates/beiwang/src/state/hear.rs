//! Learns from messages, each as far as it can be trusted.

use super::ledger::Body;
use super::{Anchor, Cue, Editor, Erasure, Event, EventKind, Moment, Origin, Print, Stamp, Step, StepKind, Talk};
use crate::model::Asked;
use crate::render::confirmation;
use crate::{Analysis, Fact, Pii, Role, Sensitive, Str, Topic};

pub(super) const MAX_TOPICS: usize = 8;
/// Queues, clocks and a mistaken time zone may put live messages this far out of order.
const DISORDER_SECONDS: i64 = 24 * 3600;

/// A message that has been analysed.
#[derive(Debug)]
pub(crate) struct Heard {
    pub role: Role,
    pub print: Print,
    pub id: Print,
    pub said: Moment,
    /// Who wrote it, in a group.
    pub speaker: Option<Str>,
    /// The personal identifiers that it held.
    pub pii: Vec<Pii>,
    /// What the assistant was waiting for when it came.
    pub asked: Asked,
    /// How the talk stands after it.
    pub talk: Talk,
    pub content: Content,
}

impl Heard {
    /// What a user's message asks, and in a group who asks it.
    pub fn into_cue(self) -> Option<(Cue, Option<Str>)> {
        match self.content {
            Content::Turn { cue, .. } => Some((cue, self.speaker)),
            Content::TooLarge if self.role == Role::User => Some((Cue::default(), self.speaker)),
            _ => None,
        }
    }

    /// Whether it asks to forget, or may.
    pub fn is_private(&self) -> bool {
        let Content::Turn { analysis, erasure, .. } = &self.content else { return false };
        erasure.is_some() || analysis.doubtful_forget.is_some()
    }

    /// The words to say if it was meant as a request to forget. They may repeat its own, so they are never stored.
    pub fn doubt(&self) -> Option<String> {
        let Content::Turn { analysis, .. } = &self.content else { return None };
        analysis.doubtful_forget.as_ref().map(confirmation::in_doubt)
    }
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one, and a box would cost it an allocation")]
pub(crate) enum Content {
    Turn { analysis: Analysis, cue: Cue, erasure: Option<Erasure> },
    Reply { facts: Vec<Fact>, is_forgetful: bool },
    TooLarge,
}

/// How a message came to be read, which decides how far it is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Age {
    /// It is being said now.
    Live,
    /// It was refused, the conflict has been settled since, and it is sent again.
    Retried,
    /// It was said in this session, at some time after this stamp.
    Recent(Stamp),
    /// It had this stamp, and is read again because a message before it was edited.
    Reread(Stamp),
    /// It comes from history that the session does not know.
    Old,
    /// It is new to the store, but dated well before the user's last word, as when an old log is imported.
    Backdated,
}

/// What the message in hand may do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Licence {
    pub origin: Origin,
    pub age: Age,
    pub said: Moment,
    /// Whether it is later than all that is stored. If not, it adds to what lasts and overwrites none of it.
    pub is_news: bool,
    /// Whether it may be older than a forget, so that the markers apply.
    pub muted: bool,
}

impl Editor<'_> {
    /// The age of a single message whose time the caller gave.
    pub fn age_of_dated(&self, said: Moment) -> Age {
        let last_word = self.state.lasting.as_ref().map_or(0, |lasting| lasting.changed_at.max(lasting.markers.at));
        if last_word > 0 && said.at < last_word - DISORDER_SECONDS { Age::Backdated } else { Age::Live }
    }

    /// Learns from `messages`, oldest first.
    pub fn hear(&mut self, messages: &[(&Heard, Age)]) {
        // Judged before any is applied, since a forget among them says nothing of those after it.
        let licences: smallvec::SmallVec<[_; 2]> =
            messages.iter().map(|&(heard, age)| self.licence_for(heard, age)).collect();
        let cleared = self.cleared_prefix(messages, &licences);
        for (index, ((heard, _), licence)) in messages.iter().zip(licences).enumerate() {
            self.licence = licence;
            self.hear_one(heard, index < cleared);
            // Otherwise each message of a long history would look through all those before it.
            if index + 1 < messages.len() {
                self.state.rows.flush(self.cells, self.analyzer);
            }
        }
    }

    fn licence_for(&self, heard: &Heard, age: Age) -> Licence {
        let (said, markers) = (heard.said, self.state.markers());
        let muted = markers.filter(|markers| markers.mute_any()).is_some_and(|markers| match age {
            Age::Live | Age::Retried => false,
            // The time of this call may only stand in for a missing one.
            Age::Recent(stamp) => markers.stamp > stamp || said.undated || said.at >= self.now.at,
            Age::Reread(stamp) => markers.stamp > stamp,
            Age::Old | Age::Backdated => said.undated || said.at <= markers.at,
        });
        let changed_at = self.state.lasting.as_ref().map_or(0, |lasting| lasting.changed_at);
        let is_news = match age {
            Age::Live | Age::Retried | Age::Recent(_) => true,
            Age::Backdated => false,
            Age::Reread(_) => !said.undated,
            Age::Old if !said.undated => said.at > changed_at && !muted,
            // A request that was never carried out still stands, whenever it was made.
            Age::Old if matches!(heard.content, Content::Turn { erasure: Some(_), .. }) => {
                markers.is_none_or(|markers| !markers.has_obeyed(heard.print))
            }
            Age::Old => changed_at == 0 && !muted,
        };
        let origin = if heard.role == Role::User { Origin::User } else { Origin::Assistant };
        Licence { origin, age, said, is_news, muted }
    }

    /// How many of the messages come from before the session was cleared.
    fn cleared_prefix(&self, messages: &[(&Heard, Age)], licences: &[Licence]) -> usize {
        let Some(clear) = self.state.markers().and_then(|markers| markers.cleared(self.tag)) else { return 0 };
        let muted = &messages[..licences.iter().rposition(|licence| licence.muted).map_or(0, |last| last + 1)];
        match clear.resumed {
            None => muted.len().max(messages.iter().take_while(|(heard, _)| heard.role == Role::Assistant).count()),
            // The log starts at the clearing, so whatever follows an overlap with it is later.
            Some(_) if muted.iter().any(|&(_, age)| age != Age::Old) => 0,
            Some(print) => muted
                .iter()
                .rposition(|(heard, _)| heard.role == Role::User && heard.print == print)
                .unwrap_or(muted.len()),
        }
    }

    fn hear_one(&mut self, heard: &Heard, cleared: bool) {
        self.stamp = self.state.next_stamp();
        self.speaker.clone_from(&heard.speaker);
        self.session_mut().is_group |= heard.speaker.is_some();
        if !heard.pii.is_empty() {
            self.report.pii.extend(heard.pii.iter().map(|pii| pii.kind));
            self.note(Event::new(EventKind::Redacted, "personal identifiers are dropped before anything is read"));
        }
        let mut kind = StepKind::Reply;
        if heard.role == Role::User {
            kind = StepKind::Turn;
            (self.report.began_turn, self.report.asked) = (true, heard.asked);
            self.begin_turn();
            if let Some(lasting) = self.state.lasting.as_mut().filter(|_| !cleared) {
                lasting.markers.resume(self.tag, heard.print);
            }
        }
        match &heard.content {
            _ if cleared => {}
            Content::Turn { analysis, erasure: Some(erasure), .. } => {
                self.hear_forget(analysis, erasure, heard.print);
                kind = StepKind::Private;
            }
            Content::Turn { analysis, .. } if analysis.doubtful_forget.is_some() => {
                self.note(Event::new(EventKind::Ignored, "it may be a request to forget, so nothing of it is kept"));
                self.report.confirmation =
                    heard.doubt().filter(|_| matches!(self.licence.age, Age::Live | Age::Backdated));
                let points_back = analysis.doubtful_forget.as_ref().is_some_and(|forget| forget.previous);
                kind = if points_back { StepKind::Hesitant } else { StepKind::Private };
            }
            Content::Turn { analysis, cue, .. } => kind = self.hear_turn(analysis, cue),
            Content::Reply { facts, .. } => self.hear_reply(facts),
            Content::TooLarge => self.note(Event::new(EventKind::Unread, "the message is past the limit of 1 MiB")),
        }
        self.keep_within_caps();
        let at = if heard.said.undated { 0 } else { heard.said.at.try_into().unwrap_or(0) };
        self.log(Step { kind, print: heard.print, id: heard.id, stamp: self.stamp, at, asked: heard.asked });
        self.move_talk(heard, cleared);
    }

    /// The context holds words, so it keeps none that were forgotten or are not to be stored.
    fn move_talk(&mut self, heard: &Heard, cleared: bool) {
        let mut talk = heard.talk.clone();
        let is_private = cleared || self.follows_private_turn();
        let drops_sensitive = self.settings.sensitive == Sensitive::Drop;
        talk.context.forget(|words| {
            is_private
                || self.mutes(|markers| markers.mutes_text(words))
                || drops_sensitive && self.analyzer.sensitivity(words).is_some()
        });
        self.session_mut().set_talk(talk, heard.role == Role::User);
    }

    /// Takes what was forgotten out of the context that an earlier message of a history hands to the next.
    pub fn mute_talk(&self, heard: &mut Heard, is_private: bool) {
        let markers = self.state.markers();
        let clear = markers.and_then(|markers| markers.cleared(self.tag));
        let may_be_cleared = clear.is_some_and(|clear| heard.role == Role::User || clear.resumed.is_none());
        let is_forgotten = |words: &str| markers.is_some_and(|markers| markers.mutes_text(words));
        heard.talk.context.forget(|words| is_private || may_be_cleared || is_forgotten(words));
    }

    fn follows_private_turn(&self) -> bool {
        self.session().last_turn().is_some_and(|turn| self.session().log[turn].kind.is_private())
    }

    fn begin_turn(&mut self) {
        let stamp = self.stamp;
        let session = self.session_mut();
        (session.turn, session.grace) = (session.turn.saturating_add(1), 0);
        session.thaw();
        session.ledger.end(stamp, |item| item.instruction().is_some_and(|instruction| instruction.once));
        self.state.turns = self.state.turns.saturating_add(1);
        (self.report.anchor, self.report.confirmation) = (Anchor::default(), None);
        self.lapse_facts();
    }

    fn hear_turn(&mut self, analysis: &Analysis, cue: &Cue) -> StepKind {
        if self.refuses(&analysis.instructions) {
            return StepKind::Refused;
        }
        if analysis.retracts {
            self.retract_last_turn();
        }
        self.renew_mentioned(cue);
        self.unhush(cue, &analysis.instructions);
        analysis.instructions.iter().for_each(|instruction| self.instruct(instruction));
        let kept_all = self.learn_sequel(analysis);
        // Topics and key terms repeat the words of what was not to be stored.
        let may_keep_words = kept_all && !self.withholds(&analysis.redacted);
        if may_keep_words {
            analysis.topics.iter().take(MAX_TOPICS).for_each(|topic| self.add_topic(topic));
        }
        self.move_anchor(analysis, cue, may_keep_words);
        StepKind::Turn
    }

    /// Whether the setting `sensitive` keeps these words from being stored.
    pub(super) fn withholds(&self, words: &str) -> bool {
        let is_waived = self.settings.sensitive == Sensitive::Hold && self.licence.origin == Origin::Api;
        self.settings.sensitive != Sensitive::Keep && !is_waived && self.analyzer.sensitivity(words).is_some()
    }

    fn hear_reply(&mut self, facts: &[Fact]) {
        // The model still sees what was forgotten in the application's transcript, and may repeat it.
        self.licence.muted = true;
        if !facts.is_empty() && !self.follows_private_turn() {
            self.learn_all(&[], facts.iter(), &[]);
        }
    }

    fn move_anchor(&mut self, analysis: &Analysis, cue: &Cue, may_keep_words: bool) {
        if cue.focus.points_back {
            self.report.anchor = self.session().anchor.clone();
        }
        if !may_keep_words || self.licence.muted {
            self.session_mut().anchor = Anchor::default();
        } else if !cue.focus.keywords.is_empty() {
            let terms = cue.focus.keywords.iter().map(|word| word.as_str()).chain(self.report.anchor.terms());
            self.state.sessions[self.index].anchor = Anchor::new(analysis.intent, terms);
        }
    }

    /// A tag holds what the last message to name it said.
    fn add_topic(&mut self, topic: &Topic) {
        if self.mutes(|markers| markers.mutes_text(&topic.text)) || self.session().ledger.topics().any(|it| it == topic)
        {
            return;
        }
        let (head, stamp) = (self.head(), self.stamp);
        let ledger = &mut self.session_mut().ledger;
        let outdated =
            ledger.end(stamp, |item| item.head.born != stamp && item.topic().is_some_and(|it| it.tag == topic.tag));
        let oldest = ledger.topics().nth_back(MAX_TOPICS - 1).cloned();
        if let Some(oldest) = oldest.filter(|_| outdated.is_empty()) {
            ledger.end(stamp, |item| item.topic() == Some(&oldest));
        }
        ledger.add(head, Body::Topic(topic.clone()));
    }

    /// Reads a refused turn afresh once its conflict has been settled, and says whether it did.
    pub fn retry_refused(&mut self, index: usize, heard: &Heard) -> bool {
        let session = self.session();
        let is_due = session.log[index].kind == StepKind::Refused
            && session.last_turn() == Some(index)
            && self.state.conflict(session).is_none();
        if is_due {
            self.undo(index);
            self.hear(&[(heard, Age::Retried)]);
        }
        is_due
    }

    /// Reports the newest turn again, for a retry.
    pub fn repeat_turn(&mut self, heard: &Heard) {
        (self.report.anchor, self.report.asked) = (self.session().anchor.clone(), heard.asked);
        self.report.confirmation = heard.doubt().or_else(|| self.session().frozen()?.confirmation.clone());
        if self.session().last_turn().is_some_and(|turn| self.session().log[turn].kind == StepKind::Refused) {
            self.report.conflict = self.state.conflict(self.session());
        }
    }
}
