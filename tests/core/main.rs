//! `schema-lsp-core` as a host uses it, with nothing of the binary.

mod built_trees;
mod host;
mod layers;
mod made_up_providers;
mod small_stack;
