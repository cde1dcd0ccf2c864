//! What fixes have cost, read off the steps that their rewrites recorded.

use rustc_hash::FxHashSet;

use crate::rewrite::{Cause, NullMeaning, Shape, Step};
use crate::rules::Effect;
use crate::syntax::counted;

#[derive(Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Answers have null for a property that values leave out.
    pub has_null_for_absence: bool,
    /// Answers differ from values in any other way.
    pub reshapes: bool,
    pub dropped_checks: usize,
    /// The optional properties whose schema is gone, because no value satisfies it.
    pub emptied_properties: usize,
    /// Other descriptions of the value were merged too, so that it keeps its meaning.
    pub merges_others: bool,
}

impl Cost {
    pub(super) fn add(&mut self, steps: &[&Step]) {
        let (mut dropped, mut emptied) = (FxHashSet::default(), FxHashSet::default());
        for step in steps {
            match step {
                Step::Reshape { shape: Shape::Optional { null: NullMeaning::Tag { .. }, .. }, .. } => {}
                Step::Reshape { shape: Shape::Optional { .. }, .. } => self.has_null_for_absence = true,
                Step::Reshape { .. } => self.reshapes = true,
                Step::Residual { cause: Cause::Reshape, .. } | Step::Contradiction { .. } => {}
                Step::Residual { origin, check, .. } => drop(dropped.insert((origin, check))),
                Step::Emptied { origin } => drop(emptied.insert(origin)),
            }
        }
        self.dropped_checks += dropped.len();
        self.emptied_properties += emptied.len();
    }

    /// The mildest forecast that covers it. Steps do not tell `Exact` from `Narrows`.
    pub fn effect(self) -> Effect {
        if self.dropped_checks > 0 {
            Effect::Loosens
        } else if self.reshapes || self.has_null_for_absence {
            Effect::Reshapes
        } else {
            Effect::Exact
        }
    }

    /// A command, with all that it also does and gives up.
    pub fn title(self, command: &str) -> String {
        let mut costs = Vec::new();
        if self.reshapes {
            costs.push(Effect::CHANGES_SHAPE.to_owned());
        } else if self.has_null_for_absence {
            costs.push(Effect::NULL_FOR_ABSENCE.to_owned());
        }
        match self.dropped_checks {
            0 => {}
            1 => costs.push("drops a check".to_owned()),
            count => costs.push(format!("drops {count} checks")),
        }
        if self.emptied_properties > 0 {
            costs.push(format!("empties {} that no value satisfies", counted(self.emptied_properties, "subschema")));
        }
        let merges = if self.merges_others { ", after merging what else describes the value" } else { "" };
        if costs.is_empty() {
            format!("{command}{merges}")
        } else {
            format!("{command}{merges} ({})", costs.join(", "))
        }
    }
}
