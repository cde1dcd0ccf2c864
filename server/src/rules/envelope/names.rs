//! The names of formats, tools and namespaces.

use super::changes::respell_name;
use super::parameter::Parameter;
use super::{exact_fix, noun};
use crate::profile::Profile;
use crate::rules::Finding;
use crate::rules::prelude::*;
use crate::schema::envelope::Holder;
use crate::schema::envelope::openai::{Api, Kind, is_name_character};

pub static INVALID_NAME: Rule = Rule {
    code: "invalid-name",
    severity: Error,
    summary: "A format, a tool or a namespace has a name that the API refuses",
    manual: r#"
A name is required, and may hold only ASCII letters, digits, `_` and `-`. A format's name has at most 64 characters. A
tool's has at most 128; from 65 on it gets a warning, because 64 is the documented limit.

Your code dispatches on a tool's name, so renaming is a code action that `--fix` and plain `convert` never apply.
"#,
    evidence: &[evidence::SPECIFICATION, evidence::NAME_PATTERN],
    check: None,
};

pub static RESERVED_NAME: Rule = Rule {
    code: "reserved-name",
    severity: Warning,
    summary: "A function has a name that some models keep for themselves",
    manual: r#"
Some models refuse a function named `python`: "The function name 'python' is reserved for use by this model". Choose
another name, such as `run_python`.
"#,
    evidence: &[evidence::RESERVED_NAME],
    check: None,
};

pub(super) fn check(holder: &Holder<'_>, profile: &Profile, findings: &mut Vec<Finding>) {
    let (kind, limits) = (holder.openai.kind, &profile.limits);
    let lengths = match kind {
        Kind::ToolSearch => return,
        Kind::JsonSchema if holder.openai.api == Some(Api::Agents) => return,
        Kind::JsonSchema => [limits.format_name; 2],
        Kind::Function | Kind::Custom | Kind::Mcp => [limits.documented_tool_name, limits.tool_name],
    };
    let before = findings.len();
    check_name(holder.node, noun(holder), lengths, || Parameter::field(holder, "name"), findings);
    // Which request an MCP tool ends up in, and in what shape, is up to the client.
    if kind == Kind::Mcp
        && let Some(finding) = findings.get_mut(before)
    {
        finding.api_error = None;
    }
    if let Some(name) = holder.node.field("name").filter(|name| name.as_str() == Some("python"))
        && kind == Kind::Function
        && holder.namespace.is_none()
    {
        let message = "some models reserve the name `python`, and refuse a function that has it: choose another";
        findings.push(Finding::new(&RESERVED_NAME, name.span, message.to_owned()));
    }
}

/// A name may be `documented` long, and is refused past `limit`.
pub(super) fn check_name(
    owner: &Node,
    noun: &str,
    [documented, limit]: [usize; 2],
    parameter: impl Fn() -> Parameter,
    findings: &mut Vec<Finding>,
) {
    let written = owner.field("name");
    let finding =
        |message| Finding { site: owner.span, ..Finding::new(&INVALID_NAME, written.unwrap_or(owner).span, message) };
    let Some(name) = written.and_then(Node::as_str).filter(|name| !name.is_empty()) else {
        let finding = findings.push_mut(finding(format!("the {noun} has no name: add `name`")));
        match written.map(Node::as_str) {
            None => finding.api_misses(parameter()),
            Some(None) => finding.api_finds_wrong_type(parameter()),
            Some(Some(_)) => finding.api_finds_invalid(parameter(), "empty string"),
        };
        return;
    };
    if !name.chars().all(is_name_character) {
        let message = format!("the {noun} name {} is refused: use only letters, digits, `_` and `-`", Quoted(name));
        findings
            .push_mut(finding(message))
            .api_finds_invalid(parameter(), "string does not match pattern")
            .suggest(exact_fix("Replace the other characters with `_`", respell_name));
    } else if name.len() > documented {
        let exceeded = if name.len() > limit { limit } else { documented };
        let message =
            format!("the {noun} name has {} characters, over the limit of {exceeded}: shorten it", name.len());
        findings
            .push_mut(finding(message))
            .api_finds_invalid(parameter(), &format!("string too long. Expected a string with maximum length {limit}"))
            .warning_if(name.len() <= limit);
    }
}
