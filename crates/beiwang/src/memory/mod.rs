//! The engine, which ties analysis, sessions, prompts and stores together.

mod call;
mod converse;
mod locate;
mod manage;
mod measure;
mod observe;
mod options;
mod prepare;
mod read;
mod resume;
mod search;
mod turn;

use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwap;

use crate::metrics::Meter;
use crate::state::Retention;
use crate::store::{self, Store};
use crate::{Address, Analysis, Analyzer, Draft, Finding, Instruction, Result, Settings, Time};
pub(crate) use converse::Transcript;
pub use options::{Options, Target};
pub use prepare::Prepared;
pub use resume::{Candidate, Resumed, Summary};
pub use search::Found;
pub use turn::{Status, Turn};

/// The memory of any number of users and sessions. Build one and share it between threads.
///
/// ```
/// use beiwang::{Memory, Options, Settings};
///
/// let (memory, options) = (Memory::new(Settings::default())?, Options::default());
/// memory.observe("chat-1", "以后不要生成代码，我的预算是5000元", &options)?;
/// let turn = memory.observe("chat-1", "这个预算够用吗", &options)?;
/// let memorandum = turn.injected().unwrap();
/// assert!(memorandum.contains("1. 不生成代码") && memorandum.contains("- 用户的预算是5000元"));
/// # Ok::<(), beiwang::Error>(())
/// ```
pub struct Memory {
    settings: Settings,
    retention: Retention,
    engine: ArcSwap<Engine>,
    store: Arc<dyn Store>,
    meter: Meter,
}

/// All that depends on the packs, so that a reload swaps it as one.
#[derive(Debug)]
struct Engine {
    analyzer: Analyzer,
    pins: Pins,
}

/// `None` when there are none, so that threads share no reference count.
type Pins = Option<Arc<[Instruction]>>;

impl Engine {
    fn load(settings: &Settings) -> Result<Self> {
        let mut engine = Self { analyzer: Analyzer::new(settings)?, pins: None };
        engine.pins = engine.add_pins(&settings.pin, Analyzer::read_own_directive)?;
        Ok(engine)
    }

    /// The settings' pins and those of one call, which may quote a user and so lose their identifiers.
    fn pins_with(&self, texts: &[String]) -> Result<Pins> {
        self.add_pins(texts, Analyzer::read_directive)
    }

    /// Of two pins that contradict each other, the later stands.
    fn add_pins(&self, texts: &[String], read: fn(&Analyzer, &str) -> Result<Vec<Instruction>>) -> Result<Pins> {
        if texts.is_empty() {
            return Ok(self.pins.clone());
        }
        let mut pins = self.pins.as_deref().unwrap_or_default().to_vec();
        for text in texts {
            for pin in read(&self.analyzer, text)? {
                pins.retain(|earlier| !earlier.shares_slot(&pin) && !earlier.excludes(&pin));
                pins.push(pin);
            }
        }
        Ok(Some(pins.into()))
    }
}

impl Memory {
    /// Checks the settings, loads the dictionary and the packs, and opens the store.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        let engine = ArcSwap::from_pointee(Engine::load(&settings)?);
        Ok(Self {
            retention: Retention::of(&settings),
            engine,
            store: store::open(&settings)?.into(),
            meter: Meter::default(),
            settings,
        })
    }

    /// The settings that it was built with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Reads the pack files again, and swaps them in between calls. On an error the old ones stay.
    pub fn reload(&self) -> Result<()> {
        let engine = Engine::load(&self.settings)
            .inspect_err(|cause| tracing::warn!(target: "beiwang", %cause, "the old packs stay"))?;
        self.engine.store(Arc::new(engine));
        tracing::info!(target: "beiwang", "the packs were reloaded");
        Ok(())
    }

    /// Reads one message with this memory's packs, and stores nothing.
    pub fn analyze(&self, text: &str, options: &Options) -> Result<Analysis> {
        self.engine.load().analyzer.analyze(text, options.now.unwrap_or_else(Time::now))
    }

    /// As [`Analyzer::lint`], with the pins in force too, and the instructions of the session if one is given.
    pub fn lint(&self, draft: &Draft, address: Option<Address>, options: &Options) -> Result<Vec<Finding>> {
        let engine = self.engine.load();
        let in_force = match address {
            Some(address) => self.instructions(address, options)?.iter().map(|kept| Instruction::clone(kept)).collect(),
            None => engine.pins_with(&options.pin)?.unwrap_or_default().to_vec(),
        };
        engine.analyzer.lint_against(draft, in_force)
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Memory").field("settings", &self.settings).finish_non_exhaustive()
    }
}
