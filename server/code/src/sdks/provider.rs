//! Whose model a call is for.

use schema_lsp_core::provider::openai::is_foreign_model;

use super::{as_options, first_option};
use crate::eval::{Collection, Value};
use crate::project::Package;
use crate::reader::{Gap, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Provider {
    OpenAi,
    /// OpenAI in some runs, or as far as can be told. What it would refuse is a warning.
    PerhapsOpenAi,
    /// Whichever a client chooses, as for an MCP server.
    Any,
    Other,
    Unknown,
}

impl Provider {
    /// For a call that is for the one in some runs, and for the other in the rest.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            _ if self.min(other) <= Self::PerhapsOpenAi => Self::PerhapsOpenAi,
            _ => Self::Unknown,
        }
    }

    /// What `judge` says of all the values that `value` may be. `None` if it has none.
    pub(super) fn of_options<'a>(
        reader: &Reader<'_, 'a>,
        value: Value<'a>,
        judge: impl Fn(Value<'a>) -> Self,
    ) -> Option<Self> {
        let given = || value.options().filter(|option| !option.is_nothing());
        let known = reader.known_options(value, Gap::Setting).filter(|option| !option.is_nothing());
        let judge = |option| judge(reader.as_library_instance(reader.typed(option)));
        // What only a caller could give still has its annotation.
        known.map(judge).reduce(Self::or).or_else(|| given().map(judge).reduce(Self::or))
    }

    /// By a model's name, such as `gpt-5`, `openai/gpt-5` or `anthropic:claude`.
    pub(super) fn of_name(model: Value<'_>) -> Self {
        let Some(name) = model.opening().map(str::to_ascii_lowercase) else { return Self::Unknown };
        let is_ours = |name: &str| {
            ["gpt-", "chatgpt", "ft:gpt", "o1", "o3", "o4", "codex", "computer-use"]
                .iter()
                .any(|family| name.starts_with(family))
        };
        match name.split_once(['/', ':']) {
            _ if name.contains("gpt-oss") || is_foreign_model(&name) => Self::Other,
            _ if is_ours(&name) => Self::OpenAi,
            Some((vendor, _)) if vendor.starts_with("openai") || vendor == "azure" || vendor == "azure_openai" => {
                Self::OpenAi
            }
            Some((_, rest)) if rest.starts_with("openai/") => Self::PerhapsOpenAi,
            Some(_) => Self::Other,
            None => Self::Unknown,
        }
    }

    pub(super) fn of_names<'a>(reader: &Reader<'_, 'a>, model: Value<'a>) -> Self {
        // As in `os.getenv("MODEL", "gpt-5")`, where the default says what the program is written for.
        let named = reader.known_options(model, Gap::Setting).filter(|option| option.opening().is_some());
        named.map(Self::of_name).reduce(Self::or).unwrap_or(Self::Unknown)
    }

    /// For a client of OpenAI's API, which its options may point at another server.
    pub(super) fn of_client<'a>(
        reader: &Reader<'_, 'a>,
        options: Option<&'a Collection<'a>>,
        model: Value<'a>,
    ) -> Self {
        const KEYS: [&str; 5] = ["base_url", "baseURL", "api_base", "openai_api_base", "basePath"];
        let options = options.map(|all| {
            all.get("configuration").map_or(all, |inner| as_options(reader, reader.force(inner.value), inner.place))
        });
        let address = options.map_or(Value::Absent, |options| first_option(reader, options, &KEYS));
        let by_name = Self::of_names(reader, model);
        let at = |address: Value<'a>| match (address.opening(), by_name) {
            (_, Self::Other | Self::PerhapsOpenAi) => by_name,
            (None, _) if address.is_nothing() => Self::OpenAi,
            (Some(url), _) if url.contains("openai.com") || url.contains("azure") => Self::OpenAi,
            (Some(_), Self::OpenAi) | (None, Self::Unknown) => Self::PerhapsOpenAi,
            (Some(_), _) => Self::Other,
            (None, _) => by_name,
        };
        reader.known_options(address, Gap::Setting).map(at).reduce(Self::or).unwrap_or_else(|| at(Value::Absent))
    }

    /// A model that is not known may be OpenAI's in a project that has the adapter for it.
    pub(super) fn or_by_adapter(self, reader: &Reader<'_, '_>, adapter: Package) -> Self {
        if self == Self::Unknown && reader.depends_on(adapter) { Self::PerhapsOpenAi } else { self }
    }
}
