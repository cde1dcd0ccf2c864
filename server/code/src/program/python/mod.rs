//! Python's statements.

mod expressions;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, PySourceType, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::builder::Builder;
use super::*;

pub fn parses(code: &str) -> bool {
    ruff_python_parser::parse_module(code).is_ok()
}

pub fn read(code: &str, builder: &mut Builder) {
    let parsed = ruff_python_parser::parse_unchecked_source(code, PySourceType::Python);
    let mut reader = Reader { builder, outer_names: Vec::new(), quoted_at: None };
    // The parser goes on after an error, but what it makes of the rest is a guess.
    if let Some(error) = parsed.errors().first() {
        return reader.builder.fault(reader.span(error.location), format!("it has a syntax error: {}", error.error));
    }
    reader.statements(parsed.suite());
    if !builder.module.is_notebook() {
        builder.module.statement_ends = parsed.suite().iter().map(|statement| statement.end().into()).collect();
    }
    let comments = parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Comment);
    directives::read(code, comments.map(|token| token.range().into()), builder);
}

struct Reader<'b> {
    builder: &'b mut Builder,
    /// What `global` and `nonlocal` name, each with the scope that says so.
    outer_names: Vec<(BlockId, LeanStr)>,
    /// The string whose content is being read as a type.
    quoted_at: Option<Span>,
}

