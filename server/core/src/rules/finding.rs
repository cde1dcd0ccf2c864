//! What a rule reports.

use super::{Fix, Kind, Rule};
use crate::provider::{Objection, Severity};
use crate::schema::place::Subject;
use crate::syntax::Span;

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The key or value at fault. With the rule, it identifies the finding.
    pub at: Span,
    /// The subschema or envelope that was being checked.
    pub site: Span,
    pub subject: Subject,
    pub kind: Kind,
    /// The row of the provider's table, for a finding about a schema.
    pub objection: Option<Objection>,
    pub related: Option<(Span, &'static str)>,
    pub fix: Option<Fix>,
    /// A guess at the author's intent. Only a chosen code action applies it.
    pub suggestion: Option<Fix>,
    /// A less likely guess.
    pub second_suggestion: Option<Box<Fix>>,
    /// The suggestion is more likely what the author wants than the fix is.
    pub suggestion_comes_first: bool,
    /// In the words of the language that the schema is written in, where that is not JSON.
    pub advice: Option<&'static str>,
    /// In JSON Lines, all the lines that have this fault.
    pub repeated_on: Box<[usize]>,
}

/// What tells one finding from the others in a document.
pub type FindingKey = (&'static str, Span);

impl Finding {
    pub fn of_kind(rule: &'static Rule, at: Span, kind: Kind) -> Self {
        Self {
            rule,
            severity: rule.severity,
            at,
            site: at,
            subject: Subject::default(),
            kind,
            objection: None,
            related: None,
            fix: None,
            suggestion: None,
            second_suggestion: None,
            suggestion_comes_first: false,
            advice: None,
            repeated_on: Box::default(),
        }
    }

    /// A finding about a file or a project, which has only words.
    pub fn new(rule: &'static Rule, at: Span, message: String) -> Self {
        Self::of_kind(rule, at, Kind::Text(message))
    }

    /// One that has no place in the text, and is shown at its start.
    pub fn about_file(rule: &'static Rule, message: String) -> Self {
        Self::new(rule, Span::new(0, 0), message)
    }

    /// Whether its fix closes or reshapes a value that other subschemas may describe too, so that choosing it
    /// brings along the merges that join them.
    pub fn may_need_merges(&self) -> bool {
        let changes_shape = |fix: &Fix| fix.changes_shape || super::may_reshape(self.rule);
        self.fix.as_ref().is_some_and(|fix| !fix.is_safe() && changes_shape(fix))
    }

    pub fn key(&self) -> FindingKey {
        (self.rule.code, self.at)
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

    /// Puts a better guess, if there is one, before the suggestion.
    pub fn rather_suggest(&mut self, better: Option<Fix>) -> &mut Self {
        if let Some(better) = better {
            self.second_suggestion = self.suggestion.replace(better).map(Box::new);
        }
        self
    }

    pub fn prefer_suggestion_if(&mut self, condition: bool) -> &mut Self {
        self.suggestion_comes_first = condition && self.suggestion.is_some();
        self
    }
}
