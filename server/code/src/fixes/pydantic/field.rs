//! A field or a parameter as it is written, and the types in its annotation.

use schema_lsp_core::syntax::Span;

use crate::fixes::source::{Source, mentions, named};
use crate::program::{BlockId, ClassId, Entry, ExprId, ExprKind, FunctionId, Key, Operator};

const DEEPEST_ANNOTATION: usize = 40;

#[derive(Clone, Copy)]
pub enum Owner {
    Class(ClassId),
    Function(FunctionId),
}

pub struct Field<'a> {
    pub name: &'a str,
    pub span: Span,
    pub owner: Owner,
    pub annotation: ExprId,
    /// What stands after `=`.
    pub value: Option<ExprId>,
    pub docstring: Option<&'a str>,
    /// The outer come first.
    pub types: Vec<Type<'a>>,
}

/// One of a library's types in an annotation.
#[derive(Clone)]
pub struct Type<'a> {
    pub expr: ExprId,
    /// Without its arguments.
    pub head: ExprId,
    pub name: &'a str,
    pub arguments: Vec<ExprId>,
    /// No container lies around it, so the field's default is one of its values.
    pub is_outermost: bool,
    /// The alias that it is written in.
    pub alias: Option<&'a str>,
}

/// The name of what comes from a package or from the language.
pub fn library_name<'a>(source: Source<'_, 'a>, expr: ExprId) -> Option<&'a str> {
    source.value(expr).imported_name()
}

/// The arguments of a call of one of these.
pub fn call_of<'a>(source: Source<'_, 'a>, expr: ExprId, names: &[&str]) -> Option<&'a [Entry]> {
    let ExprKind::Call(callee, arguments) = source.kind(expr) else { return None };
    names.contains(&library_name(source, *callee)?).then_some(arguments)
}

/// The entry for `default`, which may also be the first by position.
pub fn default_in(arguments: &[Entry]) -> Option<&Entry> {
    named(arguments, "default").or(arguments.first().filter(|first| matches!(first.key, Key::Position)))
}

impl Owner {
    /// Its span is that of the whole statement.
    pub fn body(self, source: Source<'_, '_>) -> BlockId {
        match self {
            Self::Class(class) => source.module[class].body,
            Self::Function(function) => source.module[function].body,
        }
    }
}

impl<'a> Field<'a> {
    pub fn at(source: Source<'_, 'a>, span: Span) -> Option<Self> {
        let in_class = (0..).map(ClassId).zip(&source.module.classes).find_map(|(id, class)| {
            let field = class.fields.iter().find(|field| field.span == span)?;
            Some((&field.name, Owner::Class(id), field.annotation?, field.value, field.docstring.as_deref()))
        });
        let (name, owner, annotation, value, docstring) = in_class.or_else(|| {
            (0..).map(FunctionId).zip(&source.module.functions).find_map(|(id, function)| {
                let parameter = function.parameters.iter().find(|parameter| parameter.span == span)?;
                let is_starred = source.module.text[..source.token_before(span.start) as usize].ends_with('*');
                Some((
                    &parameter.name,
                    Owner::Function(id),
                    parameter.annotation.filter(|_| !is_starred)?,
                    parameter.default,
                    None,
                ))
            })
        })?;
        let mut field = Self { name, span, owner, annotation, value, docstring, types: Vec::new() };
        field.add_types(source, annotation, true, None, DEEPEST_ANNOTATION);
        Some(field)
    }

    /// A quoted type is passed over, since its parts have no places of their own.
    fn add_types(
        &mut self,
        source: Source<'_, 'a>,
        expr: ExprId,
        is_outermost: bool,
        alias: Option<&'a str>,
        room: usize,
    ) {
        let Some(room) = room.checked_sub(1).filter(|_| self.types.iter().all(|known| known.expr != expr)) else {
            return;
        };
        let (head, arguments) = match *source.kind(expr) {
            ExprKind::Name(ref name) if let Some(value) = source.constant(expr) => {
                return self.add_types(source, value, is_outermost, Some(name), room);
            }
            ExprKind::TypeAlias(_, target) => return self.add_types(source, target, is_outermost, alias, room),
            ExprKind::Binary(Operator::Pipe, left, right) => {
                return [left, right]
                    .into_iter()
                    .for_each(|side| self.add_types(source, side, is_outermost, alias, room));
            }
            ExprKind::Index(head, index) => match source.kind(index) {
                ExprKind::List(arguments) => (head, arguments.iter().map(|argument| argument.value).collect()),
                _ => (head, vec![index]),
            },
            ExprKind::Name(_) | ExprKind::Attribute(..) => (expr, Vec::new()),
            _ => return,
        };
        // An imported alias of `dict[str, int]` is not written here.
        let value = source.value(head);
        let name = value.imported_name().filter(|_| value.as_attribute().is_some());
        self.types.extend(name.map(|name| Type {
            expr,
            head,
            name,
            arguments: arguments.clone(),
            is_outermost,
            alias,
        }));
        let (inner, is_container) = match name {
            Some("Literal") => (&[][..], false),
            Some("Annotated") => (arguments.get(..1).unwrap_or_default(), false),
            Some("Optional" | "Union" | "Required" | "NotRequired" | "ReadOnly" | "Final") => (&arguments[..], false),
            _ => (&arguments[..], true),
        };
        for &argument in inner {
            self.add_types(source, argument, is_outermost && !is_container, alias, room);
        }
    }

