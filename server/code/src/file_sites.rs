//! The sites of one file, as the index keeps them.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::callers::Work;
use crate::guard::Traced;
use crate::program::{Edit, ExprId, Kept, Language, Module};
use crate::reader::Purpose;
use crate::routes::{Outcome, Route};
use crate::{carry, sites};

pub struct FileSites {
    pub module: Arc<Module>,
    /// Each candidate, in order, with what came of it.
    pub sites: Vec<(ExprId, Traced<Arc<Outcome>>)>,
}

impl FileSites {
    /// `None` for a file that cannot have any. Of `earlier`, what the edits have left as it is is kept.
    pub fn read(work: &Work<'_>, path: &Path, earlier: Option<Self>) -> Option<Self> {
        let module = work.guard.run(path, || {
            let (language, text) = (Language::of(path)?, work.project.text(path)?);
            sites::may_have_sites(&text, language).then(|| work.project.module(path))?
        })?;
        let candidates = match &earlier {
            Some(earlier) if Arc::ptr_eq(&earlier.module, &module) => earlier.sites.iter().map(|it| it.0).collect(),
            _ => sites::candidates(&module),
        };
        let mut sites = earlier.map_or_else(Vec::new, |earlier| earlier.kept(work.edits, &module, &candidates));
        let kept: FxHashSet<ExprId> = sites.iter().map(|(site, _)| *site).collect();
        let others: Vec<ExprId> = candidates.into_iter().filter(|site| !kept.contains(site)).collect();
        let read = work.guard.each(work.project, &module, &others, |evaluator, &site| {
            let outcome = Route::at(&module, site).read(evaluator, work.settings, Purpose::Check)?;
            (outcome.next.is_some() || !outcome.reviewed.is_empty()).then(|| Arc::new(outcome))
        });
        sites.extend(others.into_iter().zip(read));
        sites.sort_unstable_by_key(|(site, _)| *site);
        Some(Self { module, sites })
    }

    pub fn is_touched_by(&self, edit: &Edit) -> bool {
        let is_moved = |traced: &Traced<_>| edit.kept.as_ref().is_some_and(|kept| traced.uses(&kept.old));
        self.sites.iter().any(|(_, traced)| traced.is_ended_by(edit) || is_moved(traced))
    }

    /// The sites that still hold, as sites of `module`.
    fn kept(self, edits: &[Edit], module: &Arc<Module>, candidates: &[ExprId]) -> Vec<(ExprId, Traced<Arc<Outcome>>)> {
        let is_own = |kept: &&Kept| Arc::ptr_eq(&kept.old, &self.module) && Arc::ptr_eq(&kept.new, module);
        let own = edits.iter().filter_map(|edit| edit.kept.as_ref()).find(is_own);
        // A decorator's call and what it decorates can have one span.
        let key = |module: &Module, site: ExprId, span| (span, std::mem::discriminant(&module[site].kind));
        let by_place: FxHashMap<_, _> = candidates.iter().map(|&it| (key(module, it, module[it].span), it)).collect();
        let successor = |site: ExprId| {
            let Some(own) = own else { return Arc::ptr_eq(&self.module, module).then_some(site) };
            let span = own.carry(self.module[site].span)?;
            let is_changed = own.changed_values.iter().any(|value| value.contains(span));
            by_place.get(&key(&self.module, site, span)).copied().filter(|_| !is_changed)
        };
        let keep = |(site, mut traced): (ExprId, Traced<_>)| {
            let site = successor(site)?;
            let route = own.map(|_| Route::at(module, site));
            carry::through(edits, &mut traced, |outcome| Some(outcome), route).then_some((site, traced))
        };
        self.sites.into_iter().filter_map(keep).collect()
    }
}
