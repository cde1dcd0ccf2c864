//! Standard output, one whole message at a time.

use std::io::{self, Write};
use std::sync::mpsc;

use serde::Serialize;
use serde_json::json;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Request, Response};

use super::uris;

/// A thread of its own writes what the handlers send, since a large reply would hold up the next edit.
pub struct Outbox(Sender);

#[derive(Clone)]
pub struct Sender(mpsc::Sender<Outgoing>);

enum Outgoing {
    Request(Request),
    Response(Response),
    /// It is told when all before it is written.
    Marker(oneshot::Sender<()>),
}

impl Outbox {
    pub fn open() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || receiver.into_iter().for_each(send))?;
        Ok(Self(Sender(sender)))
    }

    pub fn sender(&self) -> Sender {
        self.0.clone()
    }

    pub async fn written(self) {
        let (marker, reached) = oneshot::channel();
        self.0.0.send(Outgoing::Marker(marker)).ok();
        reached.await.ok();
    }
}

impl Sender {
    pub fn request(&self, request: Request) {
        self.0.send(Outgoing::Request(request)).ok();
    }

    pub fn respond(&self, response: Response) {
        self.0.send(Outgoing::Response(response)).ok();
    }
}

fn send(message: Outgoing) {
    match message {
        Outgoing::Request(request) => write(&uris::as_client_spells(json!(request))),
        Outgoing::Response(response) => {
            let (id, outcome) = response.into_parts();
            write(&Response::from_parts(id, outcome.map(uris::as_client_spells)));
        }
        Outgoing::Marker(marker) => drop(marker.send(())),
    }
}

/// Sends a notification straight from its Rust form. tower-lsp would first build a JSON tree of
/// it, which for a thousand diagnostics takes longer than finding them.
pub fn notify(method: &str, params: &impl Serialize) {
    #[derive(Serialize)]
    struct Notification<'a, P> {
        jsonrpc: &'a str,
        method: &'a str,
        params: P,
    }
    write(&Notification { jsonrpc: "2.0", method, params });
}

fn write(message: &impl Serialize) {
    let body = serde_json::to_vec(message).expect("these types serialize");
    let (header, mut stdout) = (format!("Content-Length: {}\r\n\r\n", body.len()), io::stdout().lock());
    // A client that has gone closes our input too, and that ends the server.
    [header.as_bytes(), &body].iter().try_for_each(|part| stdout.write_all(part)).and_then(|()| stdout.flush()).ok();
}
