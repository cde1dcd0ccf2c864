//! A tree that no parser made, such as one from a Python dict or from a model's source code.
//!
//! Findings, pointers and fixes tell nodes apart by their spans. A builder's spans cannot do that: it may have none,
//! and one base class gives its span to the fields of many models. So the tree is laid out as JSON text, and the
//! builder's spans are kept beside it.

use std::sync::Arc;

use super::parsed::Notes;
use super::{Document, Member, Node, Notation, ParsedFile, Quoted, Span, SyntaxError, Value};
use crate::limits::{MAX_BYTES, MAX_DEPTH};

impl Document {
    /// Fails on what JSON text could not hold, with the builder's span for it.
    pub fn from_tree(name: &str, tree: &Node) -> Result<Self, SyntaxError> {
        let mut layout = Layout::default();
        let root = crate::stack::with_room_for_schema(|| layout.node(tree, 1))?;
        let Layout { text, notes, mut given_spans } = layout;
        given_spans.sort_unstable();
        let main = ParsedFile {
            name: name.to_owned(),
            text: Arc::new(text),
            notation: Notation::Json,
            base: 0,
            root,
            notes,
            comments: Vec::new(),
            extension: None,
            broken_lines: Vec::new(),
        };
        Ok(Self { given_spans, ..Self::alone(main) })
    }

    /// The span that the builder gave the key or value at `span`, or else the nearest one around it.
    pub fn given_span(&self, span: Span) -> Option<Span> {
        if self.given_spans.is_empty() {
            return None;
        }
        let given = |span: Span| {
            let index = self.given_spans.binary_search_by_key(&span, |&(laid_out, _)| laid_out).ok()?;
            Some(self.given_spans[index].1)
        };
        let mut around = vec![self.main.root.span];
        for step in super::pointer::descend(&self.main.root, span) {
            around.extend(step.key_span().into_iter().chain([step.node().span]));
        }
        given(span).or_else(|| around.into_iter().rev().find_map(given))
    }
}

#[derive(Default)]
struct Layout {
    text: String,
    notes: Notes,
    given_spans: Vec<(Span, Span)>,
}

impl Layout {
    fn node(&mut self, node: &Node, depth: usize) -> Result<Node, SyntaxError> {
        if node.is_container() && depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(node.span));
        }
        // Shared children can make a small tree stand for a huge text.
        if self.text.len() > MAX_BYTES {
            return Err(SyntaxError::too_large());
        }
        let start = self.text.len();
        let value = match &node.value {
            Value::Object(members) => {
                let members = self.list(['{', '}'], members, |layout, member| layout.member(member, depth))?;
                Value::Object(self.notes.read_object(members, Span::new(start, self.text.len())))
            }
            Value::Array(elements) => {
                Value::Array(self.list(['[', ']'], elements, |layout, element| layout.node(element, depth + 1))?)
            }
            Value::Number(digits) if !super::number::is_json(digits) => {
                return Err(SyntaxError::new(node.span, format!("{} is no number in JSON", Quoted(digits))));
            }
            scalar => {
                self.text.push_str(&node.compact());
                scalar.clone()
            }
        };
        Ok(Node::new(value, self.span_from(start, node.span)))
    }

    fn member(&mut self, member: &Member, depth: usize) -> Result<Member, SyntaxError> {
        let start = self.text.len();
        self.text.push_str(&json_escape_simd::escape(&member.key));
        let key_span = self.span_from(start, member.key_span);
        self.text.push(':');
        Ok(Member { key_span, ..Member::named(&member.key, self.node(&member.value, depth + 1)?) })
    }

    fn list<T, C: FromIterator<T>>(
        &mut self,
        [open, close]: [char; 2],
        items: &[T],
        lay_out: impl Fn(&mut Self, &T) -> Result<T, SyntaxError>,
    ) -> Result<C, SyntaxError> {
        self.text.push(open);
        let item = |(index, item): (usize, &T)| {
            self.text.extend((index > 0).then_some(','));
            lay_out(self, item)
        };
        let items = items.iter().enumerate().map(item).collect();
        self.text.push(close);
        items
    }

    fn span_from(&mut self, start: usize, given: Span) -> Span {
        let span = Span::new(start, self.text.len());
        if !given.is_nowhere() {
            self.given_spans.push((span, given));
        }
        span
    }
}
