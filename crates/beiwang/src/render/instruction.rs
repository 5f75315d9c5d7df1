//! The imperative line of an instruction.

use compact_str::format_compact;

use crate::{Effect, Group, Str};

/// What the assistant would do, as a verb phrase.
pub(crate) fn deed(group: Group, value: &str) -> Str {
    match group {
        Group::Language => format_compact!("用{value}回答"),
        Group::OutputFormat if value.starts_with('分') => format_compact!("{value}回答"),
        Group::OutputFormat => format_compact!("使用{value}"),
        Group::Length if value.starts_with(|c: char| c.is_ascii_digit()) => format_compact!("把回答控制在{value}"),
        Group::Length => format_compact!("{value}回答"),
        Group::Style if value.starts_with('像') => format_compact!("{value}那样说话"),
        Group::Style if value.starts_with("like ") => format_compact!("Answer {value}"),
        Group::Style => format_compact!("用{value}的风格回答"),
        Group::Role => format_compact!("扮演{value}"),
        Group::Address => format_compact!("称呼用户为{value}"),
        Group::Domain => format_compact!("只讨论{value}相关的话题"),
        Group::Prohibition | Group::Requirement => value.into(),
    }
}

/// The deed of giving a part of a reply, for a ban that names only the part: 不要代码.
pub(crate) fn giving(thing: &str) -> Str {
    format_compact!("输出{thing}")
}

/// The line that sets or lifts `deed`, whose `value` the user said after the character `before`.
pub(crate) fn line(group: Group, effect: Effect, deed: Str, value: &str, before: Option<char>) -> Str {
    match (group, effect) {
        (Group::Prohibition, Effect::Set) if deed.is_ascii() => format_compact!("Do not {deed}"),
        (Group::Prohibition, Effect::Set) if before == Some('少') => format_compact!("少{deed}"),
        (Group::Prohibition, Effect::Set) if deed.starts_with('有') => format_compact!("不能{deed}"),
        // 不用 would read as "need not".
        (Group::Prohibition, Effect::Set) if deed.starts_with('用') => format_compact!("不使{deed}"),
        (Group::Prohibition, Effect::Set) => format_compact!("不{deed}"),
        (Group::Prohibition, Effect::Lift) if deed.is_ascii() => format_compact!("You may {deed}"),
        (Group::Prohibition, Effect::Lift) => format_compact!("可以{deed}"),
        (_, Effect::Lift) => format_compact!("不必再{deed}"),
        (Group::Language, Effect::Set) => format_compact!("只{deed}"),
        (Group::OutputFormat, Effect::Set) if !value.starts_with('分') => format_compact!("用{value}格式回答"),
        (_, Effect::Set) => deed,
    }
}

pub(crate) fn not_too(style: &str) -> Str {
    format_compact!("回答不要过于{style}")
}

pub(crate) fn not_so(manner: &str, deed: &str) -> Str {
    format_compact!("不{manner}{deed}")
}

pub(crate) fn conditional(condition: &str, line: &str) -> Str {
    format_compact!("{condition}，{line}")
}
