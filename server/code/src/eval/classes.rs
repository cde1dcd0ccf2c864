//! Classes: what they inherit from, and their members.

use super::*;
use crate::program::{BlockId, Class, FunctionKind, Key, Language};

/// Ends the search of bases that lead in a circle.
pub(super) const MOST_ANCESTORS: usize = 64;

impl<'a> ClassValue<'a> {
    pub fn written(&self) -> &'a Class {
        &self.frame.module[self.id]
    }

    /// The same statement made both.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.frame.module, other.frame.module) && self.id == other.id
    }
}

impl<'a> Evaluator<'a> {
    /// As written, with their type arguments.
    pub fn bases(&self, class: &'a ClassValue<'a>) -> impl Iterator<Item = Value<'a>> {
        let listed = class.written().arguments.iter().filter(|entry| matches!(entry.key, Key::Position));
        listed.map(|entry| self.value(class.frame, entry.value))
    }

    /// The class and all that it inherits from, each after all that inherit from it.
    pub fn ancestors(&self, class: &'a ClassValue<'a>) -> Vec<Value<'a>> {
        let (mut found, mut pending) = (Vec::<Value<'a>>::new(), vec![Value::Class(class)]);
        for _ in 0..MOST_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            if let Value::Class(next) = next.unindexed() {
                found.retain(|other| !matches!(other.unindexed(), Value::Class(other) if other.is(next)));
                let first = pending.len();
                pending.extend(self.bases(next));
                pending[first..].reverse();
            }
            found.push(next);
        }
        found
    }

    /// Those of its ancestors that are the project's.
    pub fn classes_of(
        &self,
        class: &'a ClassValue<'a>,
    ) -> impl DoubleEndedIterator<Item = &'a ClassValue<'a>> + use<'a> {
        self.ancestors(class)
            .into_iter()
            .filter_map(|it| if let Value::Class(class) = it.unindexed() { Some(class) } else { None })
    }

    /// The first of its ancestors that is a library's, and more than a marker.
    pub fn library_base(&self, class: &'a ClassValue<'a>) -> Option<Value<'a>> {
        let is_marker = |base: Value<'a>| matches!(base.name(), Some("ABC" | "Generic" | "object" | "Protocol"));
        self.ancestors(class).into_iter().find(|&base| !matches!(base.unindexed(), Value::Class(_)) && !is_marker(base))
    }

    pub(super) fn is_typed_dict(&self, class: &'a ClassValue<'a>) -> bool {
        self.library_base(class).and_then(Value::imported_name) == Some("TypedDict")
    }

    pub(super) fn first_base(&self, frame: &'a Frame<'a>, block: BlockId, place: Place<'a>) -> Value<'a> {
        let base = frame.module.class_around(block).and_then(|class| frame.module[class].arguments.first());
        base.map_or_else(|| self.computed(place), |base| self.value(frame, base.value))
    }

    /// What the class's body or an ancestor's gives the name.
    pub fn class_member(&self, class: &'a ClassValue<'a>, name: &str, place: Place<'a>) -> Option<Value<'a>> {
        self.classes_of(class).find_map(|owner| {
            let module = owner.frame.module;
            let variable =
                module.variable_in(owner.written().body, name).filter(|&it| !module[it].changes.is_empty())?;
            Some(self.final_value(owner.frame, variable, place))
        })
    }

    pub(super) fn class_attribute(
        &self,
        this: Value<'a>,
        class: &'a ClassValue<'a>,
        name: &'a str,
        place: Place<'a>,
    ) -> Value<'a> {
        if name == "__name__" {
            return Value::Text(&class.written().name);
        }
        if let Some(member) = self.enum_members(class).and_then(|members| members.get(name)) {
            return self.force(member.value);
        }
        match self.class_member(class, name, place) {
            Some(member) => self.bound(member, this, place),
            None => self.term(this, Step::Attribute(name), place),
        }
    }

    /// `super().name`
    pub(super) fn inherited(&self, this: Value<'a>, base: Value<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        match base.unindexed() {
            Value::Class(class) => self.class_attribute(this, class, name, place),
            _ => self.attribute(self.term(base, Step::Call(self.collection(&[], place)), place), name, place),
        }
    }

    pub(super) fn bound(&self, member: Value<'a>, this: Value<'a>, place: Place<'a>) -> Value<'a> {
        let Value::Function(closure) = member else { return member };
        let kind = closure.frame.module[closure.function].kind;
        let this = match (kind, this) {
            (FunctionKind::ClassMethod, Value::Instance(instance)) => Value::Class(instance.class),
            _ => this,
        };
        let method = self.keep(Closure { this: Some(this), ..*closure });
        match kind {
            FunctionKind::Getter => self.result(self.frame_for(method, self.collection(&[], place)), place),
            _ => Value::Function(method),
        }
    }

    /// The values of a Python enum, by name.
    pub fn enum_members(&self, class: &'a ClassValue<'a>) -> Option<&'a Collection<'a>> {
        if let Some(&known) = self.enums.borrow().get(&std::ptr::from_ref(class)) {
            return known;
        }
        let members = self.read_enum(class);
        if !self.is_spent() {
            self.enums.borrow_mut().insert(class, members);
        }
        members
    }

    fn read_enum(&self, class: &'a ClassValue<'a>) -> Option<&'a Collection<'a>> {
        let (written, frame) = (class.written(), class.frame);
        let ancestors = (frame.module.language == Language::Python && !written.arguments.is_empty())
            .then(|| self.ancestors(class))?;
        let kind = ancestors
            .iter()
            .filter_map(|base| base.imported_name())
            .find(|name| matches!(*name, "Enum" | "StrEnum" | "IntEnum"))?;
        let has_own_values = self.classes_of(class).any(|it| {
            ["_generate_next_value_", "__new__"]
                .iter()
                .any(|hook| it.frame.module.variable_in(it.written().body, hook).is_some())
        });
        let (mut members, mut last) = (Vec::new(), 0_i64);
        for (field, value) in written.fields.iter().filter_map(|field| Some((field, field.value?))) {
            if field.name.starts_with('_')
                && (field.name.ends_with('_') && field.name.len() > 2 || field.name.starts_with("__"))
            {
                continue;
            }
            let value = self.value(frame, value);
            let value = match value.as_call().is_some_and(|call| call.callee.is("enum", "auto")) {
                _ if has_own_values => self.computed(frame.at(field.span)),
                true if kind == "StrEnum" => Value::Text(self.keep_text(&field.name.to_lowercase())),
                true => Value::Number(self.keep_text(&last.saturating_add(1).to_string())),
                false => value,
            };
            last = if let Value::Number(digits) = value { digits.parse().unwrap_or(last) } else { last };
            members.push(Item::named(&field.name, value, frame.at(field.span)));
        }
        Some(self.collection(&members, frame.at(written.name_span)))
    }
}
