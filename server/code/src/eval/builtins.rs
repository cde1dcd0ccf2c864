//! The functions and methods of both languages that schemas are put together with.

use schema_lsp_core::syntax::{self, Node};

use super::*;
use crate::program::Operator;

impl<'a> Evaluator<'a> {
    /// `None` for any other callee.
    pub(super) fn builtin(
        &self,
        callee: Value<'a>,
        arguments: &'a Collection<'a>,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let (owner, name) = callee.as_attribute()?;
        let argument = |index| self.positional(arguments, index);
        let merged = |is_object| self.joined(arguments.items.iter().map(Item::as_spread), is_object, place);
        if callee.imported_name().is_none() {
            return self.method(owner, name, arguments, place);
        }
        let package = callee.package()?;
        Some(match (owner.name().unwrap_or(package), name) {
            (BUILTINS, "dict") if matches!(argument(0), Value::List(_)) => self.object_of_pairs(argument(0), place),
            (BUILTINS, "dict") | ("Object", "assign") | ("collections", "OrderedDict") => Value::Object(merged(true)),
            (BUILTINS, "list" | "tuple" | "set" | "frozenset" | "Set") => Value::List(merged(false)),
            (BUILTINS, "sorted") | ("Array", "from") => {
                Value::List(self.joined([Item::spread(argument(0), place)], false, place))
            }
            (BUILTINS, "structuredClone")
            | ("Object", "freeze")
            | ("copy", "copy" | "deepcopy")
            | ("react", "cache") => argument(0),
            ("typing" | "typing_extensions", "cast") => {
                self.annotated(argument(1), arguments.items.first().map(|item| item.value))
            }
            ("Object", "keys" | "values" | "entries") => match argument(0) {
                object @ Value::Object(_) => self.method(object, name, arguments, place)?,
                other => self.derived(other, place),
            },
            (BUILTINS, "isinstance" | "issubclass") => {
                Value::Bool(self.is_of_class(argument(0), argument(1), name == "issubclass")?)
            }
            ("Object", "fromEntries") => self.object_of_pairs(argument(0), place),
            ("JSON", "parse") | ("json", "loads") => self.parsed(argument(0), place)?,
            (BUILTINS, "RegExp") | ("re", "compile") => {
                let flags = if arguments.items.len() == 1 { "" } else { argument(1).text()? };
                Value::Regex(self.keep(Regex { source: argument(0).text()?, flags }))
            }
            ("os", "getenv") | ("environ", "get") => self.either(
                [self.unknown(place, "it comes from the environment"), self.argument(arguments, 1, "default")],
                None,
            ),
            // The SDK's parameter types are typed dicts.
            _ if callee.is_from("openai") && package.contains(".types") => Value::Object(merged(true)),
            _ => return None,
        })
    }

