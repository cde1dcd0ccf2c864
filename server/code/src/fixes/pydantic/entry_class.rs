//! The class for a map's entries, which is of the same kind as the class that has the map.

use schema_lsp_core::syntax::Edit;

use super::config::{closing_config, forbids_extra_keys};
use super::draft::Draft;
use super::field::{Field, Owner, Type, library_name};
use super::{class_value, kind_of, statement_of};
use crate::eval::Value;
use crate::fixes::source::{Source, insertion, mentions};
use crate::fixes::spelling::Manner;
use crate::generators::pydantic::ClassKind;
use crate::program::{BlockKind, ExprId, ExprKind, Key};

pub struct EntryClasses<'e, 'a> {
    source: Source<'e, 'a>,
    owner: Owner,
    /// The start of the statement that they go before.
    statement: u32,
    /// The types in an alias are bound by then, and the owner's bases may not be.
    is_for_alias: bool,
    text: String,
}

impl<'e, 'a> EntryClasses<'e, 'a> {
    pub fn new(source: Source<'e, 'a>, field: &Field<'_>, maps: &[&Type<'_>]) -> Option<Self> {
        let (owner, statement) = (field.owner, statement_of(source, field.owner, maps));
        // Only a model finds a function's local names again once its annotations are strings.
        let is_lost = !source.indent_at(statement).is_empty()
            && source.module.text.contains("from __future__ import annotations")
            && kind_of(source, owner) != Some(ClassKind::Model);
        let is_for_alias = maps.iter().any(|map| map.alias.is_some());
        (source.starts_line(statement) && !is_lost).then_some(Self {
            source,
            owner,
            statement,
            is_for_alias,
            text: String::new(),
        })
    }

    /// Whether a type means the same outside its class: it has no `Self`, no type variable and no inner class.
    pub fn can_see(&self, written: ExprId) -> bool {
        let (source, module) = (self.source, self.source.module);
        source.expressions_in(source.span(written)).all(|expr| {
            let value = source.value(expr);
            let is_variable = matches!(value, Value::TypeParameter(_))
                || value.as_call().is_some_and(|call| call.callee.name() == Some("TypeVar"));
            let is_member = match source.kind(expr) {
                ExprKind::Name(name) => module.variable_named(name, module[expr].block, u32::MAX).is_some_and(|it| {
                    matches!(module[module[it].block].kind, BlockKind::Class(_)) && !module[it].changes.is_empty()
                }),
                _ => false,
            };
            !is_variable && !is_member && value.imported_name() != Some("Self")
        })
    }

    /// Returns the new class's name.
    pub fn add(&mut self, stem: &str, key: &str, value: &str, draft: &mut Draft<'_, '_>) -> Option<String> {
        let (source, name) = (self.source, self.free_name(stem));
        let statement = source.module[self.owner.body(source)].span;
        let (newline, outer, step) =
            (source.newline(), source.indent_at(self.statement), source.indent_unit(statement));
        let (mut lines, is_closed) = self.header(&name, draft)?;
        if is_closed {
            lines.extend([[step, &closing_config(draft, &Manner::of(source, statement))?].concat(), String::new()]);
        }
        lines.extend([format!("{step}key: {key}"), format!("{step}value: {value}"), String::new()]);
        lines.extend(outer.is_empty().then(String::new));
        for line in &lines {
            self.text.extend([if line.is_empty() { "" } else { outer }, line, newline]);
        }
        Some(name)
    }

    pub fn definitions(self) -> Edit {
        insertion(self.source.above_comments(self.statement), self.text)
    }

    fn free_name(&self, stem: &str) -> String {
        let capitalised = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        let plain = stem.split('_').map(capitalised).collect::<String>() + "Entry";
        let numbered = (2..).map(|number| format!("{plain}{number}"));
        let is_free = |name: &String| mentions(&self.source.module.text, name) + mentions(&self.text, name) == 0;
        std::iter::once(plain.clone()).chain(numbered).find(is_free).expect("the numbers never end")
    }

    /// The lines down to the colon, and whether the body must forbid other keys as the owner does.
    fn header(&self, name: &str, draft: &mut Draft<'_, '_>) -> Option<(Vec<String>, bool)> {
        let source = self.source;
        let with_base = |base: &str, is_closed| Some((vec![format!("class {name}({base}):")], is_closed));
        let Owner::Class(id) = self.owner else { return with_base(&draft.name("pydantic", "BaseModel")?, false) };
        let class = &source.module[id];
        let mut bases = class.arguments.iter().filter(|it| matches!(it.key, Key::Position)).map(|it| it.value);
        let is_empty_base = |base: ExprId| match source.value(base) {
            Value::Class(base) if !self.is_for_alias => source.evaluator.classes_of(base).all(|it| {
                let written = it.written();
                let has_methods = it.frame.module.functions.iter().any(|function| function.class == Some(it.id));
                !has_methods && written.fields.iter().all(|field| field.name == "model_config")
            }),
            _ => false,
        };
        let is_dataclass = |&&decorator: &&ExprId| {
            let function = if let ExprKind::Call(callee, _) = *source.kind(decorator) { callee } else { decorator };
            library_name(source, function) == Some("dataclass")
        };
        match kind_of(source, self.owner)? {
            ClassKind::Dataclass | ClassKind::PydanticDataclass
                if let Some(&own) = class.decorators.iter().find(is_dataclass) =>
            {
                Some((vec![format!("@{}", source.code(own)), format!("class {name}:")], false))
            }
            ClassKind::TypedDict
                if let Some(base) = bases.clone().find(|&it| library_name(source, it) == Some("TypedDict")) =>
            {
                with_base(source.code(base), false)
            }
            // A base with no fields is there for its config, which the entries should have too.
            ClassKind::Model
                if let (Some(base), None) = (bases.next(), bases.next())
                    && is_empty_base(base)
                    && self.can_see(base) =>
            {
                let Value::Class(parent) = source.value(base) else { return None };
                with_base(
                    source.code(base),
                    forbids_extra_keys(source, class_value(source, id)) && !forbids_extra_keys(source, parent),
                )
            }
            _ => with_base(&draft.name("pydantic", "BaseModel")?, forbids_extra_keys(source, class_value(source, id))),
        }
    }
}
