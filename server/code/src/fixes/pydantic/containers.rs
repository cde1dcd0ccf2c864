//! A map to a list of entries, and a set to a list.

use schema_lsp_core::rules::Effect;
use schema_lsp_core::syntax::Span;

use super::draft::Draft;
use super::draft_for;
use super::entry_class::EntryClasses;
use super::field::{Fallback, Field, Type, call_of, library_name};
use super::needs_brackets;
use crate::fixes::source::{Source, named, replacement};
use crate::fixes::{CodeFix, VALUES_BECOME_STRINGS};
use crate::program::{ExprId, ExprKind, Key};

const MAPS: [&str; 7] = ["dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "DefaultDict", "defaultdict"];
const SETS: [&str; 6] = ["set", "frozenset", "Set", "FrozenSet", "AbstractSet", "MutableSet"];

pub fn as_list<'a>(source: Source<'_, 'a>, field: &Field<'a>) -> Option<CodeFix> {
    let sets: Vec<_> = field.types_named(&SETS).collect();
    let mut draft = field.may_retype(source, &sets).then(|| draft_for(source, field, &sets))?;
    for set in &sets {
        let list = list_like(source, set, &mut draft)?;
        draft.edits.push(replacement(source.span(set.head), list));
    }
    rewrite_defaults(source, field, &sets, &mut draft, |value| {
        let items = source.code(value).strip_prefix('{').filter(|_| matches!(source.kind(value), ExprKind::List(_)))?;
        Some(format!("[{}]", items.strip_suffix('}')?))
    })?;
    let command = format!("Replace `{}` with a list", sets[0].name);
    Some(CodeFix::costing(&command, sets[0].alias, "items may repeat", draft.finish()?))
}

pub fn as_entries<'a>(source: Source<'_, 'a>, field: &Field<'a>) -> Option<CodeFix> {
    let maps: Vec<_> = field.types_named(&MAPS).collect();
    // Examples would still show maps, and one class cannot come before both an alias and what it is made of.
    let has_examples = field.settings(source).iter().any(|(_, arguments)| named(arguments, "examples").is_some());
    if !field.may_retype(source, &maps) || has_examples || maps.iter().any(|map| map.alias != maps[0].alias) {
        return None;
    }
    let (draft, classes) = (draft_for(source, field, &maps), EntryClasses::new(source, field, &maps)?);
    let mut lister = Lister { source, maps: &maps, draft, classes, had_any: false };
    let mut names = Vec::new();
    for map in lister.outermost_in(Span::new(0, source.module.text.len())) {
        let (list, name) = lister.list_for(map, field.name)?;
        lister.draft.edits.push(replacement(source.span(map.expr), list));
        names.push(name);
    }
    let Lister { mut draft, classes, had_any, .. } = lister;
    rewrite_defaults(source, field, &maps, &mut draft, |value| {
        let (ExprKind::Object(members), [_]) = (source.kind(value), &maps[..]) else { return None };
        let entries = members.iter().map(|member| {
            let is_text = matches!(source.kind(member.value), ExprKind::Text(_));
            let stays_valid = !matches!(member.key, Key::SpreadObject) && (is_text || !had_any);
            stays_valid
                .then(|| format!("{}(key={}, value={})", names[0], source.text(member.span), source.code(member.value)))
        });
        Some(format!("[{}]", entries.collect::<Option<Vec<_>>>()?.join(", ")))
    })?;
    draft.edits.push(classes.definitions());
    let command = format!("Replace `{}` with a list of `{}`", maps[0].name, names[0]);
    let cost = if had_any { VALUES_BECOME_STRINGS } else { Effect::CHANGES_SHAPE };
    Some(CodeFix::costing(&command, maps[0].alias, cost, draft.finish()?))
}

