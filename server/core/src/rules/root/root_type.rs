use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    code: "root-type",
    severity: Error,
    summary: "The root is not of type `object`",
    manual: r#"
The root must say `"type": "object"` and have no `enum`, `const` or `not`. An array, a scalar, a nullable object and
`{}` are all refused, for tools even without strict mode.

The fix adds the type where the keywords already describe an object. Anything else is wrapped as the `value` property
of a new root, and a reference to `#` is pointed at the old root.
"#,
    constructs: &[
        Construct::RootOfOtherType,
        Construct::RootTypeList,
        Construct::UntypedRoot,
        Construct::BooleanRoot,
        Construct::EmptyRoot,
        Construct::RootKeyword,
    ],
    check: Some(Check::new(Scope::Own, check).at_root()),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let root = site.node;
    let is_malformed = site.keywords.has(Type) && site.declared.is_none() || !root.is_object() && !root.is_bool();
    if site.keywords.has_any(COMPOSITION) || is_malformed {
        return;
    }
    let at = root.member(Type).map_or(root.span, |member| member.key_span);
    // A keyword that is objected to anywhere has its own finding.
    if let Some(member) = root.members_in(LITERALS.with(Not).except(site.standard.objected_keywords())).next() {
        let kind = Kind::RootKeyword { keyword: member.keyword };
        report.add(member.key_span, Construct::RootKeyword, kind).fix(super::wrap());
        return;
    }
    let takes_no_arguments = site.is_tool_root() && build::is_unconstrained(root);
    let (construct, kind, fix) = match site.declared {
        Some(Types::OBJECT) if root.text(Type).is_some() => return,
        Some(Types::OBJECT) => {
            let fix = Fix::new(Effect::Exact, "Write the type as a string", |_, root, _| root.set(Type, "object"));
            (Construct::RootTypeList, Kind::RootTypeList, fix)
        }
        Some(types) => (Construct::RootOfOtherType, Kind::RootOfOtherType { types }, super::wrap()),
        None if own_types(root) == Types::OBJECT || takes_no_arguments => {
            let fix = Fix::new(Effect::Narrows, "Add `\"type\": \"object\"`", |_, root, _| {
                build::set_types(root, Types::OBJECT)
            });
            (Construct::UntypedRoot, Kind::UntypedRoot { describes_object: true }, fix)
        }
        None => {
            let construct = match root.members() {
                _ if root.is_bool() => Construct::BooleanRoot,
                [] => Construct::EmptyRoot,
                _ => Construct::UntypedRoot,
            };
            (construct, Kind::UntypedRoot { describes_object: false }, super::wrap())
        }
    };
    report.add(at, construct, kind).fix(fix);
}
