//! Makes a document of a built tree: it takes the notes out, and says of each key and value where it is written and
//! whether a finding there can be trusted.

use schema_lsp_core::schema::vocabulary::{GUIDANCE, HOLDS_LIST, HOLDS_ONE, HOLDS_TABLE};
use schema_lsp_core::syntax::{Document, Keyword, Member, Node, Span};

use crate::eval::Place;
use crate::limits::{DEEPEST_SCHEMA, MOST_SUBSCHEMAS};
use crate::reader::{Extent, Mark, NOTE_KEY, Note, Reader, Words};

pub type Places = rustc_hash::FxHashMap<Span, (crate::report::Location, Words)>;

#[derive(Default)]
pub struct Settled<'a> {
    pub document: Option<Document>,
    origins: Vec<Origin<'a>>,
    pub unread: Vec<(Place<'a>, &'static str, Extent)>,
    pub throws: Vec<(Place<'a>, String)>,
    /// The positions of those throws whose part has no schema at all.
    pub without_schema: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub place: Place<'a>,
    pub words: Words,
    /// What the rules say about this object may depend on something that was not read.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A request, a format or a tool.
    Envelope,
    Schema,
    /// A table or a list of subschemas.
    Subschemas,
    Data,
}

impl<'a> Settled<'a> {
    pub fn of(reader: &Reader<'_, 'a>, tree: &Node, role: Role) -> Self {
        let mut settled = Self::default();
        let place = crate::generators::literal::opening(reader.site);
        let (root, _) = settled.node(reader, tree, role, Origin { place, words: Words::Json, is_doubtful: false }, 0);
        settled.document = Document::from_tree("", &root).ok().filter(|_| !settled.is_full());
        if settled.document.is_none() {
            settled.unread.push((place, "the schema is too large or too deep", Extent::Anything));
        }
        settled
    }

