//! What a server has told us unasked, and our answers to its requests. No IO.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Instant;

use globset::{GlobBuilder, GlobSet};
use regex_lite::Regex;
use serde_json::{Value, json};

use super::{Caveat, Launch, capabilities, items};
use crate::config::Ready;
use crate::failure::Failure;
use crate::path;
use crate::text::Encoding;
use crate::text::wording::one_line;

/// Bounds on what a flooding server can make us hold.
const MAX_PUSHES: usize = 50_000;
const MAX_PROGRESS: usize = 1000;

#[derive(Default)]
pub struct State {
    /// Kept as JSON, since servers' idea of their shape varies.
    pub capabilities: Option<Value>,
    pub encoding: Encoding,
    /// The handshake is over.
    pub greeted: bool,
    /// Method and options, by id.
    pub registrations: HashMap<String, (String, Value)>,
    watched: Option<GlobSet>,
    ready: Ready,
    signal: Option<Regex>,
    signalled: bool,
    progress: BTreeMap<String, Progress>,
    /// How often it has gone from ready to busy.
    pub busy_spells: u64,
    /// What a check of the whole project is at.
    pub checking: Option<String>,
    pub trouble: Option<Caveat>,
    pub partly_watched: bool,
    pub pushes: HashMap<PathBuf, Push>,
    pub versions_pushes: bool,
    /// Edits that it asked for, while a command of ours runs.
    pub edits: Option<Vec<Value>>,
    /// The number of messages from it.
    pub heard: u64,
    /// When a request first timed out with `heard` at this number.
    pub silence: Option<(Instant, u64)>,
    /// The last output that made no sense.
    pub garbage: Option<String>,
    pub end: Option<End>,
}

#[derive(Clone)]
pub struct End {
    pub failure: Failure,
    /// It was not we who wanted it gone.
    pub is_fault: bool,
    pub at: Instant,
}

pub struct Push {
    pub version: Option<i64>,
    pub diagnostics: Value,
    pub at: Instant,
}

struct Progress {
    title: String,
    detail: String,
}

impl State {
    pub fn new(launch: &Launch) -> Self {
        Self::with(launch.server.strategies.ready.clone())
    }

    fn with(ready: Ready) -> Self {
        let signal = match &ready {
            Ready::Log(pattern) | Ready::ProgressEnd(pattern) | Ready::Notification(pattern) => {
                Regex::new(pattern).ok()
            }
            _ => None,
        };
        Self { ready, signal, ..Self::default() }
    }

    pub fn set_capabilities(&mut self, capabilities: Value) {
        self.encoding = match capabilities["positionEncoding"].as_str() {
            Some("utf-8") => Encoding::Utf8,
            Some("utf-32") => Encoding::Utf32,
            _ => Encoding::Utf16,
        };
        self.capabilities = Some(capabilities);
    }

    pub fn is_ready(&self) -> bool {
        self.greeted
            && match self.ready {
                Ready::AtOnce => true,
                Ready::Progress => self.progress.is_empty(),
                Ready::ServerStatus | Ready::Log(_) => self.signalled,
                Ready::ProgressEnd(_) | Ready::Notification(_) => self.signalled && self.progress.is_empty(),
            }
    }

    pub fn activity(&self) -> Option<String> {
        let progress = self.progress.values().next().map(|progress| format!("{} {}", progress.title, progress.detail));
        let otherwise = if self.greeted { "loading the project" } else { "starting" };
        let loading = (!self.is_ready()).then(|| progress.as_deref().unwrap_or(otherwise));
        loading.or(self.checking.as_deref()).map(|activity| one_line(activity, 80))
    }

    pub fn last_push(&self, file: &Path) -> Vec<Value> {
        self.pushes.get(file).map(|push| items(&push.diagnostics).to_vec()).unwrap_or_default()
    }

    /// Whether it has registered a watcher for a path.
    pub fn watches(&mut self, file: &Path) -> bool {
        let watchers = self.registrations.values().filter(|(method, _)| method == "workspace/didChangeWatchedFiles");
        self.watched
            .get_or_insert_with(|| watched_globs(watchers.flat_map(|(_, options)| items(&options["watchers"]))))
            .is_match(file)
    }

