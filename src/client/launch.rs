//! All that is needed to start one server for one root.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Defaults, Languages, Server};
use crate::process::Program;

#[derive(Debug)]
pub struct Launch {
    pub id: String,
    /// Its folder is the root.
    pub program: Program,
    /// The entry as configured.
    pub configured: Server,
    /// The entry with its placeholders filled and, without trust, its safe settings on top.
    pub server: Server,
    pub limits: Defaults,
    pub languages: Arc<Languages>,
    /// The cargo that checks the project, for the strategy of that name.
    pub cargo: Option<PathBuf>,
    /// Its `initOptions` call for a TypeScript, and none was found.
    pub lacks_typescript: bool,
    /// What answers lack in this mode.
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Caveat {
    pub text: String,
    /// Whether it can hide references and diagnostics.
    pub partial: bool,
}

/// Launches are equal when a process started for one serves the other.
impl PartialEq for Launch {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || self.is_for(&other.id, other.root())
                && (&self.program.argv, &self.server, &self.cargo) == (&other.program.argv, &other.server, &other.cargo)
                && (self.limits, &self.languages) == (other.limits, &other.languages)
    }
}

impl Launch {
    pub fn root(&self) -> &Path {
        &self.program.folder
    }

    pub fn is_for(&self, id: &str, root: &Path) -> bool {
        self.id == id && self.root() == root
    }

    /// The file's language id, if this server answers for it.
    pub fn language(&self, file: &Path) -> Option<&str> {
        self.languages
            .of(file)
            .map(|language| language.id.as_str())
            .filter(|id| self.server.filetypes.iter().any(|own| own == id))
    }
}
