//! A replay on the terminal.

use std::io;

use anstyle::Style;

use super::View;
use super::change::{Change, Tone};
use super::step::{Conversation, Step};
use super::tally::Tally;
use crate::failure::Result;
use crate::review::Layer;
use crate::terminal::{BOLD, DIM, PLAIN, RED, Screen, YELLOW, colour, pad, width_of};

/// As wide as the head of a message.
const MARGIN: &str = "           ";
const LABEL_COLUMNS: usize = 13;

pub struct Transcript {
    screen: Screen,
    shows_every_memorandum: bool,
    conversation: Option<Conversation>,
    /// The newest turn of the conversation, whose memorandum closes it.
    newest: Option<Step>,
    skipped_memoranda: bool,
}

impl Transcript {
    pub fn new(shows_every_memorandum: bool) -> Self {
        let screen = Screen::new();
        Self { screen, shows_every_memorandum, conversation: None, newest: None, skipped_memoranda: false }
    }

    fn open(&mut self, conversation: &Conversation) -> io::Result<()> {
        if self.conversation.as_ref() == Some(conversation) {
            return Ok(());
        }
        self.close()?;
        self.conversation = Some(conversation.clone());
        self.screen.blank()?;
        self.screen.rule(&conversation.title())
    }

    fn close(&mut self) -> io::Result<()> {
        let Some(step @ Step { turn: Some(turn), memorandum: Some(_), .. }) = &self.newest.take() else {
            return Ok(());
        };
        self.screen.blank()?;
        self.screen.line(&[(PLAIN, "  "), (BOLD, &format!("What the model gets in turn {turn}"))])?;
        self.memorandum("  ", step)
    }

    fn message(&mut self, step: &Step) -> io::Result<()> {
        match step.number() {
            Some(turn) => {
                self.screen.blank()?;
                self.screen.message(&[(BOLD, &format!("{turn:>4}")), (DIM, " user  ")], &step.said)?;
            }
            None => self.screen.hang(&[(DIM, "    reply  ")], &[(DIM, &step.said.redacted)])?,
        }
        step.changes.iter().try_for_each(|change| self.change(change))
    }

    /// What was, what is and why, each starting a new line unless it fits whole on this one.
    fn change(&mut self, Change { tone, label, before, text, note }: &Change) -> io::Result<()> {
        let (sign, style) = look(*tone);
        let mut head = format!("{MARGIN}{sign}{}", pad(label, LABEL_COLUMNS));
        let text = if before.is_some() { format!("→ {text}") } else { text.clone() };
        let parts = [("", (DIM, before.as_deref().unwrap_or_default())), (" ", (PLAIN, &text)), ("  ", (DIM, note))];
        let mut line = Vec::new();
        for (gap, part) in parts.into_iter().filter(|(_, (_, words))| !words.is_empty()) {
            if line.is_empty() {
                line.push(part);
            } else if head.len() + width_of(&line) + gap.len() + width_of(&[part]) <= self.screen.measure() {
                line.extend([(PLAIN, gap), part]);
            } else {
                self.screen.hang(&[(style, &head)], &line)?;
                (head, line) = (" ".repeat(head.len()), vec![part]);
            }
        }
        self.screen.hang(&[(style, &head)], &line)
    }

    fn memorandum(&mut self, indent: &str, step: &Step) -> io::Result<()> {
        let Some(memorandum) = &step.memorandum else {
            return Ok(());
        };
        let accent = colour(Layer::Entity);
        let bar = [(PLAIN, indent), (accent, "│ ")];
        for line in memorandum.lines() {
            self.screen.wrap(&bar, &bar, &[(accent, line)])?;
        }
        self.screen.wrap(&bar, &bar, &[(PLAIN, &step.said.redacted)])
    }
}

impl View for Transcript {
    fn show(&mut self, step: Step) -> Result<()> {
        self.open(&step.conversation)?;
        self.message(&step)?;
        if self.shows_every_memorandum {
            self.memorandum(MARGIN, &step)?;
        } else if step.turn.is_some() {
            self.skipped_memoranda |= self.newest.replace(step).is_some_and(|earlier| earlier.memorandum.is_some());
        }
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.screen.flush()?)
    }

    fn finish(&mut self, tally: &Tally) -> Result<()> {
        self.close()?;
        self.screen.blank()?;
        self.screen.hang(&[], &[(BOLD, &tally.sentence())])?;
        if self.skipped_memoranda {
            self.screen.hang(&[], &[(DIM, "Add --verbose for every turn's memorandum, or --html FILE for a page.")])?;
        }
        self.pause()
    }
}

/// The sign carries the meaning where there is no colour.
fn look(tone: Tone) -> (&'static str, Style) {
    match tone {
        Tone::Fact => ("+ ", colour(Layer::Fact)),
        Tone::Note => ("+ ", colour(Layer::Note)),
        Tone::Topic => ("+ ", colour(Layer::Topic)),
        Tone::Instruction => ("+ ", colour(Layer::Instruction)),
        Tone::Changed => ("~ ", YELLOW),
        Tone::Refused => ("! ", RED),
        Tone::Dropped => ("x ", colour(Layer::Dropped)),
        Tone::Aside => ("= ", DIM),
    }
}
