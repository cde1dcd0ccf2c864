//! The paragraphs of a hover.

use rustc_hash::FxHashSet;

use crate::lsp::markdown::{json_block, prose};
use schema_lsp_core::lower::preview::{ShapeWords, limit_use};
use schema_lsp_core::lower::{Conversion, Residual};
use schema_lsp_core::provider::Standard;
use schema_lsp_core::rules::{Finding, Severity};
use schema_lsp_core::schema::place::Role;
use schema_lsp_core::schema::vocabulary::{CONSTRAINTS, DEFINITIONS};
use schema_lsp_core::schema::{definitions, walk};
use schema_lsp_core::syntax::Keyword::{Other, Properties};
use schema_lsp_core::syntax::{Document, Member, Node, Span, counted, shorten};

const MOST_CHECKS_LISTED: usize = 12;
const MOST_LINES_SHOWN: usize = 24;

pub struct Card<'a> {
    pub standard: Standard,
    pub document: &'a Document,
    pub findings: &'a [Finding],
    pub conversion: Option<&'a Conversion>,
    /// The program sends it as it is, where a file is converted first.
    pub is_in_code: bool,
    pub paragraphs: Vec<String>,
}

impl Card<'_> {
    pub fn root(&mut self, root: &Node) {
        let Some(conversion) = self.conversion else {
            return self
                .paragraphs
                .push("**This schema cannot be converted** until its errors without a fix are mended.".to_owned());
        };
        self.shapes(|origin| origin == root.span);
        let (residuals, profile) = (&conversion.residuals, self.standard.profile);
        self.paragraphs.push(format!(
            "{}**{}** for `{}`, and {}.",
            if self.is_in_code { "With the codec: " } else { "" },
            counted(residuals.len(), "residual check"),
            profile.name,
            counted(conversion.reshapes.len(), "changed shape")
        ));
        let item = |residual: &Residual| {
            format!(
                "- {}",
                prose(&format!("`#{}`: {}", self.document.pointer(residual.origin), shorten(&residual.check, 160)))
            )
        };
        let more = (residuals.len() > MOST_CHECKS_LISTED)
            .then(|| format!("- and {} more in the preview", residuals.len() - MOST_CHECKS_LISTED));
        let list: Vec<String> = residuals.iter().take(MOST_CHECKS_LISTED).map(item).chain(more).collect();
        self.paragraphs.extend((!list.is_empty()).then(|| list.join("\n")));
        let limits = limit_use(&conversion.provider, self.standard)
            .into_iter()
            .map(|limit| format!("{} {} of {}", limit.name, limit.used, limit.limit));
        self.paragraphs.push(format!("Limits: {}.", Vec::from_iter(limits).join(", ")));
    }

    pub fn keyword(&mut self, member: &Member, of: &Node, role: Role, is_strict: bool) {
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
                keyword if CONSTRAINTS.has(keyword) && self.standard.profile.sent.has(keyword) && is_strict => {
                    "**Enforced by the provider.**"
                }
                keyword if CONSTRAINTS.has(keyword) => "**Sent as `convert` writes it.** The preview shows how.",
                keyword if self.standard.profile.sent.has(keyword) => "**Shown to the model**, and not enforced.",
                Other => "**Ignored**: this is no JSON Schema keyword, and `convert` drops it.",
                _ => "**Accepted and ignored.** `convert` drops it.",
            }
            .to_owned(),
        );
    }

    pub fn entry(&mut self, entry: &Member) {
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
            let extent = if self.is_in_code { "but for the program's own validators" } else { "as it is written" };
            return self.paragraphs.push(format!("**Enforced by the provider**, {extent}."));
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
        let mut codes = FxHashSet::default();
        let own = self.findings.iter().filter(|finding| {
            is_own(finding.at) && finding.severity > Severity::Hint && codes.insert(finding.rule.code)
        });
        self.extend(own.map(|finding| {
            let verdict = if finding.severity == Severity::Error { "Refused by the provider" } else { "In doubt" };
            let fix = finding.fix.as_ref().map_or_else(String::new, |fix| {
                let forecast = fix.forecast().map_or_else(String::new, |forecast| format!(" ({forecast})"));
                format!(" Fix: {}{forecast}.", prose(&fix.title))
            });
            format!("**{verdict}.** {} (`{}`).{fix}", finding.rule.summary, finding.rule.code)
        }))
    }

    fn checks(&mut self, is_own: impl Fn(Span) -> bool) -> bool {
        let own = self
            .conversion
            .into_iter()
            .flat_map(|conversion| &conversion.residuals)
            .filter(|residual| is_own(residual.origin));
        let label = if self.is_in_code { "The codec would check" } else { "Left to the codec" };
        self.extend(own.map(|residual| format!("**{label}:** {}.", prose(&shorten(&residual.check, 400)))))
    }

    fn shapes(&mut self, is_own: impl Fn(Span) -> bool) -> bool {
        let own = self
            .conversion
            .into_iter()
            .flat_map(|conversion| &conversion.reshapes)
            .filter(|reshape| is_own(reshape.origin));
        let words = own.map(|reshape| ShapeWords::of(&reshape.shape));
        let label = if self.is_in_code { "The codec would change its shape" } else { "Changed shape" };
        self.extend(words.map(|words| {
            format!(
                "**{label}:** {}",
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
        if let Some(last) = lines.get_mut(MOST_LINES_SHOWN) {
            *last = "…".into();
        }
        let heading = if self.is_in_code { "Strict mode would take" } else { "The model gets" };
        self.paragraphs.push(format!("{heading}:\n{}", json_block(&lines.join("\n"))));
    }
}

fn find_node(provider: &Node, origin: Span) -> Option<&Node> {
    let mut found = None;
    walk::each_node(provider, &mut |node| found = found.or((node.span == origin).then_some(node)));
    found
}
