use crate::rules::kind::Literal;
use crate::rules::prelude::*;
use crate::schema::literal;
use crate::syntax::has_byte;

pub static RULE: Rule = Rule {
    code: "enum-value",
    severity: Error,
    summary: "An `enum` or `const` value cannot be written in strict mode",
    manual: r#"
Strict mode refuses a listed string that holds a double quote or a line feed, and a list as `const`. Other lists and
objects among the values are probably refused too, and get a warning.

The fix moves the whole list into `description`, keeps the type, and leaves the list as a residual check.
"#,
    constructs: &[
        Construct::QuoteInLiteral,
        Construct::LineFeedInLiteral,
        Construct::ListConstant,
        Construct::ContainerLiteral,
    ],
    check: Some(Check::new(Scope::Own, check).on_any(LITERALS)),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    let odd_strings = literal::values(site.node).filter_map(|value| {
        let has_quote = value.as_str().filter(|text| has_odd_character(text))?.contains('"');
        Some(match has_quote {
            true => (value, Construct::QuoteInLiteral, Literal::WithQuote),
            false => (value, Construct::LineFeedInLiteral, Literal::WithLineFeed),
        })
    });
    let list_constant = site.node.get(Const).filter(|value| value.is_array());
    let containers = literal::values(site.node).filter(|value| value.is_container()).map(|value| {
        (value, Construct::ContainerLiteral, if value.is_array() { Literal::Array } else { Literal::Object })
    });
    let mut suspects =
        odd_strings.chain(list_constant.map(|list| (list, Construct::ListConstant, Literal::Array))).chain(containers);
    if let Some((value, construct, literal)) = suspects.find(|&(_, construct, _)| site.objects_to(construct)) {
        report.add(value.span, construct, Kind::UnwritableLiteral(literal)).fix(unlist_fix());
    }
}

pub fn has_odd_character(text: &str) -> bool {
    has_byte(text, |byte| matches!(byte, b'"' | b'\n'))
}

pub fn unlist_fix() -> Fix {
    Fix::new(Effect::Loosens, "Move the values into the description", |rewriter, node, _| rewriter.omit_values(node))
}
