//! How a call ends. Expected failures are data that reach the model as a status.

use serde::Serialize;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// An answer.
    Success,
    /// A ready server found nothing.
    Empty,
    /// Several symbols match.
    Ambiguous,
    /// The server is still indexing.
    NotReady,
    /// No reply came in time.
    Timeout,
    /// The server lacks the operation.
    Unsupported,
    /// The call names no usable file, symbol or position.
    BadInput,
    /// No server claims the file.
    NoServer,
    /// The server, or the whole extension, is switched off.
    Disabled,
    /// The server is not installed.
    BinaryMissing,
    /// The server would run the project's code.
    Untrusted,
    /// The process died.
    Crashed,
    /// The server refused, or its edit was unsafe.
    Error,
}

impl Status {
    pub fn is_error(self) -> bool {
        self >= Self::NotReady
    }

    /// A failure with this status.
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure { status: self, message: message.into(), hint: None, server: None, outdated: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub status: Status,
    /// What failed, as a sentence.
    pub message: String,
    /// What would fix it.
    pub hint: Option<String>,
    /// The server that it is about.
    pub server: Option<String>,
    /// The files or the server changed under the call, so a new attempt should succeed.
    pub outdated: bool,
}

impl Failure {
    pub fn outdated(message: impl Into<String>) -> Self {
        Self { outdated: true, ..Status::Error.because(message) }
    }

    /// Whether it is about the server and not one file, so that going on with other files is no use.
    pub fn ends_check(&self) -> bool {
        self.outdated || matches!(self.status, Status::Timeout | Status::NotReady | Status::Crashed)
    }

    /// The first of these results that ends a check.
    pub fn ending<T>(results: &[Result<T>]) -> Option<Self> {
        results.iter().filter_map(|result| result.as_ref().err()).find(|failure| failure.ends_check()).cloned()
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn of(self, server: &str) -> Self {
        Self { server: Some(server.to_owned()), ..self }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(out, " {hint}"))
    }
}
