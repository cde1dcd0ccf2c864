//! A provider schema inside the object that an API takes.

mod listing;

use serde::Deserialize;

use crate::provider::names::respelt;
use crate::provider::{Found, Holder, HolderKind as Kind};
use crate::syntax::Keyword::{Description, Title};
use crate::syntax::{Member, Node};

const RESPONSES_ONLY: [&str; 4] = ["allowed_callers", "async", "defer_loading", "output_schema"];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Packaging {
    /// The `text.format` of a Responses request
    Responses,
    /// The `response_format` of a Chat Completions request
    Chat,
    /// A function tool for Responses
    Tool,
    /// A function tool for Chat Completions
    ChatTool,
}

impl Packaging {
    pub fn is_tool(self) -> bool {
        matches!(self, Self::Tool | Self::ChatTool)
    }

    pub fn around(self, provider: &Node, found: &Found<'_>, name: &str) -> Node {
        self.described(provider, found, name, None)
    }

    /// With a description in place of the schema's own.
    pub fn described(self, provider: &Node, found: &Found<'_>, name: &str, description: Option<&str>) -> Node {
        let (kind, schema_key) = if self.is_tool() { ("function", "parameters") } else { ("json_schema", "schema") };
        let holder = found.holder.as_ref();
        let descriptions = [
            description,
            holder.and_then(|holder| holder.node.text(Description)),
            found.root.text(Description).filter(|_| self.is_tool()),
            holder.and_then(|holder| holder.node.text(Title)),
        ];

        let mut fields = vec![Member::named("name", &*respelt(name))];
        fields.extend(descriptions.into_iter().flatten().next().map(|text| Member::new(Description, text)));
        fields.extend([Member::named("strict", true), Member::named(schema_key, provider.clone())]);
        fields.extend(holder.into_iter().flat_map(|holder| other_fields(self, holder).0));
        if matches!(self, Self::Chat | Self::ChatTool) {
            fields = vec![Member::named(kind, Node::object(fields))];
        }
        Node::object(std::iter::once(Member::named("type", kind)).chain(fields))
    }

    /// The keys of the fields of a schema's tool that [`Self::around`] has no place for.
    pub fn left_out<'d>(self, found: &Found<'d>) -> Vec<&'d str> {
        found.holder.as_ref().map(|holder| other_fields(self, holder).1).unwrap_or_default()
    }
}

/// A holder's fields beyond its name, description and schema: those that are kept, and the keys of the rest.
fn other_fields<'d>(packaging: Packaging, holder: &Holder<'d>) -> (Vec<Member>, Vec<&'d str>) {
    let (mut kept, mut left_out) = (Vec::new(), Vec::new());
    for member in holder.node.members().iter().filter(|member| !member.value.is_null()) {
        match (holder.kind, packaging, &*member.key) {
            (_, _, "type" | "name" | "description" | "strict" | "schema" | "parameters" | "inputSchema") => {}
            (Kind::Mcp, Packaging::Tool, "outputSchema") => {
                kept.push(Member::named("output_schema", member.value.clone()))
            }
            (Kind::Function, Packaging::Tool, _) => kept.push(member.clone()),
            (Kind::Function, Packaging::ChatTool, key) if !RESPONSES_ONLY.contains(&key) => kept.push(member.clone()),
            (_, _, key) => left_out.push(key),
        }
    }
    (kept, left_out)
}
