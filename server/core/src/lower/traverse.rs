//! Walks a schema from the top, and applies the selected fixes at each subschema until none is left.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{RootIsNever, Selection, never};
use crate::limits::{DEEPEST_INLINING, MOST_REWRITES};
use crate::rewrite::{Context, Rewriter, Step};
use crate::rules::{self, Action, Finding, FindingKey, Goal, Rule, RuleSet, Severity, Site};
use crate::schema::place::{Place, Role, Surroundings};
use crate::schema::vocabulary::{DEFINITIONS, HOLDS_SUBSCHEMAS, IDENTITY, IN_PLACE, UNIONS};
use crate::schema::{Schema, Types, build, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, NodeId, Span, pointer};

/// What was done for the fixes that a person chose. It stays empty under any other selection.
#[derive(Default)]
pub(super) struct Applied {
    /// The findings whose rewrite changed their subschema.
    pub findings: FxHashSet<FindingKey>,
    /// The rules whose rewrites ran, chosen or not, but for the merges.
    pub rules: RuleSet,
}

pub(super) fn rewrite_all(rewriter: &mut Rewriter<'_>, selection: &Selection) -> Result<(Node, Applied), RootIsNever> {
    let schema = rewriter.schema;
    // To the codec, a definition that is already there is the user's own, and means what it says.
    if rewriter.goal != Goal::Convert {
        rewriter.reuse_any_value();
    }
    let beside_arrays = targets_beside_arrays(schema);
    let is_as_written =
        pointer::node_at(&schema.document.main.root, schema.root.span).is_some_and(|it| it.is(&schema.root));
    let mut traversal = Traversal {
        rules: RuleSet::rewriting_under(rewriter.standard),
        rewriter,
        selection,
        chosen_starts: selection.starts().filter(|_| is_as_written),
        is_below_rewrite: false,
        beside_arrays,
        expanding: Vec::new(),
        around_new_definitions: VecDeque::new(),
        recursive: FxHashMap::default(),
        findings: Vec::new(),
        applied: Applied::default(),
        depth: 0,
        saw_never: false,
    };
    let mut context = Context::new(Place::ROOT, schema.root.span);
    traversal.enter(&schema.root, &mut context);
    // The definitions and the root's name stay at the root, whatever becomes of the rest.
    let mut root = schema.root.clone();
    let mut fixtures = Node::object(root.take(IDENTITY));
    traversal.visit(&mut root, context.clone());
    traversal.visit(
        &mut fixtures,
        Context { place: Place { holder: Some(Defs), role: Role::Condition, ..Place::ROOT }, ..context },
    );
    let mut new_definitions = Vec::new();
    while let Some((mut definition, context)) = traversal.rewriter.new_definitions.pop_front() {
        traversal.visit_new_definition(&mut definition.value, context);
        new_definitions.push(definition);
    }
    if build::is_never(&root) {
        return Err(RootIsNever::at(&root, &traversal.rewriter.plan));
    }
    reattach(&mut root, fixtures.members(), &schema.root);
    let Traversal { saw_never, applied, .. } = traversal;
    rewriter.names.append_to(&mut root, new_definitions);
    if saw_never {
        never::move_upward(rewriter, &mut root, !matches!(selection, Selection::Safe { .. }))?;
    }
    Ok((root, applied))
}

/// Puts each member back after whichever of its earlier neighbours is still there.
fn reattach(root: &mut Node, fixtures: &[Member], original: &Node) {
    for fixture in fixtures {
        let earlier = original.members().iter().take_while(|member| member.key != fixture.key);
        let is_last =
            original.members().iter().skip(earlier.clone().count()).all(|member| IDENTITY.has(member.keyword));
        root.edit_members(|members| {
            let neighbour = members.iter().rposition(|member| {
                earlier.clone().any(|old| old.key == member.key && old.key_span == member.key_span)
            });
            let follows_everything = is_last && earlier.clone().any(|member| !IDENTITY.has(member.keyword));
            members.insert(
                if follows_everything { members.len() } else { neighbour.map_or(0, |index| index + 1) },
                fixture.clone(),
            );
        });
    }
}

struct Traversal<'r, 's> {
    rewriter: &'r mut Rewriter<'s>,
    rules: RuleSet,
    selection: &'r Selection,
    /// Where these are known, a subschema that holds none and is still as it was written needs no visit.
    chosen_starts: Option<Vec<u32>>,
    /// A rewrite has run on a subschema around the one at hand, and may have put new nodes anywhere in it.
    is_below_rewrite: bool,
    beside_arrays: FxHashSet<NodeId>,
    /// The compositions around the subschema at hand. Meeting one again inside itself is recursion.
    expanding: Vec<Signature>,
    /// What `expanding` was for each of the rewriter's new definitions. A cycle can be longer than the
    /// depth at which objects are moved to one.
    around_new_definitions: VecDeque<Vec<Signature>>,
    /// The reference that stands for each recursive composition.
    recursive: FxHashMap<Signature, String>,
    findings: Vec<Finding>,
    applied: Applied,
    depth: usize,
    saw_never: bool,
}

