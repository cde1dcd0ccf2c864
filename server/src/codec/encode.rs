//! From a value to the answer that stands for it.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::Codec;
use super::decode::{self, MOST_RETRIES};
use super::form::{ArrayForm, Form, FormId, ObjectForm, OpenUnions, Pairs, ROOT};
use super::problem::Faults;
use crate::rewrite::{NullMeaning, REST_KEY, WRAPPER_KEY};
use crate::schema::Types;
use crate::syntax::{Member, Node, Span, Value};

type Encoded = Result<Json, Faults>;

pub(super) fn encode(codec: &Codec, value: &Node) -> Encoded {
    let failed = |reason| Faults::one(Span::GENERATED, reason);
    let (source, provider) =
        (codec.source_checks.whole().map_err(failed)?, codec.provider_checks.whole().map_err(failed)?);
    let json = value.to_json();
    if !source.is_valid(&json) {
        return Err(codec.source_checks.faults(source, &json, &codec.residuals));
    }
    let answer = Encoder { codec, retries: MOST_RETRIES, open: OpenUnions::default(), is_in_default: false }
        .value(ROOT, value)?;
    if !provider.is_valid(&answer) {
        let mut faults = codec.provider_checks.faults(provider, &answer, &[]);
        faults.0.iter_mut().for_each(|fault| fault.predicate += ", so the provider schema cannot carry it");
        return Err(faults);
    }
    keeps_data(value, &decode::decode(codec, &Node::from(&answer))?)?;
    Ok(answer)
}

/// Equal, but for null members, which may be absent, and absent ones, which may take a default.
fn keeps_data(value: &Node, decoded: &Json) -> Result<(), Faults> {
    let lost = || Err(uncarried("its answer would decode to another value"));
    match (&value.value, decoded) {
        (Value::Object(members), Json::Object(object)) => members.iter().try_for_each(|member| {
            keeps_data(&member.value, object.get(&*member.key).unwrap_or(&Json::Null))
                .map_err(|faults| faults.under(&member.key))
        }),
        (Value::Array(items), Json::Array(others)) if items.len() > others.len() => {
            Err(uncarried("a null at the end of a tuple stands for an absent item").under_index(others.len()))
        }
        (Value::Array(items), Json::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).enumerate().try_for_each(|(index, (item, other))| {
                keeps_data(item, other).map_err(|faults| faults.under_index(index))
            })
        }
        _ if !value.is_container() && *value == Node::from(decoded) => Ok(()),
        _ => lost(),
    }
}

fn uncarried(reason: &str) -> Faults {
    Faults::one(Span::GENERATED, format!("cannot be carried by the provider schema, because {reason}"))
}

struct Encoder<'c> {
    codec: &'c Codec,
    retries: usize,
    open: OpenUnions,
    is_in_default: bool,
}

