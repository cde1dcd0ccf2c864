//! The reading of one site. It keeps what the generators and the SDKs' readers find out on the way.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use schema_lsp_core::syntax::{Member, Node, Span};

use crate::eval::{Evaluator, Need, Place, Value};
use crate::limits::{DEEPEST_SCHEMA, MOST_SUBSCHEMAS};
use crate::program::Language;
use crate::project::{Package, Version, Versions};
use crate::sdks::Sending;

pub struct Reader<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    pub site: Place<'a>,
    pub purpose: Purpose,
    /// The versions that this reading takes packages to have, whatever the project says.
    assumed: &'e [(Package, Versions)],
    pub questions: RefCell<Vec<VersionQuestion>>,
    /// A span in a built tree is an index into these.
    marks: RefCell<Vec<Mark<'a>>>,
    pub needs: RefCell<Vec<(Need<'a>, Gap)>>,
    pub sendings: RefCell<Vec<Sending<'a>>>,
    depth: Cell<usize>,
    subschemas: Cell<usize>,
}

/// What a site is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check,
    /// The same, and the document is kept.
    Fix,
    /// The document is kept, and has nothing that only stands in for a library's own pattern.
    Show,
}

/// What a caller would fill in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Schema,
    /// Which of several ways the program takes to the schema.
    Condition,
    /// The provider, or whether it is strict.
    Setting,
}

/// "Is the package at least this version?", which the result depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VersionQuestion {
    pub package: Package,
    pub since: Version,
    pub possible: Versions,
}

#[derive(Clone)]
pub enum Mark<'a> {
    /// Where a key or a value is written, and in whose words.
    Written(Place<'a>, Words),
    Note(Note<'a>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Words {
    #[default]
    Json,
    Pydantic,
    Zod,
}

impl Words {
    /// `None` for a literal, which is JSON in any language.
    pub fn language(self) -> Option<Language> {
        match self {
            Self::Json => None,
            Self::Pydantic => Some(Language::Python),
            Self::Zod => Some(Language::JavaScript),
        }
    }
}

/// What a tree cannot say. A note is a member under [`NOTE_KEY`], so that it goes wherever a repair copies its object.
#[derive(Clone)]
pub enum Note<'a> {
    Unread {
        place: Place<'a>,
        reason: &'static str,
        extent: Extent,
    },
    /// A library raises an exception on this part. `hides` says that the part has no schema at all.
    Throws {
        message: String,
        hides: bool,
    },
}

/// How much of an object is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// It could be any value, or have any other keys.
    Anything,
    /// It is some subschema.
    Subschema,
    /// It has more properties or constraints, which change nothing about the rest.
    Addition,
    /// A description, a default or the like, on which no rule depends.
    Detail,
}

pub const NOTE_KEY: &str = "\0note";

impl<'a> Deref for Reader<'_, 'a> {
    type Target = Evaluator<'a>;

    fn deref(&self) -> &Evaluator<'a> {
        self.evaluator
    }
}

impl<'e, 'a> Reader<'e, 'a> {
    pub fn new(evaluator: &'e Evaluator<'a>, site: Place<'a>, assumed: &'e [(Package, Versions)]) -> Self {
        let (questions, marks, needs, sendings, depth, subschemas) = Default::default();
        Self { evaluator, site, purpose: Purpose::Check, assumed, questions, marks, needs, sendings, depth, subschemas }
    }

    /// Whether the package is at least this version. Of several possible versions, the newest answers.
    pub fn has(&self, package: Package, since: Version) -> bool {
        let assumed = self.assumed.iter().rfind(|(other, _)| *other == package).map(|&(_, versions)| versions);
        let possible =
            assumed.or_else(|| self.project.versions_of(package, &self.site.module.path)).unwrap_or(Versions::NEWEST);
        let question = VersionQuestion { package, since, possible };
        if !self.questions.borrow().contains(&question) {
            self.questions.borrow_mut().push(question);
        }
        possible.limit > since
    }

    pub fn depends_on(&self, package: Package) -> bool {
        self.project.versions_of(package, &self.site.module.path).is_some()
    }

    pub fn wants(&self, value: Value<'a>, gap: Gap) {
        let needs = || value.options().filter_map(Value::cause).map(|cause| cause.need.is_some());
        let is_parameter = needs().any(|has_need| has_need) && needs().all(|has_need| has_need);
        let gap = if gap == Gap::Schema && !is_parameter { Gap::Condition } else { gap };
        self.needs.borrow_mut().extend(value.cause().and_then(|cause| cause.need).map(|need| (need, gap)));
    }

    /// The values that it may be, without what only a caller could add.
    pub fn known_options(&self, value: Value<'a>, gap: Gap) -> impl Iterator<Item = Value<'a>> + Clone + use<'a> {
        self.wants(value, gap);
        value.options().filter(|option| !option.is_conjecture())
    }

