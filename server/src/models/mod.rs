//! Pydantic and Zod models. A script in the project's own interpreter extracts their schemas, the
//! ordinary rules judge those, and the findings are led back to the models' source.
//!
//! Extracting runs the user's code, so only the command line may use this module.

mod code_files;
mod extractor;
mod interpreter;

mod name;
mod outline;
mod protocol;
mod regex_flags;
mod review;
mod roots;

pub use code_files::CodeFiles;
pub use extractor::{Extractor, NO_PYDANTIC_MODEL, NO_ZOD_SCHEMA};
pub use name::{Language, ModelName};
pub use outline::Outline;
pub use protocol::{Model, Wanted};
pub use regex_flags::with_flags_kept;
pub use review::{generator_faults, in_source, review};
pub use roots::roots;
use schema_lsp_code::{CodeFinding, Location, advice};
