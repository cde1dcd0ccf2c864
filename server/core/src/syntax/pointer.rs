//! JSON Pointers, and the way from a span back to its place in the tree.

use std::borrow::Cow;

use super::{Member, Node, Span, has_byte};

/// One step from a container to a child.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Member(&'a Member),
    Element(usize, &'a Node),
}

impl<'a> Step<'a> {
    pub fn key_span(self) -> Option<Span> {
        if let Self::Member(member) = self { Some(member.key_span) } else { None }
    }

    pub fn node(self) -> &'a Node {
        match self {
            Self::Member(member) => &member.value,
            Self::Element(_, element) => element,
        }
    }
}

/// The steps from `root` down to the innermost key or value that holds `span`.
pub fn descend(root: &Node, span: Span) -> impl Iterator<Item = Step<'_>> {
    let mut current = Some(root);
    std::iter::from_fn(move || {
        let parent = current.take().filter(|parent| parent.span != span)?;
        let step = match holding(parent.members(), span, Member::span) {
            Some(index) => Step::Member(&parent.members()[index]),
            None => holding(parent.elements(), span, |element| element.span)
                .map(|index| Step::Element(index, &parent.elements()[index]))?,
        };
        current = Some(step.node()).filter(|child| child.span.contains(span));
        Some(step)
    })
}

fn holding<T>(items: &[T], span: Span, extent: impl Fn(&T) -> Span) -> Option<usize> {
    let sorted = items.partition_point(|item| extent(item).start <= span.start).checked_sub(1);
    // What a YAML merge key brings in is out of order.
    sorted
        .filter(|&index| extent(&items[index]).contains(span))
        .or_else(|| items.iter().position(|item| extent(item).contains(span)))
}

/// The node that stands exactly at `span`.
pub fn node_at(root: &Node, span: Span) -> Option<&Node> {
    Some(descend(root, span).last().map_or(root, Step::node)).filter(|node| node.span == span)
}

pub fn to(root: &Node, span: Span) -> String {
    let mut cursor = Cursor::new(root);
    cursor.seek(span);
    cursor.pointer().to_owned()
}

/// Finds places one after another. Neighbours in the text share most of the way.
pub struct Cursor<'a> {
    pub root: &'a Node,
    trail: Vec<Step<'a>>,
    /// Spells the first steps of `trail`, as many as `starts` has entries.
    pointer: String,
    starts: Vec<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(root: &'a Node) -> Self {
        Self {
            root,
            trail: Vec::with_capacity(16),
            pointer: String::with_capacity(128),
            starts: Vec::with_capacity(16),
        }
    }

    /// Moves to the innermost key or value that holds `span`, and returns the last step there.
    pub fn seek(&mut self, span: Span) -> Option<Step<'a>> {
        while self.trail.pop_if(|step| !step.node().span.contains(span)).is_some() {}
        if let Some(&start) = self.starts.get(self.trail.len()) {
            self.pointer.truncate(start);
            self.starts.truncate(self.trail.len());
        }
        self.trail.extend(descend(self.trail.last().map_or(self.root, |step| step.node()), span));
        self.trail.last().copied()
    }

    pub fn pointer(&mut self) -> &str {
        for step in &self.trail[self.starts.len()..] {
            self.starts.push(self.pointer.len());
            match *step {
                Step::Member(member) => push(&mut self.pointer, &member.key),
                Step::Element(index, _) => push_index(&mut self.pointer, index),
            }
        }
        &self.pointer
    }
}

pub fn push(pointer: &mut String, key: &str) {
    pointer.push('/');
    if has_byte(key, |byte| matches!(byte, b'~' | b'/')) {
        pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(key);
    }
}

pub fn push_index(pointer: &mut String, index: usize) {
    pointer.push('/');
    pointer.push_str(itoa::Buffer::new().format(index));
}

pub fn segments(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(|segment| {
        if segment.contains('~') { segment.replace("~1", "/").replace("~0", "~").into() } else { segment.into() }
    })
}

/// The step that one segment of a pointer takes from `parent`.
pub fn step<'a>(parent: &'a Node, segment: &str) -> Option<Step<'a>> {
    if parent.is_object() {
        return parent.entry(segment).map(Step::Member);
    }
    let index = segment.parse().ok()?;
    Some(Step::Element(index, parent.elements().get(index)?))
}

pub fn get_mut<'a>(root: &'a mut Node, pointer: &str) -> Option<&'a mut Node> {
    segments(pointer).try_fold(root, |node, segment| {
        if node.is_object() {
            node.field_mut(&segment)
        } else {
            node.elements_mut().get_mut(segment.parse::<usize>().ok()?)
        }
    })
}
