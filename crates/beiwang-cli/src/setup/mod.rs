//! The options that every subcommand takes, and the settings that they make.

#[cfg(feature = "server")]
mod served;

use std::path::{Path, PathBuf};

use beiwang::{Address, Analyzer, Memory, Options, Settings, StoreUrl, Time};

use crate::failure::{Exit, Failure, Result};
use crate::terminal;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Settings", next_display_order = 100)]
pub struct Setup {
    /// Read settings from a TOML file; the other options outrank it
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Load a pack of your own as well (repeatable)
    #[arg(long, global = true, value_name = "FILE")]
    pack: Vec<PathBuf>,
    /// The time of messages that carry none, such as 2026-12-25T10:00 [default: the clock]
    #[arg(long, global = true, value_name = "TIME")]
    now: Option<Time>,
    /// The IANA zone of times that have no offset [default: Asia/Shanghai]
    #[arg(long, global = true, value_name = "ZONE")]
    timezone: Option<String>,
    /// Where memories are kept: memory, sqlite:FILE or redis://HOST [default: memory, but a file for serve and mcp]
    #[arg(long, global = true, value_name = "STORE")]
    store: Option<StoreUrl>,
    /// The part of the store that belongs to one application or tenant
    #[arg(long, global = true, value_name = "NAME", default_value = "", hide_default_value = true)]
    namespace: String,
}

impl Setup {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.config.as_deref().map_or_else(|| Ok(Settings::default()), Settings::from_file)?;
        settings.packs.extend_from_slice(&self.pack);
        settings.timezone = self.timezone.clone().unwrap_or(settings.timezone);
        settings.store = self.store.clone().unwrap_or(settings.store);
        Ok(settings)
    }

    /// The settings without the file's store, so that trying out an application's settings cannot change its users.
    pub fn scratch_settings(&self) -> Result<Settings> {
        let mut settings = self.settings()?;
        if self.store.is_none() && settings.store != StoreUrl::default() {
            terminal::note("the store in the settings is left alone; to use it, name it with --store");
            settings.store = StoreUrl::default();
        }
        Ok(settings)
    }

    pub fn analyzer(&self) -> Result<Analyzer> {
        Ok(Analyzer::new(&self.settings()?)?)
    }

    /// A memory over a store that outlives the command. A file that is missing is a slip, and is not made.
    pub fn stored_memory(&self) -> Result<Memory> {
        let store = serde_json::to_value(self.settings()?.store).expect("a store's URL is a string");
        match store.as_str().and_then(|url| url.strip_prefix("sqlite:")) {
            Some(path) if !path.is_empty() && !Path::new(path).exists() => {
                Err(Failure::new(Exit::Usage, format_args!("there is no store at {path}")))
            }
            _ => self.stored_or_new_memory(),
        }
    }

    pub fn stored_or_new_memory(&self) -> Result<Memory> {
        let settings = self.settings()?;
        if settings.store == StoreUrl::default() {
            return Err(Failure::new(
                Exit::Usage,
                "name a store, as in --store sqlite:memory.db, or a --config that has one",
            ));
        }
        Ok(Memory::new(settings)?)
    }

    pub fn address<'a>(&'a self, user: Option<&'a str>, session: Option<&'a str>) -> Address<'a> {
        let address = Address::new().namespace(&self.namespace);
        let address = user.map_or(address, |user| address.user(user));
        session.map_or(address, |session| address.session(session))
    }

    pub fn now(&self) -> Time {
        self.now.unwrap_or_else(Time::now)
    }

    pub fn options(&self) -> Options {
        Options::at(self.now())
    }
}
