//! Choosing a fix that closes or reshapes one of several descriptions of a value first merges them. So its forecast
//! has to cover what those merges cost.

use super::composition::forecast::cost_of_joining;
use super::{Effect, Finding, Goal, Kind, Site};
use crate::provider::Standard;
use crate::schema::Schema;
use crate::schema::judges::Joined;
use crate::syntax::Keyword::{AnyOf, PatternProperties, Type};
use crate::syntax::Node;

#[derive(Default)]
pub(super) struct Joins {
    /// The indices of the findings whose fix may bring merges along.
    exposed: Vec<usize>,
    /// The subschemas that have something to merge.
    hosts: Vec<Node>,
    objects_with_patterns: Vec<Node>,
}

impl Joins {
    /// The site's own findings start at `first`.
    pub fn note(&mut self, site: &Site<'_>, findings: &[Finding], first: usize) {
        if site.goal != Goal::Choose {
            return;
        }
        let is_typed_union = site.keywords.has(Type) && site.keywords.has(AnyOf);
        if (site.place.shared || is_typed_union) && site.schema.has_several_parts(site.node) {
            self.hosts.push(site.node.clone());
        }
        if site.place.shared {
            self.exposed.extend((first..findings.len()).filter(|&index| findings[index].may_need_merges()));

            self.objects_with_patterns.extend(site.keywords.has(PatternProperties).then(|| site.node.clone()));
        }
    }

    pub fn forecast(&self, schema: &Schema<'_>, standard: Standard, findings: &mut [Finding]) {
        let can_cost_more = |&index: &usize| findings[index].fix.as_ref().is_some_and(|it| it.effect < Effect::Loosens);
        if !self.exposed.iter().any(can_cost_more) {
            return;
        }
        let [mut exact, mut reshaping, mut loosening] = Default::default();
        self.objects_with_patterns.iter().for_each(|object| Joined::add_patterns_unmatched(&mut loosening, object));
        let mut checking_presence = Joined::default();
        for host in &self.hosts {
            let (effect, checks_presence) = cost_of_joining(schema, standard, host);
            if checks_presence && effect < Effect::Loosens {
                checking_presence.add_merge(schema, host);
            }
            let joined: &mut Joined<'_> = match effect {
                Effect::Exact | Effect::Narrows => &mut exact,
                Effect::Reshapes => &mut reshaping,
                Effect::Loosens => &mut loosening,
            };
            joined.add_merge(schema, host);
        }
        let meets_presence_check = checking_presence.into_test(schema);
        for (effect, joined) in [(Effect::Exact, exact), (Effect::Reshapes, reshaping), (Effect::Loosens, loosening)] {
            if joined.is_empty() {
                continue;
            }
            let is_joined = joined.into_test(schema);
            for &index in &self.exposed {
                if let Finding { site, kind, fix: Some(fix), .. } = &mut findings[index]
                    && is_joined(*site)
                {
                    fix.may_cost(effect.max(cost_once_merged(kind, meets_presence_check(*site))));
                }
            }
        }
    }
}

/// The fix is then applied to the merged subschema, which has keywords that the finding's own has not.
fn cost_once_merged(kind: &Kind, meets_presence_check: bool) -> Effect {
    match kind {
        // Not all of those can be said of the new shape.
        Kind::Map { .. } | Kind::Tuple => Effect::Loosens,
        // A property that is made nullable takes such a check with it.
        Kind::OptionalProperty { .. } | Kind::OpenObject if meets_presence_check => Effect::Loosens,
        // They may require a key that nothing declares.
        Kind::OpenObject => Effect::Reshapes,
        _ => Effect::Exact,
    }
}
