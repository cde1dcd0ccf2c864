//! One schema as one site sends it. A check keeps only findings, so the editor has this read again when it needs it.

use std::sync::Arc;

use schema_lsp_core::provider::{Contents, Found, Profile};
use schema_lsp_core::rules::Finding;
use schema_lsp_core::syntax::{Document, Span};

use crate::reader::{Extent, Words};
use crate::report::{CodeFinding, Location, Unread};
use crate::review::Settings;
use crate::settle::{Places, Settled};

pub struct Sent {
    /// The schema in its envelope.
    pub document: Arc<Document>,
    pub profile: &'static Profile,
    strict: Option<bool>,
    places: Places,
    /// Each in the document, with its fixes, and in the source. Empty unless it was read to be fixed.
    pub findings: Vec<(Finding, CodeFinding)>,
    /// What the document has only a stand-in for: a part that was not read, or that has no schema.
    pub gaps: Vec<Unread>,
    /// The descriptions, defaults and the like that were not read. An empty text stands for each.
    pub unread_details: Vec<Unread>,
}

impl Sent {
    /// Takes the document out of `settled`.
    pub(crate) fn of(
        settled: &mut Settled<'_>,
        settings: Settings,
        findings: Vec<(Finding, CodeFinding)>,
    ) -> Option<Self> {
        let (mut gaps, mut unread_details) = (Vec::<Unread>::new(), Vec::new());
        for &(place, reason, extent) in &settled.unread {
            let list = if extent == Extent::Detail { &mut unread_details } else { &mut gaps };
            let location = Location::from(place);
            if !list.iter().any(|known| known.location.is(&location)) {
                list.push(Unread { location, reason: reason.to_owned() });
            }
        }
        let throws = settled.without_schema.iter().map(|&index| &settled.throws[index]);
        gaps.extend(throws.map(|(place, message)| Unread { location: (*place).into(), reason: message.clone() }));
        let (places, document) = (settled.places(), settled.document.take()?.into());
        Some(Self {
            document,
            profile: settings.profile,
            strict: settings.strict,
            places,
            findings,
            gaps,
            unread_details,
        })
    }

    pub fn contents(&self) -> Contents<'_> {
        Contents::of(&self.document.main, false).with_strict(self.strict)
    }

    /// A stand-in, for a tool that has no parameters.
    pub fn schema(&self) -> Option<Found<'_>> {
        self.contents().entries().into_iter().next()
    }

    /// Where a key or a value of the document is written, and in whose words.
    pub fn place_of(&self, span: Span) -> Option<&(Location, Words)> {
        self.places.get(&span)
    }
}
