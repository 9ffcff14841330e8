//! Which of a file's errors the changes brought, from one check to the next.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Due, Key, Ledger};
use crate::client::{Checked, Diagnostic};
use crate::feedback::matching::pair;
use crate::text::Text;

/// A file's errors that changes brought.
pub struct Standing {
    text: Arc<Text>,
    pub findings: Vec<Finding>,
    /// Something changed that may have cured them, and the file was not checked.
    pub is_doubted: bool,
}

impl Standing {
    pub fn certain(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_certain)
    }
}

#[derive(Clone)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// It is known to have been absent before the change.
    pub is_certain: bool,
    /// A report has named it.
    pub(super) told: bool,
    /// It was told again as left behind by a run: to the model, and to the user.
    pub model_reminded: bool,
    pub user_told: bool,
}

/// A file's errors before the change.
pub struct Baseline {
    pub before: Checked,
    /// If not, it is from some time earlier, and other errors may have come since.
    pub is_exact: bool,
}

impl Baseline {
    pub fn exact(before: Checked) -> Self {
        Self { before, is_exact: true }
    }
}

impl Ledger {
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
        let is_remote = self.owed.get(&key.1).is_some_and(|debt| debt.due == Due::Remote);
        if !is_remote || self.news.has_remote || !findings.is_empty() {
            self.news.checked.insert(key.1.clone());
        }
        if !findings.is_empty() {
            self.standing.insert(key.clone(), Standing { text: now.text.clone(), findings, is_doubted: false });
        }
        self.departed.remove(&key.1);
        self.pay(&key.1);
        self.known.insert(key, now);
    }

    /// A file is gone, and its errors with it.
    pub fn forget(&mut self, file: &Path) {
        let known: Vec<_> = self.known.extract_if(|(_, other), _| other == file).collect();
        let old = |(key, mut errors): (Key, Checked)| {
            let brought = || self.standing.get(&key).into_iter().flat_map(Standing::certain);
            errors.diagnostics.retain(|error| !brought().any(|finding| finding.diagnostic == *error));
            (key.0, errors)
        };
        self.departed.insert(file.to_owned(), known.into_iter().map(old).collect());
        self.standing.retain(|(_, other), _| other != file);
        self.owed.remove(file);
    }

    pub fn standing_count(&self) -> usize {
        self.standing.values().flat_map(Standing::certain).count()
    }

    pub fn has_left(&self, test: impl Fn(&Finding) -> bool) -> bool {
        self.standing.values().flat_map(|standing| &standing.findings).any(test)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feedback::matching::tests::checked;
    use crate::workspace::sources::Before;

    /// Judges one change of a file after another, and expects the errors that each report names.
    fn check(first: Option<&str>, changes: &[(&str, &str)]) {
        let (mut ledger, key) = (Ledger::default(), ("server".to_owned(), PathBuf::from("file")));
        ledger.known.extend(first.map(|text| (key.clone(), checked(text))));
        for (text, expected) in changes {
            ledger.origins.insert(key.1.clone(), Before::Unknown);
            ledger.news.has_change = true;
            let baseline = ledger.known.get(&key).cloned().map(Baseline::exact);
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
    fn a_deleted_file_keeps_the_errors_that_may_be_old() {
        let (mut ledger, key) = (Ledger::default(), ("server".to_owned(), PathBuf::from("file")));
        ledger.origins.insert(key.1.clone(), Before::Unknown);
        ledger.record(key.clone(), checked("A\n"), None);
        ledger.record(key.clone(), checked("A\nB\n"), Some(Baseline::exact(checked("A\n"))));
        ledger.forget(&key.1);
        assert_eq!(ledger.departed[&key.1][&key.0].diagnostics, checked("A\n").diagnostics);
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
}
