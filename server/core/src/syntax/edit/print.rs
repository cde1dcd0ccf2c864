//! The text of new and moved nodes, in the file's own layout.

use super::{Differ, Indent, Item, joined, splice};
use crate::syntax::{Node, Span, pointer};

/// How the file is laid out, for printing new parts to match.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub newline: &'static str,
    pub indent: &'a str,
    /// What follows a colon or a comma: nothing in a minified file.
    pub space: &'static str,
    /// What stands inside the braces of a one-line object.
    pub padding: &'static str,
    /// Whether a comma follows the last of items that have lines of their own.
    pub has_trailing_commas: bool,
}

impl<'a> Style<'a> {
    pub(super) fn of(text: &'a str, root: &Node) -> Self {
        let newline = if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" };
        let mut indents = text[root.span.range()].lines().skip(1).map(leading_blank);
        let indent = indents.find(|indent| !indent.is_empty()).unwrap_or("  ");
        let space = if text.contains("\": ") || text.contains("\" : ") || !text.contains("\":") { " " } else { "" };
        let padding = if text.contains("{ \"") || !text.contains("{\"") { space } else { "" };
        Self { newline, indent, space, padding, has_trailing_commas: false }
    }
}

pub(super) fn leading_blank(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl<'a> Differ<'a> {
    pub(super) fn render_item(&mut self, item: Item<'a>, container: Span, indent: Indent<'_>, out: &mut String) {
        if let Some(member) = item.member {
            self.spelling.key(&member.key, container, out);
            out.extend(
                self.spelling.after_key(&member.key, container).map_or([":", self.style.space], |mark| [mark, ""]),
            );
        }
        self.render(item.value, indent, out);
    }

    /// The text of a node in a new place: its old text with its own edits, if it has one.
    pub(super) fn render(&mut self, new: &'a Node, indent: Indent<'_>, out: &mut String) {
        let is_written = !new.span.is_nowhere() && new.span.end as usize <= self.text.len();
        let old = if is_written { pointer::node_at(self.root, new.span) } else { None };
        let is_alike = |old: &Node| new.is_container() && old.is_object() == new.is_object();
        match old {
            Some(old) if !new.is_container() && old == new => out.push_str(&self.text[old.span.range()]),
            Some(old) if is_alike(old) && old.children().next().is_some() => self.copy(old, new, indent, out),
            _ => self.print(new, indent, out),
        }
    }

    fn copy(&mut self, old: &'a Node, new: &'a Node, indent: Indent<'_>, out: &mut String) {
        let is_block = self.text[old.span.range()].contains('\n');
        let old_indent = if is_block { self.indent_at(old.span.start as usize) } else { "" };
        let mut edits = Vec::new();
        self.node(old, new, is_block.then_some(old_indent), &mut edits);
        let edits = joined(edits);
        for &comment in self.comments_in(old.span) {
            let preceding = edits[..edits.partition_point(|edit| edit.span.start <= comment.start)].last();
            if !preceding.is_some_and(|edit| edit.span.contains(comment)) {
                self.copied_comments.insert(comment);
            }
        }
        let copy = splice(self.text, old.span, &edits);
        let mut lines = copy.split('\n');
        out.extend(lines.next());
        for line in lines {
            let moved = indent.zip(line.strip_prefix(old_indent));
            out.extend(moved.map_or(["\n", "", line], |(indent, rest)| ["\n", indent, rest]));
        }
    }

    pub(super) fn print(&mut self, node: &'a Node, indent: Indent<'_>, out: &mut String) {
        if node.children().next().is_none() {
            return self.spelling.leaf(node, out);
        }
        let Style { newline, indent: unit, space, padding, has_trailing_commas } = self.style;
        let (open, close, padding) = if node.is_object() { ("{", "}", padding) } else { ("[", "]", "") };
        let is_short =
            || node.members().len() <= 1 && !node.children().any(Node::is_container) && node.compact().len() <= 60;
        let outer = indent.filter(|_| !is_short());
        let inner = outer.map(|outer| [outer, unit].concat());
        for (index, item) in Item::all(node).enumerate() {
            let (mark, gap) = if index == 0 { (open, padding) } else { (",", space) };
            out.extend(inner.as_ref().map_or([mark, gap, ""], |inner| [mark, newline, inner]));
            out.push_str(&self.leading_comments(item, inner.as_deref()));
            self.render_item(item, Span::NOWHERE, inner.as_deref(), out);
        }
        out.extend((has_trailing_commas && outer.is_some()).then_some(','));
        out.extend(outer.map_or(["", padding, close], |outer| [newline, outer, close]));
    }
}
