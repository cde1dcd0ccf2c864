//! When two nodes are the same value.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Member, Node, Value, number};

/// Equality as JSON Schema defines it: `1` equals `1.0`, and key order is ignored.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Number(left), Value::Number(right)) => number::compare(left, right).is_eq(),
            (Value::String(left), Value::String(right)) => left == right,
            (Value::Array(left), Value::Array(right)) => self.is(other) || left == right,
            (Value::Object(left), Value::Object(right)) => self.is(other) || same_members(left, right),
            _ => false,
        }
    }
}

fn same_members(left: &[Member], right: &[Member]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    if left.iter().zip(right).all(|(one, other)| one.key == other.key) {
        return left.iter().zip(right).all(|(one, other)| one.value == other.value);
    }
    let by_key: FxHashMap<&str, &Node> = right.iter().map(|member| (&*member.key, &member.value)).collect();
    left.iter().all(|member| by_key.get(&*member.key) == Some(&&member.value))
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.value {
            Value::Null => {}
            Value::Bool(flag) => flag.hash(state),
            Value::Number(digits) => (number::approximate(digits) + 0.0).to_bits().hash(state),
            Value::String(text) => text.hash(state),
            Value::Array(elements) => elements.hash(state),
            Value::Object(members) => {
                // A sum, because equal objects may list their keys in different orders.
                let hash = |member: &Member| FxBuildHasher.hash_one((&member.key, &member.value));
                members.iter().map(hash).fold(0, u64::wrapping_add).hash(state);
            }
        }
    }
}
