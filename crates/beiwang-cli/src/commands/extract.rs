//! `beiwang extract`: each message on its own, with no memory.

use std::io;

use beiwang::{Analysis, Analyzer};

use crate::failure::{Failure, Result};
use crate::input::{Input, Message, Place, Prints, Speaker};
use crate::json::JsonLines;
use crate::review::{Finding, findings};
use crate::setup::Setup;
use crate::terminal::{DIM, PLAIN, Screen, colour, pad};

const EXAMPLES: &str = r#"Examples:
  echo 我对花生过敏 | beiwang extract --plain
  echo '{"text": "明天下午三点开会", "now": "2026-12-25T10:00:00+08:00"}' | beiwang extract --jsonl
  beiwang extract --encoding gbk chat.json"#;

/// Read each message on its own, and list its entities, facts and instructions
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Extract {
    /// Write one line of JSON for each message
    #[arg(long)]
    jsonl: bool,
    #[command(flatten)]
    input: Input,
}

impl Extract {
    pub fn run(self, setup: &Setup) -> Result<()> {
        let analyzer = setup.analyzer()?;
        if self.jsonl {
            let mut lines = JsonLines::new();
            self.input.each(Prints::AsItGoes, |message, place| {
                lines.write(&analyze(&analyzer, setup, &message, place)?)?;
                if place.is_drained {
                    lines.flush()?;
                }
                Ok(())
            })?;
            return Ok(lines.flush()?);
        }
        let mut screen = Screen::new();
        self.input.each(Prints::AsItGoes, |message, place| {
            show(&mut screen, &analyze(&analyzer, setup, &message, place)?)?;
            if place.is_drained {
                screen.flush()?;
            }
            Ok(())
        })?;
        Ok(screen.flush()?)
    }
}

/// Only a user's words are read. Any other message gives an empty analysis, which keeps lines in step.
fn analyze(analyzer: &Analyzer, setup: &Setup, message: &Message, place: &Place) -> Result<Analysis> {
    let text = if message.speaker.is_none_or(|speaker| speaker == Speaker::User) { &message.text } else { "" };
    let now = message.context.at.unwrap_or_else(|| setup.now());
    analyzer.analyze(text, now).map_err(|error| Failure::from(error).at(place))
}

fn show(screen: &mut Screen, analysis: &Analysis) -> io::Result<()> {
    if analysis.redacted.is_empty() {
        return Ok(());
    }
    screen.message(&[], analysis)?;
    for Finding { layer, text, detail, .. } in findings(analysis) {
        let head = [(PLAIN, "  "), (colour(layer), &pad(layer.name(), 13))];
        screen.hang(&head, &[(PLAIN, &text), (DIM, format!("  {detail}").trim_end())])?;
    }
    screen.blank()
}
