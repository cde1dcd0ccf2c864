//! `schema-lsp: ignore RULE`, in a comment or in `$comment`.

mod insert;

pub use insert::{edits_to_hide, extent_hidden};

use crate::provider::Contents;
use crate::rules::project::UNUSED_SUPPRESSION;
use crate::rules::{self, Finding};
use crate::schema::spelling::unknown;
use crate::schema::walk;
use crate::syntax::Keyword::Comment;
use crate::syntax::pointer::{self, Step};
use crate::syntax::{Node, Notation, ParsedFile, Quoted, Span};

pub const DIRECTIVE: &str = "schema-lsp: ignore";

struct Directive<'a> {
    at: Span,
    code: &'a str,
    scope: Span,
    is_used: bool,
}

/// Takes out the findings that a directive covers and returns them. Adds a warning for each
/// directive that covers none.
pub fn apply(file: &ParsedFile, findings: &mut Vec<Finding>) -> Vec<Finding> {
    let has_comments = !file.comments.is_empty() || file.notes.keywords.has(Comment);
    if !has_comments || memchr::memmem::find(file.text.as_bytes(), DIRECTIVE.as_bytes()).is_none() {
        return Vec::new();
    }
    let in_comments = file
        .comments
        .iter()
        .map(|&comment| (comment, &file.text[comment.range()]))
        .filter(|(_, text)| text.contains(DIRECTIVE));
    let mut written: Vec<(Span, &str, Span)> =
        in_comments.map(|(at, text)| (at, text, comment_scope(file, at))).collect();
    find_in_keywords(file, &mut written);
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
        findings.push(Finding::new(&UNUSED_SUPPRESSION, at, unused_message(code)));
    }
    hidden
}

/// What is wrong with a directive that hides nothing.
pub fn unused_message(code: &str) -> String {
    match rules::named(code) {
        _ if code.is_empty() => format!("this directive names no rule: write `{DIRECTIVE} RULE`"),
        Some(_) => format!("{} reports nothing here: remove it from the directive", Quoted(code)),
        None => unknown("rule", code, rules::all().map(|rule| rule.code)),
    }
}

/// The rules that a text's directives name. Whatever follows the list is the author's reason.
pub fn codes(text: &str) -> Vec<&str> {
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

/// A `$comment` covers its subschema and the key that holds it. In data it is only data.
fn find_in_keywords<'a>(file: &'a ParsedFile, found: &mut Vec<(Span, &'a str, Span)>) {
    for schema in Contents::of(file, true).schemas() {
        walk::each_node(schema.root, &mut |node| {
            if let Some(comment) = node.get(Comment)
                && let Some(text) = comment.as_str().filter(|text| text.contains(DIRECTIVE))
            {
                found.push((comment.span, text, with_key(file, node.span)));
            }
        });
    }
}

/// The extent of the member or element that a key or a value belongs to.
fn with_key(file: &ParsedFile, at: Span) -> Span {
    match pointer::descend(&file.root, at).last() {
        Some(Step::Member(member)) => member.span(),
        Some(Step::Element(_, element)) => element.span,
        None => file.root.span,
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// A comment that closes a line covers what starts on that line. Any other covers what follows it.
fn comment_scope(file: &ParsedFile, comment: Span) -> Span {
    let (root, text) = (&file.root, &file.text);
    let start = line_start(text, comment.start as usize) as u32;
    let covers_file = match file.notation {
        // A YAML file has no opening brace, so a blank line sets a comment apart from the first key.
        Notation::Yaml => {
            comment.end <= root.span.start
                && text[comment.end as usize..root.span.start as usize]
                    .lines()
                    .skip(1)
                    .any(|line| line.trim().is_empty())
        }
        _ => comment.end <= root.span.start,
    };
    let closes_line = text[comment.end as usize..]
        .trim_start_matches([' ', '\t'])
        .chars()
        .next()
        .is_none_or(|next| matches!(next, '\r' | '\n'));
    match first_item_from(root, start).filter(|item| closes_line && item.start < comment.start) {
        _ if covers_file => root.span,
        _ if closes_line && (start..comment.start).contains(&root.span.start) && file.notation != Notation::Yaml => {
            root.span
        }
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
