//! What the readers of both languages build a [`Module`] with.

use super::notebook::OffsetMap;
use super::*;
use crate::limits::DEEPEST_EXPRESSION;

/// The methods that change the list or dict that they are called on.
const CHANGING_METHODS: [&str; 13] = [
    "append",
    "push",
    "unshift",
    "insert",
    "extend",
    "update",
    "setdefault",
    "pop",
    "popitem",
    "remove",
    "clear",
    "splice",
    "shift",
];
/// What these return is a part of their object, and no copy.
const LENDING_METHODS: [&str; 8] = ["get", "setdefault", "values", "items", "entries", "find", "filter", "at"];

pub struct Builder {
    pub module: Module,
    pub block: BlockId,
    /// For a notebook: from its cells' code to the file.
    pub offsets: Option<OffsetMap>,
    /// Changes by name. The variable may be declared further down.
    pending: Vec<(LeanStr, Change)>,
    depth: usize,
}

/// What an expression such as `self.schema["required"]` starts from.
enum Root {
    Name(LeanStr),
    Attribute(ClassId, LeanStr),
}

impl Builder {
    pub fn new(path: &Path, text: Arc<String>, language: Language) -> Self {
        let span = Span::new(0, text.len());
        let top = || Block { kind: BlockKind::Plain, span, parent: None, function: None };
        let module = Module { path: path.to_owned(), text, language, blocks: vec![top(), top()], ..Module::default() };
        Self { module, block: BlockId::MODULE, offsets: None, pending: Vec::new(), depth: 0 }
    }

    pub fn span(&self, start: u32, end: u32) -> Span {
        self.offsets.as_ref().map_or(Span { start, end }, |offsets| offsets.stored(start, end))
    }

    pub fn fault(&mut self, span: Span, reason: String) {
        self.module.fault.get_or_insert((span, reason));
    }

