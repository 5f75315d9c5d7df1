//! What logs call the fields of a message, and its speakers.

use std::collections::HashMap;
use std::sync::LazyLock;

use clap::ValueEnum;

use super::Speaker;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Field {
    Role,
    Content,
    Session,
    User,
    At,
    /// A member of a group chat.
    Speaker,
}

impl Field {
    pub const ALL: [Self; 6] = [Self::Role, Self::Content, Self::Session, Self::User, Self::At, Self::Speaker];

    pub fn name(self) -> &'static str {
        self.own_names()[0]
    }

    /// The names of our own JSON, of which the first that has a value counts.
    pub fn own_names(self) -> &'static [&'static str] {
        match self {
            Self::Role => &["role"],
            Self::Content => &["content", "text"],
            Self::Session => &["session", "session_id", "conversation_id"],
            Self::User => &["user", "user_id"],
            Self::At => &["at", "now", "timestamp", "created_at"],
            Self::Speaker => &["speaker"],
        }
    }

    fn other_names(self) -> &'static str {
        match self {
            Self::Role => {
                "sender from author who direction sendertype senderrole authorrole authortype fromtype \
                 roletype messagerole isbot isassistant isai isagent isuser fromuser \
                 角色 身份 发送方 发送者 发送人 发言人 发言方 说话人 说话方 消息来源 消息方向 发送方类型 发送者类型 \
                 发送者角色 发送方角色 发送者身份 发送人类型"
            }
            Self::Content => {
                "message msg body utterance messagetext messagecontent msgcontent \
                 内容 消息 文本 正文 消息内容 聊天内容 对话内容 会话内容 发言内容 消息文本"
            }
            Self::Session => {
                "sid conversation convid chat chatid thread threadid dialogid dialogueid ticketid \
                 会话 会话id 会话编号 会话号 对话id 对话编号 工单id 工单号 工单编号"
            }
            Self::User => {
                "uid username customer customerid visitor visitorid buyerid memberid accountid contactid enduserid \
                 openid externaluserid 用户 用户id 用户编号 用户名 用户账号 客户 客户id 客户编号 客户账号 \
                 访客 访客id 访客编号 买家 买家id 会员id 会员号"
            }
            Self::Speaker => "",
            Self::At => {
                "time ts date datetime created createtime createdtime sentat sendtime senttime msgtime messagetime \
                 时间 日期 时间戳 日期时间 发送时间 消息时间 创建时间 聊天时间"
            }
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        static FIELDS: LazyLock<HashMap<String, Field>> = LazyLock::new(|| {
            let names = |field: Field| field.own_names().iter().copied().chain(field.other_names().split_whitespace());
            Field::ALL.into_iter().flat_map(|field| names(field).map(move |name| (fold(name), field))).collect()
        });
        FIELDS.get(&fold(name)).copied()
    }
}

const SPEAKERS: [(Speaker, &str); 3] = [
    (
        Speaker::User,
        "user human customer client visitor buyer guest enduser inbound incoming \
         用户 客户 顾客 访客 买家 患者 学生 咨询者",
    ),
    (
        Speaker::Assistant,
        "assistant ai model bot robot chatbot gpt agent operator staff support seller outbound outgoing \
         客服 人工客服 智能客服 客服机器人 机器人 助手 ai助手 智能助手 坐席 座席 商家 卖家",
    ),
    (Speaker::Machinery, "system developer tool function 系统 系统消息 工具"),
];

pub fn speaker(role: &str) -> Option<Speaker> {
    let role = fold(role);
    SPEAKERS.iter().find(|(_, roles)| roles.split_whitespace().any(|known| known == role)).map(|(speaker, _)| *speaker)
}

/// `userId`, `user_id` and `User ID` are one name.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
