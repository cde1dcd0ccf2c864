//! Which nodes are one and the same, as opposed to equal.

use std::hash::{Hash, Hasher};

use super::{Node, Value};

/// The identity of a container, which its clones share until one of them is changed. All scalars have the same.
///
/// It holds the container's children, so no other node can come to have it.
#[derive(Clone, Debug)]
pub struct NodeId(Value);

impl Node {
    pub fn id(&self) -> NodeId {
        NodeId(if self.is_container() { self.value.clone() } else { Value::Null })
    }

    /// Whether the two have the same [`NodeId`].
    pub fn is(&self, other: &Self) -> bool {
        children_of(&self.value) == children_of(&other.value)
    }
}

fn children_of(value: &Value) -> *const () {
    match value {
        Value::Object(members) => members.as_ptr().cast(),
        Value::Array(elements) => elements.as_ptr().cast(),
        _ => std::ptr::null(),
    }
}

impl PartialEq for NodeId {
    fn eq(&self, other: &Self) -> bool {
        children_of(&self.0) == children_of(&other.0)
    }
}

impl Eq for NodeId {}

impl Hash for NodeId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        children_of(&self.0).hash(state);
    }
}
