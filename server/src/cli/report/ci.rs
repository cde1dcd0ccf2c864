//! The formats that CI systems read: GitHub annotations, SARIF and JUnit.

use std::borrow::Cow;
use std::io::{self, Write};

use json_escape_simd::escape_into;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode_byte, utf8_percent_encode};
use quick_xml::escape::escape;
use serde_json::json;

use super::{Entry, ReportFormat, names};
use schema_lsp_core::Profile;
use schema_lsp_core::rules::{self, Severity};
use schema_lsp_core::syntax::{LineColumn, has_byte, printable, shorten};

/// Only a step's first ten annotations are placed, and the log shows the rest by their message alone.
pub fn github(entry: &Entry<'_>, file_in_message: &str, out: &mut Vec<u8>) {
    let level = match entry.severity {
        Severity::Hint => "notice",
        other => other.into(),
    };
    let (start, end, mut digits) = (entry.start, entry.end, itoa::Buffer::new());
    append!(out, "::", level, " file=", entry.file);
    append!(out, ",line=", digits.format(start.line as u32), ",col=", digits.format(start.column as u32));
    append!(out, ",endLine=", digits.format(end.line as u32), ",endColumn=", digits.format(end.column as u32));
    append!(out, ",title=", entry.rule, "::", file_in_message, ":", digits.format(start.line as u32));
    append!(out, ":", digits.format(start.column as u32), ": ", &github_message(entry.message), "\n");
}

/// A file's name as a property of an annotation, and as a part of its message.
pub fn github_names(name: &str) -> (String, String) {
    let name = names::from_repository_root(name);
    (github_property(&name), github_message(&name).into_owned())
}

fn github_message(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if has_byte(&text, |byte| byte == b'%') { text.replace('%', "%25").into() } else { text }
}

