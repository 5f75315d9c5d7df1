//! Reads cells as they are asked for, and afterwards tells which have changed.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::Cells;
use crate::state::index::Bucket;
use crate::state::record::{FORMAT, Record, format_of};
use crate::state::user::Lasting;
use crate::state::{Row, RowId, Rows, Session, Stamp, UserState, digest};
use crate::{Error, ErrorKind, Result, Str};

/// A name, and the bytes kept under it.
pub(crate) type Cell = (String, Vec<u8>);

type Fetch<'a> = &'a dyn Fn(&[String]) -> Result<Vec<Option<Vec<u8>>>>;

/// The small part of a state that every turn reads and writes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Head {
    format: u32,
    version: Stamp,
    turns: u32,
    /// The id of each, when it was last used, its grace, and whether it is a group's.
    sessions: Vec<(Str, i64, u32, bool)>,
    lasting: Option<Box<Lasting>>,
    rows: Rows,
}

/// What to write for a state.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub head: String,
    /// Whether every cell that is not written here goes.
    pub replaces_all: bool,
    pub written: Vec<Cell>,
    pub deleted: Vec<String>,
}

pub(crate) struct Loader<'a> {
    fetch: Fetch<'a>,
    read: RefCell<Read>,
}

/// What the database was seen to hold.
#[derive(Default)]
struct Read {
    /// `None` for one that was asked for and is not there.
    rows: HashMap<RowId, Option<Arc<Row>>>,
    sessions: HashMap<String, Vec<u8>>,
    listed_sessions: Vec<String>,
    /// The id and the width of each.
    segments: Vec<(u32, u32)>,
    is_format_1: bool,
    failure: Option<Error>,
}

fn row_name(id: RowId) -> String {
    format!("r{id}")
}

fn bucket_name((segment, number): (u32, u32)) -> String {
    format!("x{segment}.{number}")
}

fn session_name(id: &str) -> String {
    format!("s{:016x}", digest(&[id]))
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a state has only string keys")
}

impl<'a> Loader<'a> {
    pub fn new(fetch: Fetch<'a>) -> Self {
        Self { fetch, read: RefCell::default() }
    }

    /// The state whose head this is, with its newest rows.
    pub fn open(&self, head: &str) -> Result<UserState> {
        let parsed = serde_json::from_str::<Head>(head).ok().filter(|head| head.format == FORMAT);
        let Some(Head { version, turns, sessions, lasting, rows, .. }) = parsed else {
            if format_of(head) == Some(FORMAT) {
                return Err(Error::new(ErrorKind::CorruptState, "its head has a missing, unknown or mistyped field"));
            }
            self.read.borrow_mut().is_format_1 = true;
            return Record::parse(head, ErrorKind::CorruptState).map(Into::into);
        };
        let mut read = self.read.borrow_mut();
        read.listed_sessions = sessions.iter().map(|(id, ..)| session_name(id)).collect();
        read.segments = rows.index.iter().flat_map(|index| index.segments()).map(|it| (it.id, it.width)).collect();
        drop(read);
        let sessions = sessions
            .into_iter()
            .map(|(id, touched, grace, is_group)| Session::unread(&id, touched, grace, is_group))
            .collect();
        let mut state = UserState { version, turns, sessions, lasting, rows };
        state.rows.load_tail(self);
        Ok(state)
    }

    /// Whether a later release wrote this head, so that this one must leave it alone.
    pub fn is_newer(head: &str) -> bool {
        format_of(head).is_some_and(|format| format > FORMAT)
    }

    /// The first failure to read a cell, which makes worthless all that was done since.
    pub fn check(&self) -> Result<()> {
        self.read.borrow_mut().failure.take().map_or(Ok(()), Err)
    }

