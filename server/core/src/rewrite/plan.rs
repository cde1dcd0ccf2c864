//! What the rewrites did. Each step hangs on a node of the provider schema, so it follows that node
//! when it moves and disappears with it. The preview lists the steps and the codec undoes them.

use std::borrow::Cow;
use std::num::NonZeroU32;

use lean_string::LeanStr;

use crate::schema::walk;
use crate::syntax::{Node, NodeId, Span, StepId};

#[derive(Debug, Default)]
pub struct Plan {
    /// Each with the step that was the latest on its node before it.
    steps: Vec<(Step, Option<StepId>)>,
    /// The subschemas of the source that no value satisfied, at some use of them. They leave no node for a step.
    pub ruled_out: Vec<Span>,
}

#[derive(Debug)]
pub enum Step {
    /// Answers differ in shape from values here.
    Reshape { origin: Span, shape: Shape },
    /// Only the codec checks this.
    Residual { origin: Span, check: Cow<'static, str>, cause: Cause },
    /// On a subschema that no value satisfies: where the contradiction behind that stands.
    Contradiction { origin: Span },
    /// On an object: no value satisfies the optional property at `origin`, so its schema is gone.
    Emptied { origin: Span },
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

impl Step {
    pub fn origin(&self) -> Span {
        match *self {
            Self::Reshape { origin, .. }
            | Self::Residual { origin, .. }
            | Self::Contradiction { origin }
            | Self::Emptied { origin } => origin,
        }
    }
}

impl NullMeaning {
    /// What an answer has for an absent property, where that is not null.
    pub fn default_for_absence(&self) -> Option<&Node> {
        match self {
            Self::Null { default } | Self::Tag { default } => Some(default),
            Self::Absent | Self::AbsentOrNull | Self::AbsentBesideMarker => None,
        }
    }
}

/// The identity of a subschema together with its steps, in which two copies of it can differ.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PlannedId(NodeId, Option<StepId>);

impl PlannedId {
    pub fn of(node: &Node) -> Self {
        Self(node.id(), node.latest_step)
    }
}

impl Plan {
    pub fn record(&mut self, node: &mut Node, step: Step) {
        self.steps.push((step, node.latest_step));
        node.latest_step = NonZeroU32::new(self.steps.len() as u32).map(StepId);
    }

    /// For a subschema that has been rewritten into something that its steps are no longer about.
    pub fn forget(&mut self, node: &mut Node) {
        node.latest_step = None;
    }

    /// Ends the plan, and leaves a tree that another can start from.
    pub fn detach_from(mut self, root: &mut Node) {
        walk::each_node_mut(root, &mut |node| self.forget(node));
    }

    /// Gives `outer` the content and the steps of `inner`, unless each has steps of its own.
    pub fn replace_unless_both_have_steps(&self, outer: &mut Node, inner: Node) {
        if outer.latest_step.is_none() || inner.latest_step.is_none() {
            (outer.value, outer.latest_step) = (inner.value, outer.latest_step.or(inner.latest_step));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn reshapes(&self) -> bool {
        self.steps.iter().any(|(step, _)| matches!(step, Step::Reshape { .. }))
    }

    /// Latest first.
    pub fn steps(&self, node: &Node) -> impl Iterator<Item = &Step> + use<'_> {
        let entry = |id: Option<StepId>| self.steps.get(id?.0.get() as usize - 1);
        std::iter::successors(entry(node.latest_step), move |&&(_, earlier)| entry(earlier)).map(|(step, _)| step)
    }

    pub fn shapes(&self, node: &Node) -> impl Iterator<Item = &Shape> + use<'_> {
        self.steps(node).filter_map(|step| match step {
            Step::Reshape { shape, .. } => Some(shape),
            _ => None,
        })
    }
}
