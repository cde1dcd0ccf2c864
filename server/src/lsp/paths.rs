//! The files that URIs name.

use std::path::PathBuf;

use tower_lsp::lsp_types::Url;

use crate::project::files;

/// `None` for a buffer that was never saved: it has another scheme, or is `file://`.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    let path = (uri.scheme() == "file").then(|| uri.to_file_path().ok())??;
    Some(files::normalized(&path)).filter(|path| path.file_name().is_some())
}
