//! The SDKs of Anthropic and Google. Their sites are listed, and there is no profile to check them by.

use super::openai::is_type;
use crate::eval::{Call, Value};
use crate::generators::{literal, pydantic};
use crate::reader::Reader;
use crate::sdks::literals::Api;
use crate::sdks::{Channel, Payload, Provider, Sdk, as_options, generates_nothing, tools_in};

pub const SDK: Sdk = Sdk {
    title: "another provider's SDK",
    words: &["output_format", "response_schema", "response_json_schema"],
    names: &["parse", "stream", "create", "generate_content", "generate_content_stream"],
    read,
    generate: generates_nothing,
};

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    let send = |via: &str, schema: Value<'a>| {
        let node = if is_type(reader, schema) {
            pydantic::schema(reader, schema, call.place)
        } else {
            literal::json(reader, schema, call.place)
        };
        Channel { via, provider: Provider::Other }
            .format(reader, Payload::new(node, None).listed_as(pydantic::name_of(reader, schema)));
    };
    let given = |options: &'a crate::eval::Collection<'a>, key| {
        options.get(key).map_or(Value::Absent, |item| reader.force(item.value))
    };
    if call.callee.is_from("anthropic") {
        let via = format!("messages.{name}");
        reader.choices(given(call.arguments, "output_format")).into_iter().for_each(|schema| send(&via, schema));
        for (_, tool) in tools_in(reader, given(call.arguments, "tools")) {
            Channel { via: &via, provider: Provider::Other }.literal(reader, tool, true, Api::Any);
        }
    } else if name.starts_with("generate_content") {
        let config = given(call.arguments, "config");
        let config = config.as_call().map_or_else(|| as_options(reader, config, call.place), |made| made.arguments);
        ["response_schema", "response_json_schema"]
            .into_iter()
            .flat_map(|key| reader.choices(given(config, key)))
            .for_each(|schema| send(name, schema));
    }
}
