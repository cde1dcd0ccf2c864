//! Finds the schemas that Python and TypeScript programs send to a model, without running them.
//!
//! ```text
//! text → program → sites → the schema as its generator writes it → as the SDK sends it → the rules → the field's line
//! ```
//!
//! Each module imports only those above it, apart from `generators` and `sdks`: a literal may hold an SDK's helper.

mod limits;

mod landmarks;
mod program;
mod project;

mod eval;

pub mod advice;
mod generators;
mod reader;
mod sdks;

mod report;
mod review;
mod sent;
mod settle;
mod source;

mod callers;
mod guard;
mod index;
mod merge;
mod routes;
mod sites;

mod fixes;

pub use fixes::{CodeFix, fixes_for, suppression_for};
pub use index::{Difference, Index};
pub use landmarks::Landmarks;
pub use program::Language;
pub use project::{Files, Project};
pub use reader::Words;
pub use report::{CodeFinding, Location, Report, Site, Unread};
pub use review::Settings;
pub use sdks::Provider;
pub use sent::Sent;
pub use source::{NoSource, Source};
