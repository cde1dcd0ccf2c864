use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "inapplicable-keyword",
    severity: Warning,
    summary: "A keyword has no effect where it stands",
    manual: r#"
Most keywords are about one type: `minLength` on an integer, or `properties` on an array, restricts nothing. The same
goes for `prefixItems` under a `$schema` older than 2020-12. Usually another keyword or another type was meant, so the
fix, which removes the keyword, is not a safe one.
"#,
    constructs: &[Construct::InapplicableKeyword],
    check: Some(Check::new(Scope::Own, check).on_any(FOR_ONE_TYPE)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let mut idle = site.declared.map_or(Keywords::NONE, Types::idle_keywords);
    if site.schema.dialect.unknown_keywords().has(PrefixItems) {
        idle = idle.with(PrefixItems);
    }
    // Refused keywords and formats have rules of their own.
    idle = idle.except(site.standard.refused_keywords()).except(Keywords::of(&[Format, AdditionalItems]));
    if !site.keywords.has_any(idle) {
        return;
    }
    for member in site.node.members_in(idle) {
        // Draft 3's `"required": true` is reported as malformed.
        if member.keyword == Required && member.value.is_bool() {
            continue;
        }
        let keyword = member.keyword;
        let types = site.declared.filter(|types| types.idle_keywords().has(keyword));
        report
            .add(member.key_span, Construct::InapplicableKeyword, Kind::InapplicableKeyword { keyword, types })
            .fix(Fix::new(Effect::Exact, "Remove the keyword", remove).unsafe_if(true));
    }
}

fn remove(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    let idle = Types::declared(node).map_or(Keywords::NONE, Types::idle_keywords).with(PrefixItems);
    node.edit_members(|members| {
        members.retain(|member| !(idle.has(member.keyword) && chosen.contains(&member.key_span)))
    });
}
