//! Finds the schemas in a document: bare, or inside requests, formats, tools and MCP listings.

use super::sniff;
use crate::syntax::{Member, Node, Source, pointer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Bare,
    /// The format of the model's answer.
    Format,
    /// The parameters of a function tool.
    Tool,
    McpTool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Chat,
    Responses,
}

/// An object that gives a schema a name and a `strict` flag.
#[derive(Clone)]
pub struct Holder<'d> {
    pub node: &'d Node,
    pub purpose: Purpose,
    /// The API whose shape it has.
    pub shape: Api,
    /// The object with its `type`, which in Chat's shape is the one around it.
    pub outer: &'d Node,
    /// The API that the request around it is for.
    pub request: Option<Api>,
}

impl<'d> Holder<'d> {
    pub fn schema(&self) -> Option<&'d Member> {
        let key = match self.purpose {
            Purpose::Bare | Purpose::Format => "schema",
            Purpose::Tool => "parameters",
            Purpose::McpTool => "inputSchema",
        };
        self.node.entry(key).filter(|schema| !schema.value.is_null())
    }

    /// `None` where it is omitted or null.
    pub fn strict(&self) -> Option<bool> {
        self.node.field("strict").filter(|flag| flag.is_bool()).map(Node::is_true)
    }
}

/// One schema in a document.
#[derive(Clone)]
pub struct Found<'d> {
    pub root: &'d Node,
    pub holder: Option<Holder<'d>>,
    strict_setting: Option<bool>,
}

impl<'d> Found<'d> {
    pub fn purpose(&self) -> Purpose {
        self.holder.as_ref().map_or(Purpose::Bare, |holder| holder.purpose)
    }

    pub fn name(&self) -> Option<&'d str> {
        self.holder.as_ref()?.node.text_field("name")
    }

    /// Whether the file itself says `strict: true`.
    pub fn is_declared_strict(&self) -> bool {
        self.holder.as_ref().is_some_and(|holder| holder.strict() == Some(true))
    }

    /// Whether it is held to the strict rules.
    pub fn is_strict(&self) -> bool {
        match self.purpose() {
            Purpose::Bare => self.strict_setting.unwrap_or(true),
            // Clients send these without `strict`.
            Purpose::McpTool => self.strict_setting.unwrap_or(false),
            Purpose::Format | Purpose::Tool => self.is_declared_strict(),
        }
    }

    pub fn pointer(&self, document_root: &Node) -> String {
        pointer::to(document_root, self.root.span)
    }
}

/// Everything in a document that concerns structured outputs.
#[derive(Default)]
pub struct Contents<'d> {
    bare: Option<&'d Node>,
    pub holders: Vec<Holder<'d>>,
    /// Lists of tools that are sent in one request.
    pub tool_lists: Vec<(&'d Node, Api)>,
    /// The `"type": "json_object"` members of formats.
    pub json_modes: Vec<&'d Member>,
    is_request: bool,
    strict_setting: Option<bool>,
}

impl<'d> Contents<'d> {
    /// With `assume_schema`, a document that is nothing else is taken for a bare schema.
    pub fn of(source: &'d Source, assume_schema: bool) -> Self {
        let (root, mut contents) = (&source.root, Self::default());
        if sniff::is_schema(root) {
            contents.bare = Some(root);
        } else if assume_schema || !sniff::follows_another_schema(root) {
            contents.read_envelope(root);
        }
        if assume_schema && contents.is_empty() && !contents.is_request {
            contents.bare = Some(root);
        }
        contents
    }

    /// The user's choice for the schemas that have no `strict` field of their own.
    pub fn with_strict(self, strict_setting: Option<bool>) -> Self {
        Self { strict_setting, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.bare.is_none() && self.holders.is_empty() && self.json_modes.is_empty()
    }

    /// In the order of the text.
    pub fn schemas(&self) -> Vec<Found<'d>> {
        let held = self.holders.iter().filter_map(|holder| {
            Some(Found {
                root: &holder.schema()?.value,
                holder: Some(holder.clone()),
                strict_setting: self.strict_setting,
            })
        });
        let mut schemas: Vec<_> = self
            .bare
            .map(|root| Found { root, holder: None, strict_setting: self.strict_setting })
            .into_iter()
            .chain(held)
            .collect();
        schemas.sort_by_key(|found| found.root.span);
        schemas
    }

