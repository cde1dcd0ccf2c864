//! Whole replies: the answer and the calls in them, each decoded with its own schema.

use serde::Serialize;
use serde_json::Value as Json;

use super::set::{Match, Offer};
use super::{Codec, CodecSet, Problem};
use crate::provider::Profile;
use crate::provider::reply::{NoTurn, ToolCall, Turn};
use crate::syntax::{Node, Quoted, parse_value};

#[derive(Clone, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome {
    /// `value` is missing only where a reply holds nothing but calls.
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
    /// Only for a custom tool, whose `value` is the text that the model wrote.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// As the model wrote it.
    pub name: String,
    /// The tool's name in the source, if it was sent under another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    pub call_id: Option<String>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        Self { custom_id: None, outcome, calls: Vec::new(), other_choices: Vec::new() }
    }
}

impl Outcome {
    fn invalid(message: String) -> Self {
        Self::Invalid { errors: vec![Problem::general(message)] }
    }
}

const AMBIGUOUS: &str = "The schema file has different schemas for this, and no name or `custom_id` tells them apart.";

impl CodecSet {
    pub fn decode_reply(&self, text: &str) -> Reply {
        let root = match parse_value(text) {
            Ok(root) => root,
            Err(error) => return Outcome::InvalidJson { errors: vec![Problem::not_json(text, &error)] }.into(),
        };
        Reply { custom_id: root.field("custom_id").cloned(), ..self.read(&root).unwrap_or_else(Reply::from) }
    }

    fn read(&self, reply: &Node) -> Result<Reply, Outcome> {
        let turns = turns_of(reply, self.profile)?;
        let offer = self.offered_to(reply.text_field("custom_id")).map_err(Outcome::invalid)?;
        let mut choices = turns.iter().map(|turn| judge(&offer, turn));
        let first = choices.next().unwrap_or_else(|| judge(&offer, &Turn::default()));
        Ok(Reply { other_choices: choices.collect(), ..first })
    }
}

pub(crate) fn turns_of<'r>(reply: &'r Node, profile: &Profile) -> Result<Vec<Turn<'r>>, Outcome> {
    (profile.read_reply)(reply).map_err(|failure| match failure {
        NoTurn::ApiError(error) => Outcome::ApiError { error: error.to_json() },
        NoTurn::NotAReply(message) => Outcome::invalid(message.to_owned()),
    })
}

/// Those that could be the answer, unless the model refused or was cut short.
pub(crate) fn texts_of<'t>(turn: &'t Turn<'_>) -> Result<Vec<&'t str>, Outcome> {
    match (turn.refusal, turn.incomplete) {
        (Some(refusal), _) => Err(Outcome::Refusal { refusal: refusal.to_owned() }),
        (None, Some(reason)) => Err(Outcome::Incomplete { reason: reason.to_owned() }),
        (None, None) => Ok(turn.texts.iter().map(|text| &**text).filter(|text| !text.trim().is_empty()).collect()),
    }
}

fn judge(offer: &Offer<'_>, turn: &Turn<'_>) -> Reply {
    let texts = match texts_of(turn) {
        Ok(texts) => texts,
        Err(outcome) => return outcome.into(),
    };
    let answer = match offer.format() {
        Match::One { codec, .. } => decode_first_json(codec, &texts),
        Match::Several if !texts.is_empty() => Some(Outcome::invalid(AMBIGUOUS.to_owned())),
        Match::Several | Match::None => None,
    };
    // Whoever has only a format in the schema file handles the calls to other tools elsewhere.
    let is_known = |call: &ToolCall<'_>| !matches!(offer.tool(call.namespace, call.name), Match::None);
    if !offer.has_tools() && !turn.calls.iter().any(is_known) {
        return answer.map_or_else(|| without_answer(offer, turn), Reply::from);
    }
    let calls: Vec<Call> = turn.calls.iter().map(|call| decode_call(offer, call)).collect();
    let failure = calls.iter().map(|call| &call.outcome).find(|outcome| !matches!(outcome, Outcome::Ok { .. }));
    let outcome = match (answer, failure) {
        (_, Some(failure)) => failure.clone(),
        // Beside calls, text that is no JSON is a remark, not the answer.
        (None | Some(Outcome::InvalidJson { .. }), None) if !calls.is_empty() => Outcome::Ok { value: None },
        (Some(outcome), None) => outcome,
        (None, None) if texts.is_empty() => no_output("the reply has no final text"),
        (None, None) => no_output("the reply holds only text, and the schema file has no format for it"),
    };
    Reply { calls, ..outcome.into() }
}

fn no_output(message: &str) -> Outcome {
    Outcome::NoOutput { message: message.to_owned() }
}

/// For a schema file that has nothing but a format.
fn without_answer(offer: &Offer<'_>, turn: &Turn<'_>) -> Reply {
    let message = match turn.calls.iter().find(|call| !call.is_custom) {
        Some(call) => format!(
            "the reply holds only function calls, and the schema file has no tools: \
             if the schema is that of {}, say so with --name",
            Quoted(call.name)
        ),
        None => "the reply has no final text".to_owned(),
    };
    let calls = turn.calls.iter().filter(|call| call.is_custom).map(|call| decode_call(offer, call)).collect();
    Reply { calls, ..no_output(&message).into() }
}

fn decode_call(offer: &Offer<'_>, call: &ToolCall<'_>) -> Call {
    let tool = offer.tool(call.namespace, call.name);
    let arguments = Some(&*call.input).filter(|input| !input.trim().is_empty());
    let outcome = match tool {
        _ if call.is_custom => Outcome::Ok { value: Some(Json::from(&*call.input)) },
        Match::One { codec, .. } => {
            decode_first_json(codec, arguments.as_slice()).unwrap_or_else(|| decode_no_arguments(codec))
        }
        Match::Several => Outcome::invalid(AMBIGUOUS.to_owned()),
        Match::None => {
            let place = call.namespace.map_or_else(String::new, |namespace| format!(" in {}", Quoted(namespace)));
            Outcome::invalid(format!("There is no tool named {}{place}.", Quoted(call.name)))
        }
    };
    Call {
        kind: call.is_custom.then_some("custom"),
        namespace: call.namespace.map(str::to_owned),
        name: call.name.to_owned(),
        source_name: match tool {
            Match::One { entry, .. } if entry.name.as_deref() != Some(call.name) => entry.qualified_name(),
            _ => None,
        },
        call_id: call.id.map(str::to_owned),
        outcome,
    }
}

/// The call means `{}`, even where the provider schema would have had nulls for the optional arguments.
fn decode_no_arguments(codec: Option<&Codec>) -> Outcome {
    let nothing = Json::Object(serde_json::Map::new());
    let Some(codec) = codec else { return Ok(nothing).into() };
    codec.decode("{}").or_else(|problems| codec.encode("{}").map(|_| nothing).map_err(|_| problems)).into()
}

/// `None` if there is no text.
fn decode_first_json(codec: Option<&Codec>, texts: &[&str]) -> Option<Outcome> {
    let mut fault = None;
    for text in texts {
        match parse_value(text) {
            Ok(answer) => {
                return Some(codec.map_or_else(|| Ok(answer.to_json()), |codec| codec.decode_node(&answer)).into());
            }
            Err(error) => fault = Some(Problem::not_json(text, &error)),
        }
    }
    fault.map(|fault| Outcome::InvalidJson { errors: vec![fault] })
}
