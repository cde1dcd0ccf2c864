//! Makes references regular: each target becomes a root definition with a plain name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rewrite::DefinitionNames;
use crate::schema::vocabulary::{DEFINITIONS, IDENTITY, REFERENCES};
use crate::schema::{
    Dialect, Reach, Referent, Schema, build, definition_of, definitions, reference_to, translate, walk,
};
use crate::syntax::Keyword::*;
use crate::syntax::{Keywords, Member, Node, Span};

/// The root with the `chosen` references regular, or `None` if there are none.
pub(super) fn hoist(schema: &Schema<'_>, chosen: &FxHashSet<Span>) -> Option<Node> {
    let all = schema.references.irregular_targets();
    let takes_all = schema.references.are_entangled && all.iter().any(|(reference, _)| chosen.contains(reference));
    let references = if takes_all { all } else { with_dependants(all, chosen) };
    if references.is_empty() {
        return None;
    }
    let mut names = DefinitionNames::of(schema);
    let root_definitions: FxHashMap<Span, _> =
        definitions(&schema.root).map(|(table, definition)| (definition.value.span, (table, definition))).collect();
    let mut hoister = Hoister::default();
    let mut homes: FxHashMap<Span, String> = FxHashMap::from_iter([(schema.root.span, "#".to_owned())]);
    let (mut new_definitions, mut dialects) = (Vec::new(), Vec::new());
    for (reference, target) in references {
        let span = target.node.span;
        let home = homes.entry(span).or_insert_with(|| {
            if let Some(&(table, definition)) = root_definitions.get(&span) {
                let as_written = reference_to(table, &definition.key);
                if definition_of(&as_written).is_some() && (definition.key.is_ascii() || target.reach != Reach::Escaped)
                {
                    return as_written;
                }
                let name = names.claim(&target.name);
                let renamed = reference_to(table, &name);
                hoister.renamed.insert(as_written, renamed.clone());
                hoister.new_keys.insert(definition.key_span, name);
                return renamed;
            }
            let name = names.claim(&target.name);
            let home = reference_to(names.table, &name);
            let mut body = target.node.clone();
            if target.reach == Reach::OtherFile {
                drop_identities(&mut body);
            } else if target.is_movable {
                hoister.moved.insert(span, home.clone());
            }
            new_definitions.push(Member::named(&name, body));
            dialects.push(target.dialect);
            home
        });
        hoister.retargeted.insert(reference, home.clone());
    }
    let mut root = schema.root.clone();
    hoister.update_children(&mut root);
    new_definitions.iter_mut().for_each(|definition| hoister.update_children(&mut definition.value));
    if takes_all {
        share_dialect(&mut root, schema.dialect, &mut new_definitions, &dialects);
    }
    names.append_to(&mut root, new_definitions);
    if takes_all {
        dissolve_resources(&mut root);
    }
    Some(root)
}

/// A copy is not what its names stand for. A nested resource of another dialect still needs to say which.
fn drop_identities(copy: &mut Node) {
    copy.take(IDENTITY);
    walk::each_node_mut(copy, &mut |node| {
        node.take(if node.has(MetaSchema) { DEFINITIONS } else { IDENTITY });
    });
}

/// Brings the root and its new definitions into one dialect: the root's, unless that cannot say it all.
fn share_dialect(root: &mut Node, own: Dialect, new_definitions: &mut [Member], dialects: &[Dialect]) {
    let bodies = new_definitions.iter().map(|definition| &definition.value).zip(dialects.iter().copied());
    let needs = bodies.chain([(&*root, own)]).map(|(body, dialect)| translate::least_dialect(body, dialect, own));
    let shared = needs.max().unwrap_or(own);
    translate::respell(root, own, shared);
    if shared != own {
        root.set(MetaSchema, shared.uri());
    }
    for (definition, &dialect) in new_definitions.iter_mut().zip(dialects) {
        definition.value.remove(MetaSchema);
        translate::respell(&mut definition.value, dialect, shared);
    }
}

