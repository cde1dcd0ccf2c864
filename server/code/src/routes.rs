//! A site in a wrapper is read again for each of the wrapper's uses, whose arguments fill its gaps.

use std::sync::Arc;

use crate::eval::{Binding, Callee, ClassValue, Closure, Evaluator, Frame, Instance, Need, Place, Value};
use crate::limits::{MOST_CALLERS, MOST_CALLERS_OF_LITERAL, MOST_STEPS_IN_CALL};
use crate::program::{BlockId, BlockKind, ClassId, ExprId, ExprKind, Module};
use crate::reader::{Gap, Purpose};
use crate::review::{self, Reviewed, SettingsFor};
use crate::sites;

/// A site, and one way in which the program comes to it.
#[derive(Clone)]
pub struct Route {
    pub module: Arc<Module>,
    pub site: ExprId,
    /// The nearest first.
    pub hops: Vec<Hop>,
}

#[derive(Clone)]
pub struct Hop {
    pub wrapper: Wrapper,
    pub module: Arc<Module>,
    pub usage: Usage,
    /// What the wrapper was followed for.
    pub gap: Gap,
    /// The call may also be of another method with this name.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy)]
pub enum Usage {
    Call(ExprId),
    Subclass(ClassId),
}

/// A function or a class whose uses are wanted.
#[derive(Clone)]
pub struct Wrapper {
    pub module: Arc<Module>,
    pub callee: Callee,
}

/// How well a use fits a wrapper.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Certain,
    /// It overrides the method that the object's annotated class has.
    Override,
    /// It is a method of that name, on something whose class is not known.
    ByName,
}

/// What it takes to read one schema again.
#[derive(Clone)]
pub struct Reading {
    pub route: Arc<Route>,
    /// Among all that the site sends.
    pub position: usize,
}

pub struct Outcome {
    pub route: Arc<Route>,
    pub reviewed: Vec<Reviewed>,
    /// What to follow next. If no use of it is found, `reviewed` stands.
    pub next: Option<(Wrapper, Gap)>,
}

impl Wrapper {
    /// What its uses spell. For a function that another returns, that is the other's name.
    pub fn name(&self) -> &str {
        match self.callee {
            Callee::Function(function) => &self.module[self.module.maker_of(function).unwrap_or(function)].name,
            Callee::Class(class) => &self.module[class].name,
        }
    }

    /// What a use tells about the code in the wrapper, if it is one of the wrapper's.
    pub fn bind<'a>(
        &self,
        evaluator: &Evaluator<'a>,
        frame: &'a Frame<'a>,
        usage: Usage,
    ) -> Option<(Binding<'a>, Fit)> {
        let module = evaluator.keep_module(self.module.clone());
        let is_own = |class: &ClassValue<'_>, id| std::ptr::eq(class.frame.module, module) && class.id == id;
        let (callee, arguments) = match (usage, self.callee) {
            (Usage::Subclass(id), Callee::Class(base)) => {
                let class = evaluator.keep(ClassValue { frame, id });
                let inherits = evaluator.classes_of(class).skip(1).any(|ancestor| is_own(ancestor, base));
                return inherits.then(|| (Binding::This(evaluator.any_instance(class)), Fit::Certain));
            }
            (Usage::Call(call), _)
                if let ExprKind::Call(callee, arguments) = &frame.module[call].kind
                    && !matches!(frame.module[*callee].kind, ExprKind::BaseConstructor) =>
            {
                (
                    evaluator.value_within(MOST_STEPS_IN_CALL, frame, *callee),
                    evaluator.collect(frame, arguments, frame.at(frame.module[call].span)),
                )
            }
            _ => return None,
        };
        let bind_one = |option: Value<'a>| match (option.unindexed(), self.callee) {
            (Value::Class(class), Callee::Class(id)) if is_own(class, id) => {
                Some((Binding::This(evaluator.keep(Instance { class, arguments: Ok(arguments) })), Fit::Certain))
            }
            (Value::Function(closure), Callee::Function(id))
                if std::ptr::eq(closure.frame.module, module) && closure.function == id =>
            {
                Some((Binding::Call(evaluator.frame_for(closure, arguments)), Fit::Certain))
            }
            (other, Callee::Function(id)) => {
                let open = evaluator.enter(module, module[id].body, None);
                let is_method = module[id].class.is_some();
                let fit = match (other, open.this) {
                    (
                        Value::Function(&Closure { this: Some(Value::Instance(receiver)), .. }),
                        Some(Value::Instance(own)),
                    ) => {
                        let overrides = receiver.arguments.is_err()
                            && evaluator.classes_of(own.class).any(|ancestor| ancestor.is(receiver.class));
                        overrides.then_some(Fit::Override)
                    }
                    _ => other
                        .cause()
                        .filter(|cause| is_method && other.name().is_some() && !evaluator.is_foreign(cause))
                        .map(|_| Fit::ByName),
                }?;
                Some((Binding::Call(evaluator.keep(Frame { arguments: Some(arguments), ..*open })), fit))
            }
            _ => None,
        };
        callee.options().filter_map(bind_one).min_by_key(|(_, fit)| *fit)
    }
}

impl Usage {
    pub fn block(self, module: &Module) -> BlockId {
        match self {
            Self::Call(call) => module[call].block,
            Self::Subclass(class) => module[module[class].body].parent.unwrap_or(BlockId::MODULE),
        }
    }
}

