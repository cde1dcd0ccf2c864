//! `schema-lsp.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use toml::Spanned;

use super::files::{self, is_inside, normalized};
use super::reviews::Reviews;
use schema_lsp_core::provider::Profile;
use schema_lsp_core::rules::{self, Severity};
use schema_lsp_core::schema::spelling::unknown;
use schema_lsp_core::syntax::{LineColumn, Lines, Notation, Quoted};

pub const FILE_NAME: &str = "schema-lsp.toml";

pub struct Config {
    /// The folder that the file is in.
    pub root: PathBuf,
    include: Option<GlobSet>,
    /// The patterns of `include` that spell out how a file's name ends.
    included_names: GlobSet,
    exclude: GlobSet,
    fix: GlobSet,
    /// The top level first, and then each override.
    layers: Vec<(Option<GlobSet>, Layer)>,
    /// Each source with its provider file.
    pub generate: BTreeMap<PathBuf, PathBuf>,
    pub python: Vec<String>,
    pub zod: Vec<String>,
    /// They are kept here because they hold for as long as this text of the config does.
    pub(super) reviews: Reviews,
}

struct Layer {
    profile: Option<&'static Profile>,
    strict: Option<bool>,
    severities: Vec<(&'static str, Option<Severity>)>,
}

/// What the config says about one file.
#[derive(Clone, Default)]
pub struct Settings {
    pub profile: Option<&'static Profile>,
    /// Whether schemas that have no `strict` field of their own are held to the strict rules.
    pub strict: Option<bool>,
    /// Later entries win. `None` turns a rule off.
    pub severities: Vec<(&'static str, Option<Severity>)>,
    pub is_excluded: bool,
    /// It may be fixed without being named.
    pub is_opted_in: bool,
    pub generates: Option<PathBuf>,
    /// A source refers to it, so it is as rich as a source may be, and as untouchable.
    pub is_part_of_source: bool,
}

impl Settings {
    pub fn is_source(&self) -> bool {
        self.generates.is_some() || self.is_part_of_source
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError {
    pub path: PathBuf,
    pub position: LineColumn,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}: {}", self.path.display(), self.position.line, self.position.column, self.message)
    }
}

type Table = BTreeMap<Spanned<String>, Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    profile: Option<Spanned<String>>,
    strict: Option<bool>,
    include: Option<Vec<Spanned<String>>>,
    exclude: Vec<Spanned<String>>,
    fix: Vec<Spanned<String>>,
    rules: Table,
    overrides: Vec<WrittenOverride>,
    generate: Table,
    python: Vec<String>,
    zod: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    files: Vec<Spanned<String>>,
    profile: Option<Spanned<String>>,
    strict: Option<bool>,
    #[serde(default)]
    rules: Table,
}

type Fault = (Range<usize>, String);

impl Config {
    pub fn parse(path: &Path, text: &str) -> Result<Self, ConfigError> {
        Self::read(path.parent().unwrap_or(path), text).map_err(|(span, message)| ConfigError {
            path: path.to_owned(),
            position: Lines::new(text).locate(span.start),
            message,
        })
    }

    fn read(root: &Path, text: &str) -> Result<Self, Fault> {
        let written: Written =
            toml::from_str(text).map_err(|error| (error.span().unwrap_or_default(), reworded(error.message())))?;
        let mut layers = vec![(None, layer(written.profile.as_ref(), written.strict, &written.rules)?)];
        for entry in &written.overrides {
            layers.push((Some(globs(&entry.files)?), layer(entry.profile.as_ref(), entry.strict, &entry.rules)?));
        }
        Ok(Self {
            root: root.to_owned(),
            include: written.include.as_deref().map(globs).transpose()?,
            included_names: name_globs(written.include.as_deref().unwrap_or_default()),
            exclude: globs(&written.exclude)?,
            fix: globs(&written.fix)?,
            layers,
            generate: generated_files(root, &written.generate)?,
            python: written.python,
            zod: written.zod,
            reviews: Reviews::default(),
        })
    }

    /// Whether `include` asks for the file by its name or extension. A folder brings in only the usual ones.
    pub fn includes_by_name(&self, path: &Path) -> bool {
        self.included_names.is_match(path.strip_prefix(&self.root).unwrap_or(path))
    }

