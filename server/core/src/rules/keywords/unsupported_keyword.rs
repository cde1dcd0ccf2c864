use crate::rewrite::{conditional_properties, is_check};
use crate::rules::objects::is_reported_as_map;
use crate::rules::prelude::*;
use crate::schema::Schema;

pub static RULE: Rule = Rule {
    code: "unsupported-keyword",
    severity: Error,
    summary: "Strict mode refuses a keyword",
    manual: r#"
Strict mode refuses `not`, `if`, `then`, `else`, `dependentRequired`, `dependentSchemas`, `propertyNames`,
`minProperties`, `maxProperties`, `unevaluatedProperties`, `uniqueItems`, `contains`, `minContains`, `maxContains` and
`unevaluatedItems`. Fine-tuned models also refuse `minLength`, `maxLength`, `pattern`, `minItems`, `maxItems`,
`multipleOf` and the numeric bounds. There is no clear report on `dependencies`, the content keywords or
`"uniqueItems": false`, so those get a warning.

The fix removes the keyword and says it in `description`, so that the model still sees it. It becomes a residual check.
Properties that only `then`, `else` or a dependency declares are added as optional ones.
"#,
    constructs: &[Construct::Keyword, Construct::FalseUniqueItems],
    check: Some(Check::new(Scope::Own, check).on_any(FOR_ONE_TYPE.union(IN_PLACE).except(NEVER_REFUSED_HERE))),
};

/// Either accepted, or the business of another rule.
const NEVER_REFUSED_HERE: Keywords =
    COMPOSITION.union(PROPERTY_SCHEMAS).union(ITEM_SCHEMAS).with(Required).with(Format);

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let mut flagged = site.standard.objected_keywords().except(NEVER_REFUSED_HERE);
    if !site.keywords.has_any(flagged) {
        return;
    }
    // A map's own rewrite carries these over to its pairs.
    if is_reported_as_map(site) {
        flagged = flagged.except(Keywords::of(&[PropertyNames, MinProperties, MaxProperties]));
    }
    // A tuple's own rewrite turns its length into positions.
    if site.shaped.contains(Types::ARRAY)
        && site.schema.tuple(site.node).is_some()
        && site.objects_to(Construct::PrefixItems)
    {
        flagged = flagged.except(Keywords::of(&[MinItems, MaxItems]));
    }
    for member in site.node.members() {
        let is_draft4_flag = FOR_NUMBERS.has(member.keyword) && member.value.is_bool();
        if !flagged.has(member.keyword) || is_draft4_flag {
            continue;
        }
        let group = group_of(member.keyword);
        flagged = flagged.except(group);
        let objection = match member.keyword {
            UniqueItems if member.value.is_false() => site.standard.objection(Construct::FalseUniqueItems),
            keyword => site.standard.objection_to_keyword(keyword),
        };
        report
            .add_by(member.key_span, objection, Kind::UnsupportedKeyword { keyword: member.keyword })
            .fix(fix_for(site, member, group));
    }
}

fn group_of(keyword: Keyword) -> Keywords {
    [CONDITIONAL, CONTAINMENT, CONTENT].into_iter().find(|group| group.has(keyword)).unwrap_or(Keywords::of(&[keyword]))
}

fn fix_for(site: &Site<'_>, member: &Member, group: Keywords) -> Fix {
    let is_ignored = site.schema.dialect.unknown_keywords().has(member.keyword);
    let mut members = site.node.members_in(group);
    if let Some(plain) = plain_equivalent(site.schema, site.node, member.keyword) {
        Fix::new(Effect::Exact, format!("Write it as `{}`", plain.name()), rewrite)
    } else if members.any(|member| is_check(site.schema, site.node, site.node, member)) {
        Fix::new(Effect::Loosens, "Move it into the description", rewrite)
    } else {
        // Removing a condition also declares the properties that it mentions, and changes what counts as evaluated.
        let fix = Fix::new(Effect::Exact, "Remove it, since it rules nothing out here", rewrite);
        let is_condition = IN_PLACE.has(member.keyword);
        let declares_optional = is_condition && !conditional_properties(site.schema, site.node).is_empty();
        fix.unsafe_if(is_ignored || is_condition)
            .may_cost_if(Effect::Reshapes, declares_optional)
            .may_cost_if(Effect::Loosens, declares_optional && site.checks_presence())
            .may_cost_if(Effect::Loosens, (is_condition || group.has(Contains)) && site.has_check_among(UNEVALUATED))
    }
}

/// With no other subschema at work on the value, "unevaluated" means "additional".
fn plain_equivalent(schema: &Schema<'_>, node: &Node, keyword: Keyword) -> Option<Keyword> {
    if node.keywords().has_any(IN_PLACE.with(Contains)) || schema.dialect.unknown_keywords().has(keyword) {
        return None;
    }
    match keyword {
        UnevaluatedProperties => Some(AdditionalProperties),
        UnevaluatedItems => Some(if node.get(Items).is_some_and(Node::is_array) { AdditionalItems } else { Items }),
        _ => None,
    }
}

fn rewrite(rewriter: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let objected = node.members_in(rewriter.standard.objected_keywords());
    let chosen = objected.filter(|member| chosen.contains(&member.key_span));
    let keywords: Vec<Keyword> = chosen.map(|member| member.keyword).collect();
    for keyword in keywords {
        match plain_equivalent(rewriter.schema, node, keyword) {
            Some(plain) if node.has(plain) => drop(node.remove(keyword)),
            Some(plain) => node.rename(keyword, plain),
            None => rewriter.omit(node, group_of(keyword)),
        }
    }
}
