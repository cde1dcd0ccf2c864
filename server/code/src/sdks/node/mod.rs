//! The SDKs for JavaScript and TypeScript.

mod agents;
mod ai;
mod langchain;
mod mcp;
mod openai;

use super::Sdk;
use crate::eval::Value;

pub static SDKS: [Sdk; 5] = [openai::SDK, ai::SDK, agents::SDK, langchain::SDK, mcp::SDK];

/// Whether it is JSON Schema that is written out or generated, and so no Zod schema.
fn is_json_schema(value: Value<'_>) -> bool {
    let generator = value.as_call().and_then(|call| call.callee.name().or(call.callee.package()));
    matches!(value, Value::Object(_))
        || matches!(generator, Some("toJSONSchema" | "zodToJsonSchema" | "zod-to-json-schema"))
}
