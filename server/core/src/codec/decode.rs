//! From an answer to a value.

use serde_json::{Map, Value as Json};

use super::branches::{Choices, Side, Visit, cannot_validate, only_member};
use super::form::{ArrayForm, Form, FormId, List, ObjectForm, Pairs, Property};
use super::problem::Faults;
use super::validators::Validator;
use super::{Codec, explain, nulls, prefix};
use crate::rewrite::NullMeaning;
use crate::rewrite::wire::{self, PAIR_KEY, PAIR_VALUE, REST_KEY, WRAPPER_KEY};
use crate::schema::Types;
use crate::syntax::{Node, Value, parse_value};

type Decoded = Result<Json, Faults>;

/// How much is asked of the data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rigour {
    Valid,
    /// Only that it has the provider schema's shape. A model of the host's has the last word.
    Shaped,
    /// Nothing: it is the start of an answer, and what cannot be read yet is left out.
    Prefix,
}

pub(super) fn decode(codec: &Codec, id: FormId, answer: &Node, rigour: Rigour) -> Decoded {
    let mut decoder = Decoder { codec, rigour, keeps_nulls: false, choices: Choices::default() };
    match rigour {
        Rigour::Valid => decoder.validated(id, answer, codec.source_checks.whole().map_err(cannot_validate)?),
        Rigour::Shaped | Rigour::Prefix => decoder.value(id, answer),
    }
}

struct Decoder<'c> {
    codec: &'c Codec,
    rigour: Rigour,
    /// A null that could mean either is kept, not taken for an absent property.
    keeps_nulls: bool,
    choices: Choices,
}

