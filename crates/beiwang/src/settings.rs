//! Every setting, as one struct.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How an engine behaves. Start from [`Settings::default`] and change fields.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The IANA zone in which 明天 is read, unless the time given has its own offset.
    pub timezone: String,
    /// The bundled domain packs to load, by name; all of them when unset.
    pub domains: Option<Vec<String>>,
    /// Pack files to load after the bundled ones.
    pub packs: Vec<PathBuf>,
    /// Which personal identifiers are dropped.
    pub privacy: crate::Privacy,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timezone: "Asia/Shanghai".to_owned(),
            domains: None,
            packs: Vec::new(),
            privacy: crate::Privacy::default(),
        }
    }
}
