//! Finds the session that a history belongs to, for a caller who cannot name it.

use std::cell::OnceCell;

use super::call::Call;
use super::converse::Transcript;
use super::{Memory, Options};
use crate::model::Asked;
use crate::state::{Cells, Print, Session, Step, Unredacted, UserState};
use crate::{Address, Arm, Result, Role};

/// How many turns a session may have missed, as it does while the store is down.
const MISSED_TURNS: usize = 3;
/// For how long a first message that got no reply may come again as a retry, and not as a new chat.
const RETRY_SECONDS: i64 = 600;

/// What a history is to a session, from the least likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    /// It has turns that the session never saw.
    Ahead,
    /// It parts from the session before its end.
    Edit,
    /// It asks the session's last question again.
    Again,
    Next,
    /// It is a tool round of the session's last turn.
    Answering,
}

/// The greater of two is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Whether no message differs, of those that both have.
    is_exact: bool,
    relation: Relation,
    /// How many messages are the same.
    evidence: usize,
}

struct Said {
    role: Role,
    text: String,
    as_it_stands: Unredacted,
    redacted: OnceCell<Print>,
}

/// A user's message, and the last reply to it.
struct Exchange {
    question: Said,
    reply: Option<Said>,
}

struct Search<'a> {
    call: &'a Call<'a>,
    /// Newest first.
    history: Vec<Exchange>,
    is_answering: bool,
    continues: Option<Print>,
}

impl Memory {
    /// Adds `id` to the reply only if it is new, since other words under a known id would be an edit.
    pub(crate) fn observe_relayed(
        &self,
        address: Address,
        text: &str,
        id: Option<&str>,
        options: &Options,
    ) -> Result<()> {
        let mut options = Options { role: Role::Assistant, ..options.clone() };
        if let Some(id) = id {
            let call = self.call(address, &options)?;
            let find = |session: &Session| session.find_id(Role::Assistant, Step::print_of_id(id));
            let is_known =
                call.arm == Arm::Off || call.read(|state, _| call.session(state).and_then(find).is_some())?;
            options.id = (!is_known).then(|| id.to_owned());
        }
        if text.is_empty() && options.id.is_none() {
            return Ok(());
        }
        self.observe(address, text, &options).map(drop)
    }
}

impl Call<'_> {
    /// Looks only among this user's sessions. The call's own session must be a new one.
    pub(super) fn locate(&self, transcript: &impl Transcript) -> Result<Option<Box<str>>> {
        let search = Search {
            call: self,
            history: exchanges(transcript, self.memory.settings.log_depth / 2),
            is_answering: transcript.is_under_way(),
            continues: transcript.continues().map(|id| Step::print_of_id(&id)),
        };
        self.read(|state, cells| search.among(state, cells))
    }
}

fn exchanges(transcript: &impl Transcript, most: usize) -> Vec<Exchange> {
    let (mut exchanges, mut reply) = (Vec::new(), None);
    for index in transcript.newest().map_or(0..0, |newest| 0..newest + 1).rev() {
        let Some(role) = transcript.role(index).filter(|&role| role == Role::User || reply.is_none()) else { continue };
        let text = transcript.words(index);
        let said = Said { role, as_it_stands: Unredacted::of(&text), text, redacted: OnceCell::new() };
        match role {
            Role::Assistant => reply = Some(said).filter(|said| !said.text.is_empty()),
            Role::User => exchanges.push(Exchange { question: said, reply: reply.take() }),
        }
        if exchanges.len() == most {
            break;
        }
    }
    exchanges
}

