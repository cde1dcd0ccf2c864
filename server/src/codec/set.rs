//! The codecs of all the schemas in one document.

use std::sync::Arc;

use super::Codec;
use crate::normalize::Conversion;
use crate::profile::Profile;
use crate::rules::{Finding, project};
use crate::schema::envelope::{Contents, Purpose};
use crate::syntax::{Document, Quoted};

pub struct CodecSet {
    entries: Vec<Entry>,
    /// Tools that declare no parameters.
    parameterless: Vec<String>,
}

struct Entry {
    name: Option<String>,
    is_tool: bool,
    codec: Codec,
}

impl CodecSet {
    /// With a `name`, only that schema is compiled.
    pub fn compile(
        document: &Arc<Document>,
        profile: &'static Profile,
        name: Option<&str>,
    ) -> Result<Self, Vec<Finding>> {
        let contents = Contents::of(&document.main, true);
        let mut entries = Vec::new();
        for found in contents.schemas().iter().filter(|found| name.is_none() || found.name() == name) {
            let codec = Codec::compile(document.clone(), found, Conversion::of(document, found, profile)?, profile)
                .map_err(|reason| {
                    vec![Finding::new(
                        &project::UNCONVERTIBLE,
                        found.root.span,
                        format!("the schema cannot be used for validation: {reason}"),
                    )]
                })?;
            entries.push(Entry {
                name: found.name().map(str::to_owned),
                is_tool: matches!(found.purpose(), Purpose::Tool | Purpose::McpTool),
                codec,
            });
        }
        let parameterless = contents
            .holders
            .iter()
            .filter(|holder| holder.schema().is_none())
            .filter_map(|holder| holder.node.text_field("name"));
        let parameterless =
            parameterless.filter(|own| name.is_none_or(|name| name == *own)).map(str::to_owned).collect();
        Ok(Self { entries, parameterless })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.parameterless.is_empty()
    }

    /// The codec for a bare answer, or why there is no single one.
    pub fn into_only(mut self) -> Result<Codec, String> {
        if self.entries.len() == 1 {
            return Ok(self.entries.remove(0).codec);
        }
        let names: Vec<String> =
            self.entries.iter().filter_map(|entry| Some(Quoted(entry.name.as_ref()?).to_string())).collect();
        Err(if names.is_empty() {
            "there is no such schema".to_owned()
        } else {
            format!("there are several schemas, so name one of {}", names.join(", "))
        })
    }

    pub(super) fn for_text(&self) -> Option<&Codec> {
        self.entries.iter().find(|entry| !entry.is_tool).map(|entry| &entry.codec)
    }

    pub(super) fn has_tools(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_tool) || !self.parameterless.is_empty()
    }

    /// `Some(None)` for a tool that is known and takes no parameters.
    pub(super) fn for_tool(&self, name: &str) -> Option<Option<&Codec>> {
        let entry = self.entries.iter().find(|entry| entry.is_tool && entry.name.as_deref() == Some(name));
        entry
            .map(|entry| Some(&entry.codec))
            .or_else(|| self.parameterless.iter().any(|known| known == name).then_some(None))
    }
}
