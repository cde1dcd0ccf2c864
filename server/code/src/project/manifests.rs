//! The versions of a package that a project may have: by its lock file, by what is installed, or by its manifest.

use std::path::Path;

use super::{Project, Versions};
use crate::program::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Package {
    pub language: Language,
    pub name: &'static str,
}

const NODE_LOCKS: [&str; 5] = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];
const PYTHON_LOCKS: [&str; 5] = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock"];

impl Package {
    pub const fn python(name: &'static str) -> Self {
        Self { language: Language::Python, name }
    }

    pub const fn node(name: &'static str) -> Self {
        Self { language: Language::JavaScript, name }
    }
}

impl Project<'_> {
    /// `None` where nothing says that the project has it.
    pub(crate) fn versions_of(&self, package: Package, file: &Path) -> Option<Versions> {
        let folder = file.parent()?;
        self.known.versions.get((folder.to_owned(), package), || {
            let around = || self.folders_around(folder);
            let declared = around().find_map(|folder| self.declared(package, folder));
            // The lock file's entries of that name are other people's.
            if declared.as_ref().is_some_and(|range| range.starts_with("workspace:")) {
                return Some(Versions::NEWEST);
            }
            let catalog = declared.as_deref().and_then(|range| range.strip_prefix("catalog:"));
            let declared = catalog
                .and_then(|catalog| around().find_map(|folder| self.catalogued(package, catalog, folder)))
                .or(declared);
            let allowed = declared.as_deref().and_then(Versions::parse);
            // A workspace's lock file holds the versions of all its packages.
            let locked = around().find_map(|folder| {
                let all = self.known.locked.get((folder.to_owned(), package), || self.locked(package, folder));
                all.into_iter()
                    .filter(|it| allowed.is_none_or(|allowed| allowed.overlaps(*it)))
                    .reduce(Versions::spanning)
            });
            let installed = || around().find_map(|folder| self.installed(package, folder));
            locked
                .filter(|locked| locked.is_one())
                .or_else(installed)
                .or(locked)
                .or(allowed)
                .or(declared.map(|_| Versions::NEWEST))
        })
    }

    /// The name that the nearest pyproject.toml gives its own distribution.
    pub(crate) fn distribution_of(&self, file: &Path) -> Option<String> {
        let text = self
            .folders_around(file.parent()?)
            .find_map(|folder| self.text_if_present(&folder.join("pyproject.toml")))?;
        let name = text.lines().find_map(|line| line.strip_prefix("name")?.trim_start().strip_prefix('='))?;
        Some(name.trim().trim_matches(['"', '\'']).to_owned())
    }

    /// The range that a manifest in the folder writes.
    fn declared(&self, package: Package, folder: &Path) -> Option<String> {
        if package.language == Language::JavaScript {
            let manifest = self.json(&folder.join("package.json"))?;
            let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
            let range = lists.iter().find_map(|list| manifest.field(list)?.text_field(package.name))?;
            // As in "npm:zod@^3".
            return Some(range.rsplit('@').next()?.to_owned());
        }
        let listing = self.listing(folder);
        let mut lists: Vec<&String> =
            listing.keys().filter(|name| name.starts_with("requirements") && name.ends_with(".txt")).collect();
        lists.sort_unstable_by_key(|name| (name.len(), *name));
        let in_list =
            |name: &&String| self.text(&folder.join(name))?.lines().find_map(|line| requirement(line, package.name));
        let in_table = |name: &str| {
            let text =
                self.text_if_present(&folder.join(name)).filter(|text| normalized(text).contains(package.name))?;
            in_toml(&toml::Value::Table(text.parse().ok()?), false, package.name)
        };
        // A list of requirements is often frozen from the ranges of the manifest.
        lists.iter().find_map(in_list).or_else(|| in_table("pyproject.toml")).or_else(|| in_table("Pipfile"))
    }

    /// The range in a workspace's catalog. The default one has no name.
    fn catalogued(&self, package: Package, catalog: &str, folder: &Path) -> Option<String> {
        let manifest = self.json(&folder.join("package.json"));
        let nested = manifest.as_ref().and_then(|manifest| manifest.field("workspaces")).cloned();
        [self.json(&folder.join("pnpm-workspace.yaml")), manifest, nested].iter().flatten().find_map(|holder| {
            let table =
                if catalog.is_empty() { holder.field("catalog") } else { holder.field("catalogs")?.field(catalog) };
            Some(table?.text_field(package.name)?.to_owned())
        })
    }

    /// Lock files run to megabytes, so only the package's own entries are read.
    fn locked(&self, Package { language, name }: Package, folder: &Path) -> Vec<Versions> {
        let locks = if language == Language::Python { PYTHON_LOCKS } else { NODE_LOCKS };
        let Some((lock, text)) = locks.iter().find_map(|lock| Some((*lock, self.text_if_present(&folder.join(lock))?)))
        else {
            return Vec::new();
        };
        // What opens an entry, and what then stands before its version.
        let (opening, label) = match lock {
            "Pipfile.lock" => (format!("\"{name}\": {{"), "\"version\""),
            "pnpm-lock.yaml" | "bun.lock" => (format!("{name}@"), ""),
            "yarn.lock" => (format!("{name}@"), "  version"),
            _ if language == Language::Python => (format!("\nname = \"{name}\""), "version"),
            _ => (format!("node_modules/{name}\": {{"), "\"version\""),
        };
        let is_whole_name = |&at: &usize| {
            !opening.ends_with('@') || text[..at].ends_with([' ', '\n', '"', '\'']) || text[..at].ends_with(" /")
        };
        let version = |at: usize| {
            let (_, rest) = text[at + opening.len()..].split_once(label)?;
            Versions::exactly(rest.trim_start_matches([' ', ':', '=', '"']).lines().next()?)
        };
        memchr::memmem::find_iter(text.as_bytes(), &opening).filter(is_whole_name).filter_map(version).collect()
    }

    fn installed(&self, Package { language, name }: Package, folder: &Path) -> Option<Versions> {
        if language == Language::JavaScript {
            self.is_folder(&folder.join("node_modules"))?;
            return Versions::exactly(
                self.json(&folder.join("node_modules").join(name).join("package.json"))?.text_field("version")?,
            );
        }
        let environment =
            [".venv", "venv"].iter().map(|name| folder.join(name)).find(|path| self.is_folder(path) == Some(true))?;
        let pythons = self.listing(&environment.join("lib"));
        let mut homes =
            pythons.keys().map(|python| environment.join("lib").join(python)).chain([environment.join("Lib")]);
        let prefix = format!("{}-", name.replace('-', "_"));
        homes.find_map(|home| {
            let listing = self.listing(&home.join("site-packages"));
            listing.keys().find_map(|entry| Versions::exactly(entry.strip_suffix(".dist-info")?.strip_prefix(&prefix)?))
        })
    }
}

fn normalized(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// The range in `openai[realtime]>=1.40 ; python_version > "3.9"`.
fn requirement(line: &str, package: &str) -> Option<String> {
    let line = line.split([';', '#', '@', '\\']).next()?.trim();
    let (name, rest) =
        line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).unwrap_or(line.len()));
    (normalized(name) == package).then(|| rest.rsplit(']').next().unwrap_or_default().to_owned())
}

fn in_toml(value: &toml::Value, lists_dependencies: bool, package: &str) -> Option<String> {
    match value {
        toml::Value::Array(lines) if lists_dependencies => {
            lines.iter().find_map(|line| requirement(line.as_str()?, package))
        }
        toml::Value::Table(table) => table.iter().find_map(|(key, value)| {
            // Poetry and Pipenv have a key for each package.
            if lists_dependencies && normalized(key) == package && !value.is_array() {
                return Some(value.get("version").unwrap_or(value).as_str().unwrap_or_default().to_owned());
            }
            in_toml(value, lists_dependencies || key.contains("dependenc") || key == "packages", package)
        }),
        _ => None,
    }
}
