//! Tries a merge, in order to say what its fix would do.

use super::branches::with_each_branch;
use crate::limits::MOST_FORECAST_MERGES;
use crate::provider::Standard;
use crate::rewrite::{PresenceChecks, merge_options};
use crate::rules::Rewrite;
use crate::rules::prelude::*;
use crate::schema::merge::{Failure, Options};
use crate::schema::place::Place;
use crate::schema::{Schema, walk};

/// What a merge does, together with the merges that it leaves to the children.
pub(super) struct Forecast {
    effect: Effect,
    drops_never: bool,
    /// The most that dropping a subschema can cost.
    dropping: Effect,
    /// What a merge leaves beside a union is moved into its branches too.
    spreads_unions: bool,
    /// A merged object has a check on which properties are there.
    checks_presence: bool,
    tried: usize,
}

impl Forecast {
    /// `None` if a reference in one of the subschemas leads nowhere.
    pub(super) fn of(site: &Site<'_>, nodes: impl IntoIterator<Item = Node>, options: Options) -> Option<Self> {
        let mut forecast = Self {
            effect: Effect::Exact,
            drops_never: false,
            dropping: cost_of_dropping(site.standard),
            spreads_unions: false,
            checks_presence: false,
            tried: 0,
        };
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
        self.checks_presence |= self.spreads_unions && !PresenceChecks::of(schema, &merged.node).is_empty();
        let mut pending = Vec::new();
        if self.spreads_unions && merged.node.keywords().has_any(UNIONS) && schema.has_several_parts(&merged.node) {
            let Some(branches) = with_each_branch(&merged.node) else {
                self.effect = Effect::Loosens;
                return Some(());
            };
            let is_exactly_one = merged.node.has(OneOf) && !schema.has_disjoint_branches(&merged.node);
            self.effect = self.effect.max(if is_exactly_one { Effect::Loosens } else { Effect::Exact });
            pending = branches;
        }
        let is_spread = !pending.is_empty();
        walk::each_child(&merged.node, |slot, child| {
            let only_forbids_keys = matches!(slot.keyword, AdditionalProperties | PatternProperties);
            self.drops_never |= build::is_never(child) && !only_forbids_keys;
            let is_joined_branch = self.spreads_unions && UNIONS.has(slot.keyword) && schema.has_several_parts(child);
            pending.extend((!is_spread && (build::is_pending_merge(child) || is_joined_branch)).then(|| child.clone()));
        });
        for child in pending {
            // Of a join only the cost is wanted, and this one is the highest.
            if self.spreads_unions && self.effect == Effect::Loosens {
                break;
            }
            self.tried += 1;
            if self.tried > MOST_FORECAST_MERGES {
                break;
            }
            self.add(schema, &child, Options { keeps_reference: true, ..options })?;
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

/// The most that it costs to merge at `host` until one description of its value is left, and whether the result
/// checks which properties are there.
pub fn cost_of_joining(schema: &Schema<'_>, standard: Standard, host: &Node) -> (Effect, bool) {
    let dropping = cost_of_dropping(standard);
    let mut forecast = Forecast {
        effect: Effect::Exact,
        drops_never: false,
        dropping,
        spreads_unions: true,
        checks_presence: false,
        tried: 0,
    };
    let is_whole = forecast.add(schema, host, merge_options(standard, &Place::ROOT)).is_some();
    if !is_whole || forecast.tried > MOST_FORECAST_MERGES {
        return (Effect::Loosens, true);
    }
    (forecast.effect.max(if forecast.drops_never { dropping } else { Effect::Exact }), forecast.checks_presence)
}

/// The most that doing without a subschema that no value satisfies can cost. An optional property becomes null,
/// and an array gets `"maxItems": 0`, which may have to be left to the codec.
pub fn cost_of_dropping(standard: Standard) -> Effect {
    if standard.objected_keywords().has(MaxItems) { Effect::Loosens } else { Effect::Reshapes }
}
