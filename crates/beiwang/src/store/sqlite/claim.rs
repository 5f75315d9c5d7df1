//! Tells every other opener of the file that it is in use, in a way that nobody else can undo.
//!
//! SQLite says so with POSIX locks, which a process loses when any code in it closes the file: Python's `sqlite3`, or a
//! backup. Whoever closes next then takes itself for the last, and deletes the log that we go on writing to. Linux has
//! locks that belong to one open file instead, and SQLite's own conflict with them.

use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;

/// The bytes that a reader locks in the database, and the byte that says in the log's index that it is alive.
const SHARED: (libc::off_t, libc::off_t) = (0x4000_0002, 510);
const ALIVE: (libc::off_t, libc::off_t) = (128, 1);

/// A device and an inode.
type Identity = (u64, u64);

/// The stores of one file share its locks, since closing these would drop the POSIX locks of the others.
static HELD: Mutex<Vec<(Identity, usize, [File; 2])>> = Mutex::new(Vec::new());

pub(super) struct Claim(Identity);

impl Claim {
    /// A connection to the file must be open.
    pub fn on(path: &Path) -> io::Result<Self> {
        // SQLite keeps the log beside the file that a link leads to.
        let path = path.canonicalize()?;
        let identity = path.metadata().map(|file| (file.dev(), file.ino()))?;
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, stores, _)) = held.iter_mut().find(|(other, ..)| *other == identity) {
            *stores += 1;
            return Ok(Self(identity));
        }
        let mut index = path.clone().into_os_string();
        index.push("-shm");
        held.push((identity, 1, [locked(&path, SHARED)?, locked(index.as_ref(), ALIVE)?]));
        Ok(Self(identity))
    }
}

impl Drop for Claim {
    /// It closes and never unlocks, so that a forked child leaves its parent's claim standing.
    fn drop(&mut self) {
        HELD.lock().unwrap_or_else(PoisonError::into_inner).retain_mut(|(identity, stores, _)| {
            *stores -= usize::from(*identity == self.0);
            *stores > 0
        });
    }
}

fn locked(path: &Path, (l_start, l_len): (libc::off_t, libc::off_t)) -> io::Result<File> {
    let file = File::open(path)?;
    let lock = libc::flock { l_type: libc::F_RDLCK as _, l_whence: libc::SEEK_SET as _, l_start, l_len, l_pid: 0 };
    fcntl(&file, FcntlArg::F_OFD_SETLK(&lock))?;
    Ok(file)
}
