//! Tells a client's own requests, for a title, tags and the like, from what a person wrote.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};
use serde_json::Value;

/// A chore says what it is at once, or after the chat that it pastes in.
const EDGE_BYTES: usize = 600;

/// Patterns for the system prompt's opening, and for the two ends of the last message.
static CHORES: LazyLock<[RegexSet; 2]> = LazyLock::new(|| {
    ["system", "user"].map(|role| {
        let lines = include_str!("background.txt").lines().filter_map(|line| line.split_once(' '));
        let patterns = lines.filter(|(roles, _)| *roles == role || *roles == "any").map(|(_, pattern)| pattern);
        RegexSetBuilder::new(patterns)
            .unicode(false)
            .case_insensitive(true)
            .build()
            .expect("the tests load the patterns")
    })
});

/// So that no request waits for it.
pub fn load() {
    LazyLock::force(&CHORES);
}

pub fn is_chore(body: &Value) -> bool {
    let messages = body["messages"].as_array().or(body["input"].as_array()).map_or(&[][..], Vec::as_slice);
    let with_role = |message: Option<&'_ Value>, roles: &[&str]| {
        message.is_some_and(|it| roles.iter().any(|role| it["role"] == *role))
    };
    let first = messages.first().filter(|_| with_role(messages.first(), &["system", "developer"]));
    let last = messages.last().filter(|_| with_role(messages.last(), &["user"]));
    // A chore pastes the chat into one message. An application's own prompt goes on to have replies after it.
    let is_one_message = !messages.iter().any(|message| message["role"] == "assistant");
    let system = [&body["system"], &body["instructions"]].into_iter().chain(first.map(|it| &it["content"]));
    let [in_system, in_message] = &*CHORES;
    is_one_message && system.flat_map(texts).any(|text| in_system.is_match(opening(text)))
        || texts(last.map_or(&body["input"], |it| &it["content"])).any(|text| {
            in_message.is_match(opening(text)) || text.len() > EDGE_BYTES && in_message.is_match(ending(text))
        })
}

fn texts(content: &Value) -> impl Iterator<Item = &str> {
    content
        .as_str()
        .into_iter()
        .chain(content.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str()))
}

fn opening(text: &str) -> &[u8] {
    &text.as_bytes()[..text.len().min(EDGE_BYTES)]
}

fn ending(text: &str) -> &[u8] {
    &text.as_bytes()[text.len().saturating_sub(EDGE_BYTES)..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn is_chore_with(system: &str, user: &str) -> bool {
        is_chore(&json!({"messages": [{"role": "system", "content": system}, {"role": "user", "content": user}]}))
    }

    #[test]
    fn knows_a_chore_by_its_message() {
        let pasted = format!("{}\nWrite a short title for this conversation.", "USER: 我住在长沙\n".repeat(99));
        for message in [
            "### Task:\nGenerate a concise, 3-5 word title with an emoji summarizing the chat history.\n### Guidelines:",
            "### Task:\nGenerate 1-3 broad tags categorizing the main themes of the chat history.",
            "### Task:\nSuggest 3-5 relevant follow-up questions that the user might ask next in this conversation.",
            "### Task:\nAnalyze the chat history to determine the necessity of generating search queries.",
            "### Task:\nYou are an autocompletion system. Continue the text in `<text>`.",
            "### Task:\nName the mood.\n### Chat History:\n<chat_history>\nUSER: 我对花生过敏\n</chat_history>",
            "Based on the chat history, give this conversation a name.\n我对花生过敏",
            "Please help me predict the three most likely questions that human would ask.",
            "user: 我对花生过敏\n请总结上述对话为10个字以内的标题，不需要包含标点符号",
            "请为以下对话生成一个简短的标题：\n用户：我对花生过敏",
            "使用四到五个字直接返回这句话的简要主题，不要解释",
            "简要总结一下对话内容，用作后续的上下文提示 prompt，控制在 200 字以内",
            "You are asked to generate a concise chat title by decomposing the user's input.\n我对花生过敏",
            "Query: History:\nUSER: 我对花生过敏\nQuery: 查天气",
            &pasted,
        ] {
            assert!(is_chore_with("", message), "{message}");
        }
    }

    #[test]
    fn knows_a_chore_by_its_system_prompt() {
        for system in [
            "你是一名擅长会话的助理，你需要将用户的会话总结为 10 个字以内的标题",
            "总结给出的会话，将其总结为语言为 zh-CN 的 10 字内标题",
            "You are a professional conversation summarizer. Generate a concise title that captures the conversation.",
            "You are a title generator. You output ONLY a thread title.",
        ] {
            assert!(is_chore_with(system, "我对花生过敏"), "{system}");
            assert!(is_chore(&json!({"instructions": system, "input": "我对花生过敏"})));
            assert!(is_chore(&json!({"system": [{"text": system}], "messages": [{"role": "user", "content": "好"}]})));
        }
    }

    #[test]
    fn leaves_a_person_alone() {
        for (system, message) in [
            ("", "我在写毕业论文，帮我起个标题"),
            ("", "我在做对话系统，怎么给数据打标签"),
            ("", "我们换个主题，接着刚才的对话"),
            ("", "Write a title for my essay on conversation analysis"),
            (
                "",
                "### Task:\nRespond to the user query using the provided context.\n<user_query>我住在长沙</user_query>",
            ),
            ("你是写作助手。在对话中帮用户润色文章、生成标题。", "我住在长沙"),
            ("You are a helpful assistant. Keep the conversation friendly. Do not write titles.", "我住在长沙"),
            ("You suggest book titles in a friendly conversation.", "我住在长沙"),
        ] {
            assert!(!is_chore_with(system, message), "{system}{message}");
        }
    }
}
