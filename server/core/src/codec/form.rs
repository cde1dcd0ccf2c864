//! The provider schema and the plan, compiled into a graph that says how to translate each part.

use indexmap::IndexMap;
use lean_string::LeanStr;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::rewrite::wire::REST_KEY;
use crate::rewrite::{Cause, NullMeaning, Plan, Shape, Step};
use crate::schema::usage::Bodies;
use crate::schema::vocabulary::{FOR_ARRAYS, FOR_OBJECTS, IN_PLACE, PROPERTY_SCHEMAS, UNEVALUATED, UNIONS};
use crate::schema::{Types, build, pattern, shape, walk};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node, NodeId, Span};

pub(super) type FormId = usize;
pub(super) const ROOT: FormId = Bodies::ROOT;

pub(super) struct Forms(Vec<Form>);

/// One subschema of the provider schema.
#[derive(Default)]
pub(super) struct Form {
    pub id: FormId,
    /// `None` until it is filled in.
    pub node: Option<NodeId>,
    pub origin: Span,
    pub target: Option<FormId>,
    pub branches: Vec<FormId>,
    /// What an object in an answer stands for here.
    pub object: Option<ObjectForm>,
    /// What an array in an answer stands for here.
    pub array: Option<ArrayForm>,
    /// A string in an answer is JSON text.
    pub is_text: bool,
    /// The only answers, by `enum` or `const`.
    pub listed: Option<Node>,
    pub answer_types: Option<Types>,
    pub value_types: Option<Types>,
    /// There is a reshape here or below.
    pub reshapes: bool,
    /// There is a residual check here or below.
    pub has_residuals: bool,
    /// The source says more about this very value than the provider schema does.
    pub is_loosened: bool,
}

pub(super) enum ObjectForm {
    Object {
        properties: IndexMap<LeanStr, Property, FxBuildHasher>,
        rest: Option<(LeanStr, Pairs)>,
        others: OtherKeys,
    },
    Tuple {
        positions: Vec<FormId>,
        required: usize,
        rest: Option<FormId>,
    },
    /// The root, under the only key.
    Wrapper(FormId),
    /// A branch of a union, under the only key.
    Case(LeanStr, FormId),
    /// Null, as `true` under this key.
    NullMarker(LeanStr),
}

pub(super) struct Property {
    pub form: FormId,
    /// False where the provider schema has it optional too.
    pub is_required: bool,
    /// Set for a property that is optional only in the source.
    pub null: Option<NullMeaning>,
}

/// The keys that an object of the provider schema allows without declaring them. Where all are closed, it has none.
#[derive(Default)]
pub(super) struct OtherKeys {
    patterns: Vec<(LeanStr, FormId)>,
    additional: Option<FormId>,
}

impl OtherKeys {
    pub fn form_of(&self, key: &str) -> Option<FormId> {
        let matching = self.patterns.iter().find(|(pattern, _)| pattern::matches(pattern, key) == Some(true));
        matching.map(|&(_, form)| form).or(self.additional)
    }
}

pub(super) enum ArrayForm {
    List(List),
    Pairs(Pairs),
}

pub(super) struct List {
    /// Where the provider takes tuples as they are.
    positions: Vec<FormId>,
    item: FormId,
}

impl List {
    pub fn of(item: FormId) -> Self {
        Self { positions: Vec::new(), item }
    }

    pub fn form_at(&self, index: usize) -> FormId {
        self.positions.get(index).copied().unwrap_or(self.item)
    }
}

pub(super) struct Pairs {
    pub pair: FormId,
    /// The keyword that made the source a map.
    pub keyword: Span,
}

impl std::ops::Index<FormId> for Forms {
    type Output = Form;

    fn index(&self, id: FormId) -> &Form {
        &self.0[id]
    }
}

impl Forms {
    /// Fails where a reshape could not be undone.
    pub fn compile(provider: &Node, plan: &Plan) -> Result<Self, String> {
        let bodies = Bodies::of(provider);
        let forms = bodies.nodes.iter().map(|_| Form::default()).collect();
        let mut compiler = Compiler { plan, bodies: &bodies, forms, users: Vec::new(), judged_twice: Vec::new() };
        for (id, body) in bodies.nodes.iter().enumerate() {
            compiler.fill(id, body);
        }
        compiler.propagate();
        if compiler.judged_twice.iter().any(|&id| compiler.forms[id].reshapes) {
            return Err(
                "the provider schema describes a value in several parts, and one of them changes its shape".to_owned()
            );
        }
        Ok(Self(compiler.forms))
    }

