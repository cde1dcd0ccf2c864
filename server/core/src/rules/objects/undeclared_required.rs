use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::is_reported_as_map;
use crate::limits::MOST_NAMES_GUESSED;
use crate::rules::prelude::*;
use crate::schema::spelling::closest;

pub static RULE: Rule = Rule {
    code: "undeclared-required",
    severity: Error,
    summary: "`required` names a key that `properties` does not declare",
    manual: r#"
Strict mode wants `required` and `properties` to hold the same names.

The fix declares the key with the schema that already governs it, which in an open object is any value. In a closed
object nothing can satisfy such a schema. The name is more often a leftover or a slip, so the first code action removes
or corrects it.
"#,
    constructs: &[Construct::UndeclaredRequired],
    check: Some(Check::new(Scope::Own, check).on(&[Required])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    if !site.shaped.contains(Types::OBJECT) {
        return;
    }
    let mut undeclared = shape::undeclared_required(site.node).peekable();
    // A dictionary's own finding covers the keys that it requires.
    if undeclared.peek().is_none() || site.node.table(Properties).is_empty() && is_reported_as_map(site) {
        return;
    }
    for (index, (entry, name)) in undeclared.enumerate() {
        let likely = (index < MOST_NAMES_GUESSED).then(|| likely_property(site.node, name)).flatten();
        let governing = shape::governing(site.node, name);
        let is_forbidden = governing.iter().any(|schema| schema.is_false());
        let fix = if is_forbidden {
            Fix::new(Effect::Reshapes, "Drop the object, which no value can satisfy", declare_required)
        } else if governing.iter().all(|schema| build::is_unconstrained(schema)) {
            Fix::new(Effect::Reshapes, "Declare it as any JSON value", declare_required)
        } else {
            Fix::new(Effect::Exact, "Declare it with the schema that governs it", declare_required)
                .unsafe_if(governing.len() > 1)
        };
        let kind = Kind::UndeclaredRequired { name: name.into(), likely: likely.map(Into::into), is_forbidden };
        // A key that has a schema of its own was required on purpose.
        let is_slip = likely.is_some() || fix.effect != Effect::Exact;
        let correct = |likely| Fix::new(Effect::Exact, format!("Change it to {}", Quoted(likely)), respell);
        report
            .add(entry.span, Construct::UndeclaredRequired, kind)
            .fix(fix)
            .suggest(Fix::new(Effect::Loosens, "Remove it from `required`", remove))
            .rather_suggest(likely.map(correct))
            .prefer_suggestion_if(is_slip);
    }
}

fn likely_property<'n>(object: &'n Node, name: &str) -> Option<&'n str> {
    closest(name, shape::optional_properties(object).map(|property| &*property.key))
}

fn respell(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let object = node.clone();
    let Some(required) = node.get_mut(Required) else { return };
    for entry in required.elements_mut().iter_mut().filter(|entry| chosen.contains(&entry.span)) {
        if let Some(likely) = entry.as_str().and_then(|name| likely_property(&object, name)) {
            *entry = likely.into();
        }
    }
}

/// Declares the chosen names, or all of them if none is chosen.
pub(super) fn declare_required(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let chosen: FxHashSet<_> = chosen.iter().collect();
    let names = shape::undeclared_required(node).filter(|(entry, _)| chosen.is_empty() || chosen.contains(&entry.span));
    let names: IndexSet<&str> = names.map(|(_, name)| name).collect();
    let declare = |name: &str| Member::named(name, build::as_remainder(&build::all_of(shape::governing(node, name))));
    let properties: Vec<Member> = names.into_iter().map(declare).collect();
    if properties.iter().any(|property| property.value.is_false()) {
        build::restrict_to(node, own_types(node) - Types::OBJECT);
    } else if !properties.is_empty() {
        build::declare(node, properties);
    }
}

fn remove(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    if let Some(required) = node.get_mut(Required) {
        required.edit_elements(|names| names.retain(|name| !chosen.contains(&name.span)));
    }
    if node.list(Required).is_empty() {
        node.remove(Required);
    }
}
