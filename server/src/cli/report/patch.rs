//! Changes as a patch that `patch -p0` and `git apply -p0` take.

use std::io::{self, IsTerminal, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::time::{Duration, Instant};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline, group_diff_ops};

use super::human;
use crate::project::files::Text;

const CONTEXT_LINES: usize = 3;

/// The difference in one file. It is made of bytes, so that it also holds a byte order mark and line ends.
pub struct Patch(Vec<u8>);

impl Patch {
    /// `before` is `None` for a new file.
    pub fn new(path: &Path, before: Option<&Text>, after: &Text) -> Self {
        let (old, new) = (before.map(Text::to_bytes).unwrap_or_default(), after.to_bytes());
        if old == new {
            return Self(Vec::new());
        }
        let name = header_name(path);
        let mut out = format!("--- {}\n+++ {name}\n", if before.is_some() { &name } else { "/dev/null" }).into_bytes();
        let (old, new) = (lines(&old), lines(&new));
        let deadline = Instant::now() + Duration::from_secs(2);
        for hunk in
            group_diff_ops(capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)), CONTEXT_LINES)
        {
            out.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
            for step in hunk {
                if step.tag() == DiffTag::Equal {
                    append_lines(b' ', &old[step.old_range()], &mut out);
                } else {
                    append_lines(b'-', &old[step.old_range()], &mut out);
                    append_lines(b'+', &new[step.new_range()], &mut out);
                }
            }
        }
        Self(out)
    }

    /// On a terminal it is for reading. Anywhere else it must apply, byte for byte.
    pub fn print(&self) -> io::Result<()> {
        if !io::stdout().is_terminal() {
            return io::stdout().write_all(&self.0);
        }
        for line in String::from_utf8_lossy(&self.0).lines() {
            let style = match line.as_bytes().first() {
                Some(b'+') => anstyle::AnsiColor::Green.on_default(),
                Some(b'-') => anstyle::AnsiColor::Red.on_default(),
                _ => anstyle::Style::new(),
            };
            writeln!(anstream::stdout(), "{style}{}{style:#}", human::visible(line))?;
        }
        Ok(())
    }
}

/// The nearest folder in or above `here` that holds all the files. A patch may not name one by `..`.
pub fn common_folder<'a>(here: &'a Path, files: &[&Path]) -> &'a Path {
    here.ancestors().find(|folder| files.iter().all(|file| file.starts_with(folder))).unwrap_or(here)
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

fn append_lines(sign: u8, lines: &[&[u8]], out: &mut Vec<u8>) {
    for line in lines {
        out.push(sign);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// A name with a space or a control character is quoted as in C, which both tools read.
fn header_name(path: &Path) -> String {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !matches!(c, '"' | '\\');
    let name = path.to_str().map(|name| name.replace(MAIN_SEPARATOR, "/"));
    if let Some(name) = name.as_ref().filter(|name| name.chars().all(is_plain)) {
        return name.clone();
    }
    let escaped = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let bytes = name.as_ref().map_or(path.as_os_str().as_encoded_bytes(), String::as_bytes);
    format!("\"{}\"", bytes.iter().map(escaped).collect::<String>())
}
