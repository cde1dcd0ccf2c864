//! Finds keys and names in JavaScript and TypeScript, starting from the position of a call.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use tree_sitter::{Node, Parser, Tree};

/// Ends a search through variables that name each other.
const MOST_HOPS: usize = 8;
const PLAIN_DATA: [&str; 5] = ["true", "number", "string", "template_string", "array"];

pub struct Script {
    text: Arc<String>,
    tree: Tree,
}

impl Script {
    /// The TSX grammar reads all four dialects, and recovers from what it does not know.
    pub fn parse(text: Arc<String>) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_typescript::LANGUAGE_TSX.into()).expect("the grammar fits the library");
        let tree = parser.parse(text.as_bytes(), None).expect("the parser has a language");
        Self { text, tree }
    }

    /// `name` in `const name = …`, around `offset`.
    pub fn declared_name(&self, offset: usize) -> Option<Range<usize>> {
        let declarator = self.around(offset).find(|node| node.kind() == "variable_declarator")?;
        Some(declarator.child_by_field_name("name")?.byte_range())
    }

    /// `key` in `z.object({ key: … })` or `.extend({ key: … })`, where `offset` is in the callee.
    pub fn key_in_arguments(&self, offset: usize, key: &str) -> Option<Range<usize>> {
        let call = self.around(offset).find(|node| node.kind() == "call_expression")?;
        self.key_in(call.child_by_field_name("arguments")?, key, MOST_HOPS)
    }

    /// `key` in `key: …`, around `offset`.
    pub fn key_of_value(&self, offset: usize, key: &str) -> Option<Range<usize>> {
        self.around(offset).find_map(|node| self.key_of_member(node, key))
    }

    fn around(&self, offset: usize) -> impl Iterator<Item = Node<'_>> {
        successors(self.tree.root_node().descendant_for_byte_range(offset, offset + 1), Node::parent)
    }

    fn key_in(&self, node: Node<'_>, key: &str, hops: usize) -> Option<Range<usize>> {
        match node.kind() {
            "arguments" | "object" | "spread_element" | "as_expression" | "satisfies_expression" => {
                // Of two members with one key, the last counts.
                children(node).into_iter().rev().find_map(|child| self.key_in(child, key, hops))
            }
            "identifier" => self.key_in(self.value_of_variable(node)?, key, hops.checked_sub(1)?),
            // The key is no field in `.pick({ key: true })` or `.refine(check, { key: "text" })`.
            _ if node.child_by_field_name("value").is_some_and(|value| PLAIN_DATA.contains(&value.kind())) => None,
            _ => self.key_of_member(node, key),
        }
    }

    fn key_of_member(&self, member: Node<'_>, key: &str) -> Option<Range<usize>> {
        let name = match member.kind() {
            "pair" => member.child_by_field_name("key")?,
            "method_definition" => member.child_by_field_name("name")?,
            "shorthand_property_identifier" => member,
            _ => return None,
        };
        (self.text_of(name).trim_matches(['"', '\'']) == key).then(|| name.byte_range())
    }

    fn value_of_variable<'a>(&self, variable: Node<'a>) -> Option<Node<'a>> {
        let statements = successors(variable.parent(), Node::parent).flat_map(children);
        let mut declarators = statements
            .map(|statement| statement.child_by_field_name("declaration").unwrap_or(statement))
            .flat_map(children)
            .filter(|node| node.kind() == "variable_declarator");
        let is_it = |name: Node<'_>| self.text_of(name) == self.text_of(variable);
        declarators.find(|node| node.child_by_field_name("name").is_some_and(is_it))?.child_by_field_name("value")
    }

    fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `<` marks the call, and `>` the key that it must lead to.
    fn check(marked: &str) {
        let text = marked.replace(['<', '>'], "");
        let offset = |mark: char, other: char| marked.replace(other, "").find(mark);
        let found = Script::parse(text.into()).key_in_arguments(offset('<', '>').unwrap(), "a");
        assert_eq!(found.map(|range| range.start), offset('>', '<'), "{marked}");
    }

    #[test]
    fn a_key_is_found_however_it_is_written() {
        check("z.<object({ b: z.object({ a: x }), /* a: */ >a: y })");
        check("z.object({ a: x }).<extend({ >'a': y })");
        check("z.<object({ get >a() { return x; } })");
        check("z.<object({ >a })");
        check("export const shape = { >a: x } as const; z.<object({ a: y, ...shape })");
    }

    #[test]
    fn a_mask_or_a_circle_leads_nowhere() {
        check("base.<pick({ a: true })");
        check("var p = q, q = p; z.<object(p)");
    }
}
