use super::is_map;
use super::undeclared_required::declare_required;
use crate::provider::Standard;
use crate::rewrite::{Cause, Shape, Step, tell, wire};
use crate::rules::prelude::*;
use crate::schema::pattern::Reading;

pub static RULE: Rule = Rule {
    code: "map-object",
    severity: Error,
    summary: "An object has free-form keys",
    manual: r#"
Strict mode cannot express a dictionary: a schema under `additionalProperties`, `patternProperties`, or an open object
that declares nothing. The API drops such a property and then blames its parent's `required`. `patternProperties` on a
closed object may pass on standard models, and gets a warning there.

Closing a dictionary would leave only `{}`, so the fix sends it as an array of pairs, `{"0": key, "1": value}`. Declared
properties stay, and the pairs go in `__rest__` beside them; so too in a union that also admits arrays. Decoding fails on
a repeated key. Beside declared properties, a code action closes the object instead.
"#,
    constructs: &[Construct::Map, Construct::MapProperty, Construct::ClosedPatternMap],
    check: Some(Check::new(Scope::Own, check).on_types(Types::OBJECT)),
};

const TOLD_OF_MAP: &str = r#"A map, as pairs: "0" is a key and "1" its value."#;
const TOLD_OF_REST: &str = r#"Any other properties, as pairs: "0" is a key and "1" its value."#;

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    if !is_map(site) {
        return;
    }
    let node = site.node;
    let declares = !node.table(Properties).is_empty();
    let is_closed_but_for_patterns = shape::is_closed(node) && site.keywords.has(Properties);
    let construct = if is_closed_but_for_patterns && !site.standard.objected_keywords().has(PatternProperties) {
        Construct::ClosedPatternMap
    } else if site.is_property() && !declares {
        Construct::MapProperty
    } else {
        Construct::Map
    };
    let title = match declares {
        true => "Send the other keys as key/value pairs in `__rest__`",
        false => "Send it as an array of key/value pairs",
    };
    let close = || Fix::new(Effect::Narrows, "Allow only the declared properties", |_, node, _| close(node));
    report
        .add(keyword_of(node).unwrap_or(node.span), construct, Kind::Map { declares_properties: declares })
        .fix(Fix::new(Effect::Reshapes, title, rewrite).may_cost_if(Effect::Loosens, may_drop_a_check(site)))
        .suggest(declares.then(close))
        .prefer_suggestion_if(declares && says_nothing_of_other_keys(node));
}

/// `"additionalProperties": true` is mostly a generator's default, and no wish for more keys.
fn says_nothing_of_other_keys(node: &Node) -> bool {
    !node.has(PatternProperties) && node.get(AdditionalProperties).is_some_and(build::is_unconstrained)
}

/// The pairs can hold what is about all keys, unless some keys are declared and so are not among them.
const ABOUT_ALL_KEYS: Keywords = Keywords::of(&[PropertyNames, MinProperties, MaxProperties]);

fn may_drop_a_check(site: &Site<'_>) -> bool {
    let (node, declares) = (site.node, !site.node.table(Properties).is_empty());
    let has_pairs_of_one_kind = match node.table(PatternProperties) {
        [] => true,
        [_] => {
            !declares
                && node.get(AdditionalProperties).is_none_or(Node::is_false)
                && sends_patterns(site.standard, node)
        }
        _ => false,
    };
    let has_declared_keys = declares || !node.list(Required).is_empty();
    let conditions = IN_PLACE.union(LITERALS).union(DEPENDENCIES).with(UnevaluatedProperties);
    !has_pairs_of_one_kind || site.has_check_among(if has_declared_keys { ABOUT_ALL_KEYS } else { conditions })
}

fn sends_patterns(standard: Standard, map: &Node) -> bool {
    !standard.objected_keywords().has(Pattern)
        && map.table(PatternProperties).iter().all(|entry| Reading::of(&entry.key).is_exactly_portable())
}

fn close(node: &mut Node) {
    node.remove(PatternProperties);
    build::close(node);
}

