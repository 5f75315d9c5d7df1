//! A whole history at a time: finds what is new in it, learns that, and freezes the memorandum.

use super::call::{Call, check_speaker, in_session, of_a_group};
use super::read::Unread;
use super::{Memory, Options, Status, Turn};
use crate::model::Asked;
use crate::state::{
    Age, Alignment, Anchor, Cells, Content, Editor, Frozen, Hand, Heard, Print, Report, Resident, Session, Sighting,
    Step, StepKind, Talk, Unredacted, UserState, Window, align,
};
use crate::store::Outcome;
use crate::time::Now;
use crate::{Address, Arm, Error, ErrorKind, Result, Role, Sensitive};

/// The messages of a request.
pub(crate) trait Transcript {
    fn len(&self) -> usize;

    /// `None` for system prompts, tool results and the like.
    fn role(&self, index: usize) -> Option<Role>;

    fn words(&self, index: usize) -> String;

    /// The name that the message gives for its writer.
    fn speaker(&self, index: usize) -> Option<String>;

    /// The user message that opened the current turn.
    fn newest(&self) -> Option<usize>;

    /// Whether a tool round follows that message.
    fn is_under_way(&self) -> bool;

    /// Whether a signature covers the current turn's memorandum, which therefore cannot change.
    fn is_sealed(&self) -> bool;

    /// Whether a signed tool round may follow this request.
    fn may_be_sealed(&self) -> bool;

    /// Whether the provider holds the history, so that these messages are all new.
    fn is_continuation(&self) -> bool;

    /// The id of the response that this request carries on from.
    fn continues(&self) -> Option<String>;
}

/// The end of a transcript, up to its newest user message.
struct History {
    /// Each with its time, and in a group its speaker.
    texts: Vec<(String, Option<Now>, Option<String>)>,
    /// Their prints are filled in against a log.
    sightings: Vec<Sighting>,
    /// Whether it starts where the transcript does.
    is_whole: bool,
    position: usize,
    /// Whether the assistant has begun to answer the newest message, as in a tool round.
    is_answering: bool,
    is_sealed: bool,
    may_be_sealed: bool,
    is_continuation: bool,
}

impl Memory {
    /// Learns from what is new in `transcript`. The turn's memorandum is the one to send.
    pub(crate) fn converse(&self, address: Address, transcript: &impl Transcript, options: &Options) -> Result<Turn> {
        for (name, length) in [("ids", options.ids.len()), ("times", options.times.len())] {
            if length != 0 && length != transcript.len() {
                let message = format!("{name}: {length} were given for {} messages", transcript.len());
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
        }
        in_session(address, |address| {
            let is_group = options.speaker.is_some() || names_a_group(transcript, address);
            let call = self.call(if is_group { of_a_group(address)? } else { address }, options)?;
            if call.arm == Arm::Off {
                return Ok(call.pass(transcript.newest().is_some_and(|newest| !is_answered(transcript, newest))));
            }
            let Some(newest) = transcript.newest() else { return call.carry_on() };
            let history = |depth| call.history(transcript, options, newest, depth, is_group);
            // The end is enough unless the session does not know it. Two more, for the new reply and question.
            for depth in [self.settings.log_depth + 2, usize::MAX] {
                let mut end = history(depth)?;
                match call.update(|state, cells| call.follow(state, cells, &mut end)) {
                    Ok((Some(mut turn), evicted)) => {
                        turn.note_eviction(evicted);
                        return Ok(turn);
                    }
                    Ok((None, _)) => {}
                    Err(error) if is_outage(&error) => return call.degrade(&mut history(usize::MAX)?, error),
                    Err(error) => return Err(error),
                }
            }
            unreachable!("a whole history always gives a turn")
        })
    }

    /// The same for an address that may name no session. The user's own is then found by the history. With no user
    /// either, the history is all that the turn knows, and nothing is stored.
    pub(crate) fn converse_relayed(
        &self,
        address: Address,
        transcript: &impl Transcript,
        options: &Options,
    ) -> Result<Turn> {
        if address.session.is_some() {
            return self.converse(address, transcript, options);
        }
        in_session(address, |new| {
            let is_group = names_a_group(transcript, new);
            let call = self.call(if is_group { of_a_group(new)? } else { new }, options)?;
            if call.arm == Arm::Off {
                return self.converse(new, transcript, options);
            }
            let outage = match call.address.user.map(|_| call.locate(transcript)) {
                Some(Ok(found)) => {
                    return self.converse(found.as_deref().map_or(new, |id| new.session(id)), transcript, options);
                }
                Some(Err(error)) if !is_outage(&error) => return Err(error),
                outage => outage.and_then(Result::err),
            };
            let Some(newest) = transcript.newest() else { return Ok(call.pass(false)) };
            // The same history gives the same memorandum again, so a signed tool round can go on.
            let mut history =
                History { is_sealed: false, ..call.history(transcript, options, newest, usize::MAX, is_group)? };
            match outage {
                Some(error) => call.degrade(&mut history, error),
                None => Ok(call.follow(&mut UserState::default(), &Resident, &mut history)?.0.expect("it is whole")),
            }
        })
    }
}

/// One name beside a user is only that user's own.
fn names_a_group(transcript: &impl Transcript, address: Address) -> bool {
    let users = (0..transcript.len()).filter(|&index| transcript.role(index) == Some(Role::User));
    let mut names = users.filter_map(|index| transcript.speaker(index));
    names.next().is_some_and(|first| address.user.is_none() || names.any(|other| other != first))
}

/// Whether the assistant has begun to answer the message at `index`.
fn is_answered(transcript: &impl Transcript, index: usize) -> bool {
    (index + 1..transcript.len()).any(|later| transcript.role(later) == Some(Role::Assistant))
}

fn is_outage(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::StoreUnavailable | ErrorKind::CorruptState)
}

