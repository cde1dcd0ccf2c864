//! How the file writes strings, keys and lists, for core's differ.
//!
//! A tree cannot hold an expression, so a string that starts with [`VERBATIM`] stands for the code after that.

use rustc_hash::{FxHashMap, FxHashSet};
use schema_lsp_core::syntax::{Edit, Embedded, Node, Span, Spelling, Style, Value};

use super::source::{Source, is_word_character};
use crate::program::{ExprId, ExprKind, Key};

const VERBATIM: char = '\0';

pub fn verbatim(code: &str) -> Node {
    Node::from(&*format!("{VERBATIM}{code}"))
}

pub fn as_verbatim(node: &Node) -> Option<&str> {
    node.as_str()?.strip_prefix(VERBATIM)
}

/// The key of a member that is all value, such as a spread.
pub fn no_key(index: usize) -> String {
    format!("{VERBATIM}{index}")
}

pub fn is_no_key(key: &str) -> bool {
    key.starts_with(VERBATIM)
}

pub fn is_identifier(key: &str, is_python: bool) -> bool {
    // These are the reserved words among JSON Schema's keywords and the likely names of properties.
    const RESERVED: [&str; 12] =
        ["not", "if", "else", "from", "in", "is", "as", "class", "for", "global", "import", "return"];
    let is_allowed =
        |character: char| character.is_ascii() && is_word_character(character) || character == '$' && !is_python;
    key.starts_with(|first: char| !first.is_ascii_digit())
        && key.chars().all(is_allowed)
        && !(is_python && RESERVED.contains(&key))
}

/// A string's content as it is written between these quotes, in either language.
pub fn escaped(text: &str, quote: char) -> String {
    let mut out = String::new();
    for character in text.chars() {
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character == quote || character == '\\' => out.extend(['\\', character]),
            _ if character.is_control() => out.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => out.push(character),
        }
    }
    out
}

/// The ways of one part of a file.
pub struct Manner<'e, 'a> {
    source: Source<'e, 'a>,
    quote: char,
    quotes_keys: bool,
    pub style: Style<'a>,
    /// By the span of a member or an element.
    pub extents: FxHashMap<Span, Span>,
    /// The containers that are written `dict(key=value)`.
    pub keyword_calls: FxHashSet<Span>,
}

/// Whether most of the votes are for it. `None` without any.
fn majority(votes: impl Iterator<Item = bool>) -> Option<bool> {
    let (ayes, all) = votes.fold((0, 0), |(ayes, all), vote| (ayes + usize::from(vote), all + 1));
    (all > 0).then_some(ayes * 2 > all)
}

impl<'e, 'a> Manner<'e, 'a> {
    /// What `part` does not show is taken from the rest of the file.
    pub fn of(source: Source<'e, 'a>, part: Span) -> Self {
        let whole = Span::new(0, source.module.text.len());
        let habit = |votes: &dyn Fn(ExprId) -> Option<bool>| {
            [part, whole].into_iter().find_map(|span| majority(source.expressions_in(span).filter_map(votes)))
        };
        let entries = |expr| if let ExprKind::Object(entries) = source.kind(expr) { &entries[..] } else { &[] };
        let is_single_quoted = habit(&|expr| {
            let is_string = matches!(source.kind(expr), ExprKind::Text(_) | ExprKind::Quoted(..) | ExprKind::Import(_));
            let string = if is_string { source.span(expr) } else { entries(expr).first()?.span };
            Some(source.text(string).chars().next().filter(|first| matches!(first, '"' | '\''))? == '\'')
        });
        let quotes_keys = habit(&|expr| {
            let is_plain = |key: &Key| matches!(key, Key::Name(name) if is_identifier(name, false));
            Some(source.text(entries(expr).iter().find(|it| is_plain(&it.key))?.span).starts_with(['"', '\'']))
        });
        let is_block = |expr| source.code(expr).contains('\n');
        let is_padded =
            habit(&|expr| (!entries(expr).is_empty() && !is_block(expr)).then(|| source.code(expr).starts_with("{ ")));
        let has_trailing_commas = habit(&|expr| {
            let closing = source.span(expr).end.saturating_sub(1);
            let is_voter = !entries(expr).is_empty() && is_block(expr) && source.starts_line(closing);
            is_voter.then(|| source.module.text[..source.token_before(closing) as usize].ends_with(','))
        });
        let style = Style {
            newline: source.newline(),
            indent: source.indent_unit(part),
            space: " ",
            padding: if is_padded.unwrap_or(!source.is_python()) { " " } else { "" },
            has_trailing_commas: has_trailing_commas.unwrap_or(true),
        };
        let (extents, keyword_calls) = Default::default();
        let quote = if is_single_quoted == Some(true) { '\'' } else { '"' };
        let quotes_keys = source.is_python() || quotes_keys == Some(true);
        Self { source, quote, quotes_keys, style, extents, keyword_calls }
    }

