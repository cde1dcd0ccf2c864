//! Quick fixes that edit a program in its own style. One that cannot be made rightly is not offered.

mod description;
mod fault;
mod literal;
mod pydantic;
mod source;
mod spelling;
mod suppression;
#[cfg(test)]
mod tests;
mod zod;

use schema_lsp_core::stack;
use schema_lsp_core::syntax::{Edit, Quoted, Span, apply_edits};

use crate::eval::{Arena, Evaluator};
use crate::program::Module;
use crate::project::Project;
use crate::reader::Words;
use crate::report::CodeFinding;
use crate::sent::Sent;
use fault::Fault;
use source::Source;

const DROPS_CHECK: &str = "drops a check";
const REFUSES_OTHER_KEYS: &str = "parsing refuses other keys";
const VALUES_BECOME_STRINGS: &str = "changes the answer's shape, and the values become strings";

pub struct CodeFix {
    /// A command, with what it gives up.
    pub title: String,
    /// Sorted and apart, in the text of the finding's location.
    pub edits: Vec<Edit>,
    pub is_preferred: bool,
}

/// The likeliest intent comes first. `sent` must have been read to be fixed.
pub fn fixes_for(project: &Project<'_>, sent: &Sent, found: &CodeFinding) -> Vec<CodeFix> {
    let same = sent.findings.iter().filter(|(_, shown)| shown.key() == found.key());
    let Some((finding, _)) = same.min_by_key(|(_, shown)| shown.pointer != found.pointer) else { return Vec::new() };
    let at = Span::new(found.location.range.start, found.location.range.end);
    in_source(project, found, |source| {
        let fault = || Fault::of(finding, sent);
        let fixes = match sent.place_of(finding.at) {
            Some((_, Words::Pydantic)) => Vec::from_iter(fault().and_then(|fault| pydantic::fix(source, at, &fault))),
            Some((_, Words::Zod)) => Vec::from_iter(fault().and_then(|fault| zod::fix(source, at, &fault))),
            _ => literal::fixes(source, sent, finding),
        };
        fixes.into_iter().filter_map(|fix| fix.checked(source.module)).collect()
    })
}

pub fn suppression_for(project: &Project<'_>, found: &CodeFinding) -> Option<CodeFix> {
    in_source(project, found, |source| suppression::fix(source, found))
}

/// A notebook's code lies in JSON strings, which no fix writes.
fn in_source<R: Default>(project: &Project<'_>, found: &CodeFinding, work: impl FnOnce(Source<'_, '_>) -> R) -> R {
    stack::with_room_for_schema(|| {
        let is_editable = |module: &Module| module.text == found.location.text && !module.is_notebook();
        let Some(module) = project.module(&found.location.path).filter(|it| is_editable(it)) else {
            return R::default();
        };
        let arena = Arena::default();
        let evaluator = Evaluator::new(project, &arena);
        work(Source { module: evaluator.keep_module(module), evaluator: &evaluator })
    })
}

/// `None` if the edited text does not parse.
fn reparsed(module: &Module, edits: &[Edit]) -> Option<Module> {
    Some(Module::parse(&module.path, apply_edits(&module.text, edits).into(), module.language))
        .filter(|it| it.fault.is_none())
}

impl CodeFix {
    /// `constant` is the one that is edited in the field's place, which other schemas may use too.
    fn costing(command: &str, constant: Option<&str>, cost: &str, edits: Vec<Edit>) -> Self {
        let place = constant.map(|name| format!(" in {}", Quoted(name))).unwrap_or_default();
        Self { title: format!("{command}{place} ({cost})"), edits, is_preferred: false }
    }

    /// With its edits in order, unless they clash, do nothing, lose a comment or leave a syntax error.
    fn checked(self, module: &Module) -> Option<Self> {
        let edits = in_order(self.edits)?.into_iter().filter_map(|edit| trimmed(edit, &module.text));
        let edits: Vec<Edit> = edits.collect();
        let is_sound = !edits.is_empty() && reparsed(module, &edits)?.comments.len() >= module.comments.len();
        is_sound.then_some(Self { edits, ..self })
    }
}

/// Joins the edits that touch. `None` if two overlap.
fn in_order(mut edits: Vec<Edit>) -> Option<Vec<Edit>> {
    edits.sort_by_key(|edit| edit.span);
    let mut joined: Vec<Edit> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    // Two parts of one fix may each ask for the same import.
    for edit in edits.into_iter().filter(|edit| seen.insert((edit.span, edit.text.clone()))) {
        match joined.last_mut() {
            Some(last) if last.span.end > edit.span.start => return None,
            Some(last) if last.span.end == edit.span.start => {
                last.span.end = edit.span.end;
                last.text.push_str(&edit.text);
            }
            _ => joined.push(edit),
        }
    }
    Some(joined)
}

/// Without what it would only write again at either end. No position lies inside a `\r\n`.
fn trimmed(Edit { span, text }: Edit, original: &str) -> Option<Edit> {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|&(old, new)| old == new && !matches!(old, '\r' | '\n')).map(|(old, _)| old.len_utf8()).sum()
    };
    let old = Some(&original[span.range()]).filter(|old| *old != text)?;
    let head = shared(&mut old.chars().zip(text.chars()));
    let tail = shared(&mut old[head..].chars().rev().zip(text[head..].chars().rev()));
    let span = Span { start: span.start + head as u32, end: span.end - tail as u32 };
    Some(Edit { span, text: text[head..text.len() - tail].to_owned() })
}