impl Decoder<'_> {
    /// Decodes and validates. Where an absent property makes the value invalid, its null stays.
    fn validated(&mut self, id: FormId, answer: &Node, validator: &Validator) -> Decoded {
        let value = self.value(id, answer)?;
        // The caller that keeps the nulls has validated the branches without them.
        if self.keeps_nulls || validator.is_valid(&value) {
            return Ok(value);
        }
        let faults = self.codec.source_checks.faults(validator, &value, &self.codec.residuals);
        // Reading two equal items differently would repair the data.
        if faults.0.iter().any(|fault| fault.is_repeat) {
            return Err(faults);
        }
        self.with_needed_nulls(id, answer, &value, validator)?.ok_or(faults)
    }

    fn with_needed_nulls(
        &mut self,
        id: FormId,
        answer: &Node,
        without: &Json,
        validator: &Validator,
    ) -> Result<Option<Json>, Faults> {
        self.keeps_nulls = true;
        let with_nulls = self.value(id, answer);
        self.keeps_nulls = false;
        with_nulls.map_or(Ok(None), |with_nulls| nulls::fewest(without, with_nulls, validator))
    }

    fn value(&mut self, id: FormId, answer: &Node) -> Decoded {
        let start = &self.codec.forms[id];
        if !start.reshapes && !start.has_residuals {
            return Ok(answer.to_json());
        }
        let (form, origin) = self.codec.forms.resolve(id);
        let value = self.resolved(form, answer).map_err(|faults| faults.or_at(origin))?;
        // An object's own conditions settle its nulls here, so that a long list of such objects stays cheap.
        if form.is_loosened
            && self.rigour != Rigour::Prefix
            && !self.keeps_nulls
            && has_doubtful_null(form, answer)
            && let Some(validator) = self.codec.source_part(form.origin)?
            && !validator.is_valid(&value)
        {
            return Ok(self.with_needed_nulls(id, answer, &value, validator)?.unwrap_or(value));
        }
        Ok(value)
    }

    fn resolved(&mut self, form: &Form, answer: &Node) -> Decoded {
        if !form.branches.is_empty() {
            return self.union(form, answer);
        }
        match (&answer.value, &form.object, &form.array) {
            // A model that leaves out the wrapper has still answered, if only this branch takes the answer.
            (_, Some(ObjectForm::Case(key, inner)), _) => {
                self.value(*inner, only_member(answer, key).unwrap_or(answer))
            }
            (Value::Object(_), Some(object), _) => self.object(object, answer),
            (Value::Array(items), _, Some(ArrayForm::List(list))) => Ok(Json::Array(self.items(list, items, 0)?)),
            (Value::Array(_), _, Some(ArrayForm::Pairs(pairs))) => {
                let mut object = Map::new();
                self.pairs(pairs, answer, &mut object, |_| false)?;
                Ok(Json::Object(object))
            }
            (Value::String(text), ..) if form.is_text && self.rigour == Rigour::Prefix => {
                let value = prefix::closed(text).and_then(|text| parse_value(&text).ok());
                value.map(|value| value.to_json()).ok_or_else(|| misshapen("JSON text"))
            }
            (Value::String(text), ..) if form.is_text => match parse_value(text) {
                Ok(value) => Ok(value.to_json()),
                Err(error) => Err(Faults::here(format!("must be JSON text, but {}", error.message))),
            },
            _ => unchanged(form, answer),
        }
    }

    fn union(&mut self, union: &Form, answer: &Node) -> Decoded {
        let forms = &self.codec.forms;
        let is_marker = |&branch: &FormId| matches!(forms.resolve(branch).0.object, Some(ObjectForm::NullMarker(_)));
        // An object that has only been opened may still turn out to stand for null.
        let is_opened = self.rigour == Rigour::Prefix && answer.is_object() && answer.members().is_empty();
        if is_opened && union.branches.iter().any(is_marker) {
            return Err(misshapen("finished"));
        }
        if let Some(only) = forms.plain_choice(union, answer, Side::Answer) {
            return self.branch(union, only, answer);
        }
        let candidates = match self.rigour {
            Rigour::Prefix => Vec::from_iter(self.choices.enter_with_prefix(forms, union, answer)),
            _ => self.choices.enter(forms, union, answer, Side::Answer),
        };
        let outcome = match (&candidates[..], self.choices.made.get(&Visit::of(union, answer))) {
            ([], _) => unchanged(union, answer),
            (&[only], _) | (_, Some(&only)) => self.branch(union, only, answer),
            _ => self.choose(union, &candidates, answer).and_then(|(id, outcome)| {
                self.choices.made.insert(Visit::of(union, answer), id);
                outcome
            }),
        };
        self.choices.leave(union, answer);
        outcome
    }

    /// Takes the first branch that the answer fits and that validates. Failing that, the first that it fits,
    /// or else the closest, says what is wrong.
    fn choose(&mut self, union: &Form, candidates: &[FormId], answer: &Node) -> Result<(FormId, Decoded), Faults> {
        let codec = self.codec;
        let own_checks = if union.is_loosened { codec.source_part(union.origin)? } else { None };
        let passes = |outcome: &Decoded| {
            outcome.as_ref().is_ok_and(|value| own_checks.is_none_or(|checks| checks.is_valid(value)))
        };
        let (mut first_fitting, mut unfitting) = (None, Vec::new());
        for &id in candidates {
            if !codec.fits_branch(id, &answer.to_json())? {
                unfitting.push(id);
                continue;
            }
            let outcome = self.branch(union, id, answer);
            if passes(&outcome) {
                return Ok((id, outcome));
            }
            first_fitting.get_or_insert((id, outcome));
        }
        // An answer without its wrapper fits nothing, but it may still stand for a valid value.
        let may_lack_wrapper = |id: FormId| first_fitting.is_none() || codec.forms.without_case(id) != id;
        for &id in unfitting.iter().filter(|&&id| may_lack_wrapper(id)) {
            let outcome = match codec.source_branch(id)? {
                Some(validator) => self.validated(id, answer, validator),
                // A map's pairs are no branches of the source, so only the provider schema can tell them apart.
                None if codec.fits_branch(id, &self.with_wrapper(id, answer))? => self.value(id, answer),
                None => continue,
            };
            if passes(&outcome) {
                return Ok((id, outcome));
            }
        }
        if let Some(first) = first_fitting {
            return Ok(first);
        }
        let closest = self.closest(&unfitting, answer)?;
        Ok((closest, self.value(closest, answer)))
    }

    /// The branch that an answer which fits none was most likely written for.
    fn closest(&self, branches: &[FormId], answer: &Node) -> Result<FormId, Faults> {
        let mut closest = (usize::MAX, branches[0]);
        for &id in branches {
            if let Some(branch) = self.codec.provider_branch(id)? {
                closest = closest.min((explain::distance(branch, &self.with_wrapper(id, answer)), id));
            }
        }
        Ok(closest.1)
    }

    /// The answer, in the wrapper that the branch has and the answer lacks.
    fn with_wrapper(&self, branch: FormId, answer: &Node) -> Json {
        match &self.codec.forms.resolve(branch).0.object {
            Some(ObjectForm::Case(key, inner)) if only_member(answer, key).is_none() => {
                Json::from_iter([(&**key, self.with_wrapper(*inner, answer))])
            }
            _ => answer.to_json(),
        }
    }

    /// A branch's answer without its wrapper, or else the answer as it is.
    fn without_wrapper<'n>(&self, union: FormId, answer: &'n Node) -> &'n Node {
        let forms = &self.codec.forms;
        let content = |&branch: &FormId| match &forms.resolve(branch).0.object {
            Some(ObjectForm::Case(key, _)) => only_member(answer, key),
            _ => None,
        };
        forms.resolve(union).0.branches.iter().find_map(content).unwrap_or(answer)
    }

    /// An answer is held to the residual checks of the branch that it was written for, even where
    /// a laxer branch would take the value.
    fn branch(&mut self, union: &Form, id: FormId, answer: &Node) -> Decoded {
        match self.rigour {
            Rigour::Shaped if self.codec.forms.has_untagged_rival(union, id, answer) => {
                return self.with_own_nulls(id, answer);
            }
            Rigour::Shaped | Rigour::Prefix => return self.value(id, answer),
            Rigour::Valid => {}
        }
        match self.codec.rivalled_branch(union, id, answer, Side::Answer)? {
            Some(validator) => self.validated(id, answer, validator),
            None => self.value(id, answer),
        }
    }

    /// The model chooses its class by the keys that are left: `{"id": 1, "title": null}` is a `Rename`, where
    /// `{"id": 1}` would as well be a `Delete`.
    fn with_own_nulls(&mut self, branch: FormId, answer: &Node) -> Decoded {
        let (forms, mut value) = (&self.codec.forms, self.value(branch, answer)?);
        let answer = match &forms.resolve(branch).0.object {
            Some(ObjectForm::Case(key, _)) => only_member(answer, key).unwrap_or(answer),
            _ => answer,
        };
        if let Some(ObjectForm::Object { properties, .. }) = &forms.resolve(forms.without_case(branch)).0.object
            && let Some(object) = value.as_object_mut()
        {
            let may_stay =
                |key| properties.get(key).is_some_and(|it| matches!(it.null, Some(NullMeaning::AbsentOrNull)));
            let nulls = answer.members().iter().filter(|member| member.value.is_null() && may_stay(&member.key));
            object.extend(nulls.map(|member| (member.key.to_string(), Json::Null)));
        }
        Ok(value)
    }

    fn items(&mut self, list: &List, items: &[Node], first_index: usize) -> Result<Vec<Json>, Faults> {
        let is_prefix = self.rigour == Rigour::Prefix;
        let decode = |(index, answer)| {
            self.value(list.form_at(index), answer).map_err(|faults| faults.under_index(first_index + index))
        };
        items.iter().enumerate().map(decode).take_while(|item| item.is_ok() || !is_prefix).collect()
    }

    fn object(&mut self, form: &ObjectForm, answer: &Node) -> Decoded {
        match form {
            ObjectForm::Wrapper(inner) | ObjectForm::Case(_, inner) => match only_member(answer, WRAPPER_KEY) {
                Some(content) => self.value(*inner, content),
                None => Err(misshapen("an object whose only property is \"value\"")),
            },
            ObjectForm::NullMarker(key) => match only_member(answer, key) {
                Some(flag) if flag.is_true() => Ok(Json::Null),
                // What is no marker is a value, and the source says best what is wrong with it.
                None => Ok(answer.to_json()),
                Some(_) => Err(misshapen(&format!("{{\"{key}\": true}}"))),
            },
            ObjectForm::Tuple { positions, required, rest } => self.tuple(positions, *required, *rest, answer),
            ObjectForm::Object { properties, rest, others } => {
                let mut object = Map::with_capacity(answer.members().len());
                for member in answer.members() {
                    let value = match (properties.get(&member.key), rest) {
                        (Some(Property { null: Some(null), .. }), _) if member.value.is_null() => match null {
                            NullMeaning::Absent => continue,
                            NullMeaning::AbsentOrNull | NullMeaning::AbsentBesideMarker if !self.keeps_nulls => {
                                continue;
                            }
                            NullMeaning::Tag { default } => default.to_json(),
                            _ => Json::Null,
                        },
                        (Some(property), _) => match self.value(property.form, &member.value) {
                            Err(_) if self.rigour == Rigour::Prefix => continue,
                            value => value.map_err(|faults| faults.under(&member.key))?,
                        },
                        (None, Some((name, pairs))) if *name == member.key => {
                            self.pairs(pairs, &member.value, &mut object, |key| {
                                properties.contains_key(key) || key != name && answer.entry(key).is_some()
                            })?;
                            continue;
                        }
                        (None, _) => match others.form_of(&member.key) {
                            Some(form) => {
                                self.value(form, &member.value).map_err(|faults| faults.under(&member.key))?
                            }
                            None => member.value.to_json(),
                        },
                    };
                    object.insert(member.key.as_str().to_owned(), value);
                }
                Ok(Json::Object(object))
            }
        }
    }

    fn pairs(
        &mut self,
        form: &Pairs,
        answer: &Node,
        object: &mut Map<String, Json>,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<(), Faults> {
        let not_pairs = || misshapen("a list of pairs such as {\"0\": \"key\", \"1\": value}");
        if !answer.is_array() {
            return Err(not_pairs());
        }
        for pair in answer.elements() {
            let bare = if pair.members().len() == 1 { self.without_wrapper(form.pair, pair) } else { pair };
            let mut read = || {
                let key = bare.text_field(PAIR_KEY).filter(|_| bare.members().len() == 2).ok_or_else(not_pairs)?;
                let mut decoded = self.value(form.pair, pair).map_err(|faults| faults.under_pair(key))?;
                Ok((key, decoded.get_mut(PAIR_VALUE).ok_or_else(not_pairs)?.take()))
            };
            let (key, value) = match read() {
                Err(_) if self.rigour == Rigour::Prefix => break,
                pair => pair?,
            };
            if is_declared(key) {
                return Err(Faults::here(format!(
                    "has {} among its pairs, but that is a property of its own",
                    Node::from(key)
                ))
                .or_at(form.keyword));
            }
            if object.insert(key.to_owned(), value).is_some() {
                return Err(Faults::here(format!("has the key {} more than once", Node::from(key))).or_at(form.keyword));
            }
        }
        Ok(())
    }

    fn tuple(&mut self, positions: &[FormId], required: usize, rest: Option<FormId>, answer: &Node) -> Decoded {
        let further = rest.and(answer.field(REST_KEY));
        let written: Vec<&Node> =
            (0..positions.len()).map_while(|index| answer.field(&wire::position_key(index))).collect();
        let is_whole = written.len() == positions.len() && further.is_none_or(Node::is_array);
        let has_others = written.len() + usize::from(further.is_some()) != answer.members().len();
        if (!is_whole || has_others) && self.rigour != Rigour::Prefix {
            return Err(misshapen(&format!(
                "an object with the {} numbered keys of a tuple, from \"0\" on",
                positions.len()
            )));
        }
        let further = further.map_or(&[][..], Node::elements);
        let trailing_nulls = if further.is_empty() {
            written.iter().skip(required).rev().take_while(|item| item.is_null()).count()
        } else {
            0
        };
        let mut items = Vec::new();
        for (index, item) in written[..written.len() - trailing_nulls].iter().enumerate() {
            match self.value(positions[index], item) {
                Err(_) if self.rigour == Rigour::Prefix => break,
                item => items.push(item.map_err(|faults| faults.under_index(index))?),
            }
        }
        if let Some(rest) = rest {
            items.extend(self.items(&List::of(rest), further, positions.len())?);
        }
        Ok(Json::Array(items))
    }
}

fn has_doubtful_null(form: &Form, answer: &Node) -> bool {
    let Some(ObjectForm::Object { properties, .. }) = &form.object else { return false };
    answer.members().iter().filter(|member| member.value.is_null()).any(|member| {
        let null = properties.get(&member.key).and_then(|property| property.null.as_ref());
        matches!(null, Some(NullMeaning::AbsentOrNull | NullMeaning::AbsentBesideMarker))
    })
}

/// Passes a value through, unless it is of a type that the source allows only in another shape.
fn unchanged(form: &Form, answer: &Node) -> Decoded {
    let kind = Types::of_value(answer);
    match form.answer_types.zip(form.value_types) {
        Some((answers, values)) if !answers.contains(kind) && values.contains(kind) => {
            Err(misshapen(&format!("of type {}", answers.to_words())))
        }
        _ => Ok(answer.to_json()),
    }
}

fn misshapen(expected: &str) -> Faults {
    Faults::here(format!("does not have the provider schema's shape: it must be {expected}"))
}
