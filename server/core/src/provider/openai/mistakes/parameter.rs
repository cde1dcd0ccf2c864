//! The API's names for the parts of a request, and its words about them.

use std::fmt::Write;

use crate::provider::openai::envelope::{Api, Placed, Placement, key_of};
use crate::provider::{HolderKind as Kind, Mistake};
use crate::syntax::Node;
use crate::syntax::pointer::{self, Step};

/// Such as `tools[0].function.name`.
pub(super) struct Parameter(String);

impl Parameter {
    /// The object with the `type`. One that is in no request is named as it would be in one.
    pub fn of(outer: &Node, placement: Placement<'_>) -> Self {
        let mut path = String::new();
        for step in placement.body.into_iter().flat_map(|body| pointer::descend(body, outer.span)) {
            match step {
                Step::Member(member) => write!(path, ".{}", member.key),
                Step::Element(index, _) => write!(path, "[{index}]"),
            }
            .expect("a string accepts any write");
        }
        let is_format = placement.kind == Kind::AnswerFormat;
        Self(match path.strip_prefix('.') {
            Some("format") => "text.format".to_owned(),
            Some(path) if placement.api == Some(Api::Realtime) && path.starts_with("tools") => {
                format!("session.{path}")
            }
            Some(path) => path.to_owned(),
            None if !path.is_empty() => format!("tools{path}"),
            None if !is_format => "tools[0]".to_owned(),
            None if outer.field("json_schema").is_some() => "response_format".to_owned(),
            None if outer.field("type").is_some() => "text.format".to_owned(),
            None => "response_format.json_schema".to_owned(),
        })
    }

    pub fn outer(holder: &Placed<'_>) -> Self {
        Self::of(holder.outer, holder.placement)
    }

    /// A field beside the holder's name and schema.
    pub fn field(holder: &Placed<'_>, key: &str) -> Self {
        let outer = Self::outer(holder);
        if holder.is_nested() { outer.then(key_of(holder.kind)).then(key) } else { outer.then(key) }
    }

    pub fn named(path: &str) -> Self {
        Self(path.to_owned())
    }

    pub fn then(self, key: &str) -> Self {
        Self(format!("{}.{key}", self.0))
    }
}

impl Mistake {
    pub(super) fn api_misses(&mut self, parameter: Parameter) -> &mut Self {
        self.api_error(format!("Missing required parameter: '{}'", parameter.0))
    }

    pub(super) fn api_does_not_know(&mut self, parameter: Parameter) -> &mut Self {
        self.api_error(format!("Unknown parameter: '{}'", parameter.0))
    }

    pub(super) fn api_finds_invalid(&mut self, parameter: Parameter, reason: &str) -> &mut Self {
        self.api_error(format!("Invalid '{}': {reason}", parameter.0))
    }

    pub(super) fn api_finds_wrong_type(&mut self, parameter: Parameter) -> &mut Self {
        self.api_error(format!("Invalid type for '{}'", parameter.0))
    }
}
