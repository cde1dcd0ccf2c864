//! Renews provider files for an editor, where some texts are not saved.

use std::path::Path;

use super::Workspace;
use super::code::model_in;
use super::files::Text;
use super::reviews::{Review, Verdict};
use super::source_parts::Listed;
use super::writes::Change;

impl Workspace {
    /// For each provider file that rests on this file or is it: its new text, `None` if it is up to date, or why
    /// it is left as it is.
    pub fn renewals_for(&self, path: &Path) -> Vec<Result<Option<Change>, String>> {
        let (mut renewals, real) = (Vec::new(), self.real_path(path));
        for listed in self.entries_around(path) {
            renewals.push(self.renewal(&listed, self.review(&listed)));
        }
        for listed in self.models_around(path) {
            let review = self.review(&listed);
            let own_file = model_in(&listed.source).map(|(file, _)| file);
            let is_used = {
                let mut files = review.readings.iter().map(|reading| &*reading.path).chain(own_file);
                files.any(|file| self.real_path(file) == real)
            };
            renewals.extend(is_used.then(|| self.renewal(&listed, review)));
        }
        renewals
    }

    fn renewal(&self, listed: &Listed, review: Review) -> Result<Option<Change>, String> {
        let (source, output) = (self.display(&listed.source), self.display(&listed.output));
        // Unsaved text that makes no difference, such as a comment, is no reason to refuse.
        if let Err(advice) = self.require_saved(review.readings.iter().map(|reading| &*reading.path))
            && !agree(&review.verdict, &self.as_saved().review(listed).verdict)
        {
            return Err(advice);
        }
        match review.verdict {
            Verdict::Current => Ok(None),
            Verdict::Blocked(reason) => Err(format!("Cannot generate {output} from {source}: {reason}")),
            Verdict::Stale(..) if self.is_unsaved(&listed.output) => {
                Err(format!("{output} is open with unsaved text: save or revert it first."))
            }
            Verdict::Stale(change, _) => Ok(Some(change)),
        }
    }

    /// Fails with what to save.
    pub fn require_saved<'p>(&self, paths: impl Iterator<Item = &'p Path>) -> Result<(), String> {
        let mut unsaved = Vec::from_iter(paths.filter(|path| self.is_unsaved(path)).map(|path| self.display(path)));
        unsaved.sort_unstable();
        unsaved.dedup();
        if unsaved.is_empty() {
            return Ok(());
        }
        Err(format!("Save {} first: a provider file is generated from what is saved.", unsaved.join(" and ")))
    }

    /// Whether the file is open, by either of its names, with other text than it has on disk.
    pub fn is_unsaved(&self, path: &Path) -> bool {
        let open = self.buffers.as_ref().and_then(|text_of| text_of(path).or_else(|| text_of(&self.real_path(path))));
        let Some(open) = open else { return false };
        let saved = Text::read_regular(path).map(|text| text.content).unwrap_or_default();
        // Editors even out line ends, and add a last one, without calling that a change.
        !open.content.trim_start_matches('\u{feff}').trim_end().lines().eq(saved.trim_end().lines())
    }

    fn as_saved(&self) -> Self {
        let mut saved = self.afresh();
        saved.buffers = None;
        saved
    }
}

fn agree(one: &Verdict, other: &Verdict) -> bool {
    match (one, other) {
        (Verdict::Stale(one, _), Verdict::Stale(other, _)) => {
            one.path() == other.path() && one.after().content == other.after().content
        }
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}
