//! Undoes the reshapes of a usual answer while it is read, with no tree in between.
//!
//! It knows only the answer that a provider writes: each key once, in the schema's order. A union that the type does
//! not settle goes to [`super::decode`], and anything else makes it give up, so that this can say what is wrong.

use jiter::{Jiter, Peek};

use super::Codec;
use super::decode::Rigour;
use super::form::{ArrayForm, Form, FormId, List, ObjectForm, Pairs, Property, ROOT};
use crate::limits::MAX_BYTES;
use crate::rewrite::NullMeaning;
use crate::rewrite::wire::{PAIR_KEY, PAIR_VALUE, REST_KEY, WRAPPER_KEY};
use crate::schema::Types;
use crate::stack;

/// Of the forms that are open at once. It also ends a union that lists itself.
const DEEPEST: usize = 64;
const STACK_BYTES: usize = DEEPEST * if cfg!(debug_assertions) { 4096 } else { 1024 };

pub(super) struct Streamed {
    pub value: String,
    /// No less than the value's.
    pub depth: usize,
}

/// With `Rigour::Valid`, it also gives up wherever the validity of the whole value would not be enough.
pub(super) fn decode(codec: &Codec, answer: &str, rigour: Rigour) -> Option<Streamed> {
    (answer.len() <= MAX_BYTES).then_some(())?;
    let (input, output) = (Jiter::new(answer.as_bytes()), String::with_capacity(answer.len()));
    let mut stream = Stream { codec, rigour, answer, input, output, keys: Vec::new(), depth: 0, deepest: 0 };
    stack::with_room(STACK_BYTES, || stream.next_value(ROOT))?;
    stream.input.finish().ok()?;
    Some(Streamed { value: stream.output, depth: stream.deepest })
}

struct Stream<'a> {
    codec: &'a Codec,
    rigour: Rigour,
    answer: &'a str,
    input: Jiter<'a>,
    output: String,
    /// Those of the maps that are open, as they are written.
    keys: Vec<&'a str>,
    depth: usize,
    deepest: usize,
}

impl<'a> Stream<'a> {
    fn next_value(&mut self, id: FormId) -> Option<()> {
        let start = self.input.peek().ok()?;
        self.value(id, start)
    }

    fn value(&mut self, id: FormId, start: Peek) -> Option<()> {
        let (forms, kind) = (&self.codec.forms, kind_of(start));
        let is_plain = !forms[id].reshapes && (self.rigour == Rigour::Shaped || !forms[id].has_residuals);
        let is_scalar = !matches!(start, Peek::Array | Peek::Object);
        if is_scalar && (is_plain || !forms[id].reshapes && forms.resolve(id).0.branches.is_empty()) {
            let scalar = self.skip(start)?;
            self.output.push_str(scalar);
            return Some(());
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        (self.depth <= DEEPEST).then_some(())?;
        let form = forms.resolve(id).0;
        let admits = |form: &Form| form.answer_types.is_some_and(|types| types.intersects(kind));
        let mut branches = form.branches.iter().copied().filter(|&branch| admits(&forms[branch]));
        match ((branches.next(), branches.next()), start, &form.object, &form.array) {
            ((Some(only), None), ..) if !self.may_have_rival(form, only) => self.value(only, start),
            _ if !form.branches.is_empty() || form.is_text => self.by_tree(id, start),
            (_, Peek::Object, Some(object), _) => self.object(object, form.is_loosened),
            (_, Peek::Array, None, Some(ArrayForm::List(list))) => {
                self.output.push('[');
                self.items(list)?;
                self.close(']')
            }
            (_, Peek::Array, None, Some(ArrayForm::Pairs(pairs)))
                if forms.resolve(pairs.pair).0.branches.is_empty() =>
            {
                self.output.push('{');
                self.pairs(pairs, |_| false)?;
                self.close('}')
            }
            _ => self.by_tree(id, start),
        }?;
        self.depth -= 1;
        Some(())
    }

    /// An answer is held to the residual checks of its own branch, even where another would take its value.
    fn may_have_rival(&self, union: &Form, branch: FormId) -> bool {
        let forms = &self.codec.forms;
        let holds_more_than_null = |id: FormId| forms[id].answer_types != Some(Types::NULL);
        self.rigour == Rigour::Valid
            && forms[branch].has_residuals
            && union.branches.iter().any(|&other| other != branch && holds_more_than_null(other))
    }

    fn by_tree(&mut self, id: FormId, start: Peek) -> Option<()> {
        (self.rigour == Rigour::Shaped).then_some(())?;
        let part = self.skip(start)?;
        self.output.push_str(&self.codec.decode_part(id, part, Rigour::Shaped).ok()?);
        Some(())
    }

    /// Returns the value as it is written.
    fn skip(&mut self, start: Peek) -> Option<&'a str> {
        let from = self.input.current_index();
        self.input.known_skip(start).ok()?;
        self.answer.get(from..self.input.current_index())
    }

    /// Each item is written with a comma after it, and the last comma makes way for the bracket.
    fn close(&mut self, bracket: char) -> Option<()> {
        if self.output.ends_with(',') {
            self.output.pop();
        }
        self.output.push(bracket);
        Some(())
    }

    fn only_member(&mut self, key: &str, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        (self.input.known_object().ok()? == Some(key)).then_some(())?;
        read(self)?;
        self.input.next_key().ok()?.is_none().then_some(())
    }