impl Route {
    /// `None` where the arguments on this route keep the program from the site.
    pub fn read(
        self: Arc<Self>,
        evaluator: &Evaluator<'_>,
        settings: SettingsFor<'_>,
        purpose: Purpose,
    ) -> Option<Outcome> {
        evaluator.refuel();
        let (mut binding, mut has_condition) = (None, false);
        for hop in self.hops.iter().rev() {
            let frame =
                evaluator.enter(evaluator.keep_module(hop.module.clone()), hop.usage.block(&hop.module), binding);
            if let Usage::Call(call) = hop.usage {
                let comes_to_call = evaluator.comes_to(frame, call);
                if comes_to_call == Some(false) {
                    return None;
                }
                has_condition |= comes_to_call.is_none();
            }
            let (own, _) = hop.wrapper.bind(evaluator, frame, hop.usage)?;
            // What is known of a subclass holds for its base.
            binding = match (hop.usage, binding) {
                (Usage::Subclass(_), Some(known @ Binding::This(_))) => Some(known),
                _ => Some(own),
            };
        }
        let module = evaluator.keep_module(self.module.clone());
        let frame = evaluator.enter(module, module[self.site].block, binding);
        let comes_to_site = evaluator.comes_to(frame, self.site);
        if comes_to_site == Some(false) {
            return None;
        }
        let (place, is_doubtful) = (frame.at(module[self.site].span), self.hops.iter().any(|hop| hop.is_doubtful));
        let is_doubtful = is_doubtful
            || matches!(module[self.site].kind, ExprKind::Object(_)) && evaluator.is_handed_on(module, place.span);
        let (mut reviewed, needs) = review::review(evaluator, place, settings, purpose, is_doubtful, |reader| {
            sites::read(reader, frame, self.site)
        });
        self.list_at_caller(&mut reviewed);
        // A wrapper that tests what it is given sends each kind of schema by the call that takes it.
        if has_condition || comes_to_site.is_none() {
            reviewed.retain(|it| !it.is_of_wrong_kind);
        }
        for (position, it) in reviewed.iter_mut().enumerate() {
            it.site.reading = Some(Reading { route: self.clone(), position });
        }
        // A caller's choice of model or mode matters only where it could change the verdict.
        let is_open = |it: &Reviewed| {
            !it.site.is_unread
                && (!it.findings.is_empty()
                    || it.site.provider == crate::Provider::Unknown
                    || it.site.strict.is_none() && it.site.provider <= crate::Provider::PerhapsOpenAi)
        };
        let is_worth_it = |gap: Gap| match gap {
            Gap::Schema => true,
            Gap::Condition => {
                self.hops.len() < 2
                    && self.hops.iter().all(|hop| hop.gap == Gap::Schema)
                    && reviewed.iter().any(|it| !it.site.unread.is_empty() || !it.findings.is_empty())
            }
            Gap::Setting => reviewed.iter().any(is_open),
        };
        let wanted = needs
            .into_iter()
            .filter(|&(need, gap)| self.can_follow(need) && is_worth_it(gap))
            .min_by_key(|&(_, gap)| gap);
        let next = wanted.and_then(|(need, gap)| {
            Some((Wrapper { module: evaluator.project.module(&need.module.path)?, callee: need.of }, gap))
        });
        Some(Outcome { route: self, reviewed, next: next.filter(|(wrapper, _)| !wrapper.name().is_empty()) })
    }

    /// A site is listed where its schema is given.
    fn list_at_caller(&self, reviewed: &mut [Reviewed]) {
        let giver = self.hops.iter().rfind(|hop| hop.gap == Gap::Schema);
        let Some(hop) = giver.or(self.hops.iter().find(|hop| hop.gap == Gap::Condition)) else { return };
        let span = match hop.usage {
            Usage::Call(call) => hop.module[call].span,
            Usage::Subclass(class) => hop.module[class].name_span,
        };
        for site in reviewed.iter_mut().filter(|it| it.site.location.key() == it.read_at.key()).map(|it| &mut it.site) {
            site.location = Place { module: &hop.module, span }.into();
        }
    }

    /// Only the uses of what is around the route's outer end can add to it.
    fn can_follow(&self, need: Need<'_>) -> bool {
        let (module, block) = match self.hops.last() {
            Some(Hop { module, usage: Usage::Subclass(class), .. }) => (module, module[*class].body),
            Some(hop) => (&hop.module, hop.usage.block(&hop.module)),
            None => (&self.module, self.module[self.site].block),
        };
        let is_it = |around: BlockId| match (module[around].kind, need.of) {
            (BlockKind::Function(one), Callee::Function(other)) => one == other,
            (BlockKind::Class(one), Callee::Class(other)) => one == other,
            _ => false,
        };
        let is_followed = |hop: &Hop| std::ptr::eq(&*hop.wrapper.module, need.module) && hop.wrapper.callee == need.of;
        // Adapters fill libraries with such literals, and a request that sends one is a site of its own.
        let is_literal = matches!(self.module[self.site].kind, ExprKind::Object(_));
        self.hops.len() < if is_literal { MOST_CALLERS_OF_LITERAL } else { MOST_CALLERS }
            && std::ptr::eq(&**module, need.module)
            && module.blocks_around(block).any(is_it)
            && !self.hops.iter().any(is_followed)
    }
}
