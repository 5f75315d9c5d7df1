//! `beiwang user`: what a store holds of one person.

use std::io;
use std::path::PathBuf;

use beiwang::api::SEARCH_LIMIT;
use beiwang::{Address, Fact, Found, Kept, Memory, Note, Options, Origin, Target};
use serde::Serialize;
use serde_json::Value;

use crate::failure::{Exit, Failure, Result};
use crate::input::{Charset, display_name};
use crate::json::JsonLines;
use crate::review::{Layer, name};
use crate::setup::Setup;
use crate::terminal::{BOLD, DIM, PLAIN, Screen, colour, count};

const EXAMPLES: &str = "\
Examples:
  beiwang user show u42 --store sqlite:memory.db
  beiwang user search u42 钥匙放在哪 --store sqlite:memory.db
  beiwang user export u42 --config beiwang.toml > u42.json
  beiwang user restore u42 u42.json --store redis://localhost
  beiwang user forget u42 --matching 预算 --store sqlite:memory.db";

/// Show, search, add to, export, restore or forget a stored user
#[derive(Debug, clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum User {
    /// List the user's profile, lasting instructions, open sessions and facts that wait for review
    Show { user: String },
    /// Find the facts and the notes that bear on a question, best first
    Search {
        user: String,
        question: String,
        /// The most to list
        #[arg(long, value_name = "N", default_value_t = SEARCH_LIMIT)]
        limit: usize,
        #[command(flatten)]
        form: Form,
    },
    /// List the user's own sentences, oldest first
    Notes {
        user: String,
        #[command(flatten)]
        form: Form,
    },
    /// List the values that a fact has had, oldest first
    History {
        user: String,
        /// The fact's id, which `user show` lists
        id: String,
        #[command(flatten)]
        form: Form,
    },
    /// Keep a sentence, as if the user had asked for it to be remembered
    Remember { user: String, text: String },
    /// Set or lift an instruction for all of the user's sessions
    Instruct { user: String, text: String },
    /// Print all that is stored of the user, as JSON
    Export { user: String },
    /// Replace all that is stored of the user with an export
    Restore {
        user: String,
        /// What `user export` printed; standard input when there is none
        #[arg(default_value = "-", hide_default_value = true)]
        file: PathBuf,
        #[command(flatten)]
        charset: Charset,
    },
    /// Erase the user's profile, notes, sessions and facts that wait for review
    Forget {
        user: String,
        /// Erase only what these words name, such as 预算
        #[arg(long, value_name = "TEXT", group = "part")]
        matching: Option<String>,
        /// Erase only the item with this id, which `user show`, `user notes` or `user search` lists
        #[arg(long, value_name = "ID", group = "part")]
        id: Option<String>,
    },
}

#[derive(Debug, clap::Args)]
pub struct Form {
    /// Write one line of JSON for each
    #[arg(long)]
    jsonl: bool,
}

impl Form {
    fn list<T: Serialize>(&self, items: &[T], none: &str, line: fn(&mut Screen, &T) -> io::Result<()>) -> Result<()> {
        if items.is_empty() {
            return Err(Failure::new(Exit::Negative, none));
        }
        if self.jsonl {
            return Ok(JsonLines::all(items)?);
        }
        let mut screen = Screen::new();
        items.iter().try_for_each(|item| line(&mut screen, item))?;
        Ok(screen.flush()?)
    }
}

impl User {
    pub fn run(self, setup: &Setup) -> Result<()> {
        let (Self::Show { user }
        | Self::Search { user, .. }
        | Self::Notes { user, .. }
        | Self::History { user, .. }
        | Self::Remember { user, .. }
        | Self::Instruct { user, .. }
        | Self::Export { user }
        | Self::Restore { user, .. }
        | Self::Forget { user, .. }) = &self;
        let may_be_new = matches!(self, Self::Restore { .. });
        let memory = if may_be_new { setup.stored_or_new_memory() } else { setup.stored_memory() }?;
        let (options, address) = (setup.options(), setup.address(Some(user), None));
        match &self {
            Self::Show { .. } => show(&memory, address, &options),
            Self::Search { question, limit, form, .. } => {
                let none = "nothing that is stored of that user bears on it";
                form.list(&memory.search(address, question, *limit, &options)?, none, found)
            }
            Self::Notes { form, .. } => {
                form.list(&memory.notes(address, &options)?, "no note of that user is stored", note)
            }
            Self::History { id, form, .. } => {
                form.list(&memory.history(address, id, &options)?, "that user has no fact with that id", value)
            }
            Self::Remember { text, .. } => {
                let facts = memory.remember(address, text, &options)?;
                Ok(Screen::print([format!("Remembered it, with {}", count(facts.len(), "fact"))])?)
            }
            Self::Instruct { text, .. } => {
                let set = memory.instruct(address, text, &options)?;
                Ok(Screen::print([format!("Done, with {} set", count(set.len(), "instruction"))])?)
            }
            Self::Export { .. } => {
                sessions(&memory, address, &options)?;
                Ok(JsonLines::only(&memory.export(address, &options)?)?)
            }
            Self::Restore { file, charset, .. } => {
                let restored = memory.restore(address, &charset.read(file)?, &options);
                restored.map_err(|error| Failure::from(error).at(display_name(file)))?;
                Ok(Screen::print(["Restored the user"])?)
            }
            Self::Forget { matching, id, .. } => {
                let target = matching.as_deref().map(Target::Matching).or(id.as_deref().map(Target::Id));
                forget(&memory, address, target, &options)
            }
        }
    }
}

