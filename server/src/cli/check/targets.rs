//! The files that a run checks.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::cli::args::Check;
use crate::cli::source::{is_stdin, unreadable};
use crate::project::{Workspace, discover};

pub struct Target {
    pub path: PathBuf,
    pub is_named: bool,
    /// A walk has seen that it is no symbolic link.
    pub is_plain_file: bool,
}

impl Target {
    fn walked(entry: ignore::DirEntry) -> Self {
        Self { is_named: false, is_plain_file: !entry.path_is_symlink(), path: entry.into_path() }
    }
}

/// Each file once, in a stable order. Lists the paths that cannot be read, and fails
/// on a bad config before anything is fixed under it.
pub fn find(options: &Check, workspace: &Workspace, unread: &mut Vec<String>) -> Result<Vec<Target>, String> {
    let here = [PathBuf::from(".")];
    let paths = if options.paths.is_empty() && !options.models.has_targets() { &here[..] } else { &options.paths };
    let (mut targets, mut may_repeat) = (Vec::new(), paths.len() > 1);
    for path in paths {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() && !is_stdin(path) => {
                let (files, errors) = discover::files_in(path, workspace);
                targets.extend(files.into_iter().map(Target::walked));
                unread.extend(errors);
            }
            Err(error) if !is_stdin(path) => unread.push(unreadable(path, &error)),
            _ => targets.push(Target { path: path.clone(), is_named: true, is_plain_file: false }),
        }
        let sources = sources_for(path, workspace)?;
        may_repeat |= !sources.is_empty();
        targets.extend(sources);
    }

    let mut folders: Vec<_> = targets.iter().filter_map(|target| Some(target.path.parent()?.as_os_str())).collect();
    folders.dedup();
    for folder in folders {
        workspace.config_for(&workspace.absolute(folder.as_ref())).map_err(|error| error.to_string())?;
    }
    Ok(if may_repeat { without_repeats(targets, workspace) } else { targets })
}

/// A source is checked wherever it or its provider file is, even where the walk would not go.
fn sources_for(path: &Path, workspace: &Workspace) -> Result<Vec<Target>, String> {
    let absolute = workspace.absolute(path);
    let folder = if absolute.is_dir() { &absolute } else { absolute.parent().unwrap_or(&absolute) };
    let config = workspace.config_for(folder).map_err(|error| error.to_string())?;
    let pairs = config.iter().flat_map(|config| &config.generate);
    let sources = pairs.filter(|(source, output)| source.starts_with(&absolute) || output.starts_with(&absolute));
    Ok(sources
        .map(|(source, _)| Target { path: workspace.display(source).into(), is_named: false, is_plain_file: false })
        .collect())
}

fn without_repeats(targets: Vec<Target>, workspace: &Workspace) -> Vec<Target> {
    let mut unique = IndexMap::new();
    for target in targets {
        let is_named = target.is_named;
        unique.entry(workspace.absolute(&target.path)).or_insert(target).is_named |= is_named;
    }
    unique.into_values().collect()
}
