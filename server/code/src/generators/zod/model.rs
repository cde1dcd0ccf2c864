//! A Zod schema as the program has built it.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::eval::{Lazy, Place, Value};

pub type Schema<'a> = Rc<Zod<'a>>;

#[derive(Clone)]
pub struct Zod<'a> {
    pub kind: Kind<'a>,
    /// By the name of the method that adds each, with its first argument.
    pub checks: Vec<(&'a str, Value<'a>)>,
    /// From `.describe()` and `.meta()`.
    pub metadata: Vec<(&'a str, Value<'a>)>,
    /// The schema with an `id` that this one only describes anew.
    pub original: Option<Schema<'a>>,
    pub is_third_version: bool,
    pub place: Place<'a>,
}

#[derive(Clone)]
pub enum Kind<'a> {
    Unread(Value<'a>, &'static str),
    /// One that Zod 4 has no JSON Schema for, by its function's name.
    Special(&'a str),
    String,
    Number,
    Boolean,
    Null,
    Any,
    Unknown,
    Never,
    Json,
    Literal(Vec<Value<'a>>),
    Enum(Vec<Value<'a>>),
    Array(Schema<'a>),
    Set(Schema<'a>),
    Map(Schema<'a>, Schema<'a>),
    Tuple(Vec<Schema<'a>>, Option<Schema<'a>>),
    Object(Shape<'a>),
    Record {
        keys: Option<Schema<'a>>,
        values: Schema<'a>,
        is_partial: bool,
    },
    Union(Vec<Schema<'a>>, Exclusion),
    Intersection(Schema<'a>, Schema<'a>),
    Wrapped(Wrapper<'a>, Schema<'a>),
    Pipe(Schema<'a>, Schema<'a>),
    Transform,
    Lazy(Value<'a>, Rc<OnceCell<Value<'a>>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exclusion {
    None,
    ByTag,
    Xor,
}

#[derive(Clone, Copy)]
pub enum Wrapper<'a> {
    Optional,
    Required,
    Nullable,
    Default(Value<'a>),
    Prefault(Value<'a>),
    Catch(Value<'a>),
    Readonly,
    /// In Zod 3, where a refinement is a schema around another.
    Refined,
}

#[derive(Clone, Default)]
pub struct Shape<'a> {
    pub fields: Vec<Field<'a>>,
    /// What gives it more fields, which could not be read.
    pub unread: Option<Value<'a>>,
    pub others: Others<'a>,
}

/// Its schema is read only when it is generated, since a getter can make it hold its own object.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub place: Place<'a>,
    pub schema: Lazy<'a>,
    /// By `.partial()` or `.required()`.
    pub is_optional: Option<bool>,
}

#[derive(Clone, Default)]
pub enum Others<'a> {
    #[default]
    Stripped,
    Refused,
    Kept(Schema<'a>),
}

impl<'a> Shape<'a> {
    pub fn extend(&mut self, other: Self) {
        self.unread = other.unread.or(self.unread);
        let positions: rustc_hash::FxHashMap<&str, usize> =
            self.fields.iter().map(|field| field.name).zip(0..).collect();
        for field in other.fields {
            match positions.get(field.name) {
                Some(&position) => self.fields[position] = field,
                None => self.fields.push(field),
            }
        }
    }
}
