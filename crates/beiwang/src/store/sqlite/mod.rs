//! Records in a SQLite file that several processes share.

#[cfg(target_os = "linux")]
mod claim;
mod layout;

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior, ffi, params};

use self::layout::{APPLICATION, LAYOUT, lay_out};
use super::durable::{Backend, Deadline, Fetched, Pool, Record, Swap, corrupt};
use super::invalid;
use crate::{Error, ErrorKind, Result};

const INSERT: &str = "INSERT INTO records (id, stamp, expires, queue, state, due, owner)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO NOTHING";
const UPDATE: &str =
    "UPDATE records SET stamp = ?2, expires = ?3, queue = ?4, state = ?5, due = ?6 WHERE id = ?1 AND stamp = ?7";
const RESTAMP: &str = "UPDATE records SET stamp = ?3 WHERE id = ?1 AND stamp = ?2";
const DELETE: &str = "DELETE FROM records WHERE id = ?1 AND stamp = ?2";
const PUT_CELL: &str = "INSERT INTO cells VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET body = ?3";
const EXPIRE: &str = "DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE expires <= ?1 LIMIT ?2)";
/// Each is put off for a day, so that one that cannot be tidied does not keep the others waiting.
const TAKE_DUE: &str = "UPDATE records SET due = ?1 + 86400
    WHERE rowid IN (SELECT rowid FROM records WHERE due <= ?1 LIMIT ?2) RETURNING owner";
const ANY_DUE: &str =
    "SELECT EXISTS (SELECT 1 FROM records WHERE expires <= ?1) OR EXISTS (SELECT 1 FROM records WHERE due <= ?1)";
/// A sweep comes after this many writes, or with the first write in a new second.
const WRITES_A_SWEEP: u32 = 32;
const TIDIED_A_SWEEP: u32 = 4;

// One pool for all stores. SQLite tracks its file locks by process, so a forked child believes that
// it holds its parent's until the last inherited connection to the file is closed.
static IDLE: Pool<(Arc<PathBuf>, Connection)> = Pool::new();

