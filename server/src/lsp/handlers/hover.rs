//! Whether the provider enforces a keyword, leaves it to the codec or refuses it, and what it becomes.

use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use crate::lsp::markdown::{json_block, prose};
use crate::lsp::revision::Revision;
use crate::normalize::Conversion;
use crate::normalize::preview::{ShapeWords, limit_use};
use crate::project::Analysis;
use crate::rules::{self, Finding, Severity};
use crate::schema::place::{Place, Role, Surroundings};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, HOLDS_TABLE, KNOWN_TO_PASS};
use crate::schema::walk;
use crate::schema::{Schema, definitions};
use crate::syntax::Keyword::{Other, Properties, Type};
use crate::syntax::{Document, Member, Node, Span, counted, shorten};

const MOST_CHECKS_LISTED: usize = 12;
const MOST_LINES_SHOWN: usize = 24;

/// What the cursor is on.
enum Subject<'n> {
    Root,
    Keyword {
        member: &'n Member,
        of: &'n Node,
        role: Role,
    },
    /// A property or a definition.
    Entry(&'n Member),
}

pub fn hover(revision: &Revision, position: Position) -> Option<Hover> {
    let (analysis, document) = revision.parsed()?;
    let offset = revision.buffer.offset(position);
    let cursor = Span::new(offset, offset + 1);
    let is_under_cursor = |root: &Node| root.span.contains(cursor) || document.highlight(root.span).contains(cursor);
    let (found, converted) = revision.conversions().into_iter().find(|(found, _)| is_under_cursor(found.root))?;
    // A source's findings are hidden, but whether the provider refuses a keyword is still the question.
    let mut unfiltered = Vec::new();
    if analysis.settings.is_source() {
        rules::check_schema(
            &Schema::new(document, found.root.clone(), found.purpose(), analysis.profile),
            rules::Mode::Strict,
            rules::Detail::Everything,
            &mut unfiltered,
        );
    }
    let findings =
        if analysis.settings.is_source() { &unfiltered } else { rules::within(&analysis.findings, found.root.span) };
    let mut card = Card { analysis, document, findings, conversion: converted.as_ref().ok(), paragraphs: Vec::new() };
    let is_strict = found.is_strict() || analysis.settings.is_source();
    if !is_strict {
        card.paragraphs
            .push("**Not strict**, so the schema only guides the model. With `\"strict\": true`:".to_owned());
    }
    let span = match subject(found.root, &Place::ROOT, cursor)? {
        Subject::Root => {
            card.root(found.root);
            document.highlight(found.root.span)
        }
        Subject::Keyword { member, of, role } => {
            card.keyword(member, of, role, is_strict);
            if of.id() == found.root.id() && member.keyword == Type {
                card.root(found.root);
            }
            document.highlight(member.key_span)
        }
        Subject::Entry(entry) => {
            card.entry(entry);
            entry.key_span
        }
    };
    let contents =
        HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: card.paragraphs.join("\n\n") });
    (!card.paragraphs.is_empty()).then(|| Hover { contents, range: Some(revision.buffer.range(span)) })
}

fn subject<'n>(node: &'n Node, place: &Place, cursor: Span) -> Option<Subject<'n>> {
    let Some(member) = node.members().iter().find(|member| member.span().contains(cursor)) else {
        return place.is_root().then_some(Subject::Root);
    };
    let mut holder = None;
    walk::each_child(node, |slot, child| {
        holder = holder.or((child.is_object() && child.span.contains(cursor)).then_some((slot, child)))
    });
    if let Some((slot, child)) = holder {
        return subject(child, &Surroundings::of(node, place).place_of(slot), cursor);
    }
    let entry = member.value.members().iter().find(|entry| entry.span().contains(cursor));
    match entry.filter(|_| member.keyword == Properties || DEFINITIONS.has(member.keyword)) {
        Some(entry) => Some(Subject::Entry(entry)),
        None if HOLDS_TABLE.has(member.keyword) && !member.key_span.contains(cursor) => None,
        None => Some(Subject::Keyword { member, of: node, role: place.role }),
    }
}

struct Card<'a> {
    analysis: &'a Analysis,
    document: &'a Document,
    findings: &'a [Finding],
    conversion: Option<&'a Conversion>,
    paragraphs: Vec<String>,
}

