//! Each provider's rules, as data.

use crate::syntax::Keyword::*;
use crate::syntax::Keywords;

/// What one family of models accepts in strict mode.
#[derive(Debug)]
pub struct Profile {
    pub(crate) name: &'static str,
    /// How messages refer to whatever refuses a keyword.
    pub(crate) refuser: &'static str,
    /// Keywords that make the request fail.
    pub(crate) refused: Keywords,
    /// Keywords on which reports disagree or are missing.
    pub(crate) doubtful: Keywords,
    pub(crate) formats: &'static [&'static str],
    pub(crate) limits: Limits,
}

#[derive(Debug)]
pub(crate) struct Limits {
    pub depth: usize,
    pub properties: usize,
    pub enum_values: usize,
    pub characters: usize,
    /// One enum may exceed this many values or `long_enum_characters`, but not both.
    pub long_enum_values: usize,
    pub long_enum_characters: usize,
    pub tools: usize,
    pub format_name: usize,
    pub documented_tool_name: usize,
    pub tool_name: usize,
}

const STANDARD: Profile = Profile {
    name: "openai",
    refuser: "strict mode",
    refused: Keywords::of(&[
        Not,
        If,
        Then,
        Else,
        DependentRequired,
        DependentSchemas,
        PropertyNames,
        MinProperties,
        MaxProperties,
        UnevaluatedProperties,
        UniqueItems,
        Contains,
        MinContains,
        MaxContains,
        UnevaluatedItems,
    ]),
    doubtful: Keywords::of(&[Dependencies, ContentEncoding, ContentMediaType, ContentSchema]),
    formats: &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"],
    limits: Limits {
        depth: 10,
        properties: 5000,
        enum_values: 1000,
        characters: 120_000,
        long_enum_values: 250,
        long_enum_characters: 15_000,
        tools: 128,
        format_name: 64,
        documented_tool_name: 64,
        tool_name: 128,
    },
};

const FINE_TUNED: Profile = Profile {
    name: "openai-fine-tuned",
    refuser: "strict mode on a fine-tuned model",
    refused: STANDARD.refused.and(Keywords::of(&[
        MinLength,
        MaxLength,
        Pattern,
        Format,
        Minimum,
        Maximum,
        ExclusiveMinimum,
        ExclusiveMaximum,
        MultipleOf,
        PatternProperties,
        MinItems,
        MaxItems,
    ])),
    formats: &[],
    ..STANDARD
};

impl Profile {
    /// OpenAI's standard models.
    pub const OPENAI: &'static Self = &STANDARD;
    /// OpenAI's fine-tuned models, which accept no constraint on strings, numbers or array lengths.
    pub const OPENAI_FINE_TUNED: &'static Self = &FINE_TUNED;
    pub(crate) const ALL: [&'static Self; 2] = [Self::OPENAI, Self::OPENAI_FINE_TUNED];

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|profile| profile.name == name)
    }
}
