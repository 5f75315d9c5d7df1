//! Records in a SQLite file that several processes share.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior, ffi, params};

use super::durable::{Backend, Deadline, Pool, Record, Swap, corrupt};
use super::invalid;
use crate::{Error, ErrorKind, Result};

/// "bwng", in the file's header.
const APPLICATION: i32 = 0x6277_6e67;
const LAYOUT: i32 = 1;

const SCHEMA: &str = "
    CREATE TABLE records (
        id TEXT PRIMARY KEY, stamp TEXT NOT NULL, expires INTEGER, queue TEXT, owner TEXT NOT NULL, state TEXT NOT NULL
    );
    CREATE INDEX by_expiry ON records (expires) WHERE expires IS NOT NULL;
    CREATE INDEX by_queue ON records (queue) WHERE queue IS NOT NULL;";
const INSERT: &str = "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO NOTHING";
const UPDATE: &str = "UPDATE records SET stamp = ?2, expires = ?3, queue = ?4, state = ?5 WHERE id = ?1 AND stamp = ?6";
const DELETE: &str = "DELETE FROM records WHERE id = ?1 AND stamp = ?2";
const SWEEP: &str = "DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE expires <= ?1 LIMIT ?2)";
const WRITES_A_SWEEP: u32 = 32;

// One pool for all stores. SQLite tracks its file locks by process, so a forked child believes that
// it holds its parent's until the last inherited connection to the file is closed.
static IDLE: Pool<(Arc<Path>, Connection)> = Pool::new();

pub(crate) struct Sqlite {
    path: Arc<Path>,
    writes: AtomicU32,
}

impl Sqlite {
    /// Creates the file if need be, so that a wrong path is an error at once.
    pub fn open(path: &str, timeout: Duration) -> Result<Self> {
        if path.is_empty() || path == ":memory:" || path.starts_with("//") {
            return Err(invalid("write sqlite:PATH, such as sqlite:memory.db or sqlite:/var/lib/app/memory.db"));
        }
        if Path::new(path).is_dir() {
            return Err(invalid(&format!("{path} is a directory: name a file in it")));
        }
        let file = std::path::absolute(path)
            .and_then(|file| create_private(&file).map(|()| file))
            .map_err(|cause| invalid(&format!("cannot create {path}: {cause}")))?;
        let store = Self { path: file.into(), writes: AtomicU32::new(0) };
        // Workers that start together wait for the one that lays out the file.
        let deadline = Deadline::after(timeout.max(Duration::from_secs(10)));
        match store.run(deadline, lay_out)? {
            (APPLICATION, LAYOUT) => Ok(store),
            (APPLICATION, _) => Err(Error::new(ErrorKind::CorruptState, format!("{path} is from a newer release"))),
            _ => Err(invalid(&format!("{path} is another program's database"))),
        }
    }

    fn take(&self) -> Option<Connection> {
        IDLE.take(|(path, _)| Arc::ptr_eq(path, &self.path)).map(|(_, connection)| connection)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(&self.path, flags)?;
        // This makes it harmless for a forked child to close what it inherited.
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // SQLite's own handler backs off to 100 ms, and starves beside a busy writer.
        connection.busy_handler(Some(|waits| {
            thread::sleep(Duration::from_micros(250));
            waits < 20
        }))?;
        // The bundled SQLite also zeroes the copies of rows that balancing a page leaves. 3.40 does not.
        connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")?;
        Ok(connection)
    }

    /// Runs `work`, again and again while the file is locked.
    fn run<T>(&self, deadline: Deadline, work: impl Fn(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        loop {
            let result = self.take().map_or_else(|| self.connect(), Ok).and_then(|mut connection| {
                let result = work(&mut connection);
                IDLE.put((self.path.clone(), connection));
                result
            });
            let cause = match result {
                Ok(value) => return Ok(value),
                Err(cause) => cause,
            };
            let kind = match cause.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy) if deadline.left().is_some() => {
                    thread::sleep(Duration::from_micros(250));
                    continue;
                }
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => ErrorKind::CorruptState,
                _ => ErrorKind::StoreUnavailable,
            };
            return Err(Error::new(kind, format!("SQLite: {cause}")));
        }
    }
}

