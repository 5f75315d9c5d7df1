//! The one error type.

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Its message names the cause and never holds a user's words.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`] that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is malformed.
    InvalidInput,
    /// A setting is unknown or out of range.
    InvalidSettings,
    /// A pack cannot be read or does not compile.
    InvalidPack,
    /// An input is past a stated limit.
    TooLarge,
    /// The current turn does not fit the context limit, whatever is trimmed.
    ContextOverflow,
    /// The memorandum was lost in the middle of a tool round with signed thinking. Restart the turn.
    TurnLost,
    /// The store did not answer in time, or refused.
    StoreUnavailable,
    /// A stored record is damaged, or from a newer release. It was left as it is.
    CorruptState,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// The offset and the cause of a fault in TOML. The line is never quoted, since it may hold a store's password.
pub(crate) fn toml_fault(text: &str, error: &toml::de::Error) -> (usize, String) {
    let at = error.span().map_or(0, |span| span.start);
    // A Chinese keyboard or a web page gives quotes, commas and spaces that only look like TOML's.
    let stray = text.get(at..).and_then(|rest| rest.chars().next()).filter(|c| !c.is_ascii() && !c.is_alphanumeric());
    let hint = stray.map(|c| format!("; \"{c}\" is U+{:04X}, and TOML's marks and spaces are ASCII", u32::from(c)));
    (at, format!("{}{}", error.message(), hint.unwrap_or_default()))
}
