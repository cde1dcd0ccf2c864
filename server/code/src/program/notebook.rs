//! A Jupyter notebook as one Python module: its code cells, in order.

use schema_lsp_core::syntax::{Document, Node, Notation, Span};

use super::builder::Builder;
use super::python;

/// Leads from the joined code of the cells to the JSON that stores it.
#[derive(Default)]
pub struct OffsetMap {
    /// From each offset in the code on, the file has the same bytes at the other.
    runs: Vec<(u32, u32)>,
}

impl OffsetMap {
    pub fn stored(&self, start: u32, end: u32) -> Span {
        let stored = |offset: u32| {
            let run = self.runs.partition_point(|&(in_code, _)| in_code <= offset).checked_sub(1);
            run.map_or(0, |run| self.runs[run].1 + (offset - self.runs[run].0))
        };
        Span { start: stored(start), end: if end > start { stored(end - 1) + 1 } else { stored(start) } }
    }

    /// `written` is the JSON of a text, with its quotes.
    fn add(&mut self, code_offset: usize, text: &str, written: &str, file_offset: usize) {
        self.runs.push((code_offset as u32, file_offset as u32 + 1));
        let mut at = 1;
        for (offset, character) in text.char_indices() {
            let escape_length = match written.as_bytes().get(at..at + 2) {
                Some(b"\\u") => 6 * character.len_utf16(),
                Some([b'\\', _]) => 2,
                _ => 0,
            };
            at += escape_length.max(character.len_utf8());
            if escape_length > 0 && offset + character.len_utf8() < text.len() {
                self.runs.push(((code_offset + offset + character.len_utf8()) as u32, (file_offset + at) as u32));
            }
        }
    }
}

pub fn read(text: &str, builder: &mut Builder) {
    let document = match Document::parse("", builder.module.text.clone(), Notation::Json) {
        Ok(document) => document,
        Err(error) => return builder.fault(error.span, format!("it is no valid notebook: {}", error.message)),
    };
    let (mut code, mut offsets) = (String::new(), OffsetMap::default());
    let cells = document.main.root.field("cells").map_or(&[][..], Node::elements);
    let sources = cells
        .iter()
        .filter(|cell| cell.text_field("cell_type") == Some("code"))
        .filter_map(|cell| cell.field("source"));
    for source in sources {
        let pieces = if source.is_array() { source.elements() } else { std::slice::from_ref(source) };
        let Some(cell) = runnable(pieces.iter().filter_map(Node::as_str).collect()) else { continue };
        let mut offset = code.len();
        for (piece, content) in pieces.iter().filter_map(|piece| Some((piece, piece.as_str()?))) {
            offsets.add(offset, content, &text[piece.span.range()], piece.span.start as usize);
            offset += content.len();
        }
        code.extend([&cell, "\n"]);
    }
    builder.offsets = Some(offsets);
    python::read(&code, builder);
}

/// The cell with IPython's own lines blanked. `None` if it is no Python even then, as for `%%bash` or a draft.
fn runnable(cell: String) -> Option<String> {
    if python::parses(&cell) {
        return Some(cell);
    }
    let blanked = |line: &str| {
        let (content, indentation) = (line.trim(), line.len() - line.trim_start().len());
        if !content.starts_with(['%', '!']) && !content.starts_with("pip ") {
            return line.to_owned();
        }
        // A statement stays, in case it is the only one in its block.
        format!("{}0{}{}", &line[..indentation], " ".repeat(content.len() - 1), &line[indentation + content.len()..])
    };
    Some(cell.split_inclusive('\n').map(blanked).collect::<String>()).filter(|cell| python::parses(cell))
}
