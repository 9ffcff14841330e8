//! The configuration: its schema, its layers and the catalog. It knows no processes.

mod catalog;
mod languages;
mod layers;
mod merge;
mod server;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::catalog::{Probe, in_catalog, probe};
pub use self::languages::Languages;
pub use self::layers::{Layers, Setting};
pub use self::merge::{merge, merge_objects};
pub use self::server::*;

/// The configuration of pi-lspconfig.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    /// Lets an editor find the JSON Schema.
    #[serde(rename = "$schema", skip_serializing)]
    pub schema: Option<String>,
    /// Servers by id. A catalog id changes that entry; a new id is a new server.
    pub servers: BTreeMap<String, Server>,
    /// Language ids by extension, file name or glob. They win over the built-in map.
    pub language_ids: BTreeMap<String, String>,
    /// Ids of servers that never run.
    pub disabled_servers: Vec<String>,
    /// Switches everything on or off.
    pub enabled: bool,
    /// Refuses the operations that write, and hides them from the model.
    pub read_only: bool,
    /// When servers start.
    pub auto_start: AutoStart,
    /// Globs of files that are never reported, on top of .gitignore and dependency folders.
    pub exclude: Vec<String>,
    /// Automatic reports of the errors that a change brought.
    pub feedback: Feedback,
    /// Timeouts and limits.
    pub defaults: Defaults,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            schema: None,
            servers: BTreeMap::new(),
            language_ids: BTreeMap::new(),
            disabled_servers: Vec::new(),
            enabled: true,
            read_only: false,
            auto_start: AutoStart::OnRead,
            exclude: Vec::new(),
            feedback: Feedback::default(),
            defaults: Defaults::default(),
        }
    }
}

impl Config {
    /// The servers that claim a language, switched off or not, best first.
    pub fn claimants(&self, language: &str) -> Vec<(&str, &Server)> {
        let claims = |(_, server): &(&String, &Server)| server.filetypes.iter().any(|filetype| filetype == language);
        let mut found: Vec<_> = self.servers.iter().filter(claims).map(|(id, server)| (id.as_str(), server)).collect();
        found.sort_by_key(|(id, server)| -i64::from(server.priority.unwrap_or(if in_catalog(id) { 50 } else { 100 })));
        found
    }

    pub fn is_disabled(&self, id: &str) -> bool {
        self.disabled_servers.iter().any(|disabled| disabled == id)
    }

    /// The defaults with a server's own timeouts on top.
    pub fn limits(&self, server: &Server) -> Defaults {
        let defaults = self.defaults;
        Defaults {
            initialize_timeout_ms: server.initialize_timeout_ms.unwrap_or(defaults.initialize_timeout_ms),
            ready_timeout_ms: server.ready_timeout_ms.unwrap_or(defaults.ready_timeout_ms),
            request_timeout_ms: server.request_timeout_ms.unwrap_or(defaults.request_timeout_ms),
            idle_timeout_ms: server.idle_timeout_ms.unwrap_or(defaults.idle_timeout_ms),
            ..defaults
        }
    }
}

/// When servers start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AutoStart {
    /// When pi reads a code file.
    OnRead,
    /// When a call or an edit needs one.
    Lazy,
    /// With the session, for the project's main languages.
    Eager,
}

/// Automatic reports of the errors that a change brought.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Feedback {
    /// Appends a report to each batch of tool calls that changed source files.
    pub after_edit: bool,
    /// What to do with errors that a run leaves behind.
    pub at_end: AtEnd,
    /// Which files are checked after a change.
    pub scope: Scope,
    /// The lowest severity to report.
    pub severity: Severity,
    /// The most errors in a report.
    pub max: u32,
    /// The most errors of one file in a report.
    pub max_per_file: u32,
    /// The longest that an edit waits for its report.
    pub wait_ms: u32,
    /// How often autofix may continue one prompt's run.
    pub autofix_budget: u32,
}

impl Default for Feedback {
    fn default() -> Self {
        Self {
            after_edit: true,
            at_end: AtEnd::Advisory,
            scope: Scope::Dependents,
            severity: Severity::Error,
            max: 20,
            max_per_file: 5,
            wait_ms: 2000,
            autofix_budget: 1,
        }
    }
}

impl Feedback {
    pub fn is_on(&self) -> bool {
        self.after_edit || self.at_end != AtEnd::Off
    }
}

/// What to do with errors that a run leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AtEnd {
    /// Show them to the user, and to the model with the next prompt.
    Advisory,
    /// Continue the run with them.
    Autofix,
    /// Nothing.
    Off,
}

/// Which files are checked after a change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    /// The changed files.
    Touched,
    /// Those, and the files that the change can reach.
    Dependents,
    /// Every file of their language.
    Workspace,
}

/// How bad a diagnostic is, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
    #[serde(alias = "information")]
    Info,
    Hint,
}

/// Timeouts and limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Defaults {
    /// The longest wait for a server's handshake.
    pub initialize_timeout_ms: u32,
    /// The longest wait for a server to index the project.
    pub ready_timeout_ms: u32,
    /// The longest wait for one reply.
    pub request_timeout_ms: u32,
    /// A server stops after this long without a call; 0 means never.
    pub idle_timeout_ms: u32,
    /// The most rows in an answer, unless the call says otherwise.
    pub max_results: u32,
    /// Larger files are refused.
    pub max_file_size_bytes: u32,
    /// Past this many servers, the least recently used idle one stops.
    pub max_servers: u32,
}

impl Default for Defaults {
    fn default() -> Self {
        Self {
            initialize_timeout_ms: 15_000,
            ready_timeout_ms: 120_000,
            request_timeout_ms: 30_000,
            idle_timeout_ms: 900_000,
            max_results: 50,
            max_file_size_bytes: 2 << 20,
            max_servers: 8,
        }
    }
}

pub fn milliseconds(count: u32) -> std::time::Duration {
    std::time::Duration::from_millis(count.into())
}

/// Globs over relative paths, as in .gitignore: one with no `/` matches at any depth, and a folder matches all below it.
pub fn globs(patterns: &[impl AsRef<str>]) -> Result<globset::GlobSet, globset::Error> {
    let mut set = globset::GlobSet::builder();
    for pattern in patterns {
        let pattern = pattern.as_ref().trim_end_matches('/');
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for below in ["", "/**"] {
            set.add(globset::GlobBuilder::new(&format!("{depth}{pattern}{below}")).literal_separator(true).build()?);
        }
    }
    set.build()
}

/// JSON as people write it, with comments and trailing commas.
pub fn jsonc(text: &str) -> std::io::Result<serde_json::Value> {
    let mut json = text.to_owned();
    json_strip_comments::strip(&mut json)?;
    Ok(serde_json::from_str(&json)?)
}

pub fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The JSON Schema of a config file.
pub fn schema() -> serde_json::Value {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>().to_value()
}