impl Backend for Sqlite {
    fn load(&self, id: &str, deadline: Deadline) -> Result<Option<Record>> {
        let found = self.run(deadline, |db| {
            let mut select = db.prepare_cached("SELECT stamp, owner, state FROM records WHERE id = ?1")?;
            select.query_row([id], |row| Ok(<(String, String, String)>::try_from(row))).optional()
        })?;
        let columns = found.transpose().map_err(|_| corrupt(id, "a column is not text"))?;
        Ok(columns.map(|(stamp, owner, state)| Record { stamp, owner, state }))
    }

    fn swap(&self, swap: &Swap<'_>, deadline: Deadline) -> Result<bool> {
        let &Swap { id, stamp, owner, .. } = swap;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let seconds = |time: Duration| i64::try_from(time.as_secs()).unwrap_or(i64::MAX);
        let expires = swap.lifetime.map(|lifetime| seconds(now.saturating_add(lifetime)).saturating_add(1));
        let queue = swap.queued[1].then_some(swap.queue);
        if self.writes.fetch_add(1, Ordering::Relaxed).is_multiple_of(WRITES_A_SWEEP) {
            self.run(deadline, |db| db.prepare_cached(SWEEP)?.execute(params![seconds(now), 4 * WRITES_A_SWEEP]))?;
        }
        let changed = self.run(deadline, |db| match (swap.state, swap.expected) {
            (Some(state), None) => db.prepare_cached(INSERT)?.execute(params![id, stamp, expires, queue, owner, state]),
            (Some(state), Some(old)) => {
                db.prepare_cached(UPDATE)?.execute(params![id, stamp, expires, queue, state, old])
            }
            (None, old) => db.prepare_cached(DELETE)?.execute(params![id, old]),
        })?;
        Ok(changed == 1)
    }

    /// Copies the zeroed pages into the file, and empties the log with its older versions of them.
    fn wipe(&self, deadline: Deadline) -> Result<()> {
        self.run(deadline, |db| match db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            0 => Ok(()),
            _ => Err(rusqlite::Error::SqliteFailure(
                ffi::Error::new(ffi::SQLITE_BUSY),
                Some("another connection keeps the log from being emptied".to_owned()),
            )),
        })
    }

    fn queued(&self, queue: &str, timeout: Duration) -> Result<Vec<String>> {
        self.run(Deadline::after(timeout), |db| {
            db.prepare_cached("SELECT owner FROM records WHERE queue = ?1")?
                .query_map([queue], |row| row.get(0))?
                .collect()
        })
    }
}

impl Drop for Sqlite {
    /// Lets the last connection fold the log into the file. Nothing is lost if it cannot.
    fn drop(&mut self) {
        while let Some(connection) = self.take() {
            let _ = connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        }
    }
}

/// Makes a missing file, for its owner's eyes only. SQLite gives the log the same mode.
fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // An existing file must not be opened: closing it would drop the locks that SQLite holds on it.
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() != std::io::ErrorKind::AlreadyExists => Err(cause),
        _ => Ok(()),
    }
}

/// Creates the table in an empty database, and returns whose database it is and its layout.
fn lay_out(db: &mut Connection) -> rusqlite::Result<(i32, i32)> {
    const EMPTY: (i32, i32, i32) = (0, 0, 0);
    let header = |db: &Connection| {
        let select = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        db.query_row(select, [], |row| <(i32, i32, i32)>::try_from(row))
    };
    if header(db)? == EMPTY {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if header(&transaction)? == EMPTY {
            transaction.execute_batch(SCHEMA)?;
            transaction.pragma_update(None, "application_id", APPLICATION)?;
            transaction.pragma_update(None, "user_version", LAYOUT)?;
        }
        transaction.commit()?;
    }
    let (application, layout, _) = header(db)?;
    if (application, layout) == (APPLICATION, LAYOUT) {
        db.pragma_update(None, "journal_mode", "wal")?;
    }
    Ok((application, layout))
}
