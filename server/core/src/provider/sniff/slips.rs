//! Finds the one misspelt word that keeps a document from being taken for a schema.

use std::collections::VecDeque;

use crate::limits::{DEEPEST_SLIP, MOST_SLIPS_TRIED};
use crate::provider::Contents;
use crate::schema::sniff::is_schema;
use crate::schema::spelling::is_one_keystroke_from;
use crate::syntax::Keyword::Type;
use crate::syntax::{Member, ParsedFile, Span, pointer};

/// The keys that schemas, formats, tools and requests are told by.
const KEYS: &str = "$schema $ref $defs definitions type properties items anyOf oneOf allOf name strict schema \
    parameters inputSchema function functions tools json_schema response_format text format body result";
const TYPES: &str = "object array string number integer boolean null function json_schema json_object namespace";

pub struct Slip {
    pub at: Span,
    pub written: String,
    pub meant: &'static str,
    /// Once it is mended, the root is a schema and no envelope.
    pub is_in_bare_schema: bool,
}

/// It tries each likely correction, so only a document that would then hold a schema has one.
pub fn hiding_slip(file: &ParsedFile) -> Option<Slip> {
    let mut pending = VecDeque::from([(&file.root, 0)]);
    let mut tries = 0..MOST_SLIPS_TRIED;
    while let Some((node, depth)) = pending.pop_front() {
        let inner = node.children().filter(|child| child.is_container() && depth < DEEPEST_SLIP);
        pending.extend(inner.map(|child| (child, depth + 1)));
        for (index, member) in node.members().iter().enumerate() {
            for (at, written, meant, mended) in corrections(member) {
                tries.next()?;
                let mut root = file.root.clone();
                pointer::get_mut(&mut root, &pointer::to(&file.root, node.span))?
                    .edit_members(|members| members[index] = mended);
                if !Contents::of_tree(&root, file.notation, false).is_empty() {
                    return Some(Slip { at, written: written.to_owned(), meant, is_in_bare_schema: is_schema(&root) });
                }
            }
        }
    }
    None
}

/// Each with its place, the word as it is written and as it is meant, and the mended member.
fn corrections(member: &Member) -> Vec<(Span, &str, &'static str, Member)> {
    let near = |written, words: &'static str| words.split(' ').filter(move |word| is_one_keystroke_from(written, word));
    let of_key = |meant| (member.key_span, &*member.key, meant, Member::named(meant, member.value.clone()));
    let mut corrections = Vec::from_iter(near(&member.key, KEYS).map(of_key));
    if let Some(name) = member.value.as_str().filter(|_| member.keyword == Type) {
        corrections.extend(near(name, TYPES).map(|meant| (member.value.span, name, meant, Member::new(Type, meant))));
    }
    corrections
}
