//! The language server. Only this module knows tower-lsp, ropey and UTF-16.

mod backend;
mod checking;
mod client;
mod code;
mod configuration;
mod diagnostics;
mod documents;
mod handlers;
mod markdown;
mod paths;
mod positions;
mod publisher;
mod revision;
mod schemas;
mod settings;
mod transport;

use backend::Backend;
use documents::Documents;
use tower_lsp::LspService;

use schema_lsp_core::provider::Profile;
use schema_lsp_core::stack;

/// The `source` of every diagnostic, and the prefix of every command and setting.
const NAME: &str = "schema-lsp";
/// Requests wait for the analysis of their document, so one slow document can hold many of these.
const MOST_HANDLER_THREADS: usize = 64;

/// Serves standard input and output until the client leaves or its process ends. Returns whether it asked for a
/// shutdown first.
pub fn serve(profile: Option<&'static Profile>, client_process: Option<i32>) -> Result<bool, String> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .with_target(false)
        .init();
    let cannot_start = |error: std::io::Error| format!("cannot start the server: {error}");
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(stack::BYTES)
        .max_blocking_threads(MOST_HANDLER_THREADS)
        .build()
        .map_err(cannot_start)?;
    let (outbox, handle) = (transport::Outbox::open().map_err(cannot_start)?, runtime.handle().clone());
    let (service, socket) = LspService::build(|client| {
        let refreshing = client.clone();
        let refresh = move |abilities| drop(handle.spawn(backend::refresh_views(refreshing.clone(), abilities)));
        Backend::new(client, Documents::new(profile, refresh))
    })
    .custom_method("schema-lsp/preview", Backend::preview)
    .custom_method("schema-lsp/convert", Backend::convert)
    .custom_method("schema-lsp/decode", Backend::decode)
    .custom_method("schema-lsp/status", Backend::status)
    .custom_method("schema-lsp/safeFixes", Backend::safe_fixes)
    .finish();
    publisher::start(&service.inner().documents).map_err(cannot_start)?;
    let was_shut_down = runtime.block_on(transport::serve(service, socket, outbox, client_process));
    runtime.shutdown_background();
    was_shut_down.map_err(cannot_start)
}
