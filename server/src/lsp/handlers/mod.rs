//! One file for each kind of request. Each is a plain function of one revision of a document.

pub mod action_edits;
pub mod as_commands;
pub mod code_actions;
pub mod commands;
pub mod custom;
pub mod hints;
pub mod hover;
pub mod lenses;
pub mod navigation;
pub mod preview;
