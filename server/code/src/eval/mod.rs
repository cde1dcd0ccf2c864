//! Works out what an expression is, on demand and without running anything. What it cannot tell is
//! [`Value::Unknown`], with the reason.

mod builtins;
mod calls;
mod changes;
mod classes;
mod collections;
mod imports;
mod instances;
mod operators;
mod value;
mod variables;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use calls::Binding;
pub use value::*;

use crate::limits::{DEEPEST_EXPRESSION, MOST_OPTIONS, MOST_STEPS, MOST_STEPS_ASIDE, MOST_STEPS_IN_CALL};
use crate::program::{ExprId, ExprKind, FunctionId, Module};
use crate::project::Project;

/// Owns every value of one evaluator.
#[derive(Default)]
pub struct Arena {
    values: bumpalo::Bump,
    modules: typed_arena::Arena<Arc<Module>>,
}

impl Arena {
    /// Every module that its values were worked out from, with repeats.
    pub fn into_modules(self) -> Vec<Arc<Module>> {
        self.modules.into_vec()
    }
}

/// For one thread, and for the sites of one file.
pub struct Evaluator<'a> {
    pub project: &'a Project<'a>,
    arena: &'a Arena,
    /// `None` while it is being worked out.
    values: ByFrame<'a, ExprId, Option<Value<'a>>>,
    /// The frames whose arguments are not known, by the frame around them.
    open_frames: ByFrame<'a, FunctionId, &'a Frame<'a>>,
    module_frames: RefCell<FxHashMap<*const Module, &'a Frame<'a>>>,
    attributes: RefCell<FxHashMap<(*const Instance<'a>, &'a str), Option<Value<'a>>>>,
    enums: RefCell<FxHashMap<*const ClassValue<'a>, Option<&'a Collection<'a>>>>,
    depth: Cell<usize>,
    call_depth: Cell<usize>,
    steps: Cell<usize>,
    /// The step at which the present work must stop.
    last_step: Cell<usize>,
    /// Whether a call may change its argument, by module, call and position.
    changing_calls: RefCell<FxHashMap<(*const Module, ExprId, usize), bool>>,
}

const TOO_MANY_STEPS: &str = "working it out takes too many steps";

type ByFrame<'a, K, V> = RefCell<FxHashMap<(*const Frame<'a>, K), V>>;

impl<'a> Evaluator<'a> {
    pub fn new(project: &'a Project<'a>, arena: &'a Arena) -> Self {
        let (values, open_frames, module_frames, attributes, enums, depth, call_depth, steps, changing_calls) =
            Default::default();
        let last_step = Cell::new(MOST_STEPS);
        Self {
            project,
            arena,
            values,
            open_frames,
            module_frames,
            attributes,
            enums,
            depth,
            call_depth,
            steps,
            last_step,
            changing_calls,
        }
    }

    /// Gives the next site its own [`MOST_STEPS`].
    pub fn refuel(&self) {
        self.steps.set(0);
    }

