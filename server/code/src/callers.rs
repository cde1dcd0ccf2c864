//! Searches the project for the uses of wrappers.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::Evaluator;
use crate::guard::{Batch, FILES_PER_TASK, Guard};
use crate::limits::MOST_ROUTES;
use crate::program::{ClassId, ExprKind, Key, Language, Module};
use crate::project::Project;
use crate::reader::{Gap, Purpose};
use crate::review::SettingsFor;
use crate::routes::{Fit, Hop, Outcome, Route, Usage};

/// One update of the index.
pub struct Work<'w> {
    pub project: &'w Project<'w>,
    pub settings: SettingsFor<'w>,
    pub guard: &'w Guard,
    /// The positions of the sources with a new text.
    pub changed: &'w [usize],
    pub outdated: &'w [Arc<Module>],
}

/// One hop from wrappers to their uses. It keeps what it found for the next update.
#[derive(Default)]
pub struct Round {
    sought: Sought,
    finder: Option<Regex>,
    /// The sources that mention a wrapper's name, by their positions.
    callers: BTreeMap<usize, Caller>,
}

#[derive(Default, PartialEq)]
struct Sought {
    /// With whether a wrapper of that name is followed for its schema.
    names: BTreeMap<String, bool>,
    languages: FxHashSet<Language>,
}

struct Caller {
    module: Arc<Module>,
    /// Those with a sought name.
    usages: Vec<(Box<str>, Usage)>,
    /// The sought names that it has a method of which does anything.
    methods: Vec<Box<str>>,
    /// What `batch` was worked out for.
    steps: Vec<Step>,
    /// For each step that is a use: its position, and what came of it.
    batch: Option<Batch<(usize, Option<Arc<Outcome>>)>>,
}

/// A usage that may be one of an outcome's wrapper.
struct Step {
    from: Arc<Outcome>,
    usage: Usage,
    /// Several methods have the wrapper's name.
    has_rivals: bool,
}

impl Round {
    /// Takes each outcome one hop further, and returns those that are to be followed again. One whose wrapper has no
    /// use is finished as it is.
    pub fn follow(
        &mut self,
        work: &Work<'_>,
        waiting: Vec<Arc<Outcome>>,
        finished: &mut Vec<Arc<Outcome>>,
    ) -> Vec<Arc<Outcome>> {
        let (mut by_name, mut sought) = (IndexMap::<&str, Vec<&Arc<Outcome>>>::new(), Sought::default());
        for (outcome, (wrapper, gap)) in waiting.iter().filter_map(|it| Some((it, it.next.as_ref()?))) {
            by_name.entry(wrapper.name()).or_default().push(outcome);
            *sought.names.entry(wrapper.name().to_owned()).or_default() |= *gap == Gap::Schema;
            sought.languages.insert(wrapper.module.language);
        }
        self.search(work, sought);
        self.take_steps(work, &by_name);

        let (mut uses, mut further) = (FxHashMap::<*const Outcome, usize>::default(), Vec::new());
        for caller in self.callers.values() {
            for (step, outcome) in caller.batch.iter().flat_map(|batch| &batch.results) {
                let count = uses.entry(Arc::as_ptr(&caller.steps[*step].from)).or_default();
                *count += 1;
                match outcome.clone() {
                    Some(outcome) if outcome.next.is_some() && *count <= MOST_ROUTES => further.push(outcome),
                    outcome => finished.extend(outcome),
                }
            }
        }
        finished.extend(waiting.into_iter().filter(|outcome| !uses.contains_key(&Arc::as_ptr(outcome))));
        further
    }

    /// Looks through the changed sources, or through all if other names are sought than before.
    fn search(&mut self, work: &Work<'_>, sought: Sought) {
        let mut positions = work.changed.to_vec();
        if sought != self.sought {
            (self.sought, self.finder, positions) = (sought, None, (0..work.project.sources.len()).collect());
        }
        let sought = &self.sought;
        let finder = &*self.finder.get_or_insert_with(|| crate::sites::any_of(sought.names.keys().map(String::as_str)));
        let found: Vec<(usize, Caller)> = (positions.par_iter().with_max_len(FILES_PER_TASK))
            .filter_map(|&position| Some((position, Caller::of(sought.mentioning(work, finder, position)?, sought))))
            .collect();
        let mut before: FxHashMap<_, _> = positions.iter().filter_map(|it| self.callers.remove_entry(it)).collect();
        for (position, mut caller) in found {
            if let Some(old) = before.remove(&position).filter(|old| Arc::ptr_eq(&old.module, &caller.module)) {
                (caller.steps, caller.batch) = (old.steps, old.batch);
            }
            self.callers.insert(position, caller);
        }
    }

