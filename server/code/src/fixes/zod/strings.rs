//! A refused format, or any value, to a described string.

use schema_lsp_core::rules::Effect;
use schema_lsp_core::syntax::{Edit, Node};

use super::chain::{Chain, Link, is_built_on_elsewhere};
use super::titled;
use crate::fixes::description::{HOLDS_JSON, adding_sentence};
use crate::fixes::fault::Check;
use crate::fixes::source::{Source, insertion, named};
use crate::fixes::spelling::Manner;
use crate::fixes::{CodeFix, DROPS_CHECK};
use crate::generators::zod::{self, Options};
use crate::program::{ExprId, ExprKind};
use crate::reader::Reader;

pub fn without_check(source: Source<'_, '_>, chains: &[Chain<'_>], check: &Check) -> Option<CodeFix> {
    let (mut edits, mut first) = (Vec::new(), None);
    for Chain { links, .. } in chains {
        // Only a string's own calls are asked, since any schema around it has the check too.
        let is_string = |link: &&Link<'_>| generated(source, link.call).text_field("type") == Some("string");
        let mut own = links.iter().take_while(is_string);
        let Some(index) = own.position(|link| check.is_in(&generated(source, link.call))) else { continue };
        let culprit = &links[index];
        if culprit.is_method {
            culprit.remove(source, &mut edits)?;
        } else if matches!(culprit.name, "optional" | "readonly" | "lazy" | "pipe" | "preprocess") {
            continue;
        } else {
            culprit.rename(source, "string", &mut edits)?;
            edits.extend(culprit.with_no_arguments(source));
        }
        // The check comes from a schema in another file.
        if culprit.receiver.is_some_and(|receiver| check.is_in(&generated(source, receiver))) {
            return None;
        }
        edits.push(described(source, links, index, &sentence(source, culprit, check))?);
        first = first.or(Some(culprit));
    }
    let first = first?;
    let command = match first.is_method {
        true => format!("Replace `.{}()` with a description", first.name),
        false => format!("Replace `z.{}()` with a described `z.string()`", first.name),
    };
    Some(titled(&command, first, DROPS_CHECK, edits))
}

pub fn as_json_text(source: Source<'_, '_>, chains: &[Chain<'_>]) -> Option<CodeFix> {
    let (mut edits, mut first) = (Vec::new(), None);
    for Chain { links, around } in chains {
        let Some(any) = links.first().filter(|link| matches!(link.name, "any" | "unknown")) else { continue };
        if links.iter().chain(around).any(|link| link.hands_value_on() || link.gives_default())
            || is_built_on_elsewhere(source, chains, any)
        {
            return None;
        }
        any.rename(source, "string", &mut edits)?;
        edits.push(described(source, links, 0, HOLDS_JSON)?);
        first = first.or(Some(any));
    }
    let command = format!("Replace `z.{}()` with a `z.string()` that holds JSON", first?.name);
    Some(titled(&command, first?, Effect::CHANGES_SHAPE, edits))
}

fn generated(source: Source<'_, '_>, schema: ExprId) -> Node {
    let place = source.place(schema);
    zod::schema(&Reader::new(source.evaluator, place, &[]), source.value(schema), place, Options::OUTPUT)
}

/// Zod's own patterns and names for formats would tell the model little.
fn sentence(source: Source<'_, '_>, culprit: &Link<'_>, check: &Check) -> String {
    let argument = culprit.arguments.first().and_then(|first| source.value(first.value).text());
    let own = generated(source, culprit.call);
    match (culprit.name, argument, own.entry("format")) {
        ("startsWith", Some(text), _) => format!("The value starts with {text}."),
        ("endsWith", Some(text), _) => format!("The value ends with {text}."),
        ("includes", Some(text), _) => format!("The value includes {text}."),
        (name, _, Some(format)) if name != "regex" => Check(format.clone()).sentence(),
        _ => check.sentence(),
    }
}

/// Adds to the description that the schema has, or else gives it one. `changed` is the position of the edited call.
fn described(source: Source<'_, '_>, links: &[Link<'_>], changed: usize, sentence: &str) -> Option<Edit> {
    // Zod Mini has no such method.
    if source.value(links[0].callee).package()?.ends_with("mini") {
        return None;
    }
    let is_here = |link: &&Link<'_>| link.constant == links[changed].constant;
    let description = |link: &Link<'_>| match (link.name, source.kind(link.arguments.last()?.value)) {
        ("describe", _) => Some(link.arguments.first()?.value),
        ("meta" | "string", ExprKind::Object(options)) => Some(named(options, "description")?.value),
        _ => None,
    };
    // The last one is what is sent.
    if let Some(written) = links.iter().rev().find_map(description) {
        return adding_sentence(source, written, sentence);
    }
    let last = links[changed..].iter().take_while(is_here).take_while(|link| !link.nests()).last()?;
    let span = source.span(last.call);
    let line_break = links.iter().filter(is_here).filter_map(|link| link.line_break(source)).next_back();
    let text = Manner::of(source, span).string(sentence);
    Some(insertion(span.end, format!("{}.describe({text})", line_break.unwrap_or_default())))
}
