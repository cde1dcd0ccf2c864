//! Turns a rewritten tree into the smallest edits of the text that it came from.
//!
//! Nodes are matched by their spans. What did not change is not touched, what moved is copied
//! from the text with its comments, and only what is new is printed.

mod comments;
mod print;
mod spelling;

pub use print::Style;
use print::leading_blank;
use rustc_hash::{FxHashMap, FxHashSet};
pub use spelling::Spelling;

use super::{Member, Node, ParsedFile, Span};

const USUAL_EDIT_BYTES: usize = 96;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// The edits, sorted and apart, that make `source` read as `new_root`.
pub fn edits(source: &ParsedFile, new_root: &Node) -> Vec<Edit> {
    let text = source.text.as_str();
    let mut shadowed: FxHashMap<Span, Vec<&Member>> = FxHashMap::default();
    for lost in &source.notes.shadowed {
        shadowed.entry(lost.parent).or_default().push(&lost.member);
    }
    let (root, comments, style) = (&source.root, &source.comments[..], Style::of(text, &source.root));
    let copied_comments = FxHashSet::default();
    Differ { root, comments, text, style, spelling: &spelling::Json, shadowed, copied_comments }.run(new_root, "")
}

/// A tree that is written somewhere in a program's text.
pub struct Embedded<'a> {
    pub text: &'a str,
    pub root: &'a Node,
    /// In order.
    pub comments: &'a [Span],
    pub style: Style<'a>,
    pub spelling: &'a dyn Spelling,
}

impl Embedded<'_> {
    /// The same as [`edits`].
    pub fn edits(self, new_root: &Node) -> Vec<Edit> {
        let Self { text, root, comments, style, spelling } = self;
        let (shadowed, copied_comments) = Default::default();
        let differ = Differ { root, comments, text, style, spelling, shadowed, copied_comments };
        let indent = differ.indent_at(root.span.start as usize);
        differ.run(new_root, indent)
    }
}

pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    splice(text, Span::new(0, text.len()), edits)
}

fn splice(text: &str, within: Span, edits: &[Edit]) -> String {
    let mut result =
        String::with_capacity(within.range().len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
    let mut position = within.start as usize;
    for edit in edits {
        result.push_str(&text[position..edit.span.start as usize]);
        result.push_str(&edit.text);
        position = edit.span.end as usize;
    }
    result + &text[position..within.end as usize]
}

/// Sorts edits and joins those that touch, so that no editor has to order two at one position.
fn joined(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|later, earlier| {
        let touches = later.span.start <= earlier.span.end;
        if touches {
            earlier.span.end = earlier.span.end.max(later.span.end);
            earlier.text.push_str(&later.text);
        }
        touches
    });
    edits
}

/// A member or an element.
#[derive(Clone, Copy)]
struct Item<'a> {
    member: Option<&'a Member>,
    value: &'a Node,
}

impl<'a> Item<'a> {
    fn all(container: &'a Node) -> impl Iterator<Item = Self> {
        let members = container.members().iter().map(Self::of_member);
        members.chain(container.elements().iter().map(|value| Self { member: None, value }))
    }

    fn of_member(member: &'a Member) -> Self {
        Self { member: Some(member), value: &member.value }
    }

    fn identity(self) -> Span {
        self.member.map_or(self.value.span, |member| member.key_span)
    }
}

/// What becomes of one item of the old container.
#[derive(Clone, Default)]
struct Fate<'a> {
    successor: Option<Item<'a>>,
    followers: Vec<Item<'a>>,
}

/// The indentation of the line that a value starts on, or `None` where it must stay on one line.
type Indent<'a> = Option<&'a str>;

struct Differ<'a> {
    root: &'a Node,
    comments: &'a [Span],
    text: &'a str,
    style: Style<'a>,
    spelling: &'a dyn Spelling,
    shadowed: FxHashMap<Span, Vec<&'a Member>>,
    copied_comments: FxHashSet<Span>,
}

impl<'a> Differ<'a> {
    fn run(mut self, new_root: &'a Node, indent: &str) -> Vec<Edit> {
        let is_block = self.line_start_before_items(self.root).is_some();
        let mut edits = Vec::new();
        self.node(self.root, new_root, is_block.then_some(indent), &mut edits);
        let mut edits = joined(edits);
        for edit in &mut edits {
            self.rescue_comments(edit);
        }
        edits
    }

