//! `explain`.

use std::io::{self, Write};

use super::{Exit, Stop};
use crate::project::config::unknown;
use crate::rules::{self, Rule, manual};

pub fn run(code: Option<&str>, all: bool) -> Result<Exit, Stop> {
    let text = match code {
        Some(code) => {
            let rule = rules::named(code).ok_or_else(|| unknown("rule", code, rules::all().map(|rule| rule.code)))?;
            format!("{code}\n\n{}", manual::explanation(rule))
        }
        None if all => manual::reference(),
        None => {
            let line = |rule: &Rule| format!("{:<22}{:<9}{}\n", rule.code, <&str>::from(rule.severity), rule.summary);
            manual::alphabetical().into_iter().map(line).collect()
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(Exit::Fine)
}
