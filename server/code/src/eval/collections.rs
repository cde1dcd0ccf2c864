//! Lists, dicts and arguments: building them, and reading from them.

use lean_string::LeanStr;

use super::*;
use crate::limits::LONGEST_JOINED;
use crate::program::{Entry, Key, Language};

impl<'a> Evaluator<'a> {
    pub fn collection(&self, items: &[Item<'a>], place: Place<'a>) -> &'a Collection<'a> {
        self.keep(Collection { items: self.arena.values.alloc_slice_copy(items), place })
    }

    /// The values stay pending, apart from those that are spread.
    pub fn collect(&self, frame: &'a Frame<'a>, entries: &'a [Entry], place: Place<'a>) -> &'a Collection<'a> {
        let mut joiner = Joiner::default();
        for entry in entries {
            let item = |key| Item { key, place: frame.at(entry.span), value: Lazy::Pending(frame, entry.value) };
            match &entry.key {
                Key::Position => joiner.add(item(ItemKey::Position)),
                Key::Name(name) => joiner.add(item(ItemKey::Name(name))),
                Key::Computed(key) => match self.value(frame, *key) {
                    Value::Text(name) | Value::Number(name) => joiner.add(item(ItemKey::Name(name))),
                    other => joiner.add(Item::spread(self.derived(other, frame.at(entry.span)), frame.at(entry.span))),
                },
                Key::SpreadList => self.spread(item(ItemKey::Spread), false, &mut joiner),
                Key::SpreadObject => self.spread(item(ItemKey::Spread), true, &mut joiner),
            }
        }
        self.collection(&joiner.finish(), place)
    }

    /// The items with what they spread filled in, and each name once.
    pub fn joined(
        &self,
        items: impl IntoIterator<Item = Item<'a>>,
        is_object: bool,
        place: Place<'a>,
    ) -> &'a Collection<'a> {
        let mut joiner = Joiner::default();
        for item in items {
            if item.key == ItemKey::Spread { self.spread(item, is_object, &mut joiner) } else { joiner.add(item) }
        }
        self.collection(&joiner.finish(), place)
    }

    fn spread(&self, item: Item<'a>, is_object: bool, joiner: &mut Joiner<'a>) {
        let value = self.force(item.value);
        if joiner.items.len() > LONGEST_JOINED {
            return joiner.add(Item::spread(self.unknown(item.place, "it is too long"), item.place));
        }
        // As in `...(hasTools && { tools })`: whatever one option holds may be absent.
        let is_certain = !matches!(value, Value::Either(_));
        for option in value.options().filter(|&option| !option.is_nothing() && !matches!(option, Value::Bool(_))) {
            let inner = match option {
                Value::Object(object) if is_object => Some(object.items),
                _ if is_object => None,
                _ => self.elements(option, item.place).map(|list| list.items),
            };
            let unknown = [Item::spread(option, item.place)];
            for &inner in inner.unwrap_or(&unknown) {
                if is_certain || inner.key == ItemKey::Spread {
                    joiner.add(inner);
                    continue;
                }
                let before =
                    inner.name().and_then(|name| joiner.get(name)).map_or(Value::Absent, |it| self.force(it.value));
                joiner.add(Item {
                    value: Lazy::Done(self.either([before, self.force(inner.value)], value.cause())),
                    ..inner
                });
            }
        }
    }

    /// What a loop over the value goes through.
    pub fn elements(&self, value: Value<'a>, place: Place<'a>) -> Option<&'a Collection<'a>> {
        match value {
            Value::List(list) => Some(list),
            Value::Object(object) if place.module.language == Language::Python => Some(self.keys(object)),
            Value::Class(class) => self.enum_members(class).map(|members| self.values(members)),
            _ => None,
        }
    }

    pub fn keys(&self, object: &'a Collection<'a>) -> &'a Collection<'a> {
        self.list_of_members(object, |name, _| Value::Text(name))
    }

    pub fn values(&self, object: &'a Collection<'a>) -> &'a Collection<'a> {
        self.list_of_members(object, |_, item| self.force(item.value))
    }

    pub(super) fn pairs(&self, object: &'a Collection<'a>) -> &'a Collection<'a> {
        self.list_of_members(object, |name, item| {
            let pair = [Item::element(Value::Text(name), item.place), Item { key: ItemKey::Position, ..item }];
            Value::List(self.collection(&pair, item.place))
        })
    }

    fn list_of_members(
        &self,
        object: &'a Collection<'a>,
        make: impl Fn(&'a str, Item<'a>) -> Value<'a>,
    ) -> &'a Collection<'a> {
        let element = |&item: &Item<'a>| match (item.name(), item.value) {
            (Some(name), Lazy::Done(value @ Value::Either(_)))
                if value.options().any(|it| matches!(it, Value::Absent)) =>
            {
                Item::element(self.either([Value::Absent, make(name, item)], value.cause()), item.place)
            }
            (Some(name), _) => Item::element(make(name, item), item.place),
            (None, value) => Item::spread(self.derived(self.force(value), item.place), item.place),
        };
        self.collection(&object.items.iter().map(element).collect::<Vec<_>>(), object.place)
    }

