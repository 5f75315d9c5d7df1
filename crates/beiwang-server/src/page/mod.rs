//! The page's files. They hold no memory, so they need no token.

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::routing::get;

const FILES: [(&str, &str, &str); 5] = [
    ("/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/page.css", "text/css; charset=utf-8", include_str!("page.css")),
    ("/page.js", "text/javascript; charset=utf-8", include_str!("page.js")),
    ("/words.js", "text/javascript; charset=utf-8", include_str!("words.js")),
    ("/icon.svg", "image/svg+xml", include_str!("icon.svg")),
];

/// Only the page's own files run, no string can become markup, and no other page can frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub fn has(path: &str) -> bool {
    FILES.iter().any(|file| file.0 == path)
}

pub fn routes() -> Router {
    FILES.into_iter().fold(Router::new(), |routes, (path, media, text)| {
        let headers = [
            (CONTENT_TYPE, media),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (REFERRER_POLICY, "same-origin"),
            (CACHE_CONTROL, "no-cache"),
        ];
        routes.route(path, get(move || async move { (headers, text) }))
    })
}
