//! A list or a dict after the program has changed it in place.

use schema_lsp_core::syntax::Span;

use super::variables::Reach;
use super::*;
use crate::program::{Change, ChangeKind, Key, ParameterKind};

const CHANGED: &str = "the program changes it after it is written";
/// The functions that an argument is followed through, to see whether one changes it.
const MOST_HANDOVERS: usize = 4;

#[derive(Clone, Copy)]
struct Edit<'a> {
    frame: &'a Frame<'a>,
    change: &'a Change,
    reach: Reach<'a>,
    place: Place<'a>,
}

impl<'a> Evaluator<'a> {
    /// `context` says whether the change happens, and in which frame. Most values are no data, and never ask it.
    pub(super) fn after_change(
        &self,
        value: Value<'a>,
        change: &'a Change,
        context: impl FnOnce() -> (Reach<'a>, &'a Frame<'a>),
    ) -> Value<'a> {
        let is_set = matches!(change.kind, ChangeKind::Assign(_));
        let is_data = |option: Value<'a>| can_change(option) && (is_set || !matches!(option, Value::Unknown(_)));
        if !value.options().any(is_data) {
            return value;
        }
        let (reach, frame) = context();
        let is_harmless = || matches!(change.kind, ChangeKind::Passed(call, index) if !self.may_change(frame, call, index, MOST_HANDOVERS));
        if matches!(reach, Reach::Never) || is_harmless() {
            return value;
        }
        let edit = Edit { frame, change, reach, place: frame.at(change.span) };
        let changed = value
            .options()
            .map(|option| if is_data(option) { self.edited(option, &change.path, edit) } else { option });
        self.either(changed, value.cause())
    }