    pub fn origin(&self, span: Span) -> Option<Origin<'a>> {
        self.origins.get(self.document.as_ref()?.given_span(span)?.start as usize - 1).copied()
    }

    /// The first place in each file that it is written in.
    pub fn parts(&self) -> Vec<Place<'a>> {
        let mut places: Vec<_> = self.origins.iter().map(|origin| origin.place).collect();
        places.dedup_by(|later, earlier| {
            let is_same_file = std::ptr::eq(later.module, earlier.module);
            earlier.span = if is_same_file { earlier.span.min(later.span) } else { earlier.span };
            is_same_file
        });
        places.sort_unstable_by_key(|place| (std::ptr::from_ref(place.module), place.span));
        places.dedup_by_key(|place| std::ptr::from_ref(place.module));
        places
    }

    /// Where each key and value of the document is written.
    pub fn places(&self) -> Places {
        let mut places = Places::default();
        let mut pending = Vec::from_iter(self.document.as_ref().map(|document| &document.main.root));
        while let Some(node) = pending.pop() {
            let spans = node.members().iter().map(|member| member.key_span).chain([node.span]);
            places.extend(spans.filter_map(|span| self.origin(span).map(|it| (span, (it.place.into(), it.words)))));
            pending.extend(node.children());
        }
        places
    }

    /// Where its `name` and `properties` keys are written.
    pub fn names_and_schemas(&self) -> impl Iterator<Item = Place<'a>> {
        let is_wanted = |place: &Place<'_>| {
            let key = place.module.text.get(place.span.range()).unwrap_or_default().trim_matches(['"', '\'']);
            matches!(key, "name" | "properties")
        };
        self.origins.iter().filter(|origin| origin.words == Words::Json).map(|origin| origin.place).filter(is_wanted)
    }

    fn is_full(&self) -> bool {
        self.origins.len() > MOST_SUBSCHEMAS * 10
    }

    fn span(&mut self, origin: Origin<'a>) -> Span {
        self.origins.push(origin);
        Span::new(self.origins.len(), self.origins.len())
    }

    /// Returns the node, and how much of it is unread as far as its parent is concerned.
    fn node(
        &mut self,
        reader: &Reader<'_, 'a>,
        node: &Node,
        role: Role,
        around: Origin<'a>,
        depth: usize,
    ) -> (Node, Option<Extent>) {
        let written = |span, around: Origin<'a>| match reader.mark_at(span) {
            Some(Mark::Written(place, words)) => Origin { place, words, is_doubtful: false },
            _ => Origin { is_doubtful: false, ..around },
        };
        let mut origin = written(node.span, around);
        if depth > DEEPEST_SCHEMA * 4 || self.is_full() {
            self.unread.push((origin.place, "the schema is too large or too deep", Extent::Anything));
            return (Node::object([]).at(self.span(Origin { is_doubtful: true, ..origin })), Some(Extent::Anything));
        }
        let mut own = None;
        for note in reader.notes_of(node) {
            match note {
                Note::Unread { place, reason, extent } => {
                    self.unread.push((place, reason, extent));
                    own = own.or(matches!(extent, Extent::Anything | Extent::Subschema).then_some(extent));
                }
                Note::Throws { message, hides } => {
                    self.without_schema.extend(hides.then_some(self.throws.len()));
                    self.throws.push((origin.place, message));
                    own = own.or(hides.then_some(Extent::Subschema));
                }
            }
        }
        let mut depends = false;
        let settled = if node.is_array() {
            let inner = if role == Role::Subschemas { Role::Schema } else { role };
            Node::array(
                node.elements()
                    .iter()
                    .map(|element| {
                        let (element, unread) = self.node(reader, element, inner, origin, depth + 1);
                        depends |= unread.is_some();
                        element
                    })
                    .collect::<Vec<_>>(),
            )
        } else if node.is_object() {
            Node::object(
                node.members()
                    .iter()
                    .filter(|member| member.key != NOTE_KEY)
                    .map(|member| {
                        let (key_origin, inner) = (written(member.key_span, origin), role_of(member, role));
                        let listed = self.unread.len();
                        let (value, unread) = self.node(reader, &member.value, inner, key_origin, depth + 1);
                        let is_guidance = role == Role::Schema && GUIDANCE.has(member.keyword)
                            || role == Role::Envelope && member.key == "description";
                        if is_guidance {
                            self.unread[listed..].iter_mut().for_each(|(_, _, extent)| *extent = Extent::Detail);
                        }
                        depends |= match inner {
                            _ if is_guidance => false,
                            // What is not known might be `false` there.
                            Role::Schema => {
                                member.keyword == Keyword::AdditionalProperties
                                    && role == Role::Schema
                                    && unread == Some(Extent::Anything)
                            }
                            _ => unread.is_some(),
                        };
                        let key_span = self.span(key_origin);
                        Member { key_span, value, ..member.clone() }
                    })
                    .collect::<Vec<_>>(),
            )
        } else {
            node.clone()
        };
        origin.is_doubtful = own.is_some() || depends;
        // A parent does not depend on all that is inside a subschema.
        let passed_on = own.or((depends && role != Role::Schema).then_some(Extent::Anything));
        (settled.at(self.span(origin)), passed_on)
    }
}

fn role_of(member: &Member, parent: Role) -> Role {
    match parent {
        Role::Envelope if matches!(&*member.key, "parameters" | "schema" | "inputSchema" | "input_schema") => {
            Role::Schema
        }
        Role::Subschemas => Role::Schema,
        Role::Schema
            if HOLDS_TABLE.has(member.keyword)
                || HOLDS_LIST.has(member.keyword) && (member.value.is_array() || member.keyword != Keyword::Items) =>
        {
            Role::Subschemas
        }
        Role::Schema if HOLDS_ONE.has(member.keyword) || member.keyword == Keyword::Items => Role::Schema,
        Role::Schema | Role::Data => Role::Data,
        Role::Envelope => Role::Envelope,
    }
}
