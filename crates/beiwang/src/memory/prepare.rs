//! Whole requests: learn from their history, and put the memorandum in.

use std::ops::Deref;

use super::{Memory, Options, Transcript, Turn};
use crate::model::Asked;
use crate::render::{Line, Memorandum, render};
use crate::state::Report;
use crate::time::Instant;
use crate::wire::{Edit, Json, Message, Node, Part, Plain, Request, Rules, rewrite};
use crate::{Address, Analyzer, Arm, Result, Role, TokenCounter};

/// A request that is ready to send, and the turn that it belongs to.
///
/// It dereferences to the turn, so `prepared.confirmation()` works.
#[derive(Debug)]
#[non_exhaustive]
pub struct Prepared<R> {
    /// What to send, in the shape that was given. Never save it as history.
    pub request: R,
    /// How many old messages the token budget left out.
    pub trimmed: usize,
    /// What was learnt and injected.
    pub turn: Turn,
}

impl<R> Deref for Prepared<R> {
    type Target = Turn;

    fn deref(&self) -> &Turn {
        &self.turn
    }
}

impl Memory {
    /// Learns from the `messages` that it has not seen, and gives them back with the memorandum at the newest
    /// user message. Calling it again for a retry or a tool round gives the same memorandum.
    ///
    /// When strict arbitration refuses the turn, there is no memorandum: show [`Turn::conflict`] to the user,
    /// and send nothing.
    ///
    /// ```
    /// use beiwang::{Memory, Message, Options, Settings};
    ///
    /// let memory = Memory::new(Settings::default())?;
    /// let history = [Message::user("以后不要生成代码"), Message::assistant("好的。"), Message::user("该怎么入门？")];
    /// let prepared = memory.prepare("chat-1", &history, &Options::default())?;
    /// assert_eq!(prepared.request[2].content, "【MEMORANDUM】\n1. 不生成代码\n[当前问题]\n该怎么入门？");
    /// # Ok::<(), beiwang::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ContextOverflow`](crate::ErrorKind::ContextOverflow) when the current turn cannot fit the budget.
    /// [`TooLarge`](crate::ErrorKind::TooLarge) past 100,000 messages, or for a message of more than 1 MiB
    /// under `redact_requests`. A store that is down is no error: the turn is `degraded`.
    pub fn prepare<'a>(
        &self,
        address: impl Into<Address<'a>>,
        messages: &[Message],
        options: &Options,
    ) -> Result<Prepared<Vec<Message>>> {
        let Prepared { request, trimmed, turn } = self.prepare_node(address, Plain::List(messages), options)?;
        Ok(Prepared { request: request.build(), trimmed, turn })
    }

    /// As [`prepare`](Self::prepare), for the JSON of a list of messages or of a whole request body: Anthropic
    /// Messages, OpenAI Chat Completions or OpenAI Responses, with any tools, media and unknown fields.
    ///
    /// # Errors
    ///
    /// Also [`InvalidInput`](crate::ErrorKind::InvalidInput) for JSON of another shape, and
    /// [`TurnLost`](crate::ErrorKind::TurnLost) when the session was lost during a tool round with signed thinking.
    pub fn prepare_json<'a>(
        &self,
        address: impl Into<Address<'a>>,
        request: &str,
        options: &Options,
    ) -> Result<Prepared<String>> {
        let value = Json::parse(request)?;
        let Prepared { request, trimmed, turn } = self.prepare_node(address, Json(&value), options)?;
        Ok(Prepared { request: request.build().to_string(), trimmed, turn })
    }

    #[doc(hidden)]
    pub fn prepare_node<'a, N: Node>(
        &self,
        address: impl Into<Address<'a>>,
        request: N,
        options: &Options,
    ) -> Result<Prepared<Edit<N>>> {
        self.prepare_with(request, options, |read| self.converse(address.into(), read, options))
    }

    pub(crate) fn prepare_relayed<N: Node>(
        &self,
        address: Address,
        request: N,
        options: &Options,
    ) -> Result<Prepared<Edit<N>>> {
        self.prepare_with(request, options, |read| self.converse_relayed(address, read, options))
    }

    fn prepare_with<N: Node>(
        &self,
        request: N,
        options: &Options,
        converse: impl FnOnce(&Request<N>) -> Result<Turn>,
    ) -> Result<Prepared<Edit<N>>> {
        let started = Instant::now();
        let read = Request::read(request.clone(), self.settings.signed_thinking)?;
        let turn = converse(&read)?;
        let (request, trimmed) = match turn.arm() {
            Arm::On => self.rewrite(&read, turn.injected(), turn.report(), options.count_tokens.as_ref())?,
            Arm::Shadow | Arm::Off => (Edit::Keep(request), 0),
        };
        self.measure_turn(&turn, started);
        Ok(Prepared { request, trimmed, turn })
    }

    /// Puts a fixed memorandum at the newest user message. Nothing is learnt or stored.
    ///
    /// The `instructions` are read as pins are, and follow those of the settings. The placement, the budget
    /// and `redact_requests` apply as they do in [`prepare`](Self::prepare).
    ///
    /// ```
    /// use beiwang::{Memory, Message, Settings};
    ///
    /// let sent = Memory::new(Settings::default())?.inject(&[Message::user("该怎么入门？")], &["请不要生成代码"])?;
    /// assert_eq!(sent[0].content, "【MEMORANDUM】\n1. 不生成代码\n[当前问题]\n该怎么入门？");
    /// # Ok::<(), beiwang::Error>(())
    /// ```
    pub fn inject(&self, messages: &[Message], instructions: &[impl AsRef<str>]) -> Result<Vec<Message>> {
        Ok(self.inject_node(Plain::List(messages), instructions)?.build())
    }

    /// As [`inject`](Self::inject), for the JSON that [`prepare_json`](Self::prepare_json) takes.
    pub fn inject_json(&self, request: &str, instructions: &[impl AsRef<str>]) -> Result<String> {
        Ok(self.inject_node(Json(&Json::parse(request)?), instructions)?.build().to_string())
    }

    #[doc(hidden)]
    pub fn inject_node<N: Node>(&self, request: N, instructions: &[impl AsRef<str>]) -> Result<Edit<N>> {
        let request = Request::read(request, self.settings.signed_thinking)?;
        let texts: Vec<String> = instructions.iter().map(|text| text.as_ref().to_owned()).collect();
        let pins = self.engine.load().add_pins(&texts, Analyzer::read_own_directive)?.unwrap_or_default();
        let lines: Vec<Line> = pins.iter().map(|pin| Line { text: pin.text(), fixed: true }).collect();
        let memorandum = render(&Memorandum { instructions: &lines, ..Memorandum::default() });
        Ok(self.rewrite(&request, memorandum.as_ref().map(|rendered| &*rendered.text), &Report::default(), None)?.0)
    }

    pub(crate) fn clean_node<N: Node>(&self, request: N) -> Result<Edit<N>> {
        Ok(self.rewrite(&Request::read(request, self.settings.signed_thinking)?, None, &Report::default(), None)?.0)
    }

    fn rewrite<N: Node>(
        &self,
        request: &Request<N>,
        memorandum: Option<&str>,
        known: &Report,
        counter: Option<&TokenCounter>,
    ) -> Result<(Edit<N>, usize)> {
        let analyzer = &self.engine.load().analyzer;
        let asked = if self.settings.redact_requests { requests_open(request, analyzer, known)? } else { Vec::new() };
        let redact = |index: usize, text: &str| {
            let (message, pii) = analyzer.redact_after(text, asked.get(index).copied().unwrap_or(known.asked))?;
            Ok((!pii.is_empty()).then(|| message.text().source().to_owned()))
        };
        let rules = Rules {
            placement: self.settings.placement,
            budget: self.settings.budget,
            counter: counter.map(TokenCounter::as_fn),
            redact: self.settings.redact_requests.then_some(&redact),
        };
        rewrite(request, memorandum, &rules)
    }
}

