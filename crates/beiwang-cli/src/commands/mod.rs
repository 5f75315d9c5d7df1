//! One module for each subcommand.

mod explain;
mod extract;
mod lexicon;
mod lint;
mod pending;
mod replay;
#[cfg(feature = "server")]
mod serve;
mod user;

use crate::failure::Result;
use crate::setup::Setup;
use crate::terminal::Screen;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    #[cfg(feature = "server")]
    Serve(serve::Serve),
    #[cfg(feature = "server")]
    Mcp(serve::Mcp),
    Replay(replay::Replay),
    Extract(extract::Extract),
    Explain(explain::Explain),
    Lint(lint::Lint),
    #[command(subcommand)]
    Lexicon(lexicon::Lexicon),
    #[command(subcommand)]
    User(user::User),
    #[command(subcommand)]
    Pending(pending::Pending),
    /// Print the licences of the software that this program holds
    Licenses,
}

impl Command {
    pub fn run(self, setup: &Setup) -> Result<()> {
        match self {
            #[cfg(feature = "server")]
            Self::Serve(command) => command.run(setup),
            #[cfg(feature = "server")]
            Self::Mcp(command) => command.run(setup),
            Self::Replay(command) => command.run(setup),
            Self::Extract(command) => command.run(setup),
            Self::Explain(command) => command.run(setup),
            Self::Lint(command) => command.run(setup),
            Self::Lexicon(command) => command.run(setup),
            Self::User(command) => command.run(setup),
            Self::Pending(command) => command.run(setup),
            Self::Licenses => Ok(Screen::print(include_str!("../../THIRD-PARTY-NOTICES.txt").lines())?),
        }
    }
}
