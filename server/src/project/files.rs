//! Bytes on disk to text, and back without loss.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::syntax::{Format, MAX_BYTES, Span, SyntaxError};

/// Enough of a file to tell a schema from other data.
const OPENING_BYTES: usize = 1 << 16;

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

    /// Replaces the file in one step, so that a failure at any point leaves it as it was.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        // Through a symbolic link, the file that it points to is replaced and the link stays.
        let (mut target, mut existing) = (std::path::absolute(path)?, path.symlink_metadata().ok());
        if existing.as_ref().is_some_and(Metadata::is_symlink) {
            (target, existing) = (fs::canonicalize(path).unwrap_or(target), path.metadata().ok());
        }
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        match &existing {
            Some(existing) if existing.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            Some(_) => {}
            None => fs::create_dir_all(folder)?,
        }
        let mut draft =
            tempfile::Builder::new().prefix(".schema-lsp-").make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = existing {
            inherit_access(draft.as_file(), &existing)?;
        }
        draft.as_file_mut().write_all(&self.to_bytes())?;
        // As editors and formatters do, this leaves flushing to the system: it would take most of the run.
        draft.persist(&target)?;
        Ok(())
    }
}

/// Gives a new file the owner and the permissions of the one that it replaces.
fn inherit_access(file: &File, old: &Metadata) -> io::Result<()> {
    let new = file.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
            // Only root can give a file away, and anyone else's file is rightly their own.
            fchown(file, Some(old.uid()), Some(old.gid())).ok();
        }
    }
    if new.permissions() == old.permissions() { Ok(()) } else { file.set_permissions(old.permissions()) }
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

pub fn format_of(path: &Path) -> Option<Format> {
    let extension = path.extension()?;
    let formats = [
        ("json", Format::Json),
        ("jsonc", Format::Jsonc),
        ("yaml", Format::Yaml),
        ("yml", Format::Yaml),
        ("jsonl", Format::JsonLines),
    ];
    formats.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)).map(|(_, format)| format)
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
