//! The fixes of envelopes. Each is given the object with the `type`, or the request, in either API's shape.

use super::envelope::misspelt_type_key;
use crate::provider::names::is_name_character;
use crate::syntax::Keyword::{AdditionalProperties, Properties, Required, Type};
use crate::syntax::{Member, Node};

const NESTING_KEYS: [&str; 3] = ["function", "json_schema", "custom"];
pub(super) const FORMAT_FIELDS: [&str; 4] = ["name", "description", "schema", "strict"];

fn nesting_key(outer: &Node) -> Option<&'static str> {
    NESTING_KEYS.into_iter().find(|key| outer.field(key).is_some_and(Node::is_object))
}

/// The object with the name and the schema.
fn fields(outer: &mut Node) -> &mut Node {
    match nesting_key(outer) {
        Some(key) => outer.field_mut(key).expect("it was just found"),
        None => outer,
    }
}

fn take(object: &mut Node, key: &str) -> Option<Member> {
    let index = object.members().iter().position(|member| member.key == key)?;
    Some(object.edit_members(|members| members.remove(index)))
}

pub(super) fn respell_name(outer: &mut Node) {
    if let Some(name) = fields(outer).field_mut("name") {
        *name = name.as_str().unwrap_or_default().replace(|c| !is_name_character(c), "_").as_str().into();
    }
}

pub(super) fn respell_type_key(outer: &mut Node) {
    let misspelt = misspelt_type_key(outer).map(|member| member.key.clone());
    if let Some(member) = outer.members_mut().iter_mut().find(|member| Some(&member.key) == misspelt.as_ref()) {
        member.rename(Type.name());
    }
}

pub(super) fn make_strict(outer: &mut Node) {
    set_strict(outer, true);
}

pub(super) fn make_lax(outer: &mut Node) {
    set_strict(outer, false);
}

fn set_strict(outer: &mut Node, value: bool) {
    if nesting_key(outer).is_some() {
        take(outer, "strict");
    }
    fields(outer).edit_members(|members| match members.iter_mut().find(|member| member.key == "strict") {
        Some(flag) => flag.value = value.into(),
        None => {
            let after_name =
                members.iter().position(|member| member.key == "name").map_or(members.len(), |index| index + 1);
            members.insert(after_name, Member::named("strict", value));
        }
    });
}

pub(super) fn remove_strict(outer: &mut Node) {
    take(outer, "strict");
    take(fields(outer), "strict");
}

/// The schema of a tool that takes no arguments.
pub(super) fn empty_parameters() -> Node {
    Node::object([
        Member::new(Type, "object"),
        Member::new(Properties, Node::object([])),
        Member::new(Required, Node::array([])),
        Member::new(AdditionalProperties, false),
    ])
}

pub(super) fn add_empty_parameters(outer: &mut Node) {
    match fields(outer).field_mut("parameters") {
        Some(null) => *null = empty_parameters(),
        None => fields(outer).push(Member::named("parameters", empty_parameters())),
    }
}

fn set_type(outer: &mut Node, kind: &str) {
    match outer.get_mut(Type) {
        Some(written) => *written = kind.into(),
        None => outer.edit_members(|members| members.insert(0, Member::new(Type, kind))),
    }
}

/// `{"type": "function", "function": {"name": …}}` becomes `{"type": "function", "name": …}`.
pub(super) fn flatten(outer: &mut Node) {
    let Some(nested) = nesting_key(outer).and_then(|key| take(outer, key)) else { return };
    outer.edit_members(|members| {
        members.retain(|member| member.key == "type" || nested.value.entry(&member.key).is_none());
        members.extend(nested.value.members().iter().filter(|member| member.key != "type").cloned());
    });
}

/// The reverse of [`flatten`].
pub(super) fn nest(outer: &mut Node) {
    let Some(key) = outer.text(Type).filter(|_| nesting_key(outer).is_none()).map(str::to_owned) else { return };
    outer.edit_members(|members| {
        let fields = Node::object(members.extract_if(.., |member| member.key != "type"));
        members.push(Member::named(&key, fields));
    });
}

pub(super) fn add_function_type(outer: &mut Node) {
    set_type(outer, "function");
}

pub(super) fn add_format_type(outer: &mut Node) {
    set_type(outer, "json_schema");
}

pub(super) fn add_function_type_and_nest(outer: &mut Node) {
    add_function_type(outer);
    nest(outer);
}

pub(super) fn add_format_type_and_nest(outer: &mut Node) {
    add_format_type(outer);
    nest(outer);
}

/// Moves what stands beside `json_schema` into it.
pub(super) fn move_fields_in(outer: &mut Node) {
    for key in FORMAT_FIELDS {
        if let Some(stray) = take(outer, key).filter(|_| fields(outer).entry(key).is_none()) {
            fields(outer).push(stray);
        }
    }
}

/// `"response_format": F` becomes `"text": {"format": F}`.
pub(super) fn move_format_to_text(request: &mut Node) {
    let is_format = |member: &Member| member.key == "response_format";
    let Some(index) = request.members().iter().position(is_format) else { return };
    let mut format = request.edit_members(|members| members.remove(index)).value;
    flatten(&mut format);
    let format = Member::named("format", format);
    match request.field_mut("text") {
        Some(text) => text.push(format),
        None => request.edit_members(|members| members.insert(index, Member::named("text", Node::object([format])))),
    }
}

/// The reverse of [`move_format_to_text`], where `text` holds nothing else.
pub(super) fn move_format_from_text(request: &mut Node) {
    let Some(text) = request.members_mut().iter_mut().find(|member| member.key == "text") else { return };
    let Some(Member { value: mut format, .. }) = take(&mut text.value, "format") else { return };
    if format.text(Type) == Some("json_schema") {
        nest(&mut format);
    }
    *text = Member::named("response_format", format);
}
