//! What the operator decides, apart from the engine's settings.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

use reqwest::Url;
use subtle::ConstantTimeEq;

#[derive(Debug)]
pub struct Config {
    pub upstream: Option<Upstream>,
    /// The provider's key, where the server holds it.
    pub upstream_key: Option<Secret>,
    pub token: Option<Secret>,
    /// The user of a request that names none.
    pub user: Option<String>,
    pub web: Web,
    pub limits: Limits,
}

/// Who may call, beyond programs on this machine and the server's own page.
#[derive(Clone, Debug)]
pub struct Web {
    pub hosts: Vec<String>,
    pub origins: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub body_bytes: usize,
    pub requests: usize,
    /// For how long the provider may say nothing.
    pub silence: Duration,
    /// For how long requests may go on after the signal to stop.
    pub drain: Duration,
}

/// A token or a key. It is fit for a header, and is never shown.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub(crate) fn is(&self, given: &[u8]) -> bool {
        self.0.as_bytes().ct_eq(given).into()
    }

    pub(crate) fn reveal(&self) -> &str {
        &self.0
    }
}

impl FromStr for Secret {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.bytes().all(|byte| byte.is_ascii_graphic()) {
            true => Ok(Self(text.to_owned())),
            false => Err("it may hold only ASCII letters, digits and marks, with no space"),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("…")
    }
}

/// The provider's base URL. It is shown without its query and its login, which may hold a key.
#[derive(Clone)]
pub struct Upstream(pub(crate) Url);

impl FromStr for Upstream {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or("give the provider's base URL, such as https://api.deepseek.com/v1")
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.0.origin().ascii_serialization(), self.0.path().trim_end_matches('/'))
    }
}

impl fmt::Debug for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Whether a URL's host can only be this machine.
pub(crate) fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.to_canonical().is_loopback())
}
