//! Chooses the turns that go into the model's context.

use std::ops::Range;

use foldhash::HashSet;

use super::clean::clean;
use super::node::field_is;
use super::request::Part;
use super::size::Scale;
use super::{Edit, Key, Node, Request, Rules};
use crate::render::budget::{MARGIN_TOKENS, MEMORANDUM_TOKENS, Start, choose_start};
use crate::{Error, ErrorKind, Result};

/// The messages to leave out: whole turns, from the oldest, and never a leading system message.
pub(super) fn trimmed<N: Node>(request: &Request<N>, memorandum: Option<&str>, rules: &Rules) -> Result<Range<usize>> {
    let (Some(limit), Some(newest)) = (rules.budget.context_limit, request.newest) else { return Ok(0..0) };
    let estimate = |text: &str| rules.budget.tokenizer.estimate(text);
    let mut scale = Scale::new(rules.counter.unwrap_or(&estimate), rules.budget.media_tokens);
    let head = (0..newest).find(|&index| request.part(index) != Part::System).unwrap_or(newest);

    let prompt = prompt_tokens(request, head, &mut scale)?;
    let answer = [Key::MaxTokens, Key::MaxCompletionTokens, Key::MaxOutputTokens]
        .into_iter()
        .find_map(|key| request.option(key)?.number())
        .unwrap_or(rules.budget.answer_tokens);
    // Pins and prohibitions may take the memorandum past its own budget.
    let memorandum = memorandum.map_or(0, |text| scale.text(text)).max(MEMORANDUM_TOKENS);
    let room = [prompt, answer, memorandum, MARGIN_TOKENS].into_iter().fold(limit, usize::saturating_sub);

    let (starts, round) = measure(request, head, newest, room, &mut scale, rules)?;
    let current = starts.first().map_or(0, |start| start.tokens).saturating_add(round);
    if current > room {
        let message = format!(
            "the current turn takes {current} tokens, and {room} are left of the context limit of {limit} after \
             {prompt} for the system prompt and tools, {answer} for the answer, {memorandum} for the memorandum \
             and a margin of {MARGIN_TOKENS}"
        );
        return Err(Error::new(ErrorKind::ContextOverflow, message));
    }
    if request.is_continuation() {
        return Ok(0..0);
    }
    // Chosen without the tool round, and with space left for one, so that it holds for the whole turn.
    let has_tools = request.option(Key::Tools).is_some_and(|tools| tools.length() > Some(0));
    let start = choose_start(&starts, if has_tools { room - room / 4 } else { room });
    if start.tokens.saturating_add(round) <= room {
        Ok(head..start.index)
    } else if request.is_sealed() {
        let message = "the tool round has outgrown the context limit, and its signed thinking forbids trimming now: \
                       restart the turn from the user's message, with shorter tool results or less history";
        Err(Error::new(ErrorKind::ContextOverflow, message))
    } else {
        Ok(head..choose_start(&starts, room - round).index)
    }
}

fn prompt_tokens<N: Node>(request: &Request<N>, head: usize, scale: &mut Scale) -> Result<usize> {
    let mut tokens = 0usize;
    let leading = (0..head).filter_map(|index| request.messages.item(index));
    for prompt in [Key::System, Key::Instructions].into_iter().filter_map(|key| request.option(key)).chain(leading) {
        tokens = tokens.saturating_add(scale.message(&Edit::Keep(prompt))?);
    }
    for key in [Key::Tools, Key::Functions, Key::ResponseFormat, Key::OutputConfig, Key::Text] {
        tokens = tokens.saturating_add(request.option(key).map_or(Ok(0), |schema| scale.json(&schema))?);
    }
    Ok(tokens)
}

/// The places where the history could start, back to the first that overflows `room`, and the tokens of
/// the tool round after the newest user message. Older messages are never touched.
fn measure<N: Node>(
    request: &Request<N>,
    head: usize,
    newest: usize,
    room: usize,
    scale: &mut Scale,
    rules: &Rules,
) -> Result<(Vec<Start>, usize)> {
    if request.lone_text().is_some() {
        return Ok((vec![Start { index: 0, tokens: scale.message(&Edit::Keep(request.messages.clone()))? }], 0));
    }
    let (mut starts, mut tokens, mut round) = (Vec::new(), 0usize, 0usize);
    // Responses lets a user message stand between a call and its output.
    let mut outputs_without_call = HashSet::default();
    for index in (head..request.len).rev() {
        let message = request.message(index)?;
        if let Some(id) = message.get(Key::CallId).as_ref().and_then(N::text) {
            if field_is(&message, Key::Type, |kind| kind.ends_with("_output")) {
                outputs_without_call.insert(id.into_owned());
            } else {
                outputs_without_call.remove(id.as_ref());
            }
        }
        let size = clean(request, index, rules.redact)?.map_or(Ok(0), |sent| scale.message(&sent))?;
        let sum = if index > newest { &mut round } else { &mut tokens };
        *sum = sum.saturating_add(size);
        if index == head || (outputs_without_call.is_empty() && request.part(index) == Part::User) {
            starts.push(Start { index, tokens });
            if tokens > room {
                break;
            }
        }
    }
    Ok((starts, round))
}
