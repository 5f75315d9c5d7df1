//! Reads logs from files or standard input, in constant memory.

mod log;
mod mapping;
mod message;
mod names;
mod order;
mod source;
mod table;
mod time;

use std::fmt;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Result;
use crate::terminal;
use log::Log;
use mapping::Mapping;
pub use message::{Message, Speaker};
pub use order::Ordered;
use source::Source;

#[derive(Debug, clap::Args)]
pub struct Input {
    /// Logs in JSON, CSV or TSV, in order; standard input when there is none, or for -
    #[arg(value_name = "LOG", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// Read plain text: each line is a user's message
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    mapping: Mapping,
    #[command(flatten)]
    charset: Charset,
}

#[derive(Debug, clap::Args)]
pub struct Charset {
    /// The encoding of the input, such as gbk or big5
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
}

/// Whether a command prints while it reads. A progress bar would then get in its way on a terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prints {
    AsItGoes,
    AtTheEnd,
}

/// Where a message stood.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: String,
    line: usize,
    /// Its number in a conversation that starts on that line.
    message: Option<usize>,
    /// Whether the next message may be long in coming.
    pub is_drained: bool,
}

impl Place {
    pub fn in_file(&self) -> String {
        let message = self.message.map(|number| format!(", message {number}"));
        format!("line {}{}", self.line, message.unwrap_or_default())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, {}", self.file, self.in_file())
    }
}

impl Input {
    /// Calls `visit` with each message and its place.
    pub fn each(&self, prints: Prints, mut visit: impl FnMut(Message, &Place) -> Result<()>) -> Result<()> {
        let progress = self.progress(prints);
        let mut named = 0;
        for path in &self.files {
            prompt(path);
            let mut log =
                Log::open(Source::open(path, self.charset.encoding, &progress)?, self.plain, &self.mapping, named)?;
            let mut is_empty = true;
            while let Some(message) = log.next()? {
                is_empty = false;
                visit(message, &log.place())?;
            }
            if is_empty {
                progress.suspend(|| terminal::warning(&format!("{} holds no message", log.file())));
            }
            named = log.named;
        }
        Ok(())
    }

    /// Whether a person is typing the messages.
    pub fn is_typed(&self) -> bool {
        self.files.iter().any(|path| is_typed(path))
    }

    /// A bar on standard error, which indicatif draws only on a terminal.
    fn progress(&self, prints: Prints) -> ProgressBar {
        if prints == Prints::AsItGoes && io::stdout().is_terminal() || self.is_typed() {
            return ProgressBar::hidden();
        }
        let size = |path: &PathBuf| path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        let (bar, template) = match self.files.iter().map(size).sum() {
            Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes}, {eta} left"),
            None => (ProgressBar::new_spinner(), "{spinner} {bytes} read"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        bar.with_style(style).with_finish(ProgressFinish::AndClear)
    }
}

impl Charset {
    /// The whole of a file that is not a log.
    pub fn read(&self, path: &Path) -> Result<String> {
        prompt(path);
        Source::open(path, self.encoding, &ProgressBar::hidden())?.read_all()
    }
}

pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

fn prompt(path: &Path) {
    if is_typed(path) {
        terminal::note("reading standard input; end it with Ctrl-D");
    }
}

fn is_typed(path: &Path) -> bool {
    path == Path::new("-") && io::stdin().is_terminal()
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    // The names that Windows and Python use, and the web's standard does not.
    let label = match &*names::fold(label) {
        "cp936" | "ms936" | "windows936" | "936" => "gbk",
        "cp950" | "ms950" | "950" => "big5",
        "utf8sig" => "utf-8",
        _ => label,
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("not an encoding such as utf-8, gbk, big5 or utf-16le")
}