    fn take_steps(&mut self, work: &Work<'_>, by_name: &IndexMap<&str, Vec<&Arc<Outcome>>>) {
        // A call of an abstract method is certain to reach the only one of its name that does anything.
        let mut methods = vec![0; by_name.len()];
        for index in self.callers.values().flat_map(|it| &it.methods).filter_map(|it| by_name.get_index_of(&**it)) {
            methods[index] += 1;
        }
        let mut stale = Vec::new();
        for caller in self.callers.values_mut() {
            let mut steps = Vec::new();
            for (name, usage) in &caller.usages {
                let Some((index, _, outcomes)) = by_name.get_full(&**name) else { continue };
                let (usage, has_rivals) = (*usage, methods[index] > 1);
                steps.extend(outcomes.iter().map(|&from| Step { from: from.clone(), usage, has_rivals }));
            }
            let identity = |step: &Step| (Arc::as_ptr(&step.from), step.has_rivals);
            let is_current = caller.batch.as_ref().is_some_and(|batch| !batch.rests_on_any(work.outdated))
                && steps.iter().map(identity).eq(caller.steps.iter().map(identity));
            if !is_current {
                caller.steps = steps;
                stale.push(caller);
            }
        }
        stale.into_par_iter().with_max_len(1).for_each(|Caller { module, steps, batch, .. }| {
            let numbered: Vec<_> = steps.iter().enumerate().collect();
            *batch = Some(work.guard.each(work.project, &module.path, &numbered, |evaluator, &(position, step)| {
                Some((position, step.take(work, evaluator, module)?.map(Arc::new)))
            }));
        });
    }
}

impl Sought {
    /// The module at a position among the sources, if its text seems to use one of the names.
    fn mentioning(&self, work: &Work<'_>, finder: &Regex, position: usize) -> Option<Arc<Module>> {
        let (project, path) = (work.project, &work.project.sources[position]);
        Language::of(path).filter(|language| self.languages.contains(language))?;
        let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
        // How a test calls a wrapper says nothing about the program's provider or mode.
        let is_wanted = |name: &str| self.names.get(name) == Some(&true) || !project.is_test(path);
        let mentions = |text: &[u8]| {
            finder.find_iter(text).any(|hit| {
                let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
                // A call, an import under another name, or a base class.
                let is_use = [&b"("[..], b"<", b"[", b"?.", b" as ", b" ="].iter().any(|sign| after.starts_with(sign))
                    || text[hit.start()].is_ascii_uppercase();
                is_use
                    && !before.last().is_some_and(is_word_byte)
                    && !after.first().is_some_and(is_word_byte)
                    && str::from_utf8(hit.as_bytes()).is_ok_and(is_wanted)
            })
        };
        work.guard.run(path, || mentions(project.text(path)?.as_bytes()).then(|| project.module(path))?)
    }
}

impl Caller {
    fn of(module: Arc<Module>, sought: &Sought) -> Self {
        let is_sought = |name: &str| sought.names.contains_key(name);
        let usages = usages(&module).filter(|(name, _)| is_sought(name)).map(|(name, it)| (name.into(), it)).collect();
        let methods = module.functions.iter().filter(|it| it.class.is_some() && is_sought(&it.name));
        let working = methods.filter(|it| it.exits.iter().any(|exit| exit.value.is_some()));
        let methods = working.map(|it| it.name.as_str().into()).collect();
        Self { module, usages, methods, steps: Vec::new(), batch: None }
    }
}

impl Step {
    /// `None` if it is no use of the wrapper, and `Some(None)` if it is one that never comes to the site.
    fn take(&self, work: &Work<'_>, evaluator: &Evaluator<'_>, module: &Arc<Module>) -> Option<Option<Outcome>> {
        let ((wrapper, gap), usage) = (self.from.next.clone()?, self.usage);
        if wrapper.module.language != module.language || gap != Gap::Schema && work.project.is_test(&module.path) {
            return None;
        }
        evaluator.refuel();
        let frame = evaluator.enter(evaluator.keep_module(module.clone()), usage.block(module), None);
        let (_, fit) =
            wrapper.bind(evaluator, frame, usage).filter(|(_, fit)| *fit == Fit::Certain || gap == Gap::Schema)?;
        let is_doubtful = fit == Fit::ByName || fit == Fit::Override && self.has_rivals;
        let mut route = Route::clone(&self.from.route);
        route.hops.push(Hop { wrapper, module: module.clone(), usage, gap, is_doubtful });
        let outcome = Arc::new(route).read(evaluator, work.settings, Purpose::Check);
        // A guess at the callee counts only if it leads to a schema.
        let has_schema = |it: &Outcome| it.next.is_some() || it.reviewed.iter().any(|it| !it.site.is_unread);
        (fit == Fit::Certain || outcome.as_ref().is_some_and(has_schema)).then_some(outcome)
    }
}

/// Each call and each base class, by the name that it spells.
fn usages(module: &Module) -> impl Iterator<Item = (&str, Usage)> {
    let calls = module.expressions().flat_map(|(id, expr)| {
        let names = if let ExprKind::Call(callee, _) = expr.kind {
            [module.spelt_name(callee), module.maker_name(callee)]
        } else {
            [None; 2]
        };
        names.into_iter().flatten().map(move |name| (name, Usage::Call(id)))
    });
    let bases = (0..).map(ClassId).zip(&module.classes).flat_map(move |(id, class)| {
        let listed = class.arguments.iter().filter(|entry| matches!(entry.key, Key::Position));
        listed.filter_map(move |base| Some((module.spelt_name(base.value)?, Usage::Subclass(id))))
    });
    calls.chain(bases)
}
