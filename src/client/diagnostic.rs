//! One form for diagnostics, whichever way they came.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::config::Severity;
use crate::text::wording::{clip, plain};
use crate::text::{Encoding, Point, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub at: Point,
    pub severity: Severity,
    pub message: String,
    pub code: Option<String>,
    /// As the server wrote it, to hand back when asking for fixes.
    pub original: Option<Arc<Value>>,
}

/// All of a file's diagnostics.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// In the order of the file.
    pub diagnostics: Vec<Diagnostic>,
    /// The text that they are about; empty if there are none.
    pub text: Arc<Text>,
    /// The project around the file leaves it out, so its build would not report these.
    pub left_out: bool,
}

impl Checked {
    pub fn new(mut diagnostics: Vec<Diagnostic>, text: Arc<Text>) -> Self {
        diagnostics.sort_by(|a, b| (a.at, a.severity, &a.message).cmp(&(b.at, b.severity, &b.message)));
        diagnostics.dedup_by(|a, b| (a.at, &a.message) == (b.at, &b.message));
        let text = if diagnostics.is_empty() { Arc::default() } else { text };
        Self { diagnostics, text, left_out: false }
    }

    pub fn at_least(mut self, severity: Severity) -> Self {
        self.diagnostics.retain(|diagnostic| diagnostic.severity <= severity);
        if self.diagnostics.is_empty() {
            self.text = Arc::default();
        }
        self
    }
}

impl Diagnostic {
    pub fn new(at: Point, severity: Severity, message: &str, code: Option<String>) -> Self {
        Self { at, severity, message: plain(&clip(message, 4000)), code, original: None }
    }

    /// A malformed diagnostic still counts, at the start of the file: dropping it could make a false clean.
    pub fn from_lsp(item: &Value, text: &Text, encoding: Encoding) -> Self {
        let position = lsp_types::Position::deserialize(&item["range"]["start"]).unwrap_or_default();
        let severity = match item["severity"].as_u64() {
            Some(2) => Severity::Warning,
            Some(3) => Severity::Info,
            Some(4) => Severity::Hint,
            _ => Severity::Error,
        };
        let code = match &item["code"] {
            Value::String(code) => Some(plain(&clip(code, 60))),
            Value::Number(code) => Some(code.to_string()),
            _ => None,
        };
        let message = item["message"].as_str().or(item["message"]["value"].as_str()).unwrap_or("(no message)");
        Self {
            original: Some(Arc::new(item.clone())),
            ..Self::new(text.point_of(position, encoding), severity, message, code)
        }
    }
}
