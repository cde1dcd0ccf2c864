//! `explain`.

use std::io::{self, Write};

use super::{Exit, Stop};
use schema_lsp_core::Profile;
use schema_lsp_core::rules::{self, Rule, manual};
use schema_lsp_core::schema::spelling::unknown;

pub fn run(code: Option<&str>, all: bool, profile: &Profile) -> Result<Exit, Stop> {
    let text = match code {
        Some(code) => {
            let rule = rules::named(code).ok_or_else(|| unknown("rule", code, rules::all().map(|rule| rule.code)))?;
            format!("{code}\n\n{}", manual::explanation(rule, profile))
        }
        None if all => manual::reference(profile),
        None => {
            let line = |rule: &Rule| format!("{:<22}{:<9}{}\n", rule.code, <&str>::from(rule.severity), rule.summary);
            manual::alphabetical().into_iter().map(line).collect()
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(Exit::Fine)
}
