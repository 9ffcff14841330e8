//! What we need of the program that we run in.

use std::path::{Path, PathBuf};

use futures_util::future::{BoxFuture, FutureExt, ready};
use serde_json::Value;

use crate::process::Environment;

/// Where a session runs. All paths are real paths.
#[derive(Clone, Debug)]
pub struct Place {
    pub cwd: PathBuf,
    pub home: PathBuf,
    /// pi's own folder, for what we keep.
    pub agent_dir: PathBuf,
    /// The folder of this package, beside or below which its own dependencies are.
    pub package_dir: PathBuf,
    /// The Node that runs pi, unless Bun does.
    pub node: Option<PathBuf>,
    pub environment: Environment,
}

/// Frees the files of a [`Host::lock`] when dropped.
pub type Lock = Box<dyn Send>;

/// Each default is what happens with nobody there.
pub trait Host: Send + Sync {
    /// The default export of a config module, with its functions replaced by names.
    fn evaluate(&self, _file: &Path) -> BoxFuture<'_, Result<Value, String>> {
        ready(Err("nothing can evaluate it".to_owned())).boxed()
    }

    /// Calls a function of a config module.
    fn call(&self, _name: &str, _arguments: Vec<Value>) -> BoxFuture<'_, Result<Value, String>> {
        ready(Err("nothing can call it".to_owned())).boxed()
    }

    /// `None` if nobody answered.
    fn confirm(&self, _title: &str, _message: &str) -> BoxFuture<'_, Option<bool>> {
        ready(None).boxed()
    }

    /// The decision that pi has saved for a folder.
    fn saved_trust(&self, _folder: &Path) -> BoxFuture<'_, Option<bool>> {
        ready(None).boxed()
    }

    /// Waits for these files' turn in pi's mutation queue, in this order.
    fn lock(&self, _files: &[PathBuf]) -> BoxFuture<'_, Result<Lock, String>> {
        ready(Ok(Box::new(()) as Lock)).boxed()
    }

    fn notify(&self, _message: &str, _is_warning: bool) {}

    /// Shows what a call is waiting for.
    fn progress(&self, _call_id: &str, _text: &str) {}

    fn footer(&self, _text: Option<&str>) {}

    fn tools_changed(&self, _read_only: bool) {}
}

#[cfg(test)]
pub struct Silent;

#[cfg(test)]
impl Host for Silent {}