/// `list` or `List`, whichever goes with the type that it replaces and with the file.
fn list_like(source: Source<'_, '_>, old: &Type<'_>, draft: &mut Draft<'_, '_>) -> Option<String> {
    let text = &source.module.text;
    let is_old_style = match old.name {
        "Dict" | "DefaultDict" | "Set" | "FrozenSet" => true,
        _ if old.name.starts_with(char::is_lowercase) && !old.arguments.is_empty() => false,
        _ => text.contains("List[") && !text.contains("list["),
    };
    draft.builtin("list").filter(|_| !is_old_style).or_else(|| draft.name("typing", "List"))
}

/// Keeps the defaults valid. `filled` writes one that has items as a list.
fn rewrite_defaults<'a>(
    source: Source<'_, 'a>,
    field: &Field<'a>,
    changed: &[&Type<'_>],
    draft: &mut Draft<'_, '_>,
    filled: impl Fn(ExprId) -> Option<String>,
) -> Option<()> {
    let is_outermost = changed.iter().any(|it| it.is_outermost);
    for default in field.defaults(source) {
        let edit = match default {
            Fallback::Value(value) if matches!(source.kind(value), ExprKind::Null) => continue,
            _ if !is_outermost && default.holds_nothing(source) => continue,
            _ if !is_outermost => return None,
            Fallback::Factory(function) => {
                library_name(source, function).filter(|name| MAPS.contains(name) || SETS.contains(name))?;
                replacement(source.span(function), draft.builtin("list")?)
            }
            // A dataclass refuses a list as a plain default.
            Fallback::Value(value) if call_of(source, value, &["frozenset"]).is_some() => return None,
            Fallback::Value(value) if default.holds_nothing(source) => replacement(source.span(value), "[]"),
            Fallback::Value(value) => replacement(source.span(value), filled(value)?),
        };
        draft.edits.push(edit);
    }
    Some(())
}

struct Lister<'m, 'e, 'a> {
    source: Source<'e, 'a>,
    maps: &'m [&'m Type<'m>],
    draft: Draft<'e, 'a>,
    classes: EntryClasses<'e, 'a>,
    /// The values of a map could be anything, which strict mode cannot express either.
    had_any: bool,
}

impl<'m> Lister<'m, '_, '_> {
    fn outermost_in(&self, span: Span) -> Vec<&'m Type<'m>> {
        let span_of = |map: &Type<'_>| self.source.span(map.expr);
        let inside = || self.maps.iter().copied().filter(|map| span.contains(span_of(map)));
        inside()
            .filter(|map| !inside().any(|other| other.expr != map.expr && span_of(other).contains(span_of(map))))
            .collect()
    }

    /// The list's type, and the name of its entries, which starts with `stem`.
    fn list_for(&mut self, map: &Type<'_>, stem: &str) -> Option<(String, String)> {
        let (keys, values) = match map.arguments[..] {
            [] => (None, None),
            [keys, values] => (Some(keys), Some(values)),
            _ => return None,
        };
        let is_typed =
            |&expr: &ExprId| !matches!(library_name(self.source, expr), Some("Any" | "object" | "JsonValue"));
        let [keys, values] = [keys, values].map(|part| part.filter(is_typed));
        self.had_any |= values.is_none();
        let [key, value] = [keys, values].map(|part| match part {
            Some(part) => self.rewritten(part, &format!("{stem}_value")),
            None => self.draft.builtin("str"),
        });
        let name = self.classes.add(stem, &key?, &value?, &mut self.draft)?;
        Some((format!("{}[{name}]", list_like(self.source, map, &mut self.draft)?), name))
    }

    /// A type's code, with lists for the maps in it.
    fn rewritten(&mut self, expr: ExprId, stem: &str) -> Option<String> {
        let (source, span) = (self.source, self.source.span(expr));
        self.classes.can_see(expr).then_some(())?;
        let (mut code, mut start) = (String::new(), span.start);
        for map in self.outermost_in(span) {
            code.extend([source.text(Span { start, end: source.span(map.expr).start }), &self.list_for(map, stem)?.0]);
            start = source.span(map.expr).end;
        }
        code.push_str(source.text(Span { start, ..span }));
        Some(if needs_brackets(source, expr) { format!("({code})") } else { code })
    }
}
