//! Carries a change of the document over to a literal. Throughout, `old` is a part of the document, `new` is what the
//! fix makes of it, and `written` is the same part of the literal.

use rustc_hash::FxHashSet;
use schema_lsp_core::syntax::{Edit, Member, Node, Span};

use super::Target;
use super::written::Written;
use crate::fixes::description::appending;
use crate::fixes::spelling::{as_verbatim, is_identifier, is_no_key, no_key, verbatim};
use crate::program::{ExprId, ExprKind};

pub fn edits(target: Target<'_, '_, '_>, literal: ExprId, old: &Node, new: &Node) -> Option<Vec<Edit>> {
    let is_shared = target.serves_other_callers(literal);
    let (literal, written) = Written::of(target.source, literal);
    if !written.is_container() {
        return None;
    }
    let mut carrier = Carrier { target, literal, displaced: Vec::new(), elsewhere: Vec::new() };
    carrier.find_displaced("", &written, old, Some(new));
    let result = carrier.carried("", &written, old, new)?;
    let own = carrier.literal.manner.edits(&written, &result);
    let is_sound = (own.is_empty() || !is_shared) && carrier.keeps_code(&written, &result);
    is_sound.then(|| [own, carrier.elsewhere].concat())
}

struct Carrier<'s, 'e, 'a> {
    target: Target<'s, 'e, 'a>,
    literal: Written<'e, 'a>,
    /// What does not stay as it is in its place, and so may have moved. The outer come first.
    displaced: Vec<Displaced>,
    /// The edits of other literals, which this one names.
    elsewhere: Vec<Edit>,
}

struct Displaced {
    /// The nearest around it.
    key: String,
    old: Node,
    written: Node,
    is_placed: bool,
}

fn holds(outer: &Node, inner: &Node) -> bool {
    outer.children().any(|child| child == inner || holds(child, inner))
}

