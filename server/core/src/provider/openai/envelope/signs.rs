//! Tells which API an object is for. No request says so itself.

use super::{Api, has_any, object_field};
use crate::syntax::Node;

const OTHER_MODELS: [&str; 19] = [
    "claude",
    "gemini",
    "gemma",
    "llama",
    "meta-llama",
    "mistral",
    "mixtral",
    "ministral",
    "codestral",
    "qwen",
    "deepseek",
    "grok",
    "command-",
    "glm-",
    "kimi",
    "phi-",
    "phi3",
    "phi4",
    "sonar",
];

pub(super) fn api_of(request: &Node) -> Option<Api> {
    let has_messages = request.field("messages").is_some_and(Node::is_array);
    let has_input = request.field("input").is_some_and(|input| input.is_array() || input.as_str().is_some());
    let has_format = object_field(request, "text").is_some_and(|text| text.field("format").is_some())
        || object_field(request, "response_format").is_some_and(|format| has_any(format, &["json_schema"]));
    if has_messages || has_any(request, &["assistant_id", "tool_resources"]) {
        return Some(Api::Chat);
    }
    if is_realtime_session(request) {
        return Some(Api::Realtime);
    }
    let prompt_id = object_field(request, "prompt").and_then(|prompt| prompt.text_field("id"));
    let has_stored_prompt = prompt_id.is_some_and(|id| id.starts_with("pmpt_"));
    let has_model = request.field("model").is_some();
    if has_input && (has_model || has_format) || has_stored_prompt || has_any(request, &["previous_response_id"]) {
        return Some(Api::Responses);
    }
    (has_model && is_agent(request)).then_some(Api::Agents)
}

/// The API of a batch's line.
pub(super) fn api_at(url: &str) -> Option<Api> {
    [("/responses", Api::Responses), ("/chat/completions", Api::Chat)]
        .into_iter()
        .find_map(|(path, api)| url.ends_with(path).then_some(api))
}

pub(super) fn is_realtime_session(request: &Node) -> bool {
    request.text_field("type") == Some("realtime")
        || request.text_field("model").is_some_and(|model| model.starts_with("gpt-") && model.contains("realtime"))
        || has_any(request, &["turn_detection", "input_audio_format", "output_modalities"])
}

fn is_agent(request: &Node) -> bool {
    if request.text_field("object") == Some("agent") || has_any(request, &["default_environment", "compaction"]) {
        return true;
    }
    // Only an agent has a name of its own, and a format without one.
    let format = object_field(request, "text").and_then(|text| object_field(text, "format"));
    has_any(request, &["name"]) && format.is_some_and(|format| !has_any(format, &["name", "strict", "json_schema"]))
}

pub(super) fn has_openai_model(request: &Node) -> bool {
    let is_ours = |model: &str| ["gpt-", "ft:gpt-", "o1", "o3", "o4"].iter().any(|family| model.starts_with(family));
    request.text_field("model").is_some_and(is_ours)
}

/// Whether a model is another provider's, as "anthropic/claude-sonnet-4" and "us.anthropic.claude-sonnet-4" are.
pub fn is_foreign_model(model: &str) -> bool {
    let is_other_family = |part: &str| OTHER_MODELS.iter().any(|family| part.starts_with(family));
    model.to_ascii_lowercase().split(['/', '.']).any(is_other_family)
}

/// What a request or a tool is, if it is for another provider. It reads after "is".
pub fn other_provider(node: &Node) -> Option<&'static str> {
    let is_anthropic_tool = |tool: &Node| has_any(tool, &["name"]) && object_field(tool, "input_schema").is_some();
    let is_gemini_tool = |tool: &Node| has_any(tool, &["functionDeclarations", "function_declarations"]);
    let tools = node.field("tools").map_or(&[][..], Node::elements);
    let has_tool = |is_theirs: &dyn Fn(&Node) -> bool| is_theirs(node) || tools.iter().any(is_theirs);
    if has_openai_model(node) {
        return None;
    }
    if has_any(node, &["anthropic_version"]) || has_tool(&is_anthropic_tool) {
        return Some("written for Anthropic's API");
    }
    if has_any(node, &["generationConfig", "systemInstruction"]) || has_tool(&is_gemini_tool) {
        return Some("written for Gemini's API");
    }
    let has_ollama_field = has_any(node, &["messages"]) && has_any(node, &["keep_alive", "options"]);
    let is_request = has_any(node, &["messages", "input", "tools", "response_format"]);
    (has_ollama_field || is_request && node.text_field("model").is_some_and(is_foreign_model))
        .then_some("a request for another provider's model")
}

/// A reply repeats the tools and the format of its request, as the API has changed them.
pub fn is_reply(node: &Node) -> bool {
    let is_named_so = matches!(
        node.text_field("object"),
        Some(
            "response"
                | "response.compaction"
                | "chat.completion"
                | "chat.completion.chunk"
                | "realtime.response"
                | "realtime.session"
                | "thread.run"
        )
    );
    let has_output = node.field("output").is_some_and(Node::is_array) && node.text_field("status").is_some();
    let has_choices = node.field("choices").is_some_and(|choices| {
        choices.elements().first().is_some_and(|choice| object_field(choice, "message").is_some())
    });
    let is_server_event = node.text_field("type").is_some_and(|event| {
        matches!(event, "session.created" | "session.updated" | "session.started")
            || event.starts_with("response.") && event != "response.create" && has_any(node, &["response"])
    });
    let is_batch_output = has_any(node, &["custom_id"]) && node.field("response").is_some();
    is_named_so || has_output || has_choices || is_server_event || is_batch_output
}
