//! The tree that every layer works on. Clones share their children, so a rewrite starts from a
//! free copy, and whatever it moves or copies still knows where it was written.

use std::num::NonZeroU32;
use std::sync::Arc;

use lean_string::LeanStr;

use super::{Keyword, Keywords, Member, Members, Span};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Where this node, or the node that it was rewritten from, stands in the text.
    pub span: Span,
    pub mark: Mark,
    /// The latest of the steps that a plan has recorded on this node, which follow it when it moves.
    pub(crate) latest_step: Option<StepId>,
}

/// What a node that a rewrite made still needs from later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)] // With `StepId` it fills a word, as for `Keyword`.
pub enum Mark {
    None,
    /// On `false`: no value is valid here, and that is yet to move upward.
    Never,
    /// On the list of an `allOf`: its members are yet to be merged.
    PendingMerge,
}

/// A step in a plan. Only the plan makes and reads these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepId(pub NonZeroU32);

#[derive(Clone, Debug)]
#[repr(u64)] // As for `Keyword`.
pub enum Value {
    Null,
    Bool(bool),
    /// As it was spelt, so that no digit is lost.
    Number(LeanStr),
    String(LeanStr),
    Array(Arc<[Node]>),
    Object(Members),
}

impl Node {
    pub fn new(value: Value, span: Span) -> Self {
        Self { value, span, mark: Mark::None, latest_step: None }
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

    pub fn marked(self, mark: Mark) -> Self {
        Self { mark, ..self }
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

    fn as_object(&self) -> Option<&Members> {
        if let Value::Object(members) = &self.value { Some(members) } else { None }
    }

    fn as_object_mut(&mut self) -> Option<&mut Members> {
        if let Value::Object(members) = &mut self.value { Some(members) } else { None }
    }

    /// Empty for anything but an object.
    pub fn members(&self) -> &[Member] {
        self.as_object().map_or(&[], |members| members)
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

    /// The number of nodes in this tree.
    pub fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }

    pub fn keywords(&self) -> Keywords {
        self.as_object().map_or(Keywords::NONE, Members::keywords)
    }

    pub fn member(&self, keyword: Keyword) -> Option<&Member> {
        let members = self.as_object()?;
        Some(&members[members.position(keyword)?])
    }

    /// The members that spell any of `keywords`.
    pub fn members_in(&self, keywords: Keywords) -> impl Iterator<Item = &Member> + Clone {
        let members = if self.keywords().has_any(keywords) { self.members() } else { &[] };
        members.iter().filter(move |member| keywords.has(member.keyword))
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords().has(keyword)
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
        self.as_object_mut().map_or(&mut [], Members::as_mut_slice)
    }

    /// Offers the value of each member that spells one of `keywords`, after its keyword and key. A shared
    /// object is copied only if a value changes.
    pub fn update_values(&mut self, keywords: Keywords, update: impl FnMut(Keyword, &LeanStr, &mut Node)) {
        if let Some(members) = self.as_object_mut().filter(|members| members.keywords().has_any(keywords)) {
            members.update_values(keywords, update);
        }
    }

    /// Like [`Self::update_values`], for an array.
    pub fn update_elements(&mut self, mut update: impl FnMut(&mut Node)) {
        let Value::Array(elements) = &mut self.value else { return };
        if let Some(own) = Arc::get_mut(elements) {
            return own.iter_mut().for_each(update);
        }
        for index in 0..elements.len() {
            if let Some(changed) = elements[index].changed_by(&mut update) {
                Arc::make_mut(elements)[index] = changed;
            }
        }
    }

    /// What `update` makes of a clone of this node, unless it leaves it alone.
    pub(super) fn changed_by(&self, update: impl FnOnce(&mut Node)) -> Option<Node> {
        let mut copy = self.clone();
        update(&mut copy);
        let notes = |node: &Node| (node.span, node.mark, node.latest_step);
        let is_same = copy.is(self) && notes(&copy) == notes(self) && copy == *self;
        (!is_same).then_some(copy)
    }

    pub fn elements_mut(&mut self) -> &mut [Node] {
        match &mut self.value {
            Value::Array(elements) => Arc::make_mut(elements),
            _ => &mut [],
        }
    }

    pub fn member_mut(&mut self, keyword: Keyword) -> Option<&mut Member> {
        let index = self.as_object()?.position(keyword)?;
        Some(&mut self.members_mut()[index])
    }

    pub fn get_mut(&mut self, keyword: Keyword) -> Option<&mut Node> {
        let members = self.as_object_mut()?;
        Some(members.value_mut(members.position(keyword)?))
    }

    pub fn field_mut(&mut self, key: &str) -> Option<&mut Node> {
        let members = self.as_object_mut()?;
        Some(members.value_mut(members.iter().position(|member| member.key == key)?))
    }

    /// Changes the list of members. A node that was no object becomes one.
    pub fn edit_members<R>(&mut self, edit: impl FnOnce(&mut Vec<Member>) -> R) -> R {
        let mut members = self.as_object_mut().map_or_else(Vec::new, Members::take_all);
        let result = edit(&mut members);
        self.value = Value::Object(members.into_iter().collect());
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

    /// Changes a keyword where it stands, if it is there.
    pub fn rename(&mut self, old: Keyword, new: Keyword) {
        if let Some(member) = self.member_mut(old) {
            member.rename(new.name());
        }
    }

    pub fn push(&mut self, member: Member) {
        self.edit_members(|members| members.push(member));
    }

    pub fn remove(&mut self, keyword: Keyword) -> Option<Member> {
        let index = self.as_object()?.position(keyword)?;
        Some(self.edit_members(|members| members.remove(index)))
    }

    /// Removes and returns the members that spell any of `keywords`.
    pub fn take(&mut self, keywords: Keywords) -> Vec<Member> {
        if !self.keywords().has_any(keywords) {
            return Vec::new();
        }
        self.edit_members(|members| members.extract_if(.., |member| keywords.has(member.keyword)).collect())
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self::new(value, Span::NOWHERE)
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
