//! How other files use a file. One that extends it by `allOf` is left with no valid value if it is closed.

mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
pub use search::UseSearch;

use super::{Input, Workspace, files};
use schema_lsp_core::provider::{Contents, Purpose};
use schema_lsp_core::schema::{Schema, walk};
use schema_lsp_core::syntax::Keyword::{Properties, Required};
use schema_lsp_core::syntax::pointer::{self, Step};
use schema_lsp_core::syntax::{Document, Node, Notation, ParsedFile, Span};

/// The places are JSON Pointers, which stay right while the file is edited.
#[derive(Default)]
pub(super) struct Uses {
    /// Where references lead.
    targets: Vec<String>,
    /// Those whose value something else judges too.
    judged: Vec<String>,
    /// It is used in a way that cannot be followed, so any of its subschemas may be judged twice.
    is_unclear: bool,
}

/// What one file makes of each file that it leads to, by real path.
type UsesByFile = FxHashMap<PathBuf, Uses>;

impl Workspace {
    pub(super) fn uses_of(&self, path: &Path, source: &ParsedFile) -> Uses {
        let mut all = Uses::default();
        let Some(users) = self.users_of(path, source) else { return all };
        all.is_unclear = users.is_named_by_id;
        for user in &users.paths {
            let Some(by_file) = self.use_search.remembered(user, || self.uses_by(user)) else {
                all.is_unclear = true;
                continue;
            };
            // It refers to the file, and could not read it from where it stands.
            let Some(uses) = by_file.get(&users.real_path) else {
                all.is_unclear = true;
                continue;
            };
            all.targets.extend_from_slice(&uses.targets);
            all.judged.extend_from_slice(&uses.judged);
            all.is_unclear |= uses.is_unclear;
        }
        all
    }

    /// A file as the editor has it, or else as it is saved.
    pub fn input_at(&self, path: &Path) -> std::io::Result<Input> {
        let text = self.read(path)?;
        let notation = files::notation_of(path).unwrap_or_else(|| files::notation_by_content(&text.content));
        Ok(Input { name: self.display(path), path: Some(path.to_owned()), text, notation, is_named: true })
    }

    /// `None` if the file does not parse.
    fn uses_by(&self, user: &Path) -> Option<Arc<UsesByFile>> {
        let (document, _) = self.load(&self.input_at(user).ok()?).ok()?;
        let mut uses: FxHashMap<usize, Uses> = FxHashMap::default();
        let mut unfollowed: Vec<&Node> = document.main.notes.outward_references.iter().collect();
        for found in Contents::of(&document.main, true).schemas() {
            let schema = Schema::new(&document, found.root.clone());
            unfollowed.retain(|reference| schema.references.resolve(reference).is_err());
            let mut holders = vec![&schema.root];
            holders.extend(schema_lsp_core::schema::definitions(&schema.root).map(|(_, definition)| &definition.value));
            let targets = schema.reachable_from(holders);
            // An MCP server judges the arguments by its schema as it was.
            let judged =
                if found.purpose() == Purpose::McpTool { targets.clone() } else { schema.targets_judged_twice() };
            for (base, place) in places_in_other_files(&document, &targets) {
                uses.entry(base).or_default().targets.push(place);
            }
            for (base, place) in places_in_other_files(&document, &judged) {
                uses.entry(base).or_default().judged.push(place);
            }
        }
        // Such as those in an OpenAPI description, where we see no schema.
        let is_unclear =
            unfollowed.iter().any(|reference| matches!(document.links.get(&reference.span), Some(Ok(Some(_)))));
        let mut by_file = UsesByFile::default();
        for source in &document.linked {
            let Uses { targets, judged, .. } = uses.remove(&source.base).unwrap_or_default();
            let merged = by_file.entry(self.real_path(&self.absolute(source.name.as_ref()))).or_default();
            merged.targets.extend(targets);
            merged.judged.extend(judged);
            merged.is_unclear = is_unclear;
        }
        Some(Arc::new(by_file))
    }
}

/// Each as its file's base and its pointer there.
pub(super) fn places_in_other_files(document: &Document, nodes: &[&Node]) -> Vec<(usize, String)> {
    let elsewhere = nodes.iter().filter(|node| !document.is_in_main(node.span));
    elsewhere.map(|node| (document.file_of(node.span).base, document.pointer(node.span))).collect()
}

impl Uses {
    /// In order.
    pub fn judged_spans(&self, source: &ParsedFile) -> Vec<Span> {
        let root = &source.root;
        let mut spans: Vec<Span> = self.judged.iter().filter_map(|place| Some(node_at(root, place)?.span)).collect();
        spans.extend(self.targets.iter().filter_map(|place| holder_of_optional_property(root, place)));
        if self.is_unclear {
            for found in Contents::of(source, true).schemas() {
                walk::each_node(found.root, &mut |node| spans.push(node.span));
            }
        }
        spans.sort_unstable();
        spans.dedup();
        spans
    }

    pub fn lost_target(&self, fixed: &str, notation: Notation) -> Option<&str> {
        let mut inner = self.targets.iter().filter(|place| !place.is_empty()).peekable();
        inner.peek()?;
        let fixed = ParsedFile::parse("", Arc::new(fixed.to_owned()), notation, 0).ok()?;
        inner.find(|place| node_at(&fixed.root, place).is_none()).map(String::as_str)
    }
}

pub(super) fn node_at<'n>(root: &'n Node, place: &str) -> Option<&'n Node> {
    pointer::segments(place).try_fold(root, |node, segment| pointer::step(node, &segment).map(Step::node))
}

/// Making `/properties/nick` nullable would let null through wherever another file refers to it.
fn holder_of_optional_property(root: &Node, place: &str) -> Option<Span> {
    let (table, _) = place.rsplit_once('/')?;
    let object = node_at(root, table.strip_suffix(Properties.name())?.strip_suffix('/')?)?;
    let name = pointer::segments(place).last()?;
    let is_required = object.list(Required).iter().any(|required| required.as_str() == Some(&name));
    (!is_required).then_some(object.span)
}
