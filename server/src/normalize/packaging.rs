//! A provider schema inside the object that an API takes.

use std::path::Path;

use serde::Deserialize;

use crate::schema::envelope::Found;
use crate::syntax::Keyword::{Description, Title};
use crate::syntax::{Member, Node};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Packaging {
    /// The `text.format` of a Responses request
    #[value(alias = "responses-format")]
    Responses,
    /// The `response_format` of a Chat Completions request
    #[value(alias = "chat-format")]
    Chat,
    /// A function tool for Responses
    #[value(alias = "function")]
    Tool,
    /// A function tool for Chat Completions
    ChatTool,
}

impl Packaging {
    /// The name is `wanted`, or else the schema's own, its title, or its file's.
    pub fn around(self, provider: &Node, found: &Found<'_>, wanted: Option<&str>, file: &str) -> Node {
        let stem = Path::new(file)
            .file_name()
            .and_then(|name| name.to_str()?.split('.').next())
            .filter(|stem| !stem.starts_with('<'));
        let name = [wanted, found.name(), found.root.text(Title), stem]
            .into_iter()
            .flatten()
            .find(|name| !name.is_empty())
            .unwrap_or("answer");
        let name: String =
            name.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect();
        let is_tool = matches!(self, Self::Tool | Self::ChatTool);
        let (kind, schema_key) = if is_tool { ("function", "parameters") } else { ("json_schema", "schema") };
        let own_description = found.holder.as_ref().and_then(|holder| holder.node.get(Description));
        let description = own_description.or(found.root.get(Description).filter(|_| is_tool));

        let mut fields = vec![Member::named("name", &*name)];
        fields.extend(description.map(|description| Member::new(Description, description.clone())));
        fields.extend([Member::named("strict", true), Member::named(schema_key, provider.clone())]);
        if matches!(self, Self::Chat | Self::ChatTool) {
            fields = vec![Member::named(kind, Node::object(fields))];
        }
        Node::object(std::iter::once(Member::named("type", kind)).chain(fields))
    }
}
