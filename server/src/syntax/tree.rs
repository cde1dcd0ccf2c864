//! The tree that every layer works on. Clones share their children, so a rewrite starts from a
//! free copy, and whatever it moves or copies still knows where it was written.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::ser::{Error, Serialize, Serializer};
use smol_str::SmolStr;

use super::{Keyword, Keywords, number};

/// A range of bytes in a [`Document`](super::Document).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of something that a rewrite made up.
    pub const GENERATED: Self = Self { start: 0, end: 0 };

    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn is_generated(self) -> bool {
        self == Self::GENERATED
    }

    pub fn or(self, fallback: Self) -> Self {
        if self.is_generated() { fallback } else { self }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Where this node, or the node that it was rewritten from, stands in the text.
    pub span: Span,
    /// Lets a later layer attach facts that follow the node when it moves. Zero means none.
    pub tag: u32,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// As it was spelt, so that no digit is lost.
    Number(Arc<str>),
    String(SmolStr),
    Array(Arc<[Node]>),
    Object(Arc<[Member]>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: SmolStr,
    pub keyword: Keyword,
    pub key_span: Span,
    pub value: Node,
}

impl Member {
    pub fn new(keyword: Keyword, value: impl Into<Node>) -> Self {
        let key = SmolStr::new_static(keyword.name());
        Self { key, keyword, key_span: Span::GENERATED, value: value.into() }
    }

    pub fn named(key: &str, value: impl Into<Node>) -> Self {
        Self { key: key.into(), keyword: Keyword::of(key), key_span: Span::GENERATED, value: value.into() }
    }

    /// Changes the key and keeps its place in the source.
    pub fn rename(&mut self, key: &str) {
        self.key = key.into();
        self.keyword = Keyword::of(key);
    }

    pub fn renamed(mut self, keyword: Keyword) -> Self {
        self.rename(keyword.name());
        self
    }

    /// From the start of the key to the end of the value.
    pub fn span(&self) -> Span {
        Span { start: self.key_span.start, end: self.value.span.end.max(self.key_span.end) }
    }
}

impl Node {
    pub fn new(value: Value, span: Span) -> Self {
        Self { value, span, tag: 0 }
    }

    pub fn null() -> Self {
        Value::Null.into()
    }

    pub fn object(members: impl IntoIterator<Item = Member>) -> Self {
        Value::Object(members.into_iter().collect()).into()
    }

    pub fn array(elements: impl IntoIterator<Item = Node>) -> Self {
        Value::Array(elements.into_iter().collect()).into()
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = span;
        self
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub fn is_container(&self) -> bool {
        self.is_object() || self.is_array()
    }

    pub fn is_true(&self) -> bool {
        matches!(self.value, Value::Bool(true))
    }

    pub fn is_false(&self) -> bool {
        matches!(self.value, Value::Bool(false))
    }

    pub fn is_bool(&self) -> bool {
        matches!(self.value, Value::Bool(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<&str> {
        match &self.value {
            Value::Number(digits) => Some(digits),
            _ => None,
        }
    }

    pub fn as_count(&self) -> Option<usize> {
        let count: f64 = self.as_number()?.parse().ok()?;
        (count >= 0.0 && (count.fract() == 0.0 || count.is_infinite())).then_some(count as usize)
    }

    /// Empty for anything but an object.
    pub fn members(&self) -> &[Member] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// Empty for anything but an array.
    pub fn elements(&self) -> &[Node] {
        match &self.value {
            Value::Array(elements) => elements,
            _ => &[],
        }
    }

    /// The values of an object or the elements of an array.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.members().iter().map(|member| &member.value).chain(self.elements())
    }

    /// Identifies a container and its unchanged clones. Zero for a scalar.
    pub fn id(&self) -> usize {
        match &self.value {
            Value::Object(members) => members.as_ptr() as usize,
            Value::Array(elements) => elements.as_ptr() as usize,
            _ => 0,
        }
    }

    /// The number of nodes in this tree.
    pub fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }

    pub fn keywords(&self) -> Keywords {
        self.members().iter().fold(Keywords::NONE, |set, member| set.with(member.keyword))
    }

    pub fn member(&self, keyword: Keyword) -> Option<&Member> {
        self.members().iter().find(|member| member.keyword == keyword)
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.member(keyword).is_some()
    }

    pub fn get(&self, keyword: Keyword) -> Option<&Node> {
        self.member(keyword).map(|member| &member.value)
    }

    pub fn text(&self, keyword: Keyword) -> Option<&str> {
        self.get(keyword)?.as_str()
    }

    pub fn count(&self, keyword: Keyword) -> Option<usize> {
        self.get(keyword)?.as_count()
    }

    /// The elements of a list-valued keyword, or none.
    pub fn list(&self, keyword: Keyword) -> &[Node] {
        self.get(keyword).map_or(&[], Self::elements)
    }

    /// The members of an object-valued keyword, or none.
    pub fn table(&self, keyword: Keyword) -> &[Member] {
        self.get(keyword).map_or(&[], Self::members)
    }

    pub fn entry(&self, key: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.key == key)
    }

    pub fn field(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|member| &member.value)
    }

    pub fn text_field(&self, key: &str) -> Option<&str> {
        self.field(key)?.as_str()
    }

    pub fn members_mut(&mut self) -> &mut [Member] {
        match &mut self.value {
            Value::Object(members) => Arc::make_mut(members),
            _ => &mut [],
        }
    }

    pub fn elements_mut(&mut self) -> &mut [Node] {
        match &mut self.value {
            Value::Array(elements) => Arc::make_mut(elements),
            _ => &mut [],
        }
    }

    pub fn member_mut(&mut self, keyword: Keyword) -> Option<&mut Member> {
        let index = self.members().iter().position(|member| member.keyword == keyword)?;
        Some(&mut self.members_mut()[index])
    }

    pub fn get_mut(&mut self, keyword: Keyword) -> Option<&mut Node> {
        self.member_mut(keyword).map(|member| &mut member.value)
    }

    pub fn field_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.members_mut().iter_mut().find(|member| member.key == key).map(|member| &mut member.value)
    }

    /// Changes the list of members. A node that was no object becomes one.
    pub fn edit_members<R>(&mut self, edit: impl FnOnce(&mut Vec<Member>) -> R) -> R {
        let mut members = self.members().to_vec();
        let result = edit(&mut members);
        self.value = Value::Object(members.into());
        result
    }

    pub fn edit_elements(&mut self, edit: impl FnOnce(&mut Vec<Node>)) {
        let mut elements = self.elements().to_vec();
        edit(&mut elements);
        self.value = Value::Array(elements.into());
    }

    /// Replaces the keyword's value where it stands, or appends the keyword.
    pub fn set(&mut self, keyword: Keyword, value: impl Into<Node>) {
        self.set_after(Keywords::NONE, keyword, value);
    }

    /// Like [`Self::set`], but a new keyword follows the last of `anchors`, if there is one.
    pub fn set_after(&mut self, anchors: Keywords, keyword: Keyword, value: impl Into<Node>) {
        if let Some(slot) = self.get_mut(keyword) {
            *slot = value.into();
            return;
        }
        self.edit_members(|members| {
            let anchor = members.iter().rposition(|member| anchors.has(member.keyword));
            members.insert(anchor.map_or(members.len(), |index| index + 1), Member::new(keyword, value));
        });
    }

    pub fn push(&mut self, member: Member) {
        self.edit_members(|members| members.push(member));
    }

    pub fn remove(&mut self, keyword: Keyword) -> Option<Member> {
        let index = self.members().iter().position(|member| member.keyword == keyword)?;
        Some(self.edit_members(|members| members.remove(index)))
    }

    /// Removes and returns the members that spell any of `keywords`.
    pub fn take(&mut self, keywords: Keywords) -> Vec<Member> {
        if !self.keywords().has_any(keywords) {
            return Vec::new();
        }
        self.edit_members(|members| members.extract_if(.., |member| keywords.has(member.keyword)).collect())
    }

    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::Value as Json;
        match &self.value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Number(digits) => Json::Number(digits.parse().expect("the parsers keep JSON numbers only")),
            Value::String(text) => Json::String(text.as_str().to_owned()),
            Value::Array(elements) => elements.iter().map(Self::to_json).collect(),
            Value::Object(members) => {
                members.iter().map(|member| (member.key.as_str(), member.value.to_json())).collect()
            }
        }
    }

    pub fn pretty(&self) -> String {
        format!("{self:#}")
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self::new(value, Span::GENERATED)
    }
}

