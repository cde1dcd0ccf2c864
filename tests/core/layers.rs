//! The borders that docs/architecture.md sets out.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] = ["syntax", "schema", "provider", "rewrite", "rules", "suppress", "lower", "codec", "host"];

/// Each file of a layer with its text, up to its tests.
fn files_of(layer: &str) -> Vec<(PathBuf, String)> {
    let (mut files, mut pending) = (Vec::new(), vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)]);
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if path.ends_with("tests.rs") => {}
            Err(_) => {
                let text = std::fs::read_to_string(&path).unwrap();
                files.push((path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
            }
        }
    }
    files
}

#[test]
fn no_layer_imports_a_later_one() {
    for (index, layer) in LAYERS.into_iter().enumerate() {
        for (path, code) in files_of(layer) {
            for later in &LAYERS[index + 1..] {
                assert!(!code.contains(&format!("crate::{later}")), "{} imports {later}", path.display());
            }
        }
    }
}

#[test]
fn only_the_provider_layer_reaches_into_a_providers_folder() {
    for (path, code) in LAYERS.into_iter().filter(|&layer| layer != "provider").flat_map(files_of) {
        let uses = ["openai::", ".openai", "OPENAI"].map(|name| code.contains(name));
        assert_eq!(uses, [false; 3], "in {}", path.display());
    }
}

#[test]
fn the_core_brings_no_runtime_along() {
    let arguments = ["tree", "--offline", "--edges=normal", "--prefix=none", "--package=schema-lsp-core"];
    let tree = std::process::Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let tree = String::from_utf8(tree.stdout).unwrap();
    let crates: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains(&"jsonschema"), "{tree}");
    for unwanted in ["clap", "tokio", "rayon", "mimalloc", "reqwest"] {
        assert!(!crates.contains(&unwanted), "{unwanted} is among:\n{tree}");
    }
}
