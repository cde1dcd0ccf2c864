//! A source file in one form for both languages. It keeps what decides a value: expressions, the changes of each
//! variable, and the conditions around them.

mod builder;
mod directives;
mod docstring;
mod edit;
mod javascript;
mod lookups;
mod notebook;
mod python;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lean_string::LeanStr;
use rustc_hash::FxHashMap;
use schema_lsp_core::syntax::Span;

pub use directives::Directive;
pub use edit::{Dependency, Edit, FileKey, Kept, difference};

use crate::limits::{LONGEST_AVERAGE_LINE, MOST_FILE_BYTES, MOST_OPEN_BRACKETS, SMALLEST_BUNDLE};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    #[default]
    Python,
    /// TypeScript too.
    JavaScript,
}

impl Language {
    /// `None` for a file that is no program, or that only declares types.
    pub fn of(path: &Path) -> Option<Self> {
        let (stem, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
        let is = |known: &[&str]| known.iter().any(|it| extension.eq_ignore_ascii_case(it));
        if is(&["py", "ipynb"]) {
            return Some(Self::Python);
        }
        (is(&["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"]) && !stem.ends_with(".d"))
            .then_some(Self::JavaScript)
    }
}

macro_rules! indexed {
    ($($id:ident => $field:ident: $item:ty),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl std::ops::Index<$id> for Module {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$id> for Module {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

indexed!(
    ExprId => exprs: Expr, BlockId => blocks: Block, VariableId => variables: Variable,
    FunctionId => functions: Function, ClassId => classes: Class
);

/// One file. Its spans are in the file as it is stored, a notebook's too.
#[derive(Default)]
pub struct Module {
    pub path: PathBuf,
    /// It stays the same through the file's edits.
    pub file: FileKey,
    pub text: Arc<String>,
    pub language: Language,
    pub exprs: Vec<Expr>,
    blocks: Vec<Block>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    names: FxHashMap<(BlockId, LeanStr), VariableId>,
    /// The modules of `from m import *` and `export * from "m"`.
    pub star_imports: Vec<ExprId>,
    /// The assigned values whose variables are changed or handed on later, in the order of the text.
    held_values: Vec<(Span, VariableId)>,
    /// In order.
    pub comments: Vec<Span>,
    /// Where each statement at the top level ends. A notebook has none.
    statement_ends: Vec<u32>,
    pub directives: Vec<Directive>,
    /// Why the file, or a part of it, was not read.
    pub fault: Option<(Span, String)>,
}

impl BlockId {
    pub const MODULE: Self = Self(0);
    /// Its variables are what a JavaScript module exports.
    pub const EXPORTS: Self = Self(1);
}

/// The name under which `module.exports = …` is exported.
pub const WHOLE_EXPORT: &str = "=";

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub block: BlockId,
}

pub enum ExprKind {
    /// Anything that is not worked out, such as arithmetic or JSX.
    Opaque,
    Null,
    Undefined,
    Ellipsis,
    Bool(bool),
    Number(LeanStr),
    Text(LeanStr),
    /// A text that may be a type's name, with the expression that it spells.
    Quoted(LeanStr, ExprId),
    Template(Box<[ExprId]>),
    Regex {
        source: LeanStr,
        flags: LeanStr,
    },
    Name(LeanStr),
    This,
    Super,
    /// The callee of `super().__init__(…)` and of `super(…)`.
    BaseConstructor,
    /// A module, by the text that imports it.
    Import(LeanStr),
    Attribute(ExprId, LeanStr),
    Index(ExprId, ExprId),
    Call(ExprId, Box<[Entry]>),
    /// `@decorator`, and what it is applied to.
    Decorated(ExprId, ExprId),
    List(Box<[Entry]>),
    Object(Box<[Entry]>),
    /// A list or a dict with what a function returns for each element. For a dict, that is a key and a value.
    Comprehension {
        over: ExprId,
        function: FunctionId,
        makes_object: bool,
    },
    Function(FunctionId),
    Class(ClassId),
    Parameter(FunctionId, usize),
    TypeParameter,
    /// `type Name = …`, which Pydantic makes a definition of.
    TypeAlias(LeanStr, ExprId),
    Binary(Operator, ExprId, ExprId),
    Not(ExprId),
    Conditional {
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// The variable of a loop.
    ElementOf(ExprId),
    /// `...rest` in a pattern: the object without these keys.
    Rest(ExprId, Box<[LeanStr]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Pipe,
    And,
    Or,
    /// `??`
    Coalesce,
    /// The default in a pattern, which only `undefined` calls for.
    Default,
    Equals,
    In,
}

/// An element, a member or an argument.
pub struct Entry {
    pub key: Key,
    /// Of the key, if there is one.
    pub span: Span,
    /// Where its value ends, with any cast.
    pub end: u32,
    pub value: ExprId,
}

pub enum Key {
    Position,
    Name(LeanStr),
    Computed(ExprId),
    /// `*list` and `...list`
    SpreadList,
    /// `**dict` and `...object`
    SpreadObject,
}

pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
    pub parent: Option<BlockId>,
    /// The nearest function around it, or its own.
    pub function: Option<FunctionId>,
}

#[derive(Clone, Copy)]
pub enum BlockKind {
    /// It always runs, once.
    Plain,
    Function(FunctionId),
    Class(ClassId),
    /// One of the branches of `statement`. It runs if `test` has the truth that is given with it.
    Branch {
        test: Option<(ExprId, bool)>,
        statement: Span,
    },
    Loop,
}

pub struct Variable {
    pub name: LeanStr,
    pub block: BlockId,
    /// In the order of the text.
    pub changes: Vec<Change>,
    /// The positions of the changes that give it a new value.
    pub assignments: Box<[usize]>,
    pub annotation: Option<ExprId>,
}

pub struct Change {
    /// It holds from the end of this on.
    pub span: Span,
    pub block: BlockId,
    /// The keys that lead from the variable to what is changed.
    pub path: Box<[ExprId]>,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy)]
pub enum ChangeKind {
    Assign(ExprId),
    Delete,
    /// A call of a method that changes a list or a dict.
    Method(ExprId),
    /// It is this argument of this call, whose function may change it.
    Passed(ExprId, usize),
    /// It is changed under another name.
    Unknown,
}

impl Change {
    /// The value, if the variable itself is given a new one.
    pub fn assigned(&self) -> Option<ExprId> {
        match self.kind {
            ChangeKind::Assign(value) if self.path.is_empty() => Some(value),
            _ => None,
        }
    }
}

pub struct Function {
    pub name: LeanStr,
    pub name_span: Span,
    pub body: BlockId,
    pub kind: FunctionKind,
    /// The class that it is a member of.
    pub class: Option<ClassId>,
    pub parameters: Vec<Parameter>,
    /// Each `return`, and each `raise` or `throw` with no value, in the order of the text.
    pub exits: Vec<Exit>,
    pub return_type: Option<ExprId>,
    pub base_call: Option<ExprId>,
    /// With its quotes.
    pub docstring: Option<Span>,
}

pub struct Exit {
    pub span: Span,
    pub block: BlockId,
    pub value: Option<ExprId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    /// It has the `this` of what is around it.
    Arrow,
    Method,
    Constructor,
    Getter,
    /// Its `this` is the class.
    ClassMethod,
}

pub struct Parameter {
    pub name: LeanStr,
    pub span: Span,
    pub kind: ParameterKind,
    pub annotation: Option<ExprId>,
    pub default: Option<ExprId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParameterKind {
    Positional,
    KeywordOnly,
    OtherPositions,
    OtherKeywords,
}

pub struct Class {
    pub name: LeanStr,
    pub name_span: Span,
    pub body: BlockId,
    /// Its variables are the attributes that methods set on `self` or `this`.
    pub instance: BlockId,
    /// The bases, and in Python the keywords after them.
    pub arguments: Box<[Entry]>,
    pub decorators: Vec<ExprId>,
    pub type_parameters: Vec<ExprId>,
    pub docstring: Option<LeanStr>,
    /// The names that its body annotates or assigns, in order.
    pub fields: Vec<Field>,
    pub constructor: Option<FunctionId>,
}

pub struct Field {
    pub name: LeanStr,
    pub span: Span,
    pub annotation: Option<ExprId>,
    pub value: Option<ExprId>,
    pub docstring: Option<LeanStr>,
}

impl Module {
    /// A file that cannot be read gives an empty module with a [`Self::fault`].
    pub fn parse(path: &Path, text: Arc<String>, language: Language) -> Self {
        let mut builder = builder::Builder::new(path, text.clone(), language);
        let is_notebook = builder.module.is_notebook();
        match refusal(&text, is_notebook) {
            Some(reason) => builder.fault(Span::NOWHERE, reason),
            None if is_notebook => notebook::read(&text, &mut builder),
            None if language == Language::Python => python::read(&text, &mut builder),
            None => javascript::read(path, &text, &mut builder),
        }
        builder.finish()
    }

    pub fn is_notebook(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    }
}

fn refusal(text: &str, is_notebook: bool) -> Option<String> {
    // Most of a notebook is output.
    if is_notebook || text.len() < SMALLEST_BUNDLE {
        return None;
    }
    if text.len() > MOST_FILE_BYTES {
        return Some(format!("it is larger than {} MiB, which is the limit", MOST_FILE_BYTES >> 20));
    }
    if text.len() / (memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1) > LONGEST_AVERAGE_LINE {
        return Some("it is minified".to_owned());
    }
    // Counting is quicker, and settles it for most files.
    memchr::memchr3_iter(b'(', b'[', b'{', text.as_bytes()).nth(MOST_OPEN_BRACKETS)?;
    let mut open = 0_usize;
    let is_too_deep = text.bytes().any(|byte| {
        open = (open + usize::from(matches!(byte, b'(' | b'[' | b'{')))
            .saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
        open > MOST_OPEN_BRACKETS
    });
    is_too_deep.then(|| format!("its brackets are nested more than {MOST_OPEN_BRACKETS} deep, which is the limit"))
}
