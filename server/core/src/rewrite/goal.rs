//! Why the rules are run.

/// Each asks for more work than the one before, or for other work.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Goal {
    /// To say what is wrong, in a report that has no place for fixes.
    Report,
    /// To also know what each fix would cost, so that a person or a policy can choose among them.
    #[default]
    Choose,
    /// To apply every fix to a file that the application sends, and whose answers it reads as they are.
    FixAll,
    /// To apply every fix for answers that go through the codec.
    Convert,
}

impl Goal {
    /// Then no fix needs a forecast, a rewrite may give up a check to finish its job, and the rules also report
    /// what passes as it stands but is in the way of another rewrite.
    pub fn fixes_all(self) -> bool {
        matches!(self, Self::FixAll | Self::Convert)
    }
}
