//! CSV and TSV, with a row for each message under a row of column names.

use csv::{ReaderBuilder, StringRecord};
use serde_json::Value;

use super::Message;
use super::mapping::{Mapping, ambiguous};
use super::message::{self, Context};
use super::names::{self, Field, fold};
use super::source::Source;
use crate::failure::Result;

const DELIMITERS: [u8; 4] = *b",\t;|";
/// An export may have a title and a few remarks above its column names.
const MAX_TITLE_LINES: usize = 10;
/// What databases and data frames write for no value. As an id, it would make many users one.
const NOTHING: [&str; 9] = ["", "-", "null", "none", "nan", "na", "n/a", "#n/a", "\\n"];

pub struct Table {
    delimiter: u8,
    header: StringRecord,
    /// The column of each [`Field`].
    columns: [Option<usize>; Field::ALL.len()],
}

impl Table {
    /// Reads as far as the column names. Gives `None` if the text has none.
    pub fn open(source: &mut Source, mapping: &Mapping) -> Result<Option<Self>> {
        for titles in 0..MAX_TITLE_LINES {
            let line = source.line();
            let Some(text) = source.read_line().map_err(|error| source.failure(line, error))? else { break };
            let known = |header: &StringRecord| header.iter().filter_map(|name| mapping.field(name)).count();
            let headers = DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, cells(&text, delimiter)));
            let (delimiter, header) = headers.max_by_key(|(_, header)| known(header)).expect("there are delimiters");
            let has_content = header.iter().any(|name| mapping.field(name) == Some(Field::Content));
            if known(&header) >= 2 || has_content && titles == 0 {
                return Self::new(delimiter, header, mapping).map(Some).map_err(|cause| source.failure(line, cause));
            }
        }
        Ok(None)
    }

    fn new(delimiter: u8, header: StringRecord, mapping: &Mapping) -> Result<Self, String> {
        if let Some((_, name)) = mapping.named().find(|(_, name)| header.iter().all(|own| own.trim() != name)) {
            return Err(format!("there is no column {name:?}, which --column names"));
        }
        let mut columns = [None; Field::ALL.len()];
        for field in Field::ALL {
            let mut found: Vec<_> = (0..header.len()).filter(|&at| mapping.field(&header[at]) == Some(field)).collect();
            if field == Field::Role && found.iter().any(|&at| fold(&header[at]) == field.name()) {
                found.retain(|&at| fold(&header[at]) == field.name());
            }
            if let [first, second, ..] = found[..] {
                return Err(ambiguous(field, header[first].trim(), header[second].trim()));
            }
            columns[field as usize] = found.pop();
        }
        if columns[Field::Content as usize].is_none() {
            return Err("no column is known to hold the messages; name it with --column content=NAME".to_owned());
        }
        Ok(Self { delimiter, header, columns })
    }

    /// The names of the columns that are not read.
    pub fn other_names(&self) -> impl Iterator<Item = &str> {
        self.header.iter().enumerate().filter(|(at, _)| !self.columns.contains(&Some(*at))).map(|(_, name)| name)
    }

    /// The next message, and the line on which it starts.
    pub fn next(&self, source: &mut Source, mapping: &Mapping) -> Result<Option<(usize, Message)>> {
        loop {
            let line = source.line();
            let Some(row) = self.row(source).map_err(|cause| source.failure(line, cause))? else { return Ok(None) };
            // Files that were joined have their column names each.
            if row != self.header && row.iter().any(|cell| !cell.trim().is_empty()) {
                let message = self.message(&row, mapping).map_err(|cause| source.failure(line, cause))?;
                return Ok(Some((line, message)));
            }
        }
    }

    /// Lines are joined here, because the csv crate lets a stray quotation mark swallow the rows after it.
    fn row(&self, source: &mut Source) -> Result<Option<StringRecord>, String> {
        const UNCLOSED: &str = "a cell's quotation mark is never closed; inside quotes, write one as two";
        source.start_record();
        let mut next_line = || source.read_line().map_err(|error| error.to_string());
        let Some(mut text) = next_line()? else { return Ok(None) };
        let mut is_open = ends_in_quotes(&text, self.delimiter);
        while is_open {
            let line = next_line()?.ok_or(UNCLOSED)?;
            if self.is_whole_row(&line) {
                return Err(UNCLOSED.to_owned());
            }
            is_open = ends_in_quotes(&format!("\"{line}"), self.delimiter);
            text.extend(["\n", &line]);
        }
        Ok(Some(cells(&text, self.delimiter)))
    }

    fn is_whole_row(&self, line: &str) -> bool {
        let row = cells(line, self.delimiter);
        let role = self.cell(&row, Field::Role).and_then(|(_, role)| names::speaker(role));
        // The last line of a quoted cell has the closing mark, and may have the cells that follow it.
        row.len() == self.header.len() && role.is_some() && line.matches('"').count().is_multiple_of(2)
    }

    fn cell<'a>(&'a self, row: &'a StringRecord, field: Field) -> Option<(&'a str, &'a str)> {
        let at = self.columns[field as usize]?;
        Some((self.header[at].trim(), row.get(at).unwrap_or_default().trim()))
    }

    fn message(&self, row: &StringRecord, mapping: &Mapping) -> Result<Message, String> {
        if row.iter().skip(self.header.len()).any(|cell| !cell.trim().is_empty()) {
            let (cells, names) = (row.len(), self.header.len());
            return Err(format!(
                "{cells} cells under {names} column names; put a cell that holds the separator in quotes"
            ));
        }
        let given = |field| self.cell(row, field).filter(|(_, cell)| !NOTHING.contains(&&*cell.to_ascii_lowercase()));
        let [role, speaker] = [self.cell(row, Field::Role), given(Field::Speaker)]
            .map(|cell| cell.map(|(name, cell)| (name, Value::from(cell))));
        let [role, speaker] = [&role, &speaker].map(|cell| cell.as_ref().map(|(name, value)| (*name, value)));
        let (role, member) = message::role_and_member(role, speaker);
        let context = Context {
            member,
            session: given(Field::Session).map(id).transpose()?,
            user: given(Field::User).map(id).transpose()?,
            at: given(Field::At).map(|(name, cell)| message::at((name, &cell.into()))).transpose()?,
        };
        let owner = self.cell(row, Field::Session).or(self.cell(row, Field::User));
        if let (Some((name, _)), None, None) = (owner, &context.session, &context.user) {
            return Err(format!("{name:?} is empty, so the message belongs to nobody; fill in merged cells"));
        }
        let role = role.map(|role| message::speaker(mapping, role));
        let text = self.cell(row, Field::Content).map(|(_, cell)| cell.to_owned()).unwrap_or_default();
        Ok(Message { speaker: role.transpose()?, text, context })
    }
}

fn cells(text: &str, delimiter: u8) -> StringRecord {
    let mut reader =
        ReaderBuilder::new().has_headers(false).delimiter(delimiter).buffer_capacity(256).from_reader(text.as_bytes());
    reader.records().next().and_then(Result::ok).unwrap_or_default()
}

/// Whether a line break after `line` would be part of its last cell.
fn ends_in_quotes(line: &str, delimiter: u8) -> bool {
    line.contains('"')
        && cells(&format!("{line}\n"), delimiter).iter().next_back().is_some_and(|cell| cell.ends_with('\n'))
}

fn id((name, cell): (&str, &str)) -> Result<String, String> {
    let is_rounded = cell.contains(['+', '.']) && cell.contains(['e', 'E']) && cell.parse::<f64>().is_ok();
    if is_rounded {
        return Err(format!("a spreadsheet has rounded the ids in {name:?}; export that column again as text"));
    }
    Ok(cell.to_owned())
}
