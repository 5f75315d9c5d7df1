//! Puts the memorandum into a request.

use std::ops::Range;

use super::block::Spelling;
use super::clean::clean;
use super::request::Part;
use super::{Edit, Key, Node, Placement, Request, Rules, cache, fit};

use crate::render::QUESTION_HEADING;
use crate::{Error, ErrorKind, Result};

/// The request to send, in the shape it came in, and how many of its messages were trimmed.
pub(crate) fn rewrite<N: Node>(
    request: &Request<N>,
    memorandum: Option<&str>,
    rules: &Rules,
) -> Result<(Edit<N>, usize)> {
    let trimmed = fit::trimmed(request, memorandum, rules)?;
    let mut draft = Draft { request, body: Edit::Keep(request.root.clone()), changes: Vec::new(), trimmed };
    // What is put into the input would pile up on OpenAI's server, whereas instructions last one response.
    let in_instructions = request.field == Some(Key::Input) && request.is_continuation();
    if let Some(memorandum) = memorandum.filter(|_| in_instructions) {
        draft.instruct(memorandum)?;
    }
    let memorandum = memorandum.filter(|_| !in_instructions);
    let messages = match request.lone_text() {
        Some(text) => lone_text(&text, memorandum, rules)?,
        None => draft.messages(memorandum, rules)?,
    };
    let edit = match request.field {
        Some(field) => draft.body.with(field, messages),
        None => messages,
    };
    Ok((edit, draft.trimmed.len()))
}

fn lone_text<N: Node>(text: &str, memorandum: Option<&str>, rules: &Rules) -> Result<Edit<N>> {
    let redacted = rules.redact.map(|redact| redact(0, text)).transpose()?.flatten();
    let text = redacted.as_deref().unwrap_or(text);
    Ok(match (memorandum, rules.placement) {
        (None, _) => Edit::Text(text.to_owned()),
        (Some(memorandum), Placement::Inline) => Edit::Text([memorandum, text].join("\n")),
        (Some(memorandum), Placement::Separate) => Edit::List(vec![user_message(memorandum), user_message(text)]),
    })
}

fn user_message<N: Node>(text: &str) -> Edit<N> {
    Edit::object([(Key::Role, "user"), (Key::Content, text)])
}

struct Draft<'a, N> {
    request: &'a Request<N>,
    body: Edit<N>,
    /// The messages that are not sent as they came, in order. `None` leaves one out.
    changes: Vec<(usize, Option<Edit<N>>)>,
    trimmed: Range<usize>,
}

