//! What is known of a conversation's changes: what is still to check, what was found, and what was told. No IO.

mod findings;
mod report;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::task::AbortHandle;

use self::findings::Standing;
pub use self::findings::{Baseline, Finding};
use self::report::News;
pub use self::report::Report;
use super::baseline::Mark;
use crate::client::Checked;
use crate::failure::Failure;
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
    last_rank: usize,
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

/// A batch that has ended.
pub struct Closed {
    /// How much of `waitMs` it has used.
    pub waited: Duration,
    pub named: Vec<PathBuf>,
    pub anything: bool,
}

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && !self.anything
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Debt {
    pub due: Due,
    /// The order in which they were owed.
    rank: usize,
    /// The servers that have yet to check it.
    pub servers: usize,
}

/// The most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    /// This batch's report waits for it.
    Now,
    /// From an earlier batch. A report names it as not checked.
    Overdue,
    /// A change can affect it only in rare ways. A report counts it, and only an error in it is told later.
    Remote,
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
            Some((file, before)) => {
                self.claims.named.entry(file).or_insert(before);
            }
            None => self.claims.anything = true,
        }
        self.batches += u64::from(!self.claims.is_open);
        !std::mem::replace(&mut self.claims.is_open, true)
    }

    /// Ends a batch. `None` if there can be nothing to report.
    pub fn close_claims(&mut self) -> Option<Closed> {
        self.claims.is_open = false;
        let closed = Closed {
            waited: std::mem::take(&mut self.claims.waited),
            named: self.claims.named.keys().cloned().collect(),
            anything: self.claims.anything,
        };
        self.is_report_due().then_some(closed)
    }

    pub fn is_report_due(&self) -> bool {
        !self.claims.is_empty() || self.news.is_awaited || self.has_left(|finding| !finding.told)
    }

    /// The files that are known to have been changed, or to be about to.
    pub fn touched(&self) -> BTreeSet<PathBuf> {
        self.touched.iter().chain(self.claims.named.keys()).cloned().collect()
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
        if let Some(job) = self.job.take() {
            job.abort();
        }
        self.revision += 1;
    }

    /// Something has changed whose reach is not known.
    pub fn doubt(&mut self) {
        self.known.clear();
        for standing in self.standing.values_mut() {
            standing.is_doubted = true;
        }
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
        for file in files {
            self.owe(file, Due::Overdue);
        }
    }

    pub fn owe(&mut self, file: PathBuf, due: Due) {
        self.last_rank += 1;
        let debt = Debt { due, rank: self.last_rank, servers: 1 };
        self.owed.entry(file).and_modify(|known| *known = debt.min(*known)).or_insert(debt);
    }

    /// The report does not wait for these, unless it would count an error of theirs that the change may have cured.
    pub fn owe_remote(&mut self, files: Vec<PathBuf>) {
        let counted = self.standing.iter().filter(|(_, standing)| standing.certain().next().is_some());
        let with_errors: BTreeSet<_> = counted.map(|((_, file), _)| file.clone()).collect();
        self.news.has_remote |= !files.is_empty();
        for file in files {
            let due = if with_errors.contains(&file) { Due::Now } else { Due::Remote };
            self.owe(file, due);
        }
    }

    /// One server is done with a file, one way or the other.
    pub fn pay(&mut self, file: &Path) {
        match self.owed.get_mut(file) {
            Some(debt) if debt.servers > 1 => debt.servers -= 1,
            _ => {
                self.owed.remove(file);
            }
        }
    }

    pub fn give_up(&mut self, id: Option<&str>, failure: &Failure, files: &[PathBuf]) {
        for file in files {
            self.pay(file);
            if let Some(id) = id {
                self.known.remove(&(id.to_owned(), file.clone()));
            }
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
        self.fresh.is_empty() && self.owed.values().all(|debt| debt.due > Due::Now)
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
}
