//! Turns an extractor's clues into ranges of source files.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::protocol::{Clue, ClueKind};
use crate::project::files::Text;
use schema_lsp_code::{CodeFinding, Landmarks, Location};

/// Reads and parses each file once.
#[derive(Default)]
pub struct CodeFiles {
    texts: FxHashMap<PathBuf, Option<Arc<String>>>,
    landmarks: FxHashMap<PathBuf, Landmarks>,
}

impl CodeFiles {
    pub fn locate(&mut self, clues: &[Clue]) -> Option<Location> {
        clues.iter().find_map(|clue| self.follow(clue))
    }

    /// For a model, which must be shown somewhere even if its source cannot be read.
    pub fn locate_or_start(&mut self, clues: &[Clue]) -> Location {
        self.locate(clues).unwrap_or_else(|| Location {
            path: clues.first().map_or_else(|| "<no source>".into(), |clue| clue.file.clone()),
            ..Location::default()
        })
    }

    fn follow(&mut self, clue: &Clue) -> Option<Location> {
        let text = self.text(&clue.file)?;
        let offset = offset_of(&text, clue.line, clue.column)?;
        let range = match clue.kind {
            ClueKind::Named => self.landmarks(&clue.file, &text).named(&clue.key)?,
            ClueKind::Exact => word_at(&text, offset),
            ClueKind::Declaration => {
                self.landmarks(&clue.file, &text).declared_name(offset).unwrap_or_else(|| word_at(&text, offset))
            }
            ClueKind::Argument => self.landmarks(&clue.file, &text).key_in_arguments(offset, &clue.key)?,
            ClueKind::Value => self.landmarks(&clue.file, &text).key_of_value(offset, &clue.key)?,
        };
        Some(Location { path: clue.file.clone(), text, range })
    }

    /// `None` if a comment in the source turns its rule off there.
    pub fn unless_ignored(&mut self, found: CodeFinding) -> Option<CodeFinding> {
        let Location { path, text, range } = &found.location;
        (!self.landmarks(path, text).ignores(found.finding.rule.code, range.start)).then_some(found)
    }

    fn landmarks(&mut self, path: &Path, text: &Arc<String>) -> &Landmarks {
        self.landmarks.entry(path.to_owned()).or_insert_with(|| Landmarks::parse(path, text.clone()))
    }

    fn text(&mut self, path: &Path) -> Option<Arc<String>> {
        self.texts.entry(path.to_owned()).or_insert_with(|| Text::read(path).ok().map(|text| text.content)).clone()
    }
}

fn offset_of(text: &str, line: usize, column: usize) -> Option<usize> {
    let line_start: usize = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let mut units = 0;
    let (within, _) = text[line_start..].char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units >= column
    })?;
    Some(line_start + within)
}

fn word_at(text: &str, start: usize) -> Range<usize> {
    let length = text[start..].find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    start..length.map_or(text.len(), |length| start + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let text = "a\r\n'😀'; größe = 1";
        assert_eq!(&text[word_at(text, offset_of(text, 2, 7).unwrap())], "größe");
        assert_eq!(offset_of(text, 3, 1), None);
    }
}
