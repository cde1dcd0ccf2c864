//! Runs the reading of a file on the current rayon pool, with room to recurse. A panic in it stops no other file.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use schema_lsp_core::stack;

use crate::eval::{Arena, Evaluator};
use crate::program::Module;
use crate::project::Project;

/// A few files take most of the time, so the work is cut small enough for an idle thread to take some.
pub const FILES_PER_TASK: usize = 8;
const TASKS_PER_FILE: usize = 8;

#[derive(Default)]
pub struct Guard {
    crashed: Mutex<BTreeSet<PathBuf>>,
}

/// What was worked out for the items of one file.
pub struct Batch<R> {
    pub results: Vec<R>,
    /// The results hold for as long as these do.
    modules: Vec<Arc<Module>>,
}

impl<R> Batch<R> {
    pub fn rests_on_any(&self, modules: &[Arc<Module>]) -> bool {
        modules.iter().any(|module| self.modules.binary_search_by_key(&Arc::as_ptr(module), Arc::as_ptr).is_ok())
    }
}

impl Guard {
    pub fn run<R: Default>(&self, path: &Path, work: impl FnOnce() -> R) -> R {
        catch_unwind(AssertUnwindSafe(|| stack::with_room_for_schema(work))).unwrap_or_else(|_| {
            self.crashed.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
            R::default()
        })
    }

    /// Neighbours share an evaluator, and so what it has worked out.
    pub fn each<T: Sync, R: Send>(
        &self,
        project: &Project<'_>,
        path: &Path,
        items: &[T],
        work: impl Fn(&Evaluator<'_>, &T) -> Option<R> + Sync,
    ) -> Batch<R> {
        let run = |chunk: &[T]| {
            self.run(path, || {
                let arena = Arena::default();
                let evaluator = Evaluator::new(project, &arena);
                let results: Vec<R> = chunk.iter().filter_map(|item| work(&evaluator, item)).collect();
                drop(evaluator);
                (results, arena.into_modules())
            })
        };
        let chunks = items.par_chunks(items.len().div_ceil(TASKS_PER_FILE).max(2));
        let (results, modules): (Vec<_>, Vec<_>) = chunks.map(run).unzip();
        let mut modules: Vec<_> = modules.into_iter().flatten().collect();
        modules.sort_unstable_by_key(Arc::as_ptr);
        modules.dedup_by_key(|module| Arc::as_ptr(module));
        Batch { results: results.into_iter().flatten().collect(), modules }
    }

    pub fn crashed(&self) -> Vec<PathBuf> {
        self.crashed.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}
