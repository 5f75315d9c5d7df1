//! One module for each subcommand.

mod explain;
mod extract;
mod lexicon;
mod replay;

use crate::failure::Result;
use crate::setup::Setup;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Replay(replay::Replay),
    Extract(extract::Extract),
    Explain(explain::Explain),
    #[command(subcommand)]
    Lexicon(lexicon::Lexicon),
}

impl Command {
    pub fn run(self, setup: &Setup) -> Result<()> {
        match self {
            Self::Replay(command) => command.run(setup),
            Self::Extract(command) => command.run(setup),
            Self::Explain(command) => command.run(setup),
            Self::Lexicon(command) => command.run(setup),
        }
    }
}
