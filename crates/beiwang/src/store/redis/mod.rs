//! Records in Redis or Valkey, on one server or a cluster.

mod connection;
mod due;
mod failure;
mod url;

use std::process;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, SystemTime};

use redis::{Cmd, FromRedisValue, RedisError, RedisResult, cmd};
use uuid::Uuid;

use self::connection::{Link, Servers};
use self::failure::unavailable;
use super::durable::{Backend, Deadline, Fetched, Pool, Record, Swap, corrupt, written};
use crate::{ErrorKind, Result};

/// Leaves a receipt, so that a write sent again after its reply was lost is made only once.
const SWAP: &str = include_str!("swap.lua");
const RESTAMP: &str = include_str!("restamp.lua");
/// Writers judge each other's receipts by their own clocks.
const CLOCK_SKEW: Duration = Duration::from_secs(30);
const ATTEMPTS: usize = 3;
/// A queue entry this old, whose write was never made, is from a writer that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

thread_local! {
    // With the process id it names a writer. A writer has one write under way, so it needs one receipt.
    static THREAD: u64 = Uuid::new_v4().as_u64_pair().1;
}

pub(crate) struct Redis {
    servers: Servers,
    idle: Pool<Link>,
    receipt_lifetime: Duration,
    /// In Unix seconds.
    swept_at: AtomicU64,
}

impl Redis {
    /// Connects to nothing yet: an application may start, and fork, before its server is up.
    pub fn open(url: &str, timeout: Duration) -> Result<Self> {
        let receipt_lifetime = 2 * timeout + CLOCK_SKEW;
        Ok(Self {
            servers: url::servers(url, timeout)?,
            idle: Pool::new(),
            receipt_lifetime,
            swept_at: AtomicU64::new(0),
        })
    }

    /// Sends a command that is safe to repeat. A connection that failed is never used again, since
    /// a late reply may be on its way.
    fn query<T: FromRedisValue>(&self, command: &Cmd, deadline: Deadline) -> RedisResult<T> {
        connection::limit_to(deadline);
        let mut pooled = self.idle.take(|_| true);
        let mut attempts = 1;
        loop {
            let mut link = pooled.take().map_or_else(|| self.servers.connect(), Ok)?;
            match command.query(link.as_mut()) {
                Ok(reply) => {
                    self.idle.put(link);
                    return Ok(reply);
                }
                Err(cause) if attempts < ATTEMPTS && may_pass(&cause) && deadline.left().is_some() => attempts += 1,
                Err(cause) => return Err(cause),
            }
        }
    }

    fn run<T: FromRedisValue>(&self, command: &Cmd, deadline: Deadline) -> Result<T> {
        self.query(command, deadline).map_err(|cause| unavailable(&cause))
    }

    fn fields(&self, id: &str, names: &[impl AsRef<str>], deadline: Deadline) -> Result<Vec<Option<Vec<u8>>>> {
        let mut get = cmd("HMGET");
        get.arg(record_key(id));
        names.iter().for_each(|name| _ = get.arg(name.as_ref()));
        self.query(&get, deadline).map_err(|cause| match cause.code() {
            Some("WRONGTYPE") => corrupt(id, "it is not a hash"),
            _ => unavailable(&cause),
        })
    }

    fn write(&self, swap: &Swap<'_>, deadline: Deadline) -> Result<bool> {
        let mut eval = cmd("EVAL");
        eval.arg(SWAP).arg(1).arg(record_key(swap.id));
        eval.arg(swap.expected.unwrap_or_default()).arg(swap.stamp).arg(swap.owner);
        eval.arg(swap.parts.map_or("", |parts| &parts.head));
        eval.arg(swap.lifetime.map(|lifetime| lifetime.as_millis().max(1).to_string()).unwrap_or_default());
        eval.arg(THREAD.with(|thread| format!("{thread:x}-{}", process::id())));
        eval.arg(since_epoch().as_secs()).arg((since_epoch() + self.receipt_lifetime).as_secs());
        if let Some(parts) = swap.parts {
            eval.arg(u8::from(parts.replaces_all)).arg(parts.deleted.len()).arg(&parts.deleted);
            parts.written.iter().for_each(|(name, bytes)| _ = eval.arg(name).arg(bytes.as_slice()));
        }
        self.run(&eval, deadline)
    }
}

impl Backend for Redis {
    fn load(&self, id: &str, deadline: Deadline) -> Result<Option<Record>> {
        const NAMES: [&str; 3] = ["stamp", "owner", "state"];
        let fields = self.fields(id, &NAMES, deadline)?;
        if fields.iter().all(Option::is_none) {
            return Ok(None);
        }
        let field = |at: usize| {
            let text = fields.get(at).and_then(|bytes| str::from_utf8(bytes.as_ref()?).ok());
            text.map(str::to_owned).ok_or_else(|| corrupt(id, &format!("its {} is missing or is not text", NAMES[at])))
        };
        Ok(Some(Record { stamp: field(0)?, owner: field(1)?, state: field(2)? }))
    }

