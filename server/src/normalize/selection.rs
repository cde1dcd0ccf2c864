//! Which findings to fix.

use rustc_hash::FxHashSet;

use crate::rules::{self, Finding, Fix, Rule};
use crate::syntax::Span;

/// A finding, by its rule and its place.
type Key = (&'static str, Span);

pub enum Selection {
    /// Every safe fix, but for the findings that the user has silenced.
    Safe { except: FxHashSet<Key> },
    /// Every fix, but for the findings that the user has silenced.
    All { except: FxHashSet<Key> },
    /// Every fix, with a plan that the codec can follow.
    Conversion,
    /// The fixes of these findings, and whatever it takes to finish the nodes that they generate.
    Only(FxHashSet<Key>),
    /// Like `Only`, with the merges that those fixes need.
    WithMerges {
        chosen: FxHashSet<Key>,
        /// The subschemas whose parts are merged, until one description of their value is left.
        joined: FxHashSet<Span>,
        /// Definitions that copy each other. Merging one alone would only multiply the rest, so all the
        /// safe merges in them are made.
        inside: Vec<Span>,
    },
    /// The suggestion of one finding.
    Suggestion(Key),
}

impl Selection {
    pub fn keys<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> FxHashSet<Key> {
        findings.into_iter().map(|finding| (finding.rule.code, finding.at)).collect()
    }

    pub fn is_thorough(&self) -> bool {
        matches!(self, Self::All { .. } | Self::Conversion)
    }

    pub(super) fn joins(&self, subschema: Span) -> bool {
        matches!(self, Self::WithMerges { joined, .. } if joined.contains(&subschema))
    }

    /// Whether an exact fix of this finding is wanted.
    pub(super) fn wants_exact(&self, rule: &Rule, at: Span) -> bool {
        match self {
            Self::Safe { except } | Self::All { except } => except.is_empty() || !except.contains(&(rule.code, at)),
            Self::Only(chosen) | Self::WithMerges { chosen, .. } => chosen.contains(&(rule.code, at)),
            Self::Conversion => true,
            Self::Suggestion(_) => false,
        }
    }

    pub(super) fn wants_unsafe(&self, rule: &Rule, at: Span) -> bool {
        !matches!(self, Self::Safe { .. }) && self.wants_exact(rule, at)
    }

    pub fn fix_for<'f>(&self, finding: &'f Finding) -> Option<&'f Fix> {
        let is_wanted = |fix: &&Fix| match self {
            Self::Safe { .. } if !fix.is_safe() => false,
            Self::Only(_) | Self::WithMerges { .. } if finding.at.is_generated() => true,
            Self::WithMerges { inside, .. }
                if fix.is_safe()
                    && rules::merges(finding.rule)
                    && inside.iter().any(|part| part.contains(finding.at)) =>
            {
                true
            }
            _ => self.wants_exact(finding.rule, finding.at),
        };
        match self {
            Self::Suggestion(key) => finding.suggestion.as_ref().filter(|_| *key == (finding.rule.code, finding.at)),
            _ => finding.fix.as_ref().filter(is_wanted),
        }
    }
}