impl Call<'_> {
    fn history(
        &self,
        transcript: &impl Transcript,
        options: &Options,
        newest: usize,
        depth: usize,
        is_group: bool,
    ) -> Result<History> {
        let (mut texts, mut sightings) = (Vec::new(), Vec::new());
        let mut unseen = (0..=newest).rev().filter_map(|index| Some((index, transcript.role(index)?)));
        for (index, role) in unseen.by_ref() {
            let text = transcript.words(index);
            if role == Role::Assistant && text.is_empty() {
                continue;
            }
            let id = match options.ids.get(index).and_then(Option::as_deref) {
                None if index == newest => transcript.continues().map_or(0, |id| Step::print_of_id(&id)),
                id => id.map_or(0, Step::print_of_id),
            };
            let time = options.times.get(index).copied().flatten();
            let given = options.speaker.clone().filter(|_| index == newest);
            let speaker = given.or_else(|| transcript.speaker(index)).filter(|_| is_group && role == Role::User);
            speaker.as_deref().map_or(Ok(()), check_speaker)?;
            texts.push((text, time.map(|time| self.analyzer().place(time)).transpose()?, speaker));
            sightings.push(Sighting { role, print: 0, id });
            if texts.len() >= depth && role == Role::User {
                break;
            }
        }
        texts.reverse();
        sightings.reverse();
        Ok(History {
            texts,
            sightings,
            is_whole: unseen.next().is_none(),
            position: newest,
            is_answering: is_answered(transcript, newest),
            is_sealed: self.arm == Arm::On && transcript.is_sealed(),
            may_be_sealed: self.arm == Arm::On && transcript.may_be_sealed(),
            is_continuation: transcript.is_continuation(),
        })
    }

    /// A text that has a logged print as it stands is the redacted text of that print, so a long history
    /// is not scanned again. These prints only align the history: none is stored.
    ///
    /// Also gives the request that the log knows it to have answered.
    fn known_print(&self, role: Role, text: &str, log: &[Step]) -> (Print, Asked) {
        let as_it_stands = Unredacted::of(text);
        if let Some(step) = log.iter().find(|step| as_it_stands.is(step)) {
            return (step.print, Asked::default());
        }
        // It may have been redacted as the answer to a request.
        let mut answers =
            log.iter().filter(|step| step.role() == role && role == Role::User && step.asked != Asked::default());
        let answer = answers.rfind(|step| step.print == self.print(role, text, step.asked));
        answer.map_or_else(|| (self.print(role, text, Asked::default()), Asked::default()), |it| (it.print, it.asked))
    }

    /// A request with no user message, such as tool outputs alone, goes on with the turn in hand.
    fn carry_on(&self) -> Result<Turn> {
        let turn_in = |state: &mut UserState, cells: &dyn Cells| {
            let nothing = (Report::default(), Hand::default());
            let mut turn = Turn::new(self, state, cells, Status::Continued, nothing, Some(Default::default()));
            self.session(state).and_then(Session::frozen).inspect(|frozen| turn.repeat(frozen));
            turn
        };
        match self.read(turn_in) {
            Err(error) if is_outage(&error) => {
                let mut turn = turn_in(&mut UserState::default(), &Resident);
                turn.degrade(&error);
                Ok(turn)
            }
            read => read,
        }
    }

    /// Works from the history alone. A forget cannot, since nothing would be erased.
    fn degrade(&self, history: &mut History, error: Error) -> Result<Turn> {
        match self.follow(&mut UserState::default(), &Resident, history)?.0 {
            Some(mut turn) if !(turn.report().erased && turn.confirmation().is_some()) => {
                turn.degrade(&error);
                Ok(turn)
            }
            _ => Err(error),
        }
    }

    /// Gives no turn when it needs more of the history.
    fn follow(
        &self,
        state: &mut UserState,
        cells: &dyn Cells,
        history: &mut History,
    ) -> Result<(Option<Turn>, Outcome)> {
        if history.is_answering {
            state.revive(self.address.stored_session(), self.seconds(), self.memory.retention);
        }
        let session = self.session(state);
        let mut first_asked = None;
        for (sighting, (text, ..)) in history.sightings.iter_mut().zip(&history.texts) {
            let (print, asked) = self.known_print(sighting.role, text, session.map_or(&[], |session| &session.log));
            sighting.print = print;
            first_asked.get_or_insert(asked);
        }
        let alignment = session.and_then(|session| {
            let whole = history.is_whole && session.is_whole();
            align(&session.log, whole, session.window(), &history.sightings, history.position)
        });
        if alignment.is_none() && !history.is_whole {
            return Ok((None, Outcome::Unchanged));
        }
        let is_retry = alignment.is_some_and(|alignment| alignment.unread == history.texts.len());
        if history.is_sealed && !(is_retry && session.is_some_and(|session| session.frozen().is_some())) {
            let message = "the memorandum of this signed tool round is lost: restart the turn from the user's message";
            return Err(Error::new(ErrorKind::TurnLost, message));
        }
        let is_new = session.is_none_or(Session::is_new);
        let status = match alignment {
            None if !history.is_continuation && history.turns() > 1 => Status::Rebuilt,
            None if is_new => Status::New,
            _ => Status::Continued,
        };

        let mut editor = self.editor(state, cells);
        let newest = match alignment {
            Some(Alignment { kept, .. }) if is_retry => self.retry(&mut editor, history, kept),
            _ => self.catch_up(&mut editor, history, alignment),
        };
        editor.report.first_asked = first_asked.filter(|_| history.is_whole && history.turns() > 1).unwrap_or_default();
        let (edited, is_in_doubt) = (editor.finish(), newest.doubt().is_some());
        let outcome = edited.0.outcome();
        let mut turn = Turn::new(self, state, cells, status, edited, newest.into_cue());
        if let Some(session) = state.sessions.iter_mut().find(|session| *session.id == *self.address.stored_session()) {
            session.frozen().inspect(|frozen| turn.repeat(frozen));
            let confirmation = turn.confirmation().filter(|_| !is_in_doubt).map(Into::into);
            let window = Window { turns: history.turns(), position: history.position };
            session.freeze(Frozen { memorandum: turn.injected().map(Into::into), confirmation }, window);
            session.grace = if history.may_be_sealed { self.memory.retention.grace } else { 0 };
        }
        Ok((Some(turn), outcome))
    }

    fn retry(&self, editor: &mut Editor, history: &History, kept: usize) -> Heard {
        let before = editor.session().talk_after(kept - 1);
        let heard = self.read_message(history, history.texts.len() - 1, Some(self.now), &before);
        if !editor.retry_refused(kept - 1, &heard) {
            // Asking again discards the reply, but a tool round is still writing it.
            if !history.is_answering {
                editor.undo(kept);
            }
            editor.repeat_turn(&heard);
        }
        heard
    }

    /// Gives the newest message.
    fn catch_up(&self, editor: &mut Editor, history: &History, alignment: Option<Alignment>) -> Heard {
        let log = &editor.session().log;
        let Alignment { kept, unread } = alignment.unwrap_or(Alignment { kept: log.len(), unread: 0 });
        let (last_kept, mut undone) = (log[..kept].last().copied(), log[kept..].to_vec());
        let last_turn = log[..kept].iter().copied().rfind(Step::is_turn);
        let is_edit = undone.iter().any(Step::is_turn);
        let since = last_kept.or(undone.first().copied()).map_or(0, |step| step.stamp);
        let is_known = alignment.is_some() || history.is_continuation;
        // The turn that a tool round answers may be older than a forget that took its session.
        let may_be_stale = history.is_answering && log.is_empty() && editor.state().has_markers();

        let newest = history.texts.len() - 1;
        let mut follows = last_kept.filter(|_| is_known).and_then(|step| self.time_of(step));
        // What came between two messages of one day was said on that day.
        let is_today = follows.is_some_and(|last| last.local.date() == self.now.local.date());
        let (mut messages, before) =
            (Vec::<(Heard, Age)>::with_capacity(newest + 1 - unread), editor.session().talk_after(kept));
        let mut is_private = last_turn.is_some_and(|step| step.kind.is_private());
        for index in unread..=newest {
            let (sighting, given) = (history.sightings[index], history.texts[index].1);
            let reread = undone.iter().position(|step| (step.role(), step.print) == (sighting.role, sighting.print));
            let (age, implied) = match reread.map(|at| undone.remove(at)) {
                _ if index == newest => (if may_be_stale { Age::Recent(0) } else { Age::Live }, Some(self.now)),
                Some(step) => (Age::Reread(step.stamp), self.time_of(step)),
                None if !is_known => (Age::Old, None),
                // A reply is written as soon as it is asked for, and an edit when it is sent.
                None if sighting.role == Role::Assistant => (Age::Recent(since), follows),
                None => (Age::Recent(since), Some(self.now).filter(|_| is_edit || is_today || history.is_continuation)),
            };
            follows = given.or(implied);
            let talk = messages.last().map_or(&before, |(heard, _)| &heard.talk);
            let mut heard = self.read_message(history, index, follows, talk);
            is_private = if heard.role == Role::User { heard.is_private() } else { is_private };
            if index < newest {
                editor.mute_talk(&mut heard, is_private);
            }
            messages.push((heard, age));
        }

        editor.undo(kept);
        if is_edit {
            self.restore_anchor(editor, history, unread);
        }
        editor.hear(&messages.iter().map(|(heard, age)| (heard, *age)).collect::<Vec<_>>());
        messages.pop().expect("the newest message is unread").0
    }

    /// An undo loses the anchor, which the turn before the edit gives again unless its words were not to be kept.
    fn restore_anchor(&self, editor: &mut Editor, history: &History, unread: usize) {
        let was_kept =
            editor.session().log.iter().rfind(|step| step.is_turn()).is_some_and(|step| step.kind == StepKind::Turn)
                && self.memory.settings.sensitive == Sensitive::Keep
                && !editor.state().has_markers();
        let before = history.sightings[..unread].iter().rposition(|message| message.role == Role::User);
        if let Some(index) = before.filter(|_| was_kept)
            && let Content::Turn { analysis, cue, .. } = self
                .read_message(
                    history,
                    index,
                    None,
                    &editor.session().talk_after(editor.session().last_turn().unwrap_or(0)),
                )
                .content
        {
            editor.set_anchor(Anchor::new(analysis.intent, cue.focus.keywords.iter().map(|word| word.as_str())));
        }
    }

    fn time_of(&self, step: Step) -> Option<Now> {
        self.now.moved_to(step.at.into()).filter(|_| step.at != 0)
    }

    fn read_message(&self, history: &History, index: usize, at: Option<Now>, before: &Talk) -> Heard {
        let (Sighting { role, id, .. }, (text, _, speaker)) = (history.sightings[index], &history.texts[index]);
        self.hear(Unread { role, text, id, at, speaker: speaker.as_deref() }, before)
    }
}

impl History {
    fn turns(&self) -> usize {
        self.sightings.iter().filter(|message| message.role == Role::User).count()
    }
}
