//! A whole state as one JSON document, for export. Every later release must read it.

use serde::{Deserialize, Serialize};

use super::stored::is_default;
use super::user::Lasting;
use super::{Row, Session, Stamp, UserState, format1};
use crate::{Address, Error, ErrorKind, Result};

pub(super) const FORMAT: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    pub(super) format: u32,
    pub(super) version: Stamp,
    #[serde(default)]
    pub(super) turns: u32,
    pub(super) sessions: Vec<Session>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) lasting: Lasting,
    /// Oldest first.
    #[serde(default)]
    pub(super) rows: Vec<Row>,
}

pub(super) fn format_of(json: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    serde_json::from_str(json).ok().map(|Header { format }| format)
}

impl From<Record> for UserState {
    fn from(Record { version, turns, sessions, lasting, rows, .. }: Record) -> Self {
        let lasting = (!is_default(&lasting)).then(|| Box::new(lasting));
        let mut state = Self { version, turns, sessions: sessions.into(), lasting, ..Self::default() };
        state.sessions.iter_mut().for_each(|session| session.journal.clear());
        rows.into_iter().for_each(|row| state.adopt(row));
        state
    }
}

impl UserState {
    /// Adds a row that was written elsewhere, and lets the logs that know its stamps undo them.
    pub(super) fn adopt(&mut self, row: Row) {
        if row.is_empty() {
            return;
        }
        let mut stamps: Vec<Stamp> = row.facts.iter().flat_map(|entry| [entry.born, entry.ended()]).collect();
        stamps.extend([row.born, row.note.as_ref().map_or(0, |note| note.ended)]);
        stamps.sort_unstable();
        stamps.dedup();
        let id = self.rows.push(row);
        for session in &mut self.sessions {
            let logged =
                stamps.iter().filter(|stamp| session.log.binary_search_by_key(*stamp, |step| step.stamp).is_ok());
            session.journal.extend(logged.map(|&stamp| (stamp, id)));
        }
    }
}

impl Record {
    /// All of a state that has been read.
    pub(super) fn of(state: &UserState) -> Self {
        Self {
            format: FORMAT,
            version: state.version,
            turns: state.turns,
            sessions: state.sessions.to_vec(),
            lasting: state.lasting.as_deref().cloned().unwrap_or_default(),
            rows: state.rows.resident().map(|(_, row)| Row::clone(row)).collect(),
        }
    }

    /// What a client may hold. The frozen memorandum is left out because it repeats the operator's pins.
    pub fn export(state: &UserState, address: Address) -> Self {
        let mut record = Self::of(state);
        record.lasting.tidied_at = 0;
        // A reader that was overtaken again and again may have seen later rows.
        let mut version = record.version;
        record.each_stamp(|stamp| version = version.max(*stamp));
        record.version = version;
        if address.session.is_some() {
            let tag = Session::tag(address.stored_session());
            record.sessions.retain(|session| *session.id == *address.stored_session());
            record.rows.iter_mut().for_each(|row| {
                row.facts
                    .retain(|it| it.holder.is_none_or(|own| own == tag) || !it.is_live() && !it.clauses().is_empty())
            });
            record.rows.retain(|row| !row.is_empty());
        }
        for session in &mut record.sessions {
            (session.touched, session.grace, session.journal) = (0, 0, Vec::new());
            session.thaw();
        }
        record
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record has only string keys")
    }

    /// The parser's own message is left out, because it quotes the input.
    pub(super) fn parse(json: &str, kind: ErrorKind) -> Result<Self> {
        let parsed = match format_of(json).unwrap_or(FORMAT) {
            1 => serde_json::from_str::<format1::Record>(json).map(Into::into),
            FORMAT => serde_json::from_str::<Self>(json),
            format => {
                let message = format!("the state has format {format}, and this release reads formats 1 to {FORMAT}");
                return Err(Error::new(kind, message));
            }
        };
        parsed.map_err(|cause| {
            let fault = if cause.is_data() { "has a missing, unknown or mistyped field" } else { "is not JSON" };
            Error::new(kind, format!("the state {fault} at line {} column {}", cause.line(), cause.column()))
        })
    }
}
