//! The jsonschema crate's validators, for a schema and, on demand, for branches of its unions.

use std::borrow::Cow;
use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, Keyword as CustomKeyword, PatternOptions, Registry, ValidationError, Validator};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::meter;
use super::problem::{Fault, Faults};
use crate::normalize::Residual;
use crate::schema::vocabulary::{CONSTRAINTS, CONTENT, DEFINITIONS, UNIONS};
use crate::schema::{Schema, describe, pattern, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Node, Span, pointer, shorten};

const URI: &str = "urn:schema";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'#').remove(b'$').remove(b'~');
/// How long a pattern may backtrack on one string before the value is refused.
const BACKTRACK_LIMIT: usize = 200_000;
const MOST_FAULTS: usize = 100;

pub(super) struct Validators {
    pub is_guarded: bool,
    schema: Node,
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
        let mut parts = FxHashMap::default();
        index_parts(&schema, &mut String::new(), &mut |node, at| {
            parts.entry(key(node)).or_insert_with(|| (at.to_owned(), OnceLock::new()));
        });
        parts.remove(&Self::key_of_origin(Span::GENERATED));
        let mut encoded = schema.clone();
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
        let content = |parent: &serde_json::Map<String, Json>, _: &Json, _| Content::compile(parent);
        jsonschema::options()
            .with_draft(Draft::Draft202012)
            .offline()
            .with_registry(&self.registry)
            .should_validate_formats(true)
            .with_keyword(meter::KEYWORD, |_, _, _| Ok(Box::new(meter::HasBudget)))
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT))
            .with_keyword(ContentEncoding.name(), move |parent, value, place| Ok(content(parent, value, place)))
            .with_keyword(ContentMediaType.name(), move |parent, value, place| Ok(content(parent, value, place)))
            .build(&json!({ "$ref": format!("{URI}#{}", utf8_percent_encode(at, ESCAPED)) }))
            .map_err(|error| error.to_string())
    }

    pub fn whole(&self) -> Result<&Validator, String> {
        self.whole.get_or_init(|| self.compile("")).as_ref().map_err(String::clone)
    }

    pub fn part(&self, key: usize) -> Option<&Validator> {
        let (at, validator) = self.parts.get(&key)?;
        validator.get_or_init(|| self.compile(at)).as_ref().ok()
    }

    /// Why `value` is invalid. Inside a union, the branch that fails only residual checks explains it.
    pub fn faults(&self, validator: &Validator, value: &Json, residuals: &[Residual]) -> Faults {
        let errors = validator.iter_errors(value).take(MOST_FAULTS);
        Faults(errors.flat_map(|error| self.explain(&error, residuals)).take(MOST_FAULTS).collect())
    }

    fn explain(&self, error: &ValidationError<'_>, residuals: &[Residual]) -> Vec<Fault> {
        let (origin, constraint) = self.locate(error.schema_path().as_str());
        let is_omitted =
            |origin: Span| residuals.iter().any(|residual| residual.is_omitted && residual.origin == origin);
        if let Kind::AnyOf { context } | Kind::OneOfNotValid { context } = error.kind()
            && !is_omitted(origin)
        {
            let explained = context
                .iter()
                .map(|branch| branch.iter().flat_map(|error| self.explain(error, residuals)).collect::<Vec<_>>());
            let distance = |faults: &Vec<Fault>| {
                let enforced = faults
                    .iter()
                    .filter(|fault| !residuals.iter().any(|residual| residual.origin == fault.origin))
                    .count();
                let shallowest = faults.iter().map(|fault| fault.path.len()).min();
                (enforced > 0, shallowest <= Some(error.instance_path().as_str().len()), enforced)
            };
            if let Some(closest) = explained.filter(|faults| !faults.is_empty()).min_by_key(distance) {
                return closest;
            }
        }
        let shown = shorten(&error.instance().to_string(), 80).into_owned();
        let predicate = match (error.kind(), constraint) {
            (Kind::Required { property }, _) => format!("lacks the required property {property}"),
            (Kind::BacktrackLimitExceeded { .. }, _) => "takes too long to match against its pattern".to_owned(),
            (Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected }, _) => {
                format!("may not have the keys {}", json!(unexpected))
            }
            (Kind::FalseSchema, _) => "is not allowed".to_owned(),
            (Kind::PropertyNames { error }, _) => format!("has a key that is not allowed: {error}"),
            (_, Some(constraint)) => format!("is {shown}, which breaks this constraint: {}", shorten(&constraint, 700)),
            (_, None) => format!("is invalid: {}", error.masked_with(shown)),
        };
        vec![Fault {
            path: error.instance_path().as_str().to_owned(),
            origin,
            predicate,
            is_repeat: matches!(error.kind(), Kind::UniqueItems),
        }]
    }

    /// The place in the source of the keyword at `at`, and that keyword in words.
    fn locate(&self, at: &str) -> (Span, Option<String>) {
        let (mut node, mut origin, mut keyword) = (&self.schema, self.schema.span, None);
        for segment in pointer::segments(at) {
            let Some(step) = pointer::step(node, &segment) else { break };
            keyword = None;
            if let pointer::Step::Member(member) = step {
                keyword = CONSTRAINTS.has(member.keyword).then_some((node, member));
                origin = member.key_span.or(member.value.span).or(origin);
            } else {
                origin = step.node().span.or(origin);
            }
            node = step.node();
        }
        (origin, keyword.map(|(parent, member)| describe::constraint(parent, member)))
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
        if crate::schema::vocabulary::HOLDS_TABLE.has(member.keyword) {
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

/// The source as draft 2020-12 spells it, so that one dialect serves for every source. Each keyword
/// keeps its span, which leads an error back to what the user wrote.
fn in_latest_dialect(schema: &Schema<'_>) -> Node {
    let mut unwanted = Keywords::ALL.except(CONSTRAINTS).and(schema.dialect.unknown_keywords()).with(ContentSchema);
    if !schema.dialect.asserts_content() {
        unwanted = unwanted.and(CONTENT);
    }
    let mut root = schema.root.clone();
    let mut definitions = Node::object(root.take(DEFINITIONS));
    let mut respell = |node: &mut Node| {
        node.take(unwanted.except(Keywords::of(&[Nullable])));
        if node.get(Items).is_some_and(Node::is_array) {
            node.remove(PrefixItems);
            for (old, new) in [(Items, PrefixItems), (AdditionalItems, Items)] {
                node.member_mut(old).into_iter().for_each(|member| member.rename(new.name()));
            }
        }
        node.remove(AdditionalItems);
        // Respelling may wrap the keywords in a union, which a second pass would not see.
        let prefix = node.remove(PrefixItems).filter(|positions| !positions.value.elements().is_empty());
        let has_live_prefix = !(node.has(Ref) && schema.dialect.ignores_ref_siblings());
        let nullable = node.remove(Nullable);
        schema.modernize(node);
        prefix.filter(|_| has_live_prefix).into_iter().chain(nullable).for_each(|member| node.push(member));
        schema.respell_nullable(node);
    };
    walk::each_node_mut(&mut root, &mut respell);
    walk::each_child_mut(&mut definitions, |_, definition| walk::each_node_mut(definition, &mut respell));
    definitions.members().iter().for_each(|table| root.push(table.clone()));
    root
}

/// `contentEncoding` and `contentMediaType` as drafts 6 and 7 assert them.
struct Content(Option<Validator>);

impl Content {
    fn compile(parent: &serde_json::Map<String, Json>) -> Box<dyn for<'i> CustomKeyword<'i>> {
        let keywords = parent.iter().filter(|(key, _)| CONTENT.has(crate::syntax::Keyword::of(key)));
        Box::new(Self(
            jsonschema::draft7::new(&keywords.map(|(key, value)| (key.clone(), value.clone())).collect()).ok(),
        ))
    }
}

impl<'i> CustomKeyword<'i> for Content {
    fn validate(&self, instance: &'i Json) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) { Ok(()) } else { Err(ValidationError::custom("the content does not decode")) }
    }

    fn is_valid(&self, instance: &'i Json) -> bool {
        self.0.as_ref().is_none_or(|validator| validator.is_valid(instance))
    }
}
