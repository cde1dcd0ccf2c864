//! Reads the plan back as lists: the changed shapes, the residual checks and the emptied properties.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::rewrite::{Cause, Plan, Shape, Step};
use crate::schema::{Schema, walk};
use crate::syntax::{Document, Node, Span, pointer};

#[derive(Clone)]
pub struct Reshape {
    pub origin: Span,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Residual {
    pub origin: Span,
    pub check: Cow<'static, str>,
    /// The provider schema holds nothing of what stands at `origin`.
    pub is_omitted: bool,
}

/// Each step that is still in the provider schema, in the order of the source.
pub(super) fn steps<'p>(plan: &'p Plan, provider: &Node) -> Vec<&'p Step> {
    let mut steps = Vec::new();
    if !plan.is_empty() {
        walk::each_node(provider, &mut |node| steps.extend(plan.steps(node)));
    }
    // The steps inside the definition of any value are told where it is used.
    steps.retain(|step| !step.origin().is_nowhere());
    steps.sort_by_cached_key(|step| step.origin().start);
    steps
}

pub(super) fn reshapes(steps: &[&Step]) -> Vec<Reshape> {
    let mut seen = FxHashSet::default();
    let reshape = |step: &Step| match step {
        Step::Reshape { origin, shape } if seen.insert((*origin, std::mem::discriminant(shape))) => {
            Some(Reshape { origin: *origin, shape: shape.clone() })
        }
        _ => None,
    };
    steps.iter().copied().filter_map(reshape).collect()
}

/// With the `source`, the definitions that omitted constraints refer to are listed too.
pub(super) fn residuals(steps: &[&Step], source: Option<&Schema<'_>>) -> Vec<Residual> {
    let (mut residuals, mut omitted, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for step in steps {
        if let Step::Residual { origin, check, cause } = step
            && seen.insert((*origin, check))
        {
            residuals.push(Residual {
                origin: *origin,
                check: check.clone(),
                is_omitted: matches!(cause, Cause::Omitted(_)),
            });
            if let Cause::Omitted(held) = cause {
                omitted.push(held);
            }
        }
    }
    let targets = source.map(|source| source.reachable_from(omitted)).unwrap_or_default();
    residuals.extend(targets.iter().map(|target| Residual {
        origin: target.span,
        check: "holds wherever a residual check refers to it".into(),
        is_omitted: false,
    }));
    residuals
}

/// The keys of the optional properties that no value satisfies, but for `"key": false`, which is how an author
/// forbids a key on purpose.
pub(super) fn emptied(steps: &[&Step], document: &Document) -> Vec<Span> {
    let mut keys: Vec<Span> =
        steps.iter().filter(|step| matches!(step, Step::Emptied { .. })).map(|step| step.origin()).collect();
    keys.dedup();
    keys.retain(|&key| {
        !pointer::descend(&document.file_of(key).root, key).last().is_some_and(|it| it.node().is_false())
    });
    keys
}
