//! One dialect for every source, so that the validator needs to know only that one.

use jsonschema::{Keyword as CustomKeyword, ValidationError, Validator};
use serde_json::{Map, Value as Json};

use crate::schema::vocabulary::{CONSTRAINTS, CONTENT, DEFINITIONS};
use crate::schema::{Schema, walk};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Keywords, Node};

/// The source as draft 2020-12 spells it. Each keyword keeps its span, which leads an error back to
/// what the user wrote.
pub(super) fn in_latest_dialect(schema: &Schema<'_>) -> Node {
    let mut unwanted = Keywords::ALL.except(CONSTRAINTS).and(schema.dialect.unknown_keywords()).with(ContentSchema);
    if !schema.dialect.asserts_content() {
        unwanted = unwanted.and(CONTENT);
    }
    let mut root = schema.root.clone();
    let mut definitions = Node::object(root.take(DEFINITIONS));
    let mut respell = |node: &mut Node| {
        node.take(unwanted.except(Keywords::of(&[Nullable])));
        if node.get(Items).is_some_and(Node::is_array) {
            node.remove(PrefixItems);
            for (old, new) in [(Items, PrefixItems), (AdditionalItems, Items)] {
                node.member_mut(old).into_iter().for_each(|member| member.rename(new.name()));
            }
        }
        node.remove(AdditionalItems);
        // Respelling may wrap the keywords in a union, which a second pass would not see.
        let prefix = node.remove(PrefixItems).filter(|positions| !positions.value.elements().is_empty());
        let has_live_prefix = !(node.has(Ref) && schema.dialect.ignores_ref_siblings());
        let nullable = node.remove(Nullable);
        schema.modernize(node);
        prefix.filter(|_| has_live_prefix).into_iter().chain(nullable).for_each(|member| node.push(member));
        schema.respell_nullable(node);
    };
    walk::each_node_mut(&mut root, &mut respell);
    walk::each_child_mut(&mut definitions, |_, definition| walk::each_node_mut(definition, &mut respell));
    definitions.members().iter().for_each(|table| root.push(table.clone()));
    root
}

/// `contentEncoding` and `contentMediaType` as drafts 6 and 7 assert them.
pub(super) struct Content(Option<Validator>);

impl Content {
    pub fn compile(parent: &Map<String, Json>) -> Box<dyn for<'i> CustomKeyword<'i>> {
        let keywords = parent.iter().filter(|(key, _)| CONTENT.has(Keyword::of(key)));
        Box::new(Self(
            jsonschema::draft7::new(&keywords.map(|(key, value)| (key.clone(), value.clone())).collect()).ok(),
        ))
    }
}

impl<'i> CustomKeyword<'i> for Content {
    fn validate(&self, instance: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("the content does not decode")) }
    }

    fn is_valid(&self, instance: &'i Json) -> bool {
        self.0.as_ref().is_none_or(|validator| validator.is_valid(instance))
    }
}
