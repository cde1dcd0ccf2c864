//! Keeps a rich source schema, and generates the provider file from it.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::files::{self, Text};
use crate::normalize::convert_document;
use crate::normalize::preview::ShapeWords;
use crate::profile::Profile;
use crate::rules::project::{CHANGED_SHAPE, RESIDUAL_CHECK, STALE_GENERATED, UNCONVERTIBLE};
use crate::rules::{self, Action, Effect, Finding, Fix, Severity};
use crate::schema::envelope::Contents;
use crate::syntax::{Document, Format, Quoted, Span, printable, shorten};

/// A file to create or replace.
#[derive(Clone)]
pub struct Output {
    pub path: PathBuf,
    pub content: String,
}

/// What conversion mends is no fault in a source. It also makes every schema strict.
pub(super) fn keep_faults_of_source(findings: &mut Vec<Finding>) {
    findings.retain(|finding| {
        finding.fix.is_none() && *finding.rule != rules::envelope::STRICT_OMITTED || rules::reports_slip(finding.rule)
    });
    findings.iter_mut().for_each(|finding| finding.fix = None);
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
) -> Option<Output> {
    let (root, name) = (document.main.root.span, workspace.display(output));
    // What is in another file is shown at the root, with its place.
    let finding = |rule, at: Span, message: String| match document.source_of(at) {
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
                    obstacles.into_iter().map(|obstacle| finding(&UNCONVERTIBLE, obstacle.at, obstacle.message)),
                );
            }
            return None;
        }
    };
    if document.linked.iter().any(|source| source.name == name) {
        findings.push(Finding::new(
            &UNCONVERTIBLE,
            root,
            format!("this source refers to {}, so generating that file would overwrite a source", Quoted(&name)),
        ));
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
    let state = match workspace.read(output).map(|text| Document::parse(&name, text.content, Format::Json)) {
        Ok(Ok(existing)) if existing.main.root.to_string() == provider.to_string() => return None,
        Ok(_) => "out of date",
        Err(_) => "missing",
    };
    findings
        .push_mut(Finding::new(
            &STALE_GENERATED,
            root,
            format!("the provider file {} is {state}: run `schema-lsp --check --fix`", Quoted(&name)),
        ))
        .fix(Fix::by(Effect::Exact, "Generate the provider file", Action::WholeSchema));
    Some(Output { path: output.to_owned(), content: provider.pretty() + "\n" })
}

impl Output {
    pub fn write(&self) -> Result<(), String> {
        Text::new(self.content.clone())
            .write(&self.path)
            .map_err(|error| format!("cannot write {}: {}", self.path.display(), files::cause(&error)))
    }
}
