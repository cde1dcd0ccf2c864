//! LiteLLM.

use super::openai;
use crate::eval::Call;
use crate::reader::Reader;
use crate::sdks::literals::Api;
use crate::sdks::{Channel, Provider, Sdk, generates_nothing, tools_in};

pub const SDK: Sdk = Sdk {
    title: "LiteLLM",
    words: &["litellm"],
    names: &["completion", "acompletion", "responses", "aresponses"],
    read,
    generate: generates_nothing,
};

fn read<'a>(reader: &Reader<'_, 'a>, name: &'a str, call: Call<'a>) {
    if !call.callee.is_from("litellm") {
        return;
    }
    let model = reader.argument(call.arguments, 0, "model");
    let provider = match Provider::of_names(reader, model) {
        Provider::OpenAi => Provider::of_client(reader, Some(call.arguments), model),
        other => other,
    };
    let channel = Channel { via: &format!("litellm.{name}"), provider };
    for format in
        ["response_format", "text_format"].into_iter().flat_map(|key| reader.choices(reader.field(call.arguments, key)))
    {
        match openai::is_type(reader, format) {
            true => channel.format(reader, openai::strict_model(reader, format, call.place)),
            false => channel.literal(reader, format, false, Api::Any),
        }
    }
    tools_in(reader, reader.field(call.arguments, "tools"))
        .into_iter()
        .for_each(|(_, tool)| channel.literal(reader, tool, true, Api::Any));
}