impl<N: Node> Draft<'_, N> {
    fn instruct(&mut self, memorandum: &str) -> Result<()> {
        let memorandum = memorandum.strip_suffix(QUESTION_HEADING).unwrap_or(memorandum).trim_end();
        let instructions = match self.request.option(Key::Instructions).as_ref().map(N::text) {
            Some(Some(own)) => [&own, memorandum].join("\n\n"),
            Some(None) => return Err(Error::new(ErrorKind::InvalidInput, "`instructions` is not a string")),
            None => memorandum.to_owned(),
        };
        self.body.set(Key::Instructions, Some(Edit::Text(instructions)));
        Ok(())
    }

    fn messages(&mut self, memorandum: Option<&str>, rules: &Rules) -> Result<Edit<N>> {
        let request = self.request;
        for index in self.trimmed.end..request.len {
            match clean(request, index, rules.redact)? {
                Some(Edit::Keep(_)) => {}
                changed => self.changes.push((index, changed)),
            }
        }
        let mut separate = None;
        if let (Some(memorandum), Some(newest)) = (memorandum, request.newest) {
            let spelling = request.spelling(&request.message(newest)?);
            // In a thread the provider keeps each memorandum where it was, so the prefix is stable.
            if request.option(Key::Thread).is_none() {
                cache::MARKERS.into_iter().for_each(|key| self.move_breakpoint(key, newest, spelling));
            }
            if let Some(message) = self.message(newest) {
                match rules.placement {
                    Placement::Inline => self.replace(newest, prefixed(message, memorandum, spelling)),
                    Placement::Separate => {
                        self.replace(newest, message);
                        separate = Some((newest, user_message(memorandum)));
                    }
                }
            }
        }
        Ok(self.list(separate))
    }

    /// Breakpoints in a tool round stay, since the memorandum is frozen and the next round reads them.
    fn move_breakpoint(&mut self, key: Key, newest: usize, spelling: Spelling) {
        let Some(mut message) = self.message(newest) else { return };
        let automatic = self.request.option(key).filter(|_| newest + 1 == self.request.len).map(Edit::Keep);
        let is_automatic = automatic.is_some();
        let Some(marker) = cache::take(&mut message, key).or(automatic) else { return };
        if self.mark_before(newest, key, &marker, spelling) {
            self.replace(newest, message);
            if is_automatic {
                self.body.set(key, None);
            }
        }
    }

    /// Marks the last stable block, if there is one.
    fn mark_before(&mut self, newest: usize, key: Key, marker: &Edit<N>, spelling: Spelling) -> bool {
        let mark = |content| cache::put(content, key, marker, spelling);
        for index in (0..self.trimmed.start).chain(self.trimmed.end..newest).rev() {
            // Responses takes a marker on input blocks only.
            if spelling == Spelling::InputText && !matches!(self.request.part(index), Part::User | Part::System) {
                continue;
            }
            let Some(message) = self.message(index) else { continue };
            if let Some(content) = message.get(Key::Content).and_then(mark) {
                self.replace(index, message.with(Key::Content, content));
                return true;
            }
        }
        let Some(system) = self.request.option(Key::System).map(Edit::Keep).and_then(mark) else { return false };
        self.body.set(Key::System, Some(system));
        true
    }

    fn message(&self, index: usize) -> Option<Edit<N>> {
        match self.changes.binary_search_by_key(&index, |(at, _)| *at) {
            Ok(found) => self.changes[found].1.clone(),
            Err(_) => self.request.messages.item(index).map(Edit::Keep),
        }
    }

    fn replace(&mut self, index: usize, message: Edit<N>) {
        match self.changes.binary_search_by_key(&index, |(at, _)| *at) {
            Ok(found) => self.changes[found].1 = Some(message),
            Err(place) => self.changes.insert(place, (index, Some(message))),
        }
    }

    /// The changed messages with runs of untouched ones between them. `separate` goes before a changed one.
    fn list(&mut self, mut separate: Option<(usize, Edit<N>)>) -> Edit<N> {
        let runs = |from: usize, to: usize| {
            [from..to.min(self.trimmed.start), from.max(self.trimmed.end)..to]
                .into_iter()
                .filter(|run| !run.is_empty())
                .map(|run| Edit::Run(self.request.messages.clone(), run))
        };
        let mut list = Vec::with_capacity(2 * self.changes.len() + 2);
        let mut next = 0;
        for (index, message) in std::mem::take(&mut self.changes) {
            list.extend(runs(next, index));
            list.extend(separate.take_if(|(before, _)| *before == index).map(|(_, memorandum)| memorandum));
            list.extend(message);
            next = index + 1;
        }
        list.extend(runs(next, self.request.len));
        Edit::List(list)
    }
}

/// A string stays a string; a list of blocks gets one more at the front.
fn prefixed<N: Node>(message: Edit<N>, memorandum: &str, spelling: Spelling) -> Edit<N> {
    let Some(content) = message.get(Key::Content) else { return message };
    let joined = content.text().map(|text| Edit::Text([memorandum, &text].join("\n")));
    let content = joined.unwrap_or_else(|| {
        let mut blocks = content.into_items();
        blocks.insert(0, spelling.block(memorandum));
        Edit::List(blocks)
    });
    message.with(Key::Content, content)
}
