//! Functions and classes.

use oxc_ast::ast::{self, ClassElement, MethodDefinitionKind};
use oxc_ast_visit::Visit;

use super::{Reader, span};
use crate::program::*;

impl Reader<'_> {
    /// `key` names a method.
    pub(super) fn function(
        &mut self,
        function: &ast::Function<'_>,
        key: Option<&ast::PropertyKey<'_>>,
        kind: FunctionKind,
    ) -> ExprId {
        let name = key.and_then(ast::PropertyKey::name).or(function.id.as_ref().map(|name| name.name.as_str().into()));
        let name_span = key.map(span).or(function.id.as_ref().map(span)).unwrap_or(span(function));
        let id = self.builder.open_function(&name.unwrap_or_default(), name_span, kind, span(function));
        self.signature(id, &function.params, function.return_type.as_deref());
        if function.generator || function.body.is_none() {
            let unknown = self.builder.add(ExprKind::Opaque, name_span);
            self.builder.exit(Some(unknown), name_span);
        }
        if let Some(body) = &function.body {
            self.visit_statements(&body.statements);
        }
        self.builder.close();
        self.builder.add(ExprKind::Function(id), span(function))
    }

    pub(super) fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression<'_>) -> ExprId {
        let id = self.builder.open_function("", span(arrow), FunctionKind::Arrow, span(arrow));
        self.signature(id, &arrow.params, arrow.return_type.as_deref());
        if let ast::ArrowFunctionBody::FunctionBody(body) = &arrow.body {
            self.visit_statements(&body.statements);
        } else if let Some(result) = arrow.body.as_expression() {
            let value = self.expr(result);
            self.builder.exit(Some(value), span(result));
        }
        self.builder.close();
        self.builder.add(ExprKind::Function(id), span(arrow))
    }

    fn signature(
        &mut self,
        id: FunctionId,
        parameters: &ast::FormalParameters<'_>,
        returns: Option<&ast::TSTypeAnnotation<'_>>,
    ) {
        self.builder.module[id].return_type = self.annotation(returns);
        let body = self.builder.block;
        for written in &parameters.items {
            let (name, at) =
                (written.pattern.get_identifier_name().map_or("", |name| name.as_str()), span(&written.pattern));
            let annotation = self.annotation(written.type_annotation.as_deref());
            let default = written.initializer.as_ref().map(|default| self.expr(default));
            let parameter =
                Parameter { name: name.into(), span: at, kind: ParameterKind::Positional, annotation, default };
            let value = self.builder.parameter(id, parameter);
            self.bind(&written.pattern, value, body, Span { start: at.start, end: at.start });
            // `constructor(private client: OpenAI)` sets a property too.
            if let Some(class) =
                self.builder.module[id].class.filter(|_| written.accessibility.is_some() || written.readonly)
            {
                self.builder.define(self.builder.module[class].instance, name, value, at);
            }
        }
        if let Some(rest) = &parameters.rest {
            let at = span(&**rest);
            let parameter = Parameter {
                name: "".into(),
                span: at,
                kind: ParameterKind::OtherPositions,
                annotation: None,
                default: None,
            };
            let value = self.builder.parameter(id, parameter);
            self.bind(&rest.rest.argument, value, body, at);
        }
    }

    pub(super) fn class(&mut self, class: &ast::Class<'_>) -> ExprId {
        let base = class.heritage.as_ref().map(|heritage| self.expr(&heritage.expression));
        let bases = base.map(|base| self.builder.positional(base)).into_iter().collect();
        let name_span = class.id.as_ref().map_or(span(class), span);
        let id = self.builder.open_class(
            class.id.as_ref().map_or("", |name| name.name.as_str()),
            name_span,
            bases,
            span(class),
        );
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(method) => self.method(method),
                ClassElement::PropertyDefinition(property) => self.property(property, id),
                _ => {}
            }
        }
        self.builder.close();
        self.builder.add(ExprKind::Class(id), name_span)
    }

    fn method(&mut self, method: &ast::MethodDefinition<'_>) {
        let kind = match method.kind {
            MethodDefinitionKind::Constructor => FunctionKind::Constructor,
            MethodDefinitionKind::Get => FunctionKind::Getter,
            _ if method.r#static => FunctionKind::ClassMethod,
            _ => FunctionKind::Method,
        };
        let value = self.function(&method.value, Some(&method.key), kind);
        if let Some(name) = method.key.name().filter(|_| method.kind != MethodDefinitionKind::Set) {
            self.builder.define(self.builder.block, &name, value, span(method));
        }
    }

    /// Its value may use `this`, so it is read as a method that sets it.
    fn property(&mut self, property: &ast::PropertyDefinition<'_>, class: ClassId) {
        let (Some(name), at) = (property.key.name(), span(property)) else { return };
        let holder = if property.r#static { self.builder.block } else { self.builder.module[class].instance };
        let variable = self.builder.declare(holder, &name);
        self.builder.module[variable].annotation = self.annotation(property.type_annotation.as_deref());
        let Some(value) = &property.value else { return };
        if !property.r#static {
            self.builder.open_function("", at, FunctionKind::Method, at);
        }
        let value = self.expr(value);
        self.builder.define(holder, &name, value, at);
        if !property.r#static {
            self.builder.close();
        }
    }
}
