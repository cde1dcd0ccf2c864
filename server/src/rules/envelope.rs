//! The request, format or tool around a schema.

use super::Severity::Hint;
use super::{Action, Detail, Finding};
use crate::profile::Profile;
use crate::rules::prelude::*;
use crate::schema::envelope::{Api, Contents, Holder, Purpose};

pub static INVALID_NAME: Rule = Rule {
    code: "invalid-name",
    severity: Error,
    summary: "A format or a tool has a name that the API refuses",
    manual: r#"
A name is required, and may hold only ASCII letters, digits, `_` and `-`. A format's name has at most 64 characters. A
tool's has at most 128; from 65 on it gets a warning, because 64 is the documented limit.

Your code dispatches on a tool's name, so renaming is a code action that `--fix` and `convert` never apply.
"#,
    evidence: &[evidence::SPECIFICATION, evidence::NAME_PATTERN],
    check: None,
};

pub static WRONG_ENVELOPE: Rule = Rule {
    code: "wrong-envelope",
    severity: Error,
    summary: "A format or a tool has the other API's shape",
    manual: r#"
Chat Completions nests a format under `json_schema` and a tool under `function`. Responses wants `name`, `schema` or
`parameters`, and `strict` directly beside `type`. Each refuses the other's shape, and the fix moves the fields. The rule
also reports a Responses format without `schema`, and a `strict` that is no boolean.
"#,
    evidence: &[evidence::SPECIFICATION],
    check: None,
};

pub static STRICT_OMITTED: Rule = Rule {
    code: "strict-omitted",
    severity: Warning,
    summary: "A format or a tool does not say `strict`",
    manual: r#"
Without `"strict": true` the schema only guides the model, and only the rules that hold in any mode are checked. For a
format that is rarely what was meant, so it gets a warning. A tool gets a hint: Chat Completions takes it as not strict,
and Responses makes it strict if it can, which can turn optional fields into mandatory ones. Write `"strict": false` to
say that you mean it.
"#,
    evidence: &[evidence::SPECIFICATION, evidence::FUNCTION_GUIDE],
    check: None,
};

pub static JSON_MODE: Rule = Rule {
    code: "json-mode",
    severity: Hint,
    summary: "A request uses `json_object` mode",
    manual: r#"
JSON mode promises only that the answer parses. A `json_schema` format with `"strict": true` also promises its fields
and their types.
"#,
    evidence: &[evidence::GUIDE],
    check: None,
};

pub static TOO_MANY_TOOLS: Rule = Rule {
    code: "too-many-tools",
    severity: Error,
    summary: "A request has more than 128 tools",
    manual: r#"
Chat Completions refuses more than 128 tools. It is not confirmed that Responses does, so there it is a warning.
"#,
    evidence: &[evidence::SPECIFICATION],
    check: None,
};

pub static RULES: [&Rule; 5] = [&INVALID_NAME, &WRONG_ENVELOPE, &STRICT_OMITTED, &JSON_MODE, &TOO_MANY_TOOLS];

pub fn check(contents: &Contents<'_>, profile: &Profile, findings: &mut Vec<Finding>) {
    for holder in &contents.holders {
        if holder.request == Some(Api::Chat)
            && let [only] = holder.outer.members()
        {
            let message = format!(
                "the {} is empty: add {}, with a name and a schema",
                noun(holder),
                Quoted(only.value.as_str().unwrap_or_default())
            );
            findings.push(Finding::new(&WRONG_ENVELOPE, holder.outer.span, message));
            continue;
        }
        let report = &mut Report { rule: &INVALID_NAME, site: holder.node.span, detail: Detail::Everything, findings };
        check_name(holder, profile, report);
        (report.rule, report.site) = (&WRONG_ENVELOPE, holder.outer.span);
        check_shape(holder, report);
        (report.rule, report.site) = (&STRICT_OMITTED, holder.node.span);
        check_strict(holder, report);
    }
    for mode in &contents.json_modes {
        let message =
            "`json_object` mode promises only valid JSON: use a strict `json_schema` format to get the fields too";
        findings.push(Finding::new(&JSON_MODE, mode.value.span, message.to_owned()));
    }
    for &(list, api) in &contents.tool_lists {
        let (count, limit) = (list.elements().len(), profile.limits.tools);
        if count > limit {
            findings
                .push_mut(Finding::new(
                    &TOO_MANY_TOOLS,
                    list.span,
                    format!("there are {count} tools, over the limit of {limit}: send fewer in one request"),
                ))
                .api_error("Invalid 'tools': array too long")
                .warning_if(api == Api::Responses);
        }
    }
}

