//! One user over days and sessions, with edits, retries, drafts and erasures, beside another user who must not be
//! touched.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use arbitrary::Unstructured;
use beiwang::{Address, Memory, Message, Options, Target};

use crate::text::{below, message, pick, sentence};
use crate::{Verdict, memory, new_user, promises};

static MEMORIES: LazyLock<[Memory; 3]> = LazyLock::new(|| {
    [
        "",
        "arbitration = 'hybrid'\nmax_facts = 6\nmax_notes = 6\nlog_depth = 4",
        "arbitration = 'strict'\nsensitive = 'hold'",
    ]
    .map(memory)
});

const SESSIONS: [&str; 3] = ["phone", "laptop", "car"];
const PAUSES: [u64; 8] = [0, 1, 30, 30, 3_600, 86_400, 40 * 86_400, 400 * 86_400];
/// Words that no generated message holds.
const NEIGHBOURS: &str = "鹧鸪坞";
const ERASED: &str = "獬豸阁";

struct User<'a> {
    memory: &'a Memory,
    address: Address<'a>,
    histories: [Vec<Message>; SESSIONS.len()],
    clock: SystemTime,
}

pub fn check(bytes: &[u8]) -> Verdict {
    let (bytes, names) = (&mut Unstructured::new(bytes), [new_user(), new_user()]);
    let memory = &MEMORIES[below(bytes, MEMORIES.len())];
    let clock = SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_164_000);
    let [mut user, neighbour] = [&names[0], &names[1]].map(|name| User {
        memory,
        address: Address::new().user(name),
        histories: Default::default(),
        clock,
    });
    let told = format!("我住在{NEIGHBOURS}");
    memory.observe(neighbour.address.session(SESSIONS[0]), &told, &neighbour.options()).expect("any text is observed");
    let untouched = neighbour.export();

    for _ in 0..=below(bytes, 16) {
        user.clock += Duration::from_secs(pick(bytes, &PAUSES));
        user.act(bytes);
    }
    let state = user.export();
    promises::holds_no_identifier(&state);
    assert!(!state.contains(NEIGHBOURS) && neighbour.export() == untouched, "{state}");
    promises::survives_a_move(memory, user.address, &user.options());
    memory.forget_user(neighbour.address, &user.options()).expect("a user is forgotten");
    Verdict::Accepted
}

impl User<'_> {
    fn options(&self) -> Options {
        Options::at(self.clock.into())
    }

    fn export(&self) -> String {
        self.memory.export(self.address, &self.options()).expect("a user exports")
    }

    fn act(&mut self, bytes: &mut Unstructured) {
        let (memory, options, session) = (self.memory, self.options(), below(bytes, SESSIONS.len()));
        let chat = self.address.session(SESSIONS[session]);
        let text = if below(bytes, 3) == 2 { message(bytes) } else { sentence(bytes).to_owned() };
        let history = &mut self.histories[session];
        match below(bytes, 16) {
            0..=6 => self.say(session, text),
            7..=9 => history.push(Message::assistant(text)),
            10 => {
                history.truncate(below(bytes, history.len() + 1));
                self.say(session, text);
            }
            11 => {
                let before = self.export();
                promises::is_a_safe_turn(&memory.preview(chat, &text, &options).expect("any draft is read"));
                assert_eq!(self.export(), before, "a preview of {text:?} changed the state");
            }
            // With notes off, a text that gives no fact is refused.
            12 => {
                _ = memory
                    .remember(chat, &text, &options)
                    .inspect_err(|it| promises::holds_no_identifier(&it.to_string()))
            }
            13 => drop(memory.resume(chat, &text, &options).expect("any opening resumes")),
            14 => promises::shows_no_identifier(memory, chat, &text, &options),
            _ => self.tell_and_erase(session, bytes),
        }
    }

    fn say(&mut self, session: usize, text: String) {
        self.histories[session].push(Message::user(text));
        let (chat, history) = (self.address.session(SESSIONS[session]), &self.histories[session]);
        let [turn, retry] = [(); 2]
            .map(|()| self.memory.prepare(chat, history, &self.options()).expect("any history is prepared").turn);
        promises::is_a_safe_turn(&turn);
        assert!(!turn.injected().is_some_and(|memorandum| memorandum.contains(NEIGHBOURS)), "{turn:?}");
        assert_eq!((turn.injected(), turn.number()), (retry.injected(), retry.number()), "a retry of {history:?}");
    }

    /// What is forgotten leaves the state, and the history that is sent again does not bring it back.
    fn tell_and_erase(&mut self, session: usize, bytes: &mut Unstructured) {
        let told = pick(bytes, &["我住在", "记住，备用钥匙放在", "昨天跟领导吵了一架，就在", "我明天下午三点要去"]);
        self.say(session, format!("{told}{ERASED}"));
        let chat = self.address.session(SESSIONS[session]);
        self.memory.forget(chat, Target::Matching(ERASED), &self.options()).expect("words are forgotten");
        self.histories[session].push(Message::assistant("好的"));
        self.say(session, "还有呢".to_owned());
        let state = self.export();
        assert!(!state.contains(ERASED), "{:?} left {state}", self.histories);
    }
}
