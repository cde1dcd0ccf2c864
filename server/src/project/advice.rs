//! Advice for somebody in an editor, whose server need not be on their `PATH`.

use schema_lsp_core::rules::{Finding, Kind};

pub(super) const RUN_FIX: &str = "run `schema-lsp --check --fix`";
pub(super) const USE_QUICK_FIX: &str = "generate it with the quick fix";

/// Each advice that names a command, with what an editor says instead.
const IN_EDITOR: [(&str, &str); 9] = [
    (RUN_FIX, USE_QUICK_FIX),
    ("use `schema-lsp convert`", "keep the schema in a file of its own"),
    ("`schema-lsp explain` lists them", "use the code that a finding shows"),
    ("`schema-lsp convert --as` puts a format around it", "put it in a `json_schema` format, under `schema`"),
    ("`schema-lsp convert --as tool` makes a function of it", "write it as a function, with `parameters`"),
    ("`schema-lsp convert --as chat-tool` makes a function of it", "write it as a function, with `parameters`"),
    ("`convert --python` runs the code", "a source is read and never run, so spell it out"),
    ("`convert --zod` runs the code", "a source is read and never run, so spell it out"),
    ("`schema-lsp --check` lists them all", "the rest appear as these are mended"),
];

pub fn in_editor(message: &str) -> String {
    IN_EDITOR.iter().fold(message.to_owned(), |message, (command, instead)| message.replace(command, instead))
}

/// Only the findings that carry their own words ever name a command.
pub fn reword_for_editor(finding: &mut Finding) {
    let words = match &mut finding.kind {
        Kind::Text(text) => Some(text),
        Kind::Envelope(mistake) => mistake.advice.as_mut(),
        _ => None,
    };
    if let Some(words) = words.filter(|words| words.contains("`schema-lsp ") || words.contains("`convert ")) {
        *words = in_editor(words);
    }
}
