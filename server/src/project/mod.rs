//! Schemas as files in a repository: config, finding files, reading and writing them.

pub mod advice;
mod analysis;
pub mod code;
pub mod config;
pub mod discover;
pub mod files;
pub mod generate;
mod links;
mod model_sources;
mod provider_file;
mod readings;
mod renewal;
mod reviews;
pub mod setup;
mod source_parts;
mod staleness;
mod uses;
mod workspace;
pub mod writes;

pub use analysis::{Analysis, Input};
pub use source_parts::SourceParts;
pub use uses::UseSearch;
pub use workspace::{ParsedConfigs, Workspace};