    fn read_envelope(&mut self, root: &'d Node) {
        if root.is_array() {
            return self.read_tools(root, None);
        }
        if self.read_tool(root, None) || self.read_format(root, None, false) {
            return;
        }
        // A JSON-RPC reply, or one request of a batch.
        let body =
            ["result", "body"].iter().find_map(|key| root.field(key).filter(|inner| inner.is_object())).unwrap_or(root);
        let text_format = body.field("text").unwrap_or(body).field("format");
        let request = match () {
            () if body.field("messages").is_some_and(Node::is_array) => Some(Api::Chat),
            () if body.field("input").is_some() && (body.field("model").is_some() || text_format.is_some()) => {
                Some(Api::Responses)
            }
            () => None,
        };
        self.is_request = request.is_some();
        if let Some(format) = body.field("response_format") {
            self.read_format(format, Some(Api::Chat), true);
        }
        if let Some(format) = text_format {
            self.read_format(format, Some(Api::Responses), true);
        }
        for tools in ["tools", "functions"].iter().filter_map(|key| body.field(key)) {
            self.read_tools(tools, request);
        }
    }

    fn read_tools(&mut self, list: &'d Node, request: Option<Api>) {
        let before = self.holders.len();
        for tool in list.elements() {
            self.read_tool(tool, request);
        }
        if let Some(tool) = self.holders[before..].iter().find(|holder| holder.purpose == Purpose::Tool) {
            self.tool_lists.push((list, request.unwrap_or(tool.shape)));
        }
    }

    fn read_tool(&mut self, outer: &'d Node, request: Option<Api>) -> bool {
        let kind = outer.text_field("type");
        let nested = outer.field("function").filter(|function| function.is_object());
        let parameters = outer.field("parameters");
        let is_named = outer.field("name").is_some();
        let (node, purpose, shape) = match (kind, nested) {
            (Some("function"), Some(function)) => (function, Purpose::Tool, Api::Chat),
            // Contract ABIs and API listings also have entries of this type, but no schema.
            (Some("function"), None)
                if request.is_some() || parameters.is_some_and(sniff::is_schema) || outer.field("strict").is_some() =>
            {
                (outer, Purpose::Tool, Api::Responses)
            }
            (None, _) if is_named && outer.field("inputSchema").is_some_and(Node::is_object) => {
                (outer, Purpose::McpTool, Api::Responses)
            }
            (None, _) if is_named && parameters.is_some_and(sniff::is_schema) => {
                (outer, Purpose::Tool, request.unwrap_or(Api::Chat))
            }
            _ => return false,
        };
        self.holders.push(Holder { node, purpose, shape, outer, request });
        true
    }

    fn read_format(&mut self, outer: &'d Node, request: Option<Api>, is_in_place: bool) -> bool {
        let nested = outer.field("json_schema").filter(|format| format.is_object());
        let is_named_schema = || {
            let is_own = |member: &Member| matches!(&*member.key, "name" | "description" | "schema" | "strict");
            let has_schema =
                outer.field("schema").is_some_and(|schema| sniff::is_schema(schema) || outer.field("strict").is_some());
            has_schema && outer.members().len() > 1 && outer.members().iter().all(is_own)
        };
        let (node, shape) = match (outer.text_field("type"), nested) {
            (Some("json_schema"), Some(format)) => (format, Api::Chat),
            (Some("json_schema"), None) => (outer, Api::Responses),
            (Some("json_object"), _) if is_in_place || outer.members().len() == 1 => {
                self.json_modes.extend(outer.entry("type"));
                return true;
            }
            (None, _) if is_named_schema() => (outer, request.unwrap_or(Api::Chat)),
            _ => return false,
        };
        self.holders.push(Holder { node, purpose: Purpose::Format, shape, outer, request });
        true
    }
}
