//! Whole replies of the Responses, Chat Completions and Batch APIs.

use serde::Serialize;
use serde_json::Value as Json;

use super::{Codec, CodecSet, Problem};
use crate::syntax::{Node, Quoted, parse_value};

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome {
    /// `value` is missing only where a reply holds nothing but function calls.
    Ok {
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<Json>,
    },
    Invalid {
        errors: Vec<Problem>,
    },
    InvalidJson {
        errors: Vec<Problem>,
    },
    Refusal {
        refusal: String,
    },
    Incomplete {
        reason: String,
    },
    NoOutput {
        message: String,
    },
    ApiError {
        error: Json,
    },
}

impl From<Result<Json, Vec<Problem>>> for Outcome {
    fn from(result: Result<Json, Vec<Problem>>) -> Self {
        result.map_or_else(|errors| Self::Invalid { errors }, |value| Self::Ok { value: Some(value) })
    }
}

#[derive(Serialize)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custom_id: Option<Node>,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    /// The second and later choices of a chat completion.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_choices: Vec<Reply>,
}

#[derive(Serialize)]
pub struct Call {
    pub name: String,
    pub call_id: Option<String>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        Self { custom_id: None, outcome, calls: Vec::new(), other_choices: Vec::new() }
    }
}

/// What a model wrote, in either API.
#[derive(Default)]
struct Turn<'r> {
    refusal: Option<&'r str>,
    incomplete: Option<&'r str>,
    text: String,
    /// The call's id, and the object with its name and arguments.
    calls: Vec<(Option<&'r str>, &'r Node)>,
}

impl CodecSet {
    pub fn decode_reply(&self, text: &str) -> Reply {
        let root = match parse_value(text) {
            Ok(root) => root,
            Err(error) => return Outcome::InvalidJson { errors: vec![Problem::not_json(text, &error)] }.into(),
        };
        Reply { custom_id: root.field("custom_id").cloned(), ..self.read(&root) }
    }

    fn read(&self, reply: &Node) -> Reply {
        if let Some(error) = reply.field("error").filter(|error| !error.is_null()) {
            return Outcome::ApiError { error: error.to_json() }.into();
        }
        // A line of a batch's output, or the last event of a stream.
        if let Some(response) = reply.field("response").filter(|response| response.is_object()) {
            let body = response.field("body").unwrap_or(response);
            let failed = response.field("status_code").and_then(Node::as_count).is_some_and(|code| code >= 400);
            return if failed && body.field("error").is_none() {
                Outcome::ApiError { error: response.to_json() }.into()
            } else {
                self.read(body)
            };
        }
        if let Some(choices) = reply.field("choices") {
            let mut choices = choices.elements().iter().map(|choice| self.judge(&chat_turn(choice)));
            let first = choices.next().unwrap_or_else(|| self.judge(&Turn::default()));
            return Reply { other_choices: choices.collect(), ..first };
        }
        match (reply.text_field("status"), reply.field("output")) {
            (Some("failed"), _) => Outcome::ApiError { error: "the response failed".into() }.into(),
            (Some(_), _) if reply.text_field("object") == Some("response") => self.judge(&responses_turn(reply)),
            (_, Some(output)) if output.is_array() => self.judge(&responses_turn(reply)),
            _ if reply.text_field("type") == Some("error") => Outcome::ApiError { error: reply.to_json() }.into(),
            _ => {
                let message = "This is no reply of the Responses, Chat Completions or Batch API: \
                               it has no `output`, `choices` or `error`.";
                Outcome::Invalid { errors: vec![Problem::general(message.to_owned())] }.into()
            }
        }
    }

