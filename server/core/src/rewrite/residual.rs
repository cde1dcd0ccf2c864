//! Takes a constraint out of the provider schema: it becomes a residual check, the description
//! tells the model about it, and the properties that only it declared stay expressible.

use super::{Cause, Rewriter, Step, conditional_properties};
use crate::schema::vocabulary::*;
use crate::schema::{Schema, Types, build, describe, literal, shape};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node};

/// The formats that the codec's validator knows. Any other format is only a hint.
const ASSERTED_FORMATS: [&str; 19] = [
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "idn-email",
    "idn-hostname",
    "ipv4",
    "ipv6",
    "iri",
    "iri-reference",
    "json-pointer",
    "regex",
    "relative-json-pointer",
    "time",
    "uri",
    "uri-reference",
    "uri-template",
    "uuid",
];

impl Rewriter<'_> {
    pub fn omit(&mut self, node: &mut Node, keywords: Keywords) {
        let part = Node::object(node.take(keywords));
        self.omit_part(node, &part);
    }

    /// Omits `enum` and `const`, and keeps the types of their values.
    pub fn omit_values(&mut self, node: &mut Node) {
        let listed: Types = literal::values(node).map(Types::of_value).collect();
        if listed.is_empty() {
            return *node = build::never();
        }
        build::set_types(
            node,
            Types::declared(node).map(|declared| declared & listed).filter(|types| !types.is_empty()).unwrap_or(listed),
        );
        self.omit(node, LITERALS);
    }

    /// Omits constraints that apply to `node` and stand in `part`.
    pub fn omit_part(&mut self, node: &mut Node, part: &Node) {
        let mut part = part.clone();
        // What counts as evaluated depends on the subschemas that are leaving.
        if part.keywords().has_any(IN_PLACE.with(Contains)) {
            part.edit_members(|members| members.extend(node.take(UNEVALUATED)));
        }
        self.declare_conditional_properties(node, &part);
        self.record_omitted(node, &part);
    }

    pub fn record_omitted(&mut self, node: &mut Node, part: &Node) {
        // What holds for the declared keys holds for every answer, once the object is closed.
        let will_close = self.goal.fixes_all()
            && !node.table(Properties).is_empty()
            && !node.keywords().has_any(IN_PLACE.union(DEPENDENCIES).union(UNEVALUATED).with(AdditionalProperties))
            && shape::undeclared_required(node).next().is_none();
        let mut sent = node.clone();
        if will_close {
            build::close(&mut sent);
        }
        for member in part.members() {
            let is_check = is_check(self.schema, &sent, part, member);
            if !is_check && !CONTENT.with(Format).has(member.keyword) {
                continue;
            }
            let check = describe::constraint(part, member);
            note(node, &check);
            if is_check {
                let origin = member.key_span.or(member.value.span).or(self.context.origin);
                // These fail as a whole, so what they refer to is never blamed.
                let is_opaque = matches!(member.keyword, Not | AnyOf | OneOf | Contains | Enum | Const);
                let held = if is_opaque { Node::null() } else { Node::object([member.clone()]) };
                self.plan.record(node, Step::Residual { origin, check: check.into(), cause: Cause::Omitted(held) });
            }
        }
    }

    /// Declares, as optional, the properties that only conditions in `part` mention.
    pub fn declare_conditional_properties(&mut self, node: &mut Node, part: &Node) {
        let is_object = Types::declared(node).is_none_or(|types| types.contains(Types::OBJECT));
        if !is_object || node.has(AdditionalProperties) || !part.keywords().has_any(IN_PLACE.union(DEPENDENCIES)) {
            return;
        }
        // Another description of the object may declare the name too, and must not be narrowed.
        let keeps_schemas = self.budget > 0 && !node.keywords().has_any(COMPOSITION) && !self.context.is_judged_outside;
        let is_declared = shape::name_set(shape::declared_names(node));
        let found = conditional_properties(self.schema, part).into_iter().filter(|(name, _)| !is_declared(name));
        let properties: Vec<Member> = found
            .map(|(name, mut variants)| {
                variants.retain(|_| keeps_schemas);
                let origin = variants.first().map(|variant| variant.key_span).unwrap_or_default();
                let schema = match &variants[..] {
                    [] => build::any_value(),
                    [only] => only.value.clone(),
                    several => Node::object([Member::new(
                        AnyOf,
                        Node::array(several.iter().map(|variant| variant.value.clone())),
                    )]),
                };
                Member { key_span: origin, ..Member::named(name, schema) }
            })
            .collect();
        drop(is_declared);
        if !properties.is_empty() {
            build::declare(node, properties);
        }
    }
}

