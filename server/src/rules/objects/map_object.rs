use super::undeclared_required::{EXTRA_REQUIRED_KEY, declare_required};
use crate::rewrite::{Cause, Shape, Step, conditional_properties, tell};
use crate::rules::prelude::*;
use crate::schema::pattern::Analysis;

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
    evidence: &[evidence::GUIDE, evidence::PROXY, evidence::PROBE],
    check: Some(Check::new(Scope::Strict, check).on_types(Types::OBJECT)),
};

const TOLD_OF_MAP: &str = r#"A map, as pairs: "0" is a key and "1" its value."#;
const TOLD_OF_REST: &str = r#"Any other properties, as pairs: "0" is a key and "1" its value."#;

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    if !is_map(site) {
        return;
    }
    let node = site.node;
    let declares = !node.table(Properties).is_empty();
    let is_doubtful =
        shape::is_closed(node) && site.keywords.has(Properties) && !site.profile.refused.has(PatternProperties);
    let (advice, title) = if declares {
        (
            "send the other keys as a list of pairs, or close the object",
            "Send the other keys as key/value pairs in `__rest__`",
        )
    } else {
        ("send it as a list of key/value pairs, or declare its properties", "Send it as an array of key/value pairs")
    };
    let (subject, wording) = match (&site.place.name, site.place.holder) {
        (Some(name), Some(Properties)) if !declares => (&**name, EXTRA_REQUIRED_KEY),
        _ => ("additionalProperties", &["'", "' is required to be supplied and to be false"]),
    };
    let close = || Fix::new(Effect::Narrows, "Allow only the declared properties", |_, node, _| close(node));
    report
        .add(
            keyword_of(node).unwrap_or(node.span),
            format_args!("{} has free-form keys, which strict mode cannot express: {advice}", site.place),
        )
        .api_error_on(subject, wording)
        .warning_if(is_doubtful)
        .fix(Fix::new(Effect::Reshapes, title, rewrite))
        .suggest(declares.then(close));
}

fn close(node: &mut Node) {
    node.remove(PatternProperties);
    build::close(node);
}

pub(super) fn is_map(site: &Site<'_>) -> bool {
    let node = site.node;
    if !site.shaped.contains(Types::OBJECT) {
        return false;
    }
    if site.keywords.has(PatternProperties) && !node.table(PatternProperties).is_empty() {
        return true;
    }
    if let Some(additional) = node.get(AdditionalProperties) {
        return additional.is_true() || additional.is_object();
    }
    // An empty root is far more often "no arguments" than "anything".
    let is_meant_empty = site.place.is_root()
        && node.list(Required).is_empty()
        && (site.keywords.has(Properties) || site.is_tool_root());
    node.table(Properties).is_empty()
        && !is_meant_empty
        && !site.keywords.has_any(LITERALS.with(UnevaluatedProperties))
        && (!site.keywords.has_any(IN_PLACE.and(DEPENDENCIES)) || conditional_properties(site.schema, node).is_empty())
}

/// The keywords that a map's finding and rewrite cover, although they are refused on their own.
pub fn absorbed_keywords(site: &Site<'_>) -> Keywords {
    if is_map(site) { Keywords::of(&[PropertyNames, MinProperties, MaxProperties]) } else { Keywords::NONE }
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
        rewriter.omit(node, Keywords::of(&[PropertyNames, MinProperties, MaxProperties]));
    }
    for (count, length) in [(MinProperties, MinItems), (MaxProperties, MaxItems)] {
        node.remove(count).into_iter().for_each(|bound| pairs.push(bound.renamed(length)));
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
    let opening = node.member(AdditionalProperties).map_or(Span::GENERATED, |member| member.key_span);
    node.take(FOR_ARRAYS.and(PROPERTY_SCHEMAS).with(Required));
    let conditions = Node::object(node.take(FOR_OBJECTS.and(IN_PLACE).and(LITERALS)));
    rewriter.record_omitted(node, &conditions);
    build::set_types(node, types.replacing(Types::OBJECT, Types::ARRAY));
    for member in &pairs.members()[1..] {
        node.push(Member { key_span: member.key_span.or(opening), ..member.clone() });
    }
    tell(node, TOLD_OF_MAP);
    rewriter.record_reshape(node, origin, Shape::Pairs { keyword });
    if rewriter.context.place.is_root() {
        rewriter.wrap_root(node);
    }
}

/// The schema of one pair: a branch for each pattern, and one for all other keys.
fn entries(rewriter: &mut Rewriter<'_>, node: &mut Node) -> Node {
    let pair = |key: Node, value: &Node| {
        let key = build::all_of(std::iter::once(&key).chain(node.get(PropertyNames)));
        build::closed_object([Member::named("0", key), Member::named("1", build::as_remainder(value))])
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
    let sends_patterns = !rewriter.schema.profile.refused.has(Pattern)
        && patterns.iter().all(|entry| Analysis::of(&entry.key).is_exactly_portable());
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
