//! `schema-lsp: ignore RULE`, in a comment or in `$comment`.

use super::config::unknown;
use crate::rules::{self, Finding, project::UNUSED_SUPPRESSION};
use crate::schema::walk;
use crate::syntax::Keyword::{Comment, Ref};
use crate::syntax::pointer::{self, Step};
use crate::syntax::{Edit, Format, Member, Node, Quoted, Source, Span, edits};

const DIRECTIVE: &str = "schema-lsp: ignore";

struct Directive<'a> {
    at: Span,
    code: &'a str,
    scope: Span,
    is_used: bool,
}

/// Takes out the findings that a directive covers and returns them. Adds a warning for each
/// directive that covers none.
pub(super) fn apply(source: &Source, findings: &mut Vec<Finding>) -> Vec<Finding> {
    if memchr::memmem::find(source.text.as_bytes(), DIRECTIVE.as_bytes()).is_none() {
        return Vec::new();
    }
    let in_comments =
        source.comments.iter().map(|&comment| (comment, &source.text[comment.range()], comment_scope(source, comment)));
    let mut written: Vec<(Span, &str, Span)> = in_comments.filter(|(_, text, _)| text.contains(DIRECTIVE)).collect();
    find_in_keywords(&source.root, source.root.span, &mut written);
    let mut directives: Vec<Directive<'_>> = written
        .into_iter()
        .flat_map(|(at, text, scope)| {
            codes(text).into_iter().map(move |code| Directive { at, code, scope, is_used: false })
        })
        .collect();

    let mut is_hidden = vec![false; findings.len()];
    for directive in &mut directives {
        let first = findings.partition_point(|finding| finding.at.start < directive.scope.start);
        for (index, finding) in
            findings.iter().enumerate().skip(first).take_while(|(_, finding)| finding.at.start <= directive.scope.end)
        {
            if finding.rule.code == directive.code && directive.scope.contains(finding.at) {
                (is_hidden[index], directive.is_used) = (true, true);
            }
        }
    }
    let mut is_hidden = is_hidden.into_iter();
    let hidden = findings.extract_if(.., |_| is_hidden.next() == Some(true)).collect();
    for Directive { at, code, .. } in directives.into_iter().filter(|directive| !directive.is_used) {
        let message = match rules::named(code) {
            _ if code.is_empty() => format!("this directive names no rule: write `{DIRECTIVE} RULE`"),
            Some(_) => format!("{} reports nothing here: remove it from the directive", Quoted(code)),
            None => unknown("rule", code, rules::all().map(|rule| rule.code)),
        };
        findings.push(Finding::new(&UNUSED_SUPPRESSION, at, message));
    }
    hidden
}

/// The rules that a text's directives name. Whatever follows the list is the author's reason.
fn codes(text: &str) -> Vec<&str> {
    let mut codes = Vec::new();
    for list in text.split(DIRECTIVE).skip(1) {
        for entry in list.split(',').map(str::trim_start) {
            let (code, rest) =
                entry.split_at(entry.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(entry.len()));
            codes.push(code);
            if !rest.trim().is_empty() {
                break;
            }
        }
    }
    codes
}

