//! JSON, JSONC and JSON Lines, read by jsonc-parser.

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult, ParseStringErrorKind, ast};

use super::parsed::{Notes, Parsed};
use super::{Member, Node, Quoted, Span, SyntaxError, Value, pointer};

pub(super) fn parse(text: &str, base: usize) -> Result<Parsed, SyntaxError> {
    let mut builder = Builder { text, base, notes: Notes::default() };
    // The strict reading is the faster one, and its failure shows the first comment or comma.
    let (result, extension) = match read(text, false) {
        Err(error)
            if matches!(
                error.kind(),
                ParseErrorKind::CommentsNotAllowed | ParseErrorKind::TrailingCommasNotAllowed
            ) =>
        {
            (read(text, true), Some(builder.span(error.range())))
        }
        result => (result, None),
    };
    let result = result.map_err(|error| builder.syntax_error(&error))?;
    let comments = result.comments.iter().flat_map(|comments| comments.all_comments());
    let mut comments: Vec<Span> = comments.map(|comment| builder.span(comment.range())).collect();
    comments.sort_unstable();
    comments.dedup();
    let value = result.value.ok_or_else(|| SyntaxError::new(Span::new(base, base), "there is no JSON value"))?;
    let root = builder.node(&value);
    let parsed = Parsed { root, notes: builder.notes, comments, extension };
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

fn read(text: &str, jsonc: bool) -> Result<ParseResult<'_>, ParseError> {
    let comments = if jsonc { CommentCollectionStrategy::Separate } else { CommentCollectionStrategy::Off };
    // Every option defaults to lenient, so none is left to its default.
    let options = ParseOptions {
        allow_comments: jsonc,
        allow_trailing_commas: jsonc,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_ast(text, &CollectOptions { comments, tokens: false }, &options)
}

struct Builder<'a> {
    text: &'a str,
    base: usize,
    notes: Notes,
}

impl Builder<'_> {
    fn span(&self, range: Range) -> Span {
        Span::new(self.base + range.start, self.base + range.end)
    }

    fn node(&mut self, value: &ast::Value<'_>) -> Node {
        let span = self.span(value.range());
        let value = match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(number) => Value::Number(number.value.into()),
            ast::Value::StringLit(string) => Value::String(string.value.as_ref().into()),
            ast::Value::Array(array) => Value::Array(array.elements.iter().map(|element| self.node(element)).collect()),
            ast::Value::Object(object) => {
                let members = object.properties.iter().map(|property| self.member(property)).collect();
                Value::Object(self.notes.read_object(members, span))
            }
        };
        Node::new(value, span)
    }

    #[inline(always)]
    fn member(&mut self, property: &ast::ObjectProp<'_>) -> Member {
        let key_span = self.span(property.name.range());
        Member { key_span, ..Member::named(property.name.as_str(), self.node(&property.value)) }
    }

    fn syntax_error(&self, error: &ParseError) -> SyntaxError {
        let Range { start, end } = error.range();
        let start = self.text.floor_char_boundary(start);
        let line_end = self.text[start..].find(['\r', '\n']).map_or(self.text.len(), |length| start + length);
        let span = self.span(Range::new(start, self.text.ceil_char_boundary(end.clamp(start, line_end))));
        match error.kind() {
            ParseErrorKind::NestingDepthExceeded => SyntaxError::too_deep(span),
            ParseErrorKind::String(ParseStringErrorKind::UnexpectedControlCharacter) => SyntaxError::new(
                span,
                "a string holds a raw line break, tab or control character: close the string, or escape it",
            ),
            _ if self.text[start..].starts_with("```") => {
                SyntaxError::new(span, "this is a Markdown code fence, which is no part of JSON: remove it")
            }
            other => {
                let mut message = other.to_string();
                if let Some(initial) = message.get_mut(..1) {
                    initial.make_ascii_lowercase();
                }
                SyntaxError::new(span, message)
            }
        }
    }
}
