//! Puts the quick fixes of the findings at the cursor in order, with what the author most likely meant first.

use std::borrow::Cow;

use crate::lsp::handlers::action_edits::{Job, Key};
use schema_lsp_core::rules::envelope::STRICT_OMITTED;
use schema_lsp_core::rules::{self, Effect, Finding, Fix, Kind};
use schema_lsp_core::schema::vocabulary::CONSTRAINTS;
use schema_lsp_core::syntax::Quoted;

pub struct Choice<'a> {
    pub finding: &'a Finding,
    pub title: Cow<'a, str>,
    pub job: Job,
    /// The effect of a suggestion. `None` for a fix.
    pub guess: Option<Effect>,
    rank: Rank,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A fix keeps what the text says, which after a slip is not what was meant.
    MendsSlip,
    Usual,
    /// It gives up a subschema that no value satisfies.
    Empties,
}

/// `all` are the document's findings, among which the slip behind a selected one may be.
pub fn choices<'a>(selected: &[&'a Finding], all: &'a [Finding]) -> Vec<Choice<'a>> {
    let mut choices = Vec::new();
    for &finding in selected {
        let key = || Key::of(finding);
        let guessed = if mends_slip(finding) { Rank::MendsSlip } else { Rank::Usual };
        let fixed = if finding.kind.leaves_no_value() { Rank::Empties } else { Rank::Usual };
        let offers = [
            (finding.fix.as_ref(), Job::Fix(key()), fixed),
            (finding.suggestion.as_ref(), Job::Suggest(key()), guessed),
            (finding.second_suggestion.as_deref(), Job::SuggestSecond(key()), guessed),
        ];
        choices.extend(offers.into_iter().filter_map(|(fix, job, rank)| {
            let guess = (!matches!(job, Job::Fix(_))).then_some(fix?.effect);
            Some(Choice { finding, title: Cow::Borrowed(&*fix?.title), job, guess, rank })
        }));
    }
    for finding in selected.iter().filter(|finding| finding.fix.is_some()) {
        choices.extend(rules::within(all, finding.site).iter().filter_map(|slip| correction_of(slip, finding)));
    }
    choices.sort_by_key(|choice| choice.rank);
    choices
}

/// Whether the job may be applied without a look at the others.
pub fn is_sure(finding: &Finding, job: &Job) -> bool {
    match job {
        Job::Fix(_) => finding.fix.as_ref().is_some_and(Fix::is_safe) && !finding.suggestion_comes_first,
        Job::Suggest(_) => mends_slip(finding),
        _ => false,
    }
}

fn mends_slip(finding: &Finding) -> bool {
    let is_correction = finding.suggestion.as_ref().is_some_and(|suggestion| suggestion.effect == Effect::Exact);
    // Whether to be strict is a choice, and no slip.
    finding.suggestion_comes_first || finding.fix.is_none() && is_correction && *finding.rule != STRICT_OMITTED
}

/// A slip is reported where it stands, and its consequences elsewhere: `"requried"` makes each property optional.
fn correction_of<'a>(slip: &'a Finding, consequence: &Finding) -> Option<Choice<'a>> {
    use schema_lsp_core::syntax::Keyword::{AdditionalProperties, Properties, Required};
    let (written, meant) = match (&slip.kind, &consequence.kind) {
        _ if slip.site != consequence.site => return None,
        (Kind::MisspeltKeyword { written, meant }, kind) => {
            let is_cause = match kind {
                Kind::OptionalProperty { .. } => *meant == Required,
                Kind::OpenObject => *meant == AdditionalProperties,
                Kind::Map { .. } | Kind::UndeclaredRequired { .. } => *meant == Properties,
                // What a subschema lacks is reported on the whole of it.
                _ => consequence.at == consequence.site && CONSTRAINTS.has(*meant),
            };
            is_cause.then_some((&**written, meant.name()))?
        }
        (
            Kind::UndeclaredRequired { name, likely: Some(likely), .. },
            Kind::OptionalProperty { name: optional, .. },
        ) if **likely == **optional => (&**name, &**likely),
        _ => return None,
    };
    Some(Choice {
        finding: slip,
        title: format!("Change {} to {}", Quoted(written), Quoted(meant)).into(),
        job: Job::Suggest(Key::of(slip)),
        guess: Some(slip.suggestion.as_ref()?.effect),
        rank: Rank::MendsSlip,
    })
}