    fn judge(&self, turn: &Turn<'_>) -> Reply {
        if let Some(refusal) = turn.refusal {
            return Outcome::Refusal { refusal: refusal.to_owned() }.into();
        }
        if let Some(reason) = turn.incomplete {
            return Outcome::Incomplete { reason: reason.to_owned() }.into();
        }
        let calls: Vec<Call> =
            turn.calls.iter().filter(|_| self.has_tools()).map(|&(id, function)| self.call(id, function)).collect();
        let answer =
            self.for_text().filter(|_| !turn.text.trim().is_empty()).map(|codec| decode_text(Some(codec), &turn.text));
        let failed_call = calls.iter().find_map(|call| match &call.outcome {
            Outcome::Invalid { errors } => Some(Outcome::Invalid { errors: errors.clone() }),
            Outcome::InvalidJson { errors } => Some(Outcome::InvalidJson { errors: errors.clone() }),
            _ => None,
        });
        let outcome = match (answer, failed_call) {
            (_, Some(failure)) => failure,
            // Beside function calls, text that is no JSON is a remark, not the answer.
            (None | Some(Outcome::InvalidJson { .. }), None) if !calls.is_empty() => Outcome::Ok { value: None },
            (Some(outcome), None) => outcome,
            (None, None) => {
                let message = match () {
                    () if !turn.calls.is_empty() => {
                        "the reply holds only function calls, and the schema file has no tools"
                    }
                    () if !turn.text.trim().is_empty() => {
                        "the reply holds only text, and the schema file has no format for it"
                    }
                    () => "the reply has no final text",
                };
                Outcome::NoOutput { message: message.to_owned() }
            }
        };
        Reply { calls, ..outcome.into() }
    }

    fn call(&self, id: Option<&str>, function: &Node) -> Call {
        let name = function.text_field("name").unwrap_or_default();
        let outcome = match self.for_tool(name) {
            Some(codec) => decode_text(codec, function.text_field("arguments").unwrap_or_default()),
            None => {
                Outcome::Invalid { errors: vec![Problem::general(format!("There is no tool named {}.", Quoted(name)))] }
            }
        };
        Call { name: name.to_owned(), call_id: id.map(str::to_owned), outcome }
    }
}

fn decode_text(codec: Option<&Codec>, text: &str) -> Outcome {
    match parse_value(text) {
        Ok(answer) => codec.map_or_else(|| Ok(answer.to_json()), |codec| codec.decode_node(&answer)).into(),
        Err(error) => Outcome::InvalidJson { errors: vec![Problem::not_json(text, &error)] },
    }
}

fn list<'r>(node: &'r Node, key: &str) -> &'r [Node] {
    node.field(key).map_or(&[], Node::elements)
}

fn chat_turn(choice: &Node) -> Turn<'_> {
    let Some(message) = choice.field("message") else { return Turn::default() };
    let calls =
        list(message, "tool_calls").iter().filter_map(|call| Some((call.text_field("id"), call.field("function")?)));
    let legacy_call = message.field("function_call").filter(|call| call.is_object()).map(|call| (None, call));
    Turn {
        refusal: message.text_field("refusal").filter(|refusal| !refusal.is_empty()),
        incomplete: match choice.text_field("finish_reason") {
            Some("length") => Some("max_output_tokens"),
            Some("content_filter") => Some("content_filter"),
            _ => None,
        },
        text: message.text_field("content").unwrap_or_default().to_owned(),
        calls: calls.chain(legacy_call).collect(),
    }
}

fn responses_turn(response: &Node) -> Turn<'_> {
    let of_type = |kind: &'static str| move |item: &&Node| item.text_field("type") == Some(kind);
    let messages = || list(response, "output").iter().filter(of_type("message"));
    let last = messages().rfind(|message| message.text_field("phase") != Some("commentary"));
    let texts = last.into_iter().flat_map(|message| list(message, "content")).filter(of_type("output_text"));
    let refusal = messages().flat_map(|message| list(message, "content")).find(of_type("refusal"));
    let reason = response.field("incomplete_details").and_then(|details| details.text_field("reason"));
    Turn {
        refusal: refusal.map(|part| part.text_field("refusal").unwrap_or_default()),
        incomplete: response
            .text_field("status")
            .filter(|status| *status != "completed")
            .map(|status| reason.unwrap_or(status)),
        text: texts.filter_map(|part| part.text_field("text")).collect(),
        calls: list(response, "output")
            .iter()
            .filter(of_type("function_call"))
            .map(|call| (call.text_field("call_id"), call))
            .collect(),
    }
}
