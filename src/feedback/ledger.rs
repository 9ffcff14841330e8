//! What is known of a conversation's changes: what is still to check, what was found, and what was told. No IO.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::AbortHandle;

use super::baseline::Mark;
use super::matching::pair;
use crate::client::{Caveat, Checked, Diagnostic};
use crate::failure::{Failure, Status};
use crate::ops::diagnostics::Unchecked;
use crate::text::Text;
use crate::workspace::sources::Before;

/// A server's id, and a file.
pub type Key = (String, PathBuf);

#[derive(Default)]
pub struct Ledger {
    pub claims: Claims,
    /// The number of batches that could change files.
    pub batches: u64,
    /// Rises with each change that is taken in.
    pub revision: u64,
    pub has_awaited_index: bool,
    pub fixes_asked: u32,
    pub touched: BTreeSet<PathBuf>,

    /// Changes whose dependents are not known yet.
    pub fresh: BTreeMap<PathBuf, Before>,
    /// The text from before the changes that are not wholly judged yet.
    pub origins: BTreeMap<PathBuf, Before>,
    /// Somebody else has changed one of those files too, so its errors may be theirs.
    pub is_mixed: bool,
    /// The files still to check.
    pub owed: BTreeMap<PathBuf, Debt>,
    pub job: Option<AbortHandle>,
    pub marks: Vec<Mark>,

    /// Files' errors as last checked, while nothing has happened that could change them.
    pub known: HashMap<Key, Checked>,
    /// Old errors that vanished while new ones stood. A syntax error hides others, which are not new when they return.
    masked: HashMap<Key, Checked>,
    /// Deleted files, with the old errors that they were known to have. Those are not new if the file returns.
    pub departed: HashMap<PathBuf, HashMap<String, Checked>>,
    standing: BTreeMap<Key, Standing>,

    pub news: News,
    /// The servers whose absence, crash or limits have been told.
    explained: BTreeSet<String>,
}

/// What the batch under way may change.
#[derive(Default)]
pub struct Claims {
    pub is_open: bool,
    pub named: BTreeMap<PathBuf, Before>,
    pub anything: bool,
    pub head: Option<String>,
    pub waited: Duration,
}

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && !self.anything
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Debt {
    /// From an earlier batch, so that this one's report does not wait for it.
    pub is_old: bool,
    pub rank: usize,
    /// The servers that have yet to check it.
    pub servers: usize,
}

/// What has happened since the last report.
#[derive(Default)]
pub struct News {
    /// The batch that has just ended changed code.
    pub has_change: bool,
    pub checked: BTreeSet<PathBuf>,
    pub unchecked: Unchecked,
    /// A changed file's dependents could not be looked for.
    pub is_narrow: bool,
    pub caveats: Vec<(String, Caveat)>,
    /// A report has called some files not checked that are still owed.
    is_awaited: bool,
}

/// A file's errors that changes brought.
struct Standing {
    text: Arc<Text>,
    findings: Vec<Finding>,
    /// Something changed that may have cured them, and the file was not checked.
    is_doubted: bool,
}

#[derive(Clone)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// It is known to have been absent before the change.
    pub is_certain: bool,
    told: bool,
    pub model_reminded: bool,
    pub user_told: bool,
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<(PathBuf, Finding)>,
    /// Errors that were told before and still stand.
    pub earlier: usize,
    pub checked: usize,
    pub unchecked: Unchecked,
    /// Files whose check is still under way.
    pub pending: Vec<PathBuf>,
    pub is_narrow: bool,
    /// The check lacked a part. Says which, the first time.
    pub partial: Option<Vec<String>>,
    /// It is about an earlier batch.
    pub is_late: bool,
}

/// A file's errors before the change.
pub struct Baseline {
    pub before: Checked,
    /// If not, it is from some time earlier, and other errors may have come since.
    pub is_exact: bool,
}

