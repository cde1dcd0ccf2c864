//! Names the documents that are no schemas, so that none is read as one that allows any value.

use crate::provider::openai::{self, is_envelope};
use crate::schema::Types;
use crate::schema::sniff::{follows_another_schema, is_foreign, is_schema, is_subschema};
use crate::schema::vocabulary::*;
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Notation};

const REPLY: &str = "a recorded API reply";

/// Each kind, with keys that it has all of.
const KINDS: [(&str, &[&str]); 13] = [
    ("a Kubernetes manifest", &["apiVersion", "kind"]),
    ("a CI workflow", &["on", "jobs"]),
    ("a GitHub Action", &["name", "runs"]),
    ("a TypeScript configuration", &["compilerOptions"]),
    ("a lock file", &["lockfileVersion"]),
    ("a manifest", &["manifest_version"]),
    ("a package manifest", &["name", "version"]),
    ("a package manifest", &["name", "scripts"]),
    ("a package manifest", &["dependencies"]),
    ("a package manifest", &["devDependencies"]),
    ("a Compose file", &["services"]),
    ("a notebook", &["cells", "nbformat"]),
    ("an Avro schema", &["type", "name", "fields"]),
];

/// What a document plainly is, if it neither is a schema nor can hold one for the API. It reads after "is".
pub fn other_kind(root: &Node, notation: Notation) -> Option<&'static str> {
    if is_schema(root) || is_envelope(root) {
        return None;
    }
    if notation != Notation::JsonLines && root.elements().first().is_some_and(is_envelope) {
        return Some("a list of requests, which belong on the lines of a .jsonl file");
    }
    if root.is_array() {
        return kind_of_list(root.elements());
    }
    if let Some(kind) = api_description(root).or(openai::is_reply(root).then_some(REPLY)) {
        return Some(kind);
    }
    if root.members().iter().any(says_what_is_valid) || is_sketch(root) {
        return None;
    }
    let has_all = |keys: &[&str]| keys.iter().all(|key| root.field(key).is_some());
    let is_only_keywords = !root.members().iter().any(is_foreign);
    let has_versions = root.table(Dependencies).iter().any(|entry| entry.value.as_str().is_some());
    if is_only_keywords && !has_versions && !follows_another_schema(root) {
        return None;
    }
    let listed = || KINDS.iter().find(|(_, keys)| has_all(keys)).map(|&(kind, _)| kind);
    let data = if follows_another_schema(root) {
        "data that follows another schema"
    } else {
        "data with no constraint of JSON Schema"
    };
    Some(openai::other_provider(root).or_else(listed).unwrap_or(data))
}

/// `{"yield": "number"}` and `{"Crop": {"type": "object", …}}` were meant as schemas, so the rules get to speak.
fn is_sketch(root: &Node) -> bool {
    let describes = |value: &Node| value.as_str().and_then(Types::named).or(Types::declared(value)).is_some();
    root.members().iter().all(|member| describes(&member.value))
}

fn api_description(root: &Node) -> Option<&'static str> {
    // YAML reads `swagger: 2.0` as a number.
    let has_version = |key| root.field(key).is_some_and(|version| !version.is_container());
    [
        ("openapi", "an OpenAPI description"),
        ("swagger", "a Swagger (OpenAPI 2) description"),
        ("asyncapi", "an AsyncAPI description"),
        ("openrpc", "an OpenRPC description"),
    ]
    .into_iter()
    .find_map(|(key, kind)| has_version(key).then_some(kind))
}

/// The list may be the lines of a file, with null for each that does not parse.
fn kind_of_list(elements: &[Node]) -> Option<&'static str> {
    let may_be_ours = |element: &Node| element.is_null() || is_schema(element) || is_envelope(element);
    let first = elements.first().filter(|_| !elements.iter().any(may_be_ours))?;
    if openai::is_reply(first) {
        return Some("a list of recorded API replies");
    }
    Some(openai::other_provider(first.field("body").unwrap_or(first)).unwrap_or("a list of data"))
}

/// Whether a member is a keyword with a value of the sort that it takes, unlike `"type": "module"`.
fn says_what_is_valid(member: &Member) -> bool {
    let value = &member.value;
    let could_be_schema = |node: &Node| node.is_object() && node.members().iter().any(says_what_is_valid);
    let is_name_list = |node: &Node| node.is_array() && node.elements().iter().all(|name| name.as_str().is_some());
    match member.keyword {
        Type => Types::declared(&Node::object([member.clone()])).is_some(),
        Properties | PatternProperties | Defs | Definitions => {
            !value.members().is_empty() && value.children().all(|child| child.is_object() || child.is_bool())
                || value.children().any(is_subschema)
        }
        Dependencies | DependentRequired | DependentSchemas => {
            value.members().iter().any(|entry| is_name_list(&entry.value) || could_be_schema(&entry.value))
        }
        Required => is_name_list(value),
        Enum | AllOf | AnyOf | OneOf | PrefixItems => value.is_array(),
        Items => could_be_schema(value) || value.elements().iter().any(is_subschema),
        Const => true,
        keyword if REFERENCES.with(Pattern).has(keyword) => value.as_str().is_some(),
        keyword if HOLDS_ONE.has(keyword) => value.is_bool() || could_be_schema(value),
        keyword => CONSTRAINTS.has(keyword) && (value.as_number().is_some() || value.is_bool()),
    }
}
