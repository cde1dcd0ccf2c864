//! Names for new definitions.

use lean_string::LeanStr;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::schema::{Dialect, Schema, definitions};
use crate::syntax::Keyword::{self, Definitions, Defs};
use crate::syntax::{Member, Node};

/// Hands out names for new definitions that no other definition has.
pub struct DefinitionNames {
    pub table: Keyword,
    taken: FxHashSet<LeanStr>,
    last_suffix: FxHashMap<String, usize>,
}

impl DefinitionNames {
    pub fn of(schema: &Schema<'_>) -> Self {
        let usual = if schema.dialect <= Dialect::Draft7 { Definitions } else { Defs };
        let table = definitions(&schema.root).next().map_or(usual, |(table, _)| table);
        Self {
            table,
            taken: definitions(&schema.root).map(|(_, definition)| definition.key.clone()).collect(),
            last_suffix: <_>::default(),
        }
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.as_str().into()) {
            let suffix = self.last_suffix.entry(wanted.to_owned()).or_insert(1);
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        name
    }

    pub fn append_to(&self, root: &mut Node, new: Vec<Member>) {
        if !new.is_empty() {
            let mut table = root.get(self.table).cloned().unwrap_or_else(|| Node::object([]));
            table.edit_members(|members| members.extend(new));
            root.set(self.table, table);
        }
    }
}
