//! What a run says about how much of the code it has covered.

use std::path::Path;

use schema_lsp_code::Site;
use schema_lsp_core::syntax::printable;

use super::code::Coverage;
use crate::cli::args::Check;
use crate::cli::counted;
use crate::cli::report::{ReportFormat, in_code};
use crate::project::{Workspace, config};

#[derive(Default)]
pub struct CodeSummary {
    pub sites: usize,
    /// For `--list-schemas`.
    pub listing: String,
    pub as_json: String,
    /// The lines about schemas that were not checked whole.
    pub gaps: Vec<String>,
    /// The lines about what was not looked at. They are printed whatever the format.
    pub omissions: Vec<String>,
}

impl CodeSummary {
    pub fn of(Coverage { sites, skipped }: &Coverage, options: &Check, workspace: &Workspace) -> Self {
        let skipped = skipped.iter().map(|file| {
            format!("Skipped {}, because {}.", in_code::place(&file.location, workspace), printable(&file.reason))
        });
        Self {
            sites: sites.len(),
            listing: if options.list_schemas { in_code::sites_as_text(sites, workspace) } else { String::new() },
            as_json: if options.format == ReportFormat::Json {
                in_code::sites_as_json(sites, workspace)
            } else {
                String::new()
            },
            gaps: gaps(sites, options),
            omissions: skipped.chain(skipped_lists(options, workspace)).collect(),
        }
    }
}

fn gaps(sites: &[Site], options: &Check) -> Vec<String> {
    let count = |test: fn(&Site) -> bool| sites.iter().filter(|site| test(site)).count();
    let in_part = count(|site| site.is_checked() && !site.unread.is_empty());
    let unread = count(|site| site.profile.is_some() && site.is_unread);
    let clauses = [
        (in_part, "checked only in part"),
        (unread, "not checked, as nothing of it could be read"),
        (count(|site| site.profile.is_none()), "not checked, as the provider is another or is not known"),
    ];
    let clauses =
        Vec::from_iter(clauses.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
    if clauses.is_empty() {
        return Vec::new();
    }
    let pointer = if options.list_schemas { "" } else { " `--list-schemas` shows each." };
    let mut lines = vec![format!("Of {} in code: {}.{pointer}", counted(sites.len(), "schema"), clauses.join("; "))];
    if in_part + unread > 0 {
        lines.push(
            "To check what cannot be read, use `--python` or `--zod`, or pipe a captured request to `--check -`."
                .to_owned(),
        );
    }
    lines
}

/// Those models are checked only by running them, which takes a flag.
fn skipped_lists(options: &Check, workspace: &Workspace) -> Vec<String> {
    let config = workspace.config_for(&workspace.absolute(Path::new("."))).ok().flatten();
    let Some(config) = config.filter(|_| options.paths.is_empty() && !options.models.has_targets()) else {
        return Vec::new();
    };
    let lists = [("python", &config.python), ("zod", &config.zod)].into_iter().filter(|(_, list)| !list.is_empty());
    lists
        .map(|(key, _)| {
            format!("Skipped the `{key}` list of {}: `--{key}` runs and checks those models.", config::FILE_NAME)
        })
        .collect()
}
