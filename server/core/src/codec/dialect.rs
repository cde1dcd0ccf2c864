//! One dialect for every source, so that the validator needs to know only that one.

use jsonschema::{Keyword as CustomKeyword, ValidationError, Validator};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json};

use crate::schema::vocabulary::{CONSTRAINTS, CONTENT};
use crate::schema::{Dialect, build, pattern};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node};

/// Leaves in one subschema only what its dialect validates with.
pub(super) fn keep_constraints(node: &mut Node, dialect: Dialect) {
    let mut kept = CONSTRAINTS.except(dialect.unknown_keywords().with(ContentSchema));
    if !dialect.asserts_content() {
        kept = kept.except(CONTENT);
    }
    if dialect.ignores_ref_siblings() && node.has(Ref) {
        kept = Keywords::of(&[Ref]);
    }
    node.take(Keywords::ALL.except(kept.with(Nullable)));
    Dialect::respell_tuple(node);
}

/// Respells one subschema as the validator reads it. Each keyword keeps its span, which leads an error back to what
/// the user wrote.
pub(super) fn in_latest_spelling(node: &mut Node) {
    Dialect::respell_boolean_bounds(node);
    let mut keys = FxHashSet::default();
    for entry in node.get_mut(PatternProperties).map_or(&mut [][..], Node::members_mut) {
        let mut key = pattern::for_engine(&entry.key).into_owned();
        // `\d` and `[0-9]` are two keys, and must stay two.
        while !keys.insert(key.clone()) {
            key = format!("(?:{key})");
        }
        entry.key = key.as_str().into();
    }
    if node.remove(Nullable).is_some_and(|flag| flag.value.is_true()) && !node.members().is_empty() {
        build::allow_null(node);
    }
}

/// `contentEncoding` and `contentMediaType` as drafts 6 and 7 assert them.
pub(super) struct Content(Validator);

impl Content {
    pub fn compile(parent: &Map<String, Json>) -> Result<Box<dyn for<'i> CustomKeyword<'i>>, ValidationError<'static>> {
        let keywords = parent.iter().filter(|(key, _)| CONTENT.has(Keyword::of(key)));
        let schema = keywords.map(|(key, value)| (key.clone(), value.clone())).collect();
        Ok(Box::new(Self(jsonschema::draft7::new(&schema)?)))
    }
}

impl<'i> CustomKeyword<'i> for Content {
    fn validate(&self, instance: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("the content does not decode")) }
    }

    fn is_valid(&self, instance: &'i Json) -> bool {
        self.0.is_valid(instance)
    }
}
