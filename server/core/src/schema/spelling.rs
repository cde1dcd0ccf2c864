//! Guesses what an unknown keyword or name was meant to be.

use std::cell::RefCell;

use lean_string::LeanStr;
use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::vocabulary::{CONSTRAINTS, DEFINITIONS, GUIDANCE};
use crate::limits::MOST_LETTERS_COMPARED;
use crate::syntax::Keyword::{self, Maximum, Minimum, Other};
use crate::syntax::{Member, Node, Quoted};

pub fn misspellings(node: &Node) -> impl Iterator<Item = (&Member, Keyword)> {
    node.members()
        .iter()
        .filter(|member| member.keyword == Other)
        .filter_map(|member| Some((member, likely_keyword(member)?)))
}

pub fn likely_keyword(member: &Member) -> Option<Keyword> {
    thread_local!(static VERDICTS: RefCell<FxHashMap<LeanStr, Option<Keyword>>> = RefCell::default());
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
    let is_near = |candidate: &&str| candidate.len().abs_diff(written.len()) <= 4 && starts_alike(candidate);
    let scored = candidates.into_iter().filter(is_near).filter_map(|candidate| {
        let known: String = letters(candidate).collect();
        let allowed = [0, 1, 2][usize::from(known.len() >= 4) + usize::from(known.len() >= 10)];
        let distance =
            (known.len().abs_diff(written.len()) <= allowed).then(|| strsim::osa_distance(&written, &known))?;
        (distance <= allowed).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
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
