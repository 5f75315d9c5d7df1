//! How memory behaves through a conversation.

mod api;
mod forgetting;
mod history;
mod limits;
mod properties;
mod restoring;
mod secrets;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use beiwang::{Address, EventKind, Memory, Message, Options, Role, Settings, Time, Turn};

/// In minutes.
const DAY: u64 = 24 * 60;
/// Long enough for a session with a user to lapse.
const LAPSE: u64 = 31 * DAY;

static MEMORY: LazyLock<Memory> = LazyLock::new(|| memory_with(""));
static STRICT: LazyLock<Memory> = LazyLock::new(|| memory_with("arbitration = 'strict'"));

fn memory_with(settings: &str) -> Memory {
    Memory::new(Settings::from_toml(settings).unwrap()).unwrap()
}

/// So many minutes after Friday 2026-12-25 10:00 in Shanghai.
fn minute(minutes: u64) -> Time {
    (SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_164_000 + 60 * minutes)).into()
}

/// Messages that alternate, the user's first.
fn history(texts: &[&str]) -> Vec<Message> {
    texts.iter().zip(["user", "assistant"].into_iter().cycle()).map(|(text, role)| Message::new(role, *text)).collect()
}

fn lines(turn: &Turn) -> Vec<String> {
    turn.facts().iter().map(|fact| fact.text().to_owned()).collect()
}

fn kinds(turn: &Turn) -> Vec<EventKind> {
    turn.events().iter().map(|event| event.kind()).collect()
}

/// One session in a namespace of its own, so that tests can share a memory.
#[derive(Clone)]
struct Chat<'m> {
    memory: &'m Memory,
    namespace: String,
    user: Option<&'static str>,
    session: &'static str,
    options: Options,
}

impl<'m> Chat<'m> {
    fn new() -> Self {
        Self::on(&MEMORY)
    }

    fn on(memory: &'m Memory) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let namespace = NEXT.fetch_add(1, Ordering::Relaxed).to_string();
        Self { memory, namespace, user: Some("u1"), session: "s1", options: Options::at(minute(0)) }
    }

    fn anonymous(&self) -> Self {
        Self { user: None, ..self.clone() }
    }

    fn in_session(&self, session: &'static str) -> Self {
        Self { session, ..self.clone() }
    }

    fn at(&self, minutes: u64) -> Self {
        Self { options: Options::at(minute(minutes)), ..self.clone() }
    }

    /// The whole user, or the session if there is none.
    fn owner(&self) -> Address<'_> {
        let namespace = Address::new().namespace(&self.namespace);
        self.user.map_or(namespace.session(self.session), |user| namespace.user(user))
    }

    fn address(&self) -> Address<'_> {
        self.owner().session(self.session)
    }

    fn say(&self, text: &str) -> Turn {
        self.memory.observe(self.address(), text, &self.options).unwrap()
    }

    fn reply(&self, text: &str) -> Turn {
        let mut options = self.options.clone();
        options.role = Role::Assistant;
        self.memory.observe(self.address(), text, &options).unwrap()
    }

    fn send(&self, texts: &[&str]) -> Turn {
        self.memory.prepare(self.address(), &history(texts), &self.options).unwrap().turn
    }

    /// Sends the history as it grew, a turn at a time.
    fn play(&self, texts: &[&str]) -> Turn {
        (0..texts.len()).step_by(2).map(|newest| self.send(&texts[..=newest])).fold(None, |_, turn| Some(turn)).unwrap()
    }

    fn facts(&self) -> Vec<String> {
        self.memory.facts(self.address(), &self.options).unwrap().iter().map(|fact| fact.text().to_owned()).collect()
    }

    fn instructions(&self) -> Vec<String> {
        let instructions = self.memory.instructions(self.address(), &self.options).unwrap();
        instructions.iter().map(|instruction| instruction.value().to_owned()).collect()
    }

    fn state(&self) -> String {
        self.memory.export(self.owner(), &self.options).unwrap()
    }
}
