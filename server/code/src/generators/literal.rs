//! A dict or an object literal as JSON, with the schemas that libraries generate inside it.

use schema_lsp_core::syntax::Node;

use super::{number, put_all};
use crate::eval::{Collection, ItemKey, Place, Value};
use crate::reader::{Extent, Gap, Reader, Words};
use crate::sdks;

const NO_DATA: &str = "it is made by code that is not followed";

pub fn json<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>) -> Node {
    reader.nested(place, || match constant(value) {
        Some(node) => node,
        None => match reader.settled(value, Gap::Schema) {
            Value::Object(object) => {
                // One that follows its key is shown at the key, and any other where it is written.
                let follows_key = std::ptr::eq(object.place.module, place.module)
                    && (place.span.end..place.span.end + 4).contains(&object.place.span.start);
                let node = members(reader, object);
                if follows_key || !node.span.is_nowhere() {
                    node
                } else {
                    node.at(reader.written(opening(object.place), Words::Json))
                }
            }
            Value::List(list) => elements(reader, list),
            Value::Absent => unread(reader, value, place),
            value => constant(value)
                .or_else(|| sdks::generated(reader, value))
                .unwrap_or_else(|| unread(reader, value, place)),
        },
    })
}

fn constant(value: Value<'_>) -> Option<Node> {
    match value {
        Value::Null => Some(Node::null()),
        Value::Bool(flag) => Some(flag.into()),
        Value::Number(digits) => Some(number(digits)),
        _ => value.text().map(Node::from),
    }
}

/// A value that is known in full, such as a default.
pub fn data<'a>(reader: &Reader<'_, 'a>, value: Value<'a>) -> Option<Node> {
    let (Value::List(all) | Value::Object(all)) = value else { return constant(value) };
    let mut is_known = all.is_whole();
    let mut part = |item: &crate::eval::Item<'a>| {
        let mut known = None;
        reader.nested(item.place, || {
            known.insert(data(reader, reader.force(item.value))).clone().unwrap_or_else(Node::null)
        });
        is_known &= matches!(known, Some(Some(_)));
        known.flatten().unwrap_or_else(Node::null)
    };
    let node = match value {
        Value::List(_) => Node::array(all.items.iter().map(part)),
        _ => Node::object(
            all.items
                .iter()
                .map(|item| schema_lsp_core::syntax::Member::named(item.name().unwrap_or_default(), part(item))),
        ),
    };
    is_known.then_some(node)
}

/// Sets a keyword on which no rule depends. If its value is not known, an empty text stands for it.
pub fn put_detail<'a>(reader: &Reader<'_, 'a>, node: &mut Node, key: &str, value: Value<'a>, place: Place<'a>) {
    let known = data(reader, value);
    if known.is_none() {
        node.push(reader.unread_note(value, place, NO_DATA, Extent::Detail));
    }
    super::put(node, key, known.unwrap_or_else(|| if key == "examples" { Node::array([]) } else { "".into() }));
}

fn unread<'a>(reader: &Reader<'_, 'a>, value: Value<'a>, place: Place<'a>) -> Node {
    Node::object([reader.unread_note(value, place, NO_DATA, Extent::Anything)])
}

fn members<'a>(reader: &Reader<'_, 'a>, object: &'a Collection<'a>) -> Node {
    let mut node = Node::object([]);
    // Under `properties`, these are names like any other, and their values are schemas.
    let is_detail = |name: &str, value: Value<'a>| {
        let is_schema = matches!(value, Value::Object(_))
            || value.as_call().is_some_and(|_| sdks::generated(reader, value).is_some());
        matches!(name, "description" | "title")
            && !is_schema
            && (object.get("type").is_some() || object.get("name").is_some())
    };
    let mut own = Vec::with_capacity(object.items.len());
    for item in object.items {
        match (item.key, reader.force(item.value)) {
            // `JSON.stringify` leaves these out.
            (_, Value::Absent | Value::Function(_)) => {}
            (ItemKey::Name(name), value) if value.text().is_none() && is_detail(name, value) => {
                put_detail(reader, &mut node, name, value, item.place)
            }
            (ItemKey::Name(name), value) => {
                own.push(reader.member(name, item.place, Words::Json, json(reader, value, item.place)))
            }
            (_, value) => {
                let spread = sdks::generated(reader, value).unwrap_or_else(|| unread(reader, value, item.place));
                put_all(&mut node, own.drain(..).chain(spread.members().iter().cloned()));
                node.span = spread.span.or(node.span);
            }
        }
    }
    if node.members().is_empty() {
        Node::object(own)
    } else {
        put_all(&mut node, own);
        node
    }
}

fn elements<'a>(reader: &Reader<'_, 'a>, list: &'a Collection<'a>) -> Node {
    Node::array(list.items.iter().map(|item| match (item.key, reader.force(item.value)) {
        (ItemKey::Spread, value) => unread(reader, value, item.place),
        (_, value) => {
            let node = json(reader, value, item.place);
            let span = node.span.or(reader.written(opening(item.place), Words::Json));
            node.at(span)
        }
    }))
}

/// The first line of what may run over many.
pub fn opening(place: Place<'_>) -> Place<'_> {
    let text = place.module.text.get(place.span.range()).unwrap_or_default();
    let length =
        text.bytes().take(200).position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.floor_char_boundary(200));
    Place { span: schema_lsp_core::syntax::Span { end: place.span.start + length as u32, ..place.span }, ..place }
}
