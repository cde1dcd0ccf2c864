//! The files that URIs name.

use std::path::PathBuf;

use tower_lsp::lsp_types::Url;

use crate::project::files;

/// `None` for any other scheme, such as that of a buffer that was never saved.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?.map(|path| files::normalized(&path))
}
