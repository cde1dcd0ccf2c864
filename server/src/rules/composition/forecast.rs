//! Tries a merge, in order to say what its fix would do.

use crate::rules::Rewrite;
use crate::rules::prelude::*;
use crate::schema::merge::{Failure, Inline};
use crate::schema::{Schema, walk};

/// How many merges are tried in order to learn the effect of one.
const MOST_TRIED: usize = 64;

/// What a merge does, together with the merges that it leaves to the children.
pub(super) struct Forecast {
    effect: Effect,
    drops_never: bool,
    tried: usize,
}

impl Forecast {
    /// `None` if a reference in one of the subschemas leads nowhere.
    pub(super) fn of(site: &Site<'_>, nodes: impl IntoIterator<Item = Node>, inline: Inline) -> Option<Self> {
        let mut forecast = Self { effect: Effect::Exact, drops_never: false, tried: 0 };
        // A generated merge was part of its parent's forecast.
        if site.needs_forecast() && !build::is_generated_merge(site.node) {
            nodes.into_iter().try_for_each(|node| forecast.add(site.schema, &node, inline))?;
        }
        Some(forecast)
    }

    fn add(&mut self, schema: &Schema<'_>, node: &Node, inline: Inline) -> Option<()> {
        let merged = match schema.merge(node, inline) {
            Ok(merged) => merged,
            Err(Failure::UnresolvedReference) => return None,
            Err(Failure::OverBudget) => {
                self.effect = Effect::Loosens;
                return Some(());
            }
        };
        self.effect = self.effect.max(if merged.omitted.is_empty() { Effect::Exact } else { Effect::Loosens });
        self.drops_never |= schema.possible_types(&merged.node).is_empty();
        let mut outcome = Some(());
        walk::each_child(&merged.node, |slot, child| {
            self.drops_never |=
                build::is_never(child) && !matches!(slot.keyword, AdditionalProperties | PatternProperties);
            if build::is_generated_merge(child) {
                self.tried += 1;
                outcome = outcome.and_then(|()| {
                    if self.tried > MOST_TRIED { Some(()) } else { self.add(schema, child, Inline::IfNeeded) }
                });
            }
        });
        outcome
    }

    pub(super) fn fix(&self, title: &'static str, rewrite: Rewrite) -> Fix {
        let title = if self.drops_never {
            format!("{title}, and drop what no value can satisfy").into()
        } else {
            std::borrow::Cow::from(title)
        };
        Fix::new(self.effect, title, rewrite).unsafe_if(self.drops_never || self.tried > MOST_TRIED)
    }
}

pub fn merge_fix(site: &Site<'_>, title: &'static str) -> Option<Fix> {
    let forecast = Forecast::of(site, [site.node.clone()], Inline::at(site.place))?;
    Some(forecast.fix(title, |rewriter, node, _| rewriter.merge(node)))
}
