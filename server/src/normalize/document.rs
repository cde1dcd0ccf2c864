//! A whole document as the API takes it: each schema converted, in the envelope that it came in.

use super::{Conversion, Selection, fix};
use crate::profile::Profile;
use crate::rules::{self, Finding};
use crate::schema::envelope::{Contents, Purpose};
use crate::syntax::{Document, Node, pointer};

/// The document with each schema converted and marked strict, and those conversions in order.
pub fn convert_document(
    document: &Document,
    contents: &Contents<'_>,
    profile: &'static Profile,
) -> Result<(Node, Vec<Conversion>), Vec<Finding>> {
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
        return Err(obstacles);
    }
    for holder in
        contents.holders.iter().filter(|holder| holder.purpose != Purpose::McpTool && holder.schema().is_some())
    {
        pointer::get_mut(&mut root, &pointer::to(original, holder.node.span))
            .into_iter()
            .for_each(rules::envelope::make_strict);
    }
    fix::fix_envelopes(&mut root, original, contents, profile, &Selection::Conversion);
    Ok((root, conversions))
}
