use crate::rules::prelude::*;
use crate::schema::spelling::{likely_draft, likely_keyword, misspellings};

pub static RULE: Rule = Rule {
    code: "misspelt-keyword",
    severity: Warning,
    summary: "An unknown keyword looks like a known one",
    manual: r#"
The API passes over keywords that it does not know, so `"maxlength"` or `"requried"` is accepted and enforces nothing.
A `$schema` that misses a draft's URI by one keystroke is reported too, since it decides what keywords mean.
A code action corrects the spelling. It is a guess, so `--fix` and `convert` never apply it.
"#,
    constructs: &[Construct::MisspeltKeyword],
    check: Some(Check::new(Scope::Everywhere, check).on(&[Other, MetaSchema])),
};

fn check(site: &Site<'_>, report: &mut Report<'_>) {
    for (member, keyword) in misspellings(site.node) {
        let name = keyword.name();
        let kind = Kind::MisspeltKeyword { written: member.key.clone(), meant: keyword };
        report.add(member.key_span, Construct::MisspeltKeyword, kind).suggest(
            (!site.keywords.has(keyword)).then(|| Fix::new(Effect::Exact, format!("Change it to `{name}`"), respell)),
        );
    }
    if let Some(uri) = site.node.get(MetaSchema)
        && let Some(meant) = uri.as_str().and_then(likely_draft)
    {
        let suggestion = Fix::new(Effect::Exact, format!("Change it to `{meant}`"), respell_draft);
        report.add(uri.span, Construct::MisspeltKeyword, Kind::MisspeltDraft { meant }).suggest(suggestion);
    }
}

fn respell_draft(_: &mut Rewriter<'_>, node: &mut Node, _: &[Span]) {
    if let Some(meant) = node.text(MetaSchema).and_then(likely_draft) {
        node.set(MetaSchema, meant);
    }
}

fn respell(_: &mut Rewriter<'_>, node: &mut Node, chosen: &[Span]) {
    for member in node.members_mut().iter_mut().filter(|member| chosen.contains(&member.key_span)) {
        if let Some(keyword) = likely_keyword(member) {
            member.rename(keyword.name());
        }
    }
}
