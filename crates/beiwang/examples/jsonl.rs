//! Reads JSON lines and writes one for each: an analysis for `{"text", "now"}`, and a turn for
//! `{"session", "user", "role", "content", "at"}`.
//!
//! ```text
//! cargo run -p beiwang --example jsonl -- [SETTINGS.toml] < examples/tutoring.jsonl
//! ```

use std::error::Error;
use std::{env, io};

use beiwang::{Address, Memory, Options, Role, Settings};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let settings = env::args_os().nth(1).map(Settings::from_file).transpose()?;
    let memory = Memory::new(settings.unwrap_or_default())?;
    for line in io::stdin().lines() {
        let row: Value = serde_json::from_str(&line?)?;
        let field = |name: &str| row[name].as_str();
        let mut options = Options::default();
        options.now = field("now").or(field("at")).map(str::parse).transpose()?;
        if let Some(text) = field("text") {
            println!("{}", json!(memory.analyze(text, &options)?));
            continue;
        }
        let session = Address::new().session(field("session").ok_or("a line has no session")?);
        let address = field("user").map_or(session, |user| session.user(user));
        options.role = if field("role") == Some("assistant") { Role::Assistant } else { Role::User };
        let content = field("content").ok_or("a line has no content")?;
        println!("{}", json!(memory.observe(address, content, &options)?));
    }
    Ok(())
}
