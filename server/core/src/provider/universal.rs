//! The rows that every table starts from: an author's slips, and what only makes sense to a reader who has the
//! file's dialect or its neighbours.

use super::Construct::*;
use super::{Evidence, Row};

const JSON: Evidence =
    Evidence { what: "RFC 8259, the JSON standard", date: "2017-12", url: "https://www.rfc-editor.org/rfc/rfc8259" };

const JSON_SCHEMA: Evidence = Evidence {
    what: "JSON Schema 2020-12, validation",
    date: "2022-06",
    url: "https://json-schema.org/draft/2020-12/json-schema-validation",
};

pub(super) const ROWS: &[Row] = &[
    Row::doubtful(NonstandardJson).in_any_mode().by(&[JSON]),
    Row::refused(MalformedKeyword).in_any_mode(),
    Row::refused(MalformedPattern).in_any_mode(),
    Row::doubtful(UnrunnablePattern).in_any_mode(),
    Row::ignored(MisspeltKeyword).in_any_mode(),
    Row::ignored(InapplicableKeyword).by(&[JSON_SCHEMA]),
    Row::ignored(Contradiction).by(&[JSON_SCHEMA]),
    Row::ignored(NullableEnum),
    Row::refused(DanglingRef),
    Row::refused(AmbiguousRef),
    Row::refused(RefCycle),
    Row::refused(ExternalRef),
    Row::refused(BooleanBound),
    Row::refused(ListOfItems),
    Row::ignored(OpenApiNullable),
];