    /// A member, or an argument that is given by name.
    pub fn field(&self, collection: &'a Collection<'a>, name: &str) -> Value<'a> {
        collection.get(name).map_or_else(|| self.hidden_in(collection.items), |item| self.force(item.value))
    }

    pub fn positional(&self, collection: &'a Collection<'a>, index: usize) -> Value<'a> {
        let item = collection.items.iter().take_while(|item| item.key == ItemKey::Position).nth(index);
        item.map_or_else(|| self.hidden_in(collection.items), |item| self.force(item.value))
    }

    /// A Python argument that may be given either way.
    pub fn argument(&self, arguments: &'a Collection<'a>, index: usize, name: &str) -> Value<'a> {
        if arguments.get(name).is_some() { self.field(arguments, name) } else { self.positional(arguments, index) }
    }

    /// What the spreads among the items may hold. With none, that is nothing.
    fn hidden_in(&self, items: &[Item<'a>]) -> Value<'a> {
        let hidden = items.iter().filter(|item| item.key == ItemKey::Spread).filter_map(|item| {
            let cause = self.derived(self.force(item.value), item.place).cause()?;
            Some(Value::Unknown(self.keep(Unknown { is_conjecture: true, ..*cause })))
        });
        self.either(hidden, None)
    }

    pub fn attribute(&self, value: Value<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        self.for_each_option(value, |option| match self.typed(option) {
            Value::Module(module) => self.export(module, name, place),
            Value::Namespace(folder) => self.submodule(folder, name).unwrap_or_else(|| self.missing(place)),
            // Either way of importing a package gives the same thing.
            Value::Package(_) if name == "default" => option,
            Value::Object(object) if place.module.language == Language::JavaScript => self.field(object, name),
            Value::Class(class) => self.class_attribute(option, class, name, place),
            Value::Instance(instance) => self.instance_attribute(instance, name, place),
            // That of a member of an enum.
            Value::Text(_) | Value::Number(_) if name == "value" => option,
            other => self.term(other, Step::Attribute(name), place),
        })
    }

    pub fn index(&self, value: Value<'a>, key: Lazy<'a>, place: Place<'a>) -> Value<'a> {
        self.for_each_option(value, |option| match option {
            Value::Object(all) | Value::List(all) => self.for_each_option(self.force(key), |key| match (option, key) {
                (Value::Object(_), Value::Text(name) | Value::Number(name)) => self.field(all, name),
                (_, Value::Number(digits)) if let Ok(index) = digits.parse() => self.positional(all, index),
                (_, key) if all.items.is_empty() => self.derived(key, place),
                // It is one of them.
                _ => self.either(all.items.iter().map(|item| self.one_of(item)), key.cause()),
            }),
            _ if place.module.language == Language::JavaScript
                && let Value::Text(name) = self.force(key) =>
            {
                self.attribute(option, name, place)
            }
            _ => self.term(option, Step::Index(key), place),
        })
    }

    fn one_of(&self, item: &Item<'a>) -> Value<'a> {
        let value = self.force(item.value);
        if item.key == ItemKey::Spread { self.derived(value, item.place) } else { value }
    }

    pub(super) fn element_of(&self, list: Value<'a>, place: Place<'a>) -> Value<'a> {
        self.for_each_option(list, |option| match self.elements(option, place) {
            Some(list) if !list.items.is_empty() => self.either(list.items.iter().map(|item| self.one_of(item)), None),
            _ => self.derived(option, place),
        })
    }

    pub(super) fn rest(&self, value: Value<'a>, taken: &[LeanStr], place: Place<'a>) -> Value<'a> {
        self.for_each_option(value, |option| {
            let all = self.joined([Item::spread(option, place)], true, place);
            let is_left = |item: &&Item<'a>| item.name().is_none_or(|name| taken.iter().all(|other| other != name));
            Value::Object(self.collection(
                &all.items.iter().filter(is_left).copied().collect::<Vec<_>>(),
                option.place().unwrap_or(place),
            ))
        })
    }

    /// What `function` returns for each element. Where that is absent, the element is left out.
    pub(super) fn map(&self, list: Value<'a>, function: Value<'a>, place: Place<'a>) -> Value<'a> {
        self.for_each_option(list, |option| {
            let Some(list) = self.elements(option, place) else { return self.derived(option, place) };
            self.last_step
                .set(MOST_STEPS.min(self.last_step.get() + list.items.len() * crate::limits::STEPS_PER_ELEMENT));
            let mapped = list.items.iter().filter_map(|&item| {
                let element = self.one_of(&item);
                if item.key == ItemKey::Spread {
                    return Some(Item::spread(element, item.place));
                }
                let apply = |one| self.call(function, self.collection(&[Item::element(one, item.place)], place), place);
                let results = element.options().map(|one| if matches!(one, Value::Absent) { one } else { apply(one) });
                let result = self.either(results, element.cause());
                (!matches!(result, Value::Absent)).then(|| Item::element(result, item.place))
            });
            Value::List(self.collection(&mapped.collect::<Vec<_>>(), place))
        })
    }

    pub(super) fn object_of_pairs(&self, pairs: Value<'a>, place: Place<'a>) -> Value<'a> {
        let Value::List(pairs) = pairs else { return self.derived(pairs, place) };
        let member = |item: &Item<'a>| match self.force(item.value) {
            Value::List(pair) if let Value::Text(name) = self.positional(pair, 0) => {
                Item::named(name, self.positional(pair, 1), item.place)
            }
            other => Item::spread(self.derived(other, item.place), item.place),
        };
        Value::Object(self.joined(pairs.items.iter().map(member), true, place))
    }
}

/// A later member replaces an earlier one of its name where that stands, as in both languages.
#[derive(Default)]
struct Joiner<'a> {
    items: Vec<Item<'a>>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Joiner<'a> {
    fn get(&self, name: &str) -> Option<&Item<'a>> {
        self.positions.get(name).map(|&position| &self.items[position])
    }

    fn add(&mut self, item: Item<'a>) {
        let end = self.items.len();
        match item.name().map_or(end, |name| *self.positions.entry(name).or_insert(end)) {
            position if position < end => self.items[position] = item,
            _ => self.items.push(item),
        }
    }

    fn finish(mut self) -> Vec<Item<'a>> {
        self.items.retain(|item| !matches!(item, Item { key: ItemKey::Name(_), value: Lazy::Done(Value::Absent), .. }));
        self.items
    }
}
