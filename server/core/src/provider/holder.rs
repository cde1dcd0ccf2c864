//! A schema where it stands: alone, or held by a format or a tool.

use super::{Profile, Standard};
use crate::syntax::{Member, Node, pointer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Bare,
    /// The format of the model's answer.
    Answer,
    /// The parameters of a function tool.
    Tool,
    McpTool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HolderKind {
    AnswerFormat,
    #[default]
    Function,
    /// A tool that takes free text.
    Custom,
    /// The search for tools, where the client runs it.
    ToolSearch,
    Mcp,
}

/// A format or a tool: an object that can give a schema a name and a `strict` flag.
#[derive(Clone)]
pub struct Holder<'d> {
    pub node: &'d Node,
    /// The object with its `type`: `node` itself, or the one around it.
    pub outer: &'d Node,
    pub kind: HolderKind,
    pub name: Option<&'d str>,
    pub namespace: Option<&'d str>,
    pub(super) schema: Option<&'d Member>,
    /// Marks `outer` as strict. `None` where its API has no `strict` in this place.
    pub make_strict: Option<fn(&mut Node)>,
    /// The id of its request, in a batch.
    pub request_id: Option<&'d str>,
    /// Of two holders for one job in one request, the one with the higher number overrides the other.
    pub precedence: usize,
}

impl<'d> Holder<'d> {
    pub fn schema(&self) -> Option<&'d Member> {
        self.schema.filter(|schema| !schema.value.is_null())
    }

    /// `None` where it is omitted or null, or where the API does not read it.
    pub fn strict(&self) -> Option<bool> {
        self.node.field("strict").filter(|flag| self.takes_strict() && flag.is_bool()).map(Node::is_true)
    }

    pub fn takes_strict(&self) -> bool {
        self.make_strict.is_some()
    }

    pub fn is_tool(&self) -> bool {
        self.kind != HolderKind::AnswerFormat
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
    pub(super) strict_setting: Option<bool>,
}

impl<'d> Found<'d> {
    pub fn purpose(&self) -> Purpose {
        match self.holder.as_ref().map(|holder| holder.kind) {
            None => Purpose::Bare,
            Some(HolderKind::AnswerFormat) => Purpose::Answer,
            Some(HolderKind::Function | HolderKind::Custom | HolderKind::ToolSearch) => Purpose::Tool,
            Some(HolderKind::Mcp) => Purpose::McpTool,
        }
    }

    pub fn standard(&self, profile: &'static Profile) -> Standard {
        Standard { profile, purpose: self.purpose(), is_strict: self.is_strict() }
    }

    /// What it is held to once it is sent as strict, as a conversion is.
    pub fn strict_standard(&self, profile: &'static Profile) -> Standard {
        Standard { is_strict: true, ..self.standard(profile) }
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

    /// False for the stand-in that [`super::Contents::entries`] gives for a holder with no schema.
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
            Purpose::Answer | Purpose::Tool => self.is_declared_strict(),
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
