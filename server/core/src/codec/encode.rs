//! From a value to the answer that stands for it.

use indexmap::IndexMap;
use lean_string::LeanStr;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json, json};

use super::branches::{Choices, Side, Visit, cannot_validate};
use super::decode::Rigour;
use super::form::{ArrayForm, Form, FormId, List, ObjectForm, OtherKeys, Pairs, Property, ROOT};
use super::problem::Faults;
use super::{Codec, decode};
use crate::limits::{MAX_BYTES, MAX_DEPTH};
use crate::rewrite::NullMeaning;
use crate::rewrite::wire::{self, REST_KEY, WRAPPER_KEY};
use crate::schema::Types;
use crate::syntax::{Member, Node, NodeId, Value};

type Encoded = Result<Json, Faults>;

pub(super) fn encode(codec: &Codec, value: &Node, rigour: Rigour) -> Encoded {
    if rigour == Rigour::Valid {
        let (source, json) = (codec.source_checks.whole().map_err(cannot_validate)?, value.to_json());
        if !source.is_valid(&json) {
            return Err(codec.source_checks.faults(source, &json, &codec.residuals));
        }
    }
    let (choices, defaulted) = Default::default();
    let mut encoder = Encoder { codec, choices, defaulted, is_in_default: false };
    let answer = encoder.value(ROOT, value)?;
    refuse_unreadable(&answer)?;
    let provider = codec.provider_checks.whole().map_err(cannot_validate)?;
    if rigour == Rigour::Valid && !provider.is_valid(&answer) {
        return Err(so_uncarried(codec.provider_checks.faults(provider, &answer, &[])));
    }
    encoder.confirm(value, &decode::decode(codec, ROOT, &Node::from(&answer), rigour).map_err(so_uncarried)?)?;
    Ok(answer)
}

/// The value is valid, so these faults are those of the one form that the provider schema has for it.
fn so_uncarried(mut faults: Faults) -> Faults {
    faults.0.iter_mut().for_each(|fault| fault.predicate += ", so the provider schema cannot carry it");
    faults
}

