//! Why a call has no result, in the form that a host makes an exception of.

use serde_json::{Value as Json, json};

use crate::Unconvertible;
use crate::codec::Problem;
use crate::codec::reply::Outcome;
use crate::syntax::pointer;

/// A model is told no more problems than these. `details` has them all.
const MOST_PROBLEMS_TOLD: usize = 20;

#[derive(Debug)]
pub struct Failure {
    /// `schema`, `invalid`, `invalid_json`, `refusal`, `incomplete`, `no_output` or `api_error`.
    pub kind: &'static str,
    pub message: String,
    /// A JSON object: `findings` for `schema`; `problems` and `feedback` for the next two; `refusal`; `reason`;
    /// nothing; `error`.
    pub details: String,
}

impl Failure {
    fn new(kind: &'static str, message: String, details: Json) -> Self {
        Self { kind, message, details: details.to_string() }
    }

    /// What the model's own validator found: the path to each value, and what is wrong with it.
    pub fn of_model(problems: Vec<(Vec<String>, String)>) -> Self {
        let problem = |(segments, message): (Vec<String>, String)| {
            let mut path = String::new();
            segments.iter().for_each(|segment| pointer::push(&mut path, segment));
            let message = Problem::sentence(&path, &format!("is not valid: {}", message.trim_end_matches('.')));
            Problem { path, ..Problem::general(message) }
        };
        Self::of_problems("invalid", &Vec::from_iter(problems.into_iter().map(problem)))
    }

    pub(super) fn of_argument(message: String) -> Self {
        Self::new("schema", message, json!({ "findings": [] }))
    }

    fn of_problems(kind: &'static str, problems: &[Problem]) -> Self {
        let told = problems.iter().take(MOST_PROBLEMS_TOLD).map(|problem| problem.message.clone());
        let more = problems.len().checked_sub(MOST_PROBLEMS_TOLD + 1).map(|more| format!("And {} more.", more + 1));
        let message = Vec::from_iter(told.chain(more)).join("\n");
        let feedback = format!("Your answer was not accepted. Answer again, with this corrected:\n{message}");
        Self::new(kind, message, json!({ "problems": problems, "feedback": feedback }))
    }
}

impl From<Vec<Problem>> for Failure {
    fn from(problems: Vec<Problem>) -> Self {
        Self::of_problems(
            if problems.iter().any(Problem::is_about_text) { "invalid_json" } else { "invalid" },
            &problems,
        )
    }
}

impl From<Unconvertible> for Failure {
    fn from(Unconvertible(faults): Unconvertible) -> Self {
        let lines = faults.iter().map(|fault| format!("\n#{}: {}", fault.pointer, fault.message));
        let message = format!("The schema has no provider form:{}", String::from_iter(lines));
        Self::new("schema", message, json!({ "findings": super::findings(&faults) }))
    }
}

impl From<Outcome> for Failure {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            // Of a reply as a whole, this means that it is none.
            Outcome::Invalid { errors } => {
                Self::of_argument(String::from_iter(errors.into_iter().map(|it| it.message)))
            }
            Outcome::InvalidJson { errors } => errors.into(),
            Outcome::Refusal { refusal } => {
                Self::new("refusal", format!("The model refused: {refusal}"), json!({ "refusal": refusal }))
            }
            Outcome::Incomplete { reason } => {
                Self::new("incomplete", format!("The reply is incomplete: {reason}"), json!({ "reason": reason }))
            }
            Outcome::ApiError { error } => {
                Self::new("api_error", format!("The API reported an error: {error}"), json!({ "error": error }))
            }
            Outcome::NoOutput { message } => Self::new("no_output", message, json!({})),
            Outcome::Ok { .. } => Self::new("no_output", "The reply has no answer.".to_owned(), json!({})),
        }
    }
}
