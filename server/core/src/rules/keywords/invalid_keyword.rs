use rustc_hash::FxHashSet;

use crate::rules::prelude::*;
use crate::schema::pattern;
use crate::schema::spelling::closest;
use crate::schema::walk::is_schema;
use crate::syntax::number;

pub static RULE: Rule = Rule {
    code: "invalid-keyword",
    severity: Error,
    summary: "A keyword's value is malformed",
    manual: r#"
The API first checks the schema against a modern JSON Schema metaschema, with or without strict mode. It refuses an
unknown type name, a repeated name in `required`, a count that is negative or in quotes, a regular expression that
does not compile, draft 3's `"required": true`, and any other value of the wrong kind.

The fix removes repeated names and malformed annotations. A malformed constraint has no meaning to keep, so you have
to mend it before the schema can be converted.
"#,
    constructs: &[Construct::MalformedKeyword, Construct::MalformedPattern],
    check: Some(Check::new(Scope::Everywhere, check).on_any(Keywords::ALL).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    if !is_schema(site.node) {
        report.add(site.node.span, Construct::MalformedKeyword, Kind::NotASchema { value: site.node.compact() });
    }
    for member in site.node.members() {
        let keyword = member.keyword;
        if let Some((culprit, expected)) = fault(site, member) {
            let likely_type = likely_type(culprit).filter(|_| keyword == Type);
            let kind = Kind::MalformedValue {
                keyword,
                value: culprit.compact().into(),
                expected,
                likely_type: likely_type.and_then(Types::named),
            };
            let is_dispensable = !CONSTRAINTS.except(site.schema.dialect.unknown_keywords()).has(keyword);
            let title = if keyword == Examples { "Put the example in a list" } else { "Remove the malformed value" };
            let fix = Fix::new(Effect::Exact, title, discard).unsafe_if(keyword != Examples);
            report.add(culprit.span, Construct::MalformedKeyword, kind).fix(is_dispensable.then_some(fix)).suggest(
                likely_type.map(|name| Fix::new(Effect::Exact, format!("Change the type to `{name}`"), respell_types)),
            );
        } else if matches!(keyword, Required | Type) {
            for (repeat, first) in repeats(member.value.elements()) {
                let name = repeat.as_str().unwrap_or_default().into();
                report
                    .add(repeat.span, Construct::MalformedKeyword, Kind::RepeatedName { keyword, name })
                    .related(Some(first.span), "first listed here")
                    .fix(Fix::new(Effect::Exact, "Remove the repeated name", remove_repeats));
            }
        } else if keyword == Pattern
            && let Some(text) = member.value.as_str()
        {
            check_regex(text, member.value.span, report);
        } else if keyword == PatternProperties {
            member.value.members().iter().for_each(|entry| check_regex(&entry.key, entry.key_span, report));
        }
    }
}

fn check_regex(text: &str, at: Span, report: &mut Report<'_>) {
    if let Some(error) = pattern::syntax_error(text) {
        report.add(at, Construct::MalformedPattern, Kind::MalformedPattern { error });
    }
}

/// The part of the keyword's value that is wrong, and what belongs there.
fn fault<'n>(site: &Site<'_>, member: &'n Member) -> Option<(&'n Node, &'static str)> {
    let value = &member.value;
    let whole = |is_fine: bool, expected| (!is_fine).then_some((value, expected));
    let each = |is_fine: fn(&Node) -> bool, expected| {
        value.children().find(|child| !is_fine(child)).map(|child| (child, expected))
    };
    let is_names = |list: &Node| list.is_array() && list.elements().iter().all(|name| name.as_str().is_some());
    const TYPE: &str = "one of string, number, integer, boolean, object, array and null";
    match member.keyword {
        Type if let Some(null) = std::iter::once(value).chain(value.elements()).find(|name| name.is_null()) => {
            Some((null, "its name in quotes"))
        }
        Type if value.elements().is_empty() => whole(site.declared.is_some(), TYPE),
        Type => each(|name| name.as_str().and_then(Types::named).is_some(), TYPE),
        Title | Description | Comment | MetaSchema | Id | Anchor | Ref | DynamicRef | Pattern | Format
        | ContentEncoding | ContentMediaType => whole(value.as_str().is_some(), "a string"),
        Required if value.is_bool() => {
            whole(false, "a list of names: list this property in its parent's `required` instead")
        }
        Required => whole(value.is_array(), "a list of names")
            .or_else(|| each(|name| name.as_str().is_some(), "names in quotes")),
        Enum | Examples => whole(value.is_array(), "a list"),
        UniqueItems | Deprecated | ReadOnly | WriteOnly => whole(value.is_bool(), "true or false"),
        MinLength | MaxLength | MinItems | MaxItems | MinProperties | MaxProperties | MinContains | MaxContains => {
            whole(value.as_count().is_some(), "a whole number, zero or more")
        }
        Minimum | Maximum => whole(value.as_number().is_some(), "a number"),
        ExclusiveMinimum | ExclusiveMaximum => whole(value.as_number().is_some() || value.is_bool(), "a number"),
        MultipleOf => {
            whole(value.as_number().is_some_and(|step| number::compare(step, "0").is_gt()), "a number above zero")
        }
        DependentRequired => {
            whole(value.is_object() && value.children().all(is_names), "a list of names for each property")
        }
        Dependencies => {
            let is_fine = value.is_object() && value.children().all(|entry| is_names(entry) || is_schema(entry));
            whole(is_fine, "a schema or a list of names for each property")
        }
        Items if value.is_array() => each(is_schema, "schemas"),
        AdditionalItems if site.schema.tuple(site.node).is_none() => None,
        keyword if HOLDS_ONE.has(keyword) => whole(is_schema(value), "a schema, such as `{\"type\": \"string\"}`"),
        keyword if HOLDS_LIST.has(keyword) => {
            whole(!value.elements().is_empty(), "a list of at least one schema").or_else(|| each(is_schema, "schemas"))
        }
        keyword if HOLDS_TABLE.has(keyword) => {
            whole(value.is_object(), "an object").or_else(|| each(is_schema, "a schema under each name"))
        }
        _ => None,
    }
}

