//! Several subschemas that describe one value.

pub mod all_of;
pub mod one_of;
pub mod union_siblings;
pub mod union_type_conflict;

use crate::rules::prelude::*;
use crate::schema::merge::{Failure, Merged};

/// The fix for a merge that was tried, with the effect that it turned out to have.
pub(super) fn merge_fix(outcome: Result<Merged, Failure>, title: &'static str) -> Option<Fix> {
    let (effect, has_never) = match outcome {
        Ok(merged) => (if merged.omitted.is_empty() { Effect::Exact } else { Effect::Loosens }, merged.has_never),
        Err(Failure::OverBudget) => (Effect::Loosens, false),
        Err(Failure::UnresolvedReference) => return None,
    };
    let title = if has_never {
        format!("{title}, and drop what no value can satisfy").into()
    } else {
        std::borrow::Cow::from(title)
    };
    Some(Fix::new(effect, title, |rewriter, node, _| rewriter.merge(node)).unsafe_if(has_never))
}
