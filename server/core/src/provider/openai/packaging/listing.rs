//! All the tools of a document, as the `tools` of a request.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::Packaging;
use crate::provider::names::sent_names;
use crate::provider::openai::Envelopes;
use crate::provider::openai::changes::empty_parameters;
use crate::provider::openai::mistakes::stray_schema;
use crate::provider::{Found, Holder, HolderKind as Kind};
use crate::syntax::Keyword::Type;
use crate::syntax::{Member, Node, Quoted, Span};

pub struct Listing {
    pub tools: Node,
    /// Each tool that is sent under another name than its own, with that name.
    pub renamed: Vec<(String, String)>,
    /// The fields and tools that this API has no place for.
    pub left_out: IndexSet<String>,
}

impl Packaging {
    /// `providers` has the provider schema of each tool, by the span of its source.
    pub fn listing(
        self,
        envelopes: &Envelopes<'_>,
        entries: &[Found<'_>],
        providers: &FxHashMap<Span, Node>,
        file: &str,
    ) -> Result<Listing, String> {
        let names = sent_names(entries, file, self == Self::Tool);
        let tools = entries.iter().zip(names).filter_map(|(found, name)| {
            let holder = found.holder.as_ref()?;
            Some((holder.outer.span, (found, holder, name)))
        });
        let mut lister = Lister {
            packaging: self,
            tools: tools.collect(),
            providers,
            renamed: IndexSet::new(),
            left_out: IndexSet::new(),
        };
        let sources = envelopes.tool_lists.iter().flat_map(|(list, _)| list.elements());
        let lone_namespace = envelopes.namespaces.iter().filter(|(_, placement)| placement.body.is_none());
        let tools = lister.list(sources.chain(lone_namespace.map(|&(namespace, _)| namespace)).collect())?;
        Ok(Listing {
            tools: Node::array(tools),
            renamed: lister.renamed.into_iter().collect(),
            left_out: lister.left_out,
        })
    }
}

struct Lister<'a, 'd> {
    packaging: Packaging,
    /// By the span of the object with the `type`.
    tools: FxHashMap<Span, (&'a Found<'d>, &'a Holder<'d>, String)>,
    providers: &'a FxHashMap<Span, Node>,
    renamed: IndexSet<(String, String)>,
    left_out: IndexSet<String>,
}

impl Lister<'_, '_> {
    /// A tool that stands in several lists is there once.
    fn list(&mut self, sources: Vec<&Node>) -> Result<Vec<Node>, String> {
        let mut listed: IndexMap<String, Node> = IndexMap::new();
        for source in sources {
            for tool in self.package(source)? {
                let name = tool.field("function").unwrap_or(&tool).text_field("name");
                let identity = format!("{:?} {}", tool.text(Type), name.map_or_else(|| tool.compact(), str::to_owned));
                if listed.get(&identity).is_some_and(|earlier| *earlier != tool) {
                    let name = Quoted(name.unwrap_or_default());
                    return Err(format!("two different tools are named {name}, so one list cannot hold both"));
                }
                listed.insert(identity, tool);
            }
        }
        Ok(listed.into_values().collect())
    }

    fn package(&mut self, source: &Node) -> Result<Vec<Node>, String> {
        let is_for_responses = self.packaging == Packaging::Tool;
        if source.text(Type) == Some("namespace") {
            let members = self.list(source.field("tools").map_or(&[][..], Node::elements).iter().collect())?;
            return Ok(if is_for_responses {
                vec![with_field(source, "tools", Node::array(members))]
            } else {
                members
            });
        }
        let Some((found, holder, name)) = self.tools.get(&source.span) else {
            return Ok(self.keep_if(is_for_responses && source.has(Type), source.clone()));
        };
        let provider = self.providers.get(&found.root.span).cloned();
        match holder.kind {
            Kind::Custom => {
                let fits = holder.is_nested() != is_for_responses && (is_for_responses || holder.namespace.is_none());
                return Ok(self.keep_if(fits, source.clone()));
            }
            Kind::ToolSearch => {
                let search = provider.map_or(source.clone(), |provider| with_field(source, "parameters", provider));
                return Ok(self.keep_if(is_for_responses, search));
            }
            Kind::Function | Kind::Mcp | Kind::AnswerFormat => {}
        }
        let Some(own_name) = found.qualified_name() else { return Err("a tool has no name".to_owned()) };
        if let Some(stray) = stray_schema(holder) {
            return Err(format!(
                "the schema of {} is in {}, not in `parameters`",
                Quoted(&own_name),
                Quoted(&stray.key)
            ));
        }
        if holder.name != Some(name) {
            self.renamed.insert((own_name, name.clone()));
        }
        self.left_out.extend(self.packaging.left_out(found).iter().map(|key| Quoted(key).to_string()));
        Ok(vec![self.packaging.around(&provider.unwrap_or_else(empty_parameters), found, name)])
    }

    fn keep_if(&mut self, fits: bool, tool: Node) -> Vec<Node> {
        if fits {
            return vec![tool];
        }
        let name = tool.field("custom").unwrap_or(&tool).text_field("name").or(tool.text(Type));
        self.left_out.insert(format!("the tool {}", Quoted(&name.map_or_else(|| tool.compact(), str::to_owned))));
        Vec::new()
    }
}

fn with_field(object: &Node, key: &str, value: Node) -> Node {
    let replaced = |member: &Member| if member.key == key { Member::named(key, value.clone()) } else { member.clone() };
    Node::object(object.members().iter().map(replaced))
}
