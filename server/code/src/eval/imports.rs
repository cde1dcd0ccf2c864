//! Imports and exports.

use std::path::Path;

use super::*;
use crate::program::{BlockId, Language, WHOLE_EXPORT};
use crate::project::PythonModule;

/// The libraries whose meaning is known here. They count as installed even in their own repositories, and where a
/// file of the project has their name.
const PYTHON_LIBRARIES: [&str; 36] = [
    "abc",
    "annotated_types",
    "anthropic",
    "collections",
    "copy",
    "dataclasses",
    "datetime",
    "decimal",
    "enum",
    "fastmcp",
    "functools",
    "google",
    "instructor",
    "ipaddress",
    "json",
    "langchain",
    "langchain_anthropic",
    "langchain_core",
    "langchain_openai",
    "langgraph",
    "litellm",
    "logging",
    "mcp",
    "openai",
    "os",
    "pathlib",
    "pydantic",
    "pydantic_ai",
    "re",
    "sys",
    "textwrap",
    "time",
    "types",
    "typing",
    "typing_extensions",
    "uuid",
];
const NODE_LIBRARIES: [&str; 10] = [
    "@ai-sdk/",
    "@anthropic-ai/",
    "@google/",
    "@langchain/",
    "@modelcontextprotocol/",
    "@openai/",
    "langchain/",
    "node:",
    "openai/",
    "zod/",
];
/// Many applications have a package of this name too.
const AGENTS: &str = "agents";

impl<'a> Evaluator<'a> {
    pub(super) fn import(&self, specifier: &'a str, place: Place<'a>) -> Value<'a> {
        let importer = &place.module.path;
        if place.module.language == Language::Python {
            let top = specifier.split('.').next().unwrap_or_default();
            let found =
                (!PYTHON_LIBRARIES.contains(&top)).then(|| self.project.python_import(importer, specifier)).flatten();
            let found = found.filter(|found| top != AGENTS || !self.is_agents_sdk(found, importer));
            return match found.and_then(|found| self.python_module(found)) {
                Some(module) => module,
                None if top.is_empty() => self.missing(place),
                None => Value::Package(specifier),
            };
        }
        // Deno writes "npm:zod@4".
        let specifier = specifier
            .strip_prefix("npm:")
            .map_or(specifier, |name| name.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(name, |it| it.0));
        let is_library = matches!(specifier, "ai" | "ai/test")
            || NODE_LIBRARIES.iter().any(|it| specifier.starts_with(it) || it.strip_suffix('/') == Some(specifier));
        let found =
            (!is_library).then(|| self.project.imported(&self.project.node_import(importer, specifier)?)).flatten();
        match found {
            Some(module) => Value::Module(self.keep_module(module)),
            None if specifier.ends_with(".json") => {
                self.unknown(place, "it is in a JSON file, which is checked by itself")
            }
            None if specifier.starts_with(['.', '~', '#']) || specifier.starts_with("@/") => self.missing(place),
            None => Value::Package(specifier),
        }
    }

    /// Whether an import of `agents` means the SDK, though the project has a module of that name.
    fn is_agents_sdk(&self, found: &PythonModule, importer: &Path) -> bool {
        let PythonModule::File(path) = found else { return true };
        path == importer || self.project.distribution_of(path).is_some_and(|name| name == "openai-agents")
    }

    fn python_module(&self, found: PythonModule) -> Option<Value<'a>> {
        Some(match found {
            PythonModule::File(path) => Value::Module(self.keep_module(self.project.imported(&path)?)),
            PythonModule::Namespace(path) => Value::Namespace(Path::new(self.keep_text(path.to_str()?))),
        })
    }

    pub(super) fn submodule(&self, folder: &Path, name: &str) -> Option<Value<'a>> {
        self.python_module(self.project.python_module_in(folder, name)?)
    }

    pub(super) fn missing(&self, place: Place<'a>) -> Value<'a> {
        self.unknown(place, "what it imports was not found in the project")
    }

    pub fn export(&self, module: &'a Module, name: &'a str, place: Place<'a>) -> Value<'a> {
        let package = module.path.parent().filter(|_| module.path.ends_with("__init__.py"));
        let submodule = || self.submodule(package?, name);
        // `from . import name` in `__init__.py` asks for the submodule.
        let found = if std::ptr::eq(module, place.module) { submodule() } else { None };
        let found = found.or_else(|| self.exported(module, name, place, &mut Vec::new())).or_else(submodule);
        let is_named_agents = || package.unwrap_or(&module.path).file_stem().is_some_and(|stem| stem == AGENTS);
        found.unwrap_or_else(|| match module.fault {
            Some(_) => self.unknown(place, "the file that it imports could not be read"),
            None if name == "default" => Value::Module(module),
            None if module.language == Language::Python && is_named_agents() => {
                self.term(Value::Package(AGENTS), Step::Attribute(name), place)
            }
            None => self.missing(place),
        })
    }

    fn exported(
        &self,
        module: &'a Module,
        name: &'a str,
        place: Place<'a>,
        seen: &mut Vec<*const Module>,
    ) -> Option<Value<'a>> {
        let block = if module.language == Language::Python { BlockId::MODULE } else { BlockId::EXPORTS };
        let own = |name| {
            self.depend_on(module.file.name(name));
            Some(self.final_value(self.module_frame(module), module.variable_in(block, name)?, place))
        };
        let of_whole = || {
            own(WHOLE_EXPORT).map(|whole| if name == "default" { whole } else { self.attribute(whole, name, place) })
        };
        own(name).or_else(of_whole).or_else(|| self.star_imported(module, name, place, seen))
    }

    pub(super) fn star_imported(
        &self,
        module: &'a Module,
        name: &'a str,
        place: Place<'a>,
        seen: &mut Vec<*const Module>,
    ) -> Option<Value<'a>> {
        if module.star_imports.is_empty() || name == "default" || seen.contains(&std::ptr::from_ref(module)) {
            return None;
        }
        seen.push(module);
        let sources = || module.star_imports.iter().rev().map(|&source| self.value(self.module_frame(module), source));
        let own = sources().find_map(|source| {
            if let Value::Module(source) = source { self.exported(source, name, place, seen) } else { None }
        });
        // Only one library can be the source. In Python, a name in lower case is more likely a builtin.
        let library = || {
            let libraries: Vec<Value<'a>> = sources().filter(|source| matches!(source, Value::Package(_))).collect();
            let is_likely = module.language == Language::JavaScript || name.starts_with(char::is_uppercase);
            let ([only], true) = (&libraries[..], is_likely) else { return None };
            Some(self.term(*only, Step::Attribute(name), place))
        };
        own.or_else(library)
    }
}
