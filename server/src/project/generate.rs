//! Keeps a rich source schema, and generates the provider file from it.

use std::path::{Path, PathBuf};

use super::config::{self, Config};
use super::files::{self, Text};
use super::{Analysis, Workspace};
use crate::normalize::convert_document;
use crate::normalize::preview::ShapeWords;
use crate::profile::Profile;
use crate::rules::project::{CHANGED_SHAPE, RESIDUAL_CHECK, STALE_GENERATED, UNCONVERTIBLE};
use crate::rules::{self, Action, Effect, Finding, Fix, Severity};
use crate::schema::envelope::Contents;
use crate::syntax::{Document, Format, Quoted, Span, printable, shorten};

pub const SETUP_TITLE: &str = "Keep this file as the source and generate the provider schema";

/// A file to create or replace.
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

/// The provider file and the config that make a checked file a source.
pub fn set_up(analysis: &Analysis, workspace: &Workspace) -> Result<[Output; 2], String> {
    let (Some(path), Some(document)) = (&analysis.input.path, &analysis.document) else {
        return Err("only a saved file that parses can be a source".to_owned());
    };
    let (provider, _) = convert_document(document, &analysis.contents(), analysis.profile)
        .map_err(|obstacles| obstacles.into_iter().next().map(|obstacle| obstacle.message).unwrap_or_default())?;
    let root = workspace.project_root(path.parent().unwrap_or(path));
    let config_path = root.join(config::FILE_NAME);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = std::iter::once(format!("{stem}.openai.json"))
        .chain((2..).map(|number| format!("{stem}.openai-{number}.json")));
    let output = names
        .map(|name| path.with_file_name(name))
        .find(|output| output.symlink_metadata().is_err())
        .expect("the names never run out");

    let old = workspace.read(&config_path).map(|text| text.content).unwrap_or_default();
    let mut config: toml_edit::DocumentMut =
        old.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    let relative = |path: &Path| path.strip_prefix(&root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    config.entry("generate").or_insert_with(toml_edit::table)[&relative(path)] = toml_edit::value(relative(&output));
    let content = if old.contains("\r\n") {
        config.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        config.to_string()
    };
    Config::parse(&config_path, &content).map_err(|error| error.message)?;
    Ok([Output { path: output, content: provider.pretty() + "\n" }, Output { path: config_path, content }])
}

impl Output {
    pub fn write(&self) -> Result<(), String> {
        Text::new(self.content.clone())
            .write(&self.path)
            .map_err(|error| format!("cannot write {}: {}", self.path.display(), files::cause(&error)))
    }
}