    /// What has to be written for the database to hold `state`. With `replaces_all` it must be all here.
    pub fn parts(self, mut state: UserState, replaces_all: bool) -> Parts {
        let mut read = self.read.into_inner();
        let mut parts = Parts { replaces_all: replaces_all || read.is_format_1, ..Parts::default() };
        if parts.replaces_all {
            read = Read::default();
        }
        for (id, row) in state.rows.resident() {
            if !read.rows.remove(&id).flatten().is_some_and(|old| Arc::ptr_eq(&old, row)) {
                parts.written.push((row_name(id), to_json(&**row)));
            }
        }
        parts.deleted.extend(read.rows.iter().filter(|(_, row)| row.is_some()).map(|(&id, _)| row_name(id)));

        let mut open = HashSet::default();
        for session in &state.sessions {
            let name = session_name(&session.id);
            let json = (!session.is_unread).then(|| to_json(session));
            if let Some(json) = json.filter(|json| read.sessions.get(&name) != Some(json)) {
                parts.written.push((name.clone(), json));
            }
            open.insert(name);
        }
        parts.deleted.extend(read.listed_sessions.into_iter().filter(|name| !open.contains(name)));

        for segment in state.rows.index.iter().flat_map(|index| index.segments()) {
            if let Some(at) = read.segments.iter().position(|&(id, _)| id == segment.id) {
                read.segments.remove(at);
                continue;
            }
            for (number, bucket) in (0..).zip(segment.buckets.iter().flatten()) {
                let bytes = postcard::to_allocvec(&**bucket).expect("a bucket holds only numbers");
                parts.written.push((bucket_name((segment.id, number)), bytes));
            }
        }
        let dropped = read.segments.into_iter().flat_map(|(id, width)| (0..width).map(move |number| (id, number)));
        parts.deleted.extend(dropped.map(bucket_name));

        let head = Head {
            format: FORMAT,
            version: state.version,
            turns: state.turns,
            sessions: state.sessions.iter().map(|it| ((*it.id).into(), it.touched, it.grace, it.is_group)).collect(),
            lasting: state.lasting.take(),
            rows: state.rows,
        };
        parts.head = serde_json::to_string(&head).expect("a state has only string keys");
        parts
    }

    /// Gives each cell as `decode` reads it, or nothing at all after a failure.
    fn decoded<T>(&self, names: &[String], mut decode: impl FnMut(&str, Option<Vec<u8>>) -> Option<T>) -> Vec<T> {
        if names.is_empty() || self.read.borrow().failure.is_some() {
            return Vec::new();
        }
        let damaged = |name| Error::new(ErrorKind::CorruptState, format!("its cell {name} is missing or damaged"));
        let decoded = (self.fetch)(names).and_then(|cells| {
            names.iter().zip(cells).map(|(name, bytes)| decode(name, bytes).ok_or_else(|| damaged(name))).collect()
        });
        decoded.unwrap_or_else(|failure| {
            self.read.borrow_mut().failure = Some(failure);
            Vec::new()
        })
    }
}

impl Cells for Loader<'_> {
    fn rows(&self, ids: &[RowId]) -> Vec<(RowId, Arc<Row>)> {
        // A row that was given once and is asked for again has been removed.
        let ids: Vec<RowId> = ids.iter().copied().filter(|id| !self.read.borrow().rows.contains_key(id)).collect();
        let names: Vec<String> = ids.iter().copied().map(row_name).collect();
        let rows = self.decoded(&names, |_, bytes| {
            bytes.map(|bytes| serde_json::from_slice(&bytes).map(Arc::<Row>::new)).transpose().ok()
        });
        self.read.borrow_mut().rows.extend(ids.iter().copied().zip(rows.iter().cloned()));
        ids.into_iter().zip(rows).filter_map(|(id, row)| Some((id, row?))).collect()
    }

    fn buckets(&self, places: &[(u32, u32)]) -> Vec<Bucket> {
        let names: Vec<String> = places.iter().copied().map(bucket_name).collect();
        self.decoded(&names, |_, bytes| postcard::from_bytes(&bytes?).ok())
    }

    fn sessions(&self, ids: &[&str]) -> Vec<Session> {
        let names: Vec<String> = ids.iter().copied().map(session_name).collect();
        self.decoded(&names, |name, bytes| {
            let session = serde_json::from_slice(bytes.as_ref()?).ok()?;
            self.read.borrow_mut().sessions.insert(name.into(), bytes?);
            Some(session)
        })
    }
}