impl Encoder<'_> {
    fn value(&mut self, id: FormId, value: &Node) -> Encoded {
        let (form, origin) = self.codec.forms.resolve(id);
        self.resolved(form, value).map_err(|faults| faults.or_at(origin))
    }

    fn resolved(&mut self, form: &Form, value: &Node) -> Encoded {
        if !form.branches.is_empty() {
            let candidates = self.open.enter(&self.codec.forms, form, value, |branch| branch.value_types);
            let outcome = self.union(form, candidates, value);
            self.open.leave();
            return outcome;
        }
        let is_plain_null = value.is_null() && form.answer_types.is_some_and(|types| types.contains(Types::NULL));
        match (&value.value, &form.object, &form.array) {
            (_, Some(ObjectForm::Wrapper(inner)), _) => {
                Ok(Json::from_iter([(WRAPPER_KEY, self.value(*inner, value)?)]))
            }
            _ if form.is_text && !is_plain_null => Ok(value.to_string().into()),
            (Value::Object(members), _, Some(ArrayForm::Pairs(pairs))) => self.pairs(pairs, members.iter()),
            (Value::Object(members), Some(ObjectForm::Object { properties, rest }), _) => {
                let given: FxHashMap<_, _> = members.iter().map(|member| (&member.key, &member.value)).collect();
                let mut answer = Map::new();
                // In the schema's order, as the model writes them.
                for (name, property) in properties {
                    let encoded = match (given.get(name), &property.null) {
                        (Some(value), Some(_)) if value.is_null() => Json::Null,
                        (Some(value), _) => self.value(property.form, value).map_err(|faults| faults.under(name))?,
                        (None, Some(NullMeaning::Null { default })) => self.default(property.form, default),
                        (None, Some(_)) => Json::Null,
                        (None, None) => {
                            return Err(uncarried(&format!("it lacks the property {}", Node::from(&**name))));
                        }
                    };
                    answer.insert(name.as_str().to_owned(), encoded);
                }
                let mut undeclared = members.iter().filter(|member| !properties.contains_key(&member.key));
                if let Some((name, pairs)) = rest {
                    answer.insert(name.as_str().to_owned(), self.pairs(pairs, undeclared)?);
                } else if let Some(member) = undeclared.next() {
                    return Err(
                        uncarried("its key is not declared, and strict mode closes every object").under(&member.key)
                    );
                }
                Ok(Json::Object(answer))
            }
            (Value::Array(items), Some(ObjectForm::Tuple { positions, rest, .. }), _) => {
                self.tuple(positions, *rest, items)
            }
            (Value::Array(items), _, Some(ArrayForm::List(item))) => self.items(*item, items, 0),
            _ if form.value_types.is_some_and(|types| types.contains(Types::of_value(value))) => Ok(value.to_json()),
            _ => Err(wrong_type(form)),
        }
    }

    /// A default is written as it stands, with null for what it lacks. Giving those their own defaults
    /// would make it another value, and would never end in a recursive schema.
    fn default(&mut self, property: FormId, default: &Node) -> Json {
        if std::mem::replace(&mut self.is_in_default, true) {
            return Json::Null;
        }
        let encoded = self.value(property, default).unwrap_or(Json::Null);
        self.is_in_default = false;
        encoded
    }

    fn union(&mut self, union: &Form, candidates: Vec<FormId>, value: &Node) -> Encoded {
        if let [only] = candidates[..] {
            return self.value(only, value);
        }
        let (codec, json) = (self.codec, value.to_json());
        let mut first_faults = None;
        for id in candidates
            .into_iter()
            .filter(|&id| codec.branch_validator(union, id).is_none_or(|branch| branch.is_valid(&json)))
        {
            match self.value(id, value) {
                Ok(answer) if codec.fits_branch(id, &answer) => return Ok(answer),
                Ok(_) => {}
                Err(faults) => first_faults = first_faults.or(Some(faults)),
            }
            // Only a failure inside a branch that itself holds unions can multiply.
            self.retries = self.retries.saturating_sub(usize::from(value.children().any(Node::is_container)));
            if self.retries == 0 {
                break;
            }
        }
        Err(first_faults.unwrap_or_else(|| uncarried("it fits no branch of the union")))
    }

    fn items(&mut self, item: FormId, items: &[Node], first_index: usize) -> Encoded {
        let encode = |(index, value)| self.value(item, value).map_err(|faults| faults.under_index(first_index + index));
        items.iter().enumerate().map(encode).collect()
    }

    fn pairs<'m>(&mut self, form: &Pairs, members: impl Iterator<Item = &'m Member>) -> Encoded {
        let encode = |member: &Member| {
            let pair = Node::object([Member::named("0", &*member.key), Member::named("1", member.value.clone())]);
            self.value(form.pair, &pair).map_err(|faults| faults.under_pair(&member.key))
        };
        members.map(encode).collect()
    }

    fn tuple(&mut self, positions: &[FormId], rest: Option<FormId>, items: &[Node]) -> Encoded {
        let mut answer = json!({});
        for (index, &position) in positions.iter().enumerate() {
            let encoded = items.get(index).map_or(Ok(Json::Null), |item| self.value(position, item));
            answer[index.to_string()] = encoded.map_err(|faults| faults.under_index(index))?;
        }
        match (rest, items.get(positions.len()..).unwrap_or_default()) {
            (Some(rest), further) => answer[REST_KEY] = self.items(rest, further, positions.len())?,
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
