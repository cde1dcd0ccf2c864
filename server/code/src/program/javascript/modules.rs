//! Imports and exports.

use oxc_ast::ast::{self, ImportDeclarationSpecifier as Specifier, ModuleDeclaration};

use super::{Reader, span};
use crate::program::*;

impl Reader<'_> {
    pub(super) fn import_or_export(&mut self, declaration: &ModuleDeclaration<'_>) {
        let at = span(declaration);
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => {
                let module = self.import(&import.source);
                for specifier in import.specifiers.iter().flatten() {
                    let value = match specifier {
                        Specifier::ImportSpecifier(named) => {
                            self.member_of(module, &named.imported.name(), span(specifier))
                        }
                        Specifier::ImportDefaultSpecifier(_) => self.member_of(module, "default", span(specifier)),
                        Specifier::ImportNamespaceSpecifier(_) => module,
                    };
                    self.builder.define(BlockId::MODULE, &specifier.local().name, value, Span::NOWHERE);
                }
            }
            ModuleDeclaration::ExportDeclaration(export) => {
                for name in self.declaration(&export.declaration) {
                    self.export_variable(&name, &name, at);
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    self.export_variable(&specifier.exported.name(), &specifier.local.name(), span(specifier));
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let module = self.import(&export.source);
                for specifier in &export.specifiers {
                    let value = self.member_of(module, &specifier.local.name(), span(specifier));
                    self.export(&specifier.exported.name(), value);
                }
            }
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let module = self.import(&export.source);
                match &export.exported {
                    Some(name) => self.export(&name.name(), module),
                    None => self.builder.module.star_imports.push(module),
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => self.export_default(&export.declaration),
            _ => {}
        }
    }

    fn export_default(&mut self, exported: &ast::ExportDefaultDeclarationKind<'_>) {
        let (name, value) = match exported {
            ast::ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                (function.id.as_ref(), self.function(function, None, FunctionKind::Plain))
            }
            ast::ExportDefaultDeclarationKind::ClassDeclaration(class) => (class.id.as_ref(), self.class(class)),
            other => match other.as_expression() {
                Some(value) => (None, self.expr(value)),
                None => return,
            },
        };
        if let Some(name) = name {
            self.builder.define(BlockId::MODULE, &name.name, value, Span::NOWHERE);
        }
        self.export("default", value);
    }

    /// The name that `module.exports = …` or `exports.name = …` exports, if the target is one of those.
    pub(super) fn exported_by(&self, target: ExprId) -> Option<LeanStr> {
        let module = &self.builder.module;
        let is_name = |expr: ExprId, wanted: &str| matches!(&module[expr].kind, ExprKind::Name(name) if name == wanted);
        let is_whole = |expr: ExprId| matches!(&module[expr].kind, ExprKind::Attribute(object, name) if name == "exports" && is_name(*object, "module"));
        match &module[target].kind {
            _ if is_whole(target) => Some(WHOLE_EXPORT.into()),
            ExprKind::Attribute(object, name) if is_whole(*object) || is_name(*object, "exports") => Some(name.clone()),
            _ => None,
        }
    }

    pub(super) fn export(&mut self, name: &str, value: ExprId) {
        self.builder.define(BlockId::EXPORTS, name, value, self.builder.module[value].span);
    }

    /// Importers see the variable as it is at the end of the module.
    fn export_variable(&mut self, exported: &str, local: &str, at: Span) {
        let end = self.builder.module[BlockId::MODULE].span.end;
        let value = self.builder.add(ExprKind::Name(local.into()), Span { start: end, end });
        self.builder.define(BlockId::EXPORTS, exported, value, at);
    }

    fn import(&mut self, source: &ast::StringLiteral<'_>) -> ExprId {
        self.builder.add(ExprKind::Import(source.value.as_str().into()), span(source))
    }

    fn member_of(&mut self, module: ExprId, name: &str, at: Span) -> ExprId {
        self.builder.add(ExprKind::Attribute(module, name.into()), at)
    }
}
