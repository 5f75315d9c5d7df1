//! `beiwang lint`: faults in a hand-written memorandum or system prompt.

use std::io;
use std::path::{Path, PathBuf};

use beiwang::{Analyzer, Draft, Finding, Part};

use crate::failure::{Exit, Failure, Result};
use crate::input::{Charset, display_name};
use crate::json::JsonLines;
use crate::review::name;
use crate::setup::Setup;
use crate::terminal::{BOLD, DIM, PLAIN, RED, Screen, YELLOW, count};

const EXAMPLES: &str = "\
Examples:
  beiwang lint memorandum.txt
  beiwang lint --system prompt.txt --pin 用通俗语言回答
  beiwang lint --system prompt.txt --store sqlite:memory.db --user u42 --session chat-1";

/// Check a memorandum or a system prompt that you wrote yourself
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Lint {
    /// A memorandum; standard input for -, or when there is neither this nor --system
    #[arg(value_name = "MEMORANDUM")]
    memorandum: Option<PathBuf>,
    /// A system prompt
    #[arg(long, value_name = "FILE")]
    system: Option<PathBuf>,
    /// An instruction in force, besides the pins of the settings (repeatable)
    #[arg(long, value_name = "TEXT")]
    pin: Vec<String>,
    /// Check against the instructions of this stored session too
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// The user that the session belongs to
    #[arg(long, value_name = "ID", requires = "session")]
    user: Option<String>,
    /// Write one line of JSON for each finding
    #[arg(long)]
    jsonl: bool,
    #[command(flatten)]
    charset: Charset,
}

impl Lint {
    pub fn run(mut self, setup: &Setup) -> Result<()> {
        if self.system.is_none() {
            self.memorandum.get_or_insert_with(|| "-".into());
        }
        let read = |path: &Option<PathBuf>| path.as_deref().map(|path| self.charset.read(path)).transpose();
        let mut draft = Draft::default();
        (draft.system, draft.memorandum, draft.instructions) =
            (read(&self.system)?, read(&self.memorandum)?, self.pin.clone());
        let findings = match &self.session {
            Some(session) => {
                let address = setup.address(self.user.as_deref(), Some(session));
                setup.stored_memory()?.lint(&draft, Some(address), &setup.options())?
            }
            None => {
                let settings = setup.settings()?;
                draft.instructions.splice(..0, settings.pin.iter().cloned());
                Analyzer::new(&settings)?.lint(&draft)?
            }
        };
        if self.jsonl {
            JsonLines::all(&findings)?
        } else {
            self.show(&findings)?
        }
        if findings.iter().any(Finding::is_error) { Err(Failure::quiet(Exit::Negative)) } else { Ok(()) }
    }

    fn show(&self, findings: &[Finding]) -> io::Result<()> {
        let mut screen = Screen::new();
        for finding in findings {
            let file = if finding.part == Part::System { &self.system } else { &self.memorandum };
            let place = format!("{}:{}: ", display_name(file.as_deref().unwrap_or(Path::new("-"))), finding.line);
            let style = if finding.is_error() { RED } else { YELLOW };
            let (severity, problem) =
                (format!("{}: ", name(finding.severity)), format!(" [{}]", name(finding.problem)));
            screen.line(&[(BOLD, &place), (style.bold(), &severity), (PLAIN, &finding.message), (DIM, &problem)])?;
        }
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        screen
            .line(&[(PLAIN, &format!("{}, {}", count(errors, "error"), count(findings.len() - errors, "warning")))])?;
        screen.flush()
    }
}
