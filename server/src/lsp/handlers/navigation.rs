//! Go to definition and find references, for `$ref`.

use std::path::PathBuf;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use tower_lsp::lsp_types::{Location, Position, Url};

use crate::lsp::paths::path_of;
use crate::lsp::positions::Buffer;
use crate::lsp::revision::Revision;
use crate::project::files::Text;
use crate::project::{Input, Workspace};
use schema_lsp_core::provider::Contents;
use schema_lsp_core::schema::vocabulary::REFERENCES;
use schema_lsp_core::schema::{Schema, walk};
use schema_lsp_core::syntax::pointer::{self, Step};
use schema_lsp_core::syntax::{Document, Node, Span};

/// A subschema, named so that every document that reads its file agrees.
#[derive(PartialEq)]
struct Target {
    /// A real path. `None` in a buffer that was never saved.
    file: Option<PathBuf>,
    pointer: String,
}

impl Target {
    /// `own` is the path of the document's main file.
    fn at(span: Span, document: &Document, own: Option<&PathBuf>, workspace: &Workspace) -> Self {
        let linked = || workspace.absolute(document.file_of(span).name.as_ref());
        let file = if document.is_in_main(span) { own.cloned() } else { Some(linked()) };
        Self { file: file.map(|file| workspace.real_path(&file)), pointer: document.pointer(span) }
    }
}

/// A file of nothing but definitions is not taken for a schema, but references lead into it and out of it.
fn document_of(revision: &Revision) -> Option<Arc<Document>> {
    if let Some((_, document)) = revision.parsed() {
        return Some(document.clone());
    }
    let (path, text) = (path_of(&revision.uri)?, Text::new(String::from(&revision.buffer.rope)));
    let name = revision.workspace.display(&path);
    let input = Input { name, path: Some(path), text, notation: revision.kind.notation(), is_named: true };
    Some(revision.workspace.load(&input).ok()?.0.into())
}

/// Each reference in the main file, from its key to its value's end, with the span of its target.
fn links(document: &Document) -> Vec<(Span, Span)> {
    let mut links = Vec::new();
    for found in Contents::of(&document.main, true).schemas() {
        let schema = Schema::new(document, found.root.clone());
        let mut collect = |node: &Node| {
            let references = node.members_in(REFERENCES).filter(|member| document.is_in_main(member.key_span));
            links.extend(
                references
                    .filter_map(|member| Some((member.span(), schema.references.resolve(&member.value).ok()?.span))),
            );
        };
        std::iter::once(&schema.root)
            .chain(schema.references.outlying())
            .for_each(|root| walk::each_node(root, &mut collect));
    }
    // Such as those in an OpenAPI description, where we see no schema.
    links.extend(document.main.notes.outward_references.iter().filter_map(|value| outward_link(document, value)));
    let mut seen = FxHashSet::default();
    links.retain(|&(reference, _)| seen.insert(reference));
    links.sort_unstable();
    links
}

fn outward_link(document: &Document, value: &Node) -> Option<(Span, Span)> {
    let file = &document.linked[(*document.links.get(&value.span)?.as_ref().ok()?)?];
    let fragment = percent_decode_str(value.as_str()?.split_once('#').unwrap_or_default().1).decode_utf8_lossy();
    let is_pointer = fragment.is_empty() || fragment.starts_with('/');
    let mut segments = is_pointer.then(|| pointer::segments(&fragment))?;
    let target = segments.try_fold(&file.root, |node, segment| pointer::step(node, &segment).map(Step::node))?;
    match pointer::descend(&document.main.root, value.span).last()? {
        Step::Member(member) => Some((member.span(), target.span)),
        Step::Element(..) => None,
    }
}

fn cursor(revision: &Revision, position: Position) -> Span {
    let offset = revision.buffer.offset(position);
    Span::new(offset, offset)
}

