//! A file or standard input as a stream of text, which knows its line.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, Encoding};
use indicatif::ProgressBar;

use crate::failure::{Exit, Failure, Result};

const LINE_ENDS: [u8; 2] = *b"\r\n";
const CHUNK_BYTES: usize = 64 << 10;
/// A record is held whole, so this bounds the memory that any log needs.
const MAX_RECORD_BYTES: usize = 16 << 20;

/// Reads as UTF-8, whatever the encoding of the bytes beneath.
pub struct Source {
    name: String,
    bytes: io::BufReader<Box<dyn Read>>,
    decoder: Decoder,
    state: State,
    text: String,
    at: usize,
    line: usize,
    last_byte: u8,
    record_bytes: usize,
}

/// What follows the text that has been decoded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    More,
    Malformed,
    End,
}

impl Source {
    /// Opens `path`, in which `-` means standard input.
    pub fn open(path: &Path, encoding: &'static Encoding, progress: &ProgressBar) -> Result<Self> {
        let name = super::display_name(path);
        let bytes: Box<dyn Read> = if path == Path::new("-") {
            Box::new(progress.wrap_read(io::stdin()))
        } else {
            let file = File::open(path).map_err(|error| Failure::new(Exit::Input, error).at(&name))?;
            Box::new(progress.wrap_read(file))
        };
        Ok(Self {
            name,
            bytes: io::BufReader::with_capacity(CHUNK_BYTES, bytes),
            decoder: encoding.new_decoder(),
            state: State::More,
            text: String::with_capacity(3 * CHUNK_BYTES),
            at: 0,
            line: 1,
            last_byte: 0,
            record_bytes: 0,
        })
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn failure(&self, line: usize, cause: impl std::fmt::Display) -> Failure {
        Failure::new(Exit::Input, cause).at(format_args!("{}, line {line}", self.name))
    }

    /// The first byte that is not white space. Unlike [`Self::peek_record`], it leaves a table's empty first cell.
    pub fn peek_start(&mut self) -> Result<Option<u8>> {
        let is_indented = self.fill_buf().is_ok_and(|text| text.starts_with(b"\t"));
        match self.rest().trim_ascii_start().first() {
            Some(&first) if is_indented => Ok(Some(first)),
            _ => self.peek_record(),
        }
    }

    /// Skips white space, and gives the byte with which the next record or mark begins.
    pub fn peek_record(&mut self) -> Result<Option<u8>> {
        loop {
            self.record_bytes = 0;
            let line = self.line;
            match self.fill_buf().map(|text| text.first().copied()) {
                Err(error) => return Err(self.failure(line, error)),
                Ok(Some(byte)) if byte.is_ascii_whitespace() => self.consume(1),
                // Files that were joined with `cat` have a byte-order mark each.
                Ok(Some(_)) if self.rest().starts_with("\u{feff}".as_bytes()) => self.consume(3),
                Ok(byte) => return Ok(byte),
            }
        }
    }

    /// Whether the next line has yet to be read from the file, which may mean waiting for it.
    pub fn is_drained(&self) -> bool {
        let mut next = self.rest().iter().skip_while(|byte| byte.is_ascii_whitespace() || b",]".contains(byte));
        !next.any(|byte| LINE_ENDS.contains(byte))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The rest of this line, without its end.
    pub fn read_to_line_end(&mut self) -> io::Result<String> {
        let mut line = String::new();
        loop {
            let count = self.fill_buf()?.iter().take_while(|byte| !LINE_ENDS.contains(byte)).count();
            if count == 0 {
                return Ok(line);
            }
            line += &self.text[self.at..][..count];
            self.consume(count);
        }
    }

    /// The next line, even an empty one, without its end or a byte-order mark.
    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        if self.last_byte == b'\r' && self.fill_buf()?.starts_with(b"\n") {
            self.consume(1);
        }
        if self.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let line = self.read_to_line_end()?;
        self.consume(self.rest().len().min(1));
        Ok(Some(line.trim_start_matches('\u{feff}').to_owned()))
    }

    /// What is read from here on counts towards the limit on one record.
    pub fn start_record(&mut self) {
        self.record_bytes = 0;
    }

    pub fn read_all(&mut self) -> Result<String> {
        let mut text = String::new();
        self.read_to_string(&mut text).map_err(|error| self.failure(self.line, error))?;
        Ok(text)
    }

    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn decode(&mut self) -> io::Result<()> {
        let bytes = self.bytes.fill_buf()?;
        let last = bytes.is_empty();
        self.text.clear();
        self.at = 0;
        let (result, read) = self.decoder.decode_to_string_without_replacement(bytes, &mut self.text, last);
        self.bytes.consume(read);
        self.state = match result {
            DecoderResult::Malformed(..) => State::Malformed,
            DecoderResult::InputEmpty if last => State::End,
            _ => State::More,
        };
        Ok(())
    }
}

impl BufRead for Source {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.record_bytes > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            return Err(io::Error::other(format!("past the limit of {limit} MiB for one line or object")));
        }
        while self.at == self.text.len() {
            match self.state {
                State::More => self.decode()?,
                State::End => break,
                State::Malformed => {
                    let name = self.decoder.encoding().name();
                    let other = if self.decoder.encoding() == encoding_rs::UTF_8 { "gbk" } else { "utf-8" };
                    return Err(io::Error::other(format!(
                        "not {name} text; name its encoding, as in --encoding {other}"
                    )));
                }
            }
        }
        Ok(self.rest())
    }

    fn consume(&mut self, count: usize) {
        for &byte in &self.text.as_bytes()[self.at..][..count] {
            self.line += usize::from(byte == b'\r' || byte == b'\n' && self.last_byte != b'\r');
            self.last_byte = byte;
        }
        self.at += count;
        self.record_bytes += count;
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
