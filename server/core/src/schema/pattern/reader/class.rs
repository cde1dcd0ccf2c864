//! Reads `[…]`. Only `\`, `-` and `]` are special inside it: `&&`, `--` and `[:alpha:]` are plain members.

use super::super::Features;
use super::super::token::{Kind, Spelling};
use super::Reader;
use super::escape::{Atom, character_escape, is_surrogate_pair};

const DASH: u32 = '-' as u32;

impl<'a> Reader<'a> {
    pub(super) fn class(&mut self) {
        let is_negated = self.rest.starts_with("[^");
        let opening = 1 + usize::from(is_negated);
        if self.rest[opening..].strip_prefix(']').is_some_and(|after| !has_spare_bracket(after)) {
            self.note(Features::RESPELLABLE);
            return self.take(opening + 1, Kind::EmptyClass { is_negated });
        }
        self.take(opening, Kind::OpenClass { is_negated });
        let (mut is_first, mut follows_false_range) = (true, false);
        while is_first || !self.rest.starts_with(']') {
            let Some(mut low) = member_at(self.rest) else { return self.fail_if(true, "a `[` is never closed") };
            if follows_false_range {
                low = low.with_dash_respelt();
            }
            let high = self.rest[low.length..].strip_prefix('-').filter(|after| !after.starts_with(']'));
            (is_first, follows_false_range) = (false, false);
            match high.and_then(member_at) {
                Some(high) => follows_false_range = !self.range(low, high),
                None => self.take_atom(low),
            }
        }
        self.take(1, Kind::CloseClass);
    }

    /// Returns whether it is a true range. ECMAScript reads `[\w-.]` as three members, and Python refuses it.
    fn range(&mut self, mut low: Atom<'a>, high: Atom<'a>) -> bool {
        let (Kind::Character(first, _), Kind::Character(last, _)) = (low.kind, high.kind) else {
            self.note(Features::RESPELLABLE);
            self.take_atom(low);
            self.take(1, Kind::Character(DASH, Spelling::NotPython));
            self.take_atom(high.with_dash_respelt());
            return false;
        };
        if first > last && self.rest.starts_with(r"\a") && last >= 7 {
            // `[\a-\r]` makes sense only with Python's bell.
            low.kind = Kind::Character(7, Spelling::Unusual);
        } else {
            self.fail_if(first > last, "the ends of a range in `[…]` are out of order");
        }
        self.take_range_end(low);
        self.take(1, Kind::RangeDash);
        self.take_range_end(high);
        true
    }

    /// Python reads `[\uD83D\uDE00-\uD83D\uDE4F]` as a range from the second escape to the third.
    fn take_range_end(&mut self, end: Atom<'a>) {
        match end.kind {
            Kind::Character(code, _) if is_surrogate_pair(self.rest) => {
                self.take_atom(Atom::character(end.length, code, Spelling::NotPython));
            }
            _ => self.take_atom(end),
        }
    }
}

impl Atom<'_> {
    /// Once `[\d-a-z]` has its first dash escaped, the second would make a range.
    fn with_dash_respelt(self) -> Self {
        let is_bare_dash = self.length == 1 && matches!(self.kind, Kind::Character(DASH, _));
        if is_bare_dash { Self::character(1, DASH, Spelling::NotPython) } else { self }
    }
}

fn member_at(text: &str) -> Option<Atom<'_>> {
    Some(match text.chars().next()? {
        '\\' => character_escape(text, true)?,
        bracket @ ('[' | ']') => Atom::character(1, bracket.into(), Spelling::Unusual),
        other => Atom::character(other.len_utf8(), other.into(), Spelling::Common),
    })
}

/// Whether a `]` comes that no `[` opened. It tells Python's `[]a]`, whose first `]` is a member, from ECMAScript's
/// empty class.
fn has_spare_bracket(text: &str) -> bool {
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' => return false,
            b']' => return true,
            _ => {}
        }
    }
    false
}
