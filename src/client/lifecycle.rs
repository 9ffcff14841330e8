//! Starting a server, hearing it, and ending it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::state::{End, State};
use super::{Client, Launch, Level, Log, capabilities, value};
use crate::config::milliseconds;
use crate::failure::{Failure, Result, Status};
use crate::process::{self, Pipes, Tail};
use crate::rpc::{Connection, Incoming, frame};
use crate::text::wording::{clip, one_line, plain};
use crate::workspace::blocking;
use crate::workspace::watcher::Watcher;

/// How long each step of stopping may take before the next, harder one.
const GRACE: Duration = Duration::from_millis(400);

/// What all clients share.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub watcher: Arc<Watcher>,
    pub log: Arc<Log>,
    /// Ticks whenever any server's state changes.
    pub activity: watch::Sender<()>,
}

impl Client {
    /// Returns at once; the handshake goes on behind it, and ends by opening `documents`.
    pub fn start(launch: Arc<Launch>, surroundings: Surroundings, documents: Vec<PathBuf>) -> Result<Arc<Self>> {
        let (child, Pipes { stdin, stdout, stderr }) = launch.program.spawn().map_err(|error| {
            Status::Crashed
                .because(format!("{} could not be started ({}): {error}.", launch.id, launch.program.argv[0]))
                .of(&launch.id)
        })?;
        let client = Arc::new(Self {
            started: Instant::now(),
            connection: Connection::new(stdin),
            state: Mutex::new(State::new(&launch)),
            changed: Default::default(),
            documents: Default::default(),
            feed: Default::default(),
            gate: Default::default(),
            membership: Default::default(),
            cargo: Default::default(),
            launch,
            surroundings,
            child,
        });
        client.log(Level::Info, || {
            format!("started {:?} in {}", client.launch.program.argv, client.launch.root().display())
        });

        let (this, (stdout_ended, stdout_end)) = (client.clone(), oneshot::channel::<()>());
        std::thread::spawn(move || {
            this.connection.serve(stdout, |message| this.receive(message));
            drop(stdout_ended);
        });
        let (this, (stderr_ended, last_words)) = (client.clone(), oneshot::channel());
        std::thread::spawn(move || {
            let mut tail = Tail::new(1500);
            process::lines(stderr, 8 << 10, |line| {
                tail.push(&clip(line, 500));
                this.log(Level::Info, || line.to_owned());
            });
            stderr_ended.send(tail.text())
        });
        tokio::spawn(client.clone().await_death(stdout_end, last_words));
        tokio::spawn(client.clone().shake_hands(documents));
        Ok(client)
    }

    pub async fn initialized(&self) -> Result<()> {
        self.until(|state| state.greeted.then_some(())).await
    }

    async fn shake_hands(self: Arc<Self>, documents: Vec<PathBuf>) {
        // Watching begins before the server may read, so that no change falls in between.
        let this = self.clone();
        blocking(move || {
            let feed = this.surroundings.watcher.feed(this.launch.root());
            let partly_watched = feed.is_partial();
            this.state.lock().partly_watched = partly_watched;
            *this.feed.lock() = Some(feed);
        })
        .await;
        let limit = self.launch.limits.initialize_timeout_ms;
        let reply = self.connection.request("initialize", &capabilities::initialize_params(&self.launch));
        let failure = match timeout(milliseconds(limit), reply.arrived()).await {
            Ok(Ok(result)) => {
                self.update(|state| state.set_capabilities(value(&result)["capabilities"].take()));
                self.connection.notify("initialized", json!({}));
                if !self.launch.server.settings.is_empty() {
                    self.connection
                        .notify("workspace/didChangeConfiguration", json!({ "settings": self.launch.server.settings }));
                }
                self.open_all(&documents);
                return self.update(|state| state.greeted = true);
            }
            Ok(Err(error)) => self.explain("initialize", error).await,
            Err(_) => self.timeout("reply to initialize", limit).hint("initializeTimeoutMs sets how long it may take."),
        };
        self.fail(failure);
    }

