//! What the user is told when two instructions cannot both hold.

use crate::Group;

pub(crate) fn message(group: Group, one: &str, other: &str) -> String {
    format!("{}约束冲突：{one} vs {other}，请明确优先级", group_name(group))
}

/// Ids and markers are hashed from these names, so they never change.
pub(crate) fn group_name(group: Group) -> &'static str {
    match group {
        Group::Language => "语言",
        Group::Prohibition => "禁止",
        Group::OutputFormat => "格式",
        Group::Length => "长度",
        Group::Style => "风格",
        Group::Role => "角色",
        Group::Address => "称呼",
        Group::Domain => "领域",
        Group::Requirement => "要求",
    }
}
