//! What the rewrites did. Each step hangs on a node of the provider schema, so it follows that node
//! when it moves and disappears with it. The preview lists the steps and the codec undoes them.

use std::borrow::Cow;

use lean_string::LeanStr;

use crate::syntax::{Node, Span};

#[derive(Debug, Default)]
pub struct Plan {
    /// A node's tag is one more than the index of its latest step, and each step holds the tag before it.
    steps: Vec<(Step, u32)>,
}

#[derive(Debug)]
pub enum Step {
    /// Answers differ in shape from values here.
    Reshape { origin: Span, shape: Shape },
    /// Only the codec checks this.
    Residual { origin: Span, check: Cow<'static, str>, cause: Cause },
    /// On a subschema that no value satisfies: where the contradiction behind that stands.
    Contradiction { origin: Span },
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// On an object: this property is required and nullable in answers.
    Optional {
        name: LeanStr,
        null: NullMeaning,
    },
    /// On an array: it stands for an object, as pairs of a key and a value.
    Pairs {
        keyword: Span,
    },
    /// On an object: this property holds the pairs of its undeclared keys.
    Rest {
        name: LeanStr,
        keyword: Span,
    },
    /// On an object: it stands for an array. Positions from `required` on may be absent.
    Tuple {
        required: usize,
    },
    AnyValue,
    Wrapper,
    /// On an object: its only property holds a branch of a union, to tell it from the other branches.
    Case,
    /// On an object: it stands for null, where a plain null stands for an absent property.
    NullMarker,
    JsonText,
}

/// What null in an answer stands for, at a property that is optional in the source.
#[derive(Clone, Debug)]
pub enum NullMeaning {
    /// The source has no null here.
    Absent,
    /// Null is the default, so both mean the same. It decodes to absent unless only null is valid.
    AbsentOrNull,
    /// Absent, unless only null is valid. A real null is sent as a [`Shape::NullMarker`].
    AbsentBesideMarker,
    /// Null is a value of its own, and an absent property is sent as this default.
    Null { default: Node },
    /// The property is a union's tag, so the provider schema has no null here. An absent one is sent as
    /// this default.
    Tag { default: Node },
}

#[derive(Debug)]
pub enum Cause {
    /// The provider schema lacks this keyword, whose value is kept for the references in it.
    Omitted(Node),
    /// The provider schema holds a weaker form of the keyword.
    Weakened,
    /// A reshape brought the check with it.
    Reshape,
}

impl Plan {
    pub fn record(&mut self, node: &mut Node, step: Step) {
        self.steps.push((step, node.tag));
        node.tag = self.steps.len() as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn reshapes(&self) -> bool {
        self.steps.iter().any(|(step, _)| matches!(step, Step::Reshape { .. }))
    }

    /// Latest first.
    pub fn steps(&self, node: &Node) -> impl Iterator<Item = &Step> + use<'_> {
        let entry = |tag: u32| self.steps.get(tag.checked_sub(1)? as usize);
        std::iter::successors(entry(node.tag), move |&&(_, earlier)| entry(earlier)).map(|(step, _)| step)
    }

    pub fn shapes(&self, node: &Node) -> impl Iterator<Item = &Shape> + use<'_> {
        self.steps(node).filter_map(|step| match step {
            Step::Reshape { shape, .. } => Some(shape),
            Step::Residual { .. } | Step::Contradiction { .. } => None,
        })
    }
}
