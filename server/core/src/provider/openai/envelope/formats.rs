//! The format of an answer.

use super::{Kind, Placement, Reader, has_any, object_field};
use crate::schema::sniff;
use crate::schema::spelling::is_slip_for;
use crate::syntax::{Member, Node};

impl<'d> Reader<'_, 'd> {
    pub(super) fn format(&mut self, outer: &'d Node, placement: Placement<'d>) -> bool {
        let is_in_place = placement.body.is_some();
        let nested = object_field(outer, "json_schema");
        let has_schema = nested.is_some() || has_any(outer, &["schema"]);
        let is_json_schema = match outer.text_field("type") {
            Some("json_schema") => is_in_place || has_schema || outer.members().iter().all(is_format_field),
            Some("json_object" | "text") => false,
            Some(_) if placement.is_in_request => has_schema,
            Some(written) => is_slip_for(written, "json_schema") && is_named_schema(nested.unwrap_or(outer)),
            None if placement.is_in_request => has_schema,
            None => {
                nested.map_or(is_named_schema(outer), |nested| outer.members().len() == 1 && is_named_schema(nested))
            }
        };
        if is_json_schema {
            let needs_type = placement.needs_type || nested.is_some() && !placement.is_foreign;
            self.hold(Kind::AnswerFormat, outer, Placement { needs_type, ..placement });
            return true;
        }
        let is_other = match outer.text_field("type") {
            Some("text") => false,
            Some("json_object") => is_in_place || outer.members().len() == 1,
            // Libraries keep a bare schema or a name here, and build the format themselves.
            _ => placement.is_in_request && placement.has_openai_model,
        };
        if is_other {
            self.found.other_formats.push((outer, Placement { kind: Kind::AnswerFormat, ..placement }));
        }
        is_other
    }
}

fn is_format_field(member: &Member) -> bool {
    matches!(&*member.key, "type" | "name" | "description" | "schema" | "strict")
}

/// `{name, schema, strict}`, as it stands under `json_schema`.
fn is_named_schema(node: &Node) -> bool {
    let has_schema = node.field("schema").is_some_and(|schema| sniff::is_schema(schema) || has_any(node, &["strict"]));
    let is_unmistakable = has_any(node, &["name"]) && node.field("strict").is_some_and(Node::is_bool);
    let has_only_format_fields = node.members().len() > 1 && node.members().iter().all(is_format_field);
    has_schema && (has_only_format_fields || is_unmistakable && node.field("schema").is_some_and(sniff::is_schema))
}
