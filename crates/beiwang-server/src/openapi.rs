//! The OpenAPI document, from the schemas of the calls.

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use beiwang::api::{self, Description};
use serde_json::{Map, Value, json};

use crate::calls;

const FAILURES: [(&str, &str); 8] = [
    ("400", "The request is wrong, and nothing was changed. The message says how."),
    ("401", "The token is missing or wrong."),
    ("403", "The host or the origin is not allowed."),
    ("408", "The request came too slowly."),
    ("409", "The memorandum of a signed tool round is lost. Restart the turn."),
    ("413", "The request or a text in it is too large."),
    ("500", "A stored record or a pack is damaged."),
    ("503", "The store did not answer, or the server is busy. Try again."),
];

pub fn routes(has_token: bool) -> Router {
    let document = Bytes::from(document(has_token).to_string());
    Router::new().route("/openapi.json", get(|| async { ([(CONTENT_TYPE, "application/json")], document) }))
}

fn document(has_token: bool) -> Value {
    let (described, mut schemas) = api::catalogue();
    let own_codes =
        ["busy", "not_found", "panic", "too_slow", "wrong_host", "wrong_method", "wrong_origin", "wrong_token"];
    let code = json!({"anyOf": [{"$ref": "#/components/schemas/ErrorKind"}, {"type": "string", "enum": own_codes}]});
    let fields = json!({"code": code, "message": {"type": "string"}});
    schemas.insert("Error".into(), json!({"type": "object", "required": ["code", "message"], "properties": fields}));

    let mut paths = Map::new();
    for Description { name, about, request, answer } in described {
        let mut call = operation(name, about, "application/json", answer);
        call["requestBody"] = json!({"required": true, "content": {"application/json": {"schema": request}}});
        paths.insert(calls::path(name), json!({"post": call}));
    }
    let mut health = operation("health", "Says that the server is up.", "application/json", json!({"type": "object"}));
    health["security"] = json!([]);
    paths.insert(calls::HEALTH.into(), json!({"get": health}));
    let metrics = operation("prometheus", "The counts, for Prometheus.", "text/plain", json!({"type": "string"}));
    paths.insert(calls::METRICS.into(), json!({"get": metrics}));

    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "beiwang",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "A memory for Chinese chat applications. The proxy under /v1 has the provider's own interface.",
        },
        "security": if has_token { json!([{"token": []}, {"bearer": []}]) } else { json!([]) },
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "token": {"type": "apiKey", "in": "header", "name": "X-Beiwang-Token"},
                "bearer": {"type": "http", "scheme": "bearer"},
            },
        },
    })
}

fn operation(name: &str, about: &str, media: &str, answer: Value) -> Value {
    let mut responses = json!({"200": {"description": "The result.", "content": {media: {"schema": answer}}}});
    for (status, meaning) in FAILURES {
        let error = json!({"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}});
        responses[status] = json!({"description": meaning, "content": error});
    }
    json!({"operationId": name, "description": about, "responses": responses})
}
