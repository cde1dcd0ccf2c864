//! Which branch of a union an answer or a value belongs to.

use serde_json::Value as Json;

use super::form::{Form, FormId};
use super::validators::{Validator, Validators};
use super::{Codec, explain};
use crate::schema::Types;

impl Codec {
    /// The validator for a branch of a union in the provider schema.
    fn provider_branch(&self, id: FormId) -> Option<&Validator> {
        self.provider_checks.part(self.forms[id].node_id).ok()?
    }

    pub(super) fn fits_branch(&self, id: FormId, answer: &Json) -> bool {
        self.provider_branch(id).is_some_and(|branch| branch.is_valid(answer))
    }

    /// The branch that an answer which fits none was most likely written for.
    pub(super) fn closest_branch(&self, branches: &[FormId], answer: &Json) -> Option<FormId> {
        let distance = |&id: &FormId| self.provider_branch(id).map_or(usize::MAX, |it| explain::distance(it, answer));
        branches.iter().copied().min_by_key(distance)
    }

    /// The source's validator for a branch with residual checks, if another branch could take a value that fails them.
    pub(super) fn branch_validator(&self, union: &Form, id: FormId) -> Option<&Validator> {
        let types = |id: FormId| {
            let in_source = self.branch_types.get(&self.forms[id].origin).copied();
            in_source.or(self.forms[id].value_types).unwrap_or(Types::all()) - Types::NULL
        };
        let is_rival = |&other: &FormId| other != id && types(other).intersects(types(id));
        if !self.forms[id].has_residuals || !union.branches.iter().any(is_rival) {
            return None;
        }
        self.source_checks.part(Validators::key_of_origin(self.forms.resolve(id).1)).ok()?
    }
}
