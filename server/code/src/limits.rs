//! Every limit on the reading of code, with what happens past it.

// Past these, the file is not read, and the report says so.

pub const MOST_FILE_BYTES: usize = 16 << 20;
/// A file this large whose lines are on average longer than [`LONGEST_AVERAGE_LINE`] is a minified bundle.
pub const SMALLEST_BUNDLE: usize = 16 << 10;
pub const LONGEST_AVERAGE_LINE: usize = 500;
/// The brackets that are open at once. The parsers recurse on them.
pub const MOST_OPEN_BRACKETS: usize = 5_000;

// Past these, the expression is unread.

/// The nesting of expressions in the text, and of expressions that are being worked out.
pub const DEEPEST_EXPRESSION: usize = 1_500;
/// The nesting of calls of the program's own functions.
pub const DEEPEST_CALL: usize = 24;
/// The expressions that are worked out for one site.
pub const MOST_STEPS: usize = 500_000;
/// Those for the condition of a branch, and for a callee that might change its argument. Either may lead into all
/// the rest of the program, and neither is part of a schema.
pub const MOST_STEPS_ASIDE: usize = 40;
/// Those for the client of a call, and for what a call of the program's own function returns.
pub const MOST_STEPS_IN_CALL: usize = 1_000;
/// What each element adds to that, where a function goes through a list.
pub const STEPS_PER_ELEMENT: usize = 30;
/// The values that one expression may have.
pub const MOST_OPTIONS: usize = 64;
/// The nesting of a schema, and its subschemas with every copy counted.
pub const DEEPEST_SCHEMA: usize = 100;
pub const MOST_SUBSCHEMAS: usize = 100_000;
/// The length of a text or a list that the program joins from others.
pub const LONGEST_JOINED: usize = 1 << 20;

/// The wrappers that are followed from a site. Past them, the site is listed at the last, as unread.
pub const MOST_CALLERS: usize = 4;
/// The same from a literal that is in no request.
pub const MOST_CALLERS_OF_LITERAL: usize = 2;
/// The ways from one site to its callers. The rest are listed at their wrapper, as unread.
pub const MOST_ROUTES: usize = 2_000;
/// The sets of versions that one site is tried with. What the rest would change is not named.
pub const MOST_VERSION_TRIALS: usize = 8;
