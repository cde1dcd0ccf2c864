//! Tools, and lists and namespaces of them.

use super::{Api, Kind, Placement, Reader, has_any, object_field};
use crate::schema::sniff;
use crate::schema::spelling::{is_one_keystroke_from, is_slip_for};
use crate::syntax::Node;

impl<'d> Reader<'_, 'd> {
    pub(super) fn tools(&mut self, list: &'d Node, placement: Placement<'d>) {
        let has_typed_function = || list.elements().iter().any(|tool| tool.text_field("type") == Some("function"));
        let needs_type = placement.api != Some(Api::LegacyFunctions)
            && !placement.is_foreign
            && (placement.api.is_some() || has_typed_function());
        let mut has_tool = false;
        for tool in list.elements() {
            let is_tool = self.tool(tool, Placement { needs_type, ..placement });
            has_tool |= is_tool;
            // A list on its own may also be a request's `input`.
            if !is_tool && placement.api.is_none() {
                self.input_item(tool, placement);
            }
        }
        if has_tool && placement.namespace.is_none() {
            self.found.tool_lists.push((list, placement));
        }
    }

    pub(super) fn tool(&mut self, outer: &'d Node, placement: Placement<'d>) -> bool {
        if outer.text_field("type") == Some("namespace") {
            return self.namespace(outer, placement);
        }
        let is_tool_field = |key: &str| matches!(key, "type" | "name" | "description" | "parameters");
        let could_be_function = outer.text_field("type") == Some("function")
            && outer.members().iter().all(|member| is_tool_field(&member.key));
        let assumed = (self.is_named && could_be_function).then_some(Kind::Function);
        let Some(kind) = kind_of(outer, placement).or(assumed) else { return false };
        self.hold(kind, outer, placement);
        true
    }

    fn namespace(&mut self, outer: &'d Node, placement: Placement<'d>) -> bool {
        let Some(tools) = outer.field("tools").filter(|tools| tools.is_array()) else { return false };
        let has_function = tools.elements().iter().any(|tool| kind_of(tool, Placement::default()).is_some());
        if !has_function && placement.api.is_none() {
            return false;
        }
        self.found.namespaces.push((outer, placement));
        let namespace = Some(outer.text_field("name").unwrap_or_default());
        self.tools(tools, Placement { api: Some(Api::Responses), namespace, ..placement });
        true
    }
}

fn kind_of(outer: &Node, placement: Placement<'_>) -> Option<Kind> {
    let has_schema = |fields: &Node| fields.field("parameters").is_some_and(sniff::is_schema);
    let has_misspelt_schema =
        || outer.members().iter().any(|it| is_one_keystroke_from(&it.key, "parameters") && sniff::is_schema(&it.value));
    let (nested, is_named) = (object_field(outer, "function"), outer.field("name").is_some());
    // Contract ABIs and API listings also have entries of type `function`, but no schema.
    let is_among_tools = placement.is_in_request || placement.namespace.is_some();
    let is_function = match outer.text_field("type") {
        Some("function") => {
            let is_flat = has_schema(outer) || outer.field("strict").is_some();
            nested.is_some() || is_among_tools || is_flat || is_named && has_misspelt_schema()
        }
        Some("custom") => {
            let is_tool = is_among_tools || placement.needs_type && has_any(outer, &["name", "custom"]);
            return is_tool.then_some(Kind::Custom);
        }
        Some("tool_search") => {
            let is_run_by_client = outer.text_field("execution") == Some("client") || has_schema(outer);
            return is_run_by_client.then_some(Kind::ToolSearch);
        }
        Some(_) if placement.is_in_request => nested.is_some() || is_named && has_schema(outer),
        Some(written) => {
            let fields = nested.unwrap_or(outer);
            fields.field("name").is_some() && is_slip_for(written, "function") && has_schema(fields)
        }
        None if is_named && object_field(outer, "inputSchema").is_some() => return Some(Kind::Mcp),
        None => {
            // Programs often list the names of their tools in a file that is no request.
            let is_sent = placement.is_in_request && (placement.has_openai_model || !placement.needs_type);
            let fields = nested.unwrap_or(outer);
            fields.field("name").is_some() && (has_schema(fields) || is_sent)
        }
    };
    is_function.then_some(Kind::Function)
}
