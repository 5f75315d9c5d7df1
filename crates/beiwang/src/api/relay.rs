//! The calls of a proxy, whose clients seldom say which session a request belongs to.

use serde_json::Value;

use crate::wire::Json;
use crate::{Address, Memory, Options, Prepared, Result};

/// As `prepare`. With no session it finds the user's own by the history, and with no user either it stores nothing.
pub fn prepare(memory: &Memory, address: Address, body: &Value, options: &Options) -> Result<Prepared<Value>> {
    let Prepared { request, trimmed, turn } = memory.prepare_relayed(address, Json(body), options)?;
    Ok(Prepared { request: request.build(), trimmed, turn })
}

/// A body that is no turn: it gets no memorandum, but is redacted and loses its stale thinking as any other.
pub fn clean(memory: &Memory, body: &Value) -> Result<Value> {
    Ok(memory.clean_node(Json(body))?.build())
}

/// Learns from a reply. A later request that carries on from `id` finds this session.
pub fn observe(memory: &Memory, address: Address, text: &str, id: Option<&str>, options: &Options) -> Result<()> {
    memory.observe_relayed(address, text, id, options)
}

/// Fails unless each id of the address is one that a call would take.
pub fn check(address: Address) -> Result<()> {
    address.check()
}
