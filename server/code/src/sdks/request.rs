//! A request through the `openai` package, which has the same methods in both languages.

use schema_lsp_core::syntax::Node;

use super::literals::Api;
use super::{Channel, Provider, as_options, constructor_of, options_of, tools_in};
use crate::eval::{Call, Collection, Value};
use crate::generators::literal;
use crate::reader::{Note, Reader};

pub(super) struct Request<'a> {
    pub options: &'a Collection<'a>,
    pub api: Api,
    pub method: &'a str,
    via: String,
    provider: Provider,
}

impl<'a> Request<'a> {
    pub fn of(reader: &Reader<'_, 'a>, call: Call<'a>) -> Option<Self> {
        let is_view = |name: &&str| !matches!(*name, "with_raw_response" | "with_streaming_response");
        let names: Vec<&str> = call
            .callee
            .chain()
            .map_while(|link| link.as_attribute().map(|(_, name)| name))
            .filter(is_view)
            .take(3)
            .collect();
        let (api, resource) = match names[..] {
            [_, "responses", ..] => (Api::Responses, "responses"),
            [_, "completions", "chat"] => (Api::Chat, "chat.completions"),
            [_, "ChatCompletion", ..] => (Api::Chat, "ChatCompletion"),
            [_, "assistants", ..] => (Api::Any, "assistants"),
            _ => return None,
        };
        let (options, method) = (options_of(reader, call, 0), names[0]);
        let provider = client_provider(reader, call.callee, reader.field(options, "model"));
        // Other vendors' clients have `chat.completions.create` too.
        let provider = match provider {
            Provider::Unknown if api == Api::Chat && method == "create" => Provider::PerhapsOpenAi,
            Provider::Unknown => Provider::OpenAi,
            known => known,
        };
        Some(Self { options, api, method, via: format!("{resource}.{method}"), provider })
    }

    pub fn channel(&self) -> Channel<'_> {
        Channel { via: &self.via, provider: self.provider }
    }

    /// What stands under `response_format` or `text.format`.
    pub fn formats(&self, reader: &Reader<'_, 'a>) -> Vec<Value<'a>> {
        if self.api != Api::Responses {
            return reader.choices(reader.field(self.options, "response_format"));
        }
        let in_text = |text| reader.choices(reader.field(as_options(reader, text, self.options.place), "format"));
        reader.choices(reader.field(self.options, "text")).into_iter().flat_map(in_text).collect()
    }

    /// `converts` tells a helper's tool that this method gives its own API's shape.
    pub fn send_tools(&self, reader: &Reader<'_, 'a>, converts: impl Fn(Value<'a>) -> bool) {
        let first = reader.sendings.borrow().len();
        for (_, tool) in tools_in(reader, reader.field(self.options, "tools")) {
            self.channel().literal(reader, tool, true, if converts(tool) { Api::Any } else { self.api });
        }
        if self.api == Api::Chat && self.method == "parse" {
            for sending in
                reader.sendings.borrow_mut()[first..].iter_mut().filter(|sending| sending.strict == Some(false))
            {
                let message =
                    "`chat.completions.parse` throws on a tool that is not strict: set `strict`, or call `create`"
                        .to_owned();
                let tool = sending.document.field_mut("tools").and_then(|tools| tools.elements_mut().first_mut());
                tool.into_iter()
                    .for_each(|tool| tool.push(reader.note(Note::Throws { message: message.clone(), hides: false })));
            }
        }
        // The `functions` of old have no `strict`.
        for (_, function) in
            tools_in(reader, self.options.get("functions").map_or(Value::Absent, |list| reader.force(list.value)))
        {
            let place = function.place().unwrap_or(reader.site);
            let mut fields = literal::json(reader, function, place);
            if fields.is_object() {
                crate::generators::put(&mut fields, "strict", Node::from(false));
                self.channel().envelope(reader, fields, place, true, Api::Any);
            }
        }
    }
}

/// `client` is a client, or anything that is reached from one.
pub(super) fn client_provider<'a>(reader: &Reader<'_, 'a>, client: Value<'a>, model: Value<'a>) -> Provider {
    let (constructor, package) = (constructor_of(client), client.package());
    // As in `wrap_openai(OpenAI())`.
    let wrapped = constructor
        .map(|call| reader.argument(call.arguments, 0, "client"))
        .filter(|inner| inner.options().any(|option| option.as_call().is_some() && option.package().is_some()));
    if let Some(provider) =
        wrapped.and_then(|inner| Provider::of_options(reader, inner, |inner| client_provider(reader, inner, model)))
    {
        return provider;
    }
    let is_openai = |name: &str| name.to_ascii_lowercase().contains("openai");
    if package.is_some_and(is_openai) || constructor.and_then(|call| call.callee.imported_name()).is_some_and(is_openai)
    {
        return Provider::of_client(reader, constructor.map(|call| options_of(reader, call, 0)), model);
    }
    reader.wants(client, crate::reader::Gap::Setting);
    match (package, Provider::of_names(reader, model)) {
        (Some(_), Provider::OpenAi) => Provider::PerhapsOpenAi,
        (Some(_), Provider::Unknown) => Provider::Other,
        (_, by_name) => by_name,
    }
}
