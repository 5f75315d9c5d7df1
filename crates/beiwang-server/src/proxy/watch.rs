//! Passes a reply on, piece by piece and unchanged, and reads along.

use std::io::{self, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::body::{Bytes, HttpBody};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use flate2::write::{GzDecoder, ZlibDecoder};
use hyper::body::{Frame, SizeHint};

use super::plan::Learner;
use super::provider::root_cause;
use super::reply::Reader;
use crate::Engine;
use crate::guard::Place;

type Piece = Option<io::Result<Frame<Bytes>>>;

pub struct Watch {
    body: reqwest::Body,
    listener: Option<Listener>,
    /// The piece that ends the reply waits until that is stored, so that the client's next call finds it.
    last: Option<Pin<Box<dyn Future<Output = Piece> + Send>>>,
    _place: Option<Place>,
}

pub struct Listener {
    engine: Arc<Engine>,
    learner: Learner,
    decoder: Decoder,
    reader: Reader,
}

/// For a provider that compresses though it was asked not to.
enum Decoder {
    None,
    Gzip(GzDecoder<Vec<u8>>),
    Deflate(ZlibDecoder<Vec<u8>>),
}

impl Listener {
    /// There is none for a reply that cannot be decoded. The next request's history brings it.
    pub fn new(engine: Arc<Engine>, learner: Learner, headers: &HeaderMap) -> Option<Self> {
        let header = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default().to_ascii_lowercase();
        let decoder = match &*header(CONTENT_ENCODING) {
            "" | "identity" => Decoder::None,
            "gzip" | "x-gzip" => Decoder::Gzip(GzDecoder::new(Vec::new())),
            "deflate" => Decoder::Deflate(ZlibDecoder::new(Vec::new())),
            _ => return None,
        };
        Some(Self { engine, learner, decoder, reader: Reader::new(header(CONTENT_TYPE).contains("event-stream")) })
    }

    /// Says whether there is no need to read on.
    fn feed(&mut self, bytes: &[u8]) -> bool {
        let decode = |decoder: &mut dyn Write| decoder.write_all(bytes).and_then(|()| decoder.flush());
        let decoded = match &mut self.decoder {
            Decoder::None => return self.reader.feed(bytes),
            Decoder::Gzip(decoder) => decode(decoder).map(|()| std::mem::take(decoder.get_mut())),
            Decoder::Deflate(decoder) => decode(decoder).map(|()| std::mem::take(decoder.get_mut())),
        };
        decoded.map_or(true, |bytes| self.reader.feed(&bytes))
    }

    async fn end(self) {
        let Self { engine, learner, reader, .. } = self;
        let Some(reply) = reader.end() else { return };
        let bytes = reply.texts.iter().map(String::len).sum();
        let learn = move |engine: &Engine| {
            learner.learn(engine, reply);
            Ok(())
        };
        _ = engine.run_turn(bytes, learn).await;
    }
}

impl Watch {
    pub fn new(body: reqwest::Body, listener: Option<Listener>, place: Option<Place>) -> Self {
        Self { body, listener, last: None, _place: place }
    }
}

impl HttpBody for Watch {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Piece> {
        let this = &mut *self;
        loop {
            if let Some(last) = &mut this.last {
                let piece = ready!(last.as_mut().poll(context));
                this.last = None;
                return Poll::Ready(piece);
            }
            let frame = match ready!(Pin::new(&mut this.body).poll_frame(context)).transpose() {
                Ok(frame) => frame,
                Err(error) => {
                    let cause = root_cause(error);
                    tracing::warn!(target: "beiwang", %cause, "the provider's reply was cut short");
                    this.last = Some(Box::pin(async {
                        // An error closes the connection at once, so what came before must be written first.
                        tokio::task::yield_now().await;
                        Some(Err(io::Error::other(cause)))
                    }));
                    continue;
                }
            };
            // With a known length, the server asks for nothing after the last byte.
            let is_last = frame.is_none() || this.body.size_hint().exact() == Some(0);
            let bytes = frame.as_ref().and_then(Frame::data_ref);
            let Some(listener) = this.listener.take_if(|it| bytes.is_some_and(|bytes| it.feed(bytes)) || is_last)
            else {
                return Poll::Ready(frame.map(Ok));
            };
            this.last = Some(Box::pin(async {
                listener.end().await;
                frame.map(Ok)
            }));
        }
    }

    fn size_hint(&self) -> SizeHint {
        if self.last.is_some() { SizeHint::default() } else { self.body.size_hint() }
    }
}
