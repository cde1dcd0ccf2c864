//! The names of formats, tools and namespaces.

use super::prelude::*;
use crate::provider::names::is_name_character;
use crate::provider::openai::changes::respell_name;

/// How long a name may be by the documents, and how long by what has been seen to pass.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    documented: usize,
    accepted: usize,
}

const OF_FORMATS: Lengths = Lengths { documented: 64, accepted: 64 };
pub(super) const OF_TOOLS: Lengths = Lengths { documented: 64, accepted: 128 };

pub(super) fn check(holder: &Placed<'_>, mistakes: &mut Vec<Mistake>) {
    let lengths = match holder.kind {
        Kind::ToolSearch => return,
        Kind::AnswerFormat if holder.placement.api == Some(Api::Agents) => return,
        Kind::AnswerFormat => OF_FORMATS,
        Kind::Function | Kind::Custom | Kind::Mcp => OF_TOOLS,
    };
    let before = mistakes.len();
    check_name(holder.node, noun(holder), lengths, || Parameter::field(holder, "name"), mistakes);
    // Which request an MCP tool ends up in, and in what shape, is up to the client.
    if holder.kind == Kind::Mcp
        && let Some(mistake) = mistakes.get_mut(before)
    {
        mistake.api_error = None;
    }
    if let Some(name) = holder.node.field("name").filter(|name| name.as_str() == Some("python"))
        && holder.kind == Kind::Function
        && holder.namespace.is_none()
    {
        let problem = "some models reserve the name `python`, and refuse a function that has it";
        mistakes.push_mut(Mistake::new(Construct::ReservedName, name.span, problem)).advise("choose another");
    }
}

pub(super) fn check_name(
    owner: &Node,
    noun: &str,
    Lengths { documented, accepted }: Lengths,
    parameter: impl Fn() -> Parameter,
    mistakes: &mut Vec<Mistake>,
) {
    let written = owner.field("name");
    let at = written.unwrap_or(owner).span;
    let invalid = |problem: String| Mistake { site: owner.span, ..Mistake::new(Construct::InvalidName, at, problem) };
    let Some(name) = written.and_then(Node::as_str).filter(|name| !name.is_empty()) else {
        let mistake = mistakes.push_mut(invalid(format!("the {noun} has no name"))).advise("add `name`");
        match written.map(Node::as_str) {
            None => mistake.api_misses(parameter()),
            Some(None) => mistake.api_finds_wrong_type(parameter()),
            Some(Some(_)) => mistake.api_finds_invalid(parameter(), "empty string"),
        };
        return;
    };
    if !name.chars().all(is_name_character) {
        mistakes
            .push_mut(invalid(format!("the {noun} name {} is refused", Quoted(name))))
            .advise("use only letters, digits, `_` and `-`")
            .api_finds_invalid(parameter(), "string does not match pattern")
            .suggest(EnvelopeFix::new("Replace the other characters with `_`", respell_name));
    } else if name.len() > documented {
        let exceeded = if name.len() > accepted { accepted } else { documented };
        let reason = format!("string too long. Expected a string with maximum length {accepted}");
        mistakes
            .push_mut(invalid(format!("the {noun} name has {} characters, over the limit of {exceeded}", name.len())))
            .advise("shorten it")
            .api_finds_invalid(parameter(), &reason)
            .warning_if(name.len() <= accepted);
    }
}