    pub fn keep<T>(&self, value: T) -> &'a T {
        self.arena.values.alloc(value)
    }

    pub fn keep_text(&self, text: &str) -> &'a str {
        self.arena.values.alloc_str(text)
    }

    pub fn keep_module(&self, module: Arc<Module>) -> &'a Module {
        self.arena.modules.alloc(module)
    }

    pub fn force(&self, lazy: Lazy<'a>) -> Value<'a> {
        match lazy {
            Lazy::Done(value) => value,
            Lazy::Pending(frame, expr) => self.value(frame, expr),
        }
    }

    pub fn value(&self, frame: &'a Frame<'a>, expr: ExprId) -> Value<'a> {
        let (key, place) = ((std::ptr::from_ref(frame), expr), frame.at(frame.module[expr].span));
        if let Some(known) = self.values.borrow().get(&key) {
            return known.unwrap_or_else(|| self.unknown(place, "it depends on itself"));
        }
        if self.is_spent() {
            return self.unknown(place, TOO_MANY_STEPS);
        }
        self.values.borrow_mut().insert(key, None);
        let value = self.deeper(place, || self.work_out(frame, expr, place));
        // With more steps to spend, a later reading may get further.
        if self.is_spent() {
            self.values.borrow_mut().remove(&key)
        } else {
            self.values.borrow_mut().insert(key, Some(value))
        };
        value
    }

    fn is_spent(&self) -> bool {
        self.steps.get() > self.last_step.get()
    }

    /// Runs `work` with at most this many steps.
    fn within<R>(&self, steps: usize, work: impl FnOnce() -> R) -> R {
        let outer = self.last_step.replace(self.last_step.get().min(self.steps.get() + steps));
        let result = work();
        self.last_step.set(outer);
        result
    }

    /// A value that is no part of a schema, and so not worth more than `steps`. It is not tried again.
    pub fn value_within(&self, steps: usize, frame: &'a Frame<'a>, expr: ExprId) -> Value<'a> {
        let value = self.within(steps, || self.value(frame, expr));
        if !self.is_spent() {
            self.values.borrow_mut().entry((std::ptr::from_ref(frame), expr)).or_insert(Some(value));
        }
        value
    }

    /// Runs `work` unless a limit is reached.
    fn deeper(&self, place: Place<'a>, work: impl FnOnce() -> Value<'a>) -> Value<'a> {
        self.steps.set(self.steps.get() + 1);
        if self.depth.get() >= DEEPEST_EXPRESSION || self.is_spent() {
            return self.unknown(place, TOO_MANY_STEPS);
        }
        self.depth.set(self.depth.get() + 1);
        let value = work();
        self.depth.set(self.depth.get() - 1);
        value
    }

    fn work_out(&self, frame: &'a Frame<'a>, expr: ExprId, place: Place<'a>) -> Value<'a> {
        let value = |expr: &ExprId| self.value(frame, *expr);
        let block = frame.module[expr].block;
        match &frame.module[expr].kind {
            ExprKind::Opaque => self.computed(place),
            ExprKind::Null => Value::Null,
            ExprKind::Undefined => Value::Absent,
            ExprKind::Ellipsis => Value::Ellipsis,
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Number(digits) => Value::Number(digits),
            ExprKind::Text(text) => Value::Text(text),
            ExprKind::Quoted(text, spelt) => Value::Quoted(self.keep((text.as_str(), Lazy::Pending(frame, *spelt)))),
            ExprKind::Template(pieces) => self.template(pieces.iter().map(value), place),
            ExprKind::Regex { source, flags } => Value::Regex(self.keep(Regex { source, flags })),
            ExprKind::Name(name) => self.name(frame, name, block, place),
            ExprKind::This => self.this(frame, place),
            ExprKind::Super | ExprKind::BaseConstructor => self.first_base(frame, block, place),
            ExprKind::Import(specifier) => self.import(specifier, place),
            ExprKind::Attribute(object, name) if matches!(frame.module[*object].kind, ExprKind::Super) => {
                self.inherited(self.this(frame, place), value(object), name, place)
            }
            ExprKind::Attribute(object, name) => self.attribute(value(object), name, place),
            ExprKind::Index(object, key) => self.index(value(object), Lazy::Pending(frame, *key), place),
            ExprKind::Call(callee, arguments) => self.call(value(callee), self.collect(frame, arguments, place), place),
            ExprKind::Decorated(decorator, function) => self.decorate(value(decorator), value(function), place),
            ExprKind::List(entries) => Value::List(self.collect(frame, entries, place)),
            ExprKind::Object(entries) => Value::Object(self.collect(frame, entries, place)),
            &ExprKind::Comprehension { over, function, makes_object } => {
                let each = Value::Function(self.keep(Closure { frame, function, this: None }));
                let list = self.map(value(&over), each, place);
                if makes_object { self.object_of_pairs(list, place) } else { list }
            }
            &ExprKind::Function(function) => Value::Function(self.keep(Closure { frame, function, this: None })),
            &ExprKind::Class(id) => Value::Class(self.keep(ClassValue { frame, id })),
            &ExprKind::Parameter(function, index) => self.parameter(frame, function, index),
            ExprKind::TypeParameter => Value::TypeParameter(self.keep(place)),
            ExprKind::TypeAlias(name, target) => Value::TypeAlias(self.keep(Item {
                key: ItemKey::Name(name),
                place,
                value: Lazy::Pending(frame, *target),
            })),
            &ExprKind::Binary(operator, left, right) => {
                self.binary(operator, value(&left), Lazy::Pending(frame, right), place)
            }
            ExprKind::Not(operand) => self.choose(value(operand), || Value::Bool(false), || Value::Bool(true)),
            ExprKind::Conditional { test, then, otherwise } => {
                self.choose(self.value_within(MOST_STEPS_ASIDE, frame, *test), || value(then), || value(otherwise))
            }
            ExprKind::ElementOf(list) => self.element_of(value(list), place),
            ExprKind::Rest(object, taken) => self.rest(value(object), taken, place),
        }
    }

    pub fn unknown(&self, place: Place<'a>, reason: &'static str) -> Value<'a> {
        Value::Unknown(self.keep(Unknown { place, reason, need: None, is_conjecture: false, annotation: None }))
    }

    fn computed(&self, place: Place<'a>) -> Value<'a> {
        self.unknown(place, "it is computed when the program runs")
    }

    /// Something that is made of `source`, and is unknown for the same cause.
    pub fn derived(&self, source: Value<'a>, place: Place<'a>) -> Value<'a> {
        match source.cause() {
            Some(cause) => Value::Unknown(self.keep(Unknown { annotation: None, ..*cause })),
            None => self.computed(place),
        }
    }

    pub fn term(&self, parent: Value<'a>, step: Step<'a>, place: Place<'a>) -> Value<'a> {
        Value::Term(self.keep(Term { parent, step, place }))
    }

    /// One of several values. With none, it is absent.
    pub fn either(
        &self,
        values: impl IntoIterator<Item = Value<'a>>,
        mut condition: Option<&'a Unknown<'a>>,
    ) -> Value<'a> {
        let (mut options, mut keys) = (Vec::<Value<'a>>::new(), Vec::new());
        for value in values {
            if let Value::Either(inner) = value {
                condition = condition.filter(|cause| cause.need.is_some()).or(inner.condition);
            }
            for option in value.options() {
                let key = likeness(option);
                if options.len() == MOST_OPTIONS {
                    options.extend(
                        options
                            .iter()
                            .find_map(|it| it.place())
                            .map(|place| self.unknown(place, "it has too many possible values")),
                    );
                } else if options.len() < MOST_OPTIONS && !keys.contains(&key) {
                    options.push(option);
                    keys.push(key);
                }
            }
        }
        match options[..] {
            [] => Value::Absent,
            [only] => only,
            _ => Value::Either(self.keep(Either { options: self.arena.values.alloc_slice_copy(&options), condition })),
        }
    }

    /// Applies `work` to each value that `value` may be. A program does nothing with one that is absent.
    fn for_each_option(&self, value: Value<'a>, mut work: impl FnMut(Value<'a>) -> Value<'a>) -> Value<'a> {
        match value {
            Value::Either(either) => {
                self.either(value.options().filter(|option| !option.is_nothing()).map(work), either.condition)
            }
            Value::Absent | Value::Null => Value::Absent,
            _ => work(value),
        }
    }
}

/// Unknown values that the same callers would tell are as good as one.
fn likeness(value: Value<'_>) -> (Identity<'_>, Option<Callee>) {
    match value.root() {
        Value::Unknown(cause) if cause.annotation.is_none() && value.opening().is_none() => {
            let module = cause.need.map_or(0, |need| std::ptr::from_ref(need.module).addr());
            let name = value.as_call().map_or(value, |call| call.callee).name();
            (
                (std::mem::discriminant(&value), module + usize::from(cause.is_conjecture), name),
                cause.need.map(|need| need.of),
            )
        }
        _ => (value.identity(), None),
    }
}
