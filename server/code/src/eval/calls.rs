//! Calls of the program's own functions, and the frames that code is read in.

use super::variables::Reach;
use super::*;
use crate::limits::DEEPEST_CALL;
use crate::program::{BlockId, FunctionKind, ParameterKind};

/// What one use of a function or a class tells about the code in it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Call(&'a Frame<'a>),
    This(&'a Instance<'a>),
}

impl<'a> Evaluator<'a> {
    pub fn call(&self, callee: Value<'a>, arguments: &'a Collection<'a>, place: Place<'a>) -> Value<'a> {
        self.for_each_option(callee, |option| match option.unindexed() {
            // With so few steps left, it would come to nothing.
            Value::Function(_) if self.last_step.get() < self.steps.get() + MOST_STEPS_ASIDE => {
                self.steps.set(self.steps.get().max(self.last_step.get() + 1));
                self.unknown(place, TOO_MANY_STEPS)
            }
            Value::Function(closure) => {
                self.within(MOST_STEPS_IN_CALL, || self.result(self.frame_for(closure, arguments), place))
            }
            Value::Class(class) if self.is_typed_dict(class) => Value::Object(arguments),
            Value::Class(class) => Value::Instance(self.keep(Instance { class, arguments: Ok(arguments) })),
            _ => self
                .builtin(option, arguments, place)
                .unwrap_or_else(|| self.term(option, Step::Call(arguments), place)),
        })
    }

    /// A decorator that makes a tool is a call. Any other is taken to leave what the function does as it is.
    pub(super) fn decorate(&self, decorator: Value<'a>, function: Value<'a>, place: Place<'a>) -> Value<'a> {
        let makes_tool = |option: Value<'a>| {
            let name = option.as_call().map_or(option, |call| call.callee).name();
            matches!(name, Some("tool" | "function_tool" | "tool_plain"))
        };
        match decorator.options().find(|&option| makes_tool(option)) {
            Some(decorator) => {
                self.term(decorator, Step::Call(self.collection(&[Item::element(function, place)], place)), place)
            }
            None => function,
        }
    }

    pub fn frame_for(&self, closure: &'a Closure<'a>, arguments: &'a Collection<'a>) -> &'a Frame<'a> {
        let (parent, function) = (Some(closure.frame), Some(closure.function));
        self.keep(Frame {
            module: closure.frame.module,
            function,
            parent,
            arguments: Some(arguments),
            this: closure.this,
        })
    }

    pub(super) fn result(&self, frame: &'a Frame<'a>, place: Place<'a>) -> Value<'a> {
        let (module, Some(function)) = (frame.module, frame.function) else { return Value::Absent };
        if self.call_depth.get() >= DEEPEST_CALL {
            return self.unknown(place, "it is made by calls that nest too deeply");
        }
        self.call_depth.set(self.call_depth.get() + 1);
        let (mut results, mut condition) = (Vec::new(), None);
        for exit in &module[function].exits {
            let reach = self.reach_of_blocks(frame, module.blocks_around(exit.block), |_| false);
            if !matches!(reach, Reach::Never) {
                results.extend(exit.value.map(|value| self.value(frame, value)));
            }
            match reach {
                Reach::Always => break,
                Reach::Perhaps(cause) => condition = condition.or(cause),
                Reach::Never | Reach::Repeatedly => {}
            }
        }
        self.call_depth.set(self.call_depth.get() - 1);
        // An abstract method.
        if results.is_empty() {
            results.push(match frame.this {
                Some(Value::Instance(&Instance { arguments: Err(cause), .. })) => Value::Unknown(cause),
                _ => self.computed(place),
            });
        }
        let annotation = module[function].return_type.map(|annotation| Lazy::Pending(frame, annotation));
        self.annotated(self.either(results, condition), annotation)
    }

    pub(super) fn parameter(&self, frame: &'a Frame<'a>, function: FunctionId, index: usize) -> Value<'a> {
        let (module, frame) = (frame.module, frame.of(Some(function)).unwrap_or(frame));
        let (all, parameter) = (&module[function].parameters, &module[function].parameters[index]);
        let place = frame.at(parameter.span);
        let annotation = parameter.annotation.map(|annotation| Lazy::Pending(frame, annotation));
        let arguments = frame.arguments.unwrap_or_else(|| {
            let constructed = module[function].class.filter(|_| module[function].kind == FunctionKind::Constructor);
            let need = Some(Need { module, of: constructed.map_or(Callee::Function(function), Callee::Class) });
            let reason = "it is a parameter, and no call that gives it was found within four wrappers";
            let cause = Unknown { place, reason, need, is_conjecture: false, annotation: None };
            self.collection(&[Item::spread(Value::Unknown(self.keep(cause)), place)], place)
        });
        let others = |is_other: &dyn Fn(usize, &Item<'a>) -> bool| {
            let items = arguments
                .items
                .iter()
                .enumerate()
                .filter(|(at, item)| item.key == ItemKey::Spread || is_other(*at, item));
            self.collection(&items.map(|(_, item)| *item).collect::<Vec<_>>(), place)
        };
        let given = match parameter.kind {
            ParameterKind::OtherPositions => {
                return Value::List(others(&|at, item| item.key == ItemKey::Position && at >= index));
            }
            ParameterKind::OtherKeywords => {
                return Value::Object(others(&|_, item| {
                    item.name().is_some_and(|name| all.iter().all(|it| it.name != name))
                }));
            }
            ParameterKind::Positional => self.argument(arguments, index, &parameter.name),
            ParameterKind::KeywordOnly => self.field(arguments, &parameter.name),
        };
        let default = || parameter.default.map(|default| self.value(frame, default));
        let options = given.options().flat_map(|option| match option {
            Value::Absent => [default().or(Some(option)), None],
            Value::Unknown(cause) if parameter.default.is_none() && frame.arguments.is_none() => {
                [Some(Value::Unknown(self.keep(Unknown { is_conjecture: false, ..*cause }))), None]
            }
            _ => [Some(option), option.is_conjecture().then(default).flatten()],
        });
        self.annotated(self.either(options.flatten(), given.cause()), annotation)
    }

    pub(super) fn this(&self, frame: &'a Frame<'a>, place: Place<'a>) -> Value<'a> {
        let is_arrow =
            |frame: &&Frame<'_>| frame.function.is_some_and(|it| frame.module[it].kind == FunctionKind::Arrow);
        let owner = std::iter::successors(Some(frame), |frame| frame.parent).find(|frame| !is_arrow(frame));
        owner.and_then(|frame| frame.this).unwrap_or_else(|| self.computed(place))
    }

    pub fn module_frame(&self, module: &'a Module) -> &'a Frame<'a> {
        let top = || self.keep(Frame { module, function: None, parent: None, arguments: None, this: None });
        self.module_frames.borrow_mut().entry(module).or_insert_with(top)
    }

    /// The frame to read a block in. The arguments of the functions around it are unknown, unless `binding` has them.
    pub fn enter(&self, module: &'a Module, block: BlockId, binding: Option<Binding<'a>>) -> &'a Frame<'a> {
        let Some(id) = module[block].function else { return self.module_frame(module) };
        let function = &module[id];
        let own_class = |instance: &'a Instance<'a>| {
            self.classes_of(instance.class)
                .find(|class| std::ptr::eq(class.frame.module, module) && Some(class.id) == function.class)
        };
        match binding {
            Some(Binding::Call(frame)) if std::ptr::eq(frame.module, module) && frame.function == Some(id) => {
                return frame;
            }
            Some(Binding::This(instance)) if let Some(class) = own_class(instance) => {
                if function.kind == FunctionKind::Constructor
                    && let Some(frame) = self.constructor_frame(instance, class)
                {
                    return frame;
                }
                let this = if function.kind == FunctionKind::ClassMethod {
                    Value::Class(instance.class)
                } else {
                    Value::Instance(instance)
                };
                return self.keep(Frame {
                    module,
                    function: Some(id),
                    parent: Some(class.frame),
                    arguments: None,
                    this: Some(this),
                });
            }
            _ => {}
        }
        let parent = self.enter(module, module[function.body].parent.unwrap_or(BlockId::MODULE), binding);
        let key = (std::ptr::from_ref(parent), id);
        if let Some(frame) = self.open_frames.borrow().get(&key) {
            return frame;
        }
        let this = function.class.filter(|_| function.kind != FunctionKind::Plain).map(|id| {
            let instance = self.any_instance(self.keep(ClassValue { frame: parent, id }));
            // A class method may be called on a subclass.
            let subclass = instance.arguments.err().map(|cause| self.conjecture(Value::Unknown(cause)));
            match function.kind {
                FunctionKind::ClassMethod => {
                    self.either([Value::Class(instance.class)].into_iter().chain(subclass), None)
                }
                _ => Value::Instance(instance),
            }
        });
        let frame = self.keep(Frame { module, function: Some(id), parent: Some(parent), arguments: None, this });
        self.open_frames.borrow_mut().insert(key, frame);
        frame
    }
}
