//! A Zod schema as it is written: a function of Zod's, and the methods that are called on its result.

use rustc_hash::FxHashSet;
use schema_lsp_core::syntax::{Edit, Span};

use crate::fixes::source::{Source, deletion, is_word_character, replacement};
use crate::generators::zod::is_zod;
use crate::program::{Entry, ExprId, ExprKind};

/// Their arguments are schemas whose findings are shown where the outer one's are.
const HOLDERS: [&str; 17] = [
    "array",
    "set",
    "map",
    "tuple",
    "rest",
    "record",
    "partialRecord",
    "catchall",
    "union",
    "xor",
    "discriminatedUnion",
    "or",
    "and",
    "intersection",
    "pipe",
    "preprocess",
    "lazy",
];
/// As functions, these take the schema first.
const WRAPPERS: [&str; 4] = ["optional", "nullable", "nullish", "readonly"];
/// They hand the value to the program's own code, or to another schema.
const HANDS_ON: [&str; 6] = ["refine", "superRefine", "check", "transform", "overwrite", "pipe"];
const LONGEST_CHAIN: usize = 200;

/// One call.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub call: ExprId,
    pub callee: ExprId,
    /// As Zod spells it.
    pub name: &'a str,
    pub arguments: &'a [Entry],
    /// The schema that it adds to.
    pub receiver: Option<ExprId>,
    pub is_method: bool,
    /// The constant that it is written in, if that is not where the finding is.
    pub constant: Option<&'a str>,
}

pub struct Chain<'a> {
    /// The innermost first.
    pub links: Vec<Link<'a>>,
    /// The calls on the schemas that hold this one.
    pub around: Vec<Link<'a>>,
}

/// The schema at `expr`, then those inside it, short of the fields of objects.
pub fn chains<'a>(source: Source<'_, 'a>, expr: ExprId) -> Vec<Chain<'a>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![(expr, None, Vec::new())];
    while let Some((expr, constant, around)) = pending.pop() {
        let (expr, constant) = resolved(source, expr, constant);
        if !seen.insert(expr) {
            continue;
        }
        if let ExprKind::List(options) = source.kind(expr) {
            pending.extend(options.iter().rev().map(|option| (option.value, constant, around.clone())));
            continue;
        }
        let links = links(source, expr, constant);
        for (index, link) in links.iter().enumerate().filter(|(_, link)| HOLDERS.contains(&link.name)) {
            let around = [&links[index + 1..], &around].concat();
            pending.extend(link.arguments.iter().rev().map(|inner| (inner.value, link.constant, around.clone())));
        }
        found.push(Chain { links, around });
    }
    found
}

/// Whether the call is in a constant that the file also builds on elsewhere, where its type is counted on.
pub fn is_built_on_elsewhere(source: Source<'_, '_>, chains: &[Chain<'_>], link: &Link<'_>) -> bool {
    let is_constant = |expr| matches!(source.kind(expr), ExprKind::Name(name) if link.constant == Some(name));
    let is_own = |callee| chains.iter().flat_map(|chain| &chain.links).any(|own| own.callee == callee);
    source.module.expressions().any(|(id, expr)| match &expr.kind {
        ExprKind::Attribute(receiver, _) => is_constant(*receiver) && !is_own(id),
        _ => false,
    })
}

/// Looks through constants, getters and the function of a `z.lazy()`.
fn resolved<'a>(source: Source<'_, 'a>, mut expr: ExprId, mut constant: Option<&'a str>) -> (ExprId, Option<&'a str>) {
    for _ in 0..LONGEST_CHAIN {
        expr = match source.kind(expr) {
            ExprKind::Name(name) if let Some(value) = source.constant(expr) => {
                constant = Some(name);
                value
            }
            ExprKind::Call(getter, none)
                if none.is_empty() && matches!(source.kind(*getter), ExprKind::Function(_)) =>
            {
                *getter
            }
            &ExprKind::Function(function)
                if let [only] = &source.module[function].exits[..]
                    && let Some(value) = only.value
                    && source.module[function].parameters.is_empty() =>
            {
                value
            }
            _ => break,
        };
    }
    (expr, constant)
}

