//! Schemas as files in a repository: config, finding files, reading and writing them.

mod analysis;
pub mod config;
pub mod discover;
pub mod files;
pub mod generate;
mod links;
pub mod setup;
mod source_parts;
pub mod suppress;
mod workspace;

pub use analysis::{Analysis, Input};
pub use source_parts::SourceParts;
pub use workspace::{ParsedConfigs, Workspace};