/// Identifies a composition by the source nodes in it. Merging `{"allOf": [A, B]}` can leave a property that is
/// `{"allOf": [A, B]}` again, in a new node.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature(Rc<[NodeId]>);

impl Signature {
    fn of(node: &Node) -> Option<Self> {
        let is_plain_reference = node.members().len() == 1 && node.has(Ref);
        let is_composition = node.keywords().has_any(IN_PLACE) && !is_plain_reference;
        is_composition.then(|| Self(build::pending_parts(node).iter().map(Node::id).collect()))
    }
}

impl Traversal<'_, '_> {
    /// Looks up what is known about a subschema by its identity, which rewriting it will change.
    fn enter(&self, node: &Node, context: &mut Context) {
        context.origin = node.span.or(context.origin);
        context.beside_array |= !self.beside_arrays.is_empty() && self.beside_arrays.contains(&node.id());
        if !self.rewriter.goal.fixes_all() {
            context.is_judged_outside |= self.rewriter.schema.is_shared_target(node);
            context.place.shared = context.place.shared || self.rewriter.schema.is_shared(node);
            context.is_joined |= self.selection.joins(node.span);
        }
    }

    fn has_nothing_to_fix(&self, node: &Node, context: &Context) -> bool {
        let holds_none = |starts: &Vec<u32>| {
            let next = starts.partition_point(|&start| start < node.span.start);
            starts.get(next).is_none_or(|&start| start >= node.span.end)
        };
        let is_as_written = !self.is_below_rewrite && !node.span.is_nowhere();
        is_as_written && !context.is_joined && self.chosen_starts.as_ref().is_some_and(holds_none)
    }

    fn visit(&mut self, node: &mut Node, mut context: Context) {
        if self.has_nothing_to_fix(node, &context) {
            return;
        }
        let (was_below_rewrite, written) = (self.is_below_rewrite, node.span);
        self.enter(node, &mut context);
        let signature = Signature::of(node);
        if let Some(signature) = &signature
            && self.expanding.contains(signature)
        {
            self.rewriter.context = context;
            return self.refer_to_recursion(node, signature);
        }
        let (outer, is_for_other_keys) = (self.expanding.len(), context.place.holder == Some(AdditionalProperties));
        self.expanding.extend(signature);
        self.depth += 1;
        self.rewriter.budget = if self.depth > DEEPEST_INLINING { 0 } else { self.rewriter.budget.saturating_sub(1) };

        self.rewriter.context = context.clone();
        self.apply(RuleSet::BEFORE_CHILDREN, node);
        let nearest = &self.expanding[self.expanding.len().saturating_sub(DEEPEST_INLINING)..];
        self.around_new_definitions.resize_with(self.rewriter.new_definitions.len(), || nearest.to_vec());
        context.place.shared = self.rewriter.context.place.shared;
        if build::is_never(node) && !is_for_other_keys {
            self.rewriter.plan.record(node, Step::Contradiction { origin: context.origin });
        }
        if node.keywords().has_any(HOLDS_SUBSCHEMAS) {
            self.visit_children(node, &context);
            self.rewriter.context = context;
            self.apply(RuleSet::AFTER_CHILDREN, node);
        }
        // As `additionalProperties` it only closes the object, and can stay.
        if build::is_never(node) && !is_for_other_keys {
            self.saw_never = true;
            self.rewriter.plan.ruled_out.push(written);
        }
        self.is_below_rewrite = was_below_rewrite;
        self.depth -= 1;
        self.expanding.truncate(outer);
    }

    fn visit_new_definition(&mut self, body: &mut Node, context: Context) {
        self.is_below_rewrite = true;
        self.expanding = self.around_new_definitions.pop_front().unwrap_or_default();
        if let Some(own) = Signature::of(body) {
            self.expanding.retain(|outer| *outer != own);
        }
        self.visit(body, context);
    }

    fn visit_children(&mut self, node: &mut Node, context: &Context) {
        let surroundings = Surroundings::of(node, &context.place);
        let branch_beside_array =
            node.keywords().has_any(UNIONS) && (context.beside_array || admits_arrays(self.rewriter.schema, node));
        walk::each_child_mut(node, |slot, child| {
            let origin = if DEFINITIONS.has(slot.keyword) { Span::NOWHERE } else { context.origin };
            let (place, is_branch) = (surroundings.place_of(slot), UNIONS.has(slot.keyword));
            let inner = Context {
                beside_array: branch_beside_array && is_branch,
                is_judged_outside: place.shared,
                is_joined: context.is_joined && (is_branch || build::is_pending_merge(child)),
                ..Context::new(place, origin)
            };
            self.visit(child, inner);
        });
    }

