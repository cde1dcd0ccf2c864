//! Moves "no value is valid here" upward, until something can do without the value.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::RootIsNever;
use crate::provider::Construct;
use crate::rewrite::{NullMeaning, Plan, Rewriter, Shape, Step};
use crate::rules::{make_nullable, own_types};
use crate::schema::usage::{self, Bodies};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, UNIONS};
use crate::schema::{Types, build, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Member, Node, Span};

impl RootIsNever {
    pub(super) fn at(root: &Node, plan: &Plan) -> Self {
        let cause = plan.steps(root).find_map(|step| match step {
            Step::Contradiction { origin } => Some(*origin),
            _ => None,
        });
        Self { cause: cause.unwrap_or_default() }
    }
}

pub(super) fn move_upward(rewriter: &mut Rewriter<'_>, root: &mut Node, may_reshape: bool) -> Result<(), RootIsNever> {
    let before = root.clone();
    let bodies = Bodies::of(&before);
    let users = LazyCell::new(|| bodies.users());
    let mut pruned: Vec<Node> = bodies.nodes.iter().copied().cloned().collect();
    let mut pruner = Pruner { rewriter, may_reshape, bodies: &bodies, never: FxHashMap::default() };
    let mut pending = Vec::from_iter(1..pruned.len());
    while let Some(index) = pending.pop() {
        if index != Bodies::ROOT && !pruner.never.contains_key(&index) {
            pruner.prune(&mut pruned[index]);
            if build::is_never(&pruned[index]) {
                pending.extend(&users[index]);
                pruner.never.insert(index, pruned[index].clone());
            }
        }
    }
    usage::update_definitions(root, |index, body| *body = std::mem::replace(&mut pruned[index], Node::null()));
    pruner.prune(root);
    if build::is_never(root) {
        return Err(RootIsNever::at(root, &pruner.rewriter.plan));
    }
    if !pruner.never.is_empty() {
        usage::retain_definitions(root, |index| !pruner.never.contains_key(&index));
    }
    Ok(())
}

struct Pruner<'r, 's> {
    rewriter: &'r mut Rewriter<'s>,
    /// Without it, an optional property stays `false`, which is exact.
    may_reshape: bool,
    bodies: &'r Bodies<'r>,
    /// The definitions that have no valid value.
    never: FxHashMap<usize, Node>,
}

impl Pruner<'_, '_> {
    fn prune(&mut self, node: &mut Node) {
        walk::each_child_mut(node, |slot, child| {
            if !DEFINITIONS.has(slot.keyword) {
                let written = child.span;
                self.prune(child);
                if build::is_never(child) {
                    self.rewriter.plan.ruled_out.push(written);
                }
            }
        });
        self.rewriter.context.origin = node.span.or(self.rewriter.schema.root.span);
        let never_target = || self.never.get(&self.bodies.target(node.get(Ref)?)?);
        let never_part = node.list(AllOf).iter().find(|part| build::is_never(part));
        if let Some(never) = never_part.or_else(|| (!self.never.is_empty()).then(never_target)?) {
            return *node = never.clone();
        }
        self.record_emptied(node);
        let cause = needed_never(node).cloned();
        if node.keywords().has_any(UNIONS) && shape::branches(node).iter().any(build::is_never) {
            drop_branches(node);
        }
        if node.get(Items).is_some_and(build::is_never) && !node.has(PrefixItems) {
            self.allow_only_empty(node);
        }
        if node.table(Properties).iter().any(|property| build::is_never(&property.value)) {
            self.do_without_properties(node);
        }
        // An object that is never because of a property becomes that property's `false`, which knows where the
        // contradiction stands.
        if let Some(cause) = cause.filter(|_| build::is_never(node)) {
            *node = cause;
        }
    }

