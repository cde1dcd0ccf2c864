//! The edits of one fix, with the imports that it needs and those that it leaves unused.

use schema_lsp_core::syntax::{Edit, Span, apply_edits};

use crate::fixes::in_order;
use crate::fixes::source::{Source, deletion, insertion, mentions};
use crate::fixes::spelling::Listing;
use crate::program::{BlockId, Change, ExprKind, Variable};

/// Modules of the standard library that models are often written with. `typing` is imported among them.
const STANDARD: [&str; 14] = [
    "abc",
    "asyncio",
    "collections",
    "collections.abc",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "json",
    "logging",
    "os",
    "pathlib",
    "re",
    "sys",
];

pub struct Draft<'e, 'a> {
    source: Source<'e, 'a>,
    /// Where the names that it asks for are used.
    block: BlockId,
    /// The start of the line by which they must be bound.
    line: u32,
    pub edits: Vec<Edit>,
    /// Each module with a name in it.
    missing: Vec<(&'static str, &'static str)>,
}

/// One name that an `import` statement binds.
struct Import<'a> {
    variable: &'a Variable,
    change: &'a Change,
    module: &'a str,
    /// `None` for the module itself.
    name: Option<&'a str>,
    alias: Span,
}

fn imports<'a>(source: Source<'_, 'a>) -> impl Iterator<Item = Import<'a>> {
    let changes =
        source.module.variables.iter().flat_map(|variable| variable.changes.iter().map(move |it| (variable, it)));
    changes.filter_map(move |(variable, change)| {
        let value = change.assigned()?;
        let (module, name) = match source.kind(value) {
            ExprKind::Attribute(module, name) => (*module, Some(name.as_str())),
            _ => (value, None),
        };
        let ExprKind::Import(module) = source.kind(module) else { return None };
        Some(Import { variable, change, module, name, alias: source.span(value) })
    })
}

impl<'e, 'a> Draft<'e, 'a> {
    pub fn new(source: Source<'e, 'a>, block: BlockId, line: u32) -> Self {
        Self { source, block, line, edits: Vec::new(), missing: Vec::new() }
    }

    /// How the file spells something of a module's, which is imported if need be. `None` if its name is taken.
    pub fn name(&mut self, module: &'static str, name: &'static str) -> Option<String> {
        let (source, file) = (self.source, self.source.module);
        let visible = |name: &str| file.variable_named(&name.into(), self.block, u32::MAX);
        // One under `if TYPE_CHECKING:` is not there when the program runs.
        let is_usable = |import: &Import<'_>| {
            (import.module == module
                || module == "typing" && import.module == "typing_extensions" && import.name.is_some())
                && import.change.span.end <= self.line
                && file.blocks_around(self.block).any(|block| block == import.change.block)
                && visible(&import.variable.name).is_some_and(|it| std::ptr::eq(&file[it], import.variable))
        };
        let usable: Vec<_> = imports(source).filter(is_usable).collect();
        if let Some(own) = usable.iter().find(|import| import.name == Some(name)) {
            return Some(own.variable.name.to_string());
        }
        if let Some(whole) = usable.iter().find(|import| import.name.is_none()) {
            return Some(format!("{}.{name}", whole.variable.name));
        }
        match visible(name).map(|variable| &file[variable].changes[..]) {
            // A module of the project may pass it on.
            Some([only]) if only.block == BlockId::MODULE && only.span.end <= self.line => {
                source.value(only.assigned()?).is(module, name).then(|| name.to_owned())
            }
            Some(_) => None,
            None => {
                if !self.missing.contains(&(module, name)) {
                    self.missing.push((module, name));
                }
                Some(name.to_owned())
            }
        }
    }

    /// `None` if the program has its own meaning for it.
    pub fn builtin(&self, name: &'static str) -> Option<String> {
        let file = self.source.module;
        let hiding = file.variable_named(&name.into(), self.block, u32::MAX);
        hiding.is_none_or(|variable| file[variable].changes.is_empty()).then(|| name.to_owned())
    }

    pub fn finish(mut self) -> Option<Vec<Edit>> {
        let (source, edits) = (self.source, in_order(std::mem::take(&mut self.edits))?);
        let after = apply_edits(&source.module.text, &edits);
        let is_package = source.module.path.ends_with("__init__.py");
        let is_left_unused = |import: &Import<'_>| {
            let name = &*import.variable.name;
            !is_package
                && edits.iter().any(|edit| mentions(source.text(edit.span), name) > 0)
                && mentions(&after, name) == 1
        };
        let mut at_top: Vec<_> = imports(source)
            .filter(|it| it.change.block == BlockId::MODULE && it.change.span.end <= self.line)
            .collect();
        at_top.sort_by_key(|import| import.alias);
        let (mut of_imports, mut statements) = (Vec::new(), Vec::new());
        self.missing.sort_unstable();
        for names in at_top.chunk_by(|one, other| one.change.span == other.change.span) {
            let (statement, module) = (names[0].change.span, names[0].module);
            let mut listing = Listing::new(source, statement, names.iter().map(|import| import.alias));
            let has_names = names[0].name.is_some();
            let added: Vec<_> = self.missing.extract_if(.., |(wanted, _)| *wanted == module && has_names).collect();
            let unused: Vec<_> = names.iter().filter(|import| has_names && is_left_unused(import)).collect();
            unused.iter().for_each(|import| listing.remove(import.alias));
            added.iter().for_each(|(_, name)| listing.insert_in_order(name));
            if listing.is_empty() {
                let line =
                    Span { start: source.line_start(statement.start), end: source.next_line_start(statement.end) };
                let is_alone = source.text(line).trim_end() == source.text(statement);
                of_imports.extend(is_alone.then(|| deletion(line.start, line.end)));
            } else if !added.is_empty() || !unused.is_empty() {
                of_imports.extend(listing.edits(source));
            }
            if source.line_start(statement.start) == statement.start {
                statements.push((statement, module));
            }
        }
        for names in self.missing.chunk_by(|one, other| one.0 == other.0).rev() {
            let listed: Vec<&str> = names.iter().map(|(_, name)| *name).collect();
            of_imports.push(self.new_import(names[0].0, &listed.join(", "), &statements));
        }
        Some([of_imports, edits].concat())
    }

    /// `statements` are the imports at the top level, each with its module.
    fn new_import(&self, module: &str, names: &str, statements: &[(Span, &str)]) -> Edit {
        let (source, newline) = (self.source, self.source.newline());
        let line = format!("from {module} import {names}{newline}");
        let may_precede = |other: &str| module != "typing" || other == "__future__" || STANDARD.contains(&other);
        let before = statements.iter().take_while(|(_, other)| may_precede(other) && !other.starts_with('.')).last();
        match (before, statements.first()) {
            (Some((before, _)), _) => insertion(source.next_line_start(before.end), line),
            (None, Some((first, _))) => insertion(first.start, line),
            (None, None) => {
                let outermost =
                    source.module.blocks_around(self.block).filter(|&block| block != BlockId::MODULE).last();
                let start = outermost.map_or(self.line, |block| source.module[block].span.start.min(self.line));
                insertion(source.line_start(start), [&line, newline, newline].concat())
            }
        }
    }
}
