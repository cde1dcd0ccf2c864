//! Choosing a fix that closes or reshapes one of several descriptions of a value first merges them. Which merges
//! that takes is known only then, so a report forecasts it from what the whole schema holds.

use super::{Effect, Finding, Fix, Site, merges};
use crate::schema::vocabulary::UNIONS;
use crate::syntax::Keyword::{PatternProperties, Properties};

#[derive(Default)]
pub(super) struct Joins {
    /// The indices of the findings whose fix may bring merges along.
    exposed: Vec<usize>,
    has_parts_to_merge: bool,
    /// A merge can lay keywords beside a union, and what moving them costs has no forecast.
    has_union: bool,
    /// A declared property is joined with a pattern by sending the map as pairs.
    has_patterns_beside_properties: bool,
}

impl Joins {
    /// The site's own findings start at `first`.
    pub fn note(&mut self, site: &Site<'_>, findings: &[Finding], first: usize) {
        self.has_union |= site.keywords.has_any(UNIONS);
        if site.place.shared {
            self.exposed.extend((first..findings.len()).filter(|&index| findings[index].may_need_merges()));
            self.has_parts_to_merge = self.has_parts_to_merge || site.schema.has_several_parts(site.node);
            self.has_patterns_beside_properties |=
                site.keywords.has(PatternProperties) && site.keywords.has(Properties);
        }
    }

    /// The schema's own findings start at `first`.
    pub fn forecast(&self, findings: &mut [Finding], first: usize) {
        let is_unsafe_merge =
            |finding: &Finding| merges(finding.rule) && !finding.fix.as_ref().is_some_and(Fix::is_safe);
        let merges_may_lose =
            self.has_parts_to_merge && (self.has_union || findings[first..].iter().any(is_unsafe_merge));
        if merges_may_lose || self.has_patterns_beside_properties {
            for &index in &self.exposed {
                if let Some(fix) = &mut findings[index].fix {
                    fix.may_cost(Effect::Loosens);
                }
            }
        }
    }
}
