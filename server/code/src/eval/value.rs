//! What an expression is known to be.

use std::path::Path;

use schema_lsp_core::syntax::Span;

use crate::program::{ClassId, ExprId, FunctionId, Module};

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Unknown(&'a Unknown<'a>),
    /// It is one of these, by a condition that is not known.
    Either(&'a Either<'a>),
    /// `undefined`, and a key or an argument that is not there.
    Absent,
    Null,
    Ellipsis,
    Bool(bool),
    Number(&'a str),
    Text(&'a str),
    /// A text that may name a type, with what it names.
    Quoted(&'a (&'a str, Lazy<'a>)),
    Regex(&'a Regex<'a>),
    List(&'a Collection<'a>),
    Object(&'a Collection<'a>),
    Function(&'a Closure<'a>),
    Class(&'a ClassValue<'a>),
    Instance(&'a Instance<'a>),
    TypeParameter(&'a Place<'a>),
    TypeAlias(&'a Item<'a>),
    Module(&'a Module),
    /// A folder of Python modules with no `__init__.py`.
    Namespace(&'a Path),
    /// A module that is not the project's, by its import's text. The language's own names are in [`BUILTINS`].
    Package(&'a str),
    /// What the program does with something from outside, such as `z.string().min(1)` or `list[int]`. It is kept
    /// as written, for the reader of that library.
    Term(&'a Term<'a>),
}

pub const BUILTINS: &str = "builtins";

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub module: &'a Module,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Unknown<'a> {
    pub place: Place<'a>,
    /// It reads after "was not read, because".
    pub reason: &'static str,
    /// What would tell.
    pub need: Option<Need<'a>>,
    /// Nothing shows that there is such a value at all, as for a key of `**kwargs`.
    pub is_conjecture: bool,
    pub annotation: Option<Lazy<'a>>,
}

/// The uses of a function or a class, which give its parameters and attributes their values.
#[derive(Clone, Copy)]
pub struct Need<'a> {
    pub module: &'a Module,
    pub of: Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Callee {
    Function(FunctionId),
    Class(ClassId),
}

pub struct Either<'a> {
    /// At least two, and none of them an `Either`.
    pub options: &'a [Value<'a>],
    pub condition: Option<&'a Unknown<'a>>,
}

pub struct Regex<'a> {
    pub source: &'a str,
    pub flags: &'a str,
}

/// The elements of a list, the members of an object, or the arguments of a call.
pub struct Collection<'a> {
    pub items: &'a [Item<'a>],
    pub place: Place<'a>,
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: ItemKey<'a>,
    pub place: Place<'a>,
    pub value: Lazy<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKey<'a> {
    Position,
    Name(&'a str),
    /// The value is spread here, and what it holds is not known.
    Spread,
}

#[derive(Clone, Copy)]
pub enum Lazy<'a> {
    Done(Value<'a>),
    Pending(&'a Frame<'a>, ExprId),
}

/// One run of a function, or of a module.
pub struct Frame<'a> {
    pub module: &'a Module,
    pub function: Option<FunctionId>,
    /// That of the code around the function.
    pub parent: Option<&'a Frame<'a>>,
    /// `None` where the caller is not known.
    pub arguments: Option<&'a Collection<'a>>,
    pub this: Option<Value<'a>>,
}

pub struct Closure<'a> {
    pub frame: &'a Frame<'a>,
    pub function: FunctionId,
    pub this: Option<Value<'a>>,
}

pub struct ClassValue<'a> {
    pub frame: &'a Frame<'a>,
    pub id: ClassId,
}

pub struct Instance<'a> {
    pub class: &'a ClassValue<'a>,
    /// Those of its constructor, or else why they are not known.
    pub arguments: Result<&'a Collection<'a>, &'a Unknown<'a>>,
}

