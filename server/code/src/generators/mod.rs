//! From a value in the program to the JSON that a library generates for it.

pub mod literal;
pub mod pydantic;
pub mod repairs;
pub mod zod;

use schema_lsp_core::syntax::{Member, Node, Value};

pub fn object<const N: usize>(members: [(&str, Node); N]) -> Node {
    Node::object(members.map(|(key, value)| Member::named(key, value)))
}

pub fn typed(name: &str) -> Node {
    object([("type", name.into())])
}

pub fn number(digits: &str) -> Node {
    Value::Number(digits.into()).into()
}

/// Replaces the key's value where it stands, or adds the key.
pub fn put(node: &mut Node, key: &str, value: impl Into<Node>) {
    put_all(node, [Member::named(key, value)]);
}

pub fn put_all(node: &mut Node, added: impl IntoIterator<Item = Member>) {
    node.edit_members(|members| {
        for new in added {
            match members.iter_mut().find(|old| old.key == new.key && new.key != crate::reader::NOTE_KEY) {
                Some(old) => *old = new,
                None => members.push(new),
            }
        }
    });
}

/// An object with one required property, which is how SDKs send what is no object.
pub fn wrapped(key: &str, mut schema: Node) -> Node {
    let definitions = schema.take(schema_lsp_core::schema::vocabulary::DEFINITIONS);
    schema.remove(schema_lsp_core::syntax::Keyword::MetaSchema);
    let required = Node::array([key.into()]);
    let mut root = object([("type", "object".into()), ("properties", object([(key, schema)])), ("required", required)]);
    put_all(&mut root, definitions);
    root
}
