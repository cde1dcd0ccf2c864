//! One row of a provider's table.

use serde::Serialize;

use super::Construct;
use crate::syntax::Keywords;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// Advice.
    Hint,
    /// The API may refuse the request, or accepts it and does not do what the author meant.
    Warning,
    /// The API refuses the request.
    Error,
}

/// What a provider does with a construct, from the best on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// Nothing is reported, and nothing is rewritten. So is every construct that has no row.
    Enforced,
    /// It is accepted, and does not do what the author meant.
    Ignored,
    /// Reports disagree, or there are none.
    Doubtful,
    Refused,
}

/// A public document or report.
#[derive(Debug, PartialEq, Eq)]
pub struct Evidence {
    pub what: &'static str,
    pub date: &'static str,
    pub url: &'static str,
}

/// The API's error, split at its `{}`.
#[derive(Clone, Copy, Debug)]
pub struct Wording {
    pub before: &'static str,
    /// `None` where it has no argument.
    pub after: Option<&'static str>,
}

impl Wording {
    const fn of(error: &'static str) -> Self {
        let mut rest = error.as_bytes();
        while let [_, tail @ ..] = rest {
            if let [b'{', b'}', ..] = rest {
                let (before, from_argument) = error.split_at(error.len() - rest.len());
                return Self { before, after: Some(from_argument.split_at("{}".len()).1) };
            }
            rest = tail;
        }
        Self { before: error, after: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub construct: Construct,
    pub strict: Support,
    /// In a tool or a format that is not strict.
    pub lax: Support,
    pub wording: Option<Wording>,
    pub evidence: &'static [Evidence],
    /// For a budget: the most that is allowed.
    pub limit: usize,
    /// For [`Construct::Keyword`].
    pub keywords: Keywords,
}

impl Row {
    pub const fn new(construct: Construct, strict: Support) -> Self {
        let (lax, keywords) = (Support::Enforced, Keywords::NONE);
        Self { construct, strict, lax, wording: None, evidence: &[], limit: usize::MAX, keywords }
    }

    pub const fn refused(construct: Construct) -> Self {
        Self::new(construct, Support::Refused)
    }

    pub const fn doubtful(construct: Construct) -> Self {
        Self::new(construct, Support::Doubtful)
    }

    pub const fn ignored(construct: Construct) -> Self {
        Self::new(construct, Support::Ignored)
    }

    pub const fn keywords(support: Support, keywords: Keywords) -> Self {
        Self { keywords, ..Self::new(Construct::Keyword, support) }
    }

    pub const fn in_any_mode(self) -> Self {
        self.without_strict(self.strict)
    }

    pub const fn without_strict(self, lax: Support) -> Self {
        Self { lax, ..self }
    }

    pub const fn past(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// With the API's error. [`Construct`] says what a `{}` in it stands for.
    pub const fn saying(self, error: &'static str) -> Self {
        Self { wording: Some(Wording::of(error)), ..self }
    }

    pub const fn by(self, evidence: &'static [Evidence]) -> Self {
        Self { evidence, ..self }
    }

    pub(super) const fn support(&self, is_strict: bool) -> Support {
        if is_strict { self.strict } else { self.lax }
    }
}
