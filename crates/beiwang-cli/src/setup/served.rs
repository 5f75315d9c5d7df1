//! The engine of a server, whose memory outlives it unless the operator says otherwise.

use std::fs::{self, DirBuilder};
use std::path::{self, Path};

use beiwang::{Memory, Options, StoreUrl};
use beiwang_server::Engine;
use etcetera::BaseStrategy;

use super::Setup;
use crate::failure::{Exit, Failure, Result};

impl Setup {
    /// Also says where the store is, with no password.
    pub fn served_engine(&self) -> Result<(Engine, String)> {
        let mut settings = self.settings()?;
        if self.store.is_none() && !self.config.as_deref().is_some_and(names_a_store) {
            settings.store = default_store()?;
        }
        let url = serde_json::to_value(&settings.store).expect("a store's URL is a string");
        let shown = match url.as_str().and_then(|url| url.strip_prefix("sqlite:")).map(path::absolute) {
            Some(Ok(path)) => format!("sqlite:{}", path.display()),
            _ if settings.store == StoreUrl::default() => "memory, which ends with this process".into(),
            _ => format!("{:?}", settings.store),
        };
        let mut options = Options::default();
        options.now = self.now;
        Ok((Engine::new(Memory::new(settings)?, self.namespace.clone(), options), shown))
    }
}

/// The settings do not tell `store = "memory"` from no store at all.
fn names_a_store(config: &Path) -> bool {
    let table = fs::read_to_string(config).ok().and_then(|text| text.parse::<toml::Table>().ok());
    table.is_some_and(|table| table.contains_key("store"))
}

fn default_store() -> Result<StoreUrl> {
    let fail = |cause: String| Failure::new(Exit::System, format_args!("{cause}; name a store with --store"));
    let home = etcetera::choose_base_strategy().map_err(|cause| fail(cause.to_string()))?;
    let (directory, mut builder) = (home.data_dir().join("beiwang"), DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&directory)
        .map_err(|cause| fail(format!("cannot make {}: {cause}", directory.display())))?;
    let file = directory.join("memory.db");
    let file = file.to_str().ok_or_else(|| fail("the path of the data directory is not UTF-8".into()))?;
    Ok(format!("sqlite:{file}").into())
}
