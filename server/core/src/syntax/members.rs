//! The members of an object.

use std::ops::Deref;
use std::sync::Arc;

use lean_string::LeanStr;

use super::{Keyword, Keywords, Node, Span};

#[derive(Clone, Debug)]
pub struct Member {
    pub key: LeanStr,
    pub keyword: Keyword,
    pub key_span: Span,
    pub value: Node,
}

impl Member {
    pub fn new(keyword: Keyword, value: impl Into<Node>) -> Self {
        let key = LeanStr::from_static_str(keyword.name());
        Self { key, keyword, key_span: Span::NOWHERE, value: value.into() }
    }

    #[inline(always)]
    pub fn named(key: &str, value: impl Into<Node>) -> Self {
        let (key, keyword) = Self::key_of(key);
        Self { key, keyword, key_span: Span::NOWHERE, value: value.into() }
    }

    #[inline(always)]
    pub(super) fn key_of(text: &str) -> (LeanStr, Keyword) {
        let keyword = Keyword::of(text);
        // A text that does not fit inline would be allocated.
        let is_long_keyword = text.len() > size_of::<LeanStr>() && keyword != Keyword::Other;
        (if is_long_keyword { LeanStr::from_static_str(keyword.name()) } else { text.into() }, keyword)
    }

    /// Changes the key and keeps its place in the source.
    pub fn rename(&mut self, key: &str) {
        self.key = key.into();
        self.keyword = Keyword::of(key);
    }

    pub fn renamed(mut self, keyword: Keyword) -> Self {
        self.rename(keyword.name());
        self
    }

    /// From the start of the key to the end of the value.
    pub fn span(&self) -> Span {
        Span { start: self.key_span.start, end: self.value.span.end.max(self.key_span.end) }
    }
}

/// A shared list that knows its keywords, since most look-ups are for one that is absent.
#[derive(Clone, Debug)]
pub struct Members {
    list: Arc<[Member]>,
    /// No member spells any other keyword. [`Keywords::ALL`] once a key may have changed.
    possible: Keywords,
}

impl Members {
    pub fn keywords(&self) -> Keywords {
        if self.possible == Keywords::ALL { keywords_in(&self.list) } else { self.possible }
    }

    pub fn position(&self, keyword: Keyword) -> Option<usize> {
        self.possible.has(keyword).then(|| self.list.iter().position(|member| member.keyword == keyword))?
    }

    pub(super) fn update_values(&mut self, keywords: Keywords, mut update: impl FnMut(Keyword, &LeanStr, &mut Node)) {
        if let Some(own) = Arc::get_mut(&mut self.list) {
            let wanted = own.iter_mut().filter(|member| keywords.has(member.keyword));
            return wanted.for_each(|member| update(member.keyword, &member.key, &mut member.value));
        }
        for index in 0..self.len() {
            let Member { keyword, key, value, .. } = &self.list[index];
            if keywords.has(*keyword)
                && let Some(changed) = value.changed_by(|value| update(*keyword, key, value))
            {
                *self.value_mut(index) = changed;
            }
        }
    }

    pub fn value_mut(&mut self, index: usize) -> &mut Node {
        &mut Arc::make_mut(&mut self.list)[index].value
    }

    /// The members as a list with room to grow. What is left behind is only fit to be dropped.
    pub(super) fn take_all(&mut self) -> Vec<Member> {
        let mut taken = Vec::with_capacity(self.list.len() + 2);
        match Arc::get_mut(&mut self.list) {
            Some(own) => {
                taken.extend(own.iter_mut().map(|member| std::mem::replace(member, Member::new(Keyword::Other, false))))
            }
            None => taken.extend_from_slice(&self.list),
        }
        taken
    }

    pub fn as_mut_slice(&mut self) -> &mut [Member] {
        self.possible = Keywords::ALL;
        Arc::make_mut(&mut self.list)
    }
}

fn keywords_in(list: &[Member]) -> Keywords {
    list.iter().fold(Keywords::NONE, |set, member| set.with(member.keyword))
}

impl Deref for Members {
    type Target = [Member];

    fn deref(&self) -> &[Member] {
        &self.list
    }
}

impl FromIterator<Member> for Members {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Self {
        let mut possible = Keywords::NONE;
        // Unlike `inspect`, `map` keeps the exact length known, so the list is allocated once.
        let note = |member: Member| {
            possible = possible.with(member.keyword);
            member
        };
        Self { list: members.into_iter().map(note).collect(), possible }
    }
}
