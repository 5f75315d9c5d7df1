//! JSON on standard output.

use std::io::{self, BufWriter, StdoutLock, Write};

use serde::Serialize;

use crate::review::is_unprintable;

pub struct JsonLines(BufWriter<StdoutLock<'static>>);

impl JsonLines {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout().lock()))
    }

    /// Prints `json`, as all of the output.
    pub fn only(json: &str) -> io::Result<()> {
        let mut lines = Self::new();
        lines.write_encoded(json)?;
        lines.flush()
    }

    /// Prints a line for each of `values`, as all of the output.
    pub fn all(values: &[impl Serialize]) -> io::Result<()> {
        let mut lines = Self::new();
        values.iter().try_for_each(|value| lines.write(value))?;
        lines.flush()
    }

    pub fn write(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.write_encoded(&serde_json::to_string(value)?)
    }

    /// JSON lets a string hold some control characters as they are, and a terminal would obey them.
    fn write_encoded(&mut self, json: &str) -> io::Result<()> {
        let mut written = 0;
        for (at, c) in json.char_indices().filter(|&(_, c)| c > '~' && is_unprintable(c)) {
            write!(self.0, "{}\\u{:04x}", &json[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        writeln!(self.0, "{}", &json[written..])
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