    /// The same as one value.
    pub fn settled(&self, value: Value<'a>, gap: Gap) -> Value<'a> {
        match value.cause() {
            None => value,
            cause => self.either(self.known_options(value, gap), cause),
        }
    }

    /// Each schema, tool or format that the value may be.
    pub fn choices(&self, value: Value<'a>) -> Vec<Value<'a>> {
        let is_omitted =
            |option: &Value<'a>| option.is_nothing() || matches!(option.imported_name(), Some("NOT_GIVEN" | "omit"));
        self.known_options(value, Gap::Schema).filter(|option| !is_omitted(option)).collect()
    }

    /// An option of a call. `None` where it is not known.
    pub fn flag(&self, value: Value<'a>, default: Option<bool>) -> Option<bool> {
        self.wants(value, Gap::Setting);
        let has_own_value = value.options().any(|option| !option.is_conjecture());
        let mut answers =
            value.options().filter(|option| !has_own_value || !option.is_conjecture()).map(|option| match option {
                Value::Bool(flag) => Some(flag),
                _ => default.filter(|_| option.is_nothing()),
            });
        let first = answers.next()?;
        answers.all(|other| other == first).then_some(first)?
    }

    fn mark(&self, mark: Mark<'a>) -> Span {
        let mut marks = self.marks.borrow_mut();
        marks.push(mark);
        Span::new(marks.len(), marks.len())
    }

    pub fn mark_at(&self, span: Span) -> Option<Mark<'a>> {
        self.marks.borrow().get((span.start as usize).checked_sub(1)?).cloned()
    }

    pub fn written(&self, place: Place<'a>, words: Words) -> Span {
        self.mark(Mark::Written(place, words))
    }

    /// Findings in its value are shown at `place`, unless a part has a place of its own.
    pub fn member(&self, name: &str, place: Place<'a>, words: Words, value: Node) -> Member {
        Member { key_span: self.written(place, words), ..Member::named(name, value) }
    }

    pub fn note(&self, note: Note<'a>) -> Member {
        Member::named(NOTE_KEY, Node::null().at(self.mark(Mark::Note(note))))
    }

    /// Says that `value` could not be read. `place` and `reason` serve where it has no cause of its own.
    pub fn unread_note(&self, value: Value<'a>, place: Place<'a>, reason: &'static str, extent: Extent) -> Member {
        if extent != Extent::Detail {
            self.wants(value, Gap::Schema);
        }
        let (place, reason) = match (value, value.cause()) {
            (Value::Either(_), _) => (place, "it depends on a condition"),
            (_, Some(cause)) => (cause.place, cause.reason),
            (_, None) => (value.place().unwrap_or(place), reason),
        };
        self.note(Note::Unread { place, reason, extent })
    }

    /// A subschema that stands for one which could not be read.
    pub fn unread(&self, value: Value<'a>, place: Place<'a>, reason: &'static str) -> Node {
        stand_in(self.unread_note(value, place, reason, Extent::Subschema))
    }

    /// A subschema that stands for a part which has none.
    pub fn throws(&self, message: String) -> Node {
        stand_in(self.note(Note::Throws { message, hides: true }))
    }

    pub fn notes_of(&self, node: &Node) -> impl Iterator<Item = Note<'a>> {
        let marks = node
            .members()
            .iter()
            .filter(|member| member.key == NOTE_KEY)
            .filter_map(|member| self.mark_at(member.value.span));
        marks.filter_map(|mark| if let Mark::Note(note) = mark { Some(note) } else { None })
    }

    /// Whether the node only stands in for a subschema.
    pub fn is_stand_in(&self, node: &Node) -> bool {
        self.notes_of(node).any(|note| {
            matches!(
                note,
                Note::Unread { extent: Extent::Anything | Extent::Subschema, .. } | Note::Throws { hides: true, .. }
            )
        })
    }

    /// Builds one more subschema, unless the schema has reached a limit.
    pub fn nested(&self, place: Place<'a>, build: impl FnOnce() -> Node) -> Node {
        self.subschemas.set(self.subschemas.get() + 1);
        if self.depth.get() >= DEEPEST_SCHEMA * 4 || self.subschemas.get() > MOST_SUBSCHEMAS {
            return self.unread(Value::Absent, place, "the schema is too large or too deep");
        }
        self.depth.set(self.depth.get() + 1);
        let node = build();
        self.depth.set(self.depth.get() - 1);
        node
    }
}

fn stand_in(note: Member) -> Node {
    Node::object([Member::named("type", "string"), note])
}

impl Note<'_> {
    /// Whether a rule might find more if the object were read whole.
    pub fn hides_something(&self) -> bool {
        matches!(self, Self::Unread { extent, .. } if *extent != Extent::Detail)
    }
}
