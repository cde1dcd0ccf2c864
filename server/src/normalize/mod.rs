//! The one normalizer. Selecting one finding gives a code action, selecting the safe ones gives
//! `--fix`, and selecting all gives `convert`, the preview and the codec's plan.

mod apart;
mod convert;
mod document;
mod examples;
mod fix;
mod hoist;
mod limits;
mod never;
mod outcome;
mod packaging;
mod prerequisites;
pub mod preview;
mod selection;
mod traverse;

pub use convert::Conversion;
pub use document::convert_document;
pub use fix::{Fixed, fix_document};
pub use outcome::{Reshape, Residual};
pub use packaging::Packaging;
use rustc_hash::FxHashSet;
pub use selection::Selection;

use crate::rewrite::{Plan, Rewriter, Shape, WRAPPER_KEY};
use crate::rules::{self, Mode};
use crate::schema::{Dialect, Schema, Size, Target, build, reference_to, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Span};

/// Merging may visit this many subschemas, and four more for each value in the source.
const BASE_BUDGET: usize = 20_000;

struct Normalized {
    /// The source with its references regular, before any other rewrite.
    base: Node,
    root: Node,
    plan: Plan,
    /// Some subschema, perhaps an unused one, may still have an error.
    left_errors: bool,
}

/// No value can satisfy the root, because of a contradiction in the subschema at `cause`.
struct RootIsNever {
    cause: Span,
}

fn normalize(schema: &Schema<'_>, mode: Mode, selection: &Selection) -> Result<Normalized, RootIsNever> {
    let targets = schema.references.irregular_targets();
    let is_selected = |&&(span, target): &&(Span, &Target)| {
        mode != Mode::Lax && selection.wants_exact(rules::rule_for(target.reach), span)
    };
    let mut hoisted: FxHashSet<Span> = targets.iter().filter(is_selected).map(|&(span, _)| span).collect();
    loop {
        let normalized = match hoist::hoist(schema, &hoisted) {
            Some(root) => rewrite(&schema.with_root(root), mode, selection)?,
            None => rewrite(schema, mode, selection)?,
        };
        // A rewrite must not pull the ground from under a reference that was left as it is.
        let before = hoisted.len();
        if before < targets.len() {
            hoisted.extend(hoist::disturbed(schema, &schema.with_root(normalized.root.clone())));
        }
        if hoisted.len() == before {
            return Ok(normalized);
        }
    }
}

fn rewrite(schema: &Schema<'_>, mode: Mode, selection: &Selection) -> Result<Normalized, RootIsNever> {
    let mode = if mode == Mode::Strict && selection.is_thorough() { Mode::Thorough } else { mode };
    let mut rewriter = Rewriter::new(schema, selection.is_thorough(), BASE_BUDGET + 4 * schema.root.size());
    rewriter.has_codec = matches!(selection, Selection::Conversion);
    let mut root = traverse::rewrite_all(&mut rewriter, mode, selection)?;
    if rewriter.ran_over_budget && !rewriter.thorough {
        // Giving up a check is not what was asked for, so nothing is inlined at all.
        rewriter = Rewriter::new(schema, false, 0);
        root = traverse::rewrite_all(&mut rewriter, mode, selection)?;
    }
    retarget_wrapped_root(&mut rewriter, &mut root);
    let wants_limits = rules::limits::TOTALS.iter().any(|rule| selection.wants_unsafe(rule, schema.root.span));
    loop {
        if mode != Mode::Lax && wants_limits {
            limits::fit(&mut rewriter, &mut root);
        }
        // JSON text can overlap a string, and the wrappers that mend an overlap count towards the limits.
        let has_grown = rewriter.thorough && rewriter.plan.reshapes() && apart::keep_apart(&mut rewriter, &mut root);
        if !has_grown || !wants_limits || Size::of(&root).fits(&schema.profile.limits) {
            break;
        }
    }
    if !rewriter.plan.is_empty() {
        examples::update(&rewriter, &mut root);
    }
    raise_dialect(schema, &mut root);
    Ok(Normalized { base: schema.root.clone(), root, left_errors: rewriter.left_errors, plan: rewriter.plan })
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
    root.set(MetaSchema, "http://json-schema.org/draft-06/schema#");
    walk::each_node_mut(root, &mut |node| {
        Dialect::respell_boolean_bounds(node);
        if node.text(Draft4Id).is_some() && !node.has(Id) {
            node.member_mut(Draft4Id).into_iter().for_each(|id| id.rename(Id.name()));
        }
    });
}
