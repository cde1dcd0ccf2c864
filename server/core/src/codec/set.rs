//! The codecs of all the schemas in one document, and which of them a reply's parts belong to.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Codec;
use crate::lower::Conversion;
use crate::provider::Profile;
use crate::provider::names::{choose, respelt, sent_names};
use crate::provider::{Contents, Found};
use crate::rules::{self, Finding, project};
use crate::schema::{pattern, walk};
use crate::syntax::Keyword::Pattern;
use crate::syntax::{Document, Node, Notation, Quoted, Span};

pub struct CodecSet {
    pub(super) profile: &'static Profile,
    codecs: Vec<Codec>,
    /// One that many lines repeat is here once.
    entries: IndexSet<Entry>,
    /// In a batch, the indices of each request's entries, by its id.
    requests: FxHashMap<String, Vec<usize>>,
    has_many_documents: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub name: Option<String>,
    namespace: Option<String>,
    /// The names that `convert --as` gives it, inside its namespace and outside.
    packaged_names: [String; 2],
    is_tool: bool,
    precedence: usize,
    /// `None` for a tool that declares no parameters.
    codec: Option<usize>,
}

impl CodecSet {
    /// With a `name`, only that schema is compiled. A bare schema is given the name.
    pub fn compile(
        document: &Arc<Document>,
        profile: &'static Profile,
        name: Option<&str>,
    ) -> Result<Self, Vec<Finding>> {
        let (contents, file) = (Contents::of(&document.main, true), &document.main.name);
        rules::envelope::require_readable(document, &contents)?;
        let all = contents.entries();
        let chosen = name.map_or_else(|| (0..all.len()).collect(), |name| choose(&all, file, name));
        let packaged_names = [true, false].map(|keeps_namespaces| sent_names(&all, file, keeps_namespaces));
        let has_many_documents = document.main.notation == Notation::JsonLines;
        let mut set = Self {
            profile,
            codecs: Vec::new(),
            entries: IndexSet::new(),
            requests: FxHashMap::default(),
            has_many_documents,
        };
        let mut compiled = FxHashMap::default();
        for index in chosen.into_iter().filter(|&index| all[index].is_tool() || all[index].has_schema()) {
            let (found, holder) = (&all[index], all[index].holder.as_ref());
            let mut codec = None;
            if found.has_schema() {
                // Lines and input items repeat their schemas.
                let text = if all.len() > 1 { found.root.compact() } else { String::new() };
                let place =
                    *compiled.entry((found.qualified_name(), found.is_tool(), text)).or_insert(set.codecs.len());
                if place == set.codecs.len() {
                    set.codecs.push(compile_one(document, found, profile)?);
                }
                codec = Some(place);
            }
            let given_name = name.filter(|_| found.name().is_none()).map(respelt);
            let (place, _) = set.entries.insert_full(Entry {
                name: found.name().map(str::to_owned),
                namespace: found.namespace().map(str::to_owned),
                packaged_names: packaged_names
                    .each_ref()
                    .map(|names| given_name.as_ref().unwrap_or(&names[index]).clone()),
                is_tool: found.is_tool(),
                precedence: holder.map_or(0, |holder| holder.precedence),
                codec,
            });
            if let Some(id) = holder.and_then(|holder| holder.request_id).filter(|_| has_many_documents) {
                set.requests.entry(id.to_owned()).or_default().push(place);
            }
        }
        Ok(set)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The codec for a bare answer, or why there is no single one.
    pub fn into_only(mut self) -> Result<Codec, String> {
        if self.codecs.len() == 1 {
            return Ok(self.codecs.remove(0));
        }
        let with_schema = self.entries.iter().filter(|entry| entry.codec.is_some());
        let names: IndexSet<String> = with_schema.filter_map(Entry::quoted_name).collect();
        Err(match Vec::from_iter(names).as_slice() {
            _ if self.codecs.is_empty() => "there is no such schema".to_owned(),
            [] => "there are several schemas, and they have no names".to_owned(),
            [name] => format!("there are several different schemas named {name}"),
            names => format!("there are several schemas, so name one of {}", names.join(", ")),
        })
    }

    /// Whether `--name` could leave one schema where there are several.
    pub fn has_several_names(&self) -> bool {
        self.entries.iter().filter_map(Entry::quoted_name).collect::<IndexSet<_>>().len() > 1
    }

    /// What the request with this id was sent with.
    pub(super) fn offered_to(&self, request_id: Option<&str>) -> Result<Offer<'_>, String> {
        let Some(id) = request_id.filter(|_| !self.requests.is_empty()) else {
            return Ok(Offer {
                set: self,
                entries: self.entries.iter().collect(),
                is_one_request: !self.has_many_documents,
            });
        };
        let places =
            self.requests.get(id).ok_or_else(|| format!("The batch has no schema for the request {}.", Quoted(id)))?;
        Ok(Offer {
            set: self,
            entries: places.iter().map(|&place| &self.entries[place]).collect(),
            is_one_request: true,
        })
    }
}