impl From<bool> for Node {
    fn from(flag: bool) -> Self {
        Value::Bool(flag).into()
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Value::String(text.into()).into()
    }
}

impl From<usize> for Node {
    fn from(count: usize) -> Self {
        Value::Number(count.to_string().into()).into()
    }
}

impl From<&serde_json::Value> for Node {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::null(),
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => Value::Number(number.as_str().into()).into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(elements) => Self::array(elements.iter().map(Self::from)),
            Json::Object(members) => Self::object(members.iter().map(|(key, value)| Member::named(key, value))),
        }
    }
}

/// Equality as JSON Schema defines it: `1` equals `1.0`, and key order is ignored.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Number(left), Value::Number(right)) => number::compare(left, right).is_eq(),
            (Value::String(left), Value::String(right)) => left == right,
            (Value::Array(left), Value::Array(right)) => Arc::ptr_eq(left, right) || left == right,
            (Value::Object(left), Value::Object(right)) => Arc::ptr_eq(left, right) || same_members(left, right),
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
                let hash = |member: &Member| {
                    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (&member.key, &member.value))
                };
                members.iter().map(hash).fold(0, u64::wrapping_add).hash(state);
            }
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(digits) => digits.parse::<serde_json::Number>().map_err(Error::custom)?.serialize(serializer),
            Value::String(text) => serializer.serialize_str(text),
            Value::Array(elements) => serializer.collect_seq(elements.iter()),
            Value::Object(members) => {
                serializer.collect_map(members.iter().map(|member| (&*member.key, &member.value)))
            }
        }
    }
}

/// Compact JSON, or indented JSON with `{:#}`.
impl std::fmt::Display for Node {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let json = if formatter.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        formatter.write_str(&json.map_err(|_| std::fmt::Error)?)
    }
}
