//! Writes the directive that hides a finding.

use super::{DIRECTIVE, first_item_from, line_start, with_key};
use crate::provider::Contents;
use crate::rules::Finding;
use crate::schema::walk;
use crate::syntax::Keyword::{Comment, Ref};
use crate::syntax::pointer;
use crate::syntax::{Edit, Member, Notation, ParsedFile, Span, edits};

/// The edits that hide `finding`: a comment where the language has them, and else `$comment`.
pub fn edits_to_hide(file: &ParsedFile, finding: &Finding) -> Option<Vec<Edit>> {
    let directive = format!("{DIRECTIVE} {}", finding.rule.code);
    if matches!(file.notation, Notation::Json | Notation::JsonLines) {
        let mut root = file.root.clone();
        let node = pointer::get_mut(&mut root, &pointer::to(&file.root, host_of(file, finding)?))?;
        match node.text(Comment) {
            Some(existing) => node.set(Comment, &*format!("{existing}; {directive}")),
            None => node.edit_members(|members| members.insert(0, Member::new(Comment, &*directive))),
        }
        return Some(edits(file, &root));
    }
    let text = &file.text;
    let item = with_key(file, finding.at);
    let start = line_start(text, item.start as usize);
    let indent = &text[start..text.len() - text[start..].trim_start_matches([' ', '\t']).len()];
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (offset, comment) = match file.notation {
        Notation::Yaml if finding.at == file.root.span => (0, format!("# {directive}{newline}{newline}")),
        Notation::Yaml => (start, format!("{indent}# {directive}{newline}")),
        _ if start + indent.len() == item.start as usize => (start, format!("{indent}// {directive}{newline}")),
        _ => (item.start as usize, format!("/* {directive} */ ")),
    };
    Some(vec![Edit { span: Span::new(offset, offset), text: comment }])
}

/// All that the directive of [`edits_to_hide`] would cover. `$comment` is a schema's keyword, so plain JSON has no
/// place for one outside a schema.
pub fn extent_hidden(file: &ParsedFile, finding: &Finding) -> Option<Span> {
    match file.notation {
        Notation::Json | Notation::JsonLines => Some(with_key(file, host_of(file, finding)?)),
        // Its comment gets a line of its own, and so covers the first thing on the next.
        Notation::Yaml if finding.at != file.root.span => {
            first_item_from(&file.root, line_start(&file.text, with_key(file, finding.at).start as usize) as u32)
        }
        Notation::Yaml | Notation::Jsonc => Some(with_key(file, finding.at)),
    }
}

/// The innermost subschema that covers the finding and can take `$comment`, which `$ref` cannot.
fn host_of(file: &ParsedFile, finding: &Finding) -> Option<Span> {
    let schemas = Contents::of(file, true).schemas();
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
