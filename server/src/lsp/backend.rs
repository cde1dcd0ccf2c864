//! Forwards each method of the protocol to its handler.

use std::sync::Arc;

use serde_json::Value as Json;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::documents::Documents;
use super::handlers::commands::{self, PreviewFiles};
use super::handlers::{
    action_edits, as_commands, code_actions, code_fixes, custom, hints, hover, lenses, navigation, preview,
};
use super::markdown::without_links;
use super::revision::Revision;
use super::transport::uris;
use super::{NAME, client, configuration};

pub struct Backend {
    client: Client,
    pub documents: Arc<Documents>,
    preview_files: Arc<PreviewFiles>,
}

impl Backend {
    pub fn new(client: Client, documents: Arc<Documents>) -> Self {
        Self { client, documents, preview_files: Arc::default() }
    }

    /// Runs a handler on the document as it is now, on a thread where neither its time nor a panic
    /// can hold up the others. `None` if the document is not open.
    async fn with<T: Send + 'static>(
        &self,
        uri: &Url,
        handler: impl FnOnce(&Revision) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let (Some(mut revision), documents) = (self.documents.current(uri), self.documents.clone()) else {
            return Ok(None);
        };
        let run = move || {
            while revision.code().is_some_and(|code| code.is_superseded) {
                revision = documents.current(&revision.uri)?;
            }
            handler(&revision)
        };
        tokio::task::spawn_blocking(run).await.map_err(|error| {
            tracing::error!("an internal error stopped a request: {error}");
            Error::internal_error()
        })
    }

    async fn custom(&self, params: custom::Params, handler: CustomHandler) -> Result<Option<Json>> {
        self.with(&params.text_document.uri.clone(), move |revision| handler(revision, &params)).await
    }

    pub async fn preview(&self, params: custom::Params) -> Result<Option<Json>> {
        self.custom(params, preview::preview).await
    }

    pub async fn status(&self, params: custom::Params) -> Result<Option<Json>> {
        self.custom(params, custom::status).await
    }

    pub async fn convert(&self, params: custom::Params) -> Result<Option<Json>> {
        self.custom(params, custom::convert).await
    }

    pub async fn decode(&self, params: custom::Params) -> Result<Option<Json>> {
        self.custom(params, custom::decode).await
    }

    pub async fn safe_fixes(&self, params: custom::Params) -> Result<Option<Json>> {
        self.custom(params, custom::safe_fixes).await
    }

    fn look_at_disk(&self) {
        self.documents.look_at_disk();
        self.documents.projects.look_at_disk_soon();
    }

    /// Asks the client for something, and goes on waiting for its answer even if the request that led to this is
    /// cancelled: tower-lsp panics on an answer that nobody waits for.
    async fn ask<T: Send + 'static, F>(&self, question: impl FnOnce(Client) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>> + Send + 'static,
    {
        tokio::spawn(question(self.client.clone())).await.map_err(|_| Error::internal_error())?
    }
}

type CustomHandler = fn(&Revision, &custom::Params) -> Option<Json>;

/// Asks the client to fetch hints and lenses again, after a change that it did not make itself.
pub async fn refresh_views(client: Client, abilities: Arc<client::Client>) {
    if abilities.refreshes_hints {
        client.inlay_hint_refresh().await.ok();
    }
    if abilities.refreshes_lenses {
        client.code_lens_refresh().await.ok();
    }
}

fn capabilities(client: &client::Client) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(code_actions::KINDS.into()),
        resolve_provider: Some(true),
        ..Default::default()
    };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    ServerCapabilities {
        position_encoding: Some(client.encoding.kind()),
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(if client.lacks_actions { true.into() } else { actions.into() }),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::ALL
                .into_iter()
                .chain(client.lacks_actions.then_some(as_commands::APPLY))
                .map(str::to_owned)
                .collect(),
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}

