//! What a rule reports.

use std::borrow::Cow;
use std::fmt::{self, Write};

use lean_string::LeanStr;
use serde::Serialize;

use super::Rule;
use crate::rewrite::Rewriter;
use crate::syntax::{Node, Span, printable};

const USUAL_MESSAGE_BYTES: usize = 128;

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

/// What a rewrite does to the set of valid values, from the mildest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Effect {
    Exact,
    /// Every answer is still a valid value.
    Narrows,
    /// Answers need decoding.
    Reshapes,
    /// Leaves a residual check.
    Loosens,
}

impl Effect {
    /// What the user gives up, for a title.
    pub fn cost(self) -> Option<&'static str> {
        match self {
            Self::Exact | Self::Narrows => None,
            Self::Reshapes => Some("changes the answer's shape"),
            Self::Loosens => Some("drops a check"),
        }
    }
}

/// Changes one subschema. It is given the `at` of each chosen finding there.
pub type Rewrite = fn(&mut Rewriter<'_>, &mut Node, &[Span]);

#[derive(Clone, Copy)]
pub enum Action {
    Subschema(Rewrite),
    /// Changes the request or tool at the finding's `site`.
    Envelope(fn(&mut Node)),
    /// One of the normalizer's passes over the whole schema does it.
    WholeSchema,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    Always,
    /// Only where nothing else judges the same value.
    WhenAlone,
    Never,
}

#[derive(Clone)]
pub struct Fix {
    /// A command, without the cost that `effect` adds to it.
    pub title: Cow<'static, str>,
    pub effect: Effect,
    pub safety: Safety,
    pub action: Action,
}

impl Fix {
    pub fn new(effect: Effect, title: impl Into<Cow<'static, str>>, rewrite: Rewrite) -> Self {
        Self::by(effect, title, Action::Subschema(rewrite))
    }

    pub fn by(effect: Effect, title: impl Into<Cow<'static, str>>, action: Action) -> Self {
        let safety = match effect {
            Effect::Exact => Safety::Always,
            Effect::Narrows => Safety::WhenAlone,
            Effect::Reshapes | Effect::Loosens => Safety::Never,
        };
        Self { title: title.into(), effect, safety, action }
    }

    /// For a fix that keeps the meaning but deletes something that the author may want to mend.
    pub fn unsafe_if(self, condition: bool) -> Self {
        Self { safety: if condition { Safety::Never } else { self.safety }, ..self }
    }

    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Always
    }

    pub fn full_title(&self) -> Cow<'_, str> {
        self.effect.cost().map_or(Cow::Borrowed(&self.title), |cost| format!("{} ({cost})", self.title).into())
    }
}

/// The API's own wording, for people who search for it. Few reports show it, so it is kept in parts.
#[derive(Clone)]
pub struct ApiError {
    around: &'static [&'static str; 2],
    subject: LeanStr,
}

impl ApiError {
    pub fn append_to(&self, text: &mut String) {
        text.extend([self.around[0], &printable(&self.subject), self.around[1]]);
    }
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The key or value at fault. With the rule, it identifies the finding.
    pub at: Span,
    /// The subschema or envelope that was being checked.
    pub site: Span,
    pub message: String,
    pub api_error: Option<ApiError>,
    pub related: Option<(Span, &'static str)>,
    pub fix: Option<Fix>,
    /// A guess at the author's intent. Only a chosen code action applies it.
    pub suggestion: Option<Fix>,
    /// The suggestion is more likely what the author wants than the fix is.
    pub suggestion_comes_first: bool,
    /// It names a contradiction, which no value satisfies.
    pub leaves_no_value: bool,
}

impl Finding {
    pub fn new(rule: &'static Rule, at: Span, message: String) -> Self {
        Self {
            rule,
            severity: rule.severity,
            at,
            site: at,
            message,
            api_error: None,
            related: None,
            fix: None,
            suggestion: None,
            suggestion_comes_first: false,
            leaves_no_value: false,
        }
    }

    /// Lowers an error to a warning, where the evidence for a refusal is in doubt.
    pub fn warning_if(&mut self, condition: bool) -> &mut Self {
        if condition {
            self.severity = self.severity.min(Severity::Warning);
            self.api_error = None;
        }
        self
    }

    pub fn api_error(&mut self, wording: &'static str) -> &mut Self {
        self.api_error_on(LeanStr::from_static_str(wording), &["", ""])
    }

    /// For a wording that has a name or a number between two fixed parts.
    pub fn api_error_on(&mut self, subject: impl Into<LeanStr>, around: &'static [&'static str; 2]) -> &mut Self {
        self.api_error = Some(ApiError { around, subject: subject.into() });
        self
    }

    pub fn related(&mut self, span: Option<Span>, label: &'static str) -> &mut Self {
        self.related = span.map(|span| (span, label));
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    pub fn suggest(&mut self, suggestion: impl Into<Option<Fix>>) -> &mut Self {
        self.suggestion = suggestion.into();
        self
    }

    pub fn contradiction_if(&mut self, condition: bool) -> &mut Self {
        self.leaves_no_value = condition;
        self
    }

    pub fn prefer_suggestion_if(&mut self, condition: bool) -> &mut Self {
        self.suggestion_comes_first = condition && self.suggestion.is_some();
        self
    }
}

/// What the reader of findings needs. Wording them and forecasting their fixes each take much of a check.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Everything,
    /// A subschema's findings have no fix.
    Messages,
    /// Every message is empty.
    Fixes,
}

/// Collects one rule's findings.
pub struct Report<'a> {
    pub(super) rule: &'static Rule,
    pub(super) site: Span,
    pub(super) detail: Detail,
    pub(super) findings: &'a mut Vec<Finding>,
}

impl Report<'_> {
    pub fn add(&mut self, at: Span, message: fmt::Arguments<'_>) -> &mut Finding {
        let mut text = String::new();
        if self.detail != Detail::Fixes {
            text.reserve_exact(USUAL_MESSAGE_BYTES);
            text.write_fmt(message).expect("a string accepts any write");
        }
        self.findings.push_mut(Finding { site: self.site, ..Finding::new(self.rule, at, text) })
    }
}
