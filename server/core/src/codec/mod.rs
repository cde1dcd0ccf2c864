//! Answers to values and back, by the plan that lowering recorded.

mod branches;
mod bundle;
mod decode;
mod dialect;
mod encode;
mod explain;
mod form;
mod meter;
mod nulls;
mod prefix;
mod problem;
mod references;
pub mod reply;
mod selector;
mod set;
mod stages;
mod stream;
mod validators;

use std::sync::Arc;

use decode::Rigour;
use form::{FormId, Forms, ROOT};
use meter::Extent;
pub(crate) use meter::with_room_for_text;
use problem::Faults;
pub use problem::Problem;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
pub use set::CodecSet;
use stream::Streamed;
use validators::Validators;

use crate::lower::{Conversion, Residual};

use crate::provider::{Found, Profile};
use crate::schema::{Schema, Types, shape, walk};
use crate::stack;
use crate::syntax::{Document, Node, Span, parse_value};

/// For each level of a value: `{"a": 1}` can become `{"__rest__": [{"0": "a", "1": 1}]}`.
const MOST_ANSWER_LEVELS: usize = 3;

/// Decodes a model's answers into values of the source schema, and encodes values as answers.
pub struct Codec {
    document: Arc<Document>,
    profile: &'static Profile,
    root: Span,
    provider: Node,
    forms: Forms,
    /// What each branch in the source admits, which can be more than the provider schema's branch does.
    branch_types: FxHashMap<Span, Types>,
    residuals: Vec<Residual>,
    source_checks: Validators,
    provider_checks: Validators,
}

impl Codec {
    /// Fails if the source cannot be compiled into a validator.
    #[doc(hidden)]
    pub fn compile(document: Arc<Document>, found: &Found<'_>, conversion: Conversion) -> Result<Self, String> {
        let source = conversion.source();
        let Conversion { profile, provider, plan, residuals, .. } = conversion;
        let forms = Forms::compile(&provider, &plan)?;
        let schema = Schema::new(&document, source);
        let mut branch_types = FxHashMap::default();
        walk::each_node(&schema.root, &mut |node| {
            let written = shape::branches(node).iter().filter(|branch| !branch.span.is_nowhere());
            branch_types.extend(written.map(|branch| (branch.span, schema.possible_types(branch))));
        });
        drop(schema);
        let as_written = || Schema::new(&document, found.root.clone());
        let source_checks =
            Validators::of_source(bundle::bundle(&document, found.root, as_written)?, &forms.loosened_origins())?;
        let provider_checks = Validators::of_provider(&provider)?;
        let root = found.root.span;
        Ok(Self { document, profile, root, provider, forms, branch_types, residuals, source_checks, provider_checks })
    }

    /// The schema to send, with `"strict": true`.
    pub fn provider_schema(&self) -> Json {
        stack::with_room_for_schema(|| self.provider.to_json())
    }

    /// Undoes every reshape in the JSON text of an answer, and validates the value against the
    /// source schema with formats asserted. Nothing is ever repaired.
    pub fn decode(&self, answer: &str) -> Result<Json, Vec<Problem>> {
        meter::with_room_for_text(answer, || self.decode_node(&self.parse(answer)?))
    }

    /// The answer that stands for the JSON text of a value. Fails if the value is invalid, or if
    /// the provider schema cannot carry it.
    pub fn encode(&self, value: &str) -> Result<Json, Vec<Problem>> {
        meter::with_room_for_text(value, || self.encode_node(&self.parse(value)?, Rigour::Valid))
    }

    /// From the text of an answer to that of a value. Without `validates`, it only undoes the reshapes.
    pub(crate) fn decode_text(&self, answer: &str, validates: bool) -> Result<String, Vec<Problem>> {
        let rigour = if validates { Rigour::Valid } else { Rigour::Shaped };
        match stream::decode(self, answer, rigour) {
            Some(streamed) if !validates || self.is_surely_valid(&streamed) => Ok(streamed.value),
            _ => self.decode_part(ROOT, answer, rigour),
        }
    }

    fn is_surely_valid(&self, Streamed { value, depth }: &Streamed) -> bool {
        // serde_json would take an object with such a key for a number.
        if value.contains("$serde_json::private") {
            return false;
        }
        let validate = || {
            let verdict =
                serde_json::from_str(value).map(|value| self.source_checks.whole().is_ok_and(|it| it.is_valid(&value)));
            Ok(verdict.unwrap_or(false))
        };
        // No value takes less than two bytes, with its comma.
        let extent = Extent { depth: *depth, size: value.len() / 2 };
        meter::within_budget(extent, self.source_checks.demands, 1, validate).unwrap_or(false)
    }

    pub(crate) fn encode_text(&self, value: &str, validates: bool) -> Result<String, Vec<Problem>> {
        let rigour = if validates { Rigour::Valid } else { Rigour::Shaped };
        meter::with_room_for_text(value, || Ok(self.encode_node(&self.parse(value)?, rigour)?.to_string()))
    }

    /// The value so far. `None` while there is none.
    pub(crate) fn decode_prefix(&self, prefix: &str) -> Result<Option<String>, Vec<Problem>> {
        let Some(answer) = prefix::closed(prefix) else { return Ok(None) };
        match self.decode_part(ROOT, &answer, Rigour::Prefix) {
            Err(problems) if problems.iter().any(Problem::is_about_text) => Err(problems),
            value => Ok(value.ok()),
        }
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn provider(&self) -> &Node {
        &self.provider
    }

    /// Each residual check, with the pointer to it.
    pub(crate) fn residual_checks(&self) -> impl Iterator<Item = (String, &str)> {
        self.residuals.iter().map(|residual| (self.document.pointer(residual.origin), &*residual.check))
    }

    fn decode_part(&self, id: FormId, answer: &str, rigour: Rigour) -> Result<String, Vec<Problem>> {
        meter::with_room_for_text(answer, || {
            let answer = self.parse(answer)?;
            Ok(self.translate(&answer, 1, || decode::decode(self, id, &answer, rigour))?.to_string())
        })
    }

    fn encode_node(&self, value: &Node, rigour: Rigour) -> Result<Json, Vec<Problem>> {
        self.translate(value, MOST_ANSWER_LEVELS, || encode::encode(self, value, rigour))
    }

    fn decode_node(&self, answer: &Node) -> Result<Json, Vec<Problem>> {
        self.translate(answer, 1, || decode::decode(self, ROOT, answer, Rigour::Valid))
    }

    fn parse(&self, text: &str) -> Result<Node, Vec<Problem>> {
        parse_value(text).map_err(|error| vec![Problem::not_json(text, &error)])
    }

    fn translate(
        &self,
        data: &Node,
        growth: usize,
        direction: impl FnOnce() -> Result<Json, Faults>,
    ) -> Result<Json, Vec<Problem>> {
        let demands = self.source_checks.demands.max(self.provider_checks.demands);
        meter::within_budget(Extent::of(data), demands, growth, direction)
            .map_err(|faults| faults.into_problems(&self.document, self.root))
    }
}