pub struct Term<'a> {
    pub parent: Value<'a>,
    pub step: Step<'a>,
    pub place: Place<'a>,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Attribute(&'a str),
    Call(&'a Collection<'a>),
    Index(Lazy<'a>),
    /// Python's `|`, between types.
    Pipe(Value<'a>),
    /// The parent, as text, after this text.
    After(&'a str),
}

/// A call of something from outside.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub callee: Value<'a>,
    pub arguments: &'a Collection<'a>,
    pub place: Place<'a>,
}

impl<'a> Value<'a> {
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) | Self::Quoted(&(text, _)) => Some(text),
            _ => None,
        }
    }

    /// The text, or as much of its start as is known.
    pub fn opening(self) -> Option<&'a str> {
        if let Self::Term(&Term { step: Step::After(text), .. }) = self { Some(text) } else { self.text() }
    }

    pub fn is_nothing(self) -> bool {
        matches!(self, Self::Absent | Self::Null)
    }

    pub fn options(self) -> impl Iterator<Item = Self> + Clone {
        let (own, listed) =
            if let Self::Either(either) = self { (None, either.options) } else { (Some(self), &[][..]) };
        own.into_iter().chain(listed.iter().copied())
    }

    /// The term and each that it is built on, down to what they start from.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |value| if let Self::Term(term) = value { Some(term.parent) } else { None })
    }

    pub fn root(self) -> Self {
        self.chain().last().unwrap_or(self)
    }

    /// The import that a term starts from.
    pub fn package(self) -> Option<&'a str> {
        if let Self::Package(name) = self.root() { Some(name) } else { None }
    }

    pub fn is_from(self, package: &str) -> bool {
        let inner = self.package().and_then(|name| name.strip_prefix(package));
        inner.is_some_and(|inner| inner.is_empty() || inner.starts_with(['/', '.']))
    }

    /// What has this attribute, and its name.
    pub fn as_attribute(self) -> Option<(Self, &'a str)> {
        match self {
            Self::Term(&Term { parent, step: Step::Attribute(name), .. }) => Some((parent, name)),
            _ => None,
        }
    }

    /// The last name of `a.b.c`, or of `a.b.c[T]`.
    pub fn name(self) -> Option<&'a str> {
        self.unindexed().as_attribute().map(|(_, name)| name)
    }

    /// The last name, if nothing but attributes lead to it from a package.
    pub fn imported_name(self) -> Option<&'a str> {
        let is_plain = |link: Self| matches!(link, Self::Package(_)) || link.as_attribute().is_some();
        self.unindexed().chain().all(is_plain).then(|| self.name())?
    }

    pub fn is(self, package: &str, name: &str) -> bool {
        self.imported_name() == Some(name) && self.is_from(package)
    }

    /// `Agent` for `Agent[Context]`.
    pub fn unindexed(self) -> Self {
        match self {
            Self::Term(&Term { parent, step: Step::Index(_), .. }) => parent,
            _ => self,
        }
    }

    pub fn as_call(self) -> Option<Call<'a>> {
        match self {
            Self::Term(&Term { parent, step: Step::Call(arguments), place }) => {
                Some(Call { callee: parent, arguments, place })
            }
            _ => None,
        }
    }

    /// What keeps it from being known.
    pub fn cause(self) -> Option<&'a Unknown<'a>> {
        match self.root() {
            Self::Unknown(unknown) => Some(unknown),
            Self::Either(either) => {
                let causes = either.options.iter().filter_map(|option| option.cause()).chain(either.condition);
                causes.min_by_key(|cause| cause.need.is_none())
            }
            _ => None,
        }
    }

    pub fn is_conjecture(self) -> bool {
        matches!(self.root(), Self::Unknown(unknown) if unknown.is_conjecture)
    }

    /// Where it is made, if it is more than a constant.
    pub fn place(self) -> Option<Place<'a>> {
        match self {
            Self::Unknown(Unknown { place, .. })
            | Self::List(Collection { place, .. })
            | Self::Object(Collection { place, .. })
            | Self::Term(Term { place, .. })
            | Self::TypeAlias(Item { place, .. })
            | Self::TypeParameter(place) => Some(*place),
            Self::Class(class) => Some(class.frame.at(class.frame.module[class.id].name_span)),
            Self::Function(closure) => Some(closure.frame.at(closure.frame.module[closure.function].name_span)),
            _ => None,
        }
    }

    /// Equal for equal constants, and for the very same thing.
    pub fn identity(self) -> Identity<'a> {
        fn address<T>(reference: &T) -> (usize, &'static str) {
            (std::ptr::from_ref(reference).addr(), "")
        }
        let (address, text) = match self {
            Self::Absent | Self::Null | Self::Ellipsis => (0, ""),
            Self::Bool(flag) => (usize::from(flag), ""),
            Self::Number(text) | Self::Text(text) | Self::Package(text) => (0, text),
            Self::Namespace(path) => (0, path.to_str().unwrap_or_default()),
            Self::Unknown(it) => address(it),
            Self::Either(it) => address(it),
            Self::Quoted(it) => address(it),
            Self::Regex(it) => address(it),
            Self::List(it) | Self::Object(it) => address(it),
            Self::Function(it) => address(it),
            Self::Class(it) => address(it),
            Self::Instance(it) => address(it),
            Self::TypeParameter(it) => address(it),
            Self::TypeAlias(it) => address(it),
            Self::Module(it) => address(it),
            Self::Term(it) => address(it),
        };
        (std::mem::discriminant(&self), address, (!text.is_empty()).then_some(text))
    }
}

/// It has no text rather than an empty one, which glibc is very slow to compare.
pub type Identity<'a> = (std::mem::Discriminant<Value<'a>>, usize, Option<&'a str>);

impl<'a> Frame<'a> {
    pub fn at(&self, span: Span) -> Place<'a> {
        Place { module: self.module, span }
    }

    /// The run of `function` that this one is in, or that of the module for `None`.
    pub fn of(&'a self, function: Option<FunctionId>) -> Option<&'a Self> {
        std::iter::successors(Some(self), |frame| frame.parent).find(|frame| frame.function == function)
    }
}

impl<'a> Item<'a> {
    pub fn named(name: &'a str, value: Value<'a>, place: Place<'a>) -> Self {
        Self { key: ItemKey::Name(name), place, value: Lazy::Done(value) }
    }

    pub fn element(value: Value<'a>, place: Place<'a>) -> Self {
        Self { key: ItemKey::Position, place, value: Lazy::Done(value) }
    }

    pub fn spread(value: Value<'a>, place: Place<'a>) -> Self {
        Self { key: ItemKey::Spread, place, value: Lazy::Done(value) }
    }

    /// An argument that is given by position, as if it were spread.
    pub fn as_spread(&self) -> Self {
        if self.key == ItemKey::Position { Self { key: ItemKey::Spread, ..*self } } else { *self }
    }

    pub fn name(&self) -> Option<&'a str> {
        if let ItemKey::Name(name) = self.key { Some(name) } else { None }
    }
}

impl<'a> Collection<'a> {
    pub fn get(&self, name: &str) -> Option<&'a Item<'a>> {
        self.items.iter().rfind(|item| item.name() == Some(name))
    }

    pub fn is_whole(&self) -> bool {
        self.items.iter().all(|item| item.key != ItemKey::Spread)
    }
}