    /// A property can be made nullable before its schema turns out to be never, and then only that null is left.
    fn record_emptied(&mut self, object: &mut Node) {
        let only_null = object.table(Properties).iter().filter(|property| allows_only_null(&property.value));
        let only_null: FxHashSet<_> = only_null.map(|property| &property.key).collect();
        let emptied = self.rewriter.plan.steps(object).filter_map(|step| match step {
            Step::Reshape { origin, shape: Shape::Optional { name, null: NullMeaning::Absent } } => {
                only_null.contains(name).then_some(*origin)
            }
            _ => None,
        });
        for origin in Vec::from_iter(emptied) {
            self.rewriter.plan.record(object, Step::Emptied { origin });
        }
    }

    fn allow_only_empty(&mut self, array: &mut Node) {
        if array.count(MinItems).is_some_and(|least| least > 0) {
            return self.exclude(array, Types::ARRAY);
        }
        let origin = array.member(Items).map_or(Span::NOWHERE, |items| items.key_span).or(self.rewriter.context.origin);
        array.set(Items, build::typed(Types::NULL));
        if self.rewriter.standard.objected_keywords().has(MaxItems) {
            self.rewriter.omit_part(array, &Node::object([Member { key_span: origin, ..Member::new(MaxItems, 0) }]));
        } else {
            array.set(MaxItems, 0);
        }
    }

    fn do_without_properties(&mut self, object: &mut Node) {
        let is_never = |property: &&Member| build::is_never(&property.value);
        let optional: Vec<Span> =
            shape::optional_properties(object).filter(is_never).map(|property| property.key_span).collect();
        if optional.len() < object.table(Properties).iter().filter(is_never).count() {
            return self.exclude(object, Types::OBJECT);
        }
        for &origin in &optional {
            self.rewriter.plan.record(object, Step::Emptied { origin });
        }
        if !self.rewriter.standard.objects_to(Construct::OptionalProperty) {
            return forbid_by_closing(object);
        }
        // Whatever else judges the object would take the null for a value.
        if self.may_reshape && (self.rewriter.goal.fixes_all() || !self.rewriter.schema.is_shared(object)) {
            make_nullable(self.rewriter, object, &optional);
        }
    }

    fn exclude(&mut self, node: &mut Node, lost: Types) {
        let left = own_types(node) - lost;
        build::restrict_to(node, left);
        if left == Types::NULL {
            self.rewriter.plan.forget(node);
        }
    }
}

pub(super) fn allows_only_null(node: &Node) -> bool {
    let branches = shape::branches(node);
    Types::declared(node) == Some(Types::NULL) || !branches.is_empty() && branches.iter().all(allows_only_null)
}

/// A closed object forbids a key by not declaring it. In any other, `false` stays as the property's schema.
fn forbid_by_closing(object: &mut Node) {
    if shape::is_closed(object)
        && !object.has(PatternProperties)
        && let Some(properties) = object.get_mut(Properties)
    {
        properties.edit_members(|members| members.retain(|property| !build::is_never(&property.value)));
    }
}

/// A child that no value satisfies, and that may take the subschema with it.
fn needed_never(node: &Node) -> Option<&Node> {
    let is_required = |property: &&Member| shape::required_names(node).any(|name| name == &*property.key);
    let mut properties = node.table(Properties).iter().filter(|property| build::is_never(&property.value));
    let mut others = shape::branches(node).iter().chain(node.get(Items));
    properties.find(is_required).map(|property| &property.value).or_else(|| others.find(|it| build::is_never(it)))
}

fn drop_branches(node: &mut Node) {
    let union = if node.has(AnyOf) { AnyOf } else { OneOf };
    if let Some(branches) = node.get_mut(union) {
        branches.edit_elements(|list| list.retain(|branch| !build::is_never(branch)));
    }
    let stands_alone = !node.keywords().has_any(CONSTRAINTS.without(union));
    match node.list(union) {
        [] => *node = build::never(),
        [only] if stands_alone && *only == build::typed(Types::NULL) => {
            build::replace_constraints(node, Member::new(Type, "null"))
        }
        _ => {}
    }
}
