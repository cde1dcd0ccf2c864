//! Tries a merge, in order to say what its fix would do.

use crate::limits::MOST_FORECAST_MERGES;
use crate::rewrite::merge_options;
use crate::rules::Rewrite;
use crate::rules::prelude::*;
use crate::schema::merge::{Failure, Options};
use crate::schema::{Schema, walk};

/// What a merge does, together with the merges that it leaves to the children.
pub(super) struct Forecast {
    effect: Effect,
    drops_never: bool,
    /// The most that dropping a subschema can cost.
    dropping: Effect,
    tried: usize,
}

impl Forecast {
    /// `None` if a reference in one of the subschemas leads nowhere.
    pub(super) fn of(site: &Site<'_>, nodes: impl IntoIterator<Item = Node>, options: Options) -> Option<Self> {
        let mut forecast =
            Self { effect: Effect::Exact, drops_never: false, dropping: site.cost_of_dropping(), tried: 0 };
        // A pending merge was part of its parent's forecast.
        if site.goal == Goal::Choose && !build::is_pending_merge(site.node) {
            nodes.into_iter().try_for_each(|node| forecast.add(site.schema, &node, options))?;
        }
        Some(forecast)
    }

    fn add(&mut self, schema: &Schema<'_>, node: &Node, options: Options) -> Option<()> {
        let merged = match schema.merge(node, options) {
            Ok(merged) => merged,
            Err(Failure::UnresolvedReference) => return None,
            Err(Failure::OverBudget) => {
                self.effect = Effect::Loosens;
                return Some(());
            }
        };
        if !merged.omitted.is_empty() {
            self.effect = Effect::Loosens;
        }
        self.drops_never |= schema.possible_types(&merged.node).is_empty();
        let mut pending = Vec::new();
        walk::each_child(&merged.node, |slot, child| {
            let only_forbids_keys = matches!(slot.keyword, AdditionalProperties | PatternProperties);
            self.drops_never |= build::is_never(child) && !only_forbids_keys;
            pending.extend(build::is_pending_merge(child).then_some(child));
        });
        for child in pending {
            self.tried += 1;
            if self.tried > MOST_FORECAST_MERGES {
                break;
            }
            self.add(schema, child, Options { keeps_reference: true, ..options })?;
        }
        Some(())
    }

    pub(super) fn fix(&self, title: &'static str, rewrite: Rewrite) -> Fix {
        let fix = match self.drops_never {
            true => {
                Fix::new(self.effect, format!("{title}, and drop what no value can satisfy"), rewrite).unsafe_if(true)
            }
            false => Fix::new(self.effect, title, rewrite),
        };
        fix.may_cost_if(self.dropping, self.drops_never).may_cost_if(Effect::Loosens, self.tried > MOST_FORECAST_MERGES)
    }
}

pub fn merge_fix(site: &Site<'_>, title: &'static str) -> Option<Fix> {
    let forecast = Forecast::of(site, [site.node.clone()], merge_options(site.standard, site.place))?;
    Some(forecast.fix(title, |rewriter, node, _| rewriter.merge(node)))
}
