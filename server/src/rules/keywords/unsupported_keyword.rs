use crate::rewrite::is_check;
use crate::rules::objects::map_object;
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
    evidence: &[evidence::GUIDE, evidence::PROBE, evidence::NODE_SDK_DOCS],
    check: Some(Check::new(Scope::Strict, check).on_any(FOR_ONE_TYPE.and(IN_PLACE).except(NEVER_REFUSED_HERE))),
};

/// Either accepted, or the business of another rule.
const NEVER_REFUSED_HERE: Keywords = COMPOSITION.and(PROPERTY_SCHEMAS).and(ITEM_SCHEMAS).with(Required).with(Format);

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let mut flagged = site.profile.refused.and(site.profile.doubtful).except(NEVER_REFUSED_HERE);
    if !site.keywords.has_any(flagged) {
        return;
    }
    flagged = flagged.except(map_object::absorbed_keywords(site));
    // A tuple's own rewrite turns its length into positions.
    if site.shaped.contains(Types::ARRAY) && site.schema.tuple(site.node).is_some() {
        flagged = flagged.except(Keywords::of(&[MinItems, MaxItems]));
    }
    for member in site.node.members() {
        let is_draft4_flag = FOR_NUMBERS.has(member.keyword) && member.value.is_bool();
        if !flagged.has(member.keyword) || is_draft4_flag {
            continue;
        }
        let group = group_of(member.keyword);
        flagged = flagged.except(group);
        let is_doubtful =
            site.profile.doubtful.has(member.keyword) || member.keyword == UniqueItems && member.value.is_false();
        let (name, verb) = (member.keyword.name(), if is_doubtful { "may refuse" } else { "refuses" });
        let message = format_args!(
            "{} has `{name}`, which {} {verb}: remove it and check it after decoding",
            site.place, site.profile.refuser
        );
        let wording =
            if member.keyword == Not { &["Unsupported keywords ('", "',)"] } else { &["'", "' is not permitted"] };
        report
            .add(member.key_span, message)
            .api_error_on(name, wording)
            .warning_if(is_doubtful)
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
        // Removing a condition also declares the properties that it mentions.
        let fix = Fix::new(Effect::Exact, "Remove it, since it rules nothing out here", rewrite);
        fix.unsafe_if(is_ignored || IN_PLACE.has(member.keyword))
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
    let is_chosen = |member: &&Member| {
        chosen.contains(&member.key_span)
            && rewriter.schema.profile.refused.and(rewriter.schema.profile.doubtful).has(member.keyword)
    };
    let keywords: Vec<Keyword> = node.members().iter().filter(is_chosen).map(|member| member.keyword).collect();
    for keyword in keywords {
        match plain_equivalent(rewriter.schema, node, keyword) {
            Some(plain) if node.has(plain) => drop(node.remove(keyword)),
            Some(plain) => node.member_mut(keyword).into_iter().for_each(|member| member.rename(plain.name())),
            None => rewriter.omit(node, group_of(keyword)),
        }
    }
}
