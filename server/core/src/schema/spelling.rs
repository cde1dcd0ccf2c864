//! Guesses what an unknown keyword or name was meant to be.

use std::cell::RefCell;

use lean_string::LeanStr;
use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::Dialect;
use super::sniff::is_meta_schema;
use super::vocabulary::{CONSTRAINTS, DEFINITIONS, GUIDANCE};
use crate::limits::MOST_LETTERS_COMPARED;
use crate::syntax::Keyword::{self, Maximum, MetaSchema, Minimum, Other};
use crate::syntax::{Member, Node, Quoted};

pub fn misspellings(node: &Node) -> impl Iterator<Item = (&Member, Keyword)> {
    node.members()
        .iter()
        .filter(|member| member.keyword == Other)
        .filter_map(|member| Some((member, likely_keyword(member)?)))
}

pub fn likely_keyword(member: &Member) -> Option<Keyword> {
    thread_local!(static VERDICTS: RefCell<FxHashMap<LeanStr, Option<Keyword>>> = RefCell::default());
    // `_schema` switches the keyword off, as below.
    if is_one_keystroke_from(&member.key, MetaSchema.name())
        && !member.key.starts_with(['_', '@', '/'])
        && member.value.as_str().is_some_and(is_meta_schema)
    {
        return Some(MetaSchema);
    }
    // A prefix is how people switch a keyword off or mark one as their own, and OpenAPI has `example`.
    let is_deliberate = member.key.starts_with(['_', '@', '$', '/']) && !member.key.starts_with("$def");
    if is_deliberate || member.key.starts_with("x-") || matches!(&*member.key, "example" | "$default") {
        return None;
    }
    // A slip in any other keyword changes nothing for the model.
    let matters = |keyword: &&Keyword| CONSTRAINTS.union(GUIDANCE).union(DEFINITIONS).has(**keyword);
    match (&*member.key, member.value.as_number().is_some()) {
        ("min", true) => Some(Minimum),
        ("max", true) => Some(Maximum),
        // A schema that has a keyword of its own tends to have it on every subschema.
        (key, _) => VERDICTS.with_borrow_mut(|verdicts| {
            if verdicts.len() >= 1024 {
                verdicts.clear();
            }
            let known = Keyword::VARIANTS.iter().filter(matters).map(|keyword| keyword.name());
            *verdicts.entry(member.key.clone()).or_insert_with(|| closest(key, known).map(Keyword::of))
        }),
    }
}

/// The candidate that `written` is most likely a slip for. Case and punctuation do not count.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
    }
    let written: String = letters(written).take(MOST_LETTERS_COMPARED).collect();
    let initial = written.chars().next()?;
    let starts_alike = |candidate: &str| {
        candidate
            .trim_start_matches(['$', '_'])
            .chars()
            .next()
            .is_some_and(|first| first.eq_ignore_ascii_case(&initial))
    };
    let lost_initial = |candidate: &str| {
        written.len() >= 4 && candidate.get(1..).is_some_and(|rest| rest.eq_ignore_ascii_case(&written))
    };
    let is_near = |candidate: &&str| {
        candidate.len().abs_diff(written.len()) <= 4 && (starts_alike(candidate) || lost_initial(candidate))
    };
    let scored = candidates.into_iter().filter(is_near).filter_map(|candidate| {
        let known: String = letters(candidate).collect();
        let allowed = [0, 1, 2][usize::from(known.len() >= 4) + usize::from(known.len() >= 10)];
        let distance =
            (known.len().abs_diff(written.len()) <= allowed).then(|| strsim::osa_distance(&written, &known))?;
        (distance <= allowed).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Whether it is another spelling of `meant`: in another case, or with one letter wrong, added, lost or swapped.
pub fn is_one_keystroke_from(written: &str, meant: &str) -> bool {
    let is_same = |one: Option<u8>, other: Option<u8>| one.zip(other).is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b));
    // One keystroke spares one of the two ends, which settles it for nearly every word at no cost.
    let shares_an_end = is_same(written.bytes().next(), meant.bytes().next())
        || is_same(written.bytes().next_back(), meant.bytes().next_back());
    shares_an_end
        && written != meant
        && written.chars().count().abs_diff(meant.len()) <= 1
        && strsim::osa_distance(&written.to_ascii_lowercase(), &meant.to_ascii_lowercase()) <= 1
}

/// The same, or the start of `meant`, as it is while somebody types it.
pub fn is_slip_for(written: &str, meant: &str) -> bool {
    written.len() < meant.len() && meant.starts_with(written) || is_one_keystroke_from(written, meant)
}

/// The draft's URI that a `$schema` misses by one keystroke. Its scheme and its final `#` are free.
pub fn likely_draft(uri: &str) -> Option<&'static str> {
    use Dialect::*;
    let drafts = [Draft2020, Draft2019, Draft7, Draft6, Draft4].map(Dialect::uri);
    if drafts.contains(&uri) || !uri.contains("draft") && !uri.contains("json-schema") {
        return None;
    }
    let bare = |uri: &str| uri.strip_suffix('#').unwrap_or(uri).replacen("https:", "http:", 1);
    let written = bare(uri);
    let is_real = written == "http://json-schema.org/draft-03/schema" || drafts.iter().any(|it| bare(it) == written);
    let is_near = |draft: &&str| is_one_keystroke_from(uri, draft) || is_one_keystroke_from(&written, &bare(draft));
    drafts.into_iter().filter(|_| !is_real).find(is_near)
}

/// "unknown `kind` `name`", with the likely spelling or else the choices.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match closest(name, known.iter().copied()) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None if known.len() <= 12 => format!("use one of {}", known.join(", ")),
        None => "`schema-lsp explain` lists them".to_owned(),
    };
    format!("unknown {kind} {}: {advice}", Quoted(name))
}
