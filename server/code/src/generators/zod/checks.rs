//! The keywords that the checks of strings, numbers and arrays become.

use schema_lsp_core::syntax::{Node, number as numbers};

use super::formats::{self, Pattern};
use super::model::Zod;
use super::{Generator, ZOD};
use crate::eval::Value;
use crate::generators::{number, object, put};
use crate::project::Version;
use crate::reader::{Extent, Gap};

const SAFE_INTEGER: &str = "9007199254740991";

pub fn is_check(method: &str) -> bool {
    const NAMES: [&str; 25] = [
        "min",
        "max",
        "length",
        "size",
        "nonempty",
        "gt",
        "gte",
        "lt",
        "lte",
        "positive",
        "negative",
        "nonnegative",
        "nonpositive",
        "multipleOf",
        "step",
        "int",
        "safe",
        "int32",
        "uint32",
        "float32",
        "float64",
        "regex",
        "startsWith",
        "endsWith",
        "includes",
    ];
    NAMES.contains(&method) || formats::of(method).is_some()
}

impl<'a> Generator<'_, '_, 'a> {
    /// `keywords` are those for the least and the most.
    pub(super) fn add_bounds(&self, node: &mut Node, schema: &Zod<'a>, [least, most]: [&str; 2]) {
        for &(check, argument) in &schema.checks {
            let given = || match self.reader.settled(argument, Gap::Schema) {
                Value::Number(digits) => Ok(digits),
                _ => Err(argument),
            };
            let bounds = match check {
                "min" | "gte" => vec![(least, given())],
                "max" | "lte" => vec![(most, given())],
                "length" | "size" => vec![(least, given()), (most, given())],
                "nonempty" => vec![(least, Ok("1"))],
                "gt" => vec![("exclusiveMinimum", given())],
                "lt" => vec![("exclusiveMaximum", given())],
                "positive" => vec![("exclusiveMinimum", Ok("0"))],
                "negative" => vec![("exclusiveMaximum", Ok("0"))],
                "nonnegative" => vec![(least, Ok("0"))],
                "nonpositive" => vec![(most, Ok("0"))],
                "multipleOf" | "step" => vec![("multipleOf", given())],
                "int" | "safe" if !schema.is_third_version => {
                    vec![(least, Ok("-9007199254740991")), (most, Ok(SAFE_INTEGER))]
                }
                "int32" => vec![(least, Ok("-2147483648")), (most, Ok("2147483647"))],
                "uint32" => vec![(least, Ok("0")), (most, Ok("4294967295"))],
                "float32" => vec![(least, Ok("-3.4028234663852886e+38")), (most, Ok("3.4028234663852886e+38"))],
                "float64" => vec![(least, Ok("-1.7976931348623157e+308")), (most, Ok("1.7976931348623157e+308"))],
                _ => Vec::new(),
            };
            for (keyword, bound) in bounds {
                match bound {
                    Ok(digits) => narrow(node, keyword, digits, keyword == least || keyword == "exclusiveMinimum"),
                    Err(value) => node.push(self.reader.unread_note(
                        value,
                        schema.place,
                        "its bound is computed when the program runs",
                        Extent::Addition,
                    )),
                }
            }
        }
        // Of an inclusive and an exclusive bound, only the tighter is written.
        for (inclusive, exclusive, is_least) in
            [("minimum", "exclusiveMinimum", true), ("maximum", "exclusiveMaximum", false)]
        {
            let Some((one, other)) =
                node.field(inclusive).and_then(Node::as_number).zip(node.field(exclusive).and_then(Node::as_number))
            else {
                continue;
            };
            let order = numbers::compare(one, other);
            let looser = if order.is_ne() && order.is_gt() == is_least { exclusive } else { inclusive };
            node.edit_members(|members| members.retain(|member| member.key != looser));
        }
    }

