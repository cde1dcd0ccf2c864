//! Truth, comparisons, and the joining of texts, lists and dicts.

use super::*;
use crate::limits::LONGEST_JOINED;
use crate::program::{Language, Operator};

impl<'a> Evaluator<'a> {
    /// `None` where it is not known.
    pub fn truth(&self, value: Value<'a>) -> Option<bool> {
        match value {
            Value::Absent | Value::Null => Some(false),
            Value::Bool(flag) => Some(flag),
            Value::Number(digits) => Some(digits.parse() != Ok(0.0)),
            Value::Text(text) => Some(!text.is_empty()),
            Value::List(all) | Value::Object(all) if all.place.module.language == Language::Python => {
                let is_there = |item: &Item<'a>| {
                    item.key != ItemKey::Spread && !matches!(item.value, Lazy::Done(Value::Either(_)))
                };
                if all.items.is_empty() { Some(false) } else { all.items.iter().any(is_there).then_some(true) }
            }
            Value::Either(either) => {
                let first = self.truth(either.options[0])?;
                either.options[1..].iter().all(|&option| self.truth(option) == Some(first)).then_some(first)
            }
            Value::Term(_) => builtins::is_surely_a_thing(value).then_some(true),
            Value::Unknown(_) => None,
            _ => Some(true),
        }
    }

    pub(super) fn choose(
        &self,
        test: Value<'a>,
        then: impl FnOnce() -> Value<'a>,
        otherwise: impl FnOnce() -> Value<'a>,
    ) -> Value<'a> {
        match self.truth(test) {
            Some(true) => then(),
            Some(false) => otherwise(),
            None => self.either([then(), otherwise()], test.cause()),
        }
    }

    pub(super) fn binary(&self, operator: Operator, left: Value<'a>, right: Lazy<'a>, place: Place<'a>) -> Value<'a> {
        // `a or b` is each truthy value of `a`, and `b` if `a` can be anything else.
        let first_unless = |gives_way: &dyn Fn(Value<'a>) -> Option<bool>| {
            let kept =
                left.options().filter(|&option| gives_way(option) != Some(true)).map(|option| self.conjecture(option));
            let may_give_way = left.options().any(|option| gives_way(option) != Some(false));
            self.either(kept.chain(may_give_way.then(|| self.force(right))), left.cause())
        };
        let is_unknown =
            |option: Value<'a>| self.truth(option).is_none() && !matches!(option, Value::List(_) | Value::Object(_));
        match operator {
            Operator::Or => first_unless(&|option| self.truth(option).map(|truth| !truth)),
            Operator::And => {
                self.choose(left, || self.force(right), || if is_unknown(left) { Value::Bool(false) } else { left })
            }
            Operator::Coalesce => first_unless(&|option| (!is_unknown(option)).then(|| option.is_nothing())),
            Operator::Default => {
                first_unless(&|option| option.cause().is_none().then_some(matches!(option, Value::Absent)))
            }
            _ => {
                let right = self.force(right);
                let pairs = left
                    .options()
                    .flat_map(|left| right.options().map(move |right| (left, right)))
                    .take(MOST_OPTIONS + 1);
                self.either(
                    pairs.map(|(left, right)| self.combine(operator, left, right, place)),
                    left.cause().or(right.cause()),
                )
            }
        }
    }

    /// What a caller would give, as a value that may not be given at all.
    pub(super) fn conjecture(&self, value: Value<'a>) -> Value<'a> {
        match value.cause() {
            Some(cause) if cause.need.is_some() => {
                let annotation = cause.annotation.filter(|_| matches!(value, Value::Unknown(_)));
                Value::Unknown(self.keep(Unknown { is_conjecture: true, annotation, ..*cause }))
            }
            _ => value,
        }
    }

    fn combine(&self, operator: Operator, left: Value<'a>, right: Value<'a>, place: Place<'a>) -> Value<'a> {
        let spread = |value| Item::spread(value, place);
        let unknown = || self.derived(if left.cause().is_some() { left } else { right }, place);
        match (operator, left, right) {
            (Operator::Equals, ..) => self.equals(left, right).map_or_else(unknown, Value::Bool),
            (Operator::In, _, Value::List(all) | Value::Object(all)) if all.is_whole() => {
                let matches = |item: &Item<'a>| match (item.name(), item.value) {
                    (_, Lazy::Done(Value::Either(_))) => None,
                    (name, element) => self.equals(left, name.map_or_else(|| self.force(element), Value::Text)),
                };
                let answers: Option<Vec<bool>> = all.items.iter().map(matches).collect();
                answers.map_or_else(unknown, |answers| Value::Bool(answers.contains(&true)))
            }
            (Operator::In, Value::Text(part), Value::Text(whole)) => Value::Bool(whole.contains(part)),
            (Operator::Add, Value::Text(_), _) | (Operator::Add, _, Value::Text(_)) => {
                self.template([left, right].into_iter(), place)
            }
            (Operator::Add, Value::List(_), _) | (Operator::Add, _, Value::List(_)) => {
                Value::List(self.joined([left, right].map(spread), false, place))
            }
            (Operator::Pipe, Value::Object(_), _) | (Operator::Pipe, _, Value::Object(_)) => {
                Value::Object(self.joined([left, right].map(spread), true, place))
            }
            (Operator::Pipe, ..) => self.term(left, Step::Pipe(right), place),
            (_, Value::Number(left), Value::Number(right)) => {
                self.arithmetic(operator, left, right).unwrap_or_else(unknown)
            }
            _ => unknown(),
        }
    }

    fn equals(&self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        let is_constant = |value| matches!(value, Value::Bool(_) | Value::Text(_) | Value::Class(_));
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => Some(left.parse::<f64>() == right.parse()),
            _ if is_constant(left) && is_constant(right) => Some(left.identity() == right.identity()),
            (nothing, other) | (other, nothing) if nothing.is_nothing() => {
                self.truth(other).map(|_| other.is_nothing())
            }
            _ if left.is_from(BUILTINS) && right.is_from(BUILTINS) => {
                Some(left.imported_name()? == right.imported_name()?).filter(|&is_same| is_same)
            }
            (Value::Class(_), other) | (other, Value::Class(_))
                if other.is_from(BUILTINS) && other.imported_name().is_some() =>
            {
                Some(false)
            }
            _ => None,
        }
    }

    fn arithmetic(&self, operator: Operator, left: &str, right: &str) -> Option<Value<'a>> {
        // A sign keeps the spelling of a fraction, and other sums are exact only for whole numbers.
        if operator == Operator::Subtract && left == "0" && !right.starts_with('-') {
            return Some(Value::Number(self.keep_text(&format!("-{right}"))));
        }
        let (left, right): (i64, i64) = (left.parse().ok()?, right.parse().ok()?);
        let result = match operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            _ => None,
        };
        Some(Value::Number(self.keep_text(&result?.to_string())))
    }

    /// Where a piece is unknown, the result keeps the text before it, which may tell enough: `"openai:" + name`.
    pub(super) fn template(&self, pieces: impl Iterator<Item = Value<'a>>, place: Place<'a>) -> Value<'a> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Value::Text(piece) | Value::Number(piece) if text.len() + piece.len() <= LONGEST_JOINED => {
                    text.push_str(piece)
                }
                _ if text.is_empty() => return self.derived(piece, place),
                _ => return self.term(self.derived(piece, place), Step::After(self.keep_text(&text)), place),
            }
        }
        Value::Text(self.keep_text(&text))
    }
}
