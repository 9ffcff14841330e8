//! What to tell: all that the ledger knows and has not told yet.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Due, Finding, Ledger};
use crate::client::Caveat;
use crate::failure::{Failure, Status};
use crate::ops::diagnostics::Unchecked;

#[derive(Default)]
pub struct Report {
    pub findings: Vec<(PathBuf, Finding)>,
    /// Errors that were told before and still stand.
    pub earlier: usize,
    pub checked: usize,
    pub unchecked: Unchecked,
    /// Files whose check is still under way.
    pub pending: Vec<PathBuf>,
    /// The number of files that the change is unlikely to affect, and whose check is still under way.
    pub remote: usize,
    pub is_narrow: bool,
    /// The check lacked a part. Says which, the first time.
    pub partial: Option<Vec<String>>,
    /// It is about an earlier batch.
    pub is_late: bool,
}

/// What has happened since the last report.
#[derive(Default)]
pub struct News {
    /// The batch that has just ended changed code.
    pub has_change: bool,
    /// And it reaches files that are only [`Due::Remote`].
    pub has_remote: bool,
    pub checked: BTreeSet<PathBuf>,
    pub unchecked: Unchecked,
    /// A changed file's dependents could not be looked for.
    pub is_narrow: bool,
    pub caveats: Vec<(String, Caveat)>,
    /// A report has called some files not checked that are still owed.
    pub(super) is_awaited: bool,
}

impl Ledger {
    /// The findings whose files are not waiting for a new check, and that `flag` is not yet set for. Sets it.
    pub(super) fn take(
        &mut self,
        uncertain_too: bool,
        flag: impl Fn(&mut Finding) -> &mut bool,
    ) -> Vec<(PathBuf, Finding)> {
        let mut taken = Vec::new();
        for ((_, file), standing) in self.standing.iter_mut().filter(|((_, file), _)| !self.owed.contains_key(file)) {
            for finding in standing.findings.iter_mut().filter(|finding| uncertain_too || finding.is_certain) {
                if self.fresh.is_empty() && !std::mem::replace(flag(finding), true) {
                    taken.push((file.clone(), finding.clone()));
                }
            }
        }
        taken.sort_by(|(file, a), (other, b)| (file, a.diagnostic.at).cmp(&(other, b.diagnostic.at)));
        taken
    }

    /// The errors that are left at the end of a run, unless that has been said of them.
    pub fn take_left(&mut self, uncertain_too: bool, flag: impl Fn(&mut Finding) -> &mut bool) -> Option<Report> {
        let findings = self.take(uncertain_too, flag);
        // The model needs no late report of what it has been reminded of.
        for finding in self.standing.values_mut().flat_map(|standing| &mut standing.findings) {
            finding.told |= finding.model_reminded;
        }
        (!findings.is_empty()).then(|| Report { findings, ..Report::default() })
    }

    /// All that is known and has not been told.
    pub fn take_report(&mut self, is_code: impl Fn(&Path) -> bool) -> Option<Report> {
        let unjudged = self.claims.named.keys().filter(|file| is_code(file));
        let (remote, owed): (Vec<_>, Vec<_>) = self.owed.keys().partition(|file| self.owed[*file].due == Due::Remote);
        let remote = if self.news.has_remote { remote.len() } else { 0 };
        let pending: BTreeSet<_> = owed.into_iter().chain(self.fresh.keys()).chain(unjudged.clone()).cloned().collect();
        let is_late = !self.news.has_change && unjudged.count() == 0;
        let findings = self.take(true, |finding| &mut finding.told);
        if is_late && findings.is_empty() && !(self.news.is_awaited && pending.is_empty()) {
            return None;
        }
        let mut news = std::mem::take(&mut self.news);
        self.news.is_awaited = !pending.is_empty();
        self.news.has_remote = self.news.is_awaited && news.has_remote;
        let is_idle = news.checked.is_empty() && pending.is_empty() && findings.is_empty();
        let has_nothing_to_check = is_idle && news.unchecked.0.is_empty() && !is_late;

        // A server that is not there is explained once; with no server to name, there is nothing to explain.
        let is_lasting = |failure: &Failure| {
            matches!(
                failure.status,
                Status::BinaryMissing | Status::Untrusted | Status::Crashed | Status::NoServer | Status::Disabled
            )
        };
        news.unchecked.0.retain(|(failure, files)| {
            let is_news = failure.status != Status::Disabled
                && failure
                    .server
                    .as_ref()
                    .is_some_and(|id| self.explained.insert(format!("{id} {:?}", failure.status)));
            files.iter().any(|file| is_code(file)) && (!is_lasting(failure) || is_news || !is_idle)
        });
        if is_idle && news.unchecked.0.is_empty() && !has_nothing_to_check {
            return None;
        }
        let partial: Vec<_> = news.caveats.into_iter().filter(|(_, caveat)| caveat.partial).collect();
        let unexplained = partial.iter().filter(|(id, caveat)| self.explained.insert(format!("{id} {}", caveat.text)));
        let unexplained = unexplained.map(|(_, caveat)| caveat.text.clone()).collect();
        Some(Report {
            earlier: self.standing_count() - findings.iter().filter(|(_, finding)| finding.is_certain).count(),
            findings,
            checked: news.checked.len(),
            unchecked: news.unchecked,
            pending: pending.into_iter().collect(),
            remote,
            is_narrow: news.is_narrow,
            partial: (!partial.is_empty()).then_some(unexplained),
            is_late,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remote_files_are_counted_by_their_own_changes_reports_only() {
        let mut ledger = Ledger::default();
        let report =
            |ledger: &mut Ledger| ledger.take_report(|_| true).map(|it| (it.checked, it.pending.len(), it.remote));
        let check =
            |ledger: &mut Ledger, file: &str| ledger.record((String::new(), file.into()), Default::default(), None);
        ledger.news.has_change = true;
        ledger.owe("near".into(), Due::Now);
        ledger.owe_remote(vec!["far".into(), "farther".into()]);
        assert_eq!(report(&mut ledger), Some((0, 1, 2)));
        check(&mut ledger, "near");
        assert_eq!(report(&mut ledger), Some((1, 0, 2)));
        check(&mut ledger, "far");
        assert_eq!(report(&mut ledger), None);
        ledger.news.has_change = true;
        check(&mut ledger, "near");
        assert_eq!(report(&mut ledger), Some((1, 0, 0)));
    }

    #[test]
    fn a_missing_server_is_explained_once() {
        let mut ledger = Ledger::default();
        let reports = [(); 2].map(|()| {
            ledger.news.has_change = true;
            ledger.give_up(None, &Status::BinaryMissing.because("missing").of("server"), &["file".into()]);
            ledger.take_report(|_| true).is_some()
        });
        assert_eq!(reports, [true, false]);
    }
}
