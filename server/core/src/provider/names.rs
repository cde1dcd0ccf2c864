//! The names under which schemas are sent when they are packaged. They follow from the source alone, so a
//! call finds its tool again.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::provider::Found;
use crate::syntax::Keyword::Title;

const LONGEST_NAME: usize = 64;

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// `admin.list` becomes `admin_list`.
pub fn respelt(name: &str) -> String {
    name.chars().take(LONGEST_NAME).map(|c| if is_name_character(c) { c } else { '_' }).collect()
}

/// The schema's own name, its title, or its file's name.
fn source_name<'n>(found: &Found<'n>, file: &'n str) -> &'n str {
    let stem = Path::new(file).file_name().and_then(|name| name.to_str()?.split('.').next());
    let names = [found.name(), found.root.text(Title), stem.filter(|stem| !stem.starts_with('<'))];
    names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("answer")
}

/// One name for each entry. Without `keeps_namespaces`, `find` in `billing` is `billing_find`.
pub fn sent_names(entries: &[Found<'_>], file: &str, keeps_namespaces: bool) -> Vec<String> {
    let full_name = |found: &Found<'_>| match found.namespace().filter(|_| !keeps_namespaces) {
        Some(namespace) => format!("{namespace}.{}", source_name(found, file)),
        None => source_name(found, file).to_owned(),
    };
    let named: Vec<_> = entries
        .iter()
        .map(|found| {
            let full = full_name(found);
            ((found.is_tool(), found.namespace().filter(|_| keeps_namespaces), respelt(&full)), full)
        })
        .collect();
    let mut claimants: FxHashMap<_, FxHashSet<&str>> = FxHashMap::default();
    for (claim, full) in &named {
        claimants.entry(claim).or_default().insert(full);
    }
    let settle = |(claim, full): &((bool, Option<&str>, String), String)| {
        let wanted = &claim.2;
        if wanted == full || claimants[claim].len() == 1 {
            return wanted.clone();
        }
        // Unlike a running number, this stays the same when the list is reordered.
        let suffix = format!("_{:08x}", fnv1a(full));
        format!("{}{suffix}", &wanted[..wanted.len().min(LONGEST_NAME - suffix.len())])
    };
    named.iter().map(settle).collect()
}

/// Written out because stored calls depend on it, and no hasher at hand promises to stay the same.
fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The indices of the entries that a user means by `name`. A lone schema that has no name takes any.
pub fn choose(entries: &[Found<'_>], file: &str, name: &str) -> Vec<usize> {
    let sent = sent_names(entries, file, false);
    let readings: [&dyn Fn(usize) -> bool; 4] = [
        &|index| entries[index].qualified_name().as_deref() == Some(name),
        &|index| entries[index].name() == Some(name),
        &|index| sent[index] == name,
        &|index| entries.len() == 1 && entries[index].name().is_none(),
    ];
    let mut matches = readings.iter().map(|is_meant| (0..entries.len()).filter(|&index| is_meant(index)).collect());
    matches.find(|indices: &Vec<usize>| !indices.is_empty()).unwrap_or_default()
}
