//! The words of a provider's reply, whole or streamed. One that was cut short or failed has none.

use std::collections::BTreeMap;

use serde_json::Value;

use super::events::Events;

/// A reply that needs more than this is passed on unread.
pub const MAX_BYTES: usize = 32 << 20;

#[derive(Debug, PartialEq)]
pub struct Reply {
    pub id: Option<String>,
    /// One for each assistant message, as the engine will read it in the next history.
    pub texts: Vec<String>,
}

pub enum Reader {
    Whole(Vec<u8>),
    Stream(Events, Streamed),
}

#[derive(Default)]
pub struct Streamed {
    id: Option<String>,
    blocks: BTreeMap<u64, String>,
    bytes: usize,
    /// Set by the event that ends the reply.
    outcome: Option<Option<Reply>>,
}

impl Reader {
    pub fn new(is_stream: bool) -> Self {
        if is_stream { Self::Stream(Events::default(), Streamed::default()) } else { Self::Whole(Vec::new()) }
    }

    /// Says whether there is no need to read on.
    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        match self {
            Self::Whole(body) => {
                body.extend_from_slice(bytes);
                body.len() > MAX_BYTES
            }
            Self::Stream(events, streamed) => {
                events.feed(bytes, |data| streamed.read(data));
                streamed.outcome.is_some() || events.held_bytes() + streamed.bytes > MAX_BYTES
            }
        }
    }

    pub fn end(self) -> Option<Reply> {
        match self {
            Self::Whole(body) => whole(&serde_json::from_slice(&body).ok()?),
            Self::Stream(mut events, mut streamed) => {
                events.end(|data| streamed.read(data));
                streamed.outcome?
            }
        }
    }
}

fn whole(body: &Value) -> Option<Reply> {
    let texts = if let Some(choices) = body["choices"].as_array() {
        vec![words(&choices.first()?["message"]["content"])]
    } else if let Some(items) = body["output"].as_array() {
        items.iter().filter(|item| item["type"] == "message").map(|item| words(&item["content"])).collect()
    } else {
        vec![words(body.get("content")?)]
    };
    body["error"].is_null().then(|| Reply { id: body["id"].as_str().map(str::to_owned), texts })
}

fn words(content: &Value) -> String {
    let blocks = content
        .as_array()
        .into_iter()
        .flatten()
        .filter(|block| block["type"] == "text" || block["type"] == "output_text");
    content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect::<Vec<_>>().join("\n")
}

impl Streamed {
    fn read(&mut self, data: &[u8]) {
        if self.outcome.is_some() {
            return;
        }
        if data == b"[DONE]" {
            return self.finish();
        }
        let Ok(event) = serde_json::from_slice::<Value>(data) else { return };
        let index = event["index"].as_u64().unwrap_or_default();
        match event["type"].as_str().unwrap_or_default() {
            kind if kind == "error" || kind == "response.failed" || !event["error"].is_null() => {
                self.outcome = Some(None)
            }
            "response.completed" | "response.incomplete" => self.outcome = Some(whole(&event["response"])),
            "message_start" => self.id = event["message"]["id"].as_str().map(str::to_owned),
            "content_block_start" if event["content_block"]["type"] == "text" => {
                self.add(index, &event["content_block"]["text"])
            }
            "content_block_delta" if event["delta"]["type"] == "text_delta" => self.add(index, &event["delta"]["text"]),
            "message_stop" => self.finish(),
            _ => {
                let is_first = |choice: &&Value| choice["index"].as_u64().unwrap_or_default() == 0;
                let Some(choice) = event["choices"].as_array().and_then(|it| it.iter().find(is_first)) else { return };
                self.add(0, &choice["delta"]["content"]);
                if choice["finish_reason"].as_str().is_some_and(|reason| !reason.is_empty() && reason != "null") {
                    self.finish();
                }
            }
        }
    }

    fn add(&mut self, block: u64, text: &Value) {
        let text = text.as_str().unwrap_or_default();
        self.bytes += text.len();
        self.blocks.entry(block).or_default().push_str(text);
    }

    fn finish(&mut self) {
        let text = Vec::from_iter(std::mem::take(&mut self.blocks).into_values()).join("\n");
        self.outcome = Some(Some(Reply { id: self.id.take(), texts: vec![text] }));
    }
}
