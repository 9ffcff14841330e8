//! Reports of the errors that changes brought. They state facts and give no orders.

use std::path::{Path, PathBuf};

use super::diagnostics::{describe, tally, unchecked};
use super::{Room, shown};
use crate::config::Feedback;
use crate::feedback::{Finding, Report};
use crate::text::wording::{count, some_of};

/// Whatever `max` says, a report must leave room for the result that carries it.
const MAX_BYTES: usize = 8000;

pub fn after_batch(report: &Report, settings: Feedback, cwd: &Path) -> String {
    let subject = if report.is_late { "LSP, on an earlier change" } else { "LSP" };
    let checked = count(report.checked, "file");
    let remote = (report.remote > 0).then(|| format!("; {} more, unlikely to be affected, to follow", report.remote));
    let others = remote.unwrap_or_default() + if report.is_narrow { "; others may depend on it" } else { "" };
    let earlier =
        if report.earlier > 0 { format!("; {} from before still there", report.earlier) } else { String::new() };
    let has_gaps = !report.pending.is_empty() || !report.unchecked.0.is_empty();

    let mut lines = Vec::new();
    lines.extend(match &report.findings[..] {
        [] if report.partial.is_some() => {
            Some(format!("a partial check of {checked} found nothing new; the rest is not checked."))
        }
        [] if has_gaps => (report.checked > 0).then(|| format!("nothing new in {checked}{earlier}.")),
        [] if report.checked == 0 && report.is_narrow => {
            Some("no new errors (0 files checked; none names the deleted file).".to_owned())
        }
        [] if report.checked == 0 && report.remote == 0 => {
            Some(format!("no new errors (no other file depends on the change{earlier})."))
        }
        [] => Some(format!("no new errors ({checked} checked{others}{earlier}).")),
        findings => Some(format!("{} ({checked} checked{others}{earlier}):", summary(findings))),
    });
    lines.extend(rows(&report.findings, settings, cwd));
    if !report.pending.is_empty() {
        let names = some_of(report.pending.iter().map(|file| shown(file, cwd)), 3);
        lines.push(format!(
            "{} not checked yet ({names}); the result comes with a later call.",
            count(report.pending.len(), "file")
        ));
    }
    lines.extend(unchecked(&report.unchecked, cwd));
    lines.extend(report.partial.iter().flatten().cloned());
    format!("{subject}: {}", lines.join("\n"))
}

pub fn left_behind(report: &Report, settings: Feedback, cwd: &Path) -> String {
    let heading = format!("LSP: the changes so far leave {}:", summary(&report.findings));
    [heading].into_iter().chain(rows(&report.findings, settings, cwd)).collect::<Vec<_>>().join("\n")
}

fn summary(findings: &[(PathBuf, Finding)]) -> String {
    let of = |is_certain: bool| {
        findings
            .iter()
            .map(|(_, finding)| finding)
            .filter(move |finding| finding.is_certain == is_certain)
            .map(|finding| &finding.diagnostic)
    };
    let parts = [tally(of(true), "new "), tally(of(false), "possibly new ")];
    let files = findings.chunk_by(|a, b| a.0 == b.0).count();
    format!(
        "{} in {}",
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "),
        count(files, "file")
    )
}

fn rows(findings: &[(PathBuf, Finding)], settings: Feedback, cwd: &Path) -> Vec<String> {
    let files: Vec<_> = findings.chunk_by(|a, b| a.0 == b.0).collect();
    // Every file shows its first before any shows its second.
    let mut turns: Vec<_> = files
        .iter()
        .enumerate()
        .flat_map(|(index, file)| (0..file.len().min(settings.max_per_file as usize)).map(move |turn| (turn, index)))
        .collect();
    turns.sort_unstable();
    let row = |&(turn, index): &(usize, usize)| {
        let (file, Finding { diagnostic, is_certain, .. }) = &files[index][turn];
        let doubt = if *is_certain { "" } else { " (may predate this change)" };
        ((index, turn), format!("{}:{} {}{doubt}", shown(file, cwd), diagnostic.at, describe(diagnostic, 300)))
    };
    let mut room = Room(MAX_BYTES);
    let mut rows: Vec<_> =
        turns.iter().take(settings.max as usize).map(row).take_while(|(_, row)| room.take(row)).collect();
    rows.sort_unstable();
    let is_cut = |(index, file): &(usize, &&[(PathBuf, Finding)])| {
        rows.binary_search_by_key(&(*index, file.len() - 1), |(place, _)| *place).is_err()
    };
    let cut = some_of(files.iter().enumerate().filter(is_cut).map(|(_, file)| shown(&file[0].0, cwd)), 15);
    let more = (rows.len() < findings.len()).then(|| format!("… and {} more, in {cut}.", findings.len() - rows.len()));
    rows.into_iter().map(|(_, row)| row).chain(more).collect()
}