    fn method(
        &self,
        owner: Value<'a>,
        name: &str,
        arguments: &'a Collection<'a>,
        place: Place<'a>,
    ) -> Option<Value<'a>> {
        let first = || self.positional(arguments, 0);
        Some(match (owner, name) {
            (Value::Object(object), "keys") => Value::List(self.keys(object)),
            (Value::Object(object), "values") => Value::List(self.values(object)),
            (Value::Object(object), "items" | "entries") => Value::List(self.pairs(object)),
            (Value::Object(_), "get" | "pop") => {
                let (found, default) = (self.index(owner, Lazy::Done(first()), place), self.positional(arguments, 1));
                let may_lack = first().text().is_none()
                    || found.options().any(|it| matches!(it, Value::Absent) || it.is_conjecture());
                let present = found.options().filter(|it| !matches!(it, Value::Absent));
                self.either(present.chain(may_lack.then_some(default)), found.cause())
            }
            (Value::Object(_) | Value::List(_), "copy") | (Value::Function(_), "bind") if arguments.items.len() < 2 => {
                owner
            }
            (Value::List(_), "map") => self.map(owner, first(), place),
            (Value::List(list), "reduce") if list.is_whole() && arguments.items.len() == 2 => {
                list.items.iter().fold(self.positional(arguments, 1), |so_far, &item| {
                    self.call(first(), self.collection(&[Item::element(so_far, place), item], place), place)
                })
            }
            (Value::List(_), "concat") => {
                let part = |item: &Item<'a>| {
                    if matches!(self.force(item.value), Value::Object(_)) { *item } else { item.as_spread() }
                };
                Value::List(self.joined(
                    [Item::spread(owner, place)].into_iter().chain(arguments.items.iter().map(part)),
                    false,
                    place,
                ))
            }
            (Value::List(list), "filter") => {
                let perhaps = |item: &Item<'a>| match item.key {
                    ItemKey::Spread => *item,
                    _ => Item::element(self.either([Value::Absent, self.force(item.value)], None), item.place),
                };
                Value::List(self.collection(&list.items.iter().map(perhaps).collect::<Vec<_>>(), place))
            }
            (Value::List(_) | Value::Text(_), "includes") => {
                self.binary(Operator::In, first(), Lazy::Done(owner), place)
            }
            (Value::Text(text), "startswith" | "startsWith") => Value::Bool(text.starts_with(first().text()?)),
            (Value::Text(text), "lower" | "toLowerCase") => Value::Text(self.keep_text(&text.to_lowercase())),
            (Value::Text(text), "strip" | "trim") if arguments.items.is_empty() => Value::Text(text.trim()),
            (Value::Text(_) | Value::List(_), "join") => {
                let (list, separator) = if let Value::List(_) = owner { (owner, first()) } else { (first(), owner) };
                let list = self.elements(list, place).filter(|list| list.is_whole())?;
                self.template(list.items.iter().flat_map(|item| [separator, self.force(item.value)]).skip(1), place)
            }
            _ => return None,
        })
    }

    /// The tests by which a wrapper tells a model from a dict.
    fn is_of_class(&self, value: Value<'a>, class: Value<'a>, as_subclass: bool) -> Option<bool> {
        if let Value::List(classes) = class {
            let answers = classes.items.iter().map(|it| self.is_of_class(value, self.force(it.value), as_subclass));
            return Some(answers.collect::<Option<Vec<bool>>>()?.contains(&true));
        }
        let name = class.imported_name()?;
        match value {
            Value::Class(own) if as_subclass => {
                Some(self.library_base(own)?.imported_name()? == name).filter(|&is_it| is_it)
            }
            Value::Class(_) => Some(name == "type").filter(|_| class.is_from(BUILTINS) || name == "Mapping"),
            Value::Object(_) => Some(matches!(name, "dict" | "Mapping" | "Dict")),
            Value::Text(_) => Some(name == "str"),
            Value::Null => Some(false),
            _ => None,
        }
    }

    /// `JSON.parse` of a text, or of `JSON.stringify`, which makes a copy.
    fn parsed(&self, text: Value<'a>, place: Place<'a>) -> Option<Value<'a>> {
        if let Some(call) =
            text.as_call().filter(|call| matches!(call.callee.imported_name(), Some("stringify" | "dumps")))
        {
            return Some(self.positional(call.arguments, 0));
        }
        let document = syntax::Document::parse("", text.text()?.to_owned(), syntax::Notation::Json).ok()?;
        Some(self.value_of_json(&document.main.root, place))
    }

    fn value_of_json(&self, node: &Node, place: Place<'a>) -> Value<'a> {
        let inner = |node| self.value_of_json(node, place);
        match &node.value {
            syntax::Value::Null => Value::Null,
            syntax::Value::Bool(flag) => Value::Bool(*flag),
            syntax::Value::Number(digits) => Value::Number(self.keep_text(digits)),
            syntax::Value::String(text) => Value::Text(self.keep_text(text)),
            syntax::Value::Array(elements) => {
                Value::List(self.joined(elements.iter().map(|it| Item::element(inner(it), place)), false, place))
            }
            syntax::Value::Object(members) => {
                let items = members.iter().map(|it| Item::named(self.keep_text(&it.key), inner(&it.value), place));
                Value::Object(self.joined(items, true, place))
            }
        }
    }
}

/// Whether a library has made a dict of it, which the program can then change.
pub(super) fn is_generated_data(value: Value<'_>) -> bool {
    const MAKERS: [&str; 14] = [
        "model_json_schema",
        "json_schema",
        "schema",
        "toJSONSchema",
        "zodToJsonSchema",
        "zod-to-json-schema",
        "to_strict_json_schema",
        "type_to_response_format_param",
        "pydantic_function_tool",
        "pydantic_responses_function_tool",
        "zodFunction",
        "zodResponsesFunction",
        "zodTextFormat",
        "zodResponseFormat",
    ];
    value
        .as_call()
        .and_then(|call| call.callee.name().or(call.callee.package()))
        .is_some_and(|name| MAKERS.contains(&name))
}

/// Whether it is a library's class for a client, a model, an agent or a server.
pub(super) fn is_client_class(class: Value<'_>) -> bool {
    let name = class.name().or(class.package()).unwrap_or_default().to_ascii_lowercase();
    let is_client = ["openai", "anthropic", "groq", "instructor", "mcp", "server", "agent", "chat", "client", "genai"]
        .iter()
        .any(|word| name.contains(word));
    is_client
        && class.package().is_some_and(|package| package != BUILTINS)
        && !name.ends_with("param")
        && !name.contains("completion")
}

/// Whether a term is certain to be an object: a schema, or what a constructor makes.
pub(super) fn is_surely_a_thing(value: Value<'_>) -> bool {
    let Some(Call { callee, .. }) = value.as_call() else { return false };
    let is_class =
        callee.imported_name().is_some_and(|name| name.starts_with(char::is_uppercase) && !callee.is_from(BUILTINS));
    let is_schema = callee.is_from("zod")
        && callee.name().is_some_and(|name| !name.to_ascii_lowercase().contains("parse") && !name.starts_with("is"));
    is_class || is_schema || callee.is_from("@ai-sdk") || is_generated_data(value)
}
