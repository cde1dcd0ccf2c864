//! What is wrong with the requests, formats and tools around schemas.

mod names;
mod parameter;
mod requests;
mod shapes;
mod strict;
mod tool_choice;

pub use shapes::stray_schema;

use super::Envelopes;
use crate::provider::Mistake;

impl Envelopes<'_> {
    pub(in crate::provider) fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        for holder in &self.holders {
            let before = mistakes.len();
            if !shapes::check_presence(holder, &mut mistakes) {
                continue;
            }
            names::check(holder, &mut mistakes);
            shapes::check(holder, &mut mistakes);
            strict::check(holder, &mut mistakes);
            for mistake in &mut mistakes[before..] {
                (mistake.site, mistake.at) = (holder.outer.span, mistake.at.or(holder.outer.span));
            }
        }
        requests::check(self, &mut mistakes);
        tool_choice::check(self, &mut mistakes);
        mistakes
    }
}

/// What each check here needs.
mod prelude {
    pub(super) use super::parameter::Parameter;
    pub(super) use crate::provider::openai::envelope::{Api, Placed, key_of};
    pub(super) use crate::provider::{Construct, EnvelopeFix, HolderKind as Kind, Mistake};
    pub(super) use crate::syntax::Keyword::{Description, Properties, Required, Type};
    pub(super) use crate::syntax::{Member, Node, Quoted, Span};

    pub(super) fn noun(holder: &Placed<'_>) -> &'static str {
        if holder.is_tool() { "tool" } else { "format" }
    }

    pub(super) fn wrong(mistakes: &mut Vec<Mistake>, at: Span, problem: impl Into<String>) -> &mut Mistake {
        mistakes.push_mut(Mistake::new(Construct::WrongEnvelope, at, problem))
    }
}