impl Carrier<'_, '_, '_> {
    fn is_spread(&self, element: &Node) -> bool {
        !self.literal.expressions.contains_key(&element.span)
    }

    fn find_displaced(&mut self, key: &str, written: &Node, old: &Node, new: Option<&Node>) {
        if new == Some(old) {
            return;
        }
        self.displaced.push(Displaced {
            key: key.to_owned(),
            old: old.clone(),
            written: written.clone(),
            is_placed: false,
        });
        let new = new.filter(|new| !holds(new, old));
        for member in written.members() {
            if let Some(before) = old.field(&member.key) {
                self.find_displaced(&member.key, &member.value, before, new.and_then(|new| new.field(&member.key)));
            }
        }
        if written.elements().len() == old.elements().len() && !written.elements().iter().any(|it| self.is_spread(it)) {
            for (element, before) in written.elements().iter().zip(old.elements()) {
                let kept = new.and_then(|new| new.elements().iter().find(|after| *after == before));
                self.find_displaced(key, element, before, kept);
            }
        }
    }

    /// Whether each expression that the result has lost was only the value of a keyword that is gone.
    fn keeps_code(&self, written: &Node, result: &Node) -> bool {
        fn leaves(node: &Node) -> Vec<&Node> {
            if node.is_container() { node.children().flat_map(leaves).collect() } else { vec![node] }
        }
        let kept: FxHashSet<Span> = leaves(result).into_iter().map(|leaf| leaf.span).collect();
        let mut lost =
            leaves(written).into_iter().filter(|leaf| self.literal.is_computed(leaf) && !kept.contains(&leaf.span));
        lost.all(|leaf| {
            let known = self.displaced.iter().find(|it| it.written.span == leaf.span);
            known.is_some_and(|it| !it.old.is_container() && !matches!(&*it.key, "description" | "title"))
        })
    }

    fn carried(&mut self, key: &str, written: &Node, old: &Node, new: &Node) -> Option<Node> {
        match written {
            _ if old == new => Some(written.clone()),
            _ if old.is_container() && old.children().next().is_some() && holds(new, old) => self.built(key, new),
            _ if !written.is_container() => self.leaf(key, written, old, new),
            _ if written.is_object() && old.is_object() && new.is_object() => self.object(written, old, new),
            _ if written.is_array() && old.is_array() && new.is_array() => self.list(key, written, old, new),
            _ => self.built(key, new),
        }
    }

    /// A value in a new place, made of what has moved there and of what is new.
    fn built(&mut self, key: &str, new: &Node) -> Option<Node> {
        let is_distinct = new.children().next().is_some();
        let same = self.displaced.iter_mut().filter(|it| it.old == *new && (is_distinct || it.key == key));
        if let Some(moved) = same.min_by_key(|it| it.is_placed) {
            moved.is_placed = true;
            return Some(moved.written.clone());
        }
        let sent = self.target.sent;
        let may_be_stand_in = new.as_str() == Some("") && !sent.unread_details.is_empty()
            || new.is_object() && !is_distinct && key != "properties" && !sent.gaps.is_empty();
        if may_be_stand_in || as_verbatim(new).is_some() || new.members().iter().any(|member| is_no_key(&member.key)) {
            return None;
        }
        let member = |member: &Member| Some(Member::named(&member.key, self.built(&member.key, &member.value)?));
        Some(match new {
            _ if new.is_object() => Node::object(new.members().iter().map(member).collect::<Option<Vec<_>>>()?),
            _ if new.is_array() => {
                Node::array(new.elements().iter().map(|it| self.built(key, it)).collect::<Option<Vec<_>>>()?)
            }
            _ => new.value.clone().into(),
        })
    }

    fn object(&mut self, written: &Node, old: &Node, new: &Node) -> Option<Node> {
        let has_spread = written.members().iter().any(|member| is_no_key(&member.key));
        let (target, mut members) = (self.target, written.members().to_vec());
        // What an SDK adds has the place of its object. A spread, a later statement or a model gives a place of its own.
        let place_of = |member: &Member| target.sent.place_of(member.key_span).map(|(location, _)| location);
        let has_own_place = |member: &Member| {
            target.is_generated(old)
                || place_of(member)
                    .zip(target.sent.place_of(old.span))
                    .is_some_and(|(own, (around, _))| !own.is(around))
        };
        let is_written_here = |member: &Member| {
            written
                .entry(&member.key)
                .is_some_and(|own| !has_own_place(member) || target.written_at(member.key_span) == Some(own.key_span))
        };
        let mut removed = Vec::new();
        for gone in old.members().iter().filter(|member| new.entry(&member.key).is_none()) {
            match is_written_here(gone) {
                true => removed.push(gone),
                false if has_own_place(gone) || has_spread => return None,
                false => {}
            }
        }
        let mut next = 0;
        for after in new.members() {
            let (key, before) = (&*after.key, old.entry(&after.key));
            let position = |members: &[Member], key: &str| members.iter().position(|member| member.key == key);
            let value = match before {
                Some(before) if is_written_here(before) => {
                    next = position(&members, key)? + 1;
                    members[next - 1].value = self.carried(key, written.field(key)?, &before.value, &after.value)?;
                    continue;
                }
                Some(before) if before.value == after.value => continue,
                Some(before) if has_own_place(before) && target.leads_to_finding(&before.value) => {
                    self.elsewhere.extend(target.edits(&before.value, &after.value)?);
                    continue;
                }
                // To override anything larger would be to copy it out of its constant.
                Some(before)
                    if has_own_place(before) && !(has_spread && key == "type") || written.entry(key).is_some() =>
                {
                    return None;
                }
                // The key is written, and its value is `undefined`.
                None if written.entry(key).is_some() => return None,
                _ => self.built(key, &after.value)?,
            };
            if self.literal.manner.keyword_calls.contains(&written.span) && !is_identifier(key, true) {
                return None;
            }
            if let Some(index) = removed.iter().position(|gone| gone.value == after.value) {
                let old_key = &removed.remove(index).key;
                next = position(&members, old_key)? + 1;
                members[next - 1].rename(key);
                continue;
            }
            // What a spread holds would stay behind.
            if has_spread && !removed.is_empty() && after.value.is_container() && !target.sent.gaps.is_empty() {
                return None;
            }
            next = next.max(members.iter().rposition(|member| is_no_key(&member.key)).map_or(0, |last| last + 1));
            members.insert(next, Member::named(key, value));
            next += 1;
        }
        members.retain(|member| removed.iter().all(|gone| gone.key != member.key));
        Some(Node::object(members).at(written.span))
    }

    fn list(&mut self, key: &str, written: &Node, old: &Node, new: &Node) -> Option<Node> {
        let (own, before, after) = (written.elements(), old.elements(), new.elements());
        let elements: Option<Vec<Node>> = if own.iter().any(|element| self.is_spread(element)) {
            let added = after.strip_prefix(before)?.iter().map(|element| self.built(key, element));
            own.iter().cloned().map(Some).chain(added).collect()
        } else if own.len() != before.len() {
            None
        } else if before.len() == after.len() {
            (0..own.len()).map(|at| self.carried(key, &own[at], &before[at], &after[at])).collect()
        } else {
            let mut left: Vec<_> = own.iter().zip(before).collect();
            let element = |new: &Node| match left.iter().position(|(_, old)| *old == new) {
                Some(at) => Some(left.remove(at).0.clone()),
                None => self.built(key, new),
            };
            after.iter().map(element).collect()
        };
        // `("a")` is no tuple.
        let is_tuple = self.target.source.text(written.span).starts_with('(');
        elements.filter(|all| !is_tuple || all.len() != 1 || own.len() < 2).map(|all| Node::array(all).at(written.span))
    }

    fn leaf(&mut self, key: &str, written: &Node, old: &Node, new: &Node) -> Option<Node> {
        let (source, expr) = (self.target.source, *self.literal.expressions.get(&written.span)?);
        if key == "description"
            && let Some(added) = new.as_str().zip(old.as_str()).and_then(|(new, old)| new.strip_prefix(old.trim_end()))
        {
            // The document has an empty text for one that was not read.
            let space = if old.as_str() == Some("") && self.literal.is_computed(written) { " " } else { "" };
            let Edit { span, text } = appending(source, expr, &[space, added].concat())?;
            let (head, tail) = source.code(expr).split_at((span.start - written.span.start) as usize);
            return Some(verbatim(&[head, &text, tail].concat()).at(written.span));
        }
        if !self.literal.is_computed(written) || key == "type" && holds(new, old) {
            return self.built(key, new);
        }
        if let Some(added) = new.elements().strip_prefix(old.elements()).filter(|_| old.is_array() && new.is_array()) {
            let spread = self.spread(written, expr, "*");
            return Some(Node::array(
                [spread].into_iter().chain(added.iter().map(|it| self.built(key, it))).collect::<Option<Vec<_>>>()?,
            ));
        }
        if old.is_container() && self.target.leads_to_finding(old) {
            let list = source.constant(expr).filter(|&value| matches!(source.kind(value), ExprKind::List(_)));
            self.elsewhere
                .extend(list.map_or_else(|| self.target.edits(old, new), |list| edits(self.target, list, old, new))?);
            return Some(written.clone());
        }
        self.overriding(written, expr, old, new)
    }

    /// `{**SHARED, "type": ["string", "null"]}`, which leaves the constant to its other uses.
    fn overriding(&mut self, written: &Node, expr: ExprId, old: &Node, new: &Node) -> Option<Node> {
        let only_adds = |before: &Member| {
            new.field(&before.key).is_some_and(|after| *after == before.value || before.key == "type")
        };
        if old.members().is_empty() || !old.members().iter().all(only_adds) {
            return None;
        }
        let mut members = vec![Member::named(&no_key(0), self.spread(written, expr, "**")?)];
        for after in new.members().iter().filter(|after| old.field(&after.key) != Some(&after.value)) {
            members.push(Member::named(&after.key, self.built(&after.key, &after.value)?));
        }
        Some(Node::object(members))
    }

    /// `stars` are Python's.
    fn spread(&self, written: &Node, expr: ExprId, stars: &str) -> Option<Node> {
        let source = self.target.source;
        let binds_tightly = matches!(
            source.kind(expr),
            ExprKind::Name(_)
                | ExprKind::Attribute(..)
                | ExprKind::Index(..)
                | ExprKind::Call(..)
                | ExprKind::Comprehension { .. }
        );
        let code = [if source.is_python() { stars } else { "..." }, source.code(expr)].concat();
        binds_tightly.then(|| verbatim(&code).at(written.span))
    }
}