    /// The form that a chain of references ends at, and the first place in the source on the way.
    pub fn resolve(&self, id: FormId) -> (&Form, Span) {
        let (mut form, mut origin) = (&self[id], self[id].origin);
        while let Some(target) = form.target {
            form = &self[target];
            origin = origin.or(form.origin);
        }
        (form, origin)
    }

    /// The places where the source says more about a value than the provider schema does.
    pub fn loosened_origins(&self) -> FxHashSet<Span> {
        self.0.iter().filter(|form| form.is_loosened).map(|form| form.origin).collect()
    }

    /// The branch inside a [`ObjectForm::Case`], or else the form itself.
    pub fn without_case(&self, id: FormId) -> FormId {
        match self.resolve(id).0.object {
            Some(ObjectForm::Case(_, inner)) => self.without_case(inner),
            _ => id,
        }
    }
}

/// These hold subschemas that no form follows.
const OTHER_JUDGES: Keywords = IN_PLACE.except(UNIONS).without(Ref).union(UNEVALUATED).with(Contains);

fn is_judged_twice(node: &Node) -> bool {
    let has_structure = node.keywords().has_any(FOR_OBJECTS.union(FOR_ARRAYS));
    let ways_on = node.members_in(UNIONS.with(Ref)).count() + usize::from(has_structure);
    let key_schemas = node.table(PatternProperties).len() + node.table(Properties).len().min(1);
    node.keywords().has_any(OTHER_JUDGES) || ways_on > 1 || key_schemas > 1
}

struct Compiler<'a> {
    plan: &'a Plan,
    /// A body's index is the id of its form.
    bodies: &'a Bodies<'a>,
    forms: Vec<Form>,
    /// Pairs of a form and one that holds or refers to it.
    users: Vec<(FormId, FormId)>,
    /// The forms whose value several subschemas describe. Only one of those is followed.
    judged_twice: Vec<FormId>,
}

