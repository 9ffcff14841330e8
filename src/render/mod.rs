//! Text for the model and for people. No IO.

mod answer;
mod diagnostics;
pub mod feedback;
pub mod table;
pub mod tools;

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use crate::failure::Status;
use crate::ops::Outcome;

/// pi cuts a result at 50 KB or 2,000 lines. These leave room for notes and a report.
const MAX_BYTES: usize = 38_000;
const MAX_LINES: usize = 1700;

/// A tool's result.
pub struct Rendered {
    pub text: String,
    pub details: Details,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub operation: String,
    pub status: Status,
    pub complete: bool,
    pub result_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locations: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnostics: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
    pub servers: Vec<String>,
    pub duration_ms: f64,
}

/// A result under construction, which keeps within pi's limits.
struct Page<'a> {
    cwd: &'a Path,
    lines: Vec<String>,
    bytes: usize,
    line_count: usize,
    details: Details,
}

impl Page<'_> {
    fn line(&mut self, line: impl Into<String>) {
        let line = line.into();
        self.bytes += line.len() + 1;
        self.line_count += line.lines().count();
        self.lines.push(line);
    }

    /// Adds it if there is room.
    fn row(&mut self, row: String) -> bool {
        let fits = self.bytes + row.len() < MAX_BYTES && self.line_count + row.lines().count() < MAX_LINES;
        if fits {
            self.line(row);
        }
        fits
    }

    fn path(&self, file: &Path) -> String {
        shown(file, self.cwd)
    }

    /// Says that a list was cut, if it was.
    fn cut(&mut self, shown: usize, total: usize, how: &str) {
        if shown < total {
            self.details.hints.push(format!("Showing {shown} of {total}. {how}"));
        }
    }
}

/// The bytes that are left for a part of a text.
struct Room(usize);

impl Room {
    /// Whether a line fits. Once one does not, none does.
    fn take(&mut self, line: &str) -> bool {
        self.0 = self.0.saturating_sub(line.len() + 1);
        self.0 > 0
    }
}

/// A file's name can hold anything, a line end or an escape too.
fn shown(file: &Path, cwd: &Path) -> String {
    let name = crate::path::display(file, cwd);
    if name.contains(char::is_control) { name.escape_debug().to_string() } else { name }
}

pub fn result(operation: &str, outcome: Outcome, cwd: &Path, took: Duration) -> Rendered {
    let details = Details {
        operation: operation.to_owned(),
        status: Status::Success,
        complete: outcome.answer.is_ok() && !outcome.caveats.iter().any(|caveat| caveat.partial),
        result_count: 0,
        locations: None,
        diagnostics: None,
        payload: None,
        notes: outcome.caveats.iter().map(|caveat| caveat.text.clone()).collect(),
        hints: Vec::new(),
        servers: outcome.servers,
        duration_ms: took.as_micros() as f64 / 1000.0,
    };
    let mut page = Page { cwd, lines: Vec::new(), bytes: 0, line_count: 0, details };
    match outcome.answer {
        Ok(answer) => answer::write(&mut page, answer),
        Err(failure) => {
            page.details.status = failure.status;
            page.line(crate::text::wording::clip(&failure.message, 4000));
            page.details.hints.extend(failure.hint.map(|hint| crate::text::wording::clip(&hint, 4000)));
        }
    }
    let Page { mut lines, details, .. } = page;
    lines.extend(details.hints.iter().cloned());
    lines.extend(
        outcome
            .caveats
            .iter()
            .take(10)
            .map(|caveat| format!("{}: {}", if caveat.partial { "Incomplete" } else { "Note" }, caveat.text)),
    );
    Rendered { text: lines.join("\n"), details }
}
