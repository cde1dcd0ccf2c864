//! Searches the project for the uses of wrappers.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::Evaluator;
use crate::limits::MOST_ROUTES;
use crate::program::{ClassId, ExprKind, Key, Language, Module};
use crate::project::Project;
use crate::reader::Gap;
use crate::review::SettingsFor;
use crate::routes::{Fit, Hop, Outcome, Usage};
use crate::scan::Guard;

/// Takes each outcome one hop further. One whose wrapper has no use comes back with nothing more to follow.
pub fn follow(project: &Project<'_>, waiting: Vec<Outcome>, settings: SettingsFor<'_>, guard: &Guard) -> Vec<Outcome> {
    let mut by_name = IndexMap::<&str, Vec<usize>>::new();
    for (index, (wrapper, _)) in
        waiting.iter().enumerate().filter_map(|(index, outcome)| Some((index, outcome.next.as_ref()?)))
    {
        by_name.entry(wrapper.name()).or_default().push(index);
    }
    let languages = waiting.iter().filter_map(|outcome| Some(outcome.next.as_ref()?.0.module.language)).collect();
    // How a test calls a wrapper says nothing about the program's provider or mode.
    let wants_schema =
        |name: &str| by_name[name].iter().any(|&index| matches!(waiting[index].next, Some((_, Gap::Schema))));
    let is_wanted = |name: &str, path: &Path| !project.is_test(path) || wants_schema(name);
    let modules = modules_that_call(project, &by_name, &languages, is_wanted, guard);
    // A call of an abstract method is certain to reach the only one of its name that does anything.
    let mut definitions = FxHashMap::<&str, usize>::default();
    for function in modules
        .iter()
        .flat_map(|module| &module.functions)
        .filter(|it| it.class.is_some() && it.exits.iter().any(|exit| exit.value.is_some()))
    {
        *definitions.entry(&function.name).or_default() += usize::from(by_name.contains_key(&*function.name));
    }
    let extend = |evaluator: &Evaluator<'_>, module: &Arc<Module>, usage: Usage, index: usize| {
        let (wrapper, gap) = waiting[index].next.clone()?;
        if wrapper.module.language != module.language || gap != Gap::Schema && project.is_test(&module.path) {
            return None;
        }
        evaluator.refuel();
        let frame = evaluator.enter(evaluator.keep_module(module.clone()), usage.block(module), None);
        let (_, fit) =
            wrapper.bind(evaluator, frame, usage).filter(|(_, fit)| *fit == Fit::Certain || gap == Gap::Schema)?;
        let has_rivals = definitions.get(wrapper.name()).is_some_and(|&count| count > 1);
        let is_doubtful = fit == Fit::ByName || fit == Fit::Override && has_rivals;
        let mut route = waiting[index].route.clone();
        route.hops.push(Hop { wrapper, module: module.clone(), usage, gap, is_doubtful });
        let outcome = route.read(evaluator, settings);
        // A guess at the callee counts only if it leads to a schema.
        let has_schema = |it: &Outcome| it.next.is_some() || it.reviewed.iter().any(|it| !it.site.is_unread);
        (fit == Fit::Certain || outcome.as_ref().is_some_and(has_schema)).then_some((index, outcome))
    };
    let in_module = |module: &Arc<Module>| {
        let wanted = |(name, usage)| by_name.get(name).into_iter().flatten().map(move |&index| (usage, index));
        let pairs: Vec<(Usage, usize)> = usages(module).flat_map(wanted).collect();
        guard.each(project, &module.path, &pairs, |evaluator, &(usage, index)| extend(evaluator, module, usage, index))
    };
    let further: Vec<_> = modules.par_iter().with_max_len(1).flat_map_iter(in_module).collect();
    let mut uses = vec![0; waiting.len()];
    let mut outcomes = Vec::new();
    for (index, outcome) in further {
        uses[index] += 1;
        outcomes.extend(
            outcome.map(|outcome| Outcome { next: outcome.next.filter(|_| uses[index] <= MOST_ROUTES), ..outcome }),
        );
    }
    outcomes.extend(
        waiting
            .into_iter()
            .zip(uses)
            .filter(|(_, uses)| *uses == 0)
            .map(|(outcome, _)| Outcome { next: None, ..outcome }),
    );
    outcomes
}

fn modules_that_call(
    project: &Project<'_>,
    names: &IndexMap<&str, Vec<usize>>,
    languages: &FxHashSet<Language>,
    is_wanted: impl Fn(&str, &Path) -> bool + Sync,
    guard: &Guard,
) -> Vec<Arc<Module>> {
    let finder = crate::sites::any_of(names.keys().copied());
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
    let mentions = |text: &[u8], path: &Path| {
        finder.find_iter(text).any(|hit| {
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            // A call, an import under another name, or a base class.
            let is_use = [&b"("[..], b"<", b"[", b"?.", b" as ", b" ="].iter().any(|sign| after.starts_with(sign))
                || text[hit.start()].is_ascii_uppercase();
            is_use
                && !before.last().is_some_and(is_word_byte)
                && !after.first().is_some_and(is_word_byte)
                && str::from_utf8(hit.as_bytes()).is_ok_and(|name| is_wanted(name, path))
        })
    };
    let parsed = |path: &std::path::PathBuf| {
        Language::of(path).filter(|language| languages.contains(language))?;
        guard.run(path, || {
            project.text(path).filter(|text| mentions(text.as_bytes(), path)).and_then(|_| project.module(path))
        })
    };
    project.sources.par_iter().with_max_len(crate::scan::FILES_PER_TASK).filter_map(parsed).collect()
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
