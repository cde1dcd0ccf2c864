//! What a finding means for a model, in either language.

use schema_lsp_core::rules::{Finding, Kind};
use schema_lsp_core::schema::{describe, walk};
use schema_lsp_core::syntax::{Keyword, Member, Node, pointer};

use crate::sent::Sent;

pub enum Fault {
    Optional,
    Map,
    /// Declared fields, and any others beside them.
    ExtraKeys,
    OpenObject,
    ExclusiveUnion,
    /// A format, a pattern or an encoding of a string.
    Check(Check),
    AnyValue,
    Set,
}

pub struct Check(pub Member);

impl Fault {
    pub fn of(finding: &Finding, sent: &Sent) -> Option<Self> {
        let check = || match pointer::descend(&sent.document.main.root, finding.at).last()? {
            pointer::Step::Member(member) => Some(Self::Check(Check(member.clone()))),
            pointer::Step::Element(..) => None,
        };
        Some(match finding.kind {
            Kind::OptionalProperty { .. } if !may_be_partial(finding, sent) => Self::Optional,
            Kind::Map { declares_properties: true } => Self::ExtraKeys,
            Kind::Map { .. }
            | Kind::MissingProperties
            | Kind::UndeclaredRequired { .. }
            | Kind::UnsupportedKeyword { keyword: Keyword::PropertyNames | Keyword::PatternProperties } => Self::Map,
            Kind::OpenObject => Self::OpenObject,
            Kind::OneOf => Self::ExclusiveUnion,
            Kind::UnsupportedFormat { .. }
            | Kind::UnsupportedPattern { is_key: false, .. }
            | Kind::UnsupportedKeyword { keyword: Keyword::ContentEncoding } => check()?,
            Kind::MissingType { lists_values: false, .. }
            | Kind::MissingItems
            | Kind::BooleanSchema { allows_all: true } => Self::AnyValue,
            Kind::UnsupportedKeyword { keyword: Keyword::UniqueItems } => Self::Set,
            _ => return None,
        })
    }
}

/// Zod's `.partial()` makes a field optional again, whatever the field itself says.
fn may_be_partial(finding: &Finding, sent: &Sent) -> bool {
    let root = &sent.document.main.root;
    let requires_some =
        pointer::node_at(root, finding.site).is_some_and(|object| !object.list(Keyword::Required).is_empty());
    let call = if requires_some { ".partial({" } else { ".partial(" };
    let mut around = pointer::descend(root, finding.at).filter_map(|step| sent.place_of(step.node().span));
    around.any(|(location, _)| location.text.contains(call))
}

impl Check {
    pub fn is_in(&self, schema: &Node) -> bool {
        walk::any_node(schema, |node| node.get(self.0.keyword) == Some(&self.0.value))
    }

    /// For the string's own description.
    pub fn sentence(&self) -> String {
        format!("The value {}.", self.constraint())
    }

    /// For that of a container of such strings.
    pub fn sentence_for_each(&self) -> String {
        format!("Each string {}.", self.constraint())
    }

    fn constraint(&self) -> String {
        describe::constraint(&Node::object([self.0.clone()]), &self.0)
    }
}
