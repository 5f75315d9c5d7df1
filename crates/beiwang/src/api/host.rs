//! For a host that has no files, and that reads of a turn and of a request only what it needs.

use super::fields::{Fields, Moment, Place};
use super::settings;
use crate::wire::{Edit, Node};
use crate::{Memory, Prepared, Result, Role, Settings, TokenCounter, Turn};

/// As [`open`](super::open), with the texts of more packs.
pub fn open(settings: &str, pack_texts: Vec<String>) -> Result<Memory> {
    Memory::new(Settings { pack_texts, ..settings::read(Fields::parse(settings)?)? })
}

/// The call `observe`, with its other fields in `request`.
pub fn observe(memory: &Memory, text: &str, request: &str) -> Result<Turn> {
    let (mut at, mut fields) = place(request)?;
    at.options.role = fields.take::<Option<Role>>("role")?.unwrap_or_default();
    at.options.id = fields.take("id")?;
    fields.finish()?;
    memory.observe(at.address(), text, &at.options)
}

/// The call `preview`, with its other fields in `request`.
pub fn preview(memory: &Memory, text: &str, request: &str) -> Result<Turn> {
    let (at, fields) = place(request)?;
    fields.finish()?;
    memory.preview(at.address(), text, &at.options)
}

/// The call `prepare`, with its other fields in `request`.
pub fn prepare<N: Node>(
    memory: &Memory,
    messages: N,
    request: &str,
    counter: Option<TokenCounter>,
) -> Result<Prepared<Edit<N>>> {
    let (mut at, mut fields) = place(request)?;
    let times: Option<Vec<Option<Moment>>> = fields.take("times")?;
    at.options.times = times.into_iter().flatten().map(|time| Some(time?.0)).collect();
    at.options.ids = fields.take::<Option<_>>("ids")?.unwrap_or_default();
    at.options.count_tokens = counter;
    fields.finish()?;
    memory.prepare_node(at.address(), messages, &at.options)
}

fn place(request: &str) -> Result<(Place, Fields<'static>)> {
    let mut fields = Fields::parse(request)?;
    Ok((fields.take::<Place>("")?.pinning(fields.take("pin")?), fields))
}