    pub fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.module.exprs.push(Expr { kind, span, block: self.block });
        ExprId(self.module.exprs.len() as u32 - 1)
    }

    /// Whether there is room to go one expression deeper. If so, [`Self::ascend`] must follow.
    pub fn descend(&mut self) -> bool {
        let has_room = self.depth < DEEPEST_EXPRESSION;
        self.depth += usize::from(has_room);
        has_room
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn positional(&self, value: ExprId) -> Entry {
        Entry { key: Key::Position, span: self.module[value].span, end: self.module[value].span.end, value }
    }

    pub fn call(&mut self, callee: ExprId, arguments: Box<[Entry]>, span: Span) -> ExprId {
        let call = ExprId(self.module.exprs.len() as u32);
        let values: Vec<ExprId> = arguments.iter().map(|argument| argument.value).collect();
        self.add(ExprKind::Call(callee, arguments), span);
        match &self.module[callee].kind {
            ExprKind::Attribute(object, name) if CHANGING_METHODS.contains(&name.as_str()) => {
                self.change(*object, ChangeKind::Method(call), span);
            }
            // As in `tools.forEach((tool) => { tool.strict = true })`.
            &ExprKind::Attribute(object, ref name) if name == "forEach" || name == "map" => {
                self.change(object, ChangeKind::Passed(call, usize::MAX), span);
            }
            ExprKind::BaseConstructor => {
                if let Some(function) = self.function() {
                    self.module[function].base_call = Some(call);
                }
            }
            _ => {}
        }
        for (index, value) in values.into_iter().enumerate() {
            self.change(value, ChangeKind::Passed(call, index), span);
        }
        call
    }

    pub fn open(&mut self, kind: BlockKind, span: Span) -> BlockId {
        let function = if let BlockKind::Function(own) = kind { Some(own) } else { self.function() };
        self.module.blocks.push(Block { kind, span, parent: Some(self.block), function });
        self.block = BlockId(self.module.blocks.len() as u32 - 1);
        self.block
    }

    pub fn close(&mut self) {
        self.block = self.module[self.block].parent.unwrap_or(BlockId::MODULE);
    }

    pub fn function(&self) -> Option<FunctionId> {
        self.module[self.block].function
    }

    /// The nearest function's, class's or module's block.
    pub fn scope(&self) -> BlockId {
        let is_scope =
            |&block: &BlockId| matches!(self.module[block].kind, BlockKind::Function(_) | BlockKind::Class(_));
        self.module.blocks_around(self.block).find(is_scope).unwrap_or(BlockId::MODULE)
    }

    /// The class whose own body is being read.
    pub fn open_class_body(&self) -> Option<ClassId> {
        if let BlockKind::Class(class) = self.module[self.scope()].kind { Some(class) } else { None }
    }

    pub fn open_function(&mut self, name: &str, name_span: Span, kind: FunctionKind, span: Span) -> FunctionId {
        let id = FunctionId(self.module.functions.len() as u32);
        let class = self.open_class_body().filter(|_| kind != FunctionKind::Arrow);
        if let Some(class) = class.filter(|_| kind == FunctionKind::Constructor) {
            self.module[class].constructor = Some(id);
        }
        let body = self.open(BlockKind::Function(id), span);
        let (parameters, exits, return_type, base_call) = Default::default();
        let name = name.into();
        self.module.functions.push(Function {
            name,
            name_span,
            body,
            kind,
            class,
            parameters,
            exits,
            return_type,
            base_call,
        });
        id
    }

    /// Returns the expression that stands for its argument.
    pub fn parameter(&mut self, function: FunctionId, parameter: Parameter) -> ExprId {
        let (span, index) = (parameter.span, self.module[function].parameters.len());
        self.module[function].parameters.push(parameter);
        self.add(ExprKind::Parameter(function, index), span)
    }

    pub fn exit(&mut self, value: Option<ExprId>, span: Span) {
        if let Some(function) = self.function() {
            let block = self.block;
            self.module[function].exits.push(Exit { span, block, value });
        }
    }

    pub fn open_class(&mut self, name: &str, name_span: Span, arguments: Box<[Entry]>, span: Span) -> ClassId {
        let id = ClassId(self.module.classes.len() as u32);
        let instance = self.open(BlockKind::Plain, span);
        self.close();
        let body = self.open(BlockKind::Class(id), span);
        let (decorators, type_parameters, docstring, fields, constructor) = Default::default();
        let name = name.into();
        self.module.classes.push(Class {
            name,
            name_span,
            body,
            instance,
            arguments,
            decorators,
            type_parameters,
            docstring,
            fields,
            constructor,
        });
        id
    }

    pub fn declare(&mut self, block: BlockId, name: &str) -> VariableId {
        let Module { names, variables, .. } = &mut self.module;
        *names.entry((block, name.into())).or_insert_with(|| {
            variables.push(Variable {
                name: name.into(),
                block,
                changes: Vec::new(),
                assignments: Box::default(),
                annotation: None,
            });
            VariableId(variables.len() as u32 - 1)
        })
    }

    /// Declares a variable in `block` and gives it a value, from the end of `span` on.
    pub fn define(&mut self, block: BlockId, name: &str, value: ExprId, span: Span) -> VariableId {
        self.name_function(value, name);
        let variable = self.declare(block, name);
        let change = Change { span, block: self.block, path: Box::default(), kind: ChangeKind::Assign(value) };
        self.module[variable].changes.push(change);
        variable
    }

    /// A function with no name goes by that of its variable or key.
    pub fn name_function(&mut self, mut value: ExprId, name: &str) {
        // As in `const ask = cache(async () => …)`.
        if let ExprKind::Call(_, arguments) = &self.module[value].kind {
            value = arguments.first().map_or(value, |first| first.value);
        }
        if let ExprKind::Function(function) = self.module[value].kind
            && self.module[function].name.is_empty()
        {
            self.module[function].name = name.into();
        }
    }

    /// Records a change of a variable, or of a part of its value. Any other target is let be.
    pub fn change(&mut self, target: ExprId, kind: ChangeKind, span: Span) {
        let mut path = Vec::new();
        let Some(root) = self.root_of(target, &mut path) else { return };
        let change = Change { span, block: self.block, path: path.into(), kind };
        match root {
            Root::Name(name) => self.pending.push((name, change)),
            Root::Attribute(class, name) => {
                let variable = self.declare(self.module[class].instance, &name);
                self.module[variable].changes.push(change);
            }
        }
    }

    /// The class, if the expression is `self` or `this` in one.
    pub fn class_of_this(&self, expr: ExprId) -> Option<ClassId> {
        let is_this = matches!(&self.module[expr].kind, ExprKind::This)
            || matches!(&self.module[expr].kind, ExprKind::Name(name) if name == "self");
        is_this.then(|| self.module.class_around(self.module[expr].block))?
    }

    fn root_of(&mut self, expr: ExprId, path: &mut Vec<ExprId>) -> Option<Root> {
        match &self.module[expr].kind {
            ExprKind::Name(name) => Some(Root::Name(name.clone())),
            &ExprKind::Attribute(object, ref name) => {
                let name = name.clone();
                if let Some(class) = self.class_of_this(object) {
                    return Some(Root::Attribute(class, name));
                }
                let root = self.root_of(object, path)?;
                path.push(self.add(ExprKind::Text(name), self.module[expr].span));
                Some(root)
            }
            &ExprKind::Index(object, key) => {
                let root = self.root_of(object, path)?;
                path.push(key);
                Some(root)
            }
            // As in `schema.setdefault("required", []).append(name)`.
            &ExprKind::Call(callee, ref arguments) => match &self.module[callee].kind {
                &ExprKind::Attribute(object, ref name) if name == "get" || name == "setdefault" => {
                    let key = arguments.first()?.value;
                    let root = self.root_of(object, path)?;
                    path.push(key);
                    Some(root)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn finish(mut self) -> Module {
        for (name, change) in std::mem::take(&mut self.pending) {
            if let Some(variable) = self.module.variable_named(&name, change.block, change.span.start) {
                self.module[variable].changes.push(change);
            }
        }
        self.mark_changes_through_aliases();
        let Module { variables, held_values, exprs, .. } = &mut self.module;
        for (id, variable) in (0..).map(VariableId).zip(variables) {
            variable.changes.sort_by_key(|change| change.span.end);
            variable.assignments =
                (0..variable.changes.len()).filter(|&at| variable.changes[at].assigned().is_some()).collect();
            if variable.assignments.len() < variable.changes.len() {
                let values = variable.changes.iter().filter_map(Change::assigned).map(|value| &exprs[value.0 as usize]);
                let literals = values.filter(|value| matches!(value.kind, ExprKind::List(_) | ExprKind::Object(_)));
                held_values.extend(literals.map(|value| (value.span, id)));
            }
        }
        held_values.sort_unstable();
        self.module
    }

    /// After `fields = schema["properties"]`, a change of `fields` is one of `schema` too.
    fn mark_changes_through_aliases(&mut self) {
        // An alias is mostly declared after its source, so going backward follows a chain of them.
        for alias in (0..self.module.variables.len() as u32).rev().map(VariableId) {
            let changes = &self.module[alias].changes;
            let in_place = || changes.iter().filter(|change| change.assigned().is_none());
            let is_change = |change: &&Change| !matches!(change.kind, ChangeKind::Passed(..));
            if in_place().next().is_none() {
                continue;
            }
            let sources = changes.iter().filter_map(Change::assigned).filter_map(|value| self.lender_of(value));
            let sources: Vec<VariableId> = sources.filter(|&source| source != alias).take(8).collect();
            let inherited: Vec<_> = match in_place().find(is_change) {
                Some(change) => vec![(change.span, change.block, ChangeKind::Unknown)],
                None => in_place().take(8).map(|change| (change.span, change.block, change.kind)).collect(),
            };
            for source in sources {
                let changes =
                    inherited.iter().map(|&(span, block, kind)| Change { span, block, path: Box::default(), kind });
                self.module[source].changes.extend(changes);
            }
        }
    }

    /// The variable whose value, or a part of it, the expression gives without a copy.
    fn lender_of(&self, expr: ExprId) -> Option<VariableId> {
        let Expr { kind, span, block } = &self.module[expr];
        match kind {
            ExprKind::Name(name) => self.module.variable_named(name, *block, span.start),
            ExprKind::Attribute(object, name) => match self.class_of_this(*object) {
                Some(class) => self.module.variable_in(self.module[class].instance, name),
                None => self.lender_of(*object),
            },
            ExprKind::Index(object, _)
            | ExprKind::ElementOf(object)
            | ExprKind::Binary(Operator::Or | Operator::Coalesce, object, _) => self.lender_of(*object),
            ExprKind::Call(callee, arguments) => match &self.module[*callee].kind {
                ExprKind::Attribute(object, name) if LENDING_METHODS.contains(&name.as_str()) => {
                    // `Object.values(fields)` lends its argument.
                    self.lender_of(*object).or_else(|| self.lender_of(arguments.first()?.value))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
