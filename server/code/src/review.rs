//! Judges what one site sends by the ordinary rules, under each version that its packages may have.

use std::path::Path;

use rustc_hash::FxHashSet;
use schema_lsp_core::provider::{Construct, Contents, Profile};
use schema_lsp_core::rules::project::MODEL_ERROR;
use schema_lsp_core::rules::{self, Finding, Goal, Kind, Severity};

use crate::eval::{Evaluator, Need, Place};
use crate::program::Language;
use crate::project::Versions;
use crate::reader::{Extent, Gap, Purpose, Reader, VersionQuestion};
use crate::report::{CodeFinding, Location, Site, Unread};
use crate::sdks::{Provider, Sending};
use crate::sent::Sent;
use crate::settle::{Role, Settled};
use crate::{advice, limits};

/// What the host's config says about the sites in a file.
#[derive(Clone, Copy)]
pub struct Settings {
    pub profile: &'static Profile,
    /// Whether MCP tools are held to the strict rules.
    pub strict: Option<bool>,
}

pub type SettingsFor<'s> = &'s (dyn Fn(&Path) -> Settings + Sync);

/// One schema that a site sends.
pub struct Reviewed {
    pub site: Site,
    /// The call or the literal that was read.
    pub read_at: Location,
    /// Where its tool or format is made.
    pub origin: Option<Location>,
    pub is_tool: bool,
    /// The call takes no schema of this kind, as `create` takes no class.
    pub is_of_wrong_kind: bool,
    /// Where some keys of its literals are. A copy has the same.
    pub literal_keys: Vec<Location>,
    pub findings: Vec<CodeFinding>,
    /// Unless it was read only to be checked.
    pub sent: Option<Sent>,
}

impl Reviewed {
    pub fn concerns(&self, file: &Path) -> bool {
        let places = [&self.site.location, &self.read_at].into_iter().chain(&self.origin).chain(&self.site.parts);
        places.chain(self.findings.iter().map(|found| &found.location)).any(|place| place.is_in(file))
    }
}