    fn extent(&self, item: Item<'_>) -> Span {
        self.spelling.extent(item.member.map_or(item.value.span, Member::span))
    }

    fn node(&mut self, old: &'a Node, new: &'a Node, indent: Indent<'_>, edits: &mut Vec<Edit>) {
        if !old.is_container() || old.is(new) {
            if old != new {
                edits.push(Edit { span: old.span, text: written(|out| self.render(new, indent, out)) });
            }
        } else if old.span == new.span && old.is_object() == new.is_object() && new.is_container() {
            self.container(old, new, indent, edits);
        } else if old != new {
            // A value that was written on one line stays on one line.
            let indent =
                indent.filter(|_| old.children().next().is_none() || self.text[old.span.range()].contains('\n'));
            edits.push(Edit { span: old.span, text: written(|out| self.render(new, indent, out)) });
        }
    }

    fn container(&mut self, old: &'a Node, new: &'a Node, indent: Indent<'_>, edits: &mut Vec<Edit>) {
        let inner = self.line_start_before_items(old).map(|start| leading_blank(&self.text[start..]));
        let has_same_items = Item::all(old).map(Item::identity).eq(Item::all(new).map(Item::identity));
        if has_same_items && !self.shadowed.contains_key(&old.span) {
            for (before, after) in Item::all(old).zip(Item::all(new)) {
                self.item(before, after, old.span, inner, edits);
            }
            return;
        }
        let (items, leaders, fates) = self.pair_up(old, new);
        let Some(last_kept) = fates.iter().rposition(|fate| fate.successor.is_some()) else {
            let indent = indent.filter(|_| items.is_empty() || inner.is_some());
            edits.push(Edit { span: old.span, text: written(|out| self.print(new, indent, out)) });
            return;
        };
        let separator = inner.map_or(self.style.space.to_owned(), |inner| [self.style.newline, inner].concat());
        let has_trailing_comma = items.last().is_some_and(|&item| self.comma_after(self.extent(item)).is_some());
        for leader in leaders {
            let rendered = written(|out| self.render_item(leader, old.span, inner, out));
            edits.push(match inner {
                Some(_) => insertion(self.past_comments(self.past_opening(old)), format!("{separator}{rendered},")),
                None => insertion(self.extent(items[0]).start, format!("{rendered},{separator}")),
            });
        }
        for (index, (&item, fate)) in items.iter().zip(&fates).enumerate() {
            let (extent, comma) = (self.extent(item), self.comma_after(self.extent(item)));
            let Some(successor) = fate.successor else {
                self.remove(extent, comma, index > last_kept, edits);
                continue;
            };
            self.item(item, successor, old.span, inner, edits);
            let more_follow = index < last_kept || has_trailing_comma;
            match (comma, more_follow || !fate.followers.is_empty()) {
                (None, true) => edits.push(insertion(extent.end, ",".to_owned())),
                (Some(comma), false) => edits.push(Edit { span: comma, text: String::new() }),
                _ => {}
            }
            if !fate.followers.is_empty() {
                let mut text = String::with_capacity(USUAL_EDIT_BYTES);
                for &follower in &fate.followers {
                    text.push_str(&separator);
                    self.render_item(follower, old.span, inner, &mut text);
                    text.push(',');
                }
                text.truncate(text.len() - usize::from(!more_follow));
                let end = comma.map_or(extent.end, |comma| comma.end);
                edits.push(insertion(if inner.is_some() { self.past_comments(end) } else { end }, text));
            }
        }
    }

