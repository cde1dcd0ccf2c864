//! A fault in the request, format or tool around a schema. Each provider finds and words its own.

use std::borrow::Cow;

use super::{Construct, Severity};
use crate::syntax::{Node, Span};

#[derive(Clone)]
pub struct Mistake {
    pub construct: Construct,
    pub severity: Severity,
    /// The key or value at fault.
    pub at: Span,
    /// The object that a fix is given.
    pub site: Span,
    pub problem: String,
    pub advice: Option<String>,
    pub api_error: Option<String>,
    pub related: Option<(Span, &'static str)>,
    pub fix: Option<EnvelopeFix>,
    /// A guess at the author's intent.
    pub suggestion: Option<EnvelopeFix>,
}

/// It leaves every schema as it is.
#[derive(Clone)]
pub struct EnvelopeFix {
    pub title: Cow<'static, str>,
    pub change: fn(&mut Node),
    pub is_safe: bool,
}

impl EnvelopeFix {
    pub fn new(title: impl Into<Cow<'static, str>>, change: fn(&mut Node)) -> Self {
        Self { title: title.into(), change, is_safe: true }
    }

    pub fn unsafe_if(self, condition: bool) -> Self {
        Self { is_safe: self.is_safe && !condition, ..self }
    }
}

impl Mistake {
    pub fn new(construct: Construct, at: Span, problem: impl Into<String>) -> Self {
        let (severity, problem) = (Severity::Error, problem.into());
        let (advice, api_error, related, fix, suggestion) = Default::default();
        Self { construct, severity, at, site: at, problem, advice, api_error, related, fix, suggestion }
    }

    pub fn advise(&mut self, advice: impl Into<String>) -> &mut Self {
        self.advice = Some(advice.into());
        self
    }

    /// Lowers an error to a warning, where the evidence for a refusal is in doubt.
    pub fn warning_if(&mut self, condition: bool) -> &mut Self {
        if condition {
            (self.severity, self.api_error) = (self.severity.min(Severity::Warning), None);
        }
        self
    }

    pub fn api_error(&mut self, wording: impl Into<String>) -> &mut Self {
        self.api_error = Some(wording.into());
        self
    }

    pub fn related(&mut self, span: Option<Span>, label: &'static str) -> &mut Self {
        self.related = span.map(|span| (span, label));
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<EnvelopeFix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    pub fn suggest(&mut self, suggestion: impl Into<Option<EnvelopeFix>>) -> &mut Self {
        self.suggestion = suggestion.into();
        self
    }
}
