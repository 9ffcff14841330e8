//! What a catalog entry, or a `servers` entry of a config file, can say.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One language server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Server {
    /// The program and its arguments. It must speak LSP over stdio.
    pub cmd: Command,
    /// The language ids that it answers for.
    pub filetypes: Vec<String>,
    /// Files that mark a project's root, best first.
    pub root_markers: Vec<Marker>,
    /// Finds a file's root in place of the markers.
    pub root_dir: Option<Function>,
    /// Sent as `initializationOptions`.
    pub init_options: Map<String, Value>,
    /// Served through `workspace/configuration`.
    pub settings: Map<String, Value>,
    /// Added to the server's environment.
    pub env: BTreeMap<String, String>,
    /// Merged over the client's capabilities.
    pub capabilities: Map<String, Value>,
    /// Whether it runs for a file with no root marker. Default: true.
    pub single_file_support: Option<bool>,
    /// One command that installs it. It is split into words and run with no shell.
    pub install_command: Option<String>,
    /// Runs `installCommand` when a call needs the server and it is missing.
    pub auto_install: bool,
    /// Of the installed servers that claim a file, the highest answers. Default: 50 in the catalog, 100 for your own.
    pub priority: Option<i32>,
    /// Runs beside the answering server, for diagnostics alone.
    pub diagnostics_only: bool,
    /// A link to its documentation.
    pub docs: Option<String>,
    /// Overrides `defaults.initializeTimeoutMs`.
    pub initialize_timeout_ms: Option<u32>,
    /// Overrides `defaults.readyTimeoutMs`.
    pub ready_timeout_ms: Option<u32>,
    /// Overrides `defaults.requestTimeoutMs`.
    pub request_timeout_ms: Option<u32>,
    /// Overrides `defaults.idleTimeoutMs`.
    pub idle_timeout_ms: Option<u32>,
    /// How to get true answers out of it.
    pub strategies: Strategies,
    /// How it runs in a project that is not trusted.
    pub untrusted: Untrusted,
    /// The version that the entry was tried against.
    pub tried: Option<String>,
}

impl Server {
    /// Every file that has a say in where and whether it runs.
    pub fn markers(&self) -> impl Iterator<Item = &Marker> {
        self.root_markers.iter().chain(&self.untrusted.refuse_if)
    }

    /// Whether it is a catalog entry that nobody has run.
    pub fn is_untried(&self, id: &str) -> bool {
        self.tried.is_none() && super::in_catalog(id)
    }
}

/// A server's command line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a list of strings, such as [\"toy-ls\", \"--stdio\"], or a function")]
pub enum Command {
    Argv(Vec<String>),
    Function(Function),
}

impl Default for Command {
    fn default() -> Self {
        Self::Argv(Vec::new())
    }
}

/// Stands for a function of a config file, which stays in JavaScript and is called by this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a function")]
pub struct Function {
    #[serde(rename = "$function")]
    pub name: String,
}

/// A file or folder to look for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a file name, a glob, or { file, containing }")]
pub enum Marker {
    /// A name, a relative path, or a glob over names.
    Name(String),
    /// A file whose text matches a regular expression.
    Containing { file: String, containing: String },
}

impl Marker {
    pub fn name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Containing { file: name, .. } => name,
        }
    }
}

