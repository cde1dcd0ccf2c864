//! The texts that a result was worked out from, to tell cheaply whether it still holds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::files::{self, Stamp, Text};
use super::{Analysis, Workspace, uses};
use schema_lsp_core::schema::{Schema, definitions};
use schema_lsp_core::syntax::{Node, Notation, ParsedFile};

/// Of a file's text. `None` where it cannot be read.
pub(super) type Digest = Option<u64>;

pub(super) struct Reading {
    pub path: PathBuf,
    digest: Digest,
    excerpt: Option<Excerpt>,
}

/// What a source uses of a part. Many sources share a file of definitions, and an edit there concerns few of them.
struct Excerpt {
    pointers: Vec<String>,
    digest: u64,
    /// Saving the part has everything worked out again, so that no shortcut has the last word.
    saved: Stamp,
}

/// Reads and parses each file once, however many results rest on it.
#[derive(Default)]
pub(super) struct CurrentTexts {
    digests: FxHashMap<PathBuf, Digest>,
    trees: FxHashMap<PathBuf, Option<Node>>,
}

pub(super) fn digest_of(text: &std::io::Result<Text>) -> Digest {
    let mut hasher = DefaultHasher::new();
    text.as_ref().ok()?.content.hash(&mut hasher);
    Some(hasher.finish())
}

impl Workspace {
    /// Does the work in a fresh snapshot, and lists what it read.
    pub(super) fn noting_reads<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, Vec<Reading>) {
        let noted: Arc<Mutex<FxHashMap<PathBuf, Digest>>> = Arc::default();
        let (mut noting, plain, notes) = (self.afresh(), self.afresh(), noted.clone());
        noting.source_parts = self.source_parts.clone();
        noting.buffers = Some(Arc::new(move |path| {
            let (text, mut notes) = (plain.read(path), notes.lock().unwrap_or_else(PoisonError::into_inner));
            notes.entry(path.to_owned()).or_insert_with(|| digest_of(&text));
            text.ok()
        }));
        let outcome = work(&noting);
        let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
        (outcome, noted.drain().map(|(path, digest)| Reading { path, digest, excerpt: None }).collect())
    }

    /// Notes which subschemas of each of its parts a source uses.
    pub(super) fn note_excerpts(&self, source: &Analysis, readings: &mut [Reading]) {
        let Some(document) = source.document.as_ref().filter(|document| !document.linked.is_empty()) else { return };
        let mut used = Vec::new();
        for found in source.contents().schemas() {
            let schema = Schema::new(document, found.root.clone());
            let mut holders = vec![&schema.root];
            holders.extend(definitions(&schema.root).map(|(_, definition)| &definition.value));
            used.extend(uses::places_in_other_files(document, &schema.reachable_from(holders)));
        }
        for part in &document.linked {
            let path = self.absolute(part.name.as_ref());
            let Some(reading) = readings.iter_mut().find(|reading| reading.path == path) else { continue };
            let pointers = Vec::from_iter(used.iter().filter(|(base, _)| *base == part.base).map(|it| it.1.clone()));
            let digest = digest_of_excerpt(&part.root, &pointers);
            reading.excerpt = Some(Excerpt { pointers, digest, saved: Stamp::of(path) });
        }
    }
}

impl CurrentTexts {
    pub fn agree_with(&mut self, reading: &Reading, workspace: &Workspace) -> bool {
        let path = &reading.path;
        if *self.digests.entry(path.clone()).or_insert_with(|| digest_of(&workspace.read(path))) == reading.digest {
            return true;
        }
        let Some(excerpt) = reading.excerpt.as_ref().filter(|excerpt| !excerpt.saved.is_outdated()) else {
            return false;
        };
        let root = self.trees.entry(path.clone()).or_insert_with(|| tree_of(path, workspace));
        root.as_ref().is_some_and(|root| digest_of_excerpt(root, &excerpt.pointers) == excerpt.digest)
    }
}

fn tree_of(path: &Path, workspace: &Workspace) -> Option<Node> {
    let (text, notation) = (workspace.read(path).ok()?, files::notation_of(path).unwrap_or(Notation::Json));
    Some(ParsedFile::parse("", text.content, notation, 0).ok()?.root)
}

fn digest_of_excerpt(root: &Node, pointers: &[String]) -> u64 {
    let mut hasher = DefaultHasher::new();
    // Such as `$schema` and `$id`, which bear on every subschema.
    for member in root.members().iter().filter(|member| !member.value.is_container()) {
        (&*member.key, member.value.to_string()).hash(&mut hasher);
    }
    for pointer in pointers {
        uses::node_at(root, pointer).map(Node::to_string).hash(&mut hasher);
    }
    hasher.finish()
}
