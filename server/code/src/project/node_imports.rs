//! Where a JavaScript import leads, in a checkout that may have nothing installed and nothing built. A bundler's
//! resolver gives up there: a tsconfig extends a package that is absent, and `exports` names files under `dist`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use schema_lsp_core::syntax::Node;

use super::{Project, joined};
use crate::program::Language;

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
/// Ends a chain of `extends` that leads in a circle.
const MOST_EXTENDED: usize = 8;
/// How far below its folder `packages/**` looks.
const DEEPEST_WORKSPACE: usize = 3;

impl Project<'_> {
    /// `None` for a module that is not the project's.
    pub(crate) fn node_import(&self, importer: &Path, specifier: &str) -> Option<PathBuf> {
        let folder = importer.parent()?;
        self.known.node_imports.get((folder.to_owned(), specifier.to_owned()), || {
            if specifier.starts_with('.') {
                return self.source_at(&joined(folder, specifier));
            }
            self.folders_around(folder).find_map(|around| {
                let listing = self.listing(around);
                let configs = ["tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json"].into_iter();
                configs
                    .filter(|name| listing.contains_key(*name))
                    .find_map(|name| self.by_config(&around.join(name), specifier, MOST_EXTENDED))
                    .or_else(|| self.by_manifest(around, specifier))
                    .or_else(|| self.in_workspace(around, specifier))
                    .or_else(|| self.by_convention(around, specifier))
            })
        })
    }

    /// `./a`, `./a.js` for `a.ts`, and `./a/index`.
    fn source_at(&self, path: &Path) -> Option<PathBuf> {
        let name = path.file_name()?.to_str()?;
        let stem = name
            .rsplit_once('.')
            .filter(|(_, extension)| EXTENSIONS.contains(extension))
            .map_or(name, |(stem, _)| stem);
        let with_extension = |folder: &Path, stem: &str| {
            let listing = self.listing(folder);
            let mut names = EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}"));
            names.find(|name| listing.get(name) == Some(&false)).map(|name| folder.join(name))
        };
        if Language::of(path).is_some() && self.has_file(path) {
            return Some(path.to_owned());
        }
        with_extension(path.parent()?, stem).or_else(|| self.is_folder(path)?.then(|| with_extension(path, "index"))?)
    }

    fn by_config(&self, path: &Path, specifier: &str, hops: usize) -> Option<PathBuf> {
        let (config, folder) = (self.json(path)?, path.parent()?);
        let options = config.field("compilerOptions");
        let base = options.and_then(|options| options.text_field("baseUrl")).map(|base| joined(folder, base));
        let mapped = options.and_then(|options| options.field("paths")).map(|paths| targets(paths, specifier));
        let start = base.as_deref().unwrap_or(folder);
        let mut own = mapped.into_iter().flatten().chain(base.as_ref().map(|_| specifier.to_owned()));
        own.find_map(|target| self.source_at(&joined(start, &target))).or_else(|| {
            texts_in(config.field("extends")?).into_iter().filter(|name| name.starts_with('.')).find_map(|name| {
                let name = if name.ends_with(".json") { name.to_owned() } else { format!("{name}.json") };
                self.by_config(&joined(folder, &name), specifier, hops.checked_sub(1)?)
            })
        })
    }

    /// `#name`, by the package's `imports`.
    fn by_manifest(&self, folder: &Path, specifier: &str) -> Option<PathBuf> {
        let manifest = specifier.starts_with('#').then(|| self.json(&folder.join("package.json")))??;
        targets(manifest.field("imports")?, specifier).iter().find_map(|target| self.unbuilt(folder, target))
    }

    /// Nuxt and SvelteKit keep these aliases in a config that they generate.
    fn by_convention(&self, folder: &Path, specifier: &str) -> Option<PathBuf> {
        let (alias, inner) = specifier.split_once('/').filter(|_| self.has_file(&folder.join("package.json")))?;
        let homes: &[&str] = match alias {
            "~" | "~~" | "@" => &[".", "src", "app"],
            "$lib" => &["src/lib"],
            _ => return None,
        };
        homes.iter().find_map(|home| self.source_at(&joined(folder, &format!("{home}/{inner}"))))
    }

    fn in_workspace(&self, root: &Path, specifier: &str) -> Option<PathBuf> {
        let name_length = specifier
            .match_indices('/')
            .nth(usize::from(specifier.starts_with('@')))
            .map_or(specifier.len(), |(at, _)| at);
        let (name, inner) = specifier.split_at(name_length);
        let packages = self.known.workspace_packages.get(root.to_owned(), || Arc::new(self.packages_under(root)));
        let folder = packages.get(name)?;
        let manifest = self.json(&folder.join("package.json"))?;
        let mut declared =
            manifest.field("exports").map(|exports| targets(exports, &format!(".{inner}"))).unwrap_or_default();
        let entry = ["source", "module", "main", "exports"]
            .iter()
            .find_map(|key| texts_in(manifest.field(key)?).first().copied());
        declared.extend(entry.filter(|_| inner.is_empty()).map(str::to_owned));
        declared.extend([format!("src{inner}"), format!(".{inner}")]);
        declared.iter().find_map(|target| self.unbuilt(folder, target))
    }

    /// The source that `dist/a.js` is built from, or else the file itself.
    fn unbuilt(&self, package: &Path, target: &str) -> Option<PathBuf> {
        let segments: Vec<&str> = target.split('/').filter(|&segment| segment != ".").collect();
        let outputs =
            segments.iter().take_while(|it| matches!(**it, "dist" | "build" | "lib" | "out" | "esm" | "cjs")).count();
        let inner = segments[outputs..].join("/");
        let sources = [format!("src/{inner}"), inner, target.to_owned()];
        sources[if outputs > 0 { 0 } else { 2 }..].iter().find_map(|source| self.source_at(&joined(package, source)))
    }

    /// The packages of the workspace whose top is `root`, by name.
    fn packages_under(&self, root: &Path) -> FxHashMap<String, PathBuf> {
        let pnpm = self.json(&root.join("pnpm-workspace.yaml"));
        let manifest = self.json(&root.join("package.json"));
        let lists = [(&pnpm, "packages"), (&manifest, "workspaces")]
            .into_iter()
            .filter_map(|(file, key)| file.as_ref()?.field(key));
        let mut folders = Vec::new();
        for pattern in lists.flat_map(|list| texts_in(list.field("packages").unwrap_or(list))) {
            let segments: Vec<&str> = pattern.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect();
            self.expand(root.to_owned(), &segments, &mut folders);
        }
        let named =
            |folder: PathBuf| Some((self.json(&folder.join("package.json"))?.text_field("name")?.to_owned(), folder));
        folders.into_iter().filter_map(named).collect()
    }

    fn expand(&self, folder: PathBuf, segments: &[&str], found: &mut Vec<PathBuf>) {
        match segments {
            [] => found.push(folder),
            ["**", ..] => (1..=DEEPEST_WORKSPACE)
                .for_each(|depth| self.expand(folder.clone(), &["*"; DEEPEST_WORKSPACE][..depth], found)),
            [pattern, rest @ ..] => {
                let listing = self.listing(&folder);
                let mut names: Vec<&String> =
                    listing.iter().filter(|(_, is_folder)| **is_folder).map(|(name, _)| name).collect();
                names.sort_unstable();
                for name in names.into_iter().filter(|name| *name != "node_modules" && star_in(pattern, name).is_some())
                {
                    self.expand(folder.join(name), rest, found);
                }
            }
        }
    }
}

/// What a table of patterns such as `{"@/*": ["./src/*"]}` makes of a specifier. The closest pattern comes first.
fn targets(table: &Node, specifier: &str) -> Vec<String> {
    let mut matches: Vec<_> =
        table.members().iter().filter_map(|entry| Some((entry, star_in(&entry.key, specifier)?))).collect();
    matches.sort_by_key(|(_, star)| star.len());
    matches
        .into_iter()
        .flat_map(|(entry, star)| texts_in(&entry.value).into_iter().map(move |it| it.replace('*', star)))
        .collect()
}

/// What `*` stands for, if the text fits the pattern.
fn star_in<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    match pattern.split_once('*') {
        Some((before, after)) => text.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == text).then_some(""),
    }
}

/// The paths at any depth, without those of type declarations.
fn texts_in(node: &Node) -> Vec<&str> {
    node.as_str().filter(|text| !text.contains(".d.")).into_iter().chain(node.children().flat_map(texts_in)).collect()
}
