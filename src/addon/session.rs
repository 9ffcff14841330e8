//! A session, as the shim holds it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use napi_derive::napi;
use serde_json::Value;

use super::REGISTRY;
use super::host::{Host, Shim};
use crate::fleet::{PiTrust, Place};
use crate::process::Environment;
use crate::session::{self, Options};
use crate::workspace::real;

#[napi(object, object_to_js = false)]
pub struct SessionOptions {
    pub cwd: String,
    pub home: String,
    pub agent_dir: String,
    /// The folder of this package.
    pub package_dir: String,
    /// The running Node, unless this is Bun.
    pub node: Option<String>,
    pub env: HashMap<String, String>,
    /// pi's session id, which a reload keeps.
    pub conversation_id: String,
    /// pi's decision for the working directory, if it was told or had reason to make one.
    pub pi_trust: Option<bool>,
    /// pi's `defaultProjectTrust` setting.
    pub default_trust: Option<String>,
    pub has_ui: bool,
    pub disabled: bool,
    pub log_level: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct ToolResult {
    pub text: String,
    /// The envelope, as JSON.
    pub details: String,
    pub is_error: bool,
}

#[napi(object, object_from_js = false)]
pub struct CommandOutput {
    pub text: String,
    pub failed: bool,
}

#[napi(object, object_from_js = false)]
pub struct Completion {
    pub value: String,
    pub label: String,
    pub description: String,
}

#[napi]
pub struct Session {
    inner: Arc<session::Session>,
}

/// Reads the configuration and adopts live servers. It starts none, unless `autoStart` is "eager".
#[napi]
pub async fn start_session(options: SessionOptions, host: Host) -> Session {
    let [cwd, home, agent_dir, package_dir] =
        [options.cwd, options.home, options.agent_dir, options.package_dir].map(|path| real(Path::new(&path)));
    let place = Place {
        cwd,
        home,
        agent_dir,
        package_dir,
        node: options.node.map(PathBuf::from),
        environment: Environment::without_secrets(options.env),
    };
    let default = options.default_trust.filter(|default| default != "ask").map(|default| default == "always");
    let trust = PiTrust { decided: options.pi_trust, default, has_ui: options.has_ui };
    let options = Options {
        place,
        trust,
        conversation_id: options.conversation_id,
        disabled: options.disabled,
        log_level: options.log_level,
    };
    Session { inner: session::Session::start(REGISTRY.clone(), options, Arc::new(Shim(Arc::new(host)))).await }
}

#[napi]
impl Session {
    #[napi(getter, catch_unwind)]
    pub fn read_only(&self) -> bool {
        self.inner.project().config.read_only
    }

    /// Runs `lsp` or `lsp_diagnostics`. A failure is a status, never a rejection.
    #[napi(ts_args_type = "id: string, tool: string, parameters: unknown")]
    pub async fn call(&self, id: String, tool: String, parameters: Value) -> ToolResult {
        let result = self.inner.call(&id, &tool, parameters).await;
        let details = serde_json::to_string(&result.details).unwrap_or_default();
        ToolResult { text: result.text, details, is_error: result.details.status.is_error() }
    }

    /// Ends the wait of `call`, `report` or `beforeStop`.
    #[napi(catch_unwind)]
    pub fn cancel(&self, id: String) {
        self.inner.cancel(&id);
    }

    /// `line` is what follows `/lsp`.
    #[napi]
    pub async fn command(&self, line: String, width: u32) -> CommandOutput {
        let output = self.inner.command(&line, width as usize).await;
        CommandOutput { text: output.text, failed: output.failed }
    }

    #[napi(catch_unwind)]
    pub fn complete(&self, line: String) -> Vec<Completion> {
        self.inner
            .complete(&line)
            .into_iter()
            .map(|(value, label, description)| Completion { value, label, description })
            .collect()
    }

    /// Gives a message for the model, if the run before left errors.
    #[napi]
    pub async fn begin_prompt(&self) -> Option<String> {
        self.inner.begin_prompt().await
    }

    /// An assistant message has these tool calls.
    #[napi(catch_unwind)]
    pub fn begin_batch(&self, ids: Vec<String>) {
        self.inner.begin_batch(ids);
    }

    /// Whether a call needs `beforeTool`, which costs a trip to another thread.
    #[napi(catch_unwind)]
    pub fn has_effect(&self, tool: String, applies: bool) -> bool {
        session::Session::has_effect(&tool, applies)
    }

    #[napi]
    pub async fn before_tool(&self, id: String, tool: String, path: Option<String>, applies: bool) {
        self.inner.before_tool(&id, &tool, path.as_deref(), applies).await;
    }

    /// Whether this result should carry the batch's `report`.
    #[napi(catch_unwind)]
    pub fn is_last_result(&self, id: String) -> bool {
        self.inner.is_last_result(&id)
    }

    #[napi(catch_unwind)]
    pub fn call_ended(&self, id: String) {
        self.inner.call_ended(&id);
    }

    /// Whether the turn ends with no result having carried the batch's `report`.
    #[napi(catch_unwind)]
    pub fn is_report_due(&self) -> bool {
        self.inner.is_report_due()
    }

    #[napi]
    pub async fn report(&self, id: String) -> Option<String> {
        self.inner.report(&id).await
    }

    /// Gives a message to continue the run with, for autofix.
    #[napi]
    pub async fn before_stop(&self, id: String) -> Option<String> {
        self.inner.before_stop(&id).await
    }

    #[napi]
    pub async fn after_stop(&self) {
        self.inner.after_stop();
    }

    /// `reason` is that of pi's `session_shutdown`.
    #[napi]
    pub async fn shutdown(&self, reason: String) {
        self.inner.shutdown(&reason).await;
    }
}
