//! The replies of the Responses, Realtime, Chat Completions and Batch APIs.

use std::borrow::Cow;

use crate::provider::reply::{NoTurn, ToolCall, Turn};
use crate::syntax::Node;

/// One turn for each choice.
pub(super) fn turns(reply: &Node) -> Result<Vec<Turn<'_>>, NoTurn> {
    let details = reply.field("status_details").unwrap_or(reply);
    if let Some(error) = [reply, details].iter().find_map(|owner| owner.field("error").filter(|error| !error.is_null()))
    {
        return Err(NoTurn::ApiError(error.clone()));
    }
    // A line of a batch's output, or the last event of a stream.
    if let Some(response) = reply.field("response").filter(|response| response.is_object()) {
        let body = response.field("body").unwrap_or(response);
        let failed = response.field("status_code").and_then(Node::as_count).is_some_and(|code| code >= 400);
        if failed && body.field("error").is_none_or(Node::is_null) {
            return Err(NoTurn::ApiError(response.clone()));
        }
        return turns(body);
    }
    if let Some(choices) = reply.field("choices") {
        return Ok(choices.elements().iter().map(chat_turn).collect());
    }
    match (reply.text_field("status"), reply.field("output")) {
        (Some("failed"), _) => Err(NoTurn::ApiError("the response failed".into())),
        (Some(_), _) if reply.text_field("object") == Some("response") => Ok(vec![responses_turn(reply)]),
        (_, Some(output)) if output.is_array() => Ok(vec![responses_turn(reply)]),
        _ if reply.text_field("type") == Some("error") => Err(NoTurn::ApiError(reply.clone())),
        _ => {
            let message = "This is no reply of the Responses, Chat Completions or Batch API: \
                           it has no `output`, `choices` or `error`.";
            Err(NoTurn::NotAReply(message))
        }
    }
}

fn list<'r>(node: &'r Node, key: &str) -> &'r [Node] {
    node.field(key).map_or(&[], Node::elements)
}

/// `fields` has the name, and the `input` of a custom tool or else the `arguments`.
fn tool_call<'r>(id: Option<&'r str>, fields: &'r Node, is_custom: bool) -> ToolCall<'r> {
    let input = fields.field(if is_custom { "input" } else { "arguments" }).filter(|input| !input.is_null());
    ToolCall {
        id,
        namespace: fields.text_field("namespace").filter(|namespace| !namespace.is_empty()),
        name: fields.text_field("name").unwrap_or_default(),
        // A tool search has its arguments as an object, not as JSON text.
        input: input.map_or("".into(), |input| input.as_str().map_or_else(|| input.compact().into(), Cow::Borrowed)),
        is_custom,
    }
}

fn chat_turn(choice: &Node) -> Turn<'_> {
    let Some(message) = choice.field("message") else { return Turn::default() };
    let calls = list(message, "tool_calls").iter().filter_map(|call| {
        let is_custom = call.text_field("type") == Some("custom");
        Some(tool_call(call.text_field("id"), call.field(if is_custom { "custom" } else { "function" })?, is_custom))
    });
    let legacy_call = message.field("function_call").filter(|call| call.is_object());
    Turn {
        refusal: message.text_field("refusal").filter(|refusal| !refusal.is_empty()),
        incomplete: match choice.text_field("finish_reason") {
            Some("length") => Some("max_output_tokens"),
            Some("content_filter") => Some("content_filter"),
            _ => None,
        },
        texts: message.text_field("content").map(Cow::Borrowed).into_iter().collect(),
        calls: calls.chain(legacy_call.map(|call| tool_call(None, call, false))).collect(),
    }
}

fn responses_turn(response: &Node) -> Turn<'_> {
    let of_type = |kind: &'static str| move |item: &&Node| item.text_field("type") == Some(kind);
    let output = list(response, "output");
    let messages = || output.iter().filter(of_type("message"));
    let mut texts = Vec::new();
    // Any other phase, even one that is not known yet, comes before the answer.
    for message in messages().filter(|message| message.text_field("phase").is_none_or(|phase| phase == "final_answer"))
    {
        let parts = list(message, "content").iter().filter(of_type("output_text"));
        let parts: Vec<&str> = parts.filter_map(|part| part.text_field("text")).collect();
        // One text may be cut into parts, and each part may be a text of its own.
        texts.extend((parts.len() > 1).then(|| parts.concat().into()));
        texts.extend(parts.into_iter().map(Cow::Borrowed));
    }
    let refusal = messages().flat_map(|message| list(message, "content")).find(of_type("refusal"));
    let reason =
        ["incomplete_details", "status_details"].iter().find_map(|key| response.field(key)?.text_field("reason"));
    // The empty arguments of a call that was cut short must not be read as none.
    let cut_call = || {
        output
            .iter()
            .filter(of_type("function_call"))
            .find_map(|call| call.text_field("status").filter(|status| *status == "incomplete"))
    };
    let status = response.text_field("status").filter(|status| *status != "completed").or_else(cut_call);
    Turn {
        refusal: refusal.map(|part| part.text_field("refusal").unwrap_or_default()),
        incomplete: status.map(|status| reason.unwrap_or(status)),
        texts,
        calls: output.iter().filter_map(responses_call).collect(),
    }
}

fn responses_call(item: &Node) -> Option<ToolCall<'_>> {
    let id = item.text_field("call_id");
    match item.text_field("type")? {
        "function_call" => Some(tool_call(id, item, false)),
        "custom_tool_call" => Some(tool_call(id, item, true)),
        "tool_search_call" if item.text_field("execution") == Some("client") => {
            Some(ToolCall { name: "tool_search", ..tool_call(id, item, false) })
        }
        _ => None,
    }
}