impl Ledger {
    /// Whether it is the first claim of its batch.
    pub fn claim(&mut self, named: Option<(PathBuf, Before)>, head: impl FnOnce() -> Option<String>) -> bool {
        if self.claims.is_empty() {
            self.claims.head = head();
            if !self.has_work() {
                self.marks.clear();
            }
        }
        match named {
            Some((file, before)) => drop(self.claims.named.entry(file).or_insert(before)),
            None => self.claims.anything = true,
        }
        self.batches += u64::from(!self.claims.is_open);
        !std::mem::replace(&mut self.claims.is_open, true)
    }

    /// Ends a batch. Gives how long it has waited, whether it named files, and whether there can be anything to report.
    pub fn close_claims(&mut self) -> (Duration, bool, bool) {
        self.claims.is_open = false;
        let is_due = !self.claims.is_empty() || self.news.is_awaited || self.has_left(|finding| !finding.told);
        (std::mem::take(&mut self.claims.waited), !self.claims.named.is_empty(), is_due)
    }

    pub fn touched(&self) -> (BTreeSet<PathBuf>, bool) {
        (self.touched.iter().chain(self.claims.named.keys()).cloned().collect(), self.claims.anything)
    }

    pub fn interrupt(&mut self) {
        self.stop_judging();
        self.claims = Claims::default();
        self.has_awaited_index = false;
        self.doubt();
    }

    /// The changes that are not judged yet have been overwritten, as by a checkout.
    pub fn abandon(&mut self) {
        self.stop_judging();
        (self.fresh, self.origins, self.owed, self.news) = Default::default();
    }

    pub fn stop_judging(&mut self) {
        self.job.take().inspect(|job| job.abort());
        self.revision += 1;
    }

    /// Something has changed whose reach is not known.
    pub fn doubt(&mut self) {
        self.known.clear();
        self.standing.values_mut().for_each(|standing| standing.is_doubted = true);
        self.owe_untold();
    }

    /// What has not been told yet is told only if it is still true.
    pub fn owe_untold(&mut self) {
        self.owe_standing(|standing| standing.findings.iter().any(|finding| !finding.told));
    }

    /// Whether anything is owed that no job is at.
    pub fn owe_doubted(&mut self) -> bool {
        let was_owed = self.owed.len();
        self.owe_standing(|standing| standing.is_doubted);
        self.has_work() && (self.owed.len() > was_owed || !self.is_judging())
    }

    fn owe_standing(&mut self, test: impl Fn(&Standing) -> bool) {
        let files: Vec<_> =
            self.standing.iter().filter(|(_, standing)| test(standing)).map(|((_, file), _)| file.clone()).collect();
        files.into_iter().for_each(|file| self.owe(file, true));
    }

    pub fn owe(&mut self, file: PathBuf, is_old: bool) {
        let debt = Debt { is_old, rank: self.owed.len(), servers: 1 };
        self.owed.entry(file).and_modify(|known| *known = debt.min(*known)).or_insert(debt);
    }

    /// One server is done with a file, one way or the other.
    pub fn pay(&mut self, file: &Path) {
        match self.owed.get_mut(file) {
            Some(debt) if debt.servers > 1 => debt.servers -= 1,
            _ => drop(self.owed.remove(file)),
        }
    }

    pub fn give_up(&mut self, id: Option<&str>, failure: &Failure, files: &[PathBuf]) {
        for file in files {
            self.pay(file);
            id.map(|id| self.known.remove(&(id.to_owned(), file.clone())));
        }
        self.news.unchecked.add(failure, files.iter().cloned());
    }

    pub fn has_work(&self) -> bool {
        !self.fresh.is_empty() || !self.owed.is_empty()
    }

