//! Bounds, patterns and discriminators.

use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::{AnyOf, Const, Enum, Format, OneOf, Properties, Ref, Type};
use schema_lsp_core::syntax::{Member, Node};

use super::fields::FieldInfo;
use super::{Generator, Scope};
use crate::eval::Value;
use crate::generators::repairs::target_of;
use crate::generators::{number, object, put};
use crate::reader::{Extent, Gap};

const BOUNDS: [(&str, &str); 5] = [
    ("ge", "minimum"),
    ("gt", "exclusiveMinimum"),
    ("le", "maximum"),
    ("lt", "exclusiveMaximum"),
    ("multiple_of", "multipleOf"),
];

impl<'a> Generator<'_, '_, 'a> {
    pub(super) fn constrain(&self, node: &mut Node, info: &FieldInfo<'a>, scope: &Scope<'a>) {
        if info.said.is_empty() || self.reader.is_stand_in(node) {
            return;
        }
        if let Some(tag) = info.get("discriminator") {
            discriminate(node, tag.text());
        }
        // They go on what is inside `X | None`, and on the number of a `Decimal`.
        let target = match node.list(AnyOf) {
            [_, null] if null.text(Type) == Some("null") => true,
            [first, second, ..] => first.text(Type) == Some("number") && second.text(Type) == Some("string"),
            _ => false,
        };
        let target = if target { &mut node.get_mut(AnyOf).expect("it was read above").elements_mut()[0] } else { node };
        let kind = target.text(Type).unwrap_or_default().to_owned();
        let is_plain_text = kind == "string" && !target.has(Format) && !target.has(Enum) && !target.has(Const);
        let lengths = match &*kind {
            "array" => ["minItems", "maxItems"],
            "object" => ["minProperties", "maxProperties"],
            _ => ["minLength", "maxLength"],
        };
        let bounds = BOUNDS.into_iter().filter(|_| matches!(&*kind, "integer" | "number"));
        let lengths =
            ["min_length", "max_length", "min_items", "max_items"].into_iter().zip(lengths.into_iter().cycle());
        for (name, keyword) in bounds.chain(lengths).chain(is_plain_text.then_some(("pattern", "pattern"))) {
            let Some(value) = info.get(name) else { continue };
            match self.reader.settled(value, Gap::Schema) {
                Value::Number(digits) => put(target, keyword, number(digits)),
                Value::Text(source) | Value::Regex(&crate::eval::Regex { source, .. }) if name == "pattern" => {
                    put(target, keyword, source)
                }
                _ => target.push(self.reader.unread_note(
                    value,
                    scope.place,
                    "its constraint is computed when the program runs",
                    Extent::Addition,
                )),
            }
        }
    }
}

/// `tag` is `None` where a function tells the branches apart.
fn discriminate(node: &mut Node, tag: Option<&str>) {
    let (nulls, branches): (Vec<Node>, Vec<Node>) =
        node.list(AnyOf).iter().cloned().partition(|branch| branch.text(Type) == Some("null"));
    let branches = if node.has(Ref) { vec![node.clone()] } else { branches };
    if branches.is_empty() {
        return;
    }
    let mut union = object([("oneOf", Node::array(branches))]);
    if let Some(tag) = tag {
        put(&mut union, "discriminator", object([("propertyName", tag.into())]));
    }
    *node = if nulls.is_empty() { union } else { object([("anyOf", Node::array([union].into_iter().chain(nulls)))]) };
}

/// The tags are known only once every branch is defined.
pub(super) fn add_tag_mappings(root: &mut Node) {
    let finished = root.clone();
    walk::each_node_mut(root, &mut |node| {
        let Some(tag) =
            node.field("discriminator").and_then(|it| it.text_field("propertyName")).filter(|_| node.has(OneOf))
        else {
            return;
        };
        let mut mapping = Vec::new();
        let mut key = tag.to_owned();
        for reference in node.list(OneOf).iter().filter_map(|branch| branch.text(Ref)) {
            let properties = target_of(&finished, reference).map_or(&[][..], |branch| branch.value.table(Properties));
            // The tag's field may have an alias.
            let is_tag = |it: &&Member| it.key.replace('_', "").eq_ignore_ascii_case(&tag.replace('_', ""));
            let Some(property) = properties.iter().find(is_tag) else { continue };
            key = property.key.to_string();
            for value in property.value.get(Const).into_iter().chain(property.value.list(Enum)) {
                mapping
                    .push(Member::named(&value.as_str().map_or_else(|| value.to_string(), str::to_owned), reference));
            }
        }
        mapping.sort_by(|one, other| one.key.cmp(&other.key));
        mapping.dedup_by(|one, other| one.key == other.key);
        put(node, "discriminator", object([("mapping", Node::object(mapping)), ("propertyName", key.as_str().into())]));
    });
}
