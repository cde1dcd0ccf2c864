//! What a module's text alone tells: which variable a name is, and what a callee is called.

use super::*;

impl Module {
    pub fn variable_in(&self, block: BlockId, name: &str) -> Option<VariableId> {
        self.names.get(&(block, LeanStr::from(name))).copied()
    }

    /// The block and those around it, the innermost first.
    pub fn blocks_around(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        std::iter::successors(Some(block), |&block| self[block].parent)
    }

    /// The variable that a name stands for, at an offset in a block.
    pub fn variable_named(&self, name: &LeanStr, block: BlockId, offset: u32) -> Option<VariableId> {
        let function = self[block].function;
        self.blocks_around(block).find_map(|outer| {
            let variable = *self.names.get(&(outer, name.clone()))?;
            // Only a Python class's own body sees its members, and only those above: `date: date = None`.
            let is_above = || self[variable].changes.first().is_some_and(|first| first.span.end <= offset);
            let is_hidden = matches!(self[outer].kind, BlockKind::Class(_))
                && !(self.language == Language::Python && self[outer].function == function && is_above());
            (!is_hidden).then_some(variable)
        })
    }

    pub fn class_around(&self, block: BlockId) -> Option<ClassId> {
        self.blocks_around(block).find_map(|outer| match self[outer].kind {
            BlockKind::Class(class) => Some(class),
            _ => None,
        })
    }

    /// The variable that is assigned a value with this span in it, if it is changed or handed on later.
    pub fn holder_of(&self, span: Span) -> Option<VariableId> {
        let after = self.held_values.partition_point(|(held, _)| held.start <= span.start);
        self.held_values[..after].last().filter(|(held, _)| held.contains(span)).map(|&(_, variable)| variable)
    }

    /// The last name in a callee, as its library spells it: `parse` in `client.responses.parse`, and `tool` for a
    /// name that is imported by `tool as make_tool`. It costs no look at another file.
    pub fn spelt_name(&self, mut expr: ExprId) -> Option<&str> {
        let mut latest = None;
        // A few steps see through an import and an alias of it.
        for _ in 0..6 {
            expr = match &self[expr].kind {
                ExprKind::Attribute(_, name) if name == "default" => break,
                ExprKind::Attribute(_, name) => return Some(name),
                ExprKind::Index(inner, _) => *inner,
                ExprKind::BaseConstructor => self[self.class_around(self[expr].block)?].arguments.first()?.value,
                ExprKind::Name(name) => {
                    latest = Some(name.as_str());
                    let variable = self.variable_named(name, self[expr].block, self[expr].span.start);
                    match variable.and_then(|variable| self[variable].changes.first()?.assigned()) {
                        Some(value) => value,
                        None => break,
                    }
                }
                _ => break,
            };
        }
        latest
    }

    /// The function that returns this one.
    pub fn maker_of(&self, function: FunctionId) -> Option<FunctionId> {
        let outer = self[self[self[function].body].parent?].function?;
        let is_it = |value: ExprId| match &self[value].kind {
            ExprKind::Function(returned) => *returned == function,
            ExprKind::Name(name) => *name == self[function].name,
            _ => false,
        };
        self[outer].exits.iter().filter_map(|exit| exit.value).any(is_it).then_some(outer)
    }

    /// The name of the function whose result a callee is: `make` for `ask` after `ask = make()`.
    pub fn maker_name(&self, callee: ExprId) -> Option<&str> {
        let Expr { kind, span, block } = &self[callee];
        let variable = match kind {
            ExprKind::Call(maker, _) => return self.spelt_name(*maker),
            ExprKind::Name(name) => self.variable_named(name, *block, span.start)?,
            ExprKind::Attribute(_, name) => self.variable_in(self[self.class_around(*block)?].instance, name)?,
            _ => return None,
        };
        if let ExprKind::Call(maker, _) = self[self[variable].changes.first()?.assigned()?].kind {
            self.spelt_name(maker)
        } else {
            None
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = (ExprId, &Expr)> {
        (0..).map(ExprId).zip(&self.exprs)
    }
}
