//! A literal as a tree whose spans are in the program's text, and whose leaves are pieces of code.

use rustc_hash::{FxHashMap, FxHashSet};
use schema_lsp_core::syntax::{Member, Node, Span};

use crate::eval::Value;
use crate::fixes::source::Source;
use crate::fixes::spelling::{Manner, no_key, verbatim};
use crate::program::{Entry, ExprId, ExprKind, Key};

pub struct Written<'e, 'a> {
    pub manner: Manner<'e, 'a>,
    /// What each node is, by its span. A spread has none.
    pub expressions: FxHashMap<Span, ExprId>,
    source: Source<'e, 'a>,
}

/// Those of `{…}`, and the keywords of `dict(…)` or of a `TypedDict`.
pub fn members_of<'a>(source: Source<'_, 'a>, expr: ExprId) -> Option<&'a [Entry]> {
    let is_made_here = || matches!(source.value(expr), Value::Object(made) if made.place.span == source.span(expr));
    match source.kind(expr) {
        ExprKind::Object(members) if source.code(expr).starts_with('{') => Some(members),
        ExprKind::Call(_, keywords)
            if source.is_python() && keywords.iter().any(|it| matches!(it.key, Key::Name(_))) =>
        {
            is_made_here().then_some(keywords)
        }
        _ => None,
    }
}

impl<'e, 'a> Written<'e, 'a> {
    pub fn of(source: Source<'e, 'a>, literal: ExprId) -> (Self, Node) {
        let manner = Manner::of(source, source.span(literal));
        let mut written = Self { manner, expressions: FxHashMap::default(), source };
        let root = written.node(literal);
        (written, root)
    }

    fn node(&mut self, expr: ExprId) -> Node {
        let (source, span) = (self.source, self.source.span(expr));
        self.expressions.insert(span, expr);
        let container = match source.kind(expr) {
            ExprKind::List(elements) if source.code(expr).starts_with(['[', '(']) => Some(self.list(expr, elements)),
            _ => members_of(source, expr).and_then(|members| self.object(expr, members)),
        };
        container.unwrap_or_else(|| verbatim(source.text(span))).at(span)
    }

    fn list(&mut self, expr: ExprId, elements: &[Entry]) -> Node {
        let element = |entry: &Entry| {
            let extent = self.source.extent(entry, self.source.span(expr));
            let node = match entry.key {
                Key::Position => self.node(entry.value),
                _ => verbatim(self.source.text(extent)).at(extent),
            };
            self.manner.extents.insert(node.span, extent);
            node
        };
        Node::array(elements.iter().map(element).collect::<Vec<_>>())
    }

    /// `None` if it has a key twice.
    fn object(&mut self, expr: ExprId, entries: &[Entry]) -> Option<Node> {
        let (source, mut keys) = (self.source, FxHashSet::default());
        if matches!(source.kind(expr), ExprKind::Call(..)) {
            self.manner.keyword_calls.insert(source.span(expr));
        }
        let mut start = source.token_after(source.brackets(expr).start + 1);
        let member = |(index, entry): (usize, &Entry)| {
            let own = source.extent(entry, source.brackets(expr));
            let extent = Span { start: start.min(own.start), ..own };
            start = source.token_after((source.token_after(extent.end) + 1).min(source.span(expr).end));
            let name = match &entry.key {
                // Something stands before the key of a getter, and before one in brackets.
                _ if extent != own => None,
                Key::Name(name) => Some(name.as_str()),
                &Key::Computed(key) => source.value(key).text(),
                _ => None,
            };
            let member = match name {
                Some(name) => Member { key_span: entry.span, ..Member::named(name, self.node(entry.value)) },
                None => Member {
                    key_span: extent,
                    ..Member::named(&no_key(index), verbatim(source.text(extent)).at(extent))
                },
            };
            self.manner.extents.insert(member.span(), extent);
            keys.insert(member.key.clone()).then_some(member)
        };
        Some(Node::object(entries.iter().enumerate().map(member).collect::<Option<Vec<_>>>()?))
    }

    /// Whether the leaf is more than a string, a number, a flag or null.
    pub fn is_computed(&self, leaf: &Node) -> bool {
        let is_plain = |&expr: &ExprId| match self.source.kind(expr) {
            ExprKind::Text(_) | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Null => true,
            ExprKind::Template(pieces) => pieces.len() == 1 && matches!(self.source.kind(pieces[0]), ExprKind::Text(_)),
            _ => self.source.code(expr).parse::<f64>().is_ok_and(f64::is_finite),
        };
        !leaf.is_container() && !self.expressions.get(&leaf.span).is_some_and(is_plain)
    }
}
