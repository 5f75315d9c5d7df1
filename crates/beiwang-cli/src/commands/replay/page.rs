//! A replay as one page of HTML, with no script and nothing to fetch.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::View;
use super::change::{Change, Tone};
use super::step::{Conversation, Step};
use super::tally::Tally;
use crate::failure::{Exit, Failure, Result};
use crate::review::html::{Findings, Message, Row, STYLE, Text};
use crate::terminal::{Screen, count};

pub struct Page {
    path: PathBuf,
    /// The totals head the page and are known last, so the messages wait in a temporary file.
    messages: BufWriter<File>,
    conversation: Option<Conversation>,
    turns: usize,
}

impl Page {
    pub fn new(path: &Path) -> Result<Self> {
        let refuse = |cause| Err(Failure::new(Exit::Usage, cause).at(path.display()));
        let is_html =
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"));
        // `replay --html chat.jsonl` is an easy slip, and would overwrite the log.
        if !is_html && path.metadata().is_ok_and(|file| file.len() > 0) {
            return refuse(
                "it exists and is no .html file; --html names the page to write: replay LOG --html review.html",
            );
        }
        if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
            return refuse("its folder does not exist");
        }
        Ok(Self {
            path: path.to_owned(),
            messages: BufWriter::new(tempfile::tempfile()?),
            conversation: None,
            turns: 0,
        })
    }

    fn message(&mut self, step: &Step) -> io::Result<()> {
        let out = &mut self.messages;
        if self.conversation.as_ref() != Some(&step.conversation) {
            let closing = if self.conversation.is_some() { "</section>" } else { "" };
            writeln!(out, "{closing}<section><h2>{}</h2>", Text(&step.conversation.title()))?;
            self.conversation = Some(step.conversation.clone());
        }
        let (class, who) = step.number().map_or(("reply", "Reply".to_owned()), |turn| ("turn", format!("Turn {turn}")));
        let has_taught = step.changes.iter().any(|change| change.tone != Tone::Dropped);
        let outcome = if has_taught { "taught" } else { "idle" };
        write!(out, r#"<article class="{class} {outcome}"><div><h3>{who} <small>{}</small></h3>"#, Text(&step.place))?;
        write!(out, r#"{}<dl class="rows changes">"#, Message(&step.said))?;
        for Change { tone, label, before, text, note } in &step.changes {
            let text = &before.as_ref().map_or_else(|| text.clone(), |before| format!("{before} → {text}"));
            write!(out, "{}", Row { class: class_of(*tone), tag: label, text, note })?;
        }
        write!(out, "</dl>")?;
        if step.turn.is_some() {
            write!(out, "<details><summary>How it was read</summary>{}</details>", Findings(&step.said))?;
        }
        write!(out, "</div>")?;
        if let Some(memorandum) = &step.memorandum {
            write!(out, r#"<pre lang="zh" aria-label="Memorandum">{}</pre>"#, Text(memorandum.trim_end()))?;
        }
        writeln!(out, "</article>")
    }

    fn write(&mut self, tally: &Tally) -> io::Result<()> {
        let mut page = BufWriter::new(File::create(&self.path)?);
        let total = |(number, what): &(usize, String)| format!("<li><b>{number}</b> {what}</li>");
        let shown = if self.turns < tally.turns {
            format!("A sample of {}. ", count(self.turns, "turn"))
        } else {
            String::new()
        };
        write!(
            page,
            include_str!("page.html"),
            shared_style = STYLE,
            style = include_str!("page.css"),
            totals = tally.totals().iter().map(total).collect::<String>(),
            shown = shown,
        )?;
        self.messages.rewind()?;
        io::copy(self.messages.get_mut(), &mut page)?;
        let closing = if self.conversation.is_some() { "</section>" } else { "" };
        writeln!(page, "{closing}</main></body></html>")?;
        page.flush()
    }
}

impl View for Page {
    fn show(&mut self, step: Step) -> Result<()> {
        self.turns += usize::from(step.turn.is_some());
        Ok(self.message(&step)?)
    }

    fn finish(&mut self, tally: &Tally) -> Result<()> {
        self.write(tally).map_err(|error| Failure::new(Exit::System, error).at(self.path.display()))?;
        let wrote = format!("Wrote {} to {}", count(self.turns, "turn"), self.path.display());
        Ok(Screen::print([tally.sentence(), wrote])?)
    }
}

fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Fact => "fact",
        Tone::Note => "note",
        Tone::Topic => "topic",
        Tone::Instruction => "instruction",
        Tone::Changed => "changed",
        Tone::Refused => "refused",
        Tone::Dropped => "dropped",
        Tone::Aside => "aside",
    }
}
