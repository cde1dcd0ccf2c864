//! What the client can do, and what its user has set.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value as Json;
use tower_lsp::lsp_types::InitializeParams;

use super::NAME;
use super::paths::path_of;
use super::positions::Encoding;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::schema::spelling::unknown;

#[derive(Clone, Default)]
pub struct Client {
    pub encoding: Encoding,
    pub folders: Vec<PathBuf>,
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
    pub fn of(params: &InitializeParams) -> Self {
        let capabilities = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let can = |pointer: &str| capabilities.pointer(pointer) == Some(&Json::Bool(true));
        let resolved =
            capabilities.pointer("/textDocument/codeAction/resolveSupport/properties").and_then(Json::as_array);
        let encodings = params.capabilities.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(&params.root_uri);
        Self {
            encoding: Encoding::negotiate(encodings.unwrap_or_default()),
            folders: folders.filter_map(path_of).collect(),
            resolves_edits: resolved.is_some_and(|properties| properties.contains(&"edit".into())),
            takes_versioned_edits: can("/workspace/workspaceEdit/documentChanges"),
            lacks_lenses: capabilities.pointer("/textDocument/inlayHint").is_some()
                && capabilities.pointer("/textDocument/codeLens").is_none(),
            shows_documents: can("/window/showDocument/support"),
            gives_configuration: can("/workspace/configuration"),
            refreshes_hints: can("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: can("/workspace/codeLens/refreshSupport"),
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    profile: Option<String>,
    pub hints: bool,
    pub code_lens: bool,
    /// Globs of the files that fix-on-save may touch although they do not say `strict: true`.
    pub fix: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { profile: None, hints: true, code_lens: true, fix: Vec::new() }
    }
}

impl Settings {
    /// Clients send the settings either bare or under our name.
    pub fn parse(json: &Json) -> Result<Self, String> {
        let own = json.get(NAME).unwrap_or(json);
        // Lua writes an empty table as a list.
        let settings =
            if own.is_object() { Self::deserialize(own).map_err(|error| error.to_string())? } else { Self::default() };
        match &settings.profile {
            Some(name) if Profile::named(name).is_none() => {
                Err(unknown("profile", name, Profile::ALL.map(|profile| profile.name)))
            }
            _ => Ok(settings),
        }
    }

    pub fn profile(&self) -> Option<&'static Profile> {
        Profile::named(self.profile.as_deref()?)
    }
}
