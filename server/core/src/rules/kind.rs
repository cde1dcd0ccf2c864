//! What a finding says, as data. `wording` puts it into words for JSON, and each language's advice can go by it too.

use lean_string::LeanStr;

use crate::provider::{Construct, Mistake};
use crate::schema::Types;
use crate::syntax::Keyword;

/// A value that a kind quotes is its JSON text.
#[derive(Clone)]
pub enum Kind {
    // Keywords
    NotASchema {
        value: String,
    },
    MalformedValue {
        keyword: Keyword,
        value: Box<str>,
        expected: &'static str,
        likely_type: Option<Types>,
    },
    RepeatedName {
        keyword: Keyword,
        name: LeanStr,
    },
    MalformedPattern {
        error: &'static str,
    },
    MisspeltKeyword {
        written: LeanStr,
        meant: Keyword,
    },
    MisspeltDraft {
        meant: &'static str,
    },
    BooleanBound {
        keyword: Keyword,
    },
    OpenApiNullable,
    /// Without `types`, it is the dialect that lacks the keyword.
    InapplicableKeyword {
        keyword: Keyword,
        types: Option<Types>,
    },
    UnsupportedKeyword {
        keyword: Keyword,
    },

    // References
    RefElsewhere {
        reference: LeanStr,
    },
    EscapedRef {
        reference: LeanStr,
    },
    ExternalRef {
        reference: LeanStr,
        target: ExternalTarget,
    },
    DanglingRef {
        reference: LeanStr,
        likely: Option<String>,
    },
    AmbiguousRef {
        reference: LeanStr,
        reason: String,
    },
    RefCycle,
    /// With the first few keys beside `$ref`.
    RefSiblings {
        keys: Vec<LeanStr>,
        siblings: Siblings,
    },

    // Composition
    /// `reason` reads after "because".
    ContradictoryParts {
        is_in_branch: bool,
        reason: String,
    },
    AllOf {
        has_structure: bool,
        forbid_each_other: bool,
    },
    OneOf,
    UnionSiblings,
    UnionTypeConflict {
        types: Types,
    },

    // The root
    RootRef,
    RootUnion {
        keyword: Keyword,
        only_adds_conditions: bool,
    },
    RootKeyword {
        keyword: Keyword,
    },
    RootTypeList,
    RootOfOtherType {
        types: Types,
    },
    /// It has no `type`, and its keywords describe an object or else they do not.
    UntypedRoot {
        describes_object: bool,
    },

    // Types and values
    BooleanSchema {
        allows_all: bool,
    },
    EnumMismatch {
        value: String,
        keyword: Keyword,
        leaves_none: bool,
    },
    Unsatisfiable(Impossibility),
    /// `types` are those that its values or its keywords give it.
    MissingType {
        types: Types,
        lists_values: bool,
    },
    MixedEnum,
    UnwritableLiteral(Literal),
    NullableEnum,
    UnsupportedFormat {
        format: LeanStr,
        is_on_string: bool,
    },
    UnsupportedPattern {
        is_key: bool,
        feature: Construct,
        remedy: PatternRemedy,
    },
    UnrunnablePattern {
        is_key: bool,
        obstacle: &'static str,
    },
    HugeBound {
        keyword: Keyword,
    },

    // Arrays and objects
    Tuple,
    MissingItems,
    Map {
        declares_properties: bool,
    },
    UndeclaredRequired {
        name: LeanStr,
        likely: Option<LeanStr>,
        is_forbidden: bool,
    },
    MissingProperties,
    OpenObject,
    OddPropertyName {
        name: LeanStr,
    },
    OptionalProperty {
        name: LeanStr,
        needs_null: bool,
    },

    // Budgets
    ObjectsTooDeep {
        depth: usize,
    },
    ContainersTooDeep,
    LongEnum {
        values: usize,
        characters: usize,
    },
    OverBudget {
        budget: Construct,
        count: usize,
    },

    /// In its provider's words.
    Envelope(Box<Mistake>),
    /// About a file or a project, which reads the same in any language.
    Text(String),
}

#[derive(Clone)]
pub enum ExternalTarget {
    Read,
    Remote,
    /// With the reason.
    Unreadable(String),
}

/// What stands beside `$ref`.
#[derive(Clone, Copy)]
pub enum Siblings {
    Constraints,
    /// The dialect ignores them there.
    IgnoredConstraints,
    Annotations,
}

#[derive(Clone, Copy)]
pub enum Impossibility {
    EmptyEnum,
    UnlistedConstant,
    NotAnything,
    CrossedBounds(Types),
}

#[derive(Clone, Copy)]
pub enum Literal {
    WithQuote,
    WithLineFeed,
    Array,
    Object,
}

#[derive(Clone)]
pub enum PatternRemedy {
    Respell,
    /// For a pattern that has no fix, since it is a key.
    WriteAs(String),
    DoWithout,
    Widen,
    LeaveToCodec,
    /// The codec cannot run it either, because of this.
    Simplify(&'static str),
}

impl Kind {
    /// Whether it names a contradiction, which no value satisfies.
    pub fn leaves_no_value(&self) -> bool {
        matches!(
            self,
            Self::ContradictoryParts { .. }
                | Self::UnionTypeConflict { .. }
                | Self::Unsatisfiable(_)
                | Self::BooleanSchema { allows_all: false }
                | Self::EnumMismatch { leaves_none: true, .. }
                | Self::UndeclaredRequired { is_forbidden: true, .. }
        )
    }
}
