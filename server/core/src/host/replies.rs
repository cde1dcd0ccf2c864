//! The answer and the calls in a whole reply, as text for a codec. Of several choices, the first is read.

use serde_json::{Value as Json, json};

use super::{Failure, profile_named};
use crate::codec::reply::{Outcome, texts_of, turns_of};
use crate::codec::{self, Problem};
use crate::provider::reply::{ToolCall, Turn};
use crate::syntax::parse_value;

/// The first text that is JSON, or else the last, which the codec will refuse.
pub fn answer_in(reply: &str, profile: &str) -> Result<String, Failure> {
    read(reply, profile, |turn, texts| {
        let Some((last, earlier)) = texts.split_last() else {
            let what = if turn.calls.is_empty() { "no final text" } else { "only calls of tools" };
            return Err(Outcome::NoOutput { message: format!("The reply has {what}.") });
        };
        Ok(earlier.iter().find(|text| parse_value(text).is_ok()).unwrap_or(last).to_string())
    })
}

/// `[{name, namespace, call_id, input, is_custom}]`
pub fn calls_in(reply: &str, profile: &str) -> Result<String, Failure> {
    let call = |ToolCall { id, namespace, name, input, is_custom }: &ToolCall<'_>| {
        let input = if !is_custom && input.trim().is_empty() { "{}" } else { input };
        json!({ "name": name, "namespace": namespace, "call_id": id, "input": input, "is_custom": is_custom })
    };
    read(reply, profile, |turn, _| Ok(turn.calls.iter().map(call).collect::<Json>().to_string()))
}

fn read(
    reply: &str,
    profile: &str,
    take: impl FnOnce(&Turn<'_>, &[&str]) -> Result<String, Outcome>,
) -> Result<String, Failure> {
    let profile = profile_named(profile)?;
    codec::with_room_for_text(reply, || {
        let root = parse_value(reply).map_err(|error| vec![Problem::not_json(reply, &error)])?;
        let turn = turns_of(&root, profile)?.into_iter().next().unwrap_or_default();
        Ok(take(&turn, &texts_of(&turn)?)?)
    })
}
