//! Keeps a rich source schema, and generates the provider file from it.

use std::path::Path;

use super::files::{self, Text};
use super::writes::Change;
use super::{Workspace, advice, provider_file, setup};
use schema_lsp_core::lower::convert_document;
use schema_lsp_core::lower::preview::ShapeWords;
use schema_lsp_core::provider::Contents;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::rules::project::{CHANGED_SHAPE, RESIDUAL_CHECK, STALE_GENERATED, UNCONVERTIBLE};
use schema_lsp_core::rules::{self, Action, Effect, Finding, Fix, Kind, Severity};
use schema_lsp_core::syntax::{Document, Notation, Quoted, Span, printable, shorten};

/// What conversion mends is no fault in a source. It also makes every schema strict.
pub(super) fn keep_faults_of_source(findings: &mut Vec<Finding>) {
    findings.retain_mut(|finding| {
        let is_mended = finding.fix.take().is_some() || *finding.rule == rules::envelope::STRICT_OMITTED;
        // Conversion mends these by making the value null, which nobody asked for.
        let empties = matches!(
            finding.kind,
            Kind::UndeclaredRequired { is_forbidden: true, .. } | Kind::EnumMismatch { leaves_none: true, .. }
        );
        if is_mended && empties {
            (finding.severity, finding.objection) = (Severity::Warning, None);
        }
        !is_mended || empties || rules::reports_slip(finding.rule)
    });
}

/// Adds what there is to say about a source's conversion, and returns its provider file if that
/// is out of date.
pub(super) fn review_source(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
    output: &Path,
    workspace: &Workspace,
    findings: &mut Vec<Finding>,
) -> Option<Change> {
    let (root, name) = (document.main.root.span, workspace.display(output));
    if document.main.notation == Notation::JsonLines {
        findings.push(Finding::new(&UNCONVERTIBLE, root, setup::LINES_ARE_NO_SOURCE.to_owned()));
        return None;
    }
    // What is in another file is shown at the root, with its place.
    let finding = |rule, at: Span, message: String| match document.file_of(at) {
        source if source.base == 0 => Finding::new(rule, at.or(root), message),
        source => Finding::new(
            rule,
            root,
            printable(&format!("{}#{}: {message}", source.name, document.pointer(at))).into_owned(),
        ),
    };
    let (provider, conversions) = match convert_document(document, contents, profile) {
        Ok(converted) => converted,
        Err(obstacles) => {
            if !findings.iter().any(|finding| finding.severity == Severity::Error) {
                findings.extend(
                    obstacles.into_iter().map(|obstacle| finding(&UNCONVERTIBLE, obstacle.at, obstacle.message())),
                );
            }
            return None;
        }
    };
    if workspace.belongs_to_source(output) == Ok(true) {
        let message = format!("generating {} would overwrite a source, or a file that one refers to", Quoted(&name));
        findings.push(Finding::new(&UNCONVERTIBLE, root, message));
        return None;
    }
    for conversion in &conversions {
        let residuals = conversion.residuals.iter().map(|residual| {
            (&RESIDUAL_CHECK, residual.origin, format!("only the codec checks this: {}", shorten(&residual.check, 200)))
        });
        let reshapes = conversion
            .reshapes
            .iter()
            .map(|reshape| (&CHANGED_SHAPE, reshape.origin, ShapeWords::of(&reshape.shape).summary.to_owned()));
        findings.extend(residuals.chain(reshapes).map(|(rule, at, message)| finding(rule, at, message)));
    }
    // A formatter or a checkout may change the layout and the line ends.
    let is_current = |text: Text| {
        Document::parse(&name, text.content, Notation::Json)
            .is_ok_and(|old| old.main.root.to_string() == provider.to_string())
    };
    // What is sent is the file as saved. An editor may be slow to load it again.
    if Text::read_regular(output).is_ok_and(is_current) {
        return None;
    }
    let change = match renewal(output, contents, provider.pretty() + "\n", workspace) {
        Ok(change) => change,
        Err(reason) => {
            findings.push(Finding::new(&UNCONVERTIBLE, root, printable(&reason).into_owned()));
            return None;
        }
    };
    let message = format!("the provider file {} is {}: {}", Quoted(&name), state_of(&change), advice::RUN_FIX);
    findings.push_mut(Finding::new(&STALE_GENERATED, root, message)).fix(Fix::by(
        Effect::Exact,
        "Generate the provider file",
        Action::WholeSchema,
    ));
    Some(change)
}

/// Of a provider file that needs this change. It reads after "is".
pub(super) fn state_of(change: &Change) -> &'static str {
    if change.before().is_some() { "out of date" } else { "missing" }
}

fn renewal(output: &Path, source: &Contents<'_>, content: String, workspace: &Workspace) -> Result<Change, String> {
    let name = workspace.display(output);
    let before =
        Text::read_if_present(output).map_err(|error| format!("cannot read {name}: {}", files::cause(&error)))?;
    if before.as_ref().is_some_and(|before| !provider_file::may_be_replaced(output, before, source)) {
        return Err(format!(
            "{} is not a provider file, so it is not overwritten: delete it, or name another file in `[generate]`",
            Quoted(&name)
        ));
    }
    workspace.propose(output, before, content)
}