#[derive(Default)]
pub(crate) struct Sqlite {
    path: Arc<PathBuf>,
    #[cfg(target_os = "linux")]
    claim: Option<claim::Claim>,
    writes: AtomicU32,
    /// In Unix seconds.
    swept_at: AtomicI64,
    wiped_at: AtomicI64,
    /// Whether the log may hold words whose time is up.
    is_unwiped: AtomicBool,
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
        let mut store = Self::default();
        store.path = file.into();
        // Workers that start together wait for the one that lays out the file.
        let deadline = Deadline::after(timeout.max(Duration::from_secs(10)));
        match store.run(deadline, lay_out)? {
            (APPLICATION, LAYOUT) => {
                #[cfg(target_os = "linux")]
                {
                    let claim = claim::Claim::on(&store.path);
                    store.claim = Some(claim.map_err(|cause| invalid(&format!("cannot lock {path}: {cause}")))?);
                }
                Ok(store)
            }
            (APPLICATION, _) => Err(Error::new(ErrorKind::CorruptState, format!("{path} is from a newer release"))),
            _ => Err(invalid(&format!("{path} is another program's database"))),
        }
    }

    fn take(&self) -> Option<Connection> {
        IDLE.take(|(path, _)| Arc::ptr_eq(path, &self.path)).map(|(_, connection)| connection)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(&*self.path, flags)?;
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

    fn fetch(&self, id: &str, names: &[String], deadline: Deadline) -> Result<Fetched> {
        self.run(deadline, |db| {
            let db = db.transaction()?;
            let mut select = db.prepare_cached("SELECT stamp FROM records WHERE id = ?1")?;
            let stamp = select.query_row([id], |row| row.get(0)).optional()?;
            let mut select =
                db.prepare_cached("SELECT CAST(body AS BLOB) FROM cells WHERE record = ?1 AND name = ?2")?;
            let cells = names.iter().map(|name| select.query_row([id, name], |row| row.get(0)).optional());
            Ok(Fetched { stamp, cells: cells.collect::<rusqlite::Result<_>>()? })
        })
    }

    fn delete(&self, id: &str, deadline: Deadline) -> Result<()> {
        self.run(deadline, |db| db.execute("DELETE FROM records WHERE id = ?1", [id])).map(drop)
    }

    fn swap(&self, swap: &Swap<'_>, deadline: Deadline) -> Result<bool> {
        let &Swap { id, stamp, owner, expected, .. } = swap;
        let Some(parts) = swap.parts else {
            return Ok(self.run(deadline, |db| db.prepare_cached(DELETE)?.execute(params![id, expected]))? == 1);
        };
        let [expires, due] =
            [swap.lifetime, swap.due].map(|time| time.map(|time| seconds_from_now(time).saturating_add(1)));
        let queue = swap.queued[1].then_some(swap.queue);
        self.run(deadline, |db| {
            let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let (sql, last) = expected.map_or((INSERT, owner), |old| (UPDATE, old));
            if db.prepare_cached(sql)?.execute(params![id, stamp, expires, queue, parts.head, due, last])? == 0 {
                return Ok(false);
            }
            if parts.replaces_all {
                db.prepare_cached("DELETE FROM cells WHERE record = ?1")?.execute([id])?;
            }
            for name in &parts.deleted {
                db.prepare_cached("DELETE FROM cells WHERE record = ?1 AND name = ?2")?.execute([id, name])?;
            }
            for (name, body) in &parts.written {
                db.prepare_cached(PUT_CELL)?.execute(params![id, name, body])?;
            }
            db.commit().map(|()| true)
        })
    }

    fn restamp(&self, id: &str, from: &str, to: &str, deadline: Deadline) -> Result<bool> {
        Ok(self.run(deadline, |db| db.prepare_cached(RESTAMP)?.execute([id, from, to]))? == 1)
    }

    fn sweep(&self, deadline: Deadline) -> Vec<String> {
        let now = seconds_from_now(Duration::ZERO);
        let is_time = self.swept_at.swap(now, Ordering::Relaxed) != now;
        if !is_time && !self.writes.fetch_add(1, Ordering::Relaxed).is_multiple_of(WRITES_A_SWEEP) {
            return Vec::new();
        }
        let swept = self.run(deadline, |db| {
            if !db.prepare_cached(ANY_DUE)?.query_row([now], |row| row.get::<_, bool>(0))? {
                return Ok((0, Vec::new()));
            }
            let expired = db.prepare_cached(EXPIRE)?.execute(params![now, 4 * WRITES_A_SWEEP])?;
            let mut due = db.prepare_cached(TAKE_DUE)?;
            Ok((expired, due.query_map(params![now, TIDIED_A_SWEEP], |row| row.get(0))?.flatten().collect()))
        });
        let (expired, owners) = swept.unwrap_or_default();
        if expired > 0 || self.is_unwiped.load(Ordering::Relaxed) {
            self.wipe_soon();
        }
        owners
    }

    /// Emptying the log waits for the disk, so this does it at most once a second.
    fn wipe_soon(&self) {
        let now = seconds_from_now(Duration::ZERO);
        let is_wiped =
            self.wiped_at.swap(now, Ordering::Relaxed) != now && self.wipe(Deadline::after(Duration::ZERO)).is_ok();
        self.is_unwiped.store(!is_wiped, Ordering::Relaxed);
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

    fn owners(&self, start: &str, limit: usize, timeout: Duration) -> Result<Vec<String>> {
        self.run(Deadline::after(timeout), |db| {
            db.prepare_cached(
                "SELECT owner FROM records WHERE typeof(owner) = 'text' AND instr(owner, ?1) = 1 LIMIT ?2",
            )?
            .query_map((start, limit as i64), |row| row.get(0))?
            .collect()
        })
    }

    fn queued(&self, queue: &str, timeout: Duration) -> Result<Vec<String>> {
        self.run(Deadline::after(timeout), |db| {
            db.prepare_cached("SELECT owner FROM records WHERE queue = ?1 AND typeof(owner) = 'text'")?
                .query_map([queue], |row| row.get(0))?
                .collect()
        })
    }
}

impl Drop for Sqlite {
    /// Lets the last connection fold the log into the file. Nothing is lost if it cannot.
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        drop(self.claim.take());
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

/// The Unix time, by this machine's clock, at which `time` will have passed.
fn seconds_from_now(time: Duration) -> i64 {
    let end = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_add(time);
    i64::try_from(end.as_secs()).unwrap_or(i64::MAX)
}
