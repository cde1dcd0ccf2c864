//! The validator's errors, as faults at their places in the source.

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::{Value as Json, json};

use super::problem::{Fault, Faults};
use super::validators::Validators;
use crate::normalize::Residual;
use crate::schema::describe;
use crate::schema::vocabulary::CONSTRAINTS;
use crate::syntax::{Span, pointer, shorten};

const MOST_FAULTS: usize = 100;

/// How far an answer is from fitting a branch. A wrong tag outweighs anything else.
pub(super) fn distance(branch: &Validator, answer: &Json) -> usize {
    let weight = |error: ValidationError<'_>| {
        let is_own_property = pointer::segments(error.instance_path().as_str()).count() == 1;
        match error.kind() {
            Kind::Constant { .. } if is_own_property => MOST_FAULTS,
            Kind::Enum { options } if is_own_property && options.get(1).is_none() => MOST_FAULTS,
            Kind::AdditionalProperties { unexpected } => unexpected.len(),
            _ => 1,
        }
    };
    branch.iter_errors(answer).take(MOST_FAULTS).map(weight).sum()
}

impl Validators {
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
