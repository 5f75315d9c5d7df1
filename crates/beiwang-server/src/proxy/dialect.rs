//! Which interface a request speaks.

use axum::http::Method;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Chat,
    Responses,
    Messages,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Turn(Dialect),
    /// It carries a conversation, and is no turn of it.
    Aside(Dialect),
    Other,
}

impl Route {
    pub fn of(method: &Method, path: &str) -> Self {
        match path.trim_matches('/') {
            _ if method != Method::POST => Self::Other,
            "chat/completions" => Self::Turn(Dialect::Chat),
            "responses" => Self::Turn(Dialect::Responses),
            "messages" => Self::Turn(Dialect::Messages),
            "responses/input_tokens" | "responses/compact" => Self::Aside(Dialect::Responses),
            "messages/count_tokens" => Self::Aside(Dialect::Messages),
            _ => Self::Other,
        }
    }

    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Turn(dialect) | Self::Aside(dialect) => Some(dialect),
            Self::Other => None,
        }
    }
}

impl Dialect {
    /// The JSON pointer to the id of the reply that a request carries on from.
    pub fn previous(self) -> Option<&'static str> {
        match self {
            Self::Chat => None,
            Self::Responses => Some("/previous_response_id"),
            Self::Messages => Some("/thread/previous_message_id"),
        }
    }
}
