//! Go to definition and find references, for `$ref`.

use std::sync::Arc;

use tower_lsp::lsp_types::{Location, Position};

use crate::lsp::paths::path_of;
use crate::lsp::revision::Revision;
use schema_lsp_core::schema::vocabulary::REFERENCES;
use schema_lsp_core::schema::{Schema, walk};
use schema_lsp_core::syntax::{Node, Span, pointer};

/// Each reference in the document, from its key to its value's end, with the span of its target.
fn links(revision: &Revision) -> Vec<(Span, Span)> {
    let Some((analysis, document)) = revision.parsed() else { return Vec::new() };
    let mut links = Vec::new();
    for found in analysis.contents().schemas() {
        let schema = Schema::new(document, found.root.clone());
        let mut collect = |node: &Node| {
            let references = node.members_in(REFERENCES);
            links.extend(
                references
                    .filter_map(|member| Some((member.span(), schema.references.resolve(&member.value).ok()?.span))),
            );
        };
        std::iter::once(&schema.root)
            .chain(schema.references.outlying())
            .for_each(|root| walk::each_node(root, &mut collect));
    }
    links
}

fn cursor(revision: &Revision, position: Position) -> Span {
    let offset = revision.buffer.offset(position);
    Span::new(offset, offset)
}

pub fn definition(revision: &Revision, position: Position) -> Option<Location> {
    let (_, target) =
        links(revision).into_iter().find(|(reference, _)| reference.contains(cursor(revision, position)))?;
    Some(revision.locator(revision.parsed()?.1)(target))
}

/// The uses of the definition under the cursor, or of the one that a `$ref` there leads to, in all
/// the open documents.
pub fn references(
    revision: &Revision,
    position: Position,
    with_declaration: bool,
    open: &[Arc<Revision>],
) -> Option<Vec<Location>> {
    let (_, document) = revision.parsed()?;
    let named = || {
        pointer::descend(&document.main.root, cursor(revision, position))
            .last()
            .map_or(&document.main.root, |step| step.node())
            .span
    };
    let declaration = definition(revision, position).unwrap_or_else(|| revision.locator(document)(named()));
    // Clients and libraries escape a file's URI in different ways.
    let is_declaration = |target: Location| {
        target.range == declaration.range
            && (target.uri == declaration.uri
                || path_of(&target.uri).is_some_and(|path| Some(path) == path_of(&declaration.uri)))
    };
    let mut uses = Vec::from_iter(with_declaration.then(|| declaration.clone()));
    for (other, (_, document)) in open.iter().filter_map(|other| Some((other, other.parsed()?))) {
        let mut locate = other.locator(document);
        let matching = links(other).into_iter().filter(|&(_, target)| is_declaration(locate(target)));
        uses.extend(matching.map(|(reference, _)| Location::new(other.uri.clone(), other.buffer.range(reference))));
    }
    Some(uses)
}