    fn refer_to_recursion(&mut self, node: &mut Node, signature: &Signature) {
        let define = || self.rewriter.define(&self.rewriter.name_here(), node.clone());
        let reference = self.recursive.entry(signature.clone()).or_insert_with(define);
        *node = build::reference(reference);
        self.around_new_definitions.resize_with(self.rewriter.new_definitions.len(), Vec::new);
    }

    /// Applies the first selected fix and starts over, since one rewrite can call for an earlier one.
    fn apply(&mut self, rules: RuleSet, node: &mut Node) {
        let mut stuck: Vec<&Rule> = Vec::new();
        for _ in 0..MOST_REWRITES {
            let Some((rule, rewrite, chosen)) = self.next_fix(rules, &stuck, node) else {
                self.rewriter.left_errors |= self.findings.iter().any(|finding| finding.severity == Severity::Error);
                return;
            };
            let is_unchosen = |&at: &Span| !at.is_nowhere() && !self.selection.wants_safe(rule, at);
            self.rewriter.merged_unchosen |= self.rewriter.context.is_joined && chosen.iter().any(is_unchosen);
            let before = node.clone();
            rewrite(self.rewriter, node, &chosen);
            self.is_below_rewrite = true;
            if node.is(&before) && node.is_false() == before.is_false() && node.span == before.span {
                stuck.push(rule);
            } else if matches!(self.selection, Selection::Only(_)) {
                self.record_applied(rule, &chosen);
            }
            // A merge can bring in keywords that judge the value.
            self.rewriter.context.place.shared |=
                !self.rewriter.goal.fixes_all() && self.rewriter.schema.is_shared(node);
        }
        self.rewriter.left_errors = true;
    }

    fn record_applied(&mut self, rule: &'static Rule, findings: &[Span]) {
        self.applied.findings.extend(findings.iter().map(|&at| (rule.code, at)));
        // Merges are told of apart, and a generated definition is part of the rewrite that refers to it.
        let is_told = rules::merges(rule) || self.rewriter.context.origin.is_nowhere();
        if !is_told {
            self.applied.rules.insert(rule);
        }
    }

    /// Leaves in `findings` what the rules reported up to the one with a fix.
    fn next_fix(
        &mut self,
        rules: RuleSet,
        stuck: &[&Rule],
        node: &Node,
    ) -> Option<(&'static Rule, rules::Rewrite, Vec<Span>)> {
        let &Rewriter { schema, standard, goal, ref context, .. } = &*self.rewriter;
        let must_merge = context.is_joined && standard.is_strict && schema.has_several_parts(node);
        let site = Site::new(schema, standard, if must_merge { Goal::FixAll } else { goal }, node, &context.place);
        self.findings.clear();
        site.triggered_rules().among(rules).among(self.rules).find_map(|rule| {
            let earlier = self.findings.len();
            site.run(rule, &mut self.findings);
            let is_needed = must_merge && rules::merges(rule);
            let mut selected = self.findings[earlier..].iter().filter_map(|finding| {
                Some((finding, if is_needed { finding.fix.as_ref() } else { self.selection.fix_for(finding) }?))
            });
            let (first, fix) = selected.next()?;
            let Action::Subschema(rewrite) = fix.action else { return None };
            // One rewrite mends all the selected findings of one kind, such as every optional property.
            let alike =
                selected.map(|(other, _)| other).filter(|other| discriminant(&other.kind) == discriminant(&first.kind));
            let chosen = std::iter::once(first).chain(alike).map(|finding| finding.at).collect();
            (!stuck.contains(&rule)).then_some((rule, rewrite, chosen))
        })
    }
}

fn admits_arrays(schema: &Schema<'_>, union: &Node) -> bool {
    Types::declared(union).is_none_or(|types| types.contains(Types::ARRAY))
        && shape::branches(union).iter().any(|branch| schema.intended_types(branch).contains(Types::ARRAY))
}

/// The definitions that stand for a branch of a union that admits arrays.
fn targets_beside_arrays(schema: &Schema<'_>) -> FxHashSet<NodeId> {
    let mut pending = Vec::new();
    if schema.references.any() {
        walk::each_node(&schema.root, &mut |node| {
            if node.keywords().has_any(UNIONS) && admits_arrays(schema, node) {
                pending.push(node);
            }
        });
    }
    let mut targets = FxHashSet::default();
    while let Some(node) = pending.pop() {
        pending.extend([AnyOf, OneOf, AllOf].iter().flat_map(|&keyword| node.list(keyword)));
        pending.extend(schema.target_of(node).filter(|target| targets.insert(target.id())));
    }
    targets
}
