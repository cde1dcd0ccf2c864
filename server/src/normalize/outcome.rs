//! Reads the plan back as two lists: the changed shapes and the residual checks.

use rustc_hash::FxHashSet;

use crate::rewrite::{Cause, Plan, Shape, Step};
use crate::schema::{Schema, walk};
use crate::syntax::{Node, Span};

#[derive(Clone)]
pub struct Reshape {
    pub origin: Span,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Residual {
    pub origin: Span,
    pub check: String,
    /// The provider schema holds nothing of what stands at `origin`.
    pub is_omitted: bool,
}

/// Each step that is still in the provider schema, once, in the order of the source.
fn steps<'p>(plan: &'p Plan, provider: &Node) -> Vec<&'p Step> {
    let mut steps = Vec::new();
    walk::each_node(provider, &mut |node| steps.extend(plan.steps(node)));
    let origin = |step: &Step| match step {
        Step::Reshape { origin, .. } | Step::Residual { origin, .. } => *origin,
    };
    // The steps inside the definition of any value are told where it is used.
    steps.retain(|step| !origin(step).is_generated());
    steps.sort_by_key(|step| origin(step).start);
    steps
}

pub(super) fn reshapes(plan: &Plan, provider: &Node) -> Vec<Reshape> {
    let mut seen = FxHashSet::default();
    let reshape = |step: &Step| match step {
        Step::Reshape { origin, shape } if seen.insert((*origin, std::mem::discriminant(shape))) => {
            Some(Reshape { origin: *origin, shape: shape.clone() })
        }
        _ => None,
    };
    steps(plan, provider).into_iter().filter_map(reshape).collect()
}

pub(super) fn residuals<'d>(plan: &Plan, provider: &Node, base: impl FnOnce() -> Schema<'d>) -> Vec<Residual> {
    let (mut residuals, mut omitted, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for step in steps(plan, provider) {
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
    omitted.retain(|held| walk::any_node(held, |node| node.has(crate::syntax::Keyword::Ref)));
    if !omitted.is_empty() {
        let check = || "holds wherever a residual check refers to it".to_owned();
        let base = base();
        residuals.extend(base.reachable_from(omitted).iter().map(|target| Residual {
            origin: target.span,
            check: check(),
            is_omitted: false,
        }));
    }
    residuals
}