    fn fetch(&self, id: &str, names: &[String], deadline: Deadline) -> Result<Fetched> {
        let names: Vec<&str> = names.iter().map(String::as_str).chain(["stamp"]).collect();
        let mut cells = self.fields(id, &names, deadline)?;
        Ok(Fetched { stamp: cells.pop().flatten().and_then(|bytes| String::from_utf8(bytes).ok()), cells })
    }

    fn delete(&self, id: &str, deadline: Deadline) -> Result<()> {
        self.run(cmd("DEL").arg(record_key(id)), deadline)
    }

    // In a cluster the queue is on another node than the record, so one script cannot write both.
    // Each write therefore has its own entry, added before it and removed once it is superseded:
    // a crash can leave an entry too many, but never one too few.
    fn swap(&self, swap: &Swap<'_>, deadline: Deadline) -> Result<bool> {
        let [was_queued, is_queued] = swap.queued;
        let entry = |stamp: &str| format!("{}:{stamp}", swap.id);
        if is_queued {
            let mut add = cmd("ZADD");
            add.arg(queue_key(swap.queue)).arg(since_epoch().as_secs()).arg(entry(swap.stamp));
            self.run::<()>(&add, deadline)?;
        }
        self.list_as_due(swap, deadline);
        let is_written = self.write(swap, deadline)?;
        let needless = if is_written {
            swap.expected.filter(|_| was_queued).map(written)
        } else {
            is_queued.then_some(swap.stamp)
        };
        if is_written {
            self.unlist_if_done(swap, deadline);
        }
        if let Some(stamp) = needless {
            // The outcome stands even if this fails; `queued` clears up later.
            let _ = self.query::<()>(cmd("ZREM").arg(queue_key(swap.queue)).arg(entry(stamp)), deadline);
        }
        Ok(is_written)
    }

    fn restamp(&self, id: &str, from: &str, to: &str, deadline: Deadline) -> Result<bool> {
        self.run(cmd("EVAL").arg(RESTAMP).arg(1).arg(record_key(id)).arg(from).arg(to), deadline)
    }

    fn sweep(&self, deadline: Deadline) -> Vec<String> {
        self.take_due(deadline).unwrap_or_default()
    }

    // Keys are digests, so each record must be asked. It gives what it has found when `timeout` is up.
    fn owners(&self, start: &str, limit: usize, timeout: Duration) -> Result<Vec<String>> {
        // The client cannot scan a cluster.
        if matches!(self.servers, Servers::Cluster(_)) {
            return Ok(Vec::new());
        }
        let (mut owners, mut cursor, end) = (Vec::new(), 0, Deadline::after(timeout));
        loop {
            let mut scan = cmd("SCAN");
            scan.arg(cursor).arg("MATCH").arg(record_key("*")).arg("COUNT").arg(1000).arg("TYPE").arg("hash");
            let (next, keys): (u64, Vec<Vec<u8>>) = self.run(&scan, Deadline::after(timeout))?;
            for key in keys.iter().take_while(|_| end.left().is_some()) {
                let owner: Option<Vec<u8>> = self.run(cmd("HGET").arg(key).arg("owner"), Deadline::after(timeout))?;
                owners.extend(owner.and_then(|it| String::from_utf8(it).ok()).filter(|it| it.starts_with(start)));
            }
            cursor = next;
            if cursor == 0 || owners.len() >= limit || end.left().is_none() {
                break;
            }
        }
        owners.truncate(limit);
        Ok(owners)
    }

    fn queued(&self, queue: &str, timeout: Duration) -> Result<Vec<String>> {
        let queue = queue_key(queue);
        let entries: Vec<(String, f64)> =
            self.run(cmd("ZRANGE").arg(&queue).arg(0).arg(-1).arg("WITHSCORES"), Deadline::after(timeout))?;
        let abandoned = since_epoch().saturating_sub(ABANDONED_AFTER).as_secs_f64();
        let mut owners = Vec::new();
        for (entry, added) in entries {
            let Some((id, stamp)) = entry.split_once(':') else { continue };
            let deadline = Deadline::after(timeout);
            let text = |bytes: Option<Vec<u8>>| String::from_utf8(bytes?).ok();
            let (current, owner) = match self.fields(id, &["stamp", "owner"], deadline).map(<[_; 2]>::try_from) {
                Ok(Ok([current, owner])) => (text(current), text(owner)),
                Err(cause) if cause.kind() != ErrorKind::CorruptState => return Err(cause),
                _ => continue,
            };
            if current.as_deref().map(written) != Some(stamp) && added < abandoned {
                self.run::<()>(cmd("ZREM").arg(&queue).arg(&entry), deadline)?;
            }
            owners.extend(owner);
        }
        Ok(owners)
    }
}

fn record_key(id: &str) -> String {
    format!("beiwang:record:{id}")
}

fn queue_key(queue: &str) -> String {
    format!("beiwang:review:{queue}")
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Whether a new connection may fare better: after a restart, an idle time-out or a failover.
fn may_pass(cause: &RedisError) -> bool {
    cause.is_io_error() || cause.is_unrecoverable_error() || cause.code() == Some("READONLY")
}
