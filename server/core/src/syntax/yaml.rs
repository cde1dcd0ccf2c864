//! YAML 1.2 with the core schema, read by granit-parser into the same tree as JSON.

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::parsed::{Notes, Parsed};
use super::{Member, Node, Span, SyntaxError, Value, number};
use crate::limits::{MAX_ALIASED_NODES, MAX_DEPTH};

pub(super) fn parse(text: &str, base: usize) -> Result<Parsed, SyntaxError> {
    let mut builder = Builder::default();
    let options = granit_parser::options! { flow_nesting_limit: MAX_DEPTH, block_nesting_limit: MAX_DEPTH };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, span) = event.map_err(|error| scan_error(text, base, &error))?;
        let range = span.byte_range().unwrap_or_default();
        let length = text.get(range.clone()).map_or(0, |written| written.trim_end().len());
        builder.accept(event, Span::new(base + range.start, base + range.start + length))?;
    }
    let root = builder.root.ok_or_else(|| SyntaxError::new(Span::new(base, base), "there is no YAML document"))?;
    Ok(Parsed { root, notes: builder.notes, comments: builder.comments, extension: None })
}

fn scan_error(text: &str, base: usize, error: &ScanError) -> SyntaxError {
    let start = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
    let span = Span::new(base + start, base + start);
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return SyntaxError::too_deep(span);
    }
    SyntaxError::new(span, error.info())
}

#[derive(Default)]
struct Builder {
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Anchored>,
    aliased_nodes: usize,
    root: Option<Node>,
    notes: Notes,
    comments: Vec<Span>,
}

struct Collection {
    start: Span,
    anchor: usize,
    /// For a mapping, keys and values in turn.
    children: Vec<Node>,
    size: usize,
    height: usize,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    size: usize,
    height: usize,
}

impl Builder {
    fn accept(&mut self, event: Event<'_>, span: Span) -> Result<(), SyntaxError> {
        match event {
            Event::Comment { .. } => self.comments.push(span),
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let value = if is_text { Value::String(value.as_ref().into()) } else { plain_scalar(&value) };
                self.add(Anchored { node: Node::new(value, span), size: 1, height: 0 }, anchor_id)?;
            }
            Event::Alias { anchor_id, .. } => self.expand_alias(anchor_id, span)?,
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if self.open.len() == MAX_DEPTH {
                    return Err(SyntaxError::too_deep(span));
                }
                self.open.push(Collection { start: span, anchor: anchor_id, children: Vec::new(), size: 1, height: 1 });
            }
            Event::SequenceEnd { .. } => self.close(span, false)?,
            Event::MappingEnd { .. } => self.close(span, true)?,
            _ => {}
        }
        Ok(())
    }

    fn expand_alias(&mut self, anchor: usize, span: Span) -> Result<(), SyntaxError> {
        let Some(mut target) = self.anchors.get(&anchor).cloned() else {
            return Err(SyntaxError::new(span, "this alias is inside its own anchor: use `$ref` for recursion"));
        };
        self.aliased_nodes += target.size;
        if self.aliased_nodes > MAX_ALIASED_NODES {
            let message = format!("aliases expand to more than {MAX_ALIASED_NODES} values, which is the limit");
            return Err(SyntaxError::limit(span, message));
        }
        if self.open.len() + target.height > MAX_DEPTH {
            return Err(SyntaxError::too_deep(span));
        }
        // The children keep the anchor's spans, so a fault in them is shown where it is written.
        target.node.span = span;
        self.add(target, 0)
    }

    fn close(&mut self, end: Span, is_mapping: bool) -> Result<(), SyntaxError> {
        let Some(Collection { start, anchor, children, size, height }) = self.open.pop() else { return Ok(()) };
        // A block collection has no closing token: it ends with its last child.
        let last = children.iter().map(|child| child.span.end).max().filter(|_| end.start == end.end);
        let first = children.first().map_or(start.start, |child| child.span.start.min(start.start));
        let span = Span { start: first, end: last.unwrap_or(end.end) };
        let value = if is_mapping { self.mapping(&children, span)? } else { Value::Array(children.into()) };
        self.add(Anchored { node: Node::new(value, span), size, height }, anchor)
    }

    fn mapping(&mut self, children: &[Node], span: Span) -> Result<Value, SyntaxError> {
        let members = children.chunks_exact(2).map(|pair| {
            let (key, value) = (&pair[0], &pair[1]);
            if key.is_container() {
                return Err(SyntaxError::new(key.span, "a key must be text, as in JSON"));
            }
            let name = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
            Ok(Member { key_span: key.span, ..Member::named(&name, value.clone()) })
        });
        let members = self.notes.read_object(members.collect::<Result<_, _>>()?, span);
        let is_merge = |member: &Member| member.key == "<<" && member.value.is_container();
        if !members.iter().any(is_merge) {
            return Ok(Value::Object(members));
        }
        let mut taken: FxHashSet<_> = members.iter().map(|member| &member.key).collect();
        let mut merged = Vec::new();
        for member in members.iter() {
            if !is_merge(member) {
                merged.push(member.clone());
                continue;
            }
            let inherited = std::iter::once(&member.value).chain(member.value.elements()).flat_map(Node::members);
            merged.extend(inherited.filter(|inherited| taken.insert(&inherited.key)).cloned());
        }
        Ok(Value::Object(merged.into_iter().collect()))
    }

    fn add(&mut self, child: Anchored, anchor: usize) -> Result<(), SyntaxError> {
        if anchor != 0 {
            self.anchors.insert(anchor, child.clone());
        }
        match (self.open.last_mut(), &self.root) {
            (Some(parent), _) => {
                parent.size += child.size;
                parent.height = parent.height.max(child.height + 1);
                parent.children.push(child.node);
            }
            (None, None) => self.root = Some(child.node),
            // A closing `---` starts an empty document.
            (None, Some(_)) if child.node.is_null() => {}
            (None, Some(_)) => {
                let start = child.node.span.start;
                return Err(SyntaxError::new(
                    Span { start, end: start },
                    "a second YAML document starts here: keep one per file",
                ));
            }
        }
        Ok(())
    }
}

fn plain_scalar(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => json_number(text).map_or_else(|| Value::String(text.into()), |digits| Value::Number(digits.into())),
    }
}

/// The JSON spelling of a YAML number such as `+1`, `.5`, `007` or `0x1F`.
fn json_number(text: &str) -> Option<String> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) || text.contains('_') {
        return None;
    }
    if number::is_json(text) {
        return Some(text.to_owned());
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u128::from_str_radix(digits, radix).ok().map(|number| number.to_string());
        }
    }
    text.parse::<f64>().ok()?;
    text.parse::<bigdecimal::BigDecimal>().ok().map(|number| number.to_string())
}
