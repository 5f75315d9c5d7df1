//! A state that format 1 stored, thinned out or damaged. What is accepted must be whole, and safe to use.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use arbitrary::Unstructured;
use beiwang::{Address, Memory};
use serde_json::Value;

use crate::json::damaged;
use crate::text::{below, message};
use crate::{Verdict, memory, new_user, options, promises};

static MEMORY: LazyLock<Memory> = LazyLock::new(|| memory(""));

/// The users' states in the fixture, which is a list of Redis commands.
static STATES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let commands = include_str!("../../crates/beiwang/tests/fixtures/format-1/redis.jsonl").lines();
    let commands = commands.map(|line| serde_json::from_str::<Vec<String>>(line).expect("a command is JSON"));
    let states = commands.flatten().filter_map(|word| serde_json::from_str::<Value>(&word).ok());
    states.filter(|state| state["format"] == 1 && state["sessions"][0]["id"] != "").collect()
});

pub fn check(bytes: &[u8]) -> Verdict {
    let (bytes, name, options) = (&mut Unstructured::new(bytes), new_user(), options());
    let (user, mut old) = (Address::new().user(&name), STATES[below(bytes, STATES.len())].clone());
    let kept = thin_out(bytes, &mut old);
    let state = damaged(bytes, old.clone());
    let is_intact = serde_json::from_str::<Value>(&state).is_ok_and(|state| state == old);
    if let Err(error) = MEMORY.restore(user, &state, &options) {
        assert!(!is_intact, "{error}: {state}");
        promises::holds_no_identifier(&error.to_string());
        return Verdict::Refused;
    }
    let migrated = MEMORY.export(user, &options).expect("a migrated user exports");
    promises::holds_no_identifier(&without_session_ids(&migrated));
    // Results name their sessions, so they would show it.
    if promises::identifier_in(&migrated).is_some() {
        MEMORY.forget_user(user, &options).expect("a user is forgotten");
        return Verdict::Accepted;
    }
    assert!(!is_intact || kept.is_subset(&remembered(user, &old)), "{state} became {migrated}");

    let chat = user.session(old["sessions"][0]["id"].as_str().expect("a session has an id"));
    for _ in 0..below(bytes, 4) {
        let message = message(bytes);
        promises::is_a_safe_turn(&MEMORY.observe(chat, &message, &options).expect("a migrated session goes on"));
        promises::shows_no_identifier(&MEMORY, chat, &message, &options);
    }
    // Damage may have put the version at its cap, past which a state is rightly refused.
    if is_intact {
        promises::survives_a_move(&MEMORY, user, &options);
    }
    MEMORY.forget_user(user, &options).expect("a user is forgotten");
    Verdict::Accepted
}

/// Ids are the application's, and are stored as given, so damage may put anything in one.
fn without_session_ids(state: &str) -> String {
    let mut state: Value = serde_json::from_str(state).expect("a state is JSON");
    for (list, field) in [("/sessions", "id"), ("/lasting/pending", "session")] {
        let items = state.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        items.for_each(|item| item[field] = Value::Null);
    }
    state.to_string()
}

/// The objects of the facts and the lines of the instructions, in the sessions that `old` had.
fn remembered(user: Address, old: &Value) -> BTreeSet<String> {
    let (mut found, options) = (BTreeSet::new(), options());
    for session in old["sessions"].as_array().into_iter().flatten().filter_map(|session| session["id"].as_str()) {
        let facts = MEMORY.facts(user.session(session), &options).expect("facts are listed");
        let pending = MEMORY.pending(user.session(session), &options).expect("pending facts are listed");
        let instructions = MEMORY.instructions(user.session(session), &options).expect("instructions are listed");
        let objects = facts.iter().filter_map(|it| it.object()).chain(pending.iter().filter_map(|it| it.object()));
        found.extend(objects.chain(instructions.iter().map(|it| it.text())).map(str::to_owned));
    }
    found
}

/// Takes some items out, and gives the same of the live ones that stay.
fn thin_out(bytes: &mut Unstructured, state: &mut Value) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    let sessions = (0..state["sessions"].as_array().map_or(0, Vec::len)).map(|at| format!("/sessions/{at}/items"));
    for list in sessions.chain(["/lasting/profile".to_owned(), "/lasting/pending".to_owned()]) {
        let Some(items) = state.pointer_mut(&list).and_then(Value::as_array_mut) else { continue };
        items.retain(|_| below(bytes, 8) < 7);
        let live = items.iter().filter(|item| item["ended"].is_null());
        let texts = live.flat_map(|item| [&item["fact"]["object"], &item["instruction"]["text"]]);
        lines.extend(texts.filter_map(Value::as_str).map(str::to_owned));
    }
    lines
}
