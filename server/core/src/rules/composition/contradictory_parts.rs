use crate::rules::prelude::*;
use crate::schema::place::Role;

pub static RULE: Rule = Rule {
    code: "contradictory-parts",
    severity: Warning,
    summary: "Two descriptions of one value contradict each other",
    manual: r#"
A value must satisfy every member of `allOf`, the target of `$ref` with what stands beside it, and a union's branch with
what stands beside the union. Where two of those disagree, no value does. Most often one is closed by
`additionalProperties: false`, and so forbids a key that the other requires.

Only you know which of the two is meant. `convert` drops such a branch or optional property, and refuses such a root.
"#,
    constructs: &[Construct::Contradiction],
    check: Some(Check::new(Scope::Sent, check).on_any(UNIONS.with(AllOf).with(Ref))),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let node = site.node;
    let has_several_parts = site.keywords.has(AllOf) || node.members_in(CONSTRAINTS).nth(1).is_some();
    // A member of `allOf` is judged with its siblings, by the subschema that holds them.
    let is_judged_above = site.place.role == Role::Part && site.place.holder == Some(AllOf);
    if !has_several_parts || is_judged_above {
        return;
    }
    let branches = shape::branches(node);
    let (is_in_branch, found) = match site.schema.contradiction(&[node]) {
        Some(contradiction) => (false, vec![contradiction]),
        // A `type` alone beside a union has a rule of its own.
        None if node.members_in(CONSTRAINTS.without(Type)).nth(1).is_none() => return,
        None => {
            let of_branch = |branch| site.schema.contradiction(&[node, branch]);
            (true, branches.iter().filter_map(of_branch).collect())
        }
    };
    for contradiction in found {
        // Either keyword may stand in a definition, which is at no fault for its other uses.
        let own_keyword = || node.members_in(COMPOSITION).next().map_or(node.span, |member| member.key_span);
        let (at, other) = match (contradiction.at, contradiction.other) {
            (at, other) if node.span.contains(at) => (at, other),
            (at, other) if node.span.contains(other) => (other, at),
            (at, _) => (own_keyword(), at),
        };
        report
            .add(
                at,
                Construct::Contradiction,
                Kind::ContradictoryParts { is_in_branch, reason: contradiction.to_string() },
            )
            .related(Some(other), "the other side of the contradiction");
    }
}
