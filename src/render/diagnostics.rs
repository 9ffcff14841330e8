//! The answer of `lsp_diagnostics`, and the rows that reports share with it.

use std::path::Path;

use serde_json::json;

use super::{Page, shown};
use crate::client::Diagnostic;
use crate::config::Severity;
use crate::ops::diagnostics::{Report, Unchecked};
use crate::text::wording::{clip, count, one_line, some_of};

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
        Severity::Hint => "hint",
    }
}

/// All but its place.
pub fn describe(diagnostic: &Diagnostic, width: usize) -> String {
    let code = diagnostic.code.as_ref().map(|code| format!(" [{code}]")).unwrap_or_default();
    format!("{}: {}{code}", severity(diagnostic.severity), one_line(&diagnostic.message, width))
}

/// "2 errors, 1 warning".
pub fn tally<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>, adjective: &str) -> String {
    let mut counts = std::collections::BTreeMap::new();
    for diagnostic in diagnostics {
        *counts.entry(diagnostic.severity).or_insert(0) += 1;
    }
    counts
        .into_iter()
        .map(|(level, number)| count(number, &format!("{adjective}{}", severity(level))))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A line for each reason.
pub fn unchecked(unchecked: &Unchecked, cwd: &Path) -> Vec<String> {
    let line = |(failure, files): &(crate::failure::Failure, Vec<std::path::PathBuf>)| {
        let names = some_of(files.iter().map(|file| shown(file, cwd)), 5);
        format!("{} not checked ({names}): {}", count(files.len(), "file"), one_line(&failure.to_string(), 600))
    };
    let rest: usize = unchecked.0.iter().skip(5).map(|(_, files)| files.len()).sum();
    unchecked
        .0
        .iter()
        .take(5)
        .map(line)
        .chain((rest > 0).then(|| format!("{} more not checked, for other reasons.", count(rest, "file"))))
        .collect()
}

pub fn write(page: &mut Page, report: &Report) {
    let (all, missed) = (&report.diagnostics, report.unchecked.files().len());
    page.details.complete &= missed == 0;
    page.details.result_count = all.len();
    if let Some((failure, _)) = report.unchecked.0.first().filter(|_| report.checked == 0) {
        page.details.status = failure.status;
        page.details.hints.extend(failure.hint.clone());
        page.line(clip(&failure.message, 4000));
        page.line(format!(
            "{} not checked: {}.",
            count(missed, "file"),
            some_of(report.unchecked.files().iter().map(|file| page.path(file)), 10)
        ));
        return;
    }
    let checked = count(report.checked, "file");
    let files = all.iter().map(|(file, _)| file).collect::<std::collections::HashSet<_>>().len();
    page.line(match report.severity {
        _ if !all.is_empty() => format!(
            "{} in {} ({checked} checked)",
            tally(all.iter().map(|(_, diagnostic)| diagnostic), ""),
            count(files, "file")
        ),
        _ if !page.details.complete => format!("The check is incomplete. What ran found nothing in {checked}."),
        _ if report.checked == 0 => {
            "There was no file to check. `path` or `scope: \"workspace\"` names some.".to_owned()
        }
        Severity::Error => format!("No errors ({checked} checked)."),
        _ => format!("No errors or warnings ({checked} checked)."),
    });

    let mut listed = Vec::new();
    for (index, (file, diagnostic)) in all.iter().enumerate().take(report.limit) {
        let is_first = index == 0 || all[index - 1].0 != *file;
        let heading = if is_first { format!("{}\n", page.path(file)) } else { String::new() };
        if !page.row(format!("{heading}  {} {}", diagnostic.at, describe(diagnostic, 600))) {
            break;
        }
        let (at, message) = (diagnostic.at, one_line(&diagnostic.message, 600));
        listed.push(json!({
            "path": page.path(file),
            "line": at.line,
            "character": at.character,
            "severity": diagnostic.severity,
            "message": message,
            "code": diagnostic.code,
        }));
    }
    page.cut(listed.len(), all.len(), "`path` and `severity` narrow it, and `maxResults` shows more.");
    for line in unchecked(&report.unchecked, page.cwd) {
        page.line(line);
    }
    page.details.diagnostics = Some(listed);
    let names: Vec<_> = report.unchecked.files().into_iter().take(50).map(|file| page.path(file)).collect();
    page.details.payload = Some(json!({ "checked": report.checked, "uncheckedCount": missed, "unchecked": names }));
}
