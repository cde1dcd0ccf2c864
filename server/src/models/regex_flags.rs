//! The flags of a model's regular expressions. Its generator drops them, and the extractors mark them.

use super::{CodeFiles, CodeFinding, Language, Model, Outline};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::rules::project::LOST_REGEX_FLAG;
use schema_lsp_core::schema::pattern::{self, Origin};
use schema_lsp_core::schema::walk;
use schema_lsp_core::syntax::Keyword::{AdditionalProperties, Pattern, PatternProperties};
use schema_lsp_core::syntax::{Document, Node, Notation, Quoted, Span, printable};

/// A marked pattern, `(?#flags:i)source`.
struct Flagged<'a> {
    flags: &'a str,
    source: &'a str,
    /// A pattern that means the same with no flags.
    flagless: Option<String>,
}

impl<'a> Flagged<'a> {
    fn of(text: &'a str, language: Language) -> Option<Self> {
        let (flags, source) = text.strip_prefix("(?#flags:")?.split_once(')')?;
        let origin = if language == Language::Python { Origin::Python } else { Origin::JavaScript };
        Some(Self { flags, source, flagless: pattern::with_flags(source, flags, origin) })
    }

    fn name(&self) -> String {
        let noun = if self.flags.len() == 1 { "flag" } else { "flags" };
        format!("the {noun} `{}` of the pattern {}", self.flags, Quoted(self.source))
    }
}

/// A finding for each pattern that means something else as it is sent.
pub fn lost(model: &Model, outline: &Outline, code_files: &mut CodeFiles) -> Vec<CodeFinding> {
    // A schema that cannot be made or read has its own finding.
    let Some(Ok(text)) = &model.flagged else { return Vec::new() };
    let Ok(document) = Document::parse(&model.name, text.clone(), Notation::Json) else { return Vec::new() };
    let mut findings = Vec::new();
    for (at, flagged) in flagged_patterns(&document, model.language) {
        let advice = match &flagged.flagless {
            Some(flagless) if flagless == flagged.source => continue,
            Some(flagless) => format!("write it as `{}`", printable(flagless)),
            None => "write it so that it needs no flag".to_owned(),
        };
        let message = format!("{} cannot be sent, so the model is held to another pattern: {advice}", flagged.name());
        findings.push(finding(message, document.pointer(at), outline, code_files));
    }
    findings
}

/// The schema of `document` with each flag written into its pattern. A pattern that cannot hold its flags would
/// refuse valid values, so it is left to the model's own parser, with a finding.
pub fn with_flags_kept(model: &Model, document: &Document, code_files: &mut CodeFiles) -> (Node, Vec<CodeFinding>) {
    let outline = Outline::of(model);
    let mut left_out = Vec::new();
    for (at, flagged) in flagged_patterns(document, model.language) {
        if flagged.flagless.is_none() {
            let message = format!("{} cannot be kept, so only your own parser checks that pattern", flagged.name());
            left_out.push(finding(message, document.pointer(at), &outline, code_files));
        }
    }
    let flagless = |text: &str| Flagged::of(text, model.language).map(|flagged| flagged.flagless);
    let mut schema = document.main.root.clone();
    walk::each_node_mut(&mut schema, &mut |node| {
        match node.text(Pattern).and_then(flagless) {
            Some(Some(pattern)) => node.set(Pattern, &*pattern),
            Some(None) => drop(node.remove(Pattern)),
            None => {}
        }
        if node.table(PatternProperties).iter().any(|entry| flagless(&entry.key) == Some(None)) {
            node.remove(PatternProperties);
            node.remove(AdditionalProperties);
        }
        for entry in node.get_mut(PatternProperties).map_or(&mut [][..], Node::members_mut) {
            if let Some(pattern) = flagless(&entry.key).flatten() {
                entry.key = pattern.as_str().into();
            }
        }
    });
    (schema, left_out)
}

/// Each with the span of its keyword.
fn flagged_patterns(document: &Document, language: Language) -> Vec<(Span, Flagged<'_>)> {
    let mut found = Vec::new();
    walk::each_node(&document.main.root, &mut |node| {
        let own = node.member(Pattern).and_then(|member| Some((member.key_span, member.value.as_str()?)));
        let keys = node
            .member(PatternProperties)
            .into_iter()
            .flat_map(|member| member.value.members().iter().map(|entry| (member.key_span, &*entry.key)));
        found.extend(own.into_iter().chain(keys).filter_map(|(at, text)| Some((at, Flagged::of(text, language)?))));
    });
    found
}

fn finding(message: String, pointer: String, outline: &Outline, code_files: &mut CodeFiles) -> CodeFinding {
    let location = outline.locate(&pointer, code_files);
    CodeFinding::at(Finding::about_file(&LOST_REGEX_FLAG, message), pointer, location)
}