    pub fn types_named<'f>(&'f self, names: &'f [&str]) -> impl Iterator<Item = &'f Type<'a>> {
        self.types.iter().filter(|it| names.contains(&it.name))
    }

    /// What follows the type in each `Annotated`, after that.
    pub fn metadata(&self) -> impl Iterator<Item = (&Type<'a>, ExprId)> {
        self.types_named(&["Annotated"]).flat_map(|it| it.arguments.iter().skip(1).map(move |&extra| (it, extra)))
    }

    /// The calls of `Field` that are about the whole field. A later one wins.
    pub fn settings(&self, source: Source<'_, 'a>) -> Vec<(ExprId, &'a [Entry])> {
        let annotated = self.metadata().filter(|(holder, _)| holder.is_outermost).map(|(_, extra)| extra);
        let calls = annotated.chain(self.value);
        calls.filter_map(|call| Some((call, call_of(source, call, &["Field", "field"])?))).collect()
    }

    /// The values that it may have when it is left out, and the functions that make those.
    pub fn defaults(&self, source: Source<'_, 'a>) -> Vec<Fallback> {
        let plain = self.value.filter(|&value| call_of(source, value, &["Field", "field"]).is_none());
        let mut found = Vec::from_iter(plain.map(Fallback::Value));
        for (_, arguments) in self.settings(source) {
            found.extend(default_in(arguments).map(|entry| Fallback::Value(entry.value)));
            found.extend(named(arguments, "default_factory").map(|entry| match *source.kind(entry.value) {
                ExprKind::Function(lambda)
                    if let [only] = &source.module[lambda].exits[..]
                        && let Some(value) = only.value =>
                {
                    Fallback::Value(value)
                }
                _ => Fallback::Factory(entry.value),
            }));
        }
        found.retain(|it| !matches!(*it, Fallback::Value(value) if matches!(source.kind(value), ExprKind::Ellipsis)));
        found
    }

    /// Whether nothing else counts on these types: no validator, no example, and no other user of their alias.
    pub fn may_retype(&self, source: Source<'_, 'a>, types: &[&Type<'a>]) -> bool {
        let is_inert = |extra| {
            call_of(source, extra, &["Field"]).is_some()
                || source.value(extra).opening().is_some()
                || matches!(source.kind(extra), ExprKind::Ellipsis | ExprKind::Null | ExprKind::Template(_))
        };
        let is_near = |holder: &Type<'_>| {
            types.iter().any(|it| it.alias != holder.alias || source.span(holder.expr).contains(source.span(it.expr)))
        };
        let names_field = |call| {
            let arguments =
                call_of(source, call, &["field_validator", "validator", "field_serializer"]).unwrap_or_default();
            arguments
                .iter()
                .any(|it| source.value(it.value).text().is_some_and(|name| name == self.name || name == "*"))
        };
        let mut decorators = source.expressions_in(source.module[self.owner.body(source)].span).filter_map(|expr| {
            if let ExprKind::Decorated(decorator, _) = *source.kind(expr) { Some(decorator) } else { None }
        });
        let is_open = |arguments: &[Entry]| arguments.iter().any(|it| matches!(it.key, Key::SpreadObject));
        !types.is_empty()
            && types.iter().all(|it| it.alias.is_none_or(|alias| mentions(&source.module.text, alias) <= 2))
            && self.metadata().all(|(holder, extra)| is_inert(extra) || !is_near(holder))
            && !self.settings(source).iter().any(|(_, arguments)| is_open(arguments))
            && !decorators.any(names_field)
    }
}

#[derive(Clone, Copy)]
pub enum Fallback {
    Value(ExprId),
    Factory(ExprId),
}

impl Fallback {
    /// `None`, or a container with nothing in it, which is valid whatever its items are.
    pub fn holds_nothing(self, source: Source<'_, '_>) -> bool {
        const CONTAINERS: [&str; 5] = ["list", "dict", "set", "frozenset", "tuple"];
        match self {
            Self::Factory(function) => library_name(source, function).is_some_and(|name| CONTAINERS.contains(&name)),
            Self::Value(value) => match source.kind(value) {
                ExprKind::List(entries) | ExprKind::Object(entries) => entries.is_empty(),
                ExprKind::Null => true,
                _ => call_of(source, value, &CONTAINERS).is_some_and(<[Entry]>::is_empty),
            },
        }
    }
}
