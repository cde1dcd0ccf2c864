//! Python's expressions.

use ruff_python_ast::{self as ast, CmpOp};

use super::Reader;
use crate::program::*;

impl Reader<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> ExprId {
        self.expr_as(expr, false)
    }

    /// Here a string may name a type.
    pub(super) fn annotation(&mut self, expr: &ast::Expr) -> ExprId {
        self.expr_as(expr, true)
    }

    fn expr_as(&mut self, expr: &ast::Expr, is_type: bool) -> ExprId {
        let span = self.span(expr);
        if !self.builder.descend() {
            return self.builder.add(ExprKind::Opaque, span);
        }
        let id = match expr {
            ast::Expr::Await(inner) => self.expr(&inner.value),
            ast::Expr::Named(named) => {
                let value = self.expr(&named.value);
                self.assign(&named.target, value, span);
                value
            }
            ast::Expr::Call(call) if is_super(expr) && call.arguments.keywords.is_empty() => {
                self.builder.add(ExprKind::Super, span)
            }
            ast::Expr::Call(call) => {
                let callee = match &*call.func {
                    ast::Expr::Attribute(method) if method.attr.as_str() == "__init__" && is_super(&method.value) => {
                        self.builder.add(ExprKind::BaseConstructor, self.span(method))
                    }
                    other => self.expr(other),
                };
                let arguments = self.arguments(&call.arguments);
                self.builder.call(callee, arguments, span)
            }
            _ => {
                let kind = self.kind_of(expr, is_type, span);
                self.builder.add(kind, span)
            }
        };
        self.builder.ascend();
        id
    }

    fn kind_of(&mut self, expr: &ast::Expr, is_type: bool, span: Span) -> ExprKind {
        match expr {
            ast::Expr::Name(name) => ExprKind::Name(name.id.as_str().into()),
            ast::Expr::Attribute(attribute) => {
                ExprKind::Attribute(self.expr(&attribute.value), attribute.attr.as_str().into())
            }
            ast::Expr::Subscript(subscript) => {
                let object = self.expr(&subscript.value);
                let holds_types = match &self.builder.module[object].kind {
                    ExprKind::Name(name) | ExprKind::Attribute(_, name) => {
                        name != "Literal" && (is_type || is_generic(name))
                    }
                    _ => false,
                };
                ExprKind::Index(object, self.expr_as(&subscript.slice, holds_types))
            }
            ast::Expr::StringLiteral(text) => self.text(text.value.to_str(), is_type, span),
            ast::Expr::FString(text) => ExprKind::Template(self.pieces(text, span)),
            ast::Expr::NumberLiteral(number) => {
                digits(&number.value).map_or(ExprKind::Opaque, |it| ExprKind::Number(it.into()))
            }
            ast::Expr::BooleanLiteral(flag) => ExprKind::Bool(flag.value),
            ast::Expr::NoneLiteral(_) => ExprKind::Null,
            ast::Expr::EllipsisLiteral(_) => ExprKind::Ellipsis,
            ast::Expr::List(ast::ExprList { elts, .. })
            | ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::Set(ast::ExprSet { elts, .. }) => {
                ExprKind::List(elts.iter().map(|element| self.element(element, is_type)).collect())
            }
            ast::Expr::Dict(dict) => ExprKind::Object(dict.items.iter().map(|item| self.member(item)).collect()),
            ast::Expr::BinOp(both) if both.op == ast::Operator::BitOr => {
                ExprKind::Binary(Operator::Pipe, self.expr_as(&both.left, is_type), self.expr_as(&both.right, is_type))
            }
            ast::Expr::BinOp(both) => self.binary(both.op, &both.left, &both.right),
            ast::Expr::BoolOp(chain) => {
                let operator = if chain.op.is_and() { Operator::And } else { Operator::Or };
                let operands: Vec<ExprId> = chain.values.iter().map(|value| self.expr(value)).collect();
                let [first, middle @ .., last] = &operands[..] else { return ExprKind::Opaque };
                let join = |right, &left| self.builder.add(ExprKind::Binary(operator, left, right), span);
                ExprKind::Binary(operator, *first, middle.iter().rev().fold(*last, join))
            }
            ast::Expr::UnaryOp(unary) => match (unary.op, self.expr(&unary.operand)) {
                (ast::UnaryOp::Not, operand) => ExprKind::Not(operand),
                (ast::UnaryOp::USub, operand) => {
                    ExprKind::Binary(Operator::Subtract, self.builder.add(ExprKind::Number("0".into()), span), operand)
                }
                _ => ExprKind::Opaque,
            },
            ast::Expr::Compare(comparison) => self.comparison(comparison, span),
            ast::Expr::If(choice) => ExprKind::Conditional {
                test: self.expr(&choice.test),
                then: self.expr(&choice.body),
                otherwise: self.expr(&choice.orelse),
            },
            ast::Expr::Lambda(lambda) => {
                let id = self.open_function("", span, FunctionKind::Arrow, lambda.parameters.as_deref(), span);
                let value = self.expr(&lambda.body);
                self.builder.exit(Some(value), span);
                self.builder.close();
                ExprKind::Function(id)
            }
            ast::Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | ast::Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | ast::Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(None, elt, generators, span)
            }
            ast::Expr::DictComp(each) => self.comprehension(each.key.as_deref(), &each.value, &each.generators, span),
            ast::Expr::Yield(ast::ExprYield { value: Some(value), .. })
            | ast::Expr::YieldFrom(ast::ExprYieldFrom { value, .. }) => {
                self.expr(value);
                let generator = self.builder.add(ExprKind::Opaque, span);
                self.builder.exit(Some(generator), span);
                ExprKind::Opaque
            }
            _ => ExprKind::Opaque,
        }
    }

    fn text(&mut self, text: &str, is_type: bool, span: Span) -> ExprKind {
        let Some(Ok(parsed)) = is_type.then(|| ruff_python_parser::parse_expression(text.trim())) else {
            return ExprKind::Text(text.into());
        };
        let outer = self.quoted_at.replace(span);
        let spelt = self.annotation(parsed.expr());
        self.quoted_at = outer;
        ExprKind::Quoted(text.into(), spelt)
    }

    fn pieces(&mut self, text: &ast::ExprFString, span: Span) -> Box<[ExprId]> {
        let mut pieces = Vec::new();
        for part in &text.value {
            let elements = match part {
                ast::FStringPart::FString(inner) => &inner.elements,
                ast::FStringPart::Literal(plain) => {
                    pieces.push(self.builder.add(ExprKind::Text(plain.as_str().into()), span));
                    continue;
                }
            };
            pieces.extend(elements.iter().map(|element| match element {
                ast::InterpolatedStringElement::Literal(plain) => {
                    self.builder.add(ExprKind::Text((&*plain.value).into()), span)
                }
                ast::InterpolatedStringElement::Interpolation(hole)
                    if hole.format_spec.is_none() && hole.conversion.is_none() =>
                {
                    self.expr(&hole.expression)
                }
                ast::InterpolatedStringElement::Interpolation(_) => self.builder.add(ExprKind::Opaque, span),
            }));
        }
        pieces.into()
    }

    pub(super) fn binary(&mut self, operator: ast::Operator, left: &ast::Expr, right: &ast::Expr) -> ExprKind {
        let (left, right) = (self.expr(left), self.expr(right));
        match operator {
            ast::Operator::Add => ExprKind::Binary(Operator::Add, left, right),
            ast::Operator::Sub => ExprKind::Binary(Operator::Subtract, left, right),
            ast::Operator::Mult => ExprKind::Binary(Operator::Multiply, left, right),
            ast::Operator::BitOr => ExprKind::Binary(Operator::Pipe, left, right),
            _ => ExprKind::Opaque,
        }
    }

    fn comparison(&mut self, comparison: &ast::ExprCompare, span: Span) -> ExprKind {
        let ([operator], [right]) = (&*comparison.ops, &*comparison.comparators) else { return ExprKind::Opaque };
        let (left, right) = (self.expr(&comparison.left), self.expr(right));
        let test = match operator {
            CmpOp::Eq | CmpOp::NotEq | CmpOp::Is | CmpOp::IsNot => ExprKind::Binary(Operator::Equals, left, right),
            CmpOp::In | CmpOp::NotIn => ExprKind::Binary(Operator::In, left, right),
            _ => return ExprKind::Opaque,
        };
        if matches!(operator, CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn) {
            ExprKind::Not(self.builder.add(test, span))
        } else {
            test
        }
    }

    /// `[f(x) for x in xs if g(x)]` is read as `xs` and a function that returns `f(x)` if `g(x)`.
    fn comprehension(
        &mut self,
        key: Option<&ast::Expr>,
        value: &ast::Expr,
        loops: &[ast::Comprehension],
        span: Span,
    ) -> ExprKind {
        let [first, inner @ ..] = loops else { return ExprKind::Opaque };
        let over = self.expr(&first.iter);
        let function = self.builder.open_function("", span, FunctionKind::Arrow, span);
        let before = Span { start: span.start, end: span.start };
        let element = self.builder.add(ExprKind::ElementOf(over), self.span(&first.target));
        let parameter = Parameter {
            name: "".into(),
            span,
            kind: ParameterKind::Positional,
            annotation: None,
            default: Some(element),
        };
        let element = self.builder.parameter(function, parameter);
        self.assign(&first.target, element, before);
        for each in inner {
            let over = self.expr(&each.iter);
            let element = self.builder.add(ExprKind::ElementOf(over), self.span(&each.target));
            self.assign(&each.target, element, before);
        }
        let mut result = self.expr(value);
        if let Some(key) = key {
            let key = self.expr(key);
            result =
                self.builder.add(ExprKind::List([key, result].map(|part| self.builder.positional(part)).into()), span);
        }
        for test in &first.ifs {
            let (test, otherwise) = (self.expr(test), self.builder.add(ExprKind::Undefined, span));
            result = self.builder.add(ExprKind::Conditional { test, then: result, otherwise }, span);
        }
        self.builder.exit(Some(result), span);
        self.builder.close();
        if inner.is_empty() {
            ExprKind::Comprehension { over, function, makes_object: key.is_some() }
        } else {
            ExprKind::Opaque
        }
    }

    fn element(&mut self, element: &ast::Expr, is_type: bool) -> Entry {
        let span = self.span(element);
        match element {
            ast::Expr::Starred(starred) => {
                Entry { key: Key::SpreadList, span, end: span.end, value: self.expr(&starred.value) }
            }
            _ => Entry { key: Key::Position, span, end: span.end, value: self.expr_as(element, is_type) },
        }
    }

    fn member(&mut self, item: &ast::DictItem) -> Entry {
        let key = match &item.key {
            Some(ast::Expr::StringLiteral(text)) => Key::Name(text.value.to_str().into()),
            Some(key) => Key::Computed(self.expr(key)),
            None => Key::SpreadObject,
        };
        let end = self.span(&item.value).end;
        Entry { key, span: self.span(item.key.as_ref().unwrap_or(&item.value)), end, value: self.expr(&item.value) }
    }

    pub(super) fn arguments(&mut self, arguments: &ast::Arguments) -> Box<[Entry]> {
        let mut entries: Vec<Entry> = arguments.args.iter().map(|argument| self.element(argument, false)).collect();
        for keyword in &arguments.keywords {
            let (value, end) = (self.expr(&keyword.value), self.span(keyword).end);
            entries.push(match &keyword.arg {
                Some(name) => Entry { key: Key::Name(name.as_str().into()), span: self.span(name), end, value },
                None => Entry { key: Key::SpreadObject, span: self.span(keyword), end, value },
            });
        }
        entries.into()
    }
}

fn is_super(expr: &ast::Expr) -> bool {
    matches!(expr, ast::Expr::Call(call) if matches!(&*call.func, ast::Expr::Name(name) if name.id == "super"))
}

/// Whether `name[…]` is likelier a type than a look-up, as `Optional` is and `CONFIG` is not.
fn is_generic(name: &str) -> bool {
    let is_class_name = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_class_name || matches!(name, "list" | "dict" | "set" | "tuple" | "frozenset")
}

fn digits(number: &ast::Number) -> Option<String> {
    match number {
        ast::Number::Int(whole) => {
            Some(whole.to_string()).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
        }
        ast::Number::Float(fraction) => fraction.is_finite().then(|| format!("{fraction:?}")),
        ast::Number::Complex { .. } => None,
    }
}
