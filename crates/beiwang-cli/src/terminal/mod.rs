//! Output for a person. All text is made printable here, so none can act on the terminal.

mod underline;

use std::io::{self, BufWriter, StdoutLock, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use crate::review::{Layer, printable};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Marks with which a line of Chinese must not begin.
const CLOSERS: [char; 12] = ['，', '。', '、', '；', '：', '？', '！', '）', '】', '》', '”', ']'];

/// Words in one style.
pub type Part<'a> = (Style, &'a str);

pub fn colour(layer: Layer) -> Style {
    match layer {
        Layer::Dropped => RED,
        Layer::Entity => AnsiColor::Cyan.on_default(),
        Layer::Fact | Layer::Note => GREEN,
        Layer::Instruction => AnsiColor::Magenta.on_default(),
        Layer::Topic => AnsiColor::Blue.on_default(),
        Layer::Forget => YELLOW,
    }
}

/// Standard output. It is coloured on a terminal, unless `NO_COLOR` is set.
pub struct Screen {
    out: BufWriter<AutoStream<StdoutLock<'static>>>,
    /// Where lines wrap. Nothing wraps in a file or a pipe.
    columns: usize,
}

impl Screen {
    pub fn new() -> Self {
        let size = console::Term::stdout().size_checked();
        let columns = size.map_or(usize::MAX, |(_, columns)| columns.max(40).into());
        Self { out: BufWriter::new(AutoStream::auto(io::stdout().lock())), columns }
    }

    /// Prints `lines`, as all of the output.
    pub fn print(lines: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let mut screen = Self::new();
        lines.into_iter().try_for_each(|line| screen.line(&[(PLAIN, line.as_ref())]))?;
        screen.flush()
    }

    /// The width to lay out for, however wide the screen is.
    pub fn measure(&self) -> usize {
        self.columns.min(80)
    }

    /// Writes a line across the screen, with `title` in it.
    pub fn rule(&mut self, title: &str) -> io::Result<()> {
        let rest = "─".repeat(self.measure().saturating_sub(width(title) + 5));
        self.line(&[(DIM, "─── "), (BOLD, title), (PLAIN, " "), (DIM, &rest)])
    }

    pub fn blank(&mut self) -> io::Result<()> {
        writeln!(self.out)
    }

    /// Writes one line, however long.
    pub fn line(&mut self, parts: &[Part]) -> io::Result<()> {
        self.put(parts)?;
        self.blank()
    }

    /// Writes `head` and `body`, which wraps to stay clear of the head's columns.
    pub fn hang(&mut self, head: &[Part], body: &[Part]) -> io::Result<()> {
        self.wrap(head, &[(PLAIN, &" ".repeat(width_of(head)))], body)
    }

    /// Writes `head` and `body`, with `margin` in place of the head on each further line.
    pub fn wrap(&mut self, head: &[Part], margin: &[Part], body: &[Part]) -> io::Result<()> {
        self.put(head)?;
        let room = self.columns.saturating_sub(width_of(head));
        let mut used = 0;
        for &(style, text) in body {
            let (mut start, mut end) = (0, 0);
            for piece in unbreakable(text) {
                if used > 0 && used + width(piece.trim_end()) > room {
                    self.line(&[(style, text[start..end].trim_end())])?;
                    self.put(margin)?;
                    (start, used) = (end, 0);
                }
                (end, used) = (end + piece.len(), used + width(piece));
            }
            self.put(&[(style, &text[start..])])?;
        }
        self.blank()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn put(&mut self, parts: &[Part]) -> io::Result<()> {
        let mut parts = parts.iter().filter(|(_, text)| !text.is_empty());
        parts.try_for_each(|(style, text)| write!(self.out, "{style}{}{style:#}", printable(text)))
    }
}

/// Cuts `text` where a line may end: after a space, and around each wide character.
fn unbreakable(mut text: &str) -> impl Iterator<Item = &str> {
    let may_break = |before: char, after: char| {
        after != ' ' && !CLOSERS.contains(&after) && (before == ' ' || before.width().max(after.width()) == Some(2))
    };
    std::iter::from_fn(move || {
        let mut pairs = text.chars().zip(text.char_indices().skip(1));
        let end = pairs.find(|&(before, (_, after))| may_break(before, after)).map_or(text.len(), |(_, (at, _))| at);
        let piece;
        (piece, text) = text.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}

/// The columns that `text` takes once it is printable.
pub fn width(text: &str) -> usize {
    printable(text).chars().filter_map(char::width).sum()
}

pub fn width_of(parts: &[Part]) -> usize {
    parts.iter().map(|(_, text)| width(text)).sum()
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// "1 turn", "2 turns".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {}", plural(number, noun))
}

pub fn plural(number: usize, noun: &str) -> String {
    format!("{noun}{}", if number == 1 { "" } else { "s" })
}

pub fn error(message: &str) {
    tell(RED.bold(), "error", message);
}

/// Prints clap's report. It quotes the arguments, which may be a pasted message.
pub fn usage(report: &str) {
    for line in report.lines() {
        match line.strip_prefix("error: ") {
            Some(cause) => error(cause),
            None => drop(writeln!(io::stderr(), "{}", printable(line))),
        }
    }
}

pub fn warning(message: &str) {
    tell(YELLOW.bold(), "warning", message);
}

pub fn note(message: &str) {
    tell(BOLD, "note", message);
}

fn tell(style: Style, level: &str, message: &str) {
    for line in message.lines() {
        // With standard error gone, the exit code is all that is left to speak with.
        let _ = writeln!(anstream::stderr(), "{style}{level}:{style:#} {}", printable(line));
    }
}
