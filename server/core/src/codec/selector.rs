//! Many subschemas in one validator. Compiling each alone would compile all that they refer to again for each.

use std::cell::Cell;

use jsonschema::{ValidationOptions, Validator};
use serde_json::{Value as Json, json};

use super::meter::Condition;
use super::validators;

const IS_BELOW: &str = "x-selected-is-below";

thread_local! {
    static SELECTED: Cell<usize> = const { Cell::new(0) };
}

pub(super) struct Selector(Validator);

impl Selector {
    /// For the subschemas at these pointers into the registered schema. There must be some.
    pub fn compile(options: ValidationOptions<'_>, pointers: &[String]) -> Result<Self, String> {
        let options = options.with_keyword(IS_BELOW, |_, bound, _| {
            let bound = bound.as_u64().unwrap_or_default() as usize;
            Ok(Box::new(Condition(move |_: &Json| SELECTED.get() < bound)))
        });
        options.build(&bisect(0, pointers)).map(Self).map_err(|error| error.to_string())
    }

    /// The validator for one of the pointers, until the next is selected.
    pub fn select(&self, index: usize) -> &Validator {
        SELECTED.set(index);
        &self.0
    }
}

fn bisect(first: usize, pointers: &[String]) -> Json {
    if let [only] = pointers {
        return validators::reference(only);
    }
    let (low, high) = pointers.split_at(pointers.len() / 2);
    let middle = first + low.len();
    let mut choice = json!({ "if": { IS_BELOW: middle } });
    (choice["then"], choice["else"]) = (bisect(first, low), bisect(middle, high));
    choice
}