impl Card<'_> {
    fn root(&mut self, root: &Node) {
        let Some(conversion) = self.conversion else {
            return self
                .paragraphs
                .push("**This schema cannot be converted** until its errors without a fix are mended.".to_owned());
        };
        self.shapes(|origin| origin == root.span);
        let (residuals, profile) = (&conversion.residuals, self.analysis.profile);
        self.paragraphs.push(format!(
            "**{}** for `{}`, and {}.",
            counted(residuals.len(), "residual check"),
            profile.name,
            counted(conversion.reshapes.len(), "changed shape")
        ));
        let item = |residual: &crate::normalize::Residual| {
            format!(
                "- {}",
                prose(&format!("`#{}`: {}", self.document.pointer(residual.origin), shorten(&residual.check, 160)))
            )
        };
        let more = (residuals.len() > MOST_CHECKS_LISTED)
            .then(|| format!("- and {} more in the preview", residuals.len() - MOST_CHECKS_LISTED));
        let list: Vec<String> = residuals.iter().take(MOST_CHECKS_LISTED).map(item).chain(more).collect();
        self.paragraphs.extend((!list.is_empty()).then(|| list.join("\n")));
        let limits = limit_use(&conversion.provider, profile)
            .map(|limit| format!("{} {} of {}", limit.name, limit.used, limit.limit));
        self.paragraphs.push(format!("Limits: {}.", limits.join(", ")));
    }

    fn keyword(&mut self, member: &Member, of: &Node, role: Role, is_strict: bool) {
        let is_own = |at: Span| {
            at == member.key_span
                || at == member.value.span && !member.value.is_object()
                || member.value.elements().iter().any(|element| element.span == at && !element.is_object())
        };
        let is_reported = self.refusals(is_own);
        let is_residual = self.checks(|origin| origin == member.key_span);
        if is_reported || is_residual {
            self.shapes(|origin| origin == of.span);
            return self.becomes(|provider| find_node(provider, of.span));
        }
        self.paragraphs.push(
            match member.keyword {
                _ if role == Role::Condition => {
                    "**Left to the codec**, as part of a condition that the provider never sees."
                }
                keyword if DEFINITIONS.has(keyword) => "**Accepted.** `convert` keeps the definitions that are used.",
                keyword if CONSTRAINTS.has(keyword) && KNOWN_TO_PASS.has(keyword) && is_strict => {
                    "**Enforced by the provider.**"
                }
                keyword if CONSTRAINTS.has(keyword) => "**Sent as `convert` writes it.** The preview shows how.",
                keyword if KNOWN_TO_PASS.has(keyword) => "**Shown to the model**, and not enforced.",
                Other => "**Ignored**: this is no JSON Schema keyword, and `convert` drops it.",
                _ => "**Accepted and ignored.** `convert` drops it.",
            }
            .to_owned(),
        );
    }

    fn entry(&mut self, entry: &Member) {
        let is_own =
            |span: Span| {
                span == entry.key_span
                    || span == entry.value.span
                    || entry.value.members().iter().any(|member| {
                        member.key_span == span || member.value.span == span && !member.value.is_container()
                    })
            };
        let is_affected = [
            self.refusals(is_own),
            self.shapes(|origin| origin == entry.key_span || origin == entry.value.span),
            self.checks(is_own),
        ]
        .contains(&true);
        if !is_affected {
            return self.paragraphs.push("**Enforced by the provider**, as it is written.".to_owned());
        }
        self.becomes(|provider| {
            let mut found = definitions(provider)
                .find(|(_, definition)| definition.key_span == entry.key_span)
                .map(|(_, definition)| definition);
            walk::each_node(provider, &mut |node| {
                found =
                    found.or_else(|| node.table(Properties).iter().find(|property| property.key_span == entry.key_span))
            });
            found.map(|member| &member.value)
        });
    }

    /// Each of these three adds what there is to say about some places, and returns whether there was any.
    fn refusals(&mut self, is_own: impl Fn(Span) -> bool) -> bool {
        let mut codes = rustc_hash::FxHashSet::default();
        let own = self.findings.iter().filter(|finding| {
            is_own(finding.at) && finding.severity > Severity::Hint && codes.insert(finding.rule.code)
        });
        self.extend(own.map(|finding| {
            let verdict = if finding.severity == Severity::Error { "Refused by the provider" } else { "In doubt" };
            let fix =
                finding.fix.as_ref().map(|fix| format!(" Fix: {}.", prose(&fix.full_title()))).unwrap_or_default();
            format!("**{verdict}.** {} (`{}`).{fix}", finding.rule.summary, finding.rule.code)
        }))
    }

    fn checks(&mut self, is_own: impl Fn(Span) -> bool) -> bool {
        let own = self
            .conversion
            .into_iter()
            .flat_map(|conversion| &conversion.residuals)
            .filter(|residual| is_own(residual.origin));
        self.extend(own.map(|residual| format!("**Left to the codec:** {}.", prose(&shorten(&residual.check, 400)))))
    }

    fn shapes(&mut self, is_own: impl Fn(Span) -> bool) -> bool {
        let own = self
            .conversion
            .into_iter()
            .flat_map(|conversion| &conversion.reshapes)
            .filter(|reshape| is_own(reshape.origin));
        let words = own.map(|reshape| ShapeWords::of(&reshape.shape));
        self.extend(words.map(|words| {
            format!(
                "**Changed shape:** {}",
                prose(&format!("{}, so `{}` becomes `{}`.", words.summary, words.before, words.after))
            )
        }))
    }

    fn extend(&mut self, paragraphs: impl Iterator<Item = String>) -> bool {
        let before = self.paragraphs.len();
        self.paragraphs.extend(paragraphs);
        self.paragraphs.len() > before
    }

    fn becomes(&mut self, find: impl Fn(&Node) -> Option<&Node>) {
        let Some(sent) = self.conversion.and_then(|conversion| find(&conversion.provider)) else { return };
        let json = sent.pretty();
        let mut lines: Vec<_> = json.lines().take(MOST_LINES_SHOWN + 1).map(|line| shorten(line, 160)).collect();
        lines.get_mut(MOST_LINES_SHOWN).into_iter().for_each(|last| *last = "…".into());
        self.paragraphs.push(format!("The model gets:\n{}", json_block(&lines.join("\n"))));
    }
}

fn find_node(provider: &Node, origin: Span) -> Option<&Node> {
    let mut found = None;
    walk::each_node(provider, &mut |node| found = found.or((node.span == origin).then_some(node)));
    found
}
