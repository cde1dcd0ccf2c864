//! The jsonschema crate's validators, for a schema and, on demand, for branches of its unions.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use jsonschema::{Draft, PatternOptions, Registry, ValidationOptions};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::{Value as Json, json};

use super::dialect::Content;
use super::meter::{self, Condition, Demands};
use super::references;
use super::selector::Selector;
use super::stages::Stages;
use crate::limits::MOST_BACKTRACKING;
use crate::schema::vocabulary::{DEFINITIONS, HOLDS_SUBSCHEMAS, HOLDS_TABLE, UNIONS};
use crate::schema::{pattern, walk};
use crate::stack::{self, Deep};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Node, NodeId, Span, pointer};

const URI: &str = "urn:schema";
pub(super) const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'#').remove(b'$').remove(b'~');

/// What a subschema that has a validator of its own is known by.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// Its place, in the source.
    Written(Span),
    /// Its identity, in the provider schema.
    Node(NodeId),
}

pub(super) struct Validators {
    pub demands: Demands,
    inner: Deep<Inner>,
}

struct Inner {
    explainer: Arc<Explainer>,
    registry: Registry<'static>,
    whole: OnceLock<Result<Validator, String>>,
    /// The pointers of the branches and definitions, by their keys.
    pointers: IndexMap<Part, String, FxBuildHasher>,
    /// In the same order.
    parts: OnceLock<Result<Vec<Validator>, String>>,
}

struct Explainer {
    root: Node,
    /// Compiled for the first value that is invalid.
    stages: OnceLock<Result<Stages, String>>,
}

/// For a whole schema, or one of its branches or definitions.
pub(super) struct Validator {
    selector: Arc<Selector>,
    index: usize,
    pointer: String,
    explainer: Arc<Explainer>,
    stage: OnceLock<Option<usize>>,
}

impl Validator {
    pub fn is_valid(&self, value: &Json) -> bool {
        self.selector.select(self.index).is_valid(value)
    }

    /// What explains this validator's verdicts.
    pub fn stage(&self) -> Option<(&Stages, usize)> {
        let compile = || stack::with_room_for_schema(|| Stages::compile(&self.explainer.root));
        let stages = compiled(self.explainer.stages.get_or_init(compile)).ok()?;
        let step = |node, segment: Cow<'_, str>| pointer::step(node, &segment).map(pointer::Step::node);
        let find = || stages.stage_of(pointer::segments(&self.pointer).try_fold(&self.explainer.root, step)?);
        Some((stages, (*self.stage.get_or_init(find))?))
    }
}

impl Validators {
    /// `bundled` has only regular references. Its parts are its branches, its definitions, and the subschemas at `also`.
    pub fn of_source(bundled: Node, also: &FxHashSet<Span>) -> Result<Self, String> {
        let validators = Self::new(bundled, |node| Part::Written(node.span), also)?;
        validators.whole()?;
        Ok(validators)
    }

    pub fn of_provider(provider: &Node) -> Result<Self, String> {
        Self::new(provider.clone(), |node| Part::Node(node.id()), &FxHashSet::default())
    }

    fn new(mut root: Node, key: fn(&Node) -> Part, also: &FxHashSet<Span>) -> Result<Self, String> {
        references::refuse_long_chains(&root)?;

        let mut pointers = IndexMap::default();
        index_parts(&root, &mut String::new(), &mut |holder, node, at| {
            if UNIONS.has(holder) || DEFINITIONS.has(holder) || also.contains(&node.span) {
                pointers.entry(key(node)).or_insert_with(|| at.to_owned());
            }
        });
        pointers.swap_remove(&Part::Written(Span::NOWHERE));
        references::open_union_loops(&mut root)?;
        let mut guarded = root.clone();
        let demands = Demands::guarding(&mut guarded);
        let explainer = Arc::new(Explainer { root, stages: OnceLock::new() });
        let inner =
            Inner { explainer, registry: register(guarded)?, whole: OnceLock::new(), pointers, parts: OnceLock::new() };
        Ok(Self { demands, inner: Deep::new(inner) })
    }

