//! Every limit on input and on work, with what happens past it. None ends a search in silence: past it, the
//! input is refused with the limit's name, or the cautious answer is taken.
//!
//! A provider's budgets are no limits of ours, and stand in its table.

// Past these, the input is refused.

/// The size of a file, a value or an answer.
pub const MAX_BYTES: usize = 64 << 20;
/// The nesting of objects and arrays. It is jsonc-parser's own limit.
pub const MAX_DEPTH: usize = 512;
/// The nodes that YAML aliases add to a document.
pub(crate) const MAX_ALIASED_NODES: usize = 200_000;

// Past these, the schema gets no provider form or no codec.

/// The different sets of dynamic anchors on the ways through a schema.
pub(crate) const MOST_DYNAMIC_SCOPES: usize = 256;
/// The copies of subschemas that dynamic anchors call for.
pub(crate) const MOST_DYNAMIC_COPIES: usize = 100_000;
/// A chain of references. The validator's compile time grows with its square.
pub(crate) const LONGEST_CHAIN: usize = 25_000;
/// The branches that are looked at to open the unions that lead back to themselves.
pub(crate) const MOST_LOOPING_BRANCHES: usize = 2_000_000;
/// The nesting of a pattern's groups. It is the regex engine's own limit.
pub(crate) const DEEPEST_PATTERN: usize = 63;

// Past these, the value is refused.

/// The references under unions that validating one value may follow: a base, and more for each of its nodes.
pub(crate) const BASE_STEPS: usize = 50_000;
pub(crate) const LEAST_STEPS_PER_NODE: usize = 2_000;
/// A node may need each such reference, and is validated a few times over.
pub(crate) const STEPS_PER_REFERENCE: usize = 16;
/// A value's depth, times the longest chain of subschemas that hand one value on.
pub(crate) const MOST_OPEN_SUBSCHEMAS: usize = 500_000;
/// The steps that a pattern backtracks on one string.
pub(crate) const MOST_BACKTRACKING: usize = 200_000;
/// The validations that show which of an answer's nulls must stay.
pub(crate) const MOST_NULL_TRIALS: usize = 512;
/// The nulls that are tried as the only one to drop, where the value is invalid with none and with all.
pub(crate) const MOST_NULLS_TRIED_ALONE: usize = 64;
/// The rounds of wrapping branches whose answers overlap. `encode` refuses a value whose answer is still shared.
pub(crate) const MOST_WRAPPING_ROUNDS: usize = 8;

// Past these, a constraint is left to the codec, and the preview lists it as a residual check.

/// The subschemas that are visited while merges inline definitions: a base, and more for each node of the source.
pub(crate) const BASE_INLINING_BUDGET: usize = 20_000;
pub(crate) const INLINING_BUDGET_PER_NODE: usize = 4;
/// The depth at which merges still inline definitions.
pub(crate) const DEEPEST_INLINING: usize = 200;
/// The definitions that one merge inlines.
pub(crate) const MOST_INLINED: usize = 64;
/// The branches that merging two unions gives.
pub(crate) const MOST_COMBINATIONS: usize = 32;
/// The nodes that are copied to move what stands beside a union into its branches.
pub(crate) const MOST_COPIED: usize = 4000;
/// The bytes of a literal prefix or suffix that two patterns are joined by.
pub(crate) const LONGEST_AFFIX: usize = 200;
/// The declarations of a property under conditions. Past them it is sent as any value.
pub(crate) const MOST_VARIANTS: usize = 16;
/// The branches of a `oneOf` that are compared in pairs, to prove that no value matches two.
pub(crate) const MOST_COMPARED_IN_PAIRS: usize = 48;
/// The required properties of a `oneOf`'s branch that are tried as its tag, and as what tells a pair apart.
pub(crate) const MOST_TAGS_TRIED: usize = 16;
pub(crate) const MOST_REQUIRED_COMPARED: usize = 32;

// Past these, the cautious answer is taken.

