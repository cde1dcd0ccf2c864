//! A whole document as the API takes it: each schema converted, in the envelope that it came in.

use rustc_hash::FxHashSet;

use super::{Conversion, Selection, fix};
use crate::provider::Contents;
use crate::provider::Profile;
use crate::rules::{self, Finding};
use crate::syntax::{Document, Node, pointer};

/// The document with each schema converted and marked strict, and those conversions in order. For JSON Lines
/// it is an array of the lines.
pub fn convert_document(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
) -> Result<(Node, Vec<Conversion>), Vec<Finding>> {
    rules::envelope::require_readable(document, contents)?;
    let original = &document.main.root;
    let mut root = original.clone();
    let (mut conversions, mut obstacles) = (Vec::new(), Vec::new());
    for found in contents.schemas() {
        match Conversion::of(document, &found, profile) {
            Ok(conversion) => {
                fix::replace_schema(&mut root, &found.pointer(original), conversion.provider.clone());
                conversions.push(conversion);
            }
            Err(findings) => obstacles.extend(findings),
        }
    }
    if !obstacles.is_empty() {
        // Many schemas can lead to one fault in another file.
        let mut seen = FxHashSet::default();
        obstacles.retain(|obstacle| seen.insert(obstacle.at));
        rules::repeats::fold(&document.main, &mut obstacles);
        return Err(obstacles);
    }
    for holder in contents.holders().filter(|holder| holder.schema().is_some()) {
        if let Some(make_strict) = holder.make_strict
            && let Some(outer) = pointer::get_mut(&mut root, &pointer::to(original, holder.outer.span))
        {
            make_strict(outer);
        }
    }
    fix::fix_envelopes(&mut root, original, contents, profile, &Selection::Conversion);
    Ok((root, conversions))
}
