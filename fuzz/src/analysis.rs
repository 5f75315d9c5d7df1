//! A short conversation: each message is analysed and observed, and what is left is exported and restored.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use beiwang::{Address, Memory, Role};

use crate::text::{below, message, pick};
use crate::{Verdict, memory, new_user, options, promises};

static MEMORY: LazyLock<Memory> = LazyLock::new(|| memory("max_facts = 8\nlog_depth = 4"));

pub fn check(bytes: &[u8]) -> Verdict {
    let (bytes, user, mut options) = (&mut Unstructured::new(bytes), new_user(), options());
    let chat = Address::new().user(&user).session("chat");
    for _ in 0..=below(bytes, 6) {
        let message = message(bytes);
        promises::fits_its_message(&MEMORY.analyze(&message, &options).expect("any text is read"), &message);
        options.role = pick(bytes, &[Role::User, Role::User, Role::User, Role::Assistant]);
        let turn = MEMORY.observe(chat, &message, &options).expect("any text is observed");
        promises::is_a_safe_turn(&turn);
        promises::shows_no_identifier(&MEMORY, chat, &message, &options);
    }
    let state = MEMORY.export(chat, &options).expect("a session exports");
    promises::holds_no_identifier(&state);
    MEMORY.forget_user(chat, &options).expect("a user is forgotten");
    MEMORY.restore(chat, &state, &options).unwrap_or_else(|cause| panic!("{cause}: {state}"));
    MEMORY.forget_user(chat, &options).expect("a user is forgotten");
    Verdict::Accepted
}
