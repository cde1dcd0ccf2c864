//! Bytes on disk to text, and back without loss.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use schema_lsp_core::limits::MAX_BYTES;
use schema_lsp_core::syntax::{Notation, Span, SyntaxError};

/// Enough of a file to tell a schema from other data.
pub(super) const OPENING_BYTES: usize = 1 << 16;

#[derive(Clone)]
pub struct Text {
    pub content: Arc<String>,
    /// The encoding that a byte order mark announced.
    bom: Option<&'static Encoding>,
    /// Why `content` is not the whole file.
    pub fault: Option<SyntaxError>,
}

impl Text {
    pub fn new(content: String) -> Self {
        Self { content: content.into(), bom: None, fault: None }
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        let (file, mut bytes) = (File::open(path)?, Vec::with_capacity(OPENING_BYTES));
        // Most files end here, and asking for their length would take as long as reading them.
        if (&file).take(OPENING_BYTES as u64).read_to_end(&mut bytes)? < OPENING_BYTES {
            return Ok(Self::decode(&bytes));
        }
        let length = file.metadata()?.len();
        if length > MAX_BYTES as u64 {
            return Ok(Self { fault: Some(SyntaxError::too_large()), ..Self::decode(&bytes) });
        }
        bytes.reserve(length as usize);
        Self::read_rest(file, bytes)
    }

    /// `None` where there is no such file.
    pub fn read_if_present(path: &Path) -> io::Result<Option<Self>> {
        match Self::read_regular(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Reading a pipe or a device could wait forever.
    pub fn read_regular(path: &Path) -> io::Result<Self> {
        if path.metadata()?.is_file() { Self::read(path) } else { Err(io::Error::other("it is not a regular file")) }
    }

    pub fn read_opening(path: &Path) -> io::Result<Self> {
        Self::read_from(File::open(path)?.take(OPENING_BYTES as u64))
    }

    pub fn read_from(reader: impl Read) -> io::Result<Self> {
        Self::read_rest(reader, Vec::new())
    }

    fn read_rest(reader: impl Read, mut bytes: Vec<u8>) -> io::Result<Self> {
        reader.take((MAX_BYTES + 1 - bytes.len()) as u64).read_to_end(&mut bytes)?;
        Ok(Self::decode(&bytes))
    }

    fn decode(bytes: &[u8]) -> Self {
        let (content, _, is_malformed) = UTF_8.decode(bytes);
        let fault = match is_malformed.then(|| content.find('\u{fffd}')).flatten() {
            _ if bytes.len() > MAX_BYTES => Some(SyntaxError::too_large()),
            Some(at) => {
                Some(SyntaxError::new(Span::new(at, at + 3), "this byte is not valid UTF-8: save the file as UTF-8"))
            }
            None => None,
        };
        Self {
            content: content.into_owned().into(),
            bom: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
            fault,
        }
    }

    /// Other content, to be saved as this text was.
    pub fn with_content(&self, content: String) -> Self {
        Self { bom: self.bom, ..Self::new(content) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let marked = || format!("\u{feff}{}", self.content);
        match self.bom {
            None => self.content.as_bytes().to_vec(),
            Some(encoding) if encoding == UTF_16LE => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(_) => marked().into_bytes(),
        }
    }
}

/// A file as it was at some time, whether or not it existed.
pub struct Stamp {
    pub path: PathBuf,
    version: Option<(SystemTime, u64)>,
}

impl Stamp {
    pub fn of(path: PathBuf) -> Self {
        Self { version: Self::version(&path), path }
    }

    pub fn is_outdated(&self) -> bool {
        Self::version(&self.path) != self.version
    }

    fn version(path: &Path) -> Option<(SystemTime, u64)> {
        let metadata = path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}

pub fn notation_of(path: &Path) -> Option<Notation> {
    let extension = path.extension()?;
    let notations = [
        ("json", Notation::Json),
        ("jsonc", Notation::Jsonc),
        ("yaml", Notation::Yaml),
        ("yml", Notation::Yaml),
        ("jsonl", Notation::JsonLines),
    ];
    notations.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, notation)| notation)
}

/// The language of a text whose name does not tell.
pub fn notation_by_content(text: &str) -> Notation {
    let text = text.trim_start();
    let is_whole_value = |line| serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok();
    let has_object_on_each_line = text.starts_with('{')
        && text
            .split_once('\n')
            .is_some_and(|(first, rest)| rest.trim_start().starts_with('{') && is_whole_value(first));
    if has_object_on_each_line {
        return Notation::JsonLines;
    }
    // JSON is YAML too, but a broken JSON text deserves JSON's error.
    let looks_like_yaml = text.starts_with(|c: char| !"{[/\"".contains(c)) && text.contains(':');
    if looks_like_yaml { Notation::Yaml } else { Notation::Json }
}

/// Resolves `.` and `..` without asking the file system.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}

/// Resolves `.` and `..` as the file system does: `link/..` is the parent of what the link leads to.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut result = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.has_root() || result.file_name().is_some() => {
                if cfg!(unix) && result.is_symlink() {
                    result = result.canonicalize().unwrap_or(result);
                }
                result.pop();
            }
            other => result.push(other),
        }
    }
    result
}

/// The top of the git repository that a folder is in.
pub fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists())
}

#[cfg(unix)]
pub(super) fn hard_link_count(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::nlink(metadata)
}

#[cfg(not(unix))]
pub(super) fn hard_link_count(_: &Metadata) -> u64 {
    1
}

/// What the hard links to one file have in common, where the system tells.
#[cfg(unix)]
pub(super) fn inode(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().filter(|metadata| metadata.nlink() > 1).map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub(super) fn inode(_: &Path) -> Option<(u64, u64)> {
    None
}

/// Whether `path`, which need not exist, is in `folder` once symbolic links are followed.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    let existing = path
        .ancestors()
        .find(|ancestor| ancestor.symlink_metadata().is_ok())
        .and_then(|ancestor| ancestor.canonicalize().ok());
    existing.zip(folder.canonicalize().ok()).is_some_and(|(existing, folder)| existing.starts_with(folder))
}

/// The cause of an I/O error, without its number.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}
