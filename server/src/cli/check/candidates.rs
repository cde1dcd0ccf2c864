//! The files that a run checks.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::code::Wanted;
use crate::cli::args::Check;
use crate::cli::input::{is_stdin, unreadable};
use crate::project::{Workspace, code, discover};
use schema_lsp_code::Language;
use schema_lsp_core::syntax::printable;

pub struct Candidate {
    pub path: PathBuf,
    pub is_named: bool,
    /// A walk has seen that it is no symbolic link.
    pub is_plain_file: bool,
}

impl Candidate {
    fn walked(entry: ignore::DirEntry) -> Self {
        Self { is_named: false, is_plain_file: !entry.path_is_symlink(), path: entry.into_path() }
    }
}

/// Each file once, in a stable order. Lists the paths that cannot be read, and fails
/// on a bad config before anything is fixed under it.
pub fn find(
    options: &Check,
    workspace: &Workspace,
    unread: &mut Vec<String>,
) -> Result<(Vec<Candidate>, Wanted), String> {
    let mut wanted = Wanted::default();
    let here = [PathBuf::from(".")];
    let paths = if options.paths.is_empty() && !options.models.has_targets() { &here[..] } else { &options.paths };
    let (mut candidates, mut may_repeat) = (Vec::new(), paths.len() > 1);
    for path in paths {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() && !is_stdin(path) => {
                let discover::Walked { files, code, configs, failures } = discover::files_in(path, workspace);
                wanted.add_folder(path, code, workspace);
                // A config with an error may have been meant to list any of the files as a source.
                for folder in
                    configs.iter().filter(|_| options.fix || options.diff).filter_map(|config| config.parent())
                {
                    workspace.config_for(&workspace.absolute(folder)).map_err(|error| error.to_string())?;
                }
                candidates.extend(files.into_iter().map(Candidate::walked));
                unread.extend(failures);
            }
            Err(_) if let Some((file, _)) = code::model_in(path) => unread.push(format!(
                "{} names a model, which is checked where it is sent: name {}, or `preview` the model",
                printable(&path.to_string_lossy()),
                printable(&file.to_string_lossy())
            )),
            Err(error) if !is_stdin(path) => unread.push(unreadable(path, &error)),
            _ if let Some(file) = code_at(path, options) => wanted.add_file(workspace.absolute(file), workspace),
            _ => candidates.push(Candidate { path: path.clone(), is_named: true, is_plain_file: false }),
        }
        let sources = sources_for(path, workspace)?;
        may_repeat |= !sources.is_empty();
        candidates.extend(sources);
    }

    let mut folders: Vec<_> =
        candidates.iter().filter_map(|candidate| Some(candidate.path.parent()?.as_os_str())).collect();
    folders.extend(wanted.folders().map(Path::as_os_str));
    folders.dedup();
    for folder in folders {
        workspace.config_for(&workspace.absolute(folder.as_ref())).map_err(|error| error.to_string())?;
    }
    Ok((if may_repeat { without_repeats(candidates, workspace) } else { candidates }, wanted))
}

/// The program that a named path is, or that standard input stands for.
pub fn code_at<'p>(path: &'p Path, options: &'p Check) -> Option<&'p Path> {
    if is_stdin(path) { options.stdin_filename.as_deref() } else { Some(path) }
        .filter(|file| Language::of(file).is_some())
}

/// A source is checked wherever it or its provider file is, even where the walk would not go.
fn sources_for(path: &Path, workspace: &Workspace) -> Result<Vec<Candidate>, String> {
    let absolute = workspace.absolute(path);
    let folder = if absolute.is_dir() { &absolute } else { absolute.parent().unwrap_or(&absolute) };
    let config = workspace.config_for(folder).map_err(|error| error.to_string())?;
    let pairs = config.iter().flat_map(|config| &config.generate);
    let sources = pairs.filter(|(source, output)| {
        code::model_in(source).map_or(&***source, |(file, _)| file).starts_with(&absolute)
            || output.starts_with(&absolute)
    });
    Ok(sources
        .map(|(source, _)| Candidate { path: workspace.display(source).into(), is_named: false, is_plain_file: false })
        .collect())
}

fn without_repeats(candidates: Vec<Candidate>, workspace: &Workspace) -> Vec<Candidate> {
    let mut unique = IndexMap::new();
    for candidate in candidates {
        let is_named = candidate.is_named;
        unique.entry(workspace.absolute(&candidate.path)).or_insert(candidate).is_named |= is_named;
    }
    unique.into_values().collect()
}
