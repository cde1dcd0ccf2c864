//! A finding as JSON. The fixed parts are spelt out, and only users' text is escaped.

use json_escape_simd::escape_into;

use super::Entry;

pub fn render(entry: &Entry<'_>, out: &mut Vec<u8>) {
    append!(out, r#"{"file":"#, entry.file, r#","rule":""#, entry.rule);
    append!(out, r#"","severity":""#, entry.severity.into(), r#"","message":"#);
    escape_into(entry.message, out);
    append!(out, r#","pointer":"#);
    escape_into(entry.pointer, out);
    let mut digits = itoa::Buffer::new();
    append!(out, r#","start":{"line":"#, digits.format(entry.start.line as u32));
    append!(out, r#","column":"#, digits.format(entry.start.column as u32));
    append!(out, r#"},"end":{"line":"#, digits.format(entry.end.line as u32));
    append!(out, r#","column":"#, digits.format(entry.end.column as u32));
    match &entry.fix {
        Some(fix) => {
            append!(out, r#"},"fix":{"title":"#);
            escape_into(fix.title, out);
            append!(
                out,
                r#","effect":""#,
                fix.effect.into(),
                r#"","safe":"#,
                if fix.safe { "true}" } else { "false}" }
            );
        }
        None => append!(out, r#"},"fix":null"#),
    }
    if let Some(wording) = entry.api_error {
        append!(out, r#","api_error":"#);
        escape_into(wording, out);
    }
    if !entry.sites.is_empty() {
        let sites = serde_json::Value::from_iter(entry.sites.iter().map(super::Region::to_json));
        append!(out, r#","sites":"#, &sites.to_string());
    }
    out.push(b'}');
}
