//! The shapes in which OpenAI's APIs take schemas, after the types of the official SDK.

mod formats;
mod names;
mod requests;
mod signs;
mod tools;

pub use names::{choose, is_name_character, respelt, sent_names};
pub use signs::{is_reply, other_provider};

use super::{Contents, Holder, Purpose};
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

/// What a holder is, which is its `type` where it has the right one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    JsonSchema,
    #[default]
    Function,
    /// A tool that takes free text.
    Custom,
    /// The search for tools, where the client runs it.
    ToolSearch,
    Mcp,
}

impl Kind {
    pub fn key(self) -> &'static str {
        self.into()
    }

    fn schema_key(self) -> Option<&'static str> {
        match self {
            Self::JsonSchema => Some("schema"),
            Self::Function | Self::ToolSearch => Some("parameters"),
            Self::Mcp => Some("inputSchema"),
            Self::Custom => None,
        }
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

/// What stands around the holders, and can be wrong too.
#[derive(Default)]
pub struct Surroundings<'d> {
    /// Lists of tools that are sent in one request.
    pub tool_lists: Vec<(&'d Node, Placement<'d>)>,
    pub namespaces: Vec<(&'d Node, Placement<'d>)>,
    /// Formats that are neither `json_schema` nor plain text.
    pub other_formats: Vec<(&'d Node, Placement<'d>)>,
    pub misplaced: Vec<Misplaced<'d>>,
    /// Members of a request that hold the wrong sort of value, each with the parameter that it is.
    pub malformed: Vec<(&'d Member, &'static str)>,
    pub(super) has_request: bool,
}

impl Surroundings<'_> {
    pub(super) fn is_empty(&self) -> bool {
        let has_fault = !self.misplaced.is_empty() || !self.malformed.is_empty();
        !has_fault && self.other_formats.is_empty() && self.namespaces.is_empty()
    }
}

/// A member of a request that only another API has.
pub struct Misplaced<'d> {
    pub request: &'d Node,
    pub member: &'d Member,
    pub api: Api,
}

/// `is_named` says that the user asked for this document, so it is read whichever provider it is for.
pub(super) fn read<'d>(document: &'d Node, is_named: bool, contents: &mut Contents<'d>) {
    Reader { contents, is_named }.document(document);
}

struct Reader<'c, 'd> {
    contents: &'c mut Contents<'d>,
    is_named: bool,
}

impl<'d> Reader<'_, 'd> {
    fn hold(&mut self, kind: Kind, outer: &'d Node, placement: Placement<'d>) {
        let node = object_field(outer, kind.key()).unwrap_or(outer);
        let api_has_strict = matches!(placement.api, None | Some(Api::Chat | Api::Responses));
        self.contents.holders.push(Holder {
            node,
            outer,
            purpose: match kind {
                Kind::JsonSchema => Purpose::Format,
                Kind::Function | Kind::Custom | Kind::ToolSearch => Purpose::Tool,
                Kind::Mcp => Purpose::McpTool,
            },
            name: if kind == Kind::ToolSearch { Some(kind.key()) } else { node.text_field("name") },
            namespace: placement.namespace,
            schema: kind.schema_key().and_then(|key| node.entry(key)),
            takes_strict: api_has_strict && matches!(kind, Kind::JsonSchema | Kind::Function),
            request_id: placement.request_id,
            precedence: placement.precedence,
            openai: Placement { kind, ..placement },
        });
    }
}

fn object_field<'d>(node: &'d Node, key: &str) -> Option<&'d Node> {
    node.field(key).filter(|value| value.is_object())
}

/// Whether any of the keys has a value. SDKs write null for what was not given.
fn has_any(node: &Node, keys: &[&str]) -> bool {
    node.members().iter().any(|member| keys.contains(&&*member.key) && !member.value.is_null())
}