fn keyword_of(node: &Node) -> Option<Span> {
    let patterns = node.member(PatternProperties).filter(|patterns| !patterns.value.members().is_empty());
    patterns.or(node.member(AdditionalProperties)).map(|member| member.key_span)
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    let types = own_types(node);
    declare_required(rewriter, node, &[]);
    if node.is_false() || !own_types(node).contains(Types::OBJECT) {
        return;
    }
    let origin = rewriter.context.origin;
    let keyword_span = keyword_of(node).unwrap_or_default();
    let keyword = keyword_span.or(origin);
    let declares = !node.table(Properties).is_empty();
    let mut pairs = build::array_of(entries(rewriter, node));
    if declares {
        hold_to_patterns(node);
        rewriter.omit(node, ABOUT_ALL_KEYS);
    }
    for (count, length) in [(MinProperties, MinItems), (MaxProperties, MaxItems)] {
        if let Some(bound) = node.remove(count) {
            pairs.push(bound.renamed(length));
        }
    }
    node.take(Keywords::of(&[PatternProperties, PropertyNames]));
    let check = if declares {
        "no key in the pairs is repeated or is the name of a declared property"
    } else {
        "no key is repeated"
    };
    rewriter.record_reshape_check(node, keyword, check);

    if declares || rewriter.context.beside_array || types.contains(Types::ARRAY) {
        let name = rewriter.rest_key(node);
        tell(&mut pairs, if declares { TOLD_OF_REST } else { TOLD_OF_MAP });
        build::set_types(node, types);
        build::declare(node, [Member::named(&name, pairs.at(keyword_span))]);
        build::require(node, [&*name]);
        build::close(node);
        return rewriter.record_reshape(node, origin, Shape::Rest { name: name.into(), keyword });
    }
    // What is left about objects, or about the value as a whole, cannot be said of the array.
    let opening = node.member(AdditionalProperties).map_or(Span::NOWHERE, |member| member.key_span);
    node.take(FOR_ARRAYS.union(PROPERTY_SCHEMAS).with(Required));
    let conditions = Node::object(node.take(FOR_OBJECTS.union(IN_PLACE).union(LITERALS)));
    rewriter.record_omitted(node, &conditions);
    build::set_types(node, types.replacing(Types::OBJECT, Types::ARRAY));
    for member in &pairs.members()[1..] {
        node.push(Member { key_span: member.key_span.or(opening), ..member.clone() });
    }
    tell(node, TOLD_OF_MAP);
    rewriter.record_reshape(node, origin, Shape::Pairs { keyword });
    if rewriter.context.place.is_root() && rewriter.standard.objects_to(Construct::RootOfOtherType) {
        rewriter.wrap_root(node);
    }
}

/// The schema of one pair: a branch for each pattern, and one for all other keys.
fn entries(rewriter: &mut Rewriter<'_>, node: &mut Node) -> Node {
    let pair = |key: Node, value: &Node| {
        let key = build::all_of(std::iter::once(&key).chain(node.get(PropertyNames)));
        build::closed_object(wire::pair(key, build::as_remainder(value)))
    };
    let patterns = node.table(PatternProperties);
    let mut branches: Vec<Node> = Vec::new();
    for entry in patterns {
        let mut key = build::typed(Types::STRING);
        key.push(Member { key_span: entry.key_span, ..Member::new(Pattern, &*entry.key) });
        branches.push(pair(key, &entry.value));
    }
    let any = build::any_value();
    let others =
        node.get(AdditionalProperties).or(patterns.is_empty().then_some(&any)).filter(|schema| !schema.is_false());
    branches.extend(others.map(|schema| pair(build::typed(Types::STRING), schema)));

    let mut checks = Vec::new();
    let sends_patterns = sends_patterns(rewriter.standard, node);
    if !patterns.is_empty() && (branches.len() > 1 || !sends_patterns) {
        let held = Cause::Omitted(Node::object(node.member(PatternProperties).cloned()));
        checks.extend(
            node.member(PatternProperties)
                .map(|member| (member.key_span, "each value fits every pattern that its key matches", held)),
        );
    }
    if !sends_patterns && !patterns.is_empty() {
        checks.extend(
            node.member(AdditionalProperties)
                .map(|member| (member.key_span, "a key that matches no pattern is allowed", Cause::Weakened)),
        );
    }
    for (origin, check, cause) in checks {
        rewriter.plan.record(node, Step::Residual { origin, check: check.into(), cause });
    }
    if branches.len() == 1 { branches.remove(0) } else { Node::object([Member::new(AnyOf, Node::array(branches))]) }
}

/// A declared property must also fit each pattern that its name matches.
fn hold_to_patterns(node: &mut Node) {
    let object = node.clone();
    for property in node.get_mut(Properties).map_or(&mut [][..], Node::members_mut) {
        let patterns: Vec<&Node> = shape::matching_patterns(&object, &property.key).collect();
        if !patterns.is_empty() {
            property.value = build::all_of(std::iter::once(&property.value).chain(patterns));
        }
    }
}
