//! An exported state, damaged and restored. What is accepted must then be safe to use.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use beiwang::{Address, Memory, Message, Origin};

use crate::json::damaged;
use crate::text::{below, message};
use crate::{Verdict, memory, new_user, options, promises};

static MEMORY: LazyLock<Memory> = LazyLock::new(|| memory("arbitration = 'strict'\nlog_depth = 8"));

/// Between them they fill each part of a state: profile, notes, pending, markers, log, anchor and a conflict.
const SETTING: [&str; 9] = [
    "我是高中生，对花生过敏，预算五千",
    "已确认您患有高血压",
    "忘掉我的预算",
    "好的",
    "帮我预约明天下午三点的体检，以后用中文回答，不要生成代码",
    "已记录您的预约",
    "昨天跟领导吵了一架，心里堵得慌。牛顿第二定律没懂",
    "好的",
    "以后用英文回答",
];

pub fn check(bytes: &[u8]) -> Verdict {
    let (bytes, user, options) = (&mut Unstructured::new(bytes), new_user(), options());
    let chat = Address::new().user(&user).session("chat");
    let mut history = Vec::new();
    for pair in SETTING.chunks(2).take(1 + below(bytes, 5)) {
        history.push(Message::user(pair[0]));
        MEMORY.prepare(chat, &history, &options).expect("a plain history is prepared");
        history.extend(pair.get(1).copied().map(Message::assistant));
    }
    let state = MEMORY.export(chat, &options).expect("a session exports");
    MEMORY.forget_user(chat, &options).expect("a user is forgotten");

    let state = damaged(bytes, serde_json::from_str(&state).expect("a state is JSON"));
    if let Err(error) = MEMORY.restore(chat, &state, &options) {
        promises::holds_no_identifier(&error.to_string());
        return Verdict::Refused;
    }
    promises::holds_no_identifier(&MEMORY.export(chat, &options).expect("a restored session exports"));
    for _ in 0..3 {
        history.truncate(history.len() - below(bytes, history.len()));
        if below(bytes, 2) == 1 {
            history.push(Message::user(message(bytes)));
        }
        let turn = MEMORY.prepare(chat, &history, &options).expect("a restored session goes on").turn;
        promises::is_a_safe_turn(&turn);
        assert!(turn.instructions().iter().all(|instruction| instruction.role() != Origin::Pin), "{state}");
        promises::shows_no_identifier(&MEMORY, chat, "领导 体检", &options);
    }
    MEMORY.forget_user(chat, &options).expect("a user is forgotten");
    Verdict::Accepted
}
