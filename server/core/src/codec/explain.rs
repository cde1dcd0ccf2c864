//! The validator's errors, as faults at their places in the source.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::problem::{Fault, Faults};
use super::stages::{Gate, Stages};
use super::validators::{Validator, Validators};
use crate::limits::MOST_PROBLEMS;
use crate::lower::Residual;
use crate::schema::vocabulary::{CONSTRAINTS, UNIONS};
use crate::schema::{Types, describe};
use crate::syntax::Keyword::Ref;
use crate::syntax::{Member, Node, Span, pointer, shorten};

/// How far an answer is from fitting a branch. A wrong tag outweighs anything else.
pub(super) fn distance(branch: &Validator, answer: &Json) -> usize {
    Inquiry::about(branch, answer, &[], |inquiry, top| inquiry.trials[top].misfit.weight).unwrap_or(usize::MAX)
}

impl Validators {
    /// Why `value` is invalid. Inside a union, the branch that was meant explains it.
    pub fn faults(&self, validator: &Validator, value: &Json, residuals: &[Residual]) -> Faults {
        let faults = Inquiry::about(validator, value, residuals, |inquiry, top| inquiry.faults(top));
        faults.filter(|faults| !faults.is_empty()).map_or_else(|| Faults::here("is invalid"), Faults)
    }
}

/// Tries each stage on each part of a value at most once, and without recursion.
struct Inquiry<'v> {
    stages: &'v Stages,
    /// Whether the provider schema holds nothing of it, for the origin of each residual check.
    residuals: FxHashMap<Span, bool>,
    places: FxHashMap<String, Blame<'v>>,
    indices: FxHashMap<(usize, *const Json), usize>,
    trials: Vec<Trial<'v>>,
}

/// One stage on one part of the value.
struct Trial<'v> {
    stage: usize,
    value: &'v Json,
    progress: Progress,
    failures: Vec<Failure<'v>>,
    misfit: Misfit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Untried,
    AwaitsBranches,
    Settled,
}

struct Failure<'v> {
    error: ValidationError<'v>,
    value: &'v Json,
    place: Blame<'v>,
}

/// Where an error comes from.
#[derive(Clone, Copy, Default)]
struct Blame<'v> {
    origin: Span,
    /// The subschema, and its keyword.
    constraint: Option<(&'v Node, &'v Member)>,
    is_residual: bool,
    /// Set where the branches say more than the union does.
    gate: Option<&'v Gate>,
}

/// How badly a value fits a stage.
#[derive(Clone, Copy, Default)]
struct Misfit {
    is_of_other_type: bool,
    is_other_literal: bool,
    wrong_tags: usize,
    /// The failures that the provider schema would have prevented.
    enforced: usize,
    /// The value itself fails, and not only something in it.
    is_shallow: bool,
    weight: usize,
}

impl Misfit {
    /// The branch that was meant comes first.
    fn rank(self) -> impl Ord {
        (self.is_of_other_type, self.enforced > 0, self.wrong_tags, self.is_shallow, self.enforced)
    }

    fn of(failure: &Failure<'_>) -> Self {
        let is_other_type = |literal: &Json| std::mem::discriminant(literal) != std::mem::discriminant(failure.value);
        let kind = failure.error.kind();
        let declared = failure.place.constraint.and_then(|(node, _)| Types::declared(node));
        Self {
            is_of_other_type: match kind {
                // A fraction is nearer to an integer than to a string.
                Kind::Type { .. } => {
                    !(failure.value.is_number() && declared.is_some_and(|it| it.contains(Types::INTEGER)))
                }
                Kind::FalseSchema => failure.place.constraint.is_none(),
                Kind::Constant { expected_value } => is_other_type(expected_value),
                Kind::Enum { options } => options.as_array().into_iter().flatten().all(is_other_type),
                _ => false,
            },
            is_other_literal: matches!(kind, Kind::Constant { .. } | Kind::Enum { .. }),
            wrong_tags: 0,
            enforced: 1,
            is_shallow: true,
            weight: if let Kind::AdditionalProperties { unexpected } = kind { unexpected.len() } else { 1 },
        }
    }

