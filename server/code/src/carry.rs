//! Moves what was read from a module's old text over to its new one, where an edit has left it as it is.

use std::sync::Arc;

use schema_lsp_core::syntax::Span;

use crate::guard::Traced;
use crate::program::{Edit, Kept, Module};
use crate::report::{CodeFinding, Location};
use crate::review::Reviewed;
use crate::routes::{Outcome, Reading, Route};

/// Returns whether it still holds after the edits. `route` is the same one in the new text, if its site is in an
/// edited module.
pub fn through<R>(
    edits: &[Edit],
    traced: &mut Traced<R>,
    outcome_of: impl Fn(&mut R) -> Option<&mut Arc<Outcome>>,
    route: Option<Arc<Route>>,
) -> bool {
    if edits.iter().any(|edit| traced.is_ended_by(edit)) {
        return false;
    }
    let kept: Vec<&Kept> =
        edits.iter().filter_map(|edit| edit.kept.as_ref()).filter(|it| traced.uses(&it.old)).collect();
    let Some(outcome) = traced.result.as_mut().and_then(outcome_of).filter(|_| !kept.is_empty()) else { return true };
    let route = route.unwrap_or_else(|| outcome.route.clone());
    let is_old = |module: &Arc<Module>| kept.iter().any(|it| Arc::ptr_eq(&it.old, module));
    let hops = route.hops.iter().flat_map(|hop| [&hop.module, &hop.wrapper.module]);
    if hops.chain([&route.module]).chain(outcome.next.as_ref().map(|(wrapper, _)| &wrapper.module)).any(is_old) {
        return false;
    }
    let mut reviewed = outcome.reviewed.clone();
    for (position, it) in reviewed.iter_mut().enumerate() {
        it.site.reading = Some(Reading { route: route.clone(), position });
        if !locations(it).all(|location| kept.iter().all(|kept| carry(location, kept))) {
            return false;
        }
    }
    *outcome = Arc::new(Outcome { route, reviewed, next: outcome.next.clone() });
    true
}

fn carry(location: &mut Location, kept: &Kept) -> bool {
    if !Arc::ptr_eq(&location.text, &kept.old.text) {
        return true;
    }
    let moved = kept.carry(Span::new(location.range.start, location.range.end));
    moved.map(|span| (location.text, location.range) = (kept.new.text.clone(), span.range())).is_some()
}

fn locations(reviewed: &mut Reviewed) -> impl Iterator<Item = &mut Location> {
    let Reviewed { site, read_at, origin, literal_keys, findings, .. } = reviewed;
    let unread = site.unread.iter_mut().map(|part| &mut part.location);
    let of_site = std::iter::once(&mut site.location).chain(&mut site.root).chain(&mut site.parts).chain(unread);
    let of_findings = findings.iter_mut().map(|found: &mut CodeFinding| &mut found.location);
    of_site.chain([read_at]).chain(origin).chain(literal_keys).chain(of_findings)
}