/// A `$comment` covers its subschema and the key that holds it.
fn find_in_keywords<'a>(node: &'a Node, scope: Span, found: &mut Vec<(Span, &'a str, Span)>) {
    found
        .extend(node.get(Comment).and_then(|comment| {
            Some((comment.span, comment.as_str().filter(|text| text.contains(DIRECTIVE))?, scope))
        }));
    node.members().iter().for_each(|member| find_in_keywords(&member.value, member.span(), found));
    node.elements().iter().for_each(|element| find_in_keywords(element, element.span, found));
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// A comment covers what starts before it on its line, or else what follows it.
fn comment_scope(source: &Source, comment: Span) -> Span {
    let root = &source.root;
    let start = line_start(&source.text, comment.start as usize) as u32;
    let starts_file = comment.end <= root.span.start
        && (source.format != Format::Yaml
            || source.text[comment.end as usize..root.span.start as usize].matches('\n').count() > 1);
    if starts_file || (start..comment.start).contains(&root.span.start) && source.format != Format::Yaml {
        return root.span;
    }
    let on_line = first_item_from(root, start).filter(|item| item.start < comment.start);
    match on_line {
        // Several members may share the line.
        Some(first) => Span { start: first.start, end: first.end.max(comment.start) },
        None => first_item_from(root, comment.end).unwrap_or(comment),
    }
}

/// The extent of the outermost member or element that starts at or after `offset`.
fn first_item_from(node: &Node, offset: u32) -> Option<Span> {
    let items = node
        .members()
        .iter()
        .map(|member| (member.span(), &member.value))
        .chain(node.elements().iter().map(|element| (element.span, element)));
    items
        .filter(|(extent, _)| extent.end > offset)
        .find_map(|(extent, value)| if extent.start >= offset { Some(extent) } else { first_item_from(value, offset) })
}

/// The edits that hide `finding`: a comment where the language has them, and else `$comment`.
pub fn edits_to_hide(source: &Source, finding: &Finding) -> Option<Vec<Edit>> {
    let directive = format!("{DIRECTIVE} {}", finding.rule.code);
    if source.format == Format::Json {
        return in_keyword(source, finding, &directive);
    }
    let text = &source.text;
    let start = line_start(text, finding.at.start as usize);
    let indent = &text[start..text.len() - text[start..].trim_start_matches([' ', '\t']).len()];
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (offset, comment) = match source.format {
        Format::Yaml if finding.at == source.root.span => (0, format!("# {directive}{newline}{newline}")),
        Format::Yaml => (covering_line(source, finding.at), String::new()),
        _ if first_item_from(&source.root, start as u32).is_some_and(|item| item.contains(finding.at))
            && start > source.root.span.start as usize =>
        {
            (start, format!("{indent}// {directive}{newline}"))
        }
        _ if finding.at == source.root.span => (start, format!("// {directive}{newline}")),
        _ => return in_keyword(source, finding, &directive),
    };
    let comment = if comment.is_empty() {
        let blanks = text[offset..].len() - text[offset..].trim_start_matches(' ').len();
        format!("{}# {directive}{newline}", " ".repeat(blanks))
    } else {
        comment
    };
    Some(vec![Edit { span: Span::new(offset, offset), text: comment }])
}

/// The start of the line with the key that `at` belongs to.
fn covering_line(source: &Source, at: Span) -> usize {
    let start = match pointer::descend(&source.root, at).last() {
        Some(Step::Member(member)) => member.key_span.start,
        _ => at.start,
    };
    line_start(&source.text, start as usize)
}

fn in_keyword(source: &Source, finding: &Finding, directive: &str) -> Option<Vec<Edit>> {
    // The innermost subschema around the finding that can take `$comment`, which `$ref` cannot.
    let contents = crate::schema::envelope::Contents::of(&source.root, true);
    let schema = contents.schemas().into_iter().find(|found| found.root.span.contains(finding.at))?.root;
    let named = pointer::descend(schema, finding.at).last().map(|step| step.node().span);
    let mut host = None;
    walk::each_node(schema, &mut |node| {
        let covers = node.span.contains(finding.at) || Some(node.span) == named;
        host = if covers && node.is_object() && !node.has(Ref) { Some(node.span) } else { host };
    });
    let mut root = source.root.clone();
    let node = pointer::get_mut(&mut root, &pointer::to(&source.root, host?))?;
    match node.text(Comment) {
        Some(existing) => node.set(Comment, &*format!("{existing}; {directive}")),
        None => node.edit_members(|members| members.insert(0, Member::new(Comment, directive))),
    }
    Some(edits(source, &root))
}