    pub(super) fn string(&self, schema: &Zod<'a>) -> Node {
        let (reader, is_third) = (self.reader, schema.is_third_version);
        let mut node = object([("type", "string".into())]);
        self.add_bounds(&mut node, schema, ["minLength", "maxLength"]);
        let (mut format, mut patterns) = (None, indexmap::IndexSet::new());
        for &(check, argument) in &schema.checks {
            if let Some(known) = formats::of(check) {
                let is_local =
                    check == "datetime" && matches!(argument, Value::Object(options) if options.get("local").is_some());
                format = if is_third { known.third_name.or(format) } else { known.name.filter(|_| !is_local) };
                if check.starts_with("base64") && !is_third {
                    put(&mut node, "contentEncoding", check);
                }
                let pattern = match known.pattern {
                    _ if is_third && known.third_name.is_some() || !self.options.stands_in_for_patterns => {
                        Pattern::None
                    }
                    Pattern::WithBoth if is_third => Pattern::WithUnicodeProperty,
                    _ if is_third => Pattern::Plain,
                    _ if check == "email" && !reader.has(ZOD, Version(4, 6, 0)) => Pattern::WithLookahead,
                    pattern => pattern,
                };
                patterns.extend(pattern.stand_in().map(str::to_owned));
                continue;
            }
            let Some(name) =
                [("regex", ""), ("startsWith", "starts_with"), ("endsWith", "ends_with"), ("includes", "includes")]
                    .iter()
                    .find(|it| it.0 == check)
            else {
                continue;
            };
            match (check, reader.settled(argument, Gap::Schema)) {
                ("regex", Value::Regex(regex)) => patterns.extend([self.pattern_of(regex, &mut node, schema)]),
                ("startsWith", Value::Text(text)) => {
                    patterns.extend([format!("^{}{}", escaped(text), if is_third { "" } else { ".*" })])
                }
                ("endsWith", Value::Text(text)) => {
                    patterns.extend([format!("{}{}$", if is_third { "" } else { ".*" }, escaped(text))])
                }
                ("includes", Value::Text(text)) => patterns.extend([escaped(text)]),
                _ => node.push(reader.unread_note(
                    argument,
                    schema.place,
                    "its pattern is computed when the program runs",
                    Extent::Addition,
                )),
            }
            if !is_third {
                format = Some(name.1).filter(|name| {
                    !name.is_empty() && self.options.stands_in_for_patterns && reader.has(ZOD, Version(4, 6, 0))
                });
            }
        }
        format.into_iter().for_each(|format| put(&mut node, "format", format));
        match patterns.len() {
            0 => {}
            1 => put(&mut node, "pattern", patterns[0].as_str()),
            _ => put(
                &mut node,
                "allOf",
                Node::array(patterns.iter().map(|pattern| object([("pattern", pattern.as_str().into())]))),
            ),
        }
        node
    }

    /// Zod drops a pattern's flags. A source keeps their meaning, since its values go to `parse`.
    fn pattern_of(&self, regex: &crate::eval::Regex<'a>, node: &mut Node, schema: &Zod<'a>) -> String {
        use schema_lsp_core::schema::pattern::{Origin, with_flags};
        if self.options.stands_in_for_patterns || !regex.flags.contains(['i', 'm', 's', 'v', 'y']) {
            return regex.source.to_owned();
        }
        with_flags(regex.source, regex.flags, Origin::JavaScript).unwrap_or_else(|| {
            node.push(self.reader.unread_note(
                Value::Absent,
                schema.place,
                "its pattern has a flag that JSON Schema cannot hold",
                Extent::Detail,
            ));
            regex.source.to_owned()
        })
    }
}

fn narrow(node: &mut Node, keyword: &str, digits: &str, is_least: bool) {
    let is_tighter = |old: &str| numbers::compare(digits, old).is_gt() == is_least;
    if node.field(keyword).and_then(Node::as_number).is_none_or(is_tighter) {
        put(node, keyword, number(digits));
    }
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|character| r".*+?^${}()|[]\".contains(character).then_some('\\').into_iter().chain([character]))
        .collect()
}
