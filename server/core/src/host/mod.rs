//! All that the packages for Python and Node do, so that each is only a binding. JSON goes in and out as text, and
//! everything is safe on a small stack.

mod codec;
mod failure;
mod model_schema;
mod replies;

pub use codec::HostCodec;
pub use failure::Failure;
pub use replies::{answer_in, calls_in};

use serde_json::{Value as Json, json};

use crate::provider::{Contents, Profile, names};
use crate::schema::spelling::unknown;
use crate::syntax::Notation;
use crate::{Diagnostic, api, stack};

/// A format's or a tool's name as the API takes it.
pub fn sent_name(name: &str) -> String {
    names::respelt(name)
}

/// `[{rule, severity, message, pointer}]`, for a schema or a whole request.
pub fn check(text: &str, profile: &str) -> Result<String, Failure> {
    Ok(findings(&api::check(text, Notation::Json, profile_named(profile)?)).to_string())
}

/// The same for any body that an application sends. One that is no request with a format or a tool has none.
pub fn check_request(body: &str, profile: &str) -> Result<String, Failure> {
    let profile = profile_named(profile)?;
    let found = stack::with_room_for_schema(|| {
        let document = api::parse(body, Notation::Json).ok()?;
        Contents::of(&document.main, false).has_request().then(|| api::check_document(&document, profile))
    });
    Ok(findings(&found.unwrap_or_default()).to_string())
}

fn findings(diagnostics: &[Diagnostic]) -> Json {
    let finding = |Diagnostic { rule, severity, message, pointer, .. }: &Diagnostic| json!({ "rule": rule, "severity": severity, "message": message, "pointer": pointer });
    diagnostics.iter().map(finding).collect()
}

fn profile_named(name: &str) -> Result<&'static Profile, Failure> {
    Profile::named(name).ok_or_else(|| Failure::of_argument(unknown("profile", name, Profile::ALL.map(|it| it.name))))
}
