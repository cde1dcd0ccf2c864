//! What the client can do.

use serde_json::Value as Json;

use super::positions::Encoding;

#[derive(Clone, Default)]
pub struct Client {
    pub encoding: Encoding,
    /// It takes a code action only as a command.
    pub lacks_actions: bool,
    pub lacks_markdown: bool,
    pub resolves_edits: bool,
    pub takes_versioned_edits: bool,
    pub shows_documents: bool,
    /// It has inlay hints but no code lens, as Helix does, so it needs another way to the preview.
    pub lacks_lenses: bool,
    pub gives_configuration: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
}

impl Client {
    /// A client that says nothing at all about hovers or code actions gets their usual forms.
    pub fn of(capabilities: &Json) -> Self {
        let can = |pointer: &str| capabilities.pointer(pointer) == Some(&Json::Bool(true));
        let (document, offered) = (&capabilities["textDocument"], &capabilities["general"]["positionEncodings"]);
        let (actions, hover) = (&document["codeAction"], &document["hover"]);
        let signs_of_actions = ["codeActionLiteralSupport", "resolveSupport", "dataSupport"];
        let format = texts(&hover["contentFormat"]).find(|format| matches!(*format, "markdown" | "plaintext"));
        Self {
            encoding: Encoding::negotiate(texts(offered)),
            lacks_actions: !actions.is_null() && signs_of_actions.iter().all(|sign| actions[sign].is_null()),
            lacks_markdown: !hover.is_null() && format != Some("markdown"),
            resolves_edits: texts(&actions["resolveSupport"]["properties"]).any(|property| property == "edit"),
            takes_versioned_edits: can("/workspace/workspaceEdit/documentChanges"),
            lacks_lenses: !document["inlayHint"].is_null() && document["codeLens"].is_null(),
            shows_documents: can("/window/showDocument/support"),
            gives_configuration: can("/workspace/configuration"),
            refreshes_hints: can("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: can("/workspace/codeLens/refreshSupport"),
        }
    }
}

fn texts(list: &Json) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str)
}