    pub fn is_judging(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_batch_judged(&self) -> bool {
        self.fresh.is_empty() && self.owed.values().all(|debt| debt.is_old)
    }

    pub fn is_unsettled(&self) -> bool {
        self.has_work() || !self.claims.is_empty() || self.has_left(|finding| !finding.user_told)
    }

    pub fn finish_job(&mut self) {
        self.job = None;
        if !self.has_work() {
            self.origins.clear();
            self.is_mixed = false;
            let standing = &self.standing;
            self.masked.retain(|(id, _), _| standing.keys().any(|(other, _)| other == id));
        }
    }

    pub fn standing_files(&self, id: &str) -> impl Iterator<Item = &PathBuf> {
        self.standing.keys().filter(move |(server, _)| server == id).map(|(_, file)| file)
    }

    /// Whether some of these errors are not standing already, so that it takes a baseline to judge them.
    pub fn needs_baseline(&self, key: &Key, now: &Checked) -> bool {
        let is_doubted = self.standing.get(key).is_some_and(|standing| standing.is_doubted);
        !self.origins.is_empty()
            && pair(&self.standing_errors(key), now).iter().any(|pair| is_doubted || pair.is_none())
    }

    fn standing_errors(&self, key: &Key) -> Checked {
        let errors = |standing: &Standing| Checked {
            diagnostics: standing.findings.iter().map(|finding| finding.diagnostic.clone()).collect(),
            text: standing.text.clone(),
            left_out: false,
        };
        self.standing.get(key).map(errors).unwrap_or_default()
    }

    /// Takes in a file's errors as they are now.
    pub fn record(&mut self, key: Key, now: Checked, baseline: Option<Baseline>) {
        let carried = pair(&self.standing_errors(&key), &now);
        let (earlier, is_doubted) =
            self.standing.remove(&key).map(|standing| (standing.findings, standing.is_doubted)).unwrap_or_default();
        let paired = |before: Option<&Checked>| pair(before.unwrap_or(&Checked::default()), &now);
        let (old, unmasked) =
            (paired(baseline.as_ref().map(|baseline| &baseline.before)), paired(self.masked.get(&key)));
        let is_exact = baseline.as_ref().is_some_and(|baseline| baseline.is_exact);
        let (is_certain, has_change) = (is_exact && !self.is_mixed, !self.origins.is_empty());
        let finding = |(index, diagnostic): (usize, &Diagnostic)| {
            // Somebody else may have cured an error that the change then brought back.
            let was_there =
                old[index].is_some() && (is_exact || carried[index].is_none() && !self.origins.contains_key(&key.1));
            match carried[index] {
                Some(same) if was_there || !is_doubted || !has_change => {
                    Some(Finding { diagnostic: diagnostic.clone(), ..earlier[same].clone() })
                }
                // With no change of the model's to judge, an error is somebody else's.
                None if was_there || unmasked[index].is_some() || !has_change => None,
                _ => Some(Finding {
                    diagnostic: diagnostic.clone(),
                    is_certain,
                    told: false,
                    model_reminded: false,
                    user_told: false,
                }),
            }
        };
        let findings: Vec<_> = now.diagnostics.iter().enumerate().filter_map(finding).collect();
        if let Some(Baseline { mut before, .. }) =
            baseline.filter(|baseline| baseline.before.diagnostics.len() > old.iter().flatten().count() + earlier.len())
        {
            before.diagnostics.retain(|diagnostic| !earlier.iter().any(|finding| finding.diagnostic == *diagnostic));
            self.masked.entry(key.clone()).or_insert(before);
        }
        if !findings.is_empty() {
            self.standing.insert(key.clone(), Standing { text: now.text.clone(), findings, is_doubted: false });
        }
        self.departed.remove(&key.1);
        self.pay(&key.1);
        self.news.checked.insert(key.1.clone());
        self.known.insert(key, now);
    }

    /// A file is gone, and its errors with it.
    pub fn forget(&mut self, file: &Path) {
        let known: Vec<_> = self.known.extract_if(|(_, other), _| other == file).collect();
        let old = |(key, mut errors): (Key, Checked)| {
            let brought = self.standing_errors(&key).diagnostics;
            errors.diagnostics.retain(|error| !brought.contains(error));
            (key.0, errors)
        };
        self.departed.insert(file.to_owned(), known.into_iter().map(old).collect());
        self.standing.retain(|(_, other), _| other != file);
        self.owed.remove(file);
    }

    pub fn standing_count(&self) -> usize {
        self.standing.values().flat_map(|standing| &standing.findings).filter(|finding| finding.is_certain).count()
    }

    pub fn has_left(&self, test: impl Fn(&Finding) -> bool) -> bool {
        self.standing.values().flat_map(|standing| &standing.findings).any(test)
    }

    /// The findings whose files are not waiting for a new check, and that `flag` is not yet set for. Sets it.
    fn take(&mut self, uncertain_too: bool, flag: impl Fn(&mut Finding) -> &mut bool) -> Vec<(PathBuf, Finding)> {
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
        self.standing
            .values_mut()
            .flat_map(|standing| &mut standing.findings)
            .for_each(|finding| finding.told |= finding.model_reminded);
        (!findings.is_empty()).then(|| Report { findings, ..Report::default() })
    }

    /// All that is known and has not been told.
    pub fn take_report(&mut self, is_code: impl Fn(&Path) -> bool) -> Option<Report> {
        let unjudged = self.claims.named.keys().filter(|file| is_code(file));
        let pending: BTreeSet<_> = self.owed.keys().chain(self.fresh.keys()).chain(unjudged.clone()).cloned().collect();
        let is_late = !self.news.has_change && unjudged.count() == 0;
        let findings = self.take(true, |finding| &mut finding.told);
        if is_late && findings.is_empty() && !(self.news.is_awaited && pending.is_empty()) {
            return None;
        }
        let mut news = std::mem::replace(&mut self.news, News { is_awaited: !pending.is_empty(), ..News::default() });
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
            is_narrow: news.is_narrow,
            partial: (!partial.is_empty()).then_some(unexplained),
            is_late,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feedback::matching::tests::checked;

    /// Judges one change of a file after another, and expects the errors that each report names.
    fn check(first: Option<&str>, changes: &[(&str, &str)]) {
        let (mut ledger, key) = (Ledger::default(), ("server".to_owned(), PathBuf::from("file")));
        ledger.known.extend(first.map(|text| (key.clone(), checked(text))));
        for (text, expected) in changes {
            ledger.origins.insert(key.1.clone(), Before::Unknown);
            ledger.news.has_change = true;
            let baseline = ledger.known.get(&key).cloned().map(|before| Baseline { before, is_exact: true });
            ledger.record(key.clone(), checked(text), baseline);
            ledger.finish_job();
            let name = |(_, finding): &(PathBuf, Finding)| {
                finding.diagnostic.message.clone() + if finding.is_certain { "" } else { "?" }
            };
            assert_eq!(
                ledger.take_report(|_| true).unwrap().findings.iter().map(name).collect::<String>(),
                *expected,
                "{text}"
            );
            assert!(ledger.take_report(|_| true).is_none());
        }
    }

    #[test]
    fn an_error_is_told_once_each_time_that_it_is_brought() {
        check(Some("A\n"), &[("A\nB\n", "B"), ("x\nA\nB\nC\n", "C"), ("x\nA\n", ""), ("x\nA\nB\n", "B")]);
        check(Some("A\n"), &[("a\n", ""), ("A\n", "A")]);
        check(None, &[("A\n", "A?"), ("A\nB\n", "B")]);
    }

    #[test]
    fn an_old_error_that_a_new_one_hid_is_not_new() {
        check(Some("x\nA\n"), &[("S\na\n", "S"), ("x\nA\n", "")]);
    }

    #[test]
    fn an_error_that_somebody_else_cured_is_new_when_it_returns() {
        let (mut ledger, key) = (Ledger::default(), ("server".to_owned(), PathBuf::from("file")));
        let mut told = |before: &str, is_exact| {
            ledger.doubt();
            ledger.origins.insert("other".into(), Before::Unknown);
            ledger.record(key.clone(), checked("A"), Some(Baseline { before: checked(before), is_exact }));
            ledger.take(true, |finding| &mut finding.told).first().map(|(_, finding)| finding.is_certain)
        };
        assert_eq!(
            [told("a", true), told("A", true), told("a", true), told("A", false)],
            [Some(true), None, Some(true), Some(false)]
        );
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