fn noun(holder: &Holder<'_>) -> &'static str {
    if holder.purpose == Purpose::Format { "format" } else { "tool" }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn check_name(holder: &Holder<'_>, profile: &Profile, report: &mut Report<'_>) {
    let (noun, limits, written) = (noun(holder), &profile.limits, holder.node.field("name"));
    let at = written.unwrap_or(holder.node).span;
    let Some(name) = written.and_then(Node::as_str).filter(|name| !name.is_empty()) else {
        report.add(at, format_args!("the {noun} has no name: add `name`")).api_error("Missing required parameter");
        return;
    };
    let (documented, limit) = match holder.purpose {
        Purpose::Format => (limits.format_name, limits.format_name),
        _ => (limits.documented_tool_name, limits.tool_name),
    };
    if !name.chars().all(is_name_character) {
        report
            .add(at, format_args!("the {noun} name {} is refused: use only letters, digits, `_` and `-`", Quoted(name)))
            .api_error("string does not match pattern")
            .suggest(Fix::by(Effect::Exact, "Replace the other characters with `_`", Action::Envelope(respell_name)));
    } else if name.len() > documented {
        let exceeded = if name.len() > limit { limit } else { documented };
        report
            .add(
                at,
                format_args!("the {noun} name has {} characters, over the limit of {exceeded}: shorten it", name.len()),
            )
            .api_error_on(limit.to_string(), &["string too long. Expected a string with maximum length ", ""])
            .warning_if(name.len() <= limit);
    }
}

fn respell_name(holder: &mut Node) {
    if let Some(name) = holder.field_mut("name") {
        *name = name.as_str().unwrap_or_default().replace(|c| !is_name_character(c), "_").as_str().into();
    }
}

fn check_shape(holder: &Holder<'_>, report: &mut Report<'_>) {
    let (noun, key) = (noun(holder), holder.outer.text_field("type").unwrap_or_default());
    let is_misplaced = holder.purpose != Purpose::McpTool && holder.request.is_some_and(|api| api != holder.shape);
    if is_misplaced && let Some(nested) = holder.outer.entry(key) {
        let message = format_args!(
            "this {noun} is nested as for Chat Completions, but the request is for Responses: \
             move the fields of `{key}` up beside `type`"
        );
        let parameter = if holder.purpose == Purpose::Format { ": 'text.format.name'" } else { "" };
        report.add(nested.key_span, message).api_error_on(parameter, &["Missing required parameter", ""]).fix(Fix::by(
            Effect::Exact,
            "Move the fields up beside `type`",
            Action::Envelope(flatten),
        ));
    } else if is_misplaced {
        let message = format_args!(
            "this {noun} is flat as for Responses, but the request is for Chat Completions: \
             move its fields into `{key}`"
        );
        report.add(holder.outer.span, message).api_error("Missing required parameter").fix(Fix::by(
            Effect::Exact,
            format!("Move the fields into `{key}`"),
            Action::Envelope(nest),
        ));
    } else if holder.purpose == Purpose::Format && holder.shape == Api::Responses && holder.schema().is_none() {
        report
            .add(holder.node.span, format_args!("the format has no schema: add `schema`"))
            .api_error("Missing required parameter: 'text.format.schema'");
    }
    if let Some(flag) = holder.node.field("strict").filter(|flag| !flag.is_bool() && !flag.is_null()) {
        report.add(flag.span, format_args!("`strict` holds {}, but needs true or false", Quoted(&flag.to_string())));
    }
}

fn flatten(outer: &mut Node) {
    let key = outer.text_field("type").unwrap_or_default().to_owned();
    outer.edit_members(|members| {
        if let Some(index) = members.iter().position(|member| member.key == key) {
            let nested = members.remove(index).value;
            members.retain(|member| member.key == "type" || nested.entry(&member.key).is_none());
            members.extend(nested.members().iter().filter(|member| member.key != "type").cloned());
        }
    });
}

fn nest(outer: &mut Node) {
    let key = outer.text_field("type").unwrap_or_default().to_owned();
    outer.edit_members(|members| {
        let fields = Node::object(members.extract_if(.., |member| member.key != "type"));
        members.push(Member::named(&key, fields));
    });
}

fn check_strict(holder: &Holder<'_>, report: &mut Report<'_>) {
    let is_said = holder.node.field("strict").is_some_and(|flag| !flag.is_null());
    if is_said || holder.purpose == Purpose::McpTool || holder.schema().is_none() {
        return;
    }
    let consequence = match (holder.purpose, holder.shape) {
        (Purpose::Tool, Api::Responses) => "Responses may or may not enforce its schema",
        _ => "its schema is not enforced",
    };
    let stray = holder.outer.entry("strict").filter(|_| holder.shape == Api::Chat).map(|member| member.key_span);
    let at = holder.node.field("name").unwrap_or(holder.node).span;
    let finding = report
        .add(at, format_args!("this {} does not say `strict`, so {consequence}: add `\"strict\": true`", noun(holder)));
    finding.related(stray, "`strict` is not read here").suggest(Fix::by(
        Effect::Narrows,
        "Add `\"strict\": true`",
        Action::Envelope(make_strict),
    ));
    if holder.purpose == Purpose::Tool {
        finding.severity = Hint;
    }
}

pub fn make_strict(holder: &mut Node) {
    holder.edit_members(|members| match members.iter_mut().find(|member| member.key == "strict") {
        Some(flag) => flag.value = true.into(),
        None => {
            let after_name =
                members.iter().position(|member| member.key == "name").map_or(members.len(), |index| index + 1);
            members.insert(after_name, Member::named("strict", true));
        }
    });
}