fn compile_one(document: &Arc<Document>, found: &Found<'_>, profile: &'static Profile) -> Result<Codec, Vec<Finding>> {
    Codec::compile(document.clone(), found, Conversion::of(document, found, profile)?).map_err(|reason| {
        let message = format!("the schema cannot be used for validation: {reason}");
        vec![Finding::new(&project::UNCONVERTIBLE, unrunnable_pattern(found.root).unwrap_or(found.root.span), message)]
    })
}

/// The usual reason why a validator does not compile, which does not say where.
fn unrunnable_pattern(root: &Node) -> Option<Span> {
    let cannot_run = |pattern: &&Node| pattern.as_str().is_some_and(|text| pattern::matches(text, "").is_none());
    let mut first = None;
    walk::each_node(root, &mut |node| first = first.or_else(|| node.get(Pattern).filter(cannot_run)));
    first.map(|pattern| pattern.span)
}

impl Entry {
    pub fn qualified_name(&self) -> Option<String> {
        let name = self.name.as_ref()?;
        Some(self.namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}.{name}")))
    }

    fn quoted_name(&self) -> Option<String> {
        Some(Quoted(&self.qualified_name()?).to_string())
    }
}

/// The formats and tools of one request.
pub(super) struct Offer<'s> {
    set: &'s CodecSet,
    entries: Vec<&'s Entry>,
    is_one_request: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Match<'s> {
    None,
    /// A tool that declares no parameters has no codec.
    One {
        entry: &'s Entry,
        codec: Option<&'s Codec>,
    },
    /// The file has different schemas for it, and nothing tells which was meant.
    Several,
}

impl<'s> Offer<'s> {
    pub fn has_tools(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_tool)
    }

    pub fn format(&self) -> Match<'s> {
        self.find(|entry| !entry.is_tool)
    }

    pub fn tool(&self, namespace: Option<&str>, name: &str) -> Match<'s> {
        // A deferred function that is in no namespace can be called with its own name as one.
        let is_known = |namespace| self.entries.iter().any(|entry| entry.namespace.as_deref() == Some(namespace));
        let namespace = namespace.filter(|&namespace| namespace != name || is_known(namespace));
        let is_beside = |entry: &Entry| entry.is_tool && entry.namespace.as_deref() == namespace;
        let readings: [&dyn Fn(&Entry) -> bool; 4] = [
            &|entry| is_beside(entry) && entry.name.as_deref() == Some(name),
            &|entry| is_beside(entry) && entry.packaged_names[0] == name,
            &|entry| entry.is_tool && namespace.is_none() && entry.packaged_names[1] == name,
            // A bare schema or a format that was packaged as a tool.
            &|entry| namespace.is_none() && entry.packaged_names[1] == name,
        ];
        let mut matches = readings.into_iter().map(|is_meant| self.find(is_meant));
        matches.find(|found| !matches!(found, Match::None)).unwrap_or(Match::None)
    }

    fn find(&self, is_meant: impl Fn(&Entry) -> bool) -> Match<'s> {
        let meant = self.entries.iter().filter(|entry| is_meant(entry));
        let Some(best) = meant.clone().rev().max_by_key(|entry| entry.precedence) else { return Match::None };
        let is_overridden = |entry: &Entry| self.is_one_request && entry.precedence < best.precedence;
        if meant.into_iter().any(|entry| entry.codec != best.codec && !is_overridden(entry)) {
            return Match::Several;
        }
        Match::One { entry: best, codec: best.codec.map(|place| &self.set.codecs[place]) }
    }
}
