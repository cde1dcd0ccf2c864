//! Finds the sites in one file, and reads each.

use std::sync::{Arc, LazyLock};

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;
use schema_lsp_core::suppress::DIRECTIVE;

use crate::eval::{Call, Evaluator, Frame, Item, Value};
use crate::program::{ExprId, ExprKind, Language, Module};
use crate::reader::{Gap, Reader};
use crate::sdks;

/// What tells the files and the calls that are worth a closer look.
struct Signs {
    words: Regex,
    names: FxHashSet<&'static str>,
}

fn signs(language: Language) -> &'static Signs {
    fn of(language: Language) -> Signs {
        let words = any_of(sdks::words(language).chain([DIRECTIVE]));
        Signs { words, names: sdks::of(language).iter().flat_map(|sdk| sdk.names).copied().collect() }
    }
    static PYTHON: LazyLock<Signs> = LazyLock::new(|| of(Language::Python));
    static JAVASCRIPT: LazyLock<Signs> = LazyLock::new(|| of(Language::JavaScript));
    if language == Language::Python { &PYTHON } else { &JAVASCRIPT }
}

/// Finds any of the words, and the longest where several start at one place.
pub fn any_of<'w>(words: impl Iterator<Item = &'w str>) -> Regex {
    let mut escaped: Vec<String> = words.map(regex::escape).collect();
    escaped.sort_unstable_by_key(|word| std::cmp::Reverse(word.len()));
    RegexBuilder::new(&escaped.join("|")).size_limit(usize::MAX).build().expect("plain words make a valid pattern")
}

pub fn may_have_sites(text: &Arc<String>, language: Language) -> bool {
    signs(language).words.is_match(text.as_bytes())
}

/// The calls, decorators and literals that could be sites, by their spelling alone.
pub fn candidates(module: &Module) -> Vec<ExprId> {
    let names = &signs(module.language).names;
    let is_entry = |callee: ExprId| {
        // `tool(options)(function)`
        let maker = if let ExprKind::Call(maker, _) = module[callee].kind { maker } else { callee };
        // `z.object(…)` is by far the commonest call of such a name.
        let is_zod = matches!(&module[maker].kind, ExprKind::Attribute(owner, _) if matches!(&module[*owner].kind, ExprKind::Name(name) if name == "z"));
        !is_zod && module.spelt_name(maker).is_some_and(|name| names.contains(name))
    };
    let is_candidate = |kind: &ExprKind| match kind {
        ExprKind::Object(entries) => sdks::is_tool_or_format(module, entries),
        ExprKind::Decorated(decorator, _) => is_entry(*decorator),
        ExprKind::Call(callee, arguments) => {
            let has_model = arguments
                .iter()
                .any(|it| matches!(&it.key, crate::program::Key::Name(name) if name == "response_model"));
            is_entry(*callee) || has_model || sdks::is_tool_or_format(module, arguments)
        }
        _ => false,
    };
    module.expressions().filter(|(_, expr)| is_candidate(&expr.kind)).map(|(id, _)| id).collect()
}

pub fn read<'a>(reader: &Reader<'_, 'a>, frame: &'a Frame<'a>, expr: ExprId) {
    let (module, place) = (frame.module, reader.site);
    let (callee, arguments) = match &module[expr].kind {
        ExprKind::Call(callee, arguments) => (*callee, reader.collect(frame, arguments, place)),
        &ExprKind::Decorated(decorator, function) => {
            (decorator, reader.collection(&[Item::element(reader.value(frame, function), place)], place))
        }
        _ => return sdks::read_literal(reader, reader.value(frame, expr)),
    };
    if matches!(&module[expr].kind, ExprKind::Call(_, entries) if sdks::is_tool_or_format(module, entries)) {
        sdks::read_literal(reader, literal_made_by(reader, frame, expr));
    }
    let callee = reader.value_within(crate::limits::MOST_STEPS_IN_CALL, frame, callee);
    let has_certain = callee.options().any(|option| !option.is_conjecture() && option.package().is_some());
    for callee in
        callee.options().filter(|option| matches!(option, Value::Term(_)) && !(has_certain && option.is_conjecture()))
    {
        let Some(name) = callee.name().or_else(|| callee.as_call()?.callee.name()) else { continue };
        let before = reader.sendings.borrow().len();
        for sdk in sdks::of(module.language).iter().filter(|sdk| sdk.names.contains(&name)) {
            (sdk.read)(reader, name, Call { callee, arguments, place });
            for sending in &mut reader.sendings.borrow_mut()[before..] {
                sending.sdk.get_or_insert(sdk.title);
            }
        }
        if reader.sendings.borrow().len() > before {
            reader.wants(callee, Gap::Setting);
        }
    }
}

/// What `dict(type="function", …)` gives. A call of the program's own function is not run for that.
fn literal_made_by<'a>(evaluator: &Evaluator<'a>, frame: &'a Frame<'a>, call: ExprId) -> Value<'a> {
    let ExprKind::Call(callee, _) = frame.module[call].kind else { return Value::Absent };
    if evaluator.value(frame, callee).package().is_some() { evaluator.value(frame, call) } else { Value::Absent }
}
