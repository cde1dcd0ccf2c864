//! The language server. Only this module knows tower-lsp, ropey and UTF-16.

mod backend;
mod checking;
mod diagnostics;
mod documents;
mod handlers;
mod markdown;
mod outbox;
mod paths;
mod positions;
mod publisher;
mod revision;
mod settings;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use backend::Backend;
use documents::Documents;
use tower::ServiceBuilder;
use tower_lsp::jsonrpc::Request;
use tower_lsp::{LspService, Server};

use schema_lsp_core::provider::Profile;
use schema_lsp_core::stack;

/// The `source` of every diagnostic, and the prefix of every command and setting.
const NAME: &str = "schema-lsp";
/// Far more requests than an editor has under way, so that slow ones never hold up an edit.
const CONCURRENT_MESSAGES: usize = 1024;

/// Serves standard input and output. Returns whether the client asked for a shutdown before it left.
pub fn serve(profile: Option<&'static Profile>) -> Result<bool, String> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .with_target(false)
        .init();
    let cannot_start = |error: std::io::Error| format!("cannot start the server: {error}");
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(stack::BYTES)
        .max_blocking_threads(8)
        .build()
        .map_err(cannot_start)?;
    let documents = Arc::new(Documents::new(profile));
    let (outbox, writer) = outbox::open().map_err(cannot_start)?;
    let (service, socket) = LspService::build(|client| Backend::new(client, documents.clone()))
        .custom_method("schema-lsp/preview", Backend::preview)
        .custom_method("schema-lsp/convert", Backend::convert)
        .custom_method("schema-lsp/decode", Backend::decode)
        .custom_method("schema-lsp/status", Backend::status)
        .finish();
    let (client, handle, open) = (service.inner().client.clone(), runtime.handle().clone(), documents.clone());
    publisher::start(documents, move || drop(handle.spawn(backend::refresh_views(client.clone(), open.client()))))
        .map_err(cannot_start)?;

    // tower-lsp keeps reading after `exit` for as long as standard input is open.
    let (was_shut_down, exited) = (Arc::new(AtomicBool::new(false)), Arc::new(tokio::sync::Notify::new()));
    let (shutdown_seen, exit_seen) = (was_shut_down.clone(), exited.clone());
    let watch_lifecycle = move |request: Request| match request.into_parts() {
        (method, Some(id), _) if method == "shutdown" => {
            shutdown_seen.store(true, Ordering::Relaxed);
            // Some clients send `"params": null`, which tower-lsp refuses.
            Request::build(method).id(id).finish()
        }
        (method, id, params) => {
            if method == "exit" {
                exit_seen.notify_one();
            }
            let request = id.into_iter().fold(Request::build(method), |request, id| request.id(id));
            params.into_iter().fold(request, |request, params| request.params(params)).finish()
        }
    };
    let service = ServiceBuilder::new().map_request(watch_lifecycle).service(service);
    runtime.block_on(async {
        let input = tokio::io::BufReader::with_capacity(1 << 16, tokio::io::stdin());
        let server = Server::new(input, outbox, socket).concurrency_level(CONCURRENT_MESSAGES).serve(service);
        let after_last_replies = async {
            exited.notified().await;
            for _ in 0..16 {
                tokio::task::yield_now().await;
            }
        };
        tokio::select! { () = server => {}, () = after_last_replies => {} }
    });
    runtime.shutdown_background();
    writer.join().ok();
    Ok(was_shut_down.load(Ordering::Relaxed))
}