    fn add(&mut self, inner: Self, failure: &Failure<'_>, tags: &FxHashSet<String>) {
        self.enforced = self.enforced.saturating_add(if failure.place.is_residual { 0 } else { inner.enforced });
        self.weight = self.weight.saturating_add(inner.weight.min(MOST_PROBLEMS));
        let mut path = pointer::segments(failure.error.instance_path().as_str());
        match (path.next(), path.next()) {
            (None, _) => {
                self.is_of_other_type |= inner.is_of_other_type;
                self.is_other_literal |= inner.is_other_literal;
                self.wrong_tags = self.wrong_tags.max(inner.wrong_tags);
                self.is_shallow |= inner.is_shallow;
            }
            (Some(name), None) if inner.is_other_literal && tags.contains(&*name) => {
                self.wrong_tags += 1;
                self.weight = self.weight.saturating_add(MOST_PROBLEMS);
            }
            _ => {}
        }
    }
}

impl<'v> Inquiry<'v> {
    fn about<R>(
        validator: &'v Validator,
        value: &'v Json,
        residuals: &[Residual],
        read: impl FnOnce(&mut Self, usize) -> R,
    ) -> Option<R> {
        let (stages, stage) = validator.stage()?;
        let mut omitted: FxHashMap<Span, bool> = FxHashMap::default();
        residuals.iter().for_each(|residual| *omitted.entry(residual.origin).or_default() |= residual.is_omitted);
        omitted.remove(&Span::NOWHERE);
        let mut inquiry =
            Self { stages, residuals: omitted, places: <_>::default(), indices: <_>::default(), trials: Vec::new() };
        Some(Stages::asking(|| {
            let top = inquiry.trial(stage, value);
            inquiry.settle(vec![top]);
            read(&mut inquiry, top)
        }))
    }

    fn trial(&mut self, stage: usize, value: &'v Json) -> usize {
        *self.indices.entry((stage, value)).or_insert_with(|| {
            let (progress, misfit) = (Progress::Untried, Misfit::default());
            self.trials.push(Trial { stage, value, progress, failures: Vec::new(), misfit });
            self.trials.len() - 1
        })
    }

    fn branches(&mut self, failure: &Failure<'v>) -> Vec<usize> {
        let stages = failure.place.gate.map_or(&[][..], |gate| &gate.stages);
        stages.iter().map(|&stage| self.trial(stage, failure.value)).collect()
    }

    fn settle(&mut self, mut pending: Vec<usize>) {
        while let Some(&index) = pending.last() {
            match self.trials[index].progress {
                Progress::Untried => {
                    let branches = self.begin(index);
                    pending.extend(branches.into_iter().filter(|&it| self.trials[it].progress == Progress::Untried));
                }
                Progress::AwaitsBranches => self.finish(index),
                Progress::Settled => drop(pending.pop()),
            }
        }
    }

