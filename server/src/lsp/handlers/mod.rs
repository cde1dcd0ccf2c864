//! One file for each kind of request. Each is a plain function of one revision of a document.

pub mod action_edits;
pub mod as_commands;
pub mod code_actions;
pub mod code_fixes;
pub mod commands;
pub mod custom;
pub mod hints;
pub mod hover;
pub mod lenses;
pub mod navigation;
pub mod preview;

use tower_lsp::lsp_types::CodeActionKind;

/// Whether a request's `only` covers a kind of action, as `source` covers `source.fixAll`.
fn is_wanted(kind: &CodeActionKind, only: Option<&[CodeActionKind]>) -> bool {
    let covers = |wanted: &CodeActionKind| {
        let rest = kind.as_str().strip_prefix(wanted.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.') || wanted.as_str().is_empty())
    };
    only.is_none_or(|only| only.iter().any(covers))
}