    pub fn notification(&mut self, launch: &Launch, method: &str, mut params: Value) {
        self.heard += 1;
        let trouble = |message: &str, partial| Caveat {
            text: format!("{} reports: {}", launch.id, one_line(message, 300)),
            partial,
        };
        match method {
            "textDocument/publishDiagnostics" => self.keep_push(&mut params),
            "experimental/serverStatus" => {
                let message = params["message"].as_str().filter(|_| params["health"] != "ok");
                self.trouble = message.map(|message| trouble(message, params["health"] == "error"));
            }
            // jdtls, when it could not import the project.
            "language/status" if params["type"] == "Error" => {
                self.trouble = params["message"].as_str().map(|message| trouble(message, true));
            }
            _ => {}
        }
        self.track_readiness(method, &params);
    }

    fn keep_push(&mut self, params: &mut Value) {
        let version = params["version"].as_i64();
        // One that has versions sends none only to clear a file, or for one that is not open.
        self.versions_pushes |= version.is_some_and(|version| version > 0);
        let Some(file) = params["uri"].as_str().and_then(path::from_uri) else { return };
        let is_wanted = match self.pushes.get(&file) {
            Some(last) => version.is_none() || version >= last.version,
            None => self.pushes.len() < MAX_PUSHES,
        };
        if is_wanted {
            self.pushes.insert(file, Push { version, diagnostics: params["diagnostics"].take(), at: Instant::now() });
        }
    }

    fn track_readiness(&mut self, method: &str, params: &Value) {
        let was_ready = self.is_ready();
        let matches = |text: &str| self.signal.as_ref().is_some_and(|signal| signal.is_match(text));
        let token = || params["token"].to_string();
        match (&self.ready, method) {
            (Ready::ServerStatus, "experimental/serverStatus") => self.signalled = params["quiescent"] == true,
            (Ready::Log(_), "window/logMessage") => {
                self.signalled |= matches(params["message"].as_str().unwrap_or_default());
            }
            (Ready::Notification(_), _) if !self.signalled => self.signalled = matches(&format!("{method} {params}")),
            (Ready::ProgressEnd(_), "$/progress") if params["value"]["kind"] == "end" => {
                let titled = self.progress.get(&token()).is_some_and(|progress| matches(&progress.title));
                self.signalled |= titled || matches(token().trim_matches('"'));
            }
            _ => {}
        }
        if method == "$/progress" {
            self.track_progress(token(), &params["value"]);
        }
        self.busy_spells += u64::from(was_ready && !self.is_ready());
    }

    fn track_progress(&mut self, token: String, value: &Value) {
        let text = |key: &str| one_line(value[key].as_str().unwrap_or_default(), 200);
        let percent = value["percentage"].as_f64().map(|percent| format!("{percent:.0}% ")).unwrap_or_default();
        let detail = percent + &text("message");
        match value["kind"].as_str() {
            Some("begin") if self.progress.len() < MAX_PROGRESS => {
                self.progress.insert(token, Progress { title: text("title"), detail });
            }
            Some("report") => {
                self.progress.entry(token).and_modify(|progress| progress.detail = detail);
            }
            Some("end") => {
                self.progress.remove(&token);
            }
            _ => {}
        }
    }