/// Under a nested `$id`, `#/$defs/Name` would be looked for in that subschema and not in the root. So such an `$id`
/// goes, and with it the anchors that it kept apart. The root's references must all be regular.
pub(super) fn dissolve_resources(root: &mut Node) {
    const NAMES: Keywords = Keywords::of(&[MetaSchema, Anchor, DynamicAnchor, RecursiveAnchor]);
    let dialect = Dialect::of(root);
    let refers_to_root = |node: &Node| node.text(Ref).is_some_and(|text| text.starts_with('#'));
    walk::each_child_mut(root, |_, child| {
        walk::each_node_mut(child, &mut |node| {
            let is_resource = dialect.identifier(node).is_some_and(|id| !id.starts_with('#'));
            if is_resource && walk::any_node(node, refers_to_root) {
                node.take(Keywords::of(&[Id, Draft4Id]));
                walk::each_node_mut(node, &mut |inner| drop(inner.take(NAMES)));
            }
        });
    });
}

/// Moving a target takes along the references into it, and those that it holds.
fn with_dependants<'t>(all: Vec<(Span, &'t Referent)>, chosen: &FxHashSet<Span>) -> Vec<(Span, &'t Referent)> {
    let (mut taken, mut left): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(reference, _)| chosen.contains(reference));
    let mut next = 0;
    while let Some(&(_, moved)) = taken.get(next).filter(|_| !left.is_empty()) {
        let extent = moved.node.span;
        taken.extend(
            left.extract_if(.., |(reference, target)| extent.contains(*reference) || extent.contains(target.node.span)),
        );
        next += 1;
    }
    taken
}

#[derive(Default)]
struct Hoister {
    /// New texts, by the span of the reference.
    retargeted: FxHashMap<Span, String>,
    /// New texts for the regular references to a definition that is renamed.
    renamed: FxHashMap<String, String>,
    new_keys: FxHashMap<Span, String>,
    /// The reference that takes the place of each moved target.
    moved: FxHashMap<Span, String>,
}

impl Hoister {
    /// Goes through all JSON, since a target may stand under a key that is no keyword.
    fn update_children(&self, node: &mut Node) {
        node.elements_mut().iter_mut().for_each(|element| self.update(element));
        let mut has_emptied_table = false;
        for member in node.members_mut() {
            if let Some(name) = self.new_keys.get(&member.key_span) {
                member.rename(name);
            }
            let renamed = || self.renamed.get(member.value.as_str()?).filter(|_| REFERENCES.has(member.keyword));
            if let Some(text) = self.retargeted.get(&member.value.span).or_else(renamed) {
                member.value = text.as_str().into();
                member.rename(Ref.name());
                continue;
            }
            if DEFINITIONS.has(member.keyword)
                && member.value.members().iter().any(|entry| self.is_moved_definition(entry))
                && walk::is_definition_table(&member.value)
            {
                member.value.edit_members(|table| table.retain(|entry| !self.is_moved_definition(entry)));
                has_emptied_table |= member.value.members().is_empty();
            }
            self.update(&mut member.value);
        }
        // A `$dynamicRef` beside a `$ref` has become a second one.
        while node.members().iter().filter(|member| member.keyword == Ref).count() > 1 {
            let first = Node::object(node.remove(Ref));
            node.set(AllOf, Node::array(node.list(AllOf).iter().cloned().chain([first])));
        }
        if has_emptied_table {
            node.edit_members(|members| {
                members.retain(|member| !DEFINITIONS.has(member.keyword) || !member.value.members().is_empty())
            });
        }
    }

    fn is_moved_definition(&self, entry: &Member) -> bool {
        self.moved.contains_key(&entry.value.span)
    }

    fn update(&self, node: &mut Node) {
        match self.moved.get(&node.span) {
            Some(home) => *node = build::reference(home),
            None => self.update_children(node),
        }
    }
}

/// The irregular references that no longer lead to what they led to in `before`.
pub(super) fn disturbed(before: &Schema<'_>, after: &Schema<'_>) -> Vec<Span> {
    // A merge can copy from another file, whose references and dialect mean something else here.
    let is_foreign = |node: &Node| !after.document.is_in_main(node.span);
    let has_misread_copy = walk::any_node(&after.root, |node| {
        node.get(Ref).is_some_and(is_foreign) || before.references.are_entangled && node.children().any(is_foreign)
    });
    let is_disturbed = |&(reference, old): &(Span, &Referent)| match after.references.irregular(reference) {
        _ if old.reach == Reach::OtherFile => has_misread_copy,
        Some(Ok(new)) => {
            new.node.span != old.node.span || after.admits_null(&new.node) != before.admits_null(&old.node)
        }
        Some(Err(_)) => true,
        None => false,
    };
    before.references.irregular_targets().into_iter().filter(is_disturbed).map(|(reference, _)| reference).collect()
}
