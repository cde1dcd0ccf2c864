//! Reads what starts with a parenthesis, and resolves backreferences.

use rustc_hash::FxHashSet;

use super::super::Features;
use super::super::token::{Group, GroupName, Kind, Modes};
use super::{Reader, delimited};

#[derive(Default)]
pub struct Captures<'a> {
    pub count: usize,
    pub names: FxHashSet<&'a str>,
}

impl<'a> Reader<'a> {
    pub(super) fn open_group(&mut self) {
        let Some(after) = self.rest.strip_prefix("(?") else { return self.open(1, Group::Capturing { name: None }) };
        let python = after.strip_prefix('P');
        let (length, group, feature) = if after.starts_with(['=', '!']) {
            (3, Group::Lookahead, Features::LOOKAROUND)
        } else if after.starts_with("<=") || after.starts_with("<!") {
            (4, Group::Lookbehind, Features::LOOKAROUND)
        } else if after.starts_with('>') {
            (3, Group::Atomic, Features::BACKTRACKING)
        } else if let Some(name) = name_at(after, '<', '>') {
            (name.len() + 4, Group::Capturing { name: Some(name) }, Features::NAMED_GROUP)
        } else if let Some(name) = python.and_then(|after| name_at(after, '<', '>')) {
            (name.len() + 5, Group::Capturing { name: Some(name) }, Features::empty())
        } else if let Some(name) = name_at(after, '(', ')') {
            (name.len() + 4, Group::Conditional, Features::BACKTRACKING)
        } else if let Some(name) = python.and_then(|after| name_at(after, '=', ')')) {
            return self.backreference(name.len() + 5, GroupName::Name(name));
        } else if after.starts_with('#') {
            let end = self.rest.find(')');
            self.fail_if(end.is_none(), "a `(` is never closed");
            return self.take(end.map_or(self.rest.len(), |end| end + 1), Kind::Comment);
        } else {
            return self.flags(after);
        };
        self.note(feature);
        self.open(length, group);
    }

    /// `(?:`, `(?i-s:` or `(?i)`, of which `after` is what follows `(?`.
    fn flags(&mut self, after: &str) {
        let end = after.trim_start_matches(['a', 'i', 'm', 's', 'u', 'x', '-']);
        let letters = &after[..after.len() - end.len()];
        let (added, removed) = letters.split_once('-').unwrap_or((letters, ""));
        let modes = (self.modes | modes_of(added)) - modes_of(removed);
        if end.starts_with(':') {
            self.open(letters.len() + 3, Group::Plain);
            self.modes = modes;
        } else if end.starts_with(')') && !letters.is_empty() {
            // Python takes flags for the whole pattern only at its start.
            self.note_if(!self.is_at_start || letters.contains('-'), Features::FOREIGN);
            self.take(letters.len() + 3, Kind::Flags);
            self.modes = if added.contains('m') { modes | Modes::PYTHON_LINES } else { modes };
        } else {
            self.fail_if(true, "`(?` starts no known kind of group");
            self.open(2, Group::Plain);
        }
    }

    fn open(&mut self, length: usize, group: Group<'a>) {
        self.take(length, Kind::Open(group));
        self.open_groups.push(self.modes);
        self.summary.depth = self.summary.depth.max(self.open_groups.len());
    }

    pub(super) fn close_group(&mut self) {
        let outer = self.open_groups.pop();
        self.fail_if(outer.is_none(), "a `)` closes no group");
        self.modes = outer.unwrap_or(self.modes);
        self.take(1, Kind::Close);
    }

    pub(super) fn backreference(&mut self, length: usize, target: GroupName<'a>) {
        let is_unknown = matches!(target, GroupName::Name(name) if !self.captures().names.contains(name));
        self.fail_if(is_unknown, "a backreference names no group");
        self.note(Features::BACKTRACKING);
        self.take(length, Kind::Backreference(target));
    }

    /// What `\2` means depends on groups that may come after it, so this reads the pattern once more.
    pub(super) fn captures(&mut self) -> &Captures<'a> {
        self.captures.get_or_insert_with(|| {
            let counter = Reader { captures: Some(Captures::default()), ..Reader::new(self.pattern, Some(Vec::new())) };
            let mut captures = Captures::default();
            for token in counter.read().tokens.unwrap_or_default() {
                if let Kind::Open(Group::Capturing { name }) = token.kind {
                    captures.count += 1;
                    captures.names.extend(name);
                }
            }
            captures
        })
    }
}

pub fn name_at(text: &str, open: char, close: char) -> Option<&str> {
    delimited(text, open, close, |c| !"<>()[]|".contains(c))
}

fn modes_of(letters: &str) -> Modes {
    let mode = |letter| match letter {
        'i' => Modes::IGNORE_CASE,
        'm' => Modes::MULTILINE,
        's' => Modes::DOT_ALL,
        'x' => Modes::VERBOSE,
        _ => Modes::empty(),
    };
    letters.chars().map(mode).collect()
}