    pub fn string(&self, text: &str) -> String {
        format!("{0}{1}{0}", self.quote, escaped(text, self.quote))
    }

    /// The edits that make what is written as `old` read as `new`.
    pub fn edits(&self, old: &Node, new: &Node) -> Vec<Edit> {
        let module = self.source.module;
        Embedded { text: &module.text, root: old, comments: &module.comments, style: self.style, spelling: self }
            .edits(new)
    }
}

impl Spelling for Manner<'_, '_> {
    fn key(&self, key: &str, container: Span, out: &mut String) {
        let is_bare = self.keyword_calls.contains(&container) || !self.quotes_keys && is_identifier(key, false);
        match key {
            _ if is_no_key(key) => {}
            // Written in any other way, it would set the prototype.
            "__proto__" if !self.source.is_python() => out.push_str(&format!("[{}]", self.string(key))),
            _ if is_bare => out.push_str(key),
            _ => out.push_str(&self.string(key)),
        }
    }

    fn after_key(&self, key: &str, container: Span) -> Option<&'static str> {
        if is_no_key(key) { Some("") } else { self.keyword_calls.contains(&container).then_some("=") }
    }

    fn leaf(&self, node: &Node, out: &mut String) {
        let is_python = self.source.is_python();
        match &node.value {
            Value::String(text) => out.push_str(&as_verbatim(node).map_or_else(|| self.string(text), str::to_owned)),
            Value::Number(digits) => out.push_str(digits),
            Value::Null if is_python => out.push_str("None"),
            Value::Bool(flag) if is_python => out.push_str(if *flag { "True" } else { "False" }),
            _ => out.push_str(&node.compact()),
        }
    }

    fn extent(&self, item: Span) -> Span {
        self.extents.get(&item).copied().unwrap_or(item)
    }
}

/// Arguments or imported names, to be edited with their commas, comments and layout kept.
pub struct Listing {
    whole: Span,
    old: Vec<Node>,
    new: Vec<Node>,
}

impl Listing {
    pub fn new(source: Source<'_, '_>, whole: Span, items: impl IntoIterator<Item = Span>) -> Self {
        let mut old: Vec<Node> = items.into_iter().map(|item| verbatim(source.text(item)).at(item)).collect();
        old.sort_by_key(|item| item.span);
        Self { whole, new: old.clone(), old }
    }

    pub fn in_brackets(source: Source<'_, '_>, expr: ExprId, entries: &[crate::program::Entry]) -> Self {
        let brackets = source.brackets(expr);
        Self::new(source, brackets, entries.iter().map(|entry| source.extent(entry, brackets)))
    }

    /// Removes the item that holds `part`.
    pub fn remove(&mut self, part: Span) {
        self.new.retain(|item| !item.span.contains(part));
    }

    pub fn push(&mut self, code: &str) {
        self.new.push(verbatim(code));
    }

    pub fn insert_in_order(&mut self, code: &str) {
        let position = self.new.iter().position(|item| as_verbatim(item) > Some(code));
        self.new.insert(position.unwrap_or(self.new.len()), verbatim(code));
    }

    pub fn is_empty(&self) -> bool {
        self.new.is_empty()
    }

    /// The list must have had an item, and must still have one.
    pub fn edits(self, source: Source<'_, '_>) -> Vec<Edit> {
        let [old, new] = [self.old, self.new].map(|items| Node::array(items).at(self.whole));
        Manner::of(source, self.whole).edits(&old, &new)
    }
}