    /// The result for a request from the server, or `None` if we do not know its method.
    pub fn request(&mut self, launch: &Launch, method: &str, mut params: Value) -> Option<Value> {
        self.heard += 1;
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Some(match method {
            "workspace/configuration" => {
                let settings = json!(launch.server.settings);
                items(&params["items"]).iter().map(|item| section(&settings, &text(&item["section"]))).collect()
            }
            "client/registerCapability" => {
                for added in items(&params["registrations"]) {
                    self.registrations
                        .insert(text(&added["id"]), (text(&added["method"]), added["registerOptions"].clone()));
                }
                self.watched = None;
                Value::Null
            }
            "client/unregisterCapability" => {
                // The protocol misspells this key.
                for removed in items(&params["unregisterations"]) {
                    self.registrations.remove(&text(&removed["id"]));
                }
                self.watched = None;
                Value::Null
            }
            "workspace/applyEdit" => match (&mut self.edits, params.get_mut("edit")) {
                (Some(edits), Some(edit)) => {
                    edits.push(edit.take());
                    json!({ "applied": true })
                }
                _ => json!({ "applied": false, "failureReason": "no call that writes is under way" }),
            },
            "workspace/workspaceFolders" => capabilities::folders(launch),
            "window/showDocument" => json!({ "success": false }),
            "window/workDoneProgress/create" | "window/showMessageRequest" => Value::Null,
            _ if method.ends_with("/refresh") => Value::Null,
            _ => return None,
        })
    }
}

fn section(settings: &Value, name: &str) -> Value {
    let nested = || name.split('.').filter(|key| !key.is_empty()).try_fold(settings, |value, key| value.get(key));
    settings.get(name).or_else(nested).cloned().unwrap_or_default()
}

fn watched_globs<'a>(watchers: impl Iterator<Item = &'a Value>) -> GlobSet {
    let glob = |watcher: &Value| {
        // A base folder only narrows; telling a server too much is harmless.
        let pattern =
            watcher["globPattern"].as_str().or(watcher["globPattern"]["pattern"].as_str())?.replace('\\', "/");
        let pattern = pattern.rsplit_once("**/").map_or(&*pattern, |(_, tail)| tail).trim_start_matches('/');
        GlobBuilder::new(&format!("**/{pattern}")).case_insensitive(true).build().ok()
    };
    GlobSet::new(watchers.filter_map(glob).collect::<std::collections::HashSet<_>>()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Expects the readiness before the first message and after each.
    fn check(ready: Ready, messages: &[(&str, Value)], expected: &[bool]) -> State {
        let mut state = State { greeted: true, ..State::with(ready) };
        let mut seen = vec![state.is_ready()];
        for (method, params) in messages {
            state.track_readiness(method, params);
            seen.push(state.is_ready());
        }
        assert_eq!(seen, expected);
        state
    }

    fn progress(token: &str, kind: &str) -> (&'static str, Value) {
        ("$/progress", json!({ "token": token, "value": { "kind": kind, "title": "Indexing" } }))
    }

    #[test]
    fn each_strategy_waits_for_its_signal() {
        let overlapping = [progress("a", "begin"), progress("b", "begin"), progress("a", "end"), progress("b", "end")];
        assert_eq!(check(Ready::Progress, &overlapping, &[true, false, false, false, true]).busy_spells, 1);
        check(Ready::AtOnce, &overlapping[..1], &[true, true]);
        check(Ready::ProgressEnd("^Index".into()), &overlapping, &[false, false, false, false, true]);
        let log = |message: &str| ("window/logMessage", json!({ "message": message }));
        check(Ready::Log("^Found".into()), &[log("Searching"), log("Found 2"), log("x")], &[false, false, true, true]);
        check(Ready::Notification("logMessage.*up".into()), &[log("down"), log("up")], &[false, false, true]);
        let status = |quiescent: bool| ("experimental/serverStatus", json!({ "quiescent": quiescent }));
        check(Ready::ServerStatus, &[status(true), status(false)], &[false, true, false]);
    }

    #[test]
    fn settings_are_served_by_section() {
        let settings = json!({ "a": { "b": 1 }, "c.d": 2 });
        assert_eq!(
            ["a.b", "c.d", "x", ""].map(|name| section(&settings, name)),
            [json!(1), json!(2), Value::Null, settings.clone()]
        );
    }

    #[test]
    fn watchers_match_in_both_forms() {
        let watchers =
            [json!({ "globPattern": "/p/[id]/**/*.{a,b}" }), json!({ "globPattern": { "pattern": "go.mod" } })];
        let globs = watched_globs(watchers.iter());
        assert_eq!(["/p/[id]/x/y.b", "/p/go.mod", "/p/y.c"].map(|file| globs.is_match(file)), [true, true, false]);
    }
}
