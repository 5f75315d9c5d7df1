//! `beiwang serve` and `beiwang mcp`.

use std::env::{self, VarError};
use std::fmt::Display;
use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::time::Duration;

use beiwang::api::relay;
use beiwang_server::{Config, Limits, Secret, Upstream, Web};
use clap::value_parser;

use crate::failure::{Exit, Failure, Result};
use crate::setup::Setup;

const TOKEN: &str = "BEIWANG_TOKEN";
const UPSTREAM_KEY: &str = "BEIWANG_UPSTREAM_KEY";

const SERVE_HELP: &str = "\
Environment:
  BEIWANG_TOKEN         what clients must send; required on any address but loopback
  BEIWANG_UPSTREAM_KEY  the provider's key, if the server is to hold it

With no store named, memories are kept in a SQLite file in your data directory.

Examples:
  beiwang serve --upstream https://api.deepseek.com/v1 --user me
  BEIWANG_TOKEN=… beiwang serve --listen 0.0.0.0:8420 --store redis://localhost";

/// Give any chat application a memory: a proxy, every call over HTTP, MCP and a page
#[derive(Debug, clap::Args)]
#[command(after_help = SERVE_HELP)]
pub struct Serve {
    /// Where to listen; port 0 takes a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8420")]
    listen: String,
    /// The provider's base URL, which takes the place of /v1
    #[arg(long, value_name = "URL")]
    upstream: Option<String>,
    /// The user of proxy and MCP requests that name none
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Answer to this host name too (repeatable)
    #[arg(long, value_name = "NAME", value_parser = host)]
    allow_host: Vec<String>,
    /// Let pages from this origin call the server, such as http://localhost:3000 (repeatable)
    #[arg(long, value_name = "ORIGIN", value_parser = origin)]
    allow_origin: Vec<String>,
    /// The largest request
    #[arg(long, value_name = "MIB", default_value_t = 32, value_parser = value_parser!(u16).range(1..=1024))]
    max_body: u16,
    /// The most requests under way, streams included
    #[arg(long, value_name = "COUNT", default_value_t = 1024, value_parser = value_parser!(u16).range(1..))]
    max_requests: u16,
    /// For how long the provider may say nothing
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// For how long requests may go on after SIGTERM or Ctrl-C
    #[arg(long, value_name = "SECONDS", default_value_t = 8)]
    drain: u32,
}

/// Give an MCP client one user's memory, on standard input and output
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With no store named, it shares the SQLite file of `beiwang serve`.\n\nExamples:\n  beiwang mcp --user me"
)]
pub struct Mcp {
    /// Whose memory it is
    #[arg(long, value_name = "NAME")]
    user: String,
}

impl Serve {
    pub fn run(self, setup: &Setup) -> Result<()> {
        check_user(setup, self.user.as_deref())?;
        // clap would quote it in an error, and it may hold a key.
        let upstream = self.upstream.as_deref().map(str::parse::<Upstream>).transpose().map_err(usage("--upstream"))?;
        let (token, upstream_key) = (secret(TOKEN)?, secret(UPSTREAM_KEY)?);
        let addresses = addresses(&self.listen, token.is_some())?;
        let listener =
            TcpListener::bind(&addresses[..]).map_err(system(format!("cannot listen on {}", self.listen)))?;
        let (engine, store) = setup.served_engine()?;
        let banner = [
            format!("beiwang is serving on http://{}", listener.local_addr()?),
            format!("  store     {store}"),
            format!("  upstream  {}", upstream.as_ref().map_or("none, so /v1 is off".into(), ToString::to_string)),
            format!("  token     {}", if token.is_some() { "required" } else { "none" }),
        ];
        let limits = Limits {
            body_bytes: usize::from(self.max_body) << 20,
            requests: self.max_requests.into(),
            silence: Duration::from_secs(self.timeout.into()),
            drain: Duration::from_secs(self.drain.into()),
        };
        let web = Web { hosts: self.allow_host, origins: self.allow_origin };
        let config = Config { upstream, upstream_key, token, user: self.user, web, limits };
        beiwang_server::serve(engine, listener, config, || say(&banner.join("\n"))).map_err(system("cannot serve"))
    }
}

impl Mcp {
    pub fn run(self, setup: &Setup) -> Result<()> {
        check_user(setup, Some(&self.user))?;
        let (engine, store) = setup.served_engine()?;
        say(&format!("beiwang is serving MCP on standard input\n  store     {store}"));
        beiwang_server::mcp(engine, self.user).map_err(system("cannot serve"))
    }
}

fn say(lines: &str) {
    // A server goes on without its standard error.
    _ = io::stderr().write_all(format!("{lines}\n").as_bytes());
}

fn usage<E: Display>(place: &str) -> impl Fn(E) -> Failure {
    move |cause| Failure::new(Exit::Usage, cause).at(place)
}

fn system(what: impl Display) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::new(Exit::System, cause).at(&what)
}

fn check_user(setup: &Setup, user: Option<&str>) -> Result<()> {
    relay::check(setup.address(user, None)).map_err(|cause| Failure::new(Exit::Usage, cause))
}

/// A line break from a file of secrets is no part of it, and an empty one counts as unset.
fn secret(name: &str) -> Result<Option<Secret>> {
    match env::var(name).as_deref().map(str::trim) {
        Ok("") | Err(VarError::NotPresent) => Ok(None),
        Ok(text) => text.parse().map(Some).map_err(usage(name)),
        Err(VarError::NotUnicode(_)) => Err(usage(name)("it is not text")),
    }
}

fn addresses(listen: &str, has_token: bool) -> Result<Vec<SocketAddr>> {
    let found = listen.to_socket_addrs().map_err(|cause| format!("{cause}: write HOST:PORT, as in 127.0.0.1:8420"));
    let addresses: Vec<SocketAddr> = found.map_err(usage("--listen"))?.collect();
    if !has_token && addresses.iter().any(|address| !address.ip().to_canonical().is_loopback()) {
        return Err(usage("--listen")(format!("other machines can reach {listen}, so set a token in {TOKEN}")));
    }
    Ok(addresses)
}

fn host(name: &str) -> Result<String, &'static str> {
    let is_bare = name.ends_with(']') || !name.contains([':', '/', '*']);
    is_bare.then(|| name.to_owned()).ok_or("give a name with no scheme, port or wildcard, such as memory.example.com")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let (scheme, site) = text.split_once("://").unwrap_or_default();
    let site = site.trim_end_matches('/');
    let is_bare = !scheme.is_empty() && !site.contains(['/', '*']);
    is_bare
        .then(|| format!("{scheme}://{site}"))
        .ok_or("give a scheme, a host and any port, such as http://localhost:3000")
}
