//! lsp-types refuses a whole message for one value that it does not know. So it is given only what the handlers read.

use serde_json::{Value as Json, json};

use super::uris;

/// `None` for no parameters.
pub fn acceptable(method: &str, mut params: Json) -> Option<Json> {
    match method {
        // The handler reads the parameters as plain JSON.
        "initialize" => return Some(json!({ "capabilities": {}, "initializationOptions": params })),
        "initialized" => return Some(json!({})),
        "shutdown" => return None,
        "workspace/didChangeWatchedFiles" => return Some(json!({ "changes": [] })),
        "workspace/didChangeConfiguration" => return Some(json!({ "settings": params["settings"] })),
        _ if !params.is_object() => return (!params.is_null()).then_some(params),
        // The diagnostics are other servers' too.
        "textDocument/codeAction" => {
            let context = &params["context"];
            let trigger = context["triggerKind"].as_i64();
            params["context"] = json!({ "diagnostics": [], "only": context["only"], "triggerKind": trigger });
        }
        _ => {}
    }
    if let Some(document) = params.get_mut("textDocument").and_then(Json::as_object_mut) {
        if let Some(Json::String(uri)) = document.get_mut("uri") {
            *uri = uris::accept(uri).into();
        }
        for (key, default) in [("version", json!(0)), ("languageId", json!(""))] {
            let value = document.entry(key).or_insert(Json::Null);
            *value = if value.is_null() { default } else { value.take() };
        }
    }
    clamp_positions(&mut params);
    Some(params)
}

/// Some clients say "the end of the line" with the largest number that they have.
fn clamp_positions(json: &mut Json) {
    match json {
        Json::Array(elements) => elements.iter_mut().for_each(clamp_positions),
        Json::Object(members) => {
            for (key, value) in members {
                match &**key {
                    "position" | "range" | "start" | "end" | "contentChanges" => clamp_positions(value),
                    "line" | "character" if let Some(number) = value.as_f64() => *value = (number as u32).into(),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}
