//! OpenAI: what strict mode takes, and the requests and replies of its APIs. No API was called to learn any of it.

mod changes;
mod envelope;
mod evidence;
mod mistakes;

mod packaging;
mod replies;
mod table;

pub use envelope::{Envelopes, is_foreign_model};
pub(super) use envelope::{is_envelope, is_reply, other_provider};

pub use packaging::Packaging;
pub(super) use table::{FINE_TUNED, STANDARD};
