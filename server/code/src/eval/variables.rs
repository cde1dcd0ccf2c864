//! What a variable holds at a place: the assignments that can reach it, and the changes since.

use lean_string::LeanStr;
use schema_lsp_core::syntax::Span;

use super::*;
use crate::program::{BlockId, BlockKind, Change, Language, VariableId};

/// Whether a statement has run by the time that another does.
#[derive(Clone, Copy)]
pub(super) enum Reach<'a> {
    Never,
    Always,
    /// With what it depends on.
    Perhaps(Option<&'a Unknown<'a>>),
    /// Any number of times.
    Repeatedly,
}

/// Where a variable is read.
#[derive(Clone, Copy)]
struct Reading<'a> {
    frame: &'a Frame<'a>,
    block: BlockId,
    offset: u32,
}

impl<'a> Evaluator<'a> {
    pub(super) fn name(&self, frame: &'a Frame<'a>, name: &'a LeanStr, block: BlockId, place: Place<'a>) -> Value<'a> {
        let module = frame.module;
        let variable = module.variable_named(name, block, place.span.start);
        if variable.is_none_or(|variable| module[variable].block == BlockId::MODULE) {
            self.depend_on(module.file.name(name));
        }
        if let Some(variable) = variable {
            return self.variable(variable, Reading { frame, block, offset: place.span.start }, place);
        }
        let starred =
            (module.language == Language::Python).then(|| self.star_imported(module, name, place, &mut Vec::new()));
        // A notebook may get a class from `%run`.
        let is_builtin = module.language == Language::JavaScript || !name.starts_with(char::is_uppercase);
        starred.flatten().unwrap_or_else(|| match is_builtin {
            true => self.term(Value::Package(BUILTINS), Step::Attribute(name), place),
            false => self.unknown(place, "nothing here gives it a value"),
        })
    }

    /// As it is once its block has run.
    pub fn final_value(&self, frame: &'a Frame<'a>, variable: VariableId, place: Place<'a>) -> Value<'a> {
        self.variable(variable, Reading { frame, block: frame.module[variable].block, offset: u32::MAX }, place)
    }

    fn variable(&self, id: VariableId, reading: Reading<'a>, place: Place<'a>) -> Value<'a> {
        let (module, variable) = (reading.frame.module, &reading.frame.module[id]);
        let above = variable.changes.partition_point(|change| change.span.end <= reading.offset);
        let assignments = &variable.assignments[..];
        let assigned_above = assignments[..assignments.partition_point(|&at| at < above)].iter().copied();
        let last_word =
            assigned_above.rev().find(|&at| matches!(self.reach(&variable.changes[at], reading), Reach::Always));
        // What is assigned anew on each way here has none of the changes below, not even those of a loop's last round.
        let surroundings = |block: BlockId| {
            (module[block].function, module.blocks_around(block).find(|&it| matches!(module[it].kind, BlockKind::Loop)))
        };
        let is_fresh =
            last_word.is_some_and(|at| surroundings(variable.changes[at].block) == surroundings(reading.block));
        let mut held: Option<Value<'a>> = None;
        let (mut next, end) = (last_word.unwrap_or(0), if is_fresh { above } else { variable.changes.len() });
        while let Some(change) = variable.changes[..end].get(next) {
            next += 1;
            if self.is_spent() {
                return self.unknown(place, TOO_MANY_STEPS);
            }
            let Some(assigned) = change.assigned() else {
                // A client or a class is handed on all the time, and is still what it was.
                if !held.is_some_and(|value| value.options().any(super::changes::can_change)) {
                    next = assignments.get(assignments.partition_point(|&at| at < next)).copied().unwrap_or(end);
                    continue;
                }
                held = held.map(|value| {
                    self.after_change(value, change, || (self.reach(change, reading), self.frame_of(change, reading)))
                });
                continue;
            };
            // A function uses the class that is defined above it, even if the name is used again below.
            let is_redefinition = matches!(held, Some(Value::Class(_))) && change.span.end > reading.offset;
            let condition = match self.reach(change, reading) {
                _ if is_redefinition => continue,
                Reach::Never => continue,
                Reach::Perhaps(condition) => condition,
                Reach::Always | Reach::Repeatedly => None,
            };
            held = Some(
                self.either(held.into_iter().chain([self.value(self.frame_of(change, reading), assigned)]), condition),
            );
        }
        // A forward reference.
        let later = || {
            variable.changes[above..].iter().find_map(|it| Some(self.value(self.frame_of(it, reading), it.assigned()?)))
        };
        let value = held.or_else(later).unwrap_or_else(|| self.unknown(place, "nothing here gives it a value"));
        let owner = || reading.frame.of(module[variable.block].function).unwrap_or(reading.frame);
        self.annotated(value, variable.annotation.map(|annotation| Lazy::Pending(owner(), annotation)))
    }

    /// An annotation tells what an unknown value is.
    pub(super) fn annotated(&self, value: Value<'a>, annotation: Option<Lazy<'a>>) -> Value<'a> {
        if annotation.is_none() {
            return value;
        }
        let with_annotation = |option: Value<'a>| match option {
            Value::Unknown(cause) => Value::Unknown(self.keep(Unknown { annotation, ..*cause })),
            _ => option,
        };
        self.either(value.options().map(with_annotation), value.cause())
    }

    fn frame_of(&self, change: &Change, reading: Reading<'a>) -> &'a Frame<'a> {
        let module = reading.frame.module;
        reading.frame.of(module[change.block].function).unwrap_or_else(|| self.enter(module, change.block, None))
    }

    fn reach(&self, change: &Change, reading: Reading<'a>) -> Reach<'a> {
        let module = reading.frame.module;
        let function = module[change.block].function;
        let Some(frame) = reading.frame.of(function) else { return Reach::Repeatedly };
        let is_around_reading = |block: BlockId| module.blocks_around(reading.block).any(|around| around == block);
        if change.span.end > reading.offset {
            // A function may be called after what stands below it, and a loop comes back.
            let is_deferred = module[reading.block].function != function;
            if module
                .blocks_around(change.block)
                .any(|block| matches!(module[block].kind, BlockKind::Loop) && is_around_reading(block))
            {
                return Reach::Repeatedly;
            }
            return if is_deferred { Reach::Perhaps(None) } else { Reach::Never };
        }
        let own_blocks = module.blocks_around(change.block).take_while(|&block| !is_around_reading(block));
        self.reach_of_blocks(frame, own_blocks, |statement| (statement.start..statement.end).contains(&reading.offset))
    }

    /// Whether all the blocks are entered. `is_elsewhere` tells a statement of which another branch is taken.
    pub(super) fn reach_of_blocks(
        &self,
        frame: &'a Frame<'a>,
        blocks: impl Iterator<Item = BlockId>,
        is_elsewhere: impl Fn(Span) -> bool,
    ) -> Reach<'a> {
        let mut reach = Reach::Always;
        for block in blocks {
            let doubt = match frame.module[block].kind {
                BlockKind::Branch { statement, .. } if is_elsewhere(statement) => return Reach::Never,
                BlockKind::Branch { test: Some((test, wanted)), .. } => {
                    let test = self.value_within(MOST_STEPS_ASIDE, frame, test);
                    match self.truth(test) {
                        Some(truth) if truth == wanted => continue,
                        Some(_) => return Reach::Never,
                        None => Reach::Perhaps(test.cause()),
                    }
                }
                BlockKind::Branch { test: None, .. } => Reach::Perhaps(None),
                BlockKind::Loop => Reach::Repeatedly,
                BlockKind::Function(_) => break,
                BlockKind::Plain | BlockKind::Class(_) => continue,
            };
            if matches!(reach, Reach::Always) || matches!(doubt, Reach::Repeatedly) {
                reach = doubt;
            }
        }
        reach
    }

    /// Whether a function comes to an expression with the arguments that it was given. `None` where that is not known.
    pub fn comes_to(&self, frame: &'a Frame<'a>, expr: ExprId) -> Option<bool> {
        let (module, Some(function)) = (frame.module, frame.function.filter(|_| frame.arguments.is_some())) else {
            return Some(true);
        };
        let reach = |block| match self.reach_of_blocks(frame, module.blocks_around(block), |_| false) {
            Reach::Always => Some(true),
            Reach::Never => Some(false),
            Reach::Perhaps(_) | Reach::Repeatedly => None,
        };
        // The body of a `try` counts as always run, but its `return` may not be.
        let is_guarded = |block| {
            module
                .blocks_around(block)
                .any(|it| matches!(module[it].kind, BlockKind::Branch { .. }) && module[it].function == frame.function)
        };
        let earlier_exits = module[function].exits.iter().take_while(|exit| exit.span.end <= module[expr].span.start);
        let passed =
            earlier_exits.filter(|exit| is_guarded(exit.block)).map(|exit| reach(exit.block).map(|is_taken| !is_taken));
        let answers: Vec<Option<bool>> = passed.chain([reach(module[expr].block)]).collect();
        if answers.contains(&Some(false)) { Some(false) } else { answers.iter().all(Option::is_some).then_some(true) }
    }
}