/// Reshapes nest a value deeper and make it longer, and `decode` must still be able to read it.
fn refuse_unreadable(answer: &Json) -> Result<(), Faults> {
    let mut pending = vec![(answer, 1)];
    while let Some((json, depth)) = pending.pop() {
        let children = json.as_array().into_iter().flatten().chain(json.as_object().into_iter().flat_map(Map::values));
        pending.extend(children.filter(|child| child.is_array() || child.is_object()).map(|child| (child, depth + 1)));
        if depth > MAX_DEPTH {
            return Err(uncarried(&format!("its answer would be nested past the limit of {MAX_DEPTH}")));
        }
    }
    if answer.to_string().len() > MAX_BYTES {
        return Err(uncarried(&format!("its answer would be past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(())
}

fn uncarried(reason: &str) -> Faults {
    Faults::here(format!("cannot be carried by the provider schema, because {reason}"))
}

struct Encoder<'c> {
    codec: &'c Codec,
    choices: Choices,
    /// The objects, by id, with each key whose default stands in for its absence or the other way round.
    defaulted: FxHashSet<(NodeId, LeanStr)>,
    is_in_default: bool,
}

impl Encoder<'_> {
    fn value(&mut self, id: FormId, value: &Node) -> Encoded {
        let (form, origin) = self.codec.forms.resolve(id);
        self.resolved(form, value).map_err(|faults| faults.or_at(origin))
    }

    fn resolved(&mut self, form: &Form, value: &Node) -> Encoded {
        if !form.branches.is_empty() {
            return self.union(form, value);
        }
        let is_plain_null = value.is_null() && form.answer_types.is_some_and(|types| types.contains(Types::NULL));
        match (&value.value, &form.object, &form.array) {
            (_, Some(ObjectForm::Wrapper(inner)), _) => {
                Ok(Json::from_iter([(WRAPPER_KEY, self.value(*inner, value)?)]))
            }
            (_, Some(ObjectForm::Case(key, inner)), _) => Ok(Json::from_iter([(&**key, self.value(*inner, value)?)])),
            _ if form.is_text && !is_plain_null => Ok(value.to_string().into()),
            (Value::Object(members), _, Some(ArrayForm::Pairs(pairs))) => self.pairs(pairs, members.iter()),
            (Value::Object(_), Some(ObjectForm::Object { properties, rest, others }), _) => {
                self.object(properties, rest, others, value)
            }
            (Value::Array(items), Some(ObjectForm::Tuple { positions, rest, .. }), _) => {
                self.tuple(positions, *rest, items)
            }
            (Value::Array(items), _, Some(ArrayForm::List(list))) => self.items(list, items, 0),
            _ if form.value_types.is_some_and(|types| types.contains(Types::of_value(value))) => Ok(value.to_json()),
            _ => Err(wrong_type(form)),
        }
    }

    fn object(
        &mut self,
        properties: &IndexMap<LeanStr, Property, FxBuildHasher>,
        rest: &Option<(LeanStr, Pairs)>,
        others: &OtherKeys,
        object: &Node,
    ) -> Encoded {
        let given: FxHashMap<_, _> = object.members().iter().map(|member| (&member.key, &member.value)).collect();
        let undeclared = object.members().iter().filter(|member| !properties.contains_key(&member.key));
        if rest.is_none()
            && let Some(member) = undeclared.clone().find(|member| others.form_of(&member.key).is_none())
        {
            let reason = format!("its key is not declared, and {} closes every object", self.codec.profile.mode);
            return Err(uncarried(&reason).under(&member.key));
        }
        let mut answer = Map::new();
        // In the schema's order, as the model writes them.
        for (name, property) in properties {
            let encoded = match (given.get(name).copied(), &property.null) {
                (Some(value), None) => self.value(property.form, value),
                (Some(value), Some(_)) if !value.is_null() => self.value(property.form, value),
                (None, None) if !property.is_required => continue,
                (None, None) => return Err(uncarried(&format!("it lacks the property {}", Node::from(&**name)))),
                (_, Some(NullMeaning::AbsentOrNull)) => {
                    self.defaulted.insert((object.id(), name.clone()));
                    Ok(Json::Null)
                }
                (None, Some(null)) if let Some(default) = null.default_for_absence() => {
                    self.defaulted.insert((object.id(), name.clone()));
                    self.default(property.form, default)
                }
                (None, Some(_)) | (Some(_), Some(NullMeaning::Null { .. })) => Ok(Json::Null),
                (Some(_), Some(_)) => self.real_null(property.form),
            };
            answer.insert(name.as_str().to_owned(), encoded.map_err(|faults| faults.under(name))?);
        }
        if let Some((name, pairs)) = rest {
            answer.insert(name.as_str().to_owned(), self.pairs(pairs, undeclared)?);
        } else {
            for (member, form) in undeclared.filter_map(|member| Some((member, others.form_of(&member.key)?))) {
                let encoded = self.value(form, &member.value).map_err(|faults| faults.under(&member.key))?;
                answer.insert(member.key.as_str().to_owned(), encoded);
            }
        }
        Ok(Json::Object(answer))
    }

    /// Null, at a property where a plain one stands for absence.
    fn real_null(&self, property: FormId) -> Encoded {
        let forms = &self.codec.forms;
        let spelling = |id: FormId| match forms.resolve(id).0 {
            Form { object: Some(ObjectForm::NullMarker(key)), .. } => Some(json!({ &**key: true })),
            form => form.is_text.then(|| "null".into()),
        };
        let alternatives = forms[property].branches.iter().copied().rev();
        std::iter::once(property)
            .chain(alternatives)
            .find_map(spelling)
            .ok_or_else(|| uncarried("null stands for an absent property here"))
    }

    fn default(&mut self, property: FormId, default: &Node) -> Encoded {
        // Filling one default with others would never end in a recursive schema.
        if default.is_container() && self.is_in_default {
            return Err(uncarried("null would not leave it out, and its default lacks a property with a default"));
        }
        let was_in_default = std::mem::replace(&mut self.is_in_default, true);
        let encoded = self.value(property, default);
        self.is_in_default = was_in_default;
        encoded.map_err(|_| uncarried("null would not leave it out, and its default cannot be written in its place"))
    }

    fn union(&mut self, union: &Form, value: &Node) -> Encoded {
        let forms = &self.codec.forms;
        if let Some(only) = forms.plain_choice(union, value, Side::Value) {
            return self.value(only, value);
        }
        let candidates = self.choices.enter(forms, union, value, Side::Value);
        let outcome = match (&candidates[..], self.choices.made.get(&Visit::of(union, value))) {
            ([], _) => Err(wrong_type(union)),
            (&[only], _) => {
                self.value(only, value).or_else(|faults| self.by_meant_branch(union, only, value)?.ok_or(faults))
            }
            (_, Some(&only)) => self.value(only, value),
            _ => self.choose(union, &candidates, value).and_then(|(id, outcome)| {
                self.choices.made.insert(Visit::of(union, value), id);
                outcome
            }),
        };
        self.choices.leave(union, value);
        outcome
    }

    /// Takes the first branch that allows the value and carries it. Failing that, the first that allows it
    /// says why it cannot.
    fn choose(&mut self, union: &Form, candidates: &[FormId], value: &Node) -> Result<(FormId, Encoded), Faults> {
        let (codec, mut first_failure) = (self.codec, None);
        for &id in candidates {
            let checks = codec.rivalled_branch(union, id, value, Side::Value)?;
            if checks.is_some_and(|checks| !checks.is_valid(&value.to_json())) {
                continue;
            }
            match self.value(id, value) {
                Ok(answer) if codec.fits_branch(id, &answer)? => return Ok((id, Ok(answer))),
                Ok(_) => {}
                Err(faults) => {
                    let was_meant = codec.source_branch(id)?.is_none_or(|checks| checks.is_valid(&value.to_json()));
                    first_failure = first_failure.or(was_meant.then_some((id, Err(faults))));
                }
            }
        }
        Ok(first_failure.unwrap_or_else(|| (candidates[0], Err(uncarried("it fits no branch of the union")))))
    }

    /// The branch that looked closest has failed. If the source does not allow the value there, the first branch that
    /// does allow it says why it cannot be carried.
    fn by_meant_branch(&mut self, union: &Form, closest: FormId, value: &Node) -> Result<Option<Json>, Faults> {
        let (codec, json) = (self.codec, value.to_json());
        let allows = |id: FormId| codec.source_branch(id).is_ok_and(|it| it.is_some_and(|it| it.is_valid(&json)));
        let is_object = |&id: &FormId| codec.forms.resolve(id).0.object.is_some();
        let mut others = union.branches.iter().copied().filter(|&id| id != closest).filter(is_object);
        let meant = others.find(|&id| allows(id)).filter(|_| !allows(closest));
        meant.map(|id| self.value(id, value)).transpose()
    }

    /// The last guard against an answer that stands for another value.
    fn confirm(&self, value: &Node, decoded: &Json) -> Result<(), Faults> {
        let lost = || uncarried("its answer would decode to another value");
        let is_defaulted = |key: &str| self.defaulted.contains(&(value.id(), key.into()));
        match (&value.value, decoded) {
            (Value::Object(members), Json::Object(object)) => {
                let mut kept = 0;
                for member in members.iter() {
                    match object.get(&*member.key) {
                        Some(other) => self.confirm(&member.value, other).map_err(|it| it.under(&member.key))?,
                        None if is_defaulted(&member.key) => continue,
                        None => return Err(lost().under(&member.key)),
                    }
                    kept += 1;
                }
                let is_added = |key: &&String| !is_defaulted(key) && value.entry(key).is_none();
                let added = (object.len() > kept).then(|| object.keys().find(is_added)).flatten();
                added.map_or(Ok(()), |key| Err(lost().under(key)))
            }
            (Value::Array(items), Json::Array(others)) if items.len() > others.len() => {
                Err(uncarried("a null at the end of a tuple stands for an absent item").under_index(others.len()))
            }
            (Value::Array(items), Json::Array(others)) if items.len() == others.len() => {
                items.iter().zip(others).enumerate().try_for_each(|(index, (item, other))| {
                    self.confirm(item, other).map_err(|faults| faults.under_index(index))
                })
            }
            _ if !value.is_container() && *value == Node::from(decoded) => Ok(()),
            _ => Err(lost()),
        }
    }

    fn items(&mut self, list: &List, items: &[Node], first_index: usize) -> Encoded {
        let encode = |(index, value)| {
            self.value(list.form_at(index), value).map_err(|faults| faults.under_index(first_index + index))
        };
        items.iter().enumerate().map(encode).collect()
    }

    fn pairs<'m>(&mut self, form: &Pairs, members: impl Iterator<Item = &'m Member>) -> Encoded {
        let encode = |member: &Member| {
            self.value(form.pair, &wire::pair_of(member)).map_err(|faults| faults.under_pair(&member.key))
        };
        members.map(encode).collect()
    }

    fn tuple(&mut self, positions: &[FormId], rest: Option<FormId>, items: &[Node]) -> Encoded {
        let mut answer = json!({});
        for (index, &position) in positions.iter().enumerate() {
            let encoded = items.get(index).map_or(Ok(Json::Null), |item| self.value(position, item));
            answer[wire::position_key(index)] = encoded.map_err(|faults| faults.under_index(index))?;
        }
        match (rest, items.get(positions.len()..).unwrap_or_default()) {
            (Some(rest), further) => answer[REST_KEY] = self.items(&List::of(rest), further, positions.len())?,
            (None, []) => {}
            (None, _) => return Err(uncarried("it has more items than the tuple has positions")),
        }
        Ok(answer)
    }
}

fn wrong_type(form: &Form) -> Faults {
    uncarried(&format!(
        "only a value of type {} can be sent here",
        form.value_types.unwrap_or(Types::empty()).to_words()
    ))
}
