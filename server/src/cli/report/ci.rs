//! The formats that CI systems read: GitHub annotations, SARIF and JUnit.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use quick_xml::escape::escape;
use serde_json::json;

use super::{Entry, FileReport, raw};
use crate::rules::{self, Severity};
use crate::syntax::printable;

pub fn github(entry: &Entry<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    let level = match entry.severity {
        Severity::Hint => "notice",
        other => other.into(),
    };
    let (start, end) = (entry.start, entry.end);
    raw(out, &["::", level, " file="]);
    // In a workflow command, a line break ends the command, and a comma or colon ends a property.
    percent_escape(entry.file, b"%,:", out)?;
    for (name, number) in
        [(",line=", start.line), (",col=", start.column), (",endLine=", end.line), (",endColumn=", end.column)]
    {
        raw(out, &[name, itoa::Buffer::new().format(number)]);
    }
    raw(out, &[",title=", entry.rule, "::"]);
    percent_escape(&printable(&entry.message), b"%", out)?;
    writeln!(out)
}

fn percent_escape<const N: usize>(text: &str, special: &[u8; N], out: &mut Vec<u8>) -> io::Result<()> {
    let is_special = |byte: u8| special.iter().fold(byte.is_ascii_control(), |found, &other| found | (other == byte));
    if !text.bytes().fold(false, |found, byte| found | is_special(byte)) {
        return out.write_all(text.as_bytes());
    }
    text.bytes().try_for_each(|byte| if is_special(byte) { write!(out, "%{byte:02X}") } else { out.write_all(&[byte]) })
}

fn sarif_level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.into() }
}

pub fn sarif_opening() -> String {
    let describe = |rule: &rules::Rule| {
        json!({
            "id": rule.code,
            "shortDescription": { "text": rule.summary },
            "help": { "text": rule.manual.trim(), "markdown": rules::manual::explanation(rule) },
            "defaultConfiguration": { "level": sarif_level(rule.severity) },
        })
    };
    let driver = json!({ "name": "schema-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules::all().map(describe).collect::<Vec<_>>() });
    format!(
        r#"{{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{{"tool": {{"driver": {driver}}}, "columnKind": "unicodeCodePoints", "results": [{}"#,
        '\n'
    )
}

pub fn sarif(entry: &Entry<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let uri = url::Url::from_file_path(entry.file).map_or_else(
        |()| utf8_percent_encode(&entry.file.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED).to_string(),
        String::from,
    );
    // Even in plain text, SARIF reads `[text](target)` as a link.
    let text = entry.message.replace("](", "\\](");
    let region = json!({ "startLine": entry.start.line, "startColumn": entry.start.column, "endLine": entry.end.line, "endColumn": entry.end.column });
    let result = json!({
        "ruleId": entry.rule,
        "level": sarif_level(entry.severity),
        "message": { "text": text },
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } }],
    });
    Ok(serde_json::to_writer(out, &result)?)
}

/// A suite for the file, with a case for each error or warning, or one that passes.
pub fn junit(report: &FileReport<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    // XML cannot hold control characters, or these two, even as references.
    let xml = |text: &str| escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned();
    let failures: Vec<&Entry<'_>> = report.entries.iter().filter(|entry| entry.severity > Severity::Hint).collect();
    let name = xml(report.name);
    writeln!(
        out,
        r#"  <testsuite name="{name}" tests="{}" failures="{}" errors="0">"#,
        failures.len().max(1),
        failures.len()
    )?;
    if failures.is_empty() {
        writeln!(out, r#"    <testcase name="schema-lsp" classname="{name}"/>"#)?;
    }
    for entry in failures {
        let (line, column, severity) = (entry.start.line, entry.start.column, <&str>::from(entry.severity));
        writeln!(
            out,
            r#"    <testcase name="{} at {line}:{column}" classname="{name}" file="{name}" line="{line}">"#,
            entry.rule
        )?;
        writeln!(
            out,
            r#"      <failure type="{severity}" message="{}">{}</failure>"#,
            xml(&entry.message),
            xml(&entry.one_line())
        )?;
        writeln!(out, "    </testcase>")?;
    }
    writeln!(out, "  </testsuite>")
}
