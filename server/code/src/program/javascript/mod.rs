//! The statements of JavaScript and TypeScript.

mod expressions;
mod functions;
mod modules;

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use super::builder::Builder;
use super::*;

pub fn read(path: &Path, code: &str, builder: &mut Builder) {
    let allocator = Allocator::default();
    let source_type = SourceType::from_path(path).unwrap_or_else(|_| SourceType::ts());
    // React projects write JSX in plain .js files.
    let source_type = source_type.with_jsx(source_type.is_jsx() || source_type.is_javascript());
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, code, source_type).with_options(options).parse();
    // The errors that the parser goes on after leave the tree right.
    if parsed.panicked {
        let error = parsed.diagnostics.iter().next();
        let label = error.and_then(|error| error.labels.iter().next());
        let at = label.map_or(Span::NOWHERE, |label| Span::new(label.offset() as usize, label.offset() as usize));
        return builder.fault(at, format!("it has a syntax error: {}", error.map_or("", |error| &error.message)));
    }
    Reader { builder }.visit_statements(&parsed.program.body);
    directives::read(code, parsed.program.comments.iter().map(|comment| span(&comment.span).range()), builder);
}

fn span(node: &impl GetSpan) -> Span {
    let oxc_span::Span { start, end, .. } = node.span();
    Span { start, end }
}

struct Reader<'b> {
    builder: &'b mut Builder,
}

/// What has no reader of its own is still searched for the statements and expressions in it.
impl<'a> Visit<'a> for Reader<'_> {
    fn visit_expression(&mut self, expression: &ast::Expression<'a>) {
        self.expr(expression);
    }

    fn visit_ts_type(&mut self, _: &ast::TSType<'a>) {}

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if self.builder.descend() {
            self.statement(statement);
            self.builder.ascend();
        }
    }

    fn visit_declaration(&mut self, declaration: &ast::Declaration<'a>) {
        self.declaration(declaration);
    }

    fn visit_variable_declaration(&mut self, declaration: &ast::VariableDeclaration<'a>) {
        self.variables(declaration, None);
    }

    fn visit_module_declaration(&mut self, declaration: &ast::ModuleDeclaration<'a>) {
        self.import_or_export(declaration);
    }
}