    /// Matches new items to old ones in order. Returns the old items, the new items that come
    /// before them all, and each old item's fate.
    fn pair_up(&self, old: &'a Node, new: &'a Node) -> (Vec<Item<'a>>, Vec<Item<'a>>, Vec<Fate<'a>>) {
        let shadowed = self.shadowed.get(&old.span).map_or(&[][..], Vec::as_slice);
        let mut items: Vec<Item<'a>> =
            Item::all(old).chain(shadowed.iter().map(|member| Item::of_member(member))).collect();
        items.sort_by_key(|item| item.identity());
        let position = |item: Item<'_>| items.binary_search_by_key(&item.identity(), |old| old.identity()).ok();
        let mut fates = vec![Fate::default(); items.len()];
        // An overridden duplicate stays for as long as the member that overrides it does.
        for member in shadowed.iter().filter(|member| {
            new.entry(&member.key)
                .is_some_and(|kept| old.span.contains(kept.key_span) && kept.key_span > member.key_span)
        }) {
            let item = Item::of_member(member);
            fates[position(item).expect("it was added above")].successor = Some(item);
        }
        let (mut leaders, mut waiting, mut next) = (Vec::new(), Vec::new(), 0);
        for item in Item::all(new).map(Some).chain([None]) {
            let index = match item.map(|item| (item, position(item))) {
                Some((_, Some(index))) if index >= next => index,
                Some((item, _)) => {
                    waiting.push(item);
                    continue;
                }
                None => items.len(),
            };
            // New items take the places of removed ones, and the rest follow the last kept item.
            let mut anchor = next.checked_sub(1);
            let mut newcomers = waiting.drain(..);
            for (place, fate) in fates.iter_mut().enumerate().take(index).skip(next) {
                if fate.successor.is_none()
                    && let Some(newcomer) = newcomers.next()
                {
                    fate.successor = Some(newcomer);
                    anchor = Some(place);
                }
            }
            anchor.map_or(&mut leaders, |anchor| &mut fates[anchor].followers).extend(newcomers);
            if let Some(fate) = fates.get_mut(index) {
                fate.successor = item;
            }
            next = index + 1;
        }
        (items, leaders, fates)
    }

    fn item(&mut self, old: Item<'a>, new: Item<'a>, container: Span, indent: Indent<'_>, edits: &mut Vec<Edit>) {
        let is_other_member = old
            .member
            .zip(new.member)
            .is_some_and(|(before, after)| before.key != after.key && before.key_span != after.key_span);
        let extent = self.extent(old);
        // In one piece, so that comments that lose their place go before the key, and a cast goes with its value.
        let is_entangled = || !self.comments_in(extent).is_empty() || extent.end != old.value.span.end;
        let is_shorthand = old.member.is_some_and(|member| member.key_span == member.value.span);
        let is_changed = || old.member.map(|it| &it.key) != new.member.map(|it| &it.key) || old.value != new.value;
        if is_other_member && is_entangled() || is_shorthand && is_changed() {
            return edits
                .push(Edit { span: extent, text: written(|out| self.render_item(new, container, indent, out)) });
        }
        if let (Some(before), Some(after)) = (old.member, new.member)
            && before.key != after.key
        {
            edits.push(Edit {
                span: before.key_span,
                text: written(|out| self.spelling.key(&after.key, container, out)),
            });
        }
        self.node(old.value, new.value, indent, edits);
    }

    fn remove(&self, extent: Span, comma: Option<Span>, is_at_end: bool, edits: &mut Vec<Edit>) {
        let mut end = extent.end as usize;
        match comma {
            Some(comma) if self.text[end..comma.start as usize].trim_matches(' ').is_empty() => {
                end = comma.end as usize
            }
            Some(comma) => edits.push(Edit { span: comma, text: String::new() }),
            None => {}
        }
        let before = self.text[..extent.start as usize].trim_end_matches([' ', '\t']);
        let after = self.text[end..].trim_start_matches([' ', '\t']);
        let next_line = after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n'));
        let span = match next_line {
            Some(rest) if before.ends_with('\n') => Span::new(before.len(), self.text.len() - rest.len()),
            _ if (is_at_end || next_line.is_some()) && !before.ends_with('\n') => Span::new(before.len(), end),
            _ => Span::new(extent.start as usize, self.text.len() - after.len()),
        };
        edits.push(Edit { span, text: String::new() });
    }

    /// A name may come before the bracket, as in `dict(`.
    fn past_opening(&self, container: &Node) -> u32 {
        container.span.start + self.text[container.span.range()].find(['{', '[', '(']).unwrap_or(0) as u32 + 1
    }

    /// Where the first item's line starts, if the container has its items on lines of their own.
    fn line_start_before_items(&self, container: &Node) -> Option<usize> {
        let first = self.extent(Item::all(container).next()?).start as usize;
        let opening = container.span.start as usize;
        self.text[opening..first].rfind('\n').map(|offset| opening + offset + 1)
    }
}

fn insertion(at: u32, text: String) -> Edit {
    Edit { span: Span { start: at, end: at }, text }
}

fn written(write: impl FnOnce(&mut String)) -> String {
    let mut text = String::with_capacity(USUAL_EDIT_BYTES);
    write(&mut text);
    text
}
