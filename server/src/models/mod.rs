//! Pydantic and Zod models. A script in the project's own interpreter extracts their schemas, the
//! ordinary rules judge those, and the findings are led back to the models' source.
//!
//! Extracting runs the user's code, so only the command line may use this module.

mod advice;
mod extractor;
mod interpreter;
mod javascript;
mod outline;
mod protocol;
mod regex_flags;
mod review;
mod roots;
mod sources;
mod target;

pub use extractor::Extractor;
pub use outline::Outline;
pub use protocol::{Model, Wanted};
pub use regex_flags::with_flags_kept;
pub use review::{ModelFinding, generator_faults, in_source, review};
pub use roots::roots;
pub use sources::{Location, Sources};
pub use target::{Language, Target};
