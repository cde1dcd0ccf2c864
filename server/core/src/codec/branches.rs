//! Which branch of a union an answer or a value belongs to. Its type, keys and tags nearly always tell,
//! without a look at what is nested in it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::Codec;
use super::form::{Form, FormId, Forms, ObjectForm, Property};
use super::problem::Faults;
use super::validators::{Part, Validator};

use crate::rewrite::wire::{self, REST_KEY};
use crate::schema::Types;
use crate::syntax::{Node, NodeId, Span};

/// Which shape the data is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Answer,
    Value,
}

/// How data differs from a branch, at its own level. The gravest kind comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Mismatch {
    wrong_type: bool,
    wrong_tags: usize,
    wrong_members: usize,
}

impl Mismatch {
    const NONE: Self = Self { wrong_type: false, wrong_tags: 0, wrong_members: 0 };
    const OF_TYPE: Self = Self { wrong_type: true, ..Self::NONE };

    fn add_member(&mut self, member: Self) {
        self.wrong_tags += member.wrong_tags;
        self.wrong_members += usize::from(member.wrong_type);
    }
}

/// A union, and the data that it is asked about.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Visit {
    Container(FormId, NodeId),
    /// Equal scalars take the same branch.
    Scalar(FormId, Node),
}

impl Visit {
    pub fn of(union: &Form, data: &Node) -> Self {
        if data.is_container() { Self::Container(union.id, data.id()) } else { Self::Scalar(union.id, data.clone()) }
    }
}

/// What one translation knows about the unions that it has met.
#[derive(Default)]
pub(super) struct Choices {
    open: FxHashSet<Visit>,
    /// Trying one branch after another translates their children again. Remembering the branch that each
    /// of those came to keeps the work from multiplying with depth.
    pub made: FxHashMap<Visit, FormId>,
}

impl Choices {
    /// The branches that may take the data, or else the closest of its type. A branch that leads back to
    /// a union that is being tried on the same data is none of them. [`Self::leave`] must follow.
    pub fn enter(&mut self, forms: &Forms, union: &Form, data: &Node, side: Side) -> Vec<FormId> {
        let mut branches = self.enter_all(forms, union, data, side);
        if branches.len() > 1 {
            let mismatches = Vec::from_iter(branches.iter().map(|&id| forms.mismatch(id, data, side)));
            let least = mismatches.iter().copied().min();
            let mut mismatches = mismatches.into_iter();
            branches.retain(|_| mismatches.next() == least);
        }
        branches
    }

    /// The same for the start of an answer, where a key that is missing says nothing.
    pub fn enter_with_prefix(&mut self, forms: &Forms, union: &Form, data: &Node) -> Option<FormId> {
        let foreign_keys = |id: FormId| {
            let is_own = |key: &str| match &forms.resolve(id).0.object {
                Some(ObjectForm::Object { properties, rest, .. }) => {
                    properties.contains_key(key) || rest.as_ref().is_some_and(|(name, _)| name == key)
                }
                Some(ObjectForm::Case(own, _) | ObjectForm::NullMarker(own)) => own == key,
                Some(ObjectForm::Tuple { .. }) => key == REST_KEY || key.parse::<usize>().is_ok(),
                Some(ObjectForm::Wrapper(_)) | None => true,
            };
            data.members().iter().filter(|member| !is_own(&member.key)).count()
        };
        let branches = self.enter_all(forms, union, data, Side::Answer).into_iter();
        branches.min_by_key(|&id| (foreign_keys(id), forms.mismatch(id, data, Side::Answer)))
    }

    fn enter_all(&mut self, forms: &Forms, union: &Form, data: &Node, side: Side) -> Vec<FormId> {
        self.open.insert(Visit::of(union, data));
        let loops = |id: FormId| {
            let target = forms.resolve(id).0;
            !target.branches.is_empty() && self.open.contains(&Visit::of(target, data))
        };
        Vec::from_iter(forms.branches_of_type(union, data, side).filter(|&id| !loops(id)))
    }

    pub fn leave(&mut self, union: &Form, data: &Node) {
        self.open.remove(&Visit::of(union, data));
    }
}

impl Form {
    fn admits_type(&self, data: &Node, side: Side) -> bool {
        let types = if side == Side::Answer { self.answer_types } else { self.value_types };
        types.is_some_and(|types| types.contains(Types::of_value(data)))
    }
}

impl Forms {
    fn branches_of_type(&self, union: &Form, data: &Node, side: Side) -> impl Iterator<Item = FormId> {
        union.branches.iter().copied().filter(move |&id| self[id].admits_type(data, side))
    }

    /// The branch, if only one has the data's type and that is no union itself. Most unions only add null.
    pub fn plain_choice(&self, union: &Form, data: &Node, side: Side) -> Option<FormId> {
        let mut branches = self.branches_of_type(union, data, side);
        let is_plain = |&id: &FormId| self.resolve(self.without_case(id)).0.branches.is_empty();
        branches.next().filter(is_plain).filter(|_| branches.next().is_none())
    }

    /// Whether the union has another object that no tag of the answer rules out.
    pub fn has_untagged_rival(&self, union: &Form, branch: FormId, answer: &Node) -> bool {
        let is_rival = |other: FormId| {
            let form = self.resolve(self.without_case(other)).0;
            matches!(form.object, Some(ObjectForm::Object { .. }))
                && self.own_mismatch(form, answer, Side::Answer).wrong_tags == 0
        };
        answer.is_object() && union.branches.iter().any(|&other| other != branch && is_rival(other))
    }

