//! `extra="forbid"`.

use schema_lsp_core::syntax::Span;

use super::draft::Draft;
use super::field::{Owner, call_of};
use super::{kind_of, statement_of, with_argument};
use crate::eval::ClassValue;
use crate::fixes::source::{Source, insertion, named, replacement};
use crate::fixes::spelling::Manner;
use crate::fixes::{CodeFix, REFUSES_OTHER_KEYS};
use crate::generators::pydantic::ClassKind;
use crate::program::{BlockKind, Class, ClassId, ExprId, ExprKind, Module};

/// What a class's own `extra` is set to, in any of the three ways.
fn extra_of(module: &Module, class: &Class) -> Option<ExprId> {
    let value_of = |class: &Class, name: &str| class.fields.iter().rfind(|field| field.name == name)?.value;
    let in_config = value_of(class, "model_config").and_then(|config| match &module[config].kind {
        ExprKind::Call(_, settings) | ExprKind::Object(settings) => named(settings, "extra"),
        _ => None,
    });
    let inner = module.classes.iter().find(|it| {
        it.name == "Config"
            && module.blocks_around(it.body).skip(1).find(|&block| matches!(module[block].kind, BlockKind::Class(_)))
                == Some(class.body)
    });
    named(&class.arguments, "extra").or(in_config).map(|entry| entry.value).or_else(|| value_of(inner?, "extra"))
}

pub fn forbids_extra_keys<'a>(source: Source<'_, 'a>, class: &'a ClassValue<'a>) -> bool {
    let mut settings = source
        .evaluator
        .classes_of(class)
        .filter_map(|class| Some(source.evaluator.value(class.frame, extra_of(class.frame.module, class.written())?)));
    settings.next().is_some_and(|extra| extra.text().or(extra.imported_name()) == Some("forbid"))
}

pub fn closing_config(draft: &mut Draft<'_, '_>, manner: &Manner<'_, '_>) -> Option<String> {
    Some(format!("model_config = {}(extra={})", draft.name("pydantic", "ConfigDict")?, manner.string("forbid")))
}

/// `at` is the class's name.
pub fn forbid_extra_keys(source: Source<'_, '_>, at: Span) -> Option<CodeFix> {
    let (id, class) = (0..).map(ClassId).zip(&source.module.classes).find(|(_, class)| class.name_span == at)?;
    kind_of(source, Owner::Class(id)).filter(|&kind| kind == ClassKind::Model)?;
    let manner = Manner::of(source, source.module[class.body].span);
    let mut draft = Draft::new(source, class.body, source.line_start(statement_of(source, Owner::Class(id), &[])));
    let config = class.fields.iter().find(|field| field.name == "model_config");
    match (extra_of(source.module, class), config) {
        (Some(extra), _) => {
            source.value(extra).text()?;
            draft.edits.push(replacement(source.span(extra), manner.string("forbid")));
        }
        (None, Some(config)) => {
            let (call, setting) = (config.value?, format!("extra={}", manner.string("forbid")));
            draft.edits.extend(with_argument(source, call, call_of(source, call, &["ConfigDict"])?, &setting));
        }
        // Pydantic takes only one of the two.
        (None, None) if source.module.variable_in(class.body, "Config").is_some() => return None,
        (None, None) => {
            let first =
                class.fields.first().map(|field| field.span.start).filter(|&start| source.starts_line(start))?;
            let (config, newline) = (closing_config(&mut draft, &manner)?, source.newline());
            draft.edits.push(insertion(
                source.above_comments(first),
                [source.indent_at(first), &config, newline, newline].concat(),
            ));
        }
    }
    Some(CodeFix::costing("Set `extra=\"forbid\"`", None, REFUSES_OTHER_KEYS, draft.finish()?))
}