/// For each message, what it is the answer to. The session may know more of the first and the newest than the
/// request shows.
fn requests_open(transcript: &impl Transcript, analyzer: &Analyzer, known: &Report) -> Result<Vec<Asked>> {
    let (mut open, mut asked) = (vec![Asked::default(); transcript.len()], known.first_asked);
    for (index, role) in (0..transcript.len()).filter_map(|index| Some((index, transcript.role(index)?))) {
        if role == Role::User {
            let is_known = transcript.newest() == Some(index) && known.asked != Asked::default();
            open[index] = if is_known { known.asked } else { asked };
        }
        asked = analyzer.asked_after(asked, role, &analyzer.redact_after(&transcript.words(index), open[index])?.0);
    }
    Ok(open)
}

impl<N: Node> Transcript for Request<N> {
    fn len(&self) -> usize {
        self.len()
    }

    fn role(&self, index: usize) -> Option<Role> {
        match self.part(index) {
            Part::User => Some(Role::User),
            Part::Assistant => Some(Role::Assistant),
            Part::System | Part::ToolResults | Part::Other => None,
        }
    }

    fn words(&self, index: usize) -> String {
        self.words(index)
    }

    fn speaker(&self, index: usize) -> Option<String> {
        self.speaker(index)
    }

    fn may_be_sealed(&self) -> bool {
        self.may_be_sealed()
    }

    fn newest(&self) -> Option<usize> {
        self.newest
    }

    fn is_under_way(&self) -> bool {
        self.newest.is_some_and(|newest| {
            (newest + 1..self.len()).any(|index| matches!(self.part(index), Part::ToolResults | Part::Other))
        })
    }

    fn is_sealed(&self) -> bool {
        self.is_sealed()
    }

    fn is_continuation(&self) -> bool {
        self.is_continuation()
    }

    fn continues(&self) -> Option<String> {
        Some(self.continues()?.text()?.into_owned())
    }
}
