//! The jobs that are timed, shared by criterion and by `measure`.

mod tenfold;

use std::error::Error;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use beiwang::{Address, Memory, Options, Settings};
use jieba_rs::Jieba;

const LINES_A_SESSION: usize = 8;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What is done with each message.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// jieba-rs `tag` alone, the yardstick.
    Tag,
    Analysis,
    Turn,
    /// A turn of a user, whose memorandum is then read.
    Memorandum,
    /// A turn under ten times the words and rules.
    Tenfold,
}

impl Job {
    pub const ALL: [Self; 5] = [Self::Tag, Self::Analysis, Self::Turn, Self::Memorandum, Self::Tenfold];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Bench {
    pub messages: Vec<String>,
    jieba: Jieba,
    bundled: Memory,
    tenfold: Memory,
    passes: AtomicUsize,
}

impl Bench {
    /// Reads the file that `BEIWANG_CORPUS` names, one message a line, or else the bundled sample.
    pub fn load() -> Result<Self> {
        let corpus = match std::env::var("BEIWANG_CORPUS") {
            Ok(path) => std::fs::read_to_string(&path).map_err(|cause| format!("{path}: {cause}"))?,
            Err(_) => include_str!("../sample.txt").to_owned(),
        };
        let lines = corpus.trim_start_matches('\u{feff}').lines().map(str::trim);
        let messages: Vec<String> = lines.filter(|line| !line.is_empty()).map(Into::into).collect();
        if messages.is_empty() {
            return Err("the corpus holds no message".into());
        }
        let pack = tempfile::NamedTempFile::new()?;
        std::fs::write(&pack, tenfold::pack()?)?;
        let mut enlarged = Settings::default();
        enlarged.packs.push(pack.path().into());
        let (bundled, tenfold) = (Memory::new(Settings::default())?, Memory::new(enlarged)?);
        Ok(Self { messages, jieba: Jieba::new(), bundled, tenfold, passes: AtomicUsize::new(0) })
    }

    /// Does `job` with every message, in sessions that no other pass uses, and calls `after_each` between them.
    pub fn pass(&self, job: Job, mut after_each: impl FnMut()) {
        let (pass, options) = (self.passes.fetch_add(1, Ordering::Relaxed), Options::default());
        for (number, messages) in self.messages.chunks(LINES_A_SESSION).enumerate() {
            let session =
                if matches!(job, Job::Tag | Job::Analysis) { String::new() } else { format!("{pass}-{number}") };
            for message in messages {
                let address = Address::from(&session);
                let address = if matches!(job, Job::Memorandum) { address.user(&session) } else { address };
                let turn = |memory: &Memory| memory.observe(address, message, &options).expect("a readable message");
                match job {
                    Job::Tag => _ = black_box(self.jieba.tag(message, true)),
                    Job::Analysis => {
                        _ = black_box(self.bundled.analyze(message, &options).expect("a readable message"))
                    }
                    Job::Turn => _ = black_box(turn(&self.bundled)),
                    Job::Memorandum => _ = black_box(turn(&self.bundled).injected()),
                    Job::Tenfold => _ = black_box(turn(&self.tenfold)),
                }
                after_each();
            }
        }
    }
}
