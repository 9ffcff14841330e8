//! The tool calls of one assistant message, which pi runs in parallel.

use std::collections::HashSet;
use std::path::PathBuf;

/// What a tool call can do to the disk.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Nothing,
    Reads(PathBuf),
    File(PathBuf),
    /// A shell command, or a tool that we do not know.
    Anything,
}

impl Effect {
    pub fn of(tool: &str, path: Option<PathBuf>, applies: bool) -> Self {
        match (tool, path) {
            ("read", Some(path)) => Self::Reads(path),
            ("edit" | "write", Some(path)) => Self::File(path),
            ("lsp", _) if applies => Self::Anything,
            ("read" | "grep" | "find" | "ls" | "lsp" | "lsp_diagnostics", _) => Self::Nothing,
            _ => Self::Anything,
        }
    }
}

#[derive(Default)]
pub struct Batch {
    running: HashSet<String>,
    /// The calls of `edit` and `write` that are under way, nested ones too.
    writing: HashSet<String>,
    /// No result has carried its report yet.
    is_unreported: bool,
}

impl Batch {
    pub fn begin(&mut self, ids: Vec<String>) {
        *self = Self { is_unreported: !ids.is_empty(), running: ids.into_iter().collect(), writing: HashSet::new() };
    }

    /// Whether this result is the last, and so carries the report. A nested call's never is: it is not in the message.
    pub fn result(&mut self, id: &str) -> bool {
        self.writing.remove(id);
        self.running.remove(id) && self.running.is_empty() && self.end()
    }

    /// A call has ended, perhaps with no result that could carry anything.
    pub fn call_ended(&mut self, id: &str) {
        self.writing.remove(id);
        self.running.remove(id);
    }

    pub fn begin_writing(&mut self, id: &str) {
        self.writing.insert(id.to_owned());
    }

    pub fn is_writing(&self) -> bool {
        !self.writing.is_empty()
    }

    /// Whether the report is still due.
    pub fn end(&mut self) -> bool {
        std::mem::take(&mut self.is_unreported)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_result_carries_the_report_or_else_the_turn_does() {
        let mut batch = Batch::default();
        batch.begin(["a", "b", "invalid"].map(String::from).into());
        batch.call_ended("invalid");
        assert_eq!(["b", "nested", "a"].map(|id| batch.result(id)), [false, false, true]);
        assert!(!batch.end());

        batch.begin(["a", "blocked"].map(String::from).into());
        assert!(!batch.result("a"));
        batch.call_ended("blocked");
        assert!(batch.end());
    }
}
