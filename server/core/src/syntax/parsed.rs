//! What the parsers of both languages give back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Keyword, Keywords, Member, Members, Node, Span};
use crate::limits::{MAX_BYTES, MAX_DEPTH};

#[derive(Debug)]
pub struct Shadowed {
    pub member: Member,
    pub parent: Span,
    /// The key of the member that counts.
    pub winner: Span,
}

pub(super) struct Parsed {
    pub root: Node,
    pub notes: Notes,
    pub comments: Vec<Span>,
    pub extension: Option<Span>,
}

/// What is noticed about objects while they are read. A walk to find it later would cost far more.
#[derive(Debug, Default)]
pub struct Notes {
    /// Members that a later one with the same key overrides. They are not in the tree.
    pub shadowed: Vec<Shadowed>,
    /// The keywords that any key spells.
    pub keywords: Keywords,
    /// Each value of `$ref` that is a string and starts with anything but `#`.
    pub outward_references: Vec<Node>,
}

impl Notes {
    /// Returns the members that count.
    #[inline(always)]
    pub(super) fn read_object(&mut self, mut members: Members, span: Span) -> Members {
        if !have_distinct_keys(&members) {
            members = without_duplicates(&members, span, &mut self.shadowed);
        }
        self.keywords = self.keywords.union(members.keywords());
        if let Some(reference) = members.position(Keyword::Ref).map(|index| &members[index].value)
            && reference.as_str().is_some_and(|text| !text.starts_with('#'))
        {
            self.outward_references.push(reference.clone());
        }
        members
    }
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The text may be fine, but it is past one of our limits.
    pub over_limit: bool,
}

impl SyntaxError {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), over_limit: false }
    }

    pub(super) fn limit(span: Span, message: String) -> Self {
        Self { span, message, over_limit: true }
    }

    pub(super) fn too_deep(span: Span) -> Self {
        Self::limit(span, format!("objects and arrays are nested more than {MAX_DEPTH} deep, which is the limit"))
    }

    pub fn too_large() -> Self {
        Self::limit(Span::NOWHERE, format!("the input is larger than {} MiB, which is the limit", MAX_BYTES >> 20))
    }
}

fn have_distinct_keys(members: &Members) -> bool {
    if members.keywords().count() == members.len() {
        true
    } else if members.len() <= 16 {
        !(1..members.len()).any(|index| members[..index].iter().any(|earlier| earlier.key == members[index].key))
    } else {
        members.iter().map(|member| &member.key).collect::<FxHashSet<_>>().len() == members.len()
    }
}

/// Keeps the last member of each key, as JSON parsers do, and records the others.
fn without_duplicates(members: &Members, parent: Span, shadowed: &mut Vec<Shadowed>) -> Members {
    let last: FxHashMap<_, _> = members.iter().map(|member| (&member.key, member.key_span)).collect();
    let (kept, lost): (Vec<_>, Vec<_>) =
        members.iter().cloned().partition(|member| last[&member.key] == member.key_span);
    shadowed.extend(lost.into_iter().map(|member| Shadowed { winner: last[&member.key], member, parent }));
    kept.into_iter().collect()
}