impl Search<'_> {
    fn among(&self, state: &mut UserState, cells: &dyn Cells) -> Option<Box<str>> {
        // The session used last is nearly always the one, which spares reading the others.
        let latest = state.sessions.iter().map(|session| session.touched).max()?;
        state.load_sessions(cells, |session| session.touched == latest);
        let sure = self.best(state).filter(|(fit, _)| fit.is_exact && fit.relation >= Relation::Next);
        let found = sure.or_else(|| {
            state.load_sessions(cells, |_| true);
            self.best(state)
        });
        found.map(|(_, id)| id)
    }

    fn best(&self, state: &UserState) -> Option<(Fit, Box<str>)> {
        let (now, retention) = (self.call.seconds(), self.call.memory.retention);
        let is_open = |session: &&Session| match self.is_answering {
            true => session.ends_at(retention).is_none_or(|end| now <= end),
            false => !session.has_lapsed(now, retention),
        };
        let fits = state.sessions.iter().filter(is_open).filter_map(|it| Some((self.fit(it, state)?, it)));
        let (fit, session) = fits.max_by_key(|(fit, session)| (*fit, session.log.last().map(|step| step.stamp)))?;
        Some((fit, session.id.clone()))
    }

    fn fit(&self, session: &Session, state: &UserState) -> Option<Fit> {
        if let Some(id) = self.continues {
            let fit = Fit { is_exact: true, relation: Relation::Next, evidence: 1 };
            return session.find_id(Role::Assistant, id).map(|_| fit);
        }
        // Each is a user's message with its replies, newest first.
        let start = session.log.iter().position(Step::is_turn)?;
        let log: Vec<&[Step]> = session.log[start..].chunk_by(|_, next| !next.is_turn()).rev().collect();
        if let [only] = &self.history[..] {
            // Two chats may well begin alike, so a first message opens a session unless its turn is still under way.
            let is_retry = matches!(session.log[..], [step] if step.stamp == state.version)
                && self.call.seconds() - session.touched <= RETRY_SECONDS;
            let relation = if self.is_answering { Relation::Answering } else { Relation::Again };
            let fit = Fit { is_exact: log.len() == 1, relation, evidence: 1 };
            return ((self.is_answering || is_retry) && self.is(&only.question, &log[0][0])).then_some(fit);
        }
        let at_the_end = (0..self.history.len().min(MISSED_TURNS + 2)).map(|sent| (0, sent));
        let before_it = (1..log.len()).map(|logged| (logged, 1));
        at_the_end.chain(before_it).filter_map(|start| self.pair(&log, session.is_whole(), start)).max()
    }

    /// Pairs the turns backwards from these two.
    fn pair(&self, log: &[&[Step]], log_is_whole: bool, (logged, sent): (usize, usize)) -> Option<Fit> {
        let (log, history) = (&log[logged..], self.history.get(sent..)?);
        let (mut turns, mut same_replies, mut other_replies) = (0, 0, 0);
        for (steps, exchange) in log.iter().zip(history).take_while(|(it, sent)| self.is(&sent.question, &it[0])) {
            turns += 1;
            match exchange.reply.as_ref().filter(|_| steps.len() > 1) {
                Some(reply) if steps[1..].iter().any(|step| self.is(reply, step)) => same_replies += 1,
                Some(_) => other_replies += 1,
                None => {}
            }
        }
        let relation = match (logged, sent) {
            (0, 0) if self.is_answering => Relation::Answering,
            (0, 0) => Relation::Again,
            (0, 1) => Relation::Next,
            (0, _) => Relation::Ahead,
            _ => Relation::Edit,
        };
        let (reaches_log, reaches_history) = (turns == log.len(), turns == history.len());
        let is_borne_out = same_replies > 0 && other_replies == 0;
        let is_enough = match (reaches_log, reaches_history) {
            // Some clients change a reply before they send it back, but an edit takes memories back and needs more.
            (true, true) => relation > Relation::Edit || is_borne_out || turns > 1,
            // A window on the end of a longer chat, on either side.
            (false, true) => is_borne_out || (turns > 1 && other_replies == 0),
            (true, false) if !log_is_whole => is_borne_out || turns > 1,
            // Turns were cut from the middle, or were changed there.
            _ => is_borne_out && turns > 1,
        };
        let is_exact = other_replies == 0 && (reaches_history || reaches_log && !log_is_whole);
        (turns > 0 && is_enough).then_some(Fit { is_exact, relation, evidence: turns + same_replies })
    }

    /// The log has the print of a text as it was redacted.
    fn is(&self, said: &Said, step: &Step) -> bool {
        let redacted = |asked| self.call.print(said.role, &said.text, asked);
        said.as_it_stands.is(step)
            || step.print == *said.redacted.get_or_init(|| redacted(Asked::default()))
            || (step.asked != Asked::default() && step.print == redacted(step.asked))
    }
}