impl Reader<'_> {
    fn within(&mut self, kind: BlockKind, at: Span, read: impl FnOnce(&mut Self)) {
        self.builder.open(kind, at);
        read(self);
        self.builder.close();
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        let at = span(statement);
        match statement {
            Statement::BlockStatement(block) => {
                self.within(BlockKind::Plain, at, |it| it.visit_statements(&block.body))
            }
            Statement::IfStatement(choice) => {
                let test = self.expr(&choice.test);
                for (branch, truth) in [(Some(&choice.consequent), true), (choice.alternate.as_ref(), false)] {
                    let Some(branch) = branch else { continue };
                    let kind = BlockKind::Branch { test: Some((test, truth)), statement: at };
                    self.within(kind, span(branch), |it| it.visit_statement(branch));
                }
            }
            Statement::SwitchStatement(choice) => self.cases(choice),
            Statement::ForOfStatement(each) => self.each(&each.left, Some(&each.right), &each.body, at),
            Statement::ForInStatement(each) => self.each(&each.left, None, &each.body, at),
            Statement::ForStatement(_) | Statement::WhileStatement(_) | Statement::DoWhileStatement(_) => {
                self.within(BlockKind::Loop, at, |it| walk::walk_statement(it, statement));
            }
            Statement::TryStatement(attempt) => {
                self.within(BlockKind::Plain, span(&*attempt.block), |it| it.visit_statements(&attempt.block.body));
                if let Some(handler) = &attempt.handler {
                    let at = span(&**handler);
                    self.within(BlockKind::Branch { test: None, statement: at }, at, |it| {
                        it.visit_statements(&handler.body.body)
                    });
                }
                if let Some(last) = &attempt.finalizer {
                    self.within(BlockKind::Plain, span(&**last), |it| it.visit_statements(&last.body));
                }
            }
            Statement::ReturnStatement(exit) => {
                let value = match &exit.argument {
                    Some(value) => self.expr(value),
                    None => self.builder.add(ExprKind::Undefined, at),
                };
                self.builder.exit(Some(value), at);
            }
            Statement::ThrowStatement(_) => self.builder.exit(None, at),
            _ => walk::walk_statement(self, statement),
        }
    }

    fn cases(&mut self, choice: &ast::SwitchStatement<'_>) {
        let subject = self.expr(&choice.discriminant);
        // Empty cases fall through to the next, which then runs for any of them.
        let (mut test, mut has_default) = (None, false);
        for case in &choice.cases {
            let at = span(case);
            has_default |= case.test.is_none();
            if let Some(value) = &case.test {
                let value = self.expr(value);
                let own = self.builder.add(ExprKind::Binary(Operator::Equals, subject, value), at);
                test = Some(
                    test.map_or(own, |earlier| self.builder.add(ExprKind::Binary(Operator::Or, earlier, own), at)),
                );
            }
            if !case.consequent.is_empty() {
                let test = test.take().filter(|_| !std::mem::take(&mut has_default)).map(|test| (test, true));
                self.within(BlockKind::Branch { test, statement: span(choice) }, at, |it| {
                    it.visit_statements(&case.consequent)
                });
            }
        }
    }

    fn each(
        &mut self,
        target: &ast::ForStatementLeft<'_>,
        over: Option<&ast::Expression<'_>>,
        body: &Statement<'_>,
        at: Span,
    ) {
        let kind = over.map_or(ExprKind::Opaque, |over| ExprKind::ElementOf(self.expr(over)));
        self.within(BlockKind::Loop, at, |it| {
            let element = it.builder.add(kind, span(target));
            if let ast::ForStatementLeft::VariableDeclaration(declaration) = target {
                it.variables(declaration, Some(element));
            }
            it.visit_statement(body);
        });
    }

    /// Returns the names that it declares.
    fn declaration(&mut self, declaration: &ast::Declaration<'_>) -> Vec<LeanStr> {
        let at = span(declaration);
        let (name, value, from) = match declaration {
            ast::Declaration::VariableDeclaration(variables) => {
                self.variables(variables, None);
                let patterns =
                    variables.declarations.iter().flat_map(|declarator| declarator.id.get_binding_identifiers());
                return patterns.map(|name| name.name.as_str().into()).collect();
            }
            // A function is known in its whole block.
            ast::Declaration::FunctionDeclaration(function) if function.body.is_some() => {
                let start = self.builder.module[self.builder.block].span.start;
                (function.id.as_ref(), self.function(function, None, FunctionKind::Plain), Span { start, end: start })
            }
            ast::Declaration::ClassDeclaration(class) => (class.id.as_ref(), self.class(class), at),
            ast::Declaration::TSEnumDeclaration(listing) => (Some(&listing.id), self.enumeration(listing), at),
            ast::Declaration::TSNamespaceDeclaration(_) => {
                self.within(BlockKind::Plain, at, |it| walk::walk_declaration(it, declaration));
                return Vec::new();
            }
            _ => return Vec::new(),
        };
        let names: Vec<LeanStr> = name.map(|name| name.name.as_str().into()).into_iter().collect();
        for name in &names {
            self.builder.define(self.builder.block, name, value, from);
        }
        names
    }

    fn variables(&mut self, declaration: &ast::VariableDeclaration<'_>, given: Option<ExprId>) {
        let block = if declaration.kind.is_var() { self.builder.scope() } else { self.builder.block };
        for declarator in &declaration.declarations {
            let value = given.or_else(|| declarator.init.as_ref().map(|value| self.expr(value)));
            if let Some(value) = value {
                self.bind(&declarator.id, value, block, span(declarator));
            }
            if let ast::BindingPattern::BindingIdentifier(name) = &declarator.id {
                let variable = self.builder.declare(block, &name.name);
                self.builder.module[variable].annotation = self.annotation(declarator.type_annotation.as_deref());
            }
        }
    }

    /// `{ a, b: [c = 1] } = x` is read as `a = x.a` and `c = x.b[0] ?? 1`.
    fn bind(&mut self, pattern: &ast::BindingPattern<'_>, value: ExprId, block: BlockId, from: Span) {
        match pattern {
            ast::BindingPattern::BindingIdentifier(name) => drop(self.builder.define(block, &name.name, value, from)),
            ast::BindingPattern::AssignmentPattern(defaulted) => {
                let default = self.expr(&defaulted.right);
                let value = self.builder.add(ExprKind::Binary(Operator::Default, value, default), span(pattern));
                self.bind(&defaulted.left, value, block, from);
            }
            ast::BindingPattern::ObjectPattern(object) => {
                let mut taken = Vec::new();
                for property in &object.properties {
                    let name = property.key.static_name().map(|name| LeanStr::from(&*name));
                    taken.extend(name.clone());
                    let part = name.map_or(ExprKind::Opaque, |name| ExprKind::Attribute(value, name));
                    let part = self.builder.add(part, span(property));
                    self.bind(&property.value, part, block, from);
                }
                if let Some(rest) = &object.rest {
                    let part = self.builder.add(ExprKind::Rest(value, taken.into()), span(&**rest));
                    self.bind(&rest.argument, part, block, from);
                }
            }
            ast::BindingPattern::ArrayPattern(list) => {
                for (index, element) in
                    list.elements.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_ref()?)))
                {
                    let position = self.builder.add(ExprKind::Number(index.to_string().into()), span(element));
                    let part = self.builder.add(ExprKind::Index(value, position), span(element));
                    self.bind(element, part, block, from);
                }
                if let Some(rest) = &list.rest {
                    let part = self.builder.add(ExprKind::Opaque, span(&**rest));
                    self.bind(&rest.argument, part, block, from);
                }
            }
        }
    }

    fn enumeration(&mut self, listing: &ast::TSEnumDeclaration<'_>) -> ExprId {
        let mut previous = self.builder.add(ExprKind::Number("-1".into()), span(listing));
        let mut entries = Vec::new();
        for member in &listing.body.members {
            let at = span(member);
            previous = match &member.initializer {
                Some(value) => self.expr(value),
                None => {
                    let one = self.builder.add(ExprKind::Number("1".into()), at);
                    self.builder.add(ExprKind::Binary(Operator::Add, previous, one), at)
                }
            };
            entries.push(Entry {
                key: Key::Name(member.id.static_name().as_str().into()),
                span: at,
                end: at.end,
                value: previous,
            });
        }
        self.builder.add(ExprKind::Object(entries.into()), span(listing))
    }

    /// The class that a type names, such as `OpenAI` in `OpenAI | null` or in `Promise<OpenAI>`.
    fn annotation(&mut self, annotation: Option<&ast::TSTypeAnnotation<'_>>) -> Option<ExprId> {
        self.named_type(&annotation?.type_annotation)
    }

    fn named_type(&mut self, written: &ast::TSType<'_>) -> Option<ExprId> {
        match written {
            ast::TSType::TSUnionType(union) => union.types.iter().find_map(|option| self.named_type(option)),
            ast::TSType::TSTypeReference(reference) => match (&reference.type_name, &reference.type_arguments) {
                (ast::TSTypeName::IdentifierReference(name), Some(inner)) if name.name == "Promise" => {
                    self.named_type(inner.params.first()?)
                }
                (ast::TSTypeName::IdentifierReference(name), _) => {
                    Some(self.builder.add(ExprKind::Name(name.name.as_str().into()), span(written)))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
