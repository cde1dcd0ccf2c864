//! For a file that imports Zod's functions one by one.

use schema_lsp_core::syntax::{Edit, Span};

use crate::fixes::source::{Source, mentions};
use crate::fixes::spelling::Listing;
use crate::fixes::{in_order, reparsed};
use crate::generators::zod::is_zod;
use crate::program::{ExprKind, Module};

/// All that a fix may call.
const FUNCTIONS: [&str; 6] = ["array", "nullable", "object", "strictObject", "string", "union"];

/// The edits, with those that import what they call and drop what they leave unused.
pub fn with_imports(source: Source<'_, '_>, edits: Vec<Edit>) -> Option<Vec<Edit>> {
    let edits = in_order(edits)?;
    let specifiers = source.module.expressions().filter_map(|(id, expr)| match expr.kind {
        ExprKind::Attribute(module, ref name) if matches!(source.kind(module), ExprKind::Import(_)) => {
            (!matches!(name.as_str(), "z" | "default") && is_zod(source.value(id))).then_some(expr.span)
        }
        _ => None,
    });
    let specifiers: Vec<Span> = specifiers.collect();
    if specifiers.is_empty() {
        return Some(edits);
    }
    let after = reparsed(source.module, &edits)?;
    let missing: Vec<_> =
        FUNCTIONS.into_iter().filter(|name| unbound_uses(&after, name) > unbound_uses(source.module, name)).collect();
    let is_left_unused = |&specifier: &Span| {
        let local = source.text(specifier).rsplit([' ', ':']).next().unwrap_or_default();
        mentions(&source.module.text, local) > 1 && mentions(&after.text, local) == 1
    };
    if missing.is_empty() && !specifiers.iter().any(is_left_unused) {
        return Some(edits);
    }
    let (text, first) = (&source.module.text, specifiers[0].start as usize);
    let braces = Span::new(text[..first].rfind('{')?, first + text[first..].find('}')? + 1);
    let neighbours = source
        .module
        .expressions()
        .filter(|(_, it)| braces.contains(it.span) && matches!(it.kind, ExprKind::Attribute(..)));
    let mut listing = Listing::new(source, braces, neighbours.map(|(_, specifier)| specifier.span));
    specifiers.iter().copied().filter(is_left_unused).for_each(|specifier| listing.remove(specifier));
    missing.iter().for_each(|name| listing.insert_in_order(name));
    (!listing.is_empty()).then(|| [listing.edits(source), edits].concat())
}

fn unbound_uses(module: &Module, wanted: &str) -> usize {
    let uses = module.exprs.iter().filter(|expr| {
        matches!(&expr.kind, ExprKind::Name(name) if name == wanted && module.variable_named(name, expr.block, expr.span.start).is_none())
    });
    uses.count()
}