impl Reader<'_> {
    fn span(&self, node: impl Ranged) -> Span {
        self.quoted_at.unwrap_or_else(|| self.builder.span(node.start().into(), node.end().into()))
    }

    fn statements(&mut self, body: &[Stmt]) {
        for (index, statement) in body.iter().enumerate() {
            self.statement(statement, body.get(index + 1));
        }
    }

    fn block(&mut self, kind: BlockKind, body: &[Stmt]) {
        if let (Some(first), Some(last)) = (body.first(), body.last()) {
            self.builder.open(kind, self.span(first.range().cover(last.range())));
            self.statements(body);
            self.builder.close();
        }
    }

    fn statement(&mut self, statement: &Stmt, next: Option<&Stmt>) {
        let span = self.span(statement);
        let perhaps = BlockKind::Branch { test: None, statement: span };
        match statement {
            Stmt::FunctionDef(function) => self.function(function, span),
            Stmt::ClassDef(class) => self.class(class, span),
            Stmt::Return(exit) => {
                let value = match &exit.value {
                    Some(value) => self.expr(value),
                    None => self.builder.add(ExprKind::Null, span),
                };
                self.builder.exit(Some(value), span);
            }
            Stmt::Raise(_) => self.builder.exit(None, span),
            Stmt::Delete(delete) => {
                for target in delete.targets.iter().filter(|target| !target.is_name_expr()) {
                    let target = self.expr(target);
                    self.builder.change(target, ChangeKind::Delete, span);
                }
            }
            Stmt::TypeAlias(alias) => {
                let Some(name) = alias.name.as_name_expr() else { return };
                let target = self.annotation(&alias.value);
                let is_generic = alias.type_params.is_some();
                let kind =
                    if is_generic { ExprKind::Opaque } else { ExprKind::TypeAlias(name.id.as_str().into(), target) };
                let value = self.builder.add(kind, self.span(name));
                self.assign(&alias.name, value, span);
            }
            Stmt::Assign(assign) => {
                let value = self.expr(&assign.value);
                for target in &assign.targets {
                    self.assign(target, value, span);
                    self.field(target, None, Some(value), next);
                }
            }
            Stmt::AugAssign(assign) => {
                let value = self.binary(assign.op, &assign.target, &assign.value);
                let value = self.builder.add(value, span);
                self.assign(&assign.target, value, span);
            }
            Stmt::AnnAssign(assign) => self.annotated_assignment(assign, span, next),
            Stmt::For(each) => {
                let over = self.expr(&each.iter);
                self.builder.open(BlockKind::Loop, span);
                let element = self.builder.add(ExprKind::ElementOf(over), self.span(&*each.target));
                self.assign(&each.target, element, self.span(&*each.iter));
                self.statements(&each.body);
                self.builder.close();
                self.block(perhaps, &each.orelse);
            }
            Stmt::While(repeat) => {
                self.expr(&repeat.test);
                self.block(BlockKind::Loop, &repeat.body);
                self.block(perhaps, &repeat.orelse);
            }
            Stmt::If(choice) => {
                self.branches(Some(&choice.test), &choice.body, &choice.elif_else_clauses, statement.range())
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let value = self.expr(&item.context_expr);
                    if let Some(target) = &item.optional_vars {
                        self.assign(target, value, self.span(item));
                    }
                }
                self.statements(&with.body);
            }
            Stmt::Match(choice) => self.cases(choice, span),
            Stmt::Try(attempt) => {
                self.statements(&attempt.body);
                for ast::ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                    // What stands in for an optional import is not what the program means to use.
                    if !attempt.body.iter().any(|line| matches!(line, Stmt::Import(_) | Stmt::ImportFrom(_))) {
                        self.block(BlockKind::Branch { test: None, statement: self.span(handler) }, &handler.body);
                    }
                }
                self.statements(&attempt.orelse);
                self.statements(&attempt.finalbody);
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let top = alias.name.split('.').next().unwrap_or_default();
                    let (name, module) =
                        alias.asname.as_ref().map_or((top, top), |name| (name.as_str(), alias.name.as_str()));
                    let value = self.builder.add(ExprKind::Import(module.into()), self.span(alias));
                    self.assign_name(name, value, span);
                }
            }
            Stmt::ImportFrom(import) => {
                let path = ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |name| name.as_str());
                let module = self.builder.add(ExprKind::Import(path.into()), span);
                for alias in &import.names {
                    if alias.name.as_str() == "*" {
                        self.builder.module.star_imports.push(module);
                        continue;
                    }
                    let value =
                        self.builder.add(ExprKind::Attribute(module, alias.name.as_str().into()), self.span(alias));
                    self.assign_name(alias.asname.as_ref().unwrap_or(&alias.name), value, span);
                }
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                for name in names {
                    self.outer_names.push((self.builder.scope(), name.as_str().into()));
                    if statement.is_global_stmt() {
                        self.builder.declare(BlockId::MODULE, name);
                    }
                }
            }
            Stmt::Expr(line) if !line.value.is_string_literal_expr() => drop(self.expr(&line.value)),
            Stmt::Assert(claim) => drop(self.expr(&claim.test)),
            _ => {}
        }
    }

    /// `if`, with each `elif` as an `if` inside an `else`.
    fn branches(&mut self, test: Option<&ast::Expr>, body: &[Stmt], rest: &[ast::ElifElseClause], whole: TextRange) {
        let Some(test) = test else { return self.statements(body) };
        let (test, statement) = (self.expr(test), self.span(whole));
        self.block(BlockKind::Branch { test: Some((test, true)), statement }, body);
        if let [next, rest @ ..] = rest
            && self.builder.descend()
        {
            let remainder = TextRange::new(next.start(), whole.end());
            self.builder.open(BlockKind::Branch { test: Some((test, false)), statement }, self.span(remainder));
            self.branches(next.test.as_ref(), &next.body, rest, remainder);
            self.builder.close();
            self.builder.ascend();
        }
    }

    fn cases(&mut self, choice: &ast::StmtMatch, statement: Span) {
        let subject = self.expr(&choice.subject);
        for case in &choice.cases {
            let test = case.pattern.as_match_value().filter(|_| case.guard.is_none()).map(|pattern| {
                let value = self.expr(&pattern.value);
                (self.builder.add(ExprKind::Binary(Operator::Equals, subject, value), self.span(pattern)), true)
            });
            self.block(BlockKind::Branch { test, statement }, &case.body);
        }
    }

    fn annotated_assignment(&mut self, assign: &ast::StmtAnnAssign, span: Span, next: Option<&Stmt>) {
        let annotation = self.annotation(&assign.annotation);
        let is_alias = matches!(&*assign.annotation, ast::Expr::Name(name) if name.id == "TypeAlias");
        let value = assign.value.as_ref().map(|value| if is_alias { self.annotation(value) } else { self.expr(value) });
        if let Some(value) = value {
            self.assign(&assign.target, value, span);
        }
        self.field(&assign.target, Some(annotation), value, next);
        let variable = match &*assign.target {
            ast::Expr::Name(name) if !self.is_outer(&name.id) => {
                Some(self.builder.declare(self.builder.scope(), &name.id))
            }
            ast::Expr::Attribute(attribute) => {
                let object = self.expr(&attribute.value);
                let class = self.builder.class_of_this(object);
                class.map(|class| self.builder.declare(self.builder.module[class].instance, &attribute.attr))
            }
            _ => None,
        };
        if let Some(variable) = variable {
            self.builder.module[variable].annotation = Some(annotation);
        }
    }

    fn field(&mut self, target: &ast::Expr, annotation: Option<ExprId>, value: Option<ExprId>, next: Option<&Stmt>) {
        if let (Some(class), ast::Expr::Name(name)) = (self.builder.open_class_body(), target) {
            let (span, docstring) = (self.span(name), docstring(next));
            self.builder.module[class].fields.push(Field {
                name: name.id.as_str().into(),
                span,
                annotation,
                value,
                docstring,
            });
        }
    }

    fn is_outer(&self, name: &str) -> bool {
        self.outer_names.iter().any(|(scope, outer)| outer == name && *scope == self.builder.scope())
    }

    fn assign_name(&mut self, name: &str, value: ExprId, span: Span) {
        if self.is_outer(name) {
            let target = self.builder.add(ExprKind::Name(name.into()), span);
            return self.builder.change(target, ChangeKind::Assign(value), span);
        }
        self.builder.define(self.builder.scope(), name, value, span);
    }

    fn assign(&mut self, target: &ast::Expr, value: ExprId, span: Span) {
        match target {
            ast::Expr::Name(name) => self.assign_name(&name.id, value, span),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                let has_star = elts.iter().any(ast::Expr::is_starred_expr);
                for (index, element) in elts.iter().enumerate() {
                    let at = self.span(element);
                    let position = self.builder.add(ExprKind::Number(index.to_string().into()), at);
                    let part = self
                        .builder
                        .add(if has_star { ExprKind::Opaque } else { ExprKind::Index(value, position) }, at);
                    self.assign(element, part, span);
                }
            }
            ast::Expr::Starred(starred) => self.assign(&starred.value, value, span),
            _ => {
                let target = self.expr(target);
                self.builder.change(target, ChangeKind::Assign(value), span);
            }
        }
    }

    fn function(&mut self, function: &ast::StmtFunctionDef, span: Span) {
        let decorators: Vec<ExprId> = function.decorator_list.iter().map(|it| self.expr(&it.expression)).collect();
        let has = |names: &[&str]| {
            decorators.iter().any(|&it| self.builder.module.spelt_name(it).is_some_and(|name| names.contains(&name)))
        };
        // Neither is what a call or a read of the name gives.
        if has(&["overload", "setter"]) && function.body.len() == 1 {
            return;
        }
        let kind = if self.builder.open_class_body().is_none() || has(&["staticmethod"]) {
            FunctionKind::Plain
        } else if has(&["classmethod"]) {
            FunctionKind::ClassMethod
        } else if has(&["property", "cached_property"]) {
            FunctionKind::Getter
        } else if function.name.as_str() == "__init__" {
            FunctionKind::Constructor
        } else {
            FunctionKind::Method
        };
        let name_span = self.span(&function.name);
        let return_type = function.returns.as_ref().map(|annotation| self.annotation(annotation));
        let id = self.open_function(&function.name, name_span, kind, Some(&function.parameters), span);
        self.builder.module[id].return_type = return_type;
        let first = function
            .body
            .first()
            .filter(|first| first.as_expr_stmt().is_some_and(|it| it.value.is_string_literal_expr()));
        self.builder.module[id].docstring = first.map(|first| self.span(first));
        self.statements(&function.body);
        self.builder.close();
        let mut value = self.builder.add(ExprKind::Function(id), name_span);
        for decorator in decorators.into_iter().rev() {
            let start = self.builder.module[decorator].span.start.saturating_sub(1);
            let end = self.span(&*function.parameters).end;
            value = self.builder.add(ExprKind::Decorated(decorator, value), Span { start, end });
        }
        self.assign_name(&function.name, value, span);
    }

    fn open_function(
        &mut self,
        name: &str,
        name_span: Span,
        kind: FunctionKind,
        parameters: Option<&ast::Parameters>,
        span: Span,
    ) -> FunctionId {
        // Annotations and defaults belong to the scope around the function.
        let mut read = Vec::new();
        for parameter in parameters.into_iter().flatten() {
            let is_in =
                |list: Option<&ast::Parameter>| list.is_some_and(|it| it.range == parameter.as_parameter().range);
            let all = parameters.expect("it has this parameter");
            let kind = if is_in(all.vararg.as_deref()) {
                ParameterKind::OtherPositions
            } else if is_in(all.kwarg.as_deref()) {
                ParameterKind::OtherKeywords
            } else if all.kwonlyargs.first().is_some_and(|first| first.start() <= parameter.start()) {
                ParameterKind::KeywordOnly
            } else {
                ParameterKind::Positional
            };
            let annotation = parameter.annotation().map(|annotation| self.annotation(annotation));
            let default = parameter.default().map(|default| self.expr(default));
            read.push(Parameter {
                name: parameter.name().as_str().into(),
                span: self.span(parameter.name()),
                kind,
                annotation,
                default,
            });
        }
        let id = self.builder.open_function(name, name_span, kind, span);
        let takes_this = !matches!(kind, FunctionKind::Plain | FunctionKind::Arrow);
        for (index, parameter) in read.into_iter().enumerate() {
            let (name, at) = (parameter.name.clone(), parameter.span);
            let value = match index == 0 && takes_this && parameter.kind == ParameterKind::Positional {
                true => self.builder.add(ExprKind::This, at),
                false => self.builder.parameter(id, parameter),
            };
            self.builder.define(self.builder.block, &name, value, Span { start: span.start, end: span.start });
        }
        id
    }

    fn class(&mut self, class: &ast::StmtClassDef, span: Span) {
        let decorators = class.decorator_list.iter().map(|decorator| self.expr(&decorator.expression)).collect();
        // `class Page[T](Base[T])` has a scope of its own for `T`.
        self.builder.open(BlockKind::Plain, span);
        let mut type_parameters = Vec::new();
        for parameter in class.type_params.iter().flat_map(|list| list.iter()) {
            let value = self.builder.add(ExprKind::TypeParameter, self.span(parameter));
            self.builder.define(
                self.builder.block,
                parameter.name(),
                value,
                Span { start: span.start, end: span.start },
            );
            type_parameters.push(value);
        }
        let arguments = class.arguments.as_ref().map(|arguments| self.arguments(arguments)).unwrap_or_default();
        let name_span = self.span(&class.name);
        let id = self.builder.open_class(&class.name, name_span, arguments, span);
        self.statements(&class.body);
        self.builder.close();
        self.builder.close();
        let read = &mut self.builder.module[id];
        (read.decorators, read.type_parameters, read.docstring) =
            (decorators, type_parameters, docstring(class.body.first()));
        let value = self.builder.add(ExprKind::Class(id), name_span);
        self.assign_name(&class.name, value, span);
    }
}

fn docstring(statement: Option<&Stmt>) -> Option<LeanStr> {
    Some(statement?.as_expr_stmt()?.value.as_string_literal_expr()?.value.to_str().into())
}
