//! `.optional()` to `.nullable()`.

use schema_lsp_core::rules::Effect;

use super::chain::{Chain, Link};
use super::titled;
use crate::eval::{Item, Value};
use crate::fixes::CodeFix;
use crate::fixes::source::Source;
use crate::generators::zod::{self, Options};
use crate::program::{ExprId, ExprKind};
use crate::reader::Reader;

pub fn require(source: Source<'_, '_>, chain: &Chain<'_>) -> Option<CodeFix> {
    let own = chain.links.rsplit(Link::nests).next()?;
    let is_optional = |link: &Link<'_>| matches!(link.name, "optional" | "exactOptional" | "nullish");
    let is_default = |link: &Link<'_>| matches!(link.name, "default" | "prefault");
    let first = own.iter().position(|link| is_optional(link) || is_default(link))?;
    let default = own.iter().rfind(|link| is_default(link));
    let has_nullable = own.iter().any(|link| link.name == "nullable");
    // With a default, the program never saw the value missing, and expects no null in its place.
    let leaves_value_missing = default.is_none_or(|link| {
        link.arguments.first().is_none_or(|it| matches!(source.kind(it.value), ExprKind::Undefined | ExprKind::Null))
    });
    let nullish = own.iter().find(|link| link.name == "nullish");
    let renamed =
        nullish.or(own.iter().find(|link| is_optional(link) && leaves_value_missing)).filter(|_| !has_nullable);
    let brings_null = renamed.is_some() && nullish.is_none();
    if brings_null && own[first..].iter().any(Link::hands_value_on) || may_be_missing(source, own[first].receiver?) {
        return None;
    }
    let mut edits = Vec::new();
    for link in own.iter().filter(|link| is_optional(link) || is_default(link)) {
        match renamed {
            Some(renamed) if renamed.call == link.call => link.rename(source, "nullable", &mut edits),
            _ => link.remove(source, &mut edits),
        }?;
    }
    let changed = default.unwrap_or(&own[first]);
    let (command, cost) = match renamed {
        _ if default.is_some() => (format!("Require it, without `.{}()`", changed.name), "drops the default"),
        Some(link) => (format!("Replace `.{}()` with `.nullable()`", link.name), Effect::NULL_FOR_ABSENCE),
        None => (format!("Remove `.{}()`", changed.name), Effect::NULL_FOR_ABSENCE),
    };
    Some(CodeFix { is_preferred: default.is_none(), ..titled(&command, changed, cost, edits) })
}

/// Whether a field with this schema is optional, as one from another file may be.
fn may_be_missing(source: Source<'_, '_>, schema: ExprId) -> bool {
    let place = source.place(schema);
    let shape = Value::Object(source.evaluator.collection(&[Item::named("field", source.value(schema), place)], place));
    zod::schema(&Reader::new(source.evaluator, place, &[]), shape, place, Options::INPUT).field("required").is_none()
}
