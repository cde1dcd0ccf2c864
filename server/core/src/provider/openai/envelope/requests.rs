//! Finds the request in a document, and the places in it that take formats and tools.

use super::{Api, Misplaced, Placement, Reader, has_any, object_field, signs};
use crate::syntax::{Member, Node};

impl<'d> Reader<'_, 'd> {
    pub(super) fn document(&mut self, root: &'d Node) {
        let alone = Placement::default();
        if root.is_array() {
            return self.tools(root, Placement { body: Some(root), ..alone });
        }
        if self.tool(root, alone) || self.format(root, alone) || self.input_item(root, alone) {
            return;
        }
        // One request of a batch, or the JSON-RPC reply of an MCP server.
        let body = object_field(root, "body").or(object_field(root, "result")).unwrap_or(root);
        if signs::is_reply(root) || signs::is_reply(body) {
            return;
        }
        let placement = Placement { body: Some(body), request_id: root.text_field("custom_id"), ..alone };
        let (request, api) = match root.text_field("url").and_then(signs::api_at) {
            Some(api) => (body, Some(api)),
            None => unwrapped(body),
        };
        let model_owner = if has_any(request, &["model"]) { request } else { body };
        let is_foreign = signs::other_provider(request).or_else(|| signs::other_provider(model_owner)).is_some();
        if is_foreign && !self.is_named {
            return;
        }
        let api = api.filter(|_| !is_foreign);

        let has_openai_model = signs::has_openai_model(model_owner);
        let placement = Placement { api, is_in_request: api.is_some(), has_openai_model, is_foreign, ..placement };
        if placement.is_in_request {
            self.found.requests.push((request, placement));
        }
        self.request(request, placement);
    }

    fn request(&mut self, request: &'d Node, placement: Placement<'d>) {
        let is_object = |member: &&Member| member.value.is_object();
        if let Some(member) = request.entry("response_format").filter(is_object) {
            self.format_under(request, member, &member.value, &[Api::Chat], placement);
        }
        if let Some(member) = request.entry("text")
            && let Some(format) = object_field(&member.value, "format")
        {
            self.format_under(request, member, format, &[Api::Responses, Api::Agents], placement);
        }
        // Outside a request, this is the `text` object on its own.
        if let Some(member) = request.entry("format").filter(is_object)
            && matches!(member.value.text_field("type"), Some("json_schema" | "json_object"))
        {
            let fits: &[Api] = if placement.is_in_request { &[] } else { &[Api::Responses] };
            self.format_under(request, member, &member.value, fits, placement);
        }
        if placement.is_in_request && placement.has_openai_model {
            self.note_malformed(request, placement);
        }
        if let Some(tools) = request.field("tools") {
            self.tools(tools, placement);
        }
        if let Some(member) = request.entry("functions") {
            self.functions(request, member, placement);
        }
        // A conversation's `items` have the shapes of input items.
        let items = request.field("input").or(request.field("items")).map_or(&[][..], Node::elements);
        for (index, item) in items.iter().enumerate().filter(|_| !placement.is_foreign) {
            self.input_item(item, Placement { precedence: index + 1, ..placement });
        }
    }

    /// Any other string may be a template's placeholder, so it is let be.
    fn note_malformed(&mut self, request: &'d Node, placement: Placement<'d>) {
        let is_format_name =
            |member: &&Member| matches!(member.value.as_str(), Some("json" | "json_object" | "json_schema"));
        let text = request.entry("text");
        let suspects = [
            (request.entry("tools").filter(|tools| tools.value.is_object()), "tools"),
            (
                text.filter(|text| text.value.is_object() && has_any(&text.value, &["type", "schema", "json_schema"])),
                "text",
            ),
            (text.and_then(|text| text.value.entry("format")).filter(is_format_name), "text.format"),
            (
                request.entry("response_format").filter(is_format_name).filter(|_| placement.api == Some(Api::Chat)),
                "response_format",
            ),
        ];
        self.found.malformed.extend(suspects.into_iter().filter_map(|(member, name)| Some((member?, name))));
    }

    /// `fits` lists the APIs that have this member.
    fn format_under(
        &mut self,
        request: &'d Node,
        member: &'d Member,
        format: &'d Node,
        fits: &[Api],
        placement: Placement<'d>,
    ) {
        let wrong_api = placement.api.filter(|api| !fits.contains(api));
        self.found.misplaced.extend(wrong_api.map(|api| Misplaced { request, member, api }));
        let is_ours = !placement.is_foreign;
        let api = placement.api.or(fits.first().copied().filter(|_| is_ours));
        self.format(format, Placement { api, needs_type: is_ours, is_misplaced: wrong_api.is_some(), ..placement });
    }

    fn functions(&mut self, request: &'d Node, member: &'d Member, placement: Placement<'d>) {
        let list = member.value.elements();
        let wrong_api = placement.api.filter(|&api| api != Api::Chat && list.iter().any(Node::is_object));
        self.found.misplaced.extend(wrong_api.map(|api| Misplaced { request, member, api }));
        // Outside a request, people also keep newer tools under this name.
        let is_legacy = placement.is_in_request || !list.iter().any(|tool| has_any(tool, &["type", "strict"]));
        let api = is_legacy.then_some(Api::LegacyFunctions);
        self.tools(&member.value, Placement { api, is_misplaced: wrong_api.is_some(), ..placement });
    }

    pub(super) fn input_item(&mut self, item: &'d Node, placement: Placement<'d>) -> bool {
        let placement = Placement { api: Some(Api::Responses), needs_type: true, ..placement };
        let tools = item.field("tools");
        let lists = match item.text_field("type") {
            Some("additional_tools" | "tool_search_output") => [tools, None],
            Some("configuration_update") => ["replace", "add"].map(|key| tools?.field(key)),
            _ => return false,
        };
        if let Some(format) = object_field(item, "text").and_then(|text| object_field(text, "format")) {
            self.format(format, placement);
        }
        for list in lists.into_iter().flatten() {
            self.tools(list, placement);
        }
        true
    }
}

/// The part of a body that has the formats and tools, and its API.
fn unwrapped(body: &Node) -> (&Node, Option<Api>) {
    let session = object_field(body, "session");
    // A Live session hands its tools to Responses.
    let delegation = object_field(session.unwrap_or(body), "delegation");
    if let Some(responses) = delegation.and_then(|delegation| object_field(delegation, "responses")) {
        return (responses, Some(Api::Responses));
    }
    let event = body.text_field("type");
    if let Some(session) =
        session.filter(|session| event == Some("session.update") || signs::is_realtime_session(session))
    {
        return (session, Some(Api::Realtime));
    }
    // Both APIs have this event. That of Responses is flat.
    if event == Some("response.create") {
        return object_field(body, "response")
            .map_or((body, Some(Api::Responses)), |inner| (inner, Some(Api::Realtime)));
    }
    // The run of an eval.
    let source = object_field(body, "data_source").unwrap_or(body);
    if let Some(sampling) = object_field(source, "sampling_params") {
        match source.text_field("type") {
            Some("responses") => return (sampling, Some(Api::Responses)),
            Some("completions") => return (sampling, Some(Api::Chat)),
            _ => {}
        }
    }
    // An example for preference fine-tuning.
    if let Some(input) = object_field(body, "input").filter(|_| has_any(body, &["preferred_output"])) {
        return (input, Some(Api::Chat));
    }
    // The session of an agent.
    if let Some(agent) = object_field(body, "agent").filter(|_| has_any(body, &["environment", "input"]))
        && signs::has_openai_model(agent)
    {
        return (agent, Some(Api::Agents));
    }
    (body, signs::api_of(body))
}
