//! The one door for writes. It knows what may be written, and checks that a file is still what was read.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::Workspace;
use super::files::{self, Text};

/// A new text for a file that may be written. Only [`Workspace::propose`] makes one.
#[derive(Clone)]
pub struct Change {
    /// As it is shown.
    pub name: String,
    /// With no symbolic link in it.
    path: PathBuf,
    /// `None` where there was no file.
    before: Option<Text>,
    after: Text,
}

pub struct Written {
    /// The file had other hard links, which keep the old text.
    pub broke_hard_link: bool,
}

pub enum WriteError {
    /// Somebody else has written the file since it was read.
    Outdated,
    Io(io::Error),
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Workspace {
    /// The real path of a file that may be written, or why it may not. `path` is absolute, and spelt as it
    /// was reached.
    pub fn permit_write(&self, path: &Path) -> Result<PathBuf, String> {
        let (spelt, real) = (files::normalized(path), self.real_path(path));
        let root = self.real_path(&self.project_root(spelt.parent().unwrap_or(&spelt)));
        let Ok(inside) = real.strip_prefix(root) else {
            return Err(format!("a symbolic link leads out of the project, to {}", real.display()));
        };
        if inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err("it is inside .git".to_owned());
        }
        if real.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err("it is not a regular file".to_owned());
        }
        match self.belongs_to_source(&self.absolute(path)) {
            Ok(false) => Ok(real),
            Ok(true) => Err("it is a source, or a file that a source refers to".to_owned()),
            Err(error) => Err(format!("a config that may list it as a source has an error: {error}")),
        }
    }

    /// `before` is the text that `content` was worked out from.
    pub fn propose(&self, path: &Path, before: Option<Text>, content: String) -> Result<Change, String> {
        let name = self.display(&self.absolute(path));
        let refuse = |reason: &str| format!("cannot write {name}: {reason}");
        let path = self.permit_write(path).map_err(|reason| refuse(&reason))?;
        if let Some(fault) = before.as_ref().and_then(|before| before.fault.as_ref()) {
            return Err(refuse(&format!("it cannot be read whole ({})", fault.message)));
        }
        let after = match &before {
            Some(before) => before.with_content(content),
            None => Text::new(content),
        };
        Ok(Change { name, path, before, after })
    }
}

impl Change {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn before(&self) -> Option<&Text> {
        self.before.as_ref()
    }

    pub fn after(&self) -> &Text {
        &self.after
    }

    pub fn write(&self) -> Result<Written, String> {
        self.try_write().map_err(|error| self.explain(&error))
    }

    pub(super) fn explain(&self, error: &WriteError) -> String {
        let cause = match error {
            WriteError::Outdated => "it has changed since it was read, and was left as it is now".to_owned(),
            WriteError::Io(error) => files::cause(error),
        };
        format!("cannot write {}: {cause}", self.name)
    }

    /// Replaces the file in one step, so that a failure at any point leaves it as it was.
    pub(super) fn try_write(&self) -> Result<Written, WriteError> {
        let after = self.after.to_bytes();
        let outcome = match &self.before {
            Some(before) => replace(&self.path, &before.to_bytes(), &after),
            None => create(&self.path, &after),
        };
        match outcome {
            // Another run has made the same change.
            Err(WriteError::Outdated) if fs::read(&self.path).is_ok_and(|now| now == after) => {
                Ok(Written { broke_hard_link: false })
            }
            outcome => outcome,
        }
    }
}

/// Writes a file into a temporary folder, which is nobody's but ours.
pub fn write_scratch(folder: &TempDir, name: &str, content: &str) -> io::Result<PathBuf> {
    let path = folder.path().join(name);
    draft_of(&path, content.as_bytes(), None)?.persist(&path)?;
    Ok(path)
}

fn create(path: &Path, bytes: &[u8]) -> Result<Written, WriteError> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match draft_of(path, bytes, None)?.persist_noclobber(path) {
        Ok(_) => Ok(Written { broke_hard_link: false }),
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Err(WriteError::Outdated),
        Err(failure) => Err(failure.error.into()),
    }
}

fn replace(path: &Path, before: &[u8], after: &[u8]) -> Result<Written, WriteError> {
    let existing = path.metadata()?;
    if existing.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
    }
    let draft = draft_of(path, after, Some(&existing))?;
    #[cfg(unix)]
    let _turn = lock(path)?;
    // By its path, not through the lock: the run that we waited for has put another file there.
    if fs::read(path)? != before {
        return Err(WriteError::Outdated);
    }
    // As editors and formatters do, this leaves flushing to the system: it would take most of the run.
    draft.persist(path).map_err(io::Error::from)?;
    Ok(Written { broke_hard_link: files::hard_link_count(&existing) > 1 })
}

/// Keeps other runs from replacing the file between our last look at it and our write.
#[cfg(unix)]
fn lock(path: &Path) -> io::Result<File> {
    use std::time::{Duration, Instant};
    let (file, deadline) = (File::open(path)?, Instant::now() + Duration::from_secs(10));
    // Any other failure comes from a file system that has no locks.
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        if Instant::now() > deadline {
            return Err(io::Error::other("another program keeps it locked"));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(file)
}

fn draft_of(path: &Path, bytes: &[u8], existing: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let mut draft = tempfile::Builder::new().prefix(".schema-lsp-").make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        inherit_access(draft.as_file(), existing)?;
    }
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_or_appeared_since_it_was_read_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let (workspace, path) = (Workspace::new(vec![folder.path().to_owned()], None), folder.path().join("a.json"));
        for before in [Some(Text::new("[1]".to_owned())), None] {
            let change = workspace.propose(&path, before, "[2]".to_owned()).unwrap();
            fs::write(&path, "[3]").unwrap();
            assert!(change.write().is_err_and(|error| error.contains("has changed since it was read")));
            assert_eq!(fs::read_to_string(&path).unwrap(), "[3]");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