    fn object(&mut self, form: &'a ObjectForm, is_loosened: bool) -> Option<()> {
        let (properties, rest) = match form {
            ObjectForm::Wrapper(inner) => return self.only_member(WRAPPER_KEY, |it| it.next_value(*inner)),
            ObjectForm::Case(key, inner) => return self.only_member(key, |it| it.next_value(*inner)),
            ObjectForm::NullMarker(key) => {
                self.output.push_str("null");
                return self.only_member(key, |it| it.input.next_bool().ok()?.then_some(()));
            }
            ObjectForm::Tuple { positions, required, rest } => return self.tuple(positions, *required, *rest),
            ObjectForm::Object { properties, rest, .. } => (properties, rest),
        };
        self.output.push('{');
        let (mut next, mut key) = (0, self.input.known_object().ok()?);
        while let Some(written) = key {
            let is_next = properties.get_index(next).is_some_and(|(name, _)| name == written);
            match (if is_next { Some(next) } else { properties.get_index_of(written) }, rest) {
                (Some(index), _) if index >= next => {
                    let (name, property) = properties.get_index(index)?;
                    next = index + 1;
                    self.property(name, property, is_loosened)?;
                }
                (None, Some((name, pairs))) if name == written && next <= properties.len() => {
                    next = properties.len() + 1;
                    (self.input.peek().ok()? == Peek::Array).then_some(())?;
                    self.pairs(pairs, |key| key.contains('\\') || properties.contains_key(key))?;
                }
                _ => return None,
            }
            key = self.input.next_key().ok()?;
        }
        self.close('}')
    }

    fn property(&mut self, name: &str, property: &Property, is_loosened: bool) -> Option<()> {
        let start = self.input.peek().ok()?;
        let null = property.null.as_ref().filter(|_| start == Peek::Null);
        match null {
            // The object's own conditions may need such a null.
            Some(NullMeaning::AbsentOrNull | NullMeaning::AbsentBesideMarker) if is_loosened => return None,
            Some(NullMeaning::Absent | NullMeaning::AbsentOrNull | NullMeaning::AbsentBesideMarker) => {
                return self.input.known_null().ok();
            }
            Some(NullMeaning::Tag { .. }) => return None,
            Some(NullMeaning::Null { .. }) | None => {}
        }
        if name.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
            self.output.extend(["\"", name, "\":"]);
        } else {
            self.output.extend([&*json_escape_simd::escape(name), ":"]);
        }
        match null {
            Some(_) => self.input.known_null().ok().map(|()| self.output.push_str("null")),
            None => self.value(property.form, start),
        }?;
        self.output.push(',');
        Some(())
    }

    /// Returns how many there were.
    fn items(&mut self, list: &List) -> Option<usize> {
        let (mut count, mut next) = (0, self.input.known_array().ok()?);
        while let Some(start) = next {
            self.value(list.form_at(count), start)?;
            self.output.push(',');
            (count, next) = (count + 1, self.input.array_step().ok()?);
        }
        Some(count)
    }

    /// `may_be_declared` is given a key as it is written, without its quotes.
    fn pairs(&mut self, form: &Pairs, may_be_declared: impl Fn(&str) -> bool) -> Option<()> {
        let Some(ObjectForm::Object { properties, .. }) = &self.codec.forms.resolve(form.pair).0.object else {
            return None;
        };
        let value = properties.get(PAIR_VALUE).filter(|property| property.null.is_none())?.form;
        let (first_key, mut next) = (self.keys.len(), self.input.known_array().ok()?);
        while let Some(start) = next {
            (start == Peek::Object && self.input.known_object().ok()? == Some(PAIR_KEY)).then_some(())?;
            (self.input.peek().ok()? == Peek::String).then_some(())?;
            let key = self.skip(Peek::String)?;
            // Only these escapes give a key a second spelling, which would hide that it is repeated.
            let is_ambiguous = key.as_bytes().windows(2).any(|pair| matches!(pair, b"\\u" | b"\\/"));
            (!is_ambiguous && !may_be_declared(&key[1..key.len() - 1])).then_some(())?;
            self.keys.push(key);
            self.output.extend([key, ":"]);
            (self.input.next_key().ok()? == Some(PAIR_VALUE)).then_some(())?;
            self.next_value(value)?;
            self.output.push(',');
            self.input.next_key().ok()?.is_none().then_some(())?;
            next = self.input.array_step().ok()?;
        }
        let keys = &mut self.keys[first_key..];
        keys.sort_unstable();
        let are_distinct = keys.windows(2).all(|pair| pair[0] != pair[1]);
        self.keys.truncate(first_key);
        are_distinct.then_some(())
    }

    fn tuple(&mut self, positions: &[FormId], required: usize, rest: Option<FormId>) -> Option<()> {
        self.output.push('[');
        let (mut before_trailing_nulls, mut key) = (self.output.len(), self.input.known_object().ok()?);
        for (index, &position) in positions.iter().enumerate() {
            (key? == itoa::Buffer::new().format(index)).then_some(())?;
            let start = self.input.peek().ok()?;
            self.value(position, start)?;
            self.output.push(',');
            if index < required || start != Peek::Null {
                before_trailing_nulls = self.output.len();
            }
            key = self.input.next_key().ok()?;
        }
        if let Some(key) = key {
            (key == REST_KEY).then_some(())?;
            (self.input.peek().ok()? == Peek::Array).then_some(())?;
            if self.items(&List::of(rest?))? > 0 {
                before_trailing_nulls = self.output.len();
            }
            self.input.next_key().ok()?.is_none().then_some(())?;
        }
        self.output.truncate(before_trailing_nulls);
        self.close(']')
    }
}

fn kind_of(start: Peek) -> Types {
    match start {
        Peek::Null => Types::NULL,
        Peek::True | Peek::False => Types::BOOLEAN,
        Peek::String => Types::STRING,
        Peek::Array => Types::ARRAY,
        Peek::Object => Types::OBJECT,
        _ => Types::NUMBER,
    }
}
