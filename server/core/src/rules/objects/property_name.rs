use crate::rules::prelude::*;
use crate::rules::values::enum_value::has_odd_character;

pub static RULE: Rule = Rule {
    code: "property-name",
    severity: Warning,
    summary: "A property's name holds a quote or a line feed",
    manual: r#"
Strict mode refuses these characters in enum values. There is no report on names, which the model has to write in the
same way. Renaming a property changes your data, so there is no fix.
"#,
    constructs: &[Construct::OddPropertyName],
    check: Some(Check::new(Scope::Own, check).on(&[Properties])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    for property in site.node.table(Properties).iter().filter(|property| has_odd_character(&property.key)) {
        report.add(property.key_span, Construct::OddPropertyName, Kind::OddPropertyName { name: property.key.clone() });
    }
}
