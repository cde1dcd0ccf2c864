//! Lowering: applies rewrites to a schema. Selecting one finding gives a code action, selecting the safe ones gives
//! `--fix`, and selecting all gives `convert`, the preview and the codec's plan.

mod apart;
mod budgets;
mod convert;
mod cost;
mod defaults;
mod document;
mod emptied;
mod fix;
mod hoist;
mod never;
mod outcome;
mod prerequisites;
pub mod preview;
mod selection;
mod traverse;

pub use convert::Conversion;
pub use cost::Cost;
pub use document::convert_document;
pub use fix::{Fixed, fix_document};
pub use outcome::{Reshape, Residual};
use rustc_hash::FxHashSet;
pub use selection::Selection;
use traverse::Applied;

use crate::limits::{BASE_INLINING_BUDGET, INLINING_BUDGET_PER_NODE};
use crate::provider::Standard;
use crate::rewrite::wire::WRAPPER_KEY;
use crate::rewrite::{Goal, Plan, Rewriter, Shape};
use crate::rules;
use crate::schema::{Dialect, Referent, Schema, Size, build, reference_to, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Span};

struct Lowered {
    /// The source with its references regular, before any other rewrite.
    base: Node,
    root: Node,
    plan: Plan,
    /// Some subschema, perhaps an unused one, may still have an error.
    left_errors: bool,
    merged_unchosen: bool,
    applied: Applied,
}

/// No value can satisfy the root, because of a contradiction in the subschema at `cause`.
struct RootIsNever {
    cause: Span,
}

fn lower(schema: &Schema<'_>, standard: Standard, selection: &Selection) -> Result<Lowered, RootIsNever> {
    let targets = schema.references.irregular_targets();
    // The traversal follows keywords, so what is chosen under any other key is first moved to the definitions.
    let outlying = schema.references.outlying().iter().map(|target| target.span);
    let out_of_reach: FxHashSet<Span> = outlying.filter(|&target| selection.rewrites_within(target)).collect();
    let is_selected = |&&(span, target): &&(Span, &Referent)| {
        let rule = rules::rule_for(target.reach);
        let is_objected_to = rule.constructs.iter().any(|&construct| standard.objects_to(construct));
        // The codec follows only regular references, whatever the provider does.
        (is_objected_to || selection.goal() == Goal::Convert) && selection.wants_safe(rule, span)
            || out_of_reach.contains(&target.node.span)
    };
    let mut hoisted: FxHashSet<Span> = targets.iter().filter(is_selected).map(|&(span, _)| span).collect();
    loop {
        let mut lowered = match hoist::hoist(schema, &hoisted) {
            Some(root) => rewrite(&schema.with_root(root), standard, selection)?,
            None => rewrite(schema, standard, selection)?,
        };
        // A rewrite must not pull the ground from under a reference that was left as it is.
        let before = hoisted.len();
        if before < targets.len() {
            hoisted.extend(hoist::disturbed(schema, &schema.with_root(lowered.root.clone())));
        }
        if hoisted.len() == before {
            if matches!(selection, Selection::Only(_) | Selection::Suggestion(_) | Selection::SecondSuggestion(_)) {
                let moved = targets.iter().filter(|(span, _)| hoisted.contains(span));
                moved.for_each(|(_, target)| lowered.applied.rules.insert(rules::rule_for(target.reach)));
            }
            return Ok(lowered);
        }
    }
}

fn rewrite(schema: &Schema<'_>, standard: Standard, selection: &Selection) -> Result<Lowered, RootIsNever> {
    let goal = selection.goal();
    let budget = BASE_INLINING_BUDGET + INLINING_BUDGET_PER_NODE * schema.root.size();
    let mut rewriter = Rewriter::new(schema, standard, goal, budget);
    let (mut root, mut applied) = traverse::rewrite_all(&mut rewriter, selection)?;
    if rewriter.ran_over_budget && !goal.fixes_all() {
        // Giving up a check is not what was asked for, so nothing is inlined at all.
        rewriter = Rewriter::new(schema, standard, goal, 0);
        (root, applied) = traverse::rewrite_all(&mut rewriter, selection)?;
    }
    retarget_wrapped_root(&mut rewriter, &mut root);
    let must_fit = rules::budgets::TOTALS.iter().any(|rule| selection.wants_unsafe(rule, schema.root.span));
    loop {
        if must_fit {
            budgets::fit(&mut rewriter, &mut root);
        }
        // JSON text can overlap a string, and the wrappers that mend an overlap count towards the budgets.
        let has_grown = goal.fixes_all() && rewriter.plan.reshapes() && apart::keep_apart(&mut rewriter, &mut root);
        if !has_grown || !must_fit || Size::of(&root).fits(standard.largest_size()) {
            break;
        }
    }
    if !rewriter.plan.is_empty() {
        defaults::update(&rewriter, &mut root);
    }
    raise_dialect(schema, &mut root);
    Ok(Lowered {
        base: schema.root.clone(),
        root,
        left_errors: rewriter.left_errors,
        merged_unchosen: rewriter.merged_unchosen,
        applied,
        plan: rewriter.plan,
    })
}

/// `"$ref": "#"` meant the old root, which now needs a name of its own.
fn retarget_wrapped_root(rewriter: &mut Rewriter<'_>, root: &mut Node) {
    let is_wrapped = rewriter.plan.shapes(root).any(|shape| matches!(shape, Shape::Wrapper));
    if !is_wrapped || !walk::any_node(root, |node| node.text(Ref) == Some("#")) {
        return;
    }
    let name = rewriter.names.claim("Root");
    let reference = reference_to(rewriter.names.table, &name);
    let old_root = root.get_mut(Properties).and_then(|properties| properties.field_mut(WRAPPER_KEY));
    let moved =
        old_root.map(|old_root| Member::named(&name, std::mem::replace(old_root, build::reference(&reference))));
    rewriter.names.append_to(root, moved.into_iter().collect());
    walk::each_node_mut(root, &mut |node| {
        if node.text(Ref) == Some("#") {
            node.set(Ref, &*reference);
        }
    });
}

/// Draft 4 has no numeric `exclusiveMinimum`, so writing one moves the whole schema to draft 6.
fn raise_dialect(schema: &Schema<'_>, root: &mut Node) {
    let has_numeric_bound = |node: &Node| {
        [ExclusiveMinimum, ExclusiveMaximum].iter().any(|&bound| node.get(bound).is_some_and(|bound| !bound.is_bool()))
    };
    if schema.dialect != Dialect::Draft4
        || !walk::any_node(root, has_numeric_bound)
        || !walk::any_node(&schema.root, Dialect::has_boolean_bound)
    {
        return;
    }
    root.set(MetaSchema, Dialect::Draft6.uri());
    walk::each_node_mut(root, &mut |node| {
        Dialect::respell_boolean_bounds(node);
        if node.text(Draft4Id).is_some() && !node.has(Id) {
            node.rename(Draft4Id, Id);
        }
    });
}
