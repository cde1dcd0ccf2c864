//! The drafts of JSON Schema, and their older spellings.

use super::vocabulary::{CONDITIONAL, CONSTRAINTS, UNEVALUATED};
use super::{Schema, build, walk};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Draft4,
    Draft6,
    Draft7,
    Draft2019,
    Draft2020,
}

const EXCLUSIVE_BOUNDS: [(Keyword, Keyword); 2] = [(ExclusiveMinimum, Minimum), (ExclusiveMaximum, Maximum)];

impl Dialect {
    pub fn of(root: &Node) -> Self {
        Self::Draft2020.of_file(root)
    }

    /// The dialect of a file that a schema of this dialect refers to.
    pub fn of_file(self, root: &Node) -> Self {
        let Some(uri) = root.text(MetaSchema) else { return self };
        let drafts = [
            ("draft-03", Self::Draft4),
            ("draft-04", Self::Draft4),
            ("draft-06", Self::Draft6),
            ("draft-07", Self::Draft7),
            ("2019-09", Self::Draft2019),
        ];
        drafts.into_iter().find(|(name, _)| uri.contains(name)).map_or(Self::Draft2020, |(_, dialect)| dialect)
    }

    /// The dialect of a subschema, which can name its own if it is a resource.
    pub fn within(self, node: &Node) -> Self {
        let own = self.of_file(node);
        if own != self && own.identifier(node).is_some_and(|id| !id.starts_with('#')) { own } else { self }
    }

    pub fn identifier(self, node: &Node) -> Option<&str> {
        node.text(Id).or_else(|| node.text(Draft4Id).filter(|_| self == Self::Draft4))
    }

    pub fn uri(self) -> &'static str {
        match self {
            Self::Draft4 => "http://json-schema.org/draft-04/schema#",
            Self::Draft6 => "http://json-schema.org/draft-06/schema#",
            Self::Draft7 => "http://json-schema.org/draft-07/schema#",
            Self::Draft2019 => "https://json-schema.org/draft/2019-09/schema",
            Self::Draft2020 => "https://json-schema.org/draft/2020-12/schema",
        }
    }

    /// The keywords that came after this draft, which its validators pass over.
    pub fn unknown_keywords(self) -> Keywords {
        const SINCE_2020: Keywords = Keywords::of(&[PrefixItems]);
        const SINCE_2019: Keywords = SINCE_2020.union(UNEVALUATED).union(Keywords::of(&[
            DependentRequired,
            DependentSchemas,
            MinContains,
            MaxContains,
        ]));
        match self {
            Self::Draft2020 => Keywords::NONE,
            Self::Draft2019 => SINCE_2020,
            Self::Draft7 => SINCE_2019,
            Self::Draft6 => SINCE_2019.union(CONDITIONAL),
            Self::Draft4 => SINCE_2019.union(CONDITIONAL).union(Keywords::of(&[Const, Contains, PropertyNames])),
        }
    }

    pub fn ignores_ref_siblings(self) -> bool {
        self <= Self::Draft7
    }

    /// Only these two drafts let validators assert `contentEncoding` and `contentMediaType`.
    pub fn asserts_content(self) -> bool {
        matches!(self, Self::Draft6 | Self::Draft7)
    }

    /// Draft 4 reads a boolean `exclusiveMinimum` or `exclusiveMaximum` as a flag on the plain bound.
    pub fn has_boolean_bound(node: &Node) -> bool {
        EXCLUSIVE_BOUNDS.iter().any(|&(exclusive, _)| node.get(exclusive).is_some_and(Node::is_bool))
    }

    /// Spells a tuple as draft 2020-12 does.
    pub fn respell_tuple(node: &mut Node) {
        if node.get(Items).is_some_and(Node::is_array) {
            node.remove(PrefixItems);
            for (old, new) in [(Items, PrefixItems), (AdditionalItems, Items)] {
                if let Some(member) = node.member_mut(old) {
                    member.rename(new.name());
                }
            }
        }
        node.remove(AdditionalItems);
        if node.list(PrefixItems).is_empty() {
            node.remove(PrefixItems);
        }
    }

    pub fn respell_boolean_bounds(node: &mut Node) {
        for (exclusive, plain) in EXCLUSIVE_BOUNDS {
            let Some(flag) = node.get(exclusive).filter(|flag| flag.is_bool()) else { continue };
            match node.get(plain).filter(|_| flag.is_true()) {
                Some(bound) => node.set(exclusive, bound.clone()),
                None => drop(node.remove(exclusive)),
            }
        }
    }
}

impl Schema<'_> {
    /// Whether going from draft 4 to draft 6 would wake keywords that are ignored now.
    pub fn raising_changes_meaning(&self) -> bool {
        let woken = self.dialect.unknown_keywords().except(Dialect::Draft6.unknown_keywords());
        *self.has_draft6_keywords.get_or_init(|| walk::any_node(&self.root, |node| node.keywords().has_any(woken)))
    }

    /// Respells one subschema, not its children, so that it means the same in any dialect.
    pub fn modernize(&self, node: &mut Node) {
        if self.dialect.ignores_ref_siblings() && node.has(Ref) {
            node.take(CONSTRAINTS.without(Ref));
        }
        // An author who writes `const` under draft 4 means it, and providers enforce it.
        node.take(self.dialect.unknown_keywords().without(Const));
        Dialect::respell_boolean_bounds(node);
        self.respell_nullable(node);
    }

    /// OpenAPI's `nullable: true` means that null is allowed.
    pub fn respell_nullable(&self, node: &mut Node) {
        if node.remove(Nullable).is_some_and(|flag| flag.value.is_true()) && !self.admits_null(node) {
            build::allow_null(node);
        }
    }
}
