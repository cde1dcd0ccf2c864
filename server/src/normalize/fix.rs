//! Selected fixes, as edits of the text.

use rustc_hash::FxHashSet;

use super::prerequisites::with_prerequisites;
use super::{Residual, Selection, normalize, outcome};
use crate::profile::Profile;
use crate::rules::{self, Action, Finding};
use crate::schema::envelope::{Contents, Found};
use crate::schema::{Schema, walk};
use crate::syntax::{Document, Edit, Format, Node, edits, pointer};

/// An exact merge can leave a definition with one judge, which makes more fixes safe.
const MOST_SAFE_ROUNDS: usize = 8;

#[derive(Default)]
pub struct Fixed {
    pub edits: Vec<Edit>,
    /// The checks that the text no longer holds.
    pub dropped: Vec<Residual>,
    /// A schema was left for its author to mend, because no value can satisfy it.
    pub met_contradiction: bool,
}

/// Applies the selection to the schemas that `may_change` allows. `findings` are the document's.
pub fn fix_document(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    findings: &[Finding],
    selection: &Selection,
    may_change: impl Fn(&Found<'_>) -> bool,
) -> Fixed {
    let original = &document.main.root;
    let for_every_line =
        (document.main.format == Format::JsonLines).then(|| with_repeats(document, contents, profile, selection));
    let (findings, selection) = match &for_every_line {
        Some((findings, widened)) => (&findings[..], widened.as_ref().unwrap_or(selection)),
        None => (findings, selection),
    };
    let (mut root, mut dropped) = (original.clone(), Vec::new());
    let mut met_contradiction = false;
    for found in contents.schemas().iter().filter(|found| may_change(found)) {
        let own = rules::within(findings, found.root.span);
        if !own.iter().any(|finding| selection.fix_for(finding).is_some()) {
            continue;
        }
        let mut schema = Schema::new(document, found.root.clone(), found.purpose(), profile);
        // What is chosen on thousands of lines is not copied for each of them.
        let is_chosen = |finding: &&Finding| selection.fix_for(finding).is_some();
        let on_this_line = (for_every_line.is_some() && matches!(selection, Selection::Only(_)))
            .then(|| Selection::Only(Selection::keys(own.iter().filter(is_chosen))));
        let selection = on_this_line.as_ref().unwrap_or(selection);
        let widened = with_prerequisites(&schema, own, selection);
        let selection = widened.as_ref().unwrap_or(selection);
        for _ in 0..MOST_SAFE_ROUNDS {
            let Ok(normalized) = normalize(&schema, found.mode(), selection) else {
                met_contradiction = true;
                break;
            };
            dropped.extend(outcome::residuals(&outcome::steps(&normalized.plan, &normalized.root), None));
            let is_settled = !matches!(selection, Selection::Safe { .. }) || normalized.root == schema.root;
            replace_schema(&mut root, &found.pointer(original), normalized.root.clone());
            if is_settled {
                break;
            }
            let mut next = normalized.root;
            walk::each_node_mut(&mut next, &mut |node| node.tag = 0);
            schema = schema.with_root(next);
        }
    }
    // An envelope can be wrong without holding any schema.
    if contents.entries().iter().chain([&Found::standing_for(original)]).any(&may_change) {
        fix_envelopes(&mut root, original, contents, profile, selection);
    }
    Fixed { edits: edits(&document.main, &root), dropped, met_contradiction }
}

/// The findings of all lines, and the selection with what it says of a finding said of its repeats too.
fn with_repeats(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    selection: &Selection,
) -> (Vec<Finding>, Option<Selection>) {
    let (findings, firsts) = rules::envelope::repeats::unfolded(document, contents, profile);
    let widen = |keys: &FxHashSet<_>| {
        let is_listed = |first: &Finding| keys.contains(&(first.rule.code, first.at));
        let repeats = findings.iter().zip(&firsts).filter(|&(_, &first)| is_listed(&findings[first]));
        Selection::keys(repeats.map(|(finding, _)| finding))
    };
    let widened = match selection {
        Selection::Safe { except } => Some(Selection::Safe { except: widen(except) }),
        Selection::All { except } => Some(Selection::All { except: widen(except) }),
        Selection::Only(chosen) => Some(Selection::Only(widen(chosen))),
        _ => None,
    };
    (findings, widened)
}

pub(super) fn replace_schema(root: &mut Node, at: &str, schema: Node) {
    if let Some(slot) = pointer::get_mut(root, at) {
        *slot = schema;
    }
}

pub(super) fn fix_envelopes(
    root: &mut Node,
    original: &Node,
    contents: &Contents<'_>,
    profile: &Profile,
    selection: &Selection,
) {
    let mut findings = Vec::new();
    rules::envelope::check(contents, profile, &mut findings);
    // A fix of a request moves what is in it, so the inner ones come first.
    findings.sort_by_key(|finding| finding.site.range().len());
    for finding in &findings {
        if let Some(Action::Envelope(change)) = selection.fix_for(finding).map(|fix| fix.action)
            && let Some(site) = pointer::get_mut(root, &pointer::to(original, finding.site))
        {
            change(site);
        }
    }
}
