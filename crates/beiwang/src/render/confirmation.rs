//! What the user is told after a request to forget.

use crate::{Forget, Scope};

/// What a request did.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Done {
    MessageNotKept,
    User,
    Session,
    SessionOfMany,
    Instructions,
    NoInstructions,
    Matching,
    NoMatch,
    Nothing,
}

/// Claims what was done and no more. It never repeats the forgotten words.
pub(crate) fn after(done: Done, bans_stand: bool) -> String {
    let done = match done {
        Done::MessageNotKept => "这条消息不会记入记忆。",
        Done::User => "已清除关于您的记忆。",
        Done::Session => "已清除本次对话的记忆。",
        Done::SessionOfMany => {
            "已清除本次对话的记忆，其他对话中记下的信息仍然保留。如果您要全部删除，请说“忘掉关于我的一切”。"
        }
        Done::Instructions => "已清除您提过的回答要求。",
        Done::NoInstructions => "没有找到您提过的回答要求。",
        Done::Matching => "已删除相关的记忆。",
        Done::NoMatch => "没有找到相关的记忆。",
        Done::Nothing => "",
    };
    [done, if bans_stand { "此前的禁止要求仍然有效。" } else { "" }].concat()
}

/// Gives the exact words that would make a sure request of this one.
pub(crate) fn in_doubt(request: &Forget) -> String {
    let words = match (request.scope, &request.target) {
        (Scope::Matching, Some(target)) => &format!("忘掉关于{target}的记忆"),
        (Scope::Instructions, _) => "把回答要求都忘掉",
        (Scope::Message, _) => "刚才那句当我没说",
        _ if request.whole_user => "忘掉关于我的一切",
        _ => "忘记刚才的内容",
    };
    format!("没有删除任何记忆。如果您要删除，请说“{words}”。")
}
