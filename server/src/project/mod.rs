//! Schemas as files in a repository: config, finding files, reading and writing them.

mod analysis;
pub mod code;
pub mod config;
pub mod discover;
pub mod files;
pub mod generate;
mod links;
mod provider_file;
pub mod setup;
mod source_parts;

mod uses;
mod workspace;
pub mod writes;

pub use analysis::{Analysis, Input};
pub use source_parts::SourceParts;
pub use uses::UseSearch;
pub use workspace::{ParsedConfigs, Workspace};