impl Compiler<'_> {
    fn child(&mut self, parent: FormId, node: &Node) -> FormId {
        let id = self.forms.len();
        self.forms.push(Form::default());
        self.users.push((id, parent));
        self.fill(id, node);
        id
    }

    fn fill(&mut self, id: FormId, node: &Node) {
        let shapes: Vec<&Shape> = self.plan.shapes(node).collect();
        let target = node.get(Ref).and_then(|reference| self.bodies.target(reference));
        self.users.extend(target.map(|target| (target, id)));
        let any_value_origin = self.plan.steps(node).find_map(|step| match step {
            Step::Reshape { origin, shape: Shape::AnyValue } => Some(*origin),
            _ => None,
        });
        let pairs =
            shapes.iter().find_map(|shape| if let Shape::Pairs { keyword } = shape { Some(*keyword) } else { None });
        let array = self.array(id, node, pairs);
        if is_judged_twice(node) {
            self.judged_twice.push(id);
            walk::each_child(node, |slot, child| {
                if OTHER_JUDGES.has(slot.keyword) {
                    self.child(id, child);
                }
            });
        }
        let is_text = shapes.iter().any(|shape| matches!(shape, Shape::JsonText));
        // A reference and a union get theirs from what they lead to.
        let leads_on = node.keywords().has_any(UNIONS.with(Ref));
        let untyped = if node.is_false() { Types::empty() } else { Types::all() };
        let answer_types = Types::declared(node).or((!leads_on).then_some(untyped));
        let value_types = answer_types.map(|types| {
            shapes.iter().fold(types, |types, shape| match shape {
                Shape::JsonText | Shape::Wrapper => Types::all(),
                Shape::Case | Shape::NullMarker => Types::empty(),
                Shape::Pairs { .. } if types.contains(Types::ARRAY) => types.replacing(Types::ARRAY, Types::OBJECT),
                Shape::Tuple { .. } if types.contains(Types::OBJECT) => types.replacing(Types::OBJECT, Types::ARRAY),
                _ => types,
            })
        });
        let is_loosened =
            |step: &Step| matches!(step, Step::Residual { cause: Cause::Omitted(_) | Cause::Weakened, .. });
        self.forms[id] = Form {
            id,
            node: Some(node.id()),
            origin: node.span.or(any_value_origin.unwrap_or_default()),
            target,
            branches: shape::branches(node).iter().map(|branch| self.child(id, branch)).collect(),
            object: node.keywords().has_any(PROPERTY_SCHEMAS).then(|| self.object(id, node, &shapes)),
            array,
            is_text,
            listed: node.get(Const).map(|only| Node::array([only.clone()])).or_else(|| node.get(Enum).cloned()),
            is_loosened: self.plan.steps(node).any(is_loosened),
            answer_types,
            value_types,
            reshapes: !shapes.is_empty(),
            has_residuals: self.plan.steps(node).any(|step| matches!(step, Step::Residual { .. })),
        };
    }

    fn array(&mut self, id: FormId, node: &Node, pairs: Option<Span>) -> Option<ArrayForm> {
        let any_value = node.has(PrefixItems).then(build::any_value);
        let item = self.child(id, node.get(Items).or(any_value.as_ref())?);
        let positions = node.list(PrefixItems).iter().map(|position| self.child(id, position)).collect();
        Some(match pairs {
            Some(keyword) => ArrayForm::Pairs(Pairs { pair: item, keyword }),
            None => ArrayForm::List(List { positions, item }),
        })
    }

    fn other_keys(&mut self, id: FormId, object: &Node) -> OtherKeys {
        let with_form = |entry: &Member| (entry.key.clone(), self.child(id, &entry.value));
        let patterns = object.table(PatternProperties).iter().map(with_form).collect();
        let additional = object.get(AdditionalProperties).cloned().unwrap_or_else(build::any_value);
        OtherKeys { patterns, additional: (!additional.is_false()).then(|| self.child(id, &additional)) }
    }

    fn object(&mut self, id: FormId, node: &Node, shapes: &[&Shape]) -> ObjectForm {
        let is_required = shape::name_set(shape::required_names(node));
        let property = |member: &Member| {
            let (form, is_required) = (self.child(id, &member.value), is_required(&member.key));
            (member.key.clone(), Property { form, is_required, null: None })
        };
        let mut properties: IndexMap<_, _, _> = node.table(Properties).iter().map(property).collect();
        let mut rest = None;
        for shape in shapes {
            match shape {
                Shape::Wrapper => return ObjectForm::Wrapper(properties[0].form),
                Shape::Case if let Some((key, inner)) = properties.pop() => return ObjectForm::Case(key, inner.form),
                Shape::NullMarker if let Some((key, _)) = properties.pop() => return ObjectForm::NullMarker(key),
                Shape::Tuple { required } => {
                    let rest = properties.shift_remove(REST_KEY).and_then(|rest| self.item_of(rest.form));
                    return ObjectForm::Tuple {
                        positions: properties.values().map(|position| position.form).collect(),
                        required: *required,
                        rest,
                    };
                }
                Shape::Optional { name, null } => {
                    if let Some(property) = properties.get_mut(name) {
                        property.null = Some(null.clone());
                    }
                }
                Shape::Rest { name, keyword } => {
                    let pair = properties.shift_remove(name).and_then(|pairs| self.item_of(pairs.form));
                    rest = pair.map(|pair| (name.clone(), Pairs { pair, keyword: *keyword }));
                }
                _ => {}
            }
        }
        ObjectForm::Object { properties, rest, others: self.other_keys(id, node) }
    }

    fn item_of(&self, array: FormId) -> Option<FormId> {
        match &self.forms[array].array {
            Some(ArrayForm::List(list)) => Some(list.item),
            _ => None,
        }
    }

    /// Passes each form's facts on to whatever holds it or refers to it, until nothing changes.
    fn propagate(&mut self) {
        self.users.sort_unstable();
        let mut pending: Vec<FormId> = (0..self.forms.len()).collect();
        let facts = |form: &Form| (form.reshapes, form.has_residuals, form.answer_types, form.value_types);
        let has_own_types =
            |form: &Form| form.answer_types.is_some() && !matches!(form.object, Some(ObjectForm::Case(..)));
        let is_typed: Vec<bool> = self.forms.iter().map(has_own_types).collect();
        while let Some(id) = pending.pop() {
            let (reshapes, has_residuals, answer_types, value_types) = facts(&self.forms[id]);
            let first = self.users.partition_point(|&(used, _)| used < id);
            for &(_, user) in self.users[first..].iter().take_while(|&&(used, _)| used == id) {
                let form = &mut self.forms[user];
                let before = facts(form);
                form.reshapes |= reshapes;
                form.has_residuals |= has_residuals;
                // A reference, a union or a case has the types of what it leads to.
                if !is_typed[user] {
                    form.answer_types = form.answer_types.into_iter().chain(answer_types).reduce(Types::union);
                    form.value_types = form.value_types.into_iter().chain(value_types).reduce(Types::union);
                }
                if facts(form) != before {
                    pending.push(user);
                }
            }
        }
    }
}
