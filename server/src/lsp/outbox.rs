//! Standard output, shared by tower-lsp and the publisher of diagnostics, one whole message at a time.

use std::io::{self, Write};
use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Poll};
use std::thread::JoinHandle;

use serde::Serialize;
use tokio::io::AsyncWrite;

/// tower-lsp flushes only between messages, so each flush is sent as one piece.
pub struct Outbox {
    pending: Vec<u8>,
    sender: mpsc::Sender<Vec<u8>>,
}

/// The thread ends once the outbox is dropped and all that it took is written.
pub fn open() -> io::Result<(Outbox, JoinHandle<()>)> {
    let (sender, receiver) = mpsc::channel::<Vec<u8>>();
    let writer =
        std::thread::Builder::new().spawn(move || receiver.into_iter().for_each(|messages| write(&[&messages])))?;
    Ok((Outbox { pending: Vec::new(), sender }, writer))
}

/// Sends a notification straight from its Rust form. tower-lsp would first build a JSON tree of
/// it, which for a thousand diagnostics takes longer than finding them.
pub fn notify(method: &str, params: &impl Serialize) {
    let mut body = format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":"#).into_bytes();
    serde_json::to_writer(&mut body, params).expect("these types serialize");
    body.push(b'}');
    write(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body]);
}

fn write(parts: &[&[u8]]) {
    let mut stdout = io::stdout().lock();
    // A client that has gone closes our input too, and that ends the server.
    parts.iter().try_for_each(|part| stdout.write_all(part)).and_then(|()| stdout.flush()).ok();
}

impl AsyncWrite for Outbox {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.pending.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        let messages = std::mem::take(&mut self.pending);
        Poll::Ready(if messages.is_empty() { Ok(()) } else { self.sender.send(messages).map_err(io::Error::other) })
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}
