//! What an edit has changed in a module, as far as anything outside the edited statements can tell.
//!
//! One statement at the top level reaches another only through a name. So what was worked out from the old module
//! still holds, with its places moved, if it looked up none of the names that the edited statements set or change.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::*;

#[derive(Clone, Copy, Default, Hash)]
pub struct FileKey(u64);

/// Something that a result may rest on, as a hash. Two that collide only cause work to be done again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency(u64);

impl FileKey {
    pub fn of(path: &Path) -> Self {
        Self(FxBuildHasher.hash_one(path.as_os_str()))
    }

    /// Anything that has used the module has this.
    pub fn module(self) -> Dependency {
        Dependency(self.0)
    }

    /// A name at the top level, whether or not the module has it.
    pub fn name(self, name: &str) -> Dependency {
        Dependency(FxBuildHasher.hash_one((self, name)))
    }

    /// For what has searched the whole text.
    pub fn text(self) -> Dependency {
        self.name("")
    }
}

pub struct Edit {
    /// What no longer holds.
    pub ends: Vec<Dependency>,
    /// `None` if nothing of the old module holds.
    pub kept: Option<Kept>,
}

/// The statements before and after the edited ones.
pub struct Kept {
    pub old: Arc<Module>,
    pub new: Arc<Module>,
    /// In the old text.
    edited: Span,
    /// In the new text: the values of the changed names. A literal among them may now be changed elsewhere.
    pub changed_values: Vec<Span>,
}

impl Edit {
    pub fn of_whole(file: FileKey) -> Self {
        Self { ends: vec![file.module()], kept: None }
    }

    pub fn between(old: Arc<Module>, new: Arc<Module>) -> Self {
        let (file, edited) = (old.file, edited_statements(&old, &new));
        let mut kept = Kept { old, new, edited, changed_values: Vec::new() };
        let Kept { old, new, .. } = &kept;
        let stars = old.star_imports.iter().map(|&star| kept.carry_value(star));
        if !stars.eq(new.star_imports.iter().map(|&star| Some(new[star].span))) {
            return Self::of_whole(file);
        }
        let is_at_top = |variable: &&Variable| [BlockId::MODULE, BlockId::EXPORTS].contains(&variable.block);
        let mut names = FxHashSet::default();
        for variable in new.variables.iter().filter(is_at_top) {
            let earlier = old.variable_in(variable.block, &variable.name);
            if !earlier.is_some_and(|earlier| kept.is_same(&old[earlier], variable)) {
                names.insert(&variable.name);
            }
        }
        let is_gone = |variable: &&Variable| new.variable_in(variable.block, &variable.name).is_none();
        names.extend(old.variables.iter().filter(is_at_top).filter(is_gone).map(|variable| &variable.name));
        let changed = names.iter().filter_map(|name| new.variable_in(BlockId::MODULE, name));
        let values = changed.flat_map(|variable| &new[variable].changes).filter_map(Change::assigned);
        let changed_values = values.map(|value| new[value].span).collect();
        let ends = names.iter().map(|name| file.name(name)).chain([file.text()]).collect();
        kept.changed_values = changed_values;
        Self { ends, kept: Some(kept) }
    }
}

/// From the end of the last statement that both texts start with, to the end of the last one that differs.
fn edited_statements(old: &Module, new: &Module) -> Span {
    let replaced = difference(&old.text, &new.text);
    let is_end_in_new = |offset: u32| new.statement_ends.binary_search(&offset).is_ok();
    let moved = |offset: u32| offset + new.text.len() as u32 - old.text.len() as u32;
    let ends = || old.statement_ends.iter().copied();
    let start = ends().take_while(|&end| end <= replaced.start && is_end_in_new(end)).last().unwrap_or(0);
    let end = ends().find(|&end| end >= replaced.end && is_end_in_new(moved(end)));
    Span { start, end: end.unwrap_or(old.text.len() as u32) }
}

impl Kept {
    /// Where a span of the old text is in the new one. `None` if it reaches into the edited statements.
    pub fn carry(&self, span: Span) -> Option<Span> {
        let moved = |offset: u32| offset + self.new.text.len() as u32 - self.old.text.len() as u32;
        match span {
            _ if span.end <= self.edited.start => Some(span),
            _ if span.start >= self.edited.end => Some(Span { start: moved(span.start), end: moved(span.end) }),
            _ => None,
        }
    }

    fn carry_value(&self, value: ExprId) -> Option<Span> {
        self.carry(self.old[value].span.in_text()?)
    }

    /// Whether the same unedited statements set and change it.
    fn is_same(&self, old: &Variable, new: &Variable) -> bool {
        let is_same_value = |old: Option<ExprId>, new: Option<ExprId>| {
            old.map(|value| self.carry_value(value)) == new.map(|value| Some(self.new[value].span))
        };
        let is_same_change = |(old, new): (&Change, &Change)| {
            self.carry(old.span) == Some(new.span)
                && std::mem::discriminant(&old.kind) == std::mem::discriminant(&new.kind)
                && old.path.len() == new.path.len()
                && is_same_value(old.assigned(), new.assigned())
        };
        is_same_value(old.annotation, new.annotation)
            && old.changes.len() == new.changes.len()
            && old.changes.iter().zip(&new.changes).all(is_same_change)
    }
}

/// The part of the old text between what both start and end with.
pub fn difference(old: &str, new: &str) -> Span {
    let prefix = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let from_end = old.as_bytes()[prefix..].iter().rev().zip(new.as_bytes()[prefix..].iter().rev());
    Span::new(prefix, old.len() - from_end.take_while(|(old, new)| old == new).count())
}