fn links<'a>(source: Source<'_, 'a>, outermost: ExprId, constant: Option<&'a str>) -> Vec<Link<'a>> {
    let link = |(call, constant): (ExprId, Option<&'a str>)| {
        let ExprKind::Call(callee, arguments) = source.kind(call) else { return None };
        let function = source.value(*callee);
        let (name, receiver, is_method) = match (function.imported_name(), source.kind(*callee)) {
            (Some(name), _) if is_zod(function) => {
                (name, arguments.first().filter(|_| WRAPPERS.contains(&name)).map(|first| first.value), false)
            }
            (_, ExprKind::Attribute(receiver, name)) if is_zod(function) => (name.as_str(), Some(*receiver), true),
            _ => return None,
        };
        Some(Link { call, callee: *callee, name, arguments, receiver, is_method, constant })
    };
    let inner = |outer: &Link<'a>| link(resolved(source, outer.receiver?, outer.constant));
    let mut links: Vec<_> = std::iter::successors(link((outermost, constant)), inner).take(LONGEST_CHAIN).collect();
    links.reverse();
    links
}

impl Link<'_> {
    pub fn hands_value_on(&self) -> bool {
        HANDS_ON.contains(&self.name)
    }

    /// It makes an array or a union of the schema.
    pub fn nests(&self) -> bool {
        self.is_method && matches!(self.name, "array" | "or" | "and")
    }

    pub fn gives_default(&self) -> bool {
        matches!(self.name, "default" | "prefault" | "catch")
    }

    fn name_span(&self, source: Source<'_, '_>) -> Span {
        let callee = source.span(self.callee);
        Span { start: callee.start + source.text(callee).trim_end_matches(is_word_character).len() as u32, ..callee }
    }

    /// What stands before a method's dot, if that starts a line.
    pub fn line_break(&self, source: Source<'_, '_>) -> Option<String> {
        let dot = source.token_before(self.name_span(source).start).checked_sub(1)?;
        (source.module.text[dot as usize..].starts_with('.') && source.starts_line(dot))
            .then(|| [source.newline(), source.indent_at(dot)].concat())
    }

    pub fn rename(&self, source: Source<'_, '_>, name: &str, edits: &mut Vec<Edit>) -> Option<()> {
        let edit = match *source.kind(self.callee) {
            // Such as `z.iso.duration`, whose like is not in `iso`.
            ExprKind::Attribute(group, _) if !self.is_method && source.value(group).name() == Some("iso") => {
                replacement(source.span(self.callee), self.function(source, name)?)
            }
            ExprKind::Attribute(..) => replacement(self.name_span(source), name),
            _ => replacement(source.span(self.callee), self.function(source, name)?),
        };
        edits.push(edit);
        Some(())
    }

    /// How the file names another of Zod's functions. `None` if that name is taken.
    pub fn function(&self, source: Source<'_, '_>, name: &str) -> Option<String> {
        let mut own = self.callee;
        while let ExprKind::Attribute(owner, _) = *source.kind(own) {
            if source.value(owner).name() != Some("iso") {
                return Some(format!("{}.{name}", source.code(owner)));
            }
            own = owner;
        }
        let Some(taken) = source.module.variable_named(&name.into(), source.module[own].block, u32::MAX) else {
            return Some(name.to_owned());
        };
        let value = source.value(source.module[taken].changes.first()?.assigned()?);
        (is_zod(value) && value.imported_name() == Some(name)).then(|| name.to_owned())
    }

    pub fn remove(&self, source: Source<'_, '_>, edits: &mut Vec<Edit>) -> Option<()> {
        if !self.is_method {
            edits.extend(source.unwrapping(self.call, self.receiver?));
            return Some(());
        }
        let (text, end) = (&source.module.text, source.span(self.call).end);
        let dot = source.token_before(self.name_span(source).start) - 1;
        let before = text[..dot as usize].trim_end().len() as u32;
        let rest = &text[end as usize..];
        edits.push(if before == source.token_before(dot) {
            deletion(before, end)
        } else {
            // What follows must not move up into a comment.
            deletion(dot, end + (rest.len() - rest.trim_start().len()) as u32)
        });
        (!text[..dot as usize].ends_with('?')).then_some(())
    }

    pub fn with_no_arguments(&self, source: Source<'_, '_>) -> Option<Edit> {
        (!self.arguments.is_empty()).then(|| replacement(source.brackets(self.call), "()"))
    }
}