    /// That of the closest alternative, where the form is a union.
    fn mismatch(&self, id: FormId, data: &Node, side: Side) -> Mismatch {
        let (mut least, mut pending, mut seen) = (Mismatch::OF_TYPE, Vec::new(), FxHashSet::default());
        let mut next = Some(id);
        while let Some(id) = next.take().or_else(|| pending.pop()).filter(|_| least != Mismatch::NONE) {
            let form = self.resolve(id).0;
            match &form.object {
                _ if !form.admits_type(data, side) => {}
                _ if !form.branches.is_empty() => pending.extend(form.branches.iter().filter(|&&id| seen.insert(id))),
                Some(ObjectForm::Case(key, _)) if side == Side::Answer && only_member(data, key).is_some() => {
                    least = Mismatch::NONE
                }
                Some(ObjectForm::Case(_, inner)) => next = Some(*inner),
                _ => least = least.min(self.own_mismatch(form, data, side)),
            }
        }
        least
    }

    fn own_mismatch(&self, form: &Form, data: &Node, side: Side) -> Mismatch {
        let mut mismatch = Mismatch::NONE;
        let of_child = |id: FormId, child: &Node| match self[id].admits_type(child, side) {
            false => Mismatch::OF_TYPE,
            true if child.is_container() => Mismatch::NONE,
            true => self.mismatch(id, child, side),
        };
        match &form.object {
            _ if form.is_text => {}
            _ if !data.is_container() => {
                let is_unlisted = form.listed.as_ref().is_some_and(|listed| !listed.elements().contains(data));
                mismatch.wrong_tags = usize::from(is_unlisted);
            }
            Some(ObjectForm::Object { properties, rest, others }) if data.is_object() => {
                let is_needed =
                    |property: &Property| property.is_required && (side == Side::Answer || property.null.is_none());
                let mut lacking = properties.values().filter(|property| is_needed(property)).count();
                lacking += usize::from(side == Side::Answer && rest.is_some());
                for member in data.members() {
                    match (properties.get(&member.key), rest) {
                        (Some(property), _) => {
                            lacking -= usize::from(is_needed(property));
                            if !member.value.is_null() || property.null.is_none() {
                                mismatch.add_member(of_child(property.form, &member.value));
                            }
                        }
                        (None, Some(_)) if side == Side::Value => {}
                        (None, Some((name, _))) if *name == member.key => lacking -= 1,
                        (None, _) => match others.form_of(&member.key) {
                            Some(form) => mismatch.add_member(of_child(form, &member.value)),
                            None => mismatch.wrong_members += 1,
                        },
                    }
                }
                mismatch.wrong_members += lacking;
            }
            Some(ObjectForm::Tuple { positions, required, rest }) if data.is_array() == (side == Side::Value) => {
                for (index, &position) in positions.iter().enumerate() {
                    let item = data.elements().get(index).or_else(|| data.field(&wire::position_key(index)));
                    match item {
                        Some(item) => mismatch.add_member(of_child(position, item)),
                        None => mismatch.wrong_members += usize::from(side == Side::Answer || index < *required),
                    }
                }
                let further = data.children().count().saturating_sub(positions.len());
                mismatch.wrong_members += usize::from(match (side, rest) {
                    (_, None) => further > 0,
                    (Side::Answer, Some(_)) => further != 1 || data.field(REST_KEY).is_none(),
                    (Side::Value, Some(_)) => false,
                });
            }
            Some(ObjectForm::NullMarker(key)) => mismatch.wrong_type = only_member(data, key).is_none(),
            _ => {}
        }
        mismatch
    }
}

/// The value under `key`, if the object has no other.
pub(super) fn only_member<'n>(object: &'n Node, key: &str) -> Option<&'n Node> {
    object.field(key).filter(|_| object.members().len() == 1)
}

impl Codec {
    /// The validator for a branch of a union in the provider schema.
    pub(super) fn provider_branch(&self, id: FormId) -> Result<Option<&Validator>, Faults> {
        self.forms[id]
            .node
            .clone()
            .map_or(Ok(None), |node| self.provider_checks.part(&Part::Node(node)))
            .map_err(cannot_validate)
    }

    pub(super) fn fits_branch(&self, id: FormId, answer: &Json) -> Result<bool, Faults> {
        Ok(self.provider_branch(id)?.is_none_or(|branch| branch.is_valid(answer)))
    }

    /// The validator for the subschema of the source that a form was made of.
    pub(super) fn source_part(&self, origin: Span) -> Result<Option<&Validator>, Faults> {
        self.source_checks.part(&Part::Written(origin)).map_err(cannot_validate)
    }

    pub(super) fn source_branch(&self, id: FormId) -> Result<Option<&Validator>, Faults> {
        self.source_part(self.forms.resolve(self.forms.without_case(id)).1)
    }

    /// The source's validator for a branch with residual checks, if another branch could take a value that
    /// fails them. Otherwise validating the whole value is enough.
    pub(super) fn rivalled_branch(
        &self,
        union: &Form,
        id: FormId,
        data: &Node,
        side: Side,
    ) -> Result<Option<&Validator>, Faults> {
        let types = |id: FormId| {
            let in_source = self.branch_types.get(&self.forms[self.forms.without_case(id)].origin).copied();
            in_source.or(self.forms[id].value_types).unwrap_or(Types::all()) - Types::NULL
        };
        let is_rival = |&other: &FormId| {
            other != id && types(other).intersects(types(id)) && self.forms.mismatch(other, data, side).wrong_tags == 0
        };
        if !self.forms[id].has_residuals || !union.branches.iter().any(is_rival) {
            return Ok(None);
        }
        self.source_branch(id)
    }
}

pub(super) fn cannot_validate(reason: String) -> Faults {
    Faults::here(format!("cannot be validated: {reason}"))
}
