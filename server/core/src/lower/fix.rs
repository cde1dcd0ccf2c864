//! Selected fixes, as edits of the text.

use rustc_hash::FxHashSet;

use super::prerequisites::with_prerequisites;
use super::selection::Chosen;
use super::{Cost, Lowered, Residual, Selection, lower, outcome};
use crate::limits::MOST_SAFE_ROUNDS;
use crate::provider::{Contents, Found, Profile, Standard};
use crate::rules::{self, Action, Finding, FindingKey, Goal, Rule};
use crate::schema::Schema;
use crate::syntax::{Document, Edit, Node, Notation, Span, edits, pointer};

#[derive(Default)]
pub struct Fixed {
    pub edits: Vec<Edit>,
    /// The checks that the text no longer holds.
    pub dropped: Vec<Residual>,
    /// The keys of the optional properties whose schema is gone, because no value satisfies it.
    pub emptied: Vec<Span>,
    pub cost: Cost,
    /// Of several findings that a person chose, those that are still there.
    pub unfixed: FxHashSet<FindingKey>,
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
        (document.main.notation == Notation::JsonLines).then(|| with_repeats(document, contents, profile, selection));
    let (findings, selection) = match &for_every_line {
        Some((findings, widened)) => (&findings[..], widened.as_ref().unwrap_or(selection)),
        None => (findings, selection),
    };
    let (mut root, mut fixed) = (original.clone(), Fixed::default());
    for found in contents.schemas().iter().filter(|found| may_change(found)) {
        let own = rules::within(findings, found.root.span);
        if !own.iter().any(|finding| selection.fix_for(finding).is_some()) {
            continue;
        }
        let counted: Vec<&Finding> = match selection {
            Selection::Only(chosen) if chosen.findings.len() > 1 => {
                own.iter().filter(|finding| chosen.findings.contains(&finding.key())).collect()
            }
            _ => Vec::new(),
        };
        let is_chosen_rule = |rule: &Rule| own.iter().any(|it| it.rule == rule && selection.fix_for(it).is_some());
        let mut schema = Schema::new(document, found.root.clone());
        // What is chosen on thousands of lines is not copied for each of them.
        let is_chosen = |finding: &&Finding| selection.fix_for(finding).is_some();
        let on_this_line = (for_every_line.is_some() && matches!(selection, Selection::Only(_)))
            .then(|| Selection::only(own.iter().filter(is_chosen)));
        let selection = on_this_line.as_ref().unwrap_or(selection);
        let widened = with_prerequisites(&schema, own, selection);
        if let (Selection::Only(chosen), Some(Selection::Only(needed))) = (selection, &widened) {
            fixed.cost.merges_others |= needed.findings.len() > chosen.findings.len();
        }
        let selection = widened.as_ref().unwrap_or(selection);
        for _ in 0..MOST_SAFE_ROUNDS {
            let Ok(lowered) = lower(&schema, found.standard(profile), selection) else {
                fixed.met_contradiction = true;
                fixed.unfixed.extend(counted.iter().map(|finding| finding.key()));
                break;
            };
            fixed.unfixed.extend(unfixed(&counted, &schema, found.standard(profile), &lowered));
            lowered
                .applied
                .rules
                .filter(|rule| !is_chosen_rule(rule))
                .for_each(|rule| fixed.cost.other_rules.insert(rule));
            let steps = outcome::steps(&lowered.plan, &lowered.root);
            fixed.dropped.extend(outcome::residuals(&steps, None));
            fixed.emptied.extend(outcome::emptied(&steps, document));
            fixed.cost.add(&steps);
            fixed.cost.merges_others |= lowered.merged_unchosen;
            let is_settled = !matches!(selection, Selection::Safe { .. }) || lowered.root == schema.root;
            replace_schema(&mut root, &found.pointer(original), lowered.root.clone());
            if is_settled {
                break;
            }
            let mut next = lowered.root;
            lowered.plan.detach_from(&mut next);
            schema = schema.with_root(next);
        }
    }
    // An envelope can be wrong without holding any schema.
    if contents.entries().iter().chain([&Found::standing_for(original)]).any(&may_change) {
        fix_envelopes(&mut root, original, contents, profile, selection);
    }
    fixed.edits = edits(&document.main, &root);
    fixed.cost.add_growth(document.main.text.len(), &fixed.edits);
    fixed
}

/// A finding whose own rewrite never ran may have gone with another's, which only checking again can tell.
fn unfixed(chosen: &[&Finding], schema: &Schema<'_>, standard: Standard, lowered: &Lowered) -> Vec<FindingKey> {
    let mut keys: Vec<FindingKey> = chosen.iter().map(|finding| finding.key()).collect();
    keys.retain(|key| !lowered.applied.findings.contains(key));
    if !keys.is_empty() {
        let mut findings = Vec::new();
        rules::check_schema(&schema.with_root(lowered.root.clone()), standard, Goal::Report, &mut findings);
        let left = Selection::keys(&findings);
        keys.retain(|key| left.contains(key));
    }
    keys
}

/// The findings of all lines, and the selection with what it says of a finding said of its repeats too.
fn with_repeats(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    selection: &Selection,
) -> (Vec<Finding>, Option<Selection>) {
    let (findings, firsts) = rules::repeats::unfolded(document, contents, profile);
    let widen = |keys: &FxHashSet<_>| {
        let is_listed = |first: &Finding| keys.contains(&first.key());
        let repeats = findings.iter().zip(&firsts).filter(|&(_, &first)| is_listed(&findings[first]));
        Selection::keys(repeats.map(|(finding, _)| finding))
    };
    let widened = match selection {
        Selection::Safe { except } => Some(Selection::Safe { except: widen(except) }),
        Selection::All { except } => Some(Selection::All { except: widen(except) }),
        Selection::Only(chosen) => {
            Some(Selection::Only(Chosen { findings: widen(&chosen.findings), ..Chosen::default() }))
        }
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
    profile: &'static Profile,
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
