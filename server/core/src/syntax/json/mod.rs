//! JSON, JSONC and JSON Lines, read by jsonc-parser.

mod fault;
mod reader;

use super::parsed::{Notes, Parsed};
use super::{Node, Quoted, Span, SyntaxError, pointer};

pub(super) fn parse(text: &str, base: usize) -> Result<Parsed, SyntaxError> {
    let parsed = reader::read(text, base).ok_or_else(|| fault::explain(text, base))?;
    odd_space(text, base, &parsed).map_or(Ok(parsed), Err)
}

/// jsonc-parser skips any Unicode space between values, such as the no-break spaces in text that
/// was copied from a web page. No JSON reader accepts those.
fn odd_space(text: &str, base: usize, parsed: &Parsed) -> Option<SyntaxError> {
    if text.is_ascii() && memchr::memchr2(0x0B, 0x0C, text.as_bytes()).is_none() {
        return None;
    }
    // These bytes start every such character.
    let candidates = memchr::memchr3_iter(0xC2, 0xE2, 0xEF, text.as_bytes())
        .chain(memchr::memchr2_iter(0xE1, 0xE3, text.as_bytes()))
        .chain(memchr::memchr2_iter(0x0B, 0x0C, text.as_bytes()));
    let spaces = candidates
        .filter_map(|at| Some((at, text[at..].chars().next().filter(|&c| c.is_whitespace() || c == '\u{feff}')?)));
    let is_inside_text = |span: Span| {
        let in_tree = match pointer::descend(&parsed.root, span).last() {
            Some(pointer::Step::Member(member)) if member.key_span.contains(span) => true,
            last => Some(last.map_or(&parsed.root, pointer::Step::node))
                .is_some_and(|node| !node.is_container() && node.span.contains(span)),
        };
        in_tree
            || parsed
                .comments
                .iter()
                .copied()
                .chain(parsed.notes.shadowed.iter().map(|lost| lost.member.span()))
                .any(|other| other.contains(span))
    };
    let (span, space) = spaces
        .map(|(at, space)| (Span::new(base + at, base + at + space.len_utf8()), space))
        .find(|&(span, _)| !is_inside_text(span))?;
    Some(SyntaxError::new(span, format!("U+{:04X} is no space in JSON: replace it with a plain one", u32::from(space))))
}

/// An array with one element for each line that is not blank.
pub(super) fn parse_lines(text: &str, base: usize, broken_lines: &mut Vec<SyntaxError>) -> Parsed {
    let (mut documents, mut notes) = (Vec::new(), Notes::default());
    let mut line_end = base;
    for whole_line in text.split_inclusive('\n') {
        line_end += whole_line.len();
        let (start, line) = (line_end - whole_line.trim_ascii_start().len(), whole_line.trim_ascii());
        if line.is_empty() {
            continue;
        }
        match parse_plain(line, start) {
            Ok(parsed) => {
                documents.push(parsed.root);
                notes.shadowed.extend(parsed.notes.shadowed);
                notes.outward_references.extend(parsed.notes.outward_references);
                notes.keywords = notes.keywords.union(parsed.notes.keywords);
            }
            Err(error) => {
                documents.push(Node::null().at(Span::new(start, start + line.len())));
                broken_lines.push(error);
            }
        }
    }
    if broken_lines.len() > 1 && parse(text, base).is_ok() {
        broken_lines.truncate(1);
        broken_lines[0].message =
            "this document runs over several lines: put it on one, or name the file .json".to_owned();
    }
    // The array has no brackets. Its span is one character, since that of a lone line must differ from it.
    let start = text.len() - text.trim_ascii_start().len();
    let span = Span::new(base + start, base + text.ceil_char_boundary(start + 1));
    Parsed { root: Node::array(documents).at(span), notes, comments: Vec::new(), extension: None }
}

fn parse_plain(text: &str, base: usize) -> Result<Parsed, SyntaxError> {
    let parsed = parse(text, base)?;
    match parsed.extension {
        Some(span) => Err(SyntaxError::new(span, "JSON has no comments or trailing commas")),
        None => Ok(parsed),
    }
}

/// Reads data, not a schema: plain JSON in which no key is repeated, since one would be lost.
pub fn parse_value(text: &str) -> Result<Node, SyntaxError> {
    let Parsed { root, notes, .. } = parse_plain(text, 0)?;
    match notes.shadowed.first() {
        Some(lost) => Err(SyntaxError::new(lost.winner, format!("the key {} is repeated", Quoted(&lost.member.key)))),
        None => Ok(root),
    }
}
