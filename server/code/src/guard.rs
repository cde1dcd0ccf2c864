//! Runs the reading of a file on the current rayon pool, with room to recurse. A panic in it stops no other file.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use schema_lsp_core::stack;

use crate::eval::{Arena, Evaluator};
use crate::program::{Dependency, Edit, Module};
use crate::project::Project;

/// A few files take most of the time, so the work is cut small enough for an idle thread to take some.
pub const FILES_PER_TASK: usize = 8;
const TASKS_PER_FILE: usize = 8;

#[derive(Default)]
pub struct Guard {
    crashed: Mutex<BTreeSet<PathBuf>>,
}

/// What was worked out for one item.
pub struct Traced<R> {
    pub result: Option<R>,
    /// In order. They are also those of the neighbours that shared its evaluator.
    dependencies: Arc<[Dependency]>,
}

impl<R> Traced<R> {
    pub fn is_ended_by(&self, edit: &Edit) -> bool {
        edit.ends.iter().any(|ended| self.dependencies.binary_search(ended).is_ok())
    }

    pub fn uses(&self, module: &Module) -> bool {
        self.dependencies.binary_search(&module.file.module()).is_ok()
    }
}

impl Guard {
    pub fn run<R: Default>(&self, path: &Path, work: impl FnOnce() -> R) -> R {
        catch_unwind(AssertUnwindSafe(|| stack::with_room_for_schema(work))).unwrap_or_else(|_| {
            self.crashed.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
            R::default()
        })
    }

    /// Works on items of one module. Neighbours share an evaluator, and so what it has worked out.
    pub fn each<T: Sync, R: Send>(
        &self,
        project: &Project<'_>,
        module: &Module,
        items: &[T],
        work: impl Fn(&Evaluator<'_>, &T) -> Option<R> + Sync,
    ) -> Vec<Traced<R>> {
        let run = |chunk: &[T]| {
            let (results, dependencies): (Vec<_>, Vec<_>) = self.run(&module.path, || {
                let arena = Arena::default();
                let evaluator = Evaluator::new(project, &arena);
                (chunk.iter().map(|item| work(&evaluator, item)).collect(), evaluator.into_dependencies())
            });
            // After a panic there are none of either, and any edit of the module may mend that.
            let fallback = || BTreeSet::from([module.file.module(), module.file.text()]).into_iter().collect();
            let dependencies: Arc<[_]> = if results.is_empty() { fallback() } else { dependencies.into() };
            let results = results.into_iter().chain(std::iter::repeat_with(|| None)).take(chunk.len());
            results.map(move |result| Traced { result, dependencies: dependencies.clone() })
        };
        items.par_chunks(items.len().div_ceil(TASKS_PER_FILE).max(2)).flat_map_iter(run).collect()
    }

    pub fn crashed(&self) -> Vec<PathBuf> {
        self.crashed.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}
