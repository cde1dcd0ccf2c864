//! Whether a value written in a schema fits the plain constraints beside it. This runs on every
//! keystroke, where compiling a validator for each enum would cost more than the whole check.

use super::{Types, pattern};
use crate::syntax::Keyword::{self, *};
use crate::syntax::{Node, number};

/// The first of `type`, the bounds, the lengths and `pattern` that `value` breaks.
pub fn broken_keyword(node: &Node, value: &Node) -> Option<Keyword> {
    let length = || value.as_str().map(|text| text.chars().count());
    let breaks = |keyword: Keyword, limit: &Node| -> Option<bool> {
        let order = || Some(number::compare(value.as_number()?, limit.as_number()?));
        Some(match keyword {
            Type => !Types::declared(node)?.contains(Types::of_value(value)),
            Minimum => order()?.is_lt(),
            Maximum => order()?.is_gt(),
            ExclusiveMinimum => order()?.is_le(),
            ExclusiveMaximum => order()?.is_ge(),
            MinLength => length()? < limit.as_count()?,
            MaxLength => length()? > limit.as_count()?,
            MultipleOf => {
                let magnitude = value.as_number()?.trim_start_matches('-');
                number::compare(&number::least_common_multiple(magnitude, limit.as_number()?)?, magnitude).is_ne()
            }
            Pattern => !pattern::matches(limit.as_str()?, value.as_str()?)?,
            _ => false,
        })
    };
    node.members()
        .iter()
        .find(|member| breaks(member.keyword, &member.value) == Some(true))
        .map(|member| member.keyword)
}

/// The values of `enum` and `const`.
pub fn values(node: &Node) -> impl Iterator<Item = &Node> {
    node.list(Enum).iter().chain(node.get(Const))
}