fn target_of_reference(document: &Document, cursor: Span) -> Option<Span> {
    links(document).into_iter().find(|(reference, _)| reference.contains(cursor)).map(|(_, target)| target)
}

pub fn definition(revision: &Revision, position: Position) -> Option<Location> {
    let document = document_of(revision)?;
    let target = target_of_reference(&document, cursor(revision, position))?;
    Some(revision.locator(&document)(target))
}

/// The uses of the subschema around the cursor, or of the one that a `$ref` there leads to, in the whole project.
pub fn references(
    revision: &Revision,
    position: Position,
    with_declaration: bool,
    open: &[Arc<Revision>],
) -> Option<Vec<Location>> {
    let (document, workspace) = (document_of(revision)?, &revision.workspace);
    let (own, cursor) = (path_of(&revision.uri), cursor(revision, position));
    let candidates = target_of_reference(&document, cursor).map_or_else(|| around(&document, cursor), |it| vec![it]);
    let targets = Vec::from_iter(candidates.iter().map(|&span| Target::at(span, &document, own.as_ref(), workspace)));
    let mut uses = vec![Vec::new(); targets.len()];
    for (uri, user) in users(revision, &document, targets.first()?.file.as_ref(), open) {
        let (path, buffer) = (path_of(&uri), Buffer::new(&user.main.text, revision.client.encoding));
        for (reference, target) in links(&user) {
            let target = Target::at(target, &user, path.as_ref(), workspace);
            if let Some(index) = targets.iter().position(|wanted| *wanted == target) {
                uses[index].push(Location::new(uri.clone(), buffer.range(reference)));
            }
        }
    }
    let used = uses.iter().position(|uses| !uses.is_empty());
    let index = used.or(revision.analysis().map(|_| targets.len() - 1))?;
    let declaration = with_declaration.then(|| revision.locator(&document)(candidates[index]));
    Some(declaration.into_iter().chain(uses.swap_remove(index)).collect())
}

/// The values around the cursor, from the innermost out to the first that is known to be a subschema.
fn around(document: &Document, cursor: Span) -> Vec<Span> {
    let root = &document.main.root;
    let mut subschemas = FxHashSet::default();
    for found in Contents::of(&document.main, true).schemas() {
        walk::each_node(found.root, &mut |node| {
            subschemas.insert(node.span);
        });
    }
    let mut spans = vec![root.span];
    for span in pointer::descend(root, cursor).map(|step| step.node().span) {
        if subschemas.contains(&span) {
            spans.clear();
        }
        spans.push(span);
    }
    spans.reverse();
    spans
}

/// The documents that may refer into `file`, each once: the one at hand, and then the others by their paths.
fn users(
    revision: &Revision,
    document: &Arc<Document>,
    file: Option<&PathBuf>,
    open: &[Arc<Revision>],
) -> Vec<(Url, Arc<Document>)> {
    let (workspace, mut users) = (&revision.workspace, vec![(revision.uri.clone(), document.clone())]);
    let Some(file) = file else { return users };
    let mut seen = FxHashSet::from_iter(path_of(&revision.uri).map(|path| workspace.real_path(&path)));
    // An open file counts even where the search does not go, and keeps the URI that the client knows it by.
    for other in open {
        if let (Some(path), Some((_, document))) = (path_of(&other.uri), other.parsed())
            && seen.insert(workspace.real_path(&path))
        {
            users.push((other.uri.clone(), document.clone()));
        }
    }
    let load = |path: PathBuf| {
        let (document, _) = workspace.load(&workspace.input_at(&path).ok()?).ok()?;
        Some((Url::from_file_path(path).ok()?, Arc::new(document)))
    };
    let closed = workspace.files_referring_to(file).into_iter().chain([file.clone()]);
    users.extend(closed.filter(|path| seen.insert(workspace.real_path(path))).filter_map(load));
    users[1..].sort_by(|(one, _), (other, _)| one.cmp(other));
    users
}
