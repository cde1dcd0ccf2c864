//! What a rule's rewrite works with: the schema as written, and the plan that records what changed.

mod conditions;
mod goal;
mod names;
mod plan;
mod presence;
mod residual;
pub mod wire;

use std::cell::OnceCell;
use std::collections::VecDeque;

pub use conditions::conditional_properties;
pub use goal::Goal;
pub use names::DefinitionNames;
pub use plan::{Cause, NullMeaning, Plan, PlannedId, Shape, Step};
pub use presence::PresenceChecks;
pub use residual::{is_check, note, tell};
use rustc_hash::FxHashSet;
use wire::{NULL_KEY, REST_KEY, WRAPPER_KEY};

use crate::provider::Standard;
use crate::schema::merge::{Failure, Merged, Options};
use crate::schema::place::Place;
use crate::schema::vocabulary::CONSTRAINTS;
use crate::schema::{Schema, Types, build, definitions, reference_to, shape, walk};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Member, Node, Span};

const ANY_VALUE: &str = "JsonValue";

/// What a rewrite needs to know about the subschema at hand besides its keywords.
#[derive(Clone)]
pub struct Context {
    pub place: Place,
    /// The nearest place in the source.
    pub origin: Span,
    /// A union around it also admits arrays, so `[]` could not stand for an empty map.
    pub beside_array: bool,
    /// A subschema outside this one also judges its value.
    pub is_judged_outside: bool,
    /// Whatever is left to merge here is merged, because a chosen fix needs that.
    pub is_joined: bool,
}

impl Context {
    pub fn new(place: Place, origin: Span) -> Self {
        Self { place, origin, beside_array: false, is_judged_outside: false, is_joined: false }
    }
}

pub struct Rewriter<'s> {
    /// References resolve here, to definitions that no rewrite has touched.
    pub schema: &'s Schema<'s>,
    pub context: Context,
    pub plan: Plan,
    pub standard: Standard,
    pub goal: Goal,
    /// How many more subschemas may be visited before inlining stops.
    pub budget: usize,
    pub ran_over_budget: bool,
    /// The traversal met an error that it could not fix.
    pub left_errors: bool,
    /// It made a merge that was not chosen, because a chosen fix needed it.
    pub merged_unchosen: bool,
    pub names: DefinitionNames,
    /// New definitions that are yet to be rewritten.
    pub new_definitions: VecDeque<(Member, Context)>,
    any_value: Option<String>,
    null_marker: Option<String>,
    /// The user's property names that start like the generated ones.
    underscored_names: OnceCell<FxHashSet<&'s str>>,
}

impl<'s> Rewriter<'s> {
    pub fn new(schema: &'s Schema<'s>, standard: Standard, goal: Goal, budget: usize) -> Self {
        Self {
            schema,
            context: Context::new(Place::ROOT, schema.root.span),
            plan: Plan::default(),
            standard,
            goal,
            budget,
            ran_over_budget: false,
            left_errors: false,
            merged_unchosen: false,
            names: DefinitionNames::of(schema),
            new_definitions: VecDeque::new(),
            any_value: None,
            null_marker: None,
            underscored_names: OnceCell::new(),
        }
    }

    pub fn record_reshape(&mut self, node: &mut Node, origin: Span, shape: Shape) {
        self.plan.record(node, Step::Reshape { origin, shape });
    }

    /// Records a check that the codec makes because of a reshape.
    pub fn record_reshape_check(&mut self, node: &mut Node, origin: Span, check: &'static str) {
        self.plan.record(node, Step::Residual { origin, check: check.into(), cause: Cause::Reshape });
    }

    /// Queues `body` as a root definition, and returns the reference to it.
    pub fn define(&mut self, wanted_name: &str, body: Node) -> String {
        let name = self.names.claim(wanted_name);
        let place = Place { shared: self.context.place.shared, ..Place::definition(&name) };
        self.new_definitions.push_back((Member::named(&name, body), Context { place, ..self.context.clone() }));
        reference_to(self.names.table, &name)
    }

    /// A name for a definition made of the subschema at hand.
    pub fn name_here(&self) -> String {
        let name = self.context.place.name.as_deref().unwrap_or("Root");
        name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    }

    /// Points the subschema at the one definition that spells out every JSON value.
    pub fn replace_with_any_value(&mut self, node: &mut Node) {
        let reference = self.any_value.clone().unwrap_or_else(|| self.define_any_value());
        build::replace_with_reference(node, Member::new(Ref, &*reference));
        self.record_reshape(node, self.context.origin, Shape::AnyValue);
        self.record_reshape_check(node, self.context.origin, "no object in it repeats a key");
    }

    /// Takes the definition that an earlier fix left in the file, instead of adding another.
    pub fn reuse_any_value(&mut self) {
        let has_pairs = |branch: &Node| branch.table(Properties).iter().any(|property| property.key == REST_KEY);
        let is_ours = |(_, definition): &(Keyword, &Member)| {
            definition.key == ANY_VALUE
                && matches!(definition.value.list(AnyOf), [_, _, _, _, _, map] if has_pairs(map))
        };
        self.any_value = definitions(&self.schema.root).find(is_ours).map(|(table, _)| reference_to(table, ANY_VALUE));
    }

