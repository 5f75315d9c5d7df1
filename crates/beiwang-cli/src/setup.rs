//! The options that every subcommand takes, and the settings that they make.

use std::path::PathBuf;

use beiwang::{Analyzer, Settings, Time};

use crate::failure::Result;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Settings", next_display_order = 100)]
pub struct Setup {
    /// Read settings from a TOML file; the other options outrank it
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Load a pack of your own as well (repeatable)
    #[arg(long, global = true, value_name = "FILE")]
    pack: Vec<PathBuf>,
    /// The time of messages that carry none, such as 2026-12-25T10:00 [default: the clock]
    #[arg(long, global = true, value_name = "TIME")]
    now: Option<Time>,
    /// The IANA zone of times that have no offset [default: Asia/Shanghai]
    #[arg(long, global = true, value_name = "ZONE")]
    timezone: Option<String>,
    /// Where memories are kept: memory, sqlite:FILE or redis://HOST [default: memory]
    #[arg(long, global = true, value_name = "STORE")]
    store: Option<String>,
}

impl Setup {
    /// Reads the settings afresh on each call.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.packs.extend_from_slice(&self.pack);
        settings.timezone = self.timezone.clone().unwrap_or(settings.timezone);
        Ok(settings)
    }

    pub fn analyzer(&self) -> Result<Analyzer> {
        Ok(Analyzer::new(&self.settings()?)?)
    }

    pub fn now(&self) -> Time {
        self.now.unwrap_or_else(Time::now)
    }
}