/// `read` finds the site's sendings, and runs once for each set of versions. With `is_doubtful`, it is not certain
/// that the site is ever reached in this way.
pub fn review<'a>(
    evaluator: &Evaluator<'a>,
    site: Place<'a>,
    settings: SettingsFor<'_>,
    purpose: Purpose,
    is_doubtful: bool,
    read: impl Fn(&Reader<'_, 'a>),
) -> (Vec<Reviewed>, Vec<(Need<'a>, Gap)>) {
    let trial = |assumed: &[_]| {
        let mut reader = Reader::new(evaluator, site, assumed);
        reader.purpose = purpose;
        read(&reader);
        let sendings = agreed(reader.sendings.take(), is_doubtful);
        let reviewed: Vec<Reviewed> =
            sendings.into_iter().map(|sending| judge(&reader, sending, settings(&site.module.path))).collect();
        (reviewed, reader.questions.take(), reader.needs.take())
    };
    let (mut newest, questions, needs) = trial(&[]);
    let mut pending: Vec<(Vec<_>, VersionQuestion)> =
        questions.into_iter().map(|question| (Vec::new(), question)).rev().collect();
    let mut seen: Vec<_> = pending.iter().map(|(_, it)| (it.package, it.since)).collect();
    for _ in 0..limits::MOST_VERSION_TRIALS {
        let has_findings = newest.iter().any(|it| !it.findings.is_empty());
        let matters = |(_, it): &(_, VersionQuestion)| {
            it.possible.least < it.since && (it.possible.limit > it.since || has_findings)
        };
        let Some((mut assumed, question)) = std::iter::from_fn(|| pending.pop()).find(matters) else { break };
        let VersionQuestion { package, since, possible } = question;
        let is_in_range = possible.limit > since;
        assumed
            .push((package, if is_in_range { Versions { limit: since, ..possible } } else { Versions::only(since) }));
        let (other, questions, _) = trial(&assumed);
        compare(&mut newest, other, question);
        for further in questions
            .into_iter()
            .filter(|it| is_in_range && !seen.contains(&(it.package, it.since)))
            .collect::<Vec<_>>()
        {
            seen.push((further.package, further.since));
            pending.push((assumed.clone(), further));
        }
    }
    (newest, needs)
}

/// Names the version in each finding that depends on it. `other` is what the other side of the question gives.
fn compare(
    newest: &mut [Reviewed],
    other: Vec<Reviewed>,
    VersionQuestion { package, since, possible }: VersionQuestion,
) {
    let keys =
        |all: &[Reviewed]| all.iter().flat_map(|it| &it.findings).map(CodeFinding::key).collect::<FxHashSet<_>>();
    let (in_newest, in_other, name) = (keys(newest), keys(&other), package.name);
    let as_warning = |found: &mut CodeFinding, remark: String| {
        (found.finding.severity, found.remark) = (found.finding.severity.min(Severity::Warning), Some(remark));
    };
    for found in newest
        .iter_mut()
        .flat_map(|it| &mut it.findings)
        .filter(|found| found.remark.is_none() && !in_other.contains(&found.key()))
    {
        match possible.limit > since {
            true => as_warning(found, format!("with {name} {since} or later, which the project allows")),
            false if possible.is_one() => {
                found.remark = Some(format!("with {name} {}; not from {since} on", possible.least))
            }
            false => found.remark = Some(format!("with {name} before {since}")),
        }
    }
    for (own, other) in newest.iter_mut().zip(other).filter(|_| possible.limit > since) {
        for mut found in other.findings.into_iter().filter(|found| !in_newest.contains(&found.key())) {
            as_warning(&mut found, format!("with {name} before {since}, which the project allows"));
            own.findings.push(found);
        }
    }
}

/// A client that is one of several sends each schema once for each. It is listed once, for what all have in common.
fn agreed(sendings: Vec<Sending<'_>>, is_doubtful: bool) -> Vec<Sending<'_>> {
    let provider = sendings.iter().map(|sending| sending.provider).reduce(Provider::or);
    let is_mixed = sendings.iter().any(|sending| Some(sending.provider) != provider);
    let first = sendings.iter().map(|sending| sending.provider).min();
    let mut kept: Vec<_> = sendings.into_iter().filter(|sending| Some(sending.provider) == first).collect();
    for sending in kept.iter_mut().filter(|sending| sending.provider == Provider::OpenAi && (is_mixed || is_doubtful)) {
        sending.provider = Provider::PerhapsOpenAi;
    }
    kept
}

fn judge<'a>(reader: &Reader<'_, 'a>, sending: Sending<'a>, settings: Settings) -> Reviewed {
    let mut settled = Settled::of(reader, &sending.document, Role::Envelope);
    let is_checked = sending.provider <= Provider::Any;
    let mut seen = FxHashSet::default();
    let hidden = settled.unread.iter().filter(|(place, _, extent)| {
        *extent != Extent::Detail && seen.insert((std::ptr::from_ref(place.module), place.span))
    });
    let unread: Vec<Unread> =
        hidden.map(|&(place, reason, _)| Unread { location: place.into(), reason: reason.to_owned() }).collect();
    let (mut findings, mut is_unread) = (Vec::new(), !unread.is_empty());
    let (mut written_root, mut in_document) = (None, Vec::new());
    if let Some(document) = &settled.document {
        let contents = Contents::of(&document.main, false).with_strict(settings.strict);
        let root = contents.schemas().first().map(|found| found.root);
        is_unread &= root.is_none_or(|root| {
            settled.origin(root.span).is_some_and(|it| it.is_doubtful) && root.field("properties").is_none()
        });
        written_root = root.and_then(|root| settled.origin(root.span)).map(|origin| origin.place.into());
        let prefix = root.map(|root| document.pointer(root.span)).unwrap_or_default();
        let checked = if is_checked {
            let goal = if reader.purpose == Purpose::Fix { Goal::Choose } else { Goal::Report };
            rules::check_document(document, &contents, settings.profile, goal)
        } else {
            Vec::new()
        };
        findings.extend(checked.into_iter().filter_map(|finding| {
            let pointer = document.pointer(finding.at).strip_prefix(&prefix).unwrap_or_default().to_owned();
            let kept = (reader.purpose == Purpose::Fix).then(|| finding.clone());
            let found = in_source(finding, pointer, &settled, &sending)?;
            in_document.extend(kept.map(|finding| (finding, found.clone())));
            Some(found)
        }));
    }
    for (place, message) in settled.throws.iter().filter(|_| is_checked) {
        // A rule says better what to do, and the throw makes an error of its warning.
        let location = Location::from(*place);
        let is_explained = findings
            .iter()
            .any(|found| found.location.key() == location.key() && found.finding.severity == Severity::Error);
        if !is_explained || !message.contains(" throws on a") || message.contains("not strict") {
            findings.push(CodeFinding::at(Finding::about_file(&MODEL_ERROR, message.clone()), String::new(), location));
        }
    }
    for found in findings
        .iter_mut()
        .filter(|found| sending.provider == Provider::PerhapsOpenAi && found.finding.severity == Severity::Error)
    {
        (found.finding.severity, found.remark) =
            (Severity::Warning, Some("if this is sent to OpenAI, which the code does not settle".to_owned()));
    }
    let Sending { sdk, via, provider, strict, name, origin, is_tool, .. } = sending;
    let strict = if provider == Provider::Any { settings.strict.or(strict) } else { strict };
    let literal_keys = settled.names_and_schemas().map(Location::from).collect();
    let is_of_wrong_kind =
        settled.throws.iter().any(|(place, _)| place.span.start == reader.site.span.start) && !is_tool;
    let profile = is_checked.then_some(settings.profile.name);
    let site = Site {
        location: origin.filter(|_| is_tool).unwrap_or(reader.site).into(),
        name,
        sdk,
        via,
        provider,
        profile,
        strict,
        unread,
        is_unread,
        root: written_root,
        parts: settled.parts().into_iter().map(Location::from).collect(),
        reading: None,
    };
    let sent = (reader.purpose != Purpose::Check).then(|| Sent::of(&mut settled, settings, in_document)).flatten();
    Reviewed {
        site,
        read_at: reader.site.into(),
        origin: origin.map(Location::from),
        is_tool,
        is_of_wrong_kind,
        literal_keys,
        findings,
        sent,
    }
}

/// `None` for a finding that may depend on something unread.
fn in_source(finding: Finding, pointer: String, settled: &Settled<'_>, sending: &Sending<'_>) -> Option<CodeFinding> {
    let (origin, site) = (settled.origin(finding.at)?, settled.origin(finding.site)?);
    let construct = if let Kind::Envelope(mistake) = &finding.kind { Some(mistake.construct) } else { None };
    let is_trusted = match &finding.kind {
        Kind::OneOf | Kind::Tuple => true,
        Kind::DanglingRef { .. } => settled.unread.iter().all(|(_, _, extent)| *extent == Extent::Detail),
        // Only a request that is certain to be OpenAI's makes anything of a missing flag.
        _ if construct == Some(Construct::StrictOmitted) => {
            sending.strict.is_some() && sending.provider == Provider::OpenAi && !site.is_doubtful
        }
        _ => !site.is_doubtful,
    };
    // A class's name is sent as it is.
    let language = origin.words.language().or((construct == Some(Construct::InvalidName)
        && sending.name.as_ref().is_some_and(|name| name.ends_with(']')))
    .then_some(Language::Python));
    let advice = language.and_then(|language| advice::for_finding(&finding.kind, language));
    is_trusted.then(|| {
        CodeFinding::at(
            Finding { advice, fix: None, suggestion: None, related: None, ..finding },
            pointer,
            origin.place.into(),
        )
    })
}
