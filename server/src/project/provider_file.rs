//! Tells a provider file from a file that somebody wrote. It carries no mark, since it is sent as it is, so
//! this goes by what every conversion has in common, whichever version made it.

use std::path::Path;

use super::discover;
use super::files::Text;
use rustc_hash::FxHashSet;
use schema_lsp_core::provider::{Contents, Purpose};
use schema_lsp_core::schema::{shape, walk};
use schema_lsp_core::syntax::Keyword::*;
use schema_lsp_core::syntax::{Keywords, Node, Notation, ParsedFile};

const NEVER_GENERATED: Keywords = Keywords::of(&[MetaSchema, Id, Comment, AllOf, OneOf, Not, If, PatternProperties]);

/// Whether the text is empty, or could have been generated from an earlier version of this source.
pub(super) fn may_be_replaced(path: &Path, text: &Text, source: &Contents<'_>) -> bool {
    if text.fault.is_some() {
        return false;
    }
    if matches!(text.content.trim(), "" | "{}") && discover::kind_by_name(path).is_none() {
        return true;
    }
    let Ok(existing) = ParsedFile::parse("", text.content.clone(), Notation::Json, 0) else { return false };
    let contents = Contents::of(&existing, false);
    let is_of_the_same_kind = !contents.is_empty() && is_bare(&contents) == is_bare(source);
    is_of_the_same_kind
        && (is_bare(source) || shares_a_name(&contents, source))
        && existing.comments.is_empty()
        && contents.schemas().iter().all(|found| is_provider_schema(found.root))
}

/// A request holds more than schemas, such as a prompt. One that has no tool, format or property in common with
/// the source was not made from it.
fn shares_a_name(existing: &Contents<'_>, source: &Contents<'_>) -> bool {
    let known: FxHashSet<&str> = names(source).collect();
    known.is_empty() || names(existing).any(|name| known.contains(name))
}

fn names<'d>(contents: &Contents<'d>) -> impl Iterator<Item = &'d str> {
    contents.entries().into_iter().flat_map(|found| found.name().into_iter().chain(shape::declared_names(found.root)))
}

fn is_bare(contents: &Contents<'_>) -> bool {
    contents.schemas().iter().any(|found| found.purpose() == Purpose::Bare)
}

fn is_provider_schema(root: &Node) -> bool {
    let is_closed =
        |object: &Node| object.get(AdditionalProperties).is_some_and(|rest| rest.is_bool() && !rest.is_true());
    let requires_all = |object: &Node| object.list(Required).len() == object.table(Properties).len();
    let is_unconverted = |node: &Node| {
        node.keywords().has_any(NEVER_GENERATED)
            || walk::is_object_schema(node) && !(is_closed(node) && requires_all(node))
    };
    walk::is_object_schema(root) && !walk::any_node(root, is_unconverted)
}