    fn compile(&self, pointers: Vec<String>) -> Result<Vec<Validator>, String> {
        let Inner { explainer, registry, .. } = &*self.inner;
        let selector = Arc::new(stack::with_room_for_schema(|| Selector::compile(options(registry), &pointers))?);
        let validator = |(index, pointer)| Validator {
            selector: selector.clone(),
            index,
            pointer,
            explainer: explainer.clone(),
            stage: OnceLock::new(),
        };
        Ok(pointers.into_iter().enumerate().map(validator).collect())
    }

    pub fn whole(&self) -> Result<&Validator, String> {
        compiled(self.inner.whole.get_or_init(|| Ok(self.compile(vec![String::new()])?.remove(0))))
    }

    /// `None` where no branch or definition has this key.
    pub fn part(&self, key: &Part) -> Result<Option<&Validator>, String> {
        let Inner { pointers, parts, .. } = &*self.inner;
        let Some(index) = pointers.get_index_of(key) else { return Ok(None) };
        Ok(compiled(parts.get_or_init(|| self.compile(pointers.values().cloned().collect())))?.get(index))
    }
}

/// A check that cannot be made must not count as passed.
fn compiled<T>(outcome: &Result<T, String>) -> Result<&T, String> {
    outcome.as_ref().map_err(String::clone).inspect_err(|reason| meter::fail(reason))
}

pub(super) fn register(mut schema: Node) -> Result<Registry<'static>, String> {
    walk::each_node_mut(&mut schema, &mut |node| {
        if let Some(Cow::Owned(respelt)) = node.text(Pattern).map(pattern::for_engine) {
            node.set(Pattern, &*respelt);
        }
        if let Some(reference) = node.text(Ref).filter(|reference| !reference.is_ascii()) {
            node.set(Ref, &*utf8_percent_encode(reference, ESCAPED).to_string());
        }
    });
    let builder = Registry::new().draft(Draft::Draft202012).add(URI, schema.to_json());
    builder.and_then(|builder| builder.prepare()).map_err(|error| error.to_string())
}

pub(super) fn options<'r>(registry: &'r Registry<'r>) -> ValidationOptions<'r> {
    jsonschema::options()
        .with_draft(Draft::Draft202012)
        .offline()
        .with_registry(registry)
        .should_validate_formats(true)
        .with_keyword(meter::KEYWORD, |_, _, _| Ok(Box::new(Condition(|_: &Json| meter::spend()))))
        .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(MOST_BACKTRACKING))
        .with_keyword(ContentEncoding.name(), |parent, _, _| Content::compile(parent))
        .with_keyword(ContentMediaType.name(), |parent, _, _| Content::compile(parent))
}

/// A schema that stands for the subschema at a pointer into the registered schema.
pub(super) fn reference(at: &str) -> Json {
    json!({ "$ref": format!("{URI}#{}", utf8_percent_encode(at, ESCAPED)) })
}

/// Offers each subschema with the keyword that holds it and its pointer.
fn index_parts(node: &Node, at: &mut String, visit: &mut impl FnMut(Keyword, &Node, &str)) {
    let length = at.len();
    for member in node.members_in(HOLDS_SUBSCHEMAS) {
        pointer::push(at, &member.key);
        let table_length = at.len();

        let mut enter = |at: &mut String, child: &Node| {
            visit(member.keyword, child, at);
            index_parts(child, at, visit);
            at.truncate(table_length);
        };
        if HOLDS_TABLE.has(member.keyword) {
            for entry in member.value.members() {
                pointer::push(at, &entry.key);
                enter(at, &entry.value);
            }
        } else if member.value.is_array() {
            for (index, element) in member.value.elements().iter().enumerate().filter(|(_, it)| it.is_object()) {
                pointer::push_index(at, index);
                enter(at, element);
            }
        } else {
            enter(at, &member.value);
        }
        at.truncate(length);
    }
}