    pub fn settings(&self, path: &Path) -> Settings {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        let generates = self.generate.get(path).cloned();
        let is_listed =
            self.include.as_ref().is_none_or(|include| include.is_match(relative)) && !self.exclude.is_match(relative);
        let mut settings = Settings {
            is_excluded: !is_listed && generates.is_none(),
            is_opted_in: self.fix.is_match(relative),
            generates,
            ..Settings::default()
        };
        for (_, layer) in
            self.layers.iter().filter(|(files, _)| files.as_ref().is_none_or(|files| files.is_match(relative)))
        {
            settings.profile = layer.profile.or(settings.profile);
            settings.strict = layer.strict.or(settings.strict);
            settings.severities.extend(&layer.severities);
        }
        settings
    }
}

/// serde lists the expected keys in backticks after the unknown one.
fn reworded(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next().filter(|_| message.starts_with("unknown field")) {
        Some(name) => unknown("key", name, names),
        None => message.to_owned(),
    }
}

fn layer(profile: Option<&Spanned<String>>, strict: Option<bool>, rules: &Table) -> Result<Layer, Fault> {
    const LEVELS: [(&str, Option<Severity>); 4] = [
        ("error", Some(Severity::Error)),
        ("warning", Some(Severity::Warning)),
        ("hint", Some(Severity::Hint)),
        ("off", None),
    ];
    let fault =
        |kind, written: &Spanned<String>, known: Vec<&str>| (written.span(), unknown(kind, written.get_ref(), known));
    let profile = profile.map(|name| {
        Profile::named(name.get_ref())
            .ok_or_else(|| fault("profile", name, Profile::ALL.map(|profile| profile.name).into()))
    });
    let severity = |(code, level): (&Spanned<String>, &Spanned<String>)| {
        let rule = rules::named(code.get_ref())
            .ok_or_else(|| fault("rule", code, rules::all().map(|rule| rule.code).collect()))?;
        let known = LEVELS.iter().find(|(name, _)| name == level.get_ref());
        Ok((rule.code, known.ok_or_else(|| fault("severity", level, LEVELS.map(|(name, _)| name).into()))?.1))
    };
    Ok(Layer {
        strict,
        profile: profile.transpose()?,
        severities: rules.iter().map(severity).collect::<Result<_, Fault>>()?,
    })
}

/// As in .gitignore, a pattern with no slash matches at any depth, and a folder matches all under it.
pub fn glob_set<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<GlobSet, globset::Error> {
    build_globs(patterns, &["", "/**"])
}

fn build_globs<'a>(patterns: impl IntoIterator<Item = &'a str>, endings: &[&str]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSet::builder();
    for pattern in patterns.into_iter().map(|pattern| pattern.trim_end_matches('/')) {
        let depth = if pattern.contains('/') { "" } else { "**/" };
        for ending in endings {
            let glob = format!("{depth}{}{ending}", pattern.trim_start_matches("./").trim_start_matches('/'));
            set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
        }
    }
    set.build()
}

/// `*.snap` and `api/Schemafile`, but not `api/*`. [`globs`] reports the malformed ones.
fn name_globs(patterns: &[Spanned<String>]) -> GlobSet {
    let names = patterns.iter().map(|pattern| &**pattern.get_ref()).filter(|pattern| !pattern.ends_with(['*', '/']));
    build_globs(names, &[""]).unwrap_or_default()
}

fn globs(patterns: &[Spanned<String>]) -> Result<GlobSet, Fault> {
    glob_set(patterns.iter().map(|pattern| &**pattern.get_ref())).map_err(|error| {
        let culprit = patterns.iter().find(|pattern| glob_set([&**pattern.get_ref()]).is_err());
        (culprit.map(Spanned::span).unwrap_or_default(), format!("this glob is malformed: {}", error.kind()))
    })
}

fn generated_files(root: &Path, table: &Table) -> Result<BTreeMap<PathBuf, PathBuf>, Fault> {
    let resolve = |written: &Spanned<String>| normalized(&root.join(written.get_ref()));
    let identity = |path: PathBuf| path.canonicalize().unwrap_or(path);
    let sources: FxHashSet<PathBuf> = table.keys().map(resolve).map(identity).collect();
    let (mut files, mut outputs) = (BTreeMap::new(), FxHashSet::default());
    for (source, output) in table {
        let (source_path, output_path) = (resolve(source), resolve(output));
        let fault = |written: &Spanned<String>, what: &str| {
            Err((written.span(), format!("{} {what}", Quoted(written.get_ref()))))
        };
        if !is_inside(&source_path, root) {
            return fault(source, "is outside the project");
        }
        if !super::code::model_in(&source_path).map_or(&*source_path, |(file, _)| file).is_file() {
            return fault(source, "does not exist: list each source by its path from this folder");
        }
        if !is_inside(&output_path, root) {
            return fault(output, "is outside the project");
        }
        if sources.contains(&identity(output_path.clone())) {
            return fault(output, "is a source, and would be overwritten");
        }
        if files::notation_of(&output_path) != Some(Notation::Json) {
            return fault(output, "must end in .json");
        }
        if !outputs.insert(identity(output_path.clone())) {
            return fault(output, "is already generated from another source");
        }
        files.insert(source_path, output_path);
    }
    Ok(files)
}
