//! Finds the Python that has the project's packages.

use std::env;
use std::path::{Path, PathBuf};

const IN_VIRTUAL_ENVIRONMENT: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
const ON_PATH: &str = if cfg!(windows) { "python" } else { "python3" };

/// The active virtual environment's, else that of the nearest one in or above `start`, else the
/// one on the `PATH`, which is also where an active Conda environment puts its own.
pub fn python(start: &Path) -> PathBuf {
    let active = env::var_os("VIRTUAL_ENV").filter(|path| !path.is_empty()).map(PathBuf::from);
    let local = || {
        let mut candidates = start.ancestors().flat_map(|folder| [".venv", "venv"].map(|name| folder.join(name)));
        candidates.find(|candidate| candidate.join("pyvenv.cfg").is_file())
    };
    active.or_else(local).map_or_else(|| ON_PATH.into(), |environment| environment.join(IN_VIRTUAL_ENVIRONMENT))
}
