//! The properties that an object has only under a condition, a dependency or an omitted union.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::limits::MOST_VARIANTS;
use crate::schema::{Schema, build, shape};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node};

/// Each name with the distinct declarations of it. With none, it may hold any value.
pub fn conditional_properties<'n>(schema: &'n Schema<'_>, part: &'n Node) -> IndexMap<&'n str, Vec<&'n Member>> {
    let mut found: IndexMap<&str, Vec<&Member>> = IndexMap::new();
    let mut tested = FxHashSet::default();
    let mut seen = FxHashSet::default();
    // The flag marks the inside of an `if`, whose declarations pick a case and restrict nothing.
    let mut pending = vec![(part, false)];
    while let Some((node, is_test)) = pending.pop() {
        if !seen.insert((node.id(), is_test)) {
            continue;
        }
        let mut nested = Vec::new();
        for member in node.members() {
            match member.keyword {
                Properties if !node.is(part) => {
                    for property in member.value.members().iter().filter(|property| !property.value.is_false()) {
                        let variants = found.entry(&property.key).or_default();
                        if is_test || variants.len() >= MOST_VARIANTS {
                            tested.insert(&*property.key);
                        } else if !build::is_unconstrained(&property.value)
                            && !variants.iter().any(|known| known.value == property.value)
                        {
                            variants.push(property);
                        }
                    }
                }
                If | Then | Else => nested.push((&member.value, is_test || member.keyword == If)),
                AllOf | AnyOf | OneOf => nested.extend(member.value.elements().iter().map(|branch| (branch, is_test))),
                Ref => nested.extend(schema.target_of(node).map(|target| (target, is_test))),
                Dependencies | DependentRequired | DependentSchemas => {
                    for entry in member.value.members() {
                        for name in
                            std::iter::once(&*entry.key).chain(entry.value.elements().iter().filter_map(Node::as_str))
                        {
                            found.entry(name).or_default();
                        }
                        nested.push((&entry.value, is_test));
                    }
                }
                _ => {}
            }
        }
        if !node.is(part) {
            for name in shape::required_names(node) {
                found.entry(name).or_default();
            }
        }
        pending.extend(nested.into_iter().rev());
    }
    for name in tested {
        found[name].clear();
    }
    found
}
