//! The order of imports that docs/architecture.md sets out.

use std::path::Path;

const LAYERS: [&str; 10] =
    ["syntax", "profile", "schema", "rewrite", "rules", "normalize", "codec", "project", "models", "lsp"];

#[test]
fn no_layer_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (index, layer) in LAYERS.into_iter().enumerate() {
        let root =
            Some(source.join(layer)).filter(|folder| folder.is_dir()).unwrap_or(source.join(format!("{layer}.rs")));
        for entry in ignore::Walk::new(root).map(Result::unwrap).filter(|entry| entry.path().is_file()) {
            let code = std::fs::read_to_string(entry.path()).unwrap();
            for later in LAYERS[index + 1..].iter().chain(&["cli", "api"]) {
                assert!(!code.contains(&format!("crate::{later}")), "{} imports {later}", entry.path().display());
            }
        }
    }
}
