//! The shapes that answers have on the wire. Rewrites build schemas of them, `default` and `examples` are put into
//! them, and the codec reads and writes them.

use crate::syntax::{Member, Node};

/// The property that holds a wrapped root.
pub const WRAPPER_KEY: &str = "value";
/// The property that holds the undeclared keys of an object, or the further items of a tuple.
pub const REST_KEY: &str = "__rest__";
/// The property of the object that stands for a real null.
pub const NULL_KEY: &str = "__null__";
/// The properties of one entry of a map.
pub const PAIR_KEY: &str = "0";
pub const PAIR_VALUE: &str = "1";

/// The members of an entry of a map, or the properties of its schema.
pub fn pair(key: impl Into<Node>, value: Node) -> [Member; 2] {
    [Member::named(PAIR_KEY, key), Member::named(PAIR_VALUE, value)]
}

pub fn pair_of(member: &Member) -> Node {
    Node::object(pair(&*member.key, member.value.clone()))
}

/// The property that holds an item of a tuple.
pub fn position_key(index: usize) -> String {
    index.to_string()
}

/// The property that holds the branch at `index` of a union, to keep it apart from the others.
pub fn case_key(index: usize) -> String {
    format!("__case_{}__", index + 1)
}
