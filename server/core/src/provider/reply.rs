//! What a model wrote, in any provider's reply.

use std::borrow::Cow;

use crate::syntax::Node;

/// Gives one turn for each choice in a reply.
pub type ReadReply = for<'r> fn(&'r Node) -> Result<Vec<Turn<'r>>, NoTurn>;

#[derive(Default)]
pub struct Turn<'r> {
    pub refusal: Option<&'r str>,
    pub incomplete: Option<&'r str>,
    /// Those that could be the answer, in order.
    pub texts: Vec<Cow<'r, str>>,
    pub calls: Vec<ToolCall<'r>>,
}

pub struct ToolCall<'r> {
    pub id: Option<&'r str>,
    pub namespace: Option<&'r str>,
    pub name: &'r str,
    pub input: Cow<'r, str>,
    /// The input is free text.
    pub is_custom: bool,
}

pub enum NoTurn {
    ApiError(Node),
    /// With a sentence that says what a reply would have.
    NotAReply(&'static str),
}

pub(super) fn unknown(_: &Node) -> Result<Vec<Turn<'_>>, NoTurn> {
    Err(NoTurn::NotAReply("The profile does not know its provider's replies: decode the answer alone."))
}
