//! Finds the schemas in a document: bare, or inside requests, formats, tools and MCP listings.

use super::{Found, Holder, Mistake, openai, sniff};
use crate::schema::sniff::{follows_another_schema, is_schema};
use crate::syntax::Keyword::{MetaSchema, Properties};
use crate::syntax::{Node, Notation, ParsedFile};

/// Everything in a document that concerns structured outputs.
#[derive(Default)]
pub struct Contents<'d> {
    bare: Vec<&'d Node>,
    pub openai: openai::Envelopes<'d>,
    /// What the document is instead, if it was expected to hold a schema. It reads after "is".
    pub other_kind: Option<&'static str>,
    has_broken_lines: bool,
    strict_setting: Option<bool>,
}

impl<'d> Contents<'d> {
    /// With `assume_schema`, a document that is nothing else is taken for a bare schema, and a request for
    /// another provider's model is read too.
    pub fn of(file: &'d ParsedFile, assume_schema: bool) -> Self {
        let mut contents = Self::of_tree(&file.root, file.notation, assume_schema);
        contents.has_broken_lines = !file.broken_lines.is_empty()
            && (assume_schema || !contents.is_empty() || sniff::is_broken_schema(&file.text, file.notation));
        contents
    }

    pub fn of_tree(root: &'d Node, notation: Notation, assume_schema: bool) -> Self {
        let mut contents = Self::default();
        let is_lines = notation == Notation::JsonLines;
        for document in if is_lines { root.elements() } else { std::slice::from_ref(root) } {
            contents.read(document, assume_schema);
        }
        if is_lines && !assume_schema {
            // A record such as {"type": "number"} is more often data.
            contents.bare.retain(|line| line.has(MetaSchema) || line.has(Properties));
        }
        if assume_schema && contents.is_empty() && !contents.openai.has_request() {
            contents.other_kind = sniff::other_kind(root, notation);
            if contents.other_kind.is_none() && !is_lines {
                contents.bare.push(root);
            }
        }
        contents
    }

    fn read(&mut self, document: &'d Node, assume_schema: bool) {
        if is_schema(document) {
            self.bare.push(document);
        } else if assume_schema || !follows_another_schema(document) {
            self.openai.read(document, assume_schema);
        }
    }

    /// The user's choice for the schemas that have no `strict` field of their own.
    pub fn with_strict(self, strict_setting: Option<bool>) -> Self {
        Self { strict_setting, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.bare.is_empty() && self.openai.is_empty() && !self.has_broken_lines
    }

    pub fn has_request(&self) -> bool {
        self.openai.has_request()
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder<'d>> {
        self.openai.holders()
    }

    pub fn mistakes(&self) -> Vec<Mistake> {
        self.openai.mistakes()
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
        let held = self.holders().map(|holder| Found {
            root: holder.schema().map_or(holder.node, |schema| &schema.value),
            holder: Some(holder.clone()),
            strict_setting,
        });
        let mut entries: Vec<_> = bare.chain(held).collect();
        entries.sort_by_key(|found| found.root.span);
        entries
    }
}