/// The ids of the user's open sessions. A user of whom nothing is stored is a failure, since the id may be mistyped.
fn sessions(memory: &Memory, user: Address, options: &Options) -> Result<Vec<String>> {
    let export: Value = serde_json::from_str(&memory.export(user, options)?).expect("an export is JSON");
    let sessions = export["sessions"].as_array().into_iter().flatten();
    let ids: Vec<_> = sessions.filter_map(|session| Some(session["id"].as_str()?.to_owned())).collect();
    if ids.is_empty()
        && memory.facts(user, options)?.is_empty()
        && memory.notes(user, options)?.is_empty()
        && memory.pending(user, options)?.is_empty()
        && memory.instructions(user, options)?.iter().all(|instruction| instruction.role() == Origin::Pin)
    {
        return Err(Failure::new(Exit::Negative, "nothing is stored of that user"));
    }
    Ok(ids)
}

fn show(memory: &Memory, user: Address, options: &Options) -> Result<()> {
    let sessions = sessions(memory, user, options)?;
    // A session that does not exist sees the profile alone.
    let unused = (0..=sessions.len()).map(|number| number.to_string()).find(|id| !sessions.contains(id));
    let profile = memory.facts(user.session(&unused.expect("there are more numbers than sessions")), options)?;
    let pending = memory.pending(user, options)?;
    let mut screen = Screen::new();
    screen.line(&[(BOLD, "Profile")])?;
    profile.iter().try_for_each(|fact| item(&mut screen, Layer::Fact, fact, fact.text()))?;
    let lasting = memory.instructions(user, options)?;
    lasting
        .iter()
        .try_for_each(|instruction| item(&mut screen, Layer::Instruction, instruction, instruction.text()))?;
    for session in sessions.iter().filter(|id| !id.is_empty()) {
        screen.line(&[(BOLD, &format!("Session {session}"))])?;
        for fact in memory.facts(user.session(session), options)? {
            if profile.iter().all(|lasting| lasting.id() != fact.id()) {
                item(&mut screen, Layer::Fact, &fact, fact.text())?;
            }
        }
        for instruction in memory.instructions(user.session(session), options)? {
            if lasting.iter().all(|other| other.text() != instruction.text()) {
                item(&mut screen, Layer::Instruction, &instruction, instruction.text())?;
            }
        }
    }
    if !pending.is_empty() {
        screen.line(&[(BOLD, "Waiting for review")])?;
    }
    pending.iter().try_for_each(|held| item(&mut screen, Layer::Fact, held, held.text()))?;
    let notes = memory.notes(user, options)?.len();
    if notes > 0 {
        screen.line(&[(BOLD, &count(notes, "note")), (DIM, ", which `user notes` lists")])?;
    }
    Ok(screen.flush()?)
}

fn item<T>(screen: &mut Screen, layer: Layer, kept: &Kept<T>, text: &str) -> io::Result<()> {
    let turn = if kept.turn() > 0 { format!(", turn {}", kept.turn()) } else { String::new() };
    let times = if kept.count() > 1 { format!(", said {} times", kept.count()) } else { String::new() };
    let source = format!("  {}{turn}{times}", name(kept.role()));
    screen.hang(&[(PLAIN, "  "), (DIM, kept.id()), (PLAIN, "  ")], &[(colour(layer), text), (DIM, &source)])
}

fn found(screen: &mut Screen, found: &Found) -> io::Result<()> {
    let (layer, id) = match found.fact() {
        Some(fact) => (Layer::Fact, fact.id()),
        None => (Layer::Note, found.note().map(Kept::id).unwrap_or_default()),
    };
    screen.hang(&[(DIM, id), (PLAIN, &format!("  {:6.2}  ", found.score()))], &[(colour(layer), found.text())])
}

fn note(screen: &mut Screen, note: &Kept<Note>) -> io::Result<()> {
    screen.hang(
        &[(DIM, note.id()), (PLAIN, &format!("  {:10}  ", day(note.said_at())))],
        &[(colour(Layer::Note), note.text())],
    )
}

fn value(screen: &mut Screen, fact: &Kept<Fact>) -> io::Result<()> {
    let until = fact.until().map_or("now", |until| day(Some(until)));
    screen.hang(&[(DIM, &format!("{:10} to {until:10}  ", day(fact.since())))], &[(colour(Layer::Fact), fact.text())])
}

fn day(time: Option<&str>) -> &str {
    time.and_then(|time| time.split('T').next()).unwrap_or("undated")
}

fn forget(memory: &Memory, address: Address, target: Option<Target>, options: &Options) -> Result<()> {
    let Some(target) = target else {
        // It is erased whatever was found: the state may be unreadable, and resent history must not teach again.
        let found = sessions(memory, address, options);
        memory.forget_user(address, options)?;
        if let Err(nothing @ Failure { exit: Exit::Negative, .. }) = found {
            return Err(nothing);
        }
        return Ok(Screen::print(["Forgot the user"])?);
    };
    match memory.forget(address, target, options)? {
        0 => Err(Failure::new(Exit::Negative, "nothing that is stored of that user matches")),
        erased => Ok(Screen::print([format!("Forgot {}", count(erased, "item"))])?),
    }
}