    /// Returns the trials that this one's misfit depends on.
    fn begin(&mut self, index: usize) -> Vec<usize> {
        let (stages, Trial { stage, value, .. }) = (self.stages, &self.trials[index]);
        let (stage, value) = (*stage, *value);
        let failure = |error: ValidationError<'v>| {
            let mut place = self.place(error.schema_path().as_str());
            // A gate may have failed on a key, which is no part of the value that a path can name.
            place.gate = place.gate.filter(|_| matches!(error.kind(), Kind::FalseSchema));
            Failure { value: value.pointer(error.instance_path().as_str()).unwrap_or(value), place, error }
        };
        let failures: Vec<_> = stages.errors(stage, value).take(MOST_PROBLEMS).map(failure).collect();
        let mut own = Misfit::default();
        for failure in failures.iter().filter(|failure| failure.place.gate.is_none()) {
            own.add(Misfit::of(failure), failure, &stages.tags);
        }
        // What else is wrong with it would not make such a branch the one that was meant.
        let is_ruled_out = own.is_of_other_type || own.wrong_tags > 0;
        let branches = failures.iter().filter(|_| !is_ruled_out).flat_map(|failure| self.branches(failure)).collect();
        self.trials[index] = Trial { stage, value, progress: Progress::AwaitsBranches, failures, misfit: own };
        branches
    }

    fn finish(&mut self, index: usize) {
        let mut misfit = self.trials[index].misfit;
        for failure in self.trials[index].failures.iter().filter(|failure| failure.place.gate.is_some()) {
            let inner = self.meant_branch(failure).map_or_else(|| Misfit::of(failure), |it| self.trials[it].misfit);
            misfit.add(inner, failure, &self.stages.tags);
        }
        (self.trials[index].misfit, self.trials[index].progress) = (misfit, Progress::Settled);
    }

    /// `None` for a `oneOf` that fails because several branches fit.
    fn meant_branch(&self, failure: &Failure<'v>) -> Option<usize> {
        let stages = failure.place.gate?.stages.iter();
        let tried = stages.filter_map(|&stage| self.indices.get(&(stage, std::ptr::from_ref(failure.value))).copied());
        let settled = tried.filter(|&index| self.trials[index].progress == Progress::Settled);
        if settled.clone().any(|index| self.trials[index].failures.is_empty()) {
            return None;
        }
        settled.min_by_key(|&index| self.trials[index].misfit.rank())
    }

    fn faults(&mut self, top: usize) -> Vec<Fault> {
        let (mut faults, mut reported) = (Vec::new(), FxHashSet::from_iter([top]));
        let mut path = String::new();
        // A trial, its next failure, the length of its value's path, and the nearest place in the source.
        let mut pending = vec![(top, 0, 0, Span::NOWHERE)];
        while let Some((index, position, length, around)) = pending.pop().filter(|_| faults.len() < MOST_PROBLEMS) {
            let Some(failure) = self.trials[index].failures.get(position) else { continue };
            pending.push((index, position + 1, length, around));
            path.truncate(length);
            path.push_str(failure.error.instance_path().as_str());
            let (origin, gate, value) = (failure.place.origin.or(around), failure.place.gate, failure.value);
            let branches = gate.iter().flat_map(|gate| &gate.stages).map(|&stage| self.trial(stage, value)).collect();
            self.settle(branches);

            let failure = &self.trials[index].failures[position];
            match self.meant_branch(failure) {
                Some(branch) => pending.extend(reported.insert(branch).then_some((branch, 0, path.len(), origin))),
                None => faults.push(Fault {
                    path: path.clone(),
                    origin: origin.in_text(),
                    predicate: predicate(failure),
                    is_repeat: matches!(failure.error.kind(), Kind::UniqueItems),
                }),
            }
        }
        faults
    }

    fn place(&mut self, at: &str) -> Blame<'v> {
        if let Some(&known) = self.places.get(at) {
            return known;
        }
        let place = self.locate(at).unwrap_or_default();
        self.places.insert(at.to_owned(), place);
        place
    }

    /// `at` is such as `/$defs/7/properties/name/type`, in stage 7.
    fn locate(&self, at: &str) -> Option<Blame<'v>> {
        let mut segments = pointer::segments(at).skip(1);
        let mut node = self.stages.nodes.get(segments.next()?.parse::<usize>().ok()?)?;
        let mut place = Blame { origin: node.span, ..Blame::default() };
        for segment in segments {
            place.gate = self.stages.gate_of(node);
            let (parent, step) = match place.gate {
                Some(gate) => (&gate.written, gate.written.members().first().map(pointer::Step::Member)),
                None => (node, pointer::step(node, &segment)),
            };
            let Some(step) = step else { break };
            (place.constraint, place.origin) = match step {
                pointer::Step::Member(member) => (
                    CONSTRAINTS.has(member.keyword).then_some((parent, member)),
                    member.key_span.or(member.value.span).or(place.origin),
                ),
                pointer::Step::Element(_, element) => (None, element.span.or(place.origin)),
            };
            place.is_residual |= self.residuals.contains_key(&place.origin);
            node = step.node();
        }
        // The model never saw the branches of an omitted union, so it meant none of them.
        let is_omitted = self.residuals.get(&place.origin) == Some(&true);
        place.gate = place.gate.filter(|gate| gate.written.has(Ref) || !is_omitted);
        Some(place)
    }
}

fn predicate(Failure { error, value, place }: &Failure<'_>) -> String {
    let shown = || shorten(&value.to_string(), 80).into_owned();
    let is_union = place.constraint.is_some_and(|(_, member)| UNIONS.has(member.keyword));
    match (error.kind(), place.constraint) {
        (Kind::Required { property }, _) => format!("lacks the required property {property}"),
        (Kind::BacktrackLimitExceeded { .. }, _) => "takes too long to match against its pattern".to_owned(),
        (Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected }, _) => {
            format!("may not have the keys {}", json!(unexpected))
        }
        (Kind::FalseSchema, _) if !is_union => "is not allowed".to_owned(),
        (Kind::PropertyNames { error }, _) if matches!(error.kind(), Kind::FalseSchema) => {
            format!("has a key that is not allowed: {}", error.instance())
        }
        (Kind::PropertyNames { error }, _) => format!("has a key that is not allowed: {error}"),
        (_, Some((parent, member))) => {
            let constraint = describe::constraint(parent, member);
            format!("is {}, which breaks this constraint: {}", shown(), shorten(&constraint, 700))
        }
        (_, None) => format!("is invalid: {}", error.masked_with(shown())),
    }
}
