//! `beiwang replay`: a log, played through a memory.

mod change;
mod page;
mod player;
mod sample;
mod step;
mod tally;
mod transcript;
mod watch;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use beiwang::{Arbitration, Turn};
use serde::Serialize;

use crate::failure::Result;
use crate::input::{Ordered, Prints};
use crate::json::JsonLines;
use crate::setup::Setup;
use crate::terminal::Screen;
use page::Page;
use player::Player;
use sample::Sample;
use step::Step;
use tally::Tally;
use transcript::Transcript;

const EXAMPLES: &str = r#"Examples:
  beiwang replay examples/tutoring.jsonl
  beiwang replay --arbitration strict --pin 不提供诊断结论 --verbose chat.jsonl
  beiwang replay chat.jsonl --html review.html --sample 100
  beiwang replay export.csv --encoding gbk --column user=买家昵称 --sort
  beiwang replay old.jsonl --store sqlite:memory.db --quiet
  beiwang replay --plain --watch --pack pet-care.toml

A line of a log, in which "at" and "user" are optional:
  {"session": "s1", "role": "user", "content": "我的预算是5000元", "at": "2026-12-25T10:00:00+08:00", "user": "u1"}"#;

/// Play a chat log through a memory, and show what each turn taught and what the model would get
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Replay {
    /// Show the memorandum of every turn, not only the last of each conversation
    #[arg(short, long)]
    verbose: bool,
    /// Write one line of JSON for each message
    #[arg(long, group = "form")]
    jsonl: bool,
    /// With --jsonl, add all that is stored for the session and its user
    #[arg(long, requires = "jsonl")]
    state: bool,
    /// Write a self-contained page for review to FILE
    #[arg(long, group = "form", value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print only the metrics of the whole log, as Prometheus text
    #[arg(long, group = "form", conflicts_with = "sample")]
    metrics: bool,
    /// Print only the totals, as when importing a log with --store
    #[arg(short, long, group = "form", conflicts_with = "sample")]
    quiet: bool,
    /// Show only N turns, drawn at random; every turn is still played
    #[arg(long, value_name = "N", conflicts_with = "jsonl")]
    sample: Option<NonZeroUsize>,
    /// Draw another sample; the same seed draws the same turns
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// What wins when instructions conflict: latest, hybrid or strict [default: latest]
    #[arg(long, value_name = "MODE")]
    arbitration: Option<Arbitration>,
    /// An instruction that outranks the user's (repeatable)
    #[arg(long, value_name = "TEXT")]
    pin: Vec<String>,
    /// Reload your packs whenever they are saved, and keep what was learnt
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    log: Ordered,
}

/// A way to show steps to a person.
trait View {
    fn show(&mut self, step: Step) -> Result<()>;

    /// Called when the next message may be long in coming.
    fn pause(&mut self) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, tally: &Tally) -> Result<()>;
}

struct Totals;

impl View for Totals {
    fn show(&mut self, _: Step) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, tally: &Tally) -> Result<()> {
        Ok(Screen::print([tally.sentence()])?)
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    turn: &'a Turn,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
}

impl Replay {
    pub fn run(self, setup: &Setup) -> Result<()> {
        let mut settings = setup.scratch_settings()?;
        settings.arbitration = self.arbitration.unwrap_or(settings.arbitration);
        settings.pin.extend_from_slice(&self.pin);
        let player = Player::new(setup, settings, self.watch)?;
        if self.jsonl {
            return self.write_json(player);
        }
        if self.metrics {
            return self.measure(player);
        }
        let is_verbose = self.verbose || self.sample.is_some() || self.log.input.is_typed();
        let (mut view, mut prints): (Box<dyn View>, _) = match &self.html {
            Some(path) => (Box::new(Page::new(path)?), Prints::AtTheEnd),
            None if self.quiet => (Box::new(Totals), Prints::AtTheEnd),
            None => (Box::new(Transcript::new(is_verbose)), Prints::AsItGoes),
        };
        if let Some(size) = self.sample {
            (view, prints) = (Box::new(Sample::new(view, size, self.seed)), Prints::AtTheEnd);
        }
        self.show(player, &mut *view, prints)
    }

    fn write_json(&self, mut player: Player) -> Result<()> {
        let mut lines = JsonLines::new();
        self.log.each(Prints::AsItGoes, &player.timezone(), |message, place| {
            let turn = player.play(&message, place)?;
            let state = self.state.then(|| player.state(&message)).transpose()?;
            lines.write(&Row { turn: &turn, state })?;
            if place.is_drained {
                lines.flush()?;
            }
            Ok(())
        })?;
        Ok(lines.flush()?)
    }

    fn measure(&self, mut player: Player) -> Result<()> {
        self.log.each(Prints::AtTheEnd, &player.timezone(), |message, place| player.play(&message, place).map(drop))?;
        Ok(Screen::print(player.metrics().to_prometheus().lines())?)
    }

    fn show(&self, mut player: Player, view: &mut dyn View, prints: Prints) -> Result<()> {
        let mut tally = Tally::default();
        self.log.each(prints, &player.timezone(), |message, place| {
            let turn = player.play(&message, place)?;
            if let Some(step) = player.describe(&message, &turn, place)? {
                tally.add(&step, &turn);
                view.show(step)?;
            }
            if place.is_drained { view.pause() } else { Ok(()) }
        })?;
        view.finish(&tally)
    }
}
