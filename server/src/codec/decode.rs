//! From an answer to a value.

use serde_json::{Map, Value as Json};

use super::Codec;
use super::form::{ArrayForm, Form, FormId, ObjectForm, OpenUnions, Pairs, ROOT};
use super::problem::Faults;
use super::validators::Validator;
use crate::rewrite::{NullMeaning, REST_KEY, WRAPPER_KEY};
use crate::schema::Types;
use crate::syntax::{Node, Span, Value, parse_value, pointer};

/// How many times one answer may go back to try another branch. Past it, the first try counts.
pub(super) const MOST_RETRIES: usize = 10_000;
/// How many nulls are tried one at a time to learn which of them must stay.
const MOST_NULLS_TRIED: usize = 64;

type Decoded = Result<Json, Faults>;

pub(super) fn decode(codec: &Codec, answer: &Node) -> Decoded {
    let validator = codec.source_checks.whole().map_err(|reason| Faults::one(Span::GENERATED, reason))?;
    Decoder { codec, keeps_nulls: false, retries: MOST_RETRIES, open: OpenUnions::default() }
        .validated(ROOT, answer, validator)
}

struct Decoder<'c> {
    codec: &'c Codec,
    /// A null that could mean either is kept, not taken for an absent property.
    keeps_nulls: bool,
    retries: usize,
    open: OpenUnions,
}

impl Decoder<'_> {
    /// Decodes and validates. Where an absent property makes the value invalid, its null stays.
    fn validated(&mut self, id: FormId, answer: &Node, validator: &Validator) -> Decoded {
        let value = self.value(id, answer)?;
        if validator.is_valid(&value) {
            return Ok(value);
        }
        let faults = self.codec.source_checks.faults(validator, &value, &self.codec.residuals);
        // Reading two equal items differently would repair the data.
        if !self.keeps_nulls && !faults.0.iter().any(|fault| fault.is_repeat) && self.may_retry() {
            self.keeps_nulls = true;
            let with_nulls = self.value(id, answer);
            self.keeps_nulls = false;
            if let Some(valid) = with_nulls.ok().and_then(|with_nulls| fewest_nulls(&value, with_nulls, validator)) {
                return Ok(valid);
            }
        }
        Err(faults)
    }

    fn may_retry(&mut self) -> bool {
        self.retries = self.retries.saturating_sub(1);
        self.retries > 0
    }

    fn value(&mut self, id: FormId, answer: &Node) -> Decoded {
        let start = &self.codec.forms[id];
        if !start.reshapes && !start.has_residuals {
            return Ok(answer.to_json());
        }
        let (form, origin) = self.codec.forms.resolve(id);
        self.resolved(form, answer).map_err(|faults| faults.or_at(origin))
    }

    fn resolved(&mut self, form: &Form, answer: &Node) -> Decoded {
        if !form.branches.is_empty() {
            let candidates = self.open.enter(&self.codec.forms, form, answer, |branch| branch.answer_types);
            let outcome = self.union(form, &candidates, answer);
            self.open.leave();
            return outcome;
        }
        match (&answer.value, &form.object, &form.array) {
            (Value::Object(_), Some(object), _) => self.object(object, answer),
            (Value::Array(items), _, Some(ArrayForm::List(item))) => Ok(Json::Array(self.items(*item, items, 0)?)),
            (Value::Array(_), _, Some(ArrayForm::Pairs(pairs))) => {
                let mut object = Map::new();
                self.pairs(pairs, answer, &mut object, |_| false)?;
                Ok(Json::Object(object))
            }
            (Value::String(text), ..) if form.is_text => match parse_value(text) {
                Ok(value) => Ok(value.to_json()),
                Err(error) => Err(Faults::one(Span::GENERATED, format!("must be JSON text, but {}", error.message))),
            },
            _ => unchanged(form, answer),
        }
    }

    /// Takes the first branch that the answer fits and that validates.
    fn union(&mut self, union: &Form, candidates: &[FormId], answer: &Node) -> Decoded {
        let first = match *candidates {
            [] => return unchanged(union, answer),
            [only] => return self.branch(union, only, answer),
            [first, ..] => first,
        };
        let (codec, json) = (self.codec, answer.to_json());
        let mut fitting = candidates.iter().copied().filter(|&id| codec.fits_branch(id, &json));
        let Some(chosen) = fitting.next() else {
            // The source's own validator says best what is wrong with it.
            return self.value(codec.closest_branch(candidates, &json).unwrap_or(first), answer);
        };
        self.branch(union, chosen, answer).or_else(|faults| {
            fitting.find_map(|other| self.may_retry().then(|| self.branch(union, other, answer).ok())?).ok_or(faults)
        })
    }

    /// An answer is held to the residual checks of the branch that it was written for, even where
    /// a laxer branch would take the value.
    fn branch(&mut self, union: &Form, id: FormId, answer: &Node) -> Decoded {
        match self.codec.branch_validator(union, id) {
            Some(validator) => self.validated(id, answer, validator),
            None => self.value(id, answer),
        }
    }

    fn items(&mut self, item: FormId, items: &[Node], first_index: usize) -> Result<Vec<Json>, Faults> {
        let decode =
            |(index, answer)| self.value(item, answer).map_err(|faults| faults.under_index(first_index + index));
        items.iter().enumerate().map(decode).collect()
    }

    fn object(&mut self, form: &ObjectForm, answer: &Node) -> Decoded {
        match form {
            ObjectForm::Wrapper(inner) => match answer.members() {
                [only] if only.key == WRAPPER_KEY => self.value(*inner, &only.value),
                _ => Err(misshapen("an object whose only property is \"value\"")),
            },
            ObjectForm::Tuple { positions, required, rest } => self.tuple(positions, *required, *rest, answer),
            ObjectForm::Object { properties, rest } => {
                let mut object = Map::with_capacity(answer.members().len());
                for member in answer.members() {
                    let value = match (properties.get(&member.key), rest) {
                        (Some(property), _) if member.value.is_null() && self.means_absent(property.null.as_ref()) => {
                            continue;
                        }
                        (Some(property), _) => {
                            self.value(property.form, &member.value).map_err(|faults| faults.under(&member.key))?
                        }
                        (None, Some((name, pairs))) if *name == member.key => {
                            self.pairs(pairs, &member.value, &mut object, |key| {
                                properties.contains_key(key) || key != name && answer.entry(key).is_some()
                            })?;
                            continue;
                        }
                        (None, _) => member.value.to_json(),
                    };
                    object.insert(member.key.as_str().to_owned(), value);
                }
                Ok(Json::Object(object))
            }
        }
    }

    fn means_absent(&self, null: Option<&NullMeaning>) -> bool {
        matches!(null, Some(NullMeaning::Absent))
            || matches!(null, Some(NullMeaning::AbsentOrNull)) && !self.keeps_nulls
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
            let key = pair.text_field("0").filter(|_| pair.members().len() == 2).ok_or_else(not_pairs)?;
            let mut decoded = self.value(form.pair, pair).map_err(|faults| faults.under_pair(key))?;
            let value = decoded.get_mut("1").ok_or_else(not_pairs)?.take();
            if is_declared(key) {
                return Err(Faults::one(
                    form.keyword,
                    format!("has {} among its pairs, but that is a property of its own", Node::from(key)),
                ));
            }
            if object.insert(key.to_owned(), value).is_some() {
                return Err(Faults::one(form.keyword, format!("has the key {} more than once", Node::from(key))));
            }
        }
        Ok(())
    }

    fn tuple(&mut self, positions: &[FormId], required: usize, rest: Option<FormId>, answer: &Node) -> Decoded {
        let further = rest.and(answer.field(REST_KEY));
        let written: Vec<&Node> = (0..positions.len()).map_while(|index| answer.field(&index.to_string())).collect();
        let is_whole = written.len() == positions.len() && further.is_none_or(Node::is_array);
        if !is_whole || written.len() + usize::from(further.is_some()) != answer.members().len() {
            return Err(misshapen(&format!(
                "an object with the {} numbered keys of a tuple, from \"0\" on",
                positions.len()
            )));
        }
        let further = further.map_or(&[][..], Node::elements);
        let trailing_nulls = if further.is_empty() {
            written[required..].iter().rev().take_while(|item| item.is_null()).count()
        } else {
            0
        };
        let mut items = Vec::new();
        for (index, item) in written[..written.len() - trailing_nulls].iter().enumerate() {
            items.push(self.value(positions[index], item).map_err(|faults| faults.under_index(index))?);
        }
        if let Some(rest) = rest {
            items.extend(self.items(rest, further, positions.len())?);
        }
        Ok(Json::Array(items))
    }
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
    Faults::one(Span::GENERATED, format!("does not have the provider schema's shape: it must be {expected}"))
}