    fn define_any_value(&mut self) -> String {
        let name = self.names.claim(ANY_VALUE);
        let reference = reference_to(self.names.table, &name);
        let scalars = [Types::STRING, Types::NUMBER, Types::BOOLEAN, Types::NULL].map(build::typed);
        let mut map = build::typed(Types::OBJECT);
        map.set(AdditionalProperties, build::reference(&reference));
        let branches = scalars.into_iter().chain([build::array_of(build::reference(&reference)), map]);
        let body =
            Node::object([Member::new(Description, "Any JSON value."), Member::new(AnyOf, Node::array(branches))]);
        let context = Context { beside_array: true, ..Context::new(Place::definition(&name), Span::NOWHERE) };
        self.new_definitions.push_back((Member::named(&name, body), context));
        self.any_value.insert(reference).clone()
    }

    /// A reference to the one definition that stands for a real null.
    pub fn null_marker(&mut self) -> Node {
        let reference = self.null_marker.clone().unwrap_or_else(|| self.define_null_marker());
        build::reference(&reference)
    }

    fn define_null_marker(&mut self) -> String {
        let name = self.names.claim("ExplicitNull");
        let flag = Node::object([Member::new(Type, "boolean"), Member::new(Const, true)]);
        let mut body = build::closed_object([Member::named(&self.unused_key(NULL_KEY), flag)]);
        tell(&mut body, "Sets the property to null. A plain null leaves it out.");
        self.record_reshape(&mut body, Span::NOWHERE, Shape::NullMarker);
        let context = Context::new(Place::definition(&name), Span::NOWHERE);
        self.new_definitions.push_back((Member::named(&name, body), context));
        self.null_marker.insert(reference_to(self.names.table, &name)).clone()
    }

    /// `wanted`, with as few more underscores as it takes to be unlike every property in the schema.
    pub fn unused_key(&self, wanted: &str) -> String {
        let taken = self.underscored_names.get_or_init(|| {
            let mut names = FxHashSet::default();
            walk::each_node(&self.schema.root, &mut |node| {
                names.extend(shape::declared_names(node).filter(|name| name.starts_with("__")))
            });
            names
        });
        lengthened(wanted, |name| taken.contains(name))
    }

    /// `__rest__`, lengthened until it is unlike every property of the object. In a union it is also
    /// unlike those of the other branches, wherever they are written.
    pub fn rest_key(&self, object: &Node) -> String {
        let is_branch = self.context.beside_array || self.context.place.holder == Some(AnyOf);
        let wanted = if self.goal.fixes_all() && is_branch { self.unused_key(REST_KEY) } else { REST_KEY.to_owned() };
        lengthened(&wanted, |name| shape::declared_names(object).any(|own| own == name))
    }

    pub fn admits_null(&self, node: &Node) -> bool {
        self.schema.admits_null(node) || self.plan.shapes(node).any(|shape| matches!(shape, Shape::AnyValue))
    }

    /// Makes the root the only property of a new root object.
    pub fn wrap_root(&mut self, root: &mut Node) {
        if root.is_false() {
            return *root = build::never();
        }
        // `{title, anyOf}` becomes `{title, properties: {value: {anyOf}}}`. The edit also gives the old root a new
        // identity, so that the traversal does not take it for the root met again.
        let heading: Vec<Member> =
            root.edit_members(|members| members.extract_if(.., |member| member.keyword == Title).collect());
        let mut wrapper = build::closed_object([Member::named(WRAPPER_KEY, root.clone())]);
        wrapper.edit_members(|members| drop(members.splice(0..0, heading)));
        self.record_reshape(&mut wrapper, self.context.origin, Shape::Wrapper);
        *root = wrapper;
    }

    /// Merges `allOf`, or what stands beside `$ref`, into the subschema itself.
    pub fn merge(&mut self, node: &mut Node) {
        match self.try_merge(node, self.merge_options()) {
            Ok(merged) => *node = self.with_omissions(merged),
            Err(Failure::OverBudget) if self.may_leave_to_codec() => self.leave_to_codec(node),
            Err(_) => {}
        }
    }

    pub fn merge_options(&self) -> Options {
        merge_options(self.standard, &self.context.place)
    }

    /// Whether a merge that is too large may give up its checks. Somebody who chose only some fixes was told of
    /// that cost only where the one merge is too large, not where all of them together are.
    pub fn may_leave_to_codec(&self) -> bool {
        self.goal.fixes_all() || self.budget > 0
    }

    pub fn try_merge(&mut self, node: &Node, options: Options) -> Result<Merged, Failure> {
        let merged = self.schema.merge(node, options)?;
        if merged.inlines && self.budget == 0 {
            self.ran_over_budget = true;
            return Err(Failure::OverBudget);
        }
        Ok(merged)
    }

    pub fn with_omissions(&mut self, Merged { mut node, omitted, .. }: Merged) -> Node {
        if node.is_object() {
            omitted.iter().for_each(|part| self.omit_part(&mut node, part));
        }
        node
    }

    /// Sends only the subschema's types, and makes all that it says residual.
    fn leave_to_codec(&mut self, node: &mut Node) {
        let types = self.schema.possible_types(node);
        let part = Node::object(node.take(CONSTRAINTS));
        self.record_omitted(node, &part);
        if !types.is_all() {
            build::restrict_to(node, types);
        }
    }
}

pub fn merge_options(standard: Standard, place: &Place) -> Options {
    Options { keeps_reference: !place.is_root(), joins_patterns: !standard.objected_keywords().has(Pattern) }
}

fn lengthened(key: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut key = key.to_owned();
    while is_taken(&key) {
        key.push('_');
    }
    key
}