    fn receive(&self, message: Incoming) {
        match message {
            Incoming::Notification { method, params } => {
                if matches!(&*method, "window/logMessage" | "window/showMessage") {
                    let level =
                        [Level::Error, Level::Warn].get(params["type"].as_u64().unwrap_or(0).wrapping_sub(1) as usize);
                    self.log(*level.unwrap_or(&Level::Info), || {
                        params["message"].as_str().unwrap_or_default().to_owned()
                    });
                } else {
                    self.log(Level::Trace, || format!("<- {method} {params}"));
                }
                self.update(|state| state.notification(&self.launch, &method, params));
            }
            Incoming::Request { id, method, params } => {
                self.log(Level::Trace, || format!("<- {method} {params}"));
                self.connection.respond(id, self.update(|state| state.request(&self.launch, &method, params)));
            }
            Incoming::Stray(line) => {
                self.state.lock().garbage = Some(format!("text that is not LSP: \"{}\"", one_line(&line, 120)));
                self.log(Level::Info, || line);
            }
            Incoming::Garbled(why) => {
                self.state.lock().garbage =
                    Some(format!("a message that is not valid JSON-RPC ({})", one_line(&why, 120)));
                self.log(Level::Warn, || format!("unreadable message: {why}"));
            }
            Incoming::TooLarge(size) => {
                let limit = frame::MAX_MESSAGE >> 20;
                self.fail(self.failure(
                    Status::Error,
                    format!("sent a message of {size} bytes, too large for the limit of {limit} MiB, and was stopped."),
                ));
            }
        }
    }

    async fn await_death(self: Arc<Self>, stdout_end: oneshot::Receiver<()>, last_words: oneshot::Receiver<String>) {
        let without_stdout = async {
            let _ = stdout_end.await;
            tokio::time::sleep(GRACE).await;
        };
        let how = tokio::select! {
            status = self.child.exited() => status.to_string(),
            () = without_stdout => "it closed its output".to_owned(),
        };
        self.child.kill();
        // A process that left the tree could hold the pipe open for good.
        let stderr = timeout(GRACE, last_words).await.ok().and_then(Result::ok).filter(|text| !text.is_empty());
        let stderr = stderr.map(|text| format!(" The end of its stderr:\n{}", plain(&text))).unwrap_or_default();
        self.fail(self.failure(Status::Crashed, format!("crashed ({how}).{stderr}")));
        self.connection.close();
        self.cargo.lock().abort();
        blocking(move || drop(self.feed.lock().take())).await;
    }

    /// Two timeouts, one after the other, with no word in between, mean a hung process: a new one may do better.
    pub(super) fn note_silence(&self, since: Instant, heard: u64) {
        let mut state = self.state.lock();
        let hung = state.heard == heard
            && state.silence.is_some_and(|(until, heard_then)| heard_then == heard && until <= since);
        if state.heard == heard && state.silence.is_none_or(|(_, heard_then)| heard_then != heard) {
            state.silence = Some((Instant::now(), heard));
        }
        drop(state);
        if hung {
            self.fail(self.failure(Status::Timeout, "stopped answering, and was ended."));
        }
    }

    fn fail(&self, failure: Failure) {
        self.set_end(failure, true);
        self.child.kill();
    }

    /// Only the first end counts.
    fn set_end(&self, failure: Failure, is_fault: bool) {
        if self.end().is_none() {
            self.log(if is_fault { Level::Error } else { Level::Info }, || failure.message.clone());
        }
        self.update(|state| state.end = state.end.take().or(Some(End { failure, is_fault, at: Instant::now() })));
    }

    /// Takes it out of service. Calls under way start over with its successor.
    pub fn retire(&self, why: &str) -> Failure {
        let failure = Failure::outdated(format!("{} was stopped: {why}.", self.id())).of(self.id());
        self.set_end(failure.clone(), false);
        self.cargo.lock().abort();
        failure
    }

    /// `shutdown`, `exit`, SIGTERM, SIGKILL.
    pub async fn stop(&self, why: &str) {
        self.retire(why);
        let greeted = self.state.lock().greeted;
        if greeted {
            let _ = timeout(GRACE, self.connection.request("shutdown", &Value::Null).arrived()).await;
            self.connection.notify("exit", Value::Null);
            let _ = timeout(GRACE / 2, self.child.exited()).await;
        }
        self.child.terminate();
        let _ = timeout(GRACE, self.child.exited()).await;
        self.child.kill();
    }
}
