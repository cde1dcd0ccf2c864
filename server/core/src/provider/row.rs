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

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub construct: Construct,
    pub strict: Support,
    /// In a tool or a format that is not strict.
    pub lax: Support,
    /// The API's error. [`Construct`] says what a `{}` in it stands for.
    pub wording: Option<&'static str>,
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

    pub const fn saying(self, wording: &'static str) -> Self {
        Self { wording: Some(wording), ..self }
    }

    pub const fn by(self, evidence: &'static [Evidence]) -> Self {
        Self { evidence, ..self }
    }

    pub(super) const fn support(&self, is_strict: bool) -> Support {
        if is_strict { self.strict } else { self.lax }
    }
}
