//! One file for each kind of request. Each is a plain function of one revision of a document.

pub mod action_edits;
pub mod code_actions;
pub mod commands;
pub mod custom;
pub mod hover;
pub mod marks;
pub mod navigation;