/// A valid value between one with no doubtful null and one with all of them.
fn fewest_nulls(without: &Json, mut with: Json, validator: &Validator) -> Option<Json> {
    let mut nulls = Vec::new();
    find_added_nulls(without, &with, &mut String::new(), &mut nulls);
    let drop_null = |value: &mut Json, (parent, key): &(String, String)| {
        value.pointer_mut(parent).and_then(Json::as_object_mut).map(|object| object.shift_remove(key))
    };
    if validator.is_valid(&with) {
        for null in nulls.iter().take(MOST_NULLS_TRIED) {
            let mut trial = with.clone();
            drop_null(&mut trial, null);
            if validator.is_valid(&trial) {
                with = trial;
            }
        }
        return Some(with);
    }
    let with_only = |kept: &(String, String)| {
        let mut trial = with.clone();
        nulls.iter().filter(|null| *null != kept).for_each(|null| drop(drop_null(&mut trial, null)));
        trial
    };
    nulls.iter().take(MOST_NULLS_TRIED).map(with_only).find(|trial| validator.is_valid(trial))
}

fn find_added_nulls(without: &Json, with: &Json, path: &mut String, found: &mut Vec<(String, String)>) {
    let length = path.len();
    for (key, value) in with.as_object().into_iter().flatten() {
        match without.get(key) {
            Some(other) => {
                pointer::push(path, key);
                find_added_nulls(other, value, path, found);
                path.truncate(length);
            }
            None if value.is_null() => found.push((path.clone(), key.clone())),
            None => {}
        }
    }
    for (index, value) in with.as_array().into_iter().flatten().enumerate() {
        pointer::push_index(path, index);
        find_added_nulls(&without[index], value, path, found);
        path.truncate(length);
    }
}
