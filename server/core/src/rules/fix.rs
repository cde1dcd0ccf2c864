//! A way to write a finding away, with a forecast of what that costs.

use std::borrow::Cow;

use crate::rewrite::Rewriter;
use crate::syntax::{Node, Span};

/// What a rewrite does to the set of valid values, from the mildest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Effect {
    Exact,
    /// Every answer is still a valid value.
    Narrows,
    /// Answers need decoding.
    Reshapes,
    /// Leaves a residual check.
    Loosens,
}

impl Effect {
    pub const CHANGES_SHAPE: &str = "changes the answer's shape";
    pub const NULL_FOR_ABSENCE: &str = "null stands for absence";
}

/// Changes one subschema. It is given the `at` of each chosen finding there.
pub type Rewrite = fn(&mut Rewriter<'_>, &mut Node, &[Span]);

#[derive(Clone, Copy)]
pub enum Action {
    Subschema(Rewrite),
    /// Changes the request or tool at the finding's `site`.
    Envelope(fn(&mut Node)),
    /// One of the passes of `lower` over the whole schema does it.
    WholeSchema,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    Always,
    /// Only where nothing else judges the same value.
    WhenAlone,
    Never,
}

#[derive(Clone)]
pub struct Fix {
    /// A command, without the cost that `effect` adds to it.
    pub title: Cow<'static, str>,
    /// A forecast, which the real cost never exceeds.
    pub effect: Effect,
    /// It closes or reshapes the value, whatever else it does.
    pub(super) changes_shape: bool,
    /// The real cost is often less.
    is_worst_case: bool,
    pub safety: Safety,
    pub action: Action,
}

impl Fix {
    pub fn new(effect: Effect, title: impl Into<Cow<'static, str>>, rewrite: Rewrite) -> Self {
        Self::by(effect, title, Action::Subschema(rewrite))
    }

    pub fn by(effect: Effect, title: impl Into<Cow<'static, str>>, action: Action) -> Self {
        let safety = match effect {
            Effect::Exact => Safety::Always,
            Effect::Narrows => Safety::WhenAlone,
            Effect::Reshapes | Effect::Loosens => Safety::Never,
        };
        Self {
            title: title.into(),
            effect,
            changes_shape: matches!(effect, Effect::Narrows | Effect::Reshapes),
            is_worst_case: false,
            safety,
            action,
        }
    }

    /// Another rewrite with the same forecast.
    pub fn retitled(self, title: &'static str, rewrite: Rewrite) -> Self {
        Self { title: title.into(), action: Action::Subschema(rewrite), ..self }
    }

    pub fn costing_at_least(self, effect: Effect) -> Self {
        if effect < self.effect {
            self
        } else {
            Self::by(effect, self.title, self.action).unsafe_if(self.safety == Safety::Never)
        }
    }

    /// For a reshape that is safe where nothing else judges the value.
    pub fn safe_when_alone(self) -> Self {
        Self { safety: Safety::WhenAlone, ..self }
    }

    /// For a fix that keeps the meaning but deletes something that the author may want to mend.
    pub fn unsafe_if(self, condition: bool) -> Self {
        Self { safety: if condition { Safety::Never } else { self.safety }, ..self }
    }

    /// For a fix that keeps its other effects, and is known to leave a residual check too.
    pub fn dropping_a_check_if(self, condition: bool) -> Self {
        if condition { Self { effect: Effect::Loosens, safety: Safety::Never, ..self } } else { self }
    }

    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Always
    }

    /// The most that it can cost, in words. What it does cost is known only once it has run.
    pub fn forecast(&self) -> Option<&'static str> {
        match self.effect {
            Effect::Exact | Effect::Narrows => None,
            // That is the only reshape that can be safe.
            Effect::Reshapes if self.is_safe() => Some(Effect::NULL_FOR_ABSENCE),
            Effect::Reshapes if self.is_worst_case => Some("may change the answer's shape"),
            Effect::Reshapes => Some(Effect::CHANGES_SHAPE),
            Effect::Loosens if self.is_worst_case => Some("may drop a check"),
            Effect::Loosens => Some("drops a check"),
        }
    }

    /// For a cost that depends on what the fix meets along the way, where finding out would take running it.
    pub fn may_cost(&mut self, effect: Effect) {
        if effect > self.effect {
            (self.effect, self.is_worst_case, self.safety) = (effect, true, Safety::Never);
        }
    }

    pub fn may_cost_if(mut self, effect: Effect, condition: bool) -> Self {
        self.may_cost(if condition { effect } else { Effect::Exact });
        self
    }
}
