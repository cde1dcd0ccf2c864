//! What a Python function's docstring says about a parameter, in Google's, Sphinx's or NumPy's style.

use super::*;

impl Module {
    /// The description as it is written, perhaps over several lines.
    pub fn parameter_description(&self, function: FunctionId, name: &str) -> Option<Span> {
        let docstring = self[function].docstring?;
        let indentation = |line: &str| line.len() - line.trim_start().len();
        let text = self.text.get(docstring.range())?.trim_end_matches(['"', '\'']);
        let lines: Vec<&str> = text.lines().collect();
        let (at, opening) = lines.iter().enumerate().find_map(|(at, line)| Some((at, after_name(line, name)?)))?;
        let is_deeper = |line: &&&str| !line.trim().is_empty() && indentation(line) > indentation(lines[at]);
        let more = lines[at + 1..].iter().take_while(is_deeper).copied();
        let pieces: Vec<&str> =
            std::iter::once(opening).chain(more).map(str::trim).filter(|it| !it.is_empty()).collect();
        let offset = |piece: &str| docstring.start as usize + piece.as_ptr().addr() - text.as_ptr().addr();
        let (first, last) = (pieces.first()?, pieces.last()?);
        Some(Span::new(offset(first), offset(last) + last.len()))
    }
}

/// The rest of `name: …`, `name (str): …` or `:param name: …`, and nothing of NumPy's `name : str`.
fn after_name<'l>(line: &'l str, name: &str) -> Option<&'l str> {
    let line = line.trim_start();
    let rest = line.strip_prefix(":param ").unwrap_or(line).strip_prefix(name)?;
    if rest.starts_with(" : ") {
        return Some("");
    }
    rest.strip_prefix(':').or_else(|| Some(rest.strip_prefix(" (")?.split_once("):")?.1))
}
