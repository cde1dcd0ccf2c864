//! Where a Python import leads. `sys.path` is not known, so the folders that usually are on it are tried.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Project;

#[derive(Clone)]
pub enum PythonModule {
    File(PathBuf),
    /// A folder with no `__init__.py`.
    Namespace(PathBuf),
}

impl Project<'_> {
    /// `None` for a module that is not the project's.
    pub(crate) fn python_import(&self, importer: &Path, name: &str) -> Option<PythonModule> {
        let folder = importer.parent()?;
        self.known.python_imports.get((folder.to_owned(), name.to_owned()), || {
            let dotted = name.trim_start_matches('.');
            if let Some(levels_up) = (name.len() - dotted.len()).checked_sub(1) {
                return self.python_module_in(folder.ancestors().nth(levels_up)?, dotted);
            }
            // A package's own folder is on the path only when a script in it is run.
            let around = self.folders_around(folder);
            let is_package = |folder: &&Path| self.has_file(&folder.join("__init__.py"));
            let (inner, outer) = (around.clone().filter(is_package), around.filter(|folder| !is_package(folder)));
            let roots = outer.flat_map(|root| [root.to_owned(), root.join("src")]).chain(inner.map(Path::to_owned));
            let mut namespace = None;
            for found in roots.chain(self.only_home_of(dotted)).filter_map(|root| self.python_module_in(&root, dotted))
            {
                match found {
                    PythonModule::File(_) => return Some(found),
                    PythonModule::Namespace(_) => namespace = namespace.or(Some(found)),
                }
            }
            namespace
        })
    }

    pub(crate) fn python_module_in(&self, folder: &Path, dotted: &str) -> Option<PythonModule> {
        let mut path = folder.to_owned();
        for segment in dotted.split('.').filter(|segment| !segment.is_empty()) {
            self.is_folder(&path).filter(|&is_folder| is_folder)?;
            path.push(segment);
        }
        let is_folder = self.is_folder(&path) == Some(true);
        let files =
            [is_folder.then(|| path.join("__init__.py")), (!dotted.is_empty()).then(|| path.with_extension("py"))];
        let file = files.into_iter().flatten().find(|file| self.has_file(file));
        file.map(PythonModule::File).or_else(|| is_folder.then_some(PythonModule::Namespace(path)))
    }

    /// In a repository of several distributions, the one folder that has this top-level package.
    fn only_home_of(&self, dotted: &str) -> Option<PathBuf> {
        let homes = self.known.python_packages.get_or_init(|| {
            let mut homes = FxHashMap::<String, Vec<PathBuf>>::default();
            for package in
                self.sources.iter().filter(|file| file.ends_with("__init__.py")).filter_map(|file| file.parent())
            {
                let (Some(home), Some(name)) = (package.parent(), package.file_name()) else { continue };
                let is_distribution =
                    |folder: &Path| ["pyproject.toml", "setup.py"].iter().any(|it| self.has_file(&folder.join(it)));
                if is_distribution(home) || home.ends_with("src") && home.parent().is_some_and(is_distribution) {
                    homes.entry(name.to_string_lossy().into_owned()).or_default().push(home.to_owned());
                }
            }
            homes
        });
        match &homes.get(dotted.split('.').next()?)?[..] {
            [only] => Some(only.clone()),
            _ => None,
        }
    }
}
