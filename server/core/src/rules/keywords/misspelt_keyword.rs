use crate::rules::prelude::*;
use crate::schema::spelling::{likely_keyword, misspellings};

pub static RULE: Rule = Rule {
    code: "misspelt-keyword",
    severity: Warning,
    summary: "An unknown keyword looks like a known one",
    manual: r#"
The API passes over keywords that it does not know, so `"maxlength"` or `"requried"` is accepted and enforces nothing.
A code action corrects the spelling. It is a guess, so `--fix` and `convert` never apply it.
"#,
    constructs: &[Construct::MisspeltKeyword],
    check: Some(Check::new(Scope::Everywhere, check).on(&[Other])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    for (member, keyword) in misspellings(site.node) {
        let name = keyword.name();
        let kind = Kind::MisspeltKeyword { written: member.key.clone(), meant: keyword };
        report.add(member.key_span, Construct::MisspeltKeyword, kind).suggest(
            (!site.keywords.has(keyword)).then(|| Fix::new(Effect::Exact, format!("Change it to `{name}`"), respell)),
        );
    }
}

fn respell(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    for member in node.members_mut().iter_mut().filter(|member| chosen.contains(&member.key_span)) {
        if let Some(keyword) = likely_keyword(member) {
            member.rename(keyword.name());
        }
    }
}
