//! Which nulls of an answer must stay. One that stands for an absent property stays null where the source
//! allows that, and the value would be invalid without it.

use serde_json::Value as Json;

use super::problem::Faults;
use super::validators::Validator;
use crate::limits::{MOST_NULL_TRIALS, MOST_NULLS_TRIED_ALONE};
use crate::syntax::pointer;

/// The pointer of an object, and a key in it.
type Null = (String, String);

/// A valid value between one `without` any doubtful null and one `with` all of them.
pub(super) fn fewest(without: &Json, mut with: Json, validator: &Validator) -> Result<Option<Json>, Faults> {
    let mut nulls = Vec::new();
    find_added(without, &with, &mut String::new(), &mut nulls);
    if nulls.is_empty() {
        return Ok(None);
    }
    if !validator.is_valid(&with) {
        let with_only = |kept: usize| dropping(&with, nulls[..kept].iter().chain(&nulls[kept + 1..]));
        return Ok((0..nulls.len().min(MOST_NULLS_TRIED_ALONE)).map(with_only).find(|trial| validator.is_valid(trial)));
    }
    // Halving finds a few needed nulls among many in few trials.
    let mut pending = vec![&nulls[..]];
    for _ in 0..MOST_NULL_TRIALS {
        let Some(group) = pending.pop() else { return Ok(Some(with)) };
        let trial = dropping(&with, group);
        if validator.is_valid(&trial) {
            with = trial;
        } else if group.len() > 1 {
            let (first, second) = group.split_at(group.len() / 2);
            pending.extend([second, first]);
        }
    }
    let limit = format!("has too many nulls that a condition may need: the limit of {MOST_NULL_TRIALS} trials ran out");
    Err(Faults::here(limit))
}

fn dropping<'n>(value: &Json, nulls: impl IntoIterator<Item = &'n Null>) -> Json {
    let mut value = value.clone();
    for (parent, key) in nulls {
        if let Some(Json::Object(object)) = value.pointer_mut(parent) {
            object.retain(|other, _| other != key);
        }
    }
    value
}

fn find_added(without: &Json, with: &Json, path: &mut String, found: &mut Vec<Null>) {
    let length = path.len();
    for (key, value) in with.as_object().into_iter().flatten() {
        match without.get(key) {
            Some(other) => {
                pointer::push(path, key);
                find_added(other, value, path, found);
                path.truncate(length);
            }
            None if value.is_null() => found.push((path.clone(), key.clone())),
            None => {}
        }
    }
    for (index, value) in with.as_array().into_iter().flatten().enumerate() {
        pointer::push_index(path, index);
        find_added(&without[index], value, path, found);
        path.truncate(length);
    }
}