/// In a workflow command, a line break ends the command, and a comma or colon ends a property.
fn github_property(text: &str) -> String {
    let needs_escape = |byte: u8| byte.is_ascii_control() || matches!(byte, b'%' | b',' | b':');
    if !has_byte(text, needs_escape) {
        return text.to_owned();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if u8::try_from(character).is_ok_and(needs_escape) {
            escaped.push_str(percent_encode_byte(character as u8));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn sarif_level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.into() }
}

pub fn sarif_opening() -> String {
    let describe = |rule: &rules::Rule| {
        json!({
            "id": rule.code,
            "shortDescription": { "text": rule.summary },
            "fullDescription": { "text": first_paragraph(rule.manual) },
            "help": { "text": rule.manual.trim(), "markdown": rules::manual::explanation(rule, Profile::OPENAI) },
            "defaultConfiguration": { "level": sarif_level(rule.severity) },
        })
    };
    let rules: Vec<_> = rules::all().map(describe).collect();
    let tool = json!({ "driver": { "name": "schema-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    let log = r#""$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0""#;
    format!(r#"{{{log}, "runs": [{{"tool": {tool}, "columnKind": "unicodeCodePoints", "results": ["#) + "\n"
}

/// GitHub takes at most 1,024 characters here.
fn first_paragraph(manual: &str) -> String {
    shorten(&manual.trim().split("\n\n").next().unwrap_or_default().replace('\n', " "), 1000).into_owned()
}

pub fn sarif_closing(failures: &[String]) -> String {
    let notification = |failure: &String| json!({ "level": "error", "message": { "text": sarif_text(failure) } });
    let notifications: Vec<_> = failures.iter().map(notification).collect();
    let invocation = json!({ "executionSuccessful": failures.is_empty(), "toolExecutionNotifications": notifications });
    format!("\n], \"invocations\": [{invocation}]}}]}}\n")
}

/// Even in plain text, SARIF reads `[text](target)` as a link.
fn sarif_text(text: &str) -> Cow<'_, str> {
    if has_byte(text, |byte| byte == b']') { text.replace("](", "\\](").into() } else { text.into() }
}

/// As a JSON string.
pub fn sarif_uri(file: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let relative = |()| utf8_percent_encode(&file.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED).to_string();
    json_escape_simd::escape(&url::Url::from_file_path(file).map_or_else(relative, String::from))
}

pub fn sarif(entry: &Entry<'_>, out: &mut Vec<u8>) {
    append!(
        out,
        r#"{"ruleId":""#,
        entry.rule,
        r#"","level":""#,
        sarif_level(entry.severity),
        r#"","message":{"text":"#
    );
    escape_into(sarif_text(entry.message), out);
    append!(out, r#"},"locations":[{"#);
    sarif_location(entry.file, entry.start, entry.end, out);
    append!(out, "}]");
    for (id, site) in entry.sites.iter().enumerate() {
        append!(out, if id == 0 { r#","relatedLocations":["# } else { "," }, r#"{"id":"#, &id.to_string(), ",");
        sarif_location(&ReportFormat::Sarif.file_name(&site.file), site.start, site.end, out);
        append!(out, r#","message":{"text":"sent here"}}"#);
    }
    append!(out, if entry.sites.is_empty() { "}" } else { "]}" });
}

fn sarif_location(uri: &str, start: LineColumn, end: LineColumn, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    append!(out, r#""physicalLocation":{"artifactLocation":{"uri":"#, uri, r#"},"region":{"#);
    append!(out, r#""startLine":"#, digits.format(start.line as u32));
    append!(out, r#","startColumn":"#, digits.format(start.column as u32));
    append!(out, r#","endLine":"#, digits.format(end.line as u32));
    append!(out, r#","endColumn":"#, digits.format(end.column as u32), "}}");
}

/// XML cannot hold control characters, or these two, even as references.
fn xml(text: &str) -> String {
    escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// A failing case for an error or a warning.
pub fn junit_case(entry: &Entry<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    if entry.severity == Severity::Hint {
        return Ok(());
    }
    let (LineColumn { line, column }, rule, severity) = (entry.start, entry.rule, <&str>::from(entry.severity));
    let (file, message, body) = (xml(entry.file), xml(entry.message), xml(&entry.one_line()));
    writeln!(out, r#"    <testcase name="{rule} at {line}:{column}" classname="{file}" file="{file}" line="{line}">"#)?;
    writeln!(out, r#"      <failure type="{severity}" message="{message}">{body}</failure>"#)?;
    writeln!(out, "    </testcase>")
}

/// A file's failing cases as a suite, or else a suite of one case that passes.
pub fn junit_suite(file: &str, failures: usize, cases: &[u8]) -> Vec<u8> {
    let (file, tests) = (xml(file), failures.max(1));
    let opening = format!(r#"  <testsuite name="{file}" tests="{tests}" failures="{failures}" errors="0">"#);
    let passing = format!("    <testcase name=\"schema-lsp\" classname=\"{file}\"/>\n");
    [opening.as_bytes(), b"\n", if failures == 0 { passing.as_bytes() } else { cases }, b"  </testsuite>\n"].concat()
}

/// A suite with an error for each thing that the run could not do, if there is any.
pub fn junit_closing(failures: &[String]) -> String {
    let mut lines = Vec::new();
    if !failures.is_empty() {
        let count = failures.len();
        lines.push(format!(r#"  <testsuite name="schema-lsp" tests="{count}" failures="0" errors="{count}">"#));
        for (number, message) in (1..).zip(failures.iter().map(|failure| xml(failure))) {
            lines.push(format!(r#"    <testcase name="run error {number}" classname="schema-lsp">"#));
            lines.push(format!(r#"      <error message="{message}">{message}</error>"#));
            lines.push("    </testcase>".to_owned());
        }
        lines.push("  </testsuite>".to_owned());
    }
    lines.push("</testsuites>\n".to_owned());
    lines.join("\n")
}