// Handlers run concurrently but start in order, so each one reads or changes the documents before
// its first await.
#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        // The transport has put the parameters here, as plain JSON.
        let params = params.initialization_options.unwrap_or_default();
        let client = client::Client::of(&params["capabilities"]);
        let capabilities = capabilities(&client);
        self.documents.set_client(client);
        configuration::start(&self.client, &self.documents, &params).await;
        let server_info = ServerInfo { name: NAME.to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        configuration::pull(&self.client, &self.documents).await;
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.documents.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.documents.change(params.text_document.uri, params.text_document.version, &params.content_changes);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents.close(params.text_document.uri);
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.look_at_disk();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.look_at_disk();
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        configuration::change(&self.client, &self.documents, &params.settings).await;
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        configuration::change_folders(&self.client, &self.documents, params.event).await;
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.with(&params.text_document.uri.clone(), move |revision| {
            let actions = match revision.code() {
                Some(code) => code_fixes::offer(revision, code, &params),
                None => code_actions::offer(revision, &params),
            };
            Some(if revision.client.lacks_actions { as_commands::of(actions) } else { actions })
        })
        .await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(ticket) = action_edits::Ticket::of(&action) else { return Ok(action) };
        let resolved =
            self.with(&ticket.uri.clone(), move |revision| action_edits::resolve(revision, action, &ticket)).await?;
        resolved.ok_or(Error {
            message: "the document has changed since this action was offered".into(),
            ..Error::new(ErrorCode::ContentModified)
        })
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.with(&text_document.uri, move |revision| hover::hover(revision, position)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.with(&params.text_document.uri, move |revision| Some(hints::inlay_hints(revision, params.range))).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.with(&params.text_document.uri, |revision| Some(lenses::code_lenses(revision))).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.with(&text_document.uri, move |revision| navigation::definition(revision, position).map(Into::into)).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (TextDocumentPositionParams { text_document, position }, open) =
            (params.text_document_position, self.documents.all_current());
        self.with(&text_document.uri, move |revision| {
            navigation::references(revision, position, params.context.include_declaration, &open)
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Json>> {
        if let Some(edit) = as_commands::edit_in(&params.arguments).filter(|_| params.command == as_commands::APPLY) {
            return self.ask(|client| async move { client.apply_edit(edit).await }).await.map(|_| None);
        }
        let uri =
            params.arguments.first().and_then(|first| first.get("uri").unwrap_or(first).as_str()).map(uris::accept);
        let uri = uri
            .filter(|_| commands::ALL.contains(&&*params.command))
            .ok_or_else(|| Error::invalid_params("expected a known command and a document's URI"))?;
        let files = self.preview_files.clone();
        let outcome = self.with(&uri, move |revision| Some(commands::run(&params.command, revision, &files))).await?;
        self.look_at_disk();
        match outcome.unwrap_or_else(|| Err("that document is not open".to_owned())) {
            Ok(commands::Done::Show(uri)) if self.documents.client().shows_documents => {
                let shown = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
                self.ask(|client| async move { client.show_document(shown).await }).await?;
            }
            Ok(commands::Done::Show(uri)) => {
                self.client.show_message(MessageType::INFO, format!("The preview is in {}", uri.path())).await
            }
            Ok(commands::Done::Say(message)) => {
                self.client.show_message(MessageType::INFO, without_links(&message)).await
            }
            Err(reason) => self.client.show_message(MessageType::ERROR, without_links(&reason)).await,
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::LspService;

    use super::*;

    #[tokio::test]
    async fn a_panic_fails_only_its_own_request() {
        let (service, _socket) = LspService::new(|client| Backend::new(client, Documents::new(None, drop)));
        let (backend, uri) = (service.inner(), Url::parse("untitled:a").unwrap());
        backend.documents.open(TextDocumentItem::new(uri.clone(), "json".to_owned(), 7, "{}".to_owned()));
        assert_eq!(backend.with::<i32>(&uri, |_| panic!("a fault in a handler")).await, Err(Error::internal_error()));
        assert_eq!(backend.with(&uri, |revision| Some(revision.version)).await, Ok(Some(7)));
    }
}
