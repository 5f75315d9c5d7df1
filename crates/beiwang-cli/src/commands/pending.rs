//! `beiwang pending`: the facts that wait for a person's approval.

use std::io;

use crate::failure::{Exit, Failure, Result};
use crate::json::JsonLines;
use crate::review::Layer;
use crate::setup::Setup;
use crate::terminal::{DIM, PLAIN, Screen, colour, count};

const EXAMPLES: &str = "\
Examples:
  beiwang pending list --store sqlite:memory.db
  beiwang pending approve p3f2a9c41d07e --user u42 --store sqlite:memory.db";

/// List, approve or reject the facts that wait for review, such as a diagnosis
#[derive(Debug, clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Pending {
    /// List what waits
    List {
        /// Only this user's
        #[arg(long, value_name = "ID")]
        user: Option<String>,
        /// Write one line of JSON for each fact
        #[arg(long)]
        jsonl: bool,
    },
    /// Let a fact into memory
    Approve(Waiting),
    /// Delete a fact
    Reject(Waiting),
}

/// The id says what the fact is, so two users may have the same one.
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("owner").required(true).multiple(true))]
pub struct Waiting {
    /// The id that `pending list` shows
    id: String,
    /// The user that it is about
    #[arg(long, value_name = "ID", group = "owner")]
    user: Option<String>,
    /// The session that it was said in, if that had no user
    #[arg(long, value_name = "ID", group = "owner")]
    session: Option<String>,
}

impl Pending {
    pub fn run(self, setup: &Setup) -> Result<()> {
        let (memory, options) = (setup.stored_memory()?, setup.options());
        let (waiting, approves) = match self {
            Self::Approve(waiting) => (waiting, true),
            Self::Reject(waiting) => (waiting, false),
            Self::List { user, jsonl } => {
                let facts = memory.pending(setup.address(user.as_deref(), None), &options)?;
                return Ok(if jsonl { JsonLines::all(&facts) } else { list(&facts) }?);
            }
        };
        let (address, id) = (setup.address(waiting.user.as_deref(), waiting.session.as_deref()), &waiting.id);
        let was_waiting =
            if approves { memory.approve(address, id, &options) } else { memory.reject(address, id, &options) };
        if !was_waiting? {
            return Err(Failure::new(Exit::Negative, "no fact with that id waits there; see `beiwang pending list`"));
        }
        Ok(Screen::print([format!("{} {id}", if approves { "Approved" } else { "Rejected" })])?)
    }
}

fn list(facts: &[beiwang::Pending]) -> io::Result<()> {
    let mut screen = Screen::new();
    for fact in facts {
        let owner =
            fact.user().map_or_else(|| format!("  session {}", fact.session()), |user| format!("  user {user}"));
        screen.hang(&[(DIM, fact.id()), (PLAIN, "  ")], &[(colour(Layer::Fact), fact.text()), (DIM, &owner)])?;
    }
    screen.line(&[(PLAIN, &format!("{} waiting for review", count(facts.len(), "fact")))])?;
    screen.flush()
}
