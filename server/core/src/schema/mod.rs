//! What a tree means as JSON Schema: its dialect and references, and the exact transformations that rewrites
//! are made of. It knows no provider.

pub mod build;
pub mod contradiction;
pub mod describe;
mod dialect;

mod dynamic_scope;
pub mod judges;
pub mod literal;
pub mod merge;
pub mod pattern;
pub mod place;
mod references;
mod scope;
pub mod shape;

mod size;
pub mod sniff;
pub mod spelling;
pub mod translate;
mod types;

pub mod usage;
pub mod vocabulary;
pub mod walk;

use std::cell::{OnceCell, RefCell};

pub use dialect::Dialect;

pub use judges::share_a_value;
pub use references::{References, definition_of, definitions, reference_to};
use rustc_hash::{FxHashMap, FxHashSet};
pub use scope::{Reach, Referent, Unresolved};
pub use size::{Size, characters};
pub use types::Types;

use crate::syntax::{Document, Keyword, Node, NodeId, Span};

/// One schema, with what is needed to read any of its subschemas.
pub struct Schema<'d> {
    pub document: &'d Document,

    pub root: Node,
    pub dialect: Dialect,
    pub references: References,
    /// It is all that its file holds, so a reference to the file leads to it.
    is_whole_file: bool,
    shared_targets: OnceCell<FxHashSet<NodeId>>,
    /// The keys of the properties that are a union's tag.
    tags: OnceCell<FxHashSet<Span>>,
    has_draft6_keywords: OnceCell<bool>,
    disjoint_unions: RefCell<FxHashMap<NodeId, bool>>,
}

impl<'d> Schema<'d> {
    pub fn new(document: &'d Document, root: Node) -> Self {
        let dialect = Dialect::of(&root);
        let references = References::index(document, &root, dialect);
        Self {
            document,
            is_whole_file: root.span == document.main.root.span,
            root,
            dialect,
            references,
            shared_targets: OnceCell::new(),
            tags: OnceCell::new(),
            has_draft6_keywords: OnceCell::new(),
            disjoint_unions: RefCell::default(),
        }
    }

    /// The same schema after a rewrite.
    pub fn with_root(&self, root: Node) -> Self {
        let mut schema = Self { is_whole_file: self.is_whole_file, ..Self::new(self.document, root) };
        schema.references.inherit_refusal(&self.references);
        schema
    }

    /// What the subschema's `$ref` leads to.
    pub fn target_of(&self, node: &Node) -> Option<&Node> {
        self.references.resolve(node.get(Keyword::Ref)?).ok()
    }
}