/// Whether dropping `member` of `part` lets through a value that `node` would otherwise allow.
pub fn is_check(schema: &Schema<'_>, node: &Node, part: &Node, member: &Member) -> bool {
    let (keyword, value) = (member.keyword, &member.value);
    let is_idle = Types::declared(node).is_some_and(|types| types.idle_keywords().has(keyword));
    if is_idle || keyword != Const && schema.dialect.unknown_keywords().has(keyword) {
        return false;
    }
    let has_only_declared_keys = !node.has(PatternProperties) && shape::is_closed(node);
    match keyword {
        If => false,
        Then | Else => part.has(If) && !build::is_unconstrained(value),
        MinContains | MaxContains => part.has(Contains),
        UniqueItems => value.is_true() && node.count(MaxItems).is_none_or(|most| most > 1),
        MinLength | MinItems => value.as_count() != Some(0),
        MinProperties => value.as_count().is_none_or(|least| least > node.list(Required).len()),
        MaxProperties => {
            !has_only_declared_keys || value.as_count().is_none_or(|most| most < node.table(Properties).len())
        }
        PropertyNames => !(allows_any_key(value) || has_only_declared_keys && allows_declared_keys(value, node)),
        UnevaluatedProperties | UnevaluatedItems => !build::is_unconstrained(value),
        Dependencies | DependentRequired | DependentSchemas => !value.members().is_empty(),
        Format => value.as_str().is_some_and(|format| ASSERTED_FORMATS.contains(&format)),
        ContentEncoding => schema.dialect.asserts_content() && value.as_str() == Some("base64"),
        ContentMediaType => schema.dialect.asserts_content() && value.as_str() == Some("application/json"),
        ContentSchema => false,
        _ => true,
    }
}

fn allows_any_key(names: &Node) -> bool {
    let is_about_type = !names.keywords().has_any(CONSTRAINTS.without(Type));
    !names.is_false() && is_about_type && Types::declared(names).is_none_or(|types| types.contains(Types::STRING))
}

fn allows_declared_keys(names: &Node, object: &Node) -> bool {
    let is_plain = names.is_object()
        && !names.keywords().has_any(CONSTRAINTS.except(Keywords::of(&[Type, MinLength, MaxLength, Enum])));
    is_plain
        && shape::declared_names(object).map(Node::from).all(|key| {
            literal::broken_keyword(names, &key).is_none() && (!names.has(Enum) || names.list(Enum).contains(&key))
        })
}

/// Adds a constraint to the description, so that the model still sees it.
pub fn note(node: &mut Node, constraint: &str) {
    tell(node, &["Constraint: ", constraint, "."].concat());
}

/// Adds a sentence to the description, unless it is there.
pub fn tell(node: &mut Node, sentence: &str) {
    let description = match node.text(Description).map(str::trim_end) {
        Some(written) if written.contains(sentence) => return,
        Some(written) if written.ends_with(['.', '!', '?']) => [written, " ", sentence].concat(),
        Some(written) if !written.is_empty() => [written, "\n", sentence].concat(),
        _ => sentence.to_owned(),
    };
    node.set(Description, &*description);
}
