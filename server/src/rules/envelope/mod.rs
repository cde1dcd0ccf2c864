//! The request, format or tool around a schema.

mod changes;
mod names;
mod parameter;
pub mod repeats;
mod requests;
mod shapes;
mod strict;

pub use changes::{empty_parameters, make_strict};
pub use shapes::stray_schema;
pub use strict::STRICT_OMITTED;

use super::{Action, Finding, document, project};
use crate::profile::Profile;
use crate::rules::prelude::*;
use crate::schema::envelope::{Contents, Holder};
use crate::syntax::Document;

pub static RULES: [&Rule; 7] = [
    &names::INVALID_NAME,
    &names::RESERVED_NAME,
    &shapes::WRONG_ENVELOPE,
    &STRICT_OMITTED,
    &strict::MISSING_PARAMETERS,
    &requests::JSON_MODE,
    &requests::TOO_MANY_TOOLS,
];

pub fn check(contents: &Contents<'_>, profile: &Profile, findings: &mut Vec<Finding>) {
    for holder in &contents.holders {
        let before = findings.len();
        if !shapes::check_presence(holder, findings) {
            continue;
        }
        names::check(holder, profile, findings);
        shapes::check(holder, findings);
        strict::check(holder, findings);
        for finding in &mut findings[before..] {
            (finding.site, finding.at) = (holder.outer.span, finding.at.or(holder.outer.span));
        }
    }
    requests::check(&contents.openai, profile, findings);
}

/// Refuses a document that is something else than a schema or its envelope, or that has a line that does not parse.
pub fn require_readable(document: &Document, contents: &Contents<'_>) -> Result<(), Vec<Finding>> {
    let source = &document.main;
    let mut faults: Vec<Finding> = source.broken_lines.iter().cloned().map(document::unreadable).collect();
    repeats::fold(source, &mut faults);
    if let Some(kind) = contents.other_kind {
        faults.push(Finding::new(&project::UNCONVERTIBLE, source.root.span, format!("this is {kind}, not a schema")));
    }
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

fn noun(holder: &Holder<'_>) -> &'static str {
    if holder.is_tool() { "tool" } else { "format" }
}

fn exact_fix(title: impl Into<std::borrow::Cow<'static, str>>, change: fn(&mut Node)) -> Fix {
    Fix::by(Effect::Exact, title, Action::Envelope(change))
}
