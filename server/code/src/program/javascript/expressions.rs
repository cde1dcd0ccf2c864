//! The expressions of JavaScript and TypeScript.

use oxc_ast::ast::{
    self, AssignmentOperator, BinaryOperator, Expression, LogicalOperator, MemberExpression, UnaryOperator,
};
use oxc_ast_visit::walk;

use super::{Reader, span};
use crate::program::*;

impl Reader<'_> {
    pub(super) fn expr(&mut self, expression: &Expression<'_>) -> ExprId {
        // Casts and `!` say nothing about the value.
        let expression = expression.get_inner_expression();
        let at = span(expression);
        if !self.builder.descend() {
            return self.builder.add(ExprKind::Opaque, at);
        }
        let id = match expression {
            Expression::AwaitExpression(inner) => self.expr(&inner.argument),
            Expression::CallExpression(call) => self.call(&call.callee, &call.arguments, at),
            Expression::NewExpression(call) => self.call(&call.callee, &call.arguments, at),
            Expression::ChainExpression(chain) => match &chain.expression {
                ast::ChainElement::CallExpression(call) => self.call(&call.callee, &call.arguments, at),
                ast::ChainElement::TSNonNullExpression(inner) => self.expr(&inner.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::FunctionExpression(function) => self.function(function, None, FunctionKind::Plain),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::ClassExpression(class) => self.class(class),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            _ if expression.is_member_expression() => self.member(expression.to_member_expression()),
            _ => {
                let kind = self.kind_of(expression, at);
                self.builder.add(kind, at)
            }
        };
        self.builder.ascend();
        id
    }

    fn kind_of(&mut self, expression: &Expression<'_>, at: Span) -> ExprKind {
        match expression {
            Expression::Identifier(name) if name.name == "undefined" => ExprKind::Undefined,
            Expression::Identifier(name) => ExprKind::Name(name.name.as_str().into()),
            Expression::ThisExpression(_) => ExprKind::This,
            Expression::Super(_) => ExprKind::Super,
            Expression::NullLiteral(_) => ExprKind::Null,
            Expression::BooleanLiteral(flag) => ExprKind::Bool(flag.value),
            Expression::NumericLiteral(number) if number.value.is_finite() => {
                ExprKind::Number(number.value.to_string().into())
            }
            Expression::StringLiteral(text) => ExprKind::Text(text.value.as_str().into()),
            Expression::RegExpLiteral(literal) => ExprKind::Regex {
                source: literal.regex.pattern.text.as_str().into(),
                flags: literal.regex.flags.to_string().into(),
            },
            Expression::TemplateLiteral(template) => {
                let mut pieces = Vec::new();
                for (index, plain) in template.quasis.iter().enumerate() {
                    let text = plain.value.cooked.map_or(ExprKind::Opaque, |text| ExprKind::Text(text.as_str().into()));
                    pieces.push(self.builder.add(text, at));
                    pieces.extend(template.expressions.get(index).map(|hole| self.expr(hole)));
                }
                ExprKind::Template(pieces.into())
            }
            Expression::ArrayExpression(list) => ExprKind::List(
                list.elements
                    .iter()
                    .filter_map(|element| match element {
                        ast::ArrayExpressionElement::SpreadElement(spread) => {
                            Some(self.spread(spread, Key::SpreadList))
                        }
                        _ => element.as_expression().map(|value| self.element(value)),
                    })
                    .collect(),
            ),
            Expression::ObjectExpression(object) => {
                ExprKind::Object(object.properties.iter().map(|property| self.object_member(property)).collect())
            }
            Expression::ImportExpression(import) => match &import.source {
                Expression::StringLiteral(source) => ExprKind::Import(source.value.as_str().into()),
                _ => ExprKind::Opaque,
            },
            Expression::ConditionalExpression(choice) => {
                let test = self.expr(&choice.test);
                let [then, otherwise] =
                    [(&choice.consequent, true), (&choice.alternate, false)].map(|(branch, truth)| {
                        self.builder.open(BlockKind::Branch { test: Some((test, truth)), statement: at }, span(branch));
                        let value = self.expr(branch);
                        self.builder.close();
                        value
                    });
                ExprKind::Conditional { test, then, otherwise }
            }
            Expression::LogicalExpression(both) => {
                let operator = match both.operator {
                    LogicalOperator::And => Operator::And,
                    LogicalOperator::Or => Operator::Or,
                    LogicalOperator::Coalesce => Operator::Coalesce,
                };
                ExprKind::Binary(operator, self.expr(&both.left), self.expr(&both.right))
            }
            Expression::BinaryExpression(both) => self.binary(both, at),
            Expression::UnaryExpression(unary) => match (unary.operator, self.expr(&unary.argument)) {
                (UnaryOperator::LogicalNot, operand) => ExprKind::Not(operand),
                (UnaryOperator::UnaryNegation, operand) => {
                    ExprKind::Binary(Operator::Subtract, self.builder.add(ExprKind::Number("0".into()), at), operand)
                }
                (UnaryOperator::Delete, operand) => {
                    self.builder.change(operand, ChangeKind::Delete, at);
                    ExprKind::Opaque
                }
                _ => ExprKind::Opaque,
            },
            Expression::UpdateExpression(update) => {
                let (target, value) = (self.target(&update.argument), self.builder.add(ExprKind::Opaque, at));
                self.builder.change(target, ChangeKind::Assign(value), at);
                ExprKind::Opaque
            }
            _ => {
                walk::walk_expression(self, expression);
                ExprKind::Opaque
            }
        }
    }

    fn binary(&mut self, both: &ast::BinaryExpression<'_>, at: Span) -> ExprKind {
        let (left, right) = (self.expr(&both.left), self.expr(&both.right));
        let join = |operator| ExprKind::Binary(operator, left, right);
        match both.operator {
            BinaryOperator::Addition => join(Operator::Add),
            BinaryOperator::Subtraction => join(Operator::Subtract),
            BinaryOperator::Multiplication => join(Operator::Multiply),
            BinaryOperator::In => join(Operator::In),
            BinaryOperator::Equality | BinaryOperator::StrictEquality => join(Operator::Equals),
            BinaryOperator::Inequality | BinaryOperator::StrictInequality => {
                ExprKind::Not(self.builder.add(join(Operator::Equals), at))
            }
            _ => ExprKind::Opaque,
        }
    }

    fn member(&mut self, member: &MemberExpression<'_>) -> ExprId {
        let object = self.expr(member.object());
        let kind = match member {
            MemberExpression::StaticMemberExpression(it) => {
                ExprKind::Attribute(object, it.property.name.as_str().into())
            }
            MemberExpression::PrivateFieldExpression(it) => ExprKind::Attribute(object, it.field.name.as_str().into()),
            MemberExpression::ComputedMemberExpression(it) => ExprKind::Index(object, self.expr(&it.expression)),
        };
        self.builder.add(kind, span(member))
    }

    fn call(&mut self, callee: &Expression<'_>, arguments: &[ast::Argument<'_>], at: Span) -> ExprId {
        let callee = match (callee, arguments) {
            (Expression::Identifier(name), [ast::Argument::StringLiteral(source)]) if name.name == "require" => {
                return self.builder.add(ExprKind::Import(source.value.as_str().into()), at);
            }
            (Expression::Super(_), _) => self.builder.add(ExprKind::BaseConstructor, span(callee)),
            _ => self.expr(callee),
        };
        let arguments = arguments.iter().map(|argument| match argument {
            ast::Argument::SpreadElement(spread) => self.spread(spread, Key::SpreadList),
            _ => self.element(argument.to_expression()),
        });
        let arguments = arguments.collect();
        self.builder.call(callee, arguments, at)
    }

    fn element(&mut self, value: &Expression<'_>) -> Entry {
        Entry { key: Key::Position, span: span(value), end: span(value).end, value: self.expr(value) }
    }

    fn spread(&mut self, spread: &ast::SpreadElement<'_>, key: Key) -> Entry {
        Entry { key, span: span(spread), end: span(spread).end, value: self.expr(&spread.argument) }
    }

    fn object_member(&mut self, member: &ast::ObjectPropertyKind<'_>) -> Entry {
        let property = match member {
            ast::ObjectPropertyKind::SpreadProperty(spread) => return self.spread(spread, Key::SpreadObject),
            ast::ObjectPropertyKind::ObjectProperty(property) => property,
        };
        let mut value = self.expr(&property.value);
        if property.kind == ast::PropertyKind::Get {
            value = self.builder.add(ExprKind::Call(value, Box::default()), span(&property.value));
        }
        let key = match (property.key.static_name(), property.key.as_expression()) {
            (None, Some(computed)) => Key::Computed(self.expr(computed)),
            (name, _) => {
                let name = name.unwrap_or_default();
                self.builder.name_function(value, &name);
                Key::Name((&*name).into())
            }
        };
        Entry { key, span: span(&property.key), end: span(&**property).end, value }
    }

    fn target(&mut self, target: &ast::SimpleAssignmentTarget<'_>) -> ExprId {
        match (target, target.as_member_expression(), target.get_expression()) {
            (_, Some(member), _) => self.member(member),
            (_, _, Some(cast)) => self.expr(cast),
            (ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(name), ..) => {
                self.builder.add(ExprKind::Name(name.name.as_str().into()), span(target))
            }
            _ => self.builder.add(ExprKind::Opaque, span(target)),
        }
    }

    fn assignment(&mut self, assignment: &ast::AssignmentExpression<'_>) -> ExprId {
        let (at, mut value) = (span(assignment), self.expr(&assignment.right));
        let Some(target) = assignment.left.as_simple_assignment_target() else { return value };
        let target = self.target(target);
        let combined = match assignment.operator {
            AssignmentOperator::Assign => None,
            AssignmentOperator::Addition => Some(ExprKind::Binary(Operator::Add, target, value)),
            AssignmentOperator::LogicalOr => Some(ExprKind::Binary(Operator::Or, target, value)),
            AssignmentOperator::LogicalNullish => Some(ExprKind::Binary(Operator::Coalesce, target, value)),
            _ => Some(ExprKind::Opaque),
        };
        if let Some(combined) = combined {
            value = self.builder.add(combined, at);
        }
        if let ExprKind::Name(name) | ExprKind::Attribute(_, name) = &self.builder.module[target].kind {
            self.builder.name_function(value, &name.clone());
        }
        match self.exported_by(target) {
            Some(name) => self.export(&name, value),
            None => self.builder.change(target, ChangeKind::Assign(value), at),
        }
        value
    }
}
