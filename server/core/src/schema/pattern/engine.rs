//! Runs patterns on the engine that the validator uses.

use std::borrow::Cow;
use std::cell::RefCell;

use fancy_regex::{Regex, RegexBuilder};
use jsonschema_regex::{RepeatedClass, to_rust_regex};
use rustc_hash::FxHashMap;

use super::engine_form::{self, Counts, EngineForm};
use super::token::{Group, Kind, Token};
use super::{Features, Reading, reader};
use crate::limits::{
    DEEPEST_PATTERN, MOST_BACKTRACKING_IN_CHECKS, MOST_CACHED_PATTERNS, MOST_UNCHECKED_REPEATS, SURE_PATTERN_DEPTH,
    SURE_PATTERN_LENGTH, SURE_PATTERN_SIZE,
};

/// `None` where the pattern cannot be run or backtracks too long.
pub fn matches(pattern: &str, text: &str) -> Option<bool> {
    thread_local!(static COMPILED: RefCell<FxHashMap<String, Option<Matcher>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            if compiled.len() >= MOST_CACHED_PATTERNS {
                compiled.clear();
            }
            let form = form_of(pattern).filter(|form| form.doubt.is_none());
            compiled.insert(pattern.to_owned(), form.and_then(|form| Matcher::compile(&form.text)));
        }
        compiled[pattern].as_ref()?.is_match(text)
    })
}

/// A spelling in which the validator gives the pattern its meaning. One that has none is left for it to refuse.
pub fn for_engine(pattern: &str) -> Cow<'_, str> {
    form_of(pattern).filter(|form| form.text != pattern).map_or(pattern.into(), |form| form.text.into())
}

impl Reading<'_> {
    /// What keeps the codec from running a well-formed pattern, or from being sure of its meaning.
    pub fn obstacle(&self) -> Option<&'static str> {
        let may_look_behind = self.features.contains(Features::LOOKAROUND) && self.pattern.contains("(?<");
        let is_ordinary =
            !may_look_behind && !self.features.intersects(Features::UNICODE_PROPERTY | Features::BACKTRACKING);
        if is_ordinary && self.depth <= SURE_PATTERN_DEPTH && self.pattern.len() <= SURE_PATTERN_LENGTH {
            return None;
        }
        if self.depth > DEEPEST_PATTERN {
            return Some("groups that are nested too deeply");
        }
        let (tokens, _) = reader::tokens(self.pattern);
        if has_conditional(&tokens) {
            return Some("a conditional group");
        }
        let counted = engine_form::write(&tokens, Counts::Counted);
        if counted.doubt.is_some() {
            return counted.doubt;
        }
        if tokens.iter().any(|token| matches!(token.kind, Kind::Property(name) if !is_known_property(name))) {
            return Some("an unknown Unicode property");
        }
        let is_sure = self.depth <= SURE_PATTERN_DEPTH && counted.size <= SURE_PATTERN_SIZE;
        if is_sure || Matcher::compile(&for_engine(self.pattern)).is_some() {
            return None;
        }
        Some(if self.depth > SURE_PATTERN_DEPTH { "groups that are nested too deeply" } else { "too many parts" })
    }
}

fn is_known_property(name: &str) -> bool {
    // Building the matcher of a class takes a small part of the time that an automaton for it would.
    matches(&format!(r"^\p{{{name}}}{{0,1}}$"), "").is_some()
}

fn has_conditional(tokens: &[Token<'_>]) -> bool {
    tokens.iter().any(|token| token.kind == Kind::Open(Group::Conditional))
}

fn form_of(pattern: &str) -> Option<EngineForm> {
    let (tokens, summary) = reader::tokens(pattern);
    if summary.error.is_some() || summary.depth > DEEPEST_PATTERN || has_conditional(&tokens) {
        return None;
    }
    let copied = engine_form::write(&tokens, Counts::Copied);
    let is_unchecked = copied.backtracks && copied.least_repeats > MOST_UNCHECKED_REPEATS;
    if !is_unchecked && (copied.size <= SURE_PATTERN_SIZE || Matcher::compile(&copied.text).is_some()) {
        return Some(copied);
    }
    Some(engine_form::write(&tokens, Counts::Counted))
}

enum Matcher {
    /// `^[a-z]{1,100000}$`, for which the validator too counts characters.
    RepeatedClass(RepeatedClass),
    Regex(Regex),
}

impl Matcher {
    fn compile(engine_form: &str) -> Option<Self> {
        let translated = to_rust_regex(engine_form).ok()?;
        if let Some(jsonschema_regex::Search::RepeatedClass(class)) =
            jsonschema_regex::search_form(engine_form, &translated)
        {
            return Some(Self::RepeatedClass(class));
        }
        RegexBuilder::new(&translated).backtrack_limit(MOST_BACKTRACKING_IN_CHECKS).build().ok().map(Self::Regex)
    }

    fn is_match(&self, text: &str) -> Option<bool> {
        match self {
            Self::RepeatedClass(class) => Some(class.is_match(text)),
            Self::Regex(regex) => regex.is_match(text).ok(),
        }
    }
}
