//! The shapes in which OpenAI's APIs take schemas, after the types of the official SDK.

mod formats;

mod requests;
mod signs;
mod tools;

pub use signs::{is_foreign_model, is_reply, other_provider};

use std::ops::Deref;

use crate::provider::{Holder, HolderKind as Kind};
use crate::schema::spelling::{is_one_keystroke_from, is_slip_for};
use crate::syntax::{Member, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Chat Completions, whose shapes Assistants and fine-tuning data share.
    Chat,
    /// The `functions` of Chat Completions, which came before `tools`.
    LegacyFunctions,
    Responses,
    Realtime,
    Agents,
}

impl Api {
    pub fn name(self) -> &'static str {
        match self {
            Self::Chat | Self::LegacyFunctions => "Chat Completions",
            Self::Responses => "Responses",
            Self::Realtime => "Realtime",
            Self::Agents => "Agents",
        }
    }
}

/// The `type` of such a holder, which is also the key that Chat Completions nests its fields under.
pub fn key_of(kind: Kind) -> &'static str {
    match kind {
        Kind::AnswerFormat => "json_schema",
        Kind::Function => "function",
        Kind::Custom => "custom",
        Kind::ToolSearch => "tool_search",
        Kind::Mcp => "mcp",
    }
}

fn schema_key_of(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::AnswerFormat => Some("schema"),
        Kind::Function | Kind::ToolSearch => Some("parameters"),
        Kind::Mcp => Some("inputSchema"),
        Kind::Custom => None,
    }
}

/// Where a format or a tool stands.
#[derive(Clone, Copy, Default)]
pub struct Placement<'d> {
    pub kind: Kind,
    /// The API whose shape it must have, if its place tells.
    pub api: Option<Api>,
    /// Where the API's errors count the paths of parameters from.
    pub body: Option<&'d Node>,
    /// It is in a request for OpenAI, not only in a part of one.
    pub is_in_request: bool,
    /// The request names one of OpenAI's models.
    pub has_openai_model: bool,
    /// The request is for a gateway or another provider, whose envelope may differ.
    pub is_foreign: bool,
    pub needs_type: bool,
    /// It is under a key that only another API has.
    pub is_misplaced: bool,
    namespace: Option<&'d str>,
    request_id: Option<&'d str>,
    precedence: usize,
}

/// A holder, with where it stands.
pub struct Placed<'d> {
    holder: Holder<'d>,
    pub placement: Placement<'d>,
}

impl<'d> Deref for Placed<'d> {
    type Target = Holder<'d>;

    fn deref(&self) -> &Holder<'d> {
        &self.holder
    }
}

/// A document's formats and tools, and what stands around them and can be wrong too.
#[derive(Default)]
pub struct Envelopes<'d> {
    pub(super) holders: Vec<Placed<'d>>,
    /// Lists of tools that are sent in one request.
    pub(super) tool_lists: Vec<(&'d Node, Placement<'d>)>,
    pub(super) namespaces: Vec<(&'d Node, Placement<'d>)>,
    /// Formats that are neither `json_schema` nor plain text.
    pub(super) other_formats: Vec<(&'d Node, Placement<'d>)>,
    pub(super) misplaced: Vec<Misplaced<'d>>,
    /// Members of a request that hold the wrong sort of value, each with the parameter that it is.
    pub(super) malformed: Vec<(&'d Member, &'static str)>,
    /// Those whose API is known.
    pub(super) requests: Vec<(&'d Node, Placement<'d>)>,
}

impl<'d> Envelopes<'d> {
    /// `is_named` says that the user asked for this document, so it is read whichever provider it is for.
    pub(in crate::provider) fn read(&mut self, document: &'d Node, is_named: bool) {
        Reader { found: self, is_named }.document(document);
    }

    pub(in crate::provider) fn holders(&self) -> impl Iterator<Item = &Holder<'d>> {
        self.holders.iter().map(|placed| &placed.holder)
    }

    pub(in crate::provider) fn is_empty(&self) -> bool {
        let has_fault = !self.misplaced.is_empty() || !self.malformed.is_empty();
        !has_fault && self.holders.is_empty() && self.other_formats.is_empty() && self.namespaces.is_empty()
    }

    pub(in crate::provider) fn has_request(&self) -> bool {
        !self.requests.is_empty()
    }

    pub fn lists_tools(&self) -> bool {
        !self.tool_lists.is_empty() || !self.namespaces.is_empty()
    }
}

/// Whether the node is a request, or holds a format or a tool.
pub fn is_envelope(root: &Node) -> bool {
    let mut envelopes = Envelopes::default();
    envelopes.read(root, true);
    !envelopes.is_empty() || envelopes.has_request()
}

/// A member of a request that only another API has.
pub struct Misplaced<'d> {
    pub request: &'d Node,
    pub member: &'d Member,
    pub api: Api,
}

struct Reader<'c, 'd> {
    found: &'c mut Envelopes<'d>,
    is_named: bool,
}

impl<'d> Reader<'_, 'd> {
    fn hold(&mut self, kind: Kind, outer: &'d Node, placement: Placement<'d>) {
        let node = object_field(outer, key_of(kind)).unwrap_or(outer);
        let api_has_strict = matches!(placement.api, None | Some(Api::Chat | Api::Responses));
        let takes_strict = api_has_strict && matches!(kind, Kind::AnswerFormat | Kind::Function);
        let holder = Holder {
            node,
            outer,
            kind,
            name: if kind == Kind::ToolSearch { Some(key_of(kind)) } else { node.text_field("name") },
            namespace: placement.namespace,
            schema: schema_key_of(kind).and_then(|key| node.entry(key)),
            make_strict: takes_strict.then_some(super::changes::make_strict),
            request_id: placement.request_id,
            precedence: placement.precedence,
        };
        // Whoever has nearly written the type means to have one.
        let has_slip = outer
            .text_field("type")
            .map_or_else(|| misspelt_type_key(outer).is_some(), |written| is_slip_for(written, key_of(kind)));
        let needs_type = placement.needs_type || has_slip;
        self.found.holders.push(Placed { holder, placement: Placement { kind, needs_type, ..placement } });
    }
}

/// Such as `"typ": "function"`.
pub(super) fn misspelt_type_key(outer: &Node) -> Option<&Member> {
    outer.members().iter().find(|member| {
        matches!(member.value.as_str(), Some("function" | "json_schema")) && is_one_keystroke_from(&member.key, "type")
    })
}

fn object_field<'d>(node: &'d Node, key: &str) -> Option<&'d Node> {
    node.field(key).filter(|value| value.is_object())
}

/// Whether any of the keys has a value. SDKs write null for what was not given.
fn has_any(node: &Node, keys: &[&str]) -> bool {
    node.members().iter().any(|member| keys.contains(&&*member.key) && !member.value.is_null())
}