/// Each entry that stands earlier in the list too, with that earlier one.
fn repeats(list: &[Node]) -> Vec<(&Node, &Node)> {
    if list.len() <= 8 {
        let earlier = |index: usize| Some((&list[index], list[..index].iter().find(|first| **first == list[index])?));
        return (1..list.len()).filter_map(earlier).collect();
    }
    let mut seen = FxHashSet::default();
    list.iter()
        .filter_map(|entry| seen.get(entry).copied().or_else(|| seen.replace(entry)).map(|first| (entry, first)))
        .collect()
}

fn likely_type(written: &Node) -> Option<&'static str> {
    Some(match written.as_str().unwrap_or(if written.is_null() { "null" } else { "" }).to_lowercase().as_str() {
        "str" | "text" => "string",
        "int" | "long" => "integer",
        "float" | "double" | "decimal" => "number",
        "bool" => "boolean",
        "dict" | "map" => "object",
        "list" | "tuple" => "array",
        "none" | "nil" => "null",
        other => closest(other, Types::all_names())?,
    })
}

fn respell_types(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let respell = |name: &mut Node| *name = likely_type(name).map_or_else(|| name.clone(), Node::from);
    match node.get_mut(Type) {
        Some(names) if names.is_array() => names.elements_mut().iter_mut().for_each(respell),
        Some(name) => respell(name),
        None => {}
    }
}

fn remove_repeats(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let chosen: FxHashSet<_> = chosen.iter().collect();
    for member in node
        .members_mut()
        .iter_mut()
        .filter(|member| matches!(member.keyword, Required | Type) && member.value.is_array())
    {
        member.value.edit_elements(|names| names.retain(|name| !chosen.contains(&name.span)));
    }
}

fn discard(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    node.edit_members(|members| {
        members.retain_mut(|member| {
            let value = &mut member.value;
            match member.keyword {
                _ if !chosen.iter().any(|&culprit| value.span.contains(culprit)) => {}
                Examples => *value = Node::array([value.clone()]),
                Defs | Definitions if value.is_object() => {
                    value.edit_members(|table| table.retain(|entry| is_schema(&entry.value)))
                }
                _ => return false,
            }
            true
        });
    });
}
