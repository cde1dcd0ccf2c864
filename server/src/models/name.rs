//! What `--python` and `--zod` name.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    #[default]
    Python,
    Zod,
}

impl Language {
    /// The library that makes JSON Schema of a model.
    pub fn generator(self) -> &'static str {
        match self {
            Self::Python => "Pydantic",
            Self::Zod => "Zod",
        }
    }

    pub fn of_source(self) -> schema_lsp_code::Language {
        match self {
            Self::Python => schema_lsp_code::Language::Python,
            Self::Zod => schema_lsp_code::Language::JavaScript,
        }
    }

    /// The name of its flag, and of its list in the config.
    pub fn key(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Zod => "zod",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModelName {
    pub language: Language,
    /// A file, or a Python module's dotted name.
    pub module: String,
    /// `None` for all the module's models.
    pub name: Option<String>,
    /// Where `module` starts from, and where the extractor runs.
    pub folder: PathBuf,
}

impl ModelName {
    pub fn parse(language: Language, written: &str, folder: &Path) -> Self {
        // The colon of a Windows drive has a path after it.
        let split = written.rsplit_once(':').filter(|(_, name)| !name.is_empty() && !name.contains(['/', '\\']));
        let (module, name) = split.map_or((written, None), |(module, name)| (module, Some(name.to_owned())));
        Self { language, module: module.to_owned(), name, folder: folder.to_owned() }
    }

    /// `None` for a Python module's name.
    pub fn file(&self) -> Option<PathBuf> {
        let is_file =
            self.language == Language::Zod || self.module.ends_with(".py") || self.module.contains(['/', '\\']);
        is_file.then(|| self.folder.join(&self.module))
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.module)?;
        self.name.as_ref().map_or(Ok(()), |name| write!(formatter, ":{name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_follows_the_last_colon_but_not_a_drive() {
        for (written, module, name, is_file) in [
            ("app.models", "app.models", None, false),
            ("app.models:Outer.Inner", "app.models", Some("Outer.Inner"), false),
            ("models.py:Invoice", "models.py", Some("Invoice"), true),
            (r"C:\app\models.py", r"C:\app\models.py", None, true),
            (r"C:\app\models.py:Invoice", r"C:\app\models.py", Some("Invoice"), true),
        ] {
            let target = ModelName::parse(Language::Python, written, Path::new("."));
            assert_eq!((&*target.module, target.name.as_deref(), target.file().is_some()), (module, name, is_file));
            assert_eq!(target.to_string(), written);
        }
    }
}
