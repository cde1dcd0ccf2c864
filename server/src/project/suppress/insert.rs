//! Writes the directive that hides a finding.

use super::{DIRECTIVE, line_start};
use crate::rules::Finding;
use crate::schema::envelope::Contents;
use crate::schema::walk;
use crate::syntax::Keyword::{Comment, Ref};
use crate::syntax::pointer::{self, Step};
use crate::syntax::{Edit, Format, Member, Source, Span, edits};

/// `$comment` is a schema's keyword, so plain JSON has no place for a directive outside a schema.
pub fn can_hide(source: &Source, finding: &Finding) -> bool {
    !matches!(source.format, Format::Json | Format::JsonLines) || host_of(source, finding).is_some()
}

/// The edits that hide `finding`: a comment where the language has them, and else `$comment`.
pub fn edits_to_hide(source: &Source, finding: &Finding) -> Option<Vec<Edit>> {
    let directive = format!("{DIRECTIVE} {}", finding.rule.code);
    if matches!(source.format, Format::Json | Format::JsonLines) {
        let mut root = source.root.clone();
        let node = pointer::get_mut(&mut root, &pointer::to(&source.root, host_of(source, finding)?))?;
        match node.text(Comment) {
            Some(existing) => node.set(Comment, &*format!("{existing}; {directive}")),
            None => node.edit_members(|members| members.insert(0, Member::new(Comment, &*directive))),
        }
        return Some(edits(source, &root));
    }
    let text = &source.text;
    let item = match pointer::descend(&source.root, finding.at).last() {
        Some(Step::Member(member)) => member.key_span,
        Some(Step::Element(_, element)) => element.span,
        None => source.root.span,
    };
    let start = line_start(text, item.start as usize);
    let indent = &text[start..text.len() - text[start..].trim_start_matches([' ', '\t']).len()];
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (offset, comment) = match source.format {
        Format::Yaml if finding.at == source.root.span => (0, format!("# {directive}{newline}{newline}")),
        Format::Yaml => (start, format!("{indent}# {directive}{newline}")),
        _ if start + indent.len() == item.start as usize => (start, format!("{indent}// {directive}{newline}")),
        _ => (item.start as usize, format!("/* {directive} */ ")),
    };
    Some(vec![Edit { span: Span::new(offset, offset), text: comment }])
}

/// The innermost subschema that covers the finding and can take `$comment`, which `$ref` cannot.
fn host_of(source: &Source, finding: &Finding) -> Option<Span> {
    let schemas = Contents::of(source, true).schemas();
    let mut node = schemas.iter().find(|found| found.root.span.contains(finding.at))?.root;
    let named = pointer::descend(node, finding.at).last().map(|step| step.node().span);
    let mut host = None;
    loop {
        host = if node.is_object() && !node.has(Ref) { Some(node.span) } else { host };
        let mut inner = None;
        walk::each_child(node, |_, child| {
            inner = inner.or((child.span.contains(finding.at) || Some(child.span) == named).then_some(child))
        });
        let Some(inner) = inner else { return host };
        node = inner;
    }
}