/// The ways in which servers differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Strategies {
    /// How to tell that it knows the whole project.
    pub ready: Ready,
    /// How to get diagnostics for the current text.
    pub diagnostics: Diagnostics,
    /// Whether its diagnostics are right for a file that is not open.
    pub checks_unopened: bool,
    /// It checks the file on disk, whatever text it is given.
    pub reads_disk: bool,
    /// How long pushes must pause before the last one counts. Default: 0 if they have a version, else 400.
    pub quiet_ms: Option<u32>,
    /// How to tell it of a change to a file that is not open.
    pub announce: Announce,
    /// Closes and opens a changed document, in place of `didChange`.
    pub reopen: bool,
    /// Names of files and dependency folders whose change it only notices by a restart.
    pub restart_on: Vec<String>,
    /// Files that mark a sub-project which it loads only once one of its files is open.
    pub project_markers: Vec<String>,
    /// How to tell which files its project leaves out.
    pub members: Option<Members>,
    /// Unless its root has one of these files, it knows only the open ones.
    pub whole_only_with: Vec<String>,
    /// Whether, given a file of another root, it finds that file's uses in its own.
    pub sees_other_roots: bool,
    /// The most symbols that it gives for one search.
    pub symbol_limit: Option<u32>,
    /// It updates imports only for a file that stays in its folder.
    pub renames_in_place: bool,
    /// Ties it to the project's own compiler or interpreter.
    pub toolchain: Option<Toolchain>,
    /// The command that organizes imports, given a URI, where no code action does.
    pub organize_command: Option<String>,
    /// The request that returns the source behind a `jdt:` URI.
    pub archive_request: Option<String>,
}

/// How to tell that a server knows the whole project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub enum Ready {
    /// None of its progress is open.
    #[default]
    Progress,
    /// It holds each request until it can answer in full.
    AtOnce,
    /// Its last `experimental/serverStatus` says quiescent.
    ServerStatus,
    /// It has logged a message that matches this regular expression.
    Log(String),
    /// Progress whose token or title matches this regular expression has ended, and none is open.
    ProgressEnd(String),
    /// It has sent a notification whose "method params-as-JSON" matches this regular expression, and no progress is open.
    Notification(String),
}

/// How to get diagnostics for the current text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Diagnostics {
    /// Pull if it offers that, else push.
    #[default]
    Auto,
    /// Ask with `textDocument/diagnostic`, which it may register only later.
    Pull,
    /// Wait for the push that follows the current text.
    Push,
    /// Ask tsserver through the `typescript.tsserverRequest` command.
    Tsserver,
    /// Run `cargo check`.
    Cargo,
    /// It has none.
    None,
}

/// How to tell a server of a change to a file that is not open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Announce {
    /// Open it, unless the server has registered a watcher for it.
    #[default]
    Auto,
    /// `workspace/didChangeWatchedFiles` is enough.
    Notify,
    /// Notify, and open a new file.
    OpenCreated,
    /// Notify, and open a new or changed file.
    OpenChanged,
    /// Notify, and open a deleted file that returns, as empty at first.
    ResetReturned,
    /// Open a changed file, and have tsserver reload its projects when one comes or goes.
    ReloadProjects,
}

/// How to tell which files a project leaves out. Their errors are not the project's, and their uses are found only once they are open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Members {
    /// Ask which `tsconfig.json` has the file.
    Tsconfig,
    /// Read `include` and `exclude` from `pyrightconfig.json` or `pyproject.toml`.
    Pyright,
    /// All but `testdata`, and names that begin with `_` or `.`.
    Go,
}

/// Ties a server to the project's own compiler or interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Toolchain {
    /// `tsc` is the project's TypeScript 7 or later, else the one that comes with this package.
    NativeTypescript,
    /// Preferred for a project with TypeScript 6 or earlier, whose `lib` folder is `${tsdk}`.
    Tsserver,
    /// `${venv}` is the project's virtual environment, and `${python}` its interpreter, else the one on PATH.
    Python,
}

/// How a server runs in a project that is not trusted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Untrusted {
    /// Whether it runs none of the project's code, given the rest of this object.
    pub runs: bool,
    /// Appended to `cmd`.
    pub args: Vec<String>,
    /// Merged over `initOptions`.
    pub init_options: Map<String, Value>,
    /// Merged over `settings`.
    pub settings: Map<String, Value>,
    /// Merged over `env`.
    pub env: BTreeMap<String, String>,
    /// Project files that can name a program: with one of them, it does not run.
    pub refuse_if: Vec<Marker>,
    /// What answers lack in this mode.
    pub leaves_out: Option<String>,
    /// Whether references and diagnostics can be missing in this mode.
    pub partial: bool,
}
