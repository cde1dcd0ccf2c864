//! What each provider takes. This level has the terms that all share, and a provider's folder has the rest: its
//! table, wording and evidence, and the shapes of its requests and replies.

mod construct;
mod contents;
mod holder;
mod mistake;
pub mod names;
pub mod openai;
mod profile;
pub mod reply;
mod row;
pub mod sniff;
mod universal;

pub use construct::Construct;
pub use contents::Contents;
pub use holder::{Found, Holder, HolderKind, Purpose};
pub use mistake::{EnvelopeFix, Mistake};
pub use openai::Packaging;
pub use profile::{Objection, Profile, Standard};
pub use row::{Evidence, Row, Severity, Support, Wording};

impl Profile {
    /// OpenAI's standard models.
    pub const OPENAI: &'static Self = &openai::STANDARD;
    /// OpenAI's fine-tuned models, which accept no constraint on strings, numbers or array lengths.
    pub const OPENAI_FINE_TUNED: &'static Self = &openai::FINE_TUNED;
    /// The profiles that can be chosen by name.
    pub const ALL: [&'static Self; 2] = [Self::OPENAI, Self::OPENAI_FINE_TUNED];

    /// The profile with this name, as `--profile` takes it.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|profile| profile.name == name)
    }
}