/// The subschemas that a question about types visits. Then any type is possible, and null is not certain.
pub(crate) const MOST_VISITED_FOR_TYPES: u32 = 200;
/// The subschemas that `$ref` and `allOf` add to one. Then it has something to merge, and nothing is proved
/// from the rest.
pub(crate) const MOST_CONJUNCTS: usize = 32;
/// The descriptions of one value that a chosen fix compares. Then they are merged along with it.
pub(crate) const MOST_JUDGES: usize = 128;
/// The merges that are tried to forecast one. Then the fix is unsafe, and may drop a check.
pub(crate) const MOST_FORECAST_MERGES: usize = 64;
/// The references and one-branch unions that are followed to a `default` or a tag. Then there is none, and
/// null stands for an absent property.
pub(crate) const MOST_ALIASES: usize = 16;
/// The nested unions that are opened to list the branches of one. The rest count as one branch each.
pub(crate) const MOST_OPENED_UNIONS: usize = 64;
/// The pairs of branches that are compared for a fix's safety. Then they are alike, and the fix is unsafe.
pub(crate) const MOST_PAIRS_FOR_SAFETY: usize = 2_000;
/// The comparisons of reshaped branches in one round, and their depth. Then the branches are kept apart.
pub(crate) const MOST_OVERLAP_COMPARISONS: usize = 2_000_000;
pub(crate) const DEEPEST_OVERLAP_COMPARISON: usize = 24;
/// The steps that a pattern backtracks on a listed value. Then the value is not reported, and the codec checks it.
pub(crate) const MOST_BACKTRACKING_IN_CHECKS: usize = 20_000;
/// The depth of required properties at which two descriptions are compared. A deeper contradiction gets no
/// warning, and `convert` still finds it.
pub(crate) const DEEPEST_CONTRADICTION: usize = 4;
/// The undeclared names in one `required`, and the definitions, that "did you mean" considers. Then the
/// finding has its plain advice.
pub(crate) const MOST_NAMES_GUESSED: usize = 16;
pub(crate) const MOST_DEFINITIONS_GUESSED: usize = 500;
/// The corrections tried on a document that has just ceased to look like a schema, and the levels searched for
/// them. Then it is taken for data.
pub(crate) const MOST_SLIPS_TRIED: usize = 64;
pub(crate) const DEEPEST_SLIP: usize = 6;

// Past these, the same answer takes more work.

/// The depth and the size up to which a pattern is sure to compile. Then it is compiled to find out. The engine's
/// form is deeper than the pattern.
pub(crate) const SURE_PATTERN_DEPTH: usize = 12;
pub(crate) const SURE_PATTERN_SIZE: u64 = 100_000;
/// No pattern this short, with its counts counted, reaches [`SURE_PATTERN_SIZE`]. A longer one is measured.
pub(crate) const SURE_PATTERN_LENGTH: usize = 2_000;
/// The repeats that a pattern must make. The backtracking engine takes no step for those, so `(\b){999999999}`
/// would run unchecked. Then the pattern is respelt to count them.
pub(crate) const MOST_UNCHECKED_REPEATS: u64 = 1_000;
/// The compiled patterns that a thread keeps. Then it starts over.
pub(crate) const MOST_CACHED_PATTERNS: usize = 2_048;

// Past these, what is left is still reported.

/// The rewrites of one subschema, in case two rules undo each other.
pub(crate) const MOST_REWRITES: usize = 100;
/// The rounds of safe fixes in one run. An exact merge can make more fixes safe.
pub(crate) const MOST_SAFE_ROUNDS: usize = 8;

// Past these, a list or a text is cut.

/// The problems that are listed for one invalid value.
pub(crate) const MOST_PROBLEMS: usize = 100;
/// The characters of a subschema that a description quotes for a residual check, and for JSON text.
pub(crate) const LONGEST_QUOTED_CHECK: usize = 600;
pub(crate) const LONGEST_QUOTED_SCHEMA: usize = 4000;
/// The subschemas of a list that such a description names.
pub(crate) const MOST_QUOTED_ALTERNATIVES: usize = 50;
/// The letters of a name that "did you mean" compares.
pub(crate) const MOST_LETTERS_COMPARED: usize = 64;
/// The lines that are named for a fault that JSON Lines repeat.
pub(crate) const MOST_LINES_LISTED: usize = 5;
/// The other rules that a fix's title names. Then it counts them.
pub(crate) const MOST_RULES_NAMED: usize = 3;

// Past both of these, a fix's title says how much the file grows.

pub(crate) const QUIET_GROWTH_FACTOR: usize = 4;
pub(crate) const QUIET_GROWTH_BYTES: usize = 10_000;
