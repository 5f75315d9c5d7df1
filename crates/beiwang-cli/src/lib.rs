//! The `beiwang` command, as a function so that the Python package can offer it too.
//!
//! It reads, calls the engine and prints. It holds no rule.

mod commands;
mod failure;
mod input;
mod json;
mod review;
mod setup;
mod terminal;

use std::ffi::OsString;

use clap::Parser;

use commands::Command;
use failure::{Exit, Failure};
pub use review::html::notebook_html;
use setup::Setup;

const AFTER_HELP: &str = "\
Examples:
  beiwang serve --upstream https://api.deepseek.com/v1 --user me
  beiwang explain 请把张三的预约时间改成明天下午三点
  beiwang replay chat.jsonl
  beiwang replay chat.jsonl --html review.html --sample 100
  beiwang extract --jsonl < messages.jsonl
  beiwang lexicon check pet-care.toml
  beiwang user forget u42 --store sqlite:memory.db

Exit codes:
  0  success
  1  a check found faults, or nothing is stored for that user
  2  wrong arguments, settings or packs
  3  input that cannot be read
  4  the store or the output failed";

/// See what beiwang remembers of a Chinese conversation, and why.
#[derive(Debug, Parser)]
#[command(name = "beiwang", bin_name = "beiwang", version, after_help = AFTER_HELP, arg_required_else_help = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    setup: Setup,
}

/// Runs the command and returns its exit code. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let outcome = match Arguments::try_parse_from(arguments) {
        Ok(Arguments { command, setup }) => command.run(&setup),
        Err(usage) if usage.use_stderr() => {
            terminal::usage(&usage.to_string());
            Err(Failure::quiet(Exit::Usage))
        }
        Err(help) => help.print().map_err(Failure::from),
    };
    let Err(failure) = outcome else {
        return Exit::Success as u8;
    };
    terminal::error(&failure.message);
    failure.exit as u8
}
