//! The real binary from outside: its command line and its protocol.

mod support;

mod bad_input;
mod check;
mod code_commands;
mod code_names;
mod code_sdks;
mod code_wrappers;
mod codec;
mod config;
mod convert;
mod fix;
mod reports;
mod requests;
mod rule_snapshots;
mod server_actions;
mod server_code;
mod server_code_views;
mod server_diagnostics;
mod server_projects;
mod server_protocol;
mod server_views;
mod several_files;
mod writes;
