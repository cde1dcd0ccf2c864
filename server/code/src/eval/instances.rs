//! Instances of the program's classes, their constructors and their attributes.

use super::classes::MOST_ANCESTORS;
use super::variables::Reach;
use super::*;
use crate::limits::DEEPEST_CALL;

impl<'a> Evaluator<'a> {
    /// An instance of the class or of a subclass, made who knows where.
    pub fn any_instance(&self, class: &'a ClassValue<'a>) -> &'a Instance<'a> {
        let need = Some(Need { module: class.frame.module, of: Callee::Class(class.id) });
        let (place, reason) =
            (class.frame.at(class.written().name_span), "it is an attribute, and nothing that sets it was found");
        self.keep(Instance {
            class,
            arguments: Err(self.keep(Unknown { place, reason, need, is_conjecture: false, annotation: None })),
        })
    }

    /// An unknown value as an instance of its annotated class, if it has one.
    pub fn typed(&self, value: Value<'a>) -> Value<'a> {
        let Value::Unknown(cause @ &Unknown { annotation: Some(annotation), .. }) = value else { return value };
        let plain = self.keep(Unknown { annotation: None, ..*cause });
        match self.class_named_by(self.force(annotation), MOST_ANCESTORS) {
            Some(Value::Class(class)) if !self.is_typed_dict(class) => {
                Value::Instance(self.keep(Instance { class, arguments: Err(plain) }))
            }
            // The class of a client or of a model, which are the only ones that tell anything.
            Some(class) if class.chain().all(|link| link.as_call().is_none()) && builtins::is_client_class(class) => {
                self.term(
                    class,
                    Step::Call(self.collection(&[Item::spread(Value::Unknown(plain), cause.place)], cause.place)),
                    cause.place,
                )
            }
            _ => value,
        }
    }

    /// Whether its annotation names a class of a library.
    pub fn is_foreign(&self, unknown: &Unknown<'a>) -> bool {
        let class =
            unknown.annotation.and_then(|annotation| self.class_named_by(self.force(annotation), MOST_ANCESTORS));
        class.and_then(Value::package).is_some_and(|package| !matches!(package, BUILTINS | "typing"))
    }

    /// `Client` in `Optional["Client"]`.
    fn class_named_by(&self, annotation: Value<'a>, hops: usize) -> Option<Value<'a>> {
        let inner = match annotation {
            Value::Quoted(&(_, spelt)) => self.force(spelt),
            Value::Term(&Term { parent, step: Step::Pipe(Value::Null), .. }) => parent,
            Value::Term(&Term { step: Step::Index(inner), .. }) => match (annotation.name(), self.force(inner)) {
                (Some("Optional"), inner) => inner,
                (Some("Annotated"), Value::List(parts)) => self.positional(parts, 0),
                _ => annotation.unindexed(),
            },
            _ => return Some(annotation),
        };
        self.class_named_by(inner, hops.checked_sub(1)?)
    }

    pub fn instance_attribute(&self, instance: &'a Instance<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        let key = (std::ptr::from_ref(instance), name);
        if let Some(known) = self.attributes.borrow().get(&key) {
            // As in `self.client = self.client or OpenAI()`.
            return known.unwrap_or_else(|| self.unknown(place, "it depends on itself"));
        }
        if self.call_depth.get() >= DEEPEST_CALL {
            return self.unknown(place, "it is made by calls that nest too deeply");
        }
        self.attributes.borrow_mut().insert(key, None);
        self.call_depth.set(self.call_depth.get() + 1);
        let value = self
            .set_by_methods(instance, name, place)
            .unwrap_or_else(|| self.declared_attribute(instance, name, place));
        self.call_depth.set(self.call_depth.get() - 1);
        let annotation = self.classes_of(instance.class).find_map(|owner| {
            let (module, written) = (owner.frame.module, owner.written());
            let annotation = [written.instance, written.body]
                .iter()
                .find_map(|&block| module[module.variable_in(block, name)?].annotation)?;
            Some(Lazy::Pending(owner.frame, annotation))
        });
        let value = self.annotated(value, annotation);
        if self.is_spent() {
            self.attributes.borrow_mut().remove(&key)
        } else {
            self.attributes.borrow_mut().insert(key, Some(value))
        };
        value
    }

    /// What the methods of the nearest class that sets the attribute give it.
    fn set_by_methods(&self, instance: &'a Instance<'a>, name: &str, place: Place<'a>) -> Option<Value<'a>> {
        self.classes_of(instance.class).find_map(|owner| {
            let module = owner.frame.module;
            let changes = &module[module.variable_in(owner.written().instance, name)?].changes;
            let frame_of = |block| self.enter(module, block, Some(Binding::This(instance)));
            let (mut values, mut condition) = (Vec::new(), None);
            for (change, assigned) in changes.iter().filter_map(|change| Some((change, change.assigned()?))) {
                let frame = frame_of(change.block);
                match self.reach_of_blocks(frame, module.blocks_around(change.block), |_| false) {
                    Reach::Never => continue,
                    Reach::Perhaps(cause) => condition = condition.or(cause),
                    Reach::Always | Reach::Repeatedly => {}
                }
                values.push(self.value(frame, assigned));
            }
            let assigned = (!values.is_empty()).then(|| self.either(values, condition))?;
            let in_place = changes.iter().filter(|change| change.assigned().is_none());
            let value = in_place.fold(assigned, |value, change| {
                self.after_change(value, change, || (Reach::Repeatedly, frame_of(change.block)))
            });
            // What is only ever `None` here is set from outside.
            Some(match instance.arguments {
                Err(cause) if value.is_nothing() => {
                    self.conjecture(Value::Unknown(self.keep(Unknown { place, ..*cause })))
                }
                _ => value,
            })
        })
    }

    /// An attribute that no method sets: a member of the class, or a field that its constructor is given.
    fn declared_attribute(&self, instance: &'a Instance<'a>, name: &'a str, place: Place<'a>) -> Value<'a> {
        let member = self
            .class_member(instance.class, name, place)
            .map(|member| self.bound(member, Value::Instance(instance), place));
        let is_field = self.classes_of(instance.class).any(|class| {
            let written = class.written();
            written.fields.iter().any(|field| field.name == name)
                || class.frame.module.variable_in(written.instance, name).is_some()
        });
        match (instance.arguments, member) {
            (Ok(arguments), _) if is_field && arguments.get(name).is_some() => self.field(arguments, name),
            // A subclass or a caller may give it another value.
            (Err(cause), Some(default)) if is_field => {
                self.either([self.field_default(default), self.conjecture(Value::Unknown(cause))], None)
            }
            (_, Some(member)) => self.field_default(member),
            (Err(cause), None) if is_field => Value::Unknown(cause),
            (_, None) if self.library_base(instance.class).is_some_and(builtins::is_client_class) => {
                self.term(self.as_library_instance(Value::Instance(instance)), Step::Attribute(name), place)
            }
            (Err(cause), None) => self.term(Value::Unknown(cause), Step::Attribute(name), place),
            (Ok(_), None) => self.term(self.computed(place), Step::Attribute(name), place),
        }
    }

    /// The default in `Field(default=…)`, and any other value as it is.
    fn field_default(&self, member: Value<'a>) -> Value<'a> {
        let Some(call) = member.as_call().filter(|call| matches!(call.callee.imported_name(), Some("Field" | "field")))
        else {
            return member;
        };
        match (self.argument(call.arguments, 0, "default"), self.field(call.arguments, "default_factory")) {
            (Value::Absent | Value::Ellipsis, Value::Absent) => self.computed(call.place),
            (Value::Absent, factory) => self.call(factory, self.collection(&[], call.place), call.place),
            (default, _) => default,
        }
    }

    /// An instance of a subclass of a library's class, as that library's constructor is called for it.
    pub fn as_library_instance(&self, value: Value<'a>) -> Value<'a> {
        let Value::Instance(instance) = value else { return value };
        let (Some(base), Some(place)) = (self.library_base(instance.class), Value::Class(instance.class).place())
        else {
            return value;
        };
        let unknown = || {
            self.collection(
                &[Item::spread(instance.arguments.err().map_or_else(|| self.computed(place), Value::Unknown), place)],
                place,
            )
        };
        self.term(base, Step::Call(self.constructor_arguments(instance, None).unwrap_or_else(unknown)), place)
    }

    pub(super) fn constructor_frame(
        &self,
        instance: &'a Instance<'a>,
        class: &'a ClassValue<'a>,
    ) -> Option<&'a Frame<'a>> {
        self.constructor_frame_with(instance, class, self.constructor_arguments(instance, Some(class)))
    }

    fn constructor_frame_with(
        &self,
        instance: &'a Instance<'a>,
        class: &'a ClassValue<'a>,
        arguments: Option<&'a Collection<'a>>,
    ) -> Option<&'a Frame<'a>> {
        let (function, this) = (Some(class.written().constructor?), Some(Value::Instance(instance)));
        Some(self.keep(Frame { module: class.frame.module, function, parent: Some(class.frame), arguments, this }))
    }

    /// What reaches the constructor of `goal`, or that of the library's base, through those of the subclasses.
    fn constructor_arguments(
        &self,
        instance: &'a Instance<'a>,
        goal: Option<&'a ClassValue<'a>>,
    ) -> Option<&'a Collection<'a>> {
        let mut arguments = instance.arguments.ok();
        for class in self.classes_of(instance.class).take_while(|class| goal.is_none_or(|goal| !goal.is(class))) {
            let Some(frame) = self.constructor_frame_with(instance, class, arguments) else { continue };
            let call = &frame.module[frame.module[frame.function?].base_call?];
            let ExprKind::Call(_, entries) = &call.kind else { return None };
            arguments = Some(self.collect(frame, entries, frame.at(call.span)));
        }
        arguments
    }
}
