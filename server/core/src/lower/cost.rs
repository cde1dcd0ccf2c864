//! What fixes have cost, read off the steps that their rewrites recorded.

use rustc_hash::FxHashSet;

use crate::limits::{MOST_RULES_NAMED, QUIET_GROWTH_BYTES, QUIET_GROWTH_FACTOR};
use crate::rewrite::{Cause, NullMeaning, Shape, Step};
use crate::rules::{Effect, RuleSet};
use crate::syntax::{Edit, Quoted, counted};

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
    /// The rules that were not chosen, and whose rewrites it took to finish the job.
    pub other_rules: RuleSet,
    /// How many times as large the text becomes, where that would be a surprise.
    pub growth: Option<usize>,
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

    pub(super) fn add_growth(&mut self, before: usize, edits: &[Edit]) {
        let after = edits.iter().fold(before, |length, edit| length + edit.text.len() - edit.span.range().len());
        let is_surprising = after > before * QUIET_GROWTH_FACTOR && after > before + QUIET_GROWTH_BYTES;
        self.growth = after.checked_div(before).filter(|_| is_surprising);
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
        costs.extend(self.growth.map(|factor| format!("makes the file {factor} times as large")));
        let merges = if self.merges_others { ", after merging what else describes the value" } else { "" };
        let others = self.other_fixes();
        if costs.is_empty() {
            format!("{command}{merges}{others}")
        } else {
            format!("{command}{merges}{others} ({})", costs.join(", "))
        }
    }

    fn other_fixes(self) -> String {
        let codes: Vec<String> = self.other_rules.map(|rule| Quoted(rule.code).to_string()).collect();
        match &codes[..] {
            [] => String::new(),
            [only] => format!(", with the fix for {only}"),
            _ if codes.len() > MOST_RULES_NAMED => format!(", with the fixes for {} other rules", codes.len()),
            [earlier @ .., last] => format!(", with the fixes for {} and {last}", earlier.join(", ")),
        }
    }
}
