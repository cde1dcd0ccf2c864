//! Code actions for a client that takes them only as commands.

use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::{CodeActionOrCommand, CodeActionResponse, Command, WorkspaceEdit};

/// Its argument is an edit, which the client is then asked to apply.
pub const APPLY: &str = "schema-lsp.apply";

pub fn of(actions: CodeActionResponse) -> CodeActionResponse {
    let command = |offered| match offered {
        CodeActionOrCommand::Command(command) => Some(command),
        CodeActionOrCommand::CodeAction(action) => action
            .edit
            .map(|edit| Command::new(action.title, APPLY.to_owned(), Some(vec![json!(edit)])))
            .or(action.command),
    };
    actions.into_iter().filter_map(command).map(Into::into).collect()
}

pub fn edit_in(arguments: &[Json]) -> Option<WorkspaceEdit> {
    serde_json::from_str(&arguments.first()?.to_string()).ok()
}
