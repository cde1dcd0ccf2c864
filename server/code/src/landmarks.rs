//! Finds a model's or a field's name from what a running program can tell: a class's name, or the place of a call.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::program::{BlockId, Entry, ExprId, ExprKind, Key, Language, Module};

/// Ends a search through variables that name each other.
const MOST_HOPS: usize = 8;

pub struct Landmarks(Module);

impl Landmarks {
    pub fn parse(path: &Path, text: Arc<String>) -> Self {
        Self(Module::parse(path, text, Language::of(path).unwrap_or(Language::JavaScript)))
    }

    /// Where `Outer.Inner.field` is declared last.
    pub fn named(&self, dotted: &str) -> Option<Range<usize>> {
        let module = &self.0;
        let (outer, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let last_value = |block, name| {
            module[module.variable_in(block, name)?].changes.iter().rfind(|change| change.assigned().is_some())
        };
        let mut block = BlockId::MODULE;
        for scope in outer.split('.').filter(|scope| !scope.is_empty()) {
            let mut value = last_value(block, scope)?.assigned()?;
            while let ExprKind::Decorated(_, inner) = module[value].kind {
                value = inner;
            }
            block = match module[value].kind {
                ExprKind::Class(class) => module[class].body,
                ExprKind::Function(function) => module[function].body,
                _ => return None,
            };
        }
        let class = module.class_around(block).map(|class| &module[class]).filter(|class| class.body == block);
        if let Some(field) = class.and_then(|class| class.fields.iter().rfind(|field| field.name == name)) {
            return Some(field.span.range());
        }
        let change = last_value(block, name)?;
        let start = match &module[change.assigned()?].kind {
            ExprKind::Class(class) => module[*class].name_span.start as usize,
            ExprKind::Attribute(owner, _) if matches!(module[*owner].kind, ExprKind::Import(_)) => return None,
            _ => change.span.start as usize + module.text[change.span.range()].find(name)?,
        };
        Some(start..start + name.len())
    }

    /// Whether a comment turns the rule off at the offset.
    pub fn ignores(&self, code: &str, offset: usize) -> bool {
        self.0.directives.iter().any(|directive| directive.hides(code, offset))
    }

    /// `name` in `const name = …`, around `offset`.
    pub fn declared_name(&self, offset: usize) -> Option<Range<usize>> {
        let assignments =
            self.0.variables.iter().flat_map(|variable| variable.changes.iter().map(|change| (&variable.name, change)));
        let around = assignments.filter(|(name, change)| {
            change.assigned().is_some()
                && change.span.range().contains(&offset)
                && self.0.text[change.span.range()].starts_with(&***name)
        });
        let (name, change) = around.max_by_key(|(_, change)| change.span.start)?;
        Some(change.span.start as usize..change.span.start as usize + name.len())
    }

    /// `key` in `z.object({ key: … })` or `.extend({ key: … })`, where `offset` is in the callee.
    pub fn key_in_arguments(&self, offset: usize, key: &str) -> Option<Range<usize>> {
        // An expression comes after those inside it.
        let arguments = self.0.exprs.iter().find_map(|expr| match &expr.kind {
            ExprKind::Call(_, arguments) if expr.span.range().contains(&offset) => Some(arguments),
            _ => None,
        })?;
        arguments.iter().rev().find_map(|argument| self.key_in(argument.value, key, MOST_HOPS))
    }

    /// `key` in `key: …`, around `offset`.
    pub fn key_of_value(&self, offset: usize, key: &str) -> Option<Range<usize>> {
        let is_around =
            |entry: &&Entry| (entry.span.start as usize..self.0[entry.value].span.end as usize).contains(&offset);
        self.0.exprs.iter().find_map(|expr| match &expr.kind {
            ExprKind::Object(entries) => {
                entries.iter().filter(is_around).find(|entry| is_named(entry, key)).map(|entry| entry.span.range())
            }
            _ => None,
        })
    }

    fn key_in(&self, value: ExprId, key: &str, hops: usize) -> Option<Range<usize>> {
        let (module, expr) = (&self.0, &self.0[value]);
        // The key is no field in `.pick({ key: true })` or `.refine(check, { key: "text" })`.
        let is_data = |value: ExprId| {
            matches!(
                module[value].kind,
                ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Template(_) | ExprKind::List(_)
            )
        };
        match &expr.kind {
            ExprKind::Object(entries) => entries.iter().rev().find_map(|entry| match entry.key {
                Key::SpreadObject => self.key_in(entry.value, key, hops),
                _ => (is_named(entry, key) && !is_data(entry.value)).then(|| entry.span.range()),
            }),
            ExprKind::Name(name) => {
                let variable = module.variable_named(name, expr.block, expr.span.start)?;
                self.key_in(module[variable].changes.first()?.assigned()?, key, hops.checked_sub(1)?)
            }
            _ => None,
        }
    }
}

fn is_named(entry: &Entry, key: &str) -> bool {
    matches!(&entry.key, Key::Name(name) if name == key)
}
