//! The function that a request forces the model to call.

use super::prelude::*;
use crate::provider::openai::envelope::{Envelopes, Placement};

pub(super) fn check(envelopes: &Envelopes<'_>, mistakes: &mut Vec<Mistake>) {
    for &(request, placement) in &envelopes.requests {
        if let Some(choice) = request.field("tool_choice").filter(|choice| choice.text(Type) == Some("function")) {
            check_tool_choice(request, choice, placement, mistakes);
        }
    }
}

fn check_tool_choice(request: &Node, choice: &Node, placement: Placement<'_>, mistakes: &mut Vec<Mistake>) {
    let parameter = Parameter::named("tool_choice");
    match (placement.api, choice.field("function"), choice.field("name")) {
        (Some(Api::Responses), Some(_), None) => {
            wrong(
                mistakes,
                choice.span,
                "`tool_choice` is nested as for Chat Completions, but the request is for Responses",
            )
            .advise("put `name` beside `type`")
            .api_misses(parameter.then("name"));
        }
        (Some(Api::Chat), None, Some(_)) => {
            wrong(
                mistakes,
                choice.span,
                "`tool_choice` is flat as for Responses, but the request is for Chat Completions",
            )
            .advise("put `name` in `function`")
            .api_misses(parameter.then("function"));
        }
        _ => {
            // Tools can also come from namespaces, from input items and from a stored prompt.
            let tools = request.field("tools").map_or(&[][..], Node::elements);
            let names: Option<Vec<&Node>> = tools.iter().map(function_name).collect();
            let unknown = function_name(choice).zip(names).filter(|(name, all)| !all.is_empty() && !all.contains(name));
            if let Some((written, _)) = unknown {
                let name = written.as_str().unwrap_or_default();
                wrong(mistakes, written.span, format!("`tool_choice` names {}, which is not in `tools`", Quoted(name)))
                    .advise("add that tool, or name another")
                    .warning_if(true);
            }
        }
    }
}

fn function_name(tool: &Node) -> Option<&Node> {
    let is_function = matches!(tool.text(Type), None | Some("function"));
    tool.field("function").unwrap_or(tool).field("name").filter(|name| is_function && name.as_str().is_some())
}
