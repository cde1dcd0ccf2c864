//! What must hold for any input. The unit tests, the property tests and the fuzz targets all
//! assert it through these functions.

use std::path::PathBuf;

use crate::project::files::Text;
use crate::project::{Analysis, Input, Workspace};
use crate::{Codec, Profile};
use schema_lsp_core::lower::Selection;
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::syntax::{Notation, apply_edits};

pub(crate) fn analyze(text: &str, profile: &'static Profile) -> Analysis {
    analyze_at(None, text, profile)
}

/// With a `path`, references to the files beside it are followed.
pub(crate) fn analyze_at(path: Option<PathBuf>, text: &str, profile: &'static Profile) -> Analysis {
    let input = Input {
        name: String::new(),
        path,
        text: Text::new(text.to_owned()),
        notation: Notation::Jsonc,
        is_named: true,
    };
    Workspace::new(Vec::new(), Some(profile))
        .analyze(input, Default::default())
        .unwrap_or_else(|| analyze("{}", profile))
}

/// The analysis after some fixes, which must parse and keep every comment.
pub(crate) fn fixed(before: &Analysis, selection: &Selection) -> Analysis {
    let old = &before.input.text.content;
    let new = apply_edits(old, &before.fix(selection, true).edits);
    let after = analyze_at(before.input.path.clone(), &new, before.profile);
    let Some(source) = before.document.as_ref().map(|document| &document.main) else { return after };
    assert!(after.document.is_some(), "the fixed text does not parse:\n{old}\n{new}");
    for comment in &source.comments {
        let first_line = old[comment.range()].lines().next().unwrap_or_default();
        assert!(new.contains(first_line), "the comment {first_line} was lost:\n{old}\n{new}");
    }
    after
}

pub(crate) fn only(finding: &Finding) -> Selection {
    Selection::only([finding])
}

/// Every finding has a place in the text.
pub fn checking(text: &str, notation: Notation, profile: &'static Profile) {
    for finding in crate::check(text, notation, profile) {
        assert!(finding.line <= text.len() + 1 && !finding.message.is_empty(), "{finding:?}");
    }
}

/// Each fix and suggestion gives a text that parses, and fixing everything again changes nothing.
pub fn fixing(text: &str, profile: &'static Profile) {
    fixing_analysis(&analyze(text, profile));
}

pub(crate) fn fixing_analysis(analysis: &Analysis) {
    let text = &analysis.input.text.content;
    for finding in analysis.findings.iter().take(6) {
        fixed(analysis, &only(finding));
        fixed(analysis, &Selection::Suggestion(finding.key()));
        if finding.second_suggestion.is_some() {
            fixed(analysis, &Selection::SecondSuggestion(finding.key()));
        }
    }
    // A schema with malformed keywords or lost references has no final state to reach, and a fix can
    // move a finding out from under a suppression.
    if text.contains("schema-lsp: ignore")
        || analysis.findings.iter().any(|finding| finding.severity == Severity::Error && finding.fix.is_none())
    {
        return;
    }
    for selection in [Analysis::safe_fixes, Analysis::all_fixes] {
        let once = fixed(analysis, &selection(analysis));
        let twice = fixed(&once, &selection(&once));
        let tree = |analysis: &Analysis| {
            analysis.document.as_ref().map(|document| document.main.root.to_string()).unwrap_or_default()
        };
        assert!(
            once.input.text.content == twice.input.text.content,
            "one run did not reach the final state:\n{}\n{}",
            tree(&once),
            tree(&twice)
        );
    }
}

/// A provider schema has no error, and converts to itself.
pub fn converting(text: &str, notation: Notation, profile: &'static Profile) {
    let is_bare = |provider: &serde_json::Value| provider["type"] == "object" && provider.get("properties").is_some();
    let Some(provider) = crate::convert(text, notation, profile).ok().filter(is_bare) else { return };
    let written = provider.to_string();
    let mut errors = crate::check(&written, Notation::Json, profile);
    errors.retain(|finding| finding.severity == Severity::Error && finding.rule != "input-limit");
    assert!(errors.is_empty(), "{errors:?} in the conversion of:\n{text}\n{written}");
    if let Ok(again) = crate::convert(&written, Notation::Json, profile) {
        assert_eq!(again.to_string(), written, "the conversion is not stable for:\n{text}");
    }
}

/// Whatever encodes also decodes, and a refusal always has a reason.
pub fn translating(schema: &str, data: &str, profile: &'static Profile) {
    let Ok(codec) = Codec::new(schema, Notation::Jsonc, profile) else { return };
    assert!(
        codec.decode(data).err().is_none_or(|problems| !problems.is_empty()),
        "no reason for {data} under:\n{schema}"
    );
    if let Ok(answer) = codec.encode(data).map(|answer| answer.to_string()) {
        assert!(codec.decode(&answer).is_ok(), "{answer} does not decode under:\n{schema}");
    }
}

/// Lets a fuzzer reach both profiles.
pub fn profile_for(text: &str) -> &'static Profile {
    Profile::ALL[usize::from(text.len().is_multiple_of(4))]
}
