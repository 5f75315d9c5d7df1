//! The server's own errors. None holds a user's words or a key.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use beiwang::ErrorKind;
use serde_json::{Value, json};

#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    code: Value,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &str, message: impl Into<String>) -> Self {
        Self { status, code: code.into(), message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        beiwang::api::invalid(message).into()
    }

    pub fn panic() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "panic", "a bug in beiwang ended this call")
    }

    /// In a shape that the SDKs of OpenAI and Anthropic both read.
    pub fn into_provider_response(self) -> Response {
        let kind = match self.status.as_u16() {
            401 => "authentication_error",
            403 => "permission_error",
            404 => "not_found_error",
            413 => "request_too_large",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        let error =
            json!({"type": kind, "code": self.code, "param": null, "message": format!("beiwang: {}", self.message)});
        respond(self.status, &json!({"type": "error", "error": error}))
    }
}

impl From<beiwang::Error> for Refusal {
    fn from(error: beiwang::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::ContextOverflow => StatusCode::BAD_REQUEST,
            ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::TurnLost => StatusCode::CONFLICT,
            ErrorKind::StoreUnavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        if status.is_server_error() {
            tracing::warn!(target: "beiwang", cause = %error, "a call failed");
        }
        Self { status, code: json!(error.kind()), message: error.to_string() }
    }
}

/// As the C library gives it.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        respond(self.status, &json!({"code": self.code, "message": self.message}))
    }
}

fn respond(status: StatusCode, body: &Value) -> Response {
    let mut response = (status, [(CONTENT_TYPE, "application/json")], body.to_string()).into_response();
    let advice = match status {
        StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, HeaderValue::from_static("1"))),
        _ => None,
    };
    response.headers_mut().extend(advice);
    response
}
