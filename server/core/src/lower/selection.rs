//! Which findings to fix.

use rustc_hash::FxHashSet;

use crate::rules::{self, Finding, FindingKey, Fix, Goal, Rule};
use crate::syntax::Span;

pub enum Selection {
    /// Every safe fix, but for the findings that the user has silenced.
    Safe {
        except: FxHashSet<FindingKey>,
    },
    /// Every fix, but for the findings that the user has silenced.
    All {
        except: FxHashSet<FindingKey>,
    },
    /// Every fix, with a plan that the codec can follow.
    Conversion,
    /// The fixes that a person has chosen, and whatever it takes to finish the nodes that they make.
    Only(Chosen),
    /// The suggestion of one finding.
    Suggestion(FindingKey),
    SecondSuggestion(FindingKey),
}

#[derive(Default)]
pub struct Chosen {
    pub(super) findings: FxHashSet<FindingKey>,
    /// The subschemas whose parts are merged first, until one description of their value is left.
    pub(super) joined: FxHashSet<Span>,
    /// Definitions that copy each other. Merging one alone would only multiply the rest, so all the
    /// safe merges in them are made.
    pub(super) copy_cycles: Vec<Span>,
}

impl Selection {
    pub fn only<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Self {
        Self::Only(Chosen { findings: Self::keys(findings), ..Chosen::default() })
    }

    pub fn keys<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> FxHashSet<FindingKey> {
        findings.into_iter().map(Finding::key).collect()
    }

    pub(super) fn goal(&self) -> Goal {
        match self {
            Self::Safe { .. } | Self::Only(_) | Self::Suggestion(_) | Self::SecondSuggestion(_) => Goal::Choose,
            Self::All { .. } => Goal::FixAll,
            Self::Conversion => Goal::Convert,
        }
    }

    pub(super) fn joins(&self, subschema: Span) -> bool {
        matches!(self, Self::Only(chosen) if chosen.joined.contains(&subschema))
    }

    /// Where each chosen finding and join starts, in order. `None` if any subschema may be rewritten.
    pub(super) fn starts(&self) -> Option<Vec<u32>> {
        let mut starts: Vec<u32> = match self {
            Self::Only(chosen) if chosen.copy_cycles.is_empty() => {
                chosen.findings.iter().map(|(_, at)| at).chain(&chosen.joined).map(|span| span.start).collect()
            }
            Self::Suggestion((_, at)) | Self::SecondSuggestion((_, at)) => vec![at.start],
            _ => return None,
        };
        starts.sort_unstable();
        Some(starts)
    }

    /// Whether a person's choice needs a subschema inside `extent` rewritten. A reference is fixed where it stands.
    pub(super) fn rewrites_within(&self, extent: Span) -> bool {
        let is_within = |&(code, at): &FindingKey| extent.contains(at) && !rules::hoists(code);
        match self {
            Self::Only(chosen) => {
                chosen.findings.iter().any(is_within) || chosen.joined.iter().any(|&host| extent.contains(host))
            }
            Self::Suggestion(key) | Self::SecondSuggestion(key) => is_within(key),
            Self::Safe { .. } | Self::All { .. } | Self::Conversion => false,
        }
    }

    /// Whether the fix of this finding is wanted, if it is a safe one.
    pub(super) fn wants_safe(&self, rule: &Rule, at: Span) -> bool {
        match self {
            Self::Safe { except } | Self::All { except } => except.is_empty() || !except.contains(&(rule.code, at)),
            Self::Only(chosen) => chosen.findings.contains(&(rule.code, at)),
            Self::Conversion => true,
            Self::Suggestion(_) | Self::SecondSuggestion(_) => false,
        }
    }

    pub(super) fn wants_unsafe(&self, rule: &Rule, at: Span) -> bool {
        !matches!(self, Self::Safe { .. }) && self.wants_safe(rule, at)
    }

    pub fn fix_for<'f>(&self, finding: &'f Finding) -> Option<&'f Fix> {
        match self {
            Self::Suggestion(key) => return finding.suggestion.as_ref().filter(|_| *key == finding.key()),
            Self::SecondSuggestion(key) => {
                return finding.second_suggestion.as_deref().filter(|_| *key == finding.key());
            }
            _ => {}
        }
        finding.fix.as_ref().filter(|fix| match self {
            Self::Only(chosen) if chosen.brings_along(finding, fix) => true,
            _ if fix.is_safe() => self.wants_safe(finding.rule, finding.at),
            _ => self.wants_unsafe(finding.rule, finding.at),
        })
    }
}

impl Chosen {
    fn brings_along(&self, finding: &Finding, fix: &Fix) -> bool {
        let is_on_new_node = finding.at.is_nowhere();
        let is_in_cycle = self.copy_cycles.iter().any(|part| part.contains(finding.at));
        is_on_new_node || is_in_cycle && fix.is_safe() && rules::merges(finding.rule)
    }
}
