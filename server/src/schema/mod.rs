//! What a tree means as JSON Schema: where schemas stand in a document, their dialects and
//! references, and the exact transformations that rewrites are made of.

pub mod build;
pub mod contradiction;
pub mod describe;
mod dialect;
mod disjoint;
mod dynamic_scope;
pub mod envelope;
pub mod literal;
pub mod merge;
pub mod pattern;
pub mod place;
mod references;
mod scope;
pub mod shape;
mod sharing;
mod size;
pub mod sniff;
pub mod spelling;
pub mod translate;
mod types;
mod unions;
pub mod usage;
pub mod vocabulary;
pub mod walk;

use std::cell::{OnceCell, RefCell};

pub use dialect::Dialect;
use envelope::Purpose;
pub use references::{References, definition_of, definitions, reference_to};
use rustc_hash::{FxHashMap, FxHashSet};
pub use scope::{Reach, Target, Unresolved};
pub use size::{Size, characters};
pub use types::Types;
pub use unions::share_a_value;

use crate::profile::Profile;
use crate::syntax::{Document, Keyword, Node, Span};

/// One schema, with what is needed to read any of its subschemas.
pub struct Schema<'d> {
    pub document: &'d Document,
    pub profile: &'static Profile,
    pub purpose: Purpose,
    pub root: Node,
    pub dialect: Dialect,
    pub references: References,
    shared_targets: OnceCell<FxHashSet<usize>>,
    /// The keys of the properties that are a union's tag.
    tags: OnceCell<FxHashSet<Span>>,
    has_draft6_keywords: OnceCell<bool>,
    /// By the id of a `oneOf`'s subschema, which is held so that the id stays its own.
    disjoint_unions: RefCell<FxHashMap<usize, (Node, bool)>>,
}

impl<'d> Schema<'d> {
    pub fn new(document: &'d Document, root: Node, purpose: Purpose, profile: &'static Profile) -> Self {
        let dialect = Dialect::of(&root);
        let references = References::index(document, &root, dialect);
        Self {
            document,
            profile,
            purpose,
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
        let mut schema = Self::new(self.document, root, self.purpose, self.profile);
        schema.references.inherit_refusal(&self.references);
        schema
    }

    /// What the subschema's `$ref` leads to.
    pub fn target_of(&self, node: &Node) -> Option<&Node> {
        self.references.resolve(node.get(Keyword::Ref)?).ok()
    }
}
