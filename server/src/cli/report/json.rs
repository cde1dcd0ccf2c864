//! A finding as JSON. A large run writes a hundred megabytes of these, so the fixed parts are
//! spelt out and only users' text is escaped.

use std::io;

use super::{Entry, raw};
use crate::syntax::LineColumn;

pub fn render(entry: &Entry<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    raw(
        out,
        &[r#"{"file":"#, entry.file, r#","rule":""#, entry.rule, r#"","severity":""#, entry.severity.into(), "\""],
    );
    text(out, r#","message":"#, entry.message);
    text(out, r#","pointer":"#, entry.pointer);
    position(out, r#","start":"#, entry.start);
    position(out, r#","end":"#, entry.end);
    match &entry.fix {
        Some(fix) => {
            text(out, r#","fix":{"title":"#, fix.title);
            raw(out, &[r#","effect":""#, fix.effect.into(), r#"","safe":"#, if fix.safe { "true}" } else { "false}" }]);
        }
        None => raw(out, &[r#","fix":null"#]),
    }
    if let Some(wording) = entry.api_error {
        text(out, r#","api_error":"#, wording);
    }
    out.push(b'}');
    Ok(())
}

fn text(out: &mut Vec<u8>, opening: &str, value: &str) {
    raw(out, &[opening]);
    json_escape_simd::escape_into(value, out);
}

fn position(out: &mut Vec<u8>, opening: &str, LineColumn { line, column }: LineColumn) {
    raw(
        out,
        &[
            opening,
            r#"{"line":"#,
            itoa::Buffer::new().format(line),
            r#","column":"#,
            itoa::Buffer::new().format(column),
            "}",
        ],
    );
}
