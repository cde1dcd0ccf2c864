//! How a language writes a tree down.

use crate::syntax::{Node, Span};

/// What sets a dict or an object in a program apart from JSON, whose ways are the defaults.
pub trait Spelling {
    /// `container` is the written one that the key goes into, or nowhere for a new one.
    fn key(&self, key: &str, _container: Span, out: &mut String) {
        out.push_str(&json_escape_simd::escape(key));
    }

    /// What follows the key in place of a colon, such as `=` in a call.
    fn after_key(&self, _key: &str, _container: Span) -> Option<&'static str> {
        None
    }

    /// A value with no children.
    fn leaf(&self, value: &Node, out: &mut String) {
        match (value.as_str(), value.as_number()) {
            (Some(text), _) => out.push_str(&json_escape_simd::escape(text)),
            (_, Some(digits)) => out.push_str(digits),
            _ => out.push_str(&value.compact()),
        }
    }

    /// A member or an element with the parentheses and casts around its value.
    fn extent(&self, item: Span) -> Span {
        item
    }
}

pub(super) struct Json;

impl Spelling for Json {}
