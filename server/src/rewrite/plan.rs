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
    JsonText,
}

#[derive(Clone, Debug)]
pub enum NullMeaning {
    Absent,
    /// Absent, unless only null makes the value valid.
    AbsentOrNull,
    /// Null is a value of its own, and an absent property is sent as this default.
    Null {
        default: Node,
    },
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

    /// Latest first.
    pub fn steps(&self, node: &Node) -> impl Iterator<Item = &Step> + use<'_> {
        let entry = |tag: u32| self.steps.get(tag.checked_sub(1)? as usize);
        std::iter::successors(entry(node.tag), move |&&(_, earlier)| entry(earlier)).map(|(step, _)| step)
    }

    pub fn shapes(&self, node: &Node) -> impl Iterator<Item = &Shape> {
        self.steps(node).filter_map(|step| match step {
            Step::Reshape { shape, .. } => Some(shape),
            Step::Residual { .. } => None,
        })
    }
}
