//! The SDKs for Python.

mod agents;
mod instructor;
mod langchain;
mod litellm;
mod mcp;
mod openai;
mod other_providers;
mod pydantic_ai;

pub use instructor::function_of as instructor_function;

use schema_lsp_core::syntax::Keyword::Title;
use schema_lsp_core::syntax::Node;

use super::{Payload, Sdk};
use crate::eval::{Call, Closure, Collection, Place, Value};
use crate::generators::pydantic;
use crate::reader::{Gap, Note, Reader};

pub static SDKS: [Sdk; 8] = [
    openai::SDK,
    agents::SDK,
    langchain::SDK,
    instructor::SDK,
    pydantic_ai::SDK,
    litellm::SDK,
    mcp::SDK,
    other_providers::SDK,
];

/// A function with the options of the decorator that makes a tool of it.
#[derive(Clone, Copy)]
struct Decorated<'a> {
    /// Such as `function_tool` or `agent.tool`.
    decorator: Value<'a>,
    options: &'a Collection<'a>,
    function: Value<'a>,
    place: Place<'a>,
}

impl<'a> Decorated<'a> {
    /// `@tool`, `@tool(options)` or `tool(function, options)`. `None` for `tool(options)`, which only makes a decorator.
    fn of(reader: &Reader<'_, 'a>, call: Call<'a>) -> Option<Self> {
        let first = call
            .arguments
            .items
            .first()
            .filter(|item| matches!(item.name(), None | Some("func" | "function" | "fn" | "name_or_callable")))?;
        let function = reader.settled(reader.force(first.value), Gap::Schema);
        let (decorator, options) =
            call.callee.as_call().map_or((call.callee, call.arguments), |maker| (maker.callee, maker.arguments));
        (function.opening().is_none() && !function.is_nothing() && call.arguments.is_whole()).then_some(Self {
            decorator,
            options,
            function,
            place: call.place,
        })
    }

    /// The function under any other tool decorators.
    fn closure(&self, reader: &Reader<'_, 'a>) -> Option<&'a Closure<'a>> {
        let inner = |value: &Value<'a>| Some(Self::of(reader, value.as_call()?)?.function);
        std::iter::successors(Some(self.function), inner)
            .take(4)
            .find_map(|value| if let Value::Function(closure) = value { Some(closure) } else { None })
    }

    /// The option that names the tool, or else the function's name.
    fn name(&self, reader: &Reader<'_, 'a>, key: &str) -> (Option<&'a str>, Place<'a>) {
        let first = self
            .options
            .items
            .first()
            .filter(|item| item.name().is_none() && reader.force(item.value).opening().is_some());
        match self.options.get(key).or(first).filter(|item| !reader.force(item.value).is_nothing()) {
            Some(item) => (reader.force(item.value).text(), item.place),
            None => (
                self.closure(reader)
                    .map(|it| it.frame.module[it.function].name.as_str())
                    .filter(|name| !name.is_empty()),
                self.function.place().unwrap_or(self.place),
            ),
        }
    }

    /// For an SDK that fills in a context, by one of these names, and throws unless it comes first.
    fn signature_after_context(&self, reader: &Reader<'_, 'a>, names: &[&str], always_has_one: bool) -> Node {
        let is_misplaced = std::cell::Cell::new(false);
        let mut schema = self.signature(reader, |position, annotation| {
            let is_one = is_context(reader, annotation, names);
            is_misplaced.set(
                is_misplaced.get() || is_one && position > 0 && pydantic::union_members(reader, annotation).len() == 1,
            );
            is_one || position == 0 && always_has_one
        });
        // A method's `self` is not counted.
        let is_method = self
            .closure(reader)
            .and_then(|it| it.frame.module[it.function].parameters.first())
            .is_some_and(|first| matches!(first.name.as_str(), "self" | "cls"));
        if is_misplaced.get() && !is_method {
            let message = format!("the SDK throws unless the `{}` is the first parameter: move it there", names[0]);
            schema.push(reader.note(Note::Throws { message, hides: false }));
        }
        schema
    }

    fn signature(&self, reader: &Reader<'_, 'a>, is_hidden: impl Fn(usize, Value<'a>) -> bool) -> Node {
        match self.closure(reader) {
            Some(closure) => pydantic::signature(reader, closure, is_hidden),
            None => reader.unread(self.function, self.place, "it is not known to be a function of the project"),
        }
    }
}

/// A class's name is checked where the SDK sends it, which it does unless the schema has a title of its own.
fn named_by_class<'a>(reader: &Reader<'_, 'a>, payload: Payload<'a>, class: Value<'a>) -> Payload<'a> {
    let name = pydantic::name_of(reader, class);
    let is_sent = pydantic::class_kind(reader, class).is_some() && payload.schema.text(Title) == name.as_deref();
    if is_sent { payload.named(name, class.place().unwrap_or(reader.site)) } else { payload.listed_as(name) }
}

/// Whether an annotation is one of these classes of a library, perhaps with `None` beside it.
fn is_context<'a>(reader: &Reader<'_, 'a>, annotation: Value<'a>, names: &[&str]) -> bool {
    let members = pydantic::union_members(reader, annotation);
    members.into_iter().any(|member| member.name().is_some_and(|name| names.contains(&name)))
}
