//! Reloads packs when their files change.

use std::path::PathBuf;
use std::time::SystemTime;

use beiwang::Memory;

use crate::failure::{Exit, Failure, Result};
use crate::terminal;

/// When each pack was last saved, and its size, if it can be read.
pub struct Watch(Vec<Option<(SystemTime, u64)>>);

impl Watch {
    pub fn new(packs: &[PathBuf]) -> Result<Self> {
        if packs.is_empty() {
            return Err(Failure::new(Exit::Usage, "--watch has no pack to watch; name one with --pack"));
        }
        Ok(Self(versions(packs)))
    }

    pub fn reload_if_saved(&mut self, memory: &Memory) {
        let saved = versions(&memory.settings().packs);
        if saved == self.0 {
            return;
        }
        self.0 = saved;
        match memory.reload() {
            Ok(()) => terminal::note("reloaded the packs"),
            Err(error) => terminal::warning(&format!("{error}; the old packs stay in use")),
        }
    }
}

fn versions(packs: &[PathBuf]) -> Vec<Option<(SystemTime, u64)>> {
    packs.iter().map(|path| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()).collect()
}
