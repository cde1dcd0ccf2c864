//! Constraints in plain words, for the model to read in `description` and for people in a preview.

use super::shape;
use crate::limits::{LONGEST_QUOTED_CHECK, MOST_QUOTED_ALTERNATIVES};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Quoted, shorten};

/// What `member`, a keyword of `node`, demands. It reads as a statement about a valid value.
pub fn constraint(node: &Node, member: &Member) -> String {
    let value = &member.value;
    let condition = || node.get(If).map_or_else(String::new, matches);
    match member.keyword {
        UniqueItems => "items are unique".to_owned(),
        MinLength => format!("has at least {}", counted(value, "character", "characters")),
        MaxLength => format!("has at most {}", counted(value, "character", "characters")),
        MinItems => format!("has at least {}", counted(value, "item", "items")),
        MaxItems => format!("has at most {}", counted(value, "item", "items")),
        MinProperties => format!("has at least {}", counted(value, "property", "properties")),
        MaxProperties => format!("has at most {}", counted(value, "property", "properties")),
        Minimum => format!("is at least {value}"),
        Maximum => format!("is at most {value}"),
        ExclusiveMinimum => format!("is greater than {value}"),
        ExclusiveMaximum => format!("is less than {value}"),
        MultipleOf => format!("is a multiple of {value}"),
        Pattern => format!("matches the pattern {}", text(value)),
        Format => format!("is in the {} format", text(value)),
        ContentEncoding => format!("is encoded as {}", text(value)),
        ContentMediaType => format!("has the media type {}", text(value)),
        ContentSchema => format!("has content that {}", matches(value)),
        Const => format!("equals {value}"),
        Enum => format!("is one of {}", value.elements().iter().map(Node::to_string).collect::<Vec<_>>().join(", ")),
        Type => format!("is of type {value}"),
        Required => format!("has {}", names(value.elements())),
        Ref => format!("matches {}", text(value)),
        Not if is_required_only(value) && value.list(Required).len() == 1 => {
            format!("has no {}", names(value.list(Required)))
        }
        Not if is_required_only(value) => format!("does not have all of {}", names(value.list(Required))),
        Not => format!("does not match {}", json(value)),
        If => format!("may match {}", json(value)),
        Then => format!("if it {}, it {}", condition(), matches(value)),
        Else => format!("unless it {}, it {}", condition(), matches(value)),
        AllOf => format!("meets all of these: {}", alternatives(value)),
        AnyOf => format!("meets at least one of these: {}", alternatives(value)),
        OneOf => format!("meets exactly one of these: {}", alternatives(value)),
        Contains => format!("has an item that {}", matches(value)),
        MinContains => format!("has at least {}", counted(value, "such item", "such items")),
        MaxContains => format!("has at most {}", counted(value, "such item", "such items")),
        PropertyNames => format!("each key {}", matches(value)),
        AdditionalProperties | UnevaluatedProperties if value.is_false() => {
            "has no keys but those described".to_owned()
        }
        AdditionalProperties | UnevaluatedProperties => format!("each other property {}", matches(value)),
        AdditionalItems | UnevaluatedItems if value.is_false() => "has no items but those described".to_owned(),
        AdditionalItems | UnevaluatedItems => format!("each other item {}", matches(value)),
        Dependencies | DependentRequired | DependentSchemas => {
            let clause = |entry: &Member| {
                let demand = if entry.value.is_array() {
                    format!("has {}", names(entry.value.elements()))
                } else {
                    matches(&entry.value)
                };
                format!("if it has {}, it {demand}", Quoted(&entry.key))
            };
            shorten(&value.members().iter().map(clause).collect::<Vec<_>>().join("; "), LONGEST_QUOTED_CHECK)
                .into_owned()
        }
        _ => format!("meets {}: {}", Quoted(&member.key), json(value)),
    }
}

fn json(node: &Node) -> String {
    shorten(&node.to_string(), LONGEST_QUOTED_CHECK).into_owned()
}

fn text(node: &Node) -> &str {
    node.as_str().unwrap_or_default()
}

fn counted(count: &Node, one: &str, many: &str) -> String {
    format!("{count} {}", if count.as_count() == Some(1) { one } else { many })
}

fn names(list: &[Node]) -> String {
    list.iter().map(|name| Quoted(text(name)).to_string()).collect::<Vec<_>>().join(" and ")
}

fn is_required_only(schema: &Node) -> bool {
    schema.members().len() == 1 && shape::required_names(schema).next().is_some()
}

fn matches(schema: &Node) -> String {
    match schema.members() {
        [only] if is_required_only(schema) || matches!(only.keyword, Pattern | Enum | Const | Ref) => {
            shorten(&constraint(schema, only), LONGEST_QUOTED_CHECK).into_owned()
        }
        _ => format!("matches {}", json(schema)),
    }
}

fn alternatives(list: &Node) -> String {
    shorten(
        &list.elements().iter().take(MOST_QUOTED_ALTERNATIVES).map(matches).collect::<Vec<_>>().join("; "),
        LONGEST_QUOTED_CHECK,
    )
    .into_owned()
}
