//! Finds the schemas in a document: bare, or inside requests, formats, tools and MCP listings.

pub mod openai;

use super::sniff;
use crate::syntax::Keyword::{MetaSchema, Properties};
use crate::syntax::{Format, Member, Node, Source, pointer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Bare,
    /// The format of the model's answer.
    Format,
    /// The parameters of a function tool.
    Tool,
    McpTool,
}

/// A format or a tool: an object that can give a schema a name and a `strict` flag.
#[derive(Clone)]
pub struct Holder<'d> {
    pub node: &'d Node,
    /// The object with its `type`: `node` itself, or the one around it.
    pub outer: &'d Node,
    pub purpose: Purpose,
    pub name: Option<&'d str>,
    pub namespace: Option<&'d str>,
    schema: Option<&'d Member>,
    /// Whether its API has `strict` in this place.
    pub takes_strict: bool,
    /// The id of its request, in a batch.
    pub request_id: Option<&'d str>,
    /// Of two holders for one job in one request, the one with the higher number overrides the other.
    pub precedence: usize,
    pub openai: openai::Placement<'d>,
}

impl<'d> Holder<'d> {
    pub fn schema(&self) -> Option<&'d Member> {
        self.schema.filter(|schema| !schema.value.is_null())
    }

    /// `None` where it is omitted or null, or where the API does not read it.
    pub fn strict(&self) -> Option<bool> {
        self.node.field("strict").filter(|flag| self.takes_strict && flag.is_bool()).map(Node::is_true)
    }

    pub fn is_tool(&self) -> bool {
        self.purpose != Purpose::Format
    }

    pub fn is_nested(&self) -> bool {
        !std::ptr::eq(self.node, self.outer)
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
        self.holder.as_ref()?.name
    }

    pub fn namespace(&self) -> Option<&'d str> {
        self.holder.as_ref()?.namespace
    }

    /// `billing.find` for a tool in a namespace.
    pub fn qualified_name(&self) -> Option<String> {
        let name = self.name()?;
        Some(self.namespace().map_or_else(|| name.to_owned(), |namespace| format!("{namespace}.{name}")))
    }

    pub fn is_tool(&self) -> bool {
        self.holder.as_ref().is_some_and(Holder::is_tool)
    }

    /// False for the stand-in that [`Contents::entries`] gives for a holder with no schema.
    pub fn has_schema(&self) -> bool {
        self.holder.as_ref().is_none_or(|holder| holder.schema().is_some())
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

    /// Stands for a whole document, where a question about schemas must be asked of one that has none.
    pub fn standing_for(root: &'d Node) -> Self {
        Self { root, holder: None, strict_setting: None }
    }
}

/// Everything in a document that concerns structured outputs.
#[derive(Default)]
pub struct Contents<'d> {
    bare: Vec<&'d Node>,
    pub holders: Vec<Holder<'d>>,
    pub openai: openai::Surroundings<'d>,
    /// What the document is instead, if it was expected to hold a schema. It reads after "is".
    pub other_kind: Option<&'static str>,
    has_broken_lines: bool,
    strict_setting: Option<bool>,
}

impl<'d> Contents<'d> {
    /// With `assume_schema`, a document that is nothing else is taken for a bare schema, and a request for
    /// another provider's model is read too.
    pub fn of(source: &'d Source, assume_schema: bool) -> Self {
        let mut contents = Self::of_tree(&source.root, source.format, assume_schema);
        contents.has_broken_lines = !source.broken_lines.is_empty()
            && (assume_schema || !contents.is_empty() || sniff::is_broken_schema(&source.text, source.format));
        contents
    }

    pub fn of_tree(root: &'d Node, format: Format, assume_schema: bool) -> Self {
        let mut contents = Self::default();
        let is_lines = format == Format::JsonLines;
        for document in if is_lines { root.elements() } else { std::slice::from_ref(root) } {
            contents.read(document, assume_schema);
        }
        if is_lines && !assume_schema {
            // A record such as {"type": "number"} is more often data.
            contents.bare.retain(|line| line.has(MetaSchema) || line.has(Properties));
        }
        if assume_schema && contents.is_empty() && !contents.openai.has_request {
            contents.other_kind = sniff::other_kind(root);
            if contents.other_kind.is_none() && !is_lines {
                contents.bare.push(root);
            }
        }
        contents
    }

    /// Whether the node is a request for OpenAI, or holds a format or a tool.
    pub(super) fn is_envelope(root: &'d Node) -> bool {
        let mut contents = Self::default();
        openai::read(root, true, &mut contents);
        !contents.is_empty() || contents.openai.has_request
    }

    fn read(&mut self, document: &'d Node, assume_schema: bool) {
        if sniff::is_schema(document) {
            self.bare.push(document);
        } else if assume_schema || !sniff::follows_another_schema(document) {
            openai::read(document, assume_schema, self);
        }
    }

    /// The user's choice for the schemas that have no `strict` field of their own.
    pub fn with_strict(self, strict_setting: Option<bool>) -> Self {
        Self { strict_setting, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.bare.is_empty() && self.holders.is_empty() && self.openai.is_empty() && !self.has_broken_lines
    }

    /// In the order of the text.
    pub fn schemas(&self) -> Vec<Found<'d>> {
        let mut schemas = self.entries();
        schemas.retain(Found::has_schema);
        schemas
    }

    /// The schemas, and a stand-in for each holder that has none, in the order of the text.
    pub fn entries(&self) -> Vec<Found<'d>> {
        let strict_setting = self.strict_setting;
        let bare = self.bare.iter().map(|&root| Found { root, holder: None, strict_setting });
        let held = self.holders.iter().map(|holder| Found {
            root: holder.schema().map_or(holder.node, |schema| &schema.value),
            holder: Some(holder.clone()),
            strict_setting,
        });
        let mut entries: Vec<_> = bare.chain(held).collect();
        entries.sort_by_key(|found| found.root.span);
        entries
    }
}
