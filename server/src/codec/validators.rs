//! The jsonschema crate's validators, for a schema and, on demand, for branches of its unions.

use std::borrow::Cow;
use std::sync::OnceLock;

pub(super) use jsonschema::Validator;
use jsonschema::{Draft, PatternOptions, Registry};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::dialect::{Content, in_latest_dialect};
use super::{meter, references};
use crate::schema::vocabulary::{DEFINITIONS, HOLDS_TABLE, UNIONS};
use crate::schema::{Schema, pattern, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Node, Span, pointer};

const URI: &str = "urn:schema";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'#').remove(b'$').remove(b'~');
/// How long a pattern may backtrack on one string before the value is refused.
const BACKTRACK_LIMIT: usize = 200_000;

pub(super) struct Validators {
    pub is_guarded: bool,
    pub schema: Node,
    registry: Registry<'static>,
    whole: OnceLock<Result<Validator, String>>,
    /// The pointer of each branch or definition, and its validator once it has been needed.
    parts: FxHashMap<usize, (String, OnceLock<Result<Validator, String>>)>,
}

impl Validators {
    /// Parts are looked up by [`Self::key_of_origin`].
    pub fn of_source(schema: &Schema<'_>) -> Result<Self, String> {
        let validators = Self::new(in_latest_dialect(schema), |node| Self::key_of_origin(node.span))?;
        validators.whole()?;
        Ok(validators)
    }

    /// Parts are looked up by the id of their node.
    pub fn of_provider(provider: &Node) -> Result<Self, String> {
        Self::new(provider.clone(), Node::id)
    }

    pub fn key_of_origin(origin: Span) -> usize {
        origin.start as usize
    }

    fn new(schema: Node, key: fn(&Node) -> usize) -> Result<Self, String> {
        references::refuse_long_chains(&schema)?;

        let mut parts = FxHashMap::default();
        index_parts(&schema, &mut String::new(), &mut |node, at| {
            parts.entry(key(node)).or_insert_with(|| (at.to_owned(), OnceLock::new()));
        });
        parts.remove(&Self::key_of_origin(Span::GENERATED));
        let mut encoded = schema.clone();
        references::open_union_loops(&mut encoded)?;
        let is_guarded = meter::guard_references(&mut encoded);
        walk::each_node_mut(&mut encoded, &mut |node| {
            if let Some(Cow::Owned(respelt)) = node.text(Pattern).map(pattern::for_engine) {
                node.set(Pattern, &*respelt);
            }
            for entry in node.get_mut(PatternProperties).map_or(&mut [][..], Node::members_mut) {
                entry.key = pattern::for_engine(&entry.key).as_ref().into();
            }
            if let Some(reference) = node.text(Ref).filter(|reference| !reference.is_ascii()) {
                node.set(Ref, &*utf8_percent_encode(reference, ESCAPED).to_string());
            }
        });
        let registry =
            Registry::new().draft(Draft::Draft202012).add(URI, encoded.to_json()).and_then(|builder| builder.prepare());
        Ok(Self {
            is_guarded,
            schema,
            registry: registry.map_err(|error| error.to_string())?,
            whole: OnceLock::new(),
            parts,
        })
    }

    fn compile(&self, at: &str) -> Result<Validator, String> {
        jsonschema::options()
            .with_draft(Draft::Draft202012)
            .offline()
            .with_registry(&self.registry)
            .should_validate_formats(true)
            .with_keyword(meter::KEYWORD, |_, _, _| Ok(Box::new(meter::HasBudget)))
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT))
            .with_keyword(ContentEncoding.name(), |parent, _, _| Ok(Content::compile(parent)))
            .with_keyword(ContentMediaType.name(), |parent, _, _| Ok(Content::compile(parent)))
            .build(&json!({ "$ref": format!("{URI}#{}", utf8_percent_encode(at, ESCAPED)) }))
            .map_err(|error| error.to_string())
    }

    pub fn whole(&self) -> Result<&Validator, String> {
        self.whole.get_or_init(|| self.compile("")).as_ref().map_err(String::clone)
    }

    /// `None` where no branch or definition has this key.
    pub fn part(&self, key: usize) -> Result<Option<&Validator>, String> {
        let Some((at, validator)) = self.parts.get(&key) else { return Ok(None) };
        validator.get_or_init(|| self.compile(at)).as_ref().map(Some).map_err(String::clone)
    }
}

fn index_parts(node: &Node, at: &mut String, visit: &mut impl FnMut(&Node, &str)) {
    let length = at.len();
    for member in node.members() {
        pointer::push(at, &member.key);
        let table_length = at.len();
        let is_part = UNIONS.has(member.keyword) || DEFINITIONS.has(member.keyword);
        let mut enter = |at: &mut String, child: &Node| {
            if is_part {
                visit(child, at);
            }
            index_parts(child, at, visit);
            at.truncate(table_length);
        };
        if HOLDS_TABLE.has(member.keyword) {
            for entry in member.value.members() {
                pointer::push(at, &entry.key);
                enter(at, &entry.value);
            }
        } else {
            for (index, element) in
                member.value.elements().iter().enumerate().filter(|(_, element)| element.is_object())
            {
                pointer::push_index(at, index);
                enter(at, element);
            }
            enter(at, &member.value);
        }
        at.truncate(length);
    }
}