    fn edited(&self, value: Value<'a>, path: &[ExprId], edit: Edit<'a>) -> Value<'a> {
        let changed = || self.unknown(edit.place, CHANGED);
        let [key, deeper @ ..] = path else {
            return match edit.change.kind {
                ChangeKind::Assign(new) => self.perhaps(value, self.value(edit.frame, new), edit.reach),
                ChangeKind::Delete => self.perhaps(value, Value::Absent, edit.reach),
                ChangeKind::Method(call) => {
                    self.for_each_option(value, |it| self.after_method(it, call, edit).unwrap_or_else(changed))
                }
                ChangeKind::Passed(..) | ChangeKind::Unknown => changed(),
            };
        };
        let key_place = edit.frame.at(edit.frame.module[*key].span);
        let object = match value {
            Value::Object(object) => object,
            Value::List(_) => return changed(),
            Value::Either(_) => return self.for_each_option(value, |option| self.edited(option, path, edit)),
            _ => self.collection(&[Item::spread(value, edit.place)], value.place().unwrap_or(edit.place)),
        };
        let is_one_key = deeper.is_empty() && matches!(edit.change.kind, ChangeKind::Assign(_));
        let item = match self.value(edit.frame, *key) {
            Value::Text(name) if object.get(name).is_some() || object.is_whole() || is_one_key => {
                let old = object.get(name);
                let new = self.edited(old.map_or(Value::Absent, |old| self.force(old.value)), deeper, edit);
                Item::named(name, new, old.filter(|_| !is_one_key).map_or(key_place, |old| old.place))
            }
            _ if is_one_key => Item::spread(changed(), edit.place),
            _ => return changed(),
        };
        self.with_items(object, &[item], true)
    }

    fn perhaps(&self, old: Value<'a>, new: Value<'a>, reach: Reach<'a>) -> Value<'a> {
        match reach {
            Reach::Always => new,
            Reach::Perhaps(condition) => self.either([old, new], condition),
            Reach::Never | Reach::Repeatedly => self.either([old, new], None),
        }
    }

    fn with_items(&self, old: &'a Collection<'a>, added: &[Item<'a>], is_object: bool) -> Value<'a> {
        self.steps.set(self.steps.get() + old.items.len() / 16);
        self.deeper(old.place, || {
            let all = self.joined(old.items.iter().chain(added).copied(), is_object, old.place);
            if is_object { Value::Object(all) } else { Value::List(all) }
        })
    }

    fn after_method(&self, value: Value<'a>, call: ExprId, edit: Edit<'a>) -> Option<Value<'a>> {
        let ExprKind::Call(callee, entries) = &edit.frame.module[call].kind else { return None };
        let arguments = self.collect(edit.frame, entries, edit.place);
        let spread =
            |is_object| self.joined(arguments.items.iter().map(Item::as_spread), is_object, edit.place).items.to_vec();
        let (old, added, is_object) = match (value, edit.frame.module.spelt_name(*callee)?) {
            (Value::List(list), "append" | "push" | "unshift") => (list, arguments.items.to_vec(), false),
            (Value::List(list), "insert") => (list, arguments.items.get(1..)?.to_vec(), false),
            (Value::List(list), "extend") => (list, spread(false), false),
            (Value::Object(object), "update") => (object, spread(true), true),
            (Value::Object(object), method @ ("pop" | "setdefault")) => {
                let key = self.positional(arguments, 0).text()?;
                let new = match (method, object.get(key)) {
                    ("pop", _) => Value::Absent,
                    (_, Some(_)) => return Some(value),
                    (_, None) => self.positional(arguments, 1),
                };
                (object, vec![Item::named(key, new, edit.place)], true)
            }
            _ => return None,
        };
        let doubtful = |item: &Item<'a>| {
            if matches!(edit.reach, Reach::Always) || item.key == ItemKey::Spread {
                return *item;
            }
            let before = item.name().and_then(|name| old.get(name)).map_or(Value::Absent, |it| self.force(it.value));
            Item { value: Lazy::Done(self.perhaps(before, self.force(item.value), edit.reach)), ..*item }
        };
        Some(self.with_items(old, &added.iter().map(doubtful).collect::<Vec<_>>(), is_object))
    }

    /// Whether a call may change its argument. `usize::MAX` stands for the list whose `forEach` it is.
    fn may_change(&self, frame: &'a Frame<'a>, call: ExprId, index: usize, handovers: usize) -> bool {
        let key = (std::ptr::from_ref(frame.module), call, index);
        if let Some(&known) = self.changing_calls.borrow().get(&key) {
            return known;
        }
        self.changing_calls.borrow_mut().insert(key, false);
        let verdict = self.callee_changes(frame, call, index, handovers);
        if self.is_spent() {
            self.changing_calls.borrow_mut().remove(&key)
        } else {
            self.changing_calls.borrow_mut().insert(key, verdict)
        };
        verdict
    }

    fn callee_changes(&self, frame: &'a Frame<'a>, call: ExprId, index: usize, handovers: usize) -> bool {
        let value = |expr| self.value_within(MOST_STEPS_ASIDE, frame, expr);
        let ExprKind::Call(callee, arguments) = &frame.module[call].kind else { return true };
        let (callee_value, key, position) = match (arguments.get(index), arguments.first()) {
            // A spread hands over a copy.
            (Some(argument), _) if matches!(argument.key, Key::SpreadList | Key::SpreadObject) => return false,
            (Some(argument), _) => (value(*callee), &argument.key, index),
            (None, Some(callback)) => (value(callback.value), &Key::Position, 0),
            (None, None) => return false,
        };
        callee_value.options().any(|option| {
            let Value::Function(closure) = option else {
                return position == 0 && frame.module.spelt_name(*callee).is_some_and(sounds_like_a_change);
            };
            let (module, function) = (closure.frame.module, &closure.frame.module[closure.function]);
            let parameter = match key {
                Key::Name(name) => function.parameters.iter().find(|parameter| parameter.name == *name),
                _ => function.parameters.get(position).filter(|parameter| parameter.kind == ParameterKind::Positional),
            };
            let variable = parameter.and_then(|parameter| module.variable_in(function.body, &parameter.name));
            variable.is_some_and(|variable| {
                module[variable].changes.iter().any(|change| self.is_in_place(module, change, handovers))
            })
        })
    }

    fn is_in_place(&self, module: &'a Module, change: &Change, handovers: usize) -> bool {
        match change.kind {
            ChangeKind::Passed(call, index) => {
                let frame = self.enter(module, change.block, None);
                handovers.checked_sub(1).is_some_and(|left| self.may_change(frame, call, index, left))
            }
            _ => change.assigned().is_none(),
        }
    }

    /// Whether the variable that holds a literal is given to a function of the program, which may send a changed copy.
    pub fn is_handed_on(&self, module: &'a Module, literal: Span) -> bool {
        let changes = module.holder_of(literal).map_or(&[][..], |variable| &module[variable].changes);
        changes.iter().any(|change| {
            let ChangeKind::Passed(call, index) = change.kind else { return false };
            let ExprKind::Call(callee, _) = module[call].kind else { return false };
            index == usize::MAX
                || matches!(
                    self.value_within(MOST_STEPS_ASIDE, self.enter(module, change.block, None), callee),
                    Value::Function(_)
                )
        })
    }

    /// Why a literal may not be sent as it is written, if the variable that holds it is changed later.
    pub fn later_change(&self, module: &'a Module, literal: Span) -> Option<Value<'a>> {
        let only_grows = |change: &Change| {
            let ChangeKind::Method(call) = change.kind else { return false };
            let ExprKind::Call(callee, _) = module[call].kind else { return false };
            change.path.is_empty()
                && matches!(module.spelt_name(callee), Some("append" | "push" | "extend" | "insert" | "unshift"))
        };
        let mut changes = module[module.holder_of(literal)?].changes.iter().filter(|change| !only_grows(change));
        let change = changes.find(|change| self.is_in_place(module, change, MOST_HANDOVERS))?;
        Some(self.unknown(Place { module, span: change.span }, CHANGED))
    }
}

/// Whether it is data, whose changes matter.
pub(super) fn can_change(value: Value<'_>) -> bool {
    match value {
        Value::List(_) | Value::Object(_) => true,
        Value::Unknown(unknown) => unknown.annotation.is_none(),
        _ => builtins::is_generated_data(value),
    }
}

/// For a function whose code is not in the project.
fn sounds_like_a_change(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name != "strictobject"
        && ["strict", "assign", "patch", "close", "ensure", "normali", "saniti", "fix"]
            .iter()
            .any(|word| name.contains(word))
}
